use shakmaty::Color;

use super::*;
use crate::rules::parse_fen;

const MIDDLEGAME: &str = "6k1/1q3ppp/8/3N4/8/2b5/PP1R1P2/R3K3 b Q - 0 1";

fn run(code: &str, sentence: &str, fen: &str, player: Color) -> Result<Option<String>, Flaw> {
    let motif = Source { name: "Test".into(), sentence: sentence.into(), code: code.into() }.compile()?;
    Ok(motif.find(&Scene::new(&parse_fen(fen).unwrap(), player))?.map(|finding| finding.text))
}

#[test]
fn the_board_functions_do_what_the_manual_says() {
    for (gap, words) in [
        ("{us} {them} {us.points} {them.points(them.pieces)}", "White Black 16 12"),
        ("{us.pieces:men}", "the rooks on a1 and d2 and the knight on d5"),
        ("{us.pinned} {them.attackers(us.knights)}", "d2 b7"),
        ("{us.attacks(us.pawns) & rank(3)}", "a3, b3, c3, e3 and g3"),
        ("{us.moves(us.king | us.rooks & us.pinned)}", "d1, e2 and f1"),
        ("{us.checks(us.knights)} {them.mates(BOARD):mate}", "e7 and f6 0 mates"),
        ("{us.king.up}, {us.knights.down}, {us.king.beside}", "e2, d4, d1 and f1"),
        ("{them.king.around - them.men} {(CORNERS & us.men).jumps}", "f8 and h8 b3 and c2"),
        ("{us.knights.ahead} {us.knights.behind:ranks}", "d6, d7 and d8 the 1st to 4th ranks"),
        ("{us.pawns.files:files}, {us.king.ranks:ranks}", "the a, b and f files, the 1st rank"),
        ("{them.bishops.diagonals & CORNERS} {them.bishops.shade & CENTRE}", "a1 and h8 d4 and e5"),
        ("{distance(us.king, them.king)} {steps(us.king, them.king)} {distance(us.queens, EDGE)}", "7 9 99"),
        ("{file_gap(us.king, them.king)} {rank_gap(us.rooks, them.men)} {us.pieces.rank}", "2 1 5"),
        ("{between(us.king, them.bishops)} {nearest(CORNERS, them.king)}", "d2 h8"),
        (
            "{span(us.knights | them.queens):square} {span(us.knights | them.queens):files}",
            "9 squares the b to d files",
        ),
        ("{us.king?is/are} {us.pawns?is/are} {EDGE:square}", "is are 28 squares"),
    ] {
        assert_eq!(run("true", gap, MIDDLEGAME, Color::White), Ok(Some(words.into())), "{gap}");
    }
}

#[test]
fn black_plays_up_the_board_and_hears_the_real_squares() {
    let said =
        run("let room = them.room; true", "{us}: {us.king.up}, {room:files}", "4r2k/8/8/8/8/3K4/8/8 w", Color::Black);
    assert_eq!(said, Ok(Some("Black: h7, the a to d files".into())));
}

#[test]
fn a_sentence_about_nothing_is_not_said() {
    assert_eq!(run("true", "the queen on {us.queens}", MIDDLEGAME, Color::White), Ok(None));
}

#[test]
fn bad_motifs_are_rejected_with_the_reason() {
    let deep = format!("{}true{}", "(".repeat(200), ")".repeat(200));
    for (code, sentence, reason) in [
        ("loop {}", "x", "more than 5000 steps"),
        ("fn f(x) { f(x) } f(1)", "x", "Stack overflow"),
        ("let s = \"ab\"; loop { s += s; }", "x", "too large"),
        ("let a = [1]; loop { a = [a, a]; }", "x", "too large"),
        (&deep, "x", "does not compile"),
        (&" true".repeat(1000), "x", "1 to 4000 bytes"),
        ("eval(\"true\")", "x", "does not compile"),
        ("import \"x\" as x; true", "x", "does not compile"),
        ("print(1); true", "x", "does not compile"),
        ("sleep(9); true", "x", "Function not found"),
        ("1 / 0 > 1", "x", "Division by zero"),
        ("us.king", "x", "neither true nor false"),
        ("true", "{us", "brace is not closed"),
        ("true", "{CENTRE:men}", "empty square"),
        ("true", "{3:files}", "cannot show"),
        ("true", "a\nbestmove", "one line"),
    ] {
        let message = run(code, sentence, MIDDLEGAME, Color::White).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
