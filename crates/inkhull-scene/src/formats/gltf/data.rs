//! A document's buffers, and the views into them.

use std::borrow::Cow;
use std::sync::OnceLock;

use base64::Engine;
use meshoptimizer_rs::{Limits, Workspace, codec};
use percent_encoding::percent_decode_str;

use super::schema::{Document, Int, Meshopt};
use crate::error::{Fault, Result, quote};
use crate::limits::{self, Budget};
use crate::load::Context;
use crate::{LoadErrorKind, SideFileError, SideFileKind};

/// What a URI stands for.
pub(super) enum Uri {
    Inline(Vec<u8>),
    Path(String),
}

impl Uri {
    pub(super) fn parse(uri: &str) -> Result<Self> {
        let Some((kind, payload)) = uri.strip_prefix("data:").and_then(|data| data.split_once(',')) else {
            return Ok(Self::Path(percent_decode_str(uri).decode_utf8_lossy().into_owned()));
        };
        let payload = Cow::from(percent_decode_str(payload));
        if !kind.ends_with(";base64") {
            return Ok(Self::Inline(payload.into_owned()));
        }
        let bytes = base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT.decode(payload);
        bytes.map(Self::Inline).map_err(|error| Fault::invalid(format!("a data URI is not valid base64: {error}")))
    }
}

/// Reads the buffers that views use. One that only stands in for compressed data is left empty.
pub(super) fn read_buffers<'a>(
    document: &Document,
    binary_chunk: Option<&'a [u8]>,
    context: &mut Context,
) -> Result<Vec<Cow<'a, [u8]>>> {
    let mut buffers = vec![None; document.buffers.len()];
    for view in &document.buffer_views {
        let index = view.extensions.meshopt.as_ref().map_or(view.buffer, |meshopt| meshopt.buffer);
        let buffer = index.of(&document.buffers, "buffer")?;
        if buffers[index.get()].is_some() {
            continue;
        }
        buffers[index.get()] = Some(match buffer.uri.as_deref().map(Uri::parse).transpose()? {
            None => binary_chunk.unwrap_or_default().into(),
            Some(Uri::Inline(bytes)) => bytes.into(),
            Some(Uri::Path(path)) => read_side_buffer(&path, buffer.byte_length, context)?.into(),
        });
    }
    Ok(buffers.into_iter().map(Option::unwrap_or_default).collect())
}

fn read_side_buffer(path: &str, declared: Int, context: &mut Context) -> Result<Vec<u8>> {
    limits::check_file_size(declared.0)?;
    let (kind, problem) = match context.side_file(path, SideFileKind::Data) {
        Ok(bytes) if bytes.len() >= declared.get() => return Ok(bytes),
        Err(SideFileError::Pending) => return Ok(Vec::new()),
        Ok(bytes) => {
            (LoadErrorKind::Truncated, format!("is truncated: it has {} of {} bytes", bytes.len(), declared.0))
        }
        Err(error) => (LoadErrorKind::SideFile, error.to_string()),
    };
    let help = "put the whole file beside the model, or export the model as one .glb";
    Err(Fault::new(kind, format!("its buffer {} {problem}", quote(path)), help))
}

/// A document with its buffers.
pub(super) struct Data<'a> {
    pub document: &'a Document,
    pub budget: &'a Budget,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view, its bytes once they are decompressed.
    unpacked: Vec<OnceLock<Result<Vec<u8>>>>,
}

impl<'a> Data<'a> {
    pub(super) fn new(document: &'a Document, buffers: Vec<Cow<'a, [u8]>>, budget: &'a Budget) -> Self {
        Self { document, budget, buffers, unpacked: vec![OnceLock::new(); document.buffer_views.len()] }
    }

    /// The bytes of a buffer view.
    pub(super) fn view(&self, index: Int) -> Result<&[u8]> {
        let view = index.of(&self.document.buffer_views, "buffer view")?;
        let slice = |buffer: Int, offset: Int, length: Int| {
            let bytes = buffer.of(&self.buffers, "buffer")?;
            bytes.get(offset.get()..).and_then(|rest| rest.get(..length.get())).ok_or_else(|| {
                Fault::invalid(format!("buffer view {} reaches past the {} bytes of its buffer", index.0, bytes.len()))
            })
        };
        let Some(meshopt) = &view.extensions.meshopt else {
            return slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if !cfg!(feature = "meshopt") {
            return Err(Fault::missing_feature("meshopt"));
        }
        let unpacked = self.unpacked[index.get()].get_or_init(|| {
            let packed = slice(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
            self.budget.spend(meshopt.count.0, meshopt.byte_stride.get())?;
            unpack_meshopt(meshopt, packed)
                .map_err(|error| Fault::invalid(format!("the meshopt data of buffer view {} is bad: {error}", index.0)))
        });
        unpacked.as_deref().map_err(Fault::clone)
    }
}

fn unpack_meshopt(meshopt: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
    let (count, stride) = (meshopt.count.get(), meshopt.byte_stride.get());
    // The codec spends at least two bits on 256 bytes, so a count that claims more is false.
    let max_bytes = packed.len().saturating_mul(2048);
    let workspace = &mut Workspace::new(Limits { max_bytes, ..Limits::default() });
    let decode = match codec::Mode::parse(&meshopt.mode)? {
        codec::Mode::Attributes => codec::decode_vertex_buffer,
        codec::Mode::Triangles => codec::decode_index_buffer,
        codec::Mode::Indices => codec::decode_index_sequence,
    };
    let mut bytes = decode(count, stride, packed, workspace)?;
    let filter = match meshopt.filter.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(_) => return Err(meshoptimizer_rs::Error::InvalidParameter),
    };
    filter(&mut bytes, count, stride, workspace).map(|()| bytes)
}
