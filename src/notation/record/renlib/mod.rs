//! RenLib's `.lib`: a binary tree of moves on 15x15, depth first, with comments and labels.

mod read;
mod write;

pub(super) use read::{fits_without_header, has_header, read};
pub(super) use write::Library;

const SIDE: usize = 15;
const SIGNATURE: &[u8] = b"\xffRenLib\xff";
const HEADER_LENGTH: usize = 20;
/// The last version, major and minor, which is the one written.
const VERSION: [u8; 2] = [3, 4];

// The flags of a record.
const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_NO_MOVE: u8 = 0x02;
const HAS_EXTENSION: u8 = 0x01;
/// In the second byte of the extension.
const HAS_LABEL: u8 = 0x01;

/// Parts a comment's first line from the rest.
const TITLE_END: char = '\x08';
