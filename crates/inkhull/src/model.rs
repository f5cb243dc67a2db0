//! A scene in one pose.

use std::sync::{Arc, OnceLock};

use inkhull_scene::{Bounds, Placement, PoseError, PoseOptions, Scene};

use crate::pick::Grid;

/// A scene in one pose: what a [`Renderer`](crate::Renderer) draws. Clones share their data.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) scene: Arc<Scene>,
    pub(crate) placements: Arc<[Placement]>,
    /// For each mesh, once it has been picked from.
    pub(crate) grids: Arc<Vec<OnceLock<Grid>>>,
    bounds: Option<Bounds>,
}

impl Model {
    /// Loads a model file, in its rest pose.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or has no faces.
    #[cfg(feature = "native")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, inkhull_scene::LoadError> {
        inkhull_scene::load(path, &inkhull_scene::LoadOptions::default()).map(Self::new)
    }

    /// A scene in its rest pose.
    pub fn new(scene: Scene) -> Self {
        let placements = scene.placements();
        Self::placed(Arc::new(scene), placements)
    }

    /// A scene in a pose.
    ///
    /// # Errors
    /// If a clip or node does not exist, or nothing is left to show.
    pub fn in_pose(scene: Scene, options: &PoseOptions) -> Result<Self, PoseError> {
        let placements = scene.pose(options)?;
        Ok(Self::placed(Arc::new(scene), placements))
    }

    /// The same scene in another pose. A renderer keeps what the two have in common.
    ///
    /// # Errors
    /// If a clip or node does not exist, or nothing is left to show.
    pub fn posed(&self, options: &PoseOptions) -> Result<Self, PoseError> {
        let placements = self.scene.pose(options)?;
        Ok(Self { bounds: self.scene.bounds(&placements), placements: placements.into(), ..self.clone() })
    }

    fn placed(scene: Arc<Scene>, placements: Vec<Placement>) -> Self {
        let grids = Arc::new(scene.meshes.iter().map(|_| OnceLock::new()).collect());
        Self { bounds: scene.bounds(&placements), grids, scene, placements: placements.into() }
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Every mesh that is drawn in this pose.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// The box round this pose; `None` if nothing is drawn.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Whether any triangle of this pose is finite and has an area.
    #[cfg(feature = "native")]
    pub(crate) fn has_surface(&self) -> bool {
        self.placements.iter().any(|placement| {
            let (positions, _) = self.scene.posed_vertices(placement);
            self.scene.meshes[placement.mesh].triangles.iter().any(|triangle| {
                let [a, b, c] = triangle
                    .map(|vertex| placement.world_from_mesh.transform_point3(positions[vertex as usize].into()));
                (b - a).cross(c - a).length().is_normal()
            })
        })
    }
}

/// Names the vertices that a placement draws: all rigid placements of a mesh share them, and a deformed one has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub mesh: usize,
    pub deformed_by_node: Option<usize>,
}

impl Shape {
    pub fn of(placement: &Placement) -> Self {
        Self { mesh: placement.mesh, deformed_by_node: placement.deformation.as_ref().map(|_| placement.node) }
    }
}
