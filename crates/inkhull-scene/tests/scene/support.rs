//! Small shapes, and ways to load and measure them.

use std::fmt::Write;
use std::io::Cursor;

use glam::{DVec3, Vec3};
use image::{ImageFormat, RgbaImage};
use inkhull_scene::{LoadErrorKind, MemoryFiles, Mesh, Scene, load_bytes};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The start of an OBJ file: the corners of a unit square.
pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

pub fn load_with(name: &str, bytes: impl AsRef<[u8]>, side_files: &[(&str, &[u8])]) -> Scene {
    let mut files = MemoryFiles::new();
    for (path, bytes) in side_files {
        files.insert(path, Some(bytes.to_vec()));
    }
    load_bytes(name, bytes.as_ref(), &files).unwrap_or_else(|error| panic!("{error}"))
}

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Scene {
    load_with(name, bytes, &[])
}

#[track_caller]
pub fn assert_fails(name: &str, bytes: impl AsRef<[u8]>, kind: LoadErrorKind, cause: &str) {
    let error = load_bytes(name, bytes.as_ref(), &MemoryFiles::new()).expect_err("the model should be refused");
    let message = error.to_string();
    assert!(message.contains(name) && message.contains(cause), "{message}");
    assert_eq!(error.kind(), kind, "{message}");
    assert!(!error.help().is_empty());
}

#[track_caller]
pub fn assert_bounds(scene: &Scene, min: [f64; 3], max: [f64; 3]) {
    let bounds = scene.bounds(&scene.placements()).unwrap();
    let is_near = |found: DVec3, expected: [f64; 3]| found.abs_diff_eq(expected.into(), 1e-5);
    assert!(is_near(bounds.min, min) && is_near(bounds.max, max), "{bounds:?}");
}

/// The corners of each triangle.
pub fn corners(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize])).collect()
}

/// Each triangle's normal times its area.
pub fn areas(mesh: &Mesh) -> Vec<Vec3> {
    corners(mesh).iter().map(|&[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

/// A cube from 0 to 1, facing outward.
pub fn cube() -> Vec<[Vec3; 3]> {
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let corner = |bits: u8| Vec3::from_array([1, 2, 4].map(|axis| f32::from(bits & axis != 0)));
    quads.iter().map(|quad| quad.map(corner)).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

pub fn text_stl(triangles: &[[Vec3; 3]]) -> String {
    let mut text = "solid part\n".to_owned();
    for triangle in triangles {
        let vertices = triangle.map(|Vec3 { x, y, z }| format!("vertex {x} {y} {z}\n")).concat();
        write!(text, "facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n").unwrap();
    }
    text + "endsolid part\n"
}

pub fn binary_stl(header: &[u8], triangles: &[[Vec3; 3]]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for triangle in triangles {
        bytes.extend([&[0; 12], bytemuck::bytes_of(triangle), &[0; 2]].concat());
    }
    bytes
}

/// An image file of one row.
pub fn image_file(format: ImageFormat, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    image_file(ImageFormat::Png, pixels)
}

/// Checks that `text` loads the same however an editor saves it.
#[track_caller]
pub fn assert_same_when_resaved(name: &str, text: &str) {
    let clean = format!("{:?}", load(name, text));
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', " \t "),
        text.replace('\n', " \n\n  "),
        text.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(format!("{:?}", load(name, &variant)), clean, "{variant:?}");
    }
}
