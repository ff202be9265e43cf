//! A motif's sentence: a template whose gaps, the `{...}` placeholders, are filled from the position.

use rhai::{INT, Scope};

use super::{
    flaw::Flaw,
    sandbox::{Program, Side},
    sets::count,
};
use crate::Scene;

#[derive(Clone, Debug)]
enum Form {
    Plain,
    /// One of the game's named wordings, as in `{set:form}`.
    Named(&'static str),
    /// A number and this noun.
    Counted(String),
    /// The singular and the plural word, chosen by the count.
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
pub enum Value<Set> {
    Places(Set),
    Number(INT),
    /// A side: true for the player's, false for the opponent's.
    Side(bool),
}

/// What a motif says of a position where it holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<Set> {
    pub text: String,
    /// The places that the sentence names, on the real board.
    pub places: Set,
}

impl Sentence {
    /// The gaps may call the functions of `program`.
    pub fn parse<S: Scene>(mut template: &str, program: &Program) -> Result<Self, Flaw> {
        let mut gaps = Vec::new();
        while let Some((before, rest)) = template.split_once('{') {
            let (inside, after) = rest.split_once('}').ok_or_else(|| Flaw::Sentence("a brace is not closed".into()))?;
            let (code, form) = match (inside.split_once(':'), inside.split_once('?')) {
                (Some((code, word)), _) => match S::language().forms.iter().find(|&&form| form == word) {
                    Some(form) => (code, Form::Named(form)),
                    None => (code, Form::Counted(word.into())),
                },
                (_, Some((code, words))) => {
                    let (one, more) = words.split_once('/').ok_or_else(|| Flaw::Sentence("'?' needs a '/'".into()))?;
                    (code, Form::Agreeing(one.into(), more.into()))
                }
                _ => (inside, Form::Plain),
            };
            gaps.push(Gap { before: before.into(), value: S::language().expression(code, program)?, form });
            template = after;
        }
        Ok(Self { gaps, end: template.into() })
    }

    /// A value for each gap, or `None` if the sentence would name a set with nothing in it.
    pub fn values<S: Scene>(&self, scope: &mut Scope<'_>, scene: &S) -> Result<Option<Vec<Value<S::Set>>>, Flaw> {
        let mut values = Vec::new();
        for Gap { value, form, .. } in &self.gaps {
            let given = S::language().run(value, scope)?;
            let counts = matches!(form, Form::Counted(_) | Form::Agreeing(..));
            let is_plain = matches!(form, Form::Plain);
            values.push(match (given.as_int(), given.read_lock::<S::Set>(), given.read_lock::<Side<S>>()) {
                (_, Some(set), _) if *set == S::Set::default() && !counts => return Ok(None),
                (_, Some(set), _) => {
                    if let Form::Named(form) = form
                        && let Some(objection) = scene.objection(*set, form)
                    {
                        return Err(Flaw::Sentence(objection.into()));
                    }
                    Value::Places(*set)
                }
                (Ok(number), ..) if counts || is_plain => Value::Number(number),
                (.., Some(side)) if is_plain => Value::Side(side.is_own),
                _ => return Err(Flaw::Sentence("a gap holds a value that its form cannot show".into())),
            });
        }
        Ok(Some(values))
    }

    pub fn say<S: Scene>(&self, values: &[Value<S::Set>], scene: &S) -> Finding<S::Set> {
        let (mut text, mut places) = (String::new(), S::Set::default());
        for (gap, &value) in self.gaps.iter().zip(values) {
            text.push_str(&gap.before);
            text.push_str(&gap.form.words(value, scene));
            if let Value::Places(set) = value {
                places = places | scene.real(set);
            }
        }
        Finding { text: text + self.end.as_str(), places }
    }
}

impl Form {
    fn words<S: Scene>(&self, value: Value<S::Set>, scene: &S) -> String {
        let count = match (value, self) {
            (Value::Side(is_own), _) => {
                return if is_own == scene.is_really_white() { "White" } else { "Black" }.into();
            }
            (Value::Places(set), Self::Plain) => return scene.words(set, None),
            (Value::Places(set), Self::Named(form)) => return scene.words(set, Some(form)),
            (Value::Places(set), _) => count(set),
            (Value::Number(number), _) => number,
        };
        match self {
            Self::Counted(noun) => format!("{count} {noun}{}", if count == 1 { "" } else { "s" }),
            Self::Agreeing(one, more) => if count == 1 { one } else { more }.clone(),
            Self::Plain | Self::Named(_) => count.to_string(),
        }
    }
}
