//! What engines claimed during matches, held against how the games ended.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Sheet;
use crate::notation::parse_color;
use crate::referee::folder::read_games;
use crate::referee::record::{GameRecord, Reason};

const BANDS: usize = 10;
/// A win rate that falls by more points than this in one turn has collapsed.
const COLLAPSE: f64 = 40.0;

#[derive(Default)]
struct Audit {
    games: usize,
    claims: usize,
    upheld: usize,
    /// For each band of win rates: the turns, their summed rates and their summed scores.
    bands: [(u32, f64, f64); BANDS],
    /// For each engine: its collapses, and its turns with a rate that follow another.
    collapses: BTreeMap<String, (u32, u32)>,
}

impl Audit {
    fn add(&mut self, game: &GameRecord) {
        if game.reason.is_forfeit() {
            return;
        }
        self.games += 1;
        let mut latest = [None; 2];
        for (i, note) in game.notes.iter().enumerate() {
            let Some((color, claim)) = parse_color(&note.color).zip(note.claim()) else {
                continue;
            };
            let percent = (100.0 * f64::from(claim.winrate)).round();
            if let Some(before) = latest[color].replace(percent) {
                let engine = [&game.black, &game.white][color];
                let (collapses, turns) = self.collapses.entry(engine.clone()).or_default();
                *collapses += u32::from(before > percent + COLLAPSE);
                *turns += 1;
            }
            let half_points = game.result.half_points(color);
            if let Some(turns) = claim.wins_within.map(|turns| turns as usize) {
                let taken = game.notes[i..]
                    .iter()
                    .filter(|later| later.color == note.color)
                    .count();
                if game.reason == Reason::Adjudication && taken < turns {
                    continue;
                }
                self.claims += 1;
                self.upheld += usize::from(
                    half_points == 2 && (taken <= turns || game.reason == Reason::Resign),
                );
            } else if !claim.proved {
                let band = &mut self.bands[(percent as usize).min(99) * BANDS / 100];
                *band = (
                    band.0 + 1,
                    band.1 + percent,
                    band.2 + 50.0 * half_points as f64,
                );
            }
        }
    }
}

/// Audits match folders that were played with `--note explain`.
pub(crate) fn audit(sheet: &mut Sheet, folders: &[PathBuf]) -> anyhow::Result<()> {
    let mut audit = Audit::default();
    for folder in folders {
        let mut has_notes = false;
        let add = |game: GameRecord| {
            has_notes |= !game.notes.is_empty();
            audit.add(&game);
            Ok(())
        };
        read_games(folder, add)?;
        anyhow::ensure!(
            has_notes,
            "{}: no games played with --note explain",
            folder.display()
        );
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
    for (engine, (collapses, turns)) in audit.collapses {
        sheet.figure(
            &format!("falls of over {COLLAPSE} points, {engine}"),
            format_args!("{collapses} in {turns} turns"),
        )?;
    }
    Ok(())
}
