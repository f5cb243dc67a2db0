//! The part under the pointer and the selected one, each with an outline of its own.

use inkhull::glam::DVec3;
use inkhull::{Color, Lines, Look, Method, Model, Part, PartStyle, Style};

/// Places in a list of marks. Where both are on one part, the later shows.
pub const HOVER: usize = 0;
pub const SELECTED: usize = 1;

const HOVER_COLOR: Color = Color([30, 144, 255, 255]);

#[derive(Default)]
pub struct Mark {
    pub part: Option<Part>,
    /// Where the pointer met it.
    pub point: Option<DVec3>,
    pub style: Style,
}

impl Mark {
    /// Says whether the part is another.
    pub fn set(&mut self, part: Option<Part>, point: Option<DVec3>) -> bool {
        self.point = point;
        std::mem::replace(&mut self.part, part) != self.part
    }

    /// Goes on to the next of the model's parts, or back to the one before, in a circle.
    pub fn step(&mut self, model: &Model, is_back: bool) -> bool {
        let parts = model.parts();
        let is_marked = |part: &Part| match &self.part {
            Some(Part::Named(name)) => model.name_of(part) == name,
            marked => marked.as_ref() == Some(part),
        };
        let next = match (parts.iter().position(is_marked), is_back) {
            (Some(at), false) => at + 1,
            (None, false) => 0,
            (at, true) => at.unwrap_or(0) + parts.len().saturating_sub(1),
        };
        self.set(next.checked_rem(parts.len()).map(|next| parts[next].clone()), None)
    }

    pub fn add_to(&self, look: &mut Look) {
        look.parts.extend(self.part.clone().map(|part| PartStyle { part, style: self.style }));
    }
}

/// The model's own line in other colours, so that a part keeps its inner lines and creases while it is marked.
pub fn standard_styles(model: &Style) -> [Style; 2] {
    let has_line = !matches!(model.method, Method::None | Method::Rim) && model.width.amount() > 0.0;
    let line = if has_line { *model } else { Style::SELECTION };
    let line = Style { method: Method::Auto, lines: Lines { outer: true, ..line.lines }, ..line };
    let Style { color, hidden_color, .. } = Style::SELECTION;
    [Style { color: HOVER_COLOR, hidden_color: None, ..line }, Style { color, hidden_color, ..line }]
}
