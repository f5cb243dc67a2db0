//! Keeps one `Outlines` object's shapes and styles, and plans its frames.

use std::rc::Rc;

use bytemuck::cast_slice;
use inkhull_core::glam::DMat4;
use inkhull_core::plan::{GeometryKind, Instance, Pipeline, Source, Vertex};
use inkhull_core::{FramePlan, Item, MeshId, Method, OutlineMesh, Planner, Style};
use slab::Slab;
use slotmap::SecondaryMap;
use wasm_bindgen::prelude::*;

use crate::rig::{Posed, Rig};
use crate::{HostView, PipelineSource, ShapeBuilder, StyleBuilder, take, take_list};

const _: () = assert!(size_of::<Vertex>() == 24, "buffers.ts and build.rs expect two attributes of three floats");
const TEXELS_PER_INSTANCE: usize = size_of::<Instance>() / 16;
/// A form's number is its place here.
const FORMS: [GeometryKind; 2] = [GeometryKind::Welded, GeometryKind::Shaded];

enum Shape {
    Rigid(MeshId),
    /// Prepared once, and copied for each object that poses it.
    AtRest(Box<OutlineMesh>, Rc<Rig>),
    Posed {
        mesh: MeshId,
        rig: Rc<Rig>,
        pose: Vec<f64>,
        has_normals: bool,
    },
}

/// Shapes and styles by number, and the last frame's plan.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    planner: Planner,
    shapes: Slab<Shape>,
    shape_of_mesh: SecondaryMap<MeshId, usize>,
    styles: Slab<Style>,
    pipelines: Vec<Pipeline>,
    posed: Posed,
    plan: FramePlan,
    /// What `plan` was made from, unless a shape or a style has changed since.
    planned: Option<(HostView, Vec<f64>)>,
    first_instance_texel: usize,
}

#[wasm_bindgen]
impl Engine {
    /// An engine with nothing in it.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps a style. Its number is also the number of its group.
    ///
    /// # Errors
    /// If an option is unknown, or its value does not suit it.
    pub fn add_style(&mut self, style: StyleBuilder) -> Result<usize, JsError> {
        self.planned = None;
        Ok(self.styles.insert(style.build()?))
    }

    /// Frees a style.
    pub fn remove_style(&mut self, style: usize) {
        self.styles.try_remove(style);
    }

    /// Whether a style draws anything.
    pub fn is_drawn(&self, style: usize) -> bool {
        self.styles[style].method != Method::None
    }

    /// Prepares a shape, and returns its number, its count of faces and its count of open edges.
    ///
    /// One with a skin or morph targets is drawn only through [`Engine::add_posed_shape`].
    ///
    /// # Errors
    /// If an index is out of range, or there are too many triangles.
    pub fn add_shape(&mut self, builder: &mut ShapeBuilder) -> Result<Vec<u32>, JsError> {
        let (mesh, rig) = std::mem::take(builder).build()?;
        let (faces, open_edges) = (mesh.topology().face_count(), mesh.topology().open_edge_count());
        let shape = match rig {
            Some(rig) => Shape::AtRest(Box::new(mesh), Rc::new(rig)),
            None => Shape::Rigid(self.add_mesh(mesh)),
        };
        Ok([self.shapes.insert(shape), faces, open_edges].map(|number| number as u32).into())
    }

    /// Copies a shape that deforms, for one object to pose.
    pub fn add_posed_shape(&mut self, at_rest: usize) -> usize {
        let Shape::AtRest(mesh, rig) = &self.shapes[at_rest] else { unreachable!() };
        let (mesh, rig) = (OutlineMesh::clone(mesh), rig.clone());
        let mesh = self.add_mesh(mesh);
        self.shapes.insert(Shape::Posed { mesh, rig, pose: Vec::new(), has_normals: false })
    }

    /// Frees a shape.
    pub fn remove_shape(&mut self, shape: usize) {
        if let Some(mesh) = self.shapes.remove(shape).mesh() {
            self.planner.remove_mesh(mesh).unwrap_throw();
        }
    }

    /// Poses a shape for a style, as `Rig::pose` describes. Returns whether that changed it.
    pub fn pose(&mut self, shape: usize, style: usize, new_pose: Vec<f64>) -> bool {
        let Shape::Posed { mesh, rig, pose, has_normals } = &mut self.shapes[shape] else { unreachable!() };
        let needs_normals = self.styles[style].method == Method::Rim;
        if *pose == new_pose && (*has_normals || !needs_normals) {
            return false;
        }
        rig.pose(&new_pose, needs_normals, &mut self.posed);
        let normals = Some(&self.posed.normals[..]).filter(|normals| !normals.is_empty());
        self.planner.set_pose(*mesh, &self.posed.positions, normals).unwrap_throw();
        (*pose, *has_normals, self.planned) = (new_pose, needs_normals, None);
        true
    }

    /// Plans a frame, and returns its draws; or nothing if the last plan still holds.
    ///
    /// `items` has, for each object: its shape, its style, its world matrix, and a counted list of instance matrices
    /// that is empty if it has no instances.
    ///
    /// A draw is six numbers: its layer, or -1 for the host's pass; its pipeline; its shape, or -1 for strokes; the
    /// shape's form; the first stroke, or the first instance's texel; and the number of strokes or instances.
    pub fn plan(&mut self, host: HostView, items: Vec<f64>) -> Option<Vec<i32>> {
        if self.planned.as_ref().is_some_and(|planned| planned.0 == host && planned.1 == items) {
            return None;
        }
        let mut placed = Vec::new();
        let mut stream = &items[..];
        while !stream.is_empty() {
            let [shape, style] = [(); 2].map(|()| take(&mut stream, 1)[0] as usize);
            let world_from_mesh = DMat4::from_cols_slice(take(&mut stream, 16));
            let mesh = self.shapes[shape].mesh().unwrap_throw();
            let item = Item { mesh, world_from_mesh, style: &self.styles[style], group: style as u32 };
            let instances = take_list(&mut stream, 16).as_chunks().0;
            let place = |matrix| Item { world_from_mesh: world_from_mesh * DMat4::from_cols_array(matrix), ..item };
            placed.extend(instances.iter().map(place).chain(instances.is_empty().then_some(item)));
        }
        // A view with no area shows nothing, and the plan is then empty.
        let is_planned = self.planner.plan(&host.view, &host.surface, &placed, &mut self.plan).is_ok();
        self.planned = Some((host, items));
        if !is_planned {
            return Some(Vec::new());
        }
        self.first_instance_texel = self.plan.data.len();
        self.plan.data.extend_from_slice(cast_slice(&self.plan.instances));
        Some(self.draws())
    }

    /// The plan's uniforms.
    pub fn uniforms(&self) -> Vec<u32> {
        cast_slice(bytemuck::bytes_of(&self.plan.uniforms)).to_vec()
    }

    /// The texels in one row of the plan's data.
    pub fn data_width(&self) -> usize {
        FramePlan::DATA_WIDTH
    }

    /// The rows that the plan's data needs.
    pub fn data_rows(&self) -> usize {
        let texels = self.first_instance_texel + self.plan.instances.len() * TEXELS_PER_INSTANCE;
        texels.div_ceil(FramePlan::DATA_WIDTH)
    }

    /// Pads the plan's data to `rows`, and returns its address in the wasm's memory.
    pub fn data(&mut self, rows: usize) -> *const u32 {
        self.plan.data.resize(rows * FramePlan::DATA_WIDTH, [0; 4]);
        self.plan.data.as_ptr().cast()
    }

    /// What a draw's pipeline is made of.
    pub fn pipeline(&self, pipeline: usize) -> PipelineSource {
        PipelineSource(self.pipelines[pipeline])
    }

    /// The vertices of a form of a shape, in its present pose.
    pub fn vertices(&self, shape: usize, form: usize) -> Vec<f32> {
        cast_slice(&self.geometry(shape, form).vertices).to_vec()
    }

    /// The triangles of a form of a shape.
    pub fn indices(&self, shape: usize, form: usize) -> Vec<u32> {
        self.geometry(shape, form).triangles.as_flattened().to_vec()
    }

    /// The triangles of this many strokes.
    pub fn stroke_indices(&self, count: u32) -> Vec<u32> {
        (0..count).flat_map(|stroke| [0, 1, 2, 2, 1, 3].map(|corner| stroke * 4 + corner)).collect()
    }
}

impl Engine {
    /// Keeps a mesh for the shape that is inserted next.
    fn add_mesh(&mut self, mesh: OutlineMesh) -> MeshId {
        let mesh = self.planner.add_mesh(mesh);
        self.shape_of_mesh.insert(mesh, self.shapes.vacant_key());
        self.planned = None;
        mesh
    }

    fn geometry(&self, shape: usize, form: usize) -> inkhull_core::plan::Geometry<'_> {
        self.planner.geometry(self.shapes[shape].mesh().unwrap_throw(), FORMS[form]).unwrap_throw()
    }

    fn draws(&mut self) -> Vec<i32> {
        let layers = self.plan.layers.iter().map(|(layer, draws)| (*layer as i32, draws));
        let mut numbers = Vec::new();
        for (layer, draws) in layers.chain([(-1, &self.plan.draws)]) {
            for draw in draws {
                let pipeline = self.pipelines.iter().position(|known| *known == draw.pipeline).unwrap_or_else(|| {
                    self.pipelines.push(draw.pipeline);
                    self.pipelines.len() - 1
                });
                let source = match &draw.source {
                    Source::Strokes(strokes) => [-1, 0, strokes.start as i32, strokes.len() as i32],
                    Source::Mesh { mesh, kind, instances } => [
                        self.shape_of_mesh[*mesh],
                        FORMS.iter().position(|form| form == kind).unwrap_throw(),
                        self.first_instance_texel + instances.start as usize * TEXELS_PER_INSTANCE,
                        instances.len(),
                    ]
                    .map(|number| number as i32),
                };
                numbers.extend_from_slice(&[layer, pipeline as i32]);
                numbers.extend_from_slice(&source);
            }
        }
        numbers
    }
}

impl Shape {
    fn mesh(&self) -> Option<MeshId> {
        match *self {
            Self::Rigid(mesh) | Self::Posed { mesh, .. } => Some(mesh),
            Self::AtRest(..) => None,
        }
    }
}
