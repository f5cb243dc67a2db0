//! `inkhull view` in a real window, against the pictures of `inkhull render`.

#![cfg(target_os = "linux")]

mod desktop;

use std::fs;
use std::process::{Command, Stdio};

use desktop::{Desktop, Process, eventually};
use tempfile::TempDir;

const SPIKE: &str = "v 0 0 1\nv 1 0 0\nv -1 0 -1\nv 0 2 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 3 2\n";
const SLAB: &str = "v -1 0 1\nv 1 0 1\nv 1 1 -1\nv -1 1 -1\nf 1 2 3 4\n";
/// A triangle that slides along X in one clip, and along Y in another.
const SLIDER: &str = r#"{
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [
        {"name": "Across", "samplers": [{"input": 1, "output": 2}],
         "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
        {"name": "Up", "samplers": [{"input": 1, "output": 3}],
         "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
    ],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
        {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "byteOffset": 8},
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2},
        {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2, "byteOffset": 12}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "slider.bin", "byteLength": 36}]
}"#;

struct Session {
    program: Process,
    desktop: Desktop,
    window: u32,
    folder: TempDir,
}

fn inkhull(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inkhull"));
    command.current_dir(folder).args(line.split_whitespace()).env("WINIT_X11_SCALE_FACTOR", "1");
    command
}

impl Session {
    fn start(flags: &str) -> Self {
        let (desktop, folder) = (Desktop::start(), TempDir::new().unwrap());
        let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
        fs::write(folder.path().join("slider.bin"), corners.as_flattened()).unwrap();
        for (name, text) in [("model.obj", SPIKE), ("slab.obj", SLAB), ("slider.gltf", SLIDER)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = inkhull(&folder, &format!("view --size 240x180 {flags}"));
        let program = Process(command.env("DISPLAY", &desktop.display).stderr(Stdio::piped()).spawn().unwrap());
        Self { program, window: desktop.window(), desktop, folder }
    }

    /// Waits until the window is what `inkhull render` draws, but for one pixel in a thousand.
    fn expect_picture(&self, flags: &str) {
        let line = format!("render --size 240x180 --background white -o expected.png {flags}");
        assert!(inkhull(&self.folder, &line).status().unwrap().success());
        let expected = image::open(self.folder.path().join("expected.png")).unwrap().into_rgb8();
        eventually(flags, || {
            let shown = self.desktop.pixels(self.window);
            let differs = |(a, b): &(&[u8; 3], &image::Rgb<u8>)| (0..3).any(|index| a[index].abs_diff(b[index]) > 8);
            let count = shown.iter().zip(expected.pixels()).filter(differs).count();
            (shown.len() == expected.pixels().len() && count <= shown.len() / 1000).then_some(())
        });
    }

    fn expect_title(&self, part: &str) {
        eventually(part, || self.desktop.title(self.window).contains(part).then_some(()));
    }

    /// Quits by the key, and returns what the program said.
    fn quit(mut self) -> String {
        self.desktop.press('q');
        assert!(eventually("the end", || self.program.0.try_wait().unwrap()).success());
        std::io::read_to_string(self.program.0.stderr.take().unwrap()).unwrap()
    }
}

#[test]
fn keys_drags_and_resizing_change_the_picture() {
    let session = Session::start("model.obj --eye 0,1,6 --target 0,1,0 --width 8");
    let camera = "model.obj --eye 0,1,6 --target 0,1,0";
    session.expect_picture(&format!("{camera} --width 8"));
    let hull = inkhull::Method::ALL.iter().position(|(_, name)| *name == "hull").unwrap();
    session.desktop.press(char::from_digit(hull as u32 + 1, 10).unwrap());
    session.desktop.press(']');
    session.expect_picture(&format!("{camera} --width 10 --method hull"));
    session.expect_title("hull 10.00px");
    // A third of the height is a quarter turn.
    session.desktop.drag(60);
    session.expect_picture(&format!("{camera} --width 10 --method hull --eye=-6,1,0"));
    session.desktop.press('0');
    session.desktop.resize(session.window, 150, 280);
    session.expect_picture(&format!("{camera} --width 10 --method hull --size 150x280"));
    assert_eq!(session.quit(), "");
}

#[test]
fn a_changed_file_is_loaded_again_and_a_broken_one_is_reported() {
    let session = Session::start("model.obj");
    session.expect_picture("model.obj");
    let [model, spare] = ["model.obj", "spare"].map(|name| session.folder.path().join(name));
    fs::write(&model, SLAB).unwrap();
    session.expect_picture("slab.obj");
    fs::write(&model, "f 1 2 3").unwrap();
    session.expect_title("cannot load");
    session.expect_picture("slab.obj");
    fs::write(&spare, SPIKE).and_then(|()| fs::rename(&spare, &model)).unwrap();
    session.expect_picture("model.obj");
    assert!(session.quit().starts_with("error: cannot load \"model.obj\""));
}

#[test]
fn an_empty_window_takes_a_dropped_file() {
    let session = Session::start("");
    session.expect_title("Drop a model");
    eventually("white", || session.desktop.pixels(session.window).iter().all(|&it| it == [255; 3]).then_some(()));
    session.desktop.drop_file(session.window, &session.folder.path().join("slab.obj"));
    session.expect_picture("slab.obj");
    assert_eq!(session.quit(), "");
}

#[test]
fn clips_are_held_played_and_changed() {
    let flags = "slider.gltf --eye 1,1,6 --target 1,1,0 --time 0.5";
    let session = Session::start(flags);
    session.expect_picture(flags);
    session.expect_title("Across");
    let held = session.desktop.pixels(session.window);
    session.desktop.press(' ');
    eventually("motion", || (session.desktop.pixels(session.window) != held).then_some(()));
    session.desktop.press('c');
    session.expect_title("Up");
    assert_eq!(session.quit(), "");
}

#[test]
fn a_missing_file_or_desktop_is_an_error() {
    for (line, cause) in [("view none.glb", "there is no such file"), ("view", "cannot open a window")] {
        let output = inkhull(&TempDir::new().unwrap(), line).env_remove("DISPLAY").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
