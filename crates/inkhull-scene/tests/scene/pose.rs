use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Mat4, Vec3};
use inkhull_scene::LoadErrorKind::Invalid;
use inkhull_scene::{PoseOptions, Scene};
use serde_json::json;

use crate::document::{Document, U8};
use crate::support::*;

fn at(time_s: f64) -> PoseOptions {
    PoseOptions { clip: Some("move".into()), time_s, ..PoseOptions::default() }
}

/// Checks where the corner of the first triangle that starts at X has gone.
#[track_caller]
fn assert_tip(scene: &Scene, options: &PoseOptions, expected: [f64; 3]) {
    let placement = &scene.pose(options).unwrap()[0];
    let (positions, normals) = scene.posed_vertices(placement);
    let tip = positions[scene.meshes[placement.mesh].triangles[0][1] as usize];
    let tip = placement.world_from_mesh.transform_point3(tip.as_dvec3());
    assert!(tip.abs_diff_eq(expected.into(), 1e-5), "{tip}");
    assert!(normals.iter().all(|normal| normal.is_normalized()));
}

/// The tip is shared by a still root and an elbow at (0.5, 0, 0), which turns a quarter about Z.
pub fn skinned() -> Document {
    let mut document = Document::triangle();
    document.primitive()["attributes"]["JOINTS_0"] = document.accessor(U8, &[[0_u8, 1, 9, 9]; 3]).into();
    let weights = document.floats(&[[1.0, 0.0, 0.0, 0.0], [2.0, 2.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]);
    document.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    let bound = document.floats(&[0.0, -0.5].map(|x| Mat4::from_translation(Vec3::X * x).to_cols_array()));
    document.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": bound }]);
    document.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
        { "children": [2] },
        { "translation": [0.5, 0, 0] },
    ]);
    document.animate(2, "rotation", "LINEAR", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]]);
    document
}

/// Two targets, which move the tip along Y and along Z.
pub fn morphing() -> Document {
    let mut document = Document::triangle();
    let targets =
        [Vec3::Y, Vec3::Z].map(|delta| json!({ "POSITION": document.floats(&[[0.0; 3], delta.into(), [0.0; 3]]) }));
    document.primitive()["targets"] = json!(targets);
    document.json["meshes"][0]["weights"] = json!([0, 0.5]);
    document.animate(0, "weights", "LINEAR", &[[0.0], [0.0], [1.0], [-1.0]]);
    document
}

#[test]
fn each_interpolation_follows_its_keys_and_holds_beyond_them() {
    let cases: [(_, &[f32], _); 3] = [
        ("STEP", &[2.0, 4.0], 2.0),
        ("LINEAR", &[2.0, 4.0], 2.5),
        // At t = 1/4 the Hermite weights are 27/32, 9/64, 5/32 and -3/64; tangents scale by the 2 s between keys.
        (
            "CUBICSPLINE",
            &[9.0, 2.0, 1.0, 3.0, 4.0, 9.0],
            2.0 * 27.0 / 32.0 + 2.0 * 9.0 / 64.0 + 4.0 * 5.0 / 32.0 - 6.0 * 3.0 / 64.0,
        ),
    ];
    for (interpolation, heights, early) in cases {
        let mut document = Document::triangle();
        document.json["nodes"][0]["scale"] = json!([3, 3, 3]);
        document.animate(0, "translation", interpolation, &heights.iter().map(|&y| [0.0, y, 0.0]).collect::<Vec<_>>());
        let scene = document.load();
        assert_eq!((scene.clips[0].name.as_str(), scene.clips[0].duration_s), ("move", 3.0));
        for (time_s, height) in [(-1.0, 2.0), (1.5, early), (3.0, 4.0), (99.0, 4.0)] {
            assert_tip(&scene, &at(time_s), [3.0, height, 0.0]);
        }
    }
}

#[test]
fn a_rotation_takes_the_short_way_at_an_even_speed() {
    let mut document = Document::triangle();
    document.animate(0, "rotation", "LINEAR", &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]]);
    let (sin, cos) = 22.5_f64.to_radians().sin_cos();
    assert_tip(&document.load(), &at(1.5), [cos, sin, 0.0]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let scene = skinned().load();
    assert_bounds(&scene, [0.0; 3], [1.0, 1.0, 0.0]);
    assert_tip(&scene, &at(3.0), [0.75, 0.25, 0.0]);
    assert_eq!(scene.bounds(&scene.pose(&at(3.0)).unwrap()).unwrap().max.as_vec3().x, 0.75);
}

#[test]
fn a_skin_may_be_far_away_mirrored_or_collapsed() {
    let mut document = skinned();
    document.json["nodes"][1]["translation"] = json!([1e7, 0, 0]);
    document.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let scene = document.load();
    assert_tip(&scene, &at(3.0), [1e7 - 0.75, 0.25, 0.0]);
    assert!(scene.placements()[0].world_from_mesh.determinant() < 0.0);

    document.json["nodes"][1]["scale"] = json!([0, 0, 0]);
    assert_tip(&document.load(), &at(3.0), (DVec3::X * 1e7).into());
}

#[test]
fn a_joint_that_the_skin_lacks_is_an_error() {
    let mut document = skinned();
    document.json["skins"][0]["joints"] = json!([1]);
    document.assert_fails(Invalid, "joint 1, but only 1 exist");
}

#[test]
fn morph_weights_come_from_the_clip_then_the_node_then_the_mesh() {
    let mut document = morphing();
    assert_tip(&document.load(), &PoseOptions::default(), [1.0, 0.0, 0.5]);
    document.json["nodes"][0]["weights"] = json!([1, 0]);
    assert_tip(&document.load(), &PoseOptions::default(), [1.0, 1.0, 0.0]);
    assert_tip(&document.load(), &at(2.0), [1.0, 0.5, -0.5]);
}

#[test]
fn weld_keys_are_equal_only_where_vertices_move_alike() {
    assert_eq!(Document::triangle().load().meshes[0].weld_keys(), None);
    for document in [skinned(), morphing()] {
        let keys = document.load().meshes[0].weld_keys().unwrap();
        assert!(keys[0] == keys[2] && keys[0] != keys[1], "{keys:?}");
    }
}

#[test]
fn vertices_that_touch_at_rest_can_still_part() {
    let mut document = morphing();
    let primitives = json!([document.primitive().clone(), { "attributes": { "POSITION": 0 } }]);
    document.json["meshes"][0]["primitives"] = primitives;
    assert_eq!(document.load().meshes[0].positions.len(), 4);
}

#[test]
fn nodes_are_chosen_with_all_below_them() {
    let mut document = Document::triangle();
    document.json["meshes"][0]["name"] = "plate".into();
    document.json["nodes"] = json!([{ "name": "arm", "children": [1, 2] }, { "name": "sword", "mesh": 0 }, { "mesh": 0 }, { "name": "hat", "mesh": 0 }]);
    let scene = document.load();
    let shown = |hide: &[&str], only: &[&str]| {
        let [hide, only] = [hide, only].map(|names| names.iter().map(ToString::to_string).collect());
        let placements = scene.pose(&PoseOptions { hide, only, ..PoseOptions::default() });
        placements.map(|placements| placements.iter().map(|placement| placement.node).collect::<Vec<_>>())
    };
    assert_eq!(shown(&["arm"], &[]), Ok(vec![3]));
    assert_eq!(shown(&["sword"], &["arm"]), Ok(vec![2]));
    assert_eq!(shown(&[], &["plate", "hat"]), Ok(vec![2, 3]));
    let message = shown(&["leg"], &[]).unwrap_err().to_string();
    assert_eq!(message, r#"there is no node "leg"; the model has "arm", "sword", "plate", "hat""#);
    assert!(shown(&["hat"], &["hat"]).unwrap_err().to_string().starts_with("nothing is left"));
}

#[test]
fn a_clip_is_found_by_name_or_index() {
    let scene = morphing().load();
    assert_eq!(scene.find_clip(&"0".into()).unwrap().name, "move");
    assert_eq!(scene.find_clip(&"1".into()).unwrap_err().to_string(), r#"there is no clip "1"; the model has "move""#);
    assert!(scene.pose(&at(f64::NAN)).is_err());
}

#[test]
fn an_index_is_not_taken_for_a_name_and_a_wrong_name_is_offered_its_like() {
    let mut scene = inkhull_scene::Scene::default();
    for name in ["1", "0", "Idle", "Jump", "Sit", "Walk", "Wave", "Running_A", "Running_B"] {
        scene.clips.push(inkhull_scene::Clip::default());
        scene.clips.last_mut().unwrap().name = name.to_owned();
    }
    assert_eq!(scene.find_clip(&inkhull_scene::ClipChoice::FIRST).unwrap().name, "1");
    assert_eq!(scene.find_clip(&"0".into()).unwrap().name, "0");
    let message = scene.find_clip(&"running".into()).unwrap_err().to_string();
    assert!(message.ends_with(r#"among the model's 9 are "Running_A", "Running_B""#), "{message}");
}
