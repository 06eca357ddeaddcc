//! Games and standings for a spreadsheet.

use super::Summary;
use crate::notation::csv_row;
use crate::referee::record::{GameRecord, Winner};

pub(crate) const GAMES_HEADER: &str =
    "id,black,white,result,reason,detail,opening,stones,black_seconds,white_seconds,moves\r\n";

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn game_row(game: &GameRecord) -> String {
    let result = match game.result {
        Winner::Black => "black",
        Winner::White => "white",
        Winner::Draw => "draw",
    };
    csv_row(&[
        &or_blank(game.id),
        &game.black,
        &game.white,
        &result,
        &game.reason,
        &or_blank(game.detail.as_ref()),
        &or_blank(game.opening),
        &game.moves.len(),
        &game.time.black.total,
        &game.time.white.total,
        &game.moves.join(" "),
    ])
}

impl Summary {
    /// By score. Engines with the same share a rank.
    pub(crate) fn standings_csv(&self) -> String {
        let mut engines = Vec::from_iter(&self.engines);
        engines.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        let mut text =
            "rank,name,points,games,wins,draws,losses,forfeits,score,rating,error\r\n".to_owned();
        for engine in &engines {
            let (total, rating) = (
                engine.total,
                self.ratings
                    .iter()
                    .find(|rating| rating.name == engine.name),
            );
            let forfeits = engine
                .losses_by_reason
                .iter()
                .filter(|(reason, _)| reason.is_forfeit());
            let rounded =
                |number: Option<f64>| or_blank(number.map(|number| number.round() as i64));
            text += &csv_row(&[
                &(1 + engines.partition_point(|other| {
                    other.score.unwrap_or(0.0) > engine.score.unwrap_or(0.0)
                })),
                &engine.name,
                &total.points(),
                &total.games(),
                &total.wins,
                &total.draws,
                &total.losses,
                &forfeits.map(|(_, count)| count).sum::<u64>(),
                &or_blank(engine.score.map(|score| format!("{score:.3}"))),
                &rounded(rating.and_then(|rating| rating.elo)),
                &rounded(rating.and_then(|rating| rating.error)),
            ]);
        }
        text
    }
}
