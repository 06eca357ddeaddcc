//! The solver's calls for one position, each with its progress shown and its file written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, ensure};

use super::report::Report;
use super::ticker::Ticker;
use crate::cli::{interrupt, verify};
use crate::engine::{Only, Options, Part, Progress, ProofWatch, Prover, Query, Value};
use crate::files;
use crate::proof::LEMMA_MIB;
use crate::rules::{Color, Game, Point, Position};

pub(super) struct Job {
    prover: Prover,
    stop: Arc<AtomicBool>,
    quiet: bool,
}

pub(super) fn verified_parts(paths: &[PathBuf], whole: &Position) -> anyhow::Result<Vec<Part>> {
    let part = |path: &PathBuf| {
        let part = Part::new(path.clone(), verify::check_file(path, LEMMA_MIB)?, whole);
        part.with_context(|| {
            format!(
                "{}: its position does not follow from this one",
                path.display()
            )
        })
    };
    paths.iter().map(part).collect()
}

fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Job {
    pub(super) fn new(game: Game, options: &Options, quiet: bool) -> io::Result<Job> {
        Ok(Job {
            prover: Prover::new(game, options),
            stop: interrupt::flag()?,
            quiet,
        })
    }

    /// Makes one call to the solver. Its progress shows what is proved, or else `task`.
    fn call<T>(
        &mut self,
        task: Option<&'static str>,
        call: impl FnOnce(&mut Prover, ProofWatch) -> T,
    ) -> T {
        let mut ticker = Ticker::new(task);
        let mut show = |progress: &Progress| ticker.show(progress);
        let watch = ProofWatch {
            stop: &self.stop,
            report: (!self.quiet).then_some(&mut show),
        };
        call(&mut self.prover, watch)
    }

    pub(super) fn split(
        &mut self,
        count: usize,
        favoured: Option<Color>,
    ) -> anyhow::Result<Vec<Vec<Point>>> {
        let parts = self.call(Some("splitting"), |prover, watch| {
            prover.split(count, favoured, watch)
        });
        ensure!(!self.stop.load(Relaxed), "interrupted");
        Ok(parts)
    }

    pub(super) fn keep_state(&mut self, path: &Path) -> anyhow::Result<()> {
        let resumes = self.prover.keep_state(path);
        if resumes.with_context(|| path.display().to_string())? && !self.quiet {
            note(format_args!("resuming from {}", path.display()));
        }
        Ok(())
    }

    pub(super) fn save_state(&mut self, path: &Path) -> anyhow::Result<()> {
        self.prover.save_state().with_context(|| cannot_write(path))
    }

    pub(super) fn join(&mut self, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.call(Some("joining"), |prover, watch| prover.join(parts, watch));
        }
    }

    pub(super) fn solve(&mut self, query: &Query, only: Option<Only>, all: bool) -> Report {
        let (solution, hunt) =
            self.call(None, |prover, watch| prover.solve(query, only, all, watch));
        let turns = hunt.and_then(|hunt| hunt.turns);
        let line = turns.and_then(|_| self.call(None, Prover::main_line));
        Report {
            position: self.prover.position().clone(),
            solution,
            all,
            turns,
            line,
            exhausted: hunt.map(|hunt| hunt.is_exhausted),
            foul: None,
            games: Vec::new(),
        }
    }

    pub(super) fn write_proof(&mut self, path: &Path, value: Option<Value>) -> anyhow::Result<()> {
        let Some(value) = value else {
            note(format_args!(
                "{} is not written: nothing is proved",
                path.display()
            ));
            return Ok(());
        };
        let task = Some("writing the certificate");
        let written = self.call(task, |prover, watch| prover.certify(value, path, watch));
        written.with_context(|| cannot_write(path))
    }

    pub(super) fn write_tree(&mut self, path: &Path, value: Option<Value>) -> anyhow::Result<()> {
        let mover = self.prover.position().to_move();
        let winner = match value {
            Some(Value::Win) => mover,
            Some(Value::Loss) => !mover,
            Some(Value::Draw) | None => {
                note(format_args!(
                    "{} is not written: no win is proved",
                    path.display()
                ));
                return Ok(());
            }
        };
        let tree = self.call(Some("writing the tree"), |prover, watch| {
            prover.tree(winner, watch)
        });
        let tree = tree.context("interrupted before the tree was complete");
        let tree = tree.with_context(|| cannot_write(path))?;
        files::replace(path, tree.to_sgf().as_bytes()).with_context(|| cannot_write(path))
    }
}
