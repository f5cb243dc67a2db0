//! The ZIP archive round a 3MF model, and the XML in its parts.

use std::io::{Cursor, Read};

use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::error::{Fault, Result, quote};
use crate::limits::Budget;
use crate::side_files::normalize;
use crate::text;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    indices: HashMap<String, usize>,
    budget: &'a Budget,
}

/// The form in which the names of parts compare equal.
pub(super) fn part_key(path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    normalize(&path).trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8], budget: &'a Budget) -> Result<Self> {
        const END_OF_DIRECTORY: &[u8] = b"PK\x05\x06";
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            match memchr::memmem::rfind(bytes, END_OF_DIRECTORY).filter(|start| start + 22 <= bytes.len()) {
                Some(_) => Fault::invalid(format!("its ZIP archive cannot be opened: {error}")),
                None => Fault::truncated("before the directory of its ZIP archive"),
            }
        })?;
        let indices = archive.file_names_raw().map(|name| part_key(&text::to_string(name))).zip(0..).collect();
        Ok(Self { archive, indices, budget })
    }

    /// The key of the part that holds the build.
    pub(super) fn root_model(&mut self) -> Result<String> {
        const RELATIONSHIPS: &str = "_rels/.rels";
        let mut root = "3d/3dmodel.model".to_owned();
        if self.has(RELATIONSHIPS) {
            walk_xml(RELATIONSHIPS, &self.read(RELATIONSHIPS)?, |_, tag| {
                let text = |name| tag.map(|tag| tag.text(name)).unwrap_or_default();
                if text("Type").ends_with("/3dmodel") {
                    root = part_key(&text("Target"));
                }
                Ok(())
            })?;
        }
        if !self.has(&root) {
            let help = "if the model is a file inside the archive, unpack it first";
            return Err(Fault::unsupported("it is a ZIP archive without a 3MF model", help));
        }
        Ok(root)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.indices.contains_key(key)
    }

    pub(super) fn read(&mut self, key: &str) -> Result<Vec<u8>> {
        let fault = |problem: String| Fault::invalid(format!("its part {} {problem}", quote(key)));
        let index = *self.indices.get(key).ok_or_else(|| fault("is missing".to_owned()))?;
        let file = self.archive.by_index(index).map_err(|error| fault(format!("cannot be opened: {error}")))?;
        let size = file.size();
        self.budget.spend(size, 1)?;
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| fault(format!("cannot be unpacked: {error}")))?;
        if bytes.len() as u64 > size {
            return Err(fault(format!("unpacks to more than the {size} bytes that it declares")));
        }
        Ok(bytes)
    }
}

/// An XML start tag. Namespaces are ignored, since 3MF and its extensions do not reuse names.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    /// An attribute as text; empty if it is not there.
    pub(super) fn text(self, name: &str) -> String {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|found| found.key.local_name().into_inner() == name);
        found.and_then(|found| found.normalized_value(XmlVersion::Explicit1_0).ok()).unwrap_or_default().into_owned()
    }

    /// The attributes `names` that are there, as numbers. A failure completes "line 12 ...".
    pub(super) fn numbers<const N: usize>(self, names: [&str; N]) -> Result<[Option<f64>; N], String> {
        let mut numbers = [None; N];
        for attribute in self.0.attributes().with_checks(false).flatten() {
            if let Some(slot) = names.iter().position(|name| *name == attribute.key.0) {
                let mut words = text::Words::new(attribute.value.as_bytes());
                numbers[slot] = Some(words.number().ok_or_else(|| words.not_a_number())?);
            }
        }
        Ok(numbers)
    }
}

/// Shows `visit` each element's name and tag where it opens, and its name alone at its end tag.
///
/// A problem that `visit` finds completes "line 12 ...".
pub(super) fn walk_xml(
    key: &str,
    bytes: &[u8],
    mut visit: impl FnMut(&str, Option<Tag>) -> Result<(), String>,
) -> Result<()> {
    let xml = String::from_utf8_lossy(text::strip_bom(bytes));
    let mut reader = Reader::from_str(&xml);
    let mut depth = 0;
    loop {
        let event = reader.read_event();
        depth += i64::from(matches!(event, Ok(Event::Start(_)))) - i64::from(matches!(event, Ok(Event::End(_))));
        let visited = match event {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(tag.local_name().into_inner(), Some(Tag(&tag))),
            Ok(Event::End(tag)) => visit(tag.local_name().into_inner(), None),
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => return Err(Fault::truncated(format!("inside its part {}", quote(key)))),
            Ok(_) => Ok(()),
            Err(error) => Err(format!("is not valid XML: {error}")),
        };
        visited.map_err(|problem| {
            let line = text::line_number(xml.as_bytes(), xml.len().min(reader.buffer_position() as usize));
            Fault::invalid(format!("line {line} of its part {} {problem}", quote(key)))
        })?;
    }
}
