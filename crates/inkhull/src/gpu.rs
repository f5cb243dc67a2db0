//! Finds a graphics device.

use std::sync::{Arc, Mutex};

/// A device and its queue, within WebGL2's features but with the adapter's own sizes.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter that the device is on.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    first_fault: Arc<Mutex<Option<String>>>,
}

/// Why there is no device to draw with.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No driver offers an adapter.
    #[error("no graphics adapter was found")]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    /// The adapter gave no device.
    #[error("the graphics adapter cannot be used: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
}

impl GpuError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        "install a Vulkan, Metal, DirectX 12 or OpenGL driver; without a GPU, Mesa's software one will do \
         (on Debian or Ubuntu: apt install mesa-vulkan-drivers)"
    }
}

impl Gpu {
    /// Opens a device on an adapter of `instance`: one that can show `surface`, if that is given.
    ///
    /// # Errors
    /// If there is no such adapter, or it gives no device.
    pub async fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, GpuError> {
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() })
            .await?;
        let required_limits = wgpu::Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits())
        };
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let descriptor =
            wgpu::DeviceDescriptor { label: Some("inkhull"), required_limits, memory_hints, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        // wgpu's own handler panics.
        let first_fault = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&first_fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut slot) = slot.lock() {
                slot.get_or_insert_with(|| error.to_string());
            }
        }));
        Ok(Self { adapter, device, queue, first_fault })
    }

    /// Opens a device that needs no window. `WGPU_BACKEND` may name the back ends to try.
    ///
    /// # Errors
    /// If the machine has no adapter, not even a software one.
    #[cfg(feature = "native")]
    pub fn headless() -> Result<Self, GpuError> {
        let open = |backends| {
            let descriptor = wgpu::InstanceDescriptor {
                backends,
                ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
            };
            pollster::block_on(Self::new(&wgpu::Instance::new(descriptor), None))
        };
        // Starting OpenGL takes as long as drawing a picture, so it waits until the others have failed.
        match wgpu::Backends::from_env() {
            Some(backends) => open(backends),
            None => open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::GL)),
        }
    }

    /// The first error that the device has reported since the last call.
    pub(crate) fn check(&self) -> Result<(), crate::RenderError> {
        let fault = self.first_fault.lock().ok().and_then(|mut slot| slot.take());
        fault.map_or(Ok(()), |fault| Err(crate::RenderError::Device(fault)))
    }

    pub(crate) fn texture(&self, label: &str, size_px: glam::UVec2, options: TextureOptions) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
            mip_level_count: options.levels,
            sample_count: options.samples,
            dimension: wgpu::TextureDimension::D2,
            format: options.format,
            usage: options.usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// A buffer that holds `contents`, and can be written again.
    pub(crate) fn buffer<T: bytemuck::Pod>(
        &self,
        label: &str,
        contents: &[T],
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, crate::RenderError> {
        let (size, limit) = (size_of_val(contents) as u64, self.device.limits().max_buffer_size);
        if size > limit {
            return Err(crate::RenderError::MeshTooLarge { needed: size, limit });
        }
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        Ok(buffer)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TextureOptions {
    pub format: wgpu::TextureFormat,
    pub usage: wgpu::TextureUsages,
    pub samples: u32,
    pub levels: u32,
}
