//! Decodes strings: the directives of ISO 10303-21, and the raw bytes that exporters write in their place.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use feeler_io::tree::{MAX_NAME_CHARS, clean_name};

/// Decodes the names of one file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names {
    /// The likeliest encoding of the strings that are not UTF-8, if there are any.
    legacy: Option<&'static Encoding>,
}

impl Names {
    /// Guesses the encoding from some of the file's undecoded strings.
    pub fn guess<'a>(samples: impl Iterator<Item = &'a [u8]>) -> Self {
        /// More strings no longer change the guess.
        const ENOUGH: usize = 200;
        let mut detector = None;
        for sample in samples.filter(|sample| std::str::from_utf8(sample).is_err()).take(ENOUGH) {
            let detector = detector.get_or_insert_with(|| EncodingDetector::new(Iso2022JpDetection::Deny));
            detector.feed(&sample[..sample.len().min(MAX_NAME_CHARS)], false);
            detector.feed(b" ", false);
        }
        Self { legacy: detector.map(|detector| detector.guess(None, Utf8Detection::Deny)) }
    }

    /// The name of the encoding that was guessed, if one was needed.
    pub fn guessed(&self) -> Option<&'static str> {
        self.legacy.map(Encoding::name)
    }

    /// The text as one trimmed line of bounded length, without characters that control a terminal.
    pub fn decode(&self, raw: &[u8]) -> String {
        // No character takes more than 16 bytes, even in a directive of its own.
        let text = match std::str::from_utf8(raw) {
            Ok(text) => text.chars().take(16 * MAX_NAME_CHARS).collect(),
            Err(_) => {
                let head = &raw[..raw.len().min(16 * MAX_NAME_CHARS)];
                self.legacy.unwrap_or(encoding_rs::WINDOWS_1252).decode_without_bom_handling(head).0.into_owned()
            }
        };
        clean_name(&unescape(&text))
    }
}

/// Resolves the directives. A backslash that starts none stands for itself, as in a Windows path.
fn unescape(mut rest: &str) -> String {
    let mut out = String::with_capacity(rest.len());
    let mut page = b'A';
    while let Some(first) = rest.chars().next() {
        let taken = match *rest.as_bytes() {
            [b'\'', b'\'', ..] | [b'\\', b'\\', ..] => {
                out.push(first);
                Some(2)
            }
            [b'\\', b'N' | b'F', b'\\', ..] => Some(3),
            [b'\\', b'P', letter @ b'A'..=b'I', b'\\', ..] => {
                page = letter;
                Some(4)
            }
            [b'\\', b'S', b'\\', low @ b' '..=b'~', ..] => {
                let label = format!("iso-8859-{}", page - b'A' + 1);
                let encoding = Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::WINDOWS_1252);
                out += &encoding.decode_without_bom_handling(&[low + 128]).0;
                Some(if rest[3..].starts_with("''") { 5 } else { 4 })
            }
            [b'\\', b'X', b'\\', ..] => rest.get(3..5).and_then(hexadecimal).and_then(char::from_u32).map(|c| {
                out.push(c);
                5
            }),
            [b'\\', b'X', b'2', b'\\', ..] => wide(&rest[4..], 4, &mut out).map(|length| 4 + length),
            [b'\\', b'X', b'4', b'\\', ..] => wide(&rest[4..], 8, &mut out).map(|length| 4 + length),
            _ => None,
        };
        rest = &rest[taken.unwrap_or_else(|| {
            out.push(first);
            first.len_utf8()
        })..];
    }
    out
}

/// Decodes groups of `width` digits up to `\X0\`, and gives the length of all that.
fn wide(text: &str, width: usize, out: &mut String) -> Option<usize> {
    let digits = &text[..text.find("\\X0\\")?];
    let codes: Vec<u32> =
        (0..digits.len()).step_by(width).map(|at| hexadecimal(digits.get(at..at + width)?)).collect::<Option<_>>()?;
    if width == 4 {
        out.extend(char::decode_utf16(codes.iter().map(|&code| code as u16)).map(|c| c.unwrap_or('\u{fffd}')));
    } else {
        out.extend(codes.iter().map(|&code| char::from_u32(code).unwrap_or('\u{fffd}')));
    }
    Some(digits.len() + 4)
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_and_raw_bytes_are_decoded() {
        let cases: [(&[u8], &str); 12] = [
            (b"it''s \\\\ C:\\temp", "it's \\ C:\\temp"),
            (b"Geh\\S\\duse \\X\\E9", "Gehäuse é"),
            (b"\\S\\' 3", "§ 3"),
            (b"\\PE\\\\S\\1\\S\\^\\S\\[\\S\\b", "Болт"),
            (b"\\X2\\30D630EC\\X0\\ R1", "ブレ R1"),
            (b"\\X2\\D83DDD29\\X0\\\\X4\\0001F529\\X0\\", "🔩🔩"),
            (b"\\X2\\30D\\X0\\", "\\X2\\30D\\X0\\"),
            (b"a\\X\\1B[2J\\X\\0A", "a [2J"),
            ("Gehäuse".as_bytes(), "Gehäuse"),
            (b"Pi\xe8ce de fixation arri\xe8re", "Pièce de fixation arrière"),
            (b"\x95\x57\x8f\x80\x83\x7b\x83\x8b\x83\x67\x95\x5c", "標準ボルト表"),
            (b"\xca\xee\xf0\xef\xf3\xf1 \xf0\xe5\xe4\xf3\xea\xf2\xee\xf0\xe0", "Корпус редуктора"),
        ];
        for (raw, expected) in cases {
            assert_eq!(Names::guess([raw].into_iter()).decode(raw), expected);
        }
    }
}
