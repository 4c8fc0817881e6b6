//! One cubic Bézier span, or a part of one.

use crate::thresholds::{BLUNT, FLAT_COS, MAX_UNEVEN};
use feeler_contact::backend::{Span, SpanCurve};
use feeler_geom::roots::quadratic_roots;
use feeler_geom::{Aabb, DVec3, Frame, Jet1, Obb};
use feeler_nurbs::cubic_jet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cubic(pub [DVec3; 4]);

impl Cubic {
    /// The generators of the polyhedral cone of tangents.
    #[inline(always)]
    pub fn sides(&self) -> [DVec3; 3] {
        let [a, b, c, d] = self.0;
        [b - a, c - b, d - c]
    }

    #[inline(always)]
    pub fn chord(&self) -> DVec3 {
        self.0[3] - self.0[0]
    }

    #[inline]
    pub fn jet(&self, t: f64) -> Jet1 {
        // Neighbouring spans agree to the bit at their joint.
        let jet = cubic_jet(&self.0, t);
        Jet1 { point: if t == 1.0 { self.0[3] } else { jet.point }, ..jet }
    }

    #[inline(always)]
    pub fn halves(&self) -> [Self; 2] {
        let [a, b, c, d] = self.0;
        let (ab, bc, cd) = (a.midpoint(b), b.midpoint(c), c.midpoint(d));
        let (left, right) = (ab.midpoint(bc), bc.midpoint(cd));
        let middle = left.midpoint(right);
        [Self([a, ab, left, middle]), Self([middle, right, cd, d])]
    }

    pub fn reversed(&self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d, c, b, a])
    }

    /// Whether it is nearly a parabola at an even speed.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        let (sides, chord) = (self.sides(), self.chord());
        let squares = DVec3::from(sides.map(DVec3::length_squared));
        let along = DVec3::from(sides.map(|side| side.dot(chord)));
        squares.max_element() <= MAX_UNEVEN * MAX_UNEVEN * squares.min_element()
            && (along * along.abs()).cmpgt(squares * (FLAT_COS * FLAT_COS * chord.length_squared())).all()
    }

    /// The least and the greatest component of a control point along `direction`, from `origin`.
    #[inline(always)]
    pub fn extent(&self, origin: DVec3, direction: DVec3) -> [f64; 2] {
        let [a, b, c, d] = self.0.map(|point| (point - origin).dot(direction));
        let (low, high) = (|x: f64, y: f64| if x < y { x } else { y }, |x: f64, y: f64| if x > y { x } else { y });
        [low(low(a, b), low(c, d)), high(high(a, b), high(c, d))]
    }

    /// A box with x along the chord, and the tangent of the largest angle between that and the curve.
    #[inline]
    pub fn enclosure(&self) -> (Obb, f64) {
        let ([origin, b, c, _], x) = (self.0, self.chord().normalize_or(DVec3::X));
        let turned = Frame::from_z_and_x(origin, x, (b - origin + (c - origin)).reject_from_normalized(x));
        let axes = Frame { origin, x, y: turned.x, z: turned.y };
        let local = Self(self.0.map(|point| axes.local_point(point)));
        let steep = |side: DVec3| match side.x > 0.0 {
            true => (side.y * side.y + side.z * side.z) / (side.x * side.x),
            false if side == DVec3::ZERO => 0.0,
            false => BLUNT * BLUNT,
        };
        let spread = local.sides().map(steep).into_iter().fold(0.0, f64::max).sqrt().min(BLUNT);
        (Obb::from_local(&axes, &Aabb::from_points(local.0)), spread)
    }

    /// This part, which covers `range` of the `whole` span, as the pair solvers take it.
    #[inline]
    pub fn as_span(&self, whole: &Self, range: [f64; 2]) -> Span {
        let (obb, spread) = self.enclosure();
        Span::new(SpanCurve::Cubic(whole.0), range, obb, spread)
    }

    /// The smallest box that holds the curve.
    pub fn tight_box(&self) -> Aabb {
        let [a, b, c] = self.sides();
        let turns = (0..3).filter_map(|k| quadratic_roots(a[k] - 2.0 * b[k] + c[k], 2.0 * (b[k] - a[k]), a[k]));
        let inner = turns.flatten().filter(|t| (0.0..1.0).contains(t));
        Aabb::from_points(inner.chain([0.0, 1.0]).map(|t| self.jet(t).point))
    }
}
