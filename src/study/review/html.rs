//! Reviews as one web page, with no script and nothing from the network.

use std::fmt::{self, Display, Formatter};

use super::report::{HEADINGS, row};
use super::svg::{Board, Graph};
use super::{Mark, Report, TurnReview};
use crate::notation::{Escaped, NodeId, Picture, move_words};

/// One game's part of the page. That of the first starts the document.
pub(crate) struct Page<'a> {
    pub(crate) report: &'a Report<'a>,
    /// How many games come before it.
    pub(crate) index: usize,
}

impl Page<'_> {
    /// What follows the last game.
    pub(crate) const END: &'static str = "</main>\n</html>\n";

    fn write_mistake(&self, f: &mut Formatter<'_>, turn: &TurnReview, mark: Mark) -> fmt::Result {
        writeln!(
            f,
            "<figure id=\"g{}m{}\" class=\"{}\">\n{}\n<figcaption><b>Move {}, {} {}</b><br>{}<br>\
             Line: {}",
            self.index,
            turn.at,
            mark.name(),
            Board(turn),
            turn.at + 1,
            turn.color(),
            move_words(&turn.played),
            turn.remark(),
            move_words(&turn.line),
        )?;
        for &node in &turn.nodes {
            write_comment(f, &self.report.tree.comment(node))?;
        }
        writeln!(f, "</figcaption></figure>")
    }
}

fn write_comment(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    match text {
        "" => Ok(()),
        _ => writeln!(f, "<blockquote>{}</blockquote>", Escaped(text)),
    }
}

fn write_turns(f: &mut Formatter<'_>, turns: &[TurnReview]) -> fmt::Result {
    writeln!(
        f,
        "<details><summary>Every turn</summary><div class=\"scroll\"><table>"
    )?;
    let headings = HEADINGS.join("</th><th scope=\"col\">");
    writeln!(f, "<tr><th scope=\"col\">{headings}</th></tr>")?;
    for turn in turns {
        let (class, cells) = (
            turn.mark.map_or("", Mark::name),
            row(turn).join("</td><td>"),
        );
        writeln!(f, "<tr class=\"{class}\"><td>{cells}</td></tr>")?;
    }
    writeln!(f, "</table></div></details>")
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (report, turns) = (self.report, &self.report.review.turns);
        if self.index == 0 {
            writeln!(
                f,
                "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
                 <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
                 <title>Review of {}</title>\n<style>\n{}{}</style>\n<main>\n<h1>Review</h1>",
                Escaped(report.file),
                include_str!("review.css"),
                Picture::STYLE
            )?;
        }
        writeln!(f, "<section>\n<h2>{}</h2>", Escaped(&report.players()))?;
        writeln!(f, "<p class=\"faint\">{}</p>", Escaped(&report.origin()))?;
        write_comment(f, &report.tree.info.comment)?;
        write_comment(f, &report.tree.comment(NodeId::ROOT))?;
        writeln!(
            f,
            "<ul><li>{}</li></ul>",
            report.summary().join("</li><li>")
        )?;
        if !turns.is_empty() {
            let game = self.index;
            writeln!(
                f,
                "<h3>Black's win rate, by move</h3>\n{}",
                Graph { turns, game }
            )?;
            write_turns(f, turns)?;
        }
        if turns.iter().any(|turn| turn.mark.is_some()) {
            writeln!(
                f,
                "<h3>Mistakes</h3>\n<p class=\"faint\">A red ring shows what was played. The \
                 numbered stones are the better line, which starts in the green ring.</p>\n\
                 <div class=\"mistakes\">"
            )?;
            for turn in turns {
                turn.mark
                    .map_or(Ok(()), |mark| self.write_mistake(f, turn, mark))?;
            }
            writeln!(f, "</div>")?;
        }
        writeln!(f, "</section>")
    }
}
