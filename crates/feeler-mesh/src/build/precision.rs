//! From the way a file stores its coordinates to the tolerance of its mesh.

use crate::thresholds::{LEAST_DIGITS, TOLERANCE_CEILING};
use feeler_geom::{Aabb, DVec3};

/// How a file stores its coordinates, from which [`MeshBuilder::precision`](crate::MeshBuilder::precision) works out a
/// tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// As binary `f64`, or as integers.
    #[default]
    Double,
    /// As binary `f32`.
    Single,
    /// As text.
    Decimal {
        /// The most significant digits of any coordinate, as written. `1.250e-3` has 4.
        digits: u32,
        /// The most decimal places of any, with its exponent counted. `1.250e-3` has 6.
        decimals: u32,
    },
}

/// One unit in the last place of a number of that many significant digits.
fn last_place(value: f64, digits: u32) -> f64 {
    10f64.powf(value.log10().floor() + 1.0 - f64::from(digits))
}

impl Precision {
    /// How far rounding may have moved these points.
    pub(super) fn tolerance(self, points: impl Iterator<Item = DVec3> + Clone) -> f64 {
        if self == Self::Double {
            return 0.0;
        }
        let size = Aabb::from_points(points.clone()).size().length();
        let coordinates = points.flat_map(|point| point.abs().to_array());
        let round_off = match self {
            Self::Decimal { digits, decimals } => {
                // A whole number beyond the mesh's own size, such as an easting, shows no sign of having been rounded.
                let rounded = coordinates.clone().filter(|&value| value <= size || value.fract() != 0.0);
                let floating = last_place(rounded.fold(0.0, f64::max), digits.max(LEAST_DIGITS));

                // A writer that counts significant digits spends them all on the number with the most decimals. One
                // that counts decimals rounds large coordinates no more than small ones.
                let top = 10f64.powf(f64::from(digits) - f64::from(decimals));
                let counts_digits = coordinates.into_iter().any(|value| (0.1 * top..top).contains(&value));
                let fixed = 10f64.powf(-f64::from(decimals)).max(last_place(size, LEAST_DIGITS));
                if counts_digits { floating } else { floating.min(fixed) }
            }
            _ => coordinates.fold(0.0, f64::max) * f64::from(f32::EPSILON),
        };
        round_off.min(TOLERANCE_CEILING * size)
    }
}
