//! Help that starts with what a newcomer needs. `-h` shows only that, and fits 80x24.

use clap::Command;

const TEMPLATE: &str = "\
{about}
{before-help}{usage-heading} {usage}

{all-args}{after-help}";

/// A command, its example, and the flags that come first. Required ones need no mention.
#[rustfmt::skip]
const LEADS: &[(&str, &str, &[&str])] = &[
    ("inarow", "", &[]),
    ("inarow play", "inarow play gomoku --level 2", &["level", "first", "two-players", "size"]),
    ("inarow web", "inarow web --game renju --level 2", &["game", "level", "size", "port", "export"]),
    ("inarow review", "inarow review game.sgf --html > review.html", &["html", "sgf", "number", "game"]),
    ("inarow analyze", r#"echo '{"id": "a", "moves": ["K10"]}' | inarow analyze"#, &["game", "nodes", "move-time", "threads"]),
    ("inarow convert", "inarow convert openings.lib --game renju --out openings.sgf", &["to", "out", "number", "game"]),
    ("inarow solve", "inarow solve --game mnk:7,7,5", &["game", "record", "time", "only", "proof", "tree"]),
    ("inarow verify", "inarow verify win.proof", &["memory"]),
    ("inarow match", "inarow match --game gomoku --games 10 --move-time 0.1 --out results \\\n           --engine inarow --engine \"inarow --level 5\"", &["move-time", "openings"]),
    ("inarow openings", "inarow openings --game renju --count 100 > even.txt", &["stones", "margin", "seed"]),
    ("inarow puzzles", "inarow puzzles --game renju --count 100 > puzzles.tsv", &["size", "seed"]),
    ("inarow report", "inarow report results", &["json", "html", "csv"]),
    ("inarow check", "inarow check --game gomoku --engine \"python3 bot.py\"\n         inarow check session.gtp", &["engine", "game", "bless", "timeout"]),
    ("inarow train loop", "inarow train loop --game connect:15,15,6,2,2 --out run --time 3600", &["time", "generations", "from", "concurrency"]),
    ("inarow db query", "inarow db query games.db H8 H9", &["game", "player", "json"]),
    ("inarow db grow", "inarow db grow book.db --game renju --time 600", &["game", "time", "positions", "nodes"]),
    ("inarow bench", "", &[]),
];

/// How many flags lead in a command that [`LEADS`] lacks.
const FIRST_FLAGS: usize = 4;

/// Arranges the help of a command and of those below it.
pub(super) fn arranged(root: Command) -> Command {
    arrange(root, "")
}

/// `above` is the words before the command's name, which tell `solve` from `bench solve`.
fn arrange(mut command: Command, above: &str) -> Command {
    let path = format!("{above}{}", command.get_name());
    let lead = LEADS.iter().find(|lead| lead.0 == path);
    let flags: Vec<String> = match lead {
        Some(lead) => lead.2.iter().map(|&flag| flag.to_owned()).collect(),
        None => {
            let optional = command.get_arguments().filter(|arg| !arg.is_required_set());
            let flags = optional.filter_map(|arg| arg.get_long().map(str::to_owned));
            flags.take(FIRST_FLAGS).collect()
        }
    };
    if let Some(&(_, example, _)) = lead.filter(|lead| !lead.1.is_empty()) {
        command = command.before_help(format!("Example: {example}"));
    }
    if let Some(details) = command.get_after_help().cloned() {
        command = command.after_help(None::<&str>).after_long_help(details);
    }
    // On a pipe, as to a pager, clap would otherwise take 100 columns.
    command = command.max_term_width(80);
    // The list of commands leaves no room for a blank line.
    let template = match above {
        "" => TEMPLATE.replace("\n\n", "\n"),
        _ => TEMPLATE.replace("{about}", "{about-with-newline}"),
    };
    let command = command.help_template(template).mut_args(|arg| {
        let is_named = |flag: &String| arg.get_long() == Some(flag);
        let order = arg.get_display_order();
        match flags.iter().position(is_named) {
            _ if arg.is_positional() => arg,
            _ if arg.is_required_set() => arg.help_heading(None::<&str>),
            Some(rank) => arg.help_heading(None::<&str>).display_order(100 + rank),
            None => arg.hide_short_help(true).display_order(200 + order),
        }
    });
    command.mut_subcommands(|below| arrange(below, &format!("{path} ")))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_short_help_fits_a_small_terminal_and_every_lead_is_a_flag() {
        let mut root = arranged(Cli::command());
        root.build();
        let mut commands = vec![("inarow".to_owned(), root)];
        while let Some((path, mut command)) = commands.pop() {
            let help = command.render_help().to_string();
            let fits = help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80);
            assert!(fits, "{help}");
            let leads = LEADS.iter().filter(|lead| lead.0 == path);
            for flag in leads.flat_map(|lead| lead.2) {
                assert!(help.contains(&format!("--{flag}")), "{flag}: {help}");
            }
            let below = command.get_subcommands().filter(|c| c.get_name() != "help");
            commands.extend(below.map(|c| (format!("{path} {}", c.get_name()), c.clone())));
        }
    }
}
