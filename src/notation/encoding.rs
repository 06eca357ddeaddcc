//! Text from bytes, however it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::quoted;

/// How much the detector sees. It reads only a few megabytes a second.
const SAMPLE: usize = 256 << 10;

/// A character set, if one has been named.
pub(crate) type Charset = Option<&'static Encoding>;

/// Reads a label of the WHATWG Encoding Standard.
pub(crate) fn parse_encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        let examples = "utf-8, utf-16le, gbk, big5, shift_jis, euc-kr or windows-1251";
        format!(
            "{} is not a character set, such as {examples}",
            quoted(name)
        )
    })
}

/// The character set that the detector finds likeliest.
pub(super) fn detect(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// Decodes by the byte-order mark, else by `charset`, else as the detector says. The result has no
/// mark, and every line end is `\n`. What cannot be decoded becomes U+FFFD.
pub(crate) fn decode_text(bytes: &[u8], charset: Charset) -> String {
    let decoded = charset.unwrap_or_else(|| detect(bytes)).decode(bytes).0;
    let mut text = String::with_capacity(decoded.len());
    let mut returns = 0_usize;
    // Joined files have marks in the middle, and DOS ends a file with Ctrl-Z.
    let chars = decoded.trim_end_matches(['\x1a', '\0']).chars();
    for c in chars.filter(|&c| c != '\u{feff}') {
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
    fn a_mark_outranks_the_named_character_set() {
        let little = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        for (bytes, name) in [
            (little("\u{feff}黑\r\nW\r"), "gbk"),
            (little("黑\r\r\nW\n"), "UTF-16LE"),
            (b"\xba\xda\nW\n".to_vec(), "gb2312"),
        ] {
            assert_eq!(decode_text(&bytes, parse_encoding(name).ok()), "黑\nW\n");
        }
    }
}
