//! What the motif language knows of a position beyond its stones. `api.md` defines each term.

use crate::go::rules::{Color, Move, Points, Position, Reading};

/// In steps along the lines: how far a stone's influence goes, and a group's room.
const REACH: usize = 4;
const LARGEST_EYE: usize = 6;

#[derive(Debug)]
pub struct Group {
    pub stones: Points,
    pub has_two_eyes: bool,
    pub room: usize,
    pub base: usize,
}

/// Of one side.
#[derive(Debug, Default)]
pub struct Survey {
    pub laddered: Points,
    pub endangered: Points,
    pub lost: Points,
    pub influence: Points,
    pub territory: Points,
    pub eyes: Points,
    pub cuts: Points,
    pub groups: Vec<Group>,
}

/// The set, and what so many steps through `within` reach from it.
pub fn spread(mut set: Points, steps: usize, within: Points) -> Points {
    for _ in 0..steps {
        set |= set.beside() & within;
    }
    set
}

/// By colour.
pub fn survey(position: &Position) -> [Survey; 2] {
    let mut sides = Color::ALL.map(|color| captures(position, color));
    let standing = Color::ALL.map(|color| position.stones(color) - sides[color as usize].lost);
    let open = position.board() - standing[0] - standing[1];
    let influence = nearer(standing, open);
    for color in Color::ALL {
        let (own, enemy) = (color as usize, !color as usize);
        let (links, cuts) = links_and_cuts(position, color, standing[enemy]);
        let joined = standing[own] | links | sides[enemy].lost;
        let (side, eyes) = (&mut sides[own], eyes(position, color));
        for stones in joined.parts().map(|part| part & standing[own]).filter(|stones| stones.any()) {
            let space = |within| (spread(stones, REACH, within) - stones).count();
            let (room, base) = (space(open - standing[enemy].beside()), space(open & influence[own]));
            let has_two_eyes = stones.beside().flood(eyes).parts().count() > 1;
            side.groups.push(Group { stones, has_two_eyes, room, base });
        }
        (side.influence, side.cuts, side.eyes) = (influence[own] & open, cuts, eyes);
        side.territory = side.influence - (position.board() - influence[own]).beside();
    }
    sides
}

fn captures(position: &Position, color: Color) -> Survey {
    let mut survey = Survey::default();
    for chain in position.stones(color).parts() {
        let Some(stone) = chain.first().filter(|&stone| position.capture(stone, Reading::Net).is_some()) else {
            continue;
        };
        survey.endangered |= chain;
        if position.capture(stone, Reading::Ladder).is_some() {
            survey.laddered |= chain;
        }
        if position.turn != color || position.flight(stone, Reading::Net).is_some() {
            survey.lost |= chain;
        }
    }
    survey
}

/// Each side's stones, and the open points that they reach sooner than the other's. A tie stops both.
fn nearer(stones: [Points; 2], mut open: Points) -> [Points; 2] {
    let mut reached = stones;
    for _ in 0..REACH {
        let [black, white] = reached.map(|set| set.beside() & open);
        reached = [reached[0] | (black - white), reached[1] | (white - black)];
        open = open - black - white;
    }
    reached
}

/// The liberties that two chains share: those that join them safely, and those where the enemy can cut.
fn links_and_cuts(position: &Position, color: Color, enemies: Points) -> (Points, Points) {
    let liberties = Vec::from_iter(position.stones(color).parts().map(|chain| position.liberties(chain)));
    let (mut links, mut cuts) = (Points::NONE, Points::NONE);
    for (index, &first) in liberties.iter().enumerate() {
        for shared in liberties[..index].iter().map(|&second| first & second) {
            if shared.count() > 1 { links |= shared } else { cuts |= shared }
        }
    }
    for point in cuts - links {
        let is_supported = (enemies.beside() | enemies.diagonal()).contains(point);
        let cut = position.with_turn(!color).after(Move::Play(point)).ok().filter(|_| is_supported);
        if cut.is_none_or(|cut| cut.capture(point, Reading::Ladder).is_some()) {
            links |= point.into();
        }
    }
    (links, cuts - links)
}

fn eyes(position: &Position, color: Color) -> Points {
    let (enemies, mut eyes) = (position.stones(!color), Points::NONE);
    for space in position.vacant().parts().filter(|space| space.count() <= LARGEST_EYE) {
        let corners = space.diagonal() & position.board();
        let is_false = space.count() == 1 && (corners & enemies).count() >= if corners.count() == 4 { 2 } else { 1 };
        if !is_false && !space.beside().meets(enemies) {
            eyes |= space;
        }
    }
    eyes
}
