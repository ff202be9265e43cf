//! The public face of the crate.

use std::{cmp::Reverse, sync::Arc};

use shakmaty::{Chess, Move, Position};

use crate::{
    Cancel, Dtm, Dtz, Error, Game, Material, Metric, Options, Probe, Progress, Statistics, Wdl, rules::Resolver,
    schedule::Access, storage::Store, value::Distance,
};

/// Endgame tables that are solved on demand.
///
/// A probe solves what the position can reach, or reads it from the cache, and waits for that. Clones share their
/// tables and [`Options`], and threads may probe at once. The `with_` methods give a handle to the same tables that
/// probes in another way.
#[derive(Clone)]
pub struct Tablebase {
    resolver: Resolver,
    fifty_move_rule: bool,
}

impl Default for Tablebase {
    fn default() -> Self {
        Self::new()
    }
}

impl Tablebase {
    /// A tablebase with the default [`Options`].
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// A tablebase that has solved nothing yet.
    pub fn with_options(options: Options) -> Self {
        Self { resolver: Resolver::new(Access::new(Store::new(options))), fifty_move_rule: true }
    }

    /// The options in force.
    pub fn options(&self) -> Options {
        self.resolver.access.store.options()
    }

    /// Changes the options of every handle to these tables, from the next solve on. If they have written to the
    /// cache, a lower cap trims it at once.
    pub fn set_options(&self, options: Options) {
        self.resolver.access.store.set_options(options);
    }

    pub(crate) fn access(&self) -> &Access {
        &self.resolver.access
    }

    fn with_access(&self, access: Access) -> Self {
        Self { resolver: self.resolver.with_access(access), fifty_move_rule: self.fifty_move_rule }
    }

    /// A handle whose work ends with [`Error::Cancelled`] soon after the token is cancelled.
    pub fn with_cancel(&self, cancel: Cancel) -> Self {
        self.with_access(self.resolver.access.with_cancel(cancel))
    }

    /// A handle that calls `watch` many times a second while it solves, from the threads that solve. Each waits
    /// until the call returns.
    ///
    /// ```
    /// use std::sync::{Arc, Mutex};
    /// use torres_tablebase::Tablebase;
    ///
    /// let done = Arc::new(Mutex::new(0.0));
    /// let seen = Arc::clone(&done);
    /// let tablebase = Tablebase::new().with_progress(move |progress| *seen.lock().unwrap() = progress.done);
    /// tablebase.solve(&["KRvK".parse()?])?;
    /// assert_eq!(*done.lock().unwrap(), 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_progress(&self, watch: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.with_access(self.resolver.access.with_watch(Arc::new(watch)))
    }

    /// A handle whose [`probe_game`](Self::probe_game) and [`best_moves`](Self::best_moves) follow the fifty-move
    /// rule, as they do by default, or let a game run on as in studies.
    pub fn with_fifty_move_rule(&self, fifty_move_rule: bool) -> Self {
        Self { fifty_move_rule, ..self.clone() }
    }

    /// A handle that answers from memory and the cache, and otherwise fails with [`Error::NotSolved`]. It still solves
    /// three men, which take a millisecond and are never cached.
    pub fn solved_only(&self) -> Self {
        self.with_access(self.resolver.access.solved_only())
    }

    /// Whether the position has few enough men.
    pub fn covers(&self, position: &Chess) -> bool {
        self.resolver.access.store.admit(position.board().occupied().count()).is_ok()
    }

    fn distance(&self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        self.resolver.access.store.admit(position.board().occupied().count())?;
        self.resolver.distance(position, metric)
    }

    /// The result, given the position's halfmove clock.
    ///
    /// ```
    /// # use torres_tablebase::shakmaty::{CastlingMode, Chess, fen::Fen};
    /// use torres_tablebase::{Tablebase, Wdl};
    ///
    /// // A mate in two, with two plies left on the clock.
    /// let position: Chess = "k7/8/2K5/8/8/8/8/7R w - - 98 80".parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    /// assert_eq!(Tablebase::new().probe_wdl(&position)?, Wdl::CursedWin);
    /// assert_eq!(Tablebase::new().probe_wdl_after_zeroing(&position)?, Wdl::Win);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe_wdl(&self, position: &Chess) -> Result<Wdl, Error> {
        let metric = if position.halfmoves() == 0 { Metric::Wdl } else { Metric::Dtz };
        Ok(self.distance(position, metric)?.wdl(position.halfmoves()))
    }

    /// The result, as if the last move was a capture or a pawn move.
    pub fn probe_wdl_after_zeroing(&self, position: &Chess) -> Result<Wdl, Error> {
        Ok(self.distance(position, Metric::Wdl)?.wdl(0))
    }

    /// The distance to the next capture, pawn move or mate.
    ///
    /// ```
    /// # use torres_tablebase::shakmaty::{CastlingMode, Chess, fen::Fen};
    /// use torres_tablebase::{Dtz, Tablebase};
    ///
    /// let position: Chess = "k7/8/8/8/8/8/7P/K7 w - - 0 1".parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    /// assert_eq!(Tablebase::new().probe_dtz(&position)?, Dtz::Win(1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe_dtz(&self, position: &Chess) -> Result<Dtz, Error> {
        Ok(self.distance(position, Metric::Dtz)?.dtz())
    }

    /// A distance to zeroing that the winner can keep to without meeting any of the `drawn` positions, such as those
    /// that a game has seen twice. It is a draw if none is found.
    ///
    /// This is a bound: without pawns, the winner also avoids the mirror images of those positions. In return it fits
    /// the default memory budget, where [`probe_game`](Self::probe_game) may need 4,400 MiB for the exact answer.
    pub fn probe_dtz_avoiding(&self, position: &Chess, drawn: &[Chess]) -> Result<Dtz, Error> {
        self.resolver.access.store.admit(position.board().occupied().count())?;
        Ok(self.resolver.distance_avoiding(position, drawn)?.dtz())
    }

    /// The distance to mate.
    pub fn probe_dtm(&self, position: &Chess) -> Result<Dtm, Error> {
        Ok(self.distance(position, Metric::Dtm)?.dtm())
    }

    /// The distance to mate if its table is already open, which is quick enough to ask at every node of a search.
    /// Positions with castling rights get no answer, and with five men one side to move may get none.
    pub fn peek_dtm(&self, position: &Chess) -> Option<Dtm> {
        if !self.covers(position) || position.castles().any() {
            return None;
        }
        self.resolver.peek(position).map(Distance::dtm)
    }

    /// Every legal move of a game with its verdict, under the clock and the repetitions so far.
    ///
    /// With [`Metric::Dtm`] the verdicts have mate distances. With another they have distances to zeroing, which
    /// take less time to solve and are enough to keep the result.
    ///
    /// ```
    /// # use torres_tablebase::shakmaty::{CastlingMode, Chess, Position, fen::Fen};
    /// use torres_tablebase::{Game, Metric, Tablebase, Verdict};
    ///
    /// let position: Chess = "k7/8/2K5/8/8/8/8/7R w - - 0 1".parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    /// let mut probe = Tablebase::new().probe_game(&Game::new(position), Metric::Dtm)?;
    /// let best = probe.moves()[0];
    /// assert_eq!(best.verdict, Verdict::Mates(3));
    /// assert_eq!(probe.line(best)?.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probe_game(&self, game: &Game, metric: Metric) -> Result<Probe, Error> {
        self.resolver.access.store.admit(game.position().board().occupied().count())?;
        Probe::new(self.resolver.clone(), game, metric, self.fifty_move_rule)
    }

    /// The moves that mate soonest, resist longest or keep the draw; none if the game is over. A position turns into
    /// a game with `into()`.
    pub fn best_moves(&self, game: &Game) -> Result<Vec<Move>, Error> {
        let mut moves = self.probe_game(game, Metric::Dtm)?.moves().to_vec();
        moves.sort_by_key(|probed| Reverse(probed.verdict));
        let best = moves.iter().take_while(|probed| probed.verdict == moves[0].verdict);
        Ok(best.map(|probed| probed.legal).collect())
    }

    /// Solves every position of these endings and of all that they can turn into: the result and the distance to
    /// mate.
    pub fn solve(&self, endings: &[Material]) -> Result<(), Error> {
        self.statistics(endings).map(drop)
    }

    /// The figures of each ending, which is solved first if need be.
    ///
    /// ```
    /// let krk = &torres_tablebase::Tablebase::new().statistics(&["KRvK".parse()?])?[0];
    /// assert_eq!(krk.to_move.white.wins, 175_168);
    /// assert_eq!(krk.longest.white.as_ref().map(|mate| mate.moves), Some(16));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn statistics(&self, endings: &[Material]) -> Result<Vec<Statistics>, Error> {
        self.resolver.access.statistics(endings, Metric::Dtm)
    }

    /// The same with no distance to mate, which takes a fraction of the time and of the cache. These results are all
    /// that perfect play needs from other endings.
    pub fn solve_results(&self, endings: &[Material]) -> Result<Vec<Statistics>, Error> {
        self.resolver.access.statistics(endings, Metric::Wdl)
    }
}
