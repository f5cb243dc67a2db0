use crate::MAX_SIDE_PX;

/// Why a model could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The picture has no area, or is over the limit.
    #[error("the picture would be {0} x {1} px, and each side must be from 1 to {MAX_SIDE_PX}")]
    Size(u32, u32),
    /// There is nothing to point a camera at.
    #[error("it has no visible triangle with an area and finite coordinates")]
    NothingToDraw,
    /// The camera cannot see.
    #[error("the camera stands on its own target, or its field of view is not between 0 and 180 degrees")]
    Camera,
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
            Self::Size(..) => "ask for another size",
            Self::NothingToDraw | Self::Mesh(_) => "check what is hidden, or export the model again",
            Self::Camera => "move the eye away from the target",
            Self::MeshTooLarge { .. } | Self::Outlines(_) => "simplify the model, or split it into several meshes",
            Self::Device(_) => "try a smaller picture or model, or update the graphics driver",
        }
    }
}
