//! What `explain` said during matches, held against how the games ended.

use std::io;
use std::path::PathBuf;

use super::Sheet;
use crate::notation::parse_color;
use crate::referee::folder::journal;
use crate::referee::record::{GameRecord, Reason};

const BANDS: usize = 10;

#[derive(Default)]
struct Audit {
    games: usize,
    claims: usize,
    upheld: usize,
    /// For each band of win rates: the turns, their summed rates and their summed scores.
    bands: [(u32, f64, f64); BANDS],
}

/// The number that follows `words` in `sentence`.
fn number_after(words: &str, sentence: &str) -> Option<usize> {
    let (_, rest) = sentence.split_once(words)?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

impl Audit {
    fn add(&mut self, game: &GameRecord) {
        if game.reason.is_forfeit() {
            return;
        }
        self.games += 1;
        for (i, note) in game.notes.iter().enumerate() {
            let Some(color) = parse_color(&note.color) else {
                continue;
            };
            let half_points = game.result.half_points(color);
            if let Some(turns) = number_after("Forced win in ", &note.reply) {
                let taken = game.notes[i..]
                    .iter()
                    .filter(|later| later.color == note.color)
                    .count();
                self.claims += 1;
                self.upheld += usize::from(
                    half_points == 2 && (taken <= turns || game.reason == Reason::Resign),
                );
            } else if let Some(percent) = number_after("win rate of ", &note.reply) {
                let band = &mut self.bands[(percent.min(99) * BANDS) / 100];
                *band = (
                    band.0 + 1,
                    band.1 + percent as f64,
                    band.2 + 50.0 * half_points as f64,
                );
            }
        }
    }
}

/// Audits match folders that were played with `--note explain`.
pub(crate) fn audit(sheet: &mut Sheet, folders: &[PathBuf]) -> io::Result<()> {
    let mut audit = Audit::default();
    for folder in folders {
        let mut has_notes = false;
        let add = |game: GameRecord| {
            has_notes |= !game.notes.is_empty();
            audit.add(&game);
            Ok(())
        };
        journal::read(folder, add).map_err(io::Error::other)?;
        if !has_notes {
            let cause = format!("{}: no games played with --note explain", folder.display());
            return Err(io::Error::other(cause));
        }
    }
    sheet.figure("games", audit.games)?;
    sheet.tally(
        "forced wins made within the turns claimed",
        audit.upheld,
        audit.claims,
    )?;
    for (band, &(turns, claimed, scored)) in audit.bands.iter().enumerate().filter(|(_, b)| b.0 > 0)
    {
        let [claimed, scored] = [claimed, scored].map(|sum| sum / f64::from(turns));
        sheet.figure(
            &format!("win rates from {}%", band * 100 / BANDS),
            format_args!("mean {claimed:.1}%, scored {scored:.1}%, {turns} turns"),
        )?;
    }
    Ok(())
}
