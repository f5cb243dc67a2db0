//! Valleys get no stroke where their mesh must hide them, and keep it wherever an inside shows.

use std::f32::consts::{PI, TAU};

use inkhull_core::plan::Surface;
use inkhull_core::{DepthRange, Item, OutlineMesh, Planner, Style};
use inkhull_wgpu::glam::{DMat4, Vec2, Vec3, dvec3, vec2, vec3};

use crate::host::{HOST, Host, Object};
use crate::oracle::assert_exact;
use crate::shapes::{Shape, cube, grid, quad, sphere};

/// Turned about Y, from radii and heights.
fn lathe(profile: &[Vec2]) -> Shape {
    let steps = profile.len() as u32 - 1;
    grid(32, steps, |u, v| {
        let Vec2 { x: radius, y } = profile[(v * steps as f32).round() as usize];
        vec3((u * TAU).sin() * radius, y, (u * TAU).cos() * radius)
    })
}

fn stroke_count(shape: &Shape) -> u32 {
    let (mut planner, style) = (Planner::default(), Style::default());
    let item = Item::new(planner.add_mesh(OutlineMesh::new(&shape.data()).unwrap()), DMat4::IDENTITY, &style);
    let surface = Surface {
        is_multisampled: true,
        is_opaque: true,
        is_depth_needed: true,
        is_linear: false,
        is_top_down: true,
        depth: DepthRange::Reversed,
        depth_bits: 24,
        max_side_px: 2048,
    };
    planner.plan(&HOST.view(), &surface, &[item]).unwrap();
    planner.frame.stroke_count
}

#[test]
fn a_hole_a_loose_sheet_or_a_touching_solid_does_not_bring_the_valleys_back() {
    let mut rough = sphere(96);
    rough.positions.iter_mut().for_each(|at| *at *= 1.4 + 0.05 * (*at * 19.0).map(f32::sin).element_product());
    let mut holed = rough.clone();
    holed.triangles.drain(..96 * 4);
    let (sheet, block) = (quad().scaled(0.1, 0.1, 0.1), cube().scaled(0.125, 0.125, 0.125));
    let touching = block.clone().and(&block.moved(0.25, 0.25, 0.0));

    let closed = stroke_count(&rough);
    for shape in [holed, rough.clone().and(&sheet), rough.clone().and(&touching)] {
        assert!(stroke_count(&shape) < closed * 23 / 20, "{} strokes against {closed}", stroke_count(&shape));
    }
}

#[test]
fn an_inside_that_shows_keeps_its_line() {
    let ball = (1..12).map(|step| Vec2::from_angle(step as f32 * PI / 13.0 - PI / 2.0) * 1.2 - vec2(0.0, 0.5));
    let cuffed = lathe(
        &[vec2(0.0, -1.7)]
            .into_iter()
            .chain(ball)
            .chain([vec2(0.2, 0.8), vec2(0.2, 1.7), vec2(0.4, 1.6), vec2(0.3, 1.0)])
            .collect::<Vec<_>>(),
    );
    let vase = lathe(&[(0.6, -1.5), (0.3, -1.0), (1.5, 0.0), (1.5, 0.5), (0.6, 1.5)].map(Vec2::from));
    let terrain = grid(24, 24, |u, v| {
        let at = vec2(u, 1.0 - v) * 4.0 - 2.0;
        let bump = |middle: Vec2, size: f32| (1.0 - at.distance(middle) / size).max(0.0);
        Vec3::new(at.x, 1.5 * bump(vec2(-0.6, 0.0), 1.3) - bump(vec2(1.3, 0.0), 0.5), at.y)
    });
    let block = cube().scaled(0.5, 0.5, 0.5);
    let beside = cube().and(&block.clone().inside_out().moved(1.7, 0.0, 0.0));
    let touching = block.clone().and(&block.inside_out().moved(1.0, 1.0, 0.0));
    for shape in [cuffed, vase, terrain, beside, touching] {
        for eye in [dvec3(0.3, 0.2, 8.0), dvec3(0.1, 8.0, 0.3), dvec3(3.0, -2.0, 7.0)] {
            for is_one_sided in [false, true] {
                for is_crowd in [false, true] {
                    let object = Object { is_one_sided, ..Object::new(shape.clone(), "") };
                    assert_exact(&Host { eye, is_crowd, ..HOST }, &[object], 4.0);
                }
            }
        }
    }
}
