//! Parts of a model that have styles of their own.

use inkhull_core::{Style, StyleError};
use inkhull_scene::{Placement, Scene};

use crate::Model;

/// A part of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// The nodes of this name, with all below them; or an OBJ file's object or group.
    Named(String),
    /// One of [`Model::placements`](crate::Model::placements), or one of the named pieces of its mesh.
    Placed {
        /// Its place in that list.
        placement: usize,
        /// A place in the mesh's `parts`.
        piece: Option<usize>,
    },
}

impl Model {
    /// The parts that [`Model::pick`] tells apart, in the order of the file.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for (placement, placed) in self.placements().iter().enumerate() {
            let count = self.scene.meshes[placed.mesh].parts.len();
            parts.extend((0..count.max(1)).map(|at| Part::Placed { placement, piece: (count > 0).then_some(at) }));
        }
        parts
    }

    /// A part's name, or else that of the nearest node above it that has one; or empty.
    pub fn name_of<'a>(&'a self, part: &'a Part) -> &'a str {
        let (placed, piece) = match part {
            Part::Named(name) => return name,
            Part::Placed { placement, piece } => (self.placements().get(*placement), *piece),
        };
        let (scene, mut above) = (self.scene(), placed.map(|placed| placed.node));
        let piece = placed.zip(piece).and_then(|(placed, piece)| scene.meshes[placed.mesh].parts.get(piece));
        let mut name = piece.map_or("", |piece| &piece.name);
        while let Some(node) = above.filter(|_| name.is_empty()).map(|node| &scene.nodes[node]) {
            (name, above) = (scene.name_of(node), node.parent);
        }
        name
    }
}

/// A part with an outline of its own, as one group.
#[derive(Clone, Debug, PartialEq)]
pub struct PartStyle {
    /// What is outlined.
    pub part: Part,
    /// How.
    pub style: Style,
}

impl PartStyle {
    /// Parses rules such as `Door { color: red; width: 6 } Glass { method: none }`. Each starts from `base`.
    ///
    /// # Errors
    /// If the text has another form, or a value does not suit its field.
    pub fn parse_rules(text: &str, base: &Style) -> Result<Vec<Self>, StyleError> {
        Ok(base.parse_rules(text)?.into_iter().map(|(name, style)| Self { part: Part::Named(name), style }).collect())
    }

    /// The name of the part, if it is given by one.
    pub fn name(&self) -> Option<&str> {
        if let Part::Named(name) = &self.part { Some(name) } else { None }
    }
}

/// Finds the style that applies: its place in the list of parts plus 1, or 0 for the model's own. The last one wins.
pub(crate) struct Groups<'a> {
    scene: &'a Scene,
    parts: &'a [PartStyle],
    of_nodes: Vec<usize>,
}

impl<'a> Groups<'a> {
    pub fn new(scene: &'a Scene, parts: &'a [PartStyle]) -> Self {
        Self { scene, parts, of_nodes: scene.inherit(&|name| parts.iter().rposition(|it| it.name() == Some(name))) }
    }

    /// The group of a placement, and the named pieces of its mesh that are in others, each with its group.
    pub fn of(&self, placement: usize, placed: &Placement) -> (usize, Vec<(usize, usize)>) {
        let own = self.last(|part| *part == Part::Placed { placement, piece: None });
        let (mut whole, mut pieces) = (own.unwrap_or(0).max(self.of_nodes[placed.node]), Vec::new());
        let mesh = &self.scene.meshes[placed.mesh];
        for (piece, named) in mesh.parts.iter().enumerate().filter(|_| !self.parts.is_empty()) {
            let group = self.last(|part| match part {
                Part::Named(name) => *name == named.name,
                placed => *placed == Part::Placed { placement, piece: Some(piece) },
            });
            let Some(group) = group else { continue };
            // Splitting a mesh means preparing it anew, which the one object of an OBJ file can be spared.
            if named.triangles.iter().map(|run| run.len()).sum::<usize>() == mesh.triangles.len() {
                whole = whole.max(group);
            } else {
                pieces.push((piece, group));
            }
        }
        (whole, pieces)
    }

    fn last(&self, matches: impl Fn(&Part) -> bool) -> Option<usize> {
        self.parts.iter().rposition(|styled| matches(&styled.part)).map(|index| index + 1)
    }
}
