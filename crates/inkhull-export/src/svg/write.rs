//! Writes a drawing as SVG: for each style a group for each kind of line, and within it one for each node.

use std::fmt::{self, Display, Formatter};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use glam::DVec2;
use inkhull_core::Color;

use super::strokes::Pens;
use super::{Drawing, Group, LineKind};

/// A dash and a gap, in widths of a hidden line.
const DASHES: [f64; 2] = [8.0, 5.0];
const MAX_GLOW_STROKES: f64 = 32.0;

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
        let (fill, loops) = (paint("fill", "fill-opacity", options.fill), joined(&self.silhouette_px));
        writeln!(f, r#"<g id="silhouette" {fill}><path fill-rule="evenodd" d="{loops}"/></g>"#)?;
        (0..self.groups.len()).try_for_each(|group| self.write_group(f, group))?;
        writeln!(f, "</svg>")
    }
}

impl Drawing {
    fn write_group(&self, f: &mut Formatter, index: usize) -> fmt::Result {
        let Group { style, pens, silhouette_px, seen_px, covered_px } = &self.groups[index];
        if silhouette_px.is_empty() {
            return Ok(());
        }
        let id = |name: &str| if index == 0 { format!(r#"id="{name}""#) } else { format!(r#"id="{name}-{index}""#) };
        let (width_px, height_px) = self.options.size_px.into();
        let outside = format!("M0 0H{width_px}V{height_px}H0Z{}", joined(silhouette_px));
        let (outside_id, has_outer) = (unique_id("outside", (&outside, index)), pens.outer_px + pens.glow_px > 0.0);
        if has_outer {
            writeln!(f, r#"<clipPath id="{outside_id}"><path clip-rule="evenodd" d="{outside}"/></clipPath>"#)?;
        }
        // The silhouette's edge at twice the width, with the inner half cut off: exactly the points within the width.
        let write_outer = |f: &mut Formatter, attributes: &str, runs: &[Vec<DVec2>]| {
            let pen = format!(r#"stroke-width="{}" stroke-linecap="butt""#, rounded(2.0 * pens.outer_px));
            writeln!(f, r#"<g {attributes} {pen} clip-path="url(#{outside_id})">"#)?;
            write_glow(f, runs, pens, index)?;
            runs.iter().try_for_each(|run| writeln!(f, r#"<path d="{}"/>"#, Steps(run)))?;
            writeln!(f, "</g>")
        };

        let hidden_ink = paint("stroke", "opacity", style.hidden_color.unwrap_or(style.color));
        let [dash, gap] = DASHES.map(|widths| rounded(widths * pens.hidden_px));
        let dashed = format!(r#"{} {hidden_ink} stroke-linecap="butt" stroke-dasharray="{dash} {gap}""#, id("hidden"));
        self.write_strokes(f, (index, LineKind::Hidden), &dashed)?;
        if has_outer && style.hidden_color.is_some() && !covered_px.is_empty() {
            write_outer(f, &format!("{} {hidden_ink}", id("covered")), covered_px)?;
        }
        // The opacity is that of all the ink together, so that no joint is darker.
        writeln!(f, "<g {} {}>", id("lines"), paint("stroke", "opacity", style.color))?;
        if let Some(place) = index.checked_sub(1) {
            writeln!(f, "<title>{}</title>", text(&self.options.parts[place].0))?;
        }
        self.write_strokes(f, (index, LineKind::Crease), &id("crease"))?;
        self.write_strokes(f, (index, LineKind::Inner), &id("inner"))?;
        if has_outer {
            write_outer(f, &id("outer"), seen_px)?;
        }
        writeln!(f, "</g>")
    }

    fn write_strokes(&self, f: &mut Formatter, (group, kind): (usize, LineKind), attributes: &str) -> fmt::Result {
        let width_px = self.groups[group].pens.of(kind);
        if width_px == 0.0 {
            return Ok(());
        }
        writeln!(f, r#"<g {attributes} stroke-width="{}">"#, rounded(width_px))?;
        let by_node = self.strokes.chunk_by(|a, b| (a.kind, a.node) == (b.kind, b.node));
        for strokes in by_node.filter(|strokes| (strokes[0].group, strokes[0].kind) == (group, kind)) {
            match self.node_names.get(strokes[0].node).filter(|name| !name.is_empty()) {
                Some(name) => writeln!(f, "<g><title>{}</title>", text(name))?,
                None => writeln!(f, "<g>")?,
            }
            strokes.iter().try_for_each(|stroke| writeln!(f, r#"<path d="{}"/>"#, Steps(&stroke.points_px)))?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</g>")
    }
}

/// Faint strokes, each narrower than the last, that add up to a picture's glow. A blur would fade thin parts more.
fn write_glow(f: &mut Formatter, runs: &[Vec<DVec2>], pens: &Pens, group: usize) -> fmt::Result {
    if pens.glow_px == 0.0 {
        return Ok(());
    }
    let (edge, count) = (joined(runs), pens.glow_px.ceil().min(MAX_GLOW_STROKES));
    let (id, mut alpha) = (unique_id("edge", (&edge, group)), 0.0);
    writeln!(f, r#"<defs><path id="{id}" d="{edge}"/></defs>"#)?;
    for step in (0..count as u32).map(f64::from) {
        let wanted = ((step + 0.5) / count).powi(2);
        let width_px = rounded(2.0 * (pens.outer_px + pens.glow_px * (1.0 - step / count)));
        let opacity = (wanted - alpha) / (1.0 - alpha);
        writeln!(f, r##"<use href="#{id}" stroke-width="{width_px}" stroke-opacity="{opacity:.4}"/>"##)?;
        alpha = wanted;
    }
    Ok(())
}

/// Drawings that are pasted into one page share their ids.
fn unique_id(name: &str, content: impl Hash) -> String {
    format!("{name}-{:08x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(content) as u32)
}

fn joined(paths: &[Vec<DVec2>]) -> String {
    paths.iter().map(|points| Steps(points).to_string()).collect()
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
