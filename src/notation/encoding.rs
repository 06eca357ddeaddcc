//! Text from bytes, however it was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a text file. The result has no byte-order mark, and every line end is `\n`.
///
/// It knows UTF-8 and UTF-16 with or without a mark. Other bytes are read in the
/// character set that an SGF `CA` property names, else as GBK if they look like
/// it, else as Windows-1252. It never fails: what cannot be decoded becomes U+FFFD.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let text = match (utf16_without_mark(bytes), str::from_utf8(bytes)) {
        // `decode` lets a byte-order mark overrule the guess.
        (Some(encoding), _) => encoding.decode(bytes).0,
        // Valid UTF-8 outranks `CA`, which editors leave stale when they convert a file.
        (None, Ok(text)) => Cow::Borrowed(text),
        (None, Err(_)) => legacy_encoding(bytes).decode(bytes).0,
    };
    // Joined files have marks in the middle, and DOS ends a file with Ctrl-Z.
    text.trim_end_matches(['\x1a', '\0'])
        .replace('\u{feff}', "")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Mostly-ASCII UTF-16 has a zero in every other byte.
fn utf16_without_mark(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes.chunks_exact(2).take(512);
    let mostly = |zero: usize| {
        let ascii = |unit: &&[u8]| unit[zero] == 0 && unit[1 - zero] != 0;
        units.clone().filter(ascii).count() * 3 > units.len()
    };
    [UTF_16BE, UTF_16LE]
        .into_iter()
        .enumerate()
        .find_map(|(zero, encoding)| mostly(zero).then_some(encoding))
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let after = |marker: &[u8]| {
        let start = bytes.windows(marker.len()).position(|w| w == marker)?;
        Some(&bytes[start + marker.len()..])
    };
    let declared = after(b"CA[")
        .and_then(|rest| rest.split(|&byte| byte == b']').next())
        .and_then(Encoding::for_label_no_replacement)
        // A label that could be read as ASCII is not in UTF-16, and these bytes are not UTF-8.
        .filter(|&encoding| encoding.is_ascii_compatible() && encoding != UTF_8);
    // Chinese comes in pairs of high bytes, and Western accents mostly alone. Reading
    // an accent as GBK would swallow the next byte, which may be a closing bracket.
    let is_paired = || bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0);
    match declared {
        Some(encoding) => encoding,
        None if after(b"[C6]").is_some() || is_paired() => GBK,
        None => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_is_known_with_or_without_a_mark() {
        for text in ["B[hh] é\r\nW\r", "\u{feff}B[hh] é\nW\n"] {
            let units = || text.encode_utf16();
            let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode_text(bytes), "B[hh] é\nW\n");
            }
        }
    }

    #[test]
    fn legacy_bytes_keep_their_brackets() {
        assert_eq!(decode_text(b"PB[Jos\xe9]"), "PB[José]");
        assert_eq!(decode_text(b"PB[\xba\xda]"), "PB[黑]");
        // The second byte of this character is a backslash.
        assert_eq!(decode_text(b"CA[sjis]C[\x95\x5c]"), "CA[sjis]C[表]");
        assert_eq!(decode_text("CA[gb2312]C[黑]".as_bytes()), "CA[gb2312]C[黑]");
    }
}
