//! Rook and pawn against rook: Lucena, Philidor and Vancura.

use shakmaty::{Chess, File, Move, Position, Role, Square};
use torres_oracle::Outcome;
use torres_rules::after;

use super::{Ending, Lesson, Method, plan, step};
use crate::coach::ideas::{endgames::geometry::queening_square, idea::Theme, line::Line, story::Story};

pub const LUCENA: Method = Method { fit: lucena_fit, teach: lucena };
pub const PHILIDOR: Method = Method { fit: philidor_fit, teach: philidor };
pub const VANCURA: Method = Method { fit: vancura_fit, teach: vancura };

/// The five men. The king and the rook are the attacker's, and the guard is the defender's rook.
struct Men {
    pawn: Square,
    king: Square,
    rook: Square,
    defender: Square,
    guard: Square,
}

impl Men {
    fn of(ending: &Ending<'_>, position: &Chess, fate: Outcome) -> Option<Self> {
        if !ending.has("RP", "R") || ending.fate != Some(fate) {
            return None;
        }
        let ([king, defender], board) = (ending.kings(position), position.board());
        let [rook, guard] = [ending.attacker, !ending.attacker].map(|side| board.by_piece(side.rook()).first());
        Some(Self { pawn: board.pawns().first()?, king, rook: rook?, defender, guard: guard? })
    }

    fn has_rooks_pawn(&self) -> bool {
        matches!(self.pawn.file(), File::A | File::H)
    }

    fn files_from_pawn(&self, square: Square) -> u32 {
        square.file().distance(self.pawn.file())
    }
}

/// The story's first move, the pawn's advance, and the drawing rook move that suits best.
fn after_the_push(story: &Story<'_>, suits: impl Fn(Move) -> Option<u32>) -> Option<Line> {
    let position = story.line.after(0);
    let push = position.legal_moves().into_iter().find(|legal| legal.role() == Role::Pawn && !legal.is_capture())?;
    let mut answers = story.what_if.moves_with(&after(position, push), Outcome::Draw);
    answers.retain(|&answer| answer.role() == Role::Rook && suits(answer).is_some());
    Some(story.line.branch(1, &[push, answers.into_iter().max_by_key(|&answer| suits(answer))?]))
}

fn lucena_men(ending: &Ending<'_>) -> Option<Men> {
    let men = Men::of(ending, ending.before, Outcome::Win)?;
    let is_in_front = men.king.distance(queening_square(men.pawn, ending.attacker)) <= 1;
    let is_cut_off = men.files_from_pawn(men.defender) >= 2;
    (ending.rank(men.pawn) == 7 && is_in_front && is_cut_off && !men.has_rooks_pawn()).then_some(men)
}

fn lucena_fit(ending: &Ending<'_>) -> Option<u32> {
    let (men, legal) = (lucena_men(ending).filter(|_| ending.is_attackers_move())?, ending.legal);
    let is_near = men.files_from_pawn(men.defender) == 2;
    let drives_off = ending.after.is_check() && legal.to().file() == men.defender.file() && is_near;
    let lifts = ending.rank(legal.to()) == 4 && ending.rank(men.rook) != 4;
    Some(if legal.role() == Role::Rook { 2 * u32::from(drives_off) + u32::from(lifts) } else { 0 })
}

fn lucena(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    lucena_men(ending)?;
    let (fourth, [attacker, _]) = (ending.rank_name(4), ending.names());
    let shelter = "the king walks out, and the rook blocks the last check";
    match lucena_fit(ending) {
        Some(2..) => {
            let deed = format!(
                "drives the king off, the first step in the Lucena position. Next the rook builds a bridge on {fourth}: {shelter}"
            );
            step(story, Theme::Lucena, 0, &deed)
        }
        Some(1) => step(
            story,
            Theme::Lucena,
            0,
            &format!("lifts the rook to {fourth}, the bridge that wins the Lucena position: {shelter}"),
        ),
        _ => plan(
            story,
            Theme::Lucena,
            format!(
                "This is the Lucena position. {attacker} wins by building a bridge, with the rook on {fourth}: {shelter}"
            ),
        ),
    }
}

/// After the move, the defending king is in front of the pawn, and the other king has not reached the sixth rank.
fn philidor_men(ending: &Ending<'_>) -> Option<Men> {
    let men = Men::of(ending, &ending.after, Outcome::Draw)?;
    let is_in_front = men.files_from_pawn(men.defender) <= 1 && ending.rank(men.defender) >= 7;
    (is_in_front && ending.rank(men.king) <= 5 && (3..=6).contains(&ending.rank(men.pawn))).then_some(men)
}

fn philidor_fit(ending: &Ending<'_>) -> Option<u32> {
    let men = philidor_men(ending).filter(|_| !ending.is_attackers_move())?;
    let (is_rook_move, rank) = (ending.legal.role() == Role::Rook, ending.rank(men.guard));
    Some(match ending.rank(men.pawn) {
        6 if is_rook_move && rank <= 3 => 4 - rank,
        ..6 if rank == 6 => 1 + u32::from(is_rook_move) * (1 + men.guard.distance(men.king).min(3)),
        _ => 0,
    })
}

fn philidor(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let (men, sixth, [_, defender]) = (philidor_men(ending)?, ending.rank_name(6), ending.names());
    let follows = philidor_fit(ending).is_some_and(|fit| fit > 0);
    if ending.rank(men.pawn) == 6 {
        let deed = format!(
            "goes behind, the second step of Philidor's defence: with the pawn on {}, the king has no shelter from the checks",
            men.pawn
        );
        return if follows { step(story, Theme::Philidor, 0, &deed) } else { None };
    } else if !follows {
        let text = format!(
            "This is Philidor's position. {defender} draws by keeping the rook on {sixth} until the pawn steps there, and then checking from behind"
        );
        return plan(story, Theme::Philidor, text).filter(|_| ending.rank(men.guard) == 6);
    }
    let verb = if ending.legal.from().is_some_and(|from| ending.rank(from) != 6) && ending.legal.role() == Role::Rook {
        "takes"
    } else {
        "keeps"
    };
    let deed = format!("{verb} {sixth}, as in Philidor's defence, so the king cannot come forward");
    let goes_behind = |answer: Move| 3_u32.checked_sub(ending.rank(answer.to()));
    match after_the_push(story, goes_behind).filter(|_| ending.rank(men.pawn) == 5) {
        Some(line) => {
            let deed = format!("{deed}. After {} the king has no shelter from checks from behind", line.quote(1, 2));
            step(&story.along(line), Theme::Philidor, 2, &deed)
        }
        None => {
            step(story, Theme::Philidor, 0, &format!("{deed}. Once the pawn steps there, the rook checks from behind"))
        }
    }
}

/// The attacker's rook is in front of its rook's pawn, and the defending king waits in the far corner.
fn vancura_men(ending: &Ending<'_>) -> Option<Men> {
    let men = Men::of(ending, &ending.after, Outcome::Draw).filter(Men::has_rooks_pawn)?;
    let is_in_front = men.files_from_pawn(men.rook) == 0 && ending.rank(men.rook) > ending.rank(men.pawn);
    let is_in_corner = men.files_from_pawn(men.defender) >= 6 && ending.rank(men.defender) >= 6;
    (is_in_front && is_in_corner && (4..=6).contains(&ending.rank(men.pawn))).then_some(men)
}

/// The rook attacks the pawn from the side, checks the king that guards it, or heads for the pawn's rank.
fn vancura_fit(ending: &Ending<'_>) -> Option<u32> {
    let men = vancura_men(ending).filter(|_| !ending.is_attackers_move() && ending.legal.role() == Role::Rook)?;
    let distance = men.files_from_pawn(men.guard);
    let is_beside = men.guard.rank() == men.pawn.rank() && ending.board().attacks_from(men.guard).contains(men.pawn);
    let checks_from_side =
        ending.after.is_check() && men.guard.rank() == men.king.rank() && men.king.distance(men.pawn) == 1;
    let kind = match () {
        () if checks_from_side => 4,
        () if is_beside => 3,
        () if ending.legal.from().is_some_and(|from| men.files_from_pawn(from) == 0) && distance > 0 => {
            1 + u32::from(ending.after.is_check())
        }
        () => return Some(0),
    };
    Some(10 * kind + 5 - distance.abs_diff(5))
}

fn vancura(ending: &Ending<'_>, story: &Story<'_>) -> Option<Lesson> {
    let (men, [_, defender]) = (vancura_men(ending)?, ending.names());
    let rank = ending.rank_name(ending.rank(men.pawn));
    let deed = match vancura_fit(ending).unwrap_or(0) / 10 {
        4 => "checks from the side, as in Vancura's defence. The king has no shelter, and when it leaves the pawn, the rook attacks the pawn again".into(),
        3 => {
            let goes_behind = |answer: Move| (men.files_from_pawn(answer.to()) == 0).then_some(0);
            let deed = "attacks the pawn from the side, as in Vancura's defence, and ties the rook to it. Checks meet the king";
            match after_the_push(story, goes_behind).filter(|_| ending.rank(men.pawn) == 6) {
                Some(line) => {
                    let deed = format!("{deed}, and after {} the rook is behind the pawn", line.quote(1, 2));
                    return step(&story.along(line), Theme::Vancura, 2, &deed);
                }
                None => deed.into(),
            }
        }
        1 | 2 => format!("heads for Vancura's defence: from {rank} the rook will attack the pawn, and check the king from the side"),
        _ => {
            let text = format!("This is Vancura's ending. {defender} draws by attacking the pawn along {rank}, and checking from the side when the king guards it");
            return plan(story, Theme::Vancura, text);
        }
    };
    step(story, Theme::Vancura, 0, &deed)
}
