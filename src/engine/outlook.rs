//! What callers of [`Engine::query`](super::Engine::query) need around it.

use super::{Analysis, Options, Query, Verdict};

impl Query {
    /// A query with the time and node limits of `options`, which may have neither.
    pub fn within(options: &Options) -> Query {
        Query {
            time: options.move_time,
            nodes: options.nodes,
            ..Query::default()
        }
    }

    /// Whether a search would end by itself, short of a proof.
    pub fn is_limited(&self) -> bool {
        self.time.is_some() || self.nodes.is_some()
    }
}

impl Verdict {
    /// The mover's score: 1, 0 or a half.
    pub fn score(self) -> f32 {
        match self {
            Verdict::Win(_) => 1.0,
            Verdict::Loss(_) => 0.0,
            Verdict::Draw => 0.5,
        }
    }
}

impl Analysis {
    /// The mover's expected score with its best stone, from 0 to 1, with a draw as a half.
    /// It is a half if nothing has been searched.
    pub fn win_rate(&self) -> f32 {
        let estimate = self.candidates.first().map_or(0.5, |best| best.win_rate);
        self.verdict.map_or(estimate, Verdict::score)
    }

    /// The chance of a draw with the mover's best stone, from 0 to 1.
    pub fn draw_rate(&self) -> f32 {
        let estimate = self.candidates.first().map_or(0.0, |best| best.draw_rate);
        let proved = |verdict| f32::from(verdict == Verdict::Draw);
        self.verdict.map_or(estimate, proved)
    }
}
