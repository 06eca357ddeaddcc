//! What the solver proves: of a table of wins, and of the wins that play proves.

use std::path::Path;
use std::time::Duration;

use super::{Sheet, puzzle_file};
use crate::engine::{Engine, Options, Setting, Verdict, Watch};
use crate::notation::move_words;
use crate::rules::{Game, Outcome};
use crate::solve::Value;

/// The time of a turn, unless the options give one.
const MOVE_TIME: Duration = Duration::from_millis(100);
/// The solver's time, as a multiple of that of the turn that proved the win.
const TIME_FACTOR: u32 = 10;
/// Self-play opens with this many turns at the lowest level, and goes on with so many nodes a turn.
const LOOSE_TURNS: usize = 3;
const SELF_PLAY_NODES: u64 = 20_000;
/// The games tried for each win that is wanted, since a game may have no wins.
const GAMES_PER_WIN: usize = 10;

fn engine_at(game: &Game, options: &Options) -> Engine {
    let mut engine = Engine::new(options.clone());
    engine.load(game.clone());
    engine
}

/// Counts the `wins`, each with its label, that the solver proves in `time`.
fn solve_each(
    sheet: &mut Sheet,
    wins: &[(String, Game)],
    options: &Options,
    time: Option<Duration>,
) -> anyhow::Result<()> {
    let (mut proved, mut denied, mut spent) = (0, 0, Duration::ZERO);
    for (label, game) in wins {
        let solution = engine_at(game, options).solve(time, Watch::default());
        spent += solution.elapsed;
        match solution.value {
            Some(Value::Win) => proved += 1,
            value => {
                denied += usize::from(value.is_some());
                sheet.figure(label, value.map_or("unknown", Value::name))?;
            }
        }
    }
    sheet.figure(
        "wins that the solver proves",
        format_args!("{proved} of {}", wins.len()),
    )?;
    sheet.tally(
        "wins that it does not deny",
        wins.len() - denied,
        wins.len(),
    )?;
    sheet.figure("time in all", format_args!("{:.1} s", spent.as_secs_f64()))
}

pub(crate) fn table(sheet: &mut Sheet, path: &Path, options: &Options) -> anyhow::Result<()> {
    let puzzles = puzzle_file::read(path, options)?.into_iter();
    let wins: Vec<_> = puzzles
        .map(|p| (format!("line {}", p.line), Game::from(p.position)))
        .collect();
    solve_each(sheet, &wins, options, options.move_time())
}

/// Plays a game, and returns it at the start of each of its winner's turns.
fn winners_turns(options: &Options, seed: usize) -> anyhow::Result<Vec<Game>> {
    let limits = [
        Setting::MoveTime(None),
        Setting::Nodes(Some(SELF_PLAY_NODES)),
    ];
    let options = options
        .changed(limits)?
        .changed([Setting::Seed(Some(seed as u64))])?;
    let (mut engine, mut turns) = (
        Engine::new(options.changed([Setting::Level(1)])?),
        Vec::new(),
    );
    while engine.game().position().outcome().is_none() {
        if turns.len() == LOOSE_TURNS {
            engine = engine_at(engine.game(), &options);
        }
        turns.push(engine.game().clone());
        engine.play_turn()?;
    }
    let winner = engine.game().position().outcome().and_then(Outcome::winner);
    turns.retain(|game| Some(game.position().to_move()) == winner);
    Ok(turns)
}

/// The earliest of `turns` from which on a fresh engine proves the win at every one.
fn hardest_proved(turns: Vec<Game>, options: &Options) -> anyhow::Result<Option<Game>> {
    let mut hardest = None;
    for game in turns.into_iter().rev() {
        let analysis = engine_at(&game, options).play_turn()?.analysis;
        if !matches!(analysis.and_then(|a| a.verdict), Some(Verdict::Win(_))) {
            break;
        }
        hardest = Some(game);
    }
    Ok(hardest)
}

pub(crate) fn self_play(sheet: &mut Sheet, count: usize, options: &Options) -> anyhow::Result<()> {
    let time = options.move_time().unwrap_or(MOVE_TIME);
    let options = options.changed([Setting::MoveTime(Some(time))])?;
    let (mut wins, mut seeds) = (Vec::new(), 0..count * GAMES_PER_WIN);
    while wins.len() < count
        && let Some(seed) = seeds.next()
    {
        let game = hardest_proved(winners_turns(&options, seed)?, &options)?;
        wins.extend(game.map(|game| (move_words(&Vec::from_iter(game.moves())), game)));
    }
    solve_each(sheet, &wins, &options, Some(time * TIME_FACTOR))
}
