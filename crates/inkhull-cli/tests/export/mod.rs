//! Drawings, bakes, films and batches, as the command makes them.

mod batch;
mod motion;
#[cfg(unix)]
mod safety;

use std::path::PathBuf;

use serde_json::Value;

use super::Folder;

impl Folder {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The exit status, and the report on each model.
    fn report(&self, line: &str) -> (Option<i32>, Value) {
        let output = self.run(&format!("{line} --json"));
        (output.status.code(), serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}")))
    }
}

#[test]
fn a_drawing_and_a_bake_need_no_adapter() {
    let folder = Folder::new();
    let run = |line| {
        let output = folder.command(line).env("WGPU_BACKEND", "noop").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    run("render cube.obj -o cube.svg --preset cad --hidden dashed --fill gold --color red --size 300x200");
    let svg = std::fs::read_to_string(folder.path("cube.svg")).unwrap();
    for part in ["0 0 300 200", "id=\"outer\"", "id=\"crease\"", "dasharray", "fill=\"#ffd700\"", "stroke=\"#ff0000\""]
    {
        assert!(svg.contains(part), "{part} in {svg}");
    }
    let summary = run("bake cube.obj -o cube.glb --width 8");
    assert!(summary.contains("u thick, which is 8 px"), "{summary}");
}

#[test]
fn a_baked_model_shows_its_line_with_no_help() {
    let folder = Folder::new();
    assert_eq!(folder.report("bake cube.obj -o cube.glb --width 0.1u --color red").1[0]["width_units"], 0.1_f32);
    let camera = "--eye 4,3,6 --target 0,0,0 --fov 40";
    let exact = folder.render(&format!("cube.obj {camera} --width 0.1u --color red"));
    assert!(super::difference(&exact, &folder.render(&format!("cube.obj {camera} --method none"))) > 0.03);
    assert!(super::difference(&exact, &folder.render(&format!("cube.glb {camera} --method none"))) < 0.003);
}

#[test]
fn flags_that_do_not_fit_the_output_are_wrong_usage() {
    let folder = Folder::new();
    for (line, word) in [
        ("render cube.obj -o a.svg --turntable", "cannot move"),
        ("render cube.obj -o a.png --hidden dashed", "SVG"),
        ("render cube.obj -o a.gif --frames 10001", "10000"),
        ("render cube.obj -o a.gif --fps 0", "expected"),
        ("render cube.obj -o a.gif --clip Walk", "Walk"),
        ("render cube.obj -o a.png --format svg", "--format"),
        ("render cube.obj cube.obj -o a.png", "folder"),
        ("bake cube.obj -o a.gltf", ".glb"),
        ("bake cube.obj -o a.glb --width 0", "thickness"),
    ] {
        folder.assert_refuses(folder.command(line), 2, &[word]);
    }
}

#[test]
fn completions_know_every_command_and_flag() {
    for shell in ["bash", "zsh", "fish"] {
        let script = String::from_utf8(Folder::new().run(&format!("completions {shell}")).stdout).unwrap();
        assert!(["bake", "turntable", "crease-angle"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
