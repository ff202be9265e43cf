//! The interpreter, with the board functions and nothing that reaches outside.

use once_cell::sync::Lazy;
use rhai::{
    AST, Dynamic, Engine, EvalAltResult, OptimizationLevel, Scope,
    packages::{ArithmeticPackage, BasicIteratorPackage, LogicPackage, Package},
};
use shakmaty::Color;

use super::{
    flaw::Flaw,
    scene::{self, Scene},
    squares,
};
use crate::rules::excerpt;

const MOST_STEPS: u64 = 5_000;
const MOST_ITEMS: usize = 64;

static ENGINE: Lazy<Engine> = Lazy::new(|| {
    let mut engine = Engine::new_raw();
    ArithmeticPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BasicIteratorPackage::new().register_into_engine(&mut engine);
    // Folding constants and currying could both build huge values out of the limits' sight.
    engine.set_optimization_level(OptimizationLevel::None).set_allow_anonymous_fn(false);
    for keyword in ["eval", "print", "debug", "Fn", "call", "curry", "try", "#{"] {
        engine.disable_symbol(keyword);
    }
    engine
        .set_max_operations(MOST_STEPS)
        .set_max_expr_depths(32, 32)
        .set_max_call_levels(8)
        .set_max_variables(MOST_ITEMS)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .set_max_string_size(MOST_ITEMS);
    squares::register(&mut engine);
    scene::register(&mut engine);
    engine
});

#[derive(Clone, Debug)]
pub struct Program(AST);

impl Program {
    pub fn statements(code: &str) -> Result<Self, Flaw> {
        ENGINE.compile(code).map(Self).map_err(|error| Flaw::Syntax(excerpt(&error.to_string())))
    }

    pub fn expression(code: &str) -> Result<Self, Flaw> {
        let flaw = |error| Flaw::Sentence(excerpt(&format!("in '{code}': {error}")));
        ENGINE.compile_expression(code).map(Self).map_err(flaw)
    }

    /// Top-level variables stay in the scope.
    pub fn run(&self, scope: &mut Scope<'_>) -> Result<Dynamic, Flaw> {
        ENGINE.eval_ast_with_scope(scope, &self.0).map_err(|error| match error.unwrap_inner() {
            EvalAltResult::ErrorTooManyOperations(_) => Flaw::TooSlow(MOST_STEPS),
            cause => Flaw::Failure(excerpt(&cause.to_string())),
        })
    }
}

pub fn scope(scene: &Scene) -> Scope<'static> {
    let mut scope = Scope::with_capacity(16);
    for (name, set) in squares::CONSTANTS {
        scope.push(name, set);
    }
    scope.push("them", scene.side(Color::Black)).push("us", scene.side(Color::White));
    scope
}
