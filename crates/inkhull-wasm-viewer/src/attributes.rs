//! The element's attributes, as settings. They have the names and the values of the command line's flags.

use inkhull::live::Settings;
use inkhull::{Direction, Expected, Framing, PartStyle, PoseOptions, Style, StyleError, parse};

pub struct Attributes<'a> {
    pairs: &'a [[String; 2]],
    /// One for each value that is not valid, and so is ignored.
    pub warnings: Vec<String>,
}

impl<'a> Attributes<'a> {
    pub fn new(names_and_values: &'a [String]) -> Self {
        Self { pairs: names_and_values.as_chunks().0, warnings: Vec::new() }
    }

    pub fn settings(&mut self) -> Settings {
        let mut settings = Settings::default();
        let Settings { look, shot, pose, .. } = &mut settings;
        for field in Style::FIELDS {
            self.get(field, |text| look.style.set(field, text).map_err(|error| error.expected));
        }
        look.parts = self.rules("parts", |text| PartStyle::parse_rules(text, &look.style)).unwrap_or_default();
        look.shading = self.get("shading", str::parse).unwrap_or(look.shading);
        look.background = self.get("background", str::parse).unwrap_or(look.background);

        let direction: Direction = self.get("view", str::parse).unwrap_or_default();
        let padding_percent = self.get("padding", parse::padding_percent).unwrap_or(Framing::DEFAULT_PADDING_PERCENT);
        let target = self.get("target", parse::point);
        let apart = |eye| Some(eye).filter(|&eye| Some(eye) != target).ok_or(Expected("a point away from the target"));
        shot.framing = match self.get("eye", |text| parse::point(text).and_then(apart)) {
            Some(eye) => Framing::Fixed { eye, target },
            None => Framing::Fit { direction, padding_percent },
        };
        shot.up = self.get("up", str::parse);
        shot.fov_deg = self.get("fov", parse::fov_deg).unwrap_or(shot.fov_deg);
        shot.is_orthographic = self.has("ortho");

        *pose = PoseOptions::at(self.text("clip"), self.get("time", parse::number));
        [pose.hide, pose.only] =
            ["hide", "only"].map(|list| PoseOptions::parse_names(self.text(list).unwrap_or_default()));
        settings.spin_deg_per_s = self.get("rotation-speed", parse::number).unwrap_or(settings.spin_deg_per_s);
        settings
    }

    /// The styles of the part under the pointer and of the selected one.
    pub fn mark_styles(&mut self, model: &Style) -> [Style; 2] {
        let mut styles = crate::marks::standard_styles(model);
        for (name, style) in ["hover-style", "selected-style"].into_iter().zip(&mut styles) {
            let rules = self.rules(name, |fields| style.parse_rules(&format!("{{{fields}}}")));
            *style = rules.and_then(|mut rules| rules.pop()).map_or(*style, |(_, style)| style);
        }
        styles
    }

    fn rules<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T, StyleError>) -> Option<T> {
        parse(self.text(name)?).map_err(|error| self.warnings.push(format!("{name} is ignored: {error}"))).ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    fn text(&self, name: &str) -> Option<&'a str> {
        self.pairs.iter().find(|[known, _]| known == name).map(|[_, value]| value.as_str())
    }

    fn get<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T, Expected>) -> Option<T> {
        let text = self.text(name)?;
        parse(text).map_err(|expected| self.warn(name, text, expected)).ok()
    }

    fn warn(&mut self, name: &str, text: &str, expected: Expected) {
        self.warnings.push(StyleError { field: name.to_owned(), value: text.to_owned(), expected }.to_string());
    }
}
