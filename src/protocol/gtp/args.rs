//! Typed arguments, read one word at a time.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::framing::{MAX_NUMBER, first_word};
use super::session::{illegal, unacceptable};
use crate::engine::{TimeControl, seconds, whole};
use crate::notation::{Shape, parse_color, parse_move, parse_vertex, quoted};
use crate::protocol::reply::Failure;
use crate::rules::{Color, Move, Point};

pub(super) type Parsed<T> = Result<T, Failure>;

/// What a node shows on a point.
pub(super) enum Marking {
    Shape(Shape),
    Label(String),
}

/// Whose form an analysis line has.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Leela,
    Kata,
}

/// How to stream analysis.
pub(super) struct Stream {
    pub(super) dialect: Dialect,
    /// Whose win rate to give; by default that of the colour to play.
    pub(super) color: Option<Color>,
    pub(super) interval: Duration,
    /// The most candidates in a line.
    pub(super) most: usize,
    /// How many of them were asked for, and so must be searched.
    pub(super) asked: usize,
    pub(super) nodes: Option<u64>,
    pub(super) restrictions: Vec<Restriction>,
}

#[derive(Clone, Copy)]
pub(super) enum Restricts {
    Allow,
    Avoid,
    Bar,
}

/// An `allow`, an `avoid` or a `bar`.
pub(super) struct Restriction {
    pub(super) kind: Restricts,
    /// Whose next stone it is about.
    pub(super) color: Color,
    pub(super) points: Vec<Point>,
}

/// The words of a command that are still unread.
pub(super) struct Args<'a> {
    pub(super) rest: &'a str,
    /// The digits before the command, if any.
    pub(super) id: &'a str,
    pub(super) name: &'static str,
    pub(super) usage: &'static str,
}

impl<'a> Args<'a> {
    fn peek(&self) -> Option<&'a str> {
        first_word(self.rest).map(|(_, word)| word)
    }

    pub(super) fn misuse(&self, cause: &str) -> Failure {
        let usage = format!("{} {}", self.name, self.usage);
        format!("{cause}; usage: {}", usage.trim_end()).into()
    }

    /// Fails if a word is left.
    pub(super) fn finish(&self) -> Parsed<()> {
        let surplus = |word| self.misuse(&format!("surplus argument {}", quoted(word)));
        self.peek().map(surplus).map_or(Ok(()), Err)
    }

    pub(super) fn word(&mut self) -> Parsed<&'a str> {
        let (rest, word) = first_word(self.rest).ok_or_else(|| self.misuse("missing argument"))?;
        self.rest = rest;
        Ok(word)
    }

    /// One word or, between double quotes, several.
    pub(super) fn path(&mut self) -> Parsed<String> {
        let Some(inside) = self.rest.trim_start().strip_prefix('"') else {
            return self.word().map(str::to_owned);
        };
        let (path, rest) = inside.split_once('"').ok_or("missing closing quote")?;
        self.rest = rest;
        Ok(path.to_owned())
    }

    /// Reads one more argument if a word is left.
    pub(super) fn optional<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.peek().map(|_| read(self)).transpose()
    }

    /// Reads all the words that are left, which may be none.
    pub(super) fn any<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        std::iter::from_fn(|| self.optional(read).transpose()).collect()
    }

    /// Reads all the words that are left, as one item or more.
    pub(super) fn several<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![read(self)?];
        items.extend(self.any(read)?);
        Ok(items)
    }

    /// Any text, as its UTF-8 in base64.
    pub(super) fn encoded_text(&mut self) -> Parsed<String> {
        let bytes = BASE64_STANDARD.decode(self.word()?).ok();
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        text.ok_or_else(|| self.misuse("the text is not UTF-8 in base64"))
    }

    pub(super) fn marking(&mut self) -> Parsed<Marking> {
        let word = self.word()?;
        match word.parse().ok() {
            Some(shape) => Ok(Marking::Shape(shape)),
            None if word == "label" => self.encoded_text().map(Marking::Label),
            None => Err(self.misuse(&format!("unknown mark {}", quoted(word)))),
        }
    }

    pub(super) fn color(&mut self) -> Parsed<Color> {
        let word = self.word()?;
        let unknown = || format!("invalid color {}: use black or white", quoted(word)).into();
        parse_color(word).ok_or_else(unknown)
    }

    pub(super) fn vertex(&mut self) -> Parsed<Point> {
        parse_vertex(self.word()?).map_err(illegal)
    }

    pub(super) fn stone(&mut self) -> Parsed<(Color, Point)> {
        Ok((self.color()?, self.vertex()?))
    }

    /// Reads the next word if it is this one.
    pub(super) fn takes(&mut self, keyword: &str) -> bool {
        self.peek()
            .is_some_and(|word| word.eq_ignore_ascii_case(keyword))
            && self.word().is_ok()
    }

    /// Stones, or none for `pass`.
    pub(super) fn turn(&mut self) -> Parsed<Vec<Point>> {
        match self.takes("pass") {
            true => Ok(Vec::new()),
            false => self.several(Args::vertex),
        }
    }

    /// A colour and one stone or `pass`.
    pub(super) fn single_move(&mut self) -> Parsed<Move> {
        let color = self.color()?;
        let point = (!self.takes("pass")).then(|| self.vertex()).transpose()?;
        Ok(Move { color, point })
    }

    pub(super) fn count(&mut self) -> Parsed<u32> {
        Ok(whole(self.word()?, 0..=MAX_NUMBER)? as u32)
    }

    pub(super) fn index(&mut self) -> Parsed<usize> {
        self.count().map(|count| count as usize)
    }

    pub(super) fn nodes(&mut self) -> Parsed<u64> {
        Ok(whole(self.word()?, 1..=u64::MAX)?)
    }

    /// The count that may stand before `game G`.
    pub(super) fn move_number(&mut self) -> Parsed<Option<u32>> {
        let is_count = self
            .peek()
            .is_some_and(|word| !word.eq_ignore_ascii_case("game"));
        is_count.then(|| self.count()).transpose()
    }

    /// `game G`, if it is there.
    pub(super) fn game_number(&mut self) -> Parsed<Option<usize>> {
        self.takes("game").then(|| self.index()).transpose()
    }

    pub(super) fn seconds(&mut self) -> Parsed<Duration> {
        Ok(seconds(self.word()?, 0.0..=MAX_NUMBER as f64)?)
    }

    pub(super) fn side(&mut self) -> Parsed<usize> {
        let side = whole(self.word()?, 3..=Point::MAX_SIDE as u64);
        Ok(side.map_err(unacceptable)? as usize)
    }

    pub(super) fn komi(&mut self) -> Parsed<f64> {
        let word = self.word()?;
        match word.parse::<f64>() {
            Ok(komi) if komi.is_finite() => Ok(komi),
            _ => Err(format!("{} is not a number", quoted(word)).into()),
        }
    }

    /// `MAIN PERIOD STONES`, as `time_settings` means them.
    pub(super) fn canadian(&mut self) -> Parsed<TimeControl> {
        let (main, period, stones) = (self.seconds()?, self.seconds()?, self.count()?);
        Ok(overtime(main, period, stones))
    }

    /// A time system's name and its numbers.
    pub(super) fn time_system(&mut self) -> Parsed<TimeControl> {
        Ok(match self.word()?.to_ascii_lowercase().as_str() {
            "none" => TimeControl::Unlimited,
            "absolute" => overtime(self.seconds()?, Duration::ZERO, 0),
            "canadian" => self.canadian()?,
            "byoyomi" => {
                // Spare periods are never spent, so one period for each move describes it.
                let (main, period, periods) = (self.seconds()?, self.seconds()?, self.count()?);
                overtime(main, period * periods.min(1), 1)
            }
            "fischer" => TimeControl::Fischer {
                main: self.seconds()?,
                increment: self.seconds()?,
            },
            other => return Err(self.misuse(&format!("unknown time system {}", quoted(other)))),
        })
    }

    /// `COLOR V,V,... DEPTH`. The depth is read and not used: only the next stone can be barred.
    fn restriction(&mut self, kind: Restricts) -> Parsed<Restriction> {
        let (color, mut points) = (self.color()?, Vec::new());
        let is_stone = |word: &&str| !word.is_empty() && !word.eq_ignore_ascii_case("resign");
        for word in self.word()?.split(',').filter(is_stone) {
            points.extend(parse_move(word)?);
        }
        if !matches!(kind, Restricts::Bar) {
            whole(self.word()?, 1..=MAX_NUMBER)?;
        }
        Ok(Restriction {
            kind,
            color,
            points,
        })
    }

    /// `[COLOR] [INTERVAL] [KEY VALUE]...`, as Leela Zero and KataGo take them.
    pub(super) fn stream(&mut self, dialect: Dialect) -> Parsed<Stream> {
        let mut stream = Stream {
            dialect,
            color: self.peek().and_then(parse_color),
            interval: Duration::from_secs(1),
            most: 20,
            asked: 0,
            nodes: None,
            restrictions: Vec::new(),
        };
        if stream.color.is_some() {
            self.word()?;
        }
        let centiseconds = |count: u32| Duration::from_millis(10) * count.max(1);
        if self
            .peek()
            .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        {
            stream.interval = centiseconds(self.count()?);
        }
        while let Some(key) = self.optional(Args::word)? {
            match key {
                "interval" => stream.interval = centiseconds(self.count()?),
                "maxmoves" => {
                    stream.most = self.count()?.max(1) as usize;
                    stream.asked = stream.most;
                }
                "minmoves" => {
                    stream.asked = stream.asked.max(self.count()? as usize);
                    stream.most = stream.most.max(stream.asked);
                }
                "nodes" => stream.nodes = Some(self.nodes()?),
                "allow" => stream
                    .restrictions
                    .push(self.restriction(Restricts::Allow)?),
                "avoid" => stream
                    .restrictions
                    .push(self.restriction(Restricts::Avoid)?),
                "bar" => stream.restrictions.push(self.restriction(Restricts::Bar)?),
                // Go GUIs ask for these by default, and work without them.
                "ownership"
                | "ownershipStdev"
                | "movesOwnership"
                | "movesOwnershipStdev"
                | "pvVisits"
                | "pvEdgeVisits"
                | "rootInfo"
                | "noResultValue" => {
                    let value = self.word()?.parse::<bool>();
                    value.map_err(|_| format!("{key} takes true or false"))?;
                }
                _ => return Err(self.misuse(&format!("unknown argument {}", quoted(key)))),
            }
        }
        Ok(stream)
    }
}

fn overtime(main: Duration, period: Duration, stones: u32) -> TimeControl {
    match (period, stones) {
        (Duration::ZERO, _) => TimeControl::Fischer {
            main,
            increment: Duration::ZERO,
        },
        (_, 0) => TimeControl::Unlimited,
        _ => TimeControl::Canadian {
            main,
            period,
            stones,
        },
    }
}
