//! What a style is drawn with: up to three pens, each with an ink of its own.

use crate::stroke::PenKind;
use crate::{Color, Item, Method, Style, Width};

// The flags of `frame.wgsl`.
const INK_SKIPS_OWN_GROUP: u32 = 1;
const INK_SKIPS_OTHERS: u32 = 2;
const INK_LIES_BEHIND_ALL: u32 = 4;
const INK_IS_CENTRED: u32 = 8;

/// A texel of the frame's data: the colour, the colour when hidden, the group's number plus 1, and flags.
pub(super) type Ink = [u32; 4];

/// One kind of line.
pub(super) struct Line {
    pub kind: PenKind,
    pub width: Width,
    pub ink: Ink,
}

/// An item's ink for lines that are neither masked nor hidden.
pub(super) fn plain_ink(item: &Item) -> Ink {
    [u32::from_le_bytes(item.style.color.0), 0, item.group.wrapping_add(1), 0]
}

/// Whether the style must know which group covers a pixel.
pub(super) fn needs_mask(style: &Style) -> bool {
    silhouette_kind(style).is_some()
        && (style.lines.outer || style.lines.inner)
        && (is_split(style) || style.hidden_color.is_some())
}

fn silhouette_kind(style: &Style) -> Option<PenKind> {
    match style.method {
        Method::Auto | Method::Contour => Some(PenKind::Contour),
        Method::Hull | Method::Halo => Some(PenKind::ShellCorners),
        Method::Rim | Method::None => None,
    }
}

/// Whether outer and inner lines differ, and so cannot be one set of strokes.
fn is_split(style: &Style) -> bool {
    !style.lines.outer || !style.lines.inner || style.inner_width.is_some_and(|inner| inner != style.width)
}

pub(super) fn lines_of(item: &Item) -> impl Iterator<Item = Line> + use<> {
    let style = item.style;
    let [color, _, group, _] = plain_ink(item);
    let behind = u32::from(style.method == Method::Halo) * INK_LIES_BEHIND_ALL;
    let hidden_color = u32::from_le_bytes(style.hidden_color.unwrap_or(Color::TRANSPARENT).0);
    let outer = silhouette_kind(style).filter(|_| style.lines.outer).map(|kind| {
        let flags = behind | (u32::from(is_split(style)) * INK_SKIPS_OWN_GROUP);
        Line { kind, width: style.width, ink: [color, hidden_color, group, flags] }
    });
    let inner = silhouette_kind(style).filter(|_| style.lines.inner && is_split(style)).map(|kind| Line {
        kind,
        width: style.inner_width.unwrap_or(style.width),
        ink: [color, 0, group, behind | INK_SKIPS_OTHERS],
    });
    let has_contour = style.lines.outer && style.lines.inner && !matches!(style.method, Method::Halo | Method::Rim);
    let crease = (style.lines.crease && style.method != Method::None).then(|| Line {
        kind: PenKind::Crease { angle_deg: style.crease_angle_deg, with_contour: !has_contour },
        width: style.crease_width.unwrap_or(style.width),
        ink: [color, 0, group, INK_IS_CENTRED],
    });
    [outer, inner, crease].into_iter().flatten().filter(|line| line.width.amount() > 0.0)
}
