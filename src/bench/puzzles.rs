//! Won positions, which the engine must prove and then win against its own defence.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Sheet, puzzle_file};
use crate::engine::{Engine, Options, Verdict};
use crate::rules::{Game, Outcome};
use crate::study::puzzles::is_certified;

pub(crate) fn play_out(sheet: &mut Sheet, path: &Path, options: &Options) -> anyhow::Result<()> {
    let puzzles = puzzle_file::read(path, options)?;
    let (mut proved, mut won, mut slow, mut longest) = (0, 0, 0, Duration::ZERO);
    for puzzle in &puzzles {
        let mut engine = Engine::new(options.clone());
        engine.load(Game::from(puzzle.position.clone()));
        let start = Instant::now();
        let first = engine.play_turn()?;
        longest = longest.max(start.elapsed());
        let is_proved = matches!(
            first.analysis.and_then(|a| a.verdict),
            Some(Verdict::Win(_))
        );
        let (attacker, mut turns) = (puzzle.position.to_move(), 1);
        while is_proved && engine.game().position().outcome().is_none() {
            turns += u32::from(engine.game().position().to_move() == attacker);
            engine.play_turn()?;
        }
        let is_won = engine.game().position().outcome().and_then(Outcome::winner) == Some(attacker);
        if !is_won {
            let fault = if is_proved {
                "proved but not won"
            } else {
                "not proved"
            };
            sheet.figure(&format!("line {}", puzzle.line), fault)?;
        }
        proved += usize::from(is_proved);
        won += usize::from(is_won);
        slow += usize::from(puzzle.turns.is_some_and(|most| turns > most));
    }
    sheet.figure(
        "puzzles proved on the first turn",
        format_args!("{proved} of {}", puzzles.len()),
    )?;
    sheet.tally("proved puzzles won when played out", won, proved)?;
    sheet.figure("won in more turns than the file gives", slow)?;
    sheet.figure(
        "longest first turn",
        format_args!("{:.3} s", longest.as_secs_f64()),
    )
}

/// How many times a new puzzle's nodes a check may take, since the network may have changed.
const CHECK_EFFORT: u64 = 50;

pub(crate) fn certify(sheet: &mut Sheet, path: &Path, options: &Options) -> anyhow::Result<()> {
    let (puzzles, mut verified) = (puzzle_file::read(path, options)?, 0);
    for puzzle in &puzzles {
        match is_certified(&puzzle.position, options, CHECK_EFFORT)? {
            true => verified += 1,
            false => sheet.figure(&format!("line {}", puzzle.line), "not proved")?,
        }
    }
    sheet.tally(
        "wins with a certificate that verifies",
        verified,
        puzzles.len(),
    )
}
