//! Choosing with Syzygy files: they keep the result, and the search looks for a mate among the moves that do.

use shakmaty::Move;
use torres_tablebase::{Dtz, Wdl};

use super::{
    record::{Record, Score},
    standing::Standing,
    task::Task,
};
use crate::{endings::SyzygyMove, search::LIKELY_WIN};

/// The allowed moves, best first; at least one.
pub struct Ranking(Vec<SyzygyMove>);

impl Ranking {
    pub fn of(task: &Task<'_>) -> Option<Self> {
        let (moves, complaint) = task.settings.syzygy.as_ref()?.moves(task.game, task.settings.fifty_move_rule);
        complaint.inspect(|complaint| task.say(complaint));
        let mut moves = moves?;
        moves.retain(|probed| task.allowed.contains(&probed.legal));
        Some(Self(moves))
    }

    /// The moves that keep the best result.
    pub fn keeping(&self) -> Vec<Move> {
        self.0.iter().filter(|probed| probed.wdl == self.0[0].wdl).map(|probed| probed.legal).collect()
    }

    /// Whether the search must steer for a capture or pawn move, because no DTZ file shows the way.
    pub fn lacks_distances(&self) -> bool {
        self.0[0].wdl != Wdl::Draw && self.0[0].plies == 0
    }

    /// Whether the best move stands unless the search finds a mate.
    pub fn is_decisive(&self) -> bool {
        self.0[0].plies > 0
    }

    /// A record for every move. Of the `searched` lines, best first, a mate counts; so does the order, where the
    /// files leave it open.
    pub fn merged(&self, searched: Vec<Record>) -> Vec<Record> {
        let mut records = Vec::new();
        for record in searched {
            if record.score.mate().is_some() {
                records.push(record);
            } else if let Some(probed) = self.0.iter().find(|probed| probed.legal == record.first())
                && !self.is_decisive()
            {
                records.push(valued(probed, record.line));
            } else {
                break;
            }
        }
        for probed in &self.0 {
            if records.iter().all(|record| record.first() != probed.legal) {
                records.push(valued(probed, vec![probed.legal]));
            }
        }
        records
    }
}

fn valued(probed: &SyzygyMove, line: Vec<Move>) -> Record {
    let &SyzygyMove { wdl, verdict, plies, .. } = probed;
    let score = verdict.map_or(Score::Centipawns(LIKELY_WIN * (wdl as i32).signum()), Score::Proven);
    let dtz = (plies > 0).then_some(if wdl > Wdl::Draw { Dtz::Win(plies) } else { Dtz::Loss(plies) });
    Record { standing: verdict.map(|_| Standing { wdl, dtm: None, dtz }), ..Record::new(score, line) }
}
