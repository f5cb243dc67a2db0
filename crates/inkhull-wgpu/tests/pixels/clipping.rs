//! Clipping planes.

use std::f32::consts::{PI, TAU};

use inkhull_wgpu::Instances;
use inkhull_wgpu::glam::{DVec4, Mat4, dvec3, vec3};

use crate::given::Given;
use crate::host::{HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact, assert_flooded};
use crate::shapes::{cube, grid, sphere};

/// A sphere, less what lies above a ring of its vertices.
fn bowl(fields: &str, is_one_sided: bool) -> Object {
    let point =
        |u: f32, v: f32| vec3((u * TAU).sin() * (v * PI).sin(), -(v * PI).cos(), (u * TAU).cos() * (v * PI).sin());
    let plane = DVec4::new(0.0, -1.0, 0.0, f64::from(point(0.0, 0.625).y) - 1e-4);
    let given = Given { shape: Some(sphere(48)), clip_planes: vec![plane], ..Given::default() };
    Object { given, is_one_sided, ..Object::new(grid(48, 15, |u, v| point(u, v * 0.625)), fields) }
}

#[test]
fn the_line_runs_along_a_cut_and_not_round_what_is_gone() {
    for is_one_sided in [false, true] {
        for host in HOST.each_way().into_iter().chain([Host { eye: dvec3(1.0, -3.0, 6.0), is_crowd: true, ..HOST }]) {
            for fields in ["", "method=hull", "lines=outer"] {
                assert_exact(&host, &[bowl(fields, is_one_sided)], 4.0);
            }
            assert_flooded(&host, &[bowl("method=flood", is_one_sided)], 4.0);
        }
    }
    let objects = [bowl("", false)];
    assert!(ink(&Distances::new(&HOST, &objects, 4.0).interior(&HOST.draw(&objects))) > 300.0, "the near lip is inked");
    let objects = [bowl("method=rim", false)];
    assert_eq!(ink(&Distances::new(&HOST, &objects, 4.0).pixels(&HOST.draw(&objects), 1.0..)), 0.0);
}

#[test]
fn two_planes_leave_their_corner_and_one_may_leave_nothing() {
    let left = cube().scaled(1.0, 0.5, 0.5).moved(0.0, -0.5, -0.5);
    let keeps = |triangle: &[u32; 3]| {
        let corners = triangle.map(|vertex| left.positions[vertex as usize]);
        corners.iter().any(|corner| corner.y < -0.1) && corners.iter().any(|corner| corner.z < -0.1)
    };
    let shape =
        crate::shapes::Shape { triangles: left.triangles.iter().copied().filter(keeps).collect(), ..left.clone() };
    let given = |clip_planes| Given { shape: Some(cube()), clip_planes, ..Given::default() };
    let object =
        Object { given: given(vec![DVec4::NEG_Y, DVec4::NEG_Z]), ..Object::new(shape, "preset=cad color=red width=4") };
    assert_exact(&HOST, std::slice::from_ref(&object), 4.0);
    assert_eq!(
        ink(&HOST.draw(&[Object { given: given(vec![DVec4::new(1.0, 0.0, 0.0, -2.0)]), ..object }]).pixels),
        0.0
    );
}

#[test]
fn a_crowd_of_instances_is_clipped_too() {
    let mut object = bowl("", false);
    object.given.instances =
        Some(Instances::new([-1.0, 1.2].map(|x| Mat4::from_translation(vec3(x, 0.0, 0.0))).into()));
    object.shape = object.shape.clone().moved(-1.0, 0.0, 0.0).and(&object.shape.moved(1.2, 0.0, 0.0));
    assert_exact(&HOST, std::slice::from_ref(&object), 4.0);
    assert_flooded(&Host { is_crowd: true, ..HOST }, &[object], 4.0);
}
