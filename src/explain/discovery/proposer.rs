//! Whoever proposes motifs: a chat endpoint, or a command.

use std::{
    io::{self, Read, Seek, Write},
    process::{Command, ExitStatus},
    time::{Duration, Instant},
};

use super::{
    chat::Chat,
    reply::{LARGEST_REPLY, Reply},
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
    Chat(Chat),
    /// A shell command that reads the prompt and prints the reply.
    Command(String),
}

pub struct Proposer {
    /// What the library credits.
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

    /// Files stand in for pipes, so that a command that reads or writes nothing cannot block us.
    fn run(&self, line: &str, prompt: &str) -> Result<Reply, ProposerError> {
        let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(prompt.as_bytes())?;
        input.rewind()?;
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut child = Command::new(shell).args([flag, line]).stdin(input).stdout(output.try_clone()?).spawn()?;
        let start = Instant::now();
        loop {
            let status = child.try_wait()?;
            let overrun = match status {
                _ if output.metadata()?.len() > LARGEST_REPLY => ProposerError::TooLong,
                Some(status) if status.success() => break,
                Some(status) => ProposerError::Exit(status),
                None if start.elapsed() > self.timeout => ProposerError::Silent(self.timeout.as_secs()),
                None => {
                    std::thread::sleep(Duration::from_millis(10));
                    continue;
                }
            };
            let _ = child.kill().and_then(|()| child.wait());
            return Err(overrun);
        }
        let mut bytes = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut bytes)?;
        Ok(Reply { text: String::from_utf8_lossy(&bytes).into(), is_cut_off: false })
    }
}
