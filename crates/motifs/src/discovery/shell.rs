//! Runs a shell command in such a way that the processes it starts can be ended with it.

pub use system::Job;

#[cfg(unix)]
mod system {
    use std::{
        fs::File,
        io,
        os::unix::process::CommandExt,
        process::{Child, Command, ExitStatus, Stdio},
    };

    /// Ends its own process group when its input closes. That also happens when Torres dies, by Ctrl-C or even by
    /// a signal that cannot be caught. The group has a second to tidy up.
    const GUARD: &str = "trap '' HUP INT TERM TTIN TTOU; echo; read line; kill -s TERM 0; sleep 1; kill -s KILL 0";

    /// A command in a process group of its own, which ends when this is dropped.
    pub struct Job {
        shell: Child,
        guard: Guard,
    }

    struct Guard(Child);

    impl Drop for Guard {
        fn drop(&mut self) {
            // Waiting closes the input first.
            let _ = self.0.wait();
        }
    }

    fn shell(line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        command
    }

    impl Job {
        pub fn start(line: &str, input: File, output: File) -> io::Result<Self> {
            let (mut ready, writer) = io::pipe()?;
            let guard =
                shell(GUARD).process_group(0).stdin(Stdio::piped()).stdout(writer).stderr(Stdio::null()).spawn();
            let guard = Guard(guard?);
            // Wait for the guard's `echo`: by then it ignores the signals that the command may send to its group.
            io::Read::read_exact(&mut ready, &mut [0])?;
            let shell = shell(line).process_group(guard.0.id().cast_signed()).stdin(input).stdout(output).spawn()?;
            Ok(Self { shell, guard })
        }

        /// `None` while the command runs.
        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            self.shell.try_wait()
        }

        /// Leaves the command's background processes running, such as a server for the next round.
        pub fn release(mut self) {
            let _ = self.guard.0.kill();
        }
    }
}

#[cfg(windows)]
mod system {
    use std::{
        fs::File,
        io,
        os::windows::process::CommandExt,
        process::{Child, Command, ExitStatus},
    };

    /// A command that is ended, with its descendants, if it still runs when this is dropped. It shares the console,
    /// so Ctrl-C reaches it.
    pub struct Job(Child);

    impl Job {
        pub fn start(line: &str, input: File, output: File) -> io::Result<Self> {
            // `cmd` does not undo the escapes that `arg` adds. With /S it drops the outer quotes and leaves the rest.
            Command::new("cmd").raw_arg(format!("/S /C \"{line}\"")).stdin(input).stdout(output).spawn().map(Self)
        }

        /// `None` while the command runs.
        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            self.0.try_wait()
        }

        /// Leaves the command's background processes running.
        pub fn release(self) {}
    }

    impl Drop for Job {
        fn drop(&mut self) {
            if let Ok(None) = self.0.try_wait() {
                let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.id().to_string()]).output();
                let _ = self.0.kill().and_then(|()| self.0.wait());
            }
        }
    }
}
