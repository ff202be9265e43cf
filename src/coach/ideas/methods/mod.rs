//! The methods of the standard endings. Each is known by its pattern, and taught only where the result bears it out.

mod bishops;
mod mates;
mod queens;
mod rooks;

use std::ops::Neg;

use shakmaty::{Board, Chess, Color, Move, Position, Square};
use torres_oracle::Outcome;
use torres_rules::{after, army_name, side_name};

use super::{
    endgames::geometry::rank_name,
    idea::{Idea, Theme},
    story::{Story, king},
};

#[derive(Clone, Debug)]
pub struct Lesson {
    pub idea: Idea,
    /// Whether the best move is a step of the method. If not, the lesson is the plan for the whole ending.
    pub is_of_the_move: bool,
}

/// A move, in an ending that is seen from the stronger side.
pub struct Ending<'a> {
    before: &'a Chess,
    legal: Move,
    after: Chess,
    attacker: Color,
    /// The attacker's, if it is clear.
    fate: Option<Outcome>,
}

struct Method {
    /// How well the move follows the method; 0 if it does not.
    fit: fn(&Ending<'_>) -> Option<u32>,
    teach: fn(&Ending<'_>, &Story<'_>) -> Option<Lesson>,
}

const METHODS: [Method; 8] = [
    rooks::LUCENA,
    rooks::PHILIDOR,
    rooks::VANCURA,
    queens::AGAINST_ROOK,
    queens::AGAINST_PAWN,
    bishops::OPPOSITE,
    bishops::WRONG,
    mates::BASIC,
];

impl<'a> Ending<'a> {
    /// With each side as the attacker. The `fate` is the mover's.
    fn both(before: &'a Chess, legal: Move, fate: Option<Outcome>) -> [Self; 2] {
        let mover = before.turn();
        [(mover, fate), (!mover, fate.map(Neg::neg))].map(|(attacker, fate)| Self {
            before,
            legal,
            after: after(before, legal),
            attacker,
            fate,
        })
    }

    fn is_attackers_move(&self) -> bool {
        self.before.turn() == self.attacker
    }

    /// Whether, before the move, the attacker and the defender have just these men besides their kings: `RP`, `R`.
    fn has(&self, attacker: &str, defender: &str) -> bool {
        [self.attacker, !self.attacker].map(|side| army_name(self.before, side).split_off(1)) == [attacker, defender]
    }

    /// From 1 to 8, counted from the attacker's side.
    fn rank(&self, square: Square) -> u32 {
        self.attacker.relative_rank(square.rank()) as u32 + 1
    }

    /// The name on the board of a rank that is counted from the attacker's side.
    fn rank_name(&self, rank: u32) -> String {
        rank_name(self.attacker.relative_rank(shakmaty::Rank::new(rank - 1)))
    }

    /// The attacker's and the defender's.
    fn kings(&self, position: &Chess) -> [Square; 2] {
        [self.attacker, !self.attacker].map(|side| king(position, side))
    }

    fn names(&self) -> [&'static str; 2] {
        [self.attacker, !self.attacker].map(side_name)
    }

    fn board(&self) -> &Board {
        self.after.board()
    }
}

/// The best move is a step of the method.
fn step(story: &Story<'_>, theme: Theme, last: usize, deed: &str) -> Option<Lesson> {
    Some(Lesson { idea: story.tell(theme, 0, last, deed), is_of_the_move: true })
}

fn plan(story: &Story<'_>, theme: Theme, text: String) -> Option<Lesson> {
    Some(Lesson { idea: Idea { text, ..story.tell(theme, 0, 0, "") }, is_of_the_move: false })
}

/// How well a move with this result for the mover follows a method. Greater is better.
pub fn method_fit(position: &Chess, legal: Move, fate: Outcome) -> u32 {
    let endings = Ending::both(position, legal, Some(fate));
    endings.iter().flat_map(|ending| METHODS.iter().filter_map(|method| (method.fit)(ending))).max().unwrap_or(0)
}

/// The story is the best move's.
pub fn find(story: &Story<'_>) -> Option<Lesson> {
    let endings = Ending::both(story.start(), story.line.moves[0], story.fate);
    let is_going_on = |ending: &&Ending<'_>| !ending.after.is_game_over() && !ending.legal.is_capture();
    endings
        .iter()
        .filter(is_going_on)
        .find_map(|ending| METHODS.iter().find_map(|method| (method.teach)(ending, story)))
}
