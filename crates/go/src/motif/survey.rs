//! What the motif language knows of a position beyond its stones. `api.md` defines each term.

use crate::rules::{Color, Move, Points, Position, Reading};

/// In steps along the lines: how far a stone's influence goes, and a group's room.
const REACH: usize = 4;
const LARGEST_EYE: usize = 6;

#[derive(Debug)]
pub struct Group {
    pub stones: Points,
    pub has_two_eyes: bool,
    liberties: usize,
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
    links: Points,
    pub cuts: Points,
    pub groups: Vec<Group>,
    /// Groups, each after the least `n` for which `dying(n)` has it.
    pub dying: Vec<(usize, Points)>,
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
    let influence = nearer(position, standing);
    for color in Color::ALL {
        let (own, side) = (color as usize, &mut sides[color as usize]);
        (side.links, side.cuts) = links_and_cuts(position, color, standing[!color as usize]);
        (side.eyes, side.influence) = (eyes(position, color), influence[own] - standing[own]);
        side.territory = side.influence - (position.board() - influence[own]).beside();
        side.groups = groups(position, color, side, standing, influence[own]);
    }
    take_off_the_weakest(position, &mut sides, standing);
    sides
}

/// The points of the stones that are not standing count as open.
fn groups(position: &Position, color: Color, side: &Survey, standing: [Points; 2], influence: Points) -> Vec<Group> {
    let (own, enemies) = (standing[color as usize], standing[!color as usize]);
    let (open, joined) = (position.board() - own - enemies, own | side.links | (position.stones(!color) - enemies));
    let group = |stones: Points| {
        let space = |steps, within| (spread(stones, steps, within) - stones).count();
        Group {
            stones,
            has_two_eyes: stones.beside().flood(side.eyes).parts().count() > 1,
            liberties: space(1, open),
            room: space(REACH, open - enemies.beside()),
            base: space(REACH, open & influence),
        }
    };
    joined.parts().map(|part| part & own).filter(|stones| stones.any()).map(group).collect()
}

/// Of two weak neighbours only one dies, as the other gains its place. The side to move wins a tie.
fn take_off_the_weakest(position: &Position, sides: &mut [Survey; 2], mut standing: [Points; 2]) {
    let mut level = 0;
    loop {
        let (influence, mut mortal) = (nearer(position, standing), Vec::new());
        for color in Color::ALL {
            for group in groups(position, color, &sides[color as usize], standing, influence[color as usize]) {
                if !group.has_two_eyes {
                    mortal.push(((group.base + group.liberties, color == position.turn), color, group.stones));
                }
            }
        }
        let Some(weakest) = mortal.iter().map(|&(strength, ..)| strength).min() else { return };
        level = level.max(weakest.0);
        for (_, color, stones) in mortal.into_iter().filter(|&(strength, ..)| strength == weakest) {
            standing[color as usize] = standing[color as usize] - stones;
            sides[color as usize].dying.push((level, stones));
        }
    }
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
fn nearer(position: &Position, stones: [Points; 2]) -> [Points; 2] {
    let (mut reached, mut open) = (stones, position.board() - stones[0] - stones[1]);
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
