//! Games, and the index from a position to those that reached it.
//!
//! Whole positions would take twenty times the room of the games. So the index has a *slot* for
//! each, found by its hash, which names the first game and ply that reached it. That game is
//! replayed to see that it is the position sought; if it is another, the next slot is tried.

use rusqlite::{Row, params};
use serde::Serialize;

use super::key::{Hashes, RULES_BYTES, decode, encode, image, position_of, rules_bytes, turn_byte};
use super::store::{Batch, DbError};
use crate::notation::{GameResult, GameTree, RecordInfo};
use crate::rules::{Color, Game, Move, OpeningRule, Position, Rules, Symmetry, zobrist};

/// The most games that are listed for a position.
const EXAMPLES: u32 = 12;
/// Games mostly meet within so many moves. Those are sorted along with their slots, since looking
/// each game up again would read the file at random.
const OPENING_PLIES: u32 = 16;
const COLUMNS: &str = "start, moves, black, white, result, event, date, opening_rule";
/// The games of the slot ?1 after its first.
const VISITS: &str = "SELECT game FROM visits WHERE slot = ?1";

/// The games among ?2 and `visits` that a [`Filter`] of ?3 to ?6 admits.
fn from_admitted(visits: &str) -> String {
    format!(
        "FROM games WHERE id IN (SELECT ?2 UNION ALL {visits})
        AND (?3 IS NULL OR ?3 = black COLLATE NOCASE OR ?3 = white COLLATE NOCASE)
        AND (?4 IS NULL OR year >= ?4) AND (?5 IS NULL OR year <= ?5) AND (?6 IS NULL OR opening_rule = ?6)"
    )
}

/// Which games count. The default is all.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Filter {
    pub(crate) player: Option<String>,
    /// The first and the last.
    pub(crate) years: [Option<u32>; 2],
    pub(crate) opening_rule: Option<OpeningRule>,
}

/// The games that reached a position. Some may have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Tally {
    pub(crate) games: u32,
    pub(crate) black_wins: u32,
    pub(crate) white_wins: u32,
    pub(crate) draws: u32,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Example {
    pub(crate) id: i64,
    pub(crate) black: String,
    pub(crate) white: String,
    pub(crate) result: Option<String>,
    pub(crate) event: String,
    pub(crate) date: String,
}

/// A position's place in the index.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    number: i64,
    first_game: i64,
    tally: Tally,
}

/// A position that waits to be indexed.
struct Pending {
    slot: i64,
    game: i64,
    ply: u32,
    outcome: u8,
    /// The game's start and its moves so far, while those are few.
    opening: Option<(Vec<u8>, Vec<u8>)>,
}

impl Pending {
    fn read(row: &Row) -> Result<Pending, DbError> {
        let (slot, game, ply, outcome, start, moves): (_, _, _, _, Option<_>, _) =
            row.try_into()?;
        Ok(Pending {
            slot,
            game,
            ply,
            outcome,
            opening: start.zip(moves),
        })
    }

    fn position(&self, batch: Batch) -> Result<Position, DbError> {
        match &self.opening {
            Some((start, moves)) => replay(start, moves, |_, _| {}).ok_or(DbError::Damaged),
            None => batch.position_in(self.game, self.ply),
        }
    }
}

/// A game as its row has it.
#[derive(PartialEq)]
pub(super) struct Stored {
    start: Vec<u8>,
    moves: Vec<u8>,
    info: RecordInfo,
    opening_rule: String,
}

impl Stored {
    pub(super) fn new(game: &Game, info: RecordInfo, opening_rule: OpeningRule) -> Stored {
        Stored {
            start: image(game.start(), Symmetry::IDENTITY),
            moves: game
                .moves()
                .flat_map(|played| encode(played.color, played.point))
                .collect(),
            info,
            opening_rule: opening_rule.to_string(),
        }
    }

    /// From a row of [`COLUMNS`].
    fn read(row: &Row) -> Result<Stored, DbError> {
        let result: Option<String> = row.get(4)?;
        let info = RecordInfo {
            black: row.get(2)?,
            white: row.get(3)?,
            result: result.as_deref().and_then(GameResult::parse),
            event: row.get(5)?,
            date: row.get(6)?,
            ..RecordInfo::default()
        };
        Ok(Stored {
            start: row.get(0)?,
            moves: row.get(1)?,
            info,
            opening_rule: row.get(7)?,
        })
    }

    /// 0 if Black won, 1 if White did, 2 for a draw, and else 3.
    fn outcome(&self) -> u8 {
        let known = |result: GameResult| result.winner().map_or(2, |winner| winner as u8);
        self.info.result.map_or(3, known)
    }

    /// The first four digits in a row of its date.
    fn year(&self) -> Option<u32> {
        let mut numbers = self.info.date.split(|c: char| !c.is_ascii_digit());
        numbers.find(|digits| digits.len() == 4 || digits.len() == 8)?[..4]
            .parse()
            .ok()
    }

    fn digest(&self) -> i64 {
        let RecordInfo {
            black, white, date, ..
        } = &self.info;
        let parts = [
            &self.start,
            &self.moves,
            black.as_bytes(),
            white.as_bytes(),
            date.as_bytes(),
        ];
        let mix = |digest, &byte: &u8| zobrist::scatter(digest ^ u64::from(byte));
        parts.into_iter().flatten().fold(0, mix) as i64
    }

    pub(super) fn tree(&self) -> Result<GameTree, DbError> {
        let start = position_of(&self.start).ok_or(DbError::Damaged)?;
        let mut game = Game::from(start);
        game.set_free_order(true);
        for &bytes in self.moves.as_chunks().0 {
            let (color, point) = decode(game.rules(), bytes).ok_or(DbError::Damaged)?;
            game.apply(Move { color, point })
                .map_err(|_| DbError::Damaged)?;
        }
        let mut tree = GameTree::from_game(&game, &self.info);
        tree.state_opening_rule(&self.opening_rule);
        Ok(tree)
    }
}

/// Plays stored `moves` from a stored `start`, and hands `visit` each move with its result.
fn replay(start: &[u8], moves: &[u8], mut visit: impl FnMut(Move, &Position)) -> Option<Position> {
    let mut position = position_of(start)?;
    for &bytes in moves.as_chunks().0 {
        let (color, point) = decode(position.rules(), bytes)?;
        if color != position.to_move() {
            position.start_turn(color);
        }
        position.apply(point).ok()?;
        visit(Move { color, point }, &position);
    }
    Some(position)
}

impl Batch<'_> {
    /// Runs `add`, and then indexes the games that it has added.
    pub(crate) fn adding_games<E: From<DbError>>(
        self,
        add: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        self.run("CREATE TEMP TABLE IF NOT EXISTS pending (slot INTEGER, game INTEGER, ply INTEGER, outcome INTEGER, start BLOB, moves BLOB)", [])?;
        add()?;
        // In the order of the slots, each page of the index is written once.
        let mut latest = None;
        self.each("SELECT * FROM pending ORDER BY slot", [], |row| {
            self.index(Pending::read(row)?, &mut latest)
        })?;
        Ok(self.run("DELETE FROM pending", []).map(drop)?)
    }

    /// Adds a game, within [`Batch::adding_games`], unless it is there. Returns whether it was new.
    pub(super) fn add_game(self, game: &Stored) -> Result<bool, DbError> {
        let (digest, info, outcome) = (game.digest(), &game.info, game.outcome());
        if self
            .all(
                &format!("SELECT {COLUMNS} FROM games WHERE digest = ?"),
                [digest],
                Stored::read,
            )?
            .contains(game)
        {
            return Ok(false);
        }
        let result = info.result.map(|result| result.to_string());
        self.run(
            &format!("INSERT INTO games ({COLUMNS}, digest, outcome, year) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
            params![game.start, game.moves, info.black, info.white, result, info.event, info.date, game.opening_rule, digest, outcome, game.year()],
        )?;
        let (id, start) = (
            self.0.last_insert_rowid(),
            position_of(&game.start).ok_or(DbError::Damaged)?,
        );
        self.note_rules(start.rules())?;
        let mut hashes = Hashes::of(&start);
        let mut slots = vec![hashes.slot(&start)];
        let visit = |played: Move, position: &Position| {
            hashes = hashes.with(position.rules(), played.color, played.point);
            slots.push(hashes.slot(position));
        };
        replay(&game.start, &game.moves, visit).ok_or(DbError::Damaged)?;
        let mut insert = self
            .0
            .prepare_cached("INSERT INTO pending VALUES (?, ?, ?, ?, ?, ?)")?;
        for (ply, slot) in (0_u32..).zip(slots) {
            let opening =
                (ply <= OPENING_PLIES).then(|| (&game.start, &game.moves[..2 * ply as usize]));
            let (start, moves) = opening.unzip();
            insert.execute(params![slot, id, ply, outcome, start, moves])?;
        }
        Ok(true)
    }

    /// `latest` is the last position that was given a new slot.
    fn index(self, mut pending: Pending, latest: &mut Option<Pending>) -> Result<(), DbError> {
        const INSERT: &str =
            "INSERT OR IGNORE INTO positions VALUES (?1, ?2, ?3, 1, ?4 = 0, ?4 = 1, ?4 = 2)";
        const COUNT: &str =
            "UPDATE positions SET games = games + 1, black_wins = black_wins + (?2 = 0),
            white_wins = white_wins + (?2 = 1), draws = draws + (?2 = 2) WHERE slot = ?1";
        let Pending {
            game, ply, outcome, ..
        } = pending;
        while self.run(INSERT, params![pending.slot, game, ply, outcome])? == 0 {
            let slot = pending.slot;
            let (first_game, first) = match latest.as_ref().filter(|latest| latest.slot == slot) {
                Some(latest) => (latest.game, latest.position(self)?),
                None => (self
                    .slot(slot)?
                    .map(|(held, first)| (held.first_game, first)))
                .ok_or(DbError::Damaged)?,
            };
            if is_image(&pending.position(self)?, &first) {
                if first_game != game
                    && self.run("INSERT OR IGNORE INTO visits VALUES (?, ?)", [slot, game])? > 0
                {
                    self.run(COUNT, params![slot, outcome])?;
                }
                return Ok(());
            }
            pending.slot = slot.wrapping_add(1);
        }
        *latest = Some(pending);
        Ok(())
    }

    fn position_in(self, game: i64, ply: u32) -> Result<Position, DbError> {
        let read = |row: &Row| {
            let (start, moves): (Vec<u8>, Vec<u8>) = row.try_into()?;
            let moves = moves.get(..2 * ply as usize);
            moves
                .and_then(|moves| replay(&start, moves, |_, _| {}))
                .ok_or(DbError::Damaged)
        };
        self.all("SELECT start, moves FROM games WHERE id = ?", [game], read)?
            .pop()
            .ok_or(DbError::Damaged)
    }

    /// What a slot holds, and its position.
    fn slot(self, number: i64) -> Result<Option<(Slot, Position)>, DbError> {
        let read = |row: &Row| {
            let (first_game, ply, games, black_wins, white_wins, draws) = row.try_into()?;
            let tally = Tally {
                games,
                black_wins,
                white_wins,
                draws,
            };
            Ok((
                Slot {
                    number,
                    first_game,
                    tally,
                },
                self.position_in(first_game, ply)?,
            ))
        };
        let sql =
            "SELECT game, ply, games, black_wins, white_wins, draws FROM positions WHERE slot = ?";
        Ok(self.all(sql, [number], read)?.pop())
    }

    /// The slot of `position`, whose stones have these `hashes`, if any game reached it.
    pub(super) fn find(self, position: &Position, hashes: Hashes) -> Result<Option<Slot>, DbError> {
        let mut number = hashes.slot(position);
        while let Some((slot, held)) = self.slot(number)? {
            if is_image(position, &held) {
                return Ok(Some(slot));
            }
            number = number.wrapping_add(1);
        }
        Ok(None)
    }

    fn admitted<T>(
        self,
        sql: &str,
        slot: Slot,
        filter: &Filter,
        read: impl FnMut(&Row) -> Result<T, DbError>,
    ) -> Result<Vec<T>, DbError> {
        let (rule, [since, until]) = (filter.opening_rule.map(OpeningRule::name), filter.years);
        self.all(
            sql,
            params![
                slot.number,
                slot.first_game,
                filter.player,
                since,
                until,
                rule
            ],
            read,
        )
    }

    pub(super) fn tally(self, slot: Slot, filter: &Filter) -> Result<Tally, DbError> {
        if *filter == Filter::default() {
            return Ok(slot.tally);
        }
        let games = from_admitted(VISITS);
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE outcome = 0), count(*) FILTER (WHERE outcome = 1), count(*) FILTER (WHERE outcome = 2) {games}"
        );
        let read = |row: &Row| {
            let (games, black_wins, white_wins, draws) = row.try_into()?;
            Ok(Tally {
                games,
                black_wins,
                white_wins,
                draws,
            })
        };
        Ok(self
            .admitted(&sql, slot, filter, read)?
            .pop()
            .unwrap_or_default())
    }

    /// The games that were added last.
    pub(super) fn examples(self, slot: Slot, filter: &Filter) -> Result<Vec<Example>, DbError> {
        let games = match *filter == Filter::default() {
            true => from_admitted(&format!(
                "SELECT * FROM ({VISITS} ORDER BY game DESC LIMIT {EXAMPLES})"
            )),
            false => from_admitted(VISITS),
        };
        let sql = format!(
            "SELECT id, black, white, result, event, date {games} ORDER BY id DESC LIMIT {EXAMPLES}"
        );
        self.admitted(&sql, slot, filter, |row| {
            let (id, black, white, result, event, date) = row.try_into()?;
            Ok(Example {
                id,
                black,
                white,
                result,
                event,
                date,
            })
        })
    }

    /// The game with this `id`, as a record.
    pub(crate) fn game(self, id: i64) -> Result<Option<GameTree>, DbError> {
        let games = self.all(
            &format!("SELECT {COLUMNS} FROM games WHERE id = ?"),
            [id],
            Stored::read,
        )?;
        games.first().map(Stored::tree).transpose()
    }

    /// Hands `visit` each game, or each of these rules, in the order in which they were added.
    pub(super) fn each_game(
        self,
        rules: Option<&Rules>,
        mut visit: impl FnMut(Stored) -> Result<(), DbError>,
    ) -> Result<(), DbError> {
        let sql = format!(
            "SELECT {COLUMNS} FROM games WHERE ?1 IS NULL OR substr(start, 1, {RULES_BYTES}) = ?1 ORDER BY id"
        );
        self.each(&sql, [rules.map(rules_bytes)], |row| {
            visit(Stored::read(row)?)
        })
    }
}

fn is_image(one: &Position, other: &Position) -> bool {
    let rules = one.rules();
    let maps = |symmetry: Symmetry, color: Color| {
        let (from, to) = (one.stones(color), other.stones(color));
        from.len() == to.len()
            && from
                .iter()
                .all(|point| to.contains(symmetry.apply(rules, point)))
    };
    (rules, turn_byte(one)) == (other.rules(), turn_byte(other))
        && Symmetry::all(rules)
            .any(|symmetry| Color::BOTH.into_iter().all(|color| maps(symmetry, color)))
}
