//! The user's API key, which servers quote back when it is wrong.

/// A shorter key may be a part of an ordinary word, as `any` is of `many`.
const SHORTEST_DISTINCT: usize = 8;

pub struct Key(String);

impl Key {
    /// `None` if the text is blank.
    pub fn new(text: &str) -> Option<Self> {
        let key = text.trim();
        (!key.is_empty()).then(|| Self(key.into()))
    }

    pub fn authorization(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// Replaces the key with `[key]`. Use it on messages only: a key such as `any` may also occur in a motif's code.
    pub fn hide(&self, text: &str) -> String {
        let (mut hidden, mut copied) = (String::new(), 0);
        for (start, key) in text.match_indices(&self.0) {
            let end = start + key.len();
            let is_in_word =
                text[..start].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
            if key.len() >= SHORTEST_DISTINCT || !is_in_word {
                hidden.push_str(&text[copied..start]);
                hidden.push_str("[key]");
                copied = end;
            }
        }
        hidden + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_key_is_hidden_as_a_word_and_a_long_one_anywhere() {
        let hide = |key, text| Key::new(key).unwrap().hide(text);
        assert_eq!(hide("any", "Too many requests for 'any'"), "Too many requests for '[key]'");
        assert_eq!(hide(" hush-hush\n", "Bearer%20hush-hush, hush-hush"), "Bearer%20[key], [key]");
        assert!(Key::new(" ").is_none());
    }
}
