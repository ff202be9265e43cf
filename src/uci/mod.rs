//! The UCI protocol: lines in, lines out.
//!
//! One thread reads the input and answers what cannot wait. Another carries out everything else in order.

pub mod command;
mod options;
mod reply;
mod session;
mod state;

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, Weak, mpsc},
};

use vampirc_uci::UciMessage;

use self::{
    command::{Command, LONGEST_LINE},
    session::Session,
};
use crate::engine::Signals;

/// The search recurses, with a list of moves in each frame.
const THINKING_STACK: usize = 16 << 20;

/// A `go` that has been queued. Its signals live until it has been answered.
struct Pending {
    signals: Weak<Signals>,
    /// Whether it ends by itself, once it is not pondering.
    is_limited: bool,
}

impl Pending {
    fn stop_if_endless(&self) {
        self.signals.upgrade().filter(|signals| !self.is_limited || signals.is_pondering()).inspect(|s| s.stop());
    }
}

/// Speaks UCI on standard input and output until `quit` or the end of input.
pub fn serve() -> io::Result<()> {
    let (sender, receiver) = mpsc::channel::<(Command, Arc<Signals>)>();
    let thinker = std::thread::Builder::new().stack_size(THINKING_STACK).spawn(move || {
        let mut session = Session::new();
        receiver.into_iter().for_each(|(command, signals)| session.execute(command, &signals));
    })?;
    let mut pending: Vec<Pending> = Vec::new();
    let mut input = io::stdin().lock();
    while let Some(line) = read_line(&mut input)? {
        let Some(command) = command::parse(&line) else { continue };
        pending.retain(|go| go.signals.strong_count() > 0);
        let unanswered = || pending.iter().filter_map(|go| go.signals.upgrade());
        let signals = Arc::new(Signals::new(matches!(&command, Command::Go(go) if go.ponder)));
        match &command {
            Command::Go(go) => {
                pending.iter().for_each(Pending::stop_if_endless);
                let is_limited = !go.infinite && !go.limits.is_unlimited();
                pending.push(Pending { signals: Arc::downgrade(&signals), is_limited });
            }
            Command::Other(message) => match **message {
                UciMessage::Stop => unanswered().for_each(|signals| signals.stop()),
                UciMessage::PonderHit => unanswered().for_each(|signals| signals.ponder_hit()),
                UciMessage::IsReady if !pending.is_empty() => {
                    reply::send(&UciMessage::ReadyOk);
                    continue;
                }
                UciMessage::Quit => {
                    unanswered().for_each(|signals| signals.stop());
                    break;
                }
                _ => {}
            },
            _ => {}
        }
        if sender.send((command, signals)).is_err() {
            break;
        }
    }
    pending.iter().for_each(Pending::stop_if_endless);
    drop(sender);
    thinker.join().map_err(|_| io::Error::other("the thinking thread failed"))
}

/// Keeps only enough of an overlong line to tell that it is one.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line)?;
    if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}
