//! The slide as an SVG that plays itself, seen from the side and a little from above.

use crate::slide::Slide;
use feeler_geom::DVec3;
use std::fmt::{Error, Write};

const SECONDS_TO_PLAY: f64 = 4.0;

/// In millimetres, with y downwards.
fn seen(point: DVec3) -> [f64; 2] {
    [1e3 * point.x, -1e3 * (point.z + 0.4 * point.y)]
}

pub fn film(slide: &Slide) -> Result<String, Error> {
    let mut svg = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1250 250 2500 1200">"#);
    svg.push_str(r#"<rect x="-1250" y="250" width="100%" height="100%" fill="white"/>"#);
    for (body, color) in [(1, "lightgrey"), (0, "lightskyblue")] {
        let mut frames = Vec::new();
        for frame in &slide.frames {
            // Faces that look away are drawn as a point, so that every frame has the same commands.
            let mut path = String::new();
            for quad in &slide.quads[body] {
                let corners @ [a, b, c, d] = quad.map(|node| seen(frame[body][node as usize]));
                let looks_here = (c[0] - a[0]) * (d[1] - b[1]) < (c[1] - a[1]) * (d[0] - b[0]);
                let [a, b, c, d] = if looks_here { corners } else { [a; 4] }.map(|[x, y]| format!("{x:.0} {y:.0}"));
                write!(path, "M{a} {b} {c} {d}z")?;
            }
            frames.push(path);
        }
        let (first, all) = (&frames[0], frames.join(";"));
        write!(svg, r#"<path fill="{color}" stroke="black" stroke-width="2" stroke-linejoin="round" d="{first}">"#)?;
        writeln!(
            svg,
            r#"<animate attributeName="d" dur="{SECONDS_TO_PLAY}s" repeatCount="indefinite" values="{all}"/></path>"#
        )?;
    }
    Ok(svg + "</svg>\n")
}
