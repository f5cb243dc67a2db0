//! Names the flag that does not suit a model.

use std::path::Path;

use inkhull::{Look, Model, PartStyle, PoseError};

use crate::failure::Failure;

/// The model from `path`, if it could be posed and has the parts that have styles.
pub fn checked(path: &Path, look: &Look, posed: Result<Model, PoseError>) -> Result<Model, Failure> {
    let help = "`inkhull inspect` lists its nodes and clips";
    let model = posed.map_err(|error| Failure::usage(format!("cannot pose {path:?}: {error}"), help))?;
    let known = look.parts.iter().filter_map(PartStyle::name).try_for_each(|name| model.scene().check_name(name));
    known.map_err(|error| Failure::usage(format!("cannot apply --parts to {path:?}: {error}"), help))?;
    Ok(model)
}
