//! Hands a model's meshes to the outline pass, each when it is first outlined.

use std::collections::HashMap;

use inkhull_scene::{Placement, Scene};
use inkhull_wgpu::{CutOut, CutOutId, Item, MeshId, Method, OutlinePass, Style};

use crate::model::Shape;
use crate::parts::Groups;
use crate::pieces::{self, Piece};
use crate::siblings::{Open, Siblings};
use crate::surfaces::Surfaces;
use crate::{Gpu, Model, PartStyle, RenderError};

/// A shape, the named parts that are split from it, and whether its shading normals are needed.
type Key = (Shape, Vec<usize>, bool);

#[derive(Debug)]
struct Prepared {
    pieces: Vec<(Piece, MeshId)>,
    /// Whether it is one rigid piece with a border, at which a sibling may carry on.
    is_open: bool,
    is_posed: bool,
    is_used: bool,
}

#[derive(Debug)]
pub(crate) struct Outlines {
    pub pass: OutlinePass,
    prepared: HashMap<Key, Prepared>,
    siblings: Siblings,
    /// By material.
    cut_outs: Vec<Option<CutOutId>>,
    /// By mesh: whether it has been found to be closed, and to face outward.
    pub solids: Vec<bool>,
}

impl Outlines {
    pub fn new(pass: OutlinePass) -> Self {
        Self { pass, prepared: HashMap::new(), siblings: Siblings::default(), cut_outs: Vec::new(), solids: Vec::new() }
    }

    pub fn forget_scene(&mut self) -> Result<(), RenderError> {
        for cut_out in self.cut_outs.drain(..).flatten() {
            self.pass.remove_cut_out(cut_out)?;
        }
        self.solids.clear();
        self.siblings.forget_unused(&mut self.pass)?;
        self.forget(&|_, _| true)
    }

    pub fn forget_pose(&mut self) {
        for ((shape, ..), prepared) in &mut self.prepared {
            prepared.is_posed &= shape.deformed_by_node.is_none();
        }
    }

    /// `styles` has the model's own, and then one for each of `parts`.
    pub fn items<'a>(
        &mut self,
        (gpu, surfaces): (&Gpu, &mut Surfaces),
        model: &Model,
        parts: &[PartStyle],
        styles: &'a [Style],
    ) -> Result<Vec<Item<'a>>, RenderError> {
        let (scene, mut items, mut open) = (model.scene(), Vec::new(), Vec::new());
        let (groups, has_rim) = (Groups::new(scene, parts), styles.iter().any(|style| style.method == Method::Rim));
        self.cut_outs.resize(scene.materials.len(), None);
        self.solids.resize(scene.meshes.len(), false);
        self.prepared.values_mut().for_each(|prepared| prepared.is_used = false);
        for (index, placement) in model.placements.iter().enumerate() {
            let (whole, styled) = groups.of(index, placement);
            if styles[whole].method == Method::None && styled.is_empty() {
                continue;
            }
            let key = (Shape::of(placement), styled.iter().map(|&(piece, _)| piece).collect(), has_rim);
            self.prepare(scene, placement, &key)?;
            for &(ref piece, mesh) in &self.prepared[&key].pieces {
                let group = piece.styled.map_or(whole, |number| styled[number].1);
                if let Some(material) = piece.cut_by.filter(|&material| self.cut_outs[material].is_none())
                    && let Some((texture, cutoff)) = scene.materials[material].cut_out()
                {
                    let (view, sampler) = surfaces.texture(gpu, scene, texture);
                    let texture_from_uv = texture.image_from_uv;
                    let cut_out = CutOut { texture: view.texture(), sampler: &sampler, texture_from_uv, cutoff };
                    self.cut_outs[material] = Some(self.pass.add_cut_out(&gpu.device, &cut_out)?);
                }
                let cut_out = piece.cut_by.and_then(|material| self.cut_outs[material]);
                let item = Item::new(mesh, placement.world_from_mesh, &styles[group]);
                let item = Item { group: group as u32, cut_out, ..item };
                if self.prepared[&key].is_open {
                    open.push(Open::new(scene, placement, item));
                } else {
                    items.push(item);
                }
            }
        }
        items.extend(self.siblings.items(&mut self.pass, scene, open, has_rim)?);
        // Each part that is pointed at splits its mesh anew.
        self.forget(&|(_, styled, _), prepared| !styled.is_empty() && !prepared.is_used)?;
        Ok(items)
    }

    fn prepare(&mut self, scene: &Scene, placement: &Placement, key: &Key) -> Result<(), RenderError> {
        let (mesh, (shape, styled, has_rim)) = (&scene.meshes[placement.mesh], key);
        if !self.prepared.contains_key(key) {
            let (weld_keys, mut pieces) = (shape.deformed_by_node.and_then(|_| mesh.weld_keys()), Vec::new());
            let mut is_open = shape.deformed_by_node.is_none() && styled.is_empty();
            for mut piece in pieces::split(scene, mesh, styled) {
                let outlined = piece.prepare(mesh, weld_keys.as_deref(), *has_rim)?;
                self.solids[shape.mesh] |= piece.is_whole() && outlined.topology().is_solid();
                is_open &= piece.cut_by.is_none() && outlined.topology().open_edge_count() > 0;
                pieces.push((piece, self.pass.add_mesh(outlined)));
            }
            let is_posed = shape.deformed_by_node.is_none();
            self.prepared.insert(key.clone(), Prepared { pieces, is_open, is_posed, is_used: true });
        }
        let Some(prepared) = self.prepared.get_mut(key) else { return Ok(()) };
        prepared.is_used = true;
        if !std::mem::replace(&mut prepared.is_posed, true) {
            let (positions, normals) = scene.posed_vertices(placement);
            for (piece, id) in &prepared.pieces {
                self.pass.set_pose(*id, &piece.own(&positions), has_rim.then(|| piece.own(&normals)).as_deref())?;
            }
        }
        Ok(())
    }

    fn forget(&mut self, goes: &dyn Fn(&Key, &Prepared) -> bool) -> Result<(), RenderError> {
        for (_, prepared) in self.prepared.extract_if(|key, prepared| goes(key, prepared)) {
            prepared.pieces.iter().try_for_each(|&(_, mesh)| self.pass.remove_mesh(mesh))?;
        }
        Ok(())
    }
}
