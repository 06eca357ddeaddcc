//! The commands that a list of stones follows.

use super::Session;
use super::command::{self, AfterList, Board, Cell, Request, Tail};
use crate::notation::quoted;
use crate::protocol::inbox::{Line, MAX_LINE};
use crate::protocol::reply::Failure;
use crate::rules::{Color, Move, Point};

/// Beyond any board, with a pass between every two stones.
const LONGEST_LIST: usize = 2048;

type Rows = Vec<Vec<i32>>;

fn cells(rows: &Rows) -> Result<Vec<Cell>, Failure> {
    let cell = |row: &Vec<i32>| match row[..] {
        [x, y] => Ok(Cell(x, y)),
        _ => Err("a point is x,y".into()),
    };
    rows.iter().map(cell).collect()
}

impl Session<'_, '_> {
    /// The rows of numbers before `DONE`, or `None` if the session ends first. A bad row
    /// fails the whole list, once. `first` is a row that has come already.
    pub(super) fn read_list(&mut self, mut first: Option<Line>) -> Option<Result<Rows, Failure>> {
        let (mut rows, mut failure) = (Vec::new(), None);
        loop {
            let line = first.take().or_else(|| self.link.receive())?;
            let text = line.text.trim().to_ascii_uppercase();
            match (text.as_str(), command::integers(&text)) {
                ("DONE", _) => return Some(failure.map_or(Ok(rows), |cause| Err(Failure(cause)))),
                ("END", _) => return None,
                ("", _) => {}
                (_, row) if row.is_empty() || line.is_cut => {
                    failure.get_or_insert_with(|| format!("{} is not a stone", quoted(&text)));
                }
                _ if rows.len() == LONGEST_LIST => failure = Some("too many stones".to_owned()),
                (_, row) => rows.push(row),
            }
        }
    }

    /// Reads the text whose quote opens on `line`, which may span lines. Returns it, unless it is
    /// too long, and what follows it on its last line. `None` if the session ends first.
    fn read_text(&mut self, line: &str) -> Option<(Option<String>, Line)> {
        let (mut rest, mut text) = (line.split_once('"')?.1.to_owned(), String::new());
        loop {
            let mut chars = rest.trim_end_matches('\r').chars();
            while let Some(c) = chars.next() {
                match c {
                    '\\' => text.extend(chars.next()),
                    '"' => {
                        let after = Line {
                            text: chars.collect(),
                            is_cut: false,
                        };
                        return Some(((text.len() <= MAX_LINE).then_some(text), after));
                    }
                    _ if text.len() > MAX_LINE => {}
                    _ => text.push(c),
                }
            }
            text.extend((text.len() <= MAX_LINE).then_some('\n'));
            rest = self.link.receive()?.text;
        }
    }

    /// Reads the `tail` of the command on `line`. `None` if the session ends first.
    pub(super) fn read_request(&mut self, line: &str, tail: Tail) -> Option<Request> {
        let (name, rest) = command::split_word(line.trim());
        let (mut text, mut rows) = (rest.to_owned(), Ok(Vec::new()));
        match tail {
            Tail::Nothing => {}
            Tail::Stones => rows = self.read_list(None)?,
            Tail::TextAndStones => {
                let (quoted, after) = self.read_text(line)?;
                rows = self.read_list(Some(after))?;
                match quoted {
                    Some(quoted) => text = quoted,
                    None => rows = Err("the text is over the limit of 64 KiB".into()),
                }
            }
            Tail::Path => text = self.link.receive()?.text.trim().to_owned(),
        }
        Some(Request {
            name: name.to_ascii_uppercase(),
            text,
            stones: rows.and_then(|rows| cells(&rows)),
        })
    }

    /// Carries out a command, now that its list has come.
    pub(super) fn use_list(
        &mut self,
        after: AfterList,
        rows: Result<Rows, Failure>,
    ) -> Result<(), Failure> {
        match after {
            AfterList::SetUp(kind) => self.set_up(&rows?, kind)?,
            AfterList::Block => self.blocked.extend(self.on_board(&rows?)?.0),
            AfterList::Unblock => {
                let freed = cells(&rows?)?;
                self.blocked.retain(|cell| !freed.contains(cell));
            }
            AfterList::Step(step) => self.answer_step(step, &self.on_board(&rows?)?.1)?,
        }
        Ok(())
    }

    /// The cells and their points, if all are on the board.
    fn on_board(&self, rows: &Rows) -> Result<(Vec<Cell>, Vec<Point>), Failure> {
        let (cells, mut points) = (cells(rows)?, Vec::new());
        for cell in &cells {
            points.extend(cell.point(&self.rules())?);
        }
        Ok((cells, points))
    }

    fn set_up(&mut self, rows: &Rows, after: Board) -> Result<(), Failure> {
        let rules = self.rules();
        let mut stones = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let (cell, is_own) = match (after, &row[..]) {
                (Board::Swap2, &[x, y]) => (Cell(x, y), index % 2 == 1),
                (_, &[x, y, owner @ (1 | 2)]) => (Cell(x, y), owner == 1),
                _ => return Err("a stone is x,y,1 for the engine or x,y,2 for its opponent".into()),
            };
            stones.push((cell.point(&rules)?, is_own));
        }
        if after == Board::Swap2 && !matches!(stones.len(), 0 | 3 | 5) {
            return Err("SWAP2BOARD takes 0, 3 or 5 stones".into());
        }
        if after != Board::Wait {
            self.check_rule()?;
        }
        // The engine is to move, so the counts give its colour even if the list is out of
        // order. Where they cannot, the first stone is Black's.
        let own_count = stones.iter().filter(|&&(_, is_own)| is_own).count();
        let is_black = match stones.len().checked_sub(2 * own_count) {
            Some(lead @ (0 | 1)) if after == Board::Move => lead == 0,
            _ => stones.first().is_none_or(|&(_, is_own)| is_own),
        };
        let own = if is_black { Color::Black } else { Color::White };
        let history = stones.into_iter().map(|(point, is_own)| Move {
            color: if is_own { own } else { !own },
            point,
        });
        self.rebuild(rules, history.collect())?;
        match after {
            Board::Wait => Ok(()),
            Board::Move => self.think(own, 1),
            Board::Swap2 => self.swap2(),
        }
    }
}
