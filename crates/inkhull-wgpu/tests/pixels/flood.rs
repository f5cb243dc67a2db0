//! The distance field: `flood`, cut-outs and glow.

use std::f32::consts::TAU;

use inkhull_wgpu::glam::{Affine3A, UVec2, Vec4, dvec3, vec3};

use crate::given::Given;
use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_flooded};
use crate::shapes::{cube, grid, knot, quad, sphere, tube};

/// A card whose texture leaves a ring.
fn ring(fields: &str) -> Object {
    let shape = grid(256, 1, |u, v| vec3((u * TAU).cos(), (u * TAU).sin(), 0.0) * (0.9 - 0.55 * v));
    let is_solid = |at: inkhull_wgpu::glam::Vec2| (0.35..0.9).contains(&at.length());
    Object {
        given: Given { shape: Some(quad()), is_solid: Some(is_solid), ..Given::default() },
        ..Object::new(shape, fields)
    }
}

#[test]
fn the_width_is_exact_from_thin_to_very_wide() {
    let host = Host { size_px: UVec2::new(448, 384), eye: HOST.eye * 2.0, ..HOST };
    for (shape, width_px) in [(knot(120, 12), 4.0), (cube(), 4.0), (tube(24), 2.0), (cube(), 32.0), (sphere(32), 128.0)]
    {
        for host in host.each_way() {
            assert_flooded(&host, &[Object::new(shape.clone(), &format!("method=flood width={width_px}"))], width_px);
        }
    }
    assert_flooded(
        &Host { pixel_ratio: 2.0, is_orthographic: true, ..HOST },
        &[Object::new(cube(), "method=flood")],
        8.0,
    );
}

#[test]
fn a_width_in_world_units_is_the_contours() {
    let [flood, contour] = ["flood", "contour"].map(|method| {
        let ball = |x, z| {
            Object::new(sphere(48).scaled(0.5, 0.5, 0.5).moved(x, 0.0, z), &format!("method={method} width=0.2u"))
        };
        let image = FRONT.draw(&[ball(-0.7, 2.0), ball(2.0, -6.0)]);
        [&image.row(128)[..128], &image.row(128)[128..]].map(ink)
    });
    assert!(
        contour[0] > 2.0 * contour[1] && (0..2).all(|at| (flood[at] - contour[at]).abs() < 1.0),
        "{flood:?}, {contour:?}"
    );
}

#[test]
fn a_cut_out_is_outlined_by_what_shows_from_both_sides() {
    for eye in [dvec3(0.0, 0.0, 4.5), dvec3(2.5, 1.0, -4.0)] {
        for host in (Host { eye, ..HOST }).each_way() {
            for fields in ["", "method=hull", "lines=outer"] {
                let (image, distances) = assert_flooded(&host, &[ring(fields)], 4.0);
                assert_eq!(ink(&distances.interior(&image)), 0.0);
            }
        }
    }
    let card = [Object::new(quad(), "")];
    let (error, _) = Distances::new(&FRONT, &card, 4.0)
        .error(&FRONT.draw(&[Object { shape: quad(), ..ring("method=contour") }]), 4.0);
    assert!(error < 0.02, "contour follows the card, and is {error} off");
}

#[test]
fn a_decal_gets_no_line_on_its_surface_and_a_group_of_both_kinds_shares_one() {
    let wall = |z, fields| Object::new(quad().scaled(1.3, 0.6, 1.0).moved(0.0, 0.0, z), fields);
    let on_wall = Distances::new(&FRONT, &[wall(-0.01, "")], 0.0);
    assert_eq!(ink(&on_wall.interior(&FRONT.draw(&[ring(""), wall(-0.01, "")]))), 0.0);
    assert!(ink(&on_wall.interior(&FRONT.draw(&[ring(""), wall(-1.0, "")]))) > 500.0);
    let (image, distances) = assert_flooded(&FRONT, &[ring("lines=outer"), wall(0.5, "lines=outer")], 4.0);
    assert_eq!(ink(&distances.interior(&image)), 0.0);
}

#[test]
fn groups_keep_their_own_lines_colours_and_widths() {
    let disc = |size: f32, x, z, group, fields| Object {
        group,
        ..Object::new(sphere(48).scaled(size, size, 0.05).moved(x, 0.0, z), &format!("method=flood {fields}"))
    };
    for host in FRONT.each_way() {
        let apart = [disc(1.3, -0.3, 0.0, 0, "color=lime width=3"), disc(0.5, 0.8, 1.0, 1, "width=9")];
        let image = host.draw(&apart);
        let round_small = Distances::new(&host, &apart[1..], 9.0).pixels(&image, 1.0..8.3);
        assert!(
            ink(&round_small) > 0.99 * round_small.len() as f32,
            "{} of {} on {host:?}",
            ink(&round_small),
            round_small.len()
        );
        let rows = (118..138).flat_map(|y| &image.row(y)[..64]);
        let green_px = rows.map(|pixel| pixel.y).sum::<f32>() / 20.0;
        // Without multisampling the line overlaps its object a little, to smooth that edge.
        assert!((2.9..3.5).contains(&green_px), "{green_px} px on {host:?}");
        assert!(image == host.draw(&[apart[1].clone(), apart[0].clone()]));

        let (image, distances) = assert_flooded(&host, &[disc(1.3, -0.3, 0.0, 0, ""), disc(0.5, 0.8, 1.0, 0, "")], 4.0);
        assert_eq!(ink(&distances.interior(&image)), 0.0);
    }
}

#[test]
fn five_hundred_cubes_each_have_their_own_colour() {
    let host = Host { size_px: UVec2::new(512, 400), is_orthographic: true, eye: dvec3(0.0, 0.0, 400.0 / 0.6), ..HOST };
    let color = |number: usize| [number % 25 * 10, number / 25 * 10, 77];
    let cube_at = |number: usize| {
        let [red, green, blue] = color(number);
        let shape = cube().scaled(4.0, 4.0, 4.0).moved(
            (number % 25 * 20) as f32 - 246.0,
            190.0 - (number / 25 * 20) as f32,
            0.0,
        );
        Object {
            group: number as u32,
            ..Object::new(shape, &format!("method=flood color=#{red:02x}{green:02x}{blue:02x}"))
        }
    };
    let image = host.draw(&(0..500).map(cube_at).collect::<Vec<_>>());
    for number in 0..500 {
        let pixel = image.row(number / 25 * 20 + 10)[number % 25 * 20 + 3];
        assert_eq!((pixel * 255.0).round().as_usizevec4().truncate().to_array(), color(number));
    }
}

#[test]
fn glow_fades_steadily_from_the_line_to_nothing_and_keeps_inner_lines() {
    for host in HOST.each_way() {
        let objects = [Object::new(knot(160, 16).scaled(0.7, 0.7, 0.7), "glow=20")];
        let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 30.0));
        assert!(distances.pixels(&image, 1.0..3.5).iter().all(|pixel| pixel.x == 1.0));
        for (from_px, expected) in [(8.0, 0.6), (13.5, 0.25), (19.0, 0.05), (24.5, 0.0)] {
            assert!(
                distances.pixels(&image, from_px..from_px + 1.0).iter().all(|pixel| (pixel.x - expected).abs() < 0.07)
            );
        }
        assert_eq!(ink(&distances.pixels(&image, 24.5..)), 0.0);
        assert!(ink(&distances.interior(&image)) > 200.0);
    }
}

#[test]
fn it_stays_behind_a_box_unless_it_has_a_hidden_colour_and_lies_on_a_floor() {
    let blocker = Object::prop(cube().scaled(1.0, 1.7, 0.1).moved(1.0, 0.0, 1.2));
    for host in [FRONT, Host { is_orthographic: true, sample_count: 1, is_depth_reversed: false, ..FRONT }] {
        let on_box = Distances::new(&host, std::slice::from_ref(&blocker), 0.0);
        let image = host.draw(&[Object::new(sphere(48), "method=flood width=12"), blocker.clone()]);
        assert!(ink(&image.pixels) > 2000.0 && ink(&on_box.interior(&image)) == 0.0);
        for method in ["flood", "hull"] {
            let objects =
                [Object::new(sphere(48), &format!("method={method} width=12 hidden-color=white")), blocker.clone()];
            let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects[..1], 12.0));
            assert!(distances.pixels(&image, 1.0..10.5).iter().all(|pixel| pixel.x == 1.0), "{method} on {host:?}");
            assert!(on_box.interior(&image).iter().all(|pixel| pixel.y == 1.0 && pixel.x == pixel.z));
        }
    }
    let floor = Object::prop(cube().scaled(6.0, 0.1, 6.0).moved(0.0, -1.1, 0.0));
    for host in (Host { eye: dvec3(4.2, 2.75, 6.2), ..HOST }).each_way() {
        let objects = [Object::new(cube(), "method=flood width=8"), floor.clone()];
        let line = Distances::new(&host, &objects[..1], 8.0).pixels(&host.draw(&objects), 1.0..7.2);
        assert!(ink(&line) > 0.99 * line.len() as f32, "{} of {} on {host:?}", ink(&line), line.len());
    }
}

#[test]
fn translucent_ink_is_even_and_none_shows_through_glass() {
    for host in FRONT.each_way() {
        let objects = [Object::new(knot(160, 16), "method=flood width=8 color=#ff000080")];
        let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 8.0));
        assert!(image.pixels.iter().all(|pixel| pixel.x < 0.515));
        assert!(distances.pixels(&image, 1.0..7.0).iter().all(|pixel| pixel.x > 0.49));

        let glass = [Object { color: Vec4::new(0.0, 0.0, 0.5, 0.5), ..Object::new(sphere(48), "method=flood") }];
        assert_eq!(ink(&Distances::new(&host, &glass, 4.0).interior(&host.draw(&glass))), 0.0);
    }
}

#[test]
fn the_border_of_the_picture_gets_no_line_and_a_line_reaches_in_from_beyond_it() {
    let slanted = quad().placed(Affine3A::from_rotation_z(0.05));
    for shape in [sphere(48).moved(2.0, 1.5, 0.0), slanted.scaled(1.0, 3.0, 1.0).moved(-3.3, 0.0, 0.0)] {
        assert_flooded(&FRONT, &[Object::new(shape, "method=flood width=24")], 24.0);
    }
}

#[test]
fn a_viewport_within_a_larger_target_has_the_same_picture() {
    for fields in ["", "method=flood", "lines=outer hidden-color=white", "method=hull inner-width=1", "glow=9"] {
        let objects = [Object::new(knot(120, 12), fields)];
        let [whole, part] =
            [UVec2::ZERO, UVec2::new(64, 32)].map(|origin_px| Host { origin_px, ..HOST }.draw(&objects));
        let difference: f32 = whole.pixels.iter().zip(&part.pixels).map(|(a, b)| (*a - *b).abs().max_element()).sum();
        assert!(difference < 0.002 * ink(&whole.pixels), "{fields}: {difference}");
    }
}
