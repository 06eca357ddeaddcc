//! Going through the games of a record file, for the commands that take any.

use std::collections::HashSet;
use std::io::{self, Write};
use std::iter;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{bail, ensure};

use crate::engine::Options;
use crate::files::{self, Guard};
use crate::notation::{
    Collection, GameSource, Preset, Provenance, TreeRecord, game_name, printable,
};

/// Warnings about single games, past which the rest are only counted.
const MOST_WARNINGS: usize = 20;

/// Tells the user on stderr, each thing once.
#[derive(Default)]
pub(super) struct Warnings {
    told: HashSet<String>,
    untold: usize,
}

impl Warnings {
    pub(super) fn tell(&self, text: &str) {
        let _ = writeln!(io::stderr(), "warning: {}", printable(text));
    }

    fn about_game(&mut self, place: &str, text: String) {
        if self.told.contains(&text) {
            return;
        }
        if self.told.len() < MOST_WARNINGS {
            self.tell(&format!("{place}{text}"));
            self.told.insert(text);
        } else {
            self.untold += 1;
        }
    }
}

/// The wanted games of a file, and those of them that could not be used.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    seen: usize,
    pub(super) skipped: usize,
}

/// A file, and which of its games are wanted.
pub(super) struct Source<'a> {
    path: &'a Path,
    /// What came on stdin, if the file did.
    piped: Option<Vec<u8>>,
    file: Collection,
    number: Option<usize>,
    preset: Preset,
}

impl<'a> Source<'a> {
    /// The path `-` is stdin.
    pub(super) fn open(
        path: &'a Path,
        number: Option<NonZeroUsize>,
        options: &Options,
    ) -> anyhow::Result<Source<'a>> {
        let read = || files::read_stream(io::stdin().lock(), Collection::LIMIT_MIB);
        let piped = (path.as_os_str() == "-").then(read).transpose()?;
        let file = match &piped {
            Some(bytes) => Collection::from_bytes_in(bytes, options.charset())?,
            None => Collection::open_in(path, options.charset())?,
        };
        Ok(Source {
            path,
            piped,
            file,
            number: number.map(NonZeroUsize::get),
            preset: options.preset(),
        })
    }

    /// `guard`, with this file among its inputs.
    pub(super) fn guarded<'g>(&'g self, guard: Guard<'g>) -> Guard<'g> {
        guard.reading([self.path]).piped(self.piped.as_deref())
    }

    /// Whether the wanted games, written as SGF, are all that the file has.
    pub(super) fn is_whole_as_sgf(&self) -> bool {
        let trees = || self.file.trees(self.preset);
        let is_all = self.number.is_none() || trees().nth(1).is_none();
        is_all && self.file.is_only_sgf() && trees().all(|read| read.is_ok())
    }

    /// Tells a user who could have given `--number` that the whole file was taken.
    pub(super) fn suggest_number(&self, counts: Counts) {
        if let Counts {
            seen: seen @ 2..,
            skipped: 0,
        } = counts
        {
            let path = self.path.display();
            let _ = writeln!(io::stderr(), "{path}: {seen} games; --number N picks one");
        }
    }

    /// Hands `visit` each wanted game with its number.
    ///
    /// One of several that is damaged, or that `visit` refuses with a cause, is skipped with a
    /// warning. It is an error if none is left, or if the file itself is damaged.
    pub(super) fn each_tree(
        &self,
        warnings: &mut Warnings,
        mut visit: impl FnMut(usize, &TreeRecord) -> anyhow::Result<Result<(), String>>,
    ) -> anyhow::Result<Counts> {
        let trees: Box<dyn Iterator<Item = _>> = match self.number {
            Some(number) => Box::new(iter::once((number, self.file.tree(number, self.preset)))),
            None => Box::new((1..).zip(self.file.trees(self.preset))),
        };
        let (mut trees, path) = (trees.peekable(), self.path.display());
        let (mut seen, mut skipped) = (0, 0);
        while let Some((number, read)) = trees.next() {
            seen += 1;
            let is_alone = seen == 1 && trees.peek().is_none();
            let place = match is_alone {
                true => format!("{path}: "),
                false => format!("{path}: game {number}: "),
            };
            let refusal = match read {
                Err(error) if error.spoils_file() => bail!(error),
                Err(error) => error.to_string(),
                Ok(read) => {
                    let notes = read.warnings.iter().cloned().chain(self.overruling(&read));
                    notes.for_each(|text| warnings.about_game(&place, text));
                    match visit(number, &read)? {
                        Ok(()) => continue,
                        Err(cause) => format!("{path}: {cause}"),
                    }
                }
            };
            ensure!(!is_alone, refusal);
            warnings.about_game("", format!("game {number} was skipped: {refusal}"));
            skipped += 1;
        }
        if warnings.untold > 0 {
            let untold = std::mem::take(&mut warnings.untold);
            warnings.tell(&format!("{untold} more warnings are not shown"));
        }
        ensure!(
            skipped < seen,
            "{path}: none of its {seen} games can be used"
        );
        if skipped > 0 {
            warnings.tell(&format!("{path}: {skipped} of {seen} games were skipped"));
        }
        Ok(Counts { seen, skipped })
    }

    /// Says so if the record has set the user's game aside without naming another.
    fn overruling(&self, read: &TreeRecord) -> Option<String> {
        let is_chosen = matches!(self.preset, Preset::Game(_));
        (is_chosen && read.source == GameSource::Shown).then(|| {
            let name = game_name(read.tree.rules());
            format!("no game is named, so it was read as {name}, since it does not fit --game")
        })
    }
}

/// The refusal of a record whose game is only a guess.
pub(super) fn question(provenance: &Provenance) -> Option<String> {
    Some(provenance.question()? + ": choose one with --game")
}
