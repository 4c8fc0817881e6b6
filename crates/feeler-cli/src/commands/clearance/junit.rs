//! The findings as JUnit XML: a test case for each pair that does not simply pass, and one for all the rest.

use crate::outcome::{Outcome, Row, accepted_size};
use crate::output::text;

pub fn report(name: &str, outcome: &Outcome) -> String {
    let name = escaped(name);
    let case = |title: &str, body: String| {
        format!("    <testcase classname=\"{name}\" name=\"{}\">{body}</testcase>\n", escaped(title))
    };

    let mut cases = Vec::new();
    for (row, tag) in outcome.rows.iter().filter_map(|row| Some((row, tag(row)?))) {
        let mut message = format!("{}: {}", row.status(), outcome.describe(row));
        if !row.note().is_empty() {
            message += &format!("; note: {}", row.note());
        }
        let (message, place) = (escaped(&message), text::point(row.place(), 3));
        let body = format!("<{tag} message=\"{message}\">{message}; at {place}</{tag}>");
        cases.push(case(&outcome.paths(row).join(" with "), body));
    }
    for pair in outcome.resolved() {
        cases.push(case(
            &pair.paths().join(" with "),
            format!("<system-out>resolved: it was {}</system-out>", accepted_size(pair)),
        ));
    }
    // Servers take a report without any case for a fault.
    cases.push(case("all other pairs", String::new()));

    let [failures, errors, skipped] =
        ["failure", "error", "skipped"].map(|wanted| outcome.count(|row| tag(row) == Some(wanted)));
    let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", cases.len());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"feeler clearance\" {counts}>\n  \
         <testsuite name=\"{name}\" {counts} skipped=\"{skipped}\">\n{}  </testsuite>\n</testsuites>\n",
        cases.concat()
    )
}

/// The element that marks a row's case. An accepted failure is a skipped test, so that it stays in view.
fn tag(row: &Row) -> Option<&'static str> {
    match (row.fails(), row.finding.is_proved(), row.finding.fails) {
        (true, ..) => Some("failure"),
        (_, false, _) => Some("error"),
        (.., true) => Some("skipped"),
        _ => None,
    }
}

/// Text for an attribute or an element. XML cannot hold control characters or these two non-characters at all.
fn escaped(text: &str) -> String {
    let text = text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
