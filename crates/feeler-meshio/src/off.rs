//! Geomview OFF, with its variants that add colours, normals or texture coordinates to each vertex.

use crate::ReadError;
use crate::soup::Soup;
use crate::text::{Lines, count, integer, is, shown};
use feeler_geom::DVec3;

/// Splits a word such as `COFF` into what comes before `OFF` and after it. Some files run the first count on.
pub(crate) fn keyword(word: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = word.windows(3).position(|letters| is(letters, "OFF"))?;
    let (before, after) = (&word[..at], &word[at + 3..]);
    let known = before.iter().all(|letter| b"STCN4".contains(&letter.to_ascii_uppercase()));
    (known && after.iter().all(u8::is_ascii_digit)).then_some((before, after))
}

pub(crate) fn read(text: &[u8]) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(text));
    let first = lines.word().unwrap_or_default();
    // The keyword itself is optional.
    let (variant, run_on) = keyword(first).unwrap_or((&[], first));
    let mut word = if run_on.is_empty() { lines.word() } else { Some(run_on) };
    if word.is_some_and(|word| is(word, "binary")) {
        return Err(lines.place().error("binary OFF is not supported; save the mesh as text OFF, PLY or STL"));
    }
    if first.starts_with(b"nOFF") {
        if word != Some(b"3") {
            return Err(lines.place().error("only three dimensions are supported"));
        }
        word = lines.word();
    }
    let vertices = count(word, "vertices", lines.place())?;
    let faces = count(lines.word(), "faces", lines.place())?;
    lines.rest_of_line();
    // The shortest vertex is "0 0 0" and the shortest face "1 0", each with the end of its line.
    if vertices.saturating_mul(6).saturating_add(faces.saturating_mul(4)) > lines.rest.len() + 1 {
        let cause =
            format!("{vertices} vertices and {faces} faces are declared, but only {} bytes follow", lines.rest.len());
        return Err(lines.place().error(cause));
    }
    for index in 0..vertices {
        let mut words = lines.next_filled().ok_or_else(|| lines.place().error(cut(index, vertices, "vertices")))?;
        let place = words.place;
        let mut next = || soup.numbers.coordinate(words.next(), place);
        let vertex = DVec3::new(next()?, next()?, next()?);
        let weight = if variant.contains(&b'4') { next()? } else { 1.0 };
        soup.vertices.push(vertex / weight);
    }
    for index in 0..faces {
        let word = lines.word().ok_or_else(|| lines.place().error(cut(index, faces, "faces")))?;
        let (size, mut words) = (count(Some(word), "corners", lines.place())?, lines.rest_of_line());
        let place = words.place;
        for found in 0..size {
            let word =
                words.next().ok_or_else(|| place.error(format!("a face declares {size} corners, but has {found}")))?;
            let index = integer(word).ok_or_else(|| place.error(format!("{} is not a vertex number", shown(word))))?;
            soup.corner(index, vertices, place)?;
        }
        soup.end_facet(size, place)?;
    }
    // Some programs list the edges last, two numbers to a line.
    while let Some(words) = lines.next_filled() {
        if words.clone().count() > 3 {
            return Err(words.place.error(format!("there is more after the {faces} faces that the header declares")));
        }
    }
    Ok(soup)
}

fn cut(found: usize, declared: usize, what: &str) -> String {
    format!("the file ends after {found} of its {declared} {what}")
}
