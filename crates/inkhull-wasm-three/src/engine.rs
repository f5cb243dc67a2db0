//! Keeps one `Outlines` object's shapes, styles and instances, and plans its frames.

use bytemuck::cast_slice;
use inkhull_core::glam::{DVec4, Mat4};
use inkhull_core::plan::{GeometryKind, Table, Vertex, quad_indices};
use inkhull_core::{CutOutId, Instances, Item, MeshId, Method, Planner, Style};
use slab::Slab;
use slotmap::SecondaryMap;
use wasm_bindgen::prelude::*;

use crate::draws::Pipelines;
use crate::frame::read_view;
use crate::rig::Rig;
use crate::shape::ShapeBuilder;
use crate::stream::Stream;

const _: () = assert!(size_of::<Vertex>() == 40 && Table::WIDTH == 1024, "buffers.ts and textures.ts have these sizes");

/// Shapes, styles and instances by number, and the last frame's plan.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    planner: Planner,
    builder: ShapeBuilder,
    shapes: Slab<(MeshId, Rig)>,
    /// Each mesh's shape, and how often it has been morphed.
    shape_of_mesh: SecondaryMap<MeshId, [u32; 2]>,
    styles: Slab<Style>,
    instances: Slab<Instances>,
    pipelines: Pipelines,
    /// What the plan was made from, unless a number in it has come to mean something else.
    planned: Vec<f64>,
}

#[wasm_bindgen]
impl Engine {
    /// An engine with nothing in it.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps a style, as `style::parse` reads it. Returns its number, which is also its group's; and whether its method
    /// is `none`, `contour` and `rim`.
    ///
    /// # Errors
    /// If an option is unknown, or its value does not suit it.
    pub fn add_style(&mut self, options: &str) -> Result<Vec<u32>, JsError> {
        let style = crate::style::parse(options).map_err(|message| JsError::new(&message))?;
        let is = |method| u32::from(style.method == method);
        self.planned.clear();
        Ok(vec![self.styles.insert(style) as u32, is(Method::None), is(Method::Contour), is(Method::Rim)])
    }

    /// Frees a style.
    pub fn remove_style(&mut self, style: usize) {
        self.styles.try_remove(style);
    }

    /// Keeps the matrices of instances.
    pub fn add_instances(&mut self, matrices: &[f32]) -> usize {
        self.planned.clear();
        self.instances.insert(Instances::new(matrices.as_chunks().0.iter().map(Mat4::from_cols_array).collect()))
    }

    /// Frees them.
    pub fn remove_instances(&mut self, instances: usize) {
        self.instances.try_remove(instances);
    }

    /// Starts a shape.
    pub fn start_shape(&mut self) {
        self.builder = ShapeBuilder::default();
    }

    /// See `ShapeBuilder::add_part`. An empty `index` takes the vertices in order.
    pub fn add_part(
        &mut self,
        positions: &[f32],
        normals: &[f32],
        scales: &[f32],
        index: &[u32],
        runs: &[u32],
    ) -> Option<u32> {
        self.builder.add_part([positions, normals, scales], index, runs)
    }

    /// See `ShapeBuilder::add_skin`.
    pub fn add_skin(&mut self, bones: &[f32], weights: &[f32]) -> Vec<u32> {
        self.builder.add_skin(bones, weights)
    }

    /// See `ShapeBuilder::add_morph_target`.
    pub fn add_morph_target(&mut self, positions: &[f32], normals: &[f32], is_relative: bool) {
        self.builder.add_morph_target([positions, normals], is_relative);
    }

    /// Prepares the shape, and returns its number, its count of faces and its count of open edges; or nothing if it has
    /// too many triangles.
    pub fn finish_shape(&mut self) -> Vec<u32> {
        let Some((mesh, rig)) = std::mem::take(&mut self.builder).build() else { return Vec::new() };
        let (faces, open_edges) = (mesh.topology().face_count(), mesh.topology().open_edge_count());
        let mesh = self.planner.add_mesh(mesh);
        let shape = self.shapes.insert((mesh, rig)) as u32;
        self.shape_of_mesh.insert(mesh, [shape, 0]);
        self.planned.clear();
        vec![shape, faces as u32, open_edges as u32]
    }

    /// Frees a shape.
    pub fn remove_shape(&mut self, shape: usize) {
        if let Some((mesh, _)) = self.shapes.try_remove(shape) {
            self.planner.remove_mesh(mesh).ok();
        }
    }

    /// Plans a frame from what `Host` and then `Items` write, and returns its passes; or nothing if the last plan holds.
    pub fn plan(&mut self, numbers: Vec<f64>) -> Vec<u32> {
        if self.planned == numbers {
            return Vec::new();
        }
        let stream = &mut Stream(&numbers);
        let (view, surface) = read_view(stream);
        let (mut items, mut joints, mut joint_counts) = (Vec::new(), Vec::new(), Vec::new());
        while !stream.0.is_empty() {
            let ((mesh, rig), group) = (&mut self.shapes[stream.whole() as usize], stream.whole());
            items.push(Item {
                mesh: *mesh,
                style: &self.styles[group as usize],
                group,
                instances: stream.handle().map(|number| &self.instances[number as usize]),
                cut_out: stream.handle().map(CutOutId),
                world_from_mesh: stream.matrix(),
                clip_planes: cast_slice::<f64, DVec4>(stream.list(4)),
                joints: &[],
            });
            let first_joint = joints.len();
            if let Some([positions, normals]) = rig.read_pose(stream, &mut joints) {
                self.planner.set_pose(*mesh, &positions, Some(&normals[..]).filter(|it| !it.is_empty())).ok();
                self.shape_of_mesh[*mesh][1] += 1;
            }
            joint_counts.push(joints.len() - first_joint);
        }
        let mut rest = &joints[..];
        for (item, count) in items.iter_mut().zip(joint_counts) {
            (item.joints, rest) = rest.split_at(count);
        }
        // A view with no area shows nothing, and the plan is then empty.
        self.planner.plan(&view, &surface, &items).ok();
        self.planned = numbers;
        self.pipelines.describe(&self.planner.frame, &|mesh| self.shape_of_mesh[mesh])
    }

    /// The scale and the offset that take the host's clip space to that of the flooded shapes; then the plan's uniforms.
    pub fn uniforms(&self) -> Vec<u32> {
        let uniforms = &self.planner.frame.uniforms;
        let mut words = cast_slice(&[uniforms.shapes_from_clip]).to_vec();
        words.extend_from_slice(cast_slice(std::slice::from_ref(uniforms)));
        words
    }

    /// Pads one of the plan's tables to at least `rows`. Returns its version, the rows in use, and its address.
    pub fn table(&mut self, table: usize, rows: usize) -> Vec<u32> {
        let table = &mut self.planner.frame.tables[table];
        vec![table.version(), table.rows() as u32, table.padded(rows).as_ptr() as u32]
    }

    /// See `Pipelines::shader`.
    pub fn shader(&self, pipeline: usize, stage: usize) -> String {
        self.pipelines.shader(pipeline, stage).into()
    }

    /// See `Pipelines::state`.
    pub fn state(&self, pipeline: usize) -> Vec<u32> {
        self.pipelines.state(pipeline).into()
    }

    /// The vertices of a form of a shape, or else its triangles.
    pub fn geometry(&mut self, shape: usize, form: usize, is_triangles: bool) -> Vec<u32> {
        let Ok(geometry) = self.planner.geometry(self.shapes[shape].0, GeometryKind::ALL[form]) else { unreachable!() };
        if is_triangles { geometry.triangles.as_flattened() } else { cast_slice(&geometry.vertices) }.to_vec()
    }

    /// The triangles of this many quads.
    pub fn quad_indices(&self, count: u32) -> Vec<u32> {
        quad_indices(count)
    }
}
