//! `torres completions` and `torres man`

use std::{fs, io, path::PathBuf};

use clap::Command;
use clap_complete::Shell;

use super::common::{Fallible, about, print};

/// Print a script that lets a shell complete Torres's subcommands and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres completions bash > ~/.local/share/bash-completion/completions/torres")]
pub struct Completions {
    shell: Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres man ~/.local/share/man/man1")]
pub struct Man {
    /// Write it here instead, with a page for each subcommand
    folder: Option<PathBuf>,
}

pub fn completions(arguments: &Completions, mut command: Command) -> Fallible {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "torres", &mut script);
    print(String::from_utf8(script)?)
}

pub fn man(arguments: &Man, command: Command) -> Fallible {
    let Some(folder) = &arguments.folder else { return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?) };
    Ok(fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder)).map_err(about(folder))?)
}
