//! Long proofs of one position, with their saved state, parts, certificate and tree.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use web_time::Instant;

use super::{Options, Query};
use crate::files;
use crate::notation::{GameTree, NodeId, RecordInfo};
use crate::rules::{Color, Game, Point, Position};
use crate::search::{Hunt, Limits, Only};
use crate::solve::{Order, Part, Progress, Solution, Solver, Value};

/// The most nodes for reading the main line back, once the win is proved.
const LINE_NODES: u64 = 500_000;

/// A way to stop a proof, and to follow it.
pub(crate) struct ProofWatch<'a> {
    pub(crate) stop: &'a AtomicBool,
    pub(crate) report: Option<&'a mut dyn FnMut(&Progress)>,
}

impl<'a> ProofWatch<'a> {
    fn order(self, limits: Limits) -> Order<'a> {
        Order {
            start: Instant::now(),
            limits,
            stop: self.stop,
            report: self.report,
        }
    }

    fn unlimited(self) -> Order<'a> {
        self.order(Limits::default())
    }
}

/// Unlike [`Engine::solve`](super::Engine::solve), it keeps its tables from call to call.
pub(crate) struct Prover {
    game: Game,
    solver: Solver,
}

impl Prover {
    pub(crate) fn new(game: Game, options: &Options) -> Prover {
        let solver = Solver::new(&options.settings);
        Prover { game, solver }
    }

    pub(crate) fn position(&self) -> &Position {
        self.game.position()
    }

    /// See [`Solver::split`].
    pub(crate) fn split(
        &mut self,
        count: usize,
        favoured: Option<Color>,
        watch: ProofWatch,
    ) -> Vec<Vec<Point>> {
        self.solver
            .split(self.game.position(), (count, favoured), watch.unlimited())
    }

    pub(crate) fn join(&mut self, parts: Vec<Part>, watch: ProofWatch) {
        self.solver
            .join(self.game.position(), parts, watch.unlimited());
    }

    /// See [`Solver::keep_state`].
    pub(crate) fn keep_state(&mut self, path: &Path) -> io::Result<bool> {
        self.solver.keep_state(self.game.position(), path)
    }

    pub(crate) fn save_state(&mut self) -> io::Result<()> {
        self.solver.save_state()
    }

    /// Within the limits of `query`: the value, or that of every move, or `only` one kind of win.
    pub(crate) fn solve(
        &mut self,
        query: &Query,
        only: Option<Only>,
        every_move: bool,
        watch: ProofWatch,
    ) -> (Solution, Option<Hunt>) {
        let (position, order) = (
            self.game.position(),
            watch.order(query.limits().unwrap_or_default()),
        );
        match only {
            Some(only) => {
                let (solution, hunt) = self.solver.solve_only(position, only, order);
                (solution, Some(hunt))
            }
            None if every_move => (self.solver.solve_moves(position, order), None),
            None => (self.solver.solve(position, order), None),
        }
    }

    /// A proved win against the longest defence.
    pub(crate) fn main_line(&mut self, watch: ProofWatch) -> Option<Vec<Option<Point>>> {
        let limits = Limits {
            time: None,
            nodes: Some(LINE_NODES),
        };
        self.solver
            .main_line(self.game.position(), watch.order(limits))
    }

    /// Writes the certificate of a proved value.
    pub(crate) fn certify(
        &mut self,
        value: Value,
        path: &Path,
        watch: ProofWatch,
    ) -> io::Result<()> {
        let moves: Vec<Option<Point>> = self.game.moves().map(|played| played.point).collect();
        files::replace_with(path, |file| {
            let (position, file) = (self.game.position(), file.try_clone()?);
            self.solver
                .certify(position, (&moves, value), file, watch.unlimited())
        })
    }

    /// The game with a proved win below it, unless `watch` stops it.
    pub(crate) fn tree(&mut self, winner: Color, watch: ProofWatch) -> Option<GameTree> {
        let mut tree = GameTree::from_game(&self.game, &RecordInfo::default());
        let node = tree.line_end(NodeId::ROOT);
        tree.set_comment(node, &format!("{winner} wins from here."));
        let (position, order) = (self.game.position(), watch.unlimited());
        self.solver
            .grow_tree(position, winner, (&mut tree, node), order)
            .then_some(tree)
    }
}
