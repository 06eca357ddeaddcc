//! The options of every subcommand that has the referee play games.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Error, ensure};
use clap::value_parser;
use encoding_rs::Encoding;

use crate::notation::{
    Collection, OpeningList, game_forms, opening_rule_names, parse_encoding, parse_game,
    parse_opening_rule, parse_size,
};
use crate::referee::openings::Openings;
use crate::referee::plan::Conduct;
use crate::referee::time::{TimeControl, parse_limit, parse_seconds};
use crate::rules::{Game, OpeningRule, Rules};

pub(super) fn rate(text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let rate = text.parse().ok().filter(|rate| range.contains(rate));
    let (least, most) = range.into_inner();
    rate.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    #[arg(long, value_name = "GAME", value_parser = parse_game, help = game_forms())]
    game: Rules,
    /// The board: N or WxH [default: the game's]
    #[arg(long, value_name = "N|WxH", value_parser = parse_size)]
    size: Option<(usize, usize)>,
}

impl BoardArgs {
    pub(super) fn rules(&self) -> anyhow::Result<Rules> {
        Ok(boards(self.game, self.size.as_slice())?[0])
    }
}

#[derive(clap::Args)]
pub(super) struct OpeningArgs {
    /// A file of openings, `balanced` or `random` [default: the empty board]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Turns in a random opening [default: 3, or 1 in a small game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    opening_turns: Option<u16>,
    #[arg(long, value_name = "RULE", value_parser = parse_opening_rule)]
    #[arg(help = format!("The engines make the opening, by {} [default: free]", opening_rule_names()))]
    opening_rule: Option<OpeningRule>,
    /// The character set of the files, in place of detection
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub(super) encoding: Option<&'static Encoding>,
}

impl OpeningArgs {
    pub(super) fn openings(&self, rules: Rules) -> anyhow::Result<Openings> {
        let source = self.openings.as_deref();
        let rule = self.opening_rule.unwrap_or_default();
        Game::with_opening(rules, rule)?;
        ensure!(
            rule == OpeningRule::Free || source.is_none(),
            "--openings and --opening-rule {rule} would both place the first stones: give one"
        );
        if source.is_some_and(|source| source.as_os_str() == "random") {
            return Openings::random(&rules, self.opening_turns.map(usize::from))
                .map_err(Error::msg);
        }
        ensure!(
            self.opening_turns.is_none(),
            "--opening-turns needs --openings random"
        );
        let Some(path) = source else {
            return Ok(Openings::EmptyBoard(rule));
        };
        if path.as_os_str() == "balanced" {
            return Ok(Openings::balanced(rules)?);
        }
        let book = Collection::open_in(path, self.encoding)
            .and_then(|file| OpeningList::read(&file, &rules));
        let book = book.context("cannot use the openings")?;
        Ok(Openings::Book(book))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Time")]
pub(super) struct TimeArgs {
    /// Time for each turn, also beside a clock [default: none; engines follow their own settings]
    #[arg(long, value_name = "SECS", value_parser = parse_limit)]
    move_time: Option<Duration>,
    /// A clock for the game, and what it gains after each turn, in seconds
    #[arg(long, value_name = "BASE+INC", value_parser = TimeControl::parse_clock)]
    clock: Option<TimeControl>,
    /// How far a turn may overrun, for lag
    #[arg(long, value_name = "SECS", default_value = "0.25", value_parser = parse_seconds)]
    margin: Duration,
    /// How long an engine may take to start, off the clock
    #[arg(long, value_name = "SECS", default_value = "30", value_parser = parse_limit)]
    startup_limit: Duration,
    /// How long an engine with no clock may take for a turn
    #[arg(long, value_name = "SECS", default_value = "300", value_parser = parse_limit)]
    hang_limit: Duration,
}

impl TimeArgs {
    pub(super) fn control(&self) -> TimeControl {
        let clock = self.clock.unwrap_or(TimeControl::None);
        self.move_time.map_or(clock, |time| clock.capped(time))
    }

    pub(super) fn conduct(&self, concurrency: u16, noted_command: Option<String>) -> Conduct {
        Conduct {
            margin: self.margin,
            startup_limit: self.startup_limit,
            hang_limit: self.hang_limit,
            noted_command,
            concurrency: concurrency.into(),
            keeps_going: false,
        }
    }
}

/// The game on each of `sizes`, or on its own board if there are none.
pub(super) fn boards(game: Rules, sizes: &[(usize, usize)]) -> anyhow::Result<Vec<Rules>> {
    let own = sizes.is_empty().then_some(Ok(game));
    let sized = sizes
        .iter()
        .map(|&(width, height)| game.with_size(width, height));
    Ok(sized.chain(own).collect::<Result<_, _>>()?)
}
