//! Isolates the minima in a part of a patch by the signs of the Bernstein coefficients of the gradient itself.
//!
//! It takes over where a cell's boxes cannot decide: near a centre of curvature, a pole or a cusp. Here the point is
//! part of the polynomials, so what cancels along an arc of equal distances cancels exactly. With homogeneous points
//! (X, w) taken from the query point, the gradient is a positive multiple of `G_i = (w X_i - w_i X) · X`.

use crate::thresholds::{EQUAL_WEIGHTS, LAG, LEVEL_SLOPE, MAX_SIGN_HALVINGS, STILL_SIDE};
use feeler_geom::{DVec2, DVec3};
use feeler_nurbs::BezierPatch;
use feeler_nurbs::enclosure::{Interval, Net};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// The box holds at most one point from which no direction within it leads downhill.
    Unique,
    /// The distance is level across the box, as far as rounding shows.
    Level,
    /// It is one of many boxes along a valley whose floor is level or nearly so.
    Valley,
}

/// A box within the unit square that may hold a minimum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Isolated {
    pub range: [DVec2; 2],
    pub finding: Finding,
    /// On each axis, whether the distance does not depend on it in the whole part.
    pub constant: [bool; 2],
}

struct Open {
    range: [DVec2; 2],
    gradient: [Net; 2],
    halvings: [u32; 2],
}

struct Problem {
    noise: [f64; 2],
    constant: [bool; 2],
    /// The sides at which a tangent vanishes, and has been divided by the distance from them.
    deflated: [[bool; 2]; 2],
}

enum Decision {
    Empty,
    Found(Finding),
    Halve(usize),
}

/// `patch` is moved so that the query point is at zero, and may have order 1 on an axis. On each axis, `sharp` tells
/// which sides are searched on their own. More than `max_open` undecided boxes at one depth count as a valley.
pub(super) fn isolate(patch: &BezierPatch, sharp: [[bool; 2]; 2], round_off: f64, max_open: usize) -> Vec<Isolated> {
    let mut found = Vec::new();
    let heaviest = patch.points().iter().fold(0.0, |most, point| point.w.max(most));
    let reach = patch.hull().fold(0.0, |most, point| point.length().max(most));
    let rational = patch.points().iter().any(|point| point.w < heaviest * (1.0 - EQUAL_WEIGHTS));
    let points = patch.net().map(|point| point / heaviest);
    let most = |net: &Net<DVec3>| net.values().iter().fold(0.0, |most, value| value.abs().max_element().max(most));
    let mut problem = Problem { noise: [0.0; 2], constant: [false; 2], deflated: [[false; 2]; 2] };

    let gradient = [0, 1].map(|axis| {
        // A positive multiple of the tangent.
        let (slope, blur) = (points.derivative(axis), round_off * patch.orders()[axis] as f64);
        let mut tangent = if rational {
            slope.product(&points, |slope, point| slope.truncate() * point.w - point.truncate() * slope.w)
        } else {
            slope.map(|slope| slope.truncate())
        };

        // Where it vanishes along a side, it is divided by the distance from that, so that its sign shows there too.
        let speed = most(&tangent);
        for (across, end) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|&(k, end)| sharp[k][end]) {
            for _ in 1..patch.orders()[across] {
                let side = tangent.line(across, end * (tangent.orders()[across] - 1));
                if speed <= blur || most(&side) > blur + STILL_SIDE * speed {
                    break;
                }
                tangent = tangent.deflated(across, end);
                problem.deflated[across][end] = true;
            }
        }

        let gradient = tangent.product(&points, |tangent, point| tangent.dot(point.truncate()));
        let noise = blur * (speed + reach);
        problem.noise[axis] = noise;
        problem.constant[axis] = gradient.range().most() <= 4.0 * noise + LEVEL_SLOPE * speed * reach;
        gradient
    });

    // Boxes are halved breadth first, so that a valley shows as a crowd.
    let mut open = vec![Open { range: [DVec2::ZERO, DVec2::ONE], gradient, halvings: [0; 2] }];
    while !open.is_empty() {
        let crowded = open.len() > max_open;
        for part in std::mem::take(&mut open) {
            let Open { range, halvings, .. } = part;
            let mut report = |finding| found.push(Isolated { range, finding, constant: problem.constant });
            match problem.decide(&part) {
                Decision::Empty => {}
                Decision::Found(finding) => report(finding),
                Decision::Halve(_) if crowded => report(Finding::Valley),
                Decision::Halve(axis) => {
                    let [[u0, u1], [v0, v1]] = part.gradient.each_ref().map(|net| net.halves(axis));
                    for (side, gradient) in [(1, [u0, v0]), (0, [u1, v1])] {
                        let mut half = Open { range, gradient, halvings };
                        half.range[side][axis] = 0.5 * (range[0][axis] + range[1][axis]);
                        half.halvings[axis] += 1;
                        open.push(half);
                    }
                }
            }
        }
    }
    found
}

impl Problem {
    fn decide(&self, part: &Open) -> Decision {
        let (Self { noise, constant, .. }, [in_u, in_v]) = (self, &part.gradient);
        let ranges = [in_u.range(), in_v.range()];
        let free = || (0..2).filter(|&k| !constant[k]);

        // No minimum lies where a slope keeps its sign, or where it falls.
        if free().any(|k| ranges[k].least() > noise[k]) {
            return Decision::Empty;
        }
        let jacobian = [in_u, in_v].map(|net| [net.slopes(0), net.slopes(1)]);
        let [[uu, uv], [vu, vv]] = jacobian;
        // Differences of coefficients are less noisy than the coefficients: the noise is a polynomial too.
        let blur = |k: usize| noise[k] * (part.range[1][k] - part.range[0][k]);
        if free().any(|k| jacobian[k][k].high() < -blur(k)) {
            return Decision::Empty;
        }

        // There is at most one where the Jacobian is definite.
        let mut definite = free().all(|k| jacobian[k][k].low() > blur(k));
        if *constant == [false; 2] {
            // Each row of the inverse Jacobian mixes the two into a function that vanishes along one axis alone.
            let signed = |(a, b): (f64, f64)| {
                let mixed = Interval::around(in_u.values().iter().zip(in_v.values()).map(|(u, v)| a * u + b * v));
                mixed.least() > a.abs() * noise[0] + b.abs() * noise[1]
            };
            let saddle = uv.mid * vu.mid > 0.0
                && uv.least().max(0.0) * vu.least().max(0.0) > uu.high().max(0.0) * vv.high().max(0.0);
            if saddle || [(vv.mid, -uv.mid), (-vu.mid, uu.mid)].into_iter().any(signed) {
                return Decision::Empty;
            }
            definite &= uu.low() * vv.low() > uv.most() * vu.most();
        }
        // Descent would stall on a side where the tangent vanishes.
        let touches = |k: usize| {
            (self.deflated[k][0] && part.range[0][k] == 0.0) || (self.deflated[k][1] && part.range[1][k] == 1.0)
        };
        if definite && !free().any(touches) {
            return Decision::Found(Finding::Unique);
        }

        // Otherwise the parameter along which the gradient changes most is halved, until only noise is left.
        let blurred = |k: usize| ranges[k].most() <= 3.0 * noise[k];
        let change = |axis: usize| {
            let shares = free().filter(|&k| !blurred(k)).map(|k| {
                jacobian[k][axis].most() / (jacobian[k][0].most() + jacobian[k][1].most()).max(f64::MIN_POSITIVE)
            });
            shares.sum::<f64>() - LAG * f64::from(part.halvings[axis])
        };
        let axis =
            free().filter(|&k| part.halvings[k] < MAX_SIGN_HALVINGS).max_by(|&a, &b| change(a).total_cmp(&change(b)));
        match axis {
            Some(axis) if !free().all(blurred) => Decision::Halve(axis),
            _ => Decision::Found(Finding::Level),
        }
    }
}
