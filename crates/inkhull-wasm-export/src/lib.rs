//! The playground's downloads: the view as an SVG drawing, or the model with its outline baked in.

mod attributes;

use std::fmt::Display;

use inkhull_export::glam::{DVec3, UVec2};
use inkhull_export::{BakeError, BakeOptions, Drawing, DrawingOptions, bake};
use inkhull_scene::{Framing, LoadError, LoadErrorKind, MemoryFiles, load_bytes};
use wasm_bindgen::prelude::*;

use attributes::Attributes;

/// One model to export. A try that gives nothing wants side files first.
#[wasm_bindgen]
pub struct Export {
    name: String,
    bytes: Vec<u8>,
    files: MemoryFiles,
    attributes: Attributes,
    size_px: UVec2,
    wanted_files: Vec<String>,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl Export {
    /// `attributes` has each of the element's, followed by its value.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, bytes: Vec<u8>, attributes: Vec<String>, width_px: u32, height_px: u32) -> Self {
        let (files, size_px) = (MemoryFiles::on_demand(), UVec2::new(width_px, height_px));
        let attributes = Attributes(attributes);
        Self { name, bytes, files, attributes, size_px, wanted_files: Vec::new(), warnings: Vec::new() }
    }

    /// An SVG file. `camera` has the eye, the target and the field of view.
    ///
    /// # Errors
    /// If the model cannot be loaded or drawn.
    pub fn draw(&mut self, camera: &[f64], time_s: f64) -> Result<Option<Vec<u8>>, JsError> {
        let mut scene = match load_bytes(&self.name, &self.bytes, &self.files) {
            Ok(scene) => scene,
            Err(error) => return self.wait_for_files(&error),
        };
        let mut options = DrawingOptions { size_px: self.size_px, ..self.attributes.drawing() };
        let (eye, target) = (DVec3::from_slice(camera), DVec3::from_slice(&camera[3..]));
        (options.shot.framing, options.shot.fov_deg) = (Framing::Fixed { eye, target: Some(target) }, camera[6]);
        let pose = self.attributes.pose(&mut scene, time_s);
        scene.separate_parts(options.parts.iter().map(|(name, _)| name));
        // The element shows the whole model at rest if it cannot pose it.
        let placements = scene.pose(&pose).unwrap_or_else(|_| scene.placements());
        let drawing = Drawing::new(&scene, &placements, &options);
        let drawing = drawing.map_err(|error| self.cannot("draw", &error, error.help()))?;
        let svg = drawing.to_string();
        self.warnings = drawing.warnings;
        Ok(Some(svg.into_bytes()))
    }

    /// A binary glTF file. A width in pixels is that of the element's size at the default framing.
    ///
    /// # Errors
    /// If the model cannot be loaded or baked.
    pub fn bake(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        let style = self.attributes.style();
        let options = BakeOptions { width: style.width, size_px: self.size_px, color: style.color, normals: None };
        match bake(&self.name, &self.bytes, &self.files, &options) {
            Ok(baked) => {
                self.warnings = baked.warnings;
                Ok(Some(baked.glb))
            }
            Err(BakeError::Load(error)) => self.wait_for_files(&error),
            Err(error) => Err(self.cannot("bake", &error, error.help())),
        }
    }

    /// What the user should know about the file that was made.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    /// The side files to supply, relative to the model's folder.
    #[wasm_bindgen(js_name = wantedFiles)]
    pub fn wanted_files(&self) -> Vec<String> {
        self.wanted_files.clone()
    }

    /// Supplies a side file, or says that there is none.
    #[wasm_bindgen(js_name = supplyFile)]
    pub fn supply_file(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.files.insert(path, bytes);
    }

    fn wait_for_files(&mut self, error: &LoadError) -> Result<Option<Vec<u8>>, JsError> {
        if !matches!(error.kind(), LoadErrorKind::Pending) {
            return Err(JsError::new(&format!("{error}\n{}", error.help())));
        }
        self.wanted_files = error.wanted().to_vec();
        Ok(None)
    }

    fn cannot(&self, verb: &str, cause: &dyn Display, help: &str) -> JsError {
        JsError::new(&format!("cannot {verb} {:?}: {cause}\n{help}", self.name))
    }
}
