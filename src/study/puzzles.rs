//! Puzzles: forced wins from the engine's own games, proved and graded.

use std::io::{self, Seek};
use std::sync::atomic::AtomicBool;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use web_time::Instant;

use crate::engine::{
    Engine, EngineError, Limits, Only, OptionError, Options, Order, Query, Setting, Solver, Value,
    Verdict, Watch,
};
use crate::proof::{LEMMA_MIB, verify};
use crate::rules::{Game, Outcome, Position, zobrist};

/// The levels that play. Weak ones open, so that the games differ.
const OPENING: (u8, usize) = (1, 8);
const LEVELS: [u8; 3] = [3, 4, 4];
const MOST_STONES: usize = 70;
/// The nodes for finding a win, for shortening it, and for writing its certificate.
const FINDING_NODES: u64 = 6_000;
const SHORTENING_NODES: u64 = 20_000;
const PROOF_NODES: u64 = 60_000;
const HASH_MIB: usize = 8;
/// Two turns are only a double threat, and over a dozen are a chore.
const TURNS: std::ops::RangeInclusive<u8> = 3..=12;
/// A puzzle's points are its turns, and this for each halving of the network's hope in its stone.
const SURPRISE_POINTS: f32 = 1.2;
/// The points at which each grade after the first starts.
const GRADES: [f32; 4] = [4.5, 6.5, 8.5, 11.5];

#[derive(Debug, thiserror::Error)]
pub(crate) enum MineError {
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A game in which the side to move wins by threats.
pub(crate) struct Puzzle {
    pub(crate) game: Game,
    /// Of the shortest win that was found, the last turn included.
    pub(crate) turns: u8,
    /// From 1 to 5.
    pub(crate) grade: usize,
}

fn order(nodes: u64) -> Order<'static> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Order {
        start: Instant::now(),
        limits: Limits::fixed(None, Some(nodes)),
        stop: &NEVER,
        report: None,
    }
}

/// Whether the solver, with `effort` times a puzzle's nodes, writes a certificate of the mover's
/// win that the checker accepts.
pub(crate) fn is_certified(
    position: &Position,
    options: &Options,
    effort: u64,
) -> io::Result<bool> {
    let (mut solver, nodes) = (Solver::new(options.settings()), effort * PROOF_NODES);
    if solver.solve(position, order(nodes)).value != Some(Value::Win) {
        return Ok(false);
    }
    let mut file = tempfile::tempfile()?;
    let written = solver.certify(position, (&[], Value::Win), file.try_clone()?, order(nodes));
    file.rewind()?;
    let proved = written
        .ok()
        .and_then(|()| verify(&mut file, LEMMA_MIB).ok());
    Ok(proved.is_some_and(|proved| proved.value == Value::Win))
}

/// Plays a game, and returns it at the start of each of its winner's turns.
fn winners_turns(options: &Options, rng: &mut Xoshiro256PlusPlus) -> Result<Vec<Game>, MineError> {
    let mut engine = Engine::new(
        options.changed([Setting::Level(OPENING.0), Setting::Seed(Some(rng.random()))])?,
    );
    let (level, mut turns) = (LEVELS[rng.random_range(0..LEVELS.len())], Vec::new());
    while engine.game().position().outcome().is_none()
        && engine.game().moves().len() < 2 * MOST_STONES
    {
        if engine.game().position().stone_count() >= OPENING.1 {
            engine.apply(Setting::Level(level))?;
        }
        turns.push(engine.game().clone());
        engine.play_turn()?;
    }
    let winner = engine.game().position().outcome().and_then(Outcome::winner);
    turns.retain(|game| Some(game.position().to_move()) == winner);
    Ok(turns)
}

fn graded(turns: u8, prior: f32) -> usize {
    let points = f32::from(turns) - SURPRISE_POINTS * libm::log2f(prior.max(1e-3));
    1 + GRADES.iter().filter(|&&start| points >= start).count()
}

/// The puzzle from the game of this number in the series of `seed`, if it has one.
pub(crate) fn mine(options: &Options, seed: u64, number: u64) -> Result<Option<Puzzle>, MineError> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(zobrist::scatter(seed) ^ number);
    let options = options.changed([
        Setting::Hash(HASH_MIB),
        Setting::Nodes(Some(FINDING_NODES)),
        Setting::Book(None),
    ])?;
    let (mut engine, mut wins) = (Engine::new(options.clone()), Vec::new());
    for game in winners_turns(&options, rng)?.into_iter().rev() {
        let mover = game.position().to_move();
        engine.load(game.clone());
        let found = engine
            .query(mover, &Query::within(&options), Watch::default())?
            .analysis
            .unwrap_or_default();
        let (Some(Verdict::Win(turns)), Some(best)) = (found.verdict, found.candidates.first())
        else {
            break;
        };
        let is_plain = game.position().stone_count() == game.moves().len();
        if is_plain && game.moves().len() <= MOST_STONES && TURNS.contains(&(turns as u8)) {
            wins.push((game, turns as u8, best.prior));
        }
    }
    // Every game ends in easy ones, so the others are favoured.
    let Ok((game, _, prior)) = wins.choose_weighted(rng, |&(_, turns, prior)| graded(turns, prior))
    else {
        return Ok(None);
    };
    let (_, shortest) = Solver::new(options.settings()).solve_only(
        game.position(),
        Only::Vct,
        order(SHORTENING_NODES),
    );
    Ok(match shortest.turns.filter(|turns| TURNS.contains(turns)) {
        Some(turns) if is_certified(game.position(), &options, 1)? => Some(Puzzle {
            game: game.clone(),
            turns,
            grade: graded(turns, *prior),
        }),
        _ => None,
    })
}
