//! PLY: text or binary, with polygons or triangle strips, and colours on vertices or faces.

mod body;
mod header;

use glam::{DVec3, Vec2};

use self::body::{Body, Row};
use self::header::{Element, Header, Scalar};
use crate::build::{self, Corners, Triangulator, WHITE, channel_byte};
use crate::error::{Fault, Result};
use crate::images::{self, Encoded};
use crate::load::Context;
use crate::{Mesh, Scene, UpAxis, limits, parallel, text};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let bytes = text::strip_bom(bytes);
    let header = Header::read(bytes)?;
    let encoded: Vec<_> = header.textures.iter().map(|path| Encoded::from_side_file(path, context)).collect();
    context.check_side_files()?;
    let (materials, images) = images::plain_materials(&encoded, context)?;

    let mut mesh = Mesh { name: context.stem.to_owned(), ..Mesh::default() };
    let (mut positions, mut polygons) = (Vec::new(), Polygons::default());
    let vertex_element = header.elements.iter().position(|element| element.name == b"vertex");
    let vertex_count = vertex_element.map_or(0, |index| header.elements[index].count);
    let mut body = Body::new(bytes, &header);
    for (index, element) in header.elements.iter().enumerate() {
        match element.name {
            _ if Some(index) == vertex_element => read_vertices(&mut body, element, &mut positions, &mut mesh)?,
            b"face" | b"tristrips" if element.count > 0 => polygons.read(&mut body, element, vertex_count)?,
            _ => body.read(element, 0, |_| Ok(()))?,
        }
    }
    limits::check_polygon_corners(polygons.sizes.iter().max().map_or(0, |&size| size as usize))?;
    limits::check_triangles(polygons.triangle_count)?;

    let corners = polygons.triangulate(&positions, encoded.len(), &mut mesh);
    let origin;
    (mesh.positions, origin) = build::recenter(&positions, &mesh.triangles);
    drop(positions);
    corners.apply(&mut mesh);
    build::finish(&mut mesh, &[]);

    if !images.is_empty() {
        // A scan's vertex colours repeat its texture, and would darken it.
        mesh.colors.clear();
    }
    Ok(Scene { images, ..build::scene_of(mesh, origin, materials, UpAxis::Y) })
}

/// The index of the first property that has one of `names`.
fn column(element: &Element, names: &[&str]) -> Option<usize> {
    let has_name = |name: &[u8]| names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted.as_bytes()));
    element.properties.iter().position(|property| has_name(property.name))
}

fn columns(element: &Element, names: [&[&str]; 3]) -> Option<[usize; 3]> {
    let [a, b, c] = names.map(|names| column(element, names));
    Some([a?, b?, c?])
}

/// A function that gives a row's colour, if the element has colours.
fn color_reader(element: &Element) -> Option<impl Fn(&Row) -> [u8; 4]> {
    let names: [&[&str]; 3] =
        [&["red", "r", "diffuse_red"], &["green", "g", "diffuse_green"], &["blue", "b", "diffuse_blue"]];
    let channels = columns(element, names)?;
    let full = match element.properties[channels[0]].scalar {
        Scalar::F32 | Scalar::F64 => 1.0,
        Scalar::U16 => 65535.0,
        _ => 255.0,
    };
    Some(move |row: &Row| {
        let color = DVec3::from_array(channels.map(|channel| row.values[channel]));
        // Some writers put 0 to 255 in floats.
        let full = if full == 1.0 && color.max_element() >= 2.0 { 255.0 } else { full };
        (color / full).extend(1.0).to_array().map(channel_byte)
    })
}

fn uv(u: f64, v: f64) -> Vec2 {
    Vec2::new(u as f32, 1.0 - v as f32)
}

fn read_vertices(body: &mut Body, element: &Element, positions: &mut Vec<DVec3>, mesh: &mut Mesh) -> Result<()> {
    let position = columns(element, [&["x"], &["y"], &["z"]]);
    let position = position.ok_or_else(|| Fault::invalid("its vertices lack the properties x, y and z"))?;
    let normal = columns(element, [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
    let uv_columns = column(element, &["s", "u", "texture_u"]).zip(column(element, &["t", "v", "texture_v"]));
    let color = color_reader(element);
    positions.reserve(body.room_for(element));
    body.read(element, 0, |row| {
        let vector = |columns: [usize; 3]| DVec3::from_array(columns.map(|column| row.values[column]));
        positions.push(vector(position));
        mesh.normals.extend(normal.map(|normal| vector(normal).as_vec3()));
        mesh.uvs.extend(uv_columns.map(|(u, v)| uv(row.values[u], row.values[v])));
        mesh.colors.extend(color.as_ref().map(|color| color(row)));
        Ok(())
    })
}

/// Faces as the file has them. They may come before the vertices, which triangulation needs.
#[derive(Default)]
struct Polygons {
    /// The corners of all polygons.
    vertices: Vec<u32>,
    /// One for each corner, up to the last that has one.
    uvs: Vec<Vec2>,
    /// The number of corners of each polygon.
    sizes: Vec<u32>,
    /// One for each polygon, up to the last that has one.
    colors: Vec<[u8; 4]>,
    /// As `colors`: an index into the header's textures.
    textures: Vec<u32>,
    triangle_count: u64,
}

impl Polygons {
    fn read(&mut self, body: &mut Body, element: &Element, vertex_count: u64) -> Result<()> {
        limits::check_triangles(element.count)?;
        let indices = column(element, &["vertex_indices", "vertex_index"]);
        let indices = indices.ok_or_else(|| Fault::invalid("its faces lack the property vertex_indices"))?;
        let (uvs, texture) = (column(element, &["texcoord"]), column(element, &["texnumber"]));
        let color = color_reader(element);
        let is_strip = element.name == b"tristrips";
        let is_vertex = |index: f64| index < vertex_count as f64 && f64::from(index as u32) == index;
        self.vertices.reserve(body.room_for(element) * 3);
        self.sizes.reserve(body.room_for(element));
        let plain_count =
            if is_strip { 0 } else { body.read_plain_triangles(element, vertex_count, &mut self.vertices) };
        self.sizes.resize(self.sizes.len() + plain_count as usize, 3);
        self.triangle_count += plain_count;
        body.read(element, plain_count, |row| {
            let indices = &row.lists[indices];
            if let Some(bad) = indices.iter().find(|&&index| !(is_vertex(index) || is_strip && index == -1.0)) {
                return Err(format!("uses vertex {bad}, but only {vertex_count} exist, counted from 0"));
            }
            if is_strip {
                for strip in indices.split(|&index| index == -1.0) {
                    build::strip_triangles(strip).for_each(|triangle| self.push(&triangle));
                }
                return Ok(());
            }
            if let Some(uvs) = uvs.map(|uvs| &row.lists[uvs]).filter(|uvs| uvs.len() == indices.len() * 2) {
                self.uvs.resize(self.vertices.len(), Vec2::ZERO);
                self.uvs.extend(uvs.as_chunks().0.iter().map(|&[u, v]| uv(u, v)));
            }
            if let Some(color) = &color {
                self.colors.resize(self.sizes.len(), WHITE);
                self.colors.push(color(row));
            }
            if let Some(texture) = texture {
                self.textures.resize(self.sizes.len(), 0);
                self.textures.push(row.values[texture] as u32);
            }
            self.push(indices);
            Ok(())
        })
    }

    fn push(&mut self, indices: &[f64]) {
        self.vertices.extend(indices.iter().map(|&index| index as u32));
        self.sizes.push(indices.len() as u32);
        self.triangle_count += indices.len().saturating_sub(2) as u64;
    }

    /// Fills in the mesh's triangles and primitives, and returns the attributes of their corners.
    fn triangulate(mut self, positions: &[DVec3], texture_count: usize, mesh: &mut Mesh) -> Corners {
        // MeshLab writes one default colour on every face of a model that is coloured by its vertices.
        if !mesh.colors.is_empty() && self.colors.iter().all(|color| *color == self.colors[0]) {
            self.colors.clear();
        }
        let (mut triangulator, mut corners) = (Triangulator::default(), Corners::default());
        let has_uvs = !self.uvs.is_empty() || !mesh.uvs.is_empty();
        let material_of = |texture: usize| (has_uvs && texture < texture_count).then_some(texture);
        let is_plain = self.uvs.is_empty() && self.colors.is_empty() && self.textures.is_empty();
        if is_plain && self.sizes.iter().all(|&size| size == 3) {
            mesh.triangles = build::list_triangles(self.vertices);
            mesh.push_run(self.sizes.len(), material_of(0));
            return corners;
        }
        mesh.triangles.reserve(self.triangle_count as usize);
        let mut start = 0;
        let mut cut = |polygon: usize| {
            let vertices = &self.vertices[start..][..self.sizes[polygon] as usize];
            let triangles = triangulator.cut(vertices.len(), |corner| positions[vertices[corner] as usize]);
            for triangle in triangles {
                mesh.triangles.push(triangle.map(|corner| vertices[corner as usize]));
                if !self.uvs.is_empty() {
                    let uv = |corner| self.uvs.get(start + corner as usize).copied().unwrap_or_default();
                    corners.uvs.extend(triangle.map(uv));
                }
                if !self.colors.is_empty() {
                    corners.colors.extend([self.colors.get(polygon).copied().unwrap_or(WHITE); 3]);
                }
            }
            let texture = self.textures.get(polygon).map_or(0, |&texture| texture as usize);
            mesh.push_run(triangles.len(), material_of(texture));
            start += vertices.len();
        };
        parallel::in_turn(self.sizes.len(), |batch| batch.for_each(&mut cut));
        corners
    }
}
