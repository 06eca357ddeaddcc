//! The solver's calls for one position, each with its progress shown and its file written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, bail, ensure};

use super::report::Report;
use super::ticker::Ticker;
use crate::cli::{interrupt, verify};
use crate::files;
use crate::notation::{GameTree, NodeId, RecordInfo};
use crate::proof::LEMMA_MIB;
use crate::rules::{Color, Game, Point, Position};
use crate::search::{Limits, Only, Settings};
use crate::solve::{Order, Part, Progress, Solver, Value};

/// The most nodes for reading the main line back, once the win is proved.
const LINE_NODES: u64 = 500_000;

pub(super) struct Job {
    game: Game,
    solver: Solver,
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
    pub(super) fn new(game: Game, settings: &Settings, quiet: bool) -> io::Result<Job> {
        Ok(Job {
            game,
            solver: Solver::new(settings),
            stop: interrupt::flag()?,
            quiet,
        })
    }

    /// Makes one call to the solver. Its progress shows what is proved, or else `task`.
    fn call<T>(
        &mut self,
        limits: Limits,
        task: Option<&'static str>,
        call: impl FnOnce(&mut Solver, &Position, Order<'_>) -> T,
    ) -> T {
        let mut ticker = Ticker::new(task);
        let mut show = |progress: &Progress| ticker.show(progress);
        let order = Order {
            start: Instant::now(),
            limits,
            stop: &self.stop,
            report: (!self.quiet).then_some(&mut show),
        };
        let result = call(&mut self.solver, self.game.position(), order);
        ticker.clear();
        result
    }

    pub(super) fn split(
        &mut self,
        count: usize,
        favoured: Option<Color>,
    ) -> anyhow::Result<Vec<Vec<Point>>> {
        let parts = self.call(
            Limits::default(),
            Some("splitting"),
            |solver, position, order| solver.split(position, (count, favoured), order),
        );
        ensure!(!self.stop.load(Relaxed), "interrupted");
        Ok(parts)
    }

    pub(super) fn keep_state(&mut self, path: &Path) -> anyhow::Result<()> {
        let resumes = self.solver.keep_state(self.game.position(), path);
        if resumes.with_context(|| path.display().to_string())? && !self.quiet {
            note(format_args!("resuming from {}", path.display()));
        }
        Ok(())
    }

    pub(super) fn save_state(&mut self, path: &Path) -> anyhow::Result<()> {
        self.solver.save_state().with_context(|| cannot_write(path))
    }

    pub(super) fn join(&mut self, parts: Vec<Part>) {
        if !parts.is_empty() {
            self.call(
                Limits::default(),
                Some("joining"),
                |solver, position, order| {
                    solver.join(position, parts, order);
                },
            );
        }
    }

    pub(super) fn solve(&mut self, limits: Limits, only: Option<Only>, all: bool) -> Report {
        let (solution, turns) = self.call(limits, None, |solver, position, order| match only {
            Some(only) => solver.solve_only(position, only, order),
            None if all => (solver.solve_moves(position, order), None),
            None => (solver.solve(position, order), None),
        });
        let limits = Limits {
            time: None,
            nodes: Some(LINE_NODES),
        };
        let line = turns.and_then(|_| self.call(limits, None, Solver::main_line));
        Report {
            position: self.game.position().clone(),
            solution,
            all,
            turns,
            line,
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
        let moves: Vec<Option<Point>> = self.game.moves().map(|played| played.point).collect();
        let task = Some("writing the certificate");
        let written = self.call(Limits::default(), task, |solver, position, order| {
            files::replace_with(path, |file| {
                solver.certify(position, (&moves, value), file.try_clone()?, order)
            })
        });
        written.with_context(|| cannot_write(path))
    }

    pub(super) fn write_tree(&mut self, path: &Path, value: Option<Value>) -> anyhow::Result<()> {
        let mover = self.game.position().to_move();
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
        let mut tree = GameTree::from_game(&self.game, &RecordInfo::default());
        let node = tree.line_end(NodeId::ROOT);
        tree.set_comment(node, &format!("{winner} wins from here."));
        let task = Some("writing the tree");
        if !self.call(Limits::default(), task, |solver, position, order| {
            solver.grow_tree(position, winner, (&mut tree, node), order)
        }) {
            bail!(
                "{}: interrupted before the tree was complete",
                cannot_write(path)
            );
        }
        files::replace(path, tree.to_sgf().as_bytes()).with_context(|| cannot_write(path))
    }
}
