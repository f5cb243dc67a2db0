//! Several primitives of one mesh, joined and welded.

use glam::{Vec3, Vec4};
use inkhull_core::{MeshData, MeshError, Topology, key_by_morph, key_by_skin};
use inkhull_scene::{Material, SourcePrimitive};

/// One set of four joints for each vertex, and their weights.
pub(super) type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// Lists have the vertices of each primitive in turn.
pub(super) struct Surface<'a> {
    pub primitives: Vec<&'a SourcePrimitive>,
    pub positions: Vec<Vec3>,
    pub influences: Vec<Influences>,
    pub topology: Topology,
}

impl<'a> Surface<'a> {
    pub fn new(primitives: Vec<&'a SourcePrimitive>, materials: &[Material]) -> Result<Self, MeshError> {
        let (mut triangles, mut one_sided, mut first_vertex) = (Vec::new(), Vec::new(), 0);
        for primitive in &primitives {
            let start = triangles.len() as u32;
            triangles.extend(primitive.triangles.iter().map(|corners| corners.map(|vertex| vertex + first_vertex)));
            if primitive.material.and_then(|index| materials.get(index)).is_some_and(|it| !it.double_sided) {
                one_sided.push(start..triangles.len() as u32);
            }
            first_vertex += primitive.vertices.len() as u32;
        }
        let mut surface =
            Self { primitives, positions: Vec::new(), influences: Vec::new(), topology: Topology::default() };
        surface.positions = surface.attribute("POSITION").unwrap_or_default().into_iter().map(Vec4::truncate).collect();
        let set = |number| {
            let joints = surface.attribute(&format!("JOINTS_{number}"))?.into_iter();
            let weights = surface.attribute(&format!("WEIGHTS_{number}"))?.into_iter();
            Some((joints.map(|joints| joints.as_u16vec4().into()).collect(), weights.map(Into::into).collect()))
        };
        surface.influences = (0..).map_while(set).collect();

        let target_count = surface.primitives.iter().map(|it| it.targets.len()).max().unwrap_or(0);
        let mut keys = vec![0; surface.positions.len()];
        surface.influences.iter().for_each(|(joints, weights)| key_by_skin(&mut keys, joints, weights));
        (0..target_count).for_each(|number| key_by_morph(&mut keys, number, &surface.deltas(number)));
        surface.topology = Topology::new(&MeshData {
            positions: &surface.positions,
            triangles: &triangles,
            one_sided: &one_sided,
            weld_keys: (target_count + surface.influences.len() > 0).then_some(&keys),
            ..MeshData::default()
        })?;
        Ok(surface)
    }

    /// `None` if no primitive has it.
    fn attribute(&self, name: &str) -> Option<Vec<Vec4>> {
        let is_known = self.primitives.iter().any(|primitive| primitive.attributes.contains_key(name));
        is_known.then(|| self.joined(|primitive| primitive.attributes.get(name)))
    }

    /// What the outline's width is multiplied by.
    pub fn width_scales(&self) -> Vec<f32> {
        let scales = self.primitives.iter().flat_map(|primitive| {
            let scales = primitive.attributes.get("_OUTLINE_WIDTH");
            (0..primitive.vertices.len()).map(move |vertex| scales.map_or(1.0, |scales| scales[vertex].x))
        });
        scales.map(|scale| if scale.is_finite() { scale.max(0.0) } else { 1.0 }).collect()
    }

    /// What a morph target adds to the positions.
    pub fn deltas(&self, number: usize) -> Vec<Vec3> {
        self.joined(|primitive| primitive.targets.get(number))
    }

    fn joined<T: Copy + Default + 'a>(&self, list: impl Fn(&'a SourcePrimitive) -> Option<&'a Vec<T>>) -> Vec<T> {
        let mut values = Vec::new();
        for &primitive in &self.primitives {
            let end = values.len() + primitive.vertices.len();
            values.extend_from_slice(list(primitive).map_or(&[], Vec::as_slice));
            values.resize(end, T::default());
        }
        values
    }
}
