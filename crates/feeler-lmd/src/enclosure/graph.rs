//! A part as a graph over its tangent line or plane, and where points have their feet on it.
//!
//! Let D lead from the part's point T(y) to a point of space, in the part's frame. Then y is a foot of that point just
//! where the *misalignment* R is zero. On a surface `R = D.xy - σ D.z`, with the tilt `σ = N.xy / N.z` of the normal;
//! on a curve `R = D.x + σ · D.yz`, with the tilt `σ = T'.yz / T'.x` of the tangent. Where the balls of the Jacobian
//! `J = -∂R/∂y` hold no singular matrix, a point has at most one foot, and R at a guess bounds how far off that is.

use super::number::{Ball, Number, Vector};
use super::part::Jet;
use crate::thresholds::LEAST_GRAPH_SHARE;
use feeler_geom::{DMat2, DVec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Graph {
    pub surface: bool,
    /// Holds `du × dv` of a surface, or the tangent of a curve, over its length at the middle.
    pub direction: Vector<Ball>,
    /// The λ of a [sheared](super::shear) patch, or zero. The graph's own second parameter then runs along `∂v - λ ∂u`.
    shear: f64,
    /// Holds the derivatives of the direction by its own parameters.
    pub turns: [Vector<Ball>; 2],
    /// What `direction` was multiplied by.
    pub scale: f64,
    /// Bounds of the two components of the tilt.
    pub tilt: DVec2,
    /// `J = flat + bend × offset`, in columns. The offset is `D.z` for a surface, and `D.yz` for a curve.
    flat: [[Ball; 2]; 2],
    bend: [[Ball; 2]; 2],
}

/// What the Jacobian tells of the feet of a set of points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feet {
    /// The inverse of its middle, which turns a point's tangential coordinates into a guess of its foot.
    pub guess: DMat2,
    /// The spectral radius of `spread`. Below 1, a point has at most one foot.
    pub doubt: f64,
    /// The least of `1 + gap × curvature` at the middle. It is zero at a centre of curvature, and negative beyond.
    pub focus: f64,
    /// `|guess|` times the Jacobian's radii.
    pub spread: DMat2,
    /// The guess and the spread in the graph's own parameters.
    own: [DMat2; 2],
}

impl Graph {
    pub fn new(jet: &Jet<Ball>, surface: bool, shear: f64) -> Option<Self> {
        let ([du, dv], [duu, duv, dvv]) = (jet.first, jet.second);
        let direction = if surface { du.cross(dv) } else { du };
        let main = if surface { direction.z } else { direction.x };
        let regular = main.mid > 0.0 && main.least() > LEAST_GRAPH_SHARE * main.mid;
        if !regular {
            return None;
        }

        let (scale, inverse) = (1.0 / main.mid, main.reciprocal());
        let (turns, tilt, flat, bend);
        if surface {
            turns = [duu.cross(dv).plus(du.cross(duv)), duv.cross(dv).plus(du.cross(dvv))];
            tilt = [direction.x * inverse, direction.y * inverse];
            flat = [du, dv].map(|along| [along.x - tilt[0] * along.z, along.y - tilt[1] * along.z]);
            bend = turns.map(|turn| [(turn.x - tilt[0] * turn.z) * inverse, (turn.y - tilt[1] * turn.z) * inverse]);
        } else {
            // The second row and column are those of the identity.
            let (zero, one) = (Ball::default(), Ball { mid: 1.0, radius: 0.0 });
            turns = [duu, Vector::default()];
            tilt = [du.y * inverse, du.z * inverse];
            flat = [[du.x + tilt[0] * du.y + tilt[1] * du.z, zero], [zero, one]];
            bend = [[(tilt[0] * duu.x - duu.y) * inverse, (tilt[1] * duu.x - duu.z) * inverse], [zero; 2]];
        }
        let (direction, turns) = (direction.times(scale), turns.map(|turn| turn.times(scale)));
        Some(Self { surface, shear, direction, turns, scale, tilt: tilt.map(Ball::most).into(), flat, bend })
    }

    /// Turns a step in the graph's own parameters into one in the part's.
    #[inline]
    pub fn shearing(&self) -> DMat2 {
        DMat2::from_cols(DVec2::X, DVec2::new(-self.shear, 1.0))
    }

    /// A move of the point changes R by at most this many times its length. It is also the most by which the
    /// distance to a foot exceeds the offset.
    #[inline]
    pub fn secant(&self) -> f64 {
        self.tilt.extend(1.0).length()
    }

    /// The least length of `direction` along its axis.
    #[inline]
    pub fn least(&self) -> f64 {
        if self.surface { self.direction.z.least() } else { self.direction.x.least() }
    }

    /// Bounds of the terms of R that have the tilt in them, for the vectors D in `apart`.
    #[inline]
    pub fn sweep(&self, apart: &Vector<Ball>) -> DVec2 {
        match self.surface {
            true => self.tilt * apart.z.most(),
            false => DVec2::new(self.tilt.x * apart.y.most() + self.tilt.y * apart.z.most(), 0.0),
        }
    }

    /// The Jacobian for the vectors D in `apart`.
    #[inline]
    pub fn feet(&self, apart: &Vector<Ball>) -> Feet {
        let mut jacobian = self.flat;
        if self.surface {
            for (j, i) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                jacobian[j][i] = jacobian[j][i] + self.bend[j][i] * apart.z;
            }
        } else {
            jacobian[0][0] = jacobian[0][0] + self.bend[0][0] * apart.y + self.bend[0][1] * apart.z;
        }

        let matrix = |balls: &[[Ball; 2]; 2], read: fn(&Ball) -> f64| {
            DMat2::from_cols_array(&[&balls[0][0], &balls[0][1], &balls[1][0], &balls[1][1]].map(read))
        };
        let middle = matrix(&jacobian, |ball| ball.mid);
        let guess = inverse(middle);
        let spread = guess.abs() * matrix(&jacobian, |ball| ball.radius);
        let focus = eigenvalues(inverse(matrix(&self.flat, |ball| ball.mid)) * middle)[0];
        let feet = Feet { guess, doubt: eigenvalues(spread)[1], focus, spread, own: [guess, spread] };
        if self.shear == 0.0 {
            return feet;
        }
        let back = self.shearing();
        Feet { guess: back * guess, spread: back.abs() * spread * back.abs(), ..feet }
    }
}

impl Feet {
    /// Turns bounds of the size of R at a guess into bounds of how far the foot is from it, in the graph's own parameters. It
    /// needs a `doubt` below 1.
    #[inline]
    pub fn reach(&self) -> DMat2 {
        debug_assert!(self.doubt < 1.0);
        inverse(DMat2::IDENTITY - self.own[1]) * self.own[0].abs()
    }
}

/// It is infinite or NaN for a singular matrix.
#[inline]
pub(crate) fn inverse(matrix: DMat2) -> DMat2 {
    let [a, b, c, d] = matrix.to_cols_array();
    DMat2::from_cols_array(&[d, -b, -c, a]) * (1.0 / (a * d - b * c))
}

/// Of a matrix that has real ones, the lower first.
#[inline]
fn eigenvalues(matrix: DMat2) -> [f64; 2] {
    let [a, b, c, d] = matrix.to_cols_array();
    let spread = (0.25 * (a - d) * (a - d) + b * c).abs().sqrt();
    [0.5 * (a + d) - spread, 0.5 * (a + d) + spread]
}
