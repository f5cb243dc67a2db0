//! Materials and their textures on the device.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Affine2, UVec2, Vec4};
use inkhull_scene::{AlphaMode, Image, Material, Scene, Texture, Wrap};

use crate::gpu::TextureOptions;
use crate::{Gpu, RenderError};

#[derive(Debug, Default)]
pub(super) struct Materials {
    groups: HashMap<Option<usize>, wgpu::BindGroup>,
    /// `None` is one white texel.
    images: HashMap<Option<usize>, wgpu::TextureView>,
}

impl Materials {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        scene: &Scene,
        index: Option<usize>,
    ) -> Result<wgpu::BindGroup, RenderError> {
        if let Some(group) = self.groups.get(&index) {
            return Ok(group.clone());
        }
        let plain = Material::default();
        let material = index.map_or(&plain, |index| &scene.materials[index]);
        let uniforms = gpu.buffer("inkhull material", &uniforms_of(material), wgpu::BufferUsages::UNIFORM)?;
        let textures = [material.base_texture, material.emission_texture].map(|it| self.texture(gpu, scene, it));
        let resources = textures.iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let resources = std::iter::once(uniforms.as_entire_binding()).chain(resources);
        let entries: Vec<_> =
            resources.zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("inkhull material"),
            layout,
            entries: &entries,
        });
        self.groups.insert(index, group.clone());
        Ok(group)
    }

    pub fn texture(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        texture: Option<Texture>,
    ) -> (wgpu::TextureView, wgpu::Sampler) {
        let white = Image { width_px: 1, height_px: 1, rgba: vec![u8::MAX; 4] };
        let image = texture.map(|texture| texture.image);
        let make = || upload(gpu, image.map_or(&white, |index| &scene.images[index]));
        (self.images.entry(image).or_insert_with(make).clone(), sampler(&gpu.device, texture))
    }
}

/// The `Material` of `surface.wgsl`.
fn uniforms_of(material: &Material) -> [Vec4; 6] {
    let rows = |texture: Option<Texture>| {
        let matrix = glam::Mat3::from(texture.map_or(Affine2::IDENTITY, |texture| texture.image_from_uv));
        [0, 1].map(|row| matrix.row(row).extend(0.0))
    };
    let ([base_u, base_v], [emission_u, emission_v]) = (rows(material.base_texture), rows(material.emission_texture));
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
    [material.base_color, material.emission.extend(cutoff), base_u, base_v, emission_u, emission_v]
}

fn sampler(device: &wgpu::Device, texture: Option<Texture>) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] =
        texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap).map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
    let is_nearest = texture.is_some_and(|texture| texture.nearest);
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("inkhull texture"),
        address_mode_u,
        address_mode_v,
        mag_filter: if is_nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Uploads an image with its mipmaps, from the largest level that the device takes.
fn upload(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let full = (UVec2::new(image.width_px, image.height_px), Cow::Borrowed(image.rgba.as_chunks().0));
    let halved = |(size_px, texels): &(UVec2, Cow<[[u8; 4]]>)| {
        let half_px = (size_px / 2).max(UVec2::ONE);
        (half_px != *size_px).then(|| (half_px, Cow::Owned(halve(texels, *size_px, half_px))))
    };
    let limit_px = gpu.device.limits().max_texture_dimension_2d;
    let levels: Vec<_> =
        std::iter::successors(Some(full), halved).filter(|(size_px, _)| size_px.max_element() <= limit_px).collect();
    let options = TextureOptions {
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        samples: 1,
        levels: levels.len() as u32,
    };
    let view = gpu.texture("inkhull texture", levels[0].0, options);
    for ((size_px, texels), mip_level) in levels.iter().zip(0..) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() },
            texels.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size_px.x * 4), rows_per_image: None },
            wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
        );
    }
    view
}

fn halve(texels: &[[u8; 4]], size_px: UVec2, half_px: UVec2) -> Vec<[u8; 4]> {
    let (width, height) = (size_px.x as usize, size_px.y as usize);
    let mut halved = Vec::with_capacity(half_px.element_product() as usize);
    for y in 0..half_px.y as usize {
        let rows = [2 * y, (2 * y + 1).min(height - 1)].map(|y| &texels[y * width..][..width]);
        halved.extend((0..half_px.x as usize).map(|x| {
            let [left, right] = [2 * x, (2 * x + 1).min(width - 1)];
            let block = [rows[0][left], rows[0][right], rows[1][left], rows[1][right]];
            std::array::from_fn(|channel| {
                ((block.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4) as u8
            })
        }));
    }
    halved
}
