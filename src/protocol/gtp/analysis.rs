//! Streamed analysis, in the forms of Leela Zero and KataGo.

use std::sync::atomic::Ordering;

use super::Session;
use super::command::{Dialect, Order, Stream};
use super::moves::{search, turn_text};
use crate::engine::{Analysis, Candidate, EngineError, Verdict, Watch};
use crate::protocol::Failure;
use crate::protocol::inbox::StopOn;
use crate::protocol::link::Link;
use crate::rules::Color;

impl Session<'_, '_> {
    /// Streams until the next line or the end of input, even if the search ends earlier.
    pub(super) fn analyze(&mut self, id: &str, stream: Stream) {
        let game = self.engine.game();
        let to_move = game.position().to_move();
        let named = stream.color.unwrap_or(to_move);
        // Go GUIs name the colour that would move if colours alternated.
        let may_move = !game.is_filler(named) && game.position_for(named).is_ok();
        let mover = if may_move { named } else { to_move };
        self.link.send(format_args!("={id} "));
        let stop = self.link.before_search(StopOn::AnyInput);
        let mut report = |found: &Analysis| send_info(self.link, stream, mover, found);
        let watch = Watch::until(&stop).reporting(stream.interval, &mut report);
        match self
            .engine
            .analyze(mover, None, watch)
            .map(|end| end.analysis)
        {
            Ok(Some(last)) if !stop.load(Ordering::Relaxed) => report(&last),
            Ok(_) | Err(EngineError::Move(_)) => {}
            Err(error) => log::error!("{error}"),
        }
        self.link.wait_for_input();
        self.link.send("");
    }

    pub(super) fn generate_analyze(&mut self, id: &str, stream: Stream) -> Result<(), Failure> {
        let to_move = self.engine.game().position().to_move();
        let color = stream.color.unwrap_or(to_move);
        if let Some(word) = self.answer_without_search(color, Order::PlayStone)? {
            self.link.send(format_args!("={id} \nplay {word}\n"));
            return Ok(());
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
        match search(&mut self.engine, color, Order::PlayStone, watch) {
            Ok(mut decision) => {
                report(&decision.analysis.take().unwrap_or_default());
                self.link
                    .send(format_args!("play {}\n", turn_text(&decision)));
            }
            Err(error) if is_open => self.link.send(format_args!("{error}\n")),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

fn send_info(link: &mut Link, stream: Stream, mover: Color, analysis: &Analysis) {
    let candidates = analysis.candidates.iter().take(stream.most).enumerate();
    let entries: Vec<String> = candidates
        .map(|(order, candidate)| info(stream, mover, order, candidate))
        .collect();
    if !entries.is_empty() {
        link.send(entries.join(" "));
        link.flush();
    }
}

fn info(stream: Stream, mover: Color, order: usize, candidate: &Candidate) -> String {
    let is_own = stream.color.is_none_or(|named| named == mover);
    let own_rate = candidate.win_rate;
    let win_rate = if is_own { own_rate } else { 1.0 - own_rate };
    let [win_rate, prior] = [win_rate, candidate.prior].map(|share| match stream.dialect {
        Dialect::Leela => format!("{:.0}", share * 10_000.0),
        Dialect::Kata => format!("{share:.4}"),
    });
    let proof = match (stream.dialect, candidate.verdict) {
        (Dialect::Leela, _) | (_, None) => String::new(),
        (_, Some(Verdict::Draw)) => " proof draw".to_owned(),
        (_, Some(Verdict::Win(turns))) => format!(" proof {}:{turns}", mover.name()),
        (_, Some(Verdict::Loss(turns))) => format!(" proof {}:{turns}", (!mover).name()),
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
