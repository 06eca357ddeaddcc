//! Reviews as one web page, with no script and nothing from the network.

use maud::{Markup, html};

use super::report::{HEADINGS, Report, row};
use super::{Mark, TurnReview, svg};
use crate::notation::{Lettering, NodeId, Picture, move_words, page_head};

fn comment(text: &str) -> Markup {
    html! { @if !text.is_empty() { blockquote { (text) } } }
}

fn table(turns: &[TurnReview], lettering: Lettering) -> Markup {
    html! {
        details {
            summary { "Every turn" }
            div.scroll { table {
                tr { @for heading in HEADINGS { th scope="col" { (heading) } } }
                @for turn in turns {
                    tr class=(turn.mark.map_or("", Mark::name)) { @for cell in row(turn, lettering) { td { (cell) } } }
                }
            } }
        }
    }
}

impl Report<'_> {
    /// The part of the page for a game that follows `index` others. The first starts the document.
    pub(crate) fn html(&self, index: usize) -> Markup {
        let turns = &self.review.turns;
        let mistakes = Vec::from_iter(turns.iter().filter_map(|turn| Some((turn, turn.mark?))));
        let style = [include_str!("review.css"), Picture::STYLE].concat();
        html! {
            @if index == 0 {
                (page_head(&format!("Review of {}", self.file), &style))
                h1 { "Review" }
            }
            section {
                h2 { (self.players()) }
                p.faint { (self.origin()) }
                (comment(&self.tree.info.comment))
                (comment(&self.tree.comment(NodeId::ROOT)))
                ul { @for finding in self.summary() { li { (finding) } } }
                @if !turns.is_empty() {
                    h3 { "Black's win rate, by move" }
                    (svg::graph(turns, index, self.lettering))
                    (table(turns, self.lettering))
                }
                @if !mistakes.is_empty() {
                    h3 { "Mistakes" }
                    p.faint {
                        "A red ring shows what was played. "
                        "The numbered stones are the better line, which starts in the green ring."
                    }
                    div.mistakes { @for (turn, mark) in mistakes { (self.mistake(index, turn, mark)) } }
                }
            }
        }
    }

    fn mistake(&self, index: usize, turn: &TurnReview, mark: Mark) -> Markup {
        html! {
            figure id={"g" (index) "m" (turn.at)} class=(mark.name()) {
                (svg::board(turn, self.lettering))
                figcaption {
                    b { "Move " (turn.at + 1) ", " (turn.color()) " " (self.lettering.show(move_words(&turn.played))) }
                    br; (self.lettering.show(turn.remark()))
                    br; "Line: " (self.lettering.show(move_words(&turn.line)))
                    @for &node in &turn.nodes { (comment(&self.tree.comment(node))) }
                }
            }
        }
    }
}
