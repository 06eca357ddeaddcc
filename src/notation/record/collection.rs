//! A record file in memory, and the games in it.

use std::borrow::Cow;
use std::iter;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::draft::Draft;
use super::error::Locator;
use super::format;
use super::move_list::Lines;
use super::reader::Drafts;
use super::{Record, RecordError, TreeRecord, identify, pos, renlib, sgf};
use crate::files;
use crate::notation::encoding::{charset, decode_as};
use crate::rules::Rules;

const GZIP: &[u8] = b"\x1f\x8b\x08";

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    Library(Vec<u8>),
    Pos(Vec<u8>),
}

impl Content {
    fn of(bytes: Cow<'_, [u8]>) -> Content {
        if renlib::has_header(&bytes) {
            return Content::Library(bytes.into_owned());
        }
        let text = decode_as(&bytes, charset(&bytes, sgf::declared_charset));
        // Short text can pass for the formats that have no signature, so they come last.
        let is_record = || {
            let first = format::drafts(&text, &Rules::GOMOKU, Lines::OneGame).next();
            first.is_some_and(|draft| draft.is_ok())
        };
        if pos::fits(&bytes) && !is_record() {
            Content::Pos(bytes.into_owned())
        } else if renlib::fits_without_header(&bytes) && !is_record() {
            Content::Library(bytes.into_owned())
        } else {
            Content::Text(text)
        }
    }
}

/// A file of one game or many, in any known format, gzipped or not. The format is recognised
/// by content, and each game is parsed only when it is asked for.
///
/// Games are numbered from 1, damaged ones included. One that neither names nor shows its
/// rules is read under the `current` ones that each call is given.
///
/// ```
/// use inarow::notation::{Collection, NodeId};
/// use inarow::rules::Rules;
///
/// let file = Collection::from_bytes(b"(;GM[4];B[hh]) (;GM[4];B[hh](;W[hg])(;W[ig]C[slant]))")?;
/// assert_eq!(file.count(&Rules::RENJU), 2);
/// let tree = file.tree(2, &Rules::RENJU)?.tree;
/// assert_eq!(tree.nodes().last().map(|node| tree.comment(node)), Some("slant".into()));
/// # Ok::<(), inarow::notation::RecordError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection {
    content: Content,
    path: Option<PathBuf>,
}

impl Collection {
    /// The size limit of a file, packed and unpacked, in MiB.
    pub(crate) const LIMIT_MIB: usize = 128;

    /// Takes the bytes of a file of at most 128 MiB.
    pub fn from_bytes(bytes: &[u8]) -> Result<Collection, RecordError> {
        files::check_size(bytes.len() as u64, Self::LIMIT_MIB).map_err(RecordError::new)?;
        Collection::new(bytes.into(), None)
    }

    /// Reads a regular file of at most 128 MiB.
    pub fn open(path: &Path) -> Result<Collection, RecordError> {
        files::read(path, Self::LIMIT_MIB)
            .map_err(RecordError::new)
            .and_then(|bytes| Collection::new(bytes.into(), Some(path.to_owned())))
            .map_err(|error| error.in_file(Some(path)))
    }

    fn new(mut bytes: Cow<'_, [u8]>, path: Option<PathBuf>) -> Result<Collection, RecordError> {
        if bytes.starts_with(GZIP) {
            let unpacked = files::read_stream(MultiGzDecoder::new(&*bytes), Self::LIMIT_MIB);
            let failed = |error| RecordError::new(format!("cannot unpack the gzip file: {error}"));
            bytes = unpacked.map_err(failed)?.into();
        }
        let content = Content::of(bytes);
        Ok(Collection { content, path })
    }

    /// Whether it has nothing but SGF trees, and no byte that could not be decoded. Writing
    /// every tree then loses nothing.
    pub(crate) fn is_only_sgf(&self) -> bool {
        matches!(&self.content, Content::Text(text) if sgf::is_all(text) && !text.contains('\u{fffd}'))
    }

    /// How many games there are, as far as the file can be followed.
    pub fn count(&self, current: &Rules) -> usize {
        match self.content {
            Content::Text(_) => {
                let drafts = self.drafts(current, Lines::OneGame);
                drafts
                    .take_while(|draft| !matches!(draft, Err(fault) if fault.spoils_file))
                    .count()
            }
            Content::Library(_) | Content::Pos(_) => 1,
        }
    }

    /// Every game, or why it is refused; at least one item. An illegal move on the main line
    /// refuses a game without variations, and is a warning in one that has some.
    pub fn trees(
        &self,
        current: &Rules,
    ) -> impl Iterator<Item = Result<TreeRecord, RecordError>> + use<'_> {
        let (current, mut locator) = (*current, self.locator());
        let mut drafts = self.drafts(&current, Lines::OneGame).peekable();
        let nothing = drafts.peek().is_none().then(|| Err(self.no_game()));
        let trees = drafts.map(move |draft| {
            let read = draft.and_then(|draft| identify::tree(draft, &current));
            read.map_err(|fault| locator.locate(fault))
        });
        nothing.into_iter().chain(trees)
    }

    /// One game of [`Collection::trees`].
    pub fn tree(&self, number: usize, current: &Rules) -> Result<TreeRecord, RecordError> {
        let read = identify::tree(self.draft(number, current)?, current);
        read.map_err(|fault| self.locator().locate(fault))
    }

    /// The main line of one game. With no `number` it is the first, and that there are more
    /// is logged as a warning.
    pub fn record(&self, number: Option<usize>, current: &Rules) -> Result<Record, RecordError> {
        let draft = self.draft(number.unwrap_or(1), current)?;
        let read = identify::main_line(draft, current);
        let (read, replay) = read.map_err(|fault| self.locator().locate(fault))?;
        let record = Record::new(read, replay, self.count(current));
        record.warning.iter().for_each(|text| log::warn!("{text}"));
        if number.is_none() && record.games > 1 {
            log::warn!("the file holds {} games; the first was read", record.games);
        }
        Ok(record)
    }

    fn draft(&self, number: usize, current: &Rules) -> Result<Draft<'_>, RecordError> {
        let mut count = 0;
        for draft in self.drafts(current, Lines::OneGame) {
            count += 1;
            if count == number || draft.as_ref().is_err_and(|fault| fault.spoils_file) {
                return draft.map_err(|fault| self.locator().locate(fault));
            }
        }
        if count == 0 {
            return Err(self.no_game());
        }
        let cause = format!("there is no game {number}: the file holds {count}");
        Err(RecordError::new(cause).in_file(self.path.as_deref()))
    }

    pub(super) fn drafts(&self, rules: &Rules, lines: Lines) -> Drafts<'_> {
        match &self.content {
            Content::Text(text) => format::drafts(text, rules, lines),
            Content::Library(bytes) => Box::new(iter::once(renlib::read(bytes))),
            Content::Pos(bytes) => Box::new(iter::once(Ok(pos::read(bytes)))),
        }
    }

    pub(super) fn locator(&self) -> Locator<'_> {
        let text = match &self.content {
            Content::Text(text) => Some(&text[..]),
            Content::Library(_) | Content::Pos(_) => None,
        };
        Locator::new(text, self.path.as_deref())
    }

    pub(super) fn no_game(&self) -> RecordError {
        RecordError::no_game().in_file(self.path.as_deref())
    }
}
