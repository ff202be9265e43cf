//! Finds the proposed motifs in a reply.

use serde::{Deserialize, Serialize};

use crate::{explain::motif::Source, rules::excerpt};

pub const MOST_PROPOSALS: usize = 60;
pub const LARGEST_REPLY: u64 = 1 << 20;

#[derive(Default, Deserialize, Serialize)]
pub struct Reply {
    pub text: String,
    /// Whether the proposer ran out of room.
    pub is_cut_off: bool,
}

impl Reply {
    /// Each block's motif, or a complaint for the proposer. A block ends at the next, or at a code fence.
    pub fn proposals(&self) -> Vec<Result<Source, String>> {
        let mut blocks = self.text.split("[[motif]]").skip(1);
        let parse = |(block, number): (&str, usize)| {
            toml::from_str(block.split("```").next().unwrap_or_default())
                .map_err(|error| format!("Block {number} cannot be read: {}.", excerpt(error.message())))
        };
        let mut proposals: Vec<_> = blocks.by_ref().take(MOST_PROPOSALS).zip(1..).map(parse).collect();
        if blocks.next().is_some() {
            proposals.push(Err(format!("Only the first {MOST_PROPOSALS} blocks were read.")));
        }
        if self.is_cut_off {
            proposals.push(Err("The reply was cut off; make the next one shorter.".into()));
        } else if proposals.is_empty() {
            proposals.push(Err("The reply held no [[motif]] block.".into()));
        }
        proposals
    }
}
