//! KataGo, run as a child process and spoken to in its analysis protocol.

mod error;
mod protocol;

use std::{
    collections::HashSet,
    io::{self, Write},
    path::Path,
    process::Command,
    time::Duration,
};

pub use error::KataGoError;
pub use protocol::Analysis;
use torres_process::Process;
use torres_text::excerpt;

use self::protocol::Reply;
use super::rules::Game;

/// A GPU is tuned on the first run, which takes minutes. A search reports every few seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(900);
/// A warning about rules lists two sets of them in full.
const LONGEST_WARNING: usize = 1_000;

pub struct KataGo {
    process: Process,
    /// With its version and its network.
    pub name: String,
    /// The number of queries so far.
    asked: usize,
    warn: fn(&str),
    /// KataGo repeats a warning for each query, and the user hears it once.
    warnings: HashSet<String>,
}

/// The configuration where the user gives none: one search thread for each position, and no noise.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// How many positions are analysed at a time.
    pub threads: usize,
    /// KataGo's cache forgets the order of the moves, so with it an answer depends on the questions before.
    pub has_cache: bool,
}

impl Defaults {
    fn file(self) -> io::Result<tempfile::NamedTempFile> {
        let mut file = tempfile::Builder::new().suffix(".cfg").tempfile()?;
        for key in ["numAnalysisThreads", "numEigenThreadsPerModel", "nnMaxBatchSize"] {
            writeln!(file, "{key} = {}", self.threads)?;
        }
        writeln!(file, "nnCacheSizePowerOfTwo = {}", if self.has_cache { 16 } else { -1 })?;
        writeln!(file, "numSearchThreads = 1\nnnRandomize = false\nwideRootNoise = 0")?;
        Ok(file)
    }
}

impl KataGo {
    pub fn start(
        program: &Path,
        network: Option<&Path>,
        config: Option<&Path>,
        defaults: Defaults,
        warn: fn(&str),
    ) -> Result<Self, KataGoError> {
        let network = network.ok_or(KataGoError::NoNetwork("no network is given".into()))?;
        if !network.is_file() {
            return Err(KataGoError::NoNetwork(format!("there is no file '{}'", network.display())));
        }
        let default = defaults.file().map_err(KataGoError::Config)?;
        let mut command = Command::new(program);
        command.arg("analysis").arg("-model").arg(network).arg("-config").arg(config.unwrap_or(default.path()));
        // The user's configuration may count scores for either side.
        command.args(["-override-config", "reportAnalysisWinratesAs=BLACK", "-quit-without-waiting"]);
        let process = Process::spawn(&mut command)
            .map_err(|error| KataGoError::NoEngine(program.display().to_string(), error))?;
        let mut katago = Self { process, name: String::new(), asked: 0, warn, warnings: HashSet::new() };
        katago.process.send(r#"{"id":"version","action":"query_version"}"#);
        let version = katago.reply("version")?.version.ok_or(KataGoError::Reply("it names no version".into()))?;
        let file = network.file_name().unwrap_or_default().to_string_lossy();
        katago.name = excerpt(&format!("KataGo {version} with {file}"));
        Ok(katago)
    }

    /// The next reply that is neither a warning nor a report on a search that is still going.
    fn reply(&mut self, awaited: &'static str) -> Result<Reply, KataGoError> {
        loop {
            let line = self.process.line_starting("{", awaited, LONGEST_SILENCE, |_| None)?;
            let reply: Reply =
                serde_json::from_str(&line).map_err(|error| KataGoError::Reply(excerpt(&error.to_string())))?;
            if let Some(error) = reply.error {
                return Err(KataGoError::Refusal(excerpt(&error)));
            } else if let Some(warning) = reply.warning {
                let line = String::from_iter(warning.replace(char::is_control, " ").chars().take(LONGEST_WARNING));
                if self.warnings.insert(line.clone()) {
                    (self.warn)(&format!("KataGo warns: {line}"));
                }
            } else if !reply.is_during_search {
                return Ok(reply);
            }
        }
    }

    /// An analysis for each game's position, in order. KataGo answers in any order.
    pub fn analyse(&mut self, games: &[Game], visits: u32) -> Result<Vec<Analysis>, KataGoError> {
        let first = self.asked;
        for game in games {
            self.process.send(&protocol::query(self.asked, game, visits));
            self.asked += 1;
        }
        let mut analyses = Vec::from_iter(games.iter().map(|_| None));
        for _ in games {
            let reply = self.reply("rootInfo")?;
            let index = reply.id.as_ref().and_then(|id| id.parse::<usize>().ok()?.checked_sub(first));
            let index = index.filter(|&index| matches!(analyses.get(index), Some(None)));
            let index = index.ok_or(KataGoError::Reply("it answers no open query".into()))?;
            analyses[index] = Some(reply.analysis(&games[index]).map_err(KataGoError::Reply)?);
        }
        self.process.confirm_writes("rootInfo", LONGEST_SILENCE)?;
        Ok(analyses.into_iter().flatten().collect())
    }

    pub fn analyse_one(&mut self, game: &Game, visits: u32) -> Result<Analysis, KataGoError> {
        Ok(self.analyse(std::slice::from_ref(game), visits)?.remove(0))
    }
}
