//! Puts the four claims to some positions in turn, the cheap tries first, until their results are known.

use shakmaty::{Color, Position};
use torres_tablebase::{Game, Tablebase};

use super::{
    bounds::{Bounds, Outcome},
    claim::{Claim, Test},
    effort::{Effort, Shortfall},
    findings::{Aim, Findings},
    knowledge::Knowledge,
    root,
    scope::{Reach, STAGES, Scope},
    structure::Goal,
};
use crate::rules::is_pawn_ending;

/// What is known of one position, for White.
#[derive(Clone, Copy)]
pub struct Known {
    pub bounds: Bounds,
    pub plies: u32,
}

impl Known {
    pub fn for_side(self, side: Color) -> Bounds {
        if side.is_white() { self.bounds } else { -self.bounds }
    }

    /// Whether the claim is proven or disproven, if it is either.
    fn verdict(self, Aim { side, goal }: Aim) -> Option<bool> {
        let (bounds, least) = (self.for_side(side), if goal == Goal::Win { Outcome::Win } else { Outcome::Draw });
        (bounds.at_least >= least || bounds.at_most < least).then_some(bounds.at_least >= least)
    }
}

/// One request, with what is known of its positions so far.
pub struct Attempt<'a> {
    findings: &'a mut Findings,
    tables: &'a Tablebase,
    effort: &'a Effort<'a>,
    fifty_move_rule: bool,
    games: Vec<Game>,
    pub known: Vec<Known>,
    /// The claims that have outgrown the memory.
    too_large: Vec<Aim>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        findings: &'a mut Findings,
        tables: &'a Tablebase,
        effort: &'a Effort<'a>,
        fifty_move_rule: bool,
        games: Vec<Game>,
    ) -> Self {
        let by_rule = |game: &Game| {
            let is_drawn = !game.position().is_checkmate() && game.is_over(fifty_move_rule);
            Known { bounds: if is_drawn { Outcome::Draw.into() } else { Bounds::OPEN }, plies: 0 }
        };
        let known = games.iter().map(by_rule).collect();
        Self { findings, tables, effort, fifty_move_rule, games, known, too_large: Vec::new() }
    }

    pub fn shortfall(&self, outcome: Result<(), Shortfall>) -> Option<Shortfall> {
        let cause = if self.too_large.is_empty() { Shortfall::Promotion } else { Shortfall::Memory };
        self.known.iter().any(|known| known.bounds.exact().is_none()).then_some(outcome.err().unwrap_or(cause))
    }

    /// Takes what earlier requests have proven, among which is the quickest win.
    pub fn recall(&mut self) -> Result<(), Shortfall> {
        for index in 0..self.games.len() {
            if is_pawn_ending(self.games[index].position()) {
                Aim::ALL
                    .into_iter()
                    .try_for_each(|aim| self.ask(aim, index, Scope::NARROWEST, Test::Memory).map(drop))?;
            }
        }
        Ok(())
    }

    /// The mover's claims need one move that bears them out, and the opponent's need all.
    pub fn best(&mut self, mover: Color) -> Result<(), Shortfall> {
        self.in_stages(|attempt, aim, scope| {
            let (is_movers, moves) = (aim.side == mover, 0..attempt.games.len());
            let mut is_decided = attempt.known.iter().any(|known| known.verdict(aim) == Some(is_movers));
            for index in moves.clone().filter(|_| !is_movers) {
                is_decided = is_decided || !attempt.ask(aim, index, scope, Test::Hope)?;
            }
            for index in moves {
                is_decided = is_decided || attempt.ask(aim, index, scope, Test::Proof)? == is_movers;
            }
            Ok(())
        })
    }

    pub fn each(&mut self) -> Result<(), Shortfall> {
        self.in_stages(|attempt, aim, scope| {
            (0..attempt.games.len()).try_for_each(|index| attempt.ask(aim, index, scope, Test::Proof).map(drop))
        })
    }

    fn in_stages(&mut self, put: impl Fn(&mut Self, Aim, Scope) -> Result<(), Shortfall>) -> Result<(), Shortfall> {
        let (effort, tables) = (self.effort, self.tables);
        for stage in STAGES.into_iter().filter(|stage| effort.has_skirmishes || !stage.scope.has_skirmishes()) {
            let (mut scope, holds) = (stage.scope, self.findings.bytes() + self.findings.queens.bytes());
            let is_wanted =
                scope.reach.men > Reach::NONE.men && self.known.iter().any(|known| known.bounds.exact().is_none());
            match is_wanted.then(|| effort.five_men(holds)).flatten() {
                Some(five_men) => self.tables = five_men,
                None => (self.tables, scope.reach.men) = (tables, Reach::NONE.men),
            }
            let mut put_all = || Aim::ALL.into_iter().try_for_each(|aim| put(self, aim, scope));
            if stage.is_brief { effort.briefly(put_all) } else { put_all() }?;
        }
        Ok(())
    }

    /// Whether a claim about a position passes the test.
    fn ask(&mut self, aim: Aim, index: usize, scope: Scope, test: Test) -> Result<bool, Shortfall> {
        let (Aim { side, goal }, game) = (aim, &self.games[index]);
        if let Some(verdict) = self.known[index].verdict(aim).or(self.too_large.contains(&aim).then_some(false)) {
            return Ok(verdict);
        }
        let others = self.findings.bytes() - self.findings.of(aim).bytes();
        let mut claim = Claim { aim, findings: self.findings, tables: self.tables, effort: self.effort };
        match root::holds(&mut claim, game.position(), scope, test) {
            Ok(true) if test != Test::Hope => {}
            Err(Shortfall::Memory) => {
                // With the memory to itself, it may yet fit.
                let is_too_large = others < self.effort.bytes() / 4;
                self.too_large.extend(is_too_large.then_some(aim));
                for other in Aim::ALL.into_iter().filter(|&other| (other == aim) == is_too_large) {
                    *self.findings.of_mut(other) = Knowledge::default();
                }
                return self.ask(aim, index, scope, test);
            }
            answer => return answer,
        }
        let mut bounds = self.known[index].for_side(side);
        bounds.at_least = Outcome::Draw;
        if goal == Goal::Win
            && let Some(plies) = root::plies_to_win(claim.knowledge(), game, side, self.fifty_move_rule)
        {
            (bounds.at_least, self.known[index].plies) = (Outcome::Win, plies);
        }
        self.known[index].bounds = if side.is_white() { bounds } else { -bounds };
        Ok(self.known[index].verdict(aim) == Some(true))
    }
}
