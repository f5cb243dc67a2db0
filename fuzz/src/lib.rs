//! What every fuzz target does with its input.

use inkhull_scene::{PoseOptions, SideFileError, SideFileKind, SideFiles, load_bytes};

/// Serves the model's own bytes as every side file, so that one input also reaches the MTL reader and the buffers.
struct Echo<'a>(&'a [u8]);

impl SideFiles for Echo<'_> {
    fn read(&self, _: &str, _: SideFileKind) -> Result<Vec<u8>, SideFileError> {
        Ok(self.0.to_vec())
    }
}

/// Loads and poses a model. Any error is fine; a panic, a hang or a huge allocation is a finding.
pub fn exercise(name: &str, bytes: &[u8]) {
    let Ok(scene) = load_bytes(name, bytes, &Echo(bytes)) else { return };
    let clip = scene.clips.first().map(|_| "0".to_owned());
    let placements = scene.pose(&PoseOptions { clip, time_s: 0.5, ..PoseOptions::default() });
    scene.bounds(&placements.expect("a scene can be posed by its own first clip"));
    for mesh in &scene.meshes {
        assert_eq!(mesh.normals.len(), mesh.positions.len());
        assert!(mesh.weld_keys().is_none_or(|keys| keys.len() == mesh.positions.len()));
    }
}
