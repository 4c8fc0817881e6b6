//! Warnings of what was repaired.

use crate::thresholds::NAMED;

/// Adds one warning for all the entities of a kind to which the same was done.
pub(super) fn note(warnings: &mut Vec<String>, kind: &str, mut ids: Vec<u64>, what: &str) {
    ids.sort_unstable();
    ids.dedup();
    if !ids.is_empty() {
        let named: Vec<String> = ids.iter().take(NAMED).map(|id| format!("#{id}")).collect();
        let more = if ids.len() > NAMED { format!(" and {} more", ids.len() - NAMED) } else { String::new() };
        warnings.push(format!("{kind}{} {}{more}: {what}", if ids.len() > 1 { "s" } else { "" }, named.join(", ")));
    }
}
