//! Turns named pieces of a mesh into nodes of their own.

use std::ops::Range;

use crate::{Mesh, Node, Part, Scene, build};

impl Scene {
    /// Moves each [`Part`] called one of `names` to a mesh and child node of its own, so that it can be hidden.
    ///
    /// The objects of an OBJ file share one mesh, so that surfaces that touch get no line between them. Call this
    /// with the names to hide or to show alone. Other names are ignored.
    pub fn separate_parts(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        for name in names {
            for parent in 0..self.nodes.len() {
                let Some(index) = self.nodes[parent].mesh else { continue };
                let mesh = &mut self.meshes[index];
                let Some(found) = mesh.parts.iter().position(|part| part.name == name.as_ref()) else { continue };
                let part = mesh.parts.remove(found);
                let mut inside = vec![false; mesh.triangles.len()];
                for range in &part.triangles {
                    inside[range.start as usize..range.end as usize].fill(true);
                }
                let mesh = if inside.contains(&false) {
                    let piece = subset(mesh, inside.iter().copied());
                    *mesh = subset(mesh, inside.iter().map(|inside| !inside));
                    self.meshes.push(piece);
                    Some(self.meshes.len() - 1)
                } else {
                    self.nodes[parent].mesh.take()
                };
                self.nodes.push(Node { name: part.name, parent: Some(parent), mesh, ..Node::default() });
            }
        }
    }
}

/// The triangles of `mesh` for which `keep` is true, with only the vertices that they use.
fn subset(mesh: &Mesh, keep: impl Iterator<Item = bool>) -> Mesh {
    let mut subset = Mesh { triangles: Vec::new(), primitives: Vec::new(), parts: Vec::new(), ..mesh.clone() };
    let mut kept_before = vec![0];
    for (triangle, keep) in mesh.triangles.iter().zip(keep) {
        subset.triangles.extend(keep.then_some(triangle));
        kept_before.push(subset.triangles.len() as u32);
    }
    let narrow = |range: &Range<u32>| kept_before[range.start as usize]..kept_before[range.end as usize];
    for primitive in &mesh.primitives {
        subset.push_run(narrow(&primitive.triangles).len(), primitive.material);
    }
    for part in &mesh.parts {
        let triangles: Vec<_> = part.triangles.iter().map(narrow).filter(|range| !range.is_empty()).collect();
        if !triangles.is_empty() {
            subset.parts.push(Part { name: part.name.clone(), triangles });
        }
    }
    build::drop_unused_vertices(&mut subset);
    subset
}
