//! An opening book: the moves of a record file, found again under any symmetry and move order.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Charset, Collection, GameTree, NodeId, Note, RecordError, parse_vertex, vertices};
use crate::rules::{Color, Move, Point, PointSet, Position, Rules, Symmetry, zobrist};

/// The Zobrist key of some stones under each symmetry of the board.
#[derive(Clone, Copy, Default)]
struct Keys([u64; 8]);

impl Keys {
    fn of(position: &Position) -> Keys {
        let mut keys = Keys::default();
        for color in Color::BOTH {
            for point in position.stones(color).iter() {
                keys = keys.with(position.rules(), color, point);
            }
        }
        keys
    }

    fn with(mut self, rules: &Rules, color: Color, point: Point) -> Keys {
        for (key, symmetry) in self.0.iter_mut().zip(Symmetry::all(rules)) {
            *key ^= zobrist::stone(color, symmetry.apply(rules, point));
        }
        self
    }

    /// One key for the position with `mover` to play, and all its mirror images.
    fn node(self, mover: Color) -> u64 {
        self.edge(self) ^ mover as u64
    }

    /// One key for the step to `next` and all its mirror images.
    fn edge(self, next: Keys) -> u64 {
        let images = self.0.into_iter().zip(next.0);
        let keys = images.map(|(from, to)| from.rotate_left(1) ^ to);
        keys.max().unwrap_or_default()
    }
}

/// The name that stands for the books in the executable.
const BUILTIN: &str = "builtin";
static EMBEDDED: [(Rules, &str); 4] = [
    (Rules::CONNECT6, include_str!("books/connect6.sgf")),
    (Rules::GOMOKU, include_str!("books/gomoku.sgf")),
    (
        Rules::GOMOKU_STANDARD,
        include_str!("books/gomoku-standard.sgf"),
    ),
    (Rules::RENJU, include_str!("books/renju.sgf")),
];

/// Black's win rate in percent, from which Sabaki draws its graph.
pub(crate) const WIN_RATE: &str = "SBKV";
/// A private property: the stones that a searched position has to choose from.
const STONES: &str = "IRB";
/// The most stones that any rule has a player place on the empty board.
const MOST_OPENING_STONES: usize = 3;

/// What the search has found at a node of a grown book. Its children are the positions that were
/// searched, good or bad, so they do not count as the book's moves.
pub(crate) struct BookNode {
    /// Black's expected score.
    pub(crate) black: f32,
    pub(crate) stones: Vec<Point>,
}

impl BookNode {
    #[cfg_attr(not(database), allow(dead_code))]
    pub(crate) fn write(&self, tree: &mut GameTree, node: NodeId) {
        tree.add_note(
            node,
            Note::Other(WIN_RATE, &format!("{:.1}", 100.0 * self.black)),
        );
        tree.add_note(
            node,
            Note::Other(STONES, &vertices(self.stones.iter().copied())),
        );
    }

    fn read(tree: &GameTree, node: NodeId) -> Option<BookNode> {
        let words = tree.property(node, STONES)?.split_whitespace();
        let stones = words.filter_map(|word| parse_vertex(word).ok());
        let percent: f32 = tree.property(node, WIN_RATE)?.parse().ok()?;
        Some(BookNode {
            black: Some(percent / 100.0).filter(|rate| (0.0..=1.0).contains(rate))?,
            stones: stones
                .filter(|&point| tree.rules().contains(point))
                .collect(),
        })
    }
}

/// What a file has for one game.
#[derive(Default)]
struct Index {
    /// How often it has each step from one position to the next.
    played: HashMap<u64, u32>,
    /// The steps that a search has chosen, and Black's expected score where one was made.
    chosen: HashSet<u64>,
    rates: HashMap<u64, f32>,
    /// Of those positions, the ones that an opening can start with.
    starts: Vec<([PointSet; 2], f32)>,
}

/// A record file or the built-in books, with an index for one game. It is cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Book {
    file: Option<(PathBuf, Arc<Collection>)>,
    index: Option<(Rules, Arc<Index>)>,
}

impl Book {
    /// Reads the games of the file that are on the board of `rules`.
    pub(crate) fn open(path: &Path, charset: Charset, rules: Rules) -> Result<Book, RecordError> {
        if path.as_os_str() == BUILTIN {
            return Ok(Book::default());
        }
        let file = Collection::open_in(path, charset)?;
        let index = Index::of(&file, rules)?;
        // Games on other boards may serve later, but a file with none is a mistake.
        if index.played.is_empty() && file.count(&rules) == 0 {
            file.tree(1, &rules)?;
        }
        Ok(Book {
            file: Some((path.to_owned(), file.into())),
            index: Some((rules, index.into())),
        })
    }

    /// `None` for the built-in one.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    /// What [`Book::open`] takes for it.
    pub(crate) fn name(&self) -> &Path {
        self.path().unwrap_or(Path::new(BUILTIN))
    }

    /// Under other rules than last time the file is indexed again, and has nothing if that fails.
    fn index(&mut self, rules: Rules) -> &Index {
        self.index.take_if(|(indexed, _)| *indexed != rules);
        let read = || match (&self.file, EMBEDDED.iter().find(|book| book.0 == rules)) {
            (Some((_, file)), _) => Index::of(file, rules),
            (None, Some((_, sgf))) => Index::of(&Collection::from_bytes(sgf.as_bytes())?, rules),
            (None, None) => Ok(Index::default()),
        };
        let logged = || read().inspect_err(|error| log::warn!("the book: {error}"));
        &self
            .index
            .get_or_insert_with(|| (rules, logged().unwrap_or_default().into()))
            .1
    }

    /// The legal next stones that the book has, each with the number of its lines that play it.
    /// The best stones of a grown book count only if the player `keeps_color`.
    pub(crate) fn moves(&mut self, position: &Position, keeps_color: bool) -> Vec<(Point, u32)> {
        let (rules, keys) = (*position.rules(), Keys::of(position));
        let index = self.index(rules);
        let counted = |point| {
            let edge = keys.edge(keys.with(&rules, position.to_move(), point));
            let chosen = (keeps_color && index.chosen.contains(&edge)).then_some(1);
            Some((point, index.played.get(&edge).copied().or(chosen)?))
        };
        position.legal_points().filter_map(counted).collect()
    }

    /// Black's expected score, if a grown book has the position.
    pub(crate) fn rate(&mut self, position: &Position) -> Option<f32> {
        let key = Keys::of(position).node(position.to_move());
        self.index(*position.rules()).rates.get(&key).copied()
    }

    /// Each way to place `count` stones by turns on the empty board and reach a position that has
    /// a [`Book::rate`], with that rate.
    pub(crate) fn starts(&mut self, rules: Rules, count: usize) -> Vec<(Vec<Point>, f32)> {
        let mut starts = Vec::new();
        for ([black, white], rate) in &self.index(rules).starts {
            let mut blacks = Vec::from_iter(black.iter());
            for _ in (0..blacks.len()).filter(|_| black.len() + white.len() == count) {
                let stones = [&blacks[..1], &Vec::from_iter(white.iter()), &blacks[1..]].concat();
                let image = |symmetry: Symmetry| {
                    stones
                        .iter()
                        .map(|&point| symmetry.apply(&rules, point))
                        .collect()
                };
                starts.extend(Symmetry::all(&rules).map(|symmetry| (image(symmetry), *rate)));
                blacks.rotate_left(1);
            }
        }
        starts
    }
}

/// The stones at a node of a tree, and their keys.
#[derive(Clone, Copy)]
struct Stones {
    keys: Keys,
    sets: [PointSet; 2],
}

impl Stones {
    /// Puts a stone on a point, or clears it.
    fn put(&mut self, rules: &Rules, point: Point, stone: Option<Color>) {
        for color in Color::BOTH {
            match (self.sets[color].contains(point), stone == Some(color)) {
                (true, false) => self.sets[color].remove(point),
                (false, true) => self.sets[color].insert(point),
                _ => continue,
            }
            self.keys = self.keys.with(rules, color, point);
        }
    }
}

impl Index {
    fn of(file: &Collection, rules: Rules) -> Result<Index, RecordError> {
        let mut index = Index::default();
        for tree in file.book_trees(rules) {
            index.add(&tree?);
        }
        Ok(index)
    }

    fn add(&mut self, tree: &GameTree) {
        let (keys, sets) = (Keys::default(), [PointSet::EMPTY; 2]);
        let mut pending = vec![(NodeId::ROOT, Stones { keys, sets }, false)];
        while let Some((node, mut stones, is_grown)) = pending.pop() {
            pending.extend(
                tree.next_sibling(node)
                    .map(|sibling| (sibling, stones, is_grown)),
            );
            for (point, stone) in tree.setup(node).changes {
                stones.put(tree.rules(), point, stone);
            }
            if let Some(Move {
                color,
                point: Some(point),
            }) = tree.played(node)
            {
                let before = stones.keys;
                stones.put(tree.rules(), point, Some(color));
                if !is_grown {
                    *self.played.entry(before.edge(stones.keys)).or_default() += 1;
                }
            }
            let found = BookNode::read(tree, node);
            if let Some(found) = &found
                && let Ok(line) = tree.replay(node)
            {
                self.add_found(found, stones, line.game.position());
            }
            pending.extend(
                tree.first_child(node)
                    .map(|child| (child, stones, found.is_some())),
            );
        }
    }

    fn add_found(&mut self, found: &BookNode, Stones { keys, sets }: Stones, position: &Position) {
        let mover = position.to_move();
        let edge = |&point| keys.edge(keys.with(position.rules(), mover, point));
        self.chosen.extend(found.stones.iter().map(edge));
        self.rates.insert(keys.node(mover), found.black);
        if position.stone_count() <= MOST_OPENING_STONES {
            self.starts.push((sets, found.black));
        }
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Book").field(&self.name()).finish()
    }
}
