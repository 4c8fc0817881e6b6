//! Stanford PLY, as text or binary in either byte order, with polygons or triangle strips and any other properties.
//! A file that declares no faces is a point cloud.

mod header;

use crate::limits::MAX_COORDINATE;
use crate::soup::Soup;
use crate::text::{Lines, Numbers, integer, is, shown};
use crate::{Place, ReadError};
use feeler_geom::DVec3;
use header::{Element, Encoding, Scalar};

/// The values after the header.
struct Values<'a> {
    lines: Lines<'a>,
    encoding: Encoding,
    file_length: usize,
}

/// What a property is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Coordinate(usize),
    Polygon,
    Strips,
    Nothing,
}

const CUT_SHORT: &str = "the file ends before all the elements that its header declares";

impl<'a> Values<'a> {
    fn place(&self) -> Place {
        match self.encoding {
            Encoding::Text => self.lines.place(),
            _ => Place::Byte(self.file_length - self.lines.rest.len()),
        }
    }

    /// The word or the bytes of the next value.
    fn take(&mut self, scalar: Scalar) -> Result<&'a [u8], ReadError> {
        let taken = match self.encoding {
            Encoding::Text => self.lines.word(),
            _ => self.lines.rest.split_off(..scalar.size()),
        };
        taken.ok_or_else(|| self.place().error(CUT_SHORT))
    }

    fn decode(&self, bytes: &[u8], scalar: Scalar) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.encoding == Encoding::BigEndian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rev().fold(0, append)
        };
        match scalar {
            Scalar::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Single => f32::from_bits(bits as u32).into(),
            Scalar::Double => f64::from_bits(bits),
        }
    }

    fn coordinate(&mut self, scalar: Scalar, numbers: &mut Numbers) -> Result<f64, ReadError> {
        let (place, taken) = (self.place(), self.take(scalar)?);
        if self.encoding == Encoding::Text {
            return numbers.coordinate(Some(taken), self.place());
        }
        let value = Some(self.decode(taken, scalar)).filter(|value| value.abs() <= MAX_COORDINATE);
        value.ok_or_else(|| place.error("a coordinate is not a finite number within 1e30"))
    }

    fn integer(&mut self, scalar: Scalar) -> Result<i64, ReadError> {
        let taken = self.take(scalar)?;
        let value = match self.encoding {
            Encoding::Text => integer(taken),
            _ => Some(self.decode(taken, scalar)).filter(|value| value.fract() == 0.0).map(|value| value as i64),
        };
        value.ok_or_else(|| self.place().error(format!("{} is not a whole number", shown(taken))))
    }

    fn length(&mut self, scalar: Scalar) -> Result<usize, ReadError> {
        let length = self.integer(scalar)?;
        let backed = usize::try_from(length).ok().filter(|&length| length <= self.file_length);
        backed.ok_or_else(|| self.place().error(format!("a list declares {length} values, which the file cannot hold")))
    }
}

fn uses(element: &Element) -> Result<Vec<Use>, ReadError> {
    let mut uses = vec![Use::Nothing; element.properties.len()];
    let mut claim = |names: &[&str], list: bool, purpose: Use| {
        let matches = |at: &usize| {
            let property = &element.properties[*at];
            property.length.is_some() == list && names.iter().any(|name| is(property.name, name))
        };
        let at = (0..element.properties.len()).find(matches).ok_or_else(|| {
            element.place.error(format!("the element {} has no property {:?}", shown(element.name), names[0]))
        })?;
        uses[at] = purpose;
        Ok::<(), ReadError>(())
    };
    let indices = ["vertex_indices", "vertex_index"];
    if element.count > 0 && is(element.name, "vertex") {
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            claim(&[name], false, Use::Coordinate(axis))?;
        }
    } else if element.count > 0 && is(element.name, "face") {
        claim(&indices, true, Use::Polygon)?;
    } else if element.count > 0 && is(element.name, "tristrips") {
        claim(&indices, true, Use::Strips)?;
    }
    Ok(uses)
}

pub(crate) fn read(bytes: &[u8]) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(bytes));
    let (encoding, elements) = header::read(&mut lines)?;
    let mut room = lines.rest.len() + 1;
    for element in &elements {
        let least = |scalar: Scalar| if encoding == Encoding::Text { 2 } else { scalar.size() };
        let each: usize =
            element.properties.iter().map(|property| least(property.length.unwrap_or(property.scalar))).sum();
        room = room.checked_sub(element.count.saturating_mul(each)).ok_or_else(|| {
            let (count, name) = (element.count, shown(element.name));
            element
                .place
                .error(format!("{count} of the element {name} are declared, but the file is too short for them"))
        })?;
    }
    let mut vertex_elements = elements.iter().filter(|element| is(element.name, "vertex"));
    let vertices = vertex_elements.next().map_or(0, |element| element.count);
    if let Some(second) = vertex_elements.next() {
        return Err(second.place.error("the element \"vertex\" is declared twice"));
    }
    // A scanner's grid of ranges names vertices too, but gives no faces.
    let joins_vertices = |element: &Element| {
        let has_list = element.properties.iter().any(|property| property.length.is_some());
        element.count > 0 && has_list && !is(element.name, "vertex") && !is(element.name, "range_grid")
    };
    soup.is_cloud = !elements.iter().any(joins_vertices);
    let mut values = Values { lines, encoding, file_length: bytes.len() };
    for element in &elements {
        let uses = uses(element)?;
        if uses.iter().all(|&purpose| purpose == Use::Nothing) {
            soup.warn(element.count, &format!("elements {}, which are no part of the surface", shown(element.name)));
        }
        for _ in 0..if uses.is_empty() { 0 } else { element.count } {
            read_one(&mut values, element, &uses, vertices, &mut soup)?;
        }
    }
    let padding = |&byte: &u8| byte == 0 || byte == 0x1a || byte.is_ascii_whitespace();
    let more =
        if encoding == Encoding::Text { values.lines.word().is_some() } else { !values.lines.rest.iter().all(padding) };
    if more {
        return Err(values.place().error("there is more after the elements that the header declares"));
    }
    Ok(soup)
}

fn read_one(
    values: &mut Values,
    element: &Element,
    uses: &[Use],
    vertices: usize,
    soup: &mut Soup,
) -> Result<(), ReadError> {
    let mut vertex = None;
    for (property, &purpose) in element.properties.iter().zip(uses) {
        let length = property.length.map_or(Ok(1), |scalar| values.length(scalar))?;
        match purpose {
            Use::Coordinate(axis) => {
                vertex.get_or_insert(DVec3::ZERO)[axis] = values.coordinate(property.scalar, &mut soup.numbers)?;
                soup.single |= property.scalar == Scalar::Single;
            }
            Use::Polygon => {
                for _ in 0..length {
                    soup.corner(values.integer(property.scalar)?, vertices, values.place())?;
                }
                soup.end_facet(length);
            }
            Use::Strips => {
                // Each index after the second makes a triangle, and -1 starts a new strip.
                let (mut a, mut b, mut run) = (0, 0, 0);
                for _ in 0..length {
                    let c = values.integer(property.scalar)?;
                    run = if c == -1 { 0 } else { run + 1 };
                    if run > 2 && a != b && b != c && c != a {
                        for index in if run % 2 == 1 { [a, b, c] } else { [b, a, c] } {
                            soup.corner(index, vertices, values.place())?;
                        }
                        soup.end_facet(3);
                    }
                    (a, b) = (b, c);
                }
            }
            Use::Nothing => (0..length).try_for_each(|_| values.take(property.scalar).map(drop))?,
        }
    }
    soup.vertices.extend(vertex);
    Ok(())
}
