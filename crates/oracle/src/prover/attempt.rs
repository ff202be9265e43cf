//! Tests the four claims on some positions in turn, the cheap tries first, until their results are known.

use shakmaty::{Color, Position};
use torres_rules::is_pawn_ending;
use torres_tablebase::Tablebase;

use super::{
    claim::{Claim, Test},
    effort::{Effort, Shortfall},
    findings::{Aim, Findings},
    knowledge::Knowledge,
    root,
    scope::{Reach, STAGES, Scope},
    structure::Goal,
};
use crate::{
    bounds::{Bounds, Outcome},
    obstacle::Obstacle,
    rules::{Case, Finding},
};

/// What is known of one position.
#[derive(Clone, Copy)]
struct Known {
    for_white: Bounds,
    plies: u32,
    /// Whether a win is proven on the board, but not within the case's clock and repetitions.
    is_spoilable: bool,
}

impl Known {
    fn bounds(self, side: Color) -> Bounds {
        side.fold_wb(self.for_white, -self.for_white)
    }

    /// Whether the claim is proven or disproven, if it is either.
    fn verdict(self, Aim { side, goal }: Aim) -> Option<bool> {
        let bounds = self.bounds(side);
        let least = if goal == Goal::Win { Outcome::Win } else { Outcome::Draw };
        (bounds.at_least >= least || bounds.at_most < least).then_some(bounds.at_least >= least)
    }
}

/// One request, with what is known of its positions so far.
pub struct Attempt<'a> {
    findings: &'a mut Findings,
    tables: &'a Tablebase,
    effort: &'a Effort,
    cases: &'a [Case],
    known: Vec<Known>,
    /// The claims that have outgrown the memory.
    too_large: Vec<Aim>,
}

impl<'a> Attempt<'a> {
    pub fn new(findings: &'a mut Findings, effort: &'a Effort, cases: &'a [Case]) -> Self {
        let mut known = Vec::new();
        for case in cases {
            let bounds = case.result().map_or(Bounds::OPEN, Bounds::from);
            let for_white = case.position.turn().fold_wb(bounds, -bounds);
            known.push(Known { for_white, plies: 0, is_spoilable: false });
        }
        Self { findings, tables: &effort.tables, effort, cases, known, too_large: Vec::new() }
    }

    /// What was found of each case, and why some are open. `outcome` says how the work ended.
    pub fn finish(self, outcome: Result<(), Shortfall>) -> (Vec<Finding>, Option<Obstacle>) {
        let mut open = self.known.iter().filter(|known| known.for_white.exact().is_none()).peekable();
        let obstacle = match outcome {
            _ if open.peek().is_none() => None,
            _ if open.all(|known| known.is_spoilable) => Some(Obstacle::Rules),
            Err(shortfall) => Some(shortfall.into()),
            Ok(()) if self.too_large.is_empty() => Some(Obstacle::Promotion),
            Ok(()) => Some(Obstacle::Memory),
        };
        let mut findings = Vec::new();
        for (case, known) in self.cases.iter().zip(&self.known) {
            let bounds = known.bounds(case.position.turn());
            findings.push(Finding { bounds, plies: known.plies, on_board: None, dtz: None });
        }
        (findings, obstacle)
    }

    pub fn is_best_proven(&self, mover: Color) -> bool {
        Bounds::of_best(self.known.iter().map(|known| known.bounds(mover))).exact().is_some()
    }

    /// Takes what earlier requests have proven, among which is the quickest win.
    pub fn recall(&mut self) -> Result<(), Shortfall> {
        if self.effort.is_none() {
            return Err(Shortfall::Time);
        }
        for (index, case) in self.cases.iter().enumerate() {
            if is_pawn_ending(&case.position) {
                for aim in Aim::ALL {
                    self.ask(aim, index, Scope::NARROWEST, Test::Memory)?;
                }
            }
        }
        Ok(())
    }

    /// A claim of the mover needs one move that bears it out, and a claim of the opponent needs all.
    pub fn best(&mut self, mover: Color) -> Result<(), Shortfall> {
        self.in_stages(|attempt, aim, scope| {
            let is_movers = aim.side == mover;
            let moves = 0..attempt.cases.len();
            if attempt.known.iter().any(|known| known.verdict(aim) == Some(is_movers)) {
                return Ok(());
            }
            // One move that leaves the opponent's claim no hope saves the work of proving it after the others.
            if !is_movers {
                for index in moves.clone() {
                    if !attempt.ask(aim, index, scope, Test::Hope)? {
                        return Ok(());
                    }
                }
            }
            for index in moves {
                if attempt.ask(aim, index, scope, Test::Proof)? == is_movers {
                    break;
                }
            }
            Ok(())
        })
    }

    pub fn each(&mut self) -> Result<(), Shortfall> {
        self.in_stages(|attempt, aim, scope| {
            (0..attempt.cases.len()).try_for_each(|index| attempt.ask(aim, index, scope, Test::Proof).map(drop))
        })
    }

    fn in_stages(&mut self, test: impl Fn(&mut Self, Aim, Scope) -> Result<(), Shortfall>) -> Result<(), Shortfall> {
        let effort = self.effort;
        for stage in STAGES.into_iter().filter(|stage| effort.has_skirmishes || !stage.scope.has_skirmishes()) {
            let mut scope = stage.scope;
            let is_open = self.known.iter().any(|known| known.for_white.exact().is_none());
            if is_open
                && scope.reach.men > Reach::NONE.men
                && let Some(five_men) = effort.five_men(self.findings.all_bytes())
            {
                self.tables = five_men;
            } else {
                self.tables = &effort.tables;
                scope.reach.men = Reach::NONE.men;
            }
            let mut test_all = || Aim::ALL.into_iter().try_for_each(|aim| test(self, aim, scope));
            if stage.is_brief { effort.briefly(test_all) } else { test_all() }?;
        }
        Ok(())
    }

    /// Whether a claim about a position passes the test.
    fn ask(&mut self, aim: Aim, index: usize, scope: Scope, test: Test) -> Result<bool, Shortfall> {
        let case = &self.cases[index];
        if let Some(verdict) = self.known[index].verdict(aim) {
            return Ok(verdict);
        } else if self.too_large.contains(&aim) {
            return Ok(false);
        }
        let others_bytes = self.findings.bytes() - self.findings.of(aim).bytes();
        let mut claim = Claim { aim, findings: self.findings, tables: self.tables, effort: self.effort };
        match root::holds(&mut claim, &case.position, scope, test) {
            Ok(true) if test != Test::Hope => {}
            Err(Shortfall::Memory) => {
                self.free_memory(aim, others_bytes);
                return self.ask(aim, index, scope, test);
            }
            answer => return answer,
        }
        let known = &mut self.known[index];
        let mut bounds = Bounds { at_least: Outcome::Draw, ..known.bounds(aim.side) };
        if aim.goal == Goal::Win {
            let plies = root::plies_to_win(claim.knowledge(), case, aim.side);
            known.is_spoilable = plies.is_none();
            if let Some(plies) = plies {
                bounds.at_least = Outcome::Win;
                known.plies = plies;
            }
        }
        known.for_white = aim.side.fold_wb(bounds, -bounds);
        Ok(known.verdict(aim) == Some(true))
    }

    /// A claim that ran out of memory gets that of the other claims, if they hold much. Otherwise it is given up.
    fn free_memory(&mut self, aim: Aim, others_bytes: usize) {
        if others_bytes <= self.effort.bytes() / 4 {
            self.too_large.push(aim);
            *self.findings.of_mut(aim) = Knowledge::default();
            return;
        }
        for other in Aim::ALL.into_iter().filter(|&other| other != aim) {
            *self.findings.of_mut(other) = Knowledge::default();
        }
    }
}
