//! Even openings, made to order.

use std::ops::RangeInclusive;

use crate::engine::{Engine, EngineError, OptionError, Options, Query, Setting, Watch};
use crate::rules::{Color, Point, Rules, zobrist};

/// The nodes that pick one of many random openings, and those that then judge it afresh.
const CHOICE_NODES: u64 = 100_000;
const CHECK_NODES: u64 = 100_000;
const ATTEMPTS: u64 = 100;
const HASH_MIB: usize = 16;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BalanceError {
    #[error("no turn of this game ends after {0} to {1} stones on half of the board or less")]
    NoLength(usize, usize),
    #[error(
        "no even opening was found in {ATTEMPTS} attempts: try other numbers of stones, or a wider margin"
    )]
    NotFound,
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Makes openings in which the search gives Black a win rate near a half.
pub(crate) struct Balancer {
    rules: Rules,
    /// The numbers of stones that an opening may have.
    lengths: Vec<usize>,
    margin: f32,
}

impl Balancer {
    pub(crate) const MARGIN: f32 = 0.05;

    /// Openings end with a whole turn. By default they have 3 to 7 stones, or fewer on a small board.
    pub(crate) fn new(
        rules: Rules,
        stones: Option<RangeInclusive<usize>>,
        margin: f32,
    ) -> Result<Balancer, BalanceError> {
        let most = (rules.area() / 4).min(7).max(rules.q());
        let stones = stones.unwrap_or(if most < 5 { 1 } else { 3 }..=most);
        let ends = (rules.q()..=rules.area() / 2).step_by(rules.p());
        let lengths: Vec<usize> = ends.filter(|length| stones.contains(length)).collect();
        if lengths.is_empty() {
            return Err(BalanceError::NoLength(*stones.start(), *stones.end()));
        }
        Ok(Balancer {
            rules,
            lengths,
            margin,
        })
    }

    /// The opening of this number in the series of `seed`. It depends on nothing else.
    pub(crate) fn opening(&self, seed: u64, number: u64) -> Result<Vec<Point>, BalanceError> {
        for attempt in 0..ATTEMPTS {
            let mix = |key, part| zobrist::scatter(key ^ zobrist::scatter(part));
            let seed = [number, attempt]
                .into_iter()
                .fold(zobrist::scatter(seed).rotate_left(1), mix);
            if let Some(stones) = self.attempt(seed)? {
                return Ok(stones);
            }
        }
        Err(BalanceError::NotFound)
    }

    fn attempt(&self, seed: u64) -> Result<Option<Vec<Point>>, BalanceError> {
        let mut engine = Engine::new(Options::of([
            Setting::Game(self.rules),
            Setting::Hash(HASH_MIB),
            Setting::Nodes(Some(CHOICE_NODES)),
            Setting::Seed(Some(seed)),
        ])?);
        let length = self.lengths[(seed % self.lengths.len() as u64) as usize];
        let (stones, _) = engine.balance(Color::Black, length, 0.5, Watch::default())?;
        for &point in &stones {
            let color = engine.game().position().to_move();
            engine.play(color, &[point]).map_err(EngineError::from)?;
        }
        let position = engine.game().position();
        if position.outcome().is_some() || stones.len() < length {
            return Ok(None);
        }
        let query = Query::of_nodes(CHECK_NODES);
        let found = engine.query(position.to_move(), &query, Watch::default())?;
        let rate = found.analysis.unwrap_or_default().win_rate();
        Ok(((rate - 0.5).abs() <= self.margin).then_some(stones))
    }
}
