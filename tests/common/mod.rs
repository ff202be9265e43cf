//! Drives the real binary.
#![allow(dead_code, reason = "each test crate uses its own part")]

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Output, Stdio},
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_torres");
pub const MATE_IN_15: &str = "8/8/3k4/8/8/8/8/KR6 w - - 0 1";
pub const MATE_IN_2: &str = "8/8/8/8/7R/2K5/8/k7 w - - 0 1";

/// Runs in a folder with no file of ours, and keeps off the user's own cache.
pub fn torres(arguments: &[&str]) -> Command {
    let scratch = env!("CARGO_TARGET_TMPDIR");
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(scratch).env("XDG_CACHE_HOME", scratch).env("HOME", scratch);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn run(arguments: &[&str]) -> Output {
    torres(arguments).output().unwrap()
}

/// The output of a run that must succeed.
pub fn stdout(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", text(&output.stderr));
    text(&output.stdout)
}

pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).unwrap()
}

/// The message of a run that must fail.
pub fn refusal(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert_eq!(output.status.code(), Some(1), "{arguments:?}: {}", text(&output.stderr));
    text(&output.stderr)
}

/// All that the engine says to this input and the end of input.
pub fn converse(input: &str) -> String {
    let mut child = torres(&[]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", text(&output.stderr));
    text(&output.stdout)
}

pub fn best_moves(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

/// An engine that stays running between commands.
pub struct Live(Child, BufReader<ChildStdout>);

impl Live {
    pub fn start() -> Self {
        let mut child = torres(&[]).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// Sends the lines, and returns the output up to the first line that starts with `awaited`.
    pub fn ask(&mut self, lines: &str, awaited: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let mut output = String::new();
        while !output.lines().last().is_some_and(|line| line.starts_with(awaited)) {
            assert!(self.1.read_line(&mut output).unwrap() > 0, "no {awaited} in {output}");
        }
        output
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A folder that is removed when dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// A program that runs this in `sh`.
    #[cfg(unix)]
    pub fn program(&self, script: &str) -> String {
        use std::os::unix::fs::PermissionsExt;
        // A file that this process wrote may be held open by another test's child, and then cannot be run.
        let (draft, path) = (self.write("draft", format!("#!/bin/sh\n{script}\n")), self.path("engine"));
        assert!(Command::new("cp").args([&draft, &path]).status().unwrap().success());
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}
