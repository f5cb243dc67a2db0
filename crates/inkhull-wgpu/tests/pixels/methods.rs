//! What sets `hull`, `halo` and `rim` apart.

use inkhull_wgpu::glam::{DMat4, dvec3};

use crate::given::Given;
use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact};
use crate::shapes::{cube, quad, sphere};

#[test]
fn shells_are_closed_and_even_round_a_cube() {
    for method in ["hull", "halo"] {
        for shape in [cube(), cube().unindexed(), cube().inside_out()] {
            let objects = [Object::new(shape, &format!("method={method} width=8"))];
            let (image, distances) = (HOST.draw(&objects), Distances::new(&HOST, &objects, 8.0));
            let (error, worst) = distances.error(&image, 8.0);
            assert!(error < 0.012 && worst < 0.5, "{method}: {error}, {worst}");
            assert_eq!(ink(&distances.interior(&image)), 0.0);
        }
    }
}

#[test]
fn shells_keep_their_width_when_stretched_mirrored_or_off_centre() {
    for method in ["hull", "halo"] {
        for (scale, x) in [(dvec3(1.5, 0.7, 0.4), 0.0), (dvec3(-1.0, 1.0, 1.0), 0.0), (dvec3(1.0, 1.0, 1.0), 4.5)] {
            let host = Host { size_px: (768, 256).into(), ..FRONT };
            let world_from_mesh = DMat4::from_translation(dvec3(x, 0.0, 0.0)) * DMat4::from_scale(scale);
            let objects = [Object { world_from_mesh, ..Object::new(sphere(96), &format!("method={method} width=8")) }];
            let (image, distances) = (host.draw(&objects), Distances::new(&host, &objects, 8.0));
            let (error, _) = distances.error(&image, 8.0);
            assert!(error < 0.025 && ink(&distances.interior(&image)) == 0.0, "{method}: {error} at {scale}");
        }
    }
}

#[test]
fn hull_draws_over_what_is_behind_and_halo_does_not() {
    for (method, is_inked) in [("hull", true), ("halo", false)] {
        for shape in [sphere(32), cube()] {
            let objects = [
                Object::new(shape, &format!("method={method}")),
                Object::prop(quad().scaled(9.0, 9.0, 1.0).moved(0.0, 0.0, -3.0)),
            ];
            assert_eq!(ink(&FRONT.draw(&objects).pixels) > 0.0, is_inked);
        }
    }
}

#[test]
fn rim_starts_where_its_threshold_says() {
    let host = Host { is_orthographic: true, eye: dvec3(0.0, 0.0, 4.0), ..HOST };
    let radius_px = 256.0 / 2.4;
    for threshold in [0.3_f32, 0.6, 0.9] {
        let image = host.draw(&[Object::new(sphere(128), &format!("method=rim rim-threshold={threshold}"))]);
        let bare_radius_px = (image.pixels.iter().map(|pixel| pixel.z).sum::<f32>() / std::f32::consts::PI).sqrt();
        let whole_radius_px = (image.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / std::f32::consts::PI).sqrt();
        assert!(
            (bare_radius_px - radius_px * (1.0 - threshold * threshold).sqrt()).abs() < 0.2,
            "{bare_radius_px} at {threshold}"
        );
        assert!((whole_radius_px - radius_px).abs() < 0.2);
    }
}

#[test]
fn no_method_and_no_width_draw_nothing() {
    for fields in ["method=none", "width=0", "method=hull width=0", "method=rim rim-threshold=0"] {
        assert_eq!(ink(&HOST.draw(&[Object::new(sphere(24), fields)]).pixels), 0.0, "{fields}");
    }
    assert_exact(&HOST, &[Object::new(sphere(24), "method=contour")], 4.0);
}

#[test]
fn a_shell_is_as_wide_as_its_vertices_say() {
    let host = Host { is_orthographic: true, ..FRONT };
    for shape in [sphere(64), cube()] {
        let width_scales = shape.positions.iter().map(|position| if position.x < 0.0 { 0.25 } else { 2.0 }).collect();
        let given = Given { width_scales, ..Given::default() };
        let image = host.draw(&[Object { given, ..Object::new(shape, "method=hull width=8") }]);
        let [left_px, right_px] = [&image.row(128)[..128], &image.row(128)[128..]].map(ink);
        assert!((left_px - 2.0).abs() < 0.3 && (right_px - 16.0).abs() < 0.3, "{left_px} and {right_px} px");
    }
}
