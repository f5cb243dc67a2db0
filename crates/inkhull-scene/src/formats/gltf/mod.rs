//! glTF 2.0, as `.gltf` or `.glb`, and VRM.
//!
//! Every index and length in the document is checked where it is used, so a damaged file gives an error.

mod accessor;
mod clips;
mod container;
mod data;
#[cfg(feature = "draco")]
mod draco;
mod json;
mod materials;
mod meshes;
mod nodes;
mod schema;
pub(crate) mod source;

use self::data::Data;
use self::nodes::Tree;
use self::schema::Document;
use crate::error::Result;
use crate::images::{self, Encoded};
use crate::load::Context;
use crate::{Scene, limits, parallel};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let (document, binary_chunk) = container::open(bytes)?;
    let document = &document;
    let mut tree = Tree::read(document)?;
    let mut shown_meshes: Vec<_> = tree.nodes.iter().filter_map(|node| node.mesh).collect();
    inkhull_core::sort::sort_by(&mut shown_meshes, Ord::cmp);
    shown_meshes.dedup();

    let materials = document.materials.iter().map(|json| materials::read(document, json, context));
    let mut materials = materials.collect::<Result<Vec<_>>>()?;
    let used_images = materials::used_images(document, &shown_meshes, &materials);
    let buffers = data::read_buffers(document, binary_chunk, context)?;
    let mut encoded = read_image_files(document, &used_images, context)?;
    context.check_side_files()?;

    let data = &Data::new(document, buffers, context.budget);
    tree.read_instances(data)?;
    check_declared_triangles(data, &tree)?;
    for (index, image) in document.images.iter().enumerate().filter(|(index, _)| used_images[*index]) {
        if let Some(view) = image.buffer_view {
            encoded[index] = Some(Encoded { label: materials::image_label(index), bytes: data.view(view)?.into() });
        }
    }
    let images = images::keep_used(images::decode_all(&encoded, context)?, &mut materials);

    let mut meshes = parallel::try_map(&shown_meshes, |&index| meshes::read(data, index))?;
    meshes.retain(|mesh| !mesh.triangles.is_empty());
    let skins = tree.read_skins(data)?;
    tree.attach(data, &meshes, &skins)?;
    let clips = document.animations.iter().map(|json| clips::read(data, json, &tree)).collect::<Result<_>>()?;

    Ok(Scene { meshes, materials, images, nodes: tree.nodes, skins, clips, ..Scene::default() })
}

/// For each image, its bytes if it is `used` and has a URI.
fn read_image_files<'a>(document: &Document, used: &[bool], context: &mut Context) -> Result<Vec<Option<Encoded<'a>>>> {
    let read = |(index, image): (usize, &schema::Image)| match &image.uri {
        Some(uri) if used[index] => materials::read_image_uri(index, uri, context),
        _ => Ok(None),
    };
    document.images.iter().enumerate().map(read).collect()
}

fn check_declared_triangles(data: &Data, tree: &Tree) -> Result<()> {
    let by_mesh = data.document.meshes.iter().map(|mesh| meshes::declared_triangles(data, &mesh.primitives));
    let by_mesh = by_mesh.collect::<Result<Vec<_>>>()?;
    let drawn =
        tree.nodes.iter().filter_map(|node| Some(by_mesh[node.mesh?].saturating_mul(node.copies().len() as u64)));
    limits::check_triangles(drawn.fold(0, u64::saturating_add))
}
