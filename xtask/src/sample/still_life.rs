//! Simple solids that overlap from every side, to tell the methods apart, and two clips that move them.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec3};

use super::glb::{self, Clip};
use super::shapes::{Patch, circle, sweep, torus};
use super::{GLASS, Part, RED, TEAL, YELLOW, at, ball};

const BALL: usize = 0;
const BALL_AT: Vec3 = vec3(-0.25, 0.5, 1.25);

/// The bytes of a GLB file.
pub fn glb() -> Vec<u8> {
    let cone = [(0.0, 0.0), (0.75, 0.0), (0.75, 0.0), (0.0, 2.2)].map(Vec2::from);
    let face = |turn: Affine3A| {
        let square = Patch::grid(1, 1, |across, along| vec3(across - 0.5, 0.5, along - 0.5) * 1.15);
        (TEAL, square.placed(at(0.75, 0.575, 0.45) * Affine3A::from_rotation_y(0.6) * turn))
    };
    let round_x = [0.0, 1.0, 2.0, 3.0].map(|quarters| Affine3A::from_rotation_x(quarters * FRAC_PI_2));
    let round_z = [FRAC_PI_2, -FRAC_PI_2].map(Affine3A::from_rotation_z);
    let ring = torus(circle, 0.8, 0.25).placed(at(0.25, 1.05, -0.65) * Affine3A::from_rotation_x(FRAC_PI_2));
    let parts = [
        Part { name: "Ball", patches: vec![(RED, ball(0.5).placed(Affine3A::from_translation(BALL_AT)))] },
        Part { name: "Cone", patches: vec![(YELLOW, sweep(circle, &cone).placed(at(-0.85, 0.0, 0.25)))] },
        Part { name: "Block", patches: round_x.into_iter().chain(round_z).map(face).collect() },
        Part { name: "Ring", patches: vec![(GLASS, ring)] },
    ];
    let bounce = |share: f32| Vec3::Y * 5.0 * share * (1.0 - share);
    let lap = |share: f32| {
        let widened = BALL_AT * (1.0 + 0.7 * (4.0 * share * (1.0 - share)).sqrt());
        (Affine3A::from_rotation_y(share * TAU).transform_point3(widened) - BALL_AT).with_y(0.0)
    };
    let clips = [
        Clip { name: "Bounce", node: BALL, duration_s: 1.0, offset: bounce },
        Clip { name: "Lap", node: BALL, duration_s: 4.0, offset: lap },
    ];
    glb::encode(&parts, &clips)
}
