//! Reading an [`Analysis`] off the graph.

use std::time::Duration;

use super::estimate::Status;
use super::node::{Edge, Node};
use super::pursuit::Pursuit;
use super::tree::Tree;
use super::{Analysis, Candidate};
use crate::rules::{Color, Point};
use crate::threat::{Board, Prover, Turn};

/// The longest line reported for a stone whose result is not proved.
const LINE_STONES: usize = 16;

/// Stretches the log-odds of a value to fit the results of matches; see `docs/strength.md`.
const CALIBRATION: f32 = 1.2;

fn win_rate(edge: Edge) -> f32 {
    let value = match edge.status {
        // Only a proof is certain.
        Status::Open => libm::tanhf(CALIBRATION * libm::atanhf(edge.value)).clamp(-0.98, 0.98),
        _ => edge.value,
    };
    (1.0 + value) / 2.0
}

pub(super) fn analysis(
    tree: &Tree,
    prover: &Prover,
    board: &Board,
    nodes: u64,
    elapsed: Duration,
) -> Analysis {
    let root = tree.get(board.key()).unwrap_or_default();
    let priors: f32 = root.edges().iter().map(|edge| edge.prior).sum();
    let mut board = board.clone();
    let candidate = |edge: Edge| Candidate {
        point: edge.point,
        visits: edge.visits.into(),
        win_rate: win_rate(edge),
        value: edge.value,
        prior: edge.prior / priors,
        verdict: edge.status.verdict(),
        line: line(tree, prover, &mut board, edge),
    };
    let seen = root
        .ranking()
        .into_iter()
        .filter(|edge| edge.status != Status::Unseen);
    Analysis {
        candidates: seen.map(candidate).collect(),
        verdict: root.estimate.status.verdict(),
        nodes,
        elapsed,
    }
}

/// The expected stones from `edge` on. A proved line goes on into the prover's memory.
fn line(tree: &Tree, prover: &Prover, board: &mut Board, edge: Edge) -> Vec<(Color, Point)> {
    let proved = edge.status.is_proved();
    let pursuit = Pursuit::of(board).filter(|_| edge.status.rank() > 0);
    let mut line = Vec::new();
    let mut next = Some(Turn::default().with(edge.point));
    let mut finish = board.finish();
    while let Some(turn) = next.filter(|_| finish.is_none() && (proved || line.len() < LINE_STONES))
    {
        for &point in turn.iter() {
            line.push((board.to_move(), point));
            board.place(point);
        }
        finish = board.finish();
        let node = pursuit.and_then(|pursuit| pursuit.proof(tree, board));
        let node = node.or_else(|| tree.get(board.key()));
        next = continuation(node, prover, board, proved);
    }
    let ending = finish.unwrap_or_default();
    let ending: Vec<_> = ending
        .iter()
        .map(|&point| (board.to_move(), point))
        .collect();
    line.iter()
        .rev()
        .for_each(|&(_, point)| board.remove(point));
    line.extend(ending);
    line
}

fn continuation(node: Option<Node>, prover: &Prover, board: &Board, proved: bool) -> Option<Turn> {
    let best = node.and_then(|node| node.ranking().first().copied());
    let win = prover.known_win(board).filter(|_| proved);
    let point = match (win, best) {
        (Some(win), _) => return Some(win.turn),
        (None, Some(best)) if best.status != Status::Unseen => best.point,
        _ if proved => {
            let any_block = || board.desperate_blocks().iter().next();
            board.blocks()?.first().copied().or_else(any_block)?
        }
        _ => return None,
    };
    Some(Turn::default().with(point))
}
