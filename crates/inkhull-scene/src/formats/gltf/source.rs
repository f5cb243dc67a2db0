//! A glTF file as it is stored, for a program that adds to it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::data::{self, Data, Uri};
use super::schema::{Document, Primitive};
use super::{container, meshes};
use crate::error::{Fault, Result, quote};
use crate::load::{Context, with_context};
use crate::{LoadError, SideFileKind, SideFiles, text};

/// A glTF or VRM file with all of its side files, and its meshes decoded. Lists have the document's own indices.
#[derive(Clone, Debug)]
pub struct GltfSource<'a> {
    /// The document.
    pub json: Cow<'a, str>,
    /// The binary chunk of a `.glb` file.
    pub binary: Option<&'a [u8]>,
    /// The chunks after that, with their headers.
    pub other_chunks: &'a [u8],
    /// For each buffer that has a URI, its bytes, if they are to be had.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// For each image that is a side file, its bytes, if they are to be had.
    pub images: Vec<Option<Vec<u8>>>,
    /// The primitives of each mesh, shown or not. Points and lines are empty.
    pub meshes: Vec<Vec<SourcePrimitive>>,
    /// The side files that are not to be had.
    pub warnings: Vec<String>,
}

/// A primitive's triangles, and the vertices that they use.
#[derive(Clone, Debug, Default)]
pub struct SourcePrimitive {
    /// The document's material.
    pub material: Option<usize>,
    /// Indices into `vertices`. Strips and fans are unrolled.
    pub triangles: Vec<[u32; 3]>,
    /// The place of each vertex in the primitive's accessors.
    pub vertices: Vec<u32>,
    /// The length of those accessors.
    pub accessor_length: usize,
    /// For `vertices`: `POSITION`, `NORMAL`, `TANGENT`, `TEXCOORD_0`, `_OUTLINE_WIDTH`, `JOINTS_n` and `WEIGHTS_n`.
    pub attributes: BTreeMap<String, Vec<Vec4>>,
    /// For each morph target, what it adds to the positions; or empty.
    pub targets: Vec<Vec<Vec3>>,
}

impl<'a> GltfSource<'a> {
    /// Reads a file of which [`load_bytes`](crate::load_bytes) makes a scene with source indices.
    ///
    /// # Errors
    /// As for `load_bytes`, but every mesh and image counts, whether it is shown or not.
    pub fn read(name: &str, bytes: &'a [u8], side_files: &dyn SideFiles) -> Result<Self, LoadError> {
        let (source, warnings) = with_context(name, side_files, |_, context| read(bytes, context))?;
        Ok(Self { warnings, ..source })
    }
}

fn read<'a>(bytes: &'a [u8], context: &mut Context) -> Result<GltfSource<'a>> {
    let (document, binary) = container::open(bytes)?;
    let (json, _, other_chunks) = container::split_chunks(bytes)?;
    let json = String::from_utf8_lossy(text::strip_bom(json));
    let viewed = data::read_buffers(&document, binary, context)?;

    let mut fetch = |uri: Uri, kind| match uri {
        Uri::Inline(bytes) => Some(bytes),
        Uri::Path(path) => {
            let file = context.side_file(&path, kind);
            file.inspect_err(|error| context.warn(format!("the side file {} {error}", quote(&path)))).ok()
        }
    };
    let mut buffers = Vec::new();
    for (buffer, viewed) in document.buffers.iter().zip(&viewed) {
        buffers.push(match &buffer.uri {
            Some(uri) if viewed.is_empty() => fetch(Uri::parse(uri)?, SideFileKind::Data),
            uri => uri.as_ref().map(|_| viewed.to_vec()),
        });
    }
    let mut images = Vec::new();
    for image in &document.images {
        let path = image.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
        images.push(path.map(Uri::parse).transpose()?.and_then(|path| fetch(path, SideFileKind::Image)));
    }
    context.check_side_files()?;

    let data = &Data::new(&document, viewed, context.budget);
    let read_mesh = |mesh: &super::schema::Mesh| mesh.primitives.iter().map(|it| read_primitive(data, it)).collect();
    let meshes = crate::parallel::try_map(&document.meshes, read_mesh)?;
    Ok(GltfSource { json, binary, other_chunks, buffers, images, meshes, warnings: Vec::new() })
}

fn read_primitive(data: &Data, json: &Primitive) -> Result<SourcePrimitive> {
    let Some(positions) = meshes::surface_positions(json) else { return Ok(SourcePrimitive::default()) };
    let Document { accessors, materials, .. } = data.document;
    json.material.map(|index| index.of(materials, "material")).transpose()?;
    let meshes::Unpacked { mut triangles, attributes: unpacked } = meshes::unpack(data, json, positions)?;
    let declared_length = positions.of(accessors, "accessor")?.count.get();
    let accessor_length = unpacked.get("POSITION").map_or(declared_length, |positions| positions.count);

    let corners = triangles.as_flattened().iter().map(|&vertex| vertex as usize);
    let Some((first, last)) = corners.clone().min().zip(corners.max()) else { return Ok(SourcePrimitive::default()) };
    if last >= accessor_length {
        return Err(Fault::invalid(format!("a primitive uses vertex {last}, but only {accessor_length} exist")));
    }
    let stretch = first..last + 1;
    data.budget.spend(stretch.len() as u64, size_of::<u32>())?;
    let (mut vertices, mut numbers) = (Vec::new(), vec![u32::MAX; stretch.len()]);
    for vertex in triangles.as_flattened_mut() {
        let number = &mut numbers[*vertex as usize - first];
        if *number == u32::MAX {
            *number = vertices.len() as u32;
            vertices.push(*vertex);
        }
        *vertex = *number;
    }

    let gather = |accessor: &_| -> Result<Vec<Vec4>> {
        let values = data.floats(accessor, stretch.clone(), [0.0; 4])?;
        Ok(vertices.iter().map(|&vertex| values[vertex as usize - first].into()).collect())
    };
    let mut attributes = BTreeMap::new();
    for (name, &index) in &json.attributes {
        let is_skin = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
        if is_skin || matches!(name.as_str(), "POSITION" | "NORMAL" | "TANGENT" | "TEXCOORD_0" | "_OUTLINE_WIDTH") {
            let values = match unpacked.get(name.as_str()) {
                Some(accessor) => gather(accessor)?,
                None => gather(&data.accessor(index, if index == positions { 0 } else { accessor_length })?)?,
            };
            attributes.insert(name.clone(), values);
        }
    }
    let mut targets = Vec::new();
    for target in &json.targets {
        let deltas = target.get("POSITION").map(|&index| gather(&data.accessor(index, accessor_length)?));
        targets.push(deltas.transpose()?.unwrap_or_default().into_iter().map(Vec4::truncate).collect());
    }
    let material = json.material.map(|index| index.get());
    Ok(SourcePrimitive { material, triangles, vertices, accessor_length, attributes, targets })
}
