use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};
use serde_json::json;

use crate::shapes::{cube, knot};
use crate::{Folder, difference, margins, obj};

/// The frames, and the length of the loop in milliseconds.
fn film(folder: &Folder, line: &str) -> (Vec<RgbaImage>, u32) {
    let (status, report) = folder.report(&format!("render --size 200 {line}"));
    assert_eq!(status, Some(0), "{report}");
    let names: Vec<&str> = report[0]["outputs"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let file = Cursor::new(std::fs::read(folder.path(names[0])).unwrap());
    let frames: Vec<(RgbaImage, u32)> = match names[0].rsplit('.').next() {
        Some("png") => names.iter().map(|name| (image::open(folder.path(name)).unwrap().into_rgba8(), 0)).collect(),
        Some("apng") => {
            let frames = PngDecoder::new(file).unwrap().apng().unwrap().into_frames().map(Result::unwrap);
            frames.map(|it| (it.buffer().clone(), std::time::Duration::from(it.delay()).as_millis() as u32)).collect()
        }
        _ => {
            let mut options = gif::DecodeOptions::new();
            options.set_color_output(gif::ColorOutput::RGBA);
            let decoder = options.read_info(file).unwrap();
            assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
            let frame = |it: gif::Frame| {
                assert_eq!(it.dispose, gif::DisposalMethod::Background);
                (RgbaImage::from_raw(200, 200, it.buffer.into()).unwrap(), u32::from(it.delay) * 10)
            };
            decoder.into_iter().map(Result::unwrap).map(frame).collect()
        }
    };
    let length_ms = frames.iter().map(|(_, delay_ms)| delay_ms).sum();
    (frames.into_iter().map(|(frame, _)| frame).collect(), length_ms)
}

#[test]
fn a_turntable_is_one_turn_in_one_framing_with_no_frame_twice() {
    let folder = Folder::new();
    folder.write("plank.obj", obj(&cube().scaled(3.0, 0.5, 1.0), [7.0, 0.0, 0.0]));
    let (frames, _) = film(&folder, "plank.obj -o turn.png --turntable --frames 4 --view front --ortho --method none");
    assert!(folder.path("turn-0003.png").exists());
    let (long, short) = ([10, 85, 10, 85], [70, 85, 70, 85]);
    assert_eq!(frames.iter().map(margins).collect::<Vec<_>>(), [long, short, long, short]);
}

#[test]
fn a_clip_plays_from_its_first_key_at_its_own_speed_and_stays_in_the_picture() {
    let folder = Folder::new();
    // A triangle; keys at 1 s and 2.5 s; a move of 8 along x.
    let numbers =
        [0, 0, 0, 2, 0, 0, 0, 2, 0].map(|it| it as f32).into_iter().chain([1.0, 2.5, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0]);
    folder.write("slide.bin", numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    let accessor = |at, count, shape| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": count, "type": shape });
    let document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "slide.bin", "byteLength": 68 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 68 }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "animations": [{
            "name": "Slide",
            "samplers": [{ "input": 1, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
    });
    folder.write("slide.gltf", document.to_string());
    for name in ["a.gif", "a.apng"] {
        let flags = "--clip Slide --frames 4 --view front --ortho --method none --padding 10%";
        let (frames, length_ms) = film(&folder, &format!("slide.gltf -o {name} {flags}"));
        let lefts: Vec<u32> = frames.iter().map(|frame| margins(frame)[0]).collect();
        assert_eq!((lefts, length_ms), (vec![20, 60, 100, 140], 1500));
    }
    for (flags, frames, seconds) in [("--fps 4", 6, 1.5), ("--fps 2 --turntable", 9, 4.5), ("--fps 2 --time 2", 8, 4.0)]
    {
        let (_, report) = folder.report(&format!("render slide.gltf -o b.gif --size 8 --clip Slide {flags}"));
        assert_eq!((&report[0]["frames"], &report[0]["seconds"]), (&json!(frames), &json!(seconds)));
    }
}

#[test]
fn every_format_has_the_same_frames_and_a_gif_keeps_flat_colours_exact() {
    let folder = Folder::new();
    folder.write("knot.obj", obj(&knot(96, 16), [0.0; 3]));
    let film = |name| {
        film(&folder, &format!("knot.obj -o {name} --frames 3 --color #c83214 --background #1478c8 --shading smooth")).0
    };
    let (pictures, gif) = (film("a.png"), film("a.gif"));
    assert!(film("a.apng") == pictures && gif.len() == 3 && difference(&pictures[0], &pictures[1]) > 0.01);
    for (exact, reduced) in pictures.iter().zip(&gif) {
        assert!(exact.pixels().collect::<std::collections::HashSet<_>>().len() > 256);
        for (exact, reduced) in exact.pixels().zip(reduced.pixels()) {
            let is_flat = matches!(exact.0, [200, 50, 20, _] | [20, 120, 200, _]);
            let error = (0..4).map(|channel| exact[channel].abs_diff(reduced[channel])).max().unwrap();
            assert!(error <= if is_flat { 0 } else { 16 }, "{exact:?} became {reduced:?}");
        }
    }
}
