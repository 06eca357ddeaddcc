//! A report as plain text, and the wording of figures that the web page shares.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use super::summary::{Pairing, Score, Standing, Summary, TestState};
use crate::notation::printable;
use crate::referee::record::Reason;
use crate::referee::stats::{Estimate, Verdict};

/// Rows of cells, the heading first.
pub(super) type Table = Vec<Vec<String>>;

const NO_FIGURE: &str = "n/a";

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.wins, self.losses, self.draws)
    }
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or(NO_FIGURE.into(), |share| format!("{:.1}%", share * 100.0))
}

fn with_error(value: Option<f64>, error: Option<f64>) -> String {
    match (value, error) {
        (Some(value), Some(error)) => format!("{value:+.1} ± {error:.1}"),
        (Some(value), None) => format!("{value:+.1}"),
        (None, _) => NO_FIGURE.into(),
    }
}

fn elo(estimate: &Estimate) -> String {
    let figure = with_error(estimate.elo, estimate.elo_error);
    match (estimate.elo_low, estimate.elo_high) {
        (Some(low), None) => format!("{figure} (above {low:+.1})"),
        (None, Some(high)) => format!("{figure} (below {high:+.1})"),
        _ => figure,
    }
}

fn reasons(counts: &BTreeMap<Reason, u64>) -> String {
    let words = counts.iter().map(|(reason, n)| format!("{} {n}", reason));
    let words: Vec<String> = words.collect();
    if words.is_empty() {
        "-".into()
    } else {
        words.join(", ")
    }
}

fn test_state(state: &TestState) -> String {
    let [lower, upper] = state.bounds;
    let outcome = match state.verdict.zip(state.decided_after) {
        Some((Verdict::H0, games)) => format!("H0 accepted after {games} games"),
        Some((Verdict::H1, games)) => format!("H1 accepted after {games} games"),
        None => "undecided".to_owned(),
    };
    let test = state.test;
    format!(
        "LLR {:.3} ({lower:.3}, {upper:.3}) for {} Elo {} against {}: {outcome}",
        state.llr, test.model, test.elo0, test.elo1
    )
}

impl Pairing {
    pub(super) fn title(&self) -> String {
        format!("{} against {}", self.first, self.second)
    }

    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let estimate = &self.estimate;
        let (total, unit) = (self.total, self.unit);
        let pairs = self.pentanomial.map(|count| count.to_string()).join(", ");
        let mut facts = vec![
            ("Score", format!("{} ({total} W-L-D)", percent(self.score))),
            (
                "Elo",
                format!("{} (logistic, 95%, per {unit})", elo(estimate)),
            ),
            (
                "nElo",
                with_error(estimate.normalized_elo, estimate.normalized_elo_error),
            ),
            ("LOS", percent(estimate.los)),
        ];
        if self.pentanomial != [0; 5] {
            facts.push(("Pentanomial", format!("{pairs} (pairs with 0 to 2 points)")));
        }
        facts.extend(self.sprt.as_ref().map(|state| ("SPRT", test_state(state))));
        facts
    }
}

impl Summary {
    pub(super) fn title(&self) -> String {
        let mut title = match self.game.as_ref().zip(self.size.as_ref()) {
            Some((game, size)) => format!("{game} {size}: {}", self.games),
            None => self.games.to_string(),
        };
        if self.scheduled > self.games {
            title += &format!(" of {}", self.scheduled);
        }
        title
            + if self.scheduled == 1 {
                " game"
            } else {
                " games"
            }
    }

    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let (black, white, draws) = (self.black_wins, self.white_wins, self.draws);
        let mut facts = vec![
            (
                "By colour",
                format!("Black {black}, White {white}, drawn {draws}"),
            ),
            ("By reason", reasons(&self.reasons)),
        ];
        if let Some(score) = self.first_player {
            let (first, second, share) = (score.wins, score.losses, percent(score.share()));
            let text = format!("first {first}, second {second}; the first player scored {share}");
            facts.insert(1, ("By player", text));
        }
        facts
    }

    /// The engines, best first.
    pub(super) fn ranking(&self) -> Vec<&Standing> {
        let mut engines: Vec<&Standing> = self.engines.iter().collect();
        engines.sort_by(|a, b| b.score.unwrap_or(-1.0).total_cmp(&a.score.unwrap_or(-1.0)));
        engines
    }

    fn table(&self, heading: &[&str], row: impl Fn(&Standing) -> Vec<String>) -> Table {
        let heading = ["Engine"]
            .iter()
            .chain(heading)
            .map(|&cell| cell.to_owned());
        let rows = self.ranking().into_iter();
        let rows = rows.map(|engine| [vec![engine.name.clone()], row(engine)].concat());
        std::iter::once(heading.collect()).chain(rows).collect()
    }

    pub(super) fn standings(&self) -> Table {
        // With two engines, the pairing has the Elo, with a better error.
        let columns = if self.engines.len() > 2 { 6 } else { 5 };
        let heading = [
            "Score",
            "W-L-D",
            "As Black",
            "As White",
            "Lost by",
            "Elo v field",
        ];
        self.table(&heading[..columns], |engine| {
            let cells = [
                percent(engine.score),
                engine.total.to_string(),
                engine.as_black.to_string(),
                engine.as_white.to_string(),
                reasons(&engine.losses_by_reason),
                elo(&engine.estimate),
            ];
            cells[..columns].to_vec()
        })
    }

    pub(super) fn rating_list(&self) -> Option<Table> {
        let heading = ["Engine", "Rating"].map(str::to_owned).to_vec();
        let rows = (self.ratings.iter())
            .map(|rating| vec![rating.name.clone(), with_error(rating.elo, rating.error)]);
        (!self.ratings.is_empty()).then(|| std::iter::once(heading).chain(rows).collect())
    }

    pub(super) fn times(&self) -> Table {
        let heading = ["Time limit", "Turns", "s/turn", "Longest", "Total s"];
        self.table(&heading, |engine| {
            let time = engine.time;
            vec![
                engine.time_control.clone().unwrap_or(NO_FIGURE.into()),
                time.turns.to_string(),
                format!("{:.3}", time.total / time.turns.max(1) as f64),
                format!("{:.3}", time.longest),
                format!("{:.1}", time.total),
            ]
        })
    }
}

/// The state of a running match in a few words.
pub(crate) fn progress_line(summary: &Summary) -> String {
    match (&summary.pairings[..], summary.ranking().first()) {
        ([pairing], _) if summary.engines.len() == 2 => {
            let llr = pairing.sprt.map(|state| format!(", LLR {:.2}", state.llr));
            let (total, elo) = (pairing.total, elo(&pairing.estimate));
            format!("{total}, Elo {elo}{}", llr.unwrap_or_default())
        }
        ([_, ..], Some(leader)) => printable(&format!(
            "{} leads with {}",
            leader.name,
            percent(leader.score)
        )),
        _ => String::new(),
    }
}

/// Displays a summary as text, without its warnings.
pub(crate) struct Text<'a>(pub(crate) &'a Summary);

/// The sections of more pairings would bury the standings.
const MAX_SECTIONS: usize = 100;

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.0;
        write_facts(f, &summary.title(), summary.facts())?;
        let tables = [
            Some(summary.standings()),
            summary.rating_list(),
            Some(summary.times()),
        ];
        for table in tables.into_iter().flatten() {
            writeln!(f)?;
            write_table(f, &table)?;
        }
        let is_short = summary.pairings.len() <= MAX_SECTIONS;
        for pairing in summary.pairings.iter().filter(|_| is_short) {
            writeln!(f)?;
            write_facts(f, &pairing.title(), pairing.facts())?;
        }
        if let Some(grade) = &summary.grade {
            let holds = ("Holds", grade.holds.unwrap_or("no opponent").to_owned());
            let rating = grade
                .rating
                .map(|rating| ("Rating", format!("{rating}, where random play has 0")));
            writeln!(f)?;
            write_facts(
                f,
                &format!("The grade of {}", summary.engines[0].name),
                [holds].into_iter().chain(rating).collect(),
            )?;
        }
        Ok(())
    }
}

fn write_facts(f: &mut fmt::Formatter, title: &str, facts: Vec<(&str, String)>) -> fmt::Result {
    writeln!(f, "{}", printable(title))?;
    facts
        .iter()
        .try_for_each(|(label, fact)| writeln!(f, "  {label:<13}{fact}"))
}

fn write_table(f: &mut fmt::Formatter, table: &Table) -> fmt::Result {
    let length = |cell: &String| printable(cell).width();
    let width = |column: usize| table.iter().map(|row| length(&row[column])).max();
    let widths: Vec<usize> = (0..table[0].len()).filter_map(width).collect();
    for row in table {
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - length(cell));
            match column {
                0 => write!(f, "{}{padding}", printable(cell))?,
                _ => write!(f, "  {padding}{}", printable(cell))?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
