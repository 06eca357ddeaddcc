//! Streamed analysis, in the forms of Leela Zero and KataGo.

use std::sync::atomic::{AtomicBool, Ordering};

use super::args::{Dialect, Restricts, Stream};
use super::session::{Answer, Session};
use crate::engine::{Analysis, Candidate, EngineError, Intent, Query, Watch};
use crate::notation::turn_words;
use crate::protocol::inbox::StopOn;
use crate::protocol::link::Link;
use crate::protocol::reply::Failure;
use crate::rules::{Color, MoveError, Rules};

impl Session<'_, '_> {
    /// Streams until the next line or the end of input, even if a proof ends the search earlier.
    /// With a node limit, the reply ends when the search does.
    pub(super) fn analyze(&mut self, id: &str, stream: &Stream) -> Result<Answer, Failure> {
        self.check_no_foul()?;
        let game = self.engine.game();
        let to_move = game.position().to_move();
        let named = stream.color.unwrap_or(to_move);
        // Go GUIs name the colour that would move if colours alternated.
        let may_move = !game.is_filler(named) && game.position_for(named).is_ok();
        let mover = if may_move { named } else { to_move };
        let query = query(stream, mover, game.rules())?;
        if !stream.restrictions.is_empty() {
            // A failure cannot follow the `=`, so a search that is stopped at once looks for it.
            let trial = self
                .engine
                .query(mover, &query, Watch::until(&AtomicBool::new(true)));
            if let Err(error @ EngineError::NothingAllowed) = trial {
                return Err(error.into());
            }
        }
        self.link.send(format_args!("={id} "));
        let stop = self.link.before_search(StopOn::AnyInput);
        let mut report = |found: &Analysis| send_info(self.link, stream, mover, found);
        let watch = Watch::until(&stop).reporting(stream.interval, &mut report);
        match self
            .engine
            .query(mover, &query, watch)
            .map(|end| end.analysis)
        {
            Ok(Some(last)) if !stop.load(Ordering::Relaxed) => report(&last),
            Ok(_) | Err(EngineError::Move(_)) => {}
            Err(error) => log::error!("{error}"),
        }
        if stream.nodes.is_none() {
            self.link.wait_for_input();
        }
        self.link.send("");
        Ok(Answer::Streamed)
    }

    pub(super) fn generate_analyze(
        &mut self,
        id: &str,
        stream: &Stream,
    ) -> Result<Answer, Failure> {
        if stream.nodes.is_some() || !stream.restrictions.is_empty() {
            return Err("allow, avoid and nodes are for lz-analyze and kata-analyze".into());
        }
        let to_move = self.game().position().to_move();
        let color = stream.color.unwrap_or(to_move);
        if let Some(word) = self.answer_without_search(color, Intent::PlayStone)? {
            self.link.send(format_args!("={id} \nplay {word}\n"));
            return Ok(Answer::Streamed);
        }
        let stop = self.link.before_search(StopOn::UrgentLine);
        // The reply opens with its first line of text, so a search that fails early can say so.
        let mut is_open = false;
        let mut report = |found: &Analysis| {
            if !std::mem::replace(&mut is_open, true) {
                self.link.send(format_args!("={id} "));
            }
            send_info(self.link, stream, color, found);
        };
        let watch = Watch::until(&stop).reporting(stream.interval, &mut report);
        match self
            .engine
            .search(Intent::PlayStone, color, &Query::default(), watch)
        {
            Ok(mut decision) => {
                report(&decision.analysis.take().unwrap_or_default());
                self.link
                    .send(format_args!("play {}\n", turn_words(&decision.turn)));
            }
            Err(error) if is_open => self.link.send(format_args!("{error}\n")),
            Err(error) => return Err(error.into()),
        }
        Ok(Answer::Streamed)
    }
}

fn query(stream: &Stream, mover: Color, rules: &Rules) -> Result<Query, MoveError> {
    let mut query = Query::default();
    for restriction in &stream.restrictions {
        if let Some(&point) = restriction.points.iter().find(|&&p| !rules.contains(p)) {
            return Err(MoveError::OffBoard(point));
        }
        let points = match restriction.kind {
            _ if restriction.color != mover => continue,
            Restricts::Allow => query.allow.get_or_insert_default(),
            Restricts::Avoid => &mut query.avoid,
            Restricts::Bar => &mut query.bar,
        };
        points.extend(&restriction.points);
    }
    let allowed = query.allow.as_ref().map_or(0, Vec::len).min(stream.most);
    (query.nodes, query.candidates) = (stream.nodes, stream.asked.max(allowed).min(rules.area()));
    Ok(query)
}

fn send_info(link: &mut Link, stream: &Stream, mover: Color, analysis: &Analysis) {
    // Sabaki takes the highest rate for the position's. For the waiting colour, that would be the
    // mover's worst stone.
    let is_waiting = stream.color == Some(!mover) && stream.asked == 0;
    let most = if is_waiting { 1 } else { stream.most };
    let candidates = analysis.candidates.iter().take(most).enumerate();
    let entries: Vec<String> = candidates
        .map(|(order, candidate)| info(stream, mover, order, candidate))
        .collect();
    if !entries.is_empty() {
        link.send(entries.join(" "));
        link.flush();
    }
}

fn info(stream: &Stream, mover: Color, order: usize, candidate: &Candidate) -> String {
    let is_own = stream.color.is_none_or(|named| named == mover);
    let own_rate = candidate.win_rate;
    let win_rate = if is_own { own_rate } else { 1.0 - own_rate };
    let [win_rate, prior] = [win_rate, candidate.prior].map(|share| match stream.dialect {
        Dialect::Leela => format!("{:.0}", share * 10_000.0),
        Dialect::Kata => format!("{share:.4}"),
    });
    let proof = match (stream.dialect, candidate.verdict) {
        (Dialect::Leela, _) | (_, None) => String::new(),
        (Dialect::Kata, Some(verdict)) => format!(" proof {}", verdict.word(mover)),
    };
    let mut text = format!(
        "info move {} visits {} winrate {win_rate} prior {prior}{proof} order {order} pv",
        candidate.point, candidate.visits
    );
    // Readers alternate colours, so filler passes go between the stones of a turn.
    let mut previous = !mover;
    for &(color, point) in &candidate.line {
        let filler = if color == previous { " pass" } else { "" };
        text += &format!("{filler} {point}");
        previous = color;
    }
    text
}
