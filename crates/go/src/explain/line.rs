//! One of the two moves, and what KataGo expects after it.

use torres_motifs::{LINE_PLIES, Readings};

use crate::{
    Scene,
    katago::{Analysis, KataGo, KataGoError},
    rules::{Color, Game, Move, Position, written_line},
};

/// The far end of a searched line is a guess.
const LONGEST_LINE: usize = 12;
/// A line is made longer with this many times fewer visits.
const EXTENSION_DIVISOR: u32 = 8;

#[derive(Clone, Debug)]
pub struct Line {
    pub moves: Vec<Move>,
    /// The start, and the position after each move.
    pub positions: Vec<Position>,
    /// Of the position after the first move.
    pub analysis: Analysis,
}

impl Line {
    /// `game` has had the line's first move, and `analysis` is of it.
    pub fn new(
        start: &Position,
        mut game: Game,
        analysis: Analysis,
        katago: &mut KataGo,
        visits: u32,
    ) -> Result<Self, KataGoError> {
        let moves = Vec::from_iter(game.moves().last().copied());
        let mut rest = analysis.line.clone().into_iter();
        let mut line = Self { moves, positions: vec![*start, *game.position()], analysis };
        while !game.is_over() && line.moves.len() < if rest.len() == 0 { LINE_PLIES } else { LONGEST_LINE } {
            if rest.len() == 0 {
                rest = katago.analyse_one(&game, visits.div_ceil(EXTENSION_DIVISOR))?.line.into_iter();
            }
            let played = rest.next().expect("an analysis has a move");
            game.play(played).expect("an analysis has only legal moves");
            line.moves.push(played);
            line.positions.push(*game.position());
        }
        Ok(line)
    }

    pub fn mover(&self) -> Color {
        self.positions[0].turn
    }

    /// The mover's, to a tenth of a point.
    pub fn lead(&self) -> f64 {
        (10.0 * self.analysis.lead(self.mover())).round() / 10.0
    }

    /// `Black leads by 3.5`
    pub fn standing(&self) -> String {
        match self.lead() {
            0.0 => "the game is even".into(),
            lead => format!("{} leads by {:.1}", if lead > 0.0 { self.mover() } else { !self.mover() }, lead.abs()),
        }
    }

    pub fn written(&self, plies: usize) -> String {
        written_line(self.mover(), &self.moves[..plies])
    }

    pub fn readings(&self, player: Color) -> Readings<Scene> {
        let scene = |plies: usize| Scene::new(&self.positions[plies], player);
        torres_motifs::readings(self.moves.len(), player == self.mover(), scene)
    }
}
