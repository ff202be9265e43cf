//! The proof-number searches of an attempt. They run in rounds, and between two rounds slices are tried on their snags.

use rayon::prelude::*;
use shakmaty::{Chess, Position};

use super::Attempt;
use crate::{
    prover::{
        claim::Claim,
        effort::Shortfall,
        ledger::Ledger,
        numbers::{BYTES_PER_WORK, ProofSearch},
        snags::Snag,
        tree::adopt,
    },
    rules::Case,
};

/// With no snags, the searches would use up their work in this many rounds.
const MOST_ROUNDS: u64 = 32;

impl Attempt<'_> {
    /// Spends about this much work on the claims that are open at the parent.
    pub(super) fn search(&mut self, work: u64) {
        let (Some(parent), effort) = (self.ledger.parent, self.effort) else { return };
        let mut claims = Vec::from(Claim::ALL);
        claims.retain(|&claim| self.ledger.is_open(claim, parent.turn()) && !self.store.proves(claim, parent));
        let (work, before) = (work.min(effort.affordable()), effort.spent());
        if claims.is_empty() || work == 0 {
            return;
        }
        let own_work = work.min((effort.bytes() / 4 / BYTES_PER_WORK) as u64);
        let searches = claims.iter().map(|&claim| ProofSearch::new(claim, effort)).collect();
        self.store.forget_citations();
        if let Err(shortfall) = self.take_rounds(parent, searches, own_work / MOST_ROUNDS, before + work) {
            self.note(shortfall);
        }
        effort.set_aside(0);
        self.search_work += effort.spent() - before;
    }

    /// The searches share the `round_work`. They end once the effort has spent `last_work`.
    fn take_rounds(
        &mut self,
        parent: &Chess,
        mut searches: Vec<ProofSearch<'_>>,
        round_work: u64,
        last_work: u64,
    ) -> Result<(), Shortfall> {
        let effort = self.effort;
        for round in 1..=MOST_ROUNDS {
            if searches.is_empty() || effort.spent() >= last_work || effort.is_stopped() {
                break;
            }
            for search in &mut searches {
                for snag in search.snags() {
                    self.try_slices(search.claim, &snag, last_work);
                }
            }
            effort.set_aside(BYTES_PER_WORK * (round * round_work) as usize);
            effort.make_room(self.store, 0)?;
            let (store, work) = (&*self.store, round_work / searches.len() as u64);
            let proofs =
                searches.par_iter_mut().filter_map(|search| Some((search.claim, search.prove(store, parent, work)?)));
            for (claim, steps) in effort.on_threads(|| Ok(proofs.collect::<Vec<_>>()))? {
                log::debug!("{claim:?} by search, in {} steps", steps.len());
                adopt(self.store, effort, claim, steps)?;
                self.recall(claim);
            }
            searches.retain(|search| search.is_open() && self.ledger.is_open(search.claim, parent.turn()));
        }
        Ok(())
    }

    /// Asks the claim of a snag, with half as much work again as the search has spent there. A proof goes to the store.
    fn try_slices(&mut self, claim: Claim, snag: &Snag, last_work: u64) {
        let (effort, cases) = (self.effort, [Case::afresh(&snag.position)]);
        if effort.spent() >= last_work || effort.is_stopped() {
            return;
        }
        let (mut attempt, mut questions) =
            (Attempt::new(self.store, effort, Ledger::new(&cases, None, effort)), vec![]);
        attempt.last_work = Some(last_work.min(effort.spent() + snag.work * 3 / 2));
        attempt.ask_of_each(&mut questions, claim, |_| true);
        attempt.answer(&questions, |_, _| false);
    }
}
