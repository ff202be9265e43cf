//! Words for a win that the fifty-move rule spoils.

use torres_oracle::ProvenMove;
use torres_tablebase::Wdl;

/// Moves to mate, were there no fifty-move rule.
pub fn moves_to_mate(proven: &ProvenMove) -> Option<u32> {
    Some(proven.dtm?.plies()?.div_ceil(2))
}

/// The name of a draw that only the fifty-move rule brings about.
pub fn spoiled_name(proven: &ProvenMove) -> Option<&'static str> {
    match proven.wdl()? {
        Wdl::CursedWin => Some("cursed win"),
        Wdl::BlessedLoss => Some("blessed loss"),
        _ => None,
    }
}

/// Says that the move is such a draw. The text follows the name of the move.
pub fn spoiled_sentence(proven: &ProvenMove) -> Option<String> {
    let name = spoiled_name(proven)?;
    let without_rule = match (proven.wdl()? > Wdl::Draw, moves_to_mate(proven)) {
        (true, Some(moves)) => format!("mate in {moves}"),
        (false, Some(moves)) => format!("be mated in {moves}"),
        (true, None) => "win".into(),
        (false, None) => "lose".into(),
    };
    Some(format!("is a {name}: it would {without_rule} but for the fifty-move rule"))
}
