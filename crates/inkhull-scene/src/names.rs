//! Finds a scene's clips and nodes by their names.

use crate::error::quote;
use crate::{Clip, Node, Scene};

/// One of a scene's clips.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClipChoice {
    /// The one of this name; or if none has it, the one whose index it spells.
    Named(String),
    /// An index into [`Scene::clips`].
    At(usize),
}

impl ClipChoice {
    /// What is shown where a time or playback is asked for, but no clip.
    pub const FIRST: Self = Self::At(0);
}

impl From<&str> for ClipChoice {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

/// Options that do not fit the scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// No clip has this name or index.
    #[error("there is no clip {}; {}", quote(name), offer(name, known))]
    UnknownClip {
        /// What was asked for.
        name: String,
        /// The [`Scene::clip_names`].
        known: Vec<String>,
    },
    /// No node has this name.
    #[error("there is no node {}; {}", quote(name), offer(name, known))]
    UnknownNode {
        /// What was asked for.
        name: String,
        /// The names of the nodes that hold something to draw, and of the meshes' parts.
        known: Vec<String>,
    },
    /// The nodes to hide, or those to show alone, leave nothing.
    #[error("nothing is left to draw; the model has {}", list(known))]
    NothingShown {
        /// As for [`PoseError::UnknownNode`].
        known: Vec<String>,
    },
    /// The time is NaN or infinite.
    #[error("the time must be a finite number of seconds")]
    Time,
}

/// A long list is cut to the names that hold the one that was asked for, if any do.
fn offer(asked: &str, known: &[String]) -> String {
    const SHORT: usize = 8;
    let is_alike = |name: &&String| name.to_ascii_lowercase().contains(&asked.to_ascii_lowercase());
    let alike: Vec<String> = known.iter().filter(is_alike).cloned().collect();
    match known.len() <= SHORT || alike.is_empty() {
        true => format!("the model has {}", list(known)),
        false => format!("among the model's {} are {}", known.len(), list(&alike)),
    }
}

fn list(names: &[String]) -> String {
    const MAX_SHOWN: usize = 100;
    let shown = names.iter().take(MAX_SHOWN).map(quote).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".to_owned(),
        1..=MAX_SHOWN => shown,
        count => format!("{shown} and {} more", count - MAX_SHOWN),
    }
}

impl Scene {
    /// The clip that was chosen.
    ///
    /// # Errors
    /// [`PoseError::UnknownClip`], which lists the clips.
    pub fn find_clip(&self, choice: &ClipChoice) -> Result<&Clip, PoseError> {
        let (index, name) = match choice {
            ClipChoice::At(index) => (Some(*index), &index.to_string()),
            ClipChoice::Named(name) => (self.clips.iter().position(|it| it.name == *name).or(name.parse().ok()), name),
        };
        let unknown = || PoseError::UnknownClip { name: name.clone(), known: self.clip_names() };
        index.and_then(|index| self.clips.get(index)).ok_or_else(unknown)
    }

    /// Each clip's name, or its index if it has none.
    pub fn clip_names(&self) -> Vec<String> {
        let names = self.clips.iter().map(|clip| &clip.name).enumerate();
        names.map(|(index, name)| if name.is_empty() { index.to_string() } else { name.clone() }).collect()
    }

    /// For each node, whether it or an ancestor answers to one of `names`.
    pub(crate) fn nodes_under(&self, names: &[String]) -> Result<Vec<bool>, PoseError> {
        if let Some(name) = names.iter().find(|name| !self.nodes.iter().any(|node| self.name_of(node) == *name)) {
            return Err(PoseError::UnknownNode { name: name.clone(), known: self.node_names() });
        }
        Ok(self.inherit(&|name| names.iter().position(|it| it == name)).iter().map(|&number| number > 0).collect())
    }

    /// For each node, 1 more than the number that its name is given, or else what its parent has; or 0.
    pub fn inherit(&self, number_of: &dyn Fn(&str) -> Option<usize>) -> Vec<usize> {
        let mut numbers: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let own = number_of(self.name_of(node)).map(|number| number + 1);
            numbers.push(own.or(node.parent.map(|parent| numbers[parent])).unwrap_or(0));
        }
        numbers
    }

    /// Checks that a node or a mesh's part answers to `name`.
    ///
    /// # Errors
    /// [`PoseError::UnknownNode`], which lists the names.
    pub fn check_name(&self, name: &str) -> Result<(), PoseError> {
        let mut parts = self.meshes.iter().flat_map(|mesh| &mesh.parts);
        if self.nodes.iter().any(|node| self.name_of(node) == name) || parts.any(|part| part.name == name) {
            return Ok(());
        }
        Err(PoseError::UnknownNode { name: name.to_owned(), known: self.node_names() })
    }

    /// A node's name. One without answers to its mesh's.
    pub fn name_of<'a>(&'a self, node: &'a Node) -> &'a str {
        node.mesh.filter(|_| node.name.is_empty()).map_or(&node.name, |mesh| &self.meshes[mesh].name)
    }

    /// The names that [`PoseOptions`](crate::PoseOptions) can hide or show alone to some effect: those of the nodes that hold something
    /// to draw, and of the meshes' parts.
    pub fn node_names(&self) -> Vec<String> {
        let mut draws: Vec<_> = self.nodes.iter().map(|node| node.mesh.is_some()).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                draws[parent] |= draws[index];
            }
        }
        let nodes = self.nodes.iter().zip(draws).filter(|(_, draws)| *draws).map(|(node, _)| self.name_of(node));
        let parts = self.meshes.iter().flat_map(|mesh| &mesh.parts).map(|part| part.name.as_str());
        let mut seen = foldhash::HashSet::from_iter([""]);
        nodes.chain(parts).filter(|name| seen.insert(name)).map(str::to_owned).collect()
    }
}
