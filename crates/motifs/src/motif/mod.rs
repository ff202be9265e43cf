//! One motif: a yes-or-no property of a position as code, and the sentence that says it.

mod arrays;
mod flaw;
mod sandbox;
mod sentence;
mod sets;

use std::marker::PhantomData;

pub use flaw::Flaw;
pub use sandbox::{Language, Side};
pub use sentence::Finding;
use serde::{Deserialize, Serialize};

use self::{
    sandbox::Program,
    sentence::{Sentence, Value},
};
use crate::Scene;

/// A motif's source text, before it is compiled.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Source {
    pub name: String,
    pub sentence: String,
    pub code: String,
    /// The kind of fact that it states. An explanation has at most one motif of each kind.
    pub topic: Option<toml::Value>,
}

#[derive(Clone, Debug)]
pub struct Motif<S> {
    code: Program,
    sentence: Sentence,
    game: PhantomData<S>,
}

impl Source {
    pub fn compile<S: Scene>(&self) -> Result<Motif<S>, Flaw> {
        for (part, text, most) in
            [("name", &self.name, 60), ("sentence", &self.sentence, 400), ("code", &self.code, 4000)]
        {
            if text.trim().is_empty() || text.len() > most {
                return Err(Flaw::Size(part, most));
            } else if part != "code" && text.contains(char::is_control) {
                return Err(Flaw::NotOneLine(part));
            }
        }
        let code = S::language().statements(&self.code)?;
        Ok(Motif { sentence: Sentence::parse::<S>(&self.sentence, &code)?, code, game: PhantomData })
    }
}

impl<S: Scene> Motif<S> {
    /// The values of the sentence's `{...}` placeholders, if the motif holds.
    fn values(&self, scene: &S) -> Result<Option<Vec<Value<S::Set>>>, Flaw> {
        let mut scope = sandbox::enter(scene, &self.code);
        match S::language().run(&self.code, &mut scope)?.as_bool() {
            Ok(true) => {
                sandbox::renew_steps();
                self.sentence.values(&mut scope, scene)
            }
            Ok(false) => Ok(None),
            Err(_) => Err(Flaw::Failure("the code ends in neither true nor false".into())),
        }
    }

    fn run(&self, scene: &S) -> Result<Option<Vec<Value<S::Set>>>, Flaw> {
        self.values(scene).map_err(|cause| Flaw::In { cause: cause.into(), position: scene.notation() })
    }

    pub fn holds(&self, scene: &S) -> Result<bool, Flaw> {
        Ok(self.run(scene)?.is_some())
    }

    pub fn find(&self, scene: &S) -> Result<Option<Finding<S::Set>>, Flaw> {
        Ok(self.run(scene)?.map(|values| self.sentence.say(&values, scene)))
    }
}
