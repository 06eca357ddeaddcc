//! The command table: it parses commands and answers `list_commands` and `help`.

use super::args::{Args, Parsed};
use super::command::Command::{self, *};
use super::command::{Dialect, Order};
use super::{gogui, queries, records};
use crate::notation::parse_game;
use crate::protocol::{NAME, VERSION};

pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) usage: &'static str,
    pub(super) help: &'static str,
    read: fn(&mut Args) -> Parsed<Command>,
}

impl Entry {
    /// Reads the whole of `arguments`, or fails.
    pub(super) fn parse(&self, arguments: &str) -> Parsed<Command> {
        let mut args = Args::new(arguments, self.name, self.usage);
        let command = (self.read)(&mut args)?;
        args.finish().map(|()| command)
    }
}

const fn entry(
    name: &'static str,
    usage: &'static str,
    help: &'static str,
    read: fn(&mut Args) -> Parsed<Command>,
) -> Entry {
    Entry {
        name,
        usage,
        help,
        read,
    }
}

const TIME_SYSTEMS: &str = "none | absolute MAIN | byoyomi MAIN PERIOD PERIODS | \
                            canadian MAIN PERIOD STONES | fischer MAIN INCREMENT";
const STREAM: &str = "[COLOR] [CENTISECS] [KEY VALUE...]";

// Two lines an entry read as a table; rustfmt would give each up to six.
#[rustfmt::skip]
pub(super) const TABLE: &[Entry] = &[
    entry("protocol_version", "", "Prints 2",
        |_| Ok(Constant("2"))),
    entry("name", "", "Prints the engine's name",
        |_| Ok(Constant(NAME))),
    entry("version", "", "Prints the engine's version",
        |_| Ok(Constant(VERSION))),
    entry("known_command", "COMMAND", "Says whether a command exists",
        |a| Ok(IsKnown(a.optional(Args::text)?.unwrap_or_default()))),
    entry("list_commands", "", "Lists every command",
        |_| Ok(ListCommands)),
    entry("help", "[COMMAND]", "Describes one command, or all",
        |a| a.optional(Args::text).map(Help)),
    entry("quit", "", "Ends the session",
        |_| Ok(Quit)),
    entry("cputime", "", "Prints the CPU seconds used",
        |_| Ok(CpuTime)),
    entry("set", "NAME VALUE", "Sets an option",
        |a| Ok(Set(a.text()?, a.path()?))),
    entry("get", "NAME", "Prints an option",
        |a| a.text().map(Get)),
    entry("game", "[GAME]", "Names the game and clears the board, or prints the game",
        |a| Ok(match a.optional(Args::word)? {
            Some(name) => NameGame(parse_game(name)?),
            None => Get("game".to_owned()),
        })),
    entry("boardsize", "N | W H", "Resizes and clears the board",
        |a| Ok(BoardSize(a.side()?, a.optional(Args::side)?))),
    entry("rectangular_boardsize", "W H", "Resizes and clears the board",
        |a| Ok(BoardSize(a.side()?, Some(a.side()?)))),
    entry("clear_board", "", "Starts a new game",
        |_| Ok(ClearBoard)),
    entry("komi", "X", "Is ignored",
        |a| a.komi()),
    entry("setup", "COLOR VERTEX [COLOR VERTEX...]", "Clears the board and places stones in any order",
        |a| a.several(Args::stone).map(Setup)),
    entry("play", "COLOR VERTEX [VERTEX...]", "Places stones of one turn, or passes",
        |a| a.turn().map(|(color, points)| Play(color, points))),
    entry("genmove", "COLOR", "Plays one stone",
        |a| Ok(Generate(a.color()?, Order::PlayStone))),
    entry("genturn", "COLOR", "Plays the rest of the turn",
        |a| Ok(Generate(a.color()?, Order::PlayTurn))),
    entry("reg_genmove", "COLOR", "Suggests one stone",
        |a| Ok(Generate(a.color()?, Order::SuggestStone))),
    entry("reg_genturn", "COLOR", "Suggests the rest of the turn",
        |a| Ok(Generate(a.color()?, Order::SuggestTurn))),
    entry("explain", "", "Says why the last turn was chosen",
        |_| Ok(Explain)),
    entry("solve", "[SECS]", "Proves a win, loss or draw for the colour to play",
        |a| a.optional(Args::seconds).map(Solve)),
    entry("undo", "", "Takes back one stone or pass",
        |_| Ok(Undo(1))),
    entry("gg-undo", "[N]", "Takes back N stones or passes",
        |a| Ok(Undo(a.optional(Args::count)?.unwrap_or(1)))),
    entry("showboard", "", "Draws the board",
        |_| Ok(Query(queries::diagram))),
    entry("final_status", "", "Says who is to play, or how the game ended",
        |_| Ok(Query(queries::status))),
    entry("final_score", "", "Prints B+1, W+1 or 0",
        |_| Ok(FinalScore)),
    entry("list_stones", "", "Lists the stones on the board",
        |_| Ok(Query(queries::stones))),
    entry("list_setup", "", "Lists the stones that were set up",
        |_| Ok(Query(queries::setup))),
    entry("list_moves", "", "Lists the moves, one turn a line",
        |_| Ok(Query(queries::moves))),
    entry("last_turn", "", "Lists the stones of the latest turn",
        |_| Ok(Query(queries::last_turn))),
    entry("star_points", "", "Lists the points that a board marks",
        |_| Ok(Query(queries::stars))),
    entry("forbidden_points", "", "Lists Black's fouls in Renju",
        |_| Ok(Query(queries::fouls))),
    entry("threats", "COLOR", "Counts and lists a colour's threats",
        |a| a.color().map(Threats)),
    entry("time_settings", "MAIN PERIOD STONES", "Sets both clocks",
        |a| a.canadian().map(TimeSettings)),
    entry("time_left", "COLOR SECS STONES", "Corrects one clock",
        |a| Ok(TimeLeft(a.color()?, a.seconds()?, a.count()?))),
    entry("kgs-time_settings", TIME_SYSTEMS, "Sets both clocks",
        |a| a.time_system().map(TimeSettings)),
    entry("kata-time_settings", TIME_SYSTEMS, "Sets both clocks",
        |a| a.time_system().map(TimeSettings)),
    entry("kata-list_time_settings", "", "Lists the time systems",
        |_| Ok(Constant("none absolute byoyomi canadian fischer"))),
    entry("loadsgf", "FILE [N] [game G]", "Loads a game record, stopping before move N",
        |a| Ok(LoadFile(a.path()?, a.move_number()?, a.game_number()?))),
    entry("load_record", "BASE64 [game G]", "Loads a game record given inline",
        |a| Ok(LoadBytes(records::decode(a.word()?)?, a.game_number()?))),
    entry("record_info", "black|white|result|event|date|comment|warning|games", "Quotes the loaded record",
        |a| a.text().map(RecordInfo)),
    entry("printsgf", "[FILE]", "Prints or saves the game as SGF",
        |a| a.optional(Args::path).map(PrintSgf)),
    entry("lz-analyze", STREAM, "Streams analysis until the next line",
        |a| a.stream(Dialect::Leela).map(Analyze)),
    entry("kata-analyze", STREAM, "Streams analysis until the next line",
        |a| a.stream(Dialect::Kata).map(Analyze)),
    entry("lz-genmove_analyze", STREAM, "Streams analysis, then plays one stone",
        |a| a.stream(Dialect::Leela).map(GenerateAnalyze)),
    entry("kata-genmove_analyze", STREAM, "Streams analysis, then plays one stone",
        |a| a.stream(Dialect::Kata).map(GenerateAnalyze)),
    entry("gfx", "threats|forbidden|candidates|win", "Draws on GoGui's board",
        |a| a.overlay().map(Draw)),
    entry("gogui-analyze_commands", "", "Lists GoGui's analyze commands",
        |_| Ok(Constant(gogui::ANALYZE_COMMANDS))),
    entry("gogui-interrupt", "", "Announces that '# interrupt' stops a search",
        |_| Ok(Nothing)),
    entry("gogui-setup", "COLOR VERTEX [COLOR VERTEX...]", "As setup",
        |a| a.several(Args::stone).map(Setup)),
    entry("gogui-play_sequence", "COLOR VERTEX [COLOR VERTEX...]", "Plays several moves, all or none",
        |a| a.several(Args::single_move).map(PlaySequence)),
    entry("gogui-rules_game_id", "", "Prints the game's title",
        |_| Ok(GoguiGameId)),
    entry("gogui-rules_board_size", "", "Prints the longer side",
        |_| Ok(Query(gogui::board_size))),
    entry("gogui-rules_board", "", "Prints the board, padded to a square",
        |_| Ok(Query(gogui::board))),
    entry("gogui-rules_board_gfx", "", "Marks the winning line and forbidden points",
        |_| Ok(Query(gogui::board_marks))),
    entry("gogui-rules_side_to_move", "", "Prints the colour to play",
        |_| Ok(Query(gogui::side_to_move))),
    entry("gogui-rules_legal_moves", "", "Lists the legal moves",
        |_| Ok(Query(gogui::legal_moves))),
    entry("gogui-rules_final_result", "", "Describes the result",
        |_| Ok(Query(gogui::result))),
];
