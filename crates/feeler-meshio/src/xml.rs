//! XML as a stream of elements, for 3MF and COLLADA. Nothing that a document type refers to is fetched or expanded.

use crate::limits::MAX_XML_DEPTH;
use crate::{Place, ReadError};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;

/// The start of an element.
pub(crate) struct Tag<'a> {
    start: BytesStart<'a>,
    pub place: Place,
}

pub(crate) enum Item<'a> {
    Open(Tag<'a>),
    Text(Cow<'a, str>),
    Close,
}

impl Tag<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// An attribute, by its name without a prefix.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.start.attributes();
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|one| one.key.local_name().into_inner() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value))
    }

    pub fn require(&self, name: &str) -> Result<Cow<'_, str>, ReadError> {
        self.get(name).ok_or_else(|| self.error(format!("has no attribute {name}")))
    }

    /// An attribute that is a count or an index.
    pub fn whole(&self, name: &str) -> Result<usize, ReadError> {
        let value = self.require(name)?.trim().parse::<u32>();
        value.map(|value| value as usize).map_err(|_| self.error(format!("needs a whole number for {name}")))
    }

    /// The same, where it may be left out.
    pub fn whole_or(&self, name: &str, default: usize) -> Result<usize, ReadError> {
        if self.get(name).is_some() { self.whole(name) } else { Ok(default) }
    }

    /// The attribute `name`, or else this one, as a part's name.
    pub fn label(&self, or: &str) -> String {
        let found = self.get("name").filter(|name| !name.trim().is_empty()).or_else(|| self.get(or));
        feeler_io::tree::clean_name(&found.unwrap_or_default())
    }

    pub fn error(&self, fault: impl std::fmt::Display) -> ReadError {
        self.place.error(format!("<{}> {fault}", self.name().escape_debug()))
    }
}

/// Visits a whole document. Places are bytes of the text, until [`with_line`] turns them into lines.
pub(crate) fn walk<'a>(
    text: &'a str,
    mut visit: impl FnMut(Item<'a>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0);
    loop {
        let place = Place::Byte(reader.buffer_position() as usize);
        match reader
            .read_event()
            .map_err(|error| place.error(format!("the XML is damaged: {}", error.to_string().escape_debug())))?
        {
            Event::Start(_) if depth == MAX_XML_DEPTH => {
                return Err(ReadError::Limit(format!("XML elements nest more than {MAX_XML_DEPTH} deep")));
            }
            Event::Start(start) => {
                depth += 1;
                visit(Item::Open(Tag { start, place }))?;
            }
            Event::Empty(start) => visit(Item::Open(Tag { start, place })).and_then(|()| visit(Item::Close))?,
            Event::End(_) => {
                depth -= 1;
                visit(Item::Close)?;
            }
            Event::Text(text) => visit(Item::Text(text.into_inner()))?,
            Event::CData(text) => visit(Item::Text(text.into_inner()))?,
            // The only text that is read is numbers, and all that is ever escaped among those is a blank.
            Event::GeneralRef(reference) => {
                visit(Item::Text(reference.resolve_char_ref().ok().flatten().unwrap_or('&').to_string().into()))?;
            }
            Event::Eof if depth > 0 => return Err(place.error("the XML ends within an element, so it is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub(crate) fn with_line(error: ReadError, text: &str) -> ReadError {
    let ReadError::Invalid { place: Place::Byte(at), cause } = error else { return error };
    Place::Line(1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count()).error(cause)
}

/// Exactly `N` finite numbers, parted by blanks.
pub(crate) fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let number = |word: &str| word.parse().ok().filter(|value: &f64| value.is_finite());
    text.split_ascii_whitespace().take(N + 1).map(number).collect::<Option<Vec<f64>>>()?.try_into().ok()
}
