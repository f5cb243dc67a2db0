//! Those of the element's attributes that shape an export. The element has warned of bad values, which are ignored.

use std::str::FromStr;

use inkhull_export::{Color, DrawingOptions, Style};
use inkhull_scene::{PoseOptions, Scene, Shot};

/// Each name, followed by its value.
pub struct Attributes(pub Vec<String>);

impl Attributes {
    pub fn style(&self) -> Style {
        let mut style = Style::default();
        for (field, value) in Style::FIELDS.iter().filter_map(|field| Some((field, self.text(field)?))) {
            style.set(field, value).ok();
        }
        style
    }

    /// All but the size and the camera's place.
    pub fn drawing(&self) -> DrawingOptions {
        let style = self.style();
        DrawingOptions {
            style,
            parts: style.parse_rules(self.text("parts").unwrap_or_default()).unwrap_or_default(),
            shot: Shot { up: self.parsed("up"), is_orthographic: self.text("ortho").is_some(), ..Shot::default() },
            background: self.parsed("background").unwrap_or(Color::TRANSPARENT),
            ..DrawingOptions::default()
        }
    }

    /// Also makes nodes of the OBJ parts that the pose names.
    pub fn pose(&self, scene: &mut Scene, time_s: f64) -> PoseOptions {
        let is_timed = time_s != 0.0 || self.text("time").or(self.text("autoplay")).is_some();
        let moment = PoseOptions::at(self.text("clip"), (is_timed && !scene.clips.is_empty()).then_some(time_s));
        let [hide, only] = ["hide", "only"].map(|list| PoseOptions::parse_names(self.text(list).unwrap_or_default()));
        scene.separate_parts(hide.iter().chain(&only));
        PoseOptions { hide, only, ..moment }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.as_chunks().0.iter().find(|[known, _]| known == name).map(|[_, value]| value.as_str())
    }

    fn parsed<T: FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }
}
