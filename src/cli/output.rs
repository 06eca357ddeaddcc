//! `--force`, for every command that has an output.
//!
//! An output is an argument of the type [`Destination`](crate::files::Destination), whose path
//! only the guard gives.

use crate::files::Guard;

#[derive(clap::Args)]
pub(super) struct ForceArgs {
    /// Replace an input, or a file of another kind
    #[arg(long)]
    force: bool,
}

impl ForceArgs {
    pub(super) fn guard<'a>(&self) -> Guard<'a> {
        Guard::new(self.force)
    }
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::path::PathBuf;

    use clap::{Arg, Command, CommandFactory};

    use crate::cli::Cli;
    use crate::files::Destination;

    /// The arguments that name a file or a folder to read. Any other must be a [`Destination`].
    const INPUTS: &[&str] = &[
        "book", "data", "database", "file", "files", "folders", "from", "join", "list", "openings",
        "record", "weights",
    ];

    /// The outputs of a command and of those below it that are not behind the guard.
    fn unguarded(command: &Command) -> Vec<String> {
        let has_force = command.get_arguments().any(|arg| arg.get_id() == "force");
        let is_unguarded = |arg: &&Arg| {
            let (id, kind) = (arg.get_id().as_str(), arg.get_value_parser().type_id());
            let mut names = arg.get_value_names().unwrap_or_default().iter();
            let is_path = kind == TypeId::of::<PathBuf>()
                || names.any(|name| ["FILE", "DIR", "PATH"].contains(&name.as_str()));
            match kind == TypeId::of::<Destination>() {
                true => !has_force,
                false => is_path && !INPUTS.contains(&id),
            }
        };
        let own = command.get_arguments().filter(is_unguarded);
        let own = own.map(|arg| format!("{} {}", command.get_name(), arg.get_id()));
        own.chain(command.get_subcommands().flat_map(unguarded))
            .collect()
    }

    #[test]
    fn every_output_is_behind_the_guard() {
        assert_eq!(unguarded(&Cli::command()), [""; 0]);
        let bare = Arg::new("log").value_parser(clap::value_parser!(PathBuf));
        let unforced = Arg::new("out").value_parser(clap::value_parser!(Destination));
        let added = Cli::command().subcommand(Command::new("new").args([bare, unforced]));
        assert_eq!(unguarded(&added), ["new log", "new out"]);
    }
}
