use crate::ShotError;

/// Why a model could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The size, the camera or what is shown leaves nothing to see.
    #[error(transparent)]
    Shot(#[from] ShotError),
    /// A mesh does not fit in one of the device's buffers.
    #[error("a mesh needs a buffer of {needed} bytes, and this device allows {limit}")]
    MeshTooLarge {
        /// The buffer's size.
        needed: u64,
        /// The device's limit.
        limit: u64,
    },
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] inkhull_wgpu::MeshError),
    /// The outline pass refused the frame.
    #[error(transparent)]
    Outlines(#[from] inkhull_wgpu::PassError),
    /// The device failed.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl RenderError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Shot(error) => error.help(),
            Self::Mesh(_) => "export the model again",
            Self::MeshTooLarge { .. } | Self::Outlines(_) => "simplify the model, or split it into several meshes",
            Self::Device(_) => "try a smaller picture or model, or update the graphics driver",
        }
    }
}
