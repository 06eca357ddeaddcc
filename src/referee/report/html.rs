//! A report as one web page, with no script and nothing from the network.

use std::fmt::{self, Display, Formatter};

use super::plot::Plot;
use super::summary::{Score, Summary};
use super::text::{Table, percent};
use crate::notation::Escaped;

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
             <title>{0}</title>\n<style>\n{1}</style>\n<main>\n<h1>{0}</h1>",
            Escaped(&title),
            include_str!("report.css")
        )?;
        for warning in &summary.warnings {
            writeln!(f, "<p class=\"warning\">Warning: {}</p>", Escaped(warning))?;
        }
        write_facts(f, summary.facts())?;
        write_table(f, "Standings", &summary.standings())?;
        write_table(f, "Cross table", &cross_table(summary))?;
        write_table(f, "Time used", &summary.times())?;
        for pairing in &summary.pairings {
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
    let score = |row: &String, column: &String| -> Option<Score> {
        summary.pairings.iter().find_map(|pairing| {
            let sides = (&pairing.first, &pairing.second);
            let reversed = (sides == (column, row)).then(|| pairing.total.reversed());
            (sides == (row, column))
                .then_some(pairing.total)
                .or(reversed)
        })
    };
    let mut table = vec![vec!["Row against column".to_owned()]];
    for &row in &names {
        table[0].push(row.clone());
        let cells = names.iter().map(|column| match score(row, column) {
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
