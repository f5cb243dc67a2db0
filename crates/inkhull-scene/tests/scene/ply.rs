use glam::{Vec2, Vec3};
use inkhull_scene::LoadErrorKind::{Invalid, NoFaces, OverLimit, Truncated};

use crate::support::*;

const VERTICES: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const COLOR: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

/// A unit square's vertices, and then the elements of `header` with their `rows`.
pub fn text(header: &str, rows: &str) -> String {
    format!("ply\nformat ascii 1.0\n{VERTICES}{header}end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n{rows}\n")
}

pub fn square() -> String {
    text(FACE, "4 0 1 2 3")
}

/// The same square, with its face before its vertices.
pub fn binary(order: &str, word: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat binary_{order}_endian 1.0\n{FACE}{VERTICES}end_header\n\x04").into_bytes();
    bytes.extend((0..4).flat_map(word));
    bytes.extend([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0].into_iter().flat_map(|x: u8| word(f32::from(x).to_bits())));
    bytes
}

#[test]
fn all_three_encodings_agree() {
    for bytes in [square().into_bytes(), binary("little", u32::to_le_bytes), binary("big", u32::to_be_bytes)] {
        let scene = load("a.ply", bytes);
        assert_eq!(areas(&scene.meshes[0]), [Vec3::Z / 2.0; 2]);
        assert_bounds(&scene, [0.0; 3], [1.0, 1.0, 0.0]);
    }
}

#[test]
fn the_way_that_text_is_saved_does_not_matter() {
    assert_same_when_resaved("a.ply", &square());
}

#[test]
fn strips_restart_and_keep_their_winding() {
    let scene =
        load("a.ply", text("element tristrips 1\nproperty list int int vertex_indices\n", "8 0 1 3 2 -1 0 1 2"));
    assert_eq!(areas(&scene.meshes[0]), [Vec3::Z / 2.0; 3]);
}

#[test]
fn face_colours_stay_on_their_faces() {
    let header = FACE.replace('1', "2") + COLOR;
    let mesh = &load("a.ply", text(&header, "3 0 1 2 255 0 0\n3 0 2 3 0 0 255")).meshes[0];
    let colors: Vec<_> = mesh.triangles.as_flattened().iter().map(|&vertex| mesh.colors[vertex as usize]).collect();
    assert_eq!(colors, [[RED; 3], [BLUE; 3]].concat());
}

#[test]
fn one_colour_on_every_face_gives_way_to_vertex_colours() {
    let header = format!("{}{FACE}{COLOR}", COLOR.replace("uchar", "float"));
    let bytes = text(&header, "4 0 1 2 3 9 9 9").replace(" 0\n", " 0 1 0 0\n");
    assert_eq!(load("a.ply", bytes).meshes[0].colors, [RED; 4]);
}

#[test]
fn a_texture_named_in_a_comment_is_laid_by_the_faces() {
    let header = format!("comment TextureFile skin.png\n{FACE}property list uchar float texcoord\n");
    let scene = load_with("a.ply", text(&header, "3 0 1 2 6 0 0 1 0 1 1"), &[("skin.png", &png(&[RED]))]);
    assert_eq!(scene.meshes[0].uvs, [Vec2::Y, Vec2::ONE, Vec2::X]);
    assert_eq!(scene.meshes[0].primitives[0].material, Some(0));
    assert_eq!(scene.images[0].rgba, RED);
}

#[test]
fn bad_files_are_refused() {
    assert_fails("a.ply", text("", ""), NoFaces, "no faces");
    assert_fails("a.ply", text(FACE, "3 0 1 4"), Invalid, "line 14 uses vertex 4, but only 4 exist");
    assert_fails("a.ply", text(FACE, "3 0 1 x"), Invalid, "line 14 has \"x\"");
    assert_fails("a.ply", square().replace("vertex 4", "vertex 4000000000"), Truncated, "of its 4000000000");
    assert_fails("a.ply", square().replace("face 1", "face 4000000000"), OverLimit, "50 million");
    assert_fails("a.ply", text(FACE, &format!("100001{}", " 0".repeat(100_001))), OverLimit, "100,000");
    let whole = binary("little", u32::to_le_bytes);
    for length in 3..whole.len() {
        assert_fails("a.ply", &whole[..length], Truncated, "truncated");
    }
}
