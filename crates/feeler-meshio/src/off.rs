//! Geomview OFF, with its variants that add colours, normals or texture coordinates to each vertex.
//!
//! By the specification a line break counts only after a face, where it ends the colour. Many programs instead write one
//! vertex a line, with any further numbers on it. That layout is tried first, and the other where it does not fit.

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// A line for each vertex and for each face.
    Lines,
    /// As many numbers for each vertex as the keyword says, on any lines.
    Stream,
}

pub(crate) fn read(text: &[u8]) -> Result<Soup, ReadError> {
    read_as(text, Layout::Lines).or_else(|error| read_as(text, Layout::Stream).map_err(|_| error))
}

fn read_as(text: &[u8], layout: Layout) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(text));
    let (variant, [vertices, faces]) = header(&mut lines, layout)?;
    soup.is_cloud = faces == 0;

    let has = |letter: u8| usize::from(variant.contains(&letter));
    for index in 0..vertices {
        let word = lines.word().ok_or_else(|| lines.place().error(cut(index, vertices, "vertices")))?;
        let (place, x) = (lines.place(), soup.numbers.coordinate(Some(word), lines.place())?);
        let mut next = || soup.numbers.coordinate(next_word(&mut lines, layout), place);
        let vertex = DVec3::new(x, next()?, next()?);
        let weight = if has(b'4') > 0 { next()? } else { 1.0 };
        soup.vertices.push(vertex / weight);
        match layout {
            Layout::Lines => _ = lines.rest_of_line(),
            Layout::Stream => (0..3 * has(b'N') + 4 * has(b'C') + 2 * has(b'T')).for_each(|_| _ = lines.word()),
        }
    }
    // A number too many or too few would shift all that follows, so the faces must start a line.
    if lines.rest_of_line().next().is_some() {
        return Err(lines.place().error("there are more numbers than the vertices have"));
    }

    for index in 0..faces {
        let word = lines.word().ok_or_else(|| lines.place().error(cut(index, faces, "faces")))?;
        let (size, place) = (count(Some(word), "corners", lines.place())?, lines.place());
        for found in 0..size {
            let word = next_word(&mut lines, layout)
                .ok_or_else(|| place.error(format!("a face declares {size} corners, but has {found}")))?;
            let index = integer(word).ok_or_else(|| place.error(format!("{} is not a vertex number", shown(word))))?;
            soup.corner(index, vertices, place)?;
        }
        if lines.rest_of_line().next().is_some() && size == 0 {
            return Err(place.error("a face has no corners"));
        }
        soup.end_facet(size);
    }

    // Some programs list the edges last, two numbers to a line.
    while let Some(words) = lines.next_filled() {
        if layout == Layout::Stream || faces == 0 || words.clone().count() > 3 {
            return Err(words.place.error(format!("there is more after the {faces} faces that the header declares")));
        }
    }
    Ok(soup)
}

fn next_word<'a>(lines: &mut Lines<'a>, layout: Layout) -> Option<&'a [u8]> {
    if layout == Layout::Stream { lines.word() } else { lines.word_on_line() }
}

/// The letters before `OFF`, and the counts of the vertices and the faces.
fn header<'a>(lines: &mut Lines<'a>, layout: Layout) -> Result<(&'a [u8], [usize; 2]), ReadError> {
    let first = lines.word().unwrap_or_default();
    // The keyword itself is optional.
    let (variant, run_on) = keyword(first).unwrap_or((&[], first));
    let mut word = if run_on.is_empty() { lines.word() } else { Some(run_on) };
    if word.is_some_and(|word| is(word, "binary")) {
        return Err(lines.place().error("binary OFF is not supported; save the mesh as text OFF, PLY or STL"));
    }
    // A small n is followed by the dimension. In a file that is all in small letters, it may as well stand for normals.
    if variant.ends_with(b"n") && first[variant.len()..].starts_with(b"OFF") {
        if word != Some(b"3") {
            return Err(lines.place().error("only three dimensions are supported"));
        }
        word = lines.word();
    }

    let vertices = count(word, "vertices", lines.place())?;
    let faces = count(lines.word(), "faces", lines.place())?;
    match layout {
        Layout::Stream => _ = count(lines.word(), "edges", lines.place())?,
        Layout::Lines if lines.rest_of_line().count() > 3 => {
            return Err(lines.place().error("there is more on the line of the counts"));
        }
        Layout::Lines => {}
    }
    // The shortest vertex is "0 0 0" and the shortest face "0", each with a blank after it.
    let left = lines.rest.len() + lines.peek_line().map(|word| word.len() + 1).sum::<usize>();
    if vertices.saturating_mul(6).saturating_add(faces.saturating_mul(2)) > left + 1 {
        let cause = format!("{vertices} vertices and {faces} faces are declared, but only {left} bytes follow");
        return Err(lines.place().error(cause));
    }
    Ok((variant, [vertices, faces]))
}

fn cut(found: usize, declared: usize, what: &str) -> String {
    format!("the file ends after {found} of its {declared} {what}")
}
