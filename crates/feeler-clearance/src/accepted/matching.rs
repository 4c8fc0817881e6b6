//! Finding the parts of accepted pairs again, in a model that may have been changed or exported anew.
//!
//! The numbers of copies follow the order of a file, so a path alone is the weakest evidence, and the place the strongest.

use super::file::{AcceptedPair, End};
use crate::Part;
use crate::pattern::without_numbers;
use crate::thresholds::{MAX_CANDIDATES, SAME_BOX};
use feeler_geom::Aabb;
use feeler_scene::near_pairs_up_to;
use rayon::prelude::*;
use std::collections::HashMap;

/// Why a part may be the one that was meant, from the best reason to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    BoxAndPath,
    BoxAndName,
    /// It was renamed.
    Box,
    /// It was changed or nudged, and its box still meets the old one.
    NameNearby,
    /// It was moved away.
    Path,
}

/// For each pair, the indices of its two parts where they are found. No part stands for two.
pub(super) fn find_parts(pairs: &[AcceptedPair], parts: &[Part]) -> Vec<[Option<usize>; 2]> {
    if pairs.is_empty() {
        return Vec::new();
    }

    // A part that is in several pairs is looked for once.
    let (mut numbers, mut sought) = (HashMap::new(), Vec::<&End>::new());
    let mut number = |end| {
        *numbers.entry(End::identity(end)).or_insert_with(|| {
            sought.push(end);
            sought.len() - 1
        })
    };
    let pairs: Vec<_> = pairs.iter().map(|pair| pair.ends.each_ref().map(&mut number)).collect();

    let mut found = vec![None; sought.len()];
    let mut is_taken = vec![false; parts.len()];
    for (_, _, end, part) in candidates(&sought, parts) {
        if found[end].is_none() && !std::mem::replace(&mut is_taken[part], true) {
            found[end] = Some(part);
        }
    }

    // Pairs that were saved at different times may hold different boxes of one part.
    let by_path: HashMap<_, _> =
        sought.iter().zip(&found).filter_map(|(end, part)| Some((&end.path, (*part)?))).collect();
    pairs
        .into_iter()
        .map(|ends| ends.map(|end| found[end].or_else(|| by_path.get(&sought[end].path).copied())))
        .collect()
}

/// Each end with each part that it may be, the likeliest first: by the evidence, and then by how far the box has moved.
fn candidates(sought: &[&End], parts: &[Part]) -> Vec<(Evidence, u64, usize, usize)> {
    // The ends are listed after the parts.
    let paths: Vec<_> = parts.iter().map(Part::path).chain(sought.iter().map(|end| &*end.path)).collect();
    let names: Vec<_> = paths.iter().map(|path| without_numbers(path)).collect();
    let mut boxes: Vec<Aabb> = parts.par_iter().map(|part| part.shape().bounding_box(part.pose())).collect();
    boxes.extend(sought.iter().map(|end| end.bounds));

    let shift = |[part, end]: [usize; 2]| {
        boxes[part].min.distance(boxes[end].min).max(boxes[part].max.distance(boxes[end].max))
    };
    let evidence = |pair @ [part, end]: [usize; 2]| match (
        shift(pair) <= SAME_BOX * boxes[end].size().length(),
        names[part] == names[end],
    ) {
        (true, true) if paths[part] == paths[end] => Some(Evidence::BoxAndPath),
        (true, true) => Some(Evidence::BoxAndName),
        (true, false) => Some(Evidence::Box),
        (false, true) => Some(Evidence::NameNearby),
        (false, false) => None,
    };

    // The box of a flat part could miss its own rounded copy.
    let grown: Vec<_> = boxes.iter().map(|one| one.grown(SAME_BOX * one.size().length())).collect();
    let is_likely =
        |pair @ [part, end]: [usize; 2]| part < parts.len() && end >= parts.len() && evidence(pair).is_some();
    let nearby = near_pairs_up_to(&grown, 0.0, MAX_CANDIDATES, is_likely).unwrap_or_default();
    let nearby = nearby.into_iter().filter_map(|pair| Some((evidence(pair)?, pair)));

    let by_path: HashMap<_, _> = paths[..parts.len()].iter().zip(0..).collect();
    let named = (parts.len()..paths.len()).filter_map(|end| Some((Evidence::Path, [*by_path.get(&paths[end])?, end])));

    let ranked =
        nearby.chain(named).map(|(evidence, pair)| (evidence, shift(pair).to_bits(), pair[1] - parts.len(), pair[0]));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_unstable();
    ranked
}
