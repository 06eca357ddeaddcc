//! A worker: its engine processes, and the games that it plays with them.

use std::sync::OnceLock;
use std::time::Instant;

use super::error::MatchError;
use crate::notation::{GameResult, GameTree, NodeId, RecordInfo, WinBy, move_word};
use crate::referee::arbiter::{Arbiter, Ending, Stop};
use crate::referee::client::{self, Client};
use crate::referee::fault::Fault;
use crate::referee::live::Live;
use crate::referee::openings::replay;
use crate::referee::plan::Plan;
use crate::referee::process::{Interrupt, Log};
use crate::referee::record::{GameRecord, Reason, Times, Winner};
use crate::referee::schedule::Fixture;
use crate::rules::{Color, Game, OpeningRule, Player};

/// A game that has ended.
pub(super) struct Finished {
    pub(super) record: GameRecord,
    /// The first and the second player's, at the end.
    pub(super) colors: [Color; 2],
    pub(super) sgf: String,
    pub(super) ended: Instant,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan,
    logs: &'a [Log],
    interrupt: &'a Interrupt,
    live: Option<&'a Live>,
    /// By place among the entrants, why one did not start when it was first tried.
    unfit: &'a [OnceLock<Fault>],
    /// By place among the entrants. Only the two engines of the latest game stay running.
    idle: Vec<Option<Box<dyn Client>>>,
    /// Whether the running engines have an empty board already.
    is_set_up: bool,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        logs: &'a [Log],
        interrupt: &'a Interrupt,
        live: Option<&'a Live>,
        unfit: &'a [OnceLock<Fault>],
    ) -> Self {
        Worker {
            plan,
            logs,
            interrupt,
            live,
            unfit,
            idle: plan.entrants.iter().map(|_| None).collect(),
            is_set_up: false,
        }
    }

    /// Checks that every engine starts and accepts the game, so that a mistake is not scored.
    pub(super) fn try_engines(&mut self) -> Result<(), MatchError> {
        let recorded = self.plan.conduct.noted_command.as_ref();
        let mut unlisted = recorded;
        for engine in 0..self.idle.len() {
            let client = match self.seat(engine) {
                Ok(client) => client,
                Err(fault) if self.plan.conduct.keeps_going && fault != Fault::Interrupted => {
                    log::warn!(
                        "{}. It forfeits its games",
                        self.blame(engine, fault.clone())
                    );
                    self.unfit[engine].get_or_init(|| fault);
                    continue;
                }
                Err(fault) => return Err(self.blame(engine, fault)),
            };
            unlisted = unlisted.filter(|command| !client.lists(command));
            self.idle[engine] = (engine < 2).then_some(client);
        }
        self.is_set_up = true;
        unlisted.map_or(Ok(()), |command| Err(MatchError::Unlisted(command.clone())))
    }

    fn blame(&self, engine: usize, fault: Fault) -> MatchError {
        let name = self.plan.entrants[engine].name.clone();
        match fault {
            Fault::Interrupted => MatchError::Interrupted,
            Fault::Timeout => MatchError::Silent(name),
            fault => MatchError::Engine(name, fault.to_string()),
        }
    }

    /// An engine with an empty board. One that has died since its last game is started again.
    fn seat(&mut self, engine: usize) -> Result<Box<dyn Client>, Fault> {
        let plan = self.plan;
        let deadline = || Instant::now() + plan.conduct.startup_limit;
        if let Some(fault) = self.unfit.get(engine).and_then(OnceLock::get) {
            return Err(fault.clone());
        }
        if let Some(mut client) = self.idle[engine].take() {
            if self.is_set_up {
                return Ok(client);
            }
            match client.restart(deadline()) {
                Ok(true) => return Ok(client),
                Ok(false) => {}
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(fault) => log::warn!("{:?} {fault} between games", plan.entrants[engine].name),
            }
        }
        let (entrant, deadline) = (&plan.entrants[engine], deadline());
        let (log, interrupt) = (self.logs.get(engine).cloned(), self.interrupt.clone());
        let mut client = client::start(
            &entrant.spec,
            plan.rules,
            plan.openings.rule(),
            entrant.time,
            log,
            interrupt,
            deadline,
        )?;
        client.new_game(deadline)?;
        Ok(client)
    }

    pub(super) fn play(&mut self, fixture: &Fixture) -> Result<Finished, MatchError> {
        for (engine, client) in self.idle.iter_mut().enumerate() {
            client.take_if(|_| !fixture.engines.contains(&engine));
        }
        let plan = self.plan;
        let stones = plan.openings.stones(&fixture.opening, plan.seed)?;
        let game = Game::under(plan.rules, plan.openings.rule());
        let game = replay(game, &stones).map_err(MatchError::Opening)?;
        let times = fixture.engines.map(|engine| plan.entrants[engine].time);
        let mut arbiter = Arbiter::new(game, times, &plan.conduct, plan.adjudication);
        let ending = self.contest(&mut arbiter, fixture)?;
        self.is_set_up = false;
        if let Some(winner) = ending.winner.filter(|_| ending.reason.is_forfeit()) {
            self.idle[fixture.engines[arbiter.game.opening().owner(!winner)]] = None;
        }
        Ok(self.write_up(fixture, stones.len(), arbiter, ending))
    }

    fn contest(&mut self, arbiter: &mut Arbiter, fixture: &Fixture) -> Result<Ending, MatchError> {
        let engines = fixture.engines;
        for color in Color::BOTH {
            let engine = engines[color];
            match self.seat(engine) {
                Ok(client) => self.idle[engine] = Some(client),
                Err(fault) => {
                    let fault = match fault {
                        Fault::Start(_) if self.plan.conduct.keeps_going => {
                            Fault::Crash(fault.to_string())
                        }
                        fault => fault,
                    };
                    let ending = Stop::from(fault).against(color);
                    return ending.map_err(|fault| self.blame(engine, fault));
                }
            }
        }
        let Ok([Some(first), Some(second)]) = self.idle.get_disjoint_mut(engines) else {
            unreachable!("two different engines have just been seated");
        };
        let names = engines.map(|engine| self.plan.entrants[engine].name.as_str());
        let show = |game: &Game| {
            if let Some(live) = self.live {
                live.show(fixture.id, by_color(game, names), game);
            }
        };
        let ending = arbiter.play([first.as_mut(), second.as_mut()], &show);
        ending.map_err(|fault| self.blame(engines[arbiter.game.player_to_act()], fault))
    }

    fn write_up(
        &self,
        fixture: &Fixture,
        opening_stones: usize,
        arbiter: Arbiter,
        ending: Ending,
    ) -> Finished {
        let seats = fixture
            .engines
            .map(|engine| &self.plan.entrants[engine].name);
        let (names, opening) = (by_color(&arbiter.game, seats), arbiter.game.opening());
        let detail = ending.winner.zip(ending.detail.as_ref());
        let moves = arbiter.game.moves().map(|played| move_word(played.point));
        let [black, white] = by_color(&arbiter.game, arbiter.clocks).map(|clock| clock.used);
        let record = GameRecord {
            id: Some(fixture.id),
            black: names[Color::Black].clone(),
            white: names[Color::White].clone(),
            first: (opening.rule() != OpeningRule::Free).then(|| seats[Player::First].clone()),
            result: Winner::of(ending.winner),
            reason: ending.reason,
            detail: detail.map(|(winner, deed)| format!("{} {deed}", names[!winner])),
            opening: fixture.opening.0,
            opening_stones,
            actions: opening
                .actions()
                .map(|(_, action)| action.to_string())
                .collect(),
            moves: moves.collect(),
            time: Times { black, white },
            notes: arbiter.notes,
        };
        Finished {
            sgf: sgf(&arbiter.game, &record, &ending),
            record,
            colors: Player::BOTH.map(|player| opening.color_of(player)),
            ended: Instant::now(),
        }
    }
}

/// Puts the first and the second player's in the order Black's, White's.
fn by_color<T: Copy>(game: &Game, by_player: [T; 2]) -> [T; 2] {
    Color::BOTH.map(|color| by_player[game.opening().owner(color)])
}

/// The game with each note as a comment on the first stone of its turn.
fn sgf(game: &Game, record: &GameRecord, ending: &Ending) -> String {
    let mut tree = GameTree::from_game(game, &sgf_info(record, ending));
    let mut line = tree.path(tree.line_end(NodeId::ROOT));
    line.retain(|&node| tree.played(node).is_some());
    for note in &record.notes {
        tree.set_comment(line[note.at], &note.reply);
    }
    tree.to_sgf() + "\n"
}

fn sgf_info(record: &GameRecord, ending: &Ending) -> RecordInfo {
    let how = match ending.reason {
        Reason::Resign | Reason::Adjudication => WinBy::Resignation,
        Reason::Time => WinBy::Time,
        reason if reason.is_forfeit() => WinBy::Forfeit,
        _ => WinBy::Line,
    };
    let adjudicated = (ending.reason == Reason::Adjudication).then(|| "Adjudicated".to_owned());
    RecordInfo {
        black: record.black.clone(),
        white: record.white.clone(),
        result: Some(
            (ending.winner).map_or(GameResult::Draw, |winner| GameResult::Win(winner, how)),
        ),
        comment: record.detail.clone().or(adjudicated).unwrap_or_default(),
        ..RecordInfo::default()
    }
}
