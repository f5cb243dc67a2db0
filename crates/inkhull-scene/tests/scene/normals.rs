use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use inkhull_scene::Mesh;

use crate::support::*;

fn mesh_of(triangles: &[[Vec3; 3]]) -> Mesh {
    load("a.stl", binary_stl(b"", triangles)).meshes.remove(0)
}

/// The walls that a counter-clockwise `profile` sweeps from z = 0 to z = 10.
fn walls(profile: &[Vec2]) -> Vec<[Vec3; 3]> {
    let quads = profile.windows(2).map(|p| [p[0].extend(0.0), p[1].extend(0.0), p[1].extend(10.0), p[0].extend(10.0)]);
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

fn circle(sides: u16) -> Vec<Vec2> {
    (0..=sides).map(|side| Vec2::from_angle(TAU * f32::from(side) / f32::from(sides))).collect()
}

/// Whether each corner of the triangle has the triangle's own normal.
fn is_flat(mesh: &Mesh, triangle: usize) -> bool {
    let [a, b, c] = corners(mesh)[triangle].map(|corner| corner.as_dvec3());
    let own = (b - a).cross(c - a).normalize().as_vec3();
    mesh.triangles[triangle].iter().all(|&vertex| mesh.normals[vertex as usize].abs_diff_eq(own, 1e-4))
}

#[test]
fn a_cube_is_flat_at_any_scale() {
    for scale in [1e-12, 1.0, 1e12] {
        let mesh = mesh_of(&cube().iter().map(|triangle| triangle.map(|corner| corner * scale)).collect::<Vec<_>>());
        assert_eq!(mesh.positions.len(), 24);
        assert!((0..12).all(|triangle| is_flat(&mesh, triangle)));
    }
}

#[test]
fn edges_turn_hard_at_forty_degrees() {
    assert_eq!(mesh_of(&walls(&circle(8))).positions.len(), 32);
    let tube = mesh_of(&walls(&circle(10)));
    assert_eq!(tube.positions.len(), 20);
    for (position, normal) in tube.positions.iter().zip(&tube.normals) {
        assert!(normal.abs_diff_eq(position.with_z(0.0), 0.01), "{normal} at {position}");
    }
}

#[test]
fn a_flat_face_stays_flat_beside_a_fillet_and_joins_it_smoothly() {
    let profile = [&[Vec2::new(1.0, -5.0)], &circle(16)[..5], &[Vec2::new(-5.0, 1.0)]].concat();
    let mesh = mesh_of(&walls(&profile));
    assert_eq!(mesh.positions.len(), profile.len() * 2);
    assert_eq!([0, 1, 2, 10, 11].map(|triangle| is_flat(&mesh, triangle)), [true, true, false, true, true]);
}

#[test]
fn a_shallow_chamfer_on_a_flat_face_is_hard() {
    let mesh = mesh_of(&walls(&[Vec2::new(-9.0, 0.0), Vec2::ZERO, Vec2::from_angle(30_f32.to_radians())]));
    assert!((0..4).all(|triangle| is_flat(&mesh, triangle)));
}

#[test]
fn a_sharp_cone_is_not_shaded_along_its_axis() {
    let sides: Vec<_> = circle(5000).windows(2).map(|p| [p[0].extend(0.0), p[1].extend(0.0), Vec3::Z * 3.0]).collect();
    assert!(mesh_of(&sides).normals.iter().all(|normal| (normal.z - 0.316).abs() < 0.01));
}

#[test]
fn smoothing_groups_override_the_angle() {
    let vertex_count = |bend, first, second| {
        let text = format!("{SQUARE}v 2 0 {bend}\ns {first}\nf 1 2 3\ns {second}\nf 2 5 3\n");
        load("a.obj", text).meshes[0].positions.len()
    };
    assert_eq!(vertex_count(5.0, "1", "1"), 4);
    assert_eq!(vertex_count(0.1, "1", "2"), 6);
    assert_eq!(vertex_count(0.1, "off", "off"), 6);
}

#[test]
fn only_unusable_normals_are_replaced() {
    let text = format!("{SQUARE}vn 0 3 0\nvn 0 0 0\nvn nan 0 0\nf 1//1 2//2 3//3\n");
    assert_eq!(load("a.obj", text).meshes[0].normals, [Vec3::Y, Vec3::Z, Vec3::Z]);
}

#[test]
fn doubled_and_degenerate_faces_get_unit_normals() {
    let mut triangles = cube();
    triangles.extend(cube().iter().map(|&[a, b, c]| [a, c, b]));
    triangles.extend([[Vec3::ZERO; 3], [Vec3::NEG_X, Vec3::ZERO, Vec3::X], [Vec3::NAN, Vec3::X, Vec3::Y]]);
    let mesh = mesh_of(&triangles);
    assert!((0..24).all(|triangle| is_flat(&mesh, triangle)));
    assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
}
