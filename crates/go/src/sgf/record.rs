//! The main line of a game, played out on the board.

use std::collections::HashSet;

use sgf_parse::{
    GameTree, SgfProp,
    go::{self, Prop},
};

use super::{
    document::Edit,
    fault::{Cause, Fault},
    handicap::Opening,
    outline::{Node, Outline},
    settings::{Overrides, Settings, unreadable},
    write::Anchor,
};
use crate::rules::{Color, Game, Move, Point, Points, Position, Rules};

const MOST_MOVES: usize = 2_000;

pub struct Turn {
    pub before: Position,
    pub played: Move,
    /// Whether stones were set up before it, or its side moved twice running.
    is_fresh_start: bool,
    pub(super) anchor: Anchor,
}

pub struct Record {
    rules: Rules,
    pub turns: Vec<Turn>,
    /// After the last move and any later set-up.
    end: Position,
    ends_in_set_up: bool,
    /// How many of the first turns only place a handicap.
    pub handicap_turns: usize,
    /// What the file leaves open, in words for the user.
    pub assumptions: Vec<String>,
    /// The node that cannot be played, such as an illegal move. The turns end before it.
    pub cut_short: Option<Fault>,
    pub(super) repairs: Vec<Edit>,
}

fn properties(node: &Node) -> Result<Vec<Prop>, Cause> {
    match sgf_parse::parse(&format!("(;{})", node.text)).map_err(Cause::Syntax)?.pop() {
        Some(GameTree::GoGame(parsed)) => Ok(parsed.properties),
        _ => Err(Cause::OtherGame),
    }
}

/// Capitals would name lines from the 27th on, which no board here has, so they are read as small letters.
fn point(written: go::Point, size: u8) -> Result<Point, Cause> {
    let (column, row) = (written.x % 26, written.y % 26);
    Point::from_top(column, row, size)
        .ok_or_else(|| Cause::OffBoard([column, row].map(|line| char::from(b'a' + line)).into_iter().collect()))
}

fn played(written: go::Move, size: u8) -> Result<Move, Cause> {
    match written {
        go::Move::Move(written) if (written.x % 26, written.y % 26) != (19, 19) => {
            Ok(Move::Play(point(written, size)?))
        }
        _ => Ok(Move::Pass),
    }
}

impl Record {
    pub(super) fn new(mut outline: Outline, overrides: Overrides) -> Result<Self, Fault> {
        let at = |node: &Node| {
            let place = node.place;
            move |cause| Fault { place, cause }
        };
        let nodes =
            outline.nodes.iter().map(|node| properties(node).map_err(at(node))).collect::<Result<Vec<_>, _>>()?;
        let is_move = |property: &Prop| matches!(property, Prop::B(_) | Prop::W(_));
        let first_move = nodes.iter().position(|node| node.iter().any(is_move)).unwrap_or(nodes.len() - 1);
        let at_root = at(&outline.nodes[0]);
        let opening = Opening::new(&nodes);
        let Settings { size, rules, assumptions } =
            Settings::new(nodes[..=first_move].iter().flatten(), &opening, overrides).map_err(at_root)?;
        let mut record = Self {
            rules,
            turns: Vec::new(),
            end: Position::empty(size),
            ends_in_set_up: true,
            handicap_turns: if opening.played > 1 && opening.handicap() > 0 { opening.turns } else { 0 },
            assumptions,
            cut_short: None,
            repairs: std::mem::take(&mut outline.repairs),
        };
        if rules.handicap > 1 && opening.set_up == 0 && opening.white_moves_first {
            return Err(at_root(Cause::Handicap(rules.handicap)));
        }
        for (index, properties) in nodes.iter().enumerate() {
            let sound = (record.end, record.ends_in_set_up);
            let Err(cause) = record.add(properties, Anchor::new(&outline, index, properties)) else { continue };
            let fault = at(&outline.nodes[index])(cause);
            if record.turns.is_empty() || matches!(fault.cause, Cause::TooMany(..)) {
                return Err(fault);
            }
            (record.end, record.ends_in_set_up) = sound;
            record.cut_short = Some(fault);
            break;
        }
        Ok(record)
    }

    fn set_up(&mut self, written: &HashSet<go::Point>, color: Option<Color>) -> Result<(), Cause> {
        let points = written.iter().map(|&written| point(written, self.end.size)).collect::<Result<Points, _>>()?;
        self.end.set_up(points, color);
        // White moves first after a handicap.
        if self.turns.is_empty() {
            self.end.turn = if self.end.stones(Color::White).any() { Color::Black } else { Color::White };
        }
        self.ends_in_set_up = true;
        Ok(())
    }

    fn add(&mut self, properties: &[Prop], anchor: Anchor) -> Result<(), Cause> {
        let (mut moves, mut turn) = (Vec::new(), None);
        for property in properties {
            match property {
                Prop::AB(points) => self.set_up(points, Some(Color::Black))?,
                Prop::AW(points) => self.set_up(points, Some(Color::White))?,
                Prop::AE(points) => self.set_up(points, None)?,
                Prop::PL(color) => {
                    turn = Some(if *color == sgf_parse::Color::Black { Color::Black } else { Color::White })
                }
                &Prop::B(written) => moves.push((Color::Black, played(written, self.end.size)?)),
                &Prop::W(written) => moves.push((Color::White, played(written, self.end.size)?)),
                Prop::Invalid(_, values) => match (property.identifier().as_str(), values.concat().is_empty()) {
                    (name @ ("B" | "W" | "AB" | "AW" | "AE"), false) => return Err(unreadable(name, values)),
                    _ => continue,
                },
                _ => {}
            }
        }
        if let Some(stone) = (self.end.smothered(Color::Black) | self.end.smothered(Color::White)).first() {
            return Err(Cause::Smothered(stone));
        }
        if let Some(turn) = moves.first().map(|&(color, _)| color).or(turn).filter(|&turn| turn != self.end.turn) {
            (self.end, self.ends_in_set_up) = (self.end.with_turn(turn), true);
        }
        let (before, number) = (self.end, self.turns.len() + 1);
        match moves[..] {
            [] => Ok(()),
            [_] if number > MOST_MOVES => Err(Cause::TooMany(MOST_MOVES, "moves")),
            [(color, played)] => {
                let illegal = |cause| Cause::Illegal { number, color, played, cause };
                self.end = self.rules.after(&before, played).map_err(illegal)?;
                let is_fresh_start = std::mem::take(&mut self.ends_in_set_up);
                self.turns.push(Turn { before, played, is_fresh_start, anchor });
                Ok(())
            }
            _ => Err(Cause::TwoMoves),
        }
    }

    /// What the user should hear of: each assumption, and then why the turns end early, if they do.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        self.assumptions.iter().cloned().chain(self.cut_short.as_ref().map(ToString::to_string))
    }

    /// The game before the turn with this index, or at its end for the index after the last. Its moves go back to the
    /// last fresh start.
    pub fn before(&self, index: usize) -> Game {
        if index == self.turns.len() && self.ends_in_set_up {
            return Game::new(self.rules, self.end);
        }
        let fresh = self.turns.iter().take(index + 1).rposition(|turn| turn.is_fresh_start).unwrap_or(0);
        let mut game = Game::new(self.rules, self.turns[fresh].before);
        for turn in &self.turns[fresh..index] {
            game.play(turn.played).expect("the record's moves are legal");
        }
        game
    }
}
