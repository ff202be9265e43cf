//! Cuts what follows the position into operations, with or without their semicolons.

use super::EpdError;

const QUOTES: [char; 3] = ['"', '“', '”'];
/// The opcodes that begin an operation even where no semicolon has ended the last. None of them is a move.
const OPCODES: [&str; 17] =
    ["bm", "am", "dm", "id", "hmvc", "fmvn", "acd", "acn", "acs", "ce", "pv", "pm", "sm", "sv", "eco", "c0", "c9"];
/// These are also pawn moves, so they count as opcodes only before a quoted text.
const COMMENT_OPCODES: [&str; 8] = ["c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8"];

pub struct Operation {
    /// In lower case.
    pub code: String,
    pub operands: Vec<String>,
}

enum Token {
    Word(String),
    Quoted(String),
    Semicolon,
}

pub fn operations(text: &str) -> Result<Vec<Operation>, EpdError> {
    // Where escapes leave a quotation open, its backslash was only the end of a Windows path.
    let tokens = tokens(text, true).or_else(|| tokens(text, false)).ok_or(EpdError::Quote)?;
    let mut tokens = tokens.into_iter().peekable();
    let mut operations = Vec::new();
    let mut current: Option<Operation> = None;
    while let Some(token) = tokens.next() {
        let precedes_quote = matches!(tokens.peek(), Some(Token::Quoted(_)));
        match (token, &mut current) {
            (Token::Semicolon, _) => operations.extend(current.take()),
            (Token::Quoted(text), Some(operation)) => operation.operands.push(text),
            (Token::Word(word), Some(operation)) if !operation.is_ended_by(&word, precedes_quote) => {
                operation.operands.push(word);
            }
            (Token::Word(code) | Token::Quoted(code), _) => {
                operations.extend(current.replace(Operation { code: code.to_ascii_lowercase(), operands: Vec::new() }));
            }
        }
    }
    operations.extend(current);
    Ok(operations)
}

impl Operation {
    pub fn is_standard(&self) -> bool {
        OPCODES.contains(&self.code.as_str()) || COMMENT_OPCODES.contains(&self.code.as_str())
    }

    fn is_ended_by(&self, word: &str, precedes_quote: bool) -> bool {
        let (code, word) = (self.code.as_str(), word.to_ascii_lowercase());
        let takes_text = ["id", "c0", "c9"].contains(&code) || COMMENT_OPCODES.contains(&code);
        if takes_text && self.operands.is_empty() {
            return false;
        }
        OPCODES.contains(&word.as_str()) || precedes_quote && COMMENT_OPCODES.contains(&word.as_str())
    }
}

/// `None` if a quotation is not closed.
fn tokens(text: &str, has_escapes: bool) -> Option<Vec<Token>> {
    let is_spacing = |c: char| c.is_whitespace() || c == ',';
    let mut tokens = Vec::new();
    let mut letters = text.chars().peekable();
    while let Some(first) = letters.next() {
        if first == ';' {
            tokens.push(Token::Semicolon);
        } else if QUOTES.contains(&first) {
            let mut quoted = String::new();
            loop {
                match letters.next()? {
                    '\\' if has_escapes => quoted.push(letters.next_if(|&c| c == '"' || c == '\\').unwrap_or('\\')),
                    letter if QUOTES.contains(&letter) => break,
                    letter => quoted.push(letter),
                }
            }
            tokens.push(Token::Quoted(quoted));
        } else if !is_spacing(first) {
            let mut word = String::from(first);
            while let Some(letter) = letters.next_if(|&c| c != ';' && !is_spacing(c) && !QUOTES.contains(&c)) {
                word.push(letter);
            }
            tokens.push(Token::Word(word));
        }
    }
    Some(tokens)
}
