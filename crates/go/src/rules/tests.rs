use super::*;

pub fn point(name: &str) -> Point {
    name.parse::<Move>().unwrap().point().unwrap()
}

pub fn points(names: &str) -> Points {
    names.split_whitespace().map(point).collect()
}

/// On 9 lines, with Black to move.
pub fn position(black: &str, white: &str) -> Position {
    let mut position = Position::empty(9);
    position.set_up(points(black), Some(Color::Black));
    position.set_up(points(white), Some(Color::White));
    position
}

fn play(position: Position, moves: &str) -> Result<Position, Illegal> {
    moves.split_whitespace().try_fold(position, |position, played| position.after(played.parse().unwrap()))
}

/// Each position of a seeded game of random moves.
pub fn random_game(size: u8, seed: u64) -> Vec<Position> {
    let (mut rng, mut positions) = (fastrand::Rng::with_seed(seed), vec![Position::empty(size)]);
    for _ in 0..u32::from(size).pow(2) {
        let position = positions[positions.len() - 1];
        let chosen = rng.choice(Vec::from_iter(position.vacant())).unwrap();
        positions.extend(position.after(Move::Play(chosen)));
    }
    positions
}

#[test]
fn stones_are_captured_and_a_ko_waits_a_move() {
    let taken = play(position("C5 D6 D4", "D5 E6 E4 F5"), "E5").unwrap();
    assert_eq!((taken.stones(Color::White), taken.prisoners(Color::Black)), (points("E6 E4 F5"), 1));
    assert_eq!(play(taken, "D5"), Err(Illegal::Ko));
    assert_eq!(play(taken, "A1 A9 D5").unwrap().prisoners(Color::White), 1);
    assert_eq!(play(taken, "E6"), Err(Illegal::Taken));
    assert_eq!(play(taken, "K5"), Err(Illegal::OffBoard));
    // A snapback is no ko.
    assert_eq!(play(position("B1 B2", "A1 C1 C2 B3 A3"), "A2 A1").unwrap().prisoners(Color::White), 3);
}

#[test]
fn only_some_rules_allow_suicide_and_never_of_one_stone() {
    let after = |name: &str, black, white| {
        Rules { ruleset: name.parse().unwrap(), komi: 7.0, handicap: 0 }
            .after(&position(black, white), "A1".parse().unwrap())
    };
    assert_eq!(after("Chinese", "B1", "A2 B2 C1"), Err(Illegal::Suicide));
    assert_eq!(after("NZ", "B1", "A2 B2 C1").unwrap().prisoners(Color::White), 2);
    assert_eq!(after("NZ", "", "A2 B1"), Err(Illegal::Suicide));
}

#[test]
fn a_ladder_works_until_a_breaker_stands_in_each_path() {
    let reads = |black, white, reading| position(black, white).capture(point("E5"), reading).map(|line| line.len());
    assert!(reads("D5 E6 F4", "E5", Reading::Ladder) > Some(10));
    assert!(reads("D5 E6 F4", "E5 B2", Reading::Ladder).is_some());
    assert_eq!(reads("D5 E6 F4", "E5 B2 H8", Reading::Ladder), None);
    // Both ladders fail, but F4 is a net.
    assert_eq!(reads("D5 E6 F6 D4", "E5 H2 H3 G2", Reading::Ladder), None);
    assert!(reads("D5 E6 F6 D4", "E5 H2 H3 G2", Reading::Net).is_some());
}

#[test]
fn stones_in_atari_may_escape_by_capturing() {
    let flight = |white| position("D5 E6 F4 F5", white).flight(point("E5"), Reading::Ladder);
    assert_eq!(flight("E5").unwrap()[0], Move::Play(point("E4")));
    assert_eq!(flight("E5 C5 D6"), None);
}

#[test]
fn moves_are_read_as_typed() {
    assert_eq!([" q16", "PASS", "j1"].map(|text| text.parse::<Move>().unwrap().to_string()), ["Q16", "pass", "J1"]);
    for text in ["", "I5", "A0", "A20", "U3", "é4", "44", "Q"] {
        assert!(text.parse::<Move>().unwrap_err().contains("is not a move"), "{text}");
    }
}

#[test]
fn random_games_keep_every_stone_accounted_for_and_every_capture_plays_out() {
    let mut captures = 0;
    for (size, seed) in [(5, 1), (9, 2), (9, 3), (13, 4), (19, 5)] {
        for (plies, position) in random_game(size, seed).into_iter().enumerate() {
            let prisoners = usize::from(position.prisoners(Color::Black) + position.prisoners(Color::White));
            assert_eq!(position.occupied().count() + prisoners, plies);
            assert_eq!(position.to_string().parse(), Ok(position));
            for stone in position.stones(!position.turn).parts().filter_map(Points::first) {
                let Some(line) = position.capture(stone, Reading::Ladder) else { continue };
                let end = line.iter().try_fold(position, |position, &played| position.after(played)).unwrap();
                assert!(!end.occupied().contains(stone), "{stone} in {position}");
                captures += 1;
            }
        }
    }
    assert!(captures > 1000, "{captures}");
}

#[test]
fn a_faulty_position_is_refused() {
    let rows = "...../...../...../X..../OX...";
    for text in ["", "B 0 0 - - -", &format!("{rows} B 0 0 - - -"), "...../...../...../...../..... B 0 0 - - F1"] {
        assert!(text.parse::<Position>().is_err(), "{text}");
    }
}
