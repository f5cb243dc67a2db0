//! Parts of a model that have styles of their own.

use inkhull_core::{Style, StyleError};
use inkhull_scene::Scene;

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
        let mut groups = Self { scene, parts, of_nodes: Vec::with_capacity(scene.nodes.len()) };
        for node in &scene.nodes {
            let own = groups.last(|part| matches!(part, Part::Named(name) if name == scene.name_of(node)));
            groups.of_nodes.push(own.or(node.parent.map(|parent| groups.of_nodes[parent])).unwrap_or(0));
        }
        groups
    }

    pub fn of_placement(&self, placement: usize, node: usize) -> usize {
        self.last(|part| *part == Part::Placed { placement, piece: None }).unwrap_or(0).max(self.of_nodes[node])
    }

    /// The named pieces of a placement's mesh that have styles, each with its group.
    pub fn of_pieces(&self, placement: usize, mesh: usize) -> Vec<(usize, usize)> {
        let group_of = |(piece, named): (usize, &inkhull_scene::Part)| {
            let group = self.last(|part| match part {
                Part::Named(name) => *name == named.name,
                placed => *placed == Part::Placed { placement, piece: Some(piece) },
            });
            Some((piece, group?))
        };
        self.scene.meshes[mesh].parts.iter().enumerate().filter_map(group_of).collect()
    }

    fn last(&self, matches: impl Fn(&Part) -> bool) -> Option<usize> {
        self.parts.iter().rposition(|styled| matches(&styled.part)).map(|index| index + 1)
    }
}
