//! An opening book: the moves of a record file, found again under any symmetry and move order.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Charset, Collection, GameTree, NodeId, RecordError};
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

    /// One key for the step to `next` and all its mirror images.
    fn edge(self, next: Keys) -> u64 {
        let images = self.0.into_iter().zip(next.0);
        let keys = images.map(|(from, to)| from.rotate_left(1) ^ to);
        keys.max().unwrap_or_default()
    }
}

/// A record file, with an index of its moves for one game. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Book {
    path: PathBuf,
    file: Arc<Collection>,
    rules: Rules,
    /// How often the file has each step from one position to the next.
    counts: Arc<HashMap<u64, u32>>,
}

impl Book {
    /// Reads the games of the file that are on the board of `rules`.
    pub(crate) fn open(path: &Path, charset: Charset, rules: Rules) -> Result<Book, RecordError> {
        let book = Book::index(path, Arc::new(Collection::open_in(path, charset)?), rules)?;
        // Games on other boards may serve later, but a file with none is a mistake.
        if book.counts.is_empty() && book.file.count(&rules) == 0 {
            book.file.tree(1, &rules)?;
        }
        Ok(book)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn index(path: &Path, file: Arc<Collection>, rules: Rules) -> Result<Book, RecordError> {
        let mut counts = HashMap::new();
        for tree in file.book_trees(rules) {
            count_moves(&tree?, &mut counts);
        }
        Ok(Book {
            path: path.to_owned(),
            file,
            rules,
            counts: Arc::new(counts),
        })
    }

    /// The legal next stones that the book has, each with the number of its lines that play it.
    /// Under other rules than last time the file is indexed again, and has no moves if that fails.
    pub(crate) fn moves(&mut self, position: &Position) -> Vec<(Point, u32)> {
        let rules = *position.rules();
        if rules != self.rules {
            let indexed = Book::index(&self.path, Arc::clone(&self.file), rules);
            let indexed = indexed.inspect_err(|error| log::warn!("{self}: {error}"));
            self.counts = indexed.map(|book| book.counts).unwrap_or_default();
            self.rules = rules;
        }
        let keys = Keys::of(position);
        let counted = |point| {
            let edge = keys.edge(keys.with(&rules, position.to_move(), point));
            Some((point, *self.counts.get(&edge)?))
        };
        position.legal_points().filter_map(counted).collect()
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

fn count_moves(tree: &GameTree, counts: &mut HashMap<u64, u32>) {
    let (keys, sets) = (Keys::default(), [PointSet::EMPTY; 2]);
    let mut pending = vec![(NodeId::ROOT, Stones { keys, sets })];
    while let Some((node, mut stones)) = pending.pop() {
        pending.extend(tree.next_sibling(node).map(|sibling| (sibling, stones)));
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
            *counts.entry(before.edge(stones.keys)).or_default() += 1;
        }
        pending.extend(tree.first_child(node).map(|child| (child, stones)));
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Book").field(&self.path).finish()
    }
}
