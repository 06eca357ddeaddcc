//! Text from bytes, however it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How much the detector sees. It reads only a few megabytes a second.
const SAMPLE: usize = 256 << 10;

/// The character set of `bytes`. `declared` gives the one that their format names, if any.
pub(super) fn charset(
    bytes: &[u8],
    declared: fn(&[u8]) -> Option<&'static Encoding>,
) -> &'static Encoding {
    // Valid UTF-8 outranks a declaration, which editors leave stale when they convert a file.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    declared(bytes).unwrap_or_else(|| {
        let ascii = Encoding::ascii_valid_up_to(bytes);
        let end = bytes.len().min(ascii + SAMPLE);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    })
}

/// Decodes a text file that does not name its character set. See [`decode_as`].
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    decode_as(bytes, charset(bytes, |_| None))
}

/// Decodes by the byte-order mark or else by `encoding`. The result has no mark and no
/// zero, and every line end is `\n`. What cannot be decoded becomes U+FFFD.
pub(super) fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    let decoded = encoding.decode(bytes).0;
    let mut text = String::with_capacity(decoded.len());
    let mut returns = 0_usize;
    // Joined files have marks in the middle, and DOS ends a file with Ctrl-Z.
    let chars = decoded.trim_end_matches(['\x1a', '\0']).chars();
    for c in chars.filter(|c| !matches!(c, '\u{feff}' | '\0')) {
        if c == '\r' {
            returns += 1;
            continue;
        }
        if returns > 0 {
            // CRLF that was converted twice has two returns.
            let merged = if c == '\n' { returns.min(2) } else { 0 };
            text.extend(std::iter::repeat_n('\n', returns - merged));
            returns = 0;
        }
        text.push(c);
    }
    text.extend(std::iter::repeat_n('\n', returns));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_reads_with_or_without_a_mark() {
        for text in ["B[hh] a\r\r\nW\r", "\u{feff}B[hh] a\r\nW\n"] {
            let units = || text.encode_utf16();
            let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode_text(bytes), "B[hh] a\nW\n");
            }
        }
    }
}
