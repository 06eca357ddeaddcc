//! The `.db` file of Yixin and Rapfi: a map from position to record, plain or in one LZ4 frame.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use lz4_flex::frame::{FrameDecoder, FrameEncoder};

use super::entries::{Claim, Entry, Proof};
use super::key::Key;
use super::store::{Batch, DbError};
use super::trees::Added;
use crate::files::{self, Kind};
use crate::notation::{Charset, decode_text, rules_name};
use crate::rules::{Color, Point, Position, Rules, Symmetry, WinRule};

const LZ4: &[u8] = b"\x04\x22\x4d\x18";
/// It has no signature, so only a packed one is known for certain.
pub(crate) const FILE: Kind = Kind {
    name: "a database of Yixin's",
    ending: Some("db"),
    holds: |path| {
        let head = files::head(path);
        head.starts_with(LZ4) || head.get(4..9) == Some(&[3, 0, 0, 0, 0])
    },
};
const WIN_RULES: [WinRule; 3] = [WinRule::Overline, WinRule::Exact, WinRule::Renju];
const MAX_SIDE: usize = 22;
const UTF_8: &str = r#"charset="UTF-8""#;
/// Starts a text that has labels on points, which end at [`LABELS_END`].
const LABELS: &str = "@BTXT@";
const LABELS_END: char = '\x08';
const NO_RESULT: u8 = 0xff;
/// The value of a win in no moves, and the most that an estimate has.
const MATE: i32 = 30_000;
const MAX_ESTIMATE: f32 = 6000.0;
const MAX_PLIES: i32 = 500;
/// A value is this many times the log of the odds.
const SCALE: f32 = 200.0;
const EXACT: i16 = 3;

/// Whether a file that is not ours should be read as one.
pub(crate) fn is_likely(path: &Path) -> bool {
    (FILE.holds)(path)
        || path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("db"))
}

impl Entry {
    /// As one of Yixin's records. Our proof comes first, then another's result or mark, then the
    /// deeper estimate.
    pub(crate) fn shown(&self, mover: Color) -> Claim {
        let finding = self.finding.as_ref();
        let own = finding.map(|found| Claim::of(found.winrate, found.nodes, found.proof, mover));
        let rank = |claim: &Claim| match claim.label {
            NO_RESULT => claim.depth_and_bound,
            _ => i16::MAX,
        };
        let best = [self.claim, own].into_iter().flatten().max_by_key(rank);
        best.unwrap_or(Claim::NONE)
    }
}

impl Claim {
    pub(crate) const NONE: Claim = Claim {
        label: NO_RESULT,
        value: 0,
        depth_and_bound: 0,
    };

    pub(crate) fn depth(self) -> i16 {
        self.depth_and_bound >> 2
    }

    pub(crate) fn bound(self) -> i16 {
        self.depth_and_bound & 3
    }

    /// With an exact value.
    pub(crate) fn set_depth(&mut self, depth: i8) {
        self.depth_and_bound = 4 * i16::from(depth) + EXACT;
    }

    /// The length of a win or loss, with the stone that led to it.
    pub(crate) fn plies(self) -> Option<i32> {
        let plies = MATE + 1 - i32::from(self.value).abs();
        (b"wl".contains(&self.label) && (1..=MAX_PLIES).contains(&plies)).then_some(plies)
    }

    /// The mover's, in percent.
    fn rate(self) -> Option<f32> {
        (self.bound() == EXACT).then(|| 100.0 / (1.0 + (-f32::from(self.value) / SCALE).exp()))
    }

    /// What Yixin-Board draws on the point that leads to it: up to four ASCII characters.
    pub(crate) fn tag(self) -> String {
        let label = char::from(self.label);
        match (label, self.plies(), self.rate()) {
            (_, Some(plies), _) => format!("{label}{plies}"),
            ('w' | 'l', ..) => format!("{label}*"),
            ('!'..='~', ..) => label.to_string(),
            (.., Some(rate)) => format!("{:.0}%", (100.0 - rate).min(99.0)),
            _ => String::new(),
        }
    }

    /// What it says of a position in which `mover` is to play, if anything.
    pub(super) fn words(self, mover: Color) -> Option<String> {
        match self.label {
            b'w' => Some(format!("{} wins", !mover)),
            b'l' => Some(format!("{mover} wins")),
            b'd' => Some("a draw".to_owned()),
            _ => self.rate().map(|rate| format!("{mover} {rate:.0}%")),
        }
    }

    /// A label speaks for the side that has just moved, and a value for `mover`.
    pub(crate) fn of(winrate: f32, nodes: u64, proof: Option<Proof>, mover: Color) -> Claim {
        let estimate = SCALE * (winrate / (1.0 - winrate)).ln();
        let (label, value) = match proof {
            None => (
                NO_RESULT,
                estimate.clamp(-MAX_ESTIMATE, MAX_ESTIMATE).round() as i32,
            ),
            Some(Proof { winner: None, .. }) => (b'd', 0),
            Some(Proof { winner, turns }) if winner == Some(mover) => {
                (b'l', MATE + 1 - 2 * turns.min(250) as i32)
            }
            Some(Proof { turns, .. }) => (b'w', 2 * turns.min(250) as i32 - MATE),
        };
        Claim {
            label,
            value: value as i16,
            // Each ply of alpha-beta takes about twice the nodes.
            depth_and_bound: 4 * nodes.max(1).ilog2() as i16 + EXACT,
        }
    }
}

fn refused(cause: impl Into<String>) -> DbError {
    DbError::Refused(cause.into())
}

/// Reads bytes whose count stands before them.
fn read_field(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 2];
    input.read_exact(&mut length)?;
    let mut bytes = vec![0; u16::from_le_bytes(length).into()];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn write_field(out: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&(bytes.len() as u16).to_le_bytes())?;
    out.write_all(bytes)
}

/// The position of a key. Black has the first half of its stones, and a pass is the point 255,255.
fn position_of(key: &[u8]) -> Option<Position> {
    let (&[rule, width, height], stones) = key.split_first_chunk()?;
    let rules = Rules::new(width.into(), height.into(), 5, 1, 1).ok()?;
    let rules = rules
        .with_win_rule(*WIN_RULES.get(usize::from(rule))?)
        .ok()?;
    let (cells, []) = stones.as_chunks::<2>() else {
        return None;
    };
    let placed = cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| **cell != [0xff; 2]);
    let stone = |(i, &[x, y]): (usize, &[u8; 2])| {
        Some((
            Color::BOTH[i / cells.len().div_ceil(2)],
            rules.point(x.into(), y.into())?,
        ))
    };
    let mut position =
        Position::setup(rules, &placed.map(stone).collect::<Option<Vec<_>>>()?).ok()?;
    position.hand_over(Color::BOTH[cells.len() % 2], 1);
    Some(position)
}

fn entry_of(record: &[u8], key: &Key, rules: &Rules, charset: Charset) -> Entry {
    let mut fixed = [0; 5];
    fixed[..record.len().min(5)].copy_from_slice(&record[..record.len().min(5)]);
    let text = decode_text(record.get(5..).unwrap_or_default(), charset);
    let (labels, comment) = match text.strip_prefix(LABELS) {
        Some(rest) => rest.split_once(LABELS_END).unwrap_or((rest, "")),
        None => ("", &text[..]),
    };
    let label = |line: &str| {
        let mut chars = line.chars();
        let [x, y] = [chars.next(), chars.next()].map(|digit| digit?.to_digit(36));
        Some((
            key.to_stored(rules.point(x? as usize, y? as usize)?),
            chars.as_str().to_owned(),
        ))
    };
    let claim = Claim {
        label: if b"WLD".contains(&fixed[0]) {
            fixed[0].to_ascii_lowercase()
        } else {
            fixed[0]
        },
        value: i16::from_le_bytes([fixed[1], fixed[2]]),
        depth_and_bound: i16::from_le_bytes([fixed[3], fixed[4]]),
    };
    Entry {
        finding: None,
        claim: Some(claim).filter(|claim| claim.label != 0),
        comments: vec![comment.replace(LABELS_END, "\n")],
        labels: labels.lines().filter_map(label).collect(),
    }
}

/// Adds each record of a file as a claim. `charset` is that of a file that names none.
pub(crate) fn import(
    batch: Batch,
    file: impl Read,
    mut charset: Charset,
    added: &mut Added,
) -> Result<(), DbError> {
    let mut file = BufReader::new(file);
    let input: &mut dyn Read = match file.fill_buf()?.starts_with(LZ4) {
        true => &mut FrameDecoder::new(file),
        false => &mut file,
    };
    let damaged = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => refused("it is cut short, or is not Yixin's format"),
        _ => refused(format!("it cannot be read: {error}")),
    };
    let mut count = [0; 4];
    input.read_exact(&mut count).map_err(damaged)?;
    for number in 1..=u32::from_le_bytes(count) {
        let key = read_field(input).map_err(damaged)?;
        if key.is_empty() {
            continue;
        }
        let record = read_field(input).map_err(damaged)?;
        if key == [0; 3] {
            let is_utf8 = record
                .windows(UTF_8.len())
                .any(|words| words == UTF_8.as_bytes());
            charset = is_utf8.then_some(encoding_rs::UTF_8).or(charset);
            continue;
        }
        let position = position_of(&key)
            .ok_or_else(|| refused(format!("its entry {number} is no position")))?;
        let key = Key::of(&position);
        added.entries +=
            u64::from(batch.add_entry(&key, &entry_of(&record, &key, position.rules(), charset))?);
    }
    match input.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err(refused(
            "it goes on after its last entry, or is not Yixin's format",
        )),
    }
}

/// The stones of the key, and the symmetries that give them. `None` if it needs a pass.
fn stones_of(position: &Position) -> Option<(Vec<u8>, Vec<Symmetry>)> {
    let (rules, count) = (position.rules(), position.stone_count());
    let is_plain = position.stones(Color::Black).len() == count.div_ceil(2)
        && position.to_move() == Color::BOTH[count % 2];
    let image = |symmetry: Symmetry| {
        let sorted = |color| {
            let points = position
                .stones(color)
                .iter()
                .map(|point| symmetry.apply(rules, point));
            let mut cells = Vec::from_iter(points.map(|point| [point.x() as u8, point.y() as u8]));
            cells.sort_unstable();
            cells.concat()
        };
        Color::BOTH.map(sorted).concat()
    };
    let least = Symmetry::all(rules)
        .map(image)
        .min()
        .filter(|_| is_plain && !position.just_passed())?;
    let giving = Symmetry::all(rules)
        .filter(|&symmetry| image(symmetry) == least)
        .collect();
    Some((least, giving))
}

fn record_of(position: &Position, entry: &Entry, symmetries: &[Symmetry]) -> Vec<u8> {
    let Claim {
        label,
        value,
        depth_and_bound,
    } = entry.shown(position.to_move());
    let line = |(point, text): &(Point, String)| {
        let images = symmetries
            .iter()
            .map(|symmetry| symmetry.apply(position.rules(), *point));
        let digit = |n: usize| {
            char::from_digit(n as u32, 36)
                .unwrap_or('0')
                .to_ascii_uppercase()
        };
        let at = images.fold(symmetries[0].apply(position.rules(), *point), Point::min);
        format!(
            "{}{}{}",
            digit(at.x()),
            digit(at.y()),
            text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
        )
    };
    let mut text = entry.comments.join("\n\n");
    if !entry.labels.is_empty() || text.starts_with(LABELS) {
        text = format!(
            "{LABELS}{}{LABELS_END}{text}",
            Vec::from_iter(entry.labels.iter().map(line)).join("\n")
        );
    }
    [
        &[label][..],
        &value.to_le_bytes(),
        &depth_and_bound.to_le_bytes(),
        text.as_bytes(),
    ]
    .concat()
}

/// Writes the entries of `rules`. Returns how many the format cannot hold: those after a pass or
/// a set-up with uneven counts, and those with over 64 KiB of text.
pub(crate) fn export(
    batch: Batch,
    rules: &Rules,
    out: impl Write,
    is_packed: bool,
) -> Result<u64, DbError> {
    let rule = WIN_RULES.iter().position(|&rule| rule == rules.win_rule());
    let fits = (rules.k(), rules.p(), rules.q()) == (5, 1, 1)
        && rules.width().max(rules.height()) <= MAX_SIDE;
    let unfit = || {
        refused(format!(
            "Yixin's format holds only Gomoku, standard Gomoku and Renju up to 22x22, not {}",
            rules_name(rules)
        ))
    };
    let head = [
        rule.filter(|_| fits).ok_or_else(unfit)?,
        rules.width(),
        rules.height(),
    ]
    .map(|n| n as u8);
    let (mut entries, mut left_out) = (vec![(vec![0; 3], [&[0; 5], UTF_8.as_bytes()].concat())], 0);
    batch.each_entry(Some(rules), |position, entry| {
        let pair = stones_of(&position).map(|(stones, images)| {
            (
                [&head, &stones[..]].concat(),
                record_of(&position, &entry, &images),
            )
        });
        match pair.filter(|(_, record)| record.len() <= usize::from(u16::MAX)) {
            Some(pair) => entries.push(pair),
            None => left_out += 1,
        }
        Ok(())
    })?;
    entries.sort_unstable_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    let write = |out: &mut dyn Write| {
        out.write_all(&(entries.len() as u32).to_le_bytes())?;
        let mut fields = entries.iter().flat_map(|(key, record)| [key, record]);
        fields.try_for_each(|field| write_field(out, field))?;
        out.flush()
    };
    if is_packed {
        let mut frame = FrameEncoder::new(out);
        write(&mut frame)?;
        frame.finish().map_err(io::Error::from)?;
    } else {
        write(&mut io::BufWriter::new(out))?;
    }
    Ok(left_out)
}
