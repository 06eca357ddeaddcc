//! A reason in a beginner's words: no nodes or threat counts, and the points that matter by name.

use super::Reason;
use super::reason::{Finding, Grounds, counted, listed};
use crate::search::Verdict;
use crate::solve::Value;

/// A threat with more empty points than this is described without them.
const MOST_POINTS: usize = 6;

fn assessment(finding: Finding) -> String {
    let sentence = match finding {
        Finding::Proved(Verdict::Win(turns)) => {
            let turns = counted(turns as usize, "turn");
            return format!("It leads to a win within {turns}, whatever the other side does.");
        }
        Finding::Solved(Value::Win) => "It leads to a win, whatever the other side does.",
        Finding::Proved(Verdict::Loss(_)) | Finding::Solved(Value::Loss) => {
            "The other side can still force a win."
        }
        Finding::Proved(Verdict::Draw) | Finding::Solved(Value::Draw) => {
            "If neither side slips, the game is a draw."
        }
        Finding::SafeDraw => "It makes sure of a draw.",
        Finding::OnlyTurn => "Anything else would lose.",
        Finding::Estimate { win_rate, .. } => match win_rate {
            Some(0.8..) => "It leaves a very good position.",
            Some(0.6..) => "It leaves a good position.",
            Some(0.4..) => "The game looks even.",
            Some(_) => "It leaves a difficult position.",
            None => "",
        },
    };
    sentence.to_owned()
}

impl Reason {
    /// One or two sentences in a beginner's words.
    pub fn in_plain_words(&self) -> String {
        let Grounds::Search {
            turn,
            finding,
            blocks,
            makes,
        } = &self.0
        else {
            return self.to_string();
        };
        let stones = match turn[..] {
            [] => "A pass".to_owned(),
            _ => listed(turn),
        };
        let s = if turn.len() > 1 { "" } else { "s" };
        if *finding == Finding::Proved(Verdict::Win(1)) {
            return format!("{stones} complete{s} a line.");
        }
        let mut deeds = Vec::new();
        if *blocks > 0 {
            deeds.push(format!("stop{s} a line that was about to win"));
        }
        match makes.points.len() {
            0 => {}
            1..=MOST_POINTS => {
                let points: Vec<String> = makes.points.iter().map(|p| p.to_string()).collect();
                deeds.push(format!(
                    "threaten{s} to win next turn ({})",
                    points.join(", ")
                ));
            }
            _ => deeds.push(format!("threaten{s} to win next turn")),
        }
        if deeds.is_empty() {
            let rank = match finding {
                Finding::Estimate {
                    is_favourite: false,
                    ..
                } => "playable",
                _ => "best",
            };
            deeds.push(format!("look{s} {rank}"));
        }
        let text = format!(
            "{stones} {}. {}",
            deeds.join(", and "),
            assessment(*finding)
        );
        text.trim_end().to_owned()
    }
}
