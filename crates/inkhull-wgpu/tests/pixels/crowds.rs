//! Instances, and edges that are tested on the GPU.

use inkhull_wgpu::Instances;
use inkhull_wgpu::glam::{Affine3A, DMat4, Mat4, Quat, UVec2, Vec3, dvec3, vec3};

use crate::given::Given;
use crate::host::{FRONT, HOST, Host, Object, ink};
use crate::oracle::{Distances, assert_exact, assert_flooded};
use crate::shapes::{Shape, cube, knot, quad, sphere, tube};

const CROWD: Host = Host { is_crowd: true, ..HOST };

fn copies(shape: Shape, places: &[Affine3A], fields: &str) -> Object {
    let drawn = places.iter().fold(Shape::default(), |all, &place| all.and(&shape.clone().placed(place)));
    let instances = Some(Instances::new(places.iter().map(|&place| Mat4::from(place)).collect()));
    Object { given: Given { shape: Some(shape), instances, ..Given::default() }, ..Object::new(drawn, fields) }
}

#[test]
fn the_outer_line_is_exact_on_any_mesh() {
    let mirrored = DMat4::from_scale(dvec3(-1.0, 1.0, 0.6));
    for shape in [cube(), cube().unindexed().inside_out(), sphere(32), knot(120, 12), tube(24), quad()] {
        for host in CROWD.each_way() {
            assert_exact(&host, &[Object::new(shape.clone(), "")], 4.0);
        }
        assert_exact(&CROWD, &[Object { world_from_mesh: mirrored, ..Object::new(shape, "") }], 4.0);
    }
    assert_exact(&Host { is_orthographic: true, is_crowd: true, ..FRONT }, &[Object::new(cube(), "width=12")], 12.0);
    let beam = cube().scaled(0.3, 0.3, 9.0).moved(0.8, -0.7, 0.0);
    assert_exact(&Host { is_crowd: true, ..FRONT }, &[Object::new(beam, "")], 4.0);
    let behind = Object { is_one_sided: true, ..Object::new(quad().inside_out(), "") };
    assert_eq!(ink(&CROWD.draw(&[behind]).pixels), 0.0);
}

#[test]
fn inner_lines_and_creases_are_where_the_cpu_has_them() {
    for (shape, fields) in [(knot(120, 12), ""), (cube(), "lines=outer,inner,crease"), (cube(), "lines=crease")] {
        let objects = [Object::new(shape, fields)];
        let distances = Distances::new(&HOST, &objects, 4.0);
        let [cpu, gpu] = [HOST, CROWD].map(|host| distances.interior(&host.draw(&objects)));
        let apart: f32 = cpu.iter().zip(&gpu).map(|(cpu, gpu)| (cpu.x - gpu.x).abs()).sum();
        assert!(apart < 0.2 * ink(&cpu), "{fields}: {apart} of {}", ink(&cpu));
    }
}

#[test]
fn a_floor_keeps_the_line_of_a_box() {
    let objects = [Object::new(cube(), "width=8"), Object::prop(cube().scaled(6.0, 0.1, 6.0).moved(0.0, -1.1, 0.0))];
    for host in (Host { eye: dvec3(4.2, 2.75, 6.2), ..CROWD }).each_way() {
        let line = Distances::new(&host, &objects[..1], 8.0).pixels(&host.draw(&objects), 1.0..7.4);
        assert!(ink(&line) > 0.995 * line.len() as f32, "{} of {} on {host:?}", ink(&line), line.len());
    }
}

#[test]
fn instances_are_each_outlined_and_others_are_not() {
    let place = |number: u8| {
        let at = vec3(f32::from(number % 3) - 1.0, f32::from(number / 3) - 0.5, 0.0) * 1.3;
        Affine3A::from_translation(at)
            * Affine3A::from_rotation_x(f32::from(number))
            * Affine3A::from_scale(vec3(0.4, 0.3, 0.2))
    };
    let places = [0, 1, 2, 3, 5].map(place);
    let shape = cube().moved(0.2, 0.0, 0.0);
    let bare = Object { color: Object::new(quad(), "").color, ..Object::prop(shape.clone().placed(place(4))) };
    for host in [FRONT, Host { is_crowd: true, ..FRONT }] {
        for fields in ["", "lines=outer", "method=hull", "method=flood"] {
            let objects = [copies(shape.clone(), &places[..3], fields), copies(shape.clone(), &places[3..], fields)];
            (if fields.starts_with("method") { assert_flooded } else { assert_exact })(&host, &objects, 4.0);
            let image = host.draw(&[objects[0].clone(), bare.clone()]);
            assert_eq!(ink(&Distances::new(&host, std::slice::from_ref(&bare), 6.0).pixels(&image, ..6.0)), 0.0);
        }
    }
}

#[test]
fn far_copies_lose_no_edge_from_any_side() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut places = |stretch: Vec3| -> Vec<Affine3A> {
        let mut place = |number: u8| {
            let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
            let at = vec3(f32::from(number % 12) - 5.5, f32::from(number / 12) - 5.5, 0.0) * 0.33;
            Affine3A::from_scale_rotation_translation(stretch * 0.07, turn, at)
        };
        (0..144).map(&mut place).collect()
    };
    for (shape, stretch) in [(knot(48, 8), Vec3::ONE), (cube(), vec3(1.0, 0.2, -0.6)), (tube(9), Vec3::ONE)] {
        for is_orthographic in [false, true] {
            let host = Host { is_crowd: true, is_orthographic, size_px: UVec2::splat(768), ..FRONT };
            let places = places(stretch);
            let together = assert_exact(&host, &[copies(shape.clone(), &places, "width=3")], 3.0).0;
            // So few of a mesh test all their edges.
            let apart: Vec<_> = places.chunks(24).map(|few| copies(shape.clone(), few, "width=3")).collect();
            let apart = host.draw(&apart);
            let differing = together.pixels.iter().zip(&apart.pixels).filter(|(a, b)| (a.x - b.x).abs() > 0.3);
            assert_eq!(differing.count(), 0);
        }
    }
}
