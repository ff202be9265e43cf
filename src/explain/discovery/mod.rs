//! The loop that grows a library: propose, measure, accept, feed back.

mod acceptance;
mod chat;
mod prompt;
mod proposer;
mod reply;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use chat::Chat;
pub use proposer::{Proposer, Route};
use serde::{Deserialize, Serialize};

use self::{acceptance::Bench, proposer::ProposerError, reply::Reply};
use super::{ExplainError, Library, pool::Pool};
use crate::formats;

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    #[error(transparent)]
    Proposer(#[from] ProposerError),
    #[error(transparent)]
    Motif(#[from] ExplainError),
}

/// The latest round, kept beside the library so that a kill loses neither a reply nor its feedback.
#[derive(Default, Deserialize, Serialize)]
struct Journal {
    round: u32,
    reply: Reply,
    feedback: Vec<String>,
}

pub struct Discovery<'a> {
    bench: Bench<'a>,
    journal: Journal,
    path: PathBuf,
}

fn journal_path(library: &Path) -> PathBuf {
    library.with_added_extension("journal")
}

impl<'a> Discovery<'a> {
    /// The library is saved to `path` now and after each round.
    pub fn new(library: Library, pools: &'a [Pool], path: &Path) -> Result<Self, DiscoveryError> {
        library.save(path).map_err(|error| DiscoveryError::File(path.into(), error))?;
        let journal = match formats::read_text(&journal_path(path), 16) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Journal::default()),
            text => text.and_then(|text| Ok(serde_json::from_str(&text)?)),
        };
        let journal = journal.map_err(|error| DiscoveryError::File(journal_path(path), error))?;
        Ok(Self { bench: Bench::new(library, pools)?, journal, path: path.into() })
    }

    pub fn library(&self) -> &Library {
        &self.bench.library
    }

    fn save_journal(&self) -> Result<(), DiscoveryError> {
        let path = journal_path(&self.path);
        let text = serde_json::to_string(&self.journal).map_err(io::Error::from);
        text.and_then(|text| formats::replace(&path, &text)).map_err(|error| DiscoveryError::File(path, error))
    }

    /// Returns what became of each proposal. `warn` hears of trouble that a retry may mend.
    pub fn round(&mut self, proposer: &Proposer, warn: &dyn Fn(&str)) -> Result<&[String], DiscoveryError> {
        let round = self.library().rounds.saturating_add(1);
        if self.journal.round != round {
            let reply = proposer.ask(&prompt::write(&self.bench, &self.journal.feedback), warn)?;
            self.journal = Journal { round, reply, feedback: Vec::new() };
            self.save_journal()?;
        }
        let judge = |proposal: Result<_, _>| match proposal {
            Ok(source) => self.bench.judge(source, &proposer.name, round),
            Err(complaint) => complaint,
        };
        self.journal.feedback = self.journal.reply.proposals().into_iter().map(judge).collect();
        self.save_journal()?;
        self.bench.library.rounds = round;
        self.library().save(&self.path).map_err(|error| DiscoveryError::File(self.path.clone(), error))?;
        Ok(&self.journal.feedback)
    }
}
