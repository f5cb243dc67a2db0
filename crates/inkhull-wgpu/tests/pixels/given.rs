//! Tells the pass of an object by its joints, instances, planes, texture or buffer. The host and the oracle are given
//! the finished shape instead, so they share no arithmetic with the pass.

use inkhull_wgpu::glam::{Affine2, DVec4, Mat4, Vec2, Vec3Swizzles, uvec2};
use inkhull_wgpu::{CutOut, Instances, Item, MeshData, OutlineMesh, OutlinePass, PoseBuffer, Skin};
use wgpu::util::DeviceExt;

use crate::host::{COLOR_FORMAT, Object};
use crate::shapes::Shape;

const TEXTURE_PX: u32 = 1024;

#[derive(Clone, Default)]
pub struct Given {
    /// In place of the object's own.
    pub shape: Option<Shape>,
    /// For each vertex, the pull of the second of two joints.
    pub pulls: Vec<f32>,
    pub joints: Vec<Mat4>,
    /// Whether the object's own positions are then given as a pose.
    pub is_posed: bool,
    /// Or as a buffer.
    pub is_in_buffer: bool,
    pub instances: Option<Instances>,
    pub clip_planes: Vec<DVec4>,
    /// Whether the texture is solid at an x and y of the mesh, each from -1 to 1.
    pub is_solid: Option<fn(Vec2) -> bool>,
    pub width_scales: Vec<f32>,
}

pub fn texture(
    (device, queue): &(wgpu::Device, wgpu::Queue),
    format: wgpu::TextureFormat,
    is_solid: fn(Vec2) -> bool,
) -> wgpu::Texture {
    let place = |texel| (uvec2(texel % TEXTURE_PX, texel / TEXTURE_PX).as_vec2() + 0.5) / TEXTURE_PX as f32 * 2.0 - 1.0;
    let texels: Vec<u32> =
        (0..TEXTURE_PX * TEXTURE_PX).map(|texel| u32::from(is_solid(place(texel))) * u32::MAX).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: TEXTURE_PX, height: TEXTURE_PX, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    device.create_texture_with_data(queue, &descriptor, Default::default(), bytemuck::cast_slice(&texels))
}

impl Object {
    pub fn item(&self, gpu: &(wgpu::Device, wgpu::Queue), pass: &mut OutlinePass) -> Item<'_> {
        let (device, given) = (&gpu.0, &self.given);
        let shape = given.shape.as_ref().unwrap_or(&self.shape);
        let one_sided = self.is_one_sided.then_some(0..shape.triangles.len() as u32);
        let joints = vec![[0, 1, 0, 0]; given.pulls.len()];
        let weights: Vec<_> = given.pulls.iter().map(|&pull| [1.0 - pull, pull, 0.0, 0.0]).collect();
        let uvs: Vec<Vec2> = shape.positions.iter().map(|position| position.xy()).collect();
        let data = MeshData {
            one_sided: one_sided.as_slice(),
            skin: (!weights.is_empty()).then_some(Skin { joints: &joints, weights: &weights }),
            uvs: given.is_solid.map(|_| &uvs[..]),
            width_scales: Some(&given.width_scales[..]).filter(|scales| !scales.is_empty()),
            ..shape.data()
        };
        let mesh = pass.add_mesh(OutlineMesh::new(&data).unwrap());
        if given.is_posed {
            pass.set_pose(mesh, &self.shape.positions, None).unwrap();
        }
        if given.is_in_buffer {
            let padded = self.shape.positions.iter().map(|position| [9.0, position.x, position.y, position.z, 9.0]);
            let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&padded.collect::<Vec<[f32; 5]>>()),
                usage: wgpu::BufferUsages::VERTEX,
            });
            pass.set_pose_buffer(mesh, PoseBuffer { buffer, offset_bytes: 4, stride_bytes: 20 }).unwrap();
        }
        let cut_out = given.is_solid.map(|is_solid| {
            let cut_out = CutOut {
                texture: &texture(gpu, COLOR_FORMAT, is_solid),
                sampler: &device.create_sampler(&Default::default()),
                texture_from_uv: Affine2::from_scale_angle_translation(Vec2::splat(0.5), 0.0, Vec2::splat(0.5)),
                cutoff: 0.5,
            };
            pass.add_cut_out(device, &cut_out).unwrap()
        });
        Item {
            group: self.group,
            joints: &given.joints,
            instances: given.instances.as_ref(),
            clip_planes: &given.clip_planes,
            cut_out,
            ..Item::new(mesh, self.world_from_mesh, &self.style)
        }
    }
}
