//! One model part of a 3MF package: its objects, their colours and its build.

use foldhash::HashMap;
use glam::{DAffine3, DMat4, DVec3, Vec2};

use super::package::{Tag, part_key, walk_xml};
use crate::Mesh;
use crate::build::{Corners, WHITE};
use crate::error::{Result, quote};
use crate::text::Words;

/// An object's part, and its id there.
pub(super) type ObjectKey = (String, u64);

/// An object, placed by the build or within another object.
pub(super) struct Reference {
    pub object: ObjectKey,
    pub parent_from_object: DMat4,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub positions: Vec<DVec3>,
    /// Has only triangles and primitives. A primitive's material is an index into the package's textures.
    pub mesh: Mesh,
    pub corners: Corners,
    pub components: Vec<Reference>,
}

/// What has been read from the model parts so far.
#[derive(Default)]
pub(super) struct Resources {
    pub objects: HashMap<ObjectKey, Object>,
    /// The part of each texture.
    pub textures: Vec<String>,
    pub has_beams: bool,
}

/// A list that triangles pick from: colours, or places in one texture.
#[derive(Default)]
struct Properties {
    colors: Vec<[u8; 4]>,
    uvs: Vec<Vec2>,
    texture: Option<usize>,
}

struct Parser<'a> {
    part: &'a str,
    resources: &'a mut Resources,
    build: Vec<Reference>,
    textures: HashMap<u64, usize>,
    properties: HashMap<u64, Properties>,
    /// The id of the object or the list of properties that is open.
    id: u64,
    object: Object,
    /// The id of a list and an index in it, for the open object's triangles that name none.
    default_property: [Option<f64>; 2],
}

/// Adds the objects of the part `part` to `resources`, and returns its build.
pub(super) fn read(part: &str, xml: &[u8], resources: &mut Resources) -> Result<Vec<Reference>> {
    let mut parser = Parser {
        part,
        resources,
        build: Vec::new(),
        textures: HashMap::default(),
        properties: HashMap::default(),
        id: 0,
        object: Object::default(),
        default_property: [None; 2],
    };
    walk_xml(part, xml, |name, tag| {
        if name == "object" && tag.is_none() {
            parser.resources.objects.insert((part.to_owned(), parser.id), std::mem::take(&mut parser.object));
        }
        tag.map_or(Ok(()), |tag| parser.open(name, tag))
    })?;
    Ok(parser.build)
}

fn required<const N: usize>(tag: Tag, names: [&str; N]) -> Result<[f64; N], String> {
    let numbers = tag.numbers(names)?;
    match numbers.iter().position(Option::is_none) {
        Some(slot) => Err(format!("lacks the attribute {:?}", names[slot])),
        None => Ok(numbers.map(Option::unwrap_or_default)),
    }
}

fn id(tag: Tag, name: &str) -> Result<u64, String> {
    required(tag, [name]).map(|[id]| id as u64)
}

impl Parser<'_> {
    fn open(&mut self, name: &str, tag: Tag) -> Result<(), String> {
        match name {
            "vertex" => self.object.positions.push(required(tag, ["x", "y", "z"])?.into()),
            "triangle" => self.add_triangle(tag)?,
            "object" => {
                self.id = id(tag, "id")?;
                self.object = Object { name: tag.text("name"), ..Object::default() };
                self.default_property = tag.numbers(["pid", "pindex"])?;
            }
            "component" => self.object.components.push(self.reference(tag)?),
            "item" => self.build.push(self.reference(tag)?),
            "basematerials" | "colorgroup" => self.id = id(tag, "id")?,
            "base" => self.open_properties().colors.push(parse_color(&tag.text("displaycolor"))),
            "color" => self.open_properties().colors.push(parse_color(&tag.text("color"))),
            "texture2d" => {
                self.textures.insert(id(tag, "id")?, self.resources.textures.len());
                self.resources.textures.push(part_key(&tag.text("path")));
            }
            "texture2dgroup" => {
                self.id = id(tag, "id")?;
                self.open_properties().texture = self.textures.get(&id(tag, "texid")?).copied();
            }
            "tex2coord" => {
                let [u, v] = required(tag, ["u", "v"])?;
                self.open_properties().uvs.push(Vec2::new(u as f32, 1.0 - v as f32));
            }
            "beamlattice" => self.resources.has_beams = true,
            _ => {}
        }
        Ok(())
    }

    fn open_properties(&mut self) -> &mut Properties {
        self.properties.entry(self.id).or_default()
    }

    fn add_triangle(&mut self, tag: Tag) -> Result<(), String> {
        let [v1, v2, v3, list, p1, p2, p3] = tag.numbers(["v1", "v2", "v3", "pid", "p1", "p2", "p3"])?;
        let Object { positions, mesh, corners, .. } = &mut self.object;
        let vertex = |index: Option<f64>| match index {
            Some(index) if (0.0..positions.len() as f64).contains(&index) => Ok(index as u32),
            Some(index) => Err(format!("uses vertex {index}, but only {} exist, counted from 0", positions.len())),
            None => Err("has a triangle with fewer than 3 vertices".to_owned()),
        };
        let triangle = [vertex(v1)?, vertex(v2)?, vertex(v3)?];

        let [default_list, default_index] = self.default_property;
        let properties = list.or(default_list).and_then(|list| self.properties.get(&(list as u64)));
        if let Some(Properties { colors, uvs, .. }) = properties {
            let picks = [p1, p2, p3].map(|pick| pick.or(p1).or(default_index).unwrap_or(0.0) as usize);
            let start = mesh.triangles.len() * 3;
            push_picks(&mut corners.colors, start, colors, picks, WHITE);
            push_picks(&mut corners.uvs, start, uvs, picks, Vec2::ZERO);
        }
        mesh.triangles.push(triangle);
        mesh.push_run(1, properties.and_then(|properties| properties.texture));
        Ok(())
    }

    fn reference(&self, tag: Tag) -> Result<Reference, String> {
        let (path, transform) = (tag.text("path"), tag.text("transform"));
        let part = if path.is_empty() { self.part.to_owned() } else { part_key(&path) };
        let mut words = Words::new(transform.as_bytes());
        let numbers: Vec<_> = std::iter::from_fn(|| words.number()).collect();
        let parent_from_object = match numbers.len() {
            0 if words.remainder().is_empty() => DMat4::IDENTITY,
            12 => DAffine3::from_cols_slice(&numbers).into(),
            _ => return Err(format!("has the transform {}, which is not 12 numbers", quote(&transform))),
        };
        Ok(Reference { object: (part, id(tag, "objectid")?), parent_from_object })
    }
}

/// Appends three of `values`, if there are any, after padding `corners` to `start`.
fn push_picks<T: Copy>(corners: &mut Vec<T>, start: usize, values: &[T], picks: [usize; 3], fill: T) {
    if !values.is_empty() {
        corners.resize(start, fill);
        corners.extend(picks.map(|pick| values.get(pick).copied().unwrap_or(fill)));
    }
}

/// `#RRGGBB`. An alpha after it is ignored, as a printer would.
fn parse_color(text: &str) -> [u8; 4] {
    let rgb = text.trim().get(1..7).and_then(|digits| u32::from_str_radix(digits, 16).ok());
    rgb.map_or(WHITE, |rgb| (rgb << 8 | 0xff).to_be_bytes())
}
