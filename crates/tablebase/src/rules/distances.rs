//! Distances in one game, in which the positions seen twice are draws.

use std::sync::Arc;

use shakmaty::{Chess, Color, Move, Position, Role};

use super::{
    game::{Game, repetition_key},
    plain::by_move,
    repetition::Correction,
    resolver::Resolver,
};
use crate::{Error, Metric, value::Distance};

pub struct Distances {
    resolver: Resolver,
    root: Chess,
    /// In the order of their keys.
    repeated: Vec<Chess>,
    /// By metric and attacker, once asked for; `None` inside where no repetition matters.
    corrections: [[Option<Option<Arc<Correction>>>; 2]; 3],
    hits: u64,
}

impl Distances {
    pub fn new(resolver: Resolver, game: &Game) -> Self {
        let mut repeated: Vec<Chess> = game.seen_twice().cloned().collect();
        repeated.sort_by_key(repetition_key);
        Self { resolver, root: game.position().clone(), repeated, corrections: Default::default(), hits: 0 }
    }

    pub fn hits(&self) -> u64 {
        self.hits
    }

    pub fn is_cancelled(&self) -> bool {
        self.resolver.access.cancel.is_cancelled()
    }

    pub fn forget_repetitions(&mut self) {
        self.repeated.clear();
    }

    /// Whether no move since the root has made its repetitions impossible.
    fn can_repeat(&self, position: &Chess) -> bool {
        let state = |position: &Chess| {
            (position.board().pawns(), position.board().occupied().count(), position.castles().castling_rights())
        };
        !self.repeated.is_empty() && state(position) == state(&self.root)
    }

    fn correction(&mut self, attacker: Color, metric: Metric) -> Result<Option<Arc<Correction>>, Error> {
        if let Some(known) = &self.corrections[metric as usize][attacker as usize] {
            return Ok(known.clone());
        }
        let resolver = &self.resolver;
        let question = resolver.question(attacker, metric, &self.repeated)?;
        let mut correction = resolver.recall(|known| known.serves(&question, &self.root));
        if correction.is_none() && !question.drawn.is_empty() {
            let mut plain = |position: &Chess, metric| resolver.distance(position, metric);
            correction = Some(resolver.remember(Correction::new(question, &self.root, &resolver.access, &mut plain)?));
        }
        Ok(self.corrections[metric as usize][attacker as usize].insert(correction).clone())
    }

    /// The distance of a position that the game can reach from here. Under repetitions it is exact for the root's
    /// successors and for best play from them, and elsewhere may be too short.
    pub fn of(&mut self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        self.hits += 1;
        if !self.can_repeat(position) {
            return self.resolver.distance(position, metric);
        } else if position.castles().any() {
            return Ok(self.resolver.graph(position, metric, &self.repeated)?.distance(position));
        }
        let plain = self.resolver.distance(position, metric)?;
        let (Some(plies), attacks) = (plain.plies(), plain > Distance::Draw) else { return Ok(plain) };
        let attacker = if attacks { position.turn() } else { !position.turn() };
        let Some(correction) = self.correction(attacker, metric)? else { return Ok(plain) };
        Ok(correction.correct(position, plies)?.map_or(Distance::Draw, |plies| Distance::decisive(attacks, plies)))
    }

    /// The distance with no regard for repetitions, which can only lengthen a win, if it takes no solve.
    pub fn if_solved(&mut self, position: &Chess, metric: Metric) -> Option<Distance> {
        self.resolver.with_access(self.resolver.access.solved_only()).distance(position, metric).ok()
    }

    /// The distance by way of one move, for the side that plays it.
    pub fn after_move(&mut self, position: &Chess, legal: Move, metric: Metric) -> Result<Distance, Error> {
        by_move(position, legal, metric, &mut |child, metric| self.of(child, metric))
    }

    pub fn best_move(&mut self, position: &Chess, metric: Metric) -> Result<Option<Move>, Error> {
        let (distance, mut moves) = (self.of(position, metric)?, position.legal_moves());
        // Quiet moves of pieces are the likeliest to stay in the pages and tables that are open.
        moves.sort_by_key(|legal| (legal.is_zeroing(), legal.role() == Role::King));
        for legal in moves {
            if self.after_move(position, legal, metric)? == distance {
                return Ok(Some(legal));
            }
        }
        Ok(None)
    }
}
