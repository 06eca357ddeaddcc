//! `--completions` and `--manual`: the command line, described for a shell and for `man`.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

#[derive(clap::Args)]
#[group(id = "documents", multiple = false)]
pub(super) struct Args {
    /// Print a script that completes commands and flags in this shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
    /// Print the manual page, for `man -l -`
    #[arg(long, exclusive = true)]
    manual: bool,
}

impl Args {
    /// Prints what was asked for, and returns whether anything was.
    pub(super) fn print(&self, root: fn() -> Command) -> io::Result<bool> {
        // The generators panic on a closed pipe, so they write to memory.
        let mut text = Vec::new();
        if let Some(shell) = self.completions {
            clap_complete::generate(shell, &mut root(), "inarow", &mut text);
        } else if self.manual {
            let mut root = root().disable_help_subcommand(true);
            root.build();
            let page = Man::new(root.clone());
            page.render_title(&mut text)?;
            page.render_name_section(&mut text)?;
            page.render_synopsis_section(&mut text)?;
            page.render_description_section(&mut text)?;
            page.render_options_section(&mut text)?;
            write_commands(&root, &mut text)?;
        }
        io::stdout().write_all(&text).map(|()| !text.is_empty())
    }
}

/// A section for each command below this one, with its own sections one level down.
fn write_commands(parent: &Command, out: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let (page, mut body) = (Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut body)?;
        page.render_description_section(&mut body)?;
        page.render_options_section(&mut body)?;
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        let body = String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ");
        write!(out, ".SH \"{name}\"\n{body}")?;
        write_commands(command, out)?;
    }
    Ok(())
}
