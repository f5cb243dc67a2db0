//! Writes a drawing as SVG: a group for each kind of line, and within it one for each node.

use std::fmt::{self, Display, Formatter};
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DVec2;
use inkhull_core::Color;

use super::{Drawing, LineKind};

/// A dash and a gap, in widths of a hidden line.
const DASHES: [f64; 2] = [8.0, 5.0];

impl Display for Drawing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (options, (width_px, height_px)) = (&self.options, self.options.size_px.into());
        let size = format!(r#"width="{width_px}" height="{height_px}""#);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width_px} {height_px}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        if options.background.0[3] > 0 {
            writeln!(f, r#"<rect id="background" {size} {}/>"#, paint("fill", "fill-opacity", options.background))?;
        }
        let loops: String = self.silhouette_px.iter().map(|corners| Steps(corners).to_string()).collect();
        let fill = paint("fill", "fill-opacity", options.fill);
        writeln!(f, r#"<g id="silhouette" {fill}><path fill-rule="evenodd" d="{loops}"/></g>"#)?;

        if self.pens.hidden_px > 0.0 {
            let ink = paint("stroke", "opacity", options.style.hidden_color.unwrap_or(options.style.color));
            let [dash, gap] = DASHES.map(|widths| rounded(widths * self.pens.hidden_px));
            let dashed = format!(r#" {ink} stroke-linecap="butt" stroke-dasharray="{dash} {gap}""#);
            self.write_group(f, LineKind::Hidden, "hidden", &dashed)?;
        }
        // The opacity is that of all the ink together, so that no joint is darker.
        writeln!(f, r#"<g id="lines" {}>"#, paint("stroke", "opacity", options.style.color))?;
        self.write_group(f, LineKind::Crease, "crease", "")?;
        self.write_group(f, LineKind::Inner, "inner", "")?;
        if self.pens.outer_px > 0.0 {
            self.write_outer(f, &loops)?;
        }
        writeln!(f, "</g>\n</svg>")
    }
}

impl Drawing {
    fn write_group(&self, f: &mut Formatter, kind: LineKind, id: &str, attributes: &str) -> fmt::Result {
        if self.pens.of(kind) == 0.0 {
            return Ok(());
        }
        writeln!(f, r#"<g id="{id}" stroke-width="{}"{attributes}>"#, rounded(self.pens.of(kind)))?;
        let by_node = self.strokes.chunk_by(|a, b| (a.kind, a.node) == (b.kind, b.node));
        for strokes in by_node.filter(|strokes| strokes[0].kind == kind) {
            match self.node_names.get(strokes[0].node).filter(|name| !name.is_empty()) {
                Some(name) => writeln!(f, "<g><title>{}</title>", text(name))?,
                None => writeln!(f, "<g>")?,
            }
            strokes.iter().try_for_each(|stroke| writeln!(f, r#"<path d="{}"/>"#, Steps(&stroke.points_px)))?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</g>")
    }

    /// The silhouette's own loops at twice the width, with the inner half cut off: exactly the points within the width.
    fn write_outer(&self, f: &mut Formatter, loops: &str) -> fmt::Result {
        // Drawings that are pasted into one page share their ids.
        let mut hasher = DefaultHasher::new();
        loops.hash(&mut hasher);
        let id = format!("outside-{:08x}", hasher.finish() as u32);
        let (width_px, height_px) = self.options.size_px.into();
        let outside = format!("M0 0H{width_px}V{height_px}H0Z{loops}");
        writeln!(f, r#"<clipPath id="{id}"><path clip-rule="evenodd" d="{outside}"/></clipPath>"#)?;
        writeln!(f, r#"<g id="outer" stroke-width="{}" clip-path="url(#{id})">"#, rounded(2.0 * self.pens.outer_px))?;
        self.silhouette_px.iter().try_for_each(|corners| writeln!(f, r#"<path d="{}"/>"#, Steps(corners)))?;
        writeln!(f, "</g>")
    }
}

/// The data of one path.
struct Steps<'a>(&'a [DVec2]);

impl Display for Steps<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (points, closing) = match self.0 {
            [first, _, .., last] if first == last => (&self.0[..self.0.len() - 1], "Z"),
            _ => (self.0, ""),
        };
        for (point, command) in points.iter().zip(["M", "L"].into_iter().chain(std::iter::repeat(" "))) {
            write!(f, "{command}{} {}", rounded(point.x), rounded(point.y))?;
        }
        f.write_str(closing)
    }
}

fn rounded(px: f64) -> f64 {
    (px * 100.0).round() / 100.0
}

fn paint(attribute: &str, alpha_attribute: &str, Color([r, g, b, alpha]): Color) -> String {
    let solid = format!(r##"{attribute}="#{r:02x}{g:02x}{b:02x}""##);
    match alpha {
        0 => format!(r#"{attribute}="none""#),
        u8::MAX => solid,
        _ => format!(r#"{solid} {alpha_attribute}="{:.3}""#, f32::from(alpha) / 255.0),
    }
}

/// XML has no way at all to spell most control characters.
fn text(name: &str) -> String {
    let is_unfit = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(name.replace(is_unfit, "\u{fffd}")).into_owned()
}
