//! `torres export`

use std::path::PathBuf;

use super::common::{Outcome, about};
use crate::diagnose;

/// Write the KRK features, labels and split as NumPy arrays, for training a network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres export krk-data")]
pub struct Arguments {
    /// Created if it does not exist
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Outcome {
    Ok(diagnose::export(&crate::endings::uncached(1), folder).map_err(about(folder))?)
}
