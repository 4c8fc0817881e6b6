//! JSON, written straight into the output's buffer: a frame of a sweep takes only microseconds to compute.

use super::stdout::Out;
use super::text::is_unsafe;
use feeler::{Certificate, Contact, DVec3, Feature, FeatureKind, Gap, Report};
use std::io::Write;

/// Appends values to a buffer. Every value is followed by a comma, and a closing bracket takes the place of the last.
pub struct Json<'a>(&'a mut Vec<u8>);

/// Appends one object and a line feed.
pub fn line(buffer: &mut Vec<u8>, write: impl FnOnce(&mut Json)) {
    Json(buffer).object(write);
    buffer.pop();
    buffer.push(b'\n');
}

impl Out {
    /// One line of JSON: an object with the members that `write` gives it.
    pub fn json_line(&mut self, write: impl FnOnce(&mut Json)) {
        line(&mut self.buffer, write);
    }
}

/// Something that has one form in JSON.
pub trait Value {
    fn write(&self, json: &mut Json);
}

impl Json<'_> {
    /// Starts a member of an object. The key needs no escapes.
    #[inline(always)]
    pub fn key(&mut self, key: &'static str) -> &mut Self {
        self.0.push(b'"');
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
        self
    }

    #[inline(always)]
    pub fn value(&mut self, value: impl Value) -> &mut Self {
        value.write(self);
        self
    }

    #[inline(always)]
    pub fn member(&mut self, key: &'static str, value: impl Value) -> &mut Self {
        self.key(key).value(value)
    }

    #[inline]
    pub fn object(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.bracketed(*b"{}", write)
    }

    #[inline]
    pub fn array(&mut self, write: impl FnOnce(&mut Self)) -> &mut Self {
        self.bracketed(*b"[]", write)
    }

    /// An array with one object for each item.
    pub fn objects<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        self.array(|json| items.into_iter().for_each(|item| _ = json.object(|json| write(json, item))))
    }

    #[inline]
    fn bracketed(&mut self, [open, close]: [u8; 2], write: impl FnOnce(&mut Self)) -> &mut Self {
        self.0.push(open);
        write(self);
        self.0.pop_if(|last| *last == b',');
        self.0.extend_from_slice(&[close, b',']);
        self
    }

    #[inline]
    fn raw(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(b',');
    }

    /// The members that tell how two bodies stand.
    pub fn gap(&mut self, gap: &Gap, parts: [&str; 2], complete: bool, lower_bound: f64) {
        self.member("distance", gap.distance).member("state", super::text::state(gap.state));
        self.member("point_a", gap.point_a).member("point_b", gap.point_b);
        self.key("feature_a").feature(&gap.feature_a, parts[0]).key("feature_b").feature(&gap.feature_b, parts[1]);
        self.member("complete", complete);
        if !complete {
            self.member("lower_bound", lower_bound);
        }
        if let Some(depth) = gap.depth {
            self.member("depth", depth);
        }
    }

    /// The members of the answer for one pair of poses.
    pub fn report(&mut self, report: &Report, minima: Minima) {
        let parts = [report.gap.feature_a.part(), report.gap.feature_b.part()];
        self.gap(&report.gap, parts, report.complete, report.lower_bound);
        if let Some(certificate) = &report.certificate {
            self.certificate(certificate, report.complete);
        }
        if minima != Minima::Omitted {
            self.key("minima").objects(&report.contacts, |json, contact| json.contact(contact, minima));
        }
    }

    /// The members that follow those of [`Self::gap`], which has given the lower bound unless the search was `complete`.
    pub fn certificate(&mut self, certificate: &Certificate, complete: bool) {
        if complete {
            self.member("lower_bound", certificate.lower_bound);
        }
        self.member("certified", certificate.holds());
        if let Some(objection) = certificate.objection {
            self.member("objection", objection.to_string());
        }
    }

    fn contact(&mut self, contact: &Contact, minima: Minima) {
        if minima == Minima::Tracked {
            self.member("id", contact.id);
        }
        self.member("distance", contact.gap).member("point_a", contact.point_a).member("point_b", contact.point_b);
        self.member("normal", contact.normal);
        self.key("feature_a").feature(&contact.feature_a, contact.feature_a.part());
        self.key("feature_b").feature(&contact.feature_b, contact.feature_b.part());
        self.member("kind", super::text::kind(contact.kind));
    }

    fn feature(&mut self, feature: &Feature, part: &str) -> &mut Self {
        let kind = match feature.kind {
            FeatureKind::Vertex => "\"vertex\"",
            FeatureKind::Edge => "\"edge\"",
            FeatureKind::Face => "\"face\"",
        };
        self.object(|json| {
            json.member("part", part).key("kind").raw(kind);
            json.member("id", feature.id);
        })
    }
}

/// Whether an answer lists its contacts, and whether their ids mean anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Minima {
    Omitted,
    Listed,
    Tracked,
}

/// The shortest digits that read back as the same number. JSON has no infinity, so that is null.
impl Value for f64 {
    #[inline]
    fn write(&self, json: &mut Json) {
        let mut digits = zmij::Buffer::new();
        json.raw(if self.is_finite() { digits.format_finite(*self) } else { "null" });
    }
}

impl Value for u64 {
    fn write(&self, json: &mut Json) {
        json.raw(itoa::Buffer::new().format(*self));
    }
}

impl Value for usize {
    fn write(&self, json: &mut Json) {
        (*self as u64).write(json);
    }
}

impl Value for bool {
    fn write(&self, json: &mut Json) {
        json.raw(if *self { "true" } else { "false" });
    }
}

/// Besides what JSON demands, it escapes what could act on a terminal, or end a script in a page.
impl Value for str {
    fn write(&self, json: &mut Json) {
        json.0.push(b'"');
        let is_plain = |byte| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\') & (byte != b'<');
        // Without an early exit, the test runs on whole vectors of bytes.
        if self.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            json.0.extend_from_slice(self.as_bytes());
        } else {
            for c in self.chars() {
                let written = match c {
                    '"' | '\\' => write!(json.0, "\\{c}"),
                    _ if c == '<' || is_unsafe(c) => write!(json.0, "\\u{:04x}", c as u32),
                    _ => write!(json.0, "{c}"),
                };
                written.expect("a vector takes any bytes");
            }
        }
        json.0.extend_from_slice(b"\",");
    }
}

impl Value for String {
    fn write(&self, json: &mut Json) {
        self.as_str().write(json);
    }
}

impl Value for serde_json::Value {
    fn write(&self, json: &mut Json) {
        match self.as_str() {
            Some(text) => text.write(json),
            None => json.raw(&self.to_string()),
        }
    }
}

impl Value for DVec3 {
    fn write(&self, json: &mut Json) {
        self.to_array()[..].write(json);
    }
}

impl<T: Value> Value for [T] {
    fn write(&self, json: &mut Json) {
        json.array(|json| self.iter().for_each(|item| item.write(json)));
    }
}

impl<T: Value> Value for Option<T> {
    fn write(&self, json: &mut Json) {
        match self {
            Some(value) => value.write(json),
            None => json.raw("null"),
        }
    }
}

impl<T: Value + ?Sized> Value for &T {
    #[inline(always)]
    fn write(&self, json: &mut Json) {
        (**self).write(json);
    }
}

#[test]
fn numbers_and_text_read_back_as_they_were() {
    let numbers = [0.1, -0.0, 1.0 / 3.0, 5e-324, f64::MAX, 1e21, 0.010083801083];
    let text = "a\"b\\c\n\u{1b}[2J\u{9b}\u{202e}</script>\u{e9}\u{1f529},";
    let mut buffer = Vec::new();
    line(&mut buffer, |json| {
        json.member("numbers", &numbers[..]).member("text", text).member("none", &[0.0; 0][..]);
        json.member("far", f64::INFINITY);
    });
    let read: serde_json::Value = serde_json::from_slice(&buffer).unwrap();
    assert_eq!(read, serde_json::json!({"numbers": numbers, "text": text, "none": [], "far": null}));
    assert!(!String::from_utf8(buffer).unwrap().trim_end().contains(|c| c == '<' || is_unsafe(c)));
}
