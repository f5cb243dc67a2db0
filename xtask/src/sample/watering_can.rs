//! A grey watering can, at the scale of the teapot in the article where the project began.

use std::f32::consts::PI;

use glam::{Affine3A, Vec2, vec2};

use super::glb::encode;
use super::shapes::{Patch, circle, sweep, torus};
use super::{Part, at, ball};

const GREY: u32 = 0xb4b4b4;

/// The bytes of a GLB file.
pub fn glb() -> Vec<u8> {
    let shoulder = (0..=10).map(|step| vec2(0.0, 4.0) + circle(step as f32 / 20.0 * PI) * vec2(7.0, 2.6));
    let body: Vec<Vec2> = [vec2(0.0, -8.0), vec2(8.0, -8.0), vec2(8.0, -8.0)].into_iter().chain(shoulder).collect();
    let spout = [(1.9, 0.0), (0.9, 14.0), (0.9, 14.0), (3.0, 17.0), (3.0, 17.0), (2.6, 17.6), (1.5, 18.1), (0.0, 18.3)];
    let upright = Affine3A::from_rotation_x(PI / 2.0);
    let parts: [(_, Patch); 5] = [
        ("Body", sweep(circle, &body)),
        ("Foot", torus(circle, 8.0, 0.6).placed(at(0.0, -7.8, 0.0))),
        ("Knob", ball(1.3).placed(at(0.0, 7.5, 0.0))),
        ("Spout", sweep(circle, &spout.map(Vec2::from)).placed(at(5.5, -5.5, 0.0) * Affine3A::from_rotation_z(-0.75))),
        ("Handle", torus(circle, 7.6, 0.85).placed(at(-5.6, 3.4, 0.0) * upright)),
    ];
    encode(&parts.map(|(name, patch)| Part { name, patches: vec![(GREY, patch)] }), &[])
}
