//! Telling formats apart, and finding side files.

use std::fs;
use std::path::Path;

use inkhull_scene::LoadErrorKind::{Empty, OverLimit, Pending, SideFile, Unreadable, Unsupported};
use inkhull_scene::{LoadOptions, MemoryFiles, Scene, load_bytes};
use tempfile::TempDir;

use crate::document::Document;
use crate::support::*;

fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), bytes).unwrap();
}

fn textured_obj() -> String {
    format!("mtllib a.mtl\n{SQUARE}usemtl paint\nf 1 2 3\n")
}

/// A folder with `model/a.obj`, and a red image at each of `images`.
fn project(images: &[&str]) -> TempDir {
    let root = TempDir::new().unwrap();
    write(root.path(), "model/a.obj", textured_obj());
    images.iter().for_each(|path| write(root.path(), path, png(&[RED])));
    root
}

fn load_with_texture(root: &TempDir, reference: &str, asset_root: Option<&Path>) -> Scene {
    write(root.path(), "model/a.mtl", format!("newmtl paint\nmap_Kd {reference}\n"));
    let options = LoadOptions { asset_root: asset_root.map(Path::to_owned) };
    inkhull_scene::load(root.path().join("model/a.obj"), &options).unwrap()
}

#[track_caller]
fn assert_refused(scene: &Scene) {
    assert!(scene.images.is_empty() && scene.warnings[0].contains("is refused"), "{:?}", scene.warnings);
}

#[test]
fn a_model_is_recognised_without_its_extension() {
    let (obj, ply) = (format!("{SQUARE}f 1 2 3 4"), crate::ply::square());
    let (text, binary) = (text_stl(&cube()[..2]), binary_stl(b"{ply", &cube()[..2]));
    for bytes in [obj.as_bytes(), ply.as_bytes(), text.as_bytes(), &binary] {
        assert_eq!(load("download", bytes).triangle_count(), 2);
    }
    assert_eq!(load("wrong.obj", Document::triangle().glb()).triangle_count(), 1);
}

#[test]
fn other_files_are_named_for_what_they_are() {
    assert_fails("a.obj", "", Empty, "empty");
    assert_fails("a.stl", "\u{feff} \r\n", Empty, "empty");
    assert_fails("a.txt", "hello", Unsupported, "not in a known model format");
    assert_fails("a.FBX", "; FBX 7.4", Unsupported, "FBX");
    assert_fails("a.dat", "ISO-10303-21;", Unsupported, "STEP");
    assert_fails("a.blend", b"\x28\xb5\x2f\xfd", Unsupported, "Blender");
    assert_fails("a.glb", "version https://git-lfs.github.com/spec/v1", Unsupported, "Git LFS");
    assert_fails("a.json", "{}", Unsupported, "no glTF version");
}

#[test]
fn a_path_must_be_a_file_within_the_limit() {
    let root = project(&[]);
    fs::File::create(root.path().join("huge.stl")).unwrap().set_len((2 << 30) + 1).unwrap();
    let cases =
        [("gone.obj", Unreadable, "no such file"), ("model", Unreadable, "folder"), ("huge.stl", OverLimit, "2 GiB")];
    for (name, kind, cause) in cases {
        let error = inkhull_scene::load(root.path().join(name), &LoadOptions::default()).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(name) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn textures_are_found_however_they_are_named() {
    let root = project(&["model/Maps/wood.png", "model/near.png", "Textures/shared.png"]);
    let references = [
        r".\maps\WOOD.PNG",
        r"C:\Users\ann\Maps\wood.png",
        "/home/ann/near.png",
        "maps/../near.png",
        "../textures/shared.png",
        "shared.png",
    ];
    for reference in references {
        let scene = load_with_texture(&root, reference, None);
        assert_eq!((scene.images.len(), scene.warnings), (1, vec![]), "{reference}");
    }
}

#[test]
fn files_outside_the_folder_need_an_asset_root() {
    let root = project(&["private/photo.png"]);
    let absolute = root.path().canonicalize().unwrap().join("private/photo.png");
    for reference in ["../private/photo.png", "../textures/../private/photo.png", absolute.to_str().unwrap()] {
        assert_refused(&load_with_texture(&root, reference, None));
        assert_eq!(load_with_texture(&root, reference, Some(root.path())).images.len(), 1);
    }
    assert_refused(&load_with_texture(&root, "../private/absent.png", None));
    assert_refused(&load_with_texture(&root, "https://example.invalid/photo.png", None));
}

#[test]
#[cfg(unix)]
fn links_do_not_lead_outside() {
    let root = project(&["private/photo.png"]);
    for (link, target) in
        [("model/link.png", "../private/photo.png"), ("model/maps", "../private"), ("textures", "private")]
    {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    for reference in ["link.png", "maps/photo.png", "../textures/photo.png"] {
        assert_refused(&load_with_texture(&root, reference, None));
    }
}

#[test]
fn the_textures_folder_serves_only_images() {
    let (root, document) = (project(&[]), Document::triangle());
    write(root.path(), "textures/a.bin", &document.buffer);
    write(root.path(), "model/a.gltf", document.gltf(Some("%2E%2E/textures/a.bin")));
    let error = inkhull_scene::load(root.path().join("model/a.gltf"), &LoadOptions::default()).unwrap_err();
    assert!(error.kind() == SideFile && error.to_string().contains("\"../textures/a.bin\" is refused"), "{error}");
}

#[test]
fn files_on_demand_are_asked_for_in_rounds_and_never_outside() {
    let mut files = MemoryFiles::on_demand();
    let wanted = |files: &MemoryFiles| {
        let error = load_bytes("a.obj", textured_obj().as_bytes(), files).unwrap_err();
        assert_eq!(error.kind(), Pending);
        error.wanted().to_vec()
    };
    assert_eq!(wanted(&files), ["a.mtl"]);
    files.insert("a.mtl", Some(b"newmtl paint\nmap_Kd ../../a.png\nmap_Ke //elsewhere/b.png".to_vec()));
    assert_eq!(wanted(&files), ["a.png", "b.png"]);
    files.insert("a.png", None);
    files.insert("b.png", Some(png(&[BLUE])));
    assert_eq!(wanted(&files), ["textures/a.png"]);
    files.insert("textures/a.png", Some(png(&[RED])));
    assert_eq!(load_bytes("a.obj", textured_obj().as_bytes(), &files).unwrap().images.len(), 2);
}
