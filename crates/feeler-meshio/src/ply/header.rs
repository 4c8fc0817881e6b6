//! The header of a PLY file: the encoding, and the elements with their properties.

use crate::text::{Lines, count, is, shown};
use crate::{Place, ReadError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    /// With its size in bytes.
    Signed(usize),
    Unsigned(usize),
    Single,
    Double,
}

impl Scalar {
    fn named(word: Option<&[u8]>, place: Place) -> Result<Self, ReadError> {
        let word = word.unwrap_or_default();
        Ok(match &word.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::Signed(1),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"short" | b"int16" => Self::Signed(2),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"int" | b"int32" => Self::Signed(4),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"int64" => Self::Signed(8),
            b"uint64" => Self::Unsigned(8),
            b"float" | b"float32" => Self::Single,
            b"double" | b"float64" => Self::Double,
            _ => return Err(place.error(format!("{} is not a type of property", shown(word)))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) => size,
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

pub(super) struct Property<'a> {
    pub name: &'a [u8],
    /// The type of the length, if it is a list.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
}

pub(super) struct Element<'a> {
    pub name: &'a [u8],
    pub count: usize,
    pub properties: Vec<Property<'a>>,
    pub place: Place,
}

/// Reads up to and including `end_header`.
pub(super) fn read<'a>(lines: &mut Lines<'a>) -> Result<(Encoding, Vec<Element<'a>>), ReadError> {
    if !lines.next_filled().and_then(|mut words| words.next()).is_some_and(|word| is(word, "ply")) {
        return Err(lines.place().error("a PLY file starts with \"ply\""));
    }
    let (mut encoding, mut elements, mut carriage_returns) = (None, Vec::<Element>::new(), false);
    loop {
        let before = lines.rest;
        let mut words =
            lines.next_filled().ok_or_else(|| lines.place().error("the file ends before \"end_header\""))?;
        let (place, keyword) = (words.place, words.next().unwrap_or_default());
        let line = &before[..before.len() - lines.rest.len()];
        if is(keyword, "end_header") {
            // Where lines end in a carriage return alone, a line feed after the last is the first byte of the data.
            if carriage_returns && line.ends_with(b"\r\n") {
                lines.rest = &before[line.len() - 1..];
            }
            return Ok((encoding.ok_or_else(|| place.error("the header has no \"format\" line"))?, elements));
        } else if is(keyword, "format") {
            carriage_returns = line.ends_with(b"\r");
            encoding = Some(match words.next().unwrap_or_default() {
                word if is(word, "ascii") => Encoding::Text,
                word if is(word, "binary_little_endian") => Encoding::LittleEndian,
                word if is(word, "binary_big_endian") => Encoding::BigEndian,
                word => return Err(place.error(format!("{} is not a PLY format", shown(word)))),
            });
        } else if is(keyword, "element") {
            let name = words.next().unwrap_or_default();
            elements.push(Element {
                name,
                count: count(words.next(), "elements", place)?,
                properties: Vec::new(),
                place,
            });
        } else if is(keyword, "property") {
            let element = elements.last_mut().ok_or_else(|| place.error("a property comes before any element"))?;
            let (mut length, mut word) = (None, words.next());
            if word.is_some_and(|word| is(word, "list")) {
                (length, word) = (Some(Scalar::named(words.next(), place)?), words.next());
            }
            let scalar = Scalar::named(word, place)?;
            element.properties.push(Property { name: words.next().unwrap_or_default(), length, scalar });
        }
        // Anything else is a comment, with or without its keyword.
    }
}
