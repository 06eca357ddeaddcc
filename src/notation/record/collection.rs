//! A record file in memory, and the games in it.

use std::borrow::Cow;
use std::iter;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::draft::Draft;
use super::error::Locator;
use super::format;
use super::identify::{Judged, judge};
use super::move_list::Lines;
use super::reader::Drafts;
use super::{Preset, Record, RecordError, TreeRecord, contest, pos, renlib, sgf};
use crate::files;
use crate::notation::{Charset, decode_text};
use crate::rules::Rules;

const GZIP: &[u8] = b"\x1f\x8b\x08";

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    Library(Vec<u8>, Charset),
    Pos(Vec<u8>),
}

impl Content {
    /// `asked` is the character set of a file that names none.
    fn of(bytes: Cow<'_, [u8]>, asked: Charset) -> Result<Content, RecordError> {
        if renlib::has_header(&bytes) {
            return Ok(Content::Library(bytes.into_owned(), asked));
        }
        let declared = sgf::declared_charset(&bytes).or_else(|| contest::declared_charset(&bytes));
        let text = decode_text(&bytes, declared.or(asked));
        // Short text can pass for the formats that have no signature, so they come last.
        let is_record = || {
            let first = format::drafts(&text, &Rules::GOMOKU, Lines::OneGame).next();
            first.is_some_and(|draft| draft.is_ok())
        };
        if pos::fits(&bytes) && !is_record() {
            Ok(Content::Pos(bytes.into_owned()))
        } else if renlib::fits_without_header(&bytes) && !is_record() {
            Ok(Content::Library(bytes.into_owned(), asked))
        } else if is_binary(&text) {
            Err(RecordError::new(
                "it holds no game: it is binary, or UTF-16 without its mark, which needs --encoding",
            ))
        } else {
            Ok(Content::Text(text))
        }
    }
}

/// Whether a text has more than a stray zero, and no record has begun before the first.
fn is_binary(text: &str) -> bool {
    let parts = text.split_once('\0');
    parts.is_some_and(|(start, rest)| rest.contains('\0') && !format::has_mark(start))
}

/// A file of one game or many, in any known format, gzipped or not. The format is recognised
/// by content, and each game is parsed only when it is asked for.
///
/// Games are numbered from 1, damaged ones included. One that neither names nor shows its
/// rules is read under the [`Preset`], or the `&Rules`, that each call is given.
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
        Collection::from_bytes_in(bytes, None)
    }

    /// Reads a regular file of at most 128 MiB.
    pub fn open(path: &Path) -> Result<Collection, RecordError> {
        Collection::open_in(path, None)
    }

    /// As [`Collection::from_bytes`], with the character set of a file that names none.
    pub(crate) fn from_bytes_in(bytes: &[u8], charset: Charset) -> Result<Collection, RecordError> {
        files::check_size(bytes.len() as u64, Self::LIMIT_MIB).map_err(RecordError::new)?;
        Collection::new(bytes.into(), None, charset)
    }

    /// As [`Collection::open`], with the character set of a file that names none.
    pub(crate) fn open_in(path: &Path, charset: Charset) -> Result<Collection, RecordError> {
        files::read(path, Self::LIMIT_MIB)
            .map_err(RecordError::new)
            .and_then(|bytes| Collection::new(bytes.into(), Some(path.to_owned()), charset))
            .map_err(|error| error.in_file(Some(path)))
    }

    fn new(
        mut bytes: Cow<'_, [u8]>,
        path: Option<PathBuf>,
        charset: Charset,
    ) -> Result<Collection, RecordError> {
        if bytes.starts_with(GZIP) {
            let unpacked = files::read_stream(MultiGzDecoder::new(&*bytes), Self::LIMIT_MIB);
            let failed = |error| RecordError::new(format!("cannot unpack the gzip file: {error}"));
            bytes = unpacked.map_err(failed)?.into();
        }
        let content = Content::of(bytes, charset)?;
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
            Content::Library(..) | Content::Pos(_) => 1,
        }
    }

    /// Every game, or why it is refused; at least one item. An illegal move on the main line
    /// refuses a game, but is a warning in one that has variations or that inarow wrote.
    pub fn trees<P: Into<Preset>>(
        &self,
        preset: P,
    ) -> impl Iterator<Item = Result<TreeRecord, RecordError>> + use<'_, P> {
        let preset = preset.into();
        let mut locator = self.locator();
        let mut drafts = self.drafts(&preset.for_lists(), Lines::OneGame).peekable();
        let nothing = drafts.peek().is_none().then(|| Err(self.no_game()));
        let trees = drafts.map(move |draft| {
            let judged = draft.and_then(|draft| judge(draft, preset));
            judged
                .map(|(read, _)| read)
                .map_err(|fault| locator.locate(fault))
        });
        nothing.into_iter().chain(trees)
    }

    /// One game of [`Collection::trees`].
    pub fn tree(
        &self,
        number: usize,
        preset: impl Into<Preset>,
    ) -> Result<TreeRecord, RecordError> {
        self.judged(number, preset.into()).map(|(read, _)| read)
    }

    /// The main line of one game. With no `number` it is the first, and that there are more
    /// is logged as a warning.
    pub fn record(
        &self,
        number: Option<usize>,
        preset: impl Into<Preset>,
    ) -> Result<Record, RecordError> {
        let record = self.view(number.unwrap_or(1), preset.into())?;
        record.warnings.iter().for_each(|text| log::warn!("{text}"));
        if number.is_none() && record.games > 1 {
            log::warn!("the file holds {} games; the first was read", record.games);
        }
        Ok(record)
    }

    /// The game that gave `record`, as it is under each of its [`Record::choices`].
    pub(crate) fn readings<'a>(
        &'a self,
        number: Option<usize>,
        record: &'a Record,
    ) -> impl Iterator<Item = Result<Record, RecordError>> + 'a {
        let read = move |&rules| self.view(number.unwrap_or(1), Preset::Game(rules));
        record.choices().iter().map(read)
    }

    fn view(&self, number: usize, preset: Preset) -> Result<Record, RecordError> {
        let (read, replay) = self.judged(number, preset)?;
        let replay = replay.map_err(|fault| self.locator().locate(fault))?;
        Ok(Record::new(read, replay, self.count(&preset.for_lists())))
    }

    fn judged(&self, number: usize, preset: Preset) -> Result<Judged<'_>, RecordError> {
        let judged = judge(self.draft(number, &preset.for_lists())?, preset);
        judged.map_err(|fault| self.locator().locate(fault))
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
        Err(self.named(RecordError::new(cause)))
    }

    pub(super) fn drafts(&self, rules: &Rules, lines: Lines) -> Drafts<'_> {
        match &self.content {
            Content::Text(text) => format::drafts(text, rules, lines),
            Content::Library(bytes, charset) => Box::new(iter::once(renlib::read(bytes, *charset))),
            Content::Pos(bytes) => Box::new(iter::once(Ok(pos::read(bytes)))),
        }
    }

    pub(super) fn locator(&self) -> Locator<'_> {
        let text = match &self.content {
            Content::Text(text) => Some(&text[..]),
            Content::Library(..) | Content::Pos(_) => None,
        };
        Locator::new(text, self.path.as_deref())
    }

    pub(super) fn no_game(&self) -> RecordError {
        self.named(RecordError::no_game())
    }

    /// `error`, with the name of this file.
    pub(super) fn named(&self, error: RecordError) -> RecordError {
        error.in_file(self.path.as_deref())
    }
}

/// Reads the main line of the first game in a file, as [`Collection::record`] does.
pub fn read_record_file(path: &Path, current: &Rules) -> Result<Record, RecordError> {
    Collection::open(path)?.record(None, current)
}
