//! The findings for programs to read: JSON and CSV, with every copy.

use crate::outcome::{Outcome, Row};
use crate::output::json::Json;
use crate::output::{Out, Progress, text};
use anyhow::Result;
use feeler::{Finding, State};

pub fn print_json(outcome: &Outcome, is_certifying: bool, out: &mut Out) {
    out.json_line(|json| {
        json.member("solids", outcome.parts.len()).member("min", outcome.min);
        json.member("passed", outcome.is_proved() && !outcome.fails());
        if is_certifying {
            json.member("certified", outcome.is_proved());
        }
        if let Some(mechanism) = &outcome.mechanism {
            let [first, last] = mechanism.travel.ends().map(|end| mechanism.kind.shown(end));
            json.key("motion").object(|json| {
                json.member("kind", mechanism.kind.name()).member("from", first).member("to", last);
                json.key("parts")
                    .array(|json| mechanism.moving.iter().for_each(|&part| _ = json.value(outcome.parts[part].path())));
            });
        }
        json.key("pairs").objects(&outcome.rows, |json, row| write_row(outcome, row, json));
        if let Some(review) = outcome.review {
            for (key, pairs) in [("resolved", review.resolved()), ("unchecked", review.unchecked())] {
                json.key(key).objects(pairs, |json, pair| {
                    json.member("a", pair.paths()[0]).member("b", pair.paths()[1]);
                    json.member("state", text::state(pair.state())).member("note", pair.note());
                });
            }
        }
    });
}

fn write_row(outcome: &Outcome, row: &Row, json: &mut Json) {
    let (Finding { gap, complete, lower_bound, min, overlap, moment, certificate, .. }, [a, b]) =
        (row.finding, outcome.paths(row));
    json.member("a", a).member("b", b).member("status", row.status()).member("fails", row.fails());
    json.gap(gap, [a, b], *complete, *lower_bound);
    json.member("min", min).member("group", row.leader);
    if row.is(State::Separated) {
        json.member("components", row.components());
    }
    if let Some(overlap) = overlap {
        json.member("thickness", overlap.thickness).member("volume", overlap.volume).member("center", overlap.center);
    }
    if moment.is_some() {
        let [worst, first] = outcome.positions(row);
        json.member("worst_at", worst).member("first_fails_at", first);
    }
    if *complete && moment.is_some() {
        json.member("lower_bound", lower_bound);
    }
    if let Some(certificate) = certificate {
        json.certificate(certificate, *complete);
    }
    if row.accepted.is_some() {
        json.member("note", row.note());
    }
}

pub fn print_csv(outcome: &Outcome, out: &mut Out) -> Result<()> {
    out.line(
        "a,b,state,distance,complete,ax,ay,az,bx,by,bz,status,thickness,volume,min,group,worst_at,first_fails_at,note",
    );
    outcome.rows.iter().try_for_each(|row| {
        let Finding { gap, complete, min, overlap, .. } = row.finding;
        let optional = |value: Option<f64>| value.map(text::exact).unwrap_or_default();
        let mut cells = outcome.paths(row).map(text::spreadsheet).to_vec();
        cells.extend([gap.state.to_string(), text::exact(gap.distance), complete.to_string()]);
        cells.extend([gap.point_a, gap.point_b].into_iter().flat_map(|point| point.to_array().map(text::exact)));
        cells.push(row.status().to_owned());
        cells.extend([overlap.map(|size| size.thickness), overlap.map(|size| size.volume), Some(*min)].map(optional));
        cells.push(row.leader.to_string());
        cells.extend(outcome.positions(row).map(optional));
        cells.push(text::spreadsheet(row.note()));
        out.csv_row(cells)?;
        out.trickle(&Progress::hidden())
    })
}
