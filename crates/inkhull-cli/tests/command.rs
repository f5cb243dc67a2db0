//! The command as a user meets it: files in; a picture, or a cause and a remedy, out.

mod export;
#[path = "../../inkhull-core/tests/shapes/mod.rs"]
mod shapes;

use std::fs;
use std::process::{Command, Output};

use image::RgbaImage;
use serde_json::json;
use shapes::{Shape, cube, quad, sphere};
use tempfile::TempDir;

/// A scratch folder with `cube.obj` in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("cube.obj", obj(&cube(), [0.0; 3]));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inkhull"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    #[track_caller]
    fn render(&self, line: &str) -> RgbaImage {
        let output = self.run(&format!("render -o out.png --size 200 {line}"));
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        image::open(self.0.path().join("out.png")).unwrap().into_rgba8()
    }

    fn contents(&self) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        let files = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut contents: Vec<_> = files.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        contents.sort();
        contents
    }

    #[track_caller]
    fn assert_refuses(&self, mut command: Command, status: i32, words: &[&str]) {
        let before = self.contents();
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{message}");
        assert!(message.contains("error: ") && words.iter().all(|word| message.contains(word)), "{message}");
        assert!(output.stdout.is_empty() && self.contents() == before, "it left output behind");
    }
}

fn obj(shape: &Shape, [x, y, z]: [f64; 3]) -> String {
    let vertices =
        shape.positions.iter().map(|at| at.as_dvec3()).map(|at| format!("v {} {} {}\n", at.x + x, at.y + y, at.z + z));
    vertices.chain(shape.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))).collect()
}

fn stl(shape: &Shape) -> Vec<u8> {
    let facet = |corners: [inkhull::glam::Vec3; 3]| {
        let numbers = [0.0; 3].into_iter().chain(corners.into_iter().flat_map(|corner| corner.to_array()));
        numbers.flat_map(f32::to_le_bytes).chain([0; 2])
    };
    [0; 80]
        .into_iter()
        .chain((shape.triangles.len() as u32).to_le_bytes())
        .chain(shape.corners().flat_map(facet))
        .collect()
}

/// Left, top, right and bottom: the rows and columns that are empty on each side.
fn margins(picture: &RgbaImage) -> [u32; 4] {
    let drawn = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127);
    let to_sides = drawn.map(|(x, y, _)| [x, y, picture.width() - 1 - x, picture.height() - 1 - y]);
    to_sides.reduce(|a, b| std::array::from_fn(|side| a[side].min(b[side]))).unwrap()
}

/// The share of pixels that differ by more than antialiasing could.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let seen = |pixel: &image::Rgba<u8>, channel: usize| i32::from(pixel[channel]) * i32::from(pixel[3]) / 255;
    let differ = a
        .pixels()
        .zip(b.pixels())
        .filter(|(a, b)| (0..4).any(|channel| (seen(a, channel) - seen(b, channel)).abs() > 80));
    differ.count() as f64 / f64::from(a.width() * a.height())
}

#[test]
fn with_no_flags_the_model_is_fitted_with_its_line_on_a_clear_ground() {
    let folder = Folder::new();
    assert!(folder.run("render cube.obj -o out.png").status.success());
    let picture = image::open(folder.0.path().join("out.png")).unwrap().into_rgba8();
    assert_eq!((picture.dimensions(), picture[(0, 0)].0), ((1024, 1024), [0; 4]));
    assert_eq!(margins(&picture).into_iter().min(), Some(51));
    let tones = [(512, 200), (300, 600), (800, 600)].map(|at| picture[at][1]);
    assert!(tones[0] > tones[1] + 15 && tones[1] > tones[2] + 15, "a box's faces each need a tone: {tones:?}");
}

#[test]
fn the_fit_is_exact_for_every_kind_of_width_and_lens() {
    let folder = Folder::new();
    folder.write("ball.obj", obj(&sphere(64), [5.0, 0.0, -2.0]));
    for flags in ["--width 20", "--width 5% --ortho", "--width 0.3u --ortho", "--method none --fov 90 --view top"] {
        let margins = margins(&folder.render(&format!("ball.obj --size 300x200 --padding 10% {flags}")));
        assert!(
            margins.into_iter().zip([70, 20, 70, 20]).all(|(found, asked)| found.abs_diff(asked) <= 1),
            "{margins:?} for {flags}"
        );
    }
}

#[test]
fn views_are_named_from_the_models_own_up_axis() {
    let folder = Folder::new();
    let brick = cube().scaled(3.0, 2.0, 1.0);
    folder.write("brick.obj", obj(&brick, [0.0; 3]));
    folder.write("brick.stl", stl(&brick));
    for (line, aspect) in [
        ("brick.obj --view front", 1.5),
        ("brick.obj --view left", 0.5),
        ("brick.obj --view top", 3.0),
        ("brick.obj --view -90,90", 1.0 / 3.0),
        ("brick.stl --view front", 3.0),
        ("brick.stl --view bottom", 1.5),
        ("brick.stl --view back --up y", 1.5),
        ("brick.obj --eye 0,-20,0", 3.0),
    ] {
        let [left, top, right, bottom] = margins(&folder.render(&format!("{line} --ortho --method none")));
        let found = f64::from(200 - left - right) / f64::from(200 - top - bottom);
        assert!((found / aspect - 1.0).abs() < 0.04, "{found} for {line}");
    }
}

#[test]
fn neither_the_format_nor_the_distance_from_the_origin_shows() {
    let folder = Folder::new();
    folder.write("ball.obj", obj(&sphere(24), [0.0; 3]));
    folder.write("ball.stl", stl(&sphere(24)));
    folder.write("far.obj", obj(&sphere(24), [1e6, -1e6, 1e6]));
    let near = folder.render("ball.obj");
    assert_eq!(difference(&near, &folder.render("ball.stl --up y")), 0.0);
    assert_eq!(difference(&near, &folder.render("far.obj")), 0.0);
}

#[test]
fn a_closed_mesh_shows_from_within_and_when_it_is_inside_out() {
    let (folder, mut turned) = (Folder::new(), cube());
    turned.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    folder.write("turned.obj", obj(&turned, [0.0; 3]));
    assert!(difference(&folder.render("cube.obj"), &folder.render("turned.obj")) < 1e-3);
    assert!(folder.render("cube.obj --eye 0,0,0.1 --target 0,0,-1").pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn colours_come_out_as_given() {
    let folder = Folder::new();
    folder.write("card.mtl", "newmtl teal\nKd 0.2 0.6 0.8");
    folder.write("card.obj", format!("mtllib card.mtl\nusemtl teal\n{}", obj(&quad(), [0.0; 3])));
    let picture = folder.render("card.obj --view front --shading unlit --width 10 --color #ff880080");
    assert_eq!([picture[(100, 100)].0, picture[(15, 100)].0], [[51, 153, 204, 255], [255, 135, 0, 128]]);
    let picture = folder.render("card.obj --view front --width 10 --color #ff8800 --background navy");
    assert_eq!([picture[(15, 100)].0, picture[(2, 2)].0], [[255, 136, 0, 255], [0, 0, 128, 255]]);
}

#[test]
fn no_line_goes_round_the_unseen_card_of_a_cut_out() {
    let folder = Folder::new();
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1";
    folder.write("leaf.obj", format!("mtllib leaf.mtl\nusemtl leaf\n{corners}\nf 1/1 2/2 3/3 4/4"));
    folder.write("leaf.mtl", "newmtl leaf\nmap_Kd leaf.png\nmap_d leaf.png");
    for (radius_px, corner_alpha) in [(12, 0), (99, 255)] {
        let alpha = |x: u32, y: u32| {
            if x.abs_diff(16).pow(2) + y.abs_diff(16).pow(2) < radius_px * radius_px { 255 } else { 0 }
        };
        RgbaImage::from_fn(32, 32, |x, y| image::Rgba([0, 200, 0, alpha(x, y)]))
            .save(folder.0.path().join("leaf.png"))
            .unwrap();
        let picture = folder.render("leaf.obj --view front --width 10");
        assert_eq!([picture[(100, 100)][3], picture[(16, 16)][3]], [255, corner_alpha]);
    }
}

#[test]
fn a_mesh_for_each_face_gives_the_picture_of_one_mesh() {
    let folder = Folder::new();
    let corners: Vec<_> = cube().corners().flatten().collect();
    folder
        .write("cube.bin", corners.iter().flat_map(|at| at.to_array()).flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    let draw = |mesh_count: usize, flags: &str| {
        let each = |entry: &dyn Fn(usize) -> serde_json::Value| (0..mesh_count).map(entry).collect::<Vec<_>>();
        let count = corners.len() / mesh_count;
        let accessor = |at| json!({ "bufferView": 0, "byteOffset": 12 * count * at, "componentType": 5126, "count": count, "type": "VEC3" });
        let gltf = json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": "cube.bin", "byteLength": 12 * corners.len() }],
            "bufferViews": [{ "buffer": 0, "byteLength": 12 * corners.len() }],
            "accessors": each(&accessor),
            "meshes": each(&|at| json!({ "primitives": [{ "attributes": { "POSITION": at } }] })),
            "nodes": each(&|at| json!({ "mesh": at })),
            "scenes": [{ "nodes": each(&|at| json!(at)) }],
        });
        folder.write("cube.gltf", gltf.to_string());
        folder.render(&format!("cube.gltf {flags}"))
    };
    for flags in ["--width 6", "--preset cad", "--method hull"] {
        assert_eq!(difference(&draw(6, flags), &draw(1, flags)), 0.0, "{flags}");
    }
}

#[test]
fn a_picture_drawn_in_tiles_has_no_seam() {
    let folder = Folder::new();
    let camera = "cube.obj --eye 4,3,6 --target 0,0,0 --width 5%";
    let tiled = folder.render(&format!("{camera} --size 4200x200"));
    assert_eq!(
        difference(&image::imageops::crop_imm(&tiled, 2000, 0, 200, 200).to_image(), &folder.render(camera)),
        0.0
    );
    let split = folder.render(&format!("{camera} --size 2200x200"));
    assert_eq!(
        difference(&image::imageops::crop_imm(&split, 1000, 0, 200, 200).to_image(), &folder.render(camera)),
        0.0
    );
}

#[test]
fn parts_can_be_hidden_or_shown_alone() {
    let folder = Folder::new();
    let pair = obj(&cube().and(&quad().moved(4.0, 0.0, 0.0)), [0.0; 3]);
    folder.write("pair.obj", pair.replacen("f ", "o Box\nf ", 1).replacen("f 25 ", "o Card\nf 25 ", 1));
    let alone = folder.render("cube.obj");
    assert!(difference(&alone, &folder.render("pair.obj")) > 0.1);
    assert_eq!(difference(&alone, &folder.render("pair.obj --hide Card")), 0.0);
    assert_eq!(difference(&alone, &folder.render("pair.obj --only Box")), 0.0);
    folder.assert_refuses(folder.command("render pair.obj -o new.png --hide Lid"), 2, &["Lid", "Box", "help: "]);
}

#[test]
fn a_part_can_have_its_own_style_and_must_exist() {
    let folder = Folder::new();
    let pair = obj(&cube().and(&quad().moved(4.0, 0.0, 0.0)), [0.0; 3]);
    folder.write("pair.obj", pair.replacen("f ", "o Box\nf ", 1).replacen("f 25 ", "o Card\nf 25 ", 1));
    let picture = folder.render("pair.obj --view front --ortho --parts Card{color:red}");
    let columns = |ink| picture.enumerate_pixels().filter(move |(.., pixel)| pixel.0 == ink).map(|(x, ..)| x);
    let (last_black, first_red) = (columns([0, 0, 0, 255]).max(), columns([255, 0, 0, 255]).min());
    assert!(last_black.unwrap() < 100 && first_red.unwrap() > 100);

    assert!(folder.run("render pair.obj -o out.svg --parts Card{color:red}").status.success());
    let svg = fs::read_to_string(folder.0.path().join("out.svg")).unwrap();
    assert!(svg.contains("<g id=\"lines-1\" stroke=\"#ff0000\">\n<title>Card</title>"), "{svg}");
    for command in ["render pair.obj -o new.png", "render pair.obj -o new.svg", "view pair.obj"] {
        folder.assert_refuses(folder.command(&format!("{command} --parts Lid{{width:1}}")), 2, &["Lid", "Box"]);
    }
}

#[test]
fn inspect_reports_counts_bounds_and_faults_and_keeps_names_as_text() {
    let folder = Folder::new();
    folder.write("card.obj", format!("o \u{1b}[2Jcard\n{}f 1 1 2\n", obj(&quad(), [0.0, 0.0, 2.5])));
    let report: serde_json::Value = serde_json::from_slice(&folder.run("inspect card.obj --json").stdout).unwrap();
    assert_eq!(report["triangles"], 3);
    assert_eq!(report["bounds"], serde_json::json!({ "min": [-1.0, -1.0, 2.5], "max": [1.0, 1.0, 2.5] }));
    assert_eq!(
        report["meshes"][0]["faults"],
        serde_json::json!({ "open_edges": 4, "non_manifold_edges": 0, "degenerate_triangles": 1 })
    );
    let text = String::from_utf8(folder.run("inspect card.obj").stdout).unwrap();
    assert!(text.contains("[2Jcard") && !text.contains('\u{1b}'), "{text:?}");
}

#[test]
fn a_bad_model_gets_its_name_a_cause_and_a_remedy() {
    let folder = Folder::new();
    folder.write("out.png", "an earlier picture");
    folder.write("empty.glb", "");
    folder.write("cut.stl", &stl(&cube())[..300]);
    folder.write("notes.txt", "not a model");
    folder.write("points.obj", "v 0 0 0\nv 1 0 0\n");
    for (name, cause) in [
        ("gone.obj", "no such file"),
        ("empty.glb", "is empty"),
        ("cut.stl", "12 triangles"),
        ("notes.txt", "format"),
        ("points.obj", "no faces"),
    ] {
        folder.assert_refuses(folder.command(&format!("render {name} -o out.png")), 1, &[name, cause, "help: "]);
        folder.assert_refuses(folder.command(&format!("inspect {name}")), 1, &[name, cause, "help: "]);
    }
}

#[test]
fn a_model_whose_faces_have_no_area_gives_no_blank_picture() {
    let folder = Folder::new();
    for first in ["2 0 0", "nan 0 1"] {
        folder.write("flat.obj", format!("v {first}\nv 0 0 0\nv 1 0 0\nf 1 2 3\n"));
        folder.assert_refuses(folder.command("render flat.obj -o out.png"), 1, &["flat.obj", "area", "help: "]);
    }
}

#[test]
fn a_bad_flag_is_wrong_usage_and_says_what_it_takes() {
    let folder = Folder::new();
    for flag in [
        "--width -1",
        "--width 3cm",
        "--method ink",
        "--color blurple",
        "--rim-threshold 2",
        "--lines all",
        "--shading flat",
        "--background x",
        "--size 0x10",
        "--size 20000x10",
        "--view up",
        "--view 0,91",
        "--up x",
        "--padding 60%",
        "--eye 1,2",
        "--eye nan,0,0",
        "--fov 180",
    ] {
        let words: Vec<&str> = flag.split(' ').chain(["expected"]).collect();
        folder.assert_refuses(folder.command(&format!("render cube.obj -o out.png {flag}")), 2, &words);
    }
    folder.assert_refuses(folder.command("render cube.obj -o out.png --eye 1,1,1 --target 1,1,1"), 2, &["same point"]);
}

#[test]
fn no_input_is_written_over_and_no_output_is_lost() {
    let folder = Folder::new();
    folder.render("cube.obj");
    folder.write("card.mtl", "newmtl skin\nmap_Kd out.png");
    folder.write("card.obj", "mtllib card.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
    folder.assert_refuses(folder.command("render card.obj -o ./out.png"), 2, &["out.png", "input"]);
    folder.assert_refuses(folder.command("render cube.obj -o cube.obj"), 2, &["cube.obj", "help: "]);
    folder.assert_refuses(folder.command("render cube.obj -o cube.jpg"), 2, &["cube.jpg", ".png"]);
    folder.assert_refuses(folder.command("render cube.obj -o gone/out.png"), 1, &["gone", "folder"]);
}

#[test]
fn a_machine_with_no_adapter_is_told_what_to_install() {
    let folder = Folder::new();
    let mut command = folder.command("render cube.obj -o out.png");
    // A back end that is not compiled in has no adapters on any machine.
    command.env("WGPU_BACKEND", "noop");
    folder.assert_refuses(command, 1, &["no graphics adapter", "mesa-vulkan-drivers"]);
}

#[test]
fn inspect_shows_the_tree_of_the_names_that_hide_takes() {
    let folder = Folder::new();
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 3] }],
        "nodes": [{ "name": "Car", "children": [1] }, { "children": [2] }, { "mesh": 0 }, { "name": "Road" }],
        "meshes": [{ "name": "Wheel", "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "componentType": 5126, "type": "VEC3", "count": 3, "bufferView": 0 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "car.bin", "byteLength": 36 }],
    });
    folder.write("car.gltf", model.to_string());
    folder.write("car.bin", [1, 0, 0, 0, 1, 0, 0, 0, 1_u8].map(|one| f32::from(one).to_le_bytes()).concat());
    let text = String::from_utf8(folder.run("inspect car.gltf").stdout).unwrap();
    assert!(text.contains("\n  \"Car\"\n    \"Wheel\"\n  \"Road\"\n"), "{text}");
}
