//! The rows of a PLY file, in any of its three encodings.

use std::ops::Range;

use super::header::{Element, Encoding, Header, Property, Scalar};
use crate::error::{Fault, Result, quote};
use crate::parallel;
use crate::text::{TextFault, Words};

/// One row of an element, by the index of the property.
#[derive(Default)]
pub(super) struct Row {
    /// A single value, or a list's length.
    pub values: Vec<f64>,
    /// Empty for a single value.
    pub lists: Vec<Vec<f64>>,
}

pub(super) struct Body<'a> {
    file: &'a [u8],
    encoding: Encoding,
    cursor: Words<'a>,
}

impl<'a> Body<'a> {
    pub(super) fn new(file: &'a [u8], header: &Header) -> Self {
        Self { file, encoding: header.encoding, cursor: Words::new(&file[header.body..]) }
    }

    /// Shows each row of `element` from `first` on to `visit`, which may find a problem that completes "line 12 ...".
    pub(super) fn read(
        &mut self,
        element: &Element,
        first: u64,
        mut visit: impl FnMut(&Row) -> Result<(), String>,
    ) -> Result<()> {
        const BATCH: u64 = 512;
        let width = element.properties.len();
        if width == 0 {
            return Ok(());
        }
        let mut row = Row { values: vec![0.0; width], lists: vec![Vec::new(); width] };
        (first..element.count).step_by(BATCH as usize).try_for_each(|first| {
            let indices = first..element.count.min(first.saturating_add(BATCH));
            parallel::apart(|| self.read_rows(element, indices, &mut row, &mut visit))
        })
    }

    /// Appends the corners of an element's first rows, for as long as each is just a sound triangle in the usual form,
    /// and returns the number of rows.
    pub(super) fn read_plain_triangles(&mut self, element: &Element, vertex_count: u64, corners: &mut Vec<u32>) -> u64 {
        let [Property { scalar: Scalar::I32 | Scalar::U32, length: Some(Scalar::U8), .. }] = element.properties[..]
        else {
            return 0;
        };
        let (known, most) = (corners.len(), element.count.min(self.cursor.rest.len() as u64) as usize);
        let is_vertex = |vertex: &u32| u64::from(*vertex) < vertex_count.min(i32::MAX as u64);
        let mut take = || {
            let mut row = Self { cursor: self.cursor.clone(), ..*self };
            let triangle = row.triangle().filter(|triangle| triangle.iter().all(is_vertex))?;
            corners.extend(triangle);
            self.cursor = row.cursor;
            Some(())
        };
        parallel::batches(most)
            .into_iter()
            .try_for_each(|mut batch| parallel::apart(|| batch.try_for_each(|_| take())));
        (corners.len() - known) as u64 / 3
    }

    #[inline]
    fn triangle(&mut self) -> Option<[u32; 3]> {
        let mut whole = |is_length: bool| match self.encoding {
            Encoding::Text => self.cursor.digits(),
            _ if is_length => self.take().map(u8::from_le_bytes).map(u32::from),
            _ => self.take().map(u32::from_le_bytes),
        };
        whole(true).filter(|&length| length == 3)?;
        let triangle = [whole(false)?, whole(false)?, whole(false)?];
        if self.encoding == Encoding::Text {
            self.cursor.rest_of_line();
        }
        Some(triangle)
    }

    /// How many rows of `element` to make room for: the count that it declares may be false.
    pub(super) fn room_for(&self, element: &Element) -> usize {
        const LEAST_ROW_BYTES: usize = 6;
        element.count.min((self.cursor.rest.len() / LEAST_ROW_BYTES) as u64) as usize
    }

    fn read_rows(
        &mut self,
        element: &Element,
        indices: Range<u64>,
        row: &mut Row,
        visit: &mut impl FnMut(&Row) -> Result<(), String>,
    ) -> Result<()> {
        for index in indices {
            let problem = match self.read_row(element, row) {
                Some(()) => visit(row).err(),
                None if self.encoding == Encoding::Text && !self.cursor.remainder().is_empty() => {
                    Some(self.cursor.not_a_number())
                }
                None => {
                    let (count, name) = (element.count, quote(element.name));
                    return Err(Fault::truncated(format!("after {index} of its {count} {name} rows")));
                }
            };
            match (problem, self.encoding) {
                (Some(problem), Encoding::Text) => {
                    let offset = self.file.len() - self.cursor.rest.len();
                    return Err(TextFault { offset, problem }.locate(self.file));
                }
                (Some(problem), _) => {
                    return Err(Fault::invalid(format!("{} row {index} {problem}", quote(element.name))));
                }
                // Some writers add values that the header does not declare.
                (None, Encoding::Text) => drop(self.cursor.rest_of_line()),
                (None, _) => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn read_row(&mut self, element: &Element, row: &mut Row) -> Option<()> {
        for ((property, value), list) in element.properties.iter().zip(&mut row.values).zip(&mut row.lists) {
            *value = self.value(property.length.unwrap_or(property.scalar))?;
            if property.length.is_some() {
                list.clear();
                for _ in 0..*value as usize {
                    list.push(self.value(property.scalar)?);
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn value(&mut self, scalar: Scalar) -> Option<f64> {
        if self.encoding == Encoding::Text {
            let is_whole = !matches!(scalar, Scalar::F32 | Scalar::F64);
            return is_whole.then(|| self.cursor.digits()).flatten().map(f64::from).or_else(|| self.cursor.number());
        }
        Some(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    /// The next bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (&(mut bytes), rest) = self.cursor.rest.split_first_chunk::<N>()?;
        self.cursor.rest = rest;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Some(bytes)
    }
}
