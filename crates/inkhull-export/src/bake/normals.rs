//! Stores one smooth normal for each welded vertex, for an engine that extrudes in its own shader.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use inkhull_scene::{GltfSource, Scene, SourcePrimitive};

use super::document::{Document, FLOAT, Object, Raw};
use super::surface::Surface;
use super::{Added, BakeError, NormalStore};

/// The vertices of the primitives that have the same accessors.
#[derive(Default)]
struct Block<'a> {
    /// Each by its mesh and its place there.
    users: Vec<(usize, usize, &'a SourcePrimitive)>,
    outline_normals: Vec<Vec3>,
}

/// Returns what was added, and to how many meshes.
pub(super) fn add(
    document: &mut Document,
    source: &GltfSource,
    scene: &Scene,
    store: NormalStore,
    warnings: &mut Vec<String>,
) -> Result<(Added, usize), BakeError> {
    let (mut blocks, mut mesh_count) = (BTreeMap::<(String, usize), Block>::new(), 0);
    // One set for the whole model, so that one shader serves it. The first is left for textures.
    let mut uv_set = 1;
    for (mesh, primitives) in source.meshes.iter().enumerate() {
        let topology = Surface::new(primitives.iter().collect(), &scene.materials)?.topology;
        let (normals, mut ids) = (topology.outline_normals(), topology.weld().ids.iter());
        mesh_count += usize::from(topology.face_count() > 0);
        for (place, primitive) in primitives.iter().enumerate().filter(|(_, it)| !it.vertices.is_empty()) {
            let attributes: Object = document.primitives[mesh][place].get("attributes")?;
            uv_set = uv_set.max(attributes.0.keys().filter(|name| name.starts_with("TEXCOORD_")).count());
            let block = blocks.entry((serde_json::to_string(&attributes)?, primitive.accessor_length)).or_default();
            block.users.push((mesh, place, primitive));
            block.outline_normals.resize(primitive.accessor_length, Vec3::Z);
            for (&vertex, &id) in primitive.vertices.iter().zip(&mut ids) {
                block.outline_normals[vertex as usize] = normals[id as usize].normalize_or(Vec3::Z);
            }
        }
    }
    if mesh_count == 0 {
        return Err(BakeError::NoSurface);
    }

    let attribute = match store {
        NormalStore::Attribute => "_OUTLINE_NORMAL".to_owned(),
        NormalStore::Uv => format!("TEXCOORD_{uv_set}"),
    };
    let lacks = |name: &str| blocks.values().any(|block| !block.users[0].2.attributes.contains_key(name));
    for name in ["NORMAL", "TANGENT"].into_iter().filter(|name| store == NormalStore::Uv && lacks(name)) {
        warnings.push(format!("tangent space needs {name}, which is added where it was missing; import it as it is"));
    }
    let mut has_miscounted = false;
    for block in blocks.values() {
        let added = match store {
            NormalStore::Uv => block.add_in_tangent_space(document, uv_set),
            NormalStore::Attribute => {
                vec![(attribute.clone(), document.add_attribute(&block.outline_normals, FLOAT, "VEC3"))]
            }
        };
        for &(mesh, place, _) in &block.users {
            let primitive = &mut document.primitives[mesh][place];
            let mut attributes: Object = primitive.get("attributes")?;
            for accessor in attributes.0.keys().map(|name| attributes.get::<f64>(name)) {
                has_miscounted |=
                    correct_count(&mut document.accessors, accessor? as usize, block.outline_normals.len())?;
            }
            for (name, accessor) in &added {
                if *name == attribute || !attributes.0.contains_key(name) {
                    attributes.set(name, accessor);
                }
            }
            primitive.set("attributes", attributes);
        }
    }
    let miscounted = "a compressed mesh has other vertex counts than the file declares; they are corrected";
    warnings.extend(has_miscounted.then(|| miscounted.to_owned()));
    Ok((Added::Normals { attribute }, mesh_count))
}

/// Old Draco encoders declare the count from before they split vertices, and a new attribute must fit both.
fn correct_count(accessors: &mut [Raw], index: usize, count: usize) -> serde_json::Result<bool> {
    let Some(raw) = accessors.get_mut(index) else { return Ok(false) };
    let mut accessor: Object = serde_json::from_str(raw.get())?;
    let is_wrong = !accessor.0.contains_key("bufferView") && accessor.get::<f64>("count")? as usize != count;
    if is_wrong {
        accessor.set("count", count);
        *raw = serde_json::value::to_raw_value(&accessor)?;
    }
    Ok(is_wrong)
}

impl Block<'_> {
    /// Returns the attributes that the primitives should have. Sets of UVs may have no gaps, so all are named.
    fn add_in_tangent_space(&self, document: &mut Document, uv_set: usize) -> Vec<(String, usize)> {
        let mut added = Vec::new();
        let (own_normals, own_tangents) = self.own_frames();
        let given = self.attribute("NORMAL");
        let normals = given.as_ref().map_or(own_normals, |given| given.iter().map(|normal| normal.xyz()).collect());
        let normals: Vec<Vec3> = normals.into_iter().map(|normal| normal.normalize_or(Vec3::Z)).collect();
        if given.is_none() {
            added.push(("NORMAL".to_owned(), document.add_attribute(&normals, FLOAT, "VEC3")));
        }
        let square_to = |normal: Vec3, along: Vec3| {
            let square = along.normalize_or_zero().reject_from_normalized(normal);
            if square.length() > 1e-3 { square.normalize() } else { normal.any_orthonormal_vector() }
        };
        let tangents = self.attribute("TANGENT").unwrap_or_else(|| {
            let tangent = |(&normal, [along_u, along_v]): (&Vec3, [Vec3; 2])| {
                let tangent = square_to(normal, along_u);
                // In glTF v runs down the image, and the bitangent up it.
                tangent.extend(if normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 })
            };
            let tangents: Vec<Vec4> = normals.iter().zip(own_tangents).map(tangent).collect();
            added.push(("TANGENT".to_owned(), document.add_attribute(&tangents, FLOAT, "VEC4")));
            tangents
        });
        let encode = |((&normal, tangent), outline): ((&Vec3, Vec4), &Vec3)| {
            let along = square_to(normal, tangent.xyz());
            let bitangent = normal.cross(along) * 1.0_f32.copysign(tangent.w);
            octahedral(Vec3::new(outline.dot(along), outline.dot(bitangent), outline.dot(normal)))
        };
        let uvs: Vec<Vec2> = normals.iter().zip(tangents).zip(&self.outline_normals).map(encode).collect();
        let accessor = document.add_attribute(&uvs, FLOAT, "VEC2");
        added.extend((0..=uv_set).map(|set| (format!("TEXCOORD_{set}"), accessor)));
        added
    }

    fn attribute(&self, name: &str) -> Option<Vec<Vec4>> {
        let mut values = vec![Vec4::ZERO; self.outline_normals.len()];
        for (.., primitive) in &self.users {
            for (&vertex, &value) in primitive.vertices.iter().zip(primitive.attributes.get(name)?) {
                values[vertex as usize] = value;
            }
        }
        Some(values)
    }

    /// For each vertex, sums over its own faces: of their normals, and of the directions in which u and v grow.
    fn own_frames(&self) -> (Vec<Vec3>, Vec<[Vec3; 2]>) {
        let count = self.outline_normals.len();
        let (mut normals, mut tangents) = (vec![Vec3::ZERO; count], vec![[Vec3::ZERO; 2]; count]);
        for (.., primitive) in &self.users {
            let lists = ["POSITION", "TEXCOORD_0"].map(|name| primitive.attributes.get(name));
            for triangle in &primitive.triangles {
                let [[ab, ac], [uv_ab, uv_ac]] = lists.map(|list| {
                    let [a, b, c] = triangle.map(|vertex| list.map_or(Vec3::ZERO, |list| list[vertex as usize].xyz()));
                    [b - a, c - a]
                });
                let sign = uv_ab.xy().perp_dot(uv_ac.xy()).signum();
                let [along_u, along_v] = [ab * uv_ac.y - ac * uv_ab.y, ac * uv_ab.x - ab * uv_ac.x]
                    .map(|direction| (direction * sign).normalize_or_zero());
                for vertex in triangle.map(|vertex| primitive.vertices[vertex as usize] as usize) {
                    normals[vertex] += ab.cross(ac).normalize_or_zero();
                    tangents[vertex] = [tangents[vertex][0] + along_u, tangents[vertex][1] + along_v];
                }
            }
        }
        (normals, tangents)
    }
}

/// A unit vector as a point of the unit square (Cigolle et al., "A Survey of Efficient Representations for
/// Independent Unit Vectors", 2014).
fn octahedral(unit: Vec3) -> Vec2 {
    let point = unit.xy() / unit.abs().element_sum();
    let folded = if unit.z < 0.0 { (1.0 - Vec2::new(point.y, point.x).abs()).copysign(point) } else { point };
    folded * 0.5 + 0.5
}
