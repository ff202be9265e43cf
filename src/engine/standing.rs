//! What a table says of a move beyond its score.

use serde::Serialize;
use torres_tablebase::{Dtm, Dtz, ProbedMove, Wdl};

/// For the side that plays the move. Distances count the move itself, and ignore the clock.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub wdl: Wdl,
    pub dtm: Option<Dtm>,
    pub dtz: Option<Dtz>,
}

/// A result, with the draws that the fifty-move rule brings about told apart. The names are lichess's.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Category {
    Win,
    CursedWin,
    Draw,
    BlessedLoss,
    Loss,
}

/// Distances are in plies, and negative for the loser.
#[derive(Debug, Default, Serialize)]
pub struct StandingJson {
    category: Option<Category>,
    dtm: Option<i32>,
    dtz: Option<i32>,
}

impl From<ProbedMove> for Standing {
    fn from(probed: ProbedMove) -> Self {
        Self { wdl: probed.wdl, dtm: probed.dtm, dtz: probed.dtz }
    }
}

impl Standing {
    /// Moves to mate, were there no fifty-move rule.
    pub fn moves_to_mate(&self) -> Option<u32> {
        Some(self.dtm?.plies()?.div_ceil(2))
    }

    /// The name of a draw that only the fifty-move rule brings about.
    pub fn spoiled(&self) -> Option<&'static str> {
        match self.wdl {
            Wdl::CursedWin => Some("cursed win"),
            Wdl::BlessedLoss => Some("blessed loss"),
            _ => None,
        }
    }

    /// Says so, reading on from the name of the move.
    pub fn spoiled_sentence(&self) -> Option<String> {
        let without_rule = match (self.wdl > Wdl::Draw, self.moves_to_mate()) {
            (true, Some(moves)) => format!("mate in {moves}"),
            (false, Some(moves)) => format!("be mated in {moves}"),
            (true, None) => "win".into(),
            (false, None) => "lose".into(),
        };
        Some(format!("is a {}: it would {without_rule} but for the fifty-move rule", self.spoiled()?))
    }

    pub fn json(&self) -> StandingJson {
        let category = match self.wdl {
            Wdl::Win => Category::Win,
            Wdl::CursedWin => Category::CursedWin,
            Wdl::Draw => Category::Draw,
            Wdl::BlessedLoss => Category::BlessedLoss,
            Wdl::Loss => Category::Loss,
        };
        let signed =
            |plies: Option<u32>, wins: bool| plies.map(|plies| if wins { plies as i32 } else { -(plies as i32) });
        StandingJson {
            category: Some(category),
            dtm: self.dtm.and_then(|dtm| signed(dtm.plies(), dtm > Dtm::Draw)),
            dtz: self.dtz.and_then(|dtz| signed(dtz.plies(), dtz > Dtz::Draw)),
        }
    }
}
