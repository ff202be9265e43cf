//! `torres export`

use std::path::PathBuf;

use torres_tablebase::{Options, Tablebase};

use super::common::{Fallible, about};
use crate::diagnose;

/// Write the KRK features, labels and split as NumPy arrays, for training a network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres export krk-data")]
pub struct Arguments {
    /// Created if it does not exist
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Fallible {
    let mut options = Options::default();
    options.cache = None;
    Ok(diagnose::export(&Tablebase::with_options(options), folder).map_err(about(folder))?)
}
