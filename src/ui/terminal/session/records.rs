//! The game as a record: saved, loaded and reviewed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::{Concession, Next, Session, view};
use crate::engine::{Engine, Query};
use crate::files::{Destination, Guard};
use crate::notation::{Collection, GameResult, GameTree, NodeId, RecordInfo, WinBy, printable};
use crate::rules::Color;
use crate::study::{Report, Reviewer};

impl Session {
    fn info(&self) -> RecordInfo {
        let name = |color| match (self.preferences.two_players, color == self.my_color()) {
            (true, true) => "Player 1",
            (true, false) => "Player 2",
            (false, true) => "Player",
            (false, false) => "inarow",
        };
        RecordInfo {
            black: name(Color::Black).to_owned(),
            white: name(Color::White).to_owned(),
            result: self.conceded.map(|concession| match concession {
                Concession::Resignation(loser) => GameResult::Win(!loser, WinBy::Resignation),
                Concession::Foul(..) => GameResult::FOUL,
            }),
            ..RecordInfo::default()
        }
    }

    fn tree(&self) -> GameTree {
        let foul = match self.conceded {
            Some(Concession::Foul(point, _)) => Some(point),
            _ => None,
        };
        GameTree::of_board(self.engine.game(), &self.info(), &self.provenance, foul)
    }

    /// Uses an engine of its own, as a hint does.
    pub(super) fn review(&mut self) -> io::Result<Next> {
        let tree = self.tree();
        let mut judge = Engine::new(self.engine.options().clone());
        let effort = Query {
            time: None,
            ..Query::within(judge.options())
        };
        let reviewer = Reviewer::new(&tree, tree.line_end(NodeId::ROOT), &effort);
        let mut reviewer = match reviewer {
            Ok(reviewer) => reviewer,
            Err(error) => return self.tell(format!("No review: {error}.")),
        };
        let total = reviewer.remaining();
        for turn in 1..=total {
            let step = || reviewer.step(&mut judge, &AtomicBool::new(false)).map(drop);
            let notice = format!("Reviewing turn {turn} of {total}...");
            if let Err(error) = self.console.during(&notice, step)? {
                return self.tell(format!("No review: {error}."));
            }
        }
        let report = Report {
            file: "",
            number: 1,
            tree: &tree,
            review: &reviewer.finish(),
            lettering: self.view.lettering,
        };
        self.tell(report.to_string().trim_end())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> io::Result<Next> {
        let shown = printable(&path.to_string_lossy());
        let holds_data = path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        let is_forced = self.engine.options().is_forced();
        let must_ask = holds_data && !is_forced && self.saved.as_ref() != Some(&path);
        if must_ask {
            match self.confirm(&format!("{shown} exists. Replace it?"))? {
                Some(true) => {}
                Some(false) => return self.tell("Not saved."),
                None => return Ok(Next::Leave),
            }
        }
        let guard = Guard::new(is_forced || must_ask);
        match self.tree().save(&Destination::new(&path), guard) {
            Ok(()) => {
                self.saved = Some(path);
                self.tell(format!("Saved {shown}."))
            }
            Err(error) => self.tell(format!("Not saved: {error}")),
        }
    }

    pub(super) fn load(&mut self, path: &Path, number: Option<usize>) -> io::Result<Next> {
        let before = *self.engine.game().rules();
        let options = self.engine.options();
        let file = Collection::open_in(path, options.charset());
        let record = match file.and_then(|file| file.record(number, options.preset())) {
            Ok(record) => record,
            Err(error) => return self.tell(format!("Not loaded: {error}")),
        };
        if let Some(question) = record.provenance.question() {
            return self.tell(format!(
                "Not loaded: {question}. Name one, as in: inarow play renju"
            ));
        }
        self.console
            .say(format!("Loaded {}.", printable(&path.to_string_lossy())))?;
        if number.is_none() && record.games > 1 {
            let last = record.games;
            self.console.say(format!(
                "For another of its {last} games, type: load FILE game {last}"
            ))?;
        }
        let position = record.game.position();
        if *position.rules() != before {
            self.console.say(view::summary(position.rules()))?;
        }
        if position.outcome().is_none() && !self.preferences.two_players {
            self.mine = record.game.player_to_act();
        }
        self.engine.load(record.game);
        self.forget_history();
        self.provenance = record.provenance;
        self.conceded = record
            .foul
            .map(|(point, foul)| Concession::Foul(point, foul));
        self.say_sides().map(|()| Next::Show)
    }
}
