//! Each kind of curve, as the edge of a flat face.

use crate::writer::*;
use feeler_geom::DVec3;
use feeler_step::{Assembly, ErrorKind};
use std::f64::consts::{FRAC_PI_2, PI};

/// The face in the plane z = 0 between a curve and its chord, or within the curve if its ends are one.
fn segment_face(doc: &Doc, curve: &str, from: DVec3, to: DVec3, same_sense: bool) -> Ref {
    let start = doc.vertex(from);
    let bound = if from == to {
        doc.bound(&[(&doc.edge(&start, &start, curve, same_sense), true)])
    } else {
        let end = doc.vertex(to);
        doc.bound(&[
            (&doc.edge(&start, &end, curve, same_sense), true),
            (&doc.edge(&end, &start, &doc.line(to, from), true), true),
        ])
    };
    doc.sheet(&[doc.face(&[bound], &doc.plane(O, Z), true)])
}

/// Reads that face with the edge running along the curve and against it, and checks that the edge follows `path` from
/// 0 to 1 and goes nowhere else.
#[track_caller]
fn check(curve: impl Fn(&Doc) -> Ref, path: impl Fn(f64) -> DVec3) -> Assembly {
    let (start, closed) = (path(0.0), path(0.0).distance(path(1.0)) < 1e-12);
    let end = if closed { start } else { path(1.0) };
    let dense: Vec<DVec3> = (0..=240).map(|i| path(f64::from(i) / 240.0)).collect();
    let length = |points: &Vec<DVec3>| points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
    let off_path = |point: DVec3| {
        let gap = |t: f64| path(if closed { t.rem_euclid(1.0) } else { t.clamp(0.0, 1.0) }).distance(point);
        let mut best = (0..=240).min_by(|&a, &b| dense[a].distance(point).total_cmp(&dense[b].distance(point))).unwrap()
            as f64
            / 240.0;
        for step in (0..40).map(|round| 0.5f64.powi(round) / 240.0) {
            best = [best - step, best, best + step].into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap();
        }
        gap(best)
    };
    let [forward, _] = [(start, end, true), (end, start, false)].map(|(from, to, same_sense)| {
        let doc = Doc::default();
        let assembly = doc.read_item(segment_face(&doc, &curve(&doc), from, to, same_sense));
        let mut edges = edge_points(&assembly);
        let is_chord = |edge: &Vec<DVec3>| edge[100].distance(start.midpoint(end)) < 1e-9;
        edges.retain(|edge| !is_chord(edge));
        let total: f64 = edges.iter().map(length).sum();
        assert!((total / length(&dense) - 1.0).abs() < 1e-3, "length {total}, not {}", length(&dense));
        let worst = edges.concat().into_iter().step_by(7).map(off_path).fold(0.0, f64::max);
        assert!(worst < 1e-9, "{worst} off");
        assembly
    });
    forward
}

fn through(corners: &[DVec3]) -> impl Fn(f64) -> DVec3 {
    move |t| {
        let at = t * (corners.len() - 1) as f64;
        let index = (at as usize).min(corners.len() - 2);
        corners[index].lerp(corners[index + 1], at - index as f64)
    }
}

fn polar(radius: f64, angle: f64) -> DVec3 {
    radius * v(angle.cos(), angle.sin(), 0.0)
}

#[test]
fn conics_are_exact() {
    let conic = |entity: &'static str| move |doc: &Doc| doc.add(entity.replace('@', &doc.frame(O, Z, X)));
    for (start, turn) in [(0.3, 1.0), (2.5, 5.0), (4.0, 2.0 * PI)] {
        check(conic("CIRCLE('',@,2.)"), |t| polar(2.0, start + turn * t));
        check(conic("ELLIPSE('',@,2.,7.)"), |t| polar(1.0, start + turn * t) * v(2.0, 7.0, 0.0));
    }
    check(conic("HYPERBOLA('',@,2.,3.)"), |t| v(2.0 * (3.0 * t - 1.0).cosh(), 3.0 * (3.0 * t - 1.0).sinh(), 0.0));
    check(conic("PARABOLA('',@,0.5)"), |t| v(0.5 * (5.0 * t - 2.0).powi(2), 5.0 * t - 2.0, 0.0));
    check(conic("PARABOLA('',@,-0.5)"), |t| -v(0.5 * (5.0 * t - 2.0).powi(2), 5.0 * t - 2.0, 0.0));
}

#[test]
fn polylines_and_composite_curves_become_several_edges() {
    let corners = [O, v(4.0, 0.0, 0.0), v(4.0, 2.0, 0.0), v(1.0, 5.0, 0.0), O];
    let polyline = |doc: &Doc| doc.add(format!("POLYLINE('',{})", doc.points(&corners)));
    assert_eq!(edge_points(&check(polyline, through(&corners))).len(), 4);
    check(polyline, through(&[v(1.0, 0.0, 0.0), corners[1], corners[2], v(3.0, 3.0, 0.0)]));
    check(polyline, through(&[v(4.0, 1.0, 0.0), corners[2], corners[3], O, v(2.0, 0.0, 0.0)]));

    // A line, then a quarter circle that is trimmed backwards and used backwards, across its own start.
    let composite = |doc: &Doc| {
        let arc = doc.trimmed(&doc.circle(O, Z, polar(1.0, 0.5), 2.0), FRAC_PI_2 - 0.5, -0.5, false);
        doc.composite(
            "COMPOSITE_CURVE",
            &[(doc.trimmed(&doc.line(v(2.0, -3.0, 0.0), 2.0 * X), 0.0, 1.0, true), true), (arc, false)],
        )
    };
    check(composite, |t| if t < 0.5 { v(2.0, 6.0 * t - 3.0, 0.0) } else { polar(2.0, PI * (t - 0.5)) });
}

#[test]
fn a_trimmed_curve_may_run_against_its_basis() {
    check(|doc| doc.trimmed(&doc.circle(O, Z, X, 3.0), 1.0, 2.0, false), |t| polar(3.0, 1.0 - (2.0 * PI - 1.0) * t));
}

const NET: [DVec3; 5] =
    [O, DVec3::new(1.0, 3.0, 0.0), DVec3::new(4.0, 4.0, 0.0), DVec3::new(7.0, 3.5, 0.0), DVec3::new(8.0, -1.0, 0.0)];

/// The point at a fraction of the domain, by the recursion of Cox and de Boor.
fn de_boor(degree: usize, knots: &[f64], points: &[DVec3], weights: &[f64], fraction: f64) -> DVec3 {
    fn basis(knots: &[f64], i: usize, degree: usize, t: f64) -> f64 {
        if degree == 0 {
            return f64::from(u8::from(knots[i] <= t && t < knots[i + 1]));
        }
        let ramp =
            |i: usize| if knots[i + degree] > knots[i] { (t - knots[i]) / (knots[i + degree] - knots[i]) } else { 0.0 };
        ramp(i) * basis(knots, i, degree - 1, t) + (1.0 - ramp(i + 1)) * basis(knots, i + 1, degree - 1, t)
    }
    let (start, end) = (knots[degree], knots[points.len()]);
    let t = (start + fraction * (end - start)).min(end.next_down());
    let term = |i: usize| points[i].extend(1.0) * weights[i] * basis(knots, i, degree, t);
    let sum = (1..points.len()).map(term).fold(term(0), |sum, term| sum + term);
    sum.truncate() / sum.w
}

#[test]
fn every_form_of_spline_has_its_knots() {
    let cases: [(&str, &str, [f64; 8]); 4] = [
        ("UNIFORM_CURVE", "", [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0]),
        ("QUASI_UNIFORM_CURVE", "", [0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 3.0, 3.0]),
        ("BEZIER_CURVE", "", [0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 2.0]),
        (
            "B_SPLINE_CURVE_WITH_KNOTS",
            "(1,2,1,1,3),(-1.,0.,.2,3.,4.),.UNSPECIFIED.",
            [-1.0, 0.0, 0.0, 0.2, 3.0, 4.0, 4.0, 4.0],
        ),
    ];
    let weights = [1.0, 0.5, 2.0, 1.5, 1.0];
    for (name, own, knots) in cases {
        let common = |doc: &Doc| format!("2,{},.UNSPECIFIED.,.F.,.U.", doc.points(&NET));
        check(|doc| doc.add(format!("{name}('',{},{own})", common(doc))), |t| de_boor(2, &knots, &NET, &[1.0; 5], t));
        let complex = |doc: &Doc| {
            let (common, weights) = (common(doc), reals(&weights));
            doc.add(format!("(BOUNDED_CURVE()B_SPLINE_CURVE({common}){name}({own})RATIONAL_B_SPLINE_CURVE({weights})REPRESENTATION_ITEM(''))"))
        };
        check(complex, |t| de_boor(2, &knots, &NET, &weights, t));
    }
}

#[test]
fn splines_that_break_the_rules_in_a_plain_way_are_mended() {
    let spline = |doc: &Doc, points: &[DVec3], knots: &str| {
        doc.add(format!(
            "B_SPLINE_CURVE_WITH_KNOTS('',2,{},.UNSPECIFIED.,.U.,.U.,{knots},.UNSPECIFIED.)",
            doc.points(points)
        ))
    };
    let joined = [NET[0], NET[1], NET[2], NET[2], NET[3], NET[4]];
    let knots = [0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 2.0];
    check(|doc| spline(doc, &joined, "(3,3,3),(0.,1.,2.)"), |t| de_boor(2, &knots, &NET, &[1.0; 5], t));

    let (knots, wrapped): (Vec<f64>, _) = ((-2..8).map(f64::from).collect(), [&NET[..], &NET[..2]].concat());
    check(|doc| spline(doc, &NET, "(1,1,1,1,1,1),(0.,1.,2.,3.,4.,5.)"), |t| de_boor(2, &knots, &wrapped, &[1.0; 7], t));

    let torn = [NET[0], NET[1], NET[2], NET[2] + X, NET[3], NET[4]];
    for (points, knots, words) in
        [(&torn[..], "(3,3,3),(0.,1.,2.)", "torn"), (&NET, "(3,4000000000),(0.,1.)", "more knots")]
    {
        let doc = Doc::default();
        doc.product("part", &[segment_face(&doc, &spline(&doc, points, knots), NET[0], NET[4], true)]);
        check_refused(doc.text(), ErrorKind::Face, words);
    }
}

#[test]
fn curves_that_are_defined_by_others() {
    let ellipse = |doc: &Doc| doc.add(format!("ELLIPSE('',{},5.,3.)", doc.frame(O, Z, X)));
    let on_ellipse = |t: f64| polar(1.0, 2.0 * t) * v(5.0, 3.0, 0.0);
    let offset = |doc: &Doc| doc.add(format!("OFFSET_CURVE_3D('',{},0.5,.F.,{})", ellipse(doc), doc.direction(Z)));
    let assembly = check(offset, |t| on_ellipse(t) - 0.5 * (polar(1.0, 2.0 * t) * v(3.0, 5.0, 0.0)).normalize());
    check_warned(&assembly, "an offset curve was replaced by a spline that follows it within 1e-7 mm");

    let replica =
        |doc: &Doc| doc.add(format!("CURVE_REPLICA('',{},{})", ellipse(doc), doc.operator(X, [Y, X, Z], 2.0)));
    check(replica, |t| X + 2.0 * v(on_ellipse(t).y, on_ellipse(t).x, 0.0));

    // The line v = 0 in the parameters of a cylinder is a circle.
    let pcurve = |doc: &Doc| {
        let cylinder = doc.add(format!("CYLINDRICAL_SURFACE('',{},4.)", doc.frame(O, Z, X)));
        doc.add(format!(
            "PCURVE('',{cylinder},{})",
            doc.add(format!("DEFINITIONAL_REPRESENTATION('',({}),$)", doc.line(O, X)))
        ))
    };
    check(pcurve, |t| polar(4.0, 5.0 + 3.0 * t));
    check(|doc| doc.add(format!("SURFACE_CURVE('',$,({}),.PCURVE_S1.)", pcurve(doc))), |t| polar(4.0, 3.0 * t));
    check(|doc| doc.add(format!("INTERSECTION_CURVE('',{},(),.CURVE_3D.)", ellipse(doc))), on_ellipse);
}

#[test]
fn vertices_may_be_points_on_curves_and_surfaces() {
    let doc = Doc::default();
    let circle = doc.circle(O, Z, X, 2.0);
    let plane = doc.add(format!("PLANE('',{})", doc.add(format!("AXIS2_PLACEMENT_3D('',{},$,$)", doc.point(O)))));
    let [start, end] =
        [format!("POINT_ON_SURFACE('',{plane},2.,0.)"), format!("POINT_ON_CURVE('',{circle},{FRAC_PI_2})")]
            .map(|point| doc.add(format!("VERTEX_POINT('',{})", doc.add(point))));
    let whole = doc.edge(&start, &start, &circle, true);
    let (arc, chord) = (
        doc.add(format!("SUBEDGE('',{start},{end},{whole})")),
        doc.edge(&end, &start, &doc.line(2.0 * Y, 2.0 * X), true),
    );
    let assembly = doc.read_item(doc.sheet(&[doc.face(&[doc.bound(&[(&arc, true), (&chord, true)])], &plane, true)]));
    check_box(&assembly, O, v(2.0, 2.0, 0.0));
}
