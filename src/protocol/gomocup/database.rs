//! Yixin-Board's commands for a database of positions.

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::Session;
use super::command::{Cell, Request, integers, split_word};
use crate::db::{Added, Batch, Claim, DATABASE, Database, DbError, Entry, Key, outcome_of, yixin};
use crate::engine::{Kept, MAX_LEVEL, Setting, proof};
use crate::files::{self, Destination, Kind};
use crate::notation::{Collection, csv_row, printable, quoted, rules_name, vertices};
use crate::protocol::reply::Failure;
use crate::rules::{Color, Point, Position};

/// In the working folder, where no other is named.
const DEFAULT_FILE: &str = "inarow.db";
const CSV_HEAD: &str = "index,key,label,value,depth,bound,text\r\n";
const CSV: Kind = Kind {
    name: "a table of positions",
    ending: Some("csv"),
    holds: |path| files::head(path).starts_with(CSV_HEAD.as_bytes()),
};

#[derive(Default)]
pub(super) struct Access {
    pub(super) is_read_only: bool,
    /// The file that `usedatabase 0` has closed.
    closed: Option<PathBuf>,
}

/// Which children `yxdeletedatabaseall` removes, and whether it looks below the others.
fn filter(text: &str) -> Option<(impl Fn(Claim) -> bool + use<>, bool)> {
    let text = text.to_ascii_lowercase();
    let (word, number) = split_word(&text);
    let (name, most) = (
        word.trim_end_matches("recursive").to_owned(),
        number.parse().ok(),
    );
    let is_recursive = name != word;
    let test = move |claim: Claim| {
        let is_decided = b"wl".contains(&claim.label);
        Some(match name.as_str() {
            "" => true,
            "w" | "l" => name.as_bytes() == [claim.label],
            "wl" => is_decided,
            "nonwl" => !is_decided,
            "wlnostep" => is_decided && claim.plies().is_none(),
            "wlinstep" => (1..=most?).contains(&claim.plies().unwrap_or(0)),
            _ => return None,
        })
    };
    test(Claim::NONE)?;
    Some((move |claim| test(claim) == Some(true), is_recursive))
}

/// What is shown on each point: a record, whether it has a comment, and a label. A stone with no
/// value of its own has the one that the position's search gave it.
fn points(batch: Batch, position: &Position) -> Result<Vec<(Point, Claim, bool, String)>, DbError> {
    let (key, mover) = (Key::of(position), position.to_move());
    let (mut labels, mut searched) = (HashMap::new(), HashMap::new());
    for (point, text) in batch.entry(&key)?.unwrap_or_default().labels {
        labels.insert(
            key.to_shown(point)
                .and_then(|point| outcome_of(position, point)),
            text,
        );
    }
    if let Some(kept) = Kept::load(batch, position)? {
        for one in kept
            .analysis
            .candidates
            .iter()
            .filter(|one| kept.trusts(one))
        {
            let mut proved = one.verdict.map(|verdict| proof(verdict, mover));
            // The stone itself is one of the winner's turns.
            proved
                .iter_mut()
                .filter(|proved| proved.winner == Some(mover))
                .for_each(|proved| proved.turns -= 1);
            let claim = Claim::of(1.0 - one.win_rate, one.visits, proved, !mover);
            searched.insert(outcome_of(position, one.point), claim);
        }
    }
    let entries = batch.children(position)?.into_iter();
    let mut entries: HashMap<_, _> = entries.map(|(point, _, entry)| (point, entry)).collect();
    let shown = |point| {
        let (entry, outcome) = (entries.remove(&Some(point)), outcome_of(position, point));
        let own = entry.as_ref().map(|entry| entry.shown(!mover));
        let claim = own
            .filter(|&own| own != Claim::NONE)
            .or(searched.get(&outcome).copied());
        let label = labels.get(&outcome).cloned();
        let claim = claim.or((entry.is_some() || label.is_some()).then_some(Claim::NONE))?;
        let has_comment = entry.is_some_and(|entry| !entry.comments.is_empty());
        Some((point, claim, has_comment, label.unwrap_or_default()))
    };
    Ok(position.legal_points().filter_map(shown).collect())
}

impl Session<'_, '_> {
    fn open_path(&self) -> Option<PathBuf> {
        let database = self.engine.options().database.as_ref();
        database.map(|database| database.lock().path().to_owned())
    }

    pub(super) fn switch_database(&mut self, is_on: bool) -> Result<(), Failure> {
        let path = self.open_path().or(self.database.closed.take());
        self.database.closed.clone_from(&path);
        let path = is_on.then(|| path.unwrap_or(DEFAULT_FILE.into()));
        Ok(self.engine.apply(Setting::Db(path))?)
    }

    /// This GUI's analysis is a search for a move.
    pub(super) fn keeps_searches(&self) -> bool {
        self.is_yixin && !self.database.is_read_only && self.engine.options().level() == MAX_LEVEL
    }

    fn with_database<T>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let database = self.engine.options().database.as_ref();
        work(&database.ok_or("no database is in use")?.lock())
    }

    fn read<T>(&self, work: impl FnOnce(Batch) -> Result<T, DbError>) -> Result<T, Failure> {
        self.with_database(|database| Ok(database.read(work)?))
    }

    fn write(&self, work: impl FnOnce(Batch) -> Result<(), DbError>) -> Result<(), Failure> {
        self.with_database(|database| Ok(database.write(work)?))
    }

    fn edit(&self, work: impl FnOnce(Batch) -> Result<(), DbError>) -> Result<(), Failure> {
        match self.database.is_read_only {
            true => Err("the database is set to read-only".into()),
            false => self.write(work),
        }
    }

    /// After these stones and passes, the first of them Black's.
    fn position_after(&self, moves: &[Option<Point>]) -> Result<Position, Failure> {
        let colored = moves.iter().zip(Color::BOTH.into_iter().cycle());
        let stones = Vec::from_iter(colored.filter_map(|(&point, color)| Some((color, point?))));
        let mut position = Position::setup(self.rules(), &stones)?;
        position.hand_over(Color::BOTH[moves.len() % 2], 1);
        Ok(position)
    }

    /// Returns `false` if the request is none of the database's, or a query while there is none.
    pub(super) fn use_database(&mut self, request: Request) -> Result<bool, Failure> {
        let Request { name, text, stones } = request;
        if name.starts_with("YXQUERY") && self.open_path().is_none() {
            return Ok(false);
        }
        let moves = stones?.into_iter().map(|cell| cell.point(&self.rules()));
        let position = self.position_after(&moves.collect::<Result<Vec<_>, _>>()?)?;
        let (key, path) = (Key::of(&position), Path::new(&text));
        let unfit = || format!("{name} cannot take {}", quoted(&text));
        match name.as_str() {
            "YXQUERYDATABASEALL" => self.send_points(&position)?,
            "YXQUERYDATABASEALLT" => {
                self.send_points(&position)?;
                self.send_text(&key)?;
            }
            "YXQUERYDATABASEONE" => self.send_one(&position)?,
            "YXQUERYDATABASETEXT" => self.send_text(&key)?,
            "YXEDITTEXTDATABASE" => self.edit(|batch| batch.set_comment(&key, &text))?,
            "YXEDITLABELDATABASE" => {
                let (cell, label) = split_word(&text);
                let [x, y] = integers(cell).try_into().map_err(|_| unfit())?;
                let point = Cell(x, y).point(&self.rules())?.ok_or_else(unfit)?;
                self.edit(|batch| batch.set_label(&position, point, label))?;
            }
            "YXEDITTVDDATABASE" => {
                let numbers = text.split_whitespace().map(|word| word.parse().ok());
                let numbers = numbers.collect::<Option<Vec<i16>>>().unwrap_or_default();
                self.edit_claim(&key, numbers.try_into().map_err(|_| unfit())?)?;
                self.send_one(&position)?;
            }
            "YXDELETEDATABASEONE" => self.edit(|batch| batch.remove(&position))?,
            "YXDELETEDATABASEALL" => {
                let (test, is_recursive) = filter(&text).ok_or_else(unfit)?;
                let doomed = |child: &Position, entry: &Entry| test(entry.shown(child.to_move()));
                self.edit(|batch| batch.remove_below(&position, doomed, is_recursive))?;
                self.send_points(&position)?;
            }
            "YXSETDATABASE" if !(DATABASE.holds)(path) && (yixin::FILE.holds)(path) => {
                return Err(
                    format!("{text} is in Yixin's format: merge it into an open database").into(),
                );
            }
            "YXSETDATABASE" => self.engine.apply(Setting::Db(Some(path.into())))?,
            "YXSAVEDATABASE" => self
                .link
                .send("MESSAGE every change is saved as it is made"),
            "YXDBMERGE" | "YXLIBTODB" => self.import(path)?,
            "YXDBSPLIT" => self.split(path)?,
            "YXDBTOTXT" | "YXDBTOTXTALL" => self.write_table(path, name.ends_with("ALL"))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn send_points(&mut self, position: &Position) -> Result<(), Failure> {
        let points = self.read(|batch| points(batch, position))?;
        self.link.send("MESSAGE DATABASE REFRESH");
        for (point, claim, has_comment, label) in points {
            let packed = claim
                .tag()
                .bytes()
                .map(i32::from)
                .reduce(|tag, byte| tag << 8 | byte);
            self.link.send(format_args!(
                "MESSAGE DATABASE {} {} {} {} {} {} {}",
                Cell::of(Some(point), position.rules()).spaced(),
                packed.unwrap_or(-1),
                claim.value,
                claim.depth(),
                claim.bound(),
                u8::from(has_comment),
                printable(&label).replace(' ', "_"),
            ));
        }
        self.link.send("MESSAGE DATABASE DONE");
        Ok(())
    }

    fn send_one(&mut self, position: &Position) -> Result<(), Failure> {
        let entry = self.read(|batch| batch.entry(&Key::of(position)))?;
        let fields = entry.map_or("0 0 0 0".to_owned(), |entry| {
            let claim = entry.shown(position.to_move());
            let (label, depth, bound) = (claim.label as i8, claim.depth(), claim.bound());
            format!("{label} {} {depth} {bound} {}", claim.value, claim.tag())
        });
        self.link
            .send(format_args!("MESSAGE DATABASE ONE {fields}"));
        Ok(())
    }

    fn send_text(&mut self, key: &Key) -> Result<(), Failure> {
        let entry = self.read(|batch| batch.entry(key))?.unwrap_or_default();
        let text = entry
            .comments
            .join("\n\n")
            .replace('\\', "\\\\")
            .replace('"', "\\\"");
        self.link
            .send(format_args!("MESSAGE DATABASE TEXT \"{text}\""));
        Ok(())
    }

    /// The bits of `mask` say which of the others count.
    fn edit_claim(&self, key: &Key, [mask, label, value, depth]: [i16; 4]) -> Result<(), Failure> {
        let depth = i8::try_from(depth).map_err(|_| "a depth is from -128 to 127")?;
        self.edit(|batch| {
            let old = batch.entry(key)?.and_then(|entry| entry.claim);
            let mut claim = old.unwrap_or(Claim::NONE);
            if mask & 1 != 0 {
                claim.label = (label as u8).to_ascii_lowercase();
            }
            if mask & 2 != 0 {
                claim.value = value;
            }
            if mask & 4 != 0 {
                claim.set_depth(depth);
            }
            batch.set_claim(key, claim)
        })
    }

    /// Takes in a database of ours or Yixin's, or a record file.
    fn import(&mut self, path: &Path) -> Result<(), Failure> {
        let (mut added, charset) = (Added::default(), self.engine.options().charset());
        let named = |error: &dyn std::fmt::Display| {
            DbError::Refused(format!("{}: {error}", path.display()))
        };
        if (DATABASE.holds)(path) {
            let other = Database::open(path)?;
            self.write(|batch| {
                other
                    .read(|other| batch.merge(other, &mut added))
                    .map_err(|error| named(&error))
            })?;
        } else if yixin::is_likely(path) {
            let file = files::open(path).map_err(|error| named(&error))?;
            self.write(|batch| {
                yixin::import(batch, file, charset, &mut added).map_err(|error| named(&error))
            })?;
        } else {
            let file = Collection::open_in(path, charset)?;
            let mut trees = file.book_trees(self.rules());
            self.write(|batch| {
                batch.adding_games(|| {
                    trees.try_for_each(|tree| {
                        batch.add_tree(&tree.map_err(|error| named(&error))?, &mut added)
                    })
                })
            })?;
        }
        self.link.send(format_args!("MESSAGE {added}"));
        Ok(())
    }

    fn split(&mut self, path: &Path) -> Result<(), Failure> {
        let moves = Vec::from_iter(self.history.iter().map(|played| played.point));
        let line = (0..=moves.len()).map(|count| self.position_after(&moves[..count]));
        let line = line.collect::<Result<_, _>>()?;
        let mut guard = self.engine.options().guard().reading(self.open_path());
        let other = Database::open_or_create(&guard.resumed(&Destination::new(path), DATABASE)?)?;
        self.with_database(|database| {
            Ok(database.read(|batch| Ok(other.write(|other| batch.copy_line(line, other))))??)
        })
    }

    /// The entries of the present rules or, with `is_all`, of any.
    fn write_table(&mut self, path: &Path, is_all: bool) -> Result<(), Failure> {
        let mut guard = self.engine.options().guard().reading(self.open_path());
        let (path, rules) = (guard.file(&Destination::new(path), CSV)?, self.rules());
        self.read(|batch| {
            files::replace_with(&path, |file| {
                let (mut file, mut index) = (BufWriter::new(file), 0);
                file.write_all(CSV_HEAD.as_bytes())?;
                batch.each_entry((!is_all).then_some(&rules), |position, entry| {
                    let [black, white] =
                        Color::BOTH.map(|color| vertices(position.stones(color).iter()));
                    let key = format!("{}; {black}; {white}", rules_name(position.rules()));
                    let (claim, text) =
                        (entry.shown(position.to_move()), entry.comments.join("\n\n"));
                    index += 1;
                    let row = csv_row(&[
                        &index,
                        &key,
                        &claim.tag(),
                        &claim.value,
                        &claim.depth(),
                        &claim.bound(),
                        &text,
                    ]);
                    Ok(file.write_all(row.as_bytes())?)
                })?;
                Ok(file.flush()?)
            })
        })
    }
}
