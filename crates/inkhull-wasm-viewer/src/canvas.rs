//! [`live::Screen`] on a canvas.

use inkhull::live;
use wasm_bindgen::prelude::*;

use crate::view::Still;

/// A canvas with its device.
#[wasm_bindgen]
pub struct Screen(live::Screen);

#[wasm_bindgen]
impl Screen {
    /// Opens a device on a canvas that has no context yet.
    ///
    /// # Errors
    /// If the browser gives none.
    pub async fn open(canvas: wgpu::web_sys::HtmlCanvasElement) -> Result<Screen, JsError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // WebGL cannot wait on a fence, and keeps its commands in order without one.
        descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
        let screen = live::Screen::new(&wgpu::Instance::new(descriptor), wgpu::SurfaceTarget::Canvas(canvas)).await;
        screen.map(Self).map_err(|error| JsError::new(&error.to_string()))
    }

    /// The `GPUDevice`, on WebGPU.
    pub fn device(&self) -> JsValue {
        #[cfg(feature = "webgpu")]
        if let Some(device) = self.0.gpu().device.as_webgpu() {
            return device.into();
        }
        JsValue::UNDEFINED
    }

    /// The longest side that a frame may have.
    #[wasm_bindgen(js_name = maxSidePx)]
    pub fn max_side_px(&self) -> u32 {
        self.0.max_side_px()
    }

    /// Sizes the canvas to a frame and draws it, and says whether it did.
    ///
    /// # Errors
    /// If the frame cannot be drawn.
    pub fn show(&mut self, still: Still) -> Result<bool, JsError> {
        self.0.show(&still.0).map_err(|error| crate::failure(&error, error.help()))
    }
}
