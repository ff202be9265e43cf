//! The `torres` binary.

fn main() -> std::process::ExitCode {
    torres::run()
}
