//! The check of an assembly. `python/feeler/_clearance.py` has its arguments and its docs.

use crate::arrays::vector;
use crate::errors::query_error;
use crate::overlap::overlap_record;
use crate::poses::poses;
use crate::records::{Record, record};
use crate::report::{PyReport, Question};
use crate::shape::parts_from;
use crate::threads::interruptible;
use feeler::{Clearance, Finding, Part, Query, Travel};
use feeler_cli::pages::{self, Mechanism, MotionKind};
use pyo3::prelude::*;
use std::sync::Arc;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Rule<'py> {
    min: f64,
    min_for: Vec<(String, f64)>,
    ignore: Vec<(String, String)>,
    only: Vec<String>,
    level: Option<usize>,
    allow_touching: bool,
    allow_thickness: f64,
    list_within: f64,
    moving: Vec<String>,
    turn: Option<(Bound<'py, PyAny>, Bound<'py, PyAny>, f64)>,
    slide: Option<Bound<'py, PyAny>>,
    path: Option<Bound<'py, PyAny>>,
    certify: Option<f64>,
    budget: Option<u64>,
}

impl Rule<'_> {
    fn travel(&self) -> PyResult<Option<(Travel, MotionKind)>> {
        let (travel, kind) = match (&self.turn, &self.slide, &self.path) {
            (Some((point, axis, radians)), ..) => {
                (Travel::turn(vector(point, "turn[0]")?, vector(axis, "turn[1]")?, *radians), MotionKind::Turn)
            }
            (_, Some(shift), _) => (Travel::slide(vector(shift, "slide")?), MotionKind::Slide),
            (.., Some(path)) => (Travel::path(&poses(path, "path")?), MotionKind::Path),
            _ => return Ok(None),
        };
        Ok(Some((travel.map_err(query_error)?, kind)))
    }

    fn at_rest(&self) -> Clearance {
        let mut rule = Clearance::new(self.min)
            .allow_touching(self.allow_touching)
            .allow_thickness(self.allow_thickness)
            .list_within(self.list_within);
        rule = self.min_for.iter().fold(rule, |rule, (pattern, min)| rule.min_for(pattern, *min));
        rule = self.ignore.iter().fold(rule, |rule, (a, b)| rule.ignore(a, b));
        rule = self.only.iter().fold(rule, |rule, pattern| rule.only(pattern));
        rule = self.level.into_iter().fold(rule, Clearance::between_components);
        rule = self.certify.into_iter().fold(rule, Clearance::certify);
        self.budget.into_iter().fold(rule, Clearance::budget)
    }
}

struct Outcome {
    parts: Vec<Part>,
    min: f64,
    /// With the indices of the parts that move.
    motion: Option<(Travel, MotionKind, Vec<usize>)>,
    findings: Vec<Finding>,
}

/// A check that is done.
#[pyclass(module = "feeler._native", frozen)]
pub struct Checked(Arc<Outcome>);

#[pyfunction]
pub fn check_clearance(parts: &Bound<'_, PyAny>, rule: Rule<'_>) -> PyResult<Checked> {
    let (py, parts, min) = (parts.py(), parts_from(parts)?, rule.min);
    let (mut check, mut motion) = (rule.at_rest(), None);
    if let Some((travel, kind)) = rule.travel()? {
        check = check.moving(&rule.moving, travel.clone());
        motion = Some((travel, kind, check.moving_parts(&parts).map_err(query_error)?));
    }
    let outcome = interruptible(py, move |stop| {
        let findings = check.stop_flag(stop.clone()).check(&parts)?;
        Ok(Outcome { parts, min, motion, findings })
    });
    Ok(Checked(Arc::new(outcome?.map_err(query_error)?)))
}

#[pymethods]
impl Checked {
    fn findings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Record<'py>>> {
        let convert = |finding: &Finding| {
            let [a, b] = [finding.a, finding.b].map(|index| &self.0.parts[index]);
            let poses = finding.moment.map_or([a.pose(), b.pose()], |moment| moment.poses);
            let question = Question { shapes: [a.shape().clone(), b.shape().clone()], poses, query: Query::new() };
            let report = PyReport::of_gap(&finding.gap, Some(question))
                .with_bound(finding.complete, finding.lower_bound)
                .with_certificate(finding.certificate);

            let overlap = finding.overlap.map(|overlap| overlap_record(py, overlap)).transpose()?;
            let (worst, first) =
                finding.moment.map_or((None, None), |moment| (Some(moment.position), moment.first_failure));
            let (fails, proved) = (finding.fails, finding.is_proved());
            record(
                py,
                "Finding",
                (a.path(), b.path(), (finding.a, finding.b), fails, proved, finding.min, report, overlap, worst, first),
            )
        };
        self.0.findings.iter().map(convert).collect()
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        let outcome = self.0.clone();
        interruptible(py, move |_| {
            let mechanism = outcome.motion.clone().map(|(travel, kind, moving)| Mechanism { travel, moving, kind });
            pages::clearance(&outcome.parts, outcome.min, mechanism, &outcome.findings)
        })
    }
}
