//! A report as one web page, with no script and nothing from the network.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::plot::Plot;
use super::summary::{Score, Summary};
use super::text::{Table, percent};
use crate::notation::Escaped;

pub(crate) const STYLE: &str = include_str!("report.css");
/// With more pairings than this, they have no section of their own.
const MAX_SECTIONS: usize = 500;
/// With more engines than this, there is no cross table.
const MAX_CROSS_TABLE: usize = 1000;

/// Displays the part of the page that says who leads.
pub(crate) struct Standings<'a>(pub(crate) &'a Summary);

impl Display for Standings<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let summary = self.0;
        writeln!(f, "<h1>{}</h1>", Escaped(&summary.title()))?;
        for warning in &summary.warnings {
            writeln!(f, "<p class=\"warning\">Warning: {}</p>", Escaped(warning))?;
        }
        write_facts(f, summary.facts())?;
        write_table(f, "Standings", &summary.standings())?;
        (summary.rating_list().iter()).try_for_each(|list| write_table(f, "Ratings", list))
    }
}

/// Displays a summary as a whole HTML document.
pub(crate) struct Html<'a>(pub(crate) &'a Summary);

impl Display for Html<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let summary = self.0;
        let title = summary.title();
        writeln!(
            f,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<style>\n{STYLE}</style>\n<main>\n{}",
            Escaped(&title),
            Standings(summary)
        )?;
        if summary.engines.len() <= MAX_CROSS_TABLE {
            write_table(f, "Cross table", &cross_table(summary))?;
        }
        write_table(f, "Time used", &summary.times())?;
        let mut pairings = &summary.pairings[..];
        if pairings.len() > MAX_SECTIONS {
            writeln!(
                f,
                "<p>The text and JSON reports give each pairing's figures.</p>"
            )?;
            pairings = &[];
        }
        for pairing in pairings {
            writeln!(f, "<h2>{}</h2>", Escaped(&pairing.title()))?;
            write_facts(f, pairing.facts())?;
            writeln!(f, "<div class=\"plots\">")?;
            for plot in [Plot::elo(pairing), Plot::llr(pairing)].iter().flatten() {
                writeln!(f, "{plot}")?;
            }
            writeln!(f, "</div>")?;
        }
        writeln!(f, "</main>\n</html>")
    }
}

/// Each row's score against each column.
fn cross_table(summary: &Summary) -> Table {
    let names: Vec<&String> = summary
        .ranking()
        .iter()
        .map(|engine| &engine.name)
        .collect();
    let mut scores: HashMap<[&String; 2], Score> = HashMap::new();
    for pairing in &summary.pairings {
        scores.insert([&pairing.first, &pairing.second], pairing.total);
        scores.insert([&pairing.second, &pairing.first], pairing.total.reversed());
    }
    let mut table = vec![vec!["Row against column".to_owned()]];
    for &row in &names {
        table[0].push(row.clone());
        let cells = names.iter().map(|column| match scores.get(&[row, column]) {
            Some(score) => format!("{} ({score})", percent(score.share())),
            None => "·".to_owned(),
        });
        table.push(std::iter::once(row.clone()).chain(cells).collect());
    }
    table
}

fn write_facts(f: &mut Formatter, facts: Vec<(&str, String)>) -> fmt::Result {
    writeln!(f, "<dl>")?;
    for (label, fact) in facts {
        writeln!(f, "<dt>{label}</dt><dd>{}</dd>", Escaped(&fact))?;
    }
    writeln!(f, "</dl>")
}

fn write_table(f: &mut Formatter, title: &str, table: &Table) -> fmt::Result {
    writeln!(f, "<h2>{title}</h2>\n<div class=\"scroll\"><table>")?;
    for (number, row) in table.iter().enumerate() {
        write!(f, "<tr>")?;
        for (column, cell) in row.iter().enumerate() {
            match (number, column) {
                (0, _) => write!(f, "<th scope=\"col\">{}</th>", Escaped(cell))?,
                (_, 0) => write!(f, "<th scope=\"row\">{}</th>", Escaped(cell))?,
                _ => write!(f, "<td>{}</td>", Escaped(cell))?,
            }
        }
        writeln!(f, "</tr>")?;
    }
    writeln!(f, "</table></div>")
}
