use torres_motifs::{Flaw, Player, Scene as _, Source};

use super::*;
use crate::rules::{
    Color, Position,
    tests::{position, random_game},
};

fn said(sentence: &str, position: &Position, player: Color) -> Result<Option<String>, Flaw> {
    let motif =
        Source { name: "Test".into(), sentence: sentence.into(), code: "true".into(), topic: None }.compile()?;
    Ok(motif.find(&Scene::new(position, player))?.map(|finding| finding.text))
}

#[test]
fn the_terms_do_what_the_manual_says() {
    let ladder = position("D5 E6 F4", "E5").after("F5".parse().unwrap()).unwrap();
    let corner = position("A2 B2 C2 D2 D1 B1", "A3 B3 C3 D3 E2 E1 G7");
    let one_eye = position("A2 B2 C2 D2 D1", "A3 B3 C3 D3 E3 F2 F1");
    let race = position("E1 E2 E3 F3 G3 H3 J3 A4 B4 C4 D4 D5 D6", "D1 D2 D3 C3 B3 A3 E4 F4 G4 H4 J4 E5 E6");
    let wall = position("C1 C2 C3 C4 C5 C6 C7 C8 C9", "G1 G2 G3 G4 G5 G6 G7 G8 G9");
    for (position, gap, words) in [
        (ladder, "{us} {us.last} {them.last.count} {us.prisoners}", "Black F5 0 0"),
        (ladder, "{them.atari} {them.laddered} {them.lost:stones} {them.liberties}", "E5 E5 the stone at E5 E4"),
        (
            ladder,
            "{us.chains.len} {us.groups.len} {us.chain(us.last)} {us.liberties(us.last)}",
            "3 1 F4 and F5 E4, F3, F6, G4 and G5",
        ),
        (ladder, "{us.short(3)} {us.small(3).count} {us.group(us.last):area}", "D5 and E6 0 between D4 and F6"),
        (ladder, "{near(us.last, 1)} {us.last.diagonal} {line(5)}", "E5, F4, F5, F6 and G5 E4, E6, G4 and G6 E5"),
        (ladder, "{line(1)} {line(2).count} {line(0).count} {line(99).count}", "A1, A2, A3, A4 and 28 more 24 0 0"),
        (ladder, "{BOARD.beside.count} {EMPTY.count} {near(us.last, 99).count} {us.stones.parts.len}", "81 76 81 3"),
        (corner, "{us.eyes} {us.endangered.count} {us.alive:stones}", "A1 and C1 0 the 6 stones between A1 and D2"),
        (
            corner,
            "{us.cramped(9).count} {us.enclosed(9).count} {them.small(1)} {them.stones.largest}",
            "0 0 G7 A3, B3, C3 and D3",
        ),
        (wall, "{us.influence.count} {us.territory:area} {us.territory.count}", "27 between A1 and B9 18"),
        (one_eye, "{us.cramped(2).count} {us.cramped(3).count} {us.enclosed(3).count}", "0 5 5"),
        (one_eye, "{us.dying(7).count} {us.dying(8).count} {them.dying(30).count}", "0 5 0"),
        // Both are short of space, but the weaker goes first and leaves its place to the other.
        (race, "{us.cramped(8).count} {them.cramped(8).count} {us.dying(20).count} {them.dying(20).count}", "7 6 0 6"),
        (position("D5 F5", "C3"), "{us.cuts.count} {us.groups.len}", "0 1"),
        (position("D5 F5", "E4"), "{us.cuts} {us.groups.len}", "E5 2"),
        (position("A2 B1", "B2"), "{us.eyes.count}", "0"),
    ] {
        assert_eq!(said(gap, &position, Color::Black), Ok(Some(words.into())), "{gap}");
    }
    assert!(said("{EMPTY:stones}", &wall, Color::Black).unwrap_err().to_string().contains("an empty point"));
}

#[test]
fn the_manuals_example_holds() {
    let block = Scene::language().manual.split("[[motif]]").nth(1).unwrap().split("```").next().unwrap();
    let motif = toml::from_str::<Source>(block).unwrap().compile().unwrap();
    let found = motif.find(&Scene::new(&position("D5 E6 F4", "E5"), Color::Black)).unwrap().unwrap();
    assert_eq!(found.text, "Black threatens to capture the stone at E5 in a ladder");
}

#[test]
fn each_shipped_motif_holds_in_one_position_and_not_in_another() {
    assert!(embedded().entries.len() >= 10);
    for entry in &embedded().entries {
        let example = entry.stored.example.as_ref().unwrap();
        let said =
            |text| entry.motif.find(&Scene::parse(text, Player::White).unwrap()).unwrap().map(|found| found.text);
        assert_eq!(
            (said(&example.holds), said(&example.fails)),
            (Some(example.says.clone()), None),
            "{}",
            entry.name()
        );
        assert!(entry.topic().is_some() && !entry.stored.proposer.is_empty(), "{}", entry.name());
    }
}

#[test]
fn shipped_motifs_answer_alike_under_the_eight_symmetries_and_for_either_colour() {
    let mut held = 0;
    for position in [(9, 1), (13, 2), (19, 3)].into_iter().flat_map(|(size, seed)| random_game(size, seed)).step_by(25)
    {
        let scene = Scene::new(&position, Color::Black);
        for symmetry in 0..8 {
            let image = Scene::new(&position.image(symmetry).swapped(), Color::White);
            for entry in &embedded().entries {
                let places = |scene| entry.motif.find(scene).unwrap().map(|found| found.places);
                let expected = places(&scene).map(|set| set.image(symmetry, position.size));
                assert_eq!(places(&image), expected, "{} in {position}", entry.name());
                held += usize::from(expected.is_some());
            }
        }
    }
    assert!(held > 100, "{held}");
}
