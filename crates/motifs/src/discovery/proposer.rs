//! Whoever proposes motifs: a chat endpoint, or a command.

use std::{
    io::{self, Read, Seek, Write},
    process::ExitStatus,
    time::{Duration, Instant},
};

use super::{
    chat::Chat,
    reply::{LARGEST_REPLY, Reply},
    shell::Job,
};

#[derive(Debug, thiserror::Error)]
pub enum ProposerError {
    #[error("cannot run the proposer: {0}")]
    Io(#[from] io::Error),
    #[error("the proposer failed ({0})")]
    Exit(ExitStatus),
    #[error("the proposer gave no answer within {0} s")]
    Silent(u64),
    #[error("the proposer's reply is over the limit of {LARGEST_REPLY} bytes")]
    TooLong,
    #[error("the endpoint {0}")]
    Endpoint(String),
}

pub enum Route {
    Chat(Box<Chat>),
    /// A shell command that reads the prompt and prints the reply.
    Command(String),
}

pub struct Proposer {
    /// The name that the library records as each accepted motif's proposer.
    pub name: String,
    pub route: Route,
    pub timeout: Duration,
}

impl Proposer {
    pub fn ask(&self, prompt: &str, warn: &dyn Fn(&str)) -> Result<Reply, ProposerError> {
        match &self.route {
            Route::Chat(chat) => chat.ask(prompt, self.timeout, warn).map_err(ProposerError::Endpoint),
            Route::Command(line) => self.run(line, prompt),
        }
    }

    /// Masks the API key in text that quotes the proposer and is shown to the user.
    pub fn hide_key(&self, text: &str) -> String {
        match &self.route {
            Route::Chat(chat) => chat.hide_key(text),
            Route::Command(_) => text.into(),
        }
    }

    /// Files stand in for pipes, so that a command that reads or writes nothing cannot block us.
    fn run(&self, line: &str, prompt: &str) -> Result<Reply, ProposerError> {
        let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(prompt.as_bytes())?;
        input.rewind()?;
        let mut job = Job::start(line, input, output.try_clone()?)?;
        let start = Instant::now();
        loop {
            let status = job.status()?;
            if output.metadata()?.len() > LARGEST_REPLY {
                return Err(ProposerError::TooLong);
            }
            match status {
                Some(status) if status.success() => break,
                Some(status) => return Err(ProposerError::Exit(status)),
                None if start.elapsed() > self.timeout => return Err(ProposerError::Silent(self.timeout.as_secs())),
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        job.release();
        let mut bytes = Vec::new();
        output.rewind()?;
        output.take(LARGEST_REPLY).read_to_end(&mut bytes)?;
        Ok(Reply { text: String::from_utf8_lossy(&bytes).into(), is_cut_off: false })
    }
}
