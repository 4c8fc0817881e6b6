//! The force against time, as SVG.

use feeler_contact::DVec3;

/// The left, top, right and bottom of the axes.
const AREA: [f64; 4] = [60.0, 40.0, 780.0, 350.0];

pub fn force_against_time(forces: &[DVec3], rate: f64) -> String {
    let [left, top, right, bottom] = AREA;
    let seconds = forces.len() as f64 / rate;
    let limit = (2.0 * forces.iter().map(|force| force.length()).fold(0.5, f64::max)).ceil() / 2.0;
    let x = |time: f64| left + (right - left) * time / seconds;
    let y = |force: f64| bottom + (top - bottom) * (force + limit) / (2.0 * limit);
    let text =
        |x: f64, y: f64, style: &str, words: &str| format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{words}</text>"#);
    let grid = |path: String| format!(r##"<path d="{path}" stroke="#ddd"/>"##);
    let mut parts = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 400" font-family="sans-serif" font-size="13">"#
            .into(),
        r#"<title>Force on the pin against time</title><rect width="800" height="400" fill="white"/>"#.into(),
        text(left, 24.0, r#"font-size="15""#, "Force on the pin (N)"),
        text(0.5 * (left + right), 390.0, r#"text-anchor="middle""#, "time (s)"),
    ];
    for force in [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| share * limit) {
        parts.push(grid(format!("M{left} {:.1}H{right}", y(force))));
        parts.push(text(left - 8.0, y(force) + 4.0, r#"text-anchor="end""#, &force.to_string()));
    }
    for time in (0..=(2.0 * seconds) as u32).map(|half| f64::from(half) / 2.0) {
        parts.push(grid(format!("M{:.1} {top}V{bottom}", x(time))));
        parts.push(text(x(time), bottom + 18.0, r#"text-anchor="middle""#, &time.to_string()));
    }
    for (axis, (name, colour)) in [("x", "#0072b2"), ("y", "#d55e00"), ("z", "#009e73")].into_iter().enumerate() {
        let point = |(step, force): (usize, &DVec3)| format!("{:.1},{:.1} ", x(step as f64 / rate), y(force[axis]));
        let points: String = forces.iter().enumerate().map(point).collect();
        parts.push(format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#));
        parts.push(text(
            right - 210.0 + 75.0 * axis as f64,
            24.0,
            &format!(r#"fill="{colour}""#),
            &format!("along {name}"),
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
