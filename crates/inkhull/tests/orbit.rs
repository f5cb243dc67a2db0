//! The orbit, checked by where its camera puts points in the picture.

use inkhull::glam::{DVec2, DVec3};
use inkhull::live::{Drag, Input, Orbit};
use inkhull::{Camera, UpAxis};

/// Off-centre homes, with either axis up and either projection.
fn orbits() -> impl Iterator<Item = (Orbit, DVec3)> {
    [(UpAxis::Y, false), (UpAxis::Y, true), (UpAxis::Z, false), (UpAxis::Z, true)].into_iter().map(|(up, ortho)| {
        let target = DVec3::new(1e6, 2.0, 3.0);
        let home =
            Camera { eye: target + DVec3::new(3.0, 4.0, 5.0), target, up, fov_deg: 30.0, is_orthographic: ortho };
        let pivot = target + DVec3::new(0.4, -0.3, 0.0);
        (Orbit::new(home, pivot), pivot)
    })
}

/// In picture heights from the middle, with y down.
fn place(orbit: &Orbit, point: DVec3) -> DVec2 {
    let camera = orbit.camera();
    let seen = camera.view_from_world().transform_point3(point);
    let depth = if camera.is_orthographic { camera.eye.distance(camera.target) } else { -seen.z };
    DVec2::new(seen.x, -seen.y) / (2.0 * depth * (camera.fov_deg.to_radians() / 2.0).tan())
}

fn drag(orbit: &mut Orbit, drag: Drag, step: DVec2) {
    for input in [Input::Press(7, DVec2::ZERO, drag), Input::Move(7, step), Input::Release(7)] {
        orbit.input(input);
    }
}

#[test]
fn turning_leaves_the_pivot_where_it_is_and_stops_at_the_pole() {
    for (mut orbit, pivot) in orbits() {
        let before = place(&orbit, pivot);
        for step in [DVec2::new(0.3, -0.1), DVec2::new(-2.0, 9.0)] {
            drag(&mut orbit, Drag::Turn, step);
            assert!(place(&orbit, pivot).distance(before) < 1e-3);
        }
        let camera = orbit.camera();
        // The camera stops a hair short, to keep its azimuth.
        assert!((camera.eye - camera.target).angle_between(camera.up.frame().y_axis).to_degrees() < 0.01);
    }
}

#[test]
fn a_panned_model_stays_under_the_pointer_at_any_zoom() {
    for (mut orbit, pivot) in orbits() {
        orbit.input(Input::Scroll(3.0));
        let (before, step) = (place(&orbit, pivot), DVec2::new(0.2, -0.1));
        drag(&mut orbit, Drag::Pan, step);
        assert!(place(&orbit, pivot).distance(before + step) < 1e-6);
    }
}

#[test]
fn a_pinch_scales_the_model_with_the_fingers() {
    for (mut orbit, pivot) in orbits() {
        let span = |orbit: &Orbit| place(orbit, pivot).distance(place(orbit, pivot + DVec3::new(0.04, -0.03, 0.0)));
        let before = span(&orbit);
        orbit.input(Input::Press(1, DVec2::X * 0.4, Drag::Turn));
        orbit.input(Input::Press(2, DVec2::X * 0.6, Drag::Turn));
        orbit.input(Input::Move(1, DVec2::X * 0.3));
        orbit.input(Input::Move(2, DVec2::X * 0.7));
        assert!((span(&orbit) / before - 2.0).abs() < 1e-6);
    }
}

#[test]
fn inputs_that_mean_nothing_move_nothing() {
    for (mut orbit, _) in orbits() {
        let inputs = [
            Input::Move(1, DVec2::ONE),
            Input::Scroll(f64::NAN),
            Input::Key("Tab", Drag::Turn),
            Input::Press(1, DVec2::ZERO, Drag::Pan),
            Input::Move(1, DVec2::INFINITY),
        ];
        assert!(inputs.into_iter().all(|input| !orbit.input(input)));
    }
}
