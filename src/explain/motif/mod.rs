//! One motif: a yes-or-no property of a position as code, and the sentence that says it.

mod arrays;
mod flaw;
mod sandbox;
mod scene;
mod sentence;
mod squares;
#[cfg(test)]
mod tests;

pub use flaw::Flaw;
pub use scene::Scene;
pub use sentence::Finding;
use serde::{Deserialize, Serialize};

use self::{
    sandbox::Program,
    sentence::{Sentence, Value},
};
use crate::rules::fen;

/// The language, for users and for proposers.
pub const MANUAL: &str = include_str!("api.md");

/// A motif as it is written.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Source {
    pub name: String,
    pub sentence: String,
    pub code: String,
    #[serde(default, deserialize_with = "known_topic")]
    pub topic: Option<Topic>,
}

/// The kind of fact that a motif tells. An explanation has at most one of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Material,
    Confinement,
    Approach,
    Edge,
    Centre,
    Activity,
    Attack,
    Safety,
    Pawns,
}

/// Version 1 lets a library have keys of its own, so a `topic` that is none of ours is passed over.
fn known_topic<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Topic>, D::Error> {
    Ok(toml::Value::deserialize(deserializer)?.try_into().ok())
}

#[derive(Clone, Debug)]
pub struct Motif {
    code: Program,
    sentence: Sentence,
}

impl Source {
    pub fn compile(&self) -> Result<Motif, Flaw> {
        for (part, text, most) in
            [("name", &self.name, 60), ("sentence", &self.sentence, 400), ("code", &self.code, 4000)]
        {
            if text.trim().is_empty() || text.len() > most {
                return Err(Flaw::Size(part, most));
            } else if part != "code" && text.contains(char::is_control) {
                return Err(Flaw::NotOneLine(part));
            }
        }
        let code = Program::statements(&self.code)?;
        Ok(Motif { sentence: Sentence::parse(&self.sentence, &code)?, code })
    }
}

impl Motif {
    /// The values of the sentence's gaps, if the motif holds.
    fn values(&self, scene: &Scene) -> Result<Option<Vec<Value>>, Flaw> {
        let mut scope = sandbox::enter(scene);
        match self.code.run(&mut scope)?.as_bool() {
            Ok(true) => {
                sandbox::renew_steps();
                self.sentence.values(&mut scope, scene)
            }
            Ok(false) => Ok(None),
            Err(_) => Err(Flaw::Failure("the code ends in neither true nor false".into())),
        }
    }

    fn run(&self, scene: &Scene) -> Result<Option<Vec<Value>>, Flaw> {
        self.values(scene).map_err(|cause| Flaw::In { cause: cause.into(), fen: fen(scene.position()) })
    }

    pub fn holds(&self, scene: &Scene) -> Result<bool, Flaw> {
        Ok(self.run(scene)?.is_some())
    }

    pub fn find(&self, scene: &Scene) -> Result<Option<Finding>, Flaw> {
        Ok(self.run(scene)?.map(|values| self.sentence.say(&values, scene)))
    }
}
