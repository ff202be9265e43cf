//! Finds the FEN in a pasted link. The link is only text, and nothing is fetched.

use percent_encoding::percent_decode_str;

/// As lichess names them in its links.
const VARIANTS: [&str; 7] =
    ["antichess", "atomic", "crazyhouse", "horde", "kingofthehill", "racingkings", "threecheck"];

/// A link starts with a scheme or a host, and no rank has a colon or a dot.
pub fn is_link(text: &str) -> bool {
    text.split_once('/').is_some_and(|(start, _)| start.contains([':', '.']) && !start.contains(char::is_whitespace))
}

pub fn is_to_chess960(text: &str) -> bool {
    is_link(text) && text.split(['/', '?', '&', '=', '#']).any(|word| word.eq_ignore_ascii_case("chess960"))
}

/// The FEN may end the path, or be a value in the query.
pub fn fen_in(link: &str) -> Result<String, String> {
    for word in link.split(['/', '?', '&', '=', '#']) {
        if VARIANTS.iter().any(|variant| word.eq_ignore_ascii_case(variant)) {
            return Err(format!("the link is to the variant '{word}', which has other rules"));
        }
    }
    for part in link.split(['?', '&', '=', '#']) {
        let part = percent_decode_str(part).decode_utf8_lossy().replace('+', " ");
        let segments: Vec<&str> = part.trim_end_matches('/').split('/').collect();
        if let Some(first) = segments.iter().position(|segment| is_rank(segment))
            && segments.len() - first >= 8
        {
            return Ok(segments[first..].join("/"));
        }
    }
    Err("the link holds no FEN, and Torres does not fetch pages".into())
}

fn is_rank(segment: &str) -> bool {
    let mut squares = 0;
    for letter in segment.chars() {
        match letter.to_digit(10) {
            Some(empty) => squares += empty as usize,
            None if "pnbrqk".contains(letter.to_ascii_lowercase()) => squares += 1,
            None => return false,
        }
    }
    squares == 8
}
