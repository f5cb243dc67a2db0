//! Crease lines, and inner lines with a width of their own.

use inkhull_wgpu::glam::{Vec2, Vec3, vec2, vec3};

use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact};
use crate::shapes::{cube, grid, sphere};

/// How wrong the red channel is, as a share of the area of centred lines along these edges.
fn error_from(host: &Host, object: Object, edges: &[[Vec3; 2]], width_px: f32) -> f32 {
    let view = host.view();
    let to_px = |point: Vec3| {
        let ndc = (view.clip_from_view * view.view_from_world).project_point3(point.as_dvec3());
        (ndc.truncate().as_vec2() * vec2(0.5, -0.5) + 0.5) * host.size_px.as_vec2()
    };
    let image = host.draw(&[object]);
    let (mut wrong, mut area) = (0.0, 0.0);
    for (index, pixel) in image.pixels.iter().enumerate() {
        let centre = vec2((index % image.width_px) as f32, (index / image.width_px) as f32) + 0.5;
        let to_edge = |[a, b]: [Vec2; 2]| {
            centre.distance(a.lerp(b, ((centre - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
        };
        let distance_px = edges.iter().map(|edge| to_edge(edge.map(to_px))).fold(f32::MAX, f32::min);
        let exact = (width_px / 2.0 + 0.5 - distance_px).clamp(0.0, 1.0);
        (wrong, area) = (wrong + (pixel.x - exact).abs(), area + exact);
    }
    wrong / area
}

#[test]
fn a_cube_shows_nine_centred_edges_and_no_diagonal() {
    let turn = |at: Vec3, times| (0..times).fold(at, |at, _| vec3(at.y, at.z, at.x));
    let along_x = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0)].map(|(y, z)| [vec3(-1.0, y, z), vec3(1.0, y, z)]);
    let edges: Vec<[Vec3; 2]> = (0..3).flat_map(|times| along_x.map(|edge| edge.map(|at| turn(at, times)))).collect();
    for host in HOST.each_way() {
        for width_px in [1.0, 3.0, 12.0] {
            let object = Object::new(cube().unindexed(), &format!("lines=crease crease-width={width_px}"));
            let wrong_px = error_from(&host, object, &edges, width_px) * width_px;
            assert!(wrong_px < if host.is_direct() { 0.25 } else { 0.1 }, "{wrong_px} of {width_px} px on {host:?}");
        }
    }
}

#[test]
fn a_valley_keeps_its_whole_crease() {
    let valley = grid(2, 1, |u, v| vec3(3.0 * u - 1.5, 2.0 * v - 1.0, (3.0 * u - 1.5).abs() * 1.5 - 1.0));
    let object = Object::new(valley, "lines=crease crease-width=8");
    assert!(error_from(&FRONT, object, &[[vec3(0.0, -1.0, -1.0), vec3(0.0, 1.0, -1.0)]], 8.0) < 0.03);
}

#[test]
fn creases_leave_the_outer_line_exact_and_obey_their_angle() {
    for (angle_deg, has_creases) in [(40, true), (89, true), (90, false), (100, false)] {
        let fields = format!("lines=outer,inner,crease crease-angle={angle_deg}");
        let (image, distances) = assert_exact(&HOST, &[Object::new(cube(), &fields)], 4.0);
        assert_eq!(ink(&distances.interior(&image)) > 0.0, has_creases);
    }
}

#[test]
fn no_crease_shows_on_a_cracked_face_or_through_a_thin_wall() {
    let finer = |rows| grid(1, rows, |u, v| vec3(u, 2.0 * v - 1.0, 0.0));
    let wall = finer(3).and(&finer(7).moved(-1.0, 0.0, 0.0)).scaled(1.5, 1.5, 1.0);
    let objects = [Object::new(wall.and(&cube().scaled(0.5, 0.5, 0.1).moved(0.0, 0.0, -0.2)), "preset=cad color=red")];
    let (image, distances) = (HOST.draw(&objects), Distances::new(&HOST, &objects, 4.0));
    assert!(ink(&image.pixels) > 1000.0);
    assert_eq!(ink(&distances.interior(&image)), 0.0);
}

#[test]
fn inner_lines_take_their_own_width() {
    let pair = sphere(64).scaled(1.5, 1.5, 0.1).and(&sphere(64).scaled(0.5, 0.5, 0.1).moved(0.0, 0.0, 1.0));
    for host in FRONT.each_way() {
        for inner_px in [2.0, 10.0] {
            let (image, _) =
                assert_exact(&host, &[Object::new(pair.clone(), &format!("width=6 inner-width={inner_px}"))], 6.0);
            let found_px = ink(&image.row(128)[64..192]) / 2.0;
            assert!((found_px - inner_px).abs() < 0.6, "{found_px} for {inner_px} on {host:?}");
        }
    }
}
