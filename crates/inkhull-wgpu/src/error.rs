//! A host's mistakes.

use inkhull_core::PlanError;

/// Why a call of an [`OutlinePass`](crate::OutlinePass) was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PassError {
    /// An item, a mesh or the view is at fault.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// Something outgrows the device.
    #[error("the outlines need a size of {needed} for their {what}, and this device allows {limit}")]
    TooLarge {
        /// What is too large.
        what: &'static str,
        /// Its size.
        needed: u64,
        /// The device's limit.
        limit: u64,
    },
    /// An item's cut-out was removed, or belongs to another pass.
    #[error("the cut-out has been removed, or was never added")]
    UnknownCutOut,
    /// An item has a cut-out, and its mesh was given no texture coordinates.
    #[error("a mesh needs texture coordinates to be cut out")]
    NoUvs,
    /// A cut-out's texture cannot be sampled.
    #[error("a cut-out's texture must {0}")]
    Texture(&'static str),
    /// A host's vertex buffer cannot be read.
    #[error("a pose's buffer must {0}")]
    Buffer(&'static str),
}

impl PassError {
    pub(crate) fn check(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::TooLarge { what, needed, limit }) } else { Ok(()) }
    }
}
