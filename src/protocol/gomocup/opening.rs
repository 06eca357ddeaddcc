//! Opening dialogues: Gomocup's `SWAP2BOARD`, and Yixin-Board's for Swap2 and Soosyrv-8.
//! Each request carries the stones so far, from which the rule's state is rebuilt.

use super::Session;
use super::command::{Cell, Step};
use crate::engine::Watch;
use crate::protocol::inbox::StopOn;
use crate::protocol::reply::Failure;
use crate::rules::{Action, Choice, Game, OpeningRule, Point, distinct_offers};

impl Session<'_, '_> {
    /// Opens with three stones or, after three or five, takes the better colour.
    pub(super) fn swap2(&mut self) -> Result<(), Failure> {
        let game = self.swap2_game()?;
        match self.choose(&game, &game.opening().choices())? {
            Action::Swap => self.link.send("SWAP"),
            action => self.place_and_send(action.stones())?,
        }
        Ok(())
    }

    /// Answers a step, after the `listed` stones if it has a list. It places none: a `BOARD` follows.
    pub(super) fn answer_step(&mut self, step: Step, listed: &[Point]) -> Result<(), Failure> {
        self.check_rule()?;
        let (topic, game, swap) = match step {
            Step::Swap2(1) => ("SWAP2", Game::under(self.rules(), OpeningRule::Swap2), None),
            Step::Swap2(number) => ("SWAP2", self.swap2_game()?, Some(number - 1)),
            Step::Soosyrv(number, count) => {
                let swap = matches!(number, 2 | 4).then_some(number / 2);
                ("SOOSORV", self.soosyrv_game(listed, count)?, swap)
            }
        };
        let mut choices = game.opening().choices();
        choices.retain(|choice| !matches!(choice, Choice::Swap | Choice::Keep));
        if swap.is_some() {
            choices = vec![Choice::Swap, Choice::Keep];
        }
        let action = self.choose(&game, &choices)?;
        let spaced = |&point: &Point| Cell::of(Some(point), game.rules()).spaced();
        let numbered = |(point, number)| format!("MOVE{number} {}", spaced(point));
        let lines: Vec<String> = match &action {
            Action::Swap => vec![format!("SWAP{} YES", swap.unwrap_or(1))],
            Action::Keep => vec![format!("SWAP{} NO", swap.unwrap_or(1))],
            Action::Place(points, None) => points.iter().zip(1..).map(numbered).collect(),
            Action::Place(points, Some(count)) => {
                vec![format!("MOVE4 {} {count}", spaced(&points[0]))]
            }
            Action::Offer(points) => {
                let ending = ["MOVE5 REFRESH", "MOVE5 DONE"].map(String::from);
                let offers = points.iter().map(|point| numbered((point, 5)));
                offers.chain(ending).collect()
            }
            Action::Pick(point) => vec![format!("MOVE5C {}", spaced(point))],
        };
        for line in lines {
            self.link.send(format_args!("MESSAGE {topic} {line}"));
        }
        Ok(())
    }

    fn choose(&mut self, game: &Game, choices: &[Choice]) -> Result<Action, Failure> {
        let stop = self.link.before_search(StopOn::UrgentLine);
        let watch = Watch::until(&stop);
        Ok(self.engine.choose_action(game, choices, &watch)?.0)
    }

    fn swap2_game(&self) -> Result<Game, Failure> {
        let stones: Vec<Point> = self.history.iter().filter_map(|m| m.point).collect();
        let mut game = Game::under(self.rules(), OpeningRule::Swap2);
        for part in stones.chunks(3) {
            game.act(&Action::Place(part.to_vec(), None))?;
        }
        Ok(game)
    }

    /// Three stones, the fourth with `count` declared, and any offers.
    fn soosyrv_game(&self, listed: &[Point], count: usize) -> Result<Game, Failure> {
        let mut game = Game::under(self.rules(), OpeningRule::Soosyrv8);
        let (opening, rest) = listed.split_at(listed.len().min(3));
        if !opening.is_empty() {
            game.act(&Action::Place(opening.to_vec(), None))?;
        }
        if let Some((&fourth, offers)) = rest.split_first() {
            let mut after = game.position().clone();
            after.place(fourth)?;
            // The GUI has its own test of symmetry, and has already taken these offers.
            let offers = distinct_offers(&after, offers.iter().copied(), offers.len());
            let count = if offers.is_empty() {
                count
            } else {
                offers.len()
            };
            game.act(&Action::Place(vec![fourth], Some(count)))?;
            if !offers.is_empty() {
                game.act(&Action::Offer(offers))?;
            }
        }
        Ok(game)
    }
}
