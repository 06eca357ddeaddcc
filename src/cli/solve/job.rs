//! The solver's calls for one position, each with its progress shown and its file written.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, ensure};

use super::report::Report;
use super::ticker::Ticker;
use crate::cli::console::note;
use crate::cli::{interrupt, verify};
use crate::engine::{Limits, Only, Options, Order, Part, Progress, Query, Solution, Solver, Value};
use crate::files;
use crate::notation::{GameTree, NodeId, RecordInfo};
use crate::proof::LEMMA_MIB;
use crate::rules::{Color, Game, Point, Position};

/// The most nodes for reading the main line back, once the win is proved.
const LINE_NODES: u64 = 500_000;

/// It keeps the solver's tables from call to call.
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

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn note_unproved(path: &Path) {
    note(format!(
        "{} is not written: nothing is proved",
        path.display()
    ));
}

impl Job {
    pub(super) fn new(game: Game, options: &Options, quiet: bool) -> io::Result<Job> {
        Ok(Job {
            game,
            solver: Solver::new(options.settings()),
            stop: interrupt::flag()?,
            quiet,
        })
    }

    /// Makes one call to the solver. Its progress shows what is proved, or else `task`.
    fn call<T>(
        &mut self,
        task: Option<&'static str>,
        limits: Option<Limits>,
        call: impl FnOnce(&mut Solver, &Position, Order) -> T,
    ) -> T {
        let mut ticker = Ticker::new(task);
        let mut show = |progress: &Progress| ticker.show(progress);
        let order = Order {
            start: Instant::now(),
            limits: limits.unwrap_or_default(),
            stop: &self.stop,
            report: (!self.quiet).then_some(&mut show),
        };
        call(&mut self.solver, self.game.position(), order)
    }

    pub(super) fn split(
        &mut self,
        count: usize,
        favoured: Option<Color>,
    ) -> anyhow::Result<Vec<Vec<Point>>> {
        let parts = self.call(Some("splitting"), None, |solver, position, order| {
            solver.split(position, (count, favoured), order)
        });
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
            self.call(Some("joining"), None, |solver, position, order| {
                solver.join(position, parts, order)
            });
        }
    }

    pub(super) fn solve(&mut self, query: &Query, only: Option<Only>, all: bool) -> Report {
        let (solution, shortest) =
            self.call(None, query.limits(), |solver, position, order| match only {
                Some(only) => {
                    let (solution, shortest) = solver.solve_only(position, only, order);
                    (solution, Some(shortest))
                }
                None if all => (solver.solve_moves(position, order), None),
                None => (solver.solve(position, order), None),
            });
        let turns = shortest.and_then(|shortest| shortest.turns);
        let limits = Query::of_nodes(LINE_NODES).limits();
        let line = turns.and_then(|_| self.call(None, limits, Solver::main_line));
        Report {
            turns,
            line,
            exhausted: shortest.map(|shortest| shortest.is_exhausted),
            ..Report::new(self.game.position(), solution, all)
        }
    }

    fn moves(&self) -> Vec<Option<Point>> {
        self.game.moves().map(|played| played.point).collect()
    }

    pub(super) fn prove_winner(
        &mut self,
        winner: Color,
        query: &Query,
        path: &Path,
    ) -> anyhow::Result<Report> {
        let (position, moves) = (self.game.position().clone(), self.moves());
        let rules = position.rules();
        ensure!(
            rules.is_monotone() && (rules.p(), rules.q()) == (1, 1),
            "--winner needs a game with one stone a turn, in which overlines win"
        );
        ensure!(position.outcome().is_none(), "the game is over");
        let mut answer = None;
        let written = files::replace_with(path, |file| {
            let solution = self.call(None, query.limits(), |solver, position, order| {
                solver.certify_win(position, (&moves, winner), file.try_clone()?, order)
            });
            let proved = answer.insert(solution?).value;
            proved
                .map(drop)
                .ok_or(io::Error::other("nothing is proved"))
        });
        match answer {
            Some(Solution { value: None, .. }) => note_unproved(path),
            _ => written.with_context(|| cannot_write(path))?,
        }
        Ok(Report::new(&position, answer.context("no answer")?, false))
    }

    pub(super) fn write_proof(&mut self, path: &Path, value: Option<Value>) -> anyhow::Result<()> {
        let Some(value) = value else {
            note_unproved(path);
            return Ok(());
        };
        let moves = self.moves();
        let written = files::replace_with(path, |file| {
            self.call(
                Some("writing the certificate"),
                None,
                |solver, position, order| {
                    solver.certify(position, (&moves, value), file.try_clone()?, order)
                },
            )
        });
        written.with_context(|| cannot_write(path))
    }

    pub(super) fn write_tree(&mut self, path: &Path, value: Option<Value>) -> anyhow::Result<()> {
        let mover = self.game.position().to_move();
        let winner = match value {
            Some(Value::Win) => mover,
            Some(Value::Loss) => !mover,
            Some(Value::Draw) | None => {
                note(format!(
                    "{} is not written: no win is proved",
                    path.display()
                ));
                return Ok(());
            }
        };
        let mut tree = GameTree::from_game(&self.game, &RecordInfo::default());
        let node = tree.line_end(NodeId::ROOT);
        tree.set_comment(node, &format!("{winner} wins from here."));
        let is_whole = self.call(Some("writing the tree"), None, |solver, position, order| {
            solver.grow_tree(position, winner, (&mut tree, node), order)
        });
        ensure!(
            is_whole,
            "{}: interrupted before the tree was complete",
            cannot_write(path)
        );
        files::replace(path, tree.to_sgf().as_bytes()).with_context(|| cannot_write(path))
    }
}
