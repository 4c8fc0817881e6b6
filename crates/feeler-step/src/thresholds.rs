//! Every threshold of this crate, with its reason. The limits of size and nesting are in `limits.rs`.

// Units and placements.

/// Numbers that differ by less than this part are the same. Files print nine digits or more.
pub(crate) const FILE_DIGITS: f64 = 1e-9;
/// A conversion factor beyond these is no unit but a fault, which would overflow or vanish in a product.
pub(crate) const UNIT_RANGE: [f64; 2] = [1e-20, 1e25];
/// A unit of angle within this part of a degree is one. Files round it to as few as six digits, which would tilt every
/// cone.
pub(crate) const ROUNDED_DEGREE: f64 = 1e-3;
/// What the products and quotients of a few numbers of a file may be off by.
pub(crate) const ROUND_OFF: f64 = 1e-12;
/// A unit that differs by more than this part from what its name says is warned of.
pub(crate) const MISNAMED_UNIT: f64 = 1e-5;
/// The factors by which a placement may scale, so that no size overflows or vanishes.
pub(crate) const SCALES: std::ops::RangeInclusive<f64> = 1e-12..=1e12;
/// A second axis within this angle of the plane of the other two tells no hand, and the right one is taken.
pub(crate) const UNDECIDED: f64 = 1e-9;
/// An axis within this angle of x takes y as its default reference.
pub(crate) const ALONG_X: f64 = 1e-11;
/// Placements are sorted into so many ranks to a millimetre: coarse beside the digits of a file, and fine beside a
/// pattern.
pub(crate) const RANKS_PER_UNIT: f64 = 1e3;
/// More parts than this in one spot are a fault of the file.
pub(crate) const MAX_COMPARED_PLACEMENTS: usize = 1000;
/// The sides of a tessellation's box lie within this part of its diagonal of those of the exact body. A circle cut into
/// six chords is 5% off.
pub(crate) const SAME_BOX: f64 = 0.06;
/// Two exact copies of a body have the same box to this part of its diagonal.
pub(crate) const EQUAL_BOX: f64 = 1e-4;
/// Two representations of one part share at least this part of the smaller one's box.
pub(crate) const SAME_PLACE: f64 = 0.5;
/// A representation of more bodies and nodes than this is an assembly, and is not compared.
pub(crate) const MAX_COMPARED_RIVALS: usize = 256;

// Curves.

/// Knots closer than this part of their range differ only by rounding.
pub(crate) const SAME_KNOT: f64 = 1e-13;
/// Control points that stand for one may differ by this part of the net's size.
pub(crate) const SAME_CONTROL_POINT: f64 = 1e-6;
/// A span that is less than this part of a trimmed curve is what round-off leaves beyond a knot.
pub(crate) const KNOT_SLIVER: f64 = 1e-10;
/// Parameters closer than this part of a curve's range are the same. Files print 9 digits or more.
pub(crate) const SAME_PARAMETER: f64 = 1e-9;
/// A curve whose ends are closer than this part of its size is closed.
pub(crate) const CLOSED_GAP: f64 = 1e-6;
/// A curve is sampled so often in each span, or eighth of a turn.
pub(crate) const PER_PART: usize = 8;
/// An ellipse needs eight spans. Only a parabola or a hyperbola that runs very far would take more than this.
pub(crate) const MAX_CONIC_SPANS: f64 = 64.0;
/// An ellipse whose axes differ by less than this part is a circle.
pub(crate) const ROUND_ELLIPSE: f64 = 1e-14;
/// A segment of a composite curve is turned if that closes its joint better by this part of its chord.
pub(crate) const CLEARLY_REVERSED: f64 = 0.1;
/// A boundary whose ends are apart by this part of the domain goes right round the surface.
pub(crate) const RIGHT_ROUND: f64 = 0.99;
/// The error that a fit aims at, in millimetres.
pub(crate) const FIT_TOLERANCE: f64 = 1e-7;
/// Curves are cheap, and one fitted to this part of its size can be recognised as a line or a circle.
pub(crate) const CURVE_TOLERANCE: f64 = 1e-11;
/// The largest error that is accepted when halving stops helping, in millimetres.
pub(crate) const WORST_ACCEPTED: f64 = 1e-4;

// Surfaces.

/// A cone within this angle of a cylinder or a plane is one.
pub(crate) const DEGENERATE_CONE: f64 = 1e-12;
/// A spline may leave its canonical form by this part of its size,
pub(crate) const EXACT: f64 = 1e-9;
/// but by no more than this many millimetres.
pub(crate) const MAX_DEVIATION: f64 = 1e-7;
/// A radius beyond this many times the size is mostly rounding.
pub(crate) const MAX_RADIUS: f64 = 1e4;
/// Where the three points lie in a range: well apart whether or not it closes.
pub(crate) const SPREAD: [f64; 3] = [0.13, 0.48, 0.85];
/// Directions within this angle are parallel, and lengths within this part of the size are zero.
pub(crate) const ALIGNED: f64 = 1e-9;
/// The border is only sampled, so a carrier reaches beyond it by this part of its size.
pub(crate) const MARGIN: f64 = 0.05;
/// A profile within this part of the size from a plane through its axis, or from the axis, counts as on it when its
/// side is chosen.
pub(crate) const NEARLY_ALIGNED: f64 = 1e3 * ALIGNED;

// Edges and faces.

/// Points closer than this part of a face's size are one.
pub(crate) const SAME_POINT: f64 = 1e-7;
/// A boundary that runs along a seam and back is short. Longer ones are not searched for that.
pub(crate) const MAX_SEARCHED: usize = 256;
/// So many points of a curved edge give its box to 2%.
pub(crate) const OUTLINE_SAMPLES: usize = 16;
/// An arc whose ends are within this angle is taken as whole for that, which can only make the box larger.
pub(crate) const WHOLE_CIRCLE: f64 = 1e-6;
