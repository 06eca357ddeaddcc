//! Prints every game of a record file, in any known format, as SGF.
//!
//!     cargo run --release --example convert -- openings.lib > openings.sgf

use std::error::Error;
use std::io;
use std::path::PathBuf;

use inarow::notation::{Collection, Format, TreeWriter};
use inarow::rules::Rules;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a record file")?);
    let mut writer = TreeWriter::new(Format::Sgf, io::stdout().lock());
    // A record that names no game is taken for Renju, unless its moves rule that out.
    for read in Collection::open(&path)?.trees(&Rules::RENJU) {
        let read = read?;
        read.warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {warning}"));
        writer.write(&read.tree)??;
    }
    writer.finish()?;
    Ok(())
}
