//! Commands as typed values. Parsing one changes nothing.

use std::time::Duration;

use crate::engine::TimeControl;
use crate::notation::Shape;
use crate::rules::{Action, Color, Game, Move, Point, Rules};

pub(super) enum Command {
    /// Succeeds with no text.
    Nothing,
    /// Succeeds with this text.
    Constant(&'static str),
    /// Prints something about the game.
    Query(fn(&Game) -> String),
    /// The same, with what to print once Black has lost by a foul on a point.
    Status(fn(&Game) -> String, fn(&Game, Point) -> String),
    IsKnown(String),
    ListCommands,
    Help(Option<String>),
    Quit,
    CpuTime,
    Set(String, String),
    Get(String),
    NameGame(Rules),
    BoardSize(usize, Option<usize>),
    ClearBoard,
    Setup(Vec<(Color, Point)>),
    /// No stones are a pass.
    Play(Color, Vec<Point>),
    PlaySequence(Vec<(Color, Option<Point>)>),
    Undo(u32),
    Generate(Color, Order),
    Act(Action),
    GenerateAction,
    Owner(Color),
    Explain(Wording),
    Solve(Option<Duration>),
    FinalScore,
    Threats(Color),
    TimeSettings(TimeControl),
    TimeLeft(Color, Duration, u32),
    /// A file, the move before which to stop, and which of its games.
    LoadFile(String, Option<u32>, Option<usize>),
    LoadBytes(Vec<u8>, Option<usize>),
    RecordInfo(String),
    PrintSgf(Option<String>),
    Tree(TreeCommand),
    /// The question by which GoGui shows that it is the controller.
    GoguiGameId,
    Draw(Overlay),
    Analyze(Stream),
    GenerateAnalyze(Stream),
}

/// The commands whose names start with `tree_`.
pub(super) enum TreeCommand {
    New,
    Adopt,
    /// More of a file, or `None` to start another.
    Upload(Option<Vec<u8>>),
    Games,
    Choices(usize),
    Open(usize),
    Save,
    View,
    /// A node, and the places of the children to follow from it.
    GoTo(usize, Vec<usize>),
    Play(Move),
    /// Who is to play, and every stone.
    SetUp(Color, Vec<(Color, Point)>),
    Promote,
    Delete,
    Restore,
    Comment(String),
    AppendComment(String),
    Mark(Point, Option<Marking>),
    /// With the nodes for each position.
    StartReview(Option<u64>),
    StepReview,
}

/// What a node shows on a point.
pub(super) enum Marking {
    Shape(Shape),
    Label(String),
}

/// Whom a reason is for.
#[derive(Clone, Copy)]
pub(super) enum Wording {
    Expert,
    Plain,
}

/// What to do with the turn that the engine chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    PlayStone,
    PlayTurn,
    SuggestStone,
    SuggestTurn,
}

/// What GoGui can be asked to draw.
#[derive(Clone, Copy)]
pub(super) enum Overlay {
    Threats,
    Forbidden,
    Candidates,
    Win,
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

/// An `allow` or an `avoid`.
pub(super) struct Restriction {
    pub(super) allows: bool,
    /// Whose next stone it is about.
    pub(super) color: Color,
    pub(super) points: Vec<Point>,
}
