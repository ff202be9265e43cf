//! The loop that grows a library: propose, measure, accept, feed back.

mod acceptance;
mod chat;
mod prompt;
mod proposer;
mod reply;
mod shell;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use chat::Chat;
pub use proposer::{Proposer, Route};
use serde::{Deserialize, Serialize};
use torres_text::excerpt;

use self::{acceptance::Bench, proposer::ProposerError, reply::Reply};
use crate::{Library, Rejection, Scene, pool::Pool};

/// Discovery ends at this many replies in a row that propose nothing.
const MOST_EMPTY_REPLIES: u32 = 3;

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("{0}: {1}")]
    File(PathBuf, io::Error),
    #[error("{0}: this is not a journal of discovery, and may be deleted: {1}")]
    Journal(PathBuf, String),
    #[error("{MOST_EMPTY_REPLIES} replies in a row held no [[motif]] block; the last {0}")]
    NoProposals(String),
    #[error(transparent)]
    Proposer(#[from] ProposerError),
    #[error(transparent)]
    Motif(#[from] Rejection),
}

/// The latest round, kept beside the library so that a kill loses neither a reply nor its feedback.
#[derive(Default, Deserialize, Serialize)]
struct Journal {
    round: u32,
    reply: Reply,
    feedback: Vec<String>,
}

pub struct Discovery<'a, S> {
    bench: Bench<'a, S>,
    journal: Journal,
    path: PathBuf,
    /// How many replies in a row, in this run, have proposed nothing.
    empty_replies: u32,
}

fn journal_path(library: &Path) -> PathBuf {
    library.with_added_extension("journal")
}

fn read_journal(path: PathBuf) -> Result<Journal, DiscoveryError> {
    match torres_text::read_text(&path, 16) {
        Ok(text) => {
            serde_json::from_str(&text).map_err(|error| DiscoveryError::Journal(path, excerpt(&error.to_string())))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Journal::default()),
        Err(error) => Err(DiscoveryError::File(path, error)),
    }
}

/// Describes a reply without proposals, in words that complete "the last ...".
fn describe_empty(reply: &Reply, proposer: &Proposer) -> String {
    let answer = proposer.hide_key(reply.answer().trim());
    if reply.is_cut_off {
        "was cut off, so the model may need a longer context or a higher --max-tokens".into()
    } else if answer.is_empty() {
        "was empty".into()
    } else {
        format!("was '{}'", excerpt(&answer))
    }
}

impl<'a, S: Scene> Discovery<'a, S> {
    /// The library is saved to `path` now and after each round.
    pub fn new(library: Library<S>, pools: &'a [Pool<S>], path: &Path) -> Result<Self, DiscoveryError> {
        library.save(path).map_err(|error| DiscoveryError::File(path.into(), error))?;
        let journal = read_journal(journal_path(path))?;
        Ok(Self { bench: Bench::new(library, pools)?, journal, path: path.into(), empty_replies: 0 })
    }

    pub fn library(&self) -> &Library<S> {
        &self.bench.library
    }

    fn save_journal(&self) -> Result<(), DiscoveryError> {
        let path = journal_path(&self.path);
        let text = serde_json::to_string(&self.journal).map_err(io::Error::from);
        text.and_then(|text| torres_text::replace(&path, &text)).map_err(|error| DiscoveryError::File(path, error))
    }

    fn ask(&mut self, proposer: &Proposer, warn: &dyn Fn(&str)) -> Result<Reply, DiscoveryError> {
        let reply = proposer.ask(&prompt::write(&self.bench, &self.journal.feedback), warn)?;
        let blocks = reply.without_prose();
        self.empty_replies = if blocks.text.is_empty() { self.empty_replies + 1 } else { 0 };
        if self.empty_replies >= MOST_EMPTY_REPLIES {
            return Err(DiscoveryError::NoProposals(describe_empty(&reply, proposer)));
        }
        Ok(blocks)
    }

    /// Runs one round, and returns the verdict on each proposal. `warn` is called with each failure that is retried.
    pub fn round(&mut self, proposer: &Proposer, warn: &dyn Fn(&str)) -> Result<Vec<String>, DiscoveryError> {
        let round = self.library().rounds.saturating_add(1);
        if self.journal.round != round {
            self.journal = Journal { round, reply: self.ask(proposer, warn)?, feedback: Vec::new() };
            self.save_journal()?;
        }
        self.journal.feedback.clear();
        for proposal in self.journal.reply.proposals() {
            self.journal.feedback.push(match proposal {
                Ok(source) => self.bench.judge(source, &proposer.name, round),
                Err(complaint) => complaint,
            });
        }
        self.save_journal()?;
        self.bench.library.rounds = round;
        self.library().save(&self.path).map_err(|error| DiscoveryError::File(self.path.clone(), error))?;
        Ok(self.journal.feedback.iter().map(|line| proposer.hide_key(line)).collect())
    }
}
