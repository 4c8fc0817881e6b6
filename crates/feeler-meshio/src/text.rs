//! Lines, words and numbers of the text formats, with any line endings.

use crate::limits::{MAX_COORDINATE, MAX_WHOLE};
use crate::{Place, ReadError};

pub(crate) fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}

/// A word as a message shows it: quoted, escaped and short.
pub(crate) fn shown(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}

/// The words of one line, up to a `#`.
#[derive(Clone)]
pub(crate) struct Words<'a> {
    rest: &'a [u8],
    pub place: Place,
}

/// How many bytes of blank start the text. A no-break space is one, and so is the mark of a file joined to another.
#[inline]
fn blank(text: &[u8]) -> usize {
    match text {
        [0..=b' ', ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

impl<'a> Words<'a> {
    /// All that is left of the line, as the name of an object.
    pub fn name(self) -> String {
        let words: Vec<_> = self.map(String::from_utf8_lossy).collect();
        feeler_io::tree::clean_name(&words.join(" "))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            match (blank(self.rest), self.rest) {
                (0, [b'\\', after @ ..]) if after.is_empty() || blank(after) > 0 => self.rest = after,
                (0, _) => break,
                (count, _) => self.rest = &self.rest[count..],
            }
        }
        let ends = |at: &usize| match self.rest[*at] {
            b'#' => true,
            b'\\' => *at > 0 && blank(&self.rest[*at + 1..]) > 0,
            _ => blank(&self.rest[*at..]) > 0,
        };
        let (word, rest) = self.rest.split_at((0..self.rest.len()).find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// The lines of a text.
pub(crate) struct Lines<'a> {
    pub rest: &'a [u8],
    number: usize,
    continued: bool,
    words: Words<'a>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0, continued: false, words: Words { rest: &[], place: Place::Line(1) } }
    }

    /// Lets a backslash at the end of a line join it to the next.
    pub fn continued(self) -> Self {
        Self { continued: true, ..self }
    }

    /// The line that was read last.
    pub fn place(&self) -> Place {
        Place::Line(self.number.max(1))
    }

    fn physical(&mut self) -> &'a [u8] {
        let end = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix(b"\r\n").unwrap_or(rest.get(1..).unwrap_or_default());
        self.number += 1;
        line
    }

    /// The next line that holds a word.
    pub fn next_filled(&mut self) -> Option<Words<'a>> {
        while !self.rest.is_empty() {
            let (start, place) = (self.rest, Place::Line(self.number + 1));
            let mut line = self.physical();
            let mut length = line.len();
            while self.continued
                && line.trim_ascii_end().ends_with(b"\\")
                && !line.contains(&b'#')
                && !self.rest.is_empty()
            {
                let before = start.len() - self.rest.len();
                line = self.physical();
                length = before + line.len();
            }
            let words = Words { rest: &start[..length], place };
            if words.clone().next().is_some() {
                return Some(words);
            }
        }
        None
    }

    /// The next word, on whichever line it is.
    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.words.next().or_else(|| {
            self.words = self.next_filled()?;
            self.words.next()
        })
    }

    /// The next word, if [`Lines::word`] has left one on its line.
    pub fn word_on_line(&mut self) -> Option<&'a [u8]> {
        self.words.next()
    }

    /// What [`Lines::word`] has left of its line.
    pub fn peek_line(&self) -> Words<'a> {
        self.words.clone()
    }

    /// Takes what [`Lines::word`] has left of its line.
    pub fn rest_of_line(&mut self) -> Words<'a> {
        Words { rest: std::mem::take(&mut self.words.rest), place: self.words.place }
    }
}

/// Reads coordinates, and notes how precisely they are written.
#[derive(Clone, Default)]
pub(crate) struct Numbers {
    /// The most significant digits of any.
    digits: u32,
    /// The most decimal places of any, with its exponent counted.
    decimals: u32,
    /// Whether one had a decimal point, and whether one had a decimal comma.
    pub marks: [bool; 2],
}

impl Numbers {
    /// How precisely the coordinates were written, unless none was.
    pub fn digits_and_decimals(&self) -> Option<[u32; 2]> {
        (self.digits > 0).then_some([self.digits, self.decimals])
    }

    pub fn coordinate(&mut self, word: Option<&[u8]>, place: Place) -> Result<f64, ReadError> {
        let word = word.ok_or_else(|| place.error("a vertex needs three coordinates"))?;
        let value = std::str::from_utf8(word).ok().and_then(|text| text.parse().ok().or_else(|| respelled(text)));
        let value: f64 = value.ok_or_else(|| place.error(format!("the coordinate {} is not a number", shown(word))))?;
        if !value.is_finite() || value.abs() > MAX_COORDINATE {
            return Err(place.error(format!("the coordinate {} is not a finite number within 1e30", shown(word))));
        }

        let (mantissa, exponent) = word.split_at(word.iter().position(u8::is_ascii_alphabetic).unwrap_or(word.len()));
        let (mut digits, mut decimals) = (0u32, None);
        for &byte in mantissa {
            if byte.is_ascii_digit() {
                digits += u32::from(digits > 0 || byte != b'0');
                decimals = decimals.map(|count: i64| count + 1);
            } else if let b'.' | b',' = byte {
                self.marks[usize::from(byte == b',')] = true;
                decimals = Some(0);
            }
        }
        if self.marks == [true; 2] {
            return Err(
                place.error(format!("at {}, the file mixes decimal points with commas; use points", shown(word)))
            );
        }
        let decimals = decimals.unwrap_or(0).saturating_sub(exponent.get(1..).and_then(integer).unwrap_or(0));
        self.digits = self.digits.max(digits);
        self.decimals = self.decimals.max(decimals.clamp(0, f64::MAX_10_EXP.into()) as u32);
        Ok(value)
    }
}

/// Numbers as other locales, Fortran and word processors write them.
#[cold]
fn respelled(text: &str) -> Option<f64> {
    if text.ends_with(',') {
        return None;
    }
    text.replace(',', ".").replace(['d', 'D'], "e").replace('\u{2212}', "-").parse().ok()
}

/// A whole number, which may be written with a fraction of zero.
pub(crate) fn integer(word: &[u8]) -> Option<i64> {
    let text = std::str::from_utf8(word).ok()?;
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() < MAX_WHOLE;
    text.parse().ok().or_else(|| text.parse().ok().filter(whole).map(|value| value as i64))
}

/// A number of things.
pub(crate) fn count(word: Option<&[u8]>, what: &str, place: Place) -> Result<usize, ReadError> {
    let word = word.ok_or_else(|| place.error(format!("the number of {what} is missing")))?;
    let value = integer(word).and_then(|value| usize::try_from(value).ok());
    value.ok_or_else(|| place.error(format!("{} is not a number of {what}", shown(word))))
}
