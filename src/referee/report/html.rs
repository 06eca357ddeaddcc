//! A report as one web page, with no script and nothing from the network.

use std::collections::HashMap;

use maud::{Markup, html};

use super::plot::Plot;
use super::summary::{Score, Summary};
use super::text::{Table, percent};
use crate::notation::{PAGE_END, page_head};

pub(crate) const STYLE: &str = include_str!("report.css");
/// With more pairings than this, they have no section of their own.
const MAX_SECTIONS: usize = 500;
/// With more engines than this, there is no cross table.
const MAX_CROSS_TABLE: usize = 1000;

impl Summary {
    /// The part of the page that says who leads.
    pub(crate) fn standings_html(&self) -> Markup {
        html! {
            h1 { (self.title()) }
            @for warning in &self.warnings { p.warning { "Warning: " (warning) } }
            (facts(self.facts()))
            (table("Standings", &self.standings()))
            @if let Some(list) = self.rating_list() { (table("Ratings", &list)) }
        }
    }

    /// The whole document.
    pub(crate) fn html(&self) -> Markup {
        html! {
            (page_head(&self.title(), STYLE))
            (self.standings_html())
            @if self.engines.len() <= MAX_CROSS_TABLE { (table("Cross table", &cross_table(self))) }
            (table("Time used", &self.times()))
            @if self.pairings.len() > MAX_SECTIONS {
                p { "The text and JSON reports give each pairing's figures." }
            } @else {
                @for pairing in &self.pairings {
                    h2 { (pairing.title()) }
                    (facts(pairing.facts()))
                    div.plots { @for plot in [Plot::elo(pairing), Plot::llr(pairing)].iter().flatten() { (plot) } }
                }
            }
            (PAGE_END)
        }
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

fn facts(facts: Vec<(&str, String)>) -> Markup {
    html! { dl { @for (label, fact) in facts { dt { (label) } dd { (fact) } } } }
}

fn table(title: &str, rows: &Table) -> Markup {
    html! {
        h2 { (title) }
        div.scroll { table {
            tr { @for cell in &rows[0] { th scope="col" { (cell) } } }
            @for row in &rows[1..] {
                tr { th scope="row" { (row[0]) } @for cell in &row[1..] { td { (cell) } } }
            }
        } }
    }
}
