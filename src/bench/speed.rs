//! The speed of the search and of the network, on fixed middle games.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::Sheet;
use crate::engine::{Engine, Options, Setting};
use crate::eval::{Evaluator, simd_levels};
use crate::notation::parse_vertex;
use crate::rules::{Game, Position, Rules};
use crate::threat::Board;

/// Even positions from self-play. Those of Gomoku hold no foul, and serve Renju and Caro too.
const CONNECT6: &str = include_str!("middle_games/connect6.txt");
const GOMOKU: &str = include_str!("middle_games/gomoku.txt");
const NODES: u64 = 500_000;
const EVALUATION_ROUNDS: usize = 40;

/// Each middle game as GTP vertices in the order played.
pub(super) fn middle_game_moves(rules: &Rules) -> impl Iterator<Item = &'static str> + use<> {
    if rules.p() > 1 { CONNECT6 } else { GOMOKU }.lines()
}

fn middle_games(rules: Rules) -> anyhow::Result<Vec<Position>> {
    let play = |moves: &str| {
        let mut position = Position::new(rules);
        for word in moves.split(' ') {
            let point = parse_vertex(word)?;
            position.place(point)?;
        }
        Ok(position)
    };
    middle_game_moves(&rules).map(play).collect()
}

/// Searches each position to a node limit, in each game that the weights serve. On one
/// thread, the total is a signature: any change to what the search does is likely to alter it.
pub(crate) fn search(sheet: &mut Sheet, options: &Options) -> anyhow::Result<()> {
    let games = [
        (Rules::CONNECT6, ""),
        (Rules::GOMOKU, "gomoku "),
        (Rules::RENJU, "renju "),
        (Rules::CARO, "caro "),
    ];
    let weights = &options.settings().weights;
    let mut served = games
        .iter()
        .filter(|(rules, _)| weights.check(rules).is_ok())
        .peekable();
    if served.peek().is_none() {
        return sheet.figure(
            "search nodes/s",
            "no Connect6, Gomoku, Renju or Caro network",
        );
    }
    served.try_for_each(|&(rules, prefix)| search_game(sheet, options, rules, prefix))
}

fn search_game(
    sheet: &mut Sheet,
    options: &Options,
    rules: Rules,
    prefix: &str,
) -> anyhow::Result<()> {
    let nodes = Setting::Nodes(options.nodes().or(Some(NODES)));
    let options = options.changed([nodes, Setting::Seed(Some(0)), Setting::Ponder(false)])?;
    let threads = options.settings().threads;
    let mut engine = Engine::new(options);
    let (mut nodes, mut playouts, mut elapsed) = (0, 0, Duration::ZERO);
    for position in middle_games(rules)? {
        engine.load(Game::from(position));
        let start = Instant::now();
        let analysis = engine.play_turn()?.analysis.unwrap_or_default();
        elapsed += start.elapsed();
        nodes += analysis.nodes;
        playouts += analysis.playouts;
    }
    let rate = |count: u64| (count as f64 / elapsed.as_secs_f64()).round();
    sheet.figure(
        &format!("{prefix}search nodes/s, threads: {threads}"),
        rate(nodes),
    )?;
    sheet.figure(&format!("{prefix}search playouts/s"), rate(playouts))?;
    if threads == 1 {
        sheet.figure(&format!("{prefix}signature"), nodes)?;
    }
    Ok(())
}

/// Evaluates each position after each of its likeliest stones, with every instruction set.
pub(crate) fn evaluation(sheet: &mut Sheet, options: &Options) -> anyhow::Result<()> {
    let Some(network) = options.settings().weights.network(&Rules::CONNECT6) else {
        return sheet.figure("network evaluations/s", "no Connect6 network");
    };
    let mut results = Vec::new();
    for (name, level) in simd_levels() {
        let mut evaluator = Evaluator::with_simd(Some(network.clone()), level);
        let mut boards: Vec<Board> = middle_games(Rules::CONNECT6)?
            .iter()
            .map(Board::new)
            .collect();
        let (mut count, mut sum, mut ranked) = (0, 0.0, Vec::new());
        let start = Instant::now();
        for board in &mut boards {
            ranked.clear();
            evaluator.evaluate(board, board.empty(), usize::MAX, &mut ranked);
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let likely: Vec<_> = ranked.iter().take(20).map(|&(_, point)| point).collect();
            for &point in likely.iter().cycle().take(EVALUATION_ROUNDS * likely.len()) {
                board.place(point);
                ranked.clear();
                let near = crate::eval::features::near_points(board);
                sum += f64::from(
                    evaluator
                        .evaluate(black_box(board), &near, usize::MAX, &mut ranked)
                        .value,
                );
                sum += ranked.last().map_or(0.0, |&(logit, _)| f64::from(logit));
                board.remove(point);
                count += 1;
            }
        }
        let rate = (f64::from(count) / start.elapsed().as_secs_f64()).round();
        sheet.figure(&format!("network evaluations/s, {name}"), rate)?;
        results.push(sum);
    }
    let same = results.iter().filter(|&&sum| sum == results[0]).count();
    sheet.tally(
        "instruction sets with identical results",
        same,
        results.len(),
    )
}
