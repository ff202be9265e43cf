//! Why a motif cannot be used.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("its {0} must be 1 to {1} bytes long")]
    Size(&'static str, usize),
    #[error("its {0} must be one line of text")]
    NotOneLine(&'static str),
    #[error("its code does not compile: {0}")]
    Syntax(String),
    #[error("its sentence is faulty: {0}")]
    Sentence(String),
    #[error("it takes more than {0} steps")]
    TooSlow(u64),
    #[error("it fails: {0}")]
    Failure(String),
    #[error("{cause}, for White in {position}")]
    In { cause: Box<Flaw>, position: String },
}
