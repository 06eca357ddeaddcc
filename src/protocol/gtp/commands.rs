//! The command table: it parses and runs commands, and answers `list_commands` and `help`.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::args::{Args, Dialect};
use super::session::{Answer, Reply, Session, illegal, json, lines};
use super::{gogui, opening, queries, records};
use crate::engine::{Intent, OPTIONS, OptionSpec};
use crate::notation::{
    Diagram, GameResult, foul_line, parse_action, quoted, star_points, status_line, vertices,
};
use crate::protocol::reply::{Failure, VERSION};
use crate::study::Cursor;

pub(super) struct Command {
    pub(super) name: &'static str,
    pub(super) usage: &'static str,
    help: &'static str,
    pub(super) run: fn(&mut Session, &mut Args) -> Result<Answer, Failure>,
}

/// A row has the name, the usage and the help, then typed arguments from `$a` and the reply from the
/// session `$s`. Nothing is changed unless the whole line has been read.
macro_rules! commands {
    ($s:ident, $a:ident; $(
        $(#[cfg($when:meta)])?
        $name:literal, $usage:expr, $help:literal,
        ($($argument:ident = $read:expr),*) => $reply:expr;
    )*) => {
        #[allow(unused_variables)]
        const TABLE: &[Command] = &[$($(#[cfg($when)])? Command {
            name: $name,
            usage: $usage,
            help: $help,
            run: |$s, $a| {
                $(let $argument = $read;)*
                $a.finish()?;
                let reply = $reply;
                Ok(reply.into())
            },
        },)*];
    };
}

const TIME_SYSTEMS: &str = "none | absolute MAIN | byoyomi MAIN PERIOD PERIODS | \
                            canadian MAIN PERIOD STONES | fischer MAIN INCREMENT";
const ACTIONS: &str = "place VERTEX... [declare N] | swap | keep | offer VERTEX... | pick VERTEX";
const STREAM: &str = "[COLOR] [CENTISECS] [KEY VALUE...]";

commands! {
    s, a;
    "protocol_version", "", "Prints 2",
        () => "2";
    "name", "", "Prints the engine's name",
        () => s.engine.name().to_owned();
    "version", "", "Prints the engine's version",
        () => VERSION;
    "known_command", "COMMAND", "Says whether a command exists",
        (name = a.optional(Args::word)?) => find(s, name.unwrap_or_default()).is_ok().to_string();
    "list_commands", "", "Lists every command",
        () => lines(offered(s).map(|command| command.name));
    "help", "[COMMAND]", "Describes one command, or all",
        (name = a.optional(Args::word)?) => help(s, name)?;
    "quit", "", "Ends the session",
        () => s.has_quit = true;
    "cputime", "", "Prints the CPU seconds used",
        () => queries::cpu_time()?;
    "set", "NAME VALUE", "Sets an option",
        (name = a.word()?, value = a.path()?) => s.set(name, &value)?;
    "get", "NAME", "Prints an option",
        (name = a.word()?) => OptionSpec::find(name)?.text(s.engine.options());
    "game", "[GAME]", "Names the game and clears the board, or prints the game",
        (name = a.optional(Args::word)?) => s.name_game(name)?;
    "boardsize", "N | W H", "Resizes and clears the board",
        (width = a.side()?, height = a.optional(Args::side)?) => s.resize(width, height)?;
    "rectangular_boardsize", "W H", "Resizes and clears the board",
        (width = a.side()?, height = a.side()?) => s.resize(width, Some(height))?;
    "clear_board", "", "Starts a new game",
        () => s.new_game().clear();
    "komi", "X", "Is ignored",
        (_komi = a.komi()?) => ();
    "setup", "COLOR VERTEX [COLOR VERTEX...]", "Clears the board and places stones in any order",
        (stones = a.several(Args::stone)?) => s.setup(&stones)?;
    "play", "COLOR VERTEX [VERTEX...]", "Places stones of one turn, or passes",
        (color = a.color()?, stones = a.turn()?) => s.play(color, &stones)?;
    "genmove", "COLOR", "Plays one stone",
        (color = a.color()?) => s.generate(color, Intent::PlayStone, 1)?;
    "genturn", "COLOR", "Plays the rest of the turn",
        (color = a.color()?) => s.generate(color, Intent::PlayTurn, usize::MAX)?;
    "reg_genmove", "COLOR", "Suggests one stone",
        (color = a.color()?) => s.generate(color, Intent::Hint, 1)?;
    "reg_genturn", "COLOR", "Suggests the rest of the turn",
        (color = a.color()?) => s.generate(color, Intent::Hint, usize::MAX)?;
    "opening_status", "", "Prints done, or who is to act in the opening and how",
        () => opening::status(s.game());
    "opening_play", ACTIONS, "Makes the opening's next action",
        (action = parse_action(&a.several(Args::word)?.join(" "))?) => s.act(&action)?;
    "opening_genmove", "", "Chooses, makes and prints the opening's next action",
        () => s.generate_action()?;
    "opening_owner", "COLOR", "Says which player has a colour: first or second",
        (color = a.color()?) => s.game().opening().owner(color).name();
    "opening_name", "", "Names the Renju opening, or prints none",
        () => s.game().opening_name().unwrap_or("none");
    "explain", "[plain]", "Says why the last turn was chosen",
        (is_plain = a.takes("plain")) => s.explain(is_plain)?;
    "explain_json", "", "Prints the win rate or the proof behind the last turn, in JSON",
        () => serde_json::to_string(&s.reason()?.claim())?;
    "solve", "[SECS]", "Proves a win, loss or draw for the colour to play",
        (time = a.optional(Args::seconds)?) => s.solve(time);
    "undo", "", "Takes back one stone or pass",
        () => s.undo(1)?;
    "gg-undo", "[N]", "Takes back N stones or passes",
        (count = a.optional(Args::count)?) => s.undo(count.unwrap_or(1))?;
    "showboard", "", "Draws the board",
        () => format!("\n{}\n{}", Diagram(s.game()), s.foul.map_or(status_line(s.game().position()), foul_line));
    "final_status", "", "Says who is to play, or how the game ended",
        () => s.foul.map_or(queries::status(s.game()), |_| "win white".to_owned());
    "final_score", "", "Prints B+1, W+1 or 0",
        () => s.foul.map_or(queries::score(s.game()), |_| Ok("W+F"))?;
    "list_stones", "", "Lists the stones on the board",
        () => queries::stones(s.game().position());
    "list_setup", "", "Lists the stones that were set up",
        () => queries::stones(s.game().start());
    "list_moves", "", "Lists the moves, one turn a line",
        () => queries::moves(s.game());
    "last_turn", "", "Lists the stones of the latest turn",
        () => vertices(s.game().last_turn());
    "star_points", "", "Lists the points that a board marks",
        () => vertices(star_points(s.game().rules()));
    "forbidden_points", "", "Lists Black's fouls in Renju",
        () => vertices(s.game().position().forbidden_points());
    "threats", "COLOR", "Counts and lists a colour's threats",
        (color = a.color()?) => queries::threats(s.game(), color);
    "time_settings", "MAIN PERIOD STONES", "Sets both clocks",
        (control = a.canadian()?) => s.engine.set_time_control(control);
    "time_left", "COLOR SECS STONES", "Corrects one clock",
        (color = a.color()?, left = a.seconds()?, stones = a.count()?) => s.engine.set_time_left(color, left, stones);
    "kgs-time_settings", TIME_SYSTEMS, "Sets both clocks",
        (control = a.time_system()?) => s.engine.set_time_control(control);
    "kata-time_settings", TIME_SYSTEMS, "Sets both clocks",
        (control = a.time_system()?) => s.engine.set_time_control(control);
    "kata-list_time_settings", "", "Lists the time systems",
        () => "none absolute byoyomi canadian fischer";
    "loadsgf", "FILE [N] [game G]", "Loads a game record, stopping before move N",
        (path = a.path()?, stop = a.move_number()?, game = a.game_number()?) => s.load_file(&path, stop, game)?;
    "load_record", "BASE64 [game G]", "Loads a game record given inline",
        (bytes = records::decode(a.word()?)?, game = a.game_number()?) => s.load_bytes(&bytes, game)?;
    "record_info", "black|white|result|event|date|comment|warning|games", "Quotes the loaded record",
        (field = a.word()?) => s.record_info(field)?;
    "printsgf", "[FILE]", "Prints or saves the game as SGF",
        (path = a.optional(Args::path)?) => s.print_sgf(path.as_deref())?;
    "tree_new", "", "Starts a game tree from the board",
        () => s.new_tree()?;
    "tree_adopt", "", "Adds the board's moves to the tree",
        () => s.adopt_board()?;
    "tree_upload", "[BASE64]", "Takes the next part of a record file, or starts another",
        (bytes = a.optional(Args::word)?.map(records::decode).transpose()?) => s.upload(bytes)?;
    "tree_games", "", "Lists the games of the uploaded file, in JSON",
        () => s.list_games()?;
    "tree_choices", "[G]", "Lists the games that one of the uploaded file may be of, if it names none",
        (game = a.optional(Args::index)?) => s.list_choices(game.unwrap_or(1))?;
    "tree_open", "[G]", "Makes a game of the uploaded file the tree",
        (game = a.optional(Args::index)?) => s.open_tree(game.unwrap_or(1))?;
    "tree_save", "", "Prints the tree's SGF in base64",
        () => BASE64_STANDARD.encode(s.cursor()?.tree().to_sgf() + "\n");
    "tree_view", "", "Describes the current node and those around it, in JSON",
        () => json(&s.cursor()?.view())?;
    "tree_goto", "NODE [PLACE...]", "Goes to a node, and on through its children",
        (node = a.index()?, places = a.any(Args::index)?) => s.edit(|cursor| cursor.go_to(node, &places))?;
    "tree_play", "COLOR VERTEX", "Follows a stone or pass, or adds it as a variation",
        (played = a.single_move()?) => s.edit(|cursor| cursor.play(played).map_err(illegal))?;
    "tree_setup", "COLOR [COLOR VERTEX...]", "Adds a position, with the first colour to play",
        (color = a.color()?, stones = a.any(Args::stone)?) => s.edit(|cursor| cursor.set_up(&stones, color))?;
    "tree_promote", "", "Makes the current line the main line",
        () => s.edit(Cursor::promote)?;
    "tree_delete", "", "Deletes the current node and what follows it",
        () => s.edit(Cursor::delete)?;
    "tree_restore", "", "Brings back the branch that was deleted last",
        () => s.edit(Cursor::restore)?;
    "tree_result", "RESULT", "States the tree's result as SGF writes it, such as B+T",
        (result = a.word()?) => s.cursor()?.set_result(GameResult::parse(result).ok_or_else(|| a.misuse("unknown result"))?);
    "tree_comment", "[BASE64]", "Sets or removes the current node's comment",
        (text = a.optional(Args::encoded_text)?) => { s.cursor()?.set_comment(&text.unwrap_or_default()); s.follow_tree()? };
    "tree_comment_append", "BASE64", "Adds to the current node's comment",
        (text = a.encoded_text()?) => { s.cursor()?.append_comment(&text); s.follow_tree()? };
    "tree_mark", "VERTEX [circle|cross|square|triangle|label BASE64]", "Sets or removes a point's mark",
        (point = a.vertex()?, marking = a.optional(Args::marking)?) => s.mark(point, marking)?;
    "tree_review", "[NODES]", "Starts a review of the current line, and counts its turns",
        (nodes = a.optional(Args::nodes)?) => s.start_review(nodes)?;
    "tree_review_step", "", "Judges one turn of the review, and counts those left",
        () => s.step_review()?;
    #[cfg(database)]
    "db_query", "[player BASE64] [since YEAR] [until YEAR] [opening-rule RULE]", "Explores the position in the database, in JSON",
        (filter = super::database::filter(a)?) => s.explore(&filter)?;
    #[cfg(database)]
    "db_game", "ID", "Prints the SGF of one of the database's games, in base64",
        (id = a.count()?) => BASE64_STANDARD.encode(s.stored_game(id)?);
    "lz-analyze", STREAM, "Streams analysis until the next line",
        (stream = a.stream(Dialect::Leela)?) => s.analyze(a.id, &stream)?;
    "kata-analyze", STREAM, "Streams analysis until the next line",
        (stream = a.stream(Dialect::Kata)?) => s.analyze(a.id, &stream)?;
    "lz-genmove_analyze", STREAM, "Streams analysis, then plays one stone",
        (stream = a.stream(Dialect::Leela)?) => s.generate_analyze(a.id, &stream)?;
    "kata-genmove_analyze", STREAM, "Streams analysis, then plays one stone",
        (stream = a.stream(Dialect::Kata)?) => s.generate_analyze(a.id, &stream)?;
    "gfx", "threats|forbidden|candidates|win", "Draws on GoGui's board",
        (overlay = a.word()?) => s.draw(overlay)?.ok_or_else(|| a.misuse(&format!("unknown overlay {}", quoted(overlay))))?;
    "gogui-analyze_commands", "", "Lists GoGui's analyze commands",
        () => gogui::ANALYZE_COMMANDS;
    "gogui-interrupt", "", "Announces that '# interrupt' stops a search",
        () => ();
    "gogui-setup", "COLOR VERTEX [COLOR VERTEX...]", "As setup",
        (stones = a.several(Args::stone)?) => s.setup(&stones)?;
    "gogui-play_sequence", "COLOR VERTEX [COLOR VERTEX...]", "Plays several moves, all or none",
        (moves = a.several(Args::single_move)?) => s.play_sequence(&moves)?;
    "gogui-rules_game_id", "", "Prints the game's title",
        () => { s.is_gogui = true; gogui::title(s.game().rules()) };
    "gogui-rules_board_size", "", "Prints the longer side",
        () => gogui::longer_side(s.game()).to_string();
    "gogui-rules_board", "", "Prints the board, padded to a square",
        () => gogui::board(s.game());
    "gogui-rules_board_gfx", "", "Marks the winning line and forbidden points",
        () => gogui::board_marks(s.game());
    "gogui-rules_side_to_move", "", "Prints the colour to play",
        () => s.game().position().to_move().name();
    "gogui-rules_legal_moves", "", "Lists the legal moves",
        () => s.foul.map_or(gogui::legal_moves(s.game()), |_| String::new());
    "gogui-rules_final_result", "", "Describes the result",
        () => s.foul.map_or(gogui::result(s.game()), |foul| foul_line(foul) + ".");
}

fn offered(session: &Session) -> impl Iterator<Item = &'static Command> + use<> {
    let has_files = session.sandbox.is_none();
    TABLE
        .iter()
        .filter(move |command| has_files || command.name != "loadsgf")
}

pub(super) fn find(session: &Session, name: &str) -> Result<&'static Command, Failure> {
    let found = offered(session).find(|command| command.name == name);
    found.ok_or_else(|| "unknown command".into())
}

fn help(session: &Session, name: Option<&str>) -> Reply {
    let Some(name) = name else {
        let summaries = lines(offered(session).map(|c| format!("{:25} {}", c.name, c.help)));
        return Ok(format!(
            "Commands; 'help COMMAND' gives the arguments.\n{summaries}"
        ));
    };
    let command = find(session, name)?;
    let usage = format!("{} {}", command.name, command.usage);
    let mut text = vec![usage.trim_end().to_owned(), format!("{}.", command.help)];
    if matches!(name, "set" | "get") {
        text.extend(
            OPTIONS
                .iter()
                .map(|spec| format!("  {:12} {}", spec.name, spec.help())),
        );
    }
    Ok(lines(text))
}
