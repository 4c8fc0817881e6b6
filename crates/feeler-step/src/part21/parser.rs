//! The grammar of ISO 10303-21, in one pass. It forgives what exporters get wrong where the meaning is plain: small
//! letters, a value left out between commas, numbers without a digit before the point, a lone apostrophe in a string.

use super::source::Source;
use super::{File, Instance, Record, Span, Value};
use crate::error::{ErrorKind, Result, StepError};
use crate::limits::{MAX_BRACKET_DEPTH, MAX_ENTITIES};
use std::collections::HashMap;

/// The longest name in the schemas has about 100 characters.
const MAX_KEYWORD: usize = 256;

pub(super) fn parse(source: Source) -> Result<File> {
    let mut parser = Parser {
        source: &source,
        text: &source.text,
        at: 0,
        file: File::default(),
        known_names: HashMap::new(),
        open_values: Vec::new(),
        entity: None,
        scopes: Vec::new(),
    };
    parser.sections()?;
    let file = parser.file;
    Ok(File { source, ..file })
}

struct Parser<'a> {
    source: &'a Source,
    text: &'a [u8],
    at: usize,
    file: File,
    known_names: HashMap<&'a [u8], u32>,
    /// The values of the lists that are not closed yet.
    open_values: Vec<Value>,
    /// The number of the entity being read, and the last type name seen in it.
    entity: Option<(u64, &'a [u8])>,
    /// The number and the offset of each entity whose `&SCOPE` is open. Its own record follows `ENDSCOPE`.
    scopes: Vec<(u64, u32)>,
}

impl<'a> Parser<'a> {
    fn sections(&mut self) -> Result<()> {
        if !self.word().eq_ignore_ascii_case(b"ISO-10303-21") {
            return Err(self.source.not_step());
        }
        self.expect(b';')?;
        loop {
            let word = self.word();
            match word.to_ascii_uppercase().as_slice() {
                b"HEADER" => self.header()?,
                b"DATA" => self.data()?,
                b"ANCHOR" | b"REFERENCE" => self.skip_section()?,
                b"END-ISO-10303-21" => return self.trailer(),
                _ => {
                    self.at -= word.len();
                    return Err(self.unexpected("a section or `END-ISO-10303-21;`"));
                }
            }
        }
    }

    /// Signatures and padding may follow the end, but a second file would be lost.
    fn trailer(&mut self) -> Result<()> {
        match memchr::memmem::find(&self.text[self.at..], b"ISO-10303-21;") {
            Some(offset) if self.text[self.at + offset - 1] != b'-' => {
                self.at += offset;
                Err(self.error(ErrorKind::Syntax, "a second STEP file starts here; save each as a file of its own"))
            }
            _ => Ok(()),
        }
    }

    fn header(&mut self) -> Result<()> {
        self.expect(b';')?;
        while !self.section_ends()? {
            let record = self.record()?;
            self.file.header.push(record);
            self.expect(b';')?;
        }
        Ok(())
    }

    fn data(&mut self) -> Result<()> {
        if self.peek() == Some(b'(') {
            self.list(0)?; // The section's name and schema.
        }
        self.expect(b';')?;
        loop {
            match self.peek() {
                Some(b'#') => self.instance()?,
                Some(b';') => self.at += 1,
                _ if !self.scopes.is_empty() => self.end_scope()?,
                _ if self.section_ends()? => return Ok(()),
                _ => return Err(self.unexpected("an entity or `ENDSEC;`")),
            }
        }
    }

    fn skip_section(&mut self) -> Result<()> {
        let length = memchr::memmem::find(&self.text[self.at..], b"ENDSEC");
        self.at = length.map_or(self.text.len(), |length| self.at + length);
        if self.section_ends()? { Ok(()) } else { Err(self.unexpected("`ENDSEC;`")) }
    }

    fn section_ends(&mut self) -> Result<bool> {
        let word = self.word();
        if word.eq_ignore_ascii_case(b"ENDSEC") {
            return self.expect(b';').map(|()| true);
        }
        self.at -= word.len();
        Ok(false)
    }

    fn instance(&mut self) -> Result<()> {
        let offset = self.at as u32;
        let number = self.entity_number()?;
        self.entity = Some((number, b""));
        if self.file.instances.len() + self.scopes.len() >= MAX_ENTITIES {
            return Err(self.error(ErrorKind::Limit, format!("there are more than {MAX_ENTITIES} entities")));
        }
        self.expect(b'=')?;
        if !self.take(b'&') {
            return self.records(number, offset);
        }
        // Numbers are unique in the whole file, so the entities within a scope are read as any others are.
        self.keyword("SCOPE")?;
        self.scopes.push((number, offset));
        Ok(())
    }

    fn end_scope(&mut self) -> Result<()> {
        let (number, offset) = self.scopes.pop().expect("a scope is open");
        self.entity = Some((number, b""));
        self.keyword("ENDSCOPE")?;
        // The list of what the scope exports.
        if self.take(b'/') {
            while !self.take(b'/') {
                if self.peek() != Some(b'#') {
                    return Err(self.unexpected("an entity or `/`"));
                }
                self.entity_number()?;
                self.take(b',');
            }
        }
        self.records(number, offset)
    }

    /// Takes a keyword, which a line break alone may part from the word after it.
    fn keyword(&mut self, keyword: &str) -> Result<()> {
        self.peek();
        let found = self.text[self.at..].get(..keyword.len()).unwrap_or_default();
        if !found.eq_ignore_ascii_case(keyword.as_bytes()) {
            return Err(self.unexpected(&format!("`{keyword}`")));
        }
        self.at += keyword.len();
        Ok(())
    }

    /// The rest of an entity, from its first type to its semicolon.
    fn records(&mut self, number: u64, offset: u32) -> Result<()> {
        let first = self.file.records.len();
        let complex = self.take(b'(');
        loop {
            let record = self.record()?;
            self.file.records.push(record);
            if !complex || self.take(b')') {
                break;
            }
        }
        self.expect(b';')?;
        self.file.instances.push(Instance { number, offset, records: Span::new(first, self.file.records.len()) });
        self.entity = None;
        Ok(())
    }

    fn record(&mut self) -> Result<Record> {
        let word = self.word();
        if word.is_empty() {
            return Err(self.unexpected("the name of a type"));
        }
        if let Some((_, name)) = &mut self.entity {
            *name = word;
        }
        Ok(Record { name: self.intern(word), values: self.list(0)? })
    }

    fn intern(&mut self, word: &'a [u8]) -> u32 {
        *self.known_names.entry(word).or_insert_with(|| {
            self.file.names.push(String::from_utf8_lossy(word).to_ascii_uppercase());
            self.file.names.len() as u32 - 1
        })
    }

    fn list(&mut self, depth: usize) -> Result<Span> {
        if depth == MAX_BRACKET_DEPTH {
            return Err(self.error(ErrorKind::Limit, format!("brackets nest more than {MAX_BRACKET_DEPTH} deep")));
        }
        self.expect(b'(')?;
        let base = self.open_values.len();
        while !self.take(b')') {
            let value = self.value(depth)?;
            self.open_values.push(value);
            if !self.take(b',') && self.peek() != Some(b')') {
                return Err(self.unexpected("`,` or `)`"));
            }
        }
        let start = self.file.values.len();
        self.file.values.extend(self.open_values.drain(base..));
        Ok(Span::new(start, self.file.values.len()))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        let first = self.peek();
        let second = self.text.get(self.at + 1).copied().unwrap_or(0);
        match first {
            Some(b'#') if second.is_ascii_digit() => self.entity_number().map(Value::Reference),
            Some(b'\'') => self.string(),
            Some(b'(') => self.list(depth + 1).map(Value::List),
            Some(b'.') if !second.is_ascii_digit() => self.delimited(b'.').map(Value::Enumeration),
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => self.number(),
            Some(b'"') => self.delimited(b'"').map(|_| Value::Other),
            Some(b',') => Ok(Value::Unset),
            Some(b'$' | b'*') => {
                self.at += 1;
                Ok(Value::Unset)
            }
            Some(b'#' | b'@') => {
                self.at += 1;
                self.word();
                Ok(Value::Other)
            }
            Some(b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'!') => {
                let word = self.word();
                if self.peek() != Some(b'(') {
                    return Ok(Value::Other);
                }
                Ok(Value::Typed { name: self.intern(word), values: self.list(depth + 1)? })
            }
            _ => Err(self.unexpected("a value")),
        }
    }

    fn entity_number(&mut self) -> Result<u64> {
        self.at += 1;
        let digits = self.run(|byte| byte.is_ascii_digit());
        if digits.is_empty() {
            return Err(self.unexpected("the number of an entity"));
        }
        let number =
            digits.iter().try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0')));
        number.ok_or_else(|| self.error(ErrorKind::Limit, "an entity's number does not fit in 64 bits"))
    }

    fn number(&mut self) -> Result<Value> {
        let token = self.run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+' | b'#'));
        let token = std::str::from_utf8(token).unwrap_or_default();
        // Fortran writes exponents with a D.
        match token.parse().or_else(|_| token.replace(['D', 'd'], "E").parse::<f64>()) {
            Ok(number) if number.is_finite() => Ok(Value::Number(number)),
            Ok(_) => Ok(Value::Other),
            Err(_) if token.contains(".#") => Ok(Value::Other),
            Err(_) => {
                if self.at < self.text.len() {
                    self.at -= token.len();
                }
                Err(self.unexpected("a number"))
            }
        }
    }

    fn delimited(&mut self, mark: u8) -> Result<Span> {
        let start = self.at + 1;
        self.at = start;
        self.run(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let span = Span::new(start, self.at);
        self.expect(mark).map(|()| span)
    }

    /// A string ends at an apostrophe that is not doubled and that a comma or a closing bracket follows.
    fn string(&mut self) -> Result<Value> {
        let start = self.at + 1;
        let mut from = start;
        while let Some(length) = memchr::memchr(b'\'', &self.text[from..]) {
            let quote = from + length;
            // After the directive `\S\` an apostrophe stands for a section sign, and is not doubled.
            let doubled = self.text.get(quote + 1) == Some(&b'\'') && !self.text[start..quote].ends_with(b"\\S\\");
            self.at = quote + 1 + usize::from(doubled);
            if !doubled && matches!(self.peek(), Some(b',' | b')')) {
                return Ok(Value::Text(Span::new(start, quote)));
            }
            from = self.at;
        }
        self.at = start - 1;
        Err(self.error(ErrorKind::Syntax, "a string starts here and never ends; the file may be cut short"))
    }

    fn word(&mut self) -> &'a [u8] {
        self.peek();
        let start = self.at;
        let word = self.run(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'!'));
        self.at = start + word.len().min(MAX_KEYWORD);
        &self.text[start..self.at]
    }

    #[inline]
    fn run(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The next byte after blanks and comments.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        // Nearly always there is nothing to pass over.
        match self.text.get(self.at) {
            Some(&byte) if byte.is_ascii_graphic() && byte != b'/' && byte != b'\\' => Some(byte),
            _ => self.pass_blanks(),
        }
    }

    fn pass_blanks(&mut self) -> Option<u8> {
        loop {
            match self.text[self.at..] {
                [..=b' ', ..] => self.at += 1,
                [b'/', b'*', ..] => {
                    let length = memchr::memmem::find(&self.text[self.at + 2..], b"*/");
                    self.at = length.map_or(self.text.len(), |length| self.at + length + 4);
                }
                [0xc2, 0xa0, ..] => self.at += 2, // A no-break space, from text copied off a web page.
                [0xef, 0xbb, 0xbf, ..] => self.at += 3, // A further byte-order mark.
                [b'\\', b'N' | b'F', b'\\', ..] => self.at += 3, // A directive to a printer: a new line or page.
                [byte, ..] => return Some(byte),
                [] => return None,
            }
        }
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.take(byte) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", byte as char))) }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> StepError {
        let rest = &self.text[self.at..];
        if rest.is_empty() || (rest.len() < MAX_KEYWORD && !rest.contains(&b';')) {
            return self.error(ErrorKind::Syntax, "the file is cut short: it ends before `END-ISO-10303-21;`");
        }
        let found = String::from_utf8_lossy(&rest[..rest.len().min(16)]);
        self.error(ErrorKind::Syntax, format!("expected {wanted}, but found {found:?}"))
    }

    #[cold]
    fn error(&self, kind: ErrorKind, cause: impl std::fmt::Display) -> StepError {
        let error = StepError::new(kind, cause).at_line(self.source.line(self.at));
        match self.entity {
            Some((number, name)) => error.in_entity(number, String::from_utf8_lossy(name).into_owned()),
            None => error,
        }
    }
}
