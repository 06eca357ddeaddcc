//! Plays one game between two running engines. The rules core alone judges the moves.

use std::time::{Duration, Instant};

use super::adjudication::{Adjudication, Judge};
use super::client::{Answer, Client, TimeLeft};
use super::fault::Fault;
use super::plan::Conduct;
use super::record::{Note, Reason, TimeUsed};
use super::time::{TimeControl, seconds};
use crate::rules::{Color, Game, Outcome, Player};

/// The longest wait for a command that needs no thought, unless the start-up limit is shorter.
const ROUTINE_LIMIT: Duration = Duration::from_secs(10);
/// The most characters of a recorded reply.
const MAX_NOTE: usize = 4096;

/// The command that gives a note its data.
const CLAIM: &str = "explain_json";

/// How a game ended.
pub(super) struct Ending {
    pub(super) winner: Option<Color>,
    pub(super) reason: Reason,
    /// What the loser did, as the end of a sentence about it.
    pub(super) detail: Option<String>,
}

/// Why a game stops before the rules end it.
pub(super) enum Stop {
    /// The side being spoken to loses.
    Loss(Reason, Option<String>),
    /// The game has no result, through no fault of an engine's play.
    Abandoned(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        let reason = match fault {
            Fault::Interrupted | Fault::Start(_) => return Stop::Abandoned(fault),
            Fault::Timeout | Fault::Unended(_) => Reason::Time,
            Fault::Crash(_) => Reason::Crash,
            Fault::Protocol(_) => Reason::Protocol,
        };
        Stop::Loss(reason, Some(fault.to_string()))
    }
}

impl Stop {
    fn illegal(cause: impl std::fmt::Display) -> Stop {
        let detail = format!("made an illegal move: {cause}");
        Stop::Loss(Reason::Illegal, Some(detail))
    }

    /// The ending if `color` was being spoken to.
    pub(super) fn against(self, color: Color) -> Result<Ending, Fault> {
        match self {
            Stop::Abandoned(fault) => Err(fault),
            Stop::Loss(reason, detail) => Ok(Ending {
                winner: Some(!color),
                reason,
                detail,
            }),
        }
    }
}

/// One side's time through a game.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    control: TimeControl,
    /// On the clock, or for each turn.
    left: Option<Duration>,
    pub(super) used: TimeUsed,
}

impl Clock {
    fn new(control: TimeControl) -> Clock {
        Clock {
            control,
            left: match control {
                TimeControl::None => None,
                TimeControl::PerTurn(time) | TimeControl::Clock { base: time, .. } => Some(time),
            },
            used: TimeUsed::default(),
        }
    }

    /// What the next turn may take.
    fn allowance(&self) -> Option<Duration> {
        match self.control {
            TimeControl::Clock { cap: Some(cap), .. } => self.left.map(|left| left.min(cap)),
            _ => self.left,
        }
    }

    fn end_turn(&mut self, used: Duration) {
        self.used.total = seconds(Duration::from_secs_f64(self.used.total) + used);
        self.used.longest = self.used.longest.max(seconds(used));
        self.used.turns += 1;
        if let (TimeControl::Clock { increment, .. }, Some(left)) = (self.control, &mut self.left) {
            *left = left.saturating_sub(used) + increment;
        }
    }
}

/// A game with its clocks and notes.
pub(super) struct Arbiter<'a> {
    conduct: &'a Conduct,
    judge: Judge,
    pub(super) game: Game,
    /// The first and the second player's.
    pub(super) clocks: [Clock; 2],
    pub(super) notes: Vec<Note>,
}

impl<'a> Arbiter<'a> {
    pub(super) fn new(
        game: Game,
        times: [TimeControl; 2],
        conduct: &'a Conduct,
        adjudication: Adjudication,
    ) -> Self {
        Arbiter {
            conduct,
            judge: Judge::new(adjudication),
            game,
            clocks: times.map(Clock::new),
            notes: Vec::new(),
        }
    }

    /// Plays to the end, between the first and the second player's engines. `show` gets
    /// each turn's position.
    pub(super) fn play(
        &mut self,
        clients: [&mut dyn Client; 2],
        show: &dyn Fn(&Game),
    ) -> Result<Ending, Fault> {
        let mut clients = clients;
        show(&self.game);
        loop {
            let player = self.game.player_to_act();
            let client = &mut *clients[player];
            let at = self.game.moves().len();
            let mut used = Duration::ZERO;
            let turn = self.turn(client, player, &mut used);
            self.clocks[player].end_turn(used);
            let color = self.game.opening().color_of(player);
            let turn = turn.and_then(|()| self.take_note(client, color, at));
            show(&self.game);
            // A result on the board stands, whatever happens to the note on the last turn.
            if let Some(ending) = self.ending_on_board() {
                return Ok(ending);
            }
            if let Err(stop) = turn {
                return stop.against(color);
            }
            if self.game.opening().is_done()
                && let Some(winner) = self.judge.verdict(&self.game)
            {
                return Ok(Ending {
                    winner,
                    reason: Reason::Adjudication,
                    detail: None,
                });
            }
        }
    }

    fn ending_on_board(&self) -> Option<Ending> {
        let position = self.game.position();
        let outcome = position.outcome()?;
        let reason = match outcome {
            Outcome::Win(..) => Reason::Line,
            Outcome::Draw if position.stone_count() == position.rules().area() => Reason::Full,
            Outcome::Draw => Reason::Passes,
        };
        Some(Ending {
            winner: outcome.winner(),
            reason,
            detail: None,
        })
    }

    fn routine_deadline(&self) -> Instant {
        Instant::now() + ROUTINE_LIMIT.min(self.conduct.startup_limit)
    }

    /// One whole turn, or one action of the opening.
    fn turn(
        &mut self,
        client: &mut dyn Client,
        player: Player,
        used: &mut Duration,
    ) -> Result<(), Stop> {
        let (color, is_action) = (
            self.game.position().to_move(),
            !self.game.opening().is_done(),
        );
        let allowance = self.clocks[player].allowance();
        let limit = allowance.map_or(self.conduct.hang_limit, |time| time + self.conduct.margin);
        loop {
            let time = self.clocks[player].left.map(|at_start| TimeLeft {
                at_start,
                used: *used,
            });
            client.prepare(&self.game, time, self.routine_deadline())?;
            let start = Instant::now();
            let answer = client.think(&self.game, start + limit.saturating_sub(*used));
            *used += start.elapsed();
            // Some dialects know an answer for malformed only once no other has followed it.
            let is_move = !matches!(answer, Err(_) | Ok(Answer::Unreadable(_)));
            if answer == Err(Fault::Timeout) || (is_move && *used > limit) {
                let detail = match allowance {
                    Some(time) => format!("overran its {:.3} s and the margin", seconds(time)),
                    None => format!("gave no move within {} s", seconds(limit)),
                };
                return Err(Stop::Loss(Reason::Time, Some(detail)));
            }
            self.apply(color, answer?)?;
            if is_action || !self.is_to_move(color) {
                return Ok(());
            }
        }
    }

    fn is_to_move(&self, color: Color) -> bool {
        let position = self.game.position();
        position.outcome().is_none() && position.to_move() == color
    }

    fn apply(&mut self, color: Color, answer: Answer) -> Result<(), Stop> {
        match &answer {
            Answer::Resign => return Err(Stop::Loss(Reason::Resign, None)),
            Answer::Unreadable(cause) => return Err(Stop::illegal(cause)),
            Answer::Action(action) => self.game.act(action),
            Answer::Pass => self.game.pass(color).map(drop),
            Answer::Stones(points) | Answer::Turn(points) => {
                self.game.play(color, points).map(drop)
            }
        }
        .map_err(Stop::illegal)?;
        if matches!(answer, Answer::Turn(_)) && self.is_to_move(color) {
            return Err(Stop::illegal("the turn has too few stones"));
        }
        Ok(())
    }

    fn take_note(&mut self, client: &mut dyn Client, color: Color, at: usize) -> Result<(), Stop> {
        if let Some(command) = &self.conduct.noted_command
            && self.game.moves().len() > at
            && client.lists(command)
            && let Some(reply) = client.query(command, self.routine_deadline())?
        {
            let claim = match client.lists(CLAIM) {
                true => client.query(CLAIM, self.routine_deadline())?,
                false => None,
            };
            self.notes.push(Note {
                claim: claim.and_then(|json| serde_json::from_str(&json).ok()),
                at,
                color: color.name().to_owned(),
                reply: reply.chars().take(MAX_NOTE).collect(),
            });
        }
        Ok(())
    }
}
