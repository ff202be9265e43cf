//! The interpreter, with the board functions and nothing that reaches outside.

use std::cell::{Cell, RefCell};

use once_cell::sync::Lazy;
use rhai::{
    AST, Dynamic, Engine, EvalAltResult, EvalContext, OptimizationLevel, ParseError, Scope,
    packages::{ArithmeticPackage, BasicIteratorPackage, LogicPackage, Package},
};
use shakmaty::Color;

use super::{
    arrays,
    flaw::Flaw,
    scene::{self, Scene},
    squares,
};
use crate::rules::excerpt;

const MOST_STEPS: u64 = 5_000;
const MOST_ITEMS: usize = 64;

/// For 32 pairs of brackets: Rhai counts two levels for each, and two for what is inside.
const DEEPEST_EXPRESSION: usize = 66;
const SIDES: [(&str, Color); 2] = [("them", Color::Black), ("us", Color::White)];

// One interpreter serves all threads, so its callbacks find the state of a run here.
thread_local! {
    static SCENE: RefCell<Option<Scene>> = const { RefCell::new(None) };
    /// Copying these is cheaper than making their names anew.
    static FIXED_SETS: Scope<'static> = squares::CONSTANTS.into_iter().map(|(name, set)| (name, Dynamic::from(set))).collect();
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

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
        .on_progress(|_| count_step())
        .set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION)
        .set_max_call_levels(8)
        .set_max_variables(squares::CONSTANTS.len() + SIDES.len() + MOST_ITEMS)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .set_max_string_size(MOST_ITEMS);
    #[expect(deprecated, reason = "Rhai marks this call as one that may change, not as one that will go")]
    engine.on_var(|name, _, context| Ok(global(name, &context)));
    arrays::register(&mut engine);
    squares::register(&mut engine);
    scene::register(&mut engine);
    engine
});

/// Any value stops the run. Rhai's own count would start afresh in each gap of a sentence.
fn count_step() -> Option<Dynamic> {
    STEPS.set(STEPS.get() + 1);
    (STEPS.get() > MOST_STEPS).then_some(Dynamic::UNIT)
}

pub fn renew_steps() {
    STEPS.set(0);
}

/// A side or a fixed set, for a function, whose scope holds only its own variables.
fn global(name: &str, context: &EvalContext<'_, '_, '_, '_, '_, '_>) -> Option<Dynamic> {
    if context.call_level() == 0 || context.scope().contains(name) {
        return None;
    } else if let Some((_, set)) = squares::CONSTANTS.into_iter().find(|&(known, _)| known == name) {
        return Some(Dynamic::from(set));
    }
    let (_, color) = SIDES.into_iter().find(|&(known, _)| known == name)?;
    SCENE.with_borrow(|scene| Some(Dynamic::from(scene.as_ref()?.side(color))))
}

#[derive(Clone, Debug)]
pub struct Program(AST);

impl Program {
    pub fn statements(code: &str) -> Result<Self, Flaw> {
        ENGINE.compile(code).map(Self).map_err(|error| Flaw::Syntax(excerpt(&error.to_string())))
    }

    /// An expression that may call this program's functions.
    pub fn expression(&self, code: &str) -> Result<Self, Flaw> {
        let flaw =
            |error: ParseError| Flaw::Sentence(format!("in '{}': {}", excerpt(code), excerpt(&error.to_string())));
        let mut expression = ENGINE.compile_expression(code).map_err(flaw)?;
        if self.0.has_functions() {
            expression.combine(self.0.clone_functions_only());
        }
        Ok(Self(expression))
    }

    /// Top-level variables stay in the scope.
    pub fn run(&self, scope: &mut Scope<'_>) -> Result<Dynamic, Flaw> {
        ENGINE.eval_ast_with_scope(scope, &self.0).map_err(|error| match error.unwrap_inner() {
            EvalAltResult::ErrorTerminated(..) => Flaw::TooSlow(MOST_STEPS),
            cause => Flaw::Failure(excerpt(&cause.to_string())),
        })
    }
}

/// Starts a run on this thread, and returns its variables.
pub fn enter(scene: &Scene) -> Scope<'static> {
    SCENE.set(Some(scene.clone()));
    renew_steps();
    let mut scope = FIXED_SETS.with(Scope::clone);
    for (name, color) in SIDES {
        scope.push(name, scene.side(color));
    }
    scope
}
