//! What the mouse, the touch screen and the keys do.

use inkhull::glam::DVec2;
use inkhull::live::{Drag, Input, Settings};
use inkhull::scene::Clip;
use inkhull::{ClipChoice, Method, Shading, Width};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::Key;

pub const CONTROLS: &str = "Controls:
  drag, arrows              turn
  right-drag, with Shift    pan
  wheel, + and -            zoom
  0, Home                   back to the first view
  1, 2, 3...                the method, in the order of --method
  [ and ]                   a thinner or a thicker line
  S                         the next shading
  R                         start or stop turning
  Space                     play or pause the clip
  C                         the next clip
  Q, Escape                 quit";

const MOUSE: u64 = u64::MAX;
const WIDTH_STEP: f32 = 1.25;
const SCROLL_PX_PER_NOTCH: f64 = 100.0;

/// What winit's events leave out.
#[derive(Default)]
pub struct Pointer {
    place: DVec2,
    is_shifted: bool,
}

impl Pointer {
    pub fn drag(&self) -> Drag {
        if self.is_shifted { Drag::Pan } else { Drag::Turn }
    }

    /// What an event means to the orbit, unless it is a key.
    pub fn input(&mut self, event: &WindowEvent, height_px: u32) -> Option<Input<'static>> {
        let place_of = |x: f64, y: f64| DVec2::new(x, y) / f64::from(height_px);
        Some(match *event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.is_shifted = modifiers.state().shift_key();
                return None;
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.place = place_of(position.x, position.y);
                Input::Move(MOUSE, self.place)
            }
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => {
                Input::Press(MOUSE, self.place, if button == MouseButton::Left { self.drag() } else { Drag::Pan })
            }
            WindowEvent::MouseInput { .. } | WindowEvent::Focused(false) => Input::Release(MOUSE),
            WindowEvent::MouseWheel { delta, .. } => Input::Scroll(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(step_px) => step_px.y / SCROLL_PX_PER_NOTCH,
            }),
            WindowEvent::Touch(touch) => {
                let place = place_of(touch.location.x, touch.location.y);
                match touch.phase {
                    TouchPhase::Started => Input::Press(touch.id, place, Drag::Turn),
                    TouchPhase::Moved => Input::Move(touch.id, place),
                    TouchPhase::Ended | TouchPhase::Cancelled => Input::Release(touch.id),
                }
            }
            _ => return None,
        })
    }
}

/// The key's name on the web, with letters in lower case.
pub fn key_name(event: &KeyEvent) -> Option<String> {
    match &event.logical_key {
        Key::Character(text) => Some(text.to_lowercase()),
        Key::Named(named) => Some(format!("{named:?}")),
        _ => None,
    }
}

/// Changes the settings as a key asks, and says whether it is such a key.
pub fn adjust(settings: &mut Settings, key: &str, clips: &[Clip], clip_index: Option<usize>) -> bool {
    let style = &mut settings.look.style;
    match key {
        "[" | "]" => {
            let (Width::Pixels(amount) | Width::Percent(amount) | Width::World(amount)) = &mut style.width;
            *amount *= if key == "]" { WIDTH_STEP } else { WIDTH_STEP.recip() };
        }
        "s" => {
            settings.look.shading = match settings.look.shading {
                Shading::Toon => Shading::Smooth,
                Shading::Smooth => Shading::Unlit,
                Shading::Unlit => Shading::Toon,
            }
        }
        "r" => settings.is_spinning ^= true,
        "Space" => settings.is_playing ^= true,
        "c" if !clips.is_empty() => {
            let next = clip_index.map_or(0, |index| (index + 1) % clips.len());
            (settings.pose.clip, settings.pose.time_s, settings.is_playing) = (Some(ClipChoice::At(next)), 0.0, true);
        }
        _ => match key.parse::<usize>().ok().and_then(|number| Method::ALL.get(number.checked_sub(1)?)) {
            Some(&(method, _)) => style.method = method,
            None => return false,
        },
    }
    true
}
