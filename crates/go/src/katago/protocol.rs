//! Queries and replies, as KataGo's `docs/Analysis_Engine.md` gives them.

use serde::Deserialize;
use serde_json::json;

use crate::rules::{Color, Game, Move, Point, Points};

/// A search that reports this often is known to be alive.
const REPORT_SECONDS: f64 = 10.0;

pub fn query(id: usize, game: &Game, visits: u32) -> String {
    let start = game.start();
    let pair = |color: Color, played: Move| json!([color.letter(), played.to_string()]);
    let mut stones = Vec::new();
    for color in Color::ALL {
        stones.extend(start.stones(color).into_iter().map(|point| pair(color, Move::Play(point))));
    }
    let colors = start.turn.in_turn();
    let query = json!({
        "id": id.to_string(),
        "boardXSize": start.size,
        "boardYSize": start.size,
        "rules": game.rules.ruleset.to_string(),
        "komi": game.rules.komi + f64::from(game.rules.ruleset.compensation(game.rules.handicap)),
        // KataGo would count the handicap from the starting position, which a set-up node may have replaced.
        "whiteHandicapBonus": "0",
        "initialStones": stones,
        "initialPlayer": start.turn.letter(),
        "moves": Vec::from_iter(colors.zip(game.moves()).map(|(color, &played)| pair(color, played))),
        "maxVisits": visits,
        "includePolicy": true,
        "includeOwnership": true,
        "reportDuringSearchEvery": REPORT_SECONDS,
    });
    query.to_string()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reply {
    pub id: Option<String>,
    pub error: Option<String>,
    pub warning: Option<String>,
    pub version: Option<String>,
    pub is_during_search: bool,
    root_info: Option<RootInfo>,
    move_infos: Vec<MoveInfo>,
    policy: Vec<f32>,
    ownership: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RootInfo {
    score_lead: f64,
    current_player: Option<char>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoveInfo {
    order: u32,
    score_lead: f64,
    pv: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Analysis {
    black_lead: f64,
    /// The legal moves, the best first: those that were searched, and then the rest by the network's first impression.
    pub moves: Vec<Move>,
    /// The best line, which has at least one move.
    pub line: Vec<Move>,
    /// For Black, from -1 to 1, by rows from the top.
    ownership: Vec<f32>,
    size: u8,
}

impl Analysis {
    /// In points, komi included.
    pub fn lead(&self, color: Color) -> f64 {
        color.sign() * self.black_lead
    }

    /// How surely the points end up this side's, on average, from -1 to 1.
    pub fn ownership(&self, points: Points, color: Color) -> f64 {
        let index = |point: Point| {
            usize::from(point.row_from_top(self.size)) * usize::from(self.size) + usize::from(point.column)
        };
        let sum: f32 = points.into_iter().map(|point| self.ownership[index(point)]).sum();
        color.sign() * f64::from(sum) / points.count() as f64
    }
}

impl Reply {
    pub fn analysis(mut self, game: &Game) -> Result<Analysis, String> {
        let position = game.position();
        let (size, area) = (position.size, position.board().count());
        let root = self.root_info.ok_or("it has no rootInfo")?;
        if root.current_player.is_some_and(|player| player != position.turn.letter()) {
            return Err("it has the other side to move".into());
        } else if self.ownership.len() != area || self.policy.len() != area + 1 {
            return Err("its policy or ownership does not fit the board".into());
        }
        self.move_infos.sort_by_key(|info| info.order);
        let mut lines = Vec::new();
        for info in &self.move_infos {
            lines.push(info.pv.iter().map(|text| text.parse()).collect::<Result<Vec<Move>, _>>()?);
        }
        let mut moves = Vec::from_iter(lines.iter().filter_map(|line| line.first().copied()));
        // An illegal move has a policy of -1. Passing comes last, where no point is.
        let mut likeliest = Vec::from_iter((0..=area).filter(|&index| self.policy[index] >= 0.0));
        likeliest.sort_by(|&a, &b| self.policy[b].total_cmp(&self.policy[a]));
        for index in likeliest {
            let (column, row) = (index % usize::from(size), index / usize::from(size));
            let candidate = Point::from_top(column as u8, row as u8, size).map_or(Move::Pass, Move::Play);
            if !moves[..lines.len().min(moves.len())].contains(&candidate) {
                moves.push(candidate);
            }
        }
        // KataGo knows of no ko at a fresh start.
        moves.retain(|&candidate| game.rules.after(position, candidate).is_ok());
        let best = *moves.first().ok_or("it has no legal move")?;
        let searched = lines.into_iter().zip(&self.move_infos).find(|(line, _)| line.first() == Some(&best));
        // The root's score averages in the worse moves that were tried.
        let (line, black_lead) = searched.map_or((vec![best], root.score_lead), |(line, info)| (line, info.score_lead));
        // After two passes, Japanese rules go on under another ko rule.
        let (mut end, mut legal) = (game.clone(), Vec::new());
        for played in line {
            if !legal.is_empty() && end.is_over() || end.play(played).is_err() {
                break;
            }
            legal.push(played);
        }
        Ok(Analysis { black_lead, moves, line: legal, ownership: self.ownership, size })
    }
}
