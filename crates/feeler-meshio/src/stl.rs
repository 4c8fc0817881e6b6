//! STL, as text or binary. A binary file may also begin with `solid`, so its length and its bytes decide.

use crate::limits::MAX_COORDINATE;
use crate::soup::Soup;
use crate::text::{Lines, is, shown};
use crate::{Place, ReadError};
use feeler_geom::DVec3;
use feeler_io::text::decode_marked;
use std::collections::HashMap;

const HEADER: usize = 84;
const RECORD: usize = 50;

fn declared(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?).into())
}

/// Whether the file is as long as its count says, give or take a little padding.
pub(crate) fn has_binary_length(bytes: &[u8]) -> bool {
    let spare = declared(bytes).and_then(|count| ((bytes.len() - HEADER) as u64).checked_sub(count * RECORD as u64));
    spare.is_some_and(|spare| spare < RECORD as u64)
}

/// Whether the file holds at least the triangles that it declares, and declares some.
pub(crate) fn is_backed(bytes: &[u8]) -> bool {
    declared(bytes).is_some_and(|count| count > 0 && count <= ((bytes.len() - HEADER) / RECORD) as u64)
}

/// Whether there are control bytes where a binary file has its count and first triangles. In a short text they are padding.
pub(crate) fn looks_binary(bytes: &[u8]) -> bool {
    let start = bytes.get(HEADER - 4..bytes.len().min(512)).unwrap_or_default();
    let head = &bytes[..bytes.len().min(512)];
    start.iter().any(|&byte| byte < 9) && !head.windows(8).any(|word| is(word, "endfacet"))
}

pub(crate) fn is_solid(word: &[u8]) -> bool {
    word.get(..5).is_some_and(|start| is(start, "solid"))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Soup, ReadError> {
    let mut soup = match decode_marked(bytes) {
        Ok(decoded) if !has_binary_length(bytes) && !looks_binary(&decoded) => text(&decoded)?,
        Err(error) if !is_backed(bytes) && is_wide_text(bytes) => return Err(error.into()),
        _ => binary(bytes)?,
    };
    (soup.corners, soup.repeats_vertices) = ((0..soup.vertices.len() as u32).collect(), true);
    Ok(soup)
}

/// Whether the first word is `solid` once the zeros of a wide encoding are left out.
fn is_wide_text(bytes: &[u8]) -> bool {
    is_solid(&bytes.iter().take(HEADER).copied().filter(u8::is_ascii_alphabetic).collect::<Vec<u8>>())
}

/// Whether what follows the triangles is padding or a remark. Nearly every triangle has a byte that neither has.
fn is_trailer(rest: &[u8]) -> bool {
    let is_padding = |&byte: &u8| byte == 0 || byte == 0x1a || byte.is_ascii_whitespace();
    let remark = &rest[..rest.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1)];
    remark.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

fn binary(bytes: &[u8]) -> Result<Soup, ReadError> {
    let count =
        declared(bytes).ok_or_else(|| Place::Byte(bytes.len()).error("the file ends within its 84-byte header"))?;
    let (records, spare) = bytes[HEADER..].as_chunks::<RECORD>();
    if count > records.len() as u64 {
        let cause = format!("the header declares {count} triangles, but the file holds {}", records.len());
        return Err(Place::Byte(HEADER - 4).error(cause));
    }
    let mut soup = Soup::default();
    soup.single = true;
    let (mut count, rest) = (count as usize, &bytes[HEADER + RECORD * count as usize..]);
    if rest.len() >= RECORD && (count == 0 || !is_trailer(rest)) {
        // Programs that stream their triangles may never come back to fill in the count.
        if !spare.is_empty() {
            let cause = format!("{} bytes follow the {count} triangles that the header declares", rest.len());
            return Err(Place::Byte(bytes.len() - rest.len()).error(cause));
        }
        soup.warnings.push(format!("the header declares {count} triangles, but all {} were read", records.len()));
        count = records.len();
    } else {
        soup.warn(rest.len(), "bytes after the last triangle, ignored");
    }
    soup.vertices.try_reserve_exact(3 * count).map_err(std::io::Error::from)?;
    for (index, record) in records[..count].iter().enumerate() {
        for corner in record.as_chunks::<4>().0[3..].as_chunks::<3>().0 {
            let vertex = DVec3::from_array(corner.map(|number| f32::from_le_bytes(number).into()));
            if !vertex.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
                let cause = format!("triangle {index} has a coordinate that is not a finite number within 1e30");
                return Err(Place::Byte(HEADER + RECORD * index).error(cause));
            }
            soup.vertices.push(vertex);
        }
    }
    soup.sizes = vec![3; count];
    Ok(soup)
}

fn text(text: &[u8]) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(text));
    // Where the open facet's vertices start.
    let mut facet = None;
    let (mut in_solid, mut in_name) = (false, false);
    let mut names = HashMap::<String, usize>::new();
    while let Some(mut word) = lines.word() {
        let place = lines.place();
        if is(word, "end") && lines.peek_line().next().is_some_and(|next| is(next, "facet")) {
            lines.word();
            word = b"endfacet";
        }
        if in_name && !is(word, "facet") {
            continue;
        }
        in_name = false;
        if is(word, "vertex") && facet.is_some() {
            let mut next = || soup.numbers.coordinate(lines.word(), place);
            let vertex = DVec3::new(next()?, next()?, next()?);
            soup.vertices.push(vertex);
        } else if is(word, "facet") && facet.is_none() {
            facet = Some(soup.vertices.len());
        } else if let (true, Some(start)) = (is(word, "endfacet"), facet) {
            let size = soup.vertices.len() - start;
            if size < 3 {
                return Err(place.error(format!("a facet has {size} vertices, but needs three")));
            }
            soup.sizes.push(size as u32);
            facet = None;
        } else if facet.is_some() {
            // The normal is of no use, and may be anything, such as -1.#IND.
            if is(word, "facet") || is(word, "endsolid") {
                return Err(place.error(format!("{} comes before the \"endfacet\" of the facet above", shown(word))));
            }
            if soup.vertices.len() > facet.unwrap_or(0) && !["endloop", "end", "loop"].iter().any(|key| is(word, key)) {
                return Err(place.error(format!("expected \"vertex\" or \"endloop\", found {}", shown(word))));
            }
        } else if is_solid(word) || word.get(..3).is_some_and(|start| is(start, "end")) || is(word, "color") {
            in_solid = is_solid(word) || is(word, "color");
            // The name runs to the end of the line, unless the whole file is on one.
            let has = |keyword: &str| lines.peek_line().any(|word| is(word, keyword));
            in_name = has("endfacet") || (has("facet") && has("vertex"));
            let name = if in_name { String::new() } else { lines.rest_of_line().name() };
            if is_solid(word) {
                // Each solid is an object of its own, even under the name of another.
                let copies = names.entry(name.clone()).and_modify(|copies| *copies += 1).or_insert(1);
                let name = if *copies > 1 { format!("{name} ({copies})").trim().to_owned() } else { name };
                soup.objects.push((soup.sizes.len(), name));
            }
        } else {
            return Err(place.error(format!("expected \"facet\", \"solid\" or \"endsolid\", found {}", shown(word))));
        }
    }
    if facet.is_some() || in_solid {
        let missing = if facet.is_some() { "within a facet" } else { "without \"endsolid\"" };
        return Err(lines.place().error(format!("the file ends {missing}, so it seems to be cut short")));
    }
    Ok(soup)
}
