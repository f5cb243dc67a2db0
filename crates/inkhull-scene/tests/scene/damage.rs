//! Damages a sample of each format at random. The result must be an error or a sound scene, in little memory.

use std::alloc::{GlobalAlloc, Layout, System};

use fastrand::Rng;
use inkhull_scene::{MemoryFiles, PoseOptions, Scene, load_bytes};
use serde_json::{Value, json};

use crate::document::Document;
use crate::support::*;
use crate::{compressed, ply, pose, threemf};

const ROUNDS: u64 = 2000;

/// Refuses what no sample could need, which aborts the tests with the size that was asked for.
struct Capped;

#[allow(unsafe_code, reason = "an allocator can only be written with it")]
// SAFETY: each call goes to `System` unchanged, or returns the null that reports a failure.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > 64 << 20 { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

fn damage_bytes(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let words: [&[u8]; 8] = [b"4294967295", b"-1", b"0", b"1e308", b"nan", b"\n", b" ", b"\xff\xff\xff\x7f"];
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(1..9));
        match random.u8(..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, random.choice(words).unwrap().iter().copied())),
            3 => drop(bytes.splice(start..end, random.choice(words).unwrap().iter().copied())),
            _ => bytes[start..end].iter_mut().take(1).for_each(|byte| *byte = random.u8(..)),
        }
    }
    bytes
}

/// Replaces one number or list somewhere in `value`, which gets past the parser where damaged bytes seldom do.
fn damage_json(value: &mut Value, random: &mut Rng) {
    let children: Vec<_> = match value {
        Value::Array(items) if random.u8(..8) > 0 => items.iter_mut().collect(),
        Value::Array(items) => return drop(items.pop()),
        Value::Object(members) => members.values_mut().collect(),
        Value::String(text) => {
            return *text = random.choice(["SCALAR", "VEC4", "MAT4", "CUBICSPLINE", "scale"]).unwrap().into();
        }
        _ => return *value = json!(random.choice([0, 1, 2, 3, 4, 5, 12, 5120, 5125, 1 << 27, 1 << 32, u64::MAX])),
    };
    if let Some(child) = random.choice(children) {
        damage_json(child, random);
    }
}

fn assert_sound(scene: &Scene) {
    for mesh in &scene.meshes {
        let count = mesh.positions.len();
        assert!(mesh.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < count));
        assert!(mesh.normals.len() == count && mesh.normals.iter().all(|normal| normal.is_normalized()));
        assert!(
            [mesh.uvs.len(), mesh.colors.len(), mesh.joints.len()].iter().all(|&length| length == 0 || length == count)
        );
        assert_eq!(mesh.primitives.iter().map(|run| run.triangles.len()).sum::<usize>(), mesh.triangles.len());
        assert!(mesh.primitives.iter().all(|run| run.material.is_none_or(|index| index < scene.materials.len())));
    }
    for texture in
        scene.materials.iter().flat_map(|material| [material.base_texture, material.emission_texture]).flatten()
    {
        let image = &scene.images[texture.image];
        assert_eq!(image.rgba.len(), (image.width_px * image.height_px * 4) as usize);
    }
    let clip = scene.clips.first().map(|_| inkhull_scene::ClipChoice::FIRST);
    let placements = scene.pose(&PoseOptions { clip, time_s: 2.0, ..PoseOptions::default() }).unwrap();
    assert!(scene.bounds(&placements).is_none_or(|bounds| bounds.min.cmple(bounds.max).all()));
}

/// `damaged` may also change the side files.
fn survive(name: &str, damaged: impl Fn(&mut Rng, &mut MemoryFiles) -> Vec<u8>) {
    for seed in 0..ROUNDS {
        let mut files = MemoryFiles::new();
        let bytes = damaged(&mut Rng::with_seed(seed), &mut files);
        match load_bytes(name, &bytes, &files) {
            Ok(scene) => assert_sound(&scene),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "seed {seed}: {error:?}"),
        }
    }
}

fn survive_bytes(name: &str, sample: impl AsRef<[u8]>) {
    survive(name, |random, _| damage_bytes(sample.as_ref(), random));
}

#[test]
fn obj_survives() {
    let faces =
        "v 0.5 0.2 0 1 0 0\nvt 0 1\nvn 0 0 1\no a\nusemtl a\ns 1\nf 1 5 2 3 4\ns off\nf 1/1/1 -2/1/1 \\\n 3/1/1\n";
    let model = format!("mtllib a.mtl\n{SQUARE}{faces}");
    survive("a.obj", |random, files| {
        let library = b"newmtl a\nKd 1 0 0\nd 0.5\nmap_Kd -s 1 2 a.png\nmap_d a.png\nmap_Ke a.png\n";
        files.insert("a.mtl", Some(damage_bytes(library, random)));
        files.insert("a.png", Some(png(&[RED, [0; 4]])));
        damage_bytes(model.as_bytes(), random)
    });
}

#[test]
fn stl_survives() {
    survive_bytes("a.stl", text_stl(&cube()));
    survive_bytes("a.stl", binary_stl(b"COLOR=abcd", &cube()));
}

#[test]
fn ply_survives() {
    survive_bytes("a.ply", ply::square());
    survive_bytes("a.ply", ply::text("element tristrips 1\nproperty list int int vertex_indices\n", "5 0 1 3 2 -1"));
    survive_bytes("a.ply", ply::binary("big", u32::to_be_bytes));
}

#[test]
fn threemf_survives() {
    survive_bytes("a.3mf", threemf::package(&threemf::colored_model()));
    survive("a.3mf", |random, _| threemf::package(&damage_bytes(&threemf::colored_model(), random)));
}

#[test]
fn gltf_survives() {
    for sample in [pose::skinned(), pose::morphing(), compressed::meshopt(), compressed::draco(), compressed::ktx2()] {
        survive_bytes("a.glb", sample.glb());
        survive("a.glb", |random, _| {
            let mut damaged = Document { json: sample.json.clone(), buffer: sample.buffer.clone() };
            damage_json(&mut damaged.json, random);
            let place = random.usize(..damaged.buffer.len());
            damaged.buffer[place] ^= random.u8(..) * u8::from(random.bool());
            damaged.glb()
        });
    }
}
