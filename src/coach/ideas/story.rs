//! One move's line, seen by the player whom it favours.

use shakmaty::{Bitboard, Chess, Color, Position, Square};
use torres_oracle::Outcome;
use torres_rules::{san, side_name};

use super::{
    idea::{About, Idea, Theme},
    line::Line,
    what_if::WhatIf,
};

/// The better move's story is the mover's. The other move's is the opponent's, who replies to it.
#[derive(Clone)]
pub struct Story<'a> {
    pub about: About,
    pub player: Color,
    pub line: Line,
    /// The line of the move that is not played.
    pub rival: Option<&'a Line>,
    /// The ply of a natural capture that best play declines, if the line follows that.
    pub detour: Option<usize>,
    pub fate: Option<Outcome>,
    /// The player's, in centipawns, in this line and in the rival.
    pub value: i32,
    pub rival_value: i32,
    /// Whether the player fares worse by a half point or more in the rival line.
    pub is_decisive: bool,
    pub what_if: &'a WhatIf,
}

impl Story<'_> {
    /// The ply of the player's first move.
    pub fn first(&self) -> usize {
        usize::from(self.about == About::Other)
    }

    /// The plies of the player's first moves.
    pub fn plies(&self, moves: usize) -> impl Iterator<Item = usize> + use<> {
        (self.first()..self.line.len()).step_by(2).take(moves)
    }

    /// The position in which the player first moves.
    pub fn start(&self) -> &Chess {
        self.line.before(self.first())
    }

    /// The player's name, and the opponent's.
    pub fn names(&self) -> [&'static str; 2] {
        [self.player, !self.player].map(side_name)
    }

    pub fn fate_in(&self, position: &Chess) -> Option<Outcome> {
        self.what_if.fate(position, self.player)
    }

    pub fn holds_draw(&self) -> bool {
        self.fate == Some(Outcome::Draw)
    }

    pub fn wins(&self) -> bool {
        self.fate == Some(Outcome::Win)
    }

    /// The same story, told along another line.
    pub fn along(&self, line: Line) -> Self {
        Self { line, ..self.clone() }
    }

    /// Says `deed` of the move at `ply`. The moves up to `last` bear it out.
    pub fn tell(&self, theme: Theme, ply: usize, last: usize, deed: &str) -> Idea {
        let (line, name) = (&self.line, self.opening());
        let lead_up = |first: usize| match self.detour.filter(|&detour| detour < ply) {
            Some(detour) if detour == first => format!("if {}", line.quote(detour, ply - 1)),
            Some(detour) => format!("after {}, if {}", line.quote(first, detour - 1), line.quote(detour, ply - 1)),
            None => format!("after {}", line.quote(first, ply - 1)),
        };
        let (text, clause) = match ply {
            0 => (format!("{name} {deed}"), deed.into()),
            1 => (format!("{name} allows {}, which {deed}", line.quote(1, 1)), format!("{} {deed}", line.quote(1, 1))),
            _ => {
                let blow = format!("{} {deed}", line.quote(ply, ply));
                (format!("A{}, {blow}", &lead_up(0)[1..]), format!("{}, {blow}", lead_up(1)))
            }
        };
        Idea {
            theme,
            cause: None,
            about: self.about,
            text,
            clause,
            gain: None,
            gained_at: 0,
            payoff: None,
            line: line.moves[..=last].to_vec(),
            ply,
            squares: Bitboard::from(line.to(ply)),
            arrows: Vec::new(),
        }
    }

    /// The name of the line's first move.
    pub fn opening(&self) -> String {
        san(self.line.before(0), self.line.moves[0])
    }
}

pub fn king(position: &Chess, side: Color) -> Square {
    torres_rules::kings(position.board())[side]
}

/// The position with the other side to move, unless that would leave a king in check.
pub fn passed(position: &Chess) -> Option<Chess> {
    position.clone().swap_turn().ok()
}
