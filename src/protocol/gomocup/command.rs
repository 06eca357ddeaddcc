//! Gomocup lines as typed values.

use nom::Parser;
use nom::character::complete::{char, i32 as integer, space0};
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::sequence::delimited;

use crate::notation::quoted;
use crate::protocol::inbox::Urgency;
use crate::protocol::reply::Failure;
use crate::rules::{Point, Rules};

/// Column and row, from 0 at the top left. `-1,-1` is a pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell(pub(super) i32, pub(super) i32);

impl Cell {
    /// The point on this board, or `None` for a pass.
    pub(super) fn point(self, rules: &Rules) -> Result<Option<Point>, Failure> {
        let Cell(x, y) = self;
        if (x, y) == (-1, -1) {
            return Ok(None);
        }
        let row = usize::try_from(y)
            .ok()
            .and_then(|y| (rules.height() - 1).checked_sub(y));
        let point = row.and_then(|row| rules.point(usize::try_from(x).ok()?, row));
        Ok(Some(
            point.ok_or_else(|| format!("{self} is off the board"))?,
        ))
    }

    /// As Yixin-Board's opening dialogues write it.
    pub(super) fn spaced(self) -> String {
        format!("{} {}", self.0, self.1)
    }

    pub(super) fn of(point: Option<Point>, rules: &Rules) -> Cell {
        point.map_or(Cell(-1, -1), |point| {
            Cell(point.x() as i32, (rules.height() - 1 - point.y()) as i32)
        })
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// What is asked once a position has been set up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Board {
    Wait,
    Move,
    Swap2,
}

/// A question of Yixin-Board's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// With its number, from 1 to 3.
    Swap2(usize),
    /// With its number, from 1 to 6, and the number of fifth moves where that is given.
    Soosyrv(usize, usize),
}

/// What a list of stones is for.
#[derive(Clone, Copy)]
pub(super) enum AfterList {
    SetUp(Board),
    Block,
    Unblock,
    Step(Step),
}

/// What follows the line of a command.
#[derive(Clone, Copy)]
pub(super) enum Tail {
    Nothing,
    Stones,
    /// A text in quotes, which opens on the line, and then stones.
    TextAndStones,
    /// A line with a file's name.
    Path,
}

/// One of the [`Command::Other`]s, with its tail.
#[cfg_attr(not(database), allow(dead_code))]
pub(super) struct Request {
    /// In upper case.
    pub(super) name: String,
    /// The text, the path, or else the rest of the line.
    pub(super) text: String,
    pub(super) stones: Result<Vec<Cell>, Failure>,
}

pub(super) enum Command {
    Nothing,
    About,
    End,
    Start(i32, i32),
    Restart,
    /// A lower-case key, and its value.
    Info(String, String),
    Begin,
    Turn(Cell),
    Play(Cell),
    TakeBack(Cell),
    /// Stones follow, one a line, until `DONE`.
    List(AfterList),
    /// Show this many candidates, and move.
    Best(usize),
    /// Play this many stones, aiming at this evaluation.
    Balance(usize, i32),
    ShowForbidden,
    ShowInfo,
    ClearHash,
    UnblockAll,
    Step(Step),
    /// One for Yixin-Board's database, or an unknown one.
    Other(Tail),
}

/// How the names start of the other commands that stones follow.
#[rustfmt::skip]
const WITH_STONES: [&str; 5] = [
    "YXQUERYDATABASE", "YXEDIT", "YXDELETEDATABASE", "YXSETBESTMOVE", "YXCLEARBESTMOVE",
];
#[rustfmt::skip]
const WITH_PATH: [&str; 11] = [
    "YXSETDATABASE", "YXHASHDUMP", "YXHASHLOAD", "YXDBTOPOS", "YXDBTOTXT", "YXDBTOTXTALL",
    "YXDBMERGE", "YXDBSPLIT", "YXLIBTODB", "YXDBTOLIB", "YXTXTTODB",
];

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    let is = |word: &str| line.trim().eq_ignore_ascii_case(word);
    if is("STOP") || is("YXSTOP") {
        Urgency::StopsAll
    } else if is("END") {
        Urgency::StopsRunning
    } else {
        Urgency::Waits
    }
}

/// Integers separated by commas; none if `text` is anything else.
pub(super) fn integers(text: &str) -> Vec<i32> {
    let list = separated_list1(char(','), delimited(space0::<_, ()>, integer, space0));
    all_consuming(list).parse(text).unwrap_or_default().1
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim())
}

pub(super) fn parse(line: &str) -> Result<Command, Failure> {
    let (name, rest) = split_word(line.trim());
    let name = name.to_ascii_uppercase();
    let bare = |command| rest.is_empty().then_some(command);
    let list = |after| bare(Command::List(after));
    let soosyrv = |step, count| Command::List(AfterList::Step(Step::Soosyrv(step, count)));
    let numbers = integers(rest);
    let one = <[i32; 1]>::try_from(&numbers[..])
        .ok()
        .map(|[number]| number);
    let cell = <[i32; 2]>::try_from(&numbers[..])
        .ok()
        .map(|[x, y]| Cell(x, y));
    let count = one
        .and_then(|count| usize::try_from(count).ok())
        .filter(|&count| count > 0);
    let command = match name.as_str() {
        "" | "STOP" | "YXSTOP" => bare(Command::Nothing),
        "ABOUT" => bare(Command::About),
        "END" => bare(Command::End),
        // The original Yixin-Board gives a width and a height, and then points with the row first.
        "START" => match integers(&rest.replacen(' ', ",", 1))[..] {
            [side] => Some(Command::Start(side, side)),
            [width, height] if !rest.contains(',') => Some(Command::Start(height, width)),
            _ => None,
        },
        "RECTSTART" => cell.map(|Cell(width, height)| Command::Start(width, height)),
        "RESTART" => bare(Command::Restart),
        "INFO" => {
            let (key, value) = split_word(rest);
            Some(Command::Info(key.to_ascii_lowercase(), value.to_owned()))
        }
        "BEGIN" => bare(Command::Begin),
        "TURN" => cell.map(Command::Turn),
        "PLAY" => cell.map(Command::Play),
        "TAKEBACK" => cell.map(Command::TakeBack),
        "BOARD" => list(AfterList::SetUp(Board::Move)),
        "YXBOARD" => list(AfterList::SetUp(Board::Wait)),
        "SWAP2BOARD" => list(AfterList::SetUp(Board::Swap2)),
        "YXNBEST" => count.map(Command::Best),
        "YXBALANCEONE" => one.map(|bias| Command::Balance(1, bias)),
        "YXBALANCETWO" => one.map(|bias| Command::Balance(2, bias)),
        "YXSHOWFORBID" => bare(Command::ShowForbidden),
        "YXSHOWINFO" => bare(Command::ShowInfo),
        "YXHASHCLEAR" => bare(Command::ClearHash),
        "YXSEARCHDEFEND" => bare(Command::Best(usize::MAX)),
        "YXBLOCK" => list(AfterList::Block),
        "YXBLOCKUNDO" => list(AfterList::Unblock),
        "YXBLOCKRESET" => bare(Command::UnblockAll),
        "YXSWAP2STEP1" => bare(Command::Step(Step::Swap2(1))),
        "YXSWAP2STEP2" => bare(Command::Step(Step::Swap2(2))),
        "YXSWAP2STEP3" => bare(Command::Step(Step::Swap2(3))),
        "YXSOOSORVSTEP1" => bare(Command::Step(Step::Soosyrv(1, 0))),
        "YXSOOSORVSTEP2" => bare(soosyrv(2, 0)),
        "YXSOOSORVSTEP3" => bare(soosyrv(3, 0)),
        "YXSOOSORVSTEP4" => count.map(|count| soosyrv(4, count)),
        "YXSOOSORVSTEP5" => count.map(|count| soosyrv(5, count)),
        "YXSOOSORVSTEP6" => bare(soosyrv(6, 0)),
        "YXEDITTEXTDATABASE" if rest.starts_with('"') => Some(Command::Other(Tail::TextAndStones)),
        "YXBLOCKPATH" | "YXBLOCKPATHUNDO" => Some(Command::Other(Tail::Stones)),
        name if WITH_STONES.iter().any(|start| name.starts_with(start)) => {
            Some(Command::Other(Tail::Stones))
        }
        name if WITH_PATH.contains(&name) => Some(Command::Other(Tail::Path)),
        _ => Some(Command::Other(Tail::Nothing)),
    };
    Ok(command.ok_or_else(|| format!("{name} cannot take {}", quoted(rest)))?)
}
