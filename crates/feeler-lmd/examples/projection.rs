//! Colours each point of the plane by the parameter of its nearest point on a curve, and saves the picture.
//!
//! The colour jumps only on the medial axis, where two parts of the curve are equally near. A projection that is misled
//! by its first guess leaves jumps elsewhere, so each one is checked to lie on that axis.
//!
//! `cargo run --release -p feeler-lmd --example projection [FILE.bmp]`

use feeler_lmd::{DVec3, Foot, NurbsCurve, Projector, SplineError};
use std::error::Error;
use std::f64::consts::TAU;

/// The picture shows x and y from minus this to this.
const HALF: f64 = 5.0;
const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

fn curve() -> Result<NurbsCurve, Box<dyn Error>> {
    let x = [-4.0, -4.5, -1.0, -2.5, 1.0, 0.0, 4.5, 4.0, 0.5, 2.5];
    let y = [-3.5, 3.0, 4.5, -3.0, -4.5, 3.5, 4.0, -4.0, -2.5, 1.0];
    let plain = NurbsCurve::clamped(3, x.into_iter().zip(y).map(|(x, y)| DVec3::new(x, y, 0.0)).collect())?;
    let weights = vec![1.0, 1.0, 2.0, 0.7, 1.5, 1.0, 2.5, 1.0, 1.0, 1.0];
    Ok(NurbsCurve::rational(3, plain.knots().to_vec(), plain.control_points().to_vec(), weights)?)
}

/// Whether the nearest point jumps between two places, and not merely runs fast. Where it does, two minima must tie.
fn jumps(projector: &mut Projector<NurbsCurve>, mut ends: [(DVec3, Foot<f64>); 2]) -> Result<bool, SplineError> {
    while ends[0].1.point.distance(ends[1].1.point) > 0.1 {
        let middle = ends[0].0.midpoint(ends[1].0);
        if ends[0].0.distance(ends[1].0) < 1e-10 {
            let minima = projector.minima(middle)?;
            assert!(minima[1].foot.distance - minima[0].foot.distance < 1e-9, "{middle} is off the medial axis");
            return Ok(true);
        }
        let foot = projector.nearest(middle)?;
        let [first, second] = ends.map(|end| end.1.point.distance(foot.point));
        ends[usize::from(second < first)] = (middle, foot);
    }
    Ok(false)
}

/// The hue is the parameter, and the bands are lines of equal distance.
fn colour(foot: &Foot<f64>) -> [u8; 3] {
    let shade = if (2.0 * foot.distance).fract() < 0.5 { 1.0 } else { 0.92 };
    [0.0, 1.0, 2.0].map(|k| (shade * (160.0 + 80.0 * (TAU * (0.85 * foot.parameter + k / 3.0)).cos())) as u8)
}

/// Rows of pixels from the bottom up, with the curve in white and its medial axis in black.
fn picture(side: usize) -> Result<Vec<[u8; 3]>, Box<dyn Error>> {
    let (curve, pixel) = (curve()?, 2.0 * HALF / side as f64);
    let samples: Vec<_> = (0..=1000).map(|i| curve.point(f64::from(i) / 1000.0)).collect();
    let mut projector = Projector::new(&curve);
    let (mut feet, mut pixels) = (Vec::<(DVec3, Foot<f64>)>::new(), Vec::new());
    for (index, (row, column)) in (0..side * side).map(|index| (index / side, index % side)).enumerate() {
        let point = DVec3::new((column as f64 + 0.5) * pixel - HALF, (row as f64 + 0.5) * pixel - HALF, 0.0);
        let foot = projector.nearest(point)?;
        if index % 17 == 0 {
            assert!(samples.iter().all(|sample| sample.distance(point) > foot.distance - 1e-12), "missed at {point}");
        }
        let mut on_axis = false;
        for neighbour in [(column > 0).then(|| index - 1), index.checked_sub(side)].into_iter().flatten() {
            on_axis |= jumps(&mut projector, [feet[neighbour], (point, foot)])?;
        }
        feet.push((point, foot));
        pixels.push(match on_axis {
            true => BLACK,
            false if foot.distance < 1.2 * pixel => WHITE,
            false => colour(&foot),
        });
    }
    let on_axis = pixels.iter().filter(|&&pixel| pixel == BLACK).count();
    assert!((2 * side..8 * side).contains(&on_axis), "the medial axis is a few thin lines");
    println!("{} points projected; {on_axis} lie on the medial axis, and no jump lies off it.", side * side);
    Ok(pixels)
}

/// A 24-bit bitmap. With a side that is a multiple of 4, its rows need no padding.
fn bitmap(side: usize, pixels: &[[u8; 3]]) -> Vec<u8> {
    let (side, bytes) = (side as u32, 3 * pixels.len() as u32);
    let header = [54 + bytes, 0, 54, 40, side, side, 1 | 24 << 16, 0, bytes, 2835, 2835, 0, 0];
    [b"BM", header.map(u32::to_le_bytes).as_flattened(), pixels.as_flattened()].concat()
}

fn main() -> Result<(), Box<dyn Error>> {
    let file =
        std::env::args_os().nth(1).map_or_else(|| std::env::temp_dir().join("feeler-projection.bmp"), Into::into);
    std::fs::write(&file, bitmap(600, &picture(600)?)).map_err(|error| format!("{}: {error}", file.display()))?;
    println!("Wrote {}", file.display());
    Ok(())
}

#[test]
fn the_medial_axis_is_clean() {
    picture(200).unwrap();
}
