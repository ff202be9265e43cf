//! The one question, and the order in which the sources are tried.

use std::{sync::Arc, time::Duration};

use shakmaty::{Chess, Move, Position};
use torres_rules::{Game, men};
use torres_tablebase::{Material, Progress, Tablebase, Verdict};

use crate::{
    answer::{Answer, ProvenMove, Source, Work},
    bounds::{Bounds, Outcome},
    judge::{Judge, Values},
    obstacle::Obstacle,
    patience::{Patience, Wait},
    prover::{Effort, Prover, Watch},
    rules::{Case, Finding, proven_move},
    syzygy::Syzygy,
    tables::Tables,
};

/// Clones, and the handles that the `with_` methods give, share what has been solved and proven.
#[derive(Clone)]
pub struct Oracle {
    pub(crate) tables: Tables,
    pub(crate) files: Option<Arc<Syzygy>>,
    pub(crate) prover: Prover,
    /// The memory that the prover has besides the tables' budget.
    proof_mib: usize,
    proof_watch: Option<Arc<Watch>>,
    fifty_move_rule: bool,
}

impl Oracle {
    /// Under the fifty-move rule, and with no Syzygy files.
    pub fn new(tablebase: Tablebase) -> Self {
        let tables = Tables::new(tablebase.with_fifty_move_rule(true));
        Self { tables, files: None, prover: Prover::default(), proof_mib: 0, proof_watch: None, fifty_move_rule: true }
    }

    pub fn with_files(&self, files: Option<Syzygy>) -> Self {
        Self { files: files.map(Arc::new), ..self.clone() }
    }

    /// With the same files and rules.
    pub fn with_tablebase(&self, tablebase: Tablebase) -> Self {
        let tables = Tables::new(tablebase.with_fifty_move_rule(self.fifty_move_rule));
        Self { tables, ..self.with_own_proofs() }
    }

    /// Gives the prover memory of its own. Without that it shares the tables' budget.
    pub fn with_proof_memory(&self, mebibytes: usize) -> Self {
        Self { proof_mib: mebibytes, ..self.clone() }
    }

    /// `watch` is called many times a second during a proof, with the share of the present try that is done, and with
    /// `None` at the end.
    pub fn with_proof_progress(&self, watch: impl Fn(Option<f64>) + Send + Sync + 'static) -> Self {
        Self { proof_watch: Some(Arc::new(watch)), ..self.clone() }
    }

    /// For another thread: only one at a time can work on the same proofs. They still share the memory.
    pub fn with_own_proofs(&self) -> Self {
        Self { prover: self.prover.sibling(), ..self.clone() }
    }

    pub fn with_fifty_move_rule(&self, fifty_move_rule: bool) -> Self {
        let tables = Tables::new(self.tablebase().with_fifty_move_rule(fifty_move_rule));
        Self { tables, fifty_move_rule, ..self.clone() }
    }

    /// `watch` is called many times a second during a solve, from the threads that solve.
    pub fn with_progress(&self, watch: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { tables: Tables::new(self.tablebase().with_progress(watch)), ..self.clone() }
    }

    pub fn fifty_move_rule(&self) -> bool {
        self.fifty_move_rule
    }

    /// For its options, and for work on whole endings.
    pub fn tablebase(&self) -> &Tablebase {
        &self.tables.solving
    }

    /// Forgets the proofs, and returns their memory, if they had any. Freeing it can take too long for a running clock.
    pub fn take_proofs(&self) -> Option<impl Send + use<>> {
        self.prover.take()
    }

    /// The endings that are worth solving now, because a search from this position will soon ask for them.
    pub fn endings_ahead(&self, position: &Chess) -> Vec<Material> {
        self.tables.endings_ahead(position)
    }

    /// The first position of a line of play that would take a long solve, unless a capture ends it at once.
    pub fn first_unsolved(&self, position: &Chess, line: &[Move]) -> Option<Chess> {
        let mut position = position.clone();
        for (ply, &legal) in line.iter().enumerate() {
            position.play_unchecked(legal);
            let is_passing = line.get(ply + 1).is_some_and(|next| next.is_capture());
            if self.tables.work(&position) == Some(Work::LongSolve) && !is_passing {
                return self.wdl_at_hand(&position).is_none().then_some(position);
            }
        }
        None
    }

    /// What is proven of the game and each of its moves, as far as the patience allows.
    pub fn ask(&self, game: &Game, patience: &Patience) -> Answer {
        self.ask_among(game, &game.position().legal_moves(), patience)
    }

    /// The same for some of the legal moves, each named once.
    pub fn ask_among(&self, game: &Game, moves: &[Move], patience: &Patience) -> Answer {
        let position = game.position();
        if position.legal_moves().is_empty() {
            let outcome = if position.is_check() { Outcome::Loss } else { Outcome::Draw };
            return Answer { bounds: outcome.into(), ..Answer::new(position, Vec::new(), Some(Source::Rules)) };
        }
        let mut obstacles = Vec::new();
        self.make_room_for(position, patience);
        let mut answer = match self.tables.answer(game, moves, patience, &mut obstacles) {
            Ok(answer) => answer,
            Err(error) => self.without_table(game, moves, patience, error.into(), &mut obstacles),
        };
        if game.is_over(self.fifty_move_rule) {
            answer = drawn(answer);
        }
        obstacles.append(&mut answer.trouble);
        obstacles.retain(Obstacle::is_trouble);
        obstacles.dedup();
        Answer { trouble: obstacles, ..answer }
    }

    /// A long solve may need the whole memory budget, so large proofs give way to it.
    pub(crate) fn make_room_for(&self, position: &Chess, patience: &Patience) {
        if patience.wait == Wait::Fully && self.tables.work(position) == Some(Work::LongSolve) {
            self.prover.shrink_to(self.proof_mib.max(self.tablebase().options().memory_mib / 8));
        }
    }

    /// The Syzygy files, if they could have the position.
    pub(crate) fn files_for(&self, position: &Chess) -> Option<&Syzygy> {
        self.files.as_deref().filter(|files| men(position) <= files.most_men() && !position.castles().any())
    }

    /// Tries the Syzygy files, then the results that the tables have so far, and then the prover.
    fn without_table(
        &self,
        game: &Game,
        moves: &[Move],
        patience: &Patience,
        cause: Obstacle,
        obstacles: &mut Vec<Obstacle>,
    ) -> Answer {
        let position = game.position();
        let solve = if cause.is_trouble() { None } else { self.tables.work(position) };
        obstacles.push(cause.clone());
        if let Some(files) = self.files_for(position) {
            let next = if solve == Some(Work::LongSolve) { Some(Work::SpareSolve) } else { solve };
            match self.ask_values(game, moves, patience, files, Source::Syzygy) {
                Ok(answer) => return Answer { next, ..answer },
                Err(obstacle) => obstacles.push(obstacle),
            }
        }
        let tables = Tables::new(self.tables.handle(position, patience));
        if let Ok(answer) = self.ask_values(game, moves, patience, &tables, Source::Tables) {
            return Answer { next: solve, ..answer };
        }
        if solve.is_none() && self.prover.reaches(position) {
            return self.ask_prover(game, moves, patience);
        }
        // A proof that has led into an ending guides on until its tables are solved.
        if solve.is_some() && self.prover.has_proofs() {
            let recalling =
                Patience { proof_time: Duration::MAX, proof_work: Some(0), wait: Wait::Never, ..patience.clone() };
            let answer = self.ask_prover(game, moves, &recalling);
            if answer.bounds.at_least > Outcome::Loss {
                return Answer { next: solve, ..answer };
            }
        }
        let moves = moves.iter().copied().map(ProvenMove::open).collect();
        Answer { open: Some(cause), next: solve, ..Answer::new(position, moves, None) }
    }

    /// Fails unless the values have the result of the position and of each move.
    pub(crate) fn ask_values(
        &self,
        game: &Game,
        moves: &[Move],
        patience: &Patience,
        values: &dyn Values,
        source: Source,
    ) -> Result<Answer, Obstacle> {
        values.wdl(game.position())?;
        let mut judge = Judge::new(values, self.fifty_move_rule, &patience.stop);
        let mut findings = Vec::new();
        for case in Case::after_each(game, moves, self.fifty_move_rule) {
            findings.push(judge.finding(&case)?);
        }
        let mut answer = self.answer(game, moves, &findings, source);
        // The position's own value can say more than those of its moves, whose distances are rounded or missing.
        if answer.bounds.exact().is_none() {
            let own = judge.finding(&Case::of(game, self.fifty_move_rule))?.bounds;
            answer.bounds.at_least = answer.bounds.at_least.max(own.at_least);
            answer.bounds.at_most = answer.bounds.at_most.min(own.at_most);
        }
        answer.set_open(judge.lack.clone().or(Some(Obstacle::Rules)));
        answer.trouble.extend(judge.lack);
        Ok(answer)
    }

    fn ask_prover(&self, game: &Game, moves: &[Move], patience: &Patience) -> Answer {
        let cases = Case::after_each(game, moves, self.fifty_move_rule);
        let (findings, open) =
            self.prover.prove_best(game.position(), &cases, &self.effort(patience), patience.thoroughness);
        let mut answer = self.answer(game, moves, &findings, Source::Prover);
        answer.set_open(open);
        answer.next = (answer.open == Some(Obstacle::Time)).then_some(Work::Proof);
        answer
    }

    pub(crate) fn effort(&self, patience: &Patience) -> Effort {
        Effort::new(patience, &self.tables.solving, &self.prover, self.proof_mib, self.proof_watch.clone())
    }

    fn answer(&self, game: &Game, moves: &[Move], findings: &[Finding], source: Source) -> Answer {
        let mut proven = Vec::new();
        for (&legal, &finding) in moves.iter().zip(findings) {
            proven.push(proven_move(game, self.fifty_move_rule, legal, finding, source));
        }
        Answer::new(game.position(), proven, Some(source))
    }
}

/// The answer for a game that has ended in a draw, though there are legal moves.
fn drawn(mut answer: Answer) -> Answer {
    answer.bounds = Bounds::from(Outcome::Draw);
    answer.open = None;
    answer.source = answer.source.filter(|&source| source != Source::Prover).or(Some(Source::Rules));
    for proven in &mut answer.moves {
        proven.bounds = answer.bounds;
        proven.verdict = Some(Verdict::Draw);
        proven.source = answer.source;
    }
    answer
}
