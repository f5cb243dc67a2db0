//! What a live camera must keep in the picture: one pose, a whole clip, or a whole turn of either.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DMat4, DVec2, DVec3, Vec3Swizzles};
use inkhull_scene::{Mesh, Placement, PoseOptions, Scene};

use crate::{Camera, Framing, Look, Model, Shot, UpAxis};

const POSES_PER_CLIP: u32 = 12;
/// A turning model is stood in for by a stack of this many drums, each with this many sides.
const DRUMS: usize = 64;
const DRUM_SIDES: u32 = 48;

#[derive(Debug)]
pub(super) struct Subject {
    scene: Arc<Scene>,
    placements: Vec<Placement>,
    centre: DVec3,
}

impl Subject {
    /// The model as it stands, or else all through a clip of `duration_s`; `None` if it has no finite vertex.
    pub fn new(model: &Model, pose: &PoseOptions, duration_s: Option<f64>) -> Option<Self> {
        let scene = Arc::clone(&model.scene);
        let Some(duration_s) = duration_s else {
            return Some(Self { scene, placements: model.placements().to_vec(), centre: model.bounds()?.center() });
        };
        let times_s = (0..=POSES_PER_CLIP).map(|step| duration_s * f64::from(step) / f64::from(POSES_PER_CLIP));
        let poses = times_s.filter_map(|time_s| scene.pose(&PoseOptions { time_s, ..pose.clone() }).ok());
        let placements: Vec<_> = poses.flatten().collect();
        Some(Self { centre: scene.bounds(&placements)?.center(), scene, placements })
    }

    /// The shape that this sweeps out as it turns about its centre.
    pub fn revolved(self, up: UpAxis) -> Self {
        let Some(bounds) = self.scene.bounds(&self.placements) else { return self };
        let world_from_upright = DMat4::from_translation(self.centre) * DMat4::from_mat3(up.frame());
        let height = bounds.size().dot(up.frame().y_axis);
        let mut radii = [None::<f64>; DRUMS];
        for placement in &self.placements {
            let upright_from_mesh = world_from_upright.inverse() * placement.world_from_mesh;
            let (positions, _) = self.scene.posed_vertices(placement);
            for &vertex in self.scene.meshes[placement.mesh].triangles.as_flattened() {
                let point = upright_from_mesh.transform_point3(positions[vertex as usize].as_dvec3());
                if point.is_finite() {
                    let radius = &mut radii[(((point.y / height + 0.5) * DRUMS as f64) as usize).min(DRUMS - 1)];
                    *radius = Some(point.xz().length().max(radius.unwrap_or(0.0)));
                }
            }
        }

        let mut mesh = Mesh::default();
        for (drum, radius) in radii.into_iter().enumerate().filter_map(|(drum, radius)| Some((drum, radius?))) {
            for side in 0..DRUM_SIDES {
                let flat = DVec2::from_angle(TAU * f64::from(side) / f64::from(DRUM_SIDES)) * radius;
                let corner = |level: usize| DVec3::new(flat.x, (level as f64 / DRUMS as f64 - 0.5) * height, flat.y);
                let first = mesh.positions.len() as u32;
                mesh.positions.extend([drum, drum + 1].map(|level| corner(level).as_vec3()));
                mesh.triangles.push([first, first + 1, first + 1]);
            }
        }
        Self {
            scene: Arc::new(Scene { meshes: vec![mesh], up, ..Scene::default() }),
            placements: vec![Placement { world_from_mesh: world_from_upright, ..Placement::default() }],
            centre: self.centre,
        }
    }

    /// Where the camera starts, and the point that it circles.
    pub fn home(&self, shot: &Shot, look: &Look, size_css_px: DVec2) -> Option<(Camera, DVec3)> {
        let camera = shot.camera(&self.scene, &self.placements, size_css_px, look.reach(size_css_px.y))?;
        Some((camera, if matches!(shot.framing, Framing::Fixed { .. }) { camera.target } else { self.centre }))
    }
}
