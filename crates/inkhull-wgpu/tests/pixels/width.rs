//! The outer line is exact, whatever the mesh, the transform and the camera.

use inkhull_wgpu::glam::{Affine3A, DMat4, DVec3, UVec2, Vec3, dvec3};

use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact};
use crate::shapes::{Shape, cube, grid, knot, quad, sphere, tube};

fn orbit(step: u32) -> Host {
    let angle = f64::from(step) * 0.83;
    Host { eye: dvec3(angle.sin(), (angle * 1.7).sin() * 0.7, angle.cos()) * 7.0, ..HOST }
}

#[test]
fn a_cube_has_a_closed_even_line_and_nothing_on_its_faces() {
    for shape in [cube(), cube().unindexed()] {
        for host in HOST.each_way() {
            let (image, distances) = assert_exact(&host, &[Object::new(shape.clone(), "")], 4.0);
            assert_eq!(ink(&distances.interior(&image)), 0.0);
        }
    }
}

#[test]
fn faces_seen_exactly_edge_on_leave_no_gap() {
    let doubled = cube().and(&cube().placed(Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2)).inside_out());
    for shape in [cube(), doubled, tube(24).and(&quad().scaled(0.5, 1.0, 1.0))] {
        assert_exact(&Host { is_orthographic: true, ..FRONT }, &[Object::new(shape, "")], 4.0);
    }
}

#[test]
fn sheets_and_tubes_have_a_line_all_round_from_every_side() {
    for step in 0..7 {
        assert_exact(&orbit(step), &[Object::new(quad(), "")], 4.0);
        assert_exact(&orbit(step), &[Object::new(tube(32), "")], 4.0);
    }
}

#[test]
fn the_line_of_a_one_sided_surface_follows_what_is_drawn() {
    let one_sided = |shape| [Object { is_one_sided: true, ..Object::new(shape, "") }];
    for shape in [tube(32), tube(32).inside_out(), cube().inside_out(), quad()] {
        assert_exact(&HOST, &one_sided(shape), 4.0);
    }
    assert_eq!(ink(&HOST.draw(&one_sided(quad().inside_out())).pixels), 0.0);
}

#[test]
fn width_ignores_scale_mirroring_and_distance_from_the_origin() {
    let far_off = dvec3(1e6, -1e6, 1e6);
    for (scale, place, zoom) in [
        (DVec3::splat(0.001), DVec3::ZERO, 0.001),
        (DVec3::splat(1000.0), DVec3::ZERO, 1000.0),
        (dvec3(3.0, 1.0, 0.3), DVec3::ZERO, 2.0),
        (dvec3(-1.0, 1.0, 1.0), DVec3::ZERO, 1.0),
        (dvec3(1.0, 1.0, 0.0), DVec3::ZERO, 1.0),
        (DVec3::ONE, far_off, 1.0),
    ] {
        let host = Host { eye: place + HOST.eye * zoom, target: place, ..HOST };
        let world_from_mesh = DMat4::from_translation(place) * DMat4::from_scale(scale);
        assert_exact(&host, &[Object { world_from_mesh, ..Object::new(sphere(32), "") }], 4.0);
    }
    for size in [1e-6, 1e6] {
        let host = Host { eye: HOST.eye * f64::from(size), ..HOST };
        assert_exact(&host, &[Object::new(sphere(32).scaled(size, size, size), "")], 4.0);
    }
}

#[test]
fn the_width_drawn_is_the_width_asked_for_in_x_and_y() {
    for (size_px, pixel_ratio, width, width_px) in [
        ((256, 256), 1.0, "1", 1.0),
        ((640, 192), 1.0, "4px", 4.0),
        ((192, 320), 1.0, "32", 32.0),
        ((448, 384), 1.0, "128", 128.0),
        ((256, 256), 2.0, "3", 6.0),
        ((320, 200), 2.0, "2.5%", 5.0),
    ] {
        let host = Host { size_px: UVec2::from(size_px), pixel_ratio, eye: dvec3(0.0, 0.0, 12.0), ..HOST };
        let (image, _) = assert_exact(&host, &[Object::new(sphere(24), &format!("width={width}"))], width_px);
        let across = [ink(image.row(size_px.1 as usize / 2)), ink(&image.column(size_px.0 as usize / 2))];
        assert!(
            across.iter().all(|ink| (ink / 2.0 - width_px).abs() < 0.2 + width_px / 100.0),
            "{across:?} for {width}"
        );
    }
}

#[test]
fn a_width_in_world_units_shrinks_with_distance() {
    for (distance, is_orthographic) in [(7.0, false), (14.0, false), (7.0, true)] {
        let host = Host { eye: dvec3(0.0, 0.0, distance), is_orthographic, ..HOST };
        assert_exact(&host, &[Object::new(quad(), "width=0.2u")], (0.2 * 256.0 / (0.6 * distance)) as f32);
    }
}

#[test]
fn a_dense_knot_is_exact_on_every_way() {
    for host in HOST.each_way() {
        assert_exact(&host, &[Object::new(knot(400, 40), "")], 4.0);
    }
}

#[test]
fn rough_surfaces_are_exact() {
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..4 {
        let mut shape = sphere(64);
        let waves: Vec<Vec3> = (0..6).map(|_| Vec3::from_array([(); 3].map(|()| random.f32() * 30.0 - 15.0))).collect();
        shape
            .positions
            .iter_mut()
            .for_each(|at| *at *= 1.3 + waves.iter().map(|wave| wave.dot(*at).sin()).sum::<f32>() * 0.04);
        assert_exact(&orbit(step), &[Object::new(shape, "width=6")], 6.0);
    }
}

#[test]
fn nothing_spikes_at_the_near_plane_or_runs_along_the_border() {
    let floor = grid(3, 3, |u, v| Vec3::new(u * 4.0 - 2.0, -0.6, 30.0 - v * 34.0));
    let beam = cube().scaled(0.2, 0.2, 9.0).moved(0.7, 0.5, 4.0);
    for shape in [floor, beam, sphere(32).moved(2.1, 0.0, 0.0)] {
        for host in FRONT.each_way() {
            let (image, distances) = assert_exact(&host, &[Object::new(shape.clone(), "")], 4.0);
            assert_eq!(ink(&distances.interior(&image)), 0.0);
        }
    }
    let room = [Object::new(cube().scaled(9.0, 9.0, 9.0), "")];
    assert_eq!(ink(&HOST.draw(&room).pixels), 0.0);
}

#[test]
fn a_surface_cut_by_the_near_plane_keeps_its_ink_within_the_width() {
    let objects = [Object::new(sphere(32).scaled(0.1, 0.1, 2.0).moved(0.12, 0.05, 6.0), "")];
    let (image, distances) = (FRONT.draw(&objects), Distances::new(&FRONT, &objects, 4.0));
    assert!(ink(&image.pixels) > 100.0);
    assert_eq!(ink(&distances.pixels(&image, 4.7..)), 0.0);
}

#[test]
fn dirty_meshes_keep_an_exact_outer_line() {
    let mut mixed = sphere(24);
    mixed.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    let mut flat = cube();
    flat.positions.push(flat.positions[0].lerp(flat.positions[1], 0.5));
    flat.triangles.extend([[0, 0, 1], [2, 2, 2], [0, 24, 1]]);
    let mut lost = sphere(24).unindexed();
    lost.positions[700] = Vec3::NAN;
    lost.positions[400].x = f32::INFINITY;
    let fin = cube().and(&quad().scaled(0.4, 1.0, 1.0).moved(1.4, 0.0, 1.0));
    let doubled = sphere(24).and(&sphere(24)).and(&sphere(24).inside_out());
    let dirty: [Shape; 6] = [sphere(24).inside_out(), mixed, flat, lost, fin, doubled];
    for (shape, step) in dirty.into_iter().flat_map(|shape| [(shape.clone(), 1), (shape, 4)]) {
        assert_exact(&orbit(step), &[Object::new(shape, "")], 4.0);
    }
}

#[test]
fn splits_and_t_junctions_get_no_line() {
    let halves =
        grid(12, 12, |u, v| sphere_point(u * 0.5 - 0.4, v)).and(&grid(12, 12, |u, v| sphere_point(u * 0.5 + 0.1, v)));
    let finer = |rows| grid(1, rows, |u, v| Vec3::new(u, 2.0 * v - 1.0, 0.0));
    let cracked = finer(3).and(&finer(7).moved(-1.0, 0.0, 0.0));
    let mut open_box = cube();
    open_box.triangles.drain(..2);
    let patched = open_box.and(&cracked.clone().moved(0.0, 0.0, 1.0));
    for shape in [halves, cracked, patched] {
        for host in HOST.each_way() {
            let (image, distances) = assert_exact(&host, &[Object::new(shape.clone(), "")], 4.0);
            assert_eq!(ink(&distances.interior(&image)), 0.0);
        }
    }
}

fn sphere_point(u: f32, v: f32) -> Vec3 {
    let (round, up) = (u * std::f32::consts::TAU, v * std::f32::consts::PI);
    Vec3::new(round.sin() * up.sin(), -up.cos(), round.cos() * up.sin()) * 1.5
}

#[test]
fn tiles_that_meet_as_separate_objects_get_no_line_between_them() {
    let tiles = [-0.7, 0.7].map(|x| Object::new(quad().scaled(0.7, 1.0, 1.0).moved(x, 0.0, 0.0), ""));
    let (image, distances) = assert_exact(&HOST, &tiles, 4.0);
    assert_eq!(ink(&distances.interior(&image)), 0.0);
}
