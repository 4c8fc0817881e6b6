//! From a recipe to a shape.
//!
//! A wall is a *path* in (inset, height), swept round an outline. Each side of the outline and each leg of the path is
//! straight or round, so their faces are planes, cylinders, cones, spheres and tori, and each is an exact spline too.

use crate::facets;
use crate::recipe::{Band, Feature, FeatureKind, Finish, Form, Loft, Make, Outline, Prism, Recipe};
use crate::workshop::{SAME, Stroke, Workshop, reversed};
use feeler::{Cable, Convex, Shape, convex_shape};
use feeler_brep::raw::{BuildOptions, RawUse, ShellKind};
use feeler_brep::{Solid, Surface};
use feeler_geom::{self as geom, Canonical, DMat3, DQuat, DVec2, DVec3, Frame};
use feeler_nurbs::{NurbsCurve, NurbsSurface};
use std::error::Error;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// How far the facets of a mesh may be from its solid.
const DEFLECTION: f64 = 0.1;
/// The edge of a hole across a shaft is fitted by so many cubics, and so lies about 1e-6 off its faces, as in a file.
const FITTED_SPANS: u32 = 64;

impl Recipe {
    pub fn shape(&self) -> Result<Shape, Box<dyn Error>> {
        // Axes that are square to the coordinates get exact zeros, of either sign.
        let exact = |value: f64| if (value - value.round()).abs() < 1e-12 { value.round() } else { value };
        let turn = DMat3::from_quat(DQuat::from_array(self.axes));
        let [x, y, z] = [turn.x_axis, turn.y_axis, turn.z_axis].map(|axis| axis.map(exact));
        let mut shop = Workshop::new(Frame { origin: DVec3::ZERO, x, y, z });
        let as_nurbs = self.make == Make::Nurbs || matches!(self.form, Form::Modelled { loft: Some(_), .. });
        let unlofted = Style { as_nurbs, loft: None, height: 0.0 };

        match self.form {
            Form::Modelled { body, feature, loft } => {
                modelled(&mut shop, &body, feature, Style { as_nurbs, loft, height: body.height })
            }
            Form::Shaft { radius, length, slope, hole } => shaft(&mut shop, as_nurbs, [radius, length, slope], hole),
            Form::Ring { major, minor } => {
                let stops = [[1.0, 0.0], [0.0, 1.0], [1.0, 2.0], [2.0, 1.0]].map(|stop| DVec2::from(stop) * minor);
                let legs = [0, 1, 2, 3].map(|k| leg(stops[k], stops[(k + 1) % 4], -FRAC_PI_2));
                wall(&mut shop, &sides(&Outline::Circle { width: major + minor }, DVec3::ZERO), &legs, unlofted);
            }
            Form::Bolt(thread) => thread.bolt(&mut shop, as_nurbs),
            Form::Nut(thread, clearance) => {
                let body =
                    Prism::plain(Outline::Regular { width: 1.5 * thread.radius, sides: 6, corner: 0.0 }, thread.length);
                let [foot, top] = wall(&mut shop, &sides(&body.outline, DVec3::ZERO), &path(&body, [1.0; 2]), unlofted);
                let [inner_foot, inner_top] = thread.cut(&mut shop, Some(clearance), as_nurbs);
                lid(&mut shop, DVec3::ZERO, DVec3::NEG_Z, vec![foot, inner_foot]);
                lid(&mut shop, DVec3::Z * thread.length, DVec3::Z, vec![top, inner_top]);
            }
            Form::Wall(body) => {
                _ = wall(&mut shop, &sides(&body.outline, DVec3::ZERO), &path(&body, [1.0; 2]), unlofted)
            }
            Form::Litter { seed, size } => return Ok(facets::litter(seed, size)?.into()),
            Form::Point => return Ok(Shape::point(DVec3::ZERO)?),
            Form::Ball(radius) => return Ok(convex_shape(Convex::sphere(radius)?)),
            Form::Block(half) => return Ok(convex_shape(Convex::cuboid(half.into())?)),
            Form::Pin { half_height, radius } => return Ok(convex_shape(Convex::cylinder(half_height, radius)?)),
            Form::Egg(radii) => return Ok(convex_shape(Convex::ellipsoid(radii.into())?)),
            Form::Rope { through, radius } => return Ok(Cable::through(&through.map(DVec3::from), radius)?.into()),
        }

        let is_sheet = matches!(self.form, Form::Wall(_));
        let solid = Solid::build(
            shop.finish(if is_sheet { ShellKind::Open } else { ShellKind::Closed }),
            BuildOptions::default(),
        )?;
        if !(is_sheet || solid.is_closed() && solid.warnings().is_empty()) {
            return Err(format!("a sound solid was repaired: {:?}", solid.warnings()).into());
        }
        if matches!(self.make, Make::Exact | Make::Nurbs) {
            return Ok(solid.shape());
        }
        let mesh = solid.tessellate(DEFLECTION)?;
        Ok(facets::mesh(self.make, mesh.vertices().to_vec(), mesh.triangles().to_vec())?.into())
    }
}

/// A side of an outline, which runs anticlockwise in the plane z = 0.
#[derive(Clone, Copy)]
struct Side {
    /// Each end, and how it moves for an inset of 1.
    ends: [[DVec3; 2]; 2],
    /// The centre of an arc, and the angle by which it turns left.
    arc: Option<(DVec3, f64)>,
}

impl Side {
    /// Where a point (inset, height, 0) of a path comes to lie at one end.
    fn place(&self, end: usize, on_path: DVec3) -> DVec3 {
        self.ends[end][0] + self.ends[end][1] * on_path.x + DVec3::Z * on_path.y
    }

    /// The line that a point of a path draws along it.
    fn sweep(&self, on_path: DVec3) -> Stroke {
        let start = self.place(0, on_path);
        let Some((center, turn)) = self.arc else { return Stroke::Line(start, self.place(1, on_path)) };
        let center = center.with_z(start.z);
        Stroke::Arc { center, x: start - center, y: DVec3::Z.cross(start - center) * turn.signum(), angle: turn.abs() }
    }

    /// The canonical surface that a leg sweeps, given a point of it with its normal.
    fn surface(&self, leg: &Stroke, [point, normal]: [DVec3; 2]) -> Canonical {
        let upright = |origin| Frame { origin, ..Frame::IDENTITY };
        let radial =
            |center: DVec3, on_path| (self.place(0, on_path) - center).dot((self.ends[0][0] - center).normalize());
        let along = (self.ends[1][0] - self.ends[0][0]).normalize_or_zero();
        let (frame, form) = match (self.arc, leg) {
            (_, &Stroke::Line(from, to)) if from.y == to.y => (upright(DVec3::Z * from.y), geom::Form::Plane),
            (None, Stroke::Line(..)) => (Frame::from_z_and_x(point, normal, along), geom::Form::Plane),
            (None, &Stroke::Arc { center, x, .. }) => (
                Frame::from_z_and_x(self.place(0, center), along, DVec3::Z),
                geom::Form::Cylinder { radius: x.length() },
            ),
            (Some((axis, _)), &Stroke::Line(from, to)) => {
                let (radius, flare) = (radial(axis, from), radial(axis, to) - radial(axis, from));
                let slant = DVec2::new(flare, to.y - from.y).normalize() * (to.y - from.y).signum();
                let cone = geom::Form::Cone { radius: radius.max(0.0), sin: slant.x, cos: slant.y };
                (upright(axis.with_z(from.y)), if from.x == to.x { geom::Form::Cylinder { radius } } else { cone })
            }
            (Some((axis, _)), &Stroke::Arc { center, x, .. }) => {
                let (major, minor) = (radial(axis, center), x.length());
                let form = if major.abs() < SAME {
                    geom::Form::Sphere { radius: minor }
                } else {
                    geom::Form::Torus { major, minor }
                };
                (upright(axis.with_z(center.y)), form)
            }
            (_, Stroke::Spline(_)) => unreachable!("a leg is straight or round"),
        };
        Canonical { frame, form }
    }
}

fn sides(outline: &Outline, center: DVec3) -> Vec<Side> {
    let (corners, radius): (Vec<DVec2>, f64) = match *outline {
        Outline::Circle { width } => {
            return vec![Side { ends: [[center + DVec3::X * width, DVec3::NEG_X]; 2], arc: Some((center, TAU)) }];
        }
        Outline::Rectangle { width: y, length: x, corner } => {
            ([[x, -y], [x, y], [-x, y], [-x, -y]].map(DVec2::from).into(), corner)
        }
        Outline::Regular { width, sides, corner } => {
            let half = PI / f64::from(sides);
            ((0..sides).map(|k| DVec2::from_angle(half * f64::from(2 * k + 1)) * width / half.cos()).collect(), corner)
        }
        Outline::Blade { width, angle } => {
            let (tip, back) = (width / angle.sin(), (width / angle.sin() + width) * angle.tan());
            ([[tip, 0.0], [-width, back], [-width, -back]].map(DVec2::from).into(), 0.0)
        }
        Outline::Bracket { width: w, length: l, corner } => {
            ([[-w, -w], [l, -w], [l, w], [w, w], [w, l], [-w, l]].map(DVec2::from).into(), corner)
        }
        Outline::Finned { width: w, reach, at } => {
            let mut corners = Vec::from([[-w, -w], [w, -w], [w, at], [w + reach, at], [w, at], [w, w], [-w, w]]);
            corners.dedup();
            (corners.into_iter().map(DVec2::from).collect(), 0.0)
        }
    };

    // Each corner is where the side before it ends and the next starts: one mitred point, or the ends of an arc.
    let count = corners.len();
    let joint = |k: usize| {
        let [before, at, after] = [k + count - 1, k, k + 1].map(|k| center + corners[k % count].extend(0.0));
        let ways = [(at - before).normalize(), (after - at).normalize()];
        let (turn, inward) =
            (ways[0].cross(ways[1]).z.atan2(ways[0].dot(ways[1])), ways.map(|way| DVec3::Z.cross(way)));
        // The tip of a fin cannot be inset.
        let mitre = (inward[0] + inward[1]) / (1.0 + inward[0].dot(inward[1])).max(SAME);
        let pivot = at + mitre * radius.copysign(turn);
        let rounded =
            Side { ends: inward.map(|way| [pivot - way * radius.copysign(turn), way]), arc: Some((pivot, turn)) };
        if radius > 0.0 { rounded } else { Side { ends: [[at, mitre]; 2], arc: None } }
    };
    let with_next = |k: usize| [joint(k), Side { ends: [joint(k).ends[1], joint(k + 1).ends[0]], arc: None }];
    (0..count).flat_map(with_next).filter(|side| side.ends[0][0].distance(side.ends[1][0]) > SAME).collect()
}

/// The leg that turns left by an angle on its way.
fn leg(from: DVec2, to: DVec2, turn: f64) -> Stroke {
    if turn == 0.0 {
        return Stroke::Line(from.extend(0.0), to.extend(0.0));
    }
    // The centre of a fillet is where its designer would put it, to the bit.
    let cotangent = if turn.abs() == FRAC_PI_2 { turn.signum() } else { (0.5 * turn).tan().recip() };
    let center = from.midpoint(to) + (to - from).perp() * (0.5 * cotangent);
    let x = from - center;
    Stroke::Arc {
        center: center.extend(0.0),
        x: x.extend(0.0),
        y: (x.perp() * turn.signum()).extend(0.0),
        angle: turn.abs(),
    }
}

/// The path of a prism, from a height of 0. A finish cuts inwards where its sign is 1, and flares out where it is -1.
fn path(prism: &Prism, signs: [f64; 2]) -> Vec<Stroke> {
    let [[start_across, start_rise], [end_across, end_rise]] = prism.finishes.map(|finish| finish.size());
    let turn =
        |end: usize| if matches!(prism.finishes[end], Finish::Fillet(_)) { -FRAC_PI_2 * signs[end] } else { 0.0 };
    let (low, middle, high) = (start_rise, 0.5 * prism.height, prism.height - end_rise);

    // Each stop has the turn of the leg that leaves it.
    let mut stops = vec![([start_across * signs[0], 0.0], turn(0)), ([0.0, low], 0.0)];
    if let Some((band, depth)) = prism.band {
        let ([below, above], bow) = ([middle - depth, middle + depth], 4.0 * (2.0 * depth / (high - low)).atan());
        match band {
            Band::Groove => stops.extend([([0.0, below], PI), ([0.0, above], 0.0)]),
            Band::Notch => stops.extend([[0.0, below], [depth, middle], [0.0, above]].map(|stop| (stop, 0.0))),
            Band::Recess => {
                stops.extend([[0.0, below], [depth, below], [depth, above], [0.0, above]].map(|stop| (stop, 0.0)))
            }
            Band::Barrel => stops[1].1 = -bow,
            Band::Waist => stops[1].1 = bow,
        }
    }
    stops.extend([([0.0, high], turn(1)), ([end_across * signs[1], prism.height], 0.0)]);
    let legs = stops.windows(2).filter(|pair| pair[0].0 != pair[1].0);
    legs.map(|pair| leg(pair[0].0.into(), pair[1].0.into(), pair[0].1)).collect()
}

/// How the faces of a solid are stored.
#[derive(Clone, Copy)]
struct Style {
    as_nurbs: bool,
    loft: Option<Loft>,
    height: f64,
}

impl Style {
    /// Where the loft takes a control point.
    fn lofted(&self, point: DVec3) -> DVec3 {
        let Some(Loft { squash, twist, swell, lean }) = self.loft else { return point };
        let share = point.z / self.height;
        let section = DVec2::new(point.x * squash, point.y) * (1.0 + swell * 4.0 * share * (1.0 - share));
        (DVec2::from_angle(twist * share).rotate(section) + DVec2::X * lean * point.z).extend(point.z)
    }

    /// The spline that a leg sweeps along a side: u runs along the side, and v along the leg.
    fn net(&self, side: &Side, leg: &Stroke) -> NurbsSurface {
        let across = match (leg, self.loft) {
            (&Stroke::Line(from, to), Some(_)) => {
                let points = (0..5).map(|step| from.lerp(to, [0.0, 1.0, 3.0, 5.0, 6.0][step] / 6.0)).collect();
                NurbsCurve::clamped(3, points).expect("five points make a cubic")
            }
            _ => leg.spline(),
        };
        let lines: Vec<NurbsCurve> = across.control_points().iter().map(|&point| side.sweep(point).spline()).collect();
        let row = |i: usize| {
            let control = move |(line, weight): (&NurbsCurve, &f64)| {
                (self.lofted(line.control_points()[i]), line.weights()[i] * weight)
            };
            lines.iter().zip(across.weights()).map(control)
        };
        let (points, weights) = (0..lines[0].weights().len()).flat_map(row).unzip();
        let knots = [lines[0].knots().to_vec(), across.knots().to_vec()];
        NurbsSurface::rational([lines[0].degree(), across.degree()], knots, points, weights)
            .expect("the net is regular")
    }
}

/// Adds the faces of a wall. Returns its first and its last rim, as the faces that close them must run through them.
fn wall(shop: &mut Workshop, sides: &[Side], path: &[Stroke], style: Style) -> [Vec<RawUse>; 2] {
    let mut rims = [Vec::new(), Vec::new()];
    for (index, leg) in path.iter().enumerate() {
        let [from, to] = [0.0, 1.0].map(|t| leg.spline().point(t));
        for side in sides {
            let net = style.net(side, leg);
            let strokes = if style.as_nurbs {
                [net.curve_at_v(0.0), net.curve_at_u(1.0), net.curve_at_v(1.0), net.curve_at_u(0.0)]
                    .map(|curve| Stroke::Spline(curve.expect("a side of a net is a curve")))
            } else {
                let [first, last] = [0, 1].map(|end| leg.mapped(|point| side.place(end, point)));
                [side.sweep(from), last, side.sweep(to), first]
            };
            let [below, last, above, first] = strokes.map(|stroke| Vec::from_iter(shop.edge(&stroke)));
            rims[0].extend(below.iter().filter(|_| index == 0));
            rims[1].extend(above.iter().filter(|_| index + 1 == path.len()));

            let middle = DVec2::splat(0.5);
            let sample = [net.point(middle), net.normal(middle).expect("the face has an area")];
            let surface =
                if style.as_nurbs { Surface::Spline(net) } else { Surface::Canonical(side.surface(leg, sample)) };
            shop.face(surface, sample, vec![[below, last, reversed(&above), reversed(&first)].concat()]);
        }
    }
    let [first, last] = rims;
    [reversed(&first), last]
}

/// Adds a flat face, unless its outer rim has shrunk to a tip or a ridge.
pub fn lid(shop: &mut Workshop, point: DVec3, outward: DVec3, loops: Vec<Vec<RawUse>>) {
    let is_single = |used: &RawUse| loops[0].iter().filter(|other| other.edge == used.edge).count() == 1;
    if loops[0].iter().any(is_single) {
        let plane = Canonical { frame: Frame::from_z_and_x(point, outward, DVec3::X), form: geom::Form::Plane };
        shop.face(Surface::Canonical(plane), [point, outward], loops);
    }
}

fn modelled(shop: &mut Workshop, body: &Prism, feature: Option<Feature>, style: Style) {
    let rims = wall(shop, &sides(&body.outline, DVec3::ZERO), &path(body, [1.0; 2]), style);
    let [mut bottom, mut top] = rims.map(|rim| vec![rim]);

    // A feature starts on the top face. Going down turns its wall inside out, as a hole's must be.
    if let Some(Feature { kind, at, prism }) = feature {
        let way = if kind == FeatureKind::Boss { 1.0 } else { -1.0 };
        let legs = path(&prism, [-1.0, if kind == FeatureKind::Hole { -1.0 } else { 1.0 }]);
        let legs: Vec<_> =
            legs.iter().map(|leg| leg.mapped(|point| point.with_y(body.height + way * point.y))).collect();
        let [mouth, end] = wall(shop, &sides(&prism.outline, DVec2::from(at).extend(0.0)), &legs, style);
        top.push(mouth);
        match kind {
            FeatureKind::Hole => bottom.push(end),
            _ => lid(shop, DVec3::Z * (body.height + way * prism.height), DVec3::Z, vec![end]),
        }
    }
    lid(shop, DVec3::ZERO, DVec3::NEG_Z, bottom);
    lid(shop, DVec3::Z * body.height, DVec3::Z, top);
}

/// A shaft's curved faces are trimmed by curves that are no lines of their parameters.
fn shaft(shop: &mut Workshop, as_nurbs: bool, [radius, length, slope]: [f64; 3], hole: Option<[f64; 2]>) {
    // A spline starts and closes on the side that the frame's x points to, and its normal is outward if `side` is 1.
    let cylinder = |frame: Frame, radius: f64, [start, end]: [f64; 2], side: f64| {
        if !as_nurbs {
            return Surface::Canonical(Canonical { frame, form: geom::Form::Cylinder { radius } });
        }
        let rim =
            Stroke::Arc { center: frame.origin, x: frame.x * radius, y: frame.y * radius * side, angle: TAU }.spline();
        let points = rim.control_points().iter().flat_map(|point| [start, end].map(|v| point + frame.z * v)).collect();
        let weights = rim.weights().iter().flat_map(|&weight| [weight; 2]).collect();
        let knots = [rim.knots().to_vec(), vec![0.0, 0.0, 1.0, 1.0]];
        Surface::Spline(NurbsSurface::rational([2, 1], knots, points, weights).expect("the net is regular"))
    };
    let mut ring = |stroke: Stroke| Vec::from_iter(shop.edge(&stroke));
    let end = |height: f64, slope: f64| Stroke::Arc {
        center: DVec3::Z * height,
        x: DVec3::new(radius, 0.0, radius * slope),
        y: DVec3::Y * radius,
        angle: TAU,
    };
    let (foot, top) = (ring(end(0.0, 0.0)), ring(end(length, slope)));
    let mut outside = vec![foot.clone(), reversed(&top)];

    // The hole runs along y. Each mouth goes anticlockwise as seen from +y.
    if let Some([bore, offset]) = hole {
        let center = DVec3::new(offset, 0.0, 0.5 * length);
        let [far, near] = [1.0, -1.0].map(|side| {
            ring(Stroke::fitted(FITTED_SPANS, |share| {
                let (sin, cos) = (TAU * share.fract()).sin_cos();
                let (x, dx) = (offset + bore * sin, bore * cos);
                let y = side * (radius * radius - x * x).sqrt();
                [DVec3::new(x, y, center.z + bore * cos), DVec3::new(dx, -x * dx / y, -bore * sin) * TAU]
            }))
        });
        outside.extend([reversed(&far), near.clone()]);
        let frame = Frame { origin: center, x: DVec3::Z, y: DVec3::X, z: DVec3::Y };
        let inside = [center + DVec3::Z * bore, DVec3::NEG_Z];
        shop.face(cylinder(frame, bore, [-1.25 * radius, 1.25 * radius], -1.0), inside, vec![far, reversed(&near)]);
    }
    shop.face(cylinder(Frame::IDENTITY, radius, [0.0, length + radius], 1.0), [DVec3::X * radius, DVec3::X], outside);
    lid(shop, DVec3::ZERO, DVec3::NEG_Z, vec![reversed(&foot)]);
    lid(shop, DVec3::Z * length, DVec3::new(-slope, 0.0, 1.0).normalize(), vec![top]);
}
