//! Wavefront OBJ. Only `v` and `f` make the mesh, and `o` or `g` its objects; free-form surfaces are refused, since they would be lost.

use crate::soup::Soup;
use crate::text::{Lines, integer, is, shown};
use crate::{Place, ReadError};
use feeler_geom::DVec3;

/// Statements that say nothing about where the surface is.
const IGNORED: [&str; 28] = [
    "vt",
    "vn",
    "vp",
    "vc",
    "s",
    "mg",
    "usemtl",
    "mtllib",
    "usemap",
    "maplib",
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "cstype",
    "deg",
    "bmat",
    "step",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
];

pub(crate) fn read(text: &[u8]) -> Result<Soup, ReadError> {
    let (mut soup, mut lines) = (Soup::default(), Lines::new(text).continued());
    let (mut loose, mut unknown, mut first_unknown) = (0, 0, None);
    let mut groups = Vec::new();
    // A face may name a vertex that comes later, so the highest is checked at the end.
    let mut highest = (0, Place::Line(1));
    while let Some(mut words) = lines.next_filled() {
        let (place, keyword) = (words.place, words.next().unwrap_or_default());
        if is(keyword, "v") {
            let mut next = || soup.numbers.coordinate(words.next(), place);
            let vertex = DVec3::new(next()?, next()?, next()?);
            soup.vertices.push(vertex);
        } else if is(keyword, "f") || is(keyword, "fo") {
            let start = soup.corners.len();
            for word in words {
                let number = vertex_number(word, soup.vertices.len(), place)?;
                if number > highest.0 {
                    highest = (number, place);
                }
                soup.corners.push(number - 1);
            }
            soup.end_facet(soup.corners.len() - start);
        } else if is(keyword, "o") {
            soup.objects.push((soup.sizes.len(), words.name()));
        } else if is(keyword, "g") {
            groups.push((soup.sizes.len(), words.name()));
        } else if ["l", "p", "curv", "curv2"].iter().any(|name| is(keyword, name)) {
            loose += 1;
        } else if is(keyword, "surf") {
            return Err(place.error("free-form surfaces are not supported; export polygons, or STEP"));
        } else if is(keyword, "call") {
            return Err(place.error("\"call\", which includes another file, is not supported"));
        } else if !IGNORED.iter().any(|name| is(keyword, name)) {
            unknown += 1;
            first_unknown.get_or_insert((place, keyword));
        }
    }
    // Where there are several objects, groups only sort their faces by material.
    if soup.objects.len() < 2 && groups.len() > soup.objects.len() {
        soup.objects = groups;
    }
    let count = soup.vertices.len();
    if highest.0 as usize > count {
        return Err(highest.1.error(format!("a face uses vertex {}, but the file has {count} vertices", highest.0)));
    }
    soup.warn(loose, "points, lines and curves, which are no part of the surface");
    if let Some((place, keyword)) = first_unknown {
        soup.warn(unknown, &format!("unknown statements, ignored (the first is {} on {place})", shown(keyword)));
    }
    Ok(soup)
}

/// The vertex of a corner such as `7/2/5` or `-1`, counted from 1, when `count` have been read.
fn vertex_number(word: &[u8], count: usize, place: Place) -> Result<u32, ReadError> {
    let number = word.split(|&byte| byte == b'/').next().and_then(integer);
    let number = number.ok_or_else(|| place.error(format!("the corner {} is not a vertex number", shown(word))))?;
    let counted = if number < 0 { number + count as i64 + 1 } else { number };
    u32::try_from(counted).ok().filter(|&counted| counted > 0).ok_or_else(|| {
        place.error(format!("a face uses vertex {number}, but there are {count} vertices so far, numbered from 1"))
    })
}
