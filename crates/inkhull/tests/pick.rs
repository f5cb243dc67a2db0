//! Picking, against the geometry of a ball.

use std::f32::consts::PI;

use inkhull::glam::{DMat4, DVec2, DVec3, Vec3};
use inkhull::scene::{Mesh, Node, Primitive, Scene};
use inkhull::{Framing, Model, Part, Shot, Width};

const STEPS: u32 = 150;
/// The balls' middles. The second is partly behind the first.
const CENTRES: [DVec3; 2] = [DVec3::ZERO, DVec3::new(1.2, 0.3, -2.5)];

/// Its triangles are in no order, as a scan's may be, and one corner is not a number.
fn ball() -> Mesh {
    let mut mesh = Mesh::default();
    for index in 0..(STEPS + 1) * STEPS {
        let [down, round] = [index / STEPS, index % STEPS * 2].map(|step| step as f32 * PI / STEPS as f32);
        mesh.positions.push(Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos()));
    }
    for index in (0..STEPS * STEPS).map(|index| index * 7919 % (STEPS * STEPS)) {
        let beside = index / STEPS * STEPS + (index + 1) % STEPS;
        mesh.triangles.extend([[index, index + STEPS, beside], [beside, index + STEPS, beside + STEPS]]);
    }
    mesh.positions.push(Vec3::NAN);
    mesh.triangles.push([(STEPS + 1) * STEPS, 200, 9000]);
    mesh.normals = mesh.positions.clone();
    mesh.primitives.push(Primitive { triangles: 0..mesh.triangles.len() as u32, material: None });
    mesh
}

#[test]
fn the_nearest_ball_is_picked_on_its_surface() {
    let group = Node { name: "Both".to_owned(), ..Node::default() };
    let ball_at = |name: &str, centre| Node {
        name: name.to_owned(),
        parent: Some(0),
        parent_from_node: DMat4::from_translation(centre),
        mesh: Some(0),
        ..Node::default()
    };
    let nodes = vec![group, ball_at("Near", CENTRES[0]), ball_at("", CENTRES[1])];
    let model = Model::new(Scene { meshes: vec![ball()], nodes, ..Scene::default() });
    assert_eq!(model.parts().iter().map(|part| model.name_of(part)).collect::<Vec<_>>(), ["Near", "Both"]);

    for is_orthographic in [false, true] {
        let (eye, size_px) = (DVec3::Z * 10.0, DVec2::new(60.0, 40.0));
        let shot =
            Shot { framing: Framing::Fixed { eye, target: Some(DVec3::ZERO) }, is_orthographic, ..Shot::default() };
        let camera = shot.camera(model.scene(), model.placements(), size_px, Width::Pixels(0.0)).unwrap();
        let mut counts = [0; 2];
        for at_px in (0..60 * 40).map(|index| DVec2::new(f64::from(index % 60), f64::from(index / 60))) {
            let aim = DVec3::new(at_px.x - 30.0, 20.0 - at_px.y, 0.0) / 20.0 * 10.0 * 15_f64.to_radians().tan();
            let start = if is_orthographic { aim + eye } else { eye };
            let misses = CENTRES.map(|centre| (centre - start).cross((aim - start).normalize()).length());
            if misses.iter().any(|miss| (miss - 1.0).abs() < 1e-3) {
                continue;
            }
            let (pick, expected) = (model.pick(&camera, size_px, at_px), misses.iter().position(|&miss| miss < 1.0));
            let expected_part = expected.map(|placement| Part::Placed { placement, piece: None });
            assert_eq!(pick.as_ref().map(|pick| &pick.part), expected_part.as_ref(), "at {at_px}");
            if let Some((pick, ball)) = pick.zip(expected) {
                let outward = pick.point - CENTRES[ball];
                assert!((outward.length() - 1.0).abs() < 1e-3 && outward.dot(start - pick.point) > 0.0, "at {at_px}");
                counts[ball] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }
}
