//! Checks of the rules and the search against answers found by exhaustion or given in a file.

use std::collections::HashMap;
use std::path::Path;

use super::Sheet;
use crate::engine::{Engine, Options, Setting, Weights};
use crate::notation::{Collection, GameResult};
use crate::rules::{Color, Game, Outcome, Point, PointSet, Position, Rules};

/// A position, its value for Black under best play, and the games that go on from it.
type Solved = HashMap<[PointSet; 2], (Position, i32, u64)>;

fn after(position: &Position, points: &[Point]) -> Option<Position> {
    let mut next = position.clone();
    points
        .iter()
        .try_for_each(|&point| next.place(point))
        .ok()?;
    Some(next)
}

/// Plain minimax, for a game of one stone a turn.
fn exhaust(position: &Position, solved: &mut Solved) -> (i32, u64) {
    let key = Color::BOTH.map(|color| *position.stones(color));
    if let Some(&(_, value, games)) = solved.get(&key) {
        return (value, games);
    }
    let sign = |color| [1, -1][color];
    let (value, games) = match position.outcome() {
        Some(outcome) => (outcome.winner().map_or(0, sign), 1),
        None => {
            let sign = sign(position.to_move());
            let children = position
                .legal_points()
                .filter_map(|point| after(position, &[point]));
            let results = children.map(|child| exhaust(&child, solved));
            let (best, games) = results.fold((-1, 0), |(best, all), (value, games)| {
                (best.max(sign * value), all + games)
            });
            (sign * best, games)
        }
    };
    solved.insert(key, (position.clone(), value, games));
    (value, games)
}

pub(crate) fn rules(sheet: &mut Sheet, options: &Options) -> anyhow::Result<()> {
    let mut solved = Solved::new();
    let (_, games) = exhaust(&Position::new(Rules::TICTACTOE), &mut solved);
    sheet.figure("tic-tac-toe positions", solved.len())?;
    sheet.figure("tic-tac-toe games", games)?;

    let open = solved
        .values()
        .filter(|(position, ..)| position.outcome().is_none());
    let open: Vec<_> = open
        .map(|(position, value, _)| (position.clone(), *value))
        .collect();
    let mut engine = Engine::new(options.changed([Setting::Weights(Weights::BUILTIN)])?);
    let keeps_value = |(position, value): &&(Position, i32)| {
        engine.load(Game::from(position.clone()));
        engine.play_turn().is_ok() && exhaust(engine.game().position(), &mut solved).0 == *value
    };
    let kept = open.iter().filter(keeps_value).count();
    sheet.tally("open positions whose exact value is kept", kept, open.len())?;

    let lines: Vec<Vec<Point>> = Rules::CONNECT6.windows().collect();
    let won = lines
        .iter()
        .filter(|line| wins_on_any_last_stone(line))
        .count();
    sheet.tally("Connect6 lines that win", won, lines.len())
}

fn wins_on_any_last_stone(line: &[Point]) -> bool {
    line.iter().all(|&last| {
        let others = line.iter().filter(|&&point| point != last);
        let stones: Vec<_> = others.map(|&point| (Color::Black, point)).collect();
        let before = Position::setup(Rules::CONNECT6, &stones).ok();
        let outcome = before.and_then(|position| after(&position, &[last])?.outcome());
        matches!(outcome, Some(Outcome::Win(Color::Black, found)) if found.points().eq(line.iter().copied()))
    })
}

/// Replays a file of games whose winners are stated.
pub(crate) fn games(sheet: &mut Sheet, path: &Path, options: &Options) -> anyhow::Result<()> {
    let (mut right, mut all) = (0, 0);
    Collection::open_in(path, options.charset())?.each_game(options.rules(), |game, stated| {
        all += 1;
        right += usize::from(match (game.position().outcome(), stated) {
            (Some(Outcome::Win(winner, _)), Some(GameResult::Win(stated, _))) => winner == stated,
            (outcome, stated) => outcome == Some(Outcome::Draw) && stated == Some(GameResult::Draw),
        });
    })?;
    sheet.tally("games that end on their last stone as stated", right, all)
}
