//! The project's sample model: a toy tugboat, with curves, hard edges, a thin sheet and parts that overlap.

mod glb;
mod shapes;
pub mod still_life;
pub mod watering_can;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use shapes::{Patch, circle, rounded_box, sweep, torus};

/// A named node with one mesh, in patches of one sRGB colour each.
struct Part {
    name: &'static str,
    patches: Vec<(u32, Patch)>,
}

const RED: u32 = 0xe8503a;
const CREAM: u32 = 0xfff4dc;
const TEAL: u32 = 0x1f8a9e;
const YELLOW: u32 = 0xffc53d;
const WOOD: u32 = 0xe2a868;
const SLATE: u32 = 0x4a5572;
const GLASS: u32 = 0x9fe0f5;

/// The tugboat, as the bytes of a GLB file. Its bow points along +X.
pub fn glb() -> Vec<u8> {
    glb::encode(&tugboat(), &[])
}

fn tugboat() -> [Part; 8] {
    [hull(), cabin(), wheelhouse(), funnel(), fenders(), lifebuoy(), mast(), bollards()]
}

fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

/// Turns a shape made round the Y axis to face one side of the boat.
fn facing_side(side: f32) -> Affine3A {
    Affine3A::from_rotation_x(FRAC_PI_2 * side)
}

/// The hull from above: blunt at the stern, drawn in towards the bow.
fn waterline(angle: f32) -> Vec2 {
    let along = angle.cos();
    vec2(2.3 * along, 1.18 * angle.sin() * (1.0 - 0.16 * along) * (1.0 + 0.14 * along * along))
}

/// Lifts the bow and the stern.
fn sheer(point: Vec3) -> Vec3 {
    point + Vec3::Y * point.y * 0.085 * (point.x + 0.55).powi(2)
}

fn hull() -> Part {
    let side = |from: f32, to: f32| {
        let heights = (0..=8).map(|step| from + (to - from) * step as f32 / 8.0);
        heights.map(|y| vec2(0.62 + 0.38 * (1.0 - (1.0 - y).powi(2)).powf(0.75), y)).collect::<Vec<_>>()
    };
    let rail = (0..=12).map(|step| {
        vec2(0.975, 1.06) + Vec2::from_angle(step as f32 / 12.0 * 1.6 * PI - 0.3 * PI) * vec2(0.0425, 0.0742)
    });
    let rail: Vec<Vec2> = rail.collect();
    let (outer, inner) = (rail[0], rail[12]);
    let profiles = [
        (TEAL, vec![vec2(0.0, 0.0), vec2(0.62, 0.0)]),
        (TEAL, side(0.0, 0.36)),
        (CREAM, side(0.36, 0.48)),
        (RED, [&side(0.48, 1.0)[..8], &[outer]].concat()),
        (CREAM, rail),
        (RED, vec![inner, vec2(0.94, 0.84)]),
        (WOOD, (0..=8).map(|step| vec2(0.94 * (1.0 - step as f32 / 8.0), 0.84)).collect()),
    ];
    let patches = profiles.into_iter().map(|(color, profile)| (color, sweep(waterline, &profile).warped(sheer)));
    Part { name: "Hull", patches: patches.collect() }
}

fn window(radius: f32, place: Affine3A, plan: impl Fn(f32) -> Vec2 + Copy) -> [(u32, Patch); 2] {
    let pane = sweep(plan, &[vec2(radius, 0.02), vec2(0.0, 0.02)]);
    [(YELLOW, torus(plan, radius, 0.04).placed(place * at(0.0, 0.02, 0.0))), (GLASS, pane.placed(place))]
}

fn house(half_size: Vec2, height: f32, roof_color: u32, place: Affine3A) -> Vec<(u32, Patch)> {
    let walls = sweep(rounded_box(half_size), &[vec2(1.0, 0.0), vec2(1.0, height)]);
    let eaves = [
        vec2(0.0, 0.0),
        vec2(1.0, 0.0),
        vec2(1.0, 0.0),
        vec2(1.0, 0.09),
        vec2(1.0, 0.09),
        vec2(0.6, 0.14),
        vec2(0.0, 0.16),
    ];
    let roof = sweep(rounded_box(half_size + 0.11), &eaves).placed(place * at(0.0, height, 0.0));
    vec![(CREAM, walls.placed(place)), (roof_color, roof)]
}

fn cabin() -> Part {
    let mut patches = house(vec2(1.1, 0.66), 0.95, WOOD, at(-0.1, 0.8, 0.0));
    for (x, side) in [-0.05, 0.48].into_iter().flat_map(|x| [(x, 1.0), (x, -1.0)]) {
        patches.extend(window(0.14, at(x, 1.42, 0.655 * side) * facing_side(side), circle));
    }
    Part { name: "Cabin", patches }
}

fn wheelhouse() -> Part {
    let place = at(0.42, 1.85, 0.0);
    let mut patches = house(vec2(0.5, 0.5), 0.78, RED, place);
    for turn in 0..4 {
        let wall = place * Affine3A::from_rotation_y(turn as f32 * FRAC_PI_2) * at(0.0, 0.44, 0.495) * facing_side(1.0);
        patches.extend(window(0.19, wall, rounded_box(vec2(1.3, 1.0))));
    }
    Part { name: "Wheelhouse", patches }
}

fn funnel() -> Part {
    let place = at(-0.62, 1.8, 0.0) * Affine3A::from_rotation_z(0.13);
    let lip = [
        (0.33, 1.1),
        (0.38, 1.1),
        (0.38, 1.1),
        (0.38, 1.28),
        (0.38, 1.28),
        (0.27, 1.28),
        (0.27, 1.28),
        (0.27, 0.6),
        (0.0, 0.6),
    ];
    let band = |from: f32, to: f32| vec![vec2(0.33, from), vec2(0.33, to)];
    let profiles = [
        (YELLOW, band(0.0, 0.62)),
        (RED, band(0.62, 0.88)),
        (YELLOW, band(0.88, 1.1)),
        (SLATE, lip.map(Vec2::from).to_vec()),
    ];
    Part {
        name: "Funnel",
        patches: profiles.map(|(color, profile)| (color, sweep(circle, &profile).placed(place))).into(),
    }
}

fn fenders() -> Part {
    let tyre = |angle: f32| {
        let (on_hull, along) = (waterline(angle), waterline(angle + 0.01) - waterline(angle));
        let outward = vec3(along.y, 0.0, -along.x).normalize();
        let turn = Quat::from_rotation_arc(Vec3::Y, (outward - Vec3::Y * 0.2).normalize());
        let centre = sheer(vec3(on_hull.x, 0.68, on_hull.y)) + outward * 0.05;
        (SLATE, torus(circle, 0.19, 0.09).placed(Affine3A::from_rotation_translation(turn, centre)))
    };
    Part {
        name: "Fenders",
        patches: [1.08, 1.55, 2.02].into_iter().flat_map(|angle| [tyre(angle), tyre(-angle)]).collect(),
    }
}

fn lifebuoy() -> Part {
    let place = at(-0.66, 1.38, 0.72) * facing_side(1.0);
    let quarter = |index: u32| {
        let arc = move |angle: f32| circle((angle + TAU * index as f32) / 4.0 + PI / 4.0);
        (if index.is_multiple_of(2) { RED } else { CREAM }, torus(arc, 0.2, 0.075).placed(place))
    };
    Part { name: "Lifebuoy", patches: (0..4).map(quarter).collect() }
}

fn ball(radius: f32) -> Patch {
    sweep(circle, &Vec::from_iter((0..=12).map(|step| Vec2::from_angle(PI * (step as f32 / 12.0 - 0.5)) * radius)))
}

fn mast() -> Part {
    let place = at(0.5, 2.75, 0.0);
    let pennant = Patch::grid(16, 2, |along, across| {
        vec3(
            -0.035 - 0.7 * along,
            0.66 + (across - 0.5) * 0.34 * (1.0 - 0.97 * along),
            0.09 * (along * 7.0).sin() * along.sqrt(),
        )
    });
    let pole = sweep(circle, &[vec2(0.04, 0.0), vec2(0.035, 0.92)]);
    let patches = [(WOOD, pole), (YELLOW, ball(0.075).placed(at(0.0, 0.95, 0.0))), (TEAL, pennant)];
    Part { name: "Mast", patches: patches.map(|(color, patch)| (color, patch.placed(place))).into() }
}

fn bollards() -> Part {
    let profile =
        [(0.1, 0.0), (0.1, 0.34), (0.1, 0.34), (0.16, 0.36), (0.175, 0.41), (0.15, 0.46), (0.08, 0.485), (0.0, 0.49)];
    let bollard = |x| {
        (SLATE, sweep(circle, &profile.map(Vec2::from)).placed(Affine3A::from_translation(sheer(vec3(x, 0.82, 0.0)))))
    };
    Part { name: "Bollards", patches: vec![bollard(1.65), bollard(-1.7)] }
}
