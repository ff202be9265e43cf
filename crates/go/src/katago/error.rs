//! How KataGo fails.

use std::io;

use torres_process::ProcessError;

#[derive(Debug, thiserror::Error)]
pub enum KataGoError {
    #[error(
        "cannot start KataGo as '{0}': {1}\nGet it from https://github.com/lightvector/KataGo/releases or your package \
         manager, and put it on the PATH or name it with --engine."
    )]
    NoEngine(String, io::Error),
    #[error(
        "KataGo needs a network, and {0}\nDownload one from https://katagotraining.org/networks, and name it with \
         --network. Without a GPU, take a small one. KataGo itself is at https://github.com/lightvector/KataGo/releases."
    )]
    NoNetwork(String),
    #[error("cannot write KataGo's configuration: {0}")]
    Config(io::Error),
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("KataGo refuses the position: {0}")]
    Refusal(String),
    #[error("cannot use KataGo's reply: {0}")]
    Reply(String),
}
