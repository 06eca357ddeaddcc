//! A running match as a spectator sees it: the boards in play, and the standings.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use maud::{Markup, PreEscaped, html};

use super::record::{GameRecord, Winner};
use super::report::Tally;
use crate::notation::{Picture, status_line};
use crate::rules::{Game, Point, Position};

/// The standings take at most one part in so many of the time.
const STANDINGS_SHARE: u32 = 20;
/// The most boards on show.
const MAX_BOARDS: usize = 12;

struct Board {
    /// Black's and White's.
    names: [String; 2],
    position: Position,
    last_turn: Vec<Point>,
    /// In words, once the game is on disk.
    result: Option<String>,
}

#[derive(Default)]
struct State {
    /// The games in play and the one that ended last, by id.
    boards: BTreeMap<u64, Board>,
    standings: String,
    /// When the standings may next be made.
    due: Option<Instant>,
    /// How the match has ended, in words.
    ending: Option<&'static str>,
}

/// Shared by the workers and the spectators.
#[derive(Default)]
pub(crate) struct Live(Mutex<State>);

impl Live {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn show(&self, id: u64, names: [&str; 2], game: &Game) {
        let board = Board {
            names: names.map(str::to_owned),
            position: game.position().clone(),
            last_turn: game.last_turn(),
            result: None,
        };
        self.state().boards.insert(id, board);
    }

    pub(super) fn finish(&self, record: &GameRecord, tally: &Tally) {
        let mut state = self.state();
        state.boards.retain(|_, board| board.result.is_none());
        if let Some(board) = record.id.and_then(|id| state.boards.get_mut(&id)) {
            let result = match record.result {
                Winner::Black => "Black won",
                Winner::White => "White won",
                Winner::Draw => "Drawn",
            };
            board.result = Some(format!("{result}: {}", record.reason));
        }
        let is_due = state.due.is_none_or(|due| Instant::now() >= due);
        drop(state);
        if is_due {
            self.count(tally);
        }
    }

    /// Renews the standings.
    pub(crate) fn count(&self, tally: &Tally) {
        let start = Instant::now();
        let mut summary = tally.summary();
        // Only an anchor can be refused.
        let _ = summary.rate(None);
        let standings = summary.standings_html().0;
        let rest = (STANDINGS_SHARE * start.elapsed()).min(Duration::from_secs(60));
        let mut state = self.state();
        (state.standings, state.due) = (standings, Some(Instant::now() + rest));
    }

    /// Gives the last standings, and says why there will be no more.
    pub(crate) fn close(&self, tally: &Tally, is_complete: bool) {
        self.count(tally);
        self.state().ending = Some(match is_complete {
            true => "The match is over. These are its final standings.",
            false => "The match was stopped before its end.",
        });
    }

    /// The body of the page.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub(crate) fn html(&self) -> Markup {
        let state = self.state();
        html! {
            @if let Some(ending) = state.ending { h1 #over .warning role="status" { (ending) } }
            (PreEscaped(&state.standings))
            h2 { "Games" }
            div.plots { @for (&id, board) in state.boards.iter().rev().take(MAX_BOARDS) { (board.html(id)) } }
        }
    }
}

impl Board {
    fn html(&self, id: u64) -> Markup {
        let picture = Picture {
            position: &self.position,
            lettering: Default::default(),
            label: &format!("The board of game {id}"),
            line: Vec::new(),
            best: Vec::new(),
            played: self.last_turn.clone(),
        };
        let status = (self.result.clone()).unwrap_or_else(|| status_line(&self.position));
        let [black, white] = &self.names;
        html! {
            figure {
                (picture)
                figcaption { "Game " (id) ": " (black) " (Black) against " (white) " (White)" br; (status) }
            }
        }
    }
}
