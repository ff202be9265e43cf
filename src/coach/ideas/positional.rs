//! What a line brings where it wins no material. Each idea must be absent from the rival line.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, attacks};
use torres_oracle::Outcome;
use torres_rules::{is_pawn_ending, material_lead, men, role_name};
use torres_tablebase::MAX_MEN;

use super::{
    endgames::geometry::{moves_to_queen, passed_pawns, pawns},
    idea::{About, Idea, Theme},
    line::Line,
    men::{attackers, man, worth},
    story::{Story, king, passed},
    tactics::mate_in_one,
};

/// How far into a line these ideas are sought.
const HORIZON: usize = 5;
/// In centipawns: the least that an attack must be worth.
const DANGEROUS: i32 = 100;

const DETECTORS: [fn(&Story<'_>, &Line) -> Option<Idea>; 7] =
    [trade, attack, mate_threat, passed_pawn, castling, bad_trade, lost_time];

pub fn find(story: &Story<'_>) -> Option<Idea> {
    let rival = story.rival?;
    DETECTORS.iter().find_map(|detect| detect(story, rival))
}

/// An idea that is said of the line's first move, and borne out by the moves up to `last`.
fn told(story: &Story<'_>, theme: Theme, last: usize, deed: &str) -> Idea {
    let deed = if last == 0 { deed.into() } else { format!("{deed} ({})", story.line.quote(1, last)) };
    Idea { ply: last, squares: Bitboard::EMPTY, ..story.tell(theme, 0, last, &deed) }
}

/// The ply by which the line's first moves have traded down to pawns, or into the tables.
fn traded_down(line: &Line) -> Option<usize> {
    let is_ending = |position: &Chess| is_pawn_ending(position) || men(position) <= MAX_MEN;
    let first = (1..line.len().min(4)).find(|&ply| line.moves[ply].is_capture())?;
    let last = (first..line.len().min(first + 3)).take_while(|&ply| line.moves[ply].is_capture()).last()?;
    let lead = |position: &Chess| material_lead(position.board(), Color::White);
    let is_even = (lead(line.after(last)) - lead(line.before(0))).abs() <= 1;
    let has_lost_pieces = line.moves[..=last].iter().filter(|legal| legal.capture() > Some(Role::Pawn)).count() >= 2;
    (!is_pawn_ending(line.before(0)) && is_ending(line.after(last)) && is_even && has_lost_pieces).then_some(last)
}

pub fn trade(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let last = traded_down(&story.line).filter(|_| traded_down(rival).is_none())?;
    let end = story.line.after(last);
    let proven = story.what_if.proven_after_trade(end, story.player);
    let result = match (proven.or(story.fate)?, story.about) {
        (Outcome::Win, About::Best) => "won",
        (Outcome::Win, About::Other) => "lost",
        (Outcome::Draw, _) if story.rival_value < -DANGEROUS => "drawn",
        _ => return None,
    };
    let ending = if is_pawn_ending(end) { "pawn ending" } else { "ending" };
    let deed = match proven {
        Some(_) => {
            format!("trades into a{} {ending} that is proven {result}", if is_pawn_ending(end) { "" } else { "n" })
        }
        None => format!("trades into a {result} {ending}"),
    };
    Some(told(story, Theme::LostEnding, last, &deed))
}

/// The player's pieces that bear on the enemy king or a square beside it.
fn besiegers(position: &Chess, player: Color) -> Bitboard {
    let (board, home) = (position.board(), king(position, !player));
    let mut pieces = Bitboard::EMPTY;
    for square in attacks::king_attacks(home).with(home) {
        pieces |= attackers(board, square, player);
    }
    pieces & !board.pawns() & !board.kings()
}

fn threatened_mate(position: &Chess) -> Option<Move> {
    mate_in_one(&passed(position)?)
}

/// The greatest pressure on the enemy king in the line, and its ply: checks and threats of mate so far, besiegers, and shelter lost.
fn pressure(line: &Line, player: Color) -> (usize, usize) {
    let shelter =
        |position: &Chess| (attacks::king_attacks(king(position, !player)) & pawns(position.board(), !player)).count();
    let (mut checks, mut most) = (0, (0, 0));
    for ply in (0..line.len().min(HORIZON + 1)).filter(|&ply| line.mover(ply) == player) {
        let position = line.after(ply);
        let is_traded =
            line.capture_of(line.to(ply), ply, ply + 1).is_some() && line.moves[ply].capture() > Some(Role::Pawn);
        checks += usize::from(position.is_check() && !is_traded) + 2 * usize::from(threatened_mate(position).is_some());
        let felt =
            checks + besiegers(position, player).count() + shelter(line.before(0)).saturating_sub(shelter(position));
        if felt > most.0 {
            most = (felt, ply);
        }
    }
    most
}

fn attack(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let ((felt, last), (anyway, _)) = (pressure(&story.line, story.player), pressure(rival, story.player));
    let has_queen = story.line.end().board().by_piece(story.player.queen()).any() || story.line.end().is_checkmate();
    if felt < 3 || felt < anyway + 2 || !has_queen || story.value < DANGEROUS {
        return None;
    }
    let (line, home) = (&story.line, king(story.line.before(0), !story.player));
    // An attack that starts with two quiet moves is not yet to be seen.
    let is_forcing = |ply: usize| {
        line.after(ply).is_check() || line.moves[ply].is_capture() || threatened_mate(line.after(ply)).is_some()
    };
    story.plies(2).find(|&ply| is_forcing(ply))?;
    let deed = match (story.about, line.moves[0].role()) {
        (About::Best, _) => "starts an attack on the king",
        (_, Role::Pawn) if line.from(0).distance(home) <= 2 => "weakens the king's shelter",
        (_, Role::King) => "takes the king into an attack",
        _ => "leaves the king open to attack",
    };
    let mut deed = deed.to_string();
    if let Some(mate) = threatened_mate(line.after(last)) {
        deed += &format!(", with a threat of mate on {}", mate.to());
    }
    Some(told(story, Theme::ExposedKing, last, &deed).marking(king(line.after(last), !story.player)))
}

fn mate_threat(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let (ply, line) = (story.first(), &story.line);
    let mate = threatened_mate(line.after(ply)).filter(|_| story.value >= DANGEROUS && ply < rival.len())?;
    let deed = format!("threatens mate on {}", mate.to());
    threatened_mate(rival.after(ply))
        .is_none()
        .then(|| story.tell(Theme::MateThreat, ply, ply, &deed).marking(mate.to()))
}

/// The fewest moves that a passed pawn of the player's needs to queen.
fn shortest_run(position: &Chess, player: Color) -> u32 {
    passed_pawns(position.board(), player).into_iter().map(|pawn| moves_to_queen(pawn, player)).min().unwrap_or(9)
}

fn passed_pawn(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let (line, player) = (&story.line, story.player);
    let run = |line: &Line, ply: usize| shortest_run(line.after(ply), player);
    let anyway = (0..rival.len()).map(|ply| run(rival, ply)).min()?.min(shortest_run(line.before(0), player));
    let is_lasting = |&ply: &usize| {
        let is_passed = passed_pawns(line.board_after(ply), player).contains(line.to(ply));
        is_passed && run(line, ply) < anyway.min(4) && line.capture_of(line.to(ply), ply, usize::MAX).is_none()
    };
    let is_ending = (line.end().board().occupied() & !line.end().board().pawns()).count() <= 8;
    let last = story
        .plies(3)
        .filter(|ply| is_lasting(ply) && (is_ending || run(line, *ply) <= 2))
        .last()
        .filter(|_| story.value > 0)?;
    let file = line.to(last).file();
    let deed = match (story.about, shortest_run(line.before(0), player) < 9) {
        (About::Best, true) => format!("gets the passed {file}-pawn moving"),
        (About::Best, false) => format!("makes a passed {file}-pawn"),
        (About::Other, true) => format!("lets the passed {file}-pawn run"),
        (About::Other, false) => format!("gives {} a strong passed {file}-pawn", story.names()[0]),
    };
    Some(told(story, Theme::PassedPawn, last, &deed).marking(line.to(last)))
}

/// The opponent's king must move and stays in the middle, with queens on.
fn castling(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let victim = !story.player;
    let walks = |line: &Line| {
        let moves_king = |&ply: &usize| line.mover(ply) == victim && line.moves[ply].role() == Role::King;
        (0..line.len().min(HORIZON)).find(moves_king).filter(|&ply| !line.moves[ply].is_castle())
    };
    let last = walks(&story.line).filter(|&ply| ply <= 4 && walks(rival).is_none())?;
    let has_queen = story.line.end().board().by_piece(story.player.queen()).any();
    let deed = match (story.about, last) {
        (About::Best, _) => "stops the king from castling",
        (_, 0) => "gives up castling, and leaves the king in the middle",
        _ => "costs the right to castle",
    };
    (has_queen && story.line.before(last).castles().has_color(victim))
        .then(|| told(story, Theme::LostCastling, last, deed))
}

/// The worse move trades queens, or a bishop for a knight, where the better one keeps them.
fn bad_trade(story: &Story<'_>, rival: &Line) -> Option<Idea> {
    let (line, mover) = (&story.line, !story.player);
    let is_trade = |ply: usize| {
        line.moves[ply].is_capture() && line.moves[ply + 1].is_capture() && line.to(ply) == line.to(ply + 1)
    };
    let ply =
        (0..line.len().saturating_sub(1).min(3)).find(|&ply| is_trade(ply)).filter(|_| story.about == About::Other)?;
    let (given, taken) = (line.moves[ply].role(), line.moves[ply].capture()?);
    let kept = |line: &Line, ply: usize| line.board_after(ply.min(line.len() - 1)).by_piece(given.of(mover)).count();
    let deed = match (given, taken, ply) {
        (Role::Queen, Role::Queen, 0) => "trades the queens too soon",
        (Role::Queen, Role::Queen, _) => "allows an unwelcome trade of queens",
        (Role::Bishop, Role::Knight, 0) => "gives up a bishop for a knight",
        _ => return None,
    };
    (kept(rival, HORIZON) > kept(line, ply + 1)).then(|| told(story, Theme::BadTrade, ply + 1, deed))
}

/// The piece that has just moved is attacked by a lesser man, and must move again.
fn lost_time(story: &Story<'_>, _: &Line) -> Option<Idea> {
    let line = &story.line;
    if story.about == About::Best || line.len() < 3 || line.moves[..3].iter().any(|legal| legal.is_capture()) {
        return None;
    }
    let (board, square) = (line.board_after(1), line.to(0));
    let is_chased = board.attacks_from(line.to(1)).contains(square)
        && worth(board, line.to(1)) < worth(board, square)
        && line.from(2) == square
        && line.moves[0].role() != Role::King;
    let deed = format!("loses time, as a {} chases {} away", role_name(line.moves[1].role()), man(board, square));
    is_chased.then(|| told(story, Theme::LostTime, 2, &deed).marking(square))
}
