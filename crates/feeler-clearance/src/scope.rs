//! Which pairs of an assembly a rule covers, and with what minimum.

use super::pattern::common_levels;
use super::rule::Clearance;
use crate::Part;
use feeler_contact::QueryError;
use rayon::prelude::*;

pub(super) struct Scope<'a> {
    /// Ways to divide the parts in two. A pair must have a part on either side of each.
    divisions: Vec<Vec<bool>>,
    /// For each two patterns to ignore, and each part, which of them it matches.
    ignored: Vec<Vec<[bool; 2]>>,
    /// The path of each part's component, if pairs within one are left out.
    components: Option<Vec<&'a str>>,
    special_mins: Vec<Option<f64>>,
    min: f64,
    /// Whether each part moves.
    pub moves: Vec<bool>,
}

impl<'a> Scope<'a> {
    pub fn new(rule: &Clearance, parts: &'a [Part]) -> Result<Self, QueryError> {
        rule.validate()?;
        let moves = rule.motion.as_ref().map(|(patterns, _)| divide(patterns, parts)).transpose()?;
        let chosen = (!rule.only.is_empty()).then(|| divide(&rule.only, parts)).transpose()?;
        let split = rule.split.map(|split| (0..parts.len()).map(|index| index < split).collect());

        let mut special_mins = vec![None::<f64>; parts.len()];
        for (pattern, min) in &rule.special_mins {
            for (special, _) in special_mins.iter_mut().zip(select(pattern, parts)?).filter(|(_, matches)| *matches) {
                *special = Some(special.map_or(*min, |other| other.max(*min)));
            }
        }

        let fits = |patterns: &[String; 2]| {
            parts.par_iter().map(|part| patterns.each_ref().map(|pattern| part.matches(pattern))).collect()
        };
        Ok(Self {
            divisions: [moves.clone(), chosen, split].into_iter().flatten().collect(),
            ignored: rule.ignored.iter().map(fits).collect(),
            components: rule.level.map(|level| components(parts, level)),
            special_mins,
            min: rule.min,
            moves: moves.unwrap_or_else(|| vec![false; parts.len()]),
        })
    }

    pub fn covers(&self, [a, b]: [usize; 2]) -> bool {
        self.divisions.iter().all(|side| side[a] != side[b])
            && self.components.as_ref().is_none_or(|components| components[a] != components[b])
            && !self.ignored.iter().any(|fits| fits[a][0] && fits[b][1] || fits[a][1] && fits[b][0])
    }

    pub fn min(&self, pair: [usize; 2]) -> f64 {
        pair.iter().filter_map(|&part| self.special_mins[part]).reduce(f64::max).unwrap_or(self.min)
    }
}

/// Whether each part matches the pattern or, if none does, lies in a sub-assembly that does.
fn select(pattern: &str, parts: &[Part]) -> Result<Vec<bool>, QueryError> {
    let tries = [pattern.to_owned(), format!("{}/**", pattern.trim_end_matches('/'))];
    let mut selections = tries.iter().map(|tried| parts.par_iter().map(|part| part.matches(tried)).collect::<Vec<_>>());
    (selections.find(|selection| selection.contains(&true)).filter(|_| !pattern.is_empty()))
        .ok_or_else(|| QueryError::BadPattern { pattern: pattern.to_owned(), fault: "matches no part" })
}

/// Whether any of the patterns selects each part. Some must be left, or the check would pass without a pair.
fn divide(patterns: &[String], parts: &[Part]) -> Result<Vec<bool>, QueryError> {
    if patterns.is_empty() {
        return Err(QueryError::BadOption { option: "the count of patterns", value: 0.0, expected: "at least 1" });
    }
    let mut sides = vec![false; parts.len()];
    for pattern in patterns {
        sides.iter_mut().zip(select(pattern, parts)?).for_each(|(side, matches)| *side |= matches);
        if !sides.contains(&false) {
            return Err(QueryError::BadPattern { pattern: pattern.clone(), fault: "leaves no part to check against" });
        }
    }
    Ok(sides)
}

/// Each path, cut off so many levels below the assembly that holds all parts.
fn components(parts: &[Part], level: usize) -> Vec<&str> {
    let last = common_levels(parts.iter().map(Part::path)).len().saturating_add(level - 1);
    let paths = parts.iter().map(Part::path);
    paths.map(|path| path.match_indices('/').nth(last).map_or(path, |(end, _)| &path[..end])).collect()
}
