//! The sandboxed Rhai interpreter that runs motifs: a game's functions, limits on work, and no I/O.

use std::{
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use rhai::{
    AST, Dynamic, Engine, EvalAltResult, EvalContext, OptimizationLevel, ParseError, Scope,
    packages::{ArithmeticPackage, BasicIteratorPackage, LogicPackage, Package},
};
use torres_text::excerpt;

use super::{arrays, flaw::Flaw, sets};
use crate::Scene;

const MOST_STEPS: u64 = 5_000;
const MOST_ITEMS: usize = 64;

/// For 32 pairs of brackets: Rhai counts two levels for each, and two for what is inside.
const DEEPEST_EXPRESSION: usize = 66;
const SIDES: [(&str, bool); 2] = [("them", false), ("us", true)];

// One interpreter serves all threads, so its callbacks find the state of a run here.
thread_local! {
    static GLOBALS: RefCell<Scope<'static>> = RefCell::default();
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// What a motif calls `us` or `them`.
#[derive(Clone)]
pub struct Side<S> {
    pub scene: S,
    pub is_own: bool,
}

/// The motif language of one game.
pub struct Language<S> {
    /// The game's name, as messages and prompts give it.
    pub name: &'static str,
    /// The language's reference, which users read and the discovery prompt includes.
    pub manual: &'static str,
    pub topics: &'static [&'static str],
    /// The game's named ways to put a set into words, which a sentence selects with `{set:form}`.
    pub forms: &'static [&'static str],
    /// The game adds its functions to this.
    pub engine: Engine,
    game: PhantomData<S>,
}

#[derive(Clone, Debug)]
pub struct Program(AST);

impl<S: Scene> Language<S> {
    /// `places` is the number of squares or points on the board, and `constants` the number of predefined sets.
    pub fn new(name: &'static str, manual: &'static str, places: usize, constants: usize) -> Self {
        let mut engine = Engine::new_raw();
        ArithmeticPackage::new().register_into_engine(&mut engine);
        LogicPackage::new().register_into_engine(&mut engine);
        BasicIteratorPackage::new().register_into_engine(&mut engine);
        // Constant folding and currying could both build huge values without the size limits being checked.
        engine.set_optimization_level(OptimizationLevel::None).set_allow_anonymous_fn(false);
        for keyword in ["eval", "print", "debug", "Fn", "call", "curry", "try", "#{"] {
            engine.disable_symbol(keyword);
        }
        engine
            .on_progress(|_| count_step())
            .set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION)
            .set_max_call_levels(8)
            .set_max_variables(constants + SIDES.len() + MOST_ITEMS)
            .set_max_array_size(places)
            .set_max_map_size(MOST_ITEMS)
            .set_max_string_size(MOST_ITEMS)
            .register_type_with_name::<Side<S>>("side");
        #[expect(deprecated, reason = "Rhai marks this call as one that may change, not as one that will go")]
        engine.on_var(|name, _, context| Ok(global(name, &context)));
        arrays::register::<S>(&mut engine);
        sets::register::<S>(&mut engine);
        Self { name, manual, topics: &[], forms: &[], engine, game: PhantomData }
    }

    pub(super) fn statements(&self, code: &str) -> Result<Program, Flaw> {
        self.engine.compile(code).map(Program).map_err(|error| Flaw::Syntax(excerpt(&error.to_string())))
    }

    /// An expression that may call the program's functions.
    pub(super) fn expression(&self, code: &str, program: &Program) -> Result<Program, Flaw> {
        let flaw =
            |error: ParseError| Flaw::Sentence(format!("in '{}': {}", excerpt(code), excerpt(&error.to_string())));
        let mut expression = self.engine.compile_expression(code).map_err(flaw)?;
        if program.0.has_functions() {
            expression.combine(program.0.clone_functions_only());
        }
        Ok(Program(expression))
    }

    /// Top-level variables stay in the scope.
    pub(super) fn run(&self, program: &Program, scope: &mut Scope<'_>) -> Result<Dynamic, Flaw> {
        self.engine.eval_ast_with_scope(scope, &program.0).map_err(|error| match error.unwrap_inner() {
            EvalAltResult::ErrorTerminated(..) => Flaw::TooSlow(MOST_STEPS),
            cause => Flaw::Failure(excerpt(&cause.to_string())),
        })
    }
}

/// Counts one step, and returns `Some` to stop the run once it is over the limit. Rhai's own counter would restart for
/// each placeholder of a sentence.
fn count_step() -> Option<Dynamic> {
    STEPS.set(STEPS.get() + 1);
    (STEPS.get() > MOST_STEPS).then_some(Dynamic::UNIT)
}

pub fn renew_steps() {
    STEPS.set(0);
}

/// Looks up `us`, `them` or a predefined set inside a motif's function, as Rhai gives functions no outer scope.
fn global(name: &str, context: &EvalContext<'_, '_, '_, '_, '_, '_>) -> Option<Dynamic> {
    if context.call_level() == 0 || context.scope().contains(name) {
        return None;
    }
    GLOBALS.with_borrow(|globals| globals.get(name).cloned())
}

/// Starts a run of the program on this thread, and returns its variables.
pub fn enter<S: Scene>(scene: &S, program: &Program) -> Scope<'static> {
    renew_steps();
    let mut scope = scene.constants();
    for (name, is_own) in SIDES {
        scope.push(name, Side { scene: scene.clone(), is_own });
    }
    if program.0.has_functions() {
        GLOBALS.set(scope.clone());
    }
    scope
}
