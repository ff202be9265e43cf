use shakmaty::{Color, Square};
use torres_motifs::{Finding, Flaw, Scene as _, Source};
use torres_rules::parse_fen;

use super::*;

const MIDDLEGAME: &str = "6k1/1q3ppp/8/3N4/8/2b5/PP1R1P2/R3K3 b Q - 0 1";

fn run(code: &str, sentence: &str, fen: &str, player: Color) -> Result<Option<String>, Flaw> {
    let motif = Source { name: "Test".into(), sentence: sentence.into(), code: code.into(), topic: None }.compile()?;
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
        ("{BOARD:square} {NONE.count} {NONE.rank} {rank(9).count} {CENTRE}", "64 squares 0 0 0 d4, d5, e4 and e5"),
        (
            "{us.men:square} {them.queens} {us.attackers(them.bishops):men}",
            "7 squares b7 the knight on d5 and the pawn on b2",
        ),
        ("{them.attacks & rank(2)} {us.attacks & rank(7)}", "b2 and d2 c7 and e7"),
        (
            "{us.king | us.pawns & rank(2) & EDGE:men} {rank(7) | rank(8):ranks}",
            "the king on e1 and the pawn on a2 the 7th and 8th ranks",
        ),
        ("{steps(NONE, EDGE)} {file_gap(EDGE, NONE)} {rank_gap(NONE, NONE)}", "99 99 99"),
        ("{between(us.king, us.knights):square} {1:move} {0?is/are}", "0 squares 1 move are"),
        ("{us.king?is/are} {us.pawns?is/are} {EDGE:square}", "is are 28 squares"),
    ] {
        assert_eq!(run("true", gap, MIDDLEGAME, Color::White), Ok(Some(words.into())), "{gap}");
    }
}

#[test]
fn a_side_has_moves_out_of_turn_unless_the_other_is_in_check() {
    let said = |sentence, fen| run("true", sentence, fen, Color::White).unwrap().unwrap();
    let sentence = "{us.moves(us.rooks):move}, {us.checks(BOARD):check}, {us.mates(BOARD):mate}";
    assert_eq!(said(sentence, "7k/8/6K1/8/8/8/8/R7 b"), "14 moves, 2 checks, 1 mate");
    assert_eq!(said(sentence, "7k/8/8/6K1/8/8/8/7R b"), "0 moves, 0 checks, 0 mates");
    assert_eq!(said("{us.moves(us.king) & rank(1)}", "4k3/8/8/8/8/8/8/R3K3 w Q"), "d1 and f1");
    assert_eq!(said("{them.room}", "k7/8/8/8/8/8/1R6/K7 b"), "a3, a4, a5, a6, a7 and a8");
}

#[test]
fn the_manuals_example_holds_and_marks_its_squares() {
    let block = Scene::language().manual.split("[[motif]]").nth(1).unwrap().split("```").next().unwrap();
    let motif = toml::from_str::<Source>(block).unwrap().compile().unwrap();
    let find = |fen, player| motif.find(&Scene::new(&parse_fen(fen).unwrap(), player)).unwrap();
    let text = "the rook on a2 stands on the seventh rank, with White's king behind it".into();
    assert_eq!(find("7k/8/8/8/8/8/r7/7K w", Color::Black), Some(Finding { text, places: Square::A2.into() }));
    assert_eq!(find("7k/8/8/8/8/r7/8/7K w", Color::Black), None);
}

#[test]
fn the_language_does_what_the_manual_says() {
    for claim in [
        "us.king.any && !us.king.none && NONE.none && !NONE.any",
        "(us.men & rank(1)) == (us.king | us.rooks & CORNERS) && us.men != them.men && !(EDGE != EDGE)",
        "7 / 2 == 3 && 7 % 2 == 1 && 2 * 3 - 1 == 5 && abs(-3) == 3 && min(1, 2) == 1 && max(1, 2) == 2",
        "let n = if us.queens.any { 1 } else { 2 }; n == 2",
        "let all = NONE; for x in us.pawns.each { if x.count == 1 { all |= x; } } all == us.pawns",
        "let n = 0; for i in 1..=3 { n += i; } while n < 10 { n += 3; } n == 12",
        "if us.king.any { return true; } false",
        "fn f(a, b) { if a > b { return a; } b } f(1, 2) == 2 && f(3, 2) == 3",
        "fn f() { us.men & EDGE } f() == (us.men & EDGE)",
        "fn f() { them.moves(them.king) } fn g() { f() } g() == them.moves(them.king)",
        "fn f() { [BOARD, CORNERS, CENTRE, NONE] } f()[0].count == 64 && f()[1] == CORNERS && f()[3].none",
        "fn f(us) { let EDGE = us.king; EDGE } f(them) == them.king",
        "us.pawns.each.len == 3 && us.pawns.each.len() == 3 && [].is_empty && ![1].is_empty()",
        "let a = [1]; a.push(2); a += [3]; a[0] = 4; a.pop() == 3 && a.len == 2 && (a + [5])[2] == 5 && a[0] == 4",
        "[1, 2].contains(2) && ![1, 2].contains(3) && us.king in us.men.each && !us.men.each.contains(them.king)",
    ] {
        assert_eq!(run(claim, "yes", MIDDLEGAME, Color::White), Ok(Some("yes".into())), "{claim}");
    }
}

#[test]
fn a_sentence_has_the_codes_variables_and_functions_for_its_own_player() {
    let code = "fn king() { us.king } let n = 2; if n == 2 { let n = 3; return true; } false";
    for (player, words) in [(Color::White, "2 e1"), (Color::Black, "2 g8")] {
        assert_eq!(run(code, "{n} {king()}", MIDDLEGAME, player), Ok(Some(words.into())));
    }
}

#[test]
fn each_limit_is_where_the_manual_says() {
    type Code = fn(usize) -> String;
    let limits: [(usize, Code); 7] = [
        (4000, |n| format!("{:n$}", "true")),
        (32, |n| format!("{}true{}", "(".repeat(n), ")".repeat(n))),
        (8, |n| format!("fn f(n) {{ n == 1 || f(n - 1) }} f({n})")),
        (64, |n| (0..n).map(|i| format!("let v{i} = 0; ")).collect::<String>() + "true"),
        (64, |n| format!("let a = []; for i in 0..{n} {{ a.push(i); }} true")),
        (63, |n| format!("let a = [{}]; true", vec!["0"; n].join(","))),
        (64, |n| format!("let s = \"{}\"; true", "x".repeat(n))),
    ];
    for (most, code) in limits {
        let first_refused = (4..=most + 1).find(|&n| run(&code(n), "x", MIDDLEGAME, Color::White).is_err());
        assert_eq!(first_refused, Some(most + 1), "{}", code(4));
    }
    let compiles = |name, sentence| {
        Source { name: "n".repeat(name), sentence: "s".repeat(sentence), code: "true".into(), topic: None }
            .compile::<Scene>()
            .is_ok()
    };
    assert!(compiles(60, 400) && !compiles(61, 400) && !compiles(60, 401) && !compiles(0, 400));
}

#[test]
fn the_code_has_its_steps_and_the_gaps_share_as_many() {
    let code = "fn slow() { for i in 0..3000 {} 1 } slow() == 1";
    assert_eq!(run(code, "{slow()}", MIDDLEGAME, Color::White), Ok(Some("1".into())));
    let flaw = run(code, "{slow()} {slow()}", MIDDLEGAME, Color::White).unwrap_err();
    assert!(flaw.to_string().contains("more than 5000 steps"), "{flaw}");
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
    let deep_calls = format!("fn f() {{ {}f(){} }} f()", "[".repeat(14), "]".repeat(14));
    for (code, sentence, reason) in [
        ("loop {}", "x", "more than 5000 steps"),
        ("fn f(x) { f(x) } f(1)", "x", "Stack overflow"),
        ("let s = \"ab\"; loop { s += s; }", "x", "too large"),
        ("let a = [1]; loop { a = [a, a]; }", "x", "too large"),
        (&deep_calls, "x", "Stack overflow"),
        (&deep, "x", "does not compile"),
        (&" true".repeat(1000), "x", "1 to 4000 bytes"),
        ("eval(\"true\")", "x", "does not compile"),
        ("import \"x\" as x; true", "x", "does not compile"),
        ("print(1); true", "x", "does not compile"),
        ("fn f() { true } let p = f; p.call()", "x", "does not compile"),
        ("fn f(x) { true } [1].map(f); true", "x", "Function not found"),
        ("let n = 1; fn f() { n } f() == 1", "x", "Variable not found: n"),
        ("let a = [1]; loop { a.push(a); }", "x", "too large"),
        ("let a = [1]; loop { a = a + a; }", "x", "too large"),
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
