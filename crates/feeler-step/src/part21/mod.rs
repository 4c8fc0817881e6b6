//! The exchange structure of ISO 10303-21: entities and their values, without their meaning.

mod entity;
mod parser;
mod source;
mod strings;

pub(crate) use entity::{Attributes, Entity, Field};
pub(crate) use strings::Names;

use crate::error::Result;
use source::Source;
use std::collections::HashMap;

/// A run of one of the file's arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    fn of<T>(self, array: &[T]) -> &[T] {
        &array[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    /// `$`, or `*` for a value that is derived.
    Unset,
    Number(f64),
    Reference(u64),
    /// The bytes between the quotes, not yet decoded.
    Text(Span),
    /// The bytes between the dots.
    Enumeration(Span),
    List(Span),
    /// A value wrapped in the name of its type, such as `LENGTH_MEASURE(25.4)`.
    Typed {
        name: u32,
        values: Span,
    },
    /// Binary data, a named constant, or what a C library prints for a number that is not finite.
    Other,
}

/// A simple entity's type and values, or one part of a complex entity.
#[derive(Clone, Copy, Debug)]
struct Record {
    name: u32,
    values: Span,
}

#[derive(Clone, Copy, Debug)]
struct Instance {
    number: u64,
    offset: u32,
    records: Span,
}

/// A parsed file. Everything sits in a few flat arrays.
#[derive(Debug, Default)]
pub(crate) struct File {
    source: Source,
    /// What the assembly calls it, if it is a linked file.
    name: Option<String>,
    /// Type names, in capitals.
    names: Vec<String>,
    values: Vec<Value>,
    records: Vec<Record>,
    instances: Vec<Instance>,
    header: Vec<Record>,
    /// The instance of each entity number that is not far beyond the count of entities.
    dense: Vec<u32>,
    sparse: HashMap<u64, u32>,
}

const ABSENT: u32 = u32::MAX;
const DOUBLED: u32 = u32::MAX - 1;

impl File {
    pub fn parse(bytes: &[u8], name: Option<&str>) -> Result<Self> {
        let mut file = Source::new(bytes).and_then(parser::parse).map_err(|error| error.in_file(name))?;
        file.name = name.map(str::to_owned);
        file.index();
        Ok(file)
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The bytes of its text.
    pub fn size(&self) -> usize {
        self.source.text.len()
    }

    fn index(&mut self) {
        let largest = self.instances.iter().map(|instance| instance.number).max().unwrap_or(0);
        self.dense = vec![ABSENT; largest.min(16 * self.instances.len() as u64) as usize + 1];
        for (index, instance) in self.instances.iter().enumerate() {
            let slot = match usize::try_from(instance.number).ok().and_then(|number| self.dense.get_mut(number)) {
                Some(slot) => slot,
                None => self.sparse.entry(instance.number).or_insert(ABSENT),
            };
            *slot = if *slot == ABSENT { index as u32 } else { DOUBLED };
        }
    }

    fn slot(&self, number: u64) -> u32 {
        let dense = usize::try_from(number).ok().and_then(|number| self.dense.get(number));
        *dense.or_else(|| self.sparse.get(&number)).unwrap_or(&ABSENT)
    }

    /// All entities, in the order of the file.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.instances.iter().map(|instance| Entity::new(self, instance))
    }

    /// The entities with a type that `wanted` accepts, in the order of the file. It is asked once for each type.
    pub fn entities_of(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Entity<'_>> {
        let accepted: Vec<bool> = self.names.iter().map(|name| wanted(name)).collect();
        // A file lacks most of the types that are asked for.
        let searched = if accepted.contains(&true) { self.instances.len() } else { 0 };
        let has_type = move |instance: &&Instance| {
            instance.records.of(&self.records).iter().any(|record| accepted[record.name as usize])
        };
        self.instances[..searched].iter().filter(has_type).map(|instance| Entity::new(self, instance))
    }

    /// The entity of that number.
    pub fn entity(&self, number: u64) -> Option<Entity<'_>> {
        self.instances.get(self.slot(number) as usize).map(|instance| Entity::new(self, instance))
    }

    /// The undecoded text at `index` in a record of the header, or the first text of a list there.
    pub fn header_text(&self, name: &str, index: usize) -> Option<&[u8]> {
        let record = self.header.iter().find(|record| self.names[record.name as usize] == name)?;
        let value = match record.values.of(&self.values).get(index)? {
            Value::List(list) => list.of(&self.values).first()?,
            value => value,
        };
        if let Value::Text(text) = value { Some(text.of(&self.source.text)) } else { None }
    }
}
