//! The oracle's answers about positions alone: with the clock at zero, no history, and no word on the moves.

use shakmaty::{Chess, Move, Position};
use torres_rules::{after, men};
use torres_tablebase::{Dtm, Dtz, Error, MAX_MEN, Tablebase, Wdl};

use crate::{
    bounds::{Bounds, Outcome},
    judge::Values,
    obstacle::Obstacle,
    oracle::Oracle,
    patience::Patience,
    prover::is_provable,
    rules::Case,
};

pub struct Results {
    /// For the side to move in each position.
    pub bounds: Vec<Bounds>,
    /// Why some are not proven, if some are not.
    pub open: Option<Obstacle>,
}

impl Oracle {
    /// The results of many positions. Beyond the tables they share one proof, which goes best if they share their pawns.
    pub fn results(&self, positions: &[Chess], patience: &Patience) -> Results {
        let mut results = Results { bounds: vec![Bounds::OPEN; positions.len()], open: None };
        let mut unproven = Vec::new();
        for (index, position) in positions.iter().enumerate() {
            match self.wdl(position, patience) {
                Ok(wdl) => results.bounds[index] = Outcome::of(wdl, self.fifty_move_rule()).into(),
                Err(_) if is_provable(position) => unproven.push(index),
                Err(obstacle) => results.open = Some(obstacle),
            }
        }
        if !unproven.is_empty() {
            let cases = Vec::from_iter(unproven.iter().map(|&index| Case::afresh(&positions[index])));
            let (findings, open) = self.prover.prove_each(&cases, &self.effort(patience));
            for (&index, finding) in unproven.iter().zip(findings) {
                results.bounds[index] = finding.bounds;
            }
            results.open = results.open.or(open);
        }
        results
    }

    /// The result on Syzygy's scale, from the files or else from the tables.
    ///
    /// # Errors
    ///
    /// If neither has the position. The same goes for the two distances.
    pub fn wdl(&self, position: &Chess, patience: &Patience) -> Result<Wdl, Obstacle> {
        let from_files = self.files_for(position).map(|files| files.wdl(position));
        self.or_look_up(from_files, position, patience, |tables| tables.probe_wdl_after_zeroing(position))
    }

    /// From Syzygy files, it may be a ply short.
    pub fn dtz(&self, position: &Chess, patience: &Patience) -> Result<Dtz, Obstacle> {
        let from_files = self.files_for(position).map(|files| files.dtz(position));
        self.or_look_up(from_files, position, patience, |tables| tables.probe_dtz(position))
    }

    pub fn dtm(&self, position: &Chess, patience: &Patience) -> Result<Dtm, Obstacle> {
        self.look_up(position, patience, |tables| tables.probe_dtm(position))
    }

    /// The tables stand in for a file that is missing or damaged, unless the position has too many men for them.
    fn or_look_up<T>(
        &self,
        from_files: Option<Result<T, Obstacle>>,
        position: &Chess,
        patience: &Patience,
        probe: impl Fn(&Tablebase) -> Result<T, Error>,
    ) -> Result<T, Obstacle> {
        match from_files {
            Some(outcome) if outcome.is_ok() || !self.tablebase().covers(position) => outcome,
            _ => self.look_up(position, patience, probe),
        }
    }

    fn look_up<T>(
        &self,
        position: &Chess,
        patience: &Patience,
        probe: impl Fn(&Tablebase) -> Result<T, Error>,
    ) -> Result<T, Obstacle> {
        match probe(&self.tables.solved) {
            Err(Error::NotSolved) => {
                self.make_room_for(position, patience);
                Ok(probe(&self.tables.handle(position, patience))?)
            }
            known => Ok(known?),
        }
    }

    /// The result, if it takes no solve.
    pub fn wdl_at_hand(&self, position: &Chess) -> Option<Wdl> {
        let from_tables = || self.tables.solved.probe_wdl_after_zeroing(position).ok();
        if men(position) > MAX_MEN { self.peek_wdl(position) } else { self.peek_wdl(position).or_else(from_tables) }
    }

    /// The distance to mate, if it takes no solve. A draw needs no distance, so the files can give that too.
    pub fn dtm_at_hand(&self, position: &Chess) -> Option<Dtm> {
        let from_files = || (self.peek_wdl(position)? == Wdl::Draw).then_some(Dtm::Draw);
        self.tables.solved.probe_dtm(position).ok().or_else(from_files)
    }

    /// The result, if it takes no look in the cache folder either, which is quick enough for every node of a search.
    pub fn peek_wdl(&self, position: &Chess) -> Option<Wdl> {
        self.files_for(position)?.result(position)
    }

    /// The most men of a position that the tables or the files have.
    pub fn most_men(&self) -> usize {
        self.files.as_ref().map_or(0, |files| files.most_men()).max(MAX_MEN)
    }

    /// Whether [`Self::peek_proof`] has anything to read now.
    pub fn has_proofs(&self) -> bool {
        self.prover.has_proofs()
    }

    /// The result by the prover's slices that are ready, which is quick enough for a search too.
    pub fn peek_proof(&self, position: &Chess) -> Option<Outcome> {
        self.prover.peek(position)
    }

    /// The distance to mate, if its table is open.
    #[inline]
    pub fn peek_dtm(&self, position: &Chess) -> Option<Dtm> {
        if men(position) > MAX_MEN { None } else { self.tables.solved.peek_dtm(position) }
    }

    /// The first move that mates soonest or resists longest, by the distances at hand.
    pub fn fastest_move(&self, position: &Chess) -> Option<Move> {
        let due = self.dtm_at_hand(position)?;
        let is_fastest = |legal: &Move| self.dtm_at_hand(&after(position, *legal)).map(Dtm::before) == Some(due);
        position.legal_moves().into_iter().find(is_fastest)
    }
}
