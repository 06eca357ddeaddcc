//! Reading the [`Candidate`]s and their lines off the graph.

use super::estimate::Status;
use super::node::{Edge, Node};
use super::playout::Thread;
use super::{Candidate, Params};
use crate::rules::{Color, Point};
use crate::threat::{Board, Turn};

/// The candidates reported, unless more are asked for.
const CANDIDATES: usize = 24;
/// The longest line reported for a stone whose result is not proved.
const LINE_STONES: usize = 16;
/// Only a proof is certain.
const SUREST: f32 = 0.98;

fn win_rate(edge: Edge, params: &Params) -> f32 {
    let decisive = 1.0 - edge.draw;
    let value = if edge.status == Status::Open && decisive > 0.0 {
        let log_odds = libm::atanhf((edge.value / decisive).clamp(-1.0, 1.0));
        (decisive * libm::tanhf(params.calibration * log_odds)).clamp(-SUREST, SUREST)
    } else {
        edge.value
    };
    (1.0 + value) / 2.0
}

/// The best stones of `root`, whose position is on the thread's board: at least as many
/// as are `asked` for, if so many have a value.
pub(super) fn candidates(thread: &Thread, root: &Node, asked: usize) -> Vec<Candidate> {
    let priors: f32 = root.edges.iter().map(|edge| edge.prior).sum();
    let mut board = thread.board.clone();
    let candidate = |edge: Edge| Candidate {
        point: edge.point,
        visits: edge.visits.into(),
        win_rate: win_rate(edge, thread.params),
        draw_rate: edge.draw,
        prior: edge.prior / priors,
        verdict: edge.status.verdict(),
        line: line(thread, &mut board, edge),
    };
    let ranking = root.ranking(thread.params).into_iter();
    let seen = ranking.filter(|edge| edge.status != Status::Unseen);
    seen.take(asked.max(CANDIDATES)).map(candidate).collect()
}

/// The expected stones from `edge` on. A proved line goes on into the VCF search's table.
fn line(thread: &Thread, board: &mut Board, edge: Edge) -> Vec<(Color, Point)> {
    let proved = edge.status.is_proved();
    let mut line = Vec::new();
    let mut next = Some(Turn::default().with(edge.point));
    while let Some(turn) = next.filter(|_| proved || line.len() < LINE_STONES) {
        for &point in turn.iter() {
            line.push((board.to_move(), point));
            board.place(point);
        }
        // The board takes the stones of a whole line, but cannot be searched after it.
        let is_over = Color::BOTH.iter().any(|&color| board.has_window(color, 0));
        next = (!is_over)
            .then(|| continuation(thread, board, proved))
            .flatten();
    }
    line.iter()
        .rev()
        .for_each(|&(_, point)| board.remove(point));
    line
}

fn continuation(thread: &Thread, board: &Board, proved: bool) -> Option<Turn> {
    let win = thread.worker.vcf.known_win(board);
    if let Some(win) = win.filter(|win| proved || win.turns == 1) {
        return Some(win.turn);
    }
    let node = thread.tt.get(board.key());
    let point = match node.and_then(|node| node.ranking(thread.params).first().copied()) {
        Some(best) if best.status != Status::Unseen => best.point,
        _ if proved => {
            let any_block = || board.desperate_blocks().iter().next();
            board.blocks()?.first().copied().or_else(any_block)?
        }
        _ => return None,
    };
    Some(Turn::default().with(point))
}
