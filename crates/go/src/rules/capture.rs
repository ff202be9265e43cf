//! Reads captures: ladders, in which every move of the attacker is an atari, and nets.

use super::{Color, Move, Point, Points, Position};

/// A reading that needs more than these counts as an escape.
const MOST_PLIES: usize = 120;
const MOST_MOVES_TRIED: usize = 50_000;

/// How many moves the attacker may spend before a ladder must begin.
#[derive(Clone, Copy)]
pub enum Reading {
    /// Every defence is tried.
    Ladder = 0,
    /// Only the likely defences are: those on the chain's liberties, and on those of its neighbours that have two.
    Net = 3,
}

struct Reader {
    prey: Points,
    tries_left: usize,
}

impl Position {
    /// How the attacker, moving first, captures the chain on this point against the longest defence. A ladder starts
    /// no ko on the way.
    pub fn capture(&self, stone: Point, reading: Reading) -> Option<Vec<Move>> {
        let line = Reader::new(stone).attack(&self.with_turn(!self.owner(stone)), reading as u8, 0)?;
        Some(line.into_iter().rev().collect())
    }

    /// The longest flight of a chain that is captured even though its owner moves first.
    pub fn flight(&self, stone: Point, reading: Reading) -> Option<Vec<Move>> {
        let (mut reader, position) = (Reader::new(stone), self.with_turn(self.owner(stone)));
        let line = match reading {
            Reading::Ladder => reader.defend(&position, None, 0),
            Reading::Net => reader.defend(&position, Some(reading as u8 - 1), 0),
        };
        Some(line?.into_iter().rev().collect())
    }

    fn owner(&self, stone: Point) -> Color {
        if self.stones(Color::Black).contains(stone) { Color::Black } else { Color::White }
    }
}

/// Lines come back last move first.
impl Reader {
    fn new(stone: Point) -> Self {
        Self { prey: stone.into(), tries_left: MOST_MOVES_TRIED }
    }

    /// The attacker may first spend `spare` moves on or next to the liberties.
    fn attack(&mut self, position: &Position, spare: u8, plies: usize) -> Option<Vec<Move>> {
        let liberties = position.liberties(position.chains(self.prey));
        let (ataris, approaches) = match liberties.count() {
            _ if plies > MOST_PLIES => return None,
            1 => (liberties, Points::NONE),
            2 => (liberties, liberties | position.liberties(liberties)),
            3 => (Points::NONE, liberties),
            _ => return None,
        };
        let approaches = if spare == 0 { Points::NONE } else { approaches };
        for (points, spare) in [(ataris, None), (approaches, spare.checked_sub(1))] {
            for played in points.into_iter().map(Move::Play) {
                self.tries_left = self.tries_left.checked_sub(1)?;
                let Ok(next) = position.after(played) else { continue };
                if !next.occupied().meets(self.prey) {
                    return Some(vec![played]);
                } else if next.ko.is_none()
                    && let Some(mut line) = self.defend(&next, spare, plies + 1)
                {
                    line.push(played);
                    return Some(line);
                }
            }
        }
        None
    }

    /// `spare` is `None` in a ladder.
    fn defend(&mut self, position: &Position, spare: Option<u8>, plies: usize) -> Option<Vec<Move>> {
        let (chain, few) = (position.chains(self.prey), if spare.is_some() { 2 } else { 1 });
        let mut escapes = position.liberties(chain);
        if escapes.count() > few {
            return None;
        }
        for neighbour in position.chains(chain.beside() & position.stones(!position.turn)).parts() {
            let liberties = position.liberties(neighbour);
            if liberties.count() <= few {
                escapes |= liberties;
            }
        }
        let mut longest = Vec::new();
        for played in escapes.into_iter().map(Move::Play).chain([Move::Pass]) {
            self.tries_left = self.tries_left.checked_sub(1)?;
            let Ok(next) = position.after(played) else { continue };
            let mut line = self.attack(&next, spare.unwrap_or(0), plies + 1)?;
            line.push(played);
            if line.len() > longest.len() {
                longest = line;
            }
        }
        Some(longest)
    }
}
