//! A motif's sentence: a template whose gaps are filled from the position.

use rhai::{INT, Scope};
use shakmaty::{Bitboard, Position, Role};

use super::{
    flaw::Flaw,
    sandbox::Program,
    scene::{Scene, Side},
};
use crate::rules::{listed, role_name, side_name};

#[derive(Clone, Debug)]
enum Form {
    Plain,
    Men,
    Files,
    Ranks,
    /// A number and this noun.
    Counted(String),
    /// The word for one, and the word for more.
    Agreeing(String, String),
}

#[derive(Clone, Debug)]
struct Gap {
    before: String,
    value: Program,
    form: Form,
}

#[derive(Clone, Debug)]
pub struct Sentence {
    gaps: Vec<Gap>,
    end: String,
}

#[derive(Clone, Copy)]
pub enum Value {
    Squares(Bitboard),
    Number(INT),
    /// Whether it is the player's own.
    Side(bool),
}

/// What a motif says of a position where it holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub text: String,
    pub squares: Bitboard,
}

impl Sentence {
    /// The gaps may call the functions of `program`.
    pub fn parse(mut template: &str, program: &Program) -> Result<Self, Flaw> {
        let mut gaps = Vec::new();
        while let Some((before, rest)) = template.split_once('{') {
            let (inside, after) = rest.split_once('}').ok_or_else(|| Flaw::Sentence("a brace is not closed".into()))?;
            let (code, form) = match (inside.split_once(':'), inside.split_once('?')) {
                (Some((code, "men")), _) => (code, Form::Men),
                (Some((code, "files")), _) => (code, Form::Files),
                (Some((code, "ranks")), _) => (code, Form::Ranks),
                (Some((code, noun)), _) => (code, Form::Counted(noun.into())),
                (_, Some((code, words))) => {
                    let (one, more) = words.split_once('/').ok_or_else(|| Flaw::Sentence("'?' needs a '/'".into()))?;
                    (code, Form::Agreeing(one.into(), more.into()))
                }
                _ => (inside, Form::Plain),
            };
            gaps.push(Gap { before: before.into(), value: program.expression(code)?, form });
            template = after;
        }
        Ok(Self { gaps, end: template.into() })
    }

    /// A value for each gap, or `None` if the sentence would name a set with nothing in it.
    pub fn values(&self, scope: &mut Scope<'_>, scene: &Scene) -> Result<Option<Vec<Value>>, Flaw> {
        let mut values = Vec::new();
        for Gap { value, form, .. } in &self.gaps {
            let given = value.run(scope)?;
            let counts = matches!(form, Form::Counted(_) | Form::Agreeing(..));
            let is_plain = matches!(form, Form::Plain);
            values.push(match (given.as_int(), given.read_lock::<Bitboard>(), given.read_lock::<Side>()) {
                (_, Some(set), _) if set.is_empty() && !counts => return Ok(None),
                (_, Some(set), _)
                    if matches!(form, Form::Men) && !set.is_subset(scene.position().board().occupied()) =>
                {
                    return Err(Flaw::Sentence("':men' is used on an empty square".into()));
                }
                (_, Some(set), _) => Value::Squares(*set),
                (Ok(number), ..) if counts || is_plain => Value::Number(number),
                (.., Some(side)) if is_plain => Value::Side(side.color.is_white()),
                _ => return Err(Flaw::Sentence("a gap holds a value that its form cannot show".into())),
            });
        }
        Ok(Some(values))
    }

    pub fn say(&self, values: &[Value], scene: &Scene) -> Finding {
        let (mut text, mut squares) = (String::new(), Bitboard::EMPTY);
        for (gap, &value) in self.gaps.iter().zip(values) {
            text.push_str(&gap.before);
            text.push_str(&gap.form.words(value, scene));
            if let Value::Squares(set) = value {
                squares |= scene.real(set);
            }
        }
        Finding { text: text + self.end.as_str(), squares }
    }
}

impl Form {
    fn words(&self, value: Value, scene: &Scene) -> String {
        let (set, count) = match value {
            Value::Side(is_own) => return side_name(if is_own { scene.player } else { !scene.player }).into(),
            Value::Number(number) => (Bitboard::EMPTY, number),
            Value::Squares(set) => (set, set.count() as INT),
        };
        let real = scene.real(set).into_iter();
        match self {
            Self::Plain if set.is_empty() => count.to_string(),
            Self::Plain => squares(scene.real(set)),
            Self::Men => men(set, scene),
            Self::Files => lines(real.map(|at| at.file() as usize), ["a", "b", "c", "d", "e", "f", "g", "h"], "file"),
            Self::Ranks => {
                let names = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
                lines(real.map(|at| at.rank() as usize), names, "rank")
            }
            Self::Counted(noun) => format!("{count} {noun}{}", if count == 1 { "" } else { "s" }),
            Self::Agreeing(one, more) => if count == 1 { one } else { more }.clone(),
        }
    }
}

/// From the a file to the h file.
fn squares(set: Bitboard) -> String {
    listed(set.flip_diagonal().into_iter().map(|square| square.flip_diagonal()), "and")
}

fn men(set: Bitboard, scene: &Scene) -> String {
    let group = |role: Role| {
        let group = scene.real(set & scene.position().board().by_role(role));
        let plural = if group.more_than_one() { "s" } else { "" };
        group.any().then(|| format!("the {}{plural} on {}", role_name(role), squares(group)))
    };
    listed(Role::ALL.into_iter().rev().filter_map(group), "and")
}

fn lines(touched: impl Iterator<Item = usize>, names: [&str; 8], noun: &str) -> String {
    let touched = Vec::from_iter(touched.collect::<std::collections::BTreeSet<_>>());
    match touched[..] {
        [only] => format!("the {} {noun}", names[only]),
        [first, _, .., last] if last - first + 1 == touched.len() => {
            format!("the {} to {} {noun}s", names[first], names[last])
        }
        _ => format!("the {} {noun}s", listed(touched.iter().map(|&line| names[line]), "and")),
    }
}
