//! Warnings, gathered by kind so that a thousand alike make one line.

use crate::part21::Entity;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// The entities that each remark applies to.
#[derive(Debug, Default)]
pub(crate) struct Notes(BTreeMap<Cow<'static, str>, BTreeSet<u64>>);

impl Notes {
    pub fn add(&mut self, remark: impl Into<Cow<'static, str>>, entity: Entity) {
        let remark = match entity.file().name() {
            Some(file) => format!("in {file:?}: {}", remark.into()).into(),
            None => remark.into(),
        };
        self.0.entry(remark).or_default().insert(entity.number());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn merge(&mut self, other: Self) {
        for (remark, entities) in other.0 {
            self.0.entry(remark).or_default().extend(entities);
        }
    }

    pub fn into_lines(self) -> impl Iterator<Item = String> {
        const SHOWN: usize = 3;
        self.0.into_iter().map(|(remark, entities)| {
            let first = entities.iter().take(SHOWN).map(|number| format!("#{number}")).collect::<Vec<_>>().join(", ");
            match entities.len().saturating_sub(SHOWN) {
                0 => format!("{remark} ({first})"),
                more => format!("{remark} ({first} and {more} more)"),
            }
        })
    }
}
