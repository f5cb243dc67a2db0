use std::collections::HashMap;

use inkhull_export::glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3};
use inkhull_export::scene::{MemoryFiles, PoseOptions};
use inkhull_export::{Added, BakeOptions, Baked, NormalStore, Width, bake};
use serde_json::{Value, json};

use crate::model::{Model, load};
use crate::shapes::{Shape, cube, grid, quad, sphere, tube};

const WIDTH: f32 = 0.05;

fn options() -> BakeOptions {
    BakeOptions { width: Width::World(WIDTH), ..BakeOptions::default() }
}

fn baked(glb: &[u8], options: &BakeOptions) -> Baked {
    bake("a.glb", glb, &MemoryFiles::new(), options).unwrap()
}

/// The world's triangles: the model's own, and the shell's.
fn posed(glb: &[u8], pose: &PoseOptions) -> [Vec<[Vec3; 3]>; 2] {
    let (scene, mut both) = (load(glb), [Vec::new(), Vec::new()]);
    for placement in scene.pose(pose).unwrap() {
        let (mesh, (positions, _)) = (&scene.meshes[placement.mesh], scene.posed_vertices(&placement));
        for run in &mesh.primitives {
            let is_shell = scene.materials[run.material.unwrap()].name == "inkhull outline";
            both[usize::from(is_shell)].extend(run.triangles.clone().map(|face| {
                let [a, b, c] = mesh.triangles[face as usize].map(|vertex| {
                    placement.world_from_mesh.transform_point3(positions[vertex as usize].into()).as_vec3()
                });
                if placement.world_from_mesh.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }
            }));
        }
    }
    both
}

/// The least and the greatest reach, in widths, of the shell's drawn faces past a convex model's silhouette.
#[track_caller]
fn assert_even(glb: &[u8], pose: &PoseOptions, [least, greatest]: [f32; 2]) {
    let [model, shell] = posed(glb, pose);
    let mut random = fastrand::Rng::with_seed(8);
    let mut direction = || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize();
    for _ in 0..200 {
        let to_eye = direction();
        let across = direction().cross(to_eye).normalize();
        let drawn = shell.iter().filter(|[a, b, c]| (b - a).cross(c - a).dot(to_eye) > 0.0);
        let reach = |points: &mut dyn Iterator<Item = &Vec3>| points.map(|at| at.dot(across)).fold(f32::MIN, f32::max);
        let widths = (reach(&mut drawn.flatten()) - reach(&mut model.iter().flatten())) / WIDTH;
        assert!((least..=greatest).contains(&widths), "{widths} widths along {across}");
    }
}

#[test]
fn the_shell_is_closed_inside_out_and_even_on_hard_and_soft_shapes() {
    let drum = grid(24, 3, |u, v| {
        let (sine, cosine) = (u * std::f32::consts::TAU).sin_cos();
        vec3(sine, 0.0, cosine) * f32::from(v > 0.1 && v < 0.9) + Vec3::Y * (v - 0.5).signum()
    });
    for shape in [cube(), cube().unindexed(), cube().inside_out(), sphere(24), drum] {
        let glb = baked(&Model::of(&[&shape]).glb(), &options()).glb;
        assert_even(&glb, &PoseOptions::default(), [0.85, 1.05]);
        let [_, shell] = posed(&glb, &PoseOptions::default());
        let mut surplus = HashMap::<_, i32>::new();
        for [a, b, c] in shell.iter().map(|corners| corners.map(|at| at.to_array().map(f32::to_bits))) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *surplus.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
            }
        }
        assert!(surplus.values().all(|&count| count == 0));
        assert!(shell.iter().all(|[a, b, c]| (b - a).cross(c - a).dot(*a) < 0.0));
    }
}

#[test]
fn a_sheet_has_a_line_from_every_side() {
    assert_even(&baked(&Model::of(&[&tube(24)]).glb(), &options()).glb, &PoseOptions::default(), [0.8, 1.05]);
    // Its corners are mitred.
    assert_even(&baked(&Model::of(&[&quad()]).glb(), &options()).glb, &PoseOptions::default(), [0.8, 1.35]);
}

#[test]
fn no_line_runs_along_the_seam_between_two_meshes() {
    let [left, right] = [-1.0, 1.0].map(|x| quad().moved(x, 0.0, 0.0));
    let [_, shell] = posed(&baked(&Model::of(&[&left, &right]).glb(), &options()).glb, &PoseOptions::default());
    let along_seam = |corners: &&[Vec3; 3]| corners.iter().all(|at| at.x.abs() < 0.5);
    assert_eq!(shell.iter().filter(along_seam).count(), 0);
}

#[test]
fn the_width_is_the_worlds_under_any_scale() {
    for scale in [[100.0; 3], [0.01; 3], [3.0, 1.0, 0.3], [-2.0, 1.0, 1.0]] {
        let mut model = Model::of(&[&cube().placed(Affine3A::from_scale(Vec3::from(scale).abs().recip()))]);
        model.json["nodes"][0]["scale"] = json!(scale);
        assert_even(&baked(&model.glb(), &options()).glb, &PoseOptions::default(), [0.85, 1.05]);
    }
}

#[test]
fn pixels_are_those_of_the_default_framing() {
    let options = BakeOptions { width: Width::Pixels(10.0), ..BakeOptions::default() };
    let Added::Shell { width_units, .. } = baked(&Model::of(&[&sphere(96)]).glb(), &options).added else { panic!() };
    // The ball spans 1024 px less padding and line, and in perspective looks larger than its middle is.
    let radius_px = 512.0 - 51.2 - 10.0;
    let expected = 10.0 / radius_px * f64::hypot(1.0, radius_px / 512.0 * 15.0_f64.to_radians().tan());
    assert!((width_units / expected - 1.0).abs() < 0.005, "{width_units} for {expected}");
}

#[test]
fn the_shell_follows_a_skin_and_turns_with_a_morph() {
    let (mut shape, turn) = (cube(), Quat::from_rotation_z(1.2));
    shape.positions.iter_mut().for_each(|at| *at = at.round());
    let mut model = Model::of(&[&shape]);
    let deltas: Vec<Vec3> = shape.positions.iter().map(|&at| turn * (at * vec3(2.0, 1.0, 0.5)) - at).collect();
    let (deltas, still) = (model.accessor(&deltas, 5126, "VEC3"), model.accessor(&[Vec3::ZERO; 24], 5126, "VEC3"));
    model.primitive()["targets"] = json!([{ "POSITION": still }, { "POSITION": deltas }]);
    model.primitive()["attributes"]["JOINTS_0"] = model.accessor(&[[1_u16, 1, 0, 0]; 24], 5123, "VEC4").into();
    model.primitive()["attributes"]["WEIGHTS_0"] = model.accessor(&[[0.5_f32, 0.5, 0.0, 0.0]; 24], 5126, "VEC4").into();
    model.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, {}, { "scale": [2, 2, 2] }]);
    model.json["skins"] = json!([{ "joints": [1, 2] }]);
    let times = model.accessor(&[0.0_f32, 1.0], 5126, "SCALAR");
    let weights = model.accessor(&[0.0_f32, 0.0, 0.0, 1.0], 5126, "SCALAR");
    let turns = model.accessor(&[Quat::IDENTITY, Quat::from_rotation_x(1.0)], 5126, "VEC4");
    model.json["animations"] = json!([{
        "samplers": [{ "input": times, "output": weights }, { "input": times, "output": turns }],
        "channels": [
            { "sampler": 0, "target": { "node": 0, "path": "weights" } },
            { "sampler": 1, "target": { "node": 2, "path": "rotation" } },
        ],
    }]);
    let glb = baked(&model.glb(), &options()).glb;
    for time_s in [0.0, 1.0] {
        assert_even(&glb, &PoseOptions { clip: Some("0".into()), time_s, ..PoseOptions::default() }, [0.85, 1.05]);
    }
}

#[test]
fn the_shell_clears_the_faces_in_a_deep_bend() {
    // Three rings, of which the last swings 80° about the middle one, and the middle one not at all.
    let shape =
        grid(16, 2, |u, v| vec3((u * std::f32::consts::TAU).sin(), 6.0 * v - 3.0, (u * std::f32::consts::TAU).cos()));
    let mut model = Model::of(&[&shape]);
    let joints: Vec<[u16; 4]> = shape.positions.iter().map(|at| [u16::from(at.y > 1.0), 0, 0, 0]).collect();
    model.primitive()["attributes"]["JOINTS_0"] = model.accessor(&joints, 5123, "VEC4").into();
    model.primitive()["attributes"]["WEIGHTS_0"] = model.accessor(&vec![Vec4::X; joints.len()], 5126, "VEC4").into();
    model.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, {}, {}]);
    model.json["skins"] = json!([{ "joints": [1, 2] }]);
    let input = model.accessor(&[0.0_f32], 5126, "SCALAR");
    let output = model.accessor(&[Quat::from_rotation_z(80.0_f32.to_radians())], 5126, "VEC4");
    let channel = json!({ "sampler": 0, "target": { "node": 2, "path": "rotation" } });
    let still = baked(&model.glb(), &options()).glb;
    let clips = json!([{ "samplers": [{ "input": input, "output": output }], "channels": [channel] }]);
    let mut unaware = Model::read(&still);
    (model.json["animations"], unaware.json["animations"]) = (clips.clone(), clips);

    let least_clearance = |glb: &[u8]| {
        let [faces, shell] = posed(glb, &PoseOptions { clip: Some("0".into()), ..PoseOptions::default() });
        let clearances = faces
            .iter()
            .zip(shell)
            .flat_map(|(&[a, b, c], over)| over.map(|corner| (b - a).cross(c - a).normalize().dot(corner - a) / WIDTH));
        clearances.fold(f32::MAX, f32::min)
    };
    let [before, after] = [unaware.glb(), baked(&model.glb(), &options()).glb].map(|glb| least_clearance(&glb));
    assert!(before < 0.3 && after > 0.45, "{before}, then {after}");
}

/// Whether `after` is `before` with further keys and list items.
fn holds(before: &Value, after: &Value) -> bool {
    match before {
        Value::Object(entries) => entries.iter().all(|(key, value)| after.get(key).is_some_and(|it| holds(value, it))),
        Value::Array(items) => {
            items.iter().enumerate().all(|(at, item)| after.get(at).is_some_and(|it| holds(item, it)))
        }
        _ => before == after,
    }
}

fn png(alpha: impl Fn(usize) -> u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 4);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> = (0..16).flat_map(|at| [0, 200, 0, alpha(at)]).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

#[test]
fn all_that_was_there_stays_and_side_files_move_inside() {
    let mut model = Model::of(&[&cube()]);
    model.json["asset"]["copyright"] = "© \"Someone\" \u{1f58b}".into();
    model.json["extensionsUsed"] = json!(["VRMC_vrm", "ACME_unknown"]);
    model.json["extensions"] = json!({ "VRMC_vrm": { "meta": { "name": "A" } }, "ACME_unknown": [null, {}, "BIG"] });
    model.primitive()["extras"] = json!(7);
    let mut whole = model.json.clone();
    whole["buffers"] =
        json!([{ "uri": "a.bin", "byteLength": model.buffer.len() }, { "uri": "b.bin", "byteLength": 3 }]);
    whole["images"] = json!([{ "uri": "un%20used.png", "name": "spare" }]);
    let mut files = MemoryFiles::new();
    for (name, content) in [("a.bin", model.buffer.clone()), ("b.bin", b"abc".to_vec()), ("un used.png", png(|_| 255))]
    {
        files.insert(name, Some(content));
    }
    let long_number = "123456789012345678901234567890.10";
    let text = whole.to_string().replace("\"BIG\"", long_number);
    model.json["extensions"]["ACME_unknown"][2] = long_number.parse::<Value>().unwrap();

    for normals in [None, Some(NormalStore::Attribute), Some(NormalStore::Uv)] {
        let glb = bake("a.gltf", text.as_bytes(), &files, &BakeOptions { normals, ..options() }).unwrap().glb;
        let after = Model::read(&glb);
        assert!(holds(&model.json, &after.json) && after.json["nodes"] == model.json["nodes"]);
        assert!(after.buffer.starts_with(&model.buffer) && String::from_utf8_lossy(&glb).contains(long_number));
        assert_eq!(after.json["buffers"][1]["uri"], "data:application/octet-stream;base64,YWJj");
        let image = &after.json["images"][0];
        assert_eq!((after.view(&image["bufferView"]), &image["mimeType"]), (&png(|_| 255)[..], &json!("image/png")));
    }
}

#[test]
fn an_unknown_chunk_stays() {
    let chunk = b"\x04\0\0\0ACMEdata";
    let mut glb = [&Model::of(&[&cube()]).glb(), &chunk[..]].concat();
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    assert!(baked(&glb, &options()).glb.ends_with(chunk));
}

#[test]
fn a_second_bake_replaces_the_first() {
    let source = Model::of(&[&cube(), &sphere(8).moved(3.0, 0.0, 0.0)]).glb();
    let once = baked(&source, &BakeOptions::default());
    for normals in [None, Some(NormalStore::Uv)] {
        let first = baked(&source, &BakeOptions { width: Width::World(2.0), normals, ..options() });
        let twice = baked(&first.glb, &BakeOptions::default());
        assert!(twice.replaced && !once.replaced && twice.glb == once.glb);
    }
    // As after a program that drops extras, and adds a material of its own.
    let mut edited = Model::read(&once.glb);
    for list in ["accessors", "bufferViews", "materials"] {
        edited.json[list]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|it| drop(it.as_object_mut().unwrap().remove("extras")));
    }
    edited.push("materials", json!({}));
    let again = baked(&edited.glb(), &BakeOptions::default());
    assert_eq!(posed(&again.glb, &PoseOptions::default()), posed(&once.glb, &PoseOptions::default()));
}

#[test]
fn cut_outs_and_glass_are_passed_over_and_named() {
    let mut model = Model::of(&[&quad(), &cube(), &sphere(8)]);
    model.primitive()["attributes"]["TEXCOORD_0"] =
        model.accessor(&[Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE], 5126, "VEC2").into();
    let image = png(|at| if at < 8 { 0 } else { 255 });
    let view = json!({ "buffer": 0, "byteOffset": model.buffer.len(), "byteLength": image.len() });
    model.buffer.extend(image);
    model.json["images"] = json!([{ "bufferView": model.push("bufferViews", view), "mimeType": "image/png" }]);
    model.json["textures"] = json!([{ "source": 0 }]);
    model.json["materials"] = json!([
        { "name": "leaf", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } },
        { "name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5] } },
        { "name": "solid", "alphaMode": "BLEND" },
    ]);
    let result = baked(&model.glb(), &options());
    assert_eq!((result.passed_over, result.warnings.len()), (vec!["leaf".to_owned(), "glass".to_owned()], 2));
    let meshes = &Model::read(&result.glb).json["meshes"];
    assert_eq!([0, 1, 2].map(|mesh| meshes[mesh]["primitives"].as_array().unwrap().len()), [1, 1, 2]);
}

#[test]
fn stored_normals_decode_to_one_smooth_normal_at_each_corner() {
    let shape = cube();
    let with = |store| {
        Model::read(&baked(&Model::of(&[&shape]).glb(), &BakeOptions { normals: Some(store), ..options() }).glb)
    };
    let uv = with(NormalStore::Uv);
    let frames = uv.attribute::<Vec3>("NORMAL").into_iter().zip(uv.attribute::<Vec4>("TANGENT"));
    let decoded = frames.zip(uv.attribute::<Vec2>("TEXCOORD_1")).map(|((normal, tangent), uv)| {
        let point = uv * 2.0 - 1.0;
        let z = 1.0 - point.abs().element_sum();
        let point = point - point.signum() * (-z).max(0.0);
        (tangent.truncate() * point.x + normal.cross(tangent.truncate()) * tangent.w * point.y + normal * z).normalize()
    });
    for normals in [with(NormalStore::Attribute).attribute("_OUTLINE_NORMAL"), decoded.collect::<Vec<_>>()] {
        assert_eq!(normals.len(), 24);
        assert!(normals.iter().zip(&shape.positions).all(|(normal, at)| normal.abs_diff_eq(at.normalize(), 1e-3)));
    }
}

#[test]
fn an_stl_file_is_stood_upright_and_a_bad_vertex_costs_only_its_faces() {
    let stray = Shape { positions: vec![Vec3::NAN, Vec3::ZERO, Vec3::X], triangles: vec![[0, 1, 2]] };
    let facet = |corners: [Vec3; 3]| [bytemuck::bytes_of(&Vec3::ZERO), bytemuck::bytes_of(&corners), &[0; 2]].concat();
    let facets: Vec<_> = cube().scaled(1.0, 2.0, 3.0).and(&stray).corners().map(facet).collect();
    let stl = [vec![0; 80], (facets.len() as u32).to_le_bytes().to_vec(), facets.concat()].concat();
    let scene = load(&bake("a.stl", &stl, &MemoryFiles::new(), &options()).unwrap().glb);
    assert!(scene.meshes[0].positions.iter().all(|at| at.is_finite()));
    assert!(scene.bounds(&scene.placements()).unwrap().max.as_vec3().abs_diff_eq(vec3(1.0, 3.0, 2.0) + WIDTH, 1e-3));
}
