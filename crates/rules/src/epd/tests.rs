use proptest::prelude::*;

use super::*;

const BOARD: &str = "k7/8/8/8/8/8/8/4K2R w K -";

fn read(text: &str) -> Vec<(usize, String)> {
    let shown = |entry: Result<Entry, EpdError>| entry.map_or_else(|error| error.to_string(), |e| e.to_string());
    entries(text.as_bytes(), CastlingMode::Standard)
        .map(Result::unwrap)
        .map(|(number, entry)| (number, shown(entry)))
        .collect()
}

fn parse(line: &str) -> Result<Entry, EpdError> {
    Entry::parse(line, CastlingMode::Standard)
}

#[test]
fn typed_lines_mean_the_same_as_a_clean_one() {
    let clean = format!("{BOARD} bm O-O Rh7; dm 9; id \"a; b\";");
    for typed in [
        " bm O-O Rh7; dm 9; id \"a; b\";",
        " 0 1 bm 0-0, rh7!; bm #9; id \"a; b\"",
        " 0 1; c0 \"bm; Kd1\";\tBM e1g1 Rh7 ;DM 9;; id “a; b” ",
        " bm O–O ! ♖h1-h7 ± dm 9 id \"a; b\"",
        " id \"a; b\" c1 \"am\" acd 20 bm 1. O-O 1.Rh7 # ce 900 dm 9 pv Kd1 --",
        " ? bm O-O Rh7 c3 \"x\"; c0 am; dm #9; id \"a; b\"",
    ] {
        assert_eq!(
            read(&format!("My suite, 1/2, from https://example.org/a/b/c\n\n# note\n{BOARD}{typed}\n\x1a")),
            [(4, clean.clone())]
        );
    }
    assert_eq!(read(&clean.replacen(" - ", " – ", 1)), [(1, clean)]);
}

#[test]
fn the_clock_comes_from_either_place() {
    assert_eq!(read(&format!("{BOARD} 97 60 am Kd1")), read(&format!("{BOARD} am Kd1; hmvc 97;")));
    assert_eq!(read(&format!("{BOARD} hmvc 97"))[0].1, format!("{BOARD} hmvc 97;"));
}

#[test]
fn a_draw_a_link_and_escapes_are_read() {
    assert_eq!(parse(&format!("{BOARD} dm 0;")).unwrap().mate, Some(0));
    let link = "https://www.chess.com/analysis?fen=k7%2F8%2F8%2F8%2F8%2F8%2F8%2F4K2R+w+K+-";
    assert_eq!(read(&format!("{link} bm Kd1")), [(1, format!("{BOARD} bm Kd1;"))]);
    for (typed, id) in [(r#""\"a\"; b""#, r#""a"; b"#), (r#""C:\a\"; c0 "x""#, r"C:\a\")] {
        assert_eq!(parse(&format!("{BOARD} id {typed};")).unwrap().id.unwrap(), id);
    }
}

#[test]
fn a_mistyped_field_is_refused_and_a_label_is_not() {
    let board = "k7/8/8/8/8/8/8/4K2R";
    for rest in ["black", "b KQx - 0 1", "b - e9 97 60"] {
        assert!(matches!(parse(&format!("{board} {rest}")), Err(EpdError::Field(_))), "{rest}");
    }
    for rest in ["b,lost", "b; lost", "b # lost", "b c0 lost", "b - - lost", "b - - 0 1,1-0"] {
        assert_eq!(parse(&format!("{board} {rest}")).unwrap().to_string(), format!("{board} b - -"));
    }
}

#[test]
fn bad_lines_name_the_cause() {
    for (rest, cause) in [
        ("bm Qd1;", "'Qd1' is illegal"),
        ("bm;", "bm has no value"),
        ("dm soon;", "'soon' is not a number"),
        ("bm + ;", "bm has no value"),
        ("bm dm 3", "bm has no value"),
        ("bm --;", "'--' is a null move"),
        ("id \"x; bm Kd1;", "quotation mark"),
    ] {
        let message = &read(&format!("{BOARD} {rest}"))[0].1;
        assert!(message.contains(cause), "{message}");
    }
    assert!(read(&format!("{BOARD}\nstray words"))[1].1.contains("cannot use the FEN 'stray"));
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn what_is_read_can_be_written_and_read_again(rest in "( ?(bm|am|dm|id|hmvc|Kd1|0-0|#3|-2|7|é|\"|;|;) ?){0,8}") {
        if let Ok(entry) = parse(&format!("{BOARD} {rest}")) {
            prop_assert_eq!(parse(&entry.to_string()).unwrap().to_string(), entry.to_string());
        }
    }
}
