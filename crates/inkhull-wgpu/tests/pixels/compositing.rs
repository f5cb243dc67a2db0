//! How the line meets its object, the background and other objects.

use inkhull_wgpu::glam::{Affine3A, Vec4, dvec3};

use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact};
use crate::shapes::{cube, knot, quad, sphere};

#[test]
fn both_edges_of_a_slanting_line_are_smooth_with_no_gap() {
    let slope = 5.0_f32.to_radians();
    for host in FRONT.each_way() {
        let (image, _) = assert_exact(&host, &[Object::new(quad().placed(Affine3A::from_rotation_z(slope)), "")], 4.0);
        // Down each column, the sums of the channels say where the line's two edges lie.
        let edges = |x| {
            let half = &image.column(x)[..128];
            assert!(
                half.iter().filter(|pixel| pixel.z > 0.0).all(|pixel| pixel.x + pixel.z > 0.99),
                "a gap on {host:?}"
            );
            [half.iter().map(|pixel| pixel.x + pixel.z).sum::<f32>(), half.iter().map(|pixel| pixel.z).sum()]
        };
        for x in 90..160 {
            let (here, next) = (edges(x), edges(x + 1));
            assert!(
                (0..2).all(|edge| (next[edge] - here[edge] - slope.tan()).abs() < 0.3),
                "a step at {x} on {host:?}"
            );
        }
    }
}

#[test]
fn a_black_line_on_white_is_black_and_leaves_the_target_opaque() {
    for sample_count in [1, 4] {
        let host = Host { background: wgpu::Color::WHITE, sample_count, ..HOST };
        let objects = [Object::new(sphere(48), "color=black")];
        let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 4.0));
        assert!(image.pixels.iter().all(|pixel| pixel.w == 1.0));
        assert!(distances.pixels(&image, 0.8..3.4).iter().all(|&pixel| pixel == Vec4::W));
        assert!(distances.pixels(&image, 0.8..).iter().all(|pixel| pixel.x == pixel.y && pixel.y == pixel.z));
    }
}

#[test]
fn on_a_transparent_target_every_pixel_of_the_line_is_its_colour() {
    let orange = Vec4::new(255.0, 136.0, 32.0, 255.0) / 255.0;
    for method in ["contour", "hull", "halo"] {
        for sample_count in [1, 4] {
            let host = Host { sample_count, ..HOST };
            let objects = [Object::new(sphere(48), &format!("color=#ff8820 method={method}"))];
            let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 4.0));
            assert!(distances.pixels(&image, 0.8..3.1).iter().all(|&pixel| pixel == orange));
            assert!(distances.pixels(&image, 0.8..).iter().all(|&pixel| pixel.abs_diff_eq(orange * pixel.w, 0.01)));
        }
    }
}

#[test]
fn translucent_ink_is_one_even_tone() {
    for (method, solid_px) in [("contour", 0.8..7.4), ("hull", 0.8..6.0), ("halo", 0.8..6.0)] {
        for host in HOST.each_way() {
            let objects = [Object::new(knot(200, 24), &format!("width=8 color=#ff000080 method={method}"))];
            let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 8.0));
            let darkest = image.pixels.iter().map(|pixel| pixel.x).fold(0.0, f32::max);
            let lightest = distances.pixels(&image, solid_px.clone()).iter().map(|pixel| pixel.x).fold(1.0, f32::min);
            assert!(lightest > 0.49 && darkest < 0.515, "{method} runs from {lightest} to {darkest} on {host:?}");
        }
    }
}

#[test]
fn groups_share_one_outer_line() {
    let disc = |size: f32, x, z, group| Object {
        group,
        ..Object::new(sphere(48).scaled(size, size, 0.05).moved(x, 0.0, z), "lines=outer")
    };
    for host in FRONT.each_way() {
        let apart = [disc(1.3, -0.3, 0.0, 0), disc(0.5, 0.8, 1.0, 1)];
        let (image, _) = assert_exact(&host, &apart, 4.0);
        let round_small = Distances::new(&host, &apart[1..], 4.0).pixels(&image, 1.0..3.4);
        assert!(round_small.iter().all(|pixel| pixel.x == 1.0), "{host:?}");

        let (image, distances) = assert_exact(&host, &[disc(1.3, -0.3, 0.0, 0), disc(0.5, 0.8, 1.0, 0)], 4.0);
        assert_eq!(ink(&distances.interior(&image)), 0.0, "{host:?}");
    }
}

#[test]
fn inner_lines_alone_leave_the_outside_bare() {
    let objects = [Object::new(knot(200, 24), "lines=inner")];
    let (image, distances) = (HOST.draw(&objects), Distances::new(&HOST, &objects, 4.0));
    assert_eq!(ink(&distances.pixels(&image, 0.01..)), 0.0);
    assert!(ink(&distances.interior(&image)) > 400.0);
}

#[test]
fn the_order_of_items_does_not_show() {
    let red = Object::new(sphere(32).moved(-0.5, 0.0, 0.4), "");
    let green = Object { group: 1, ..Object::new(sphere(32).moved(0.6, 0.0, -0.4), "color=lime") };
    for host in FRONT.each_way() {
        assert!(host.draw(&[red.clone(), green.clone()]) == host.draw(&[green.clone(), red.clone()]));
    }
}

#[test]
fn a_box_in_front_gets_no_ink_or_else_the_hidden_colour() {
    let blocker = Object::prop(cube().scaled(1.0, 1.7, 0.1).moved(1.0, 0.0, 1.2));
    for host in [FRONT, Host { is_orthographic: true, ..FRONT }].into_iter().flat_map(Host::each_way) {
        let on_box = Distances::new(&host, std::slice::from_ref(&blocker), 0.0);
        for (shape, method) in
            [(sphere(48), "contour"), (sphere(48), "hull"), (cube().scaled(1.0, 1.0, 0.5), "contour")]
        {
            let image = host.draw(&[Object::new(shape, &format!("width=12 method={method}")), blocker.clone()]);
            assert!(ink(&image.pixels) > 2000.0 && ink(&on_box.interior(&image)) == 0.0, "{method} on {host:?}");
        }

        let objects = [Object::new(sphere(48), "width=12 hidden-color=white"), blocker.clone()];
        let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects[..1], 12.0));
        assert!(distances.pixels(&image, 1.0..11.4).iter().all(|pixel| pixel.x == 1.0), "{host:?}");
        assert!(on_box.interior(&image).iter().all(|pixel| pixel.y == 1.0 && pixel.x == pixel.z));
        assert_eq!(ink(&distances.interior(&image)), 0.0);
    }
}

#[test]
fn a_hidden_line_is_as_smooth_on_both_sides_as_one_that_shows() {
    let wall = Object::prop(quad().scaled(3.0, 3.0, 1.0).moved(0.0, 0.0, 2.5));
    for host in FRONT.each_way_and_search().filter(|host| host.sample_count > 1) {
        for (shape, is_convex) in
            [(sphere(48), true), (knot(120, 16), false), (cube().placed(Affine3A::from_rotation_z(0.1)), true)]
        {
            // Opaque and translucent, which take different ways onto the frame.
            for fields in ["lines=outer hidden-color=red", "lines=outer hidden-color=#ff0000fe"] {
                let object = Object::new(shape.clone(), fields);
                let (shown, distances) = assert_exact(&host, std::slice::from_ref(&object), 4.0);
                assert_eq!(ink(&distances.interior(&shown)), 0.0);
                let hidden = host.draw(&[object, wall.clone()]);
                let wrong: f32 = shown.pixels.iter().zip(&hidden.pixels).map(|(a, b)| (a.x - b.x).abs()).sum();
                let nicks = shown.pixels.iter().zip(&hidden.pixels).filter(|(a, b)| a.x > 0.4 && b.x == 0.0).count();
                // Where a shape overlaps itself, the line that shows has some pixels more.
                assert!(nicks == 0 || !is_convex, "{fields} on {host:?}: {}", hidden.saved());
                // A hard edge's line overlaps its object by a tenth of a pixel, but only where it shows.
                assert!(wrong < 0.025 * ink(&shown.pixels), "{fields} on {host:?}: {}", hidden.saved());
            }
        }
    }
}

#[test]
fn a_rough_object_that_nothing_covers_has_next_to_none_of_its_hidden_colour() {
    let mut rough = sphere(96);
    rough
        .positions
        .iter_mut()
        .for_each(|at| *at *= 1.0 + 0.03 * (at.x * 31.0).sin() * (at.y * 37.0 + at.z * 29.0).sin());
    for host in HOST.each_way() {
        let image = host.draw(&[Object::new(rough.clone(), "hidden-color=lime")]);
        let green: f32 = image.pixels.iter().map(|pixel| pixel.y).sum();
        assert!(green < 5e-4 * ink(&image.pixels), "{green} on {host:?}: {}", image.saved());
    }
}

#[test]
fn a_line_that_is_seen_through_things_is_seen_through_their_lines() {
    let blocker =
        Object { group: 1, ..Object::new(cube().scaled(1.0, 1.7, 0.1).moved(1.5, 0.0, 1.2), "width=12 color=lime") };
    let objects = [Object::new(sphere(48), "width=8 hidden-color=red"), blocker];
    for host in FRONT.each_way() {
        let line = Distances::new(&host, &objects[..1], 8.0).pixels(&host.draw(&objects), 1.0..7.4);
        assert!(ink(&line) > 0.995 * line.len() as f32, "{} of {} on {host:?}", ink(&line), line.len());
    }
}

#[test]
fn lines_that_leave_the_depth_alone_look_the_same() {
    let other = Object { group: 1, ..Object::new(sphere(24).moved(1.0, 0.0, 0.5), "color=lime width=9") };
    for host in HOST.each_way() {
        for fields in
            ["", "width=0.4", "width=12 lines=outer,inner,crease inner-width=2", "lines=crease crease-width=1.5"]
        {
            for others in [&[][..], std::slice::from_ref(&other)] {
                let objects = [&[Object::new(knot(60, 8).and(&cube().scaled(0.8, 0.8, 0.8)), fields)], others].concat();
                let [usual, quick] =
                    [true, false].map(|is_depth_needed| Host { is_depth_needed, ..host }.draw(&objects));
                let apart: f32 = usual.pixels.iter().zip(&quick.pixels).map(|(a, b)| (a.x - b.x).abs()).sum();
                assert!(
                    apart < 0.005 * ink(&usual.pixels),
                    "{apart} of {} for {fields} on {host:?}",
                    ink(&usual.pixels)
                );
            }
        }
    }
}

#[test]
fn a_floor_does_not_swallow_the_line_of_a_box_on_it() {
    let floor = Object::prop(cube().scaled(6.0, 0.1, 6.0).moved(0.0, -1.1, 0.0));
    for (elevation_deg, azimuth, is_orthographic) in
        [(20.0, 0.0, true), (20.0, 0.6, false), (21.0, 0.2, true), (35.0, 0.8, false), (70.0, 0.3, false)]
    {
        let (rise, level) = f64::to_radians(elevation_deg).sin_cos();
        let eye = dvec3(f64::sin(azimuth) * level, rise, f64::cos(azimuth) * level) * 8.0;
        for host in (Host { eye, is_orthographic, ..HOST }).each_way() {
            let objects = [Object::new(cube(), "width=8"), floor.clone()];
            let line = Distances::new(&host, &objects[..1], 8.0).pixels(&host.draw(&objects), 1.0..7.4);
            assert!(ink(&line) > 0.995 * line.len() as f32, "{} of {} on {host:?}", ink(&line), line.len());
        }
    }
}

#[test]
fn nothing_shows_through_a_translucent_object_and_a_pane_keeps_the_line_behind_it() {
    for host in FRONT.each_way() {
        let glass =
            [Object { color: Vec4::new(0.0, 0.0, 0.5, 0.5), is_one_sided: true, ..Object::new(sphere(48), "") }];
        let (image, distances) = (host.draw(&glass), Distances::new(&host, &glass, 4.0));
        assert_eq!(ink(&distances.interior(&image)), 0.0);
        assert!(distances.pixels(&image, 1.0..3.4).iter().all(|pixel| pixel.x == 1.0));

        let pane = Object {
            color: Vec4::new(0.0, 0.5, 0.0, 0.5),
            ..Object::prop(quad().scaled(2.0, 2.0, 1.0).moved(0.0, 0.0, 1.5))
        };
        let image = host.draw(&[Object::new(sphere(48), ""), pane]);
        assert!(
            distances
                .pixels(&image, 1.0..3.4)
                .iter()
                .all(|pixel| pixel.abs_diff_eq(Vec4::new(0.5, 0.5, 0.0, 1.0), 0.01))
        );
    }
}

#[test]
fn an_inner_line_keeps_its_width_over_a_shallow_step() {
    let plate = cube().scaled(1.8, 1.8, 0.1);
    for host in HOST.each_way() {
        // The step is less than a pixel deep, and only its far sides are contours.
        let step = [Object::new(plate.clone().and(&cube().scaled(1.0, 1.0, 0.01).moved(0.0, 0.0, 0.11)), "")];
        let widths_px = ink(&host.draw(&step).row(128)[60..110]);
        assert!((3.8..4.8).contains(&widths_px), "{widths_px} px on {host:?}");
    }
}
