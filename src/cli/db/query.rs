//! `inarow db query`.

use std::path::PathBuf;

use super::start;
use crate::cli::console::print;
use crate::cli::options::{ColumnArgs, EngineArgs, Offer};
use crate::db::{Database, Explored, Figures, Filter};
use crate::notation::{Lettering, parse_opening_rule, printable};
use crate::rules::OpeningRule;

#[derive(clap::Args)]
#[group(id = "query")]
pub(super) struct Args {
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// The stones that lead to the position, in any order of turns
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// Count only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Count only games of this year or later
    #[arg(long, value_name = "YEAR")]
    since: Option<u32>,
    /// Count only games of this year or earlier
    #[arg(long, value_name = "YEAR")]
    until: Option<u32>,
    /// Count only games under this opening rule
    #[arg(long, value_name = "RULE", value_parser = parse_opening_rule)]
    opening_rule: Option<OpeningRule>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    points: ColumnArgs,
    #[command(flatten)]
    engine: EngineArgs<Args>,
}

impl Offer for Args {
    fn has(name: &str) -> bool {
        matches!(name, "game" | "size")
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let database = Database::open(&args.database)?;
    let position = start::position(
        start::rules(&database, &args.engine.options()?)?,
        &args.moves,
        args.points.columns,
    )?;
    let filter = Filter {
        player: args.player.clone(),
        years: [args.since, args.until],
        opening_rule: args.opening_rule,
    };
    let explored = database.read(|batch| batch.explore(&position, &filter))?;
    Ok(print(match args.json {
        true => serde_json::to_string(&explored)? + "\n",
        false => text(&explored, args.points.columns),
    })?)
}

fn row(name: &str, figures: &Figures) -> String {
    let tally = figures.tally;
    let share = |count: u32| match tally.games {
        0 => String::new(),
        games => format!("{:.0}%", 100.0 * f64::from(count) / f64::from(games)),
    };
    let [black, draws, white] = [tally.black_wins, tally.draws, tally.white_wins].map(share);
    let rate = String::from_iter(figures.winrate.map(|rate| format!("{:.0}%", 100.0 * rate)));
    let proof = figures
        .proof
        .as_ref()
        .map(|proof| format!("proved {proof}"));
    let claim = figures
        .claim
        .as_ref()
        .map(|claim| format!("claimed: {claim}"));
    let comment = figures.comment.as_deref().map(printable);
    let notes = Vec::from_iter([proof, claim, comment].into_iter().flatten()).join("; ");
    let line = format!(
        "{name:<5}{:>8}{black:>7}{draws:>7}{white:>7}{rate:>10}  {notes}",
        tally.games
    );
    line.trim_end().to_owned() + "\n"
}

/// The position's own row comes first. Of mirror images, one is shown.
fn text(explored: &Explored, lettering: Lettering) -> String {
    let mut text = format!(
        "{}: {} to play\nMove    Games  Black   Draw  White  Win rate\n",
        explored.game, explored.to_move
    );
    text += &row("all", &explored.figures);
    let distinct = explored.moves.iter().filter(|next| !next.is_mirror);
    text.extend(distinct.map(|next| row(&lettering.show(&next.r#move), &next.figures)));
    for game in &explored.examples {
        let players = [&game.black, &game.white]
            .map(|name| if name.is_empty() { "?" } else { name })
            .join(" - ");
        let parts = [
            &players,
            game.result.as_deref().unwrap_or_default(),
            &game.event,
            &game.date,
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
        text += &format!("Game {}: {}\n", game.id, printable(&parts.join(", ")));
    }
    text
}
