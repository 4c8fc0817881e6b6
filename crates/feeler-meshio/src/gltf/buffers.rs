//! The binary data of a glTF file, and the numbers that its accessors pick from it.

use crate::limits::{MAX_BYTES, MAX_COPIED_TRIANGLES};
use crate::{Place, ReadError};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use feeler_io::link;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, Root, buffer};
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

pub(super) struct Buffers<'a> {
    root: &'a Root,
    /// The binary chunk of a GLB file.
    chunk: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    /// Those that geometry has needed. The others hold pictures and animations, and need not be there.
    loaded: HashMap<usize, Cow<'a, [u8]>>,
    bytes_loaded: u64,
    /// Any number of accessors may read the same bytes, or none.
    numbers_read: u64,
}

fn size(value: USize64) -> usize {
    usize::try_from(value.0).unwrap_or(usize::MAX)
}

/// A value, and the one that stands for 1 if it is normalised.
fn component(bytes: &[u8], kind: ComponentType) -> (f64, f64) {
    let word = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    match kind {
        ComponentType::I8 => ((bytes[0] as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes(word()).into(), u32::MAX.into()),
        ComponentType::F32 => (f32::from_le_bytes(word()).into(), 1.0),
    }
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, chunk: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        Self { root, chunk, folder, loaded: HashMap::new(), bytes_loaded: 0, numbers_read: 0 }
    }

    /// The elements of an accessor, each of `N` numbers.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>, ReadError> {
        let place = Place::Element("accessors", index);
        let accessor =
            self.root.accessors.get(index).ok_or_else(|| place.error("it is used, but is not in the file"))?;
        let (Checked::Valid(GenericComponentType(kind)), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(place.error("its type is unknown"));
        };
        if shape.multiplicity() != N {
            return Err(place.error(format!("its elements must have {N} numbers")));
        }
        let (count, offset) = (size(accessor.count), accessor.byte_offset.map_or(0, size));
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, offset, count, kind, accessor.normalized)?,
            None => self.spend(count.saturating_mul(N)).map(|()| vec![[0.0; N]; count])?,
        };

        // A sparse accessor replaces some of them.
        if let Some(sparse) = &accessor.sparse {
            let (count, indices, new) = (size(sparse.count), &sparse.indices, &sparse.values);
            let Checked::Valid(IndexComponentType(index_kind)) = indices.component_type else {
                return Err(place.error("the type of its sparse indices is unknown"));
            };
            let indices = self.elements(indices.buffer_view, size(indices.byte_offset), count, index_kind, false)?;
            let new = self.elements(new.buffer_view, size(new.byte_offset), count, kind, accessor.normalized)?;
            for ([index], value) in indices.into_iter().zip(new) {
                *values.get_mut(index as usize).ok_or_else(|| place.error("a sparse index is beyond its count"))? =
                    value;
            }
        }
        if values.as_flattened().iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(place.error("it holds a number that is not finite"))
        }
    }

    /// Allows a number for each byte of data, and so many more for data that is shared.
    pub fn spend(&mut self, numbers: usize) -> Result<(), ReadError> {
        self.numbers_read = self.numbers_read.saturating_add(numbers as u64);
        if self.numbers_read > self.bytes_loaded + 3 * MAX_COPIED_TRIANGLES as u64 {
            let cause =
                format!("its meshes hold over {MAX_COPIED_TRIANGLES} triangles or points more than its buffers");
            return Err(ReadError::Limit(cause));
        }
        Ok(())
    }

    fn elements<const N: usize>(
        &mut self,
        view: Index<buffer::View>,
        offset: usize,
        count: usize,
        kind: ComponentType,
        normalized: bool,
    ) -> Result<Vec<[f64; N]>, ReadError> {
        let place = Place::Element("bufferViews", view.value());
        let view = self.root.get(view).ok_or_else(|| place.error("it is used, but is not in the file"))?;
        self.load(view.buffer.value())?;
        self.spend(count.saturating_mul(N))?;

        let bytes = self.loaded[&view.buffer.value()].get(view.byte_offset.map_or(0, size)..);
        let bytes = bytes.and_then(|rest| rest.get(..size(view.byte_length)));
        let bytes = bytes.ok_or_else(|| place.error("it reaches beyond its buffer, which may be cut short"))?;
        let width = N * kind.size();
        let stride = view.byte_stride.map_or(width, |stride| stride.0.max(width));
        let element = |index: usize| {
            let own = bytes.get(offset..)?.get(index.checked_mul(stride)?..)?.get(..width)?;
            Some(std::array::from_fn(|axis| match component(&own[axis * kind.size()..], kind) {
                (value, one) if normalized && kind != ComponentType::F32 => (value / one).max(-1.0),
                (value, _) => value,
            }))
        };
        (0..count).map(element).collect::<Option<_>>().ok_or_else(|| place.error("an accessor reaches beyond it"))
    }

    fn load(&mut self, index: usize) -> Result<(), ReadError> {
        let Entry::Vacant(slot) = self.loaded.entry(index) else { return Ok(()) };
        let place = Place::Element("buffers", index);
        let buffer = self.root.buffers.get(index).ok_or_else(|| place.error("it is used, but is not in the file"))?;
        let bytes: Cow<[u8]> = match buffer.uri.as_deref() {
            None => self.chunk.filter(|_| index == 0).ok_or_else(|| place.error("it has no data"))?.into(),
            Some(uri) if uri.starts_with("data:") => {
                let text = uri.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
                let bytes = text.and_then(|text| BASE64_STANDARD_NO_PAD.decode(text).ok());
                bytes.ok_or_else(|| place.error("its data is not in base64"))?.into()
            }
            Some(uri) => {
                // Any bytes would pass for coordinates, so a file from a stranger may not name those of another folder.
                let name = percent_decode_str(uri).decode_utf8_lossy();
                let climbs = name.split(['/', '\\']).any(|step| step == "..");
                let near = if climbs { link::candidates(&name).pop().unwrap_or_default() } else { name.to_string() };
                let file = self.folder.and_then(|folder| link::find(folder, &near));
                let missing = || place.error(format!("it is kept in {name:?}, which is not found beside this file"));
                feeler_io::read_file(&file.ok_or_else(missing)?, MAX_BYTES)?.into()
            }
        };
        self.bytes_loaded += slot.insert(bytes).len() as u64;
        if self.bytes_loaded > MAX_BYTES { Err(ReadError::TooLarge) } else { Ok(()) }
    }
}
