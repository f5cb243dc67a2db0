//! What frames ask of the device, counted in wgpu's own log.

use std::cell::RefCell;
use std::sync::Once;

use inkhull_wgpu::glam::DVec3;
use inkhull_wgpu::{Item, OutlinePass};

use crate::host::{HOST, Host, Object, gpu};
use crate::shapes::{cube, knot};

thread_local!(static CALLS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.target().starts_with("wgpu_core") {
            CALLS.with_borrow_mut(|calls| calls.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// The objects that preparing a frame creates, its uploads, and its draws.
fn count(
    (device, queue): &(wgpu::Device, wgpu::Queue),
    pass: &mut OutlinePass,
    host: &Host,
    items: &[Item],
) -> [usize; 3] {
    static LISTEN: Once = Once::new();
    LISTEN.call_once(|| log::set_logger(&Listener).unwrap());
    let mut encoder = device.create_command_encoder(&Default::default());
    log::set_max_level(log::LevelFilter::Trace);
    pass.prepare(device, queue, &mut encoder, &host.view(), items).unwrap();
    queue.submit([encoder.finish()]);
    log::set_max_level(log::LevelFilter::Off);
    let calls = CALLS.take();
    ["Device::create_", "Queue::write_", "RenderPass::draw"]
        .map(|name| calls.iter().filter(|call| call.starts_with(name)).count())
}

#[test]
fn steady_frames_create_nothing_and_still_ones_upload_nothing() {
    let gpu = gpu();
    let objects =
        ["", "method=flood", "method=hull", "preset=selection", "preset=cad"].map(|it| Object::new(knot(60, 8), it));
    for host in [HOST, Host { is_crowd: true, ..HOST }] {
        let mut pass = host.pass(&gpu.0);
        let items: Vec<Item> = objects.iter().map(|object| object.item(&gpu, &mut pass)).collect();
        let mut frame =
            |turn: f64| count(&gpu, &mut pass, &Host { eye: host.eye.rotate_axis(DVec3::Y, turn), ..host }, &items);
        assert!(frame(0.0)[0] > 10);
        for step in 1..8 {
            let [created, uploads, _] = frame(f64::from(step) * 0.1);
            assert_eq!([created, uploads], [0, 2]);
        }
        frame(1.0);
        assert_eq!(frame(1.0)[..2], [0, 0]);
    }
}

#[test]
fn five_hundred_flooded_styles_take_the_draws_of_one() {
    let gpu = gpu();
    let objects: Vec<Object> =
        (0..500).map(|number| Object::new(cube(), &format!("method=flood color=#{number:03}"))).collect();
    let mut pass = HOST.pass(&gpu.0);
    let first = objects[0].item(&gpu, &mut pass);
    let items: Vec<Item> =
        objects.iter().zip(0..).map(|(object, group)| Item { style: &object.style, group, ..first }).collect();
    let [one, all] = [&items[..1], &items].map(|items| count(&gpu, &mut pass, &HOST, items)[2]);
    assert!(one > 0 && all == one, "{one} draws, and {all}");
}
