//! Point clouds as text: a point on each line, with any further columns. A line of names or a count may come first.

use crate::ReadError;
use crate::soup::Soup;
use crate::text::{Lines, Words, integer, is};
use feeler_geom::DVec3;

/// Commas part the cells unless blanks or semicolons part three already. They are decimal commas then.
fn cells(words: Words<'_>) -> Vec<&[u8]> {
    let split = |cells: Vec<_>, mark: u8| -> Vec<&[u8]> {
        let parts = cells.into_iter().flat_map(|cell| <[u8]>::split(cell, move |&byte| byte == mark));
        parts.filter(|cell| !cell.is_empty()).collect()
    };
    let cells = split(words.collect(), b';');
    if cells.len() >= 3 && !cells[0].ends_with(b",") { cells } else { split(cells, b',') }
}

pub(crate) fn read(text: &[u8]) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(text));
    soup.is_cloud = true;
    let (mut columns, mut declared) = ([0, 1, 2], None);
    while let Some(words) = lines.next_filled() {
        let (place, cells) = (words.place, cells(words));
        let column = |name: &str| {
            let letters = |cell: &[u8]| cell.iter().copied().filter(u8::is_ascii_alphanumeric).collect::<Vec<u8>>();
            cells.iter().position(|cell| is(&letters(cell), name))
        };
        if soup.vertices.is_empty()
            && let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(column)
        {
            columns = [x, y, z];
        } else if let [only] = cells[..]
            && let Some(count) = integer(only).filter(|_| soup.vertices.len() as i64 == declared.unwrap_or(0))
        {
            // PTS counts the points of each scan before it.
            declared = Some(count.saturating_add(declared.unwrap_or(0)));
        } else {
            let [x, y, z] = columns.map(|column| soup.numbers.coordinate(cells.get(column).copied(), place));
            soup.vertices.push(DVec3::new(x?, y?, z?));
        }
    }
    match declared {
        Some(count) if count != soup.vertices.len() as i64 => {
            Err(lines.place().error(format!("{count} points are declared, but the file has {}", soup.vertices.len())))
        }
        _ => Ok(soup),
    }
}
