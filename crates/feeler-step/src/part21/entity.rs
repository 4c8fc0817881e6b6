//! Typed access to an entity's values. Every failure names the entity, its line and the attribute.

use super::{DOUBLED, File, Instance, Record, Value};
use crate::error::{ErrorKind, Result, StepError};
use std::fmt::Display;

/// One entity of a file.
#[derive(Clone, Copy)]
pub(crate) struct Entity<'a> {
    file: &'a File,
    instance: &'a Instance,
}

impl<'a> Entity<'a> {
    pub(super) fn new(file: &'a File, instance: &'a Instance) -> Self {
        Self { file, instance }
    }

    pub fn number(self) -> u64 {
        self.instance.number
    }

    pub fn file(self) -> &'a File {
        self.file
    }

    fn records(self) -> &'a [Record] {
        self.instance.records.of(&self.file.records)
    }

    /// The type of a simple entity, or all the types of a complex one.
    pub fn types(self) -> impl Iterator<Item = &'a str> {
        self.records().iter().map(move |record| self.file.names[record.name as usize].as_str())
    }

    /// Whether the file gives it this type. A simple entity does not list its supertypes.
    pub fn is(self, name: &str) -> bool {
        self.types().any(|own| own == name)
    }

    /// The first of `names` that it [is](Self::is), or "".
    pub fn which(self, names: &[&'static str]) -> &'static str {
        names.iter().find(|name| self.is(name)).unwrap_or(&"")
    }

    /// The attributes that the type `name` itself declares. A complex entity keeps them in a record of that name; in
    /// a simple one they follow the `inherited` attributes of that type's supertypes.
    pub fn attributes(self, name: &str, inherited: usize) -> Attributes<'a> {
        let values = match self.records() {
            [only] => only.values.of(&self.file.values).get(inherited..),
            all => all
                .iter()
                .find(|record| self.file.names[record.name as usize] == name)
                .map(|record| record.values.of(&self.file.values)),
        };
        Attributes { entity: self, values: values.unwrap_or_default() }
    }

    /// As [`Self::attributes`], if the entity is of that very type.
    pub fn attributes_if(self, name: &str, inherited: usize) -> Option<Attributes<'a>> {
        self.is(name).then(|| self.attributes(name, inherited))
    }

    /// As [`Self::attributes`], for an entity that must be of that very type.
    pub fn expect(self, name: &str, inherited: usize) -> Result<Attributes<'a>> {
        self.attributes_if(name, inherited).ok_or_else(|| self.misplaced(name))
    }

    /// The undecoded name of a representation item.
    pub fn item_name(self) -> &'a [u8] {
        self.attributes("REPRESENTATION_ITEM", 0).get(0, "name").text()
    }

    /// The type to show. Of a complex entity's the longest tells most, apart from those that all geometry shares.
    pub fn type_name(self) -> &'a str {
        self.types().max_by_key(|name| (!name.ends_with("REPRESENTATION_ITEM"), name.len())).unwrap_or_default()
    }

    #[cold]
    pub fn error(self, kind: ErrorKind, cause: impl Display) -> StepError {
        StepError::new(kind, cause)
            .at_line(self.file.source.line(self.instance.offset as usize))
            .in_entity(self.number(), self.type_name().to_owned())
            .in_file(self.file.name())
    }

    #[cold]
    pub fn invalid(self, cause: impl Display) -> StepError {
        self.error(ErrorKind::Invalid, cause)
    }

    /// The error for an entity that stands where a `role` is needed, and is none that this reader knows.
    #[cold]
    pub fn misplaced(self, role: &str) -> StepError {
        self.error(ErrorKind::Unsupported, format!("this cannot be read as {role}, which is needed here"))
    }
}

/// Some of an entity's attributes.
#[derive(Clone, Copy)]
pub(crate) struct Attributes<'a> {
    entity: Entity<'a>,
    values: &'a [Value],
}

impl<'a> Attributes<'a> {
    /// The attribute at `index`, which the schema calls `name`. One that is left out counts as unset.
    pub fn get(self, index: usize, name: &'static str) -> Field<'a> {
        Field { entity: self.entity, value: self.values.get(index).unwrap_or(&Value::Unset), name }
    }

    pub fn len(self) -> usize {
        self.values.len()
    }
}

/// An attribute's value, or an element of it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    entity: Entity<'a>,
    value: &'a Value,
    name: &'static str,
}

impl<'a> Field<'a> {
    /// The value inside a wrapper such as `LENGTH_MEASURE(..)`.
    fn bare(self) -> Value {
        match *self.value {
            Value::Typed { values, .. } => *values.of(&self.entity.file.values).first().unwrap_or(&Value::Unset),
            value => value,
        }
    }

    pub fn optional(self) -> Option<Self> {
        (*self.value != Value::Unset).then_some(self)
    }

    pub fn is_reference(self) -> bool {
        matches!(self.value, Value::Reference(_))
    }

    pub fn entity(self) -> Result<Entity<'a>> {
        let Value::Reference(number) = *self.value else { return Err(self.must_be("a reference to an entity")) };
        self.entity.file.entity(number).ok_or_else(|| {
            let doubled = self.entity.file.slot(number) == DOUBLED;
            let fault = if doubled { "is defined more than once" } else { "is not in the file" };
            self.invalid(format!("refers to #{number}, which {fault}"))
        })
    }

    pub fn number(self) -> Result<f64> {
        if let Value::Number(number) = self.bare() { Ok(number) } else { Err(self.must_be("a finite number")) }
    }

    /// A whole number from 0 to 2³² − 1.
    pub fn count(self) -> Result<usize> {
        let number = self.number()?;
        if f64::from(number as u32) == number { Ok(number as usize) } else { Err(self.must_be("a whole number")) }
    }

    /// Whether it is this value of an enumeration.
    pub fn is(self, name: &str) -> bool {
        matches!(self.bare(), Value::Enumeration(word)
            if word.of(&self.entity.file.source.text).eq_ignore_ascii_case(name.as_bytes()))
    }

    pub fn boolean(self) -> Result<bool> {
        let yes = self.is("T") || self.is("TRUE");
        if yes || self.is("F") || self.is("FALSE") { Ok(yes) } else { Err(self.must_be(".T. or .F.")) }
    }

    /// The undecoded string. It is empty for any other value, since no name is worth refusing a file for.
    pub fn text(self) -> &'a [u8] {
        if let Value::Text(text) = self.bare() { text.of(&self.entity.file.source.text) } else { b"" }
    }

    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Field<'a>> + Clone> {
        let Value::List(list) = self.bare() else { return Err(self.must_be("a list")) };
        Ok(list.of(&self.entity.file.values).iter().map(move |value| Field { value, ..self }))
    }

    /// Each element of a list, converted.
    pub fn each<T>(self, convert: impl FnMut(Field<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.map(convert).collect()
    }

    pub fn entities(self) -> Result<Vec<Entity<'a>>> {
        self.each(Field::entity)
    }

    #[cold]
    pub fn invalid(self, fault: impl Display) -> StepError {
        self.entity.invalid(format!("`{}` {fault}", self.name))
    }

    #[cold]
    pub fn must_be(self, what: &str) -> StepError {
        self.invalid(if self.optional().is_some() { format!("must be {what}") } else { "is missing".to_owned() })
    }
}
