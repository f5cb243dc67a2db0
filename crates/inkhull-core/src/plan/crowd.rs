//! Chooses the items whose edges are tested on the GPU (McGuire and Hughes, "Hardware-Determined Feature Edges", 2004).
//!
//! The CPU draws better inner lines and gives the GPU far less to do, so it takes every item while it can afford to.
//! In a crowd it keeps only the few that are large on the screen.

use super::planner::Meshes;
use super::survey::Seen;
use crate::view::Screen;
use crate::{Method, OutlineMesh};

/// A scene stays a crowd until it costs this share of the budget, so that one at the limit does not flicker.
const DISPERSED_SHARE: f32 = 0.7;
/// In a crowd, items that span this share of the picture's height have half the budget between them.
const LARGE_SHARE: f32 = 0.5;
/// Denser meshes cost the GPU more than their hierarchy costs the CPU.
const MAX_FACES: usize = 300_000;

#[derive(Debug)]
pub(super) struct Crowd {
    pub budget_ms: f32,
    is_gathered: bool,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { budget_ms: 3.0, is_gathered: false }
    }
}

impl Crowd {
    pub fn choose(&mut self, items: &mut [Seen], meshes: &mut Meshes, screen: &Screen) {
        items.iter().for_each(|seen| meshes[seen.item.mesh].far_copies = 0);
        let total_ms: f32 = items.iter().map(|seen| cost_ms(seen, &meshes[seen.item.mesh].mesh)).sum();
        self.is_gathered = total_ms > self.budget_ms * if self.is_gathered { DISPERSED_SHARE } else { 1.0 };
        let mut spare_ms = self.budget_ms / 2.0;
        for seen in items {
            let kept = &mut meshes[seen.item.mesh];
            kept.far_copies += usize::from(seen.is_far) * seen.item.copy_count();
            let is_single = seen.item.instances.is_none();
            let can_go = !kept.mesh.is_deformed
                && kept.mesh.topology.faces.len() <= MAX_FACES
                && (seen.planes.is_empty() || !is_single);
            if self.is_gathered && can_go {
                let cost_ms = cost_ms(seen, &kept.mesh);
                let is_large = (seen.rect_px[1] - seen.rect_px[0]).max_element() > LARGE_SHARE * screen.size_px.y;
                if is_single && is_large && cost_ms <= spare_ms {
                    spare_ms -= cost_ms;
                } else {
                    seen.is_on_gpu = true;
                }
            }
            // Only the CPU can find the edges of a cut.
            seen.is_pixels |= seen.is_on_gpu && !seen.planes.is_empty();
        }
    }
}

/// Roughly what laying an item's strokes takes in a browser. A contour grows as the root of the number of faces.
fn cost_ms(seen: &Seen, mesh: &OutlineMesh) -> f32 {
    let style = seen.item.style;
    let has_strokes = style.lines.crease || !matches!(style.method, Method::Flood | Method::Rim | Method::None);
    if seen.is_pixels || seen.is_on_gpu || !has_strokes {
        return 0.0;
    }
    let faces = mesh.topology.faces.len() as f32;
    let posing_ms = if seen.item.joints.is_empty() { 0.0 } else { 1e-5 * faces };
    (0.005 + 0.0015 * faces.sqrt() + posing_ms) * seen.item.copy_count() as f32
}
