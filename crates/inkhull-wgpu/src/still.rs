//! Tells whether a frame is the same as the last, so that a still scene costs no search and no upload.

use inkhull_core::glam::{DMat4, DVec4, Mat4};
use inkhull_core::{CutOutId, Instances, Item, MeshId, Style, View};

/// All of an item but its lists, of which it has the lengths.
type Summary = (MeshId, DMat4, Style, u32, Option<u32>, Option<CutOutId>, [usize; 2]);

#[derive(Debug, Default)]
pub(crate) struct LastFrame {
    view: Option<View>,
    items: Vec<Summary>,
    joints: Vec<Mat4>,
    clip_planes: Vec<DVec4>,
}

impl LastFrame {
    /// Makes the next frame count as new.
    pub fn forget(&mut self) {
        self.view = None;
    }

    pub fn is(&self, view: &View, items: &[Item]) -> bool {
        self.view == Some(*view)
            && self.items.iter().copied().eq(items.iter().map(summary))
            && self.joints.iter().eq(items.iter().flat_map(|item| item.joints))
            && self.clip_planes.iter().eq(items.iter().flat_map(|item| item.clip_planes))
    }

    pub fn remember(&mut self, view: &View, items: &[Item]) {
        self.view = Some(*view);
        self.items.clear();
        self.joints.clear();
        self.clip_planes.clear();
        for item in items {
            self.items.push(summary(item));
            self.joints.extend_from_slice(item.joints);
            self.clip_planes.extend_from_slice(item.clip_planes);
        }
    }
}

fn summary(item: &Item) -> Summary {
    let Item { mesh, world_from_mesh, style, group, joints, instances, clip_planes, cut_out } = *item;
    (mesh, world_from_mesh, *style, group, instances.map(Instances::serial), cut_out, [joints.len(), clip_planes.len()])
}
