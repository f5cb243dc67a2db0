//! What a style is drawn with: up to three pens and a flood, each with an ink of its own.

use super::layout::{
    INK_CREASES_THE_CONTOUR, INK_GLOW_IS_IN_VIEW_UNITS, INK_HIDES_IN_OWN_HUE, INK_IS_CENTRED, INK_IS_OF_CUT_OUT,
    INK_LIES_BACK, INK_LIES_BEHIND_ALL, INK_SKIPS_OTHERS, INK_SKIPS_OWN_GROUP, INK_WIDTH_IS_IN_VIEW_UNITS, Ink,
};
use super::survey::Seen;
use crate::stroke::PenKind;
use crate::view::Screen;
use crate::{Color, Item, Method, OutlineMesh, Style, Width};

/// The inks of one item.
#[derive(Default)]
pub(super) struct Pens {
    /// The outer line, the inner lines where they differ from it, and the creases.
    pub lines: [Option<(PenKind, Ink)>; 3],
    pub flood: Option<Ink>,
    pub rim: Option<Ink>,
    /// Whether the lines must know which group covers a pixel.
    pub needs_mask: bool,
}

/// An item's ink, with no width and no flags.
pub(super) fn plain_ink(item: &Item) -> Ink {
    Ink { color: u32::from_le_bytes(item.style.color.0), group: item.group.wrapping_add(1), ..Ink::default() }
}

/// Whether the item needs the field, whatever the rest of its group does.
pub(super) fn floods(seen: &Seen) -> bool {
    let style = seen.item.style;
    let has_hidden_shell = is_shell(style) && style.hidden_color.is_some();
    has_silhouette(style) && style.lines.outer && (floods_outer_line(seen) || has_hidden_shell)
}

fn floods_outer_line(seen: &Seen) -> bool {
    seen.is_pixels || seen.item.style.method == Method::Flood || seen.item.style.glow.amount() > 0.0
}

fn has_silhouette(style: &Style) -> bool {
    !matches!(style.method, Method::Rim | Method::None)
}

fn is_shell(style: &Style) -> bool {
    matches!(style.method, Method::Hull | Method::Halo)
}

impl Pens {
    /// `is_group_flooded` says whether any item of the group [`floods`].
    pub fn new(seen: &Seen, mesh: &OutlineMesh, is_group_flooded: bool, screen: &Screen) -> Self {
        let style = seen.item.style;
        let ink = |width: Width, flags: u32| {
            let size = screen.size_of(width);
            let flags = flags | (u32::from(size.is_in_view_units) * INK_WIDTH_IS_IN_VIEW_UNITS);
            Ink { width: size.amount, flags, ..plain_ink(seen.item) }
        };
        let mut pens = Self::default();
        if style.method == Method::Rim && !seen.is_pixels {
            pens.rim = Some(Ink { width: style.rim_threshold, ..plain_ink(seen.item) });
        }

        if has_silhouette(style) {
            // A shell has no cut edge, and needs normals.
            let has_shell = is_shell(style) && seen.planes.is_empty() && !mesh.is_posed_on_gpu;
            let kind = if has_shell { PenKind::ShellCorners } else { PenKind::Contour };
            let behind = u32::from(style.method == Method::Halo) * INK_LIES_BEHIND_ALL;
            let hidden_color = u32::from_le_bytes(style.hidden_color.unwrap_or(Color::TRANSPARENT).0);
            let inner_width = style.inner_width.unwrap_or(style.width);
            let is_plain = style.lines.outer && style.lines.inner && inner_width == style.width;
            // Strokes and the field know nothing of each other's shapes, so a line round the whole group is all flood.
            let is_shared = is_group_flooded && !is_shell(style) && (!is_plain || hidden_color != 0);
            let is_flooded = style.lines.outer && (floods_outer_line(seen) || is_shared);
            let is_split = is_flooded || !is_plain;

            if is_flooded || floods(seen) {
                let glow = screen.size_of(style.glow);
                let is_cut_out = seen.item.cut_out.is_some() && !mesh.topology.faces.is_empty();
                // Lashes, brows and decals lie on a surface, and are not to be ringed on it.
                let lies_back = is_cut_out && style.lines.inner && style.method != Method::Flood && hidden_color == 0;
                let flags = behind
                    | (u32::from(glow.is_in_view_units) * INK_GLOW_IS_IN_VIEW_UNITS)
                    | (u32::from(is_cut_out) * INK_IS_OF_CUT_OUT)
                    | (u32::from(lies_back) * INK_LIES_BACK);
                let flood = Ink { hidden_color, glow: glow.amount, ..ink(style.width, flags) };
                pens.flood = Some(if is_flooded { flood } else { Ink { color: 0, ..flood } });
            }
            if style.lines.outer && !is_flooded {
                let is_one_hue = style.hidden_color.is_some_and(|hidden| hidden.0[..3] == style.color.0[..3]);
                let flags =
                    (u32::from(is_split) * INK_SKIPS_OWN_GROUP) | (u32::from(is_one_hue) * INK_HIDES_IN_OWN_HUE);
                let outer = ink(style.width, behind | flags);
                pens.lines[0] = Some((kind, if is_shell(style) { outer } else { Ink { hidden_color, ..outer } }));
            }
            if style.lines.inner && is_split && !seen.is_pixels && style.method != Method::Flood {
                pens.lines[1] = Some((kind, ink(inner_width, behind | INK_SKIPS_OTHERS)));
            }
            pens.needs_mask = pens.lines.iter().flatten().any(|(_, ink)| is_split || ink.hidden_color != 0);
        }

        if style.lines.crease && style.method != Method::None && !seen.is_pixels {
            let has_contour = style.lines.inner && !matches!(style.method, Method::Halo | Method::Rim | Method::Flood);
            let with_contour = !(has_contour && style.lines.outer);
            let flags = INK_IS_CENTRED | (u32::from(with_contour) * INK_CREASES_THE_CONTOUR);
            let whole = ink(style.crease_width.unwrap_or(style.width), flags);
            let kind = PenKind::Crease { angle_deg: style.crease_angle_deg, with_contour };
            pens.lines[2] = Some((kind, Ink { width: whole.width / 2.0, ..whole }));
        }
        for line in &mut pens.lines {
            line.take_if(|(_, ink)| ink.width <= 0.0);
        }
        pens.flood.take_if(|ink| ink.width + ink.glow <= 0.0);
        pens
    }
}
