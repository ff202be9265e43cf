//! Finds the proposed motifs in a reply.

use serde::{Deserialize, Serialize};
use torres_text::excerpt;

use crate::Source;

pub const MOST_PROPOSALS: usize = 60;
pub const LARGEST_REPLY: u64 = 1 << 20;

const HEADER: &str = "[[motif]]";
const FENCE: &str = "```";
/// The tags that models put around their reasoning.
const THINKING: [(&str, &str); 3] = [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

#[derive(Default, Deserialize, Serialize)]
pub struct Reply {
    pub text: String,
    /// Whether the reply stopped at the model's token limit.
    pub is_cut_off: bool,
}

/// Removes the reasoning between `open` and `close`. With no closing tag it runs to the end. With no opening tag it
/// runs from the start, as some servers put that tag in the prompt template.
fn without_drafts(text: &str, open: &str, close: &str) -> String {
    let mut answer = String::new();
    for stretch in text.split_inclusive(close) {
        match stretch.split_once(open) {
            Some((before, _)) => answer.push_str(before),
            None if stretch.ends_with(close) => answer.clear(),
            None => answer.push_str(stretch),
        }
    }
    answer
}

impl Reply {
    /// The text without the model's thinking.
    pub fn answer(&self) -> String {
        let mut answer = self.text.clone();
        for (open, close) in THINKING {
            answer = without_drafts(&answer, open, close);
        }
        answer
    }

    /// What follows each header, up to the next or to a code fence.
    fn blocks(&self) -> Vec<String> {
        let mut blocks = Vec::new();
        for after_header in self.answer().split(HEADER).skip(1) {
            // A header with more words after it on its line is a mention in prose, not a block.
            if after_header.trim_start_matches([' ', '\t']).starts_with(['\r', '\n', '#']) {
                blocks.push(after_header.split(FENCE).next().unwrap_or_default().to_owned());
            }
        }
        blocks
    }

    /// The blocks alone, unchanged. The rest need not be kept, and a server may have quoted the key in it.
    pub fn without_prose(&self) -> Self {
        let text = self.blocks().iter().map(|block| format!("{HEADER}{block}")).collect();
        Self { text, is_cut_off: self.is_cut_off }
    }

    /// Each block's motif, or a complaint for the proposer.
    pub fn proposals(&self) -> Vec<Result<Source, String>> {
        let (blocks, mut proposals) = (self.blocks(), Vec::new());
        for (block, number) in blocks.iter().take(MOST_PROPOSALS).zip(1..) {
            let complaint =
                |error: toml::de::Error| format!("Block {number} cannot be read: {}.", excerpt(error.message()));
            proposals.push(toml::from_str(block).map_err(complaint));
        }
        if blocks.len() > MOST_PROPOSALS {
            proposals.push(Err(format!("Only the first {MOST_PROPOSALS} blocks were read.")));
        }
        if self.is_cut_off {
            proposals.push(Err("The reply was cut off; make the next one shorter.".into()));
        } else if proposals.is_empty() {
            proposals.push(Err(format!("The reply held no {HEADER} block.")));
        }
        proposals
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each proposal's name, or its complaint.
    fn outcomes(reply: &Reply) -> Vec<String> {
        reply.proposals().into_iter().map(|proposal| proposal.map_or_else(|complaint| complaint, |s| s.name)).collect()
    }

    /// `@` and a letter stand for a motif of that name.
    fn reply(sketch: &str) -> Reply {
        let mut text = sketch.to_owned();
        for name in ["a", "b", "c"] {
            text = text.replace(&format!("@{name}"), &format!("[[motif]]\nname='{name}'\ncode='true'\nsentence='s'\n"));
        }
        Reply { text, is_cut_off: false }
    }

    #[test]
    fn drafts_and_mentions_are_not_proposals() {
        for (sketch, expected) in [
            ("@a@b", "a b"),
            ("<think>@a</think>@b", "b"),
            ("@a<think>@b</think>@c", "a c"),
            ("@a</think>@b", "b"),
            ("@a<think>@b", "a"),
            ("<think>@a", "The reply held no [[motif]] block."),
            ("<think>I end with </think> and then @a</think>@b", "b"),
            ("<thinking>@a</thinking>[THINK]@b[/THINK]@c", "c"),
            ("Here are my [[motif]] blocks:\n```toml\n@a```\nand\n```\n@b```", "a b"),
        ] {
            assert_eq!(outcomes(&reply(sketch)).join(" "), expected, "{sketch}");
        }
    }

    #[test]
    fn blocks_past_the_limit_are_not_read() {
        let outcomes = outcomes(&reply(&"@a".repeat(MOST_PROPOSALS + 1)));
        assert_eq!(outcomes[MOST_PROPOSALS - 1..], ["a", "Only the first 60 blocks were read."]);
    }

    proptest! {
        #![proptest_config(crate::seeded(2_000))]

        #[test]
        fn dropping_the_prose_changes_no_proposal(parts in proptest::collection::vec(proptest::sample::select(
            &["@a", "@b", "<think>", "</think>", "[/THINK]", HEADER, FENCE, "\r\n", "\n", " é ", "#", "name = '"][..]
        ), 0..12)) {
            let reply = reply(&parts.concat());
            prop_assert_eq!(outcomes(&reply.without_prose()), outcomes(&reply));
        }
    }
}
