//! A child process that is spoken to in lines. A thread serves each pipe, so that every wait can have a limit.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

mod error;

use std::{
    collections::VecDeque,
    io::{self, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use torres_text::Lines;

use self::error::LastWords;
pub use self::error::ProcessError;

/// How many last lines are shown of each stream, and how many characters of each line.
const LAST_LINES: usize = 5;
const LONGEST_LINE: usize = 300;
const KEPT_ERROR_BYTES: usize = 16 << 10;
/// How long a process may take to exit.
const EXIT: Duration = Duration::from_secs(1);

pub struct Process {
    child: Child,
    input: Sender<String>,
    /// The outcome of each write, in order.
    writes: Receiver<io::Result<()>>,
    unconfirmed_writes: usize,
    output: Receiver<io::Result<String>>,
    last_output: VecDeque<String>,
    last_errors: Arc<Mutex<Vec<u8>>>,
    error_reader: JoinHandle<()>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take().expect("the input is piped");
        let stdout = child.stdout.take().expect("the output is piped");
        let stderr = child.stderr.take().expect("standard error is piped");

        let (input, texts) = mpsc::channel::<String>();
        let (confirm, writes) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            for text in texts {
                let _ = confirm.send(stdin.write_all(text.as_bytes()));
            }
        })?;

        let (pass_on, output) = mpsc::sync_channel(64);
        thread::Builder::new().spawn(move || {
            for line in Lines::new(BufReader::new(stdout)) {
                if pass_on.send(line.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned())).is_err() {
                    break;
                }
            }
        })?;

        let last_errors = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&last_errors);
        let error_reader = thread::Builder::new().spawn(move || keep_end(stderr, &kept))?;
        let last_output = VecDeque::new();
        Ok(Self { child, input, writes, unconfirmed_writes: 0, output, last_output, last_errors, error_reader })
    }

    /// Never blocks. A write that fails shows in [`Self::confirm_writes`].
    pub fn send(&mut self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
        self.unconfirmed_writes += 1;
    }

    /// Fails unless the process takes all that it was sent.
    pub fn confirm_writes(&mut self, awaited: &'static str, wait: Duration) -> Result<(), ProcessError> {
        while self.unconfirmed_writes > 0 {
            match self.writes.recv_timeout(wait) {
                Ok(Ok(())) => self.unconfirmed_writes -= 1,
                Err(RecvTimeoutError::Timeout) => return Err(ProcessError::Deaf(wait.as_secs())),
                _ => return Err(self.stopped(awaited)),
            }
        }
        Ok(())
    }

    /// Returns the rest of the first line that starts with `awaited`. `hear` sees those before it, and may reply.
    pub fn wait_for(
        &mut self,
        awaited: &'static str,
        wait: Duration,
        hear: impl FnMut(&str) -> Option<&'static str>,
    ) -> Result<String, ProcessError> {
        Ok(self.line_starting(awaited, awaited, wait, hear)?[awaited.len()..].into())
    }

    /// Returns the first line with this prefix, which messages call `awaited`.
    pub fn line_starting(
        &mut self,
        prefix: &str,
        awaited: &'static str,
        wait: Duration,
        mut hear: impl FnMut(&str) -> Option<&'static str>,
    ) -> Result<String, ProcessError> {
        let start = Instant::now();
        while let Some(left) = wait.checked_sub(start.elapsed()) {
            let line = match self.output.recv_timeout(left) {
                Ok(line) => line.map_err(ProcessError::Unreadable)?,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Err(self.stopped(awaited)),
            };
            let line = line.trim();
            if line.starts_with(prefix) {
                return Ok(line.into());
            }
            self.remember(line);
            if let Some(reply) = hear(line) {
                self.send(reply);
            }
        }
        Err(ProcessError::Silent(awaited, wait.as_secs(), self.last_words()))
    }

    fn remember(&mut self, line: &str) {
        let is_greeting = line.starts_with("id ") || line.starts_with("option ");
        if line.is_empty() || is_greeting {
            return;
        }
        if self.last_output.len() == LAST_LINES {
            self.last_output.pop_front();
        }
        self.last_output.push_back(printable(line));
    }

    fn stopped(&mut self, awaited: &'static str) -> ProcessError {
        self.await_exit();
        ProcessError::Stopped(awaited, self.last_words())
    }

    /// Waits a little for the process to end, and for the last that it wrote to standard error.
    fn await_exit(&mut self) {
        let start = Instant::now();
        while start.elapsed() < EXIT {
            if self.error_reader.is_finished() && !matches!(self.child.try_wait(), Ok(None)) {
                break;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn last_words(&mut self) -> LastWords {
        let bytes = self.last_errors.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let text = String::from_utf8_lossy(&bytes);
        let errors: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let mut lines = Vec::from(self.last_output.clone());
        for line in &errors[errors.len().saturating_sub(LAST_LINES)..] {
            lines.push(printable(line));
        }
        LastWords { status: self.child.try_wait().unwrap_or(None), lines }
    }
}

impl Drop for Process {
    /// Asks first, because killing a wrapper script would leave the engine behind it running.
    fn drop(&mut self) {
        self.send("quit");
        // Dropping the sender closes the input, once all is written.
        self.input = mpsc::channel().0;
        self.await_exit();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads a stream to its end, and keeps only its last bytes.
fn keep_end(mut stream: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend_from_slice(&chunk[..length]);
        let excess = kept.len().saturating_sub(KEPT_ERROR_BYTES);
        kept.drain(..excess);
    }
}

/// The start of a line, with nothing in it that a terminal would obey.
fn printable(line: &str) -> String {
    line.chars().take(LONGEST_LINE).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
