//! The line follows joints, new positions and the host's own buffer.

use inkhull_wgpu::glam::{DMat4, Mat4, Vec3, dvec3};

use crate::given::Given;
use crate::host::{HOST, Object, ink};
use crate::oracle::{Distances, assert_exact, assert_flooded};
use crate::shapes::{Shape, cube, grid};

/// A hard-edged bar that lies far from its origin, as given at rest and as drawn bent.
fn bent_bar(fields: &str) -> Object {
    let corner =
        |turn: f32| [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]][turn as usize % 4].map(|it: f32| it * 0.3);
    let side = |side: u8| {
        grid(1, 8, |u, v| Vec3::new(corner(f32::from(side) + u)[0], 3.0 * v - 1.5, corner(f32::from(side) + u)[1]))
    };
    let lid = |y: f32| cube().scaled(0.3, 0.0, 0.3).moved(0.0, y, 0.0);
    let rest = (0..4).fold(lid(-1.5).and(&lid(1.5)), |bar, number| bar.and(&side(number))).moved(20.0, 0.0, 0.0);
    let pulls: Vec<f32> = rest.positions.iter().map(|position| (position.y + 0.5).clamp(0.0, 1.0)).collect();
    let elbow = Mat4::from_translation(Vec3::X * 20.0);
    let joints = vec![Mat4::IDENTITY, elbow * Mat4::from_rotation_z(1.1) * elbow.inverse()];
    let bend = |(&position, &pull): (&Vec3, &f32)| position.lerp(joints[1].transform_point3(position), pull);
    let shape = Shape { positions: rest.positions.iter().zip(&pulls).map(bend).collect(), ..rest.clone() };
    Object {
        world_from_mesh: DMat4::from_translation(dvec3(-19.6, 0.0, 0.0)),
        given: Given { shape: Some(rest), pulls, joints, ..Given::default() },
        ..Object::new(shape, fields)
    }
}

fn unskinned(object: Object, given: Given) -> Object {
    Object { given: Given { shape: object.given.shape.clone(), ..given }, ..object }
}

#[test]
fn a_bent_bar_beside_a_still_cube_is_exact_however_it_is_posed() {
    let still = |fields| Object::new(cube().scaled(0.3, 0.3, 0.3).moved(1.5, -1.0, 0.0), fields);
    for fields in ["", "lines=outer", "method=flood"] {
        let posed = unskinned(bent_bar(fields), Given { is_posed: true, ..Given::default() });
        let in_buffer = unskinned(bent_bar(fields), Given { is_in_buffer: true, ..Given::default() });
        for bar in [bent_bar(fields), posed, in_buffer] {
            for host in [HOST, HOST.each_way_and_search().last().unwrap()] {
                let check = if fields == "method=flood" { assert_flooded } else { assert_exact };
                let (image, distances) = check(&host, &[bar.clone(), still(fields)], 4.0);
                assert!(fields.is_empty() || ink(&distances.interior(&image)) == 0.0, "{fields} on {host:?}");
            }
        }
    }
}

#[test]
fn a_shell_bends_with_its_joints() {
    for host in [HOST, crate::host::Host { is_crowd: true, ..HOST }] {
        let objects = [bent_bar("method=hull")];
        let (error, worst) = Distances::new(&host, &objects, 4.0).error(&host.draw(&objects), 4.0);
        assert!(error < 0.05 && worst < 0.9, "{error}, {worst} on {host:?}");
    }
}
