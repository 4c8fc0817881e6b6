//! Models against the field, which shares no code with them, at places that are no nodes.

use super::model::{FOOT, Model, Placed, VALUE};
use super::nodes::Grid;
use super::number::{Ball, Values, Vector};
use super::part::{Part, Role, Slot};
use super::polynomial::{Range, Rectangle, local_in, lowest, narrow, place_in, value};
use super::slopes::{Closed, Guessed};
use crate::canonical::Carrier;
use crate::cut::{cut_curve, cut_surface};
use crate::field::Field;
use crate::geometry::{Face, Geometry};
use feeler_geom::{Canonical, Circle, DVec2, DVec3, Form, Frame, Line, Rng};
use feeler_nurbs::{NurbsCurve, NurbsSurface};

const ROUND_OFF: f64 = 1e-11;

/// One piece of a wavy rational curve or surface near the plane z = 0.
fn piece(rng: &mut Rng, surface: bool) -> Geometry {
    sheared_piece(rng, surface, 0.0)
}

/// Its lines across lean along x, with this slope.
fn sheared_piece(rng: &mut Rng, surface: bool, shear: f64) -> Geometry {
    let orders = [2 + rng.below(6), if surface { 2 + rng.below(4) } else { 1 }];
    let (noise, heavy) = (rng.range(0.0, 0.3) / orders[0] as f64, [0.0, 0.3][rng.below(2)]);
    let (mut points, mut weights) = (Vec::new(), Vec::new());
    for (i, j) in (0..orders[0]).flat_map(|i| (0..orders[1]).map(move |j| (i, j))) {
        let at = DVec2::new(i as f64 / (orders[0] - 1) as f64, j as f64 / orders[1].max(2) as f64);
        let at = at + DVec2::X * (shear * at.y);
        points.push(at.extend(0.3 * at.x * at.x / (1.0 + shear)) + rng.in_cube(noise));
        weights.push(1.0 + rng.range(0.0, 1.0) * heavy);
    }
    let knots = orders.map(|order| [vec![0.0; order], vec![1.0; order]].concat());
    if surface {
        let surface = NurbsSurface::rational(orders.map(|order| order - 1), knots, points, weights).unwrap();
        let mut cells = cut_surface(&surface, surface.domain(), &|_, _| true);
        return Geometry::Patch(cells.swap_remove(rng.below(cells.len())).patch);
    }
    let curve = NurbsCurve::rational(orders[0] - 1, knots[0].clone(), points, weights).unwrap();
    let mut spans = cut_curve(&curve, curve.domain());
    Geometry::Span(spans.swap_remove(rng.below(spans.len())))
}

fn probe(rng: &mut Rng, round: usize) -> Geometry {
    match round % 6 {
        0 => Geometry::Arc(Circle { frame: Frame::IDENTITY, radius: 1.0 }, [0.3, 0.3 + rng.range(0.05, 0.6)]),
        1 => Geometry::Segment(Line { origin: DVec3::ZERO, direction: DVec3::X }, [0.0, rng.range(0.05, 0.4)]),
        kind => piece(rng, kind > 2),
    }
}

fn some_part(rng: &mut Rng, piece: &Geometry) -> Rectangle {
    let low = rng.in_cube(0.5).truncate() - 0.5;
    [[low, low + 1.0].map(|corner| place_in(piece.range(), corner)), piece.range()][rng.below(2)]
}

/// A third of the places are on the border, where bounds are tightest.
fn some_place(rng: &mut Rng) -> DVec2 {
    rng.in_cube(1.3).truncate().clamp(DVec2::NEG_ONE, DVec2::ONE)
}

/// The point and its derivatives by the part's own parameters, in the frame of the piece.
fn exact(piece: &Geometry, part: Part<'_>, place: DVec2) -> [DVec3; 6] {
    let (jet, DVec2 { x, y }) = (piece.own_jet(place_in(part.range, place)), 0.5 * (part.range[1] - part.range[0]));
    [jet.point, jet.du * x, jet.dv * y, jet.duu * x * x, jet.duv * x * y, jet.dvv * y * y]
}

fn holds(balls: &Vector<Ball>, vector: DVec3) -> bool {
    ((vector - balls.mid()).abs() - balls.radius()).max_element() <= ROUND_OFF
}

#[test]
fn parts_hold_their_points_and_derivatives() {
    let rng = &mut Rng::new(1);
    for round in 0..300 {
        let (piece, mut slot) = (probe(rng, round), Slot::default());
        let part = slot.part(&piece, some_part(rng, &piece), Role::Probe);
        for _ in 0..30 {
            let place = some_place(rng);
            let [point, derivatives @ ..] = exact(&piece, part, place);
            let point = part.frame.local_point(point);
            let linear = part.jet.first[0].mid() * place.x + part.jet.first[1].mid() * place.y;
            assert!(holds(&part.jet.point, point) && holds(&Vector::new(linear, part.bow), point), "{round}");
            for (balls, derivative) in part.jet.first.iter().chain(&part.jet.second).zip(derivatives) {
                assert!(holds(balls, part.frame.local_vector(derivative)), "{round}");
            }
        }
    }
}

#[test]
fn polynomials_keep_their_values_and_bounds_when_narrowed() {
    let rng = &mut Rng::new(2);
    for round in 0..200 {
        let (rows, columns) = [(8, 1), (4, 4), (8, 8)][round % 3];
        let term = |k: usize| Values([rng.range(-1.0, 1.0) * 0.4f64.powi((k / columns + k % columns) as i32)]);
        let terms: Vec<_> = (0..rows * columns).map(term).collect();
        let (mut narrowed, low) = (terms.clone(), rng.in_cube(0.5).truncate() - 0.5);
        narrow(&mut narrowed, columns, [low, low + 0.9]);
        let (range, least) = (Range::of(&narrowed, columns).ball(0), lowest(&narrowed, columns, 0));
        for _ in 0..50 {
            let place = some_place(rng);
            let expected = value(&terms, columns, place_in([low, low + 0.9], place))[0];
            assert!((value(&narrowed, columns, place)[0] - expected).abs() < ROUND_OFF);
            assert!((expected - range.mid).abs() <= range.radius + ROUND_OFF && least <= expected + ROUND_OFF);
        }
    }
}

fn grid(rng: &mut Rng, part: Part<'_>) -> Grid {
    Grid::new(part.is_surface(), [rng.below(2) == 0, rng.below(2) == 0])
}

/// Where a part stands over the origin of a frame, roughly parallel to it. Every other time it is square to the axes.
fn over(rng: &mut Rng, gap: f64, size: f64) -> Frame {
    let origin = (rng.in_cube(size).truncate()).extend(gap);
    let tilted = Frame::from_z_and_x(origin, (DVec3::Z + rng.in_cube(0.2)).normalize(), rng.direction());
    [tilted, Frame { origin: DVec3::Z * gap, ..Frame::IDENTITY }][rng.below(2)]
}

#[test]
fn models_of_canonical_targets_are_within_their_errors() {
    let forms = [
        Form::Plane,
        Form::Cylinder { radius: 2.0 },
        Form::Cone { radius: 2.0, sin: -0.6, cos: 0.8 },
        Form::Sphere { radius: 2.0 },
        Form::Torus { major: 3.0, minor: 1.0 },
    ];
    let (rng, mut tight) = (&mut Rng::new(3), 0);
    for round in 0..600 {
        let surface = Canonical { frame: rng.pose(1.0).into(), form: forms[round % 5] };
        let side = [1.0, -1.0][rng.below(2)];
        let target = Geometry::Face(Face { surface, side, low: DVec2::ZERO, high: DVec2::ONE });
        let (piece, mut slot, mut model) = (probe(rng, round / 5), Slot::default(), Model::default());
        let part = slot.part(&piece, some_part(rng, &piece), Role::Probe);
        let stands = Frame { origin: surface.point(DVec2::ONE) + rng.in_cube(0.3), ..rng.pose(1.0).into() };
        let (closed, frame) = Closed::new(&Carrier::new(&target), stands.origin);
        let place = frame.inverse().frame(&stands);
        let (balls, _) = part.placed(&place);
        let placed = Placed { part, place: &place, balls: &balls };
        if closed.is_near_crease(&balls.point) || !model.fit_closed(placed, &closed, grid(rng, part)) {
            continue;
        }

        tight += usize::from(model.errors.now[0] < 1e-6);
        let (mut field, body) = (Field::new(&target), stands.frame(&part.frame.inverse()));
        for _ in 0..20 {
            let at = some_place(rng);
            let ([point, du, dv, ..], lanes) = (exact(&piece, part, at), value(&model.terms, model.columns, at));
            let reading = field.at(body.point(point), &mut 0).unwrap();
            let [u, v] = [du, dv].map(|way| reading.gradient.dot(body.vector(way)));
            for (lane, expected) in [(0, u), (1, v), (VALUE, field.value_of(reading.gap))] {
                assert!((lanes[lane] - expected).abs() <= model.errors.now[lane] + ROUND_OFF, "{round}, lane {lane}");
            }
        }
    }
    assert!(tight > 300, "{tight}");
}

#[test]
fn models_of_free_form_targets_are_within_their_errors_also_after_a_shift() {
    let (rng, mut checked) = (&mut Rng::new(4), [0; 2]);
    for round in 0..3000 {
        let shear = if round < 1500 { 0.0 } else { rng.range(2.0, 8.0) };
        let (piece, other) = (probe(rng, round), sheared_piece(rng, round % 7 > 1, shear));
        let (mut slots, mut model) = ([Slot::default(), Slot::default()], Model::default());
        let [first, second] = &mut slots;
        let (part, target) =
            (first.part(&piece, some_part(rng, &piece), Role::Probe), second.part(&other, other.range(), Role::Target));
        let (gap, size) = (rng.range(-0.1, 0.1), target.speeds().x);
        let place = over(rng, gap, size);
        let (balls, _) = part.placed(&place);
        let Some(graph) = target.graph else { continue };
        let (feet, placed) =
            (graph.feet(&balls.point.minus(target.jet.point)), Placed { part, place: &place, balls: &balls });
        let guessed = Guessed { surface: graph.surface, scale: graph.scale, side: 1.0 };
        if !model.fit_guessed(placed, target, (guessed, &feet), grid(rng, part), [1e-3, 1e-10][round % 2]) {
            continue;
        }

        let (mut field, body) = (Field::new(&other), target.frame.frame(&place).frame(&part.frame.inverse()));
        for shift in [0.0, 1e-3].repeat(10) {
            let at = some_place(rng);
            let ([point, du, dv, ..], lanes) = (exact(&piece, part, at), value(&model.terms, model.columns, at));
            field.start(place_in(target.range, DVec2::new(lanes[FOOT], lanes[FOOT + 1])));
            let reading = field.at(body.point(point) + rng.direction() * shift, &mut 0);
            let Some(reading) = reading.filter(|reading| field.foot_on_piece(reading, 0.0).is_some()) else { continue };

            // The model's slopes are the true ones times the length of the graph's direction, squared for a curve.
            let foot = local_in(target.range, reading.foot.parameters);
            let [_, along, across, ..] = exact(&other, target, foot);
            let factor = if graph.surface {
                along.cross(across).length() * graph.scale
            } else {
                (along * graph.scale).length_squared()
            };
            let [u, v] = [du, dv].map(|way| reading.gradient.dot(body.vector(way)) * factor);
            let errors = model.errors.now + model.errors.shift * shift;
            for (lane, expected) in [(0, u), (1, v), (FOOT, foot.x), (FOOT + 1, foot.y)] {
                assert!((lanes[lane] - expected).abs() <= errors[lane] + ROUND_OFF, "{round}, lane {lane}");
            }
            let [low, high] = Ball { mid: lanes[VALUE], radius: errors[VALUE] + ROUND_OFF }.ends();
            let bounds = low.min(low * model.stretch)..=high.max(high * model.stretch);
            assert!(shift > 0.0 || bounds.contains(&field.value_of(reading.gap)), "{round}");
            checked[usize::from(graph.shearing().y_axis.x != 0.0)] += 1;
        }
    }
    assert!(checked[0] > 5000 && checked[1] > 500, "{checked:?}");
}
