//! Turning the graph into a turn, with variety where it costs nothing.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::estimate::Status;
use super::manner::Manner;
use super::node::{Edge, Node};
use super::playout::{Worker, store_win};
use super::root_prover::RootProver;
use super::tree::Tree;
use crate::rules::{Color, Point, PointSet, Position, Symmetry};
use crate::threat::Board;

/// Near-equal stones are interchangeable while the board has fewer stones than this.
const OPENING_STONES: usize = 6;
/// The stones among which a whim chooses.
const WHIM_CHOICES: usize = 8;
/// Playouts for a later stone of the turn that the main search left unexplored.
const LEAST_VISITS: u32 = 8;
/// Playouts for finding again a proof whose nodes have been recycled.
const RECOVERY_PLAYOUTS: u32 = 200;

/// The best turn in the graph, which may be searched a little further to complete it.
pub(super) fn turn(
    tree: &Tree,
    worker: &mut Worker,
    position: &Position,
    manner: Manner,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Point> {
    let mut board = Board::new(position);
    let mut turn = Vec::new();
    let mut expects_win = false;
    for _ in 0..position.stones_left() {
        if let Some(finish) = board.finish() {
            turn.extend_from_slice(&finish);
            break;
        }
        let node = explored(tree, worker, &mut board, manner, expects_win);
        let is_opening = position.stone_count() < OPENING_STONES;
        let edge = pick(&node, manner, is_opening, rng);
        expects_win = edge.is_some_and(|edge| edge.status.rank() > 0);
        let point = edge
            .map(|edge| edge.point)
            .or_else(|| any_point(worker, &board));
        let Some(point) = point.filter(|_| !node.should_pass()) else {
            break;
        };
        turn.push(point);
        board.place(point);
    }
    turn
}

fn explored(
    tree: &Tree,
    worker: &mut Worker,
    board: &mut Board,
    manner: Manner,
    expects_win: bool,
) -> Node {
    let least = u64::from(LEAST_VISITS).min(manner.playouts) as u32;
    let mut prover = RootProver::new(true);
    for _ in 0..RECOVERY_PLAYOUTS {
        match tree.get(board.key()) {
            Some(node) if node.estimate.status.is_proved() || node.should_pass() => return node,
            Some(node) if !expects_win && node.visits >= least && !node.wants_refill() => {
                return node;
            }
            _ => {}
        }
        let is_proved = worker.playout(tree, board, None).status.is_proved();
        if expects_win
            && !is_proved
            && let Some(win) = prover.work(worker, tree, board, 1.0)
        {
            store_win(tree, board, win);
        }
    }
    tree.get(board.key()).unwrap_or_default()
}

fn pick(
    node: &Node,
    manner: Manner,
    is_opening: bool,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Edge> {
    let ranking = node.ranking();
    let best = *ranking.first()?;
    let on_a_whim = manner.whim > 0.0 && rng.random::<f32>() < manner.whim;
    let is_as_good = |edge: &Edge| match best.status {
        Status::Draw | Status::Win(_) => edge.status == best.status,
        Status::Open | Status::Unseen if on_a_whim => edge.status.rank() == 0,
        Status::Open if is_opening => {
            edge.status == Status::Open
                && edge.visits >= best.visits / 2
                && edge.value >= best.value - 0.03
        }
        _ => edge.point == best.point,
    };
    let mut choices: Vec<Edge> = ranking.into_iter().filter(is_as_good).collect();
    if on_a_whim {
        choices.sort_by(|a, b| b.prior.total_cmp(&a.prior));
        choices.truncate(WHIM_CHOICES);
    }
    choices.choose(rng).copied()
}

/// A natural stone where the choice cannot change the result: a block if there is one.
fn any_point(worker: &mut Worker, board: &Board) -> Option<Point> {
    let mut points = board.desperate_blocks();
    if points.is_empty() {
        points = board.empty().iter().filter(|&p| board.allows(p)).collect();
    }
    let mut ranked = Vec::new();
    worker.evaluator.evaluate(board, &points, &mut ranked);
    let best = ranked.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, point)| point)
}

/// A random one of the symmetries that leave `position` as it is.
pub(super) fn disguise(position: &Position, rng: &mut Xoshiro256PlusPlus) -> Option<Symmetry> {
    let rules = position.rules();
    let preserves = |symmetry: &Symmetry| {
        Color::BOTH.into_iter().all(|color| {
            let stones: &PointSet = position.stones(color);
            stones
                .iter()
                .all(|point| stones.contains(symmetry.apply(rules, point)))
        })
    };
    Symmetry::all(rules).filter(preserves).choose(rng)
}
