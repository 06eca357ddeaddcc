//! One side's clock, and the share of it that a turn may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rules::Position;
use crate::search::TimeBudget;

/// The time that each side has for a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum TimeControl {
    /// No clock.
    #[default]
    Unlimited,
    /// Main time that grows after each turn. With no increment, it is absolute time.
    Fischer {
        /// The time at the start.
        main: Duration,
        /// Added after each whole turn.
        increment: Duration,
    },
    /// Main time, then so many stones in each period.
    Canadian {
        /// The time before the first period.
        main: Duration,
        /// The length of a period.
        period: Duration,
        /// The stones to place in each.
        stones: u32,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    control: TimeControl,
    /// Main time or, in overtime, the rest of the period. `None` without a clock.
    left: Option<Duration>,
    /// Stones still due in this period; 0 in main time.
    due: u32,
    /// The most main time seen in this game, which scales the reserves.
    fullest: Duration,
}

impl Clock {
    pub(super) fn new(control: TimeControl) -> Clock {
        let mut clock = Clock {
            control,
            ..Clock::default()
        };
        if let TimeControl::Fischer { main, .. } | TimeControl::Canadian { main, .. } = control {
            clock.correct(main, 0);
        }
        clock
    }

    pub(super) fn restart(&mut self) {
        *self = Clock::new(self.control);
    }

    /// Takes the controller's word for the time left.
    pub(super) fn correct(&mut self, left: Duration, due: u32) {
        (self.left, self.due) = (Some(left), due);
        self.fullest = self.fullest.max(left);
    }

    /// Accounts for one reply, which placed `stones` and may have ended the turn.
    pub(super) fn charge(&mut self, spent: Duration, stones: u32, ends_turn: bool) {
        let Some(before) = self.left else { return };
        let mut left = before.saturating_sub(spent);
        match self.control {
            TimeControl::Fischer { increment, .. } if ends_turn => {
                left = left.saturating_add(increment);
            }
            TimeControl::Canadian {
                period,
                stones: quota,
                ..
            } => {
                if self.due == 0 && left.is_zero() {
                    (left, self.due) = (period.saturating_sub(spent - before), quota);
                }
                if (1..=stones).contains(&self.due) {
                    (left, self.due) = (period, quota);
                } else {
                    self.due = self.due.saturating_sub(stones);
                }
            }
            _ => {}
        }
        self.left = Some(left);
    }

    /// Time for the turn in `position`, when each stone's reply loses `lag` on its way.
    pub(super) fn budget(&self, position: &Position, lag: Duration) -> Option<TimeBudget> {
        let left = self.left?.as_secs_f64();
        let turn_lag = lag.as_secs_f64() * position.stones_left() as f64;
        // Controllers disagree on whether a stone, a turn or a filler pass counts as a move
        // of a period. One move's share for a whole turn is safe with all of them.
        let pace = match self.control {
            TimeControl::Canadian { period, stones, .. } => {
                Some(period.as_secs_f64() / f64::from(stones.max(1)))
            }
            _ => None,
        };
        let overtime = |share: f64| 0.95 * share - turn_lag;
        let (target, maximum) = if self.due > 0 {
            let share = overtime((left / f64::from(self.due)).min(pace.unwrap_or(f64::MAX)));
            (share, share)
        } else {
            let (target, maximum) = self.main_time_share(left, position, turn_lag);
            let floor = pace.map_or(0.0, overtime);
            (target.max(floor), maximum.max(floor))
        };
        let duration = |seconds: f64| Duration::from_secs_f64(seconds.clamp(0.0, 1e9));
        Some(TimeBudget {
            target: duration(target),
            maximum: duration(maximum),
        })
    }

    /// The target and the maximum, in seconds. Both are fractions of what is left above a
    /// reserve, so no length of game exhausts the clock.
    fn main_time_share(&self, left: f64, position: &Position, turn_lag: f64) -> (f64, f64) {
        let rules = position.rules();
        let increment = match self.control {
            TimeControl::Fischer { increment, .. } => increment.as_secs_f64(),
            _ => 0.0,
        };
        let turns_to_fill = |points: usize| points.div_ceil(2 * rules.p()) as f64;
        let possible_turns = turns_to_fill(rules.area() - position.stone_count());
        let fullest = self.fullest.as_secs_f64();
        // Lag is put by for every turn that the board has room for, but a very short
        // game still keeps a third of its time for thinking.
        let drain = (turn_lag - increment).clamp(0.0, fullest / 1.5 / turns_to_fill(rules.area()));
        let cushion = (fullest / 10.0).min(1.0);
        let usable = (left - drain * possible_turns - cushion - turn_lag).max(0.0);
        // Connect6 games last 15 to 25 turns a side and Gomoku games 25 to 50. Early turns
        // decide most of them, so the horizon is on the short side.
        let horizon = possible_turns.min(if rules.p() > 1 { 14.0 } else { 22.0 });
        let target = usable / horizon + 0.9 * (increment - turn_lag).max(0.0);
        let maximum = (3.0 * target).min(usable / 2.0);
        (target.min(maximum), maximum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Color, Rules};

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// What each of Black's turns costs if the board fills, every search takes its maximum
    /// and every reply is late by the whole margin.
    fn worst_turns(rules: Rules, control: TimeControl, lag: Duration) -> Vec<Duration> {
        let rules = Rules::new(rules.width(), rules.height(), 12, rules.p(), 1).unwrap();
        let (mut position, mut clock) = (Position::new(rules), Clock::new(control));
        let mut costs = Vec::new();
        while position.outcome().is_none() {
            if position.to_move() == Color::Black && !position.is_mid_turn() {
                let stones = position.stones_left() as u32;
                let cost = clock.budget(&position, lag).unwrap().maximum + lag * stones;
                clock.charge(cost, stones, true);
                costs.push(cost);
            }
            let is_quiet = |&point: &_| position.line_through(position.to_move(), point).is_none();
            let point = position.legal_points().find(is_quiet).unwrap();
            position.place(point).unwrap();
        }
        costs
    }

    #[test]
    fn main_time_lasts_until_the_board_is_full() {
        for rules in [Rules::GOMOKU, Rules::CONNECT6] {
            for (main, increment) in [(ms(5000), ms(0)), (ms(1000), ms(20)), (ms(100), ms(900))] {
                let mut left = main;
                let costs = worst_turns(rules, TimeControl::Fischer { main, increment }, ms(10));
                assert!(costs[0] > main / 30, "it thinks at all");
                for cost in costs {
                    assert!(cost < left, "{main:?}+{increment:?}");
                    left = left - cost + increment;
                }
            }
        }
    }

    #[test]
    fn lag_does_not_pile_up_in_a_period() {
        let control = TimeControl::Canadian {
            main: ms(0),
            period: ms(5000),
            stones: 10,
        };
        for rules in [Rules::GOMOKU, Rules::CONNECT6] {
            for turns in worst_turns(rules, control, ms(50)).windows(10) {
                assert!((ms(4000)..ms(5000)).contains(&turns.iter().sum()));
            }
        }
    }

    #[test]
    fn an_empty_clock_gives_no_time_and_no_clock_no_budget() {
        let position = Position::new(Rules::GOMOKU);
        let mut clock = Clock::default();
        assert_eq!(clock.budget(&position, ms(10)), None);
        clock.correct(ms(0), 0);
        assert_eq!(clock.budget(&position, ms(10)).unwrap().maximum, ms(0));
    }
}
