//! Turning the graph into a turn, with variety where it costs nothing.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::Scope;
use super::estimate::Status;
use super::node::Edge;
use super::playout::Thread;
use super::root::Root;
use super::root_threats::RootThreats;
use super::threat_search::known_win;
use crate::rules::{Point, Position};
use crate::threat::promise;

/// Near-equal stones are interchangeable while the board has fewer stones than this.
const OPENING_STONES: usize = 6;
/// The stones among which a lapse chooses.
const PLAUSIBLE: usize = 20;
/// Playouts for a later stone of the turn that the main search left unexplored.
const LEAST_VISITS: u32 = 8;
/// Playouts for finding again a proof whose nodes have been recycled.
const RECOVERY_PLAYOUTS: u32 = 200;

/// How the stones of a turn are chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mood {
    Alert,
    /// Near-equal stones will do.
    Opening,
    /// It builds its own lines, and heeds only the dangers that it has proved.
    Lapse,
}

/// The best turn from `root`, whose position is on the thread's board. The graph may be
/// searched a little further to complete it.
pub(super) fn turn(
    thread: &mut Thread,
    root: &Root,
    position: &Position,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Point> {
    let lapses = thread.skill.lapses;
    let mood = match position.stone_count() {
        ..OPENING_STONES => Mood::Opening,
        _ if lapses > 0.0 && rng.random::<f32>() < lapses => Mood::Lapse,
        _ => Mood::Alert,
    };
    let (mut position, mut turn) = (position.clone(), Vec::new());
    let mut next = pick(thread, root, mood, rng);
    while let Some(edge) = next.filter(|edge| position.place(edge.point).is_ok()) {
        turn.push(edge.point);
        if position.outcome().is_some() || thread.board.left() == 1 {
            break;
        }
        thread.board.place(edge.point);
        if let Some(finish) = thread.board.finish() {
            turn.extend_from_slice(&finish);
            break;
        }
        let root = explored(thread, &position, edge.status, rng);
        next = pick(thread, &root, mood, rng);
    }
    turn
}

/// The root for a later stone of the turn, after one whose status was `promised`.
fn explored(
    thread: &mut Thread,
    position: &Position,
    promised: Status,
    rng: &mut Xoshiro256PlusPlus,
) -> Root {
    let root = Root::new(thread, position, &Scope::default(), rng);
    if let Some(win) = known_win(thread.tt, &thread.board, thread.params) {
        root.record_win(thread, win);
    }
    let least = u64::from(LEAST_VISITS).min(thread.skill.playouts) as u32;
    let expects_proof = promised.is_proved() && promised.rank() >= 0;
    let mut threats = RootThreats::new(true);
    for _ in 0..RECOVERY_PLAYOUTS {
        let node = root.node();
        let is_valued = node.visits >= least && node.favourite().is_some();
        drop(node);
        if (is_valued && !expects_proof) || root.search(thread, 1) == 0 {
            break;
        }
        if promised.rank() > 0 {
            threats.work(thread, &root);
        }
    }
    root
}

/// The stone to play, or none for a pass.
fn pick(thread: &Thread, root: &Root, mood: Mood, rng: &mut Xoshiro256PlusPlus) -> Option<Edge> {
    if root.should_pass(thread.params) {
        return None;
    }
    let ranking = root.node().ranking(thread.params);
    let best = *ranking.first()?;
    let is_as_good = |edge: &Edge| match best.status {
        Status::Draw | Status::Win(_) => edge.status == best.status,
        Status::Open | Status::Unseen if mood == Mood::Lapse => edge.status.rank() == 0,
        Status::Open if mood == Mood::Opening => {
            edge.status == Status::Open
                && edge.visits >= best.visits / 2
                && edge.value >= best.value - 0.03
        }
        _ => edge.point == best.point,
    };
    let mut choices: Vec<Edge> = ranking.into_iter().filter(is_as_good).collect();
    if mood == Mood::Lapse {
        choices.sort_by(|a, b| b.prior.total_cmp(&a.prior));
        choices.truncate(PLAUSIBLE);
        let builds = |edge: &Edge| promise(&thread.board, thread.board.to_move(), edge.point);
        match choices.iter().map(builds).max() {
            Some(most @ 1..) => choices.retain(|edge| 2 * builds(edge) > most),
            _ => choices.truncate(1),
        }
    }
    choices.choose(rng).copied()
}
