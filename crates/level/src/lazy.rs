//! Lazy ways: how a player might try a level without learning its lesson. Each is played instead of
//! the solution.

use std::cell::RefCell;

use ironwill_mind::{Checker, Key, Mistake, at_most, did_you_mean};
use ironwill_text::{Diagnostic, Diagnostics};

use crate::Level;
use crate::compile::{LevelScope, MAX_EVENTS, name_triggers};
use crate::names::check_name;
use crate::script::TriggerKind;
use crate::spec::{LazySpec, LevelSpec};

const MAX_LAZY_WAYS: usize = 16;

/// Reports the mistakes in the level's lazy ways, and returns their names.
pub(super) fn check(spec: &LevelSpec, scope: &LevelScope, checker: &mut Checker) -> Vec<String> {
    checker.keep("lazy", at_most(MAX_LAZY_WAYS, spec.lazy.len(), "of these"));
    let mut names: Vec<String> = Vec::new();
    checker.each(
        "lazy",
        &spec.lazy[..spec.lazy.len().min(MAX_LAZY_WAYS)],
        |checker, way| {
            check_unique_name(&way.name, &names, checker);
            names.push(way.name.clone());
            check_triggers(way, spec.triggers.len(), scope, checker);
            Some(())
        },
    );
    names
}

fn check_unique_name(name: &str, earlier: &[String], checker: &mut Checker) {
    checker.keep("name", check_name(name));
    if position(earlier, name).is_some() {
        checker.report(
            Mistake::new(format!("two lazy ways are called {name:?}"), "rename one").field("name"),
        );
    }
}

/// The way's triggers replace those of the solution, which start at index `first`.
fn check_triggers(way: &LazySpec, first: usize, scope: &LevelScope, checker: &mut Checker) {
    checker.keep(
        "triggers",
        at_most(MAX_EVENTS, way.triggers.len(), "of these"),
    );
    let mut triggers = scope.triggers.clone();
    triggers.retain(|_, position| *position < first);
    name_triggers("triggers", &way.triggers, first, &mut triggers, checker);
    let scope = LevelScope {
        triggers,
        read: RefCell::default(),
        ..*scope
    };
    checker.each("triggers", &way.triggers, |checker, trigger| {
        Some(scope.compile_trigger(trigger, 0..0, TriggerKind::Solution, checker))
    });
}

fn position(names: &[String], name: &str) -> Option<usize> {
    names
        .iter()
        .position(|other| other.to_lowercase() == name.to_lowercase())
}

impl Level {
    /// The names of the level's lazy ways, all of which ought to lose.
    pub fn lazy_ways(&self) -> impl Iterator<Item = &str> {
        self.lazy_ways.iter().map(String::as_str)
    }

    /// The level with the named lazy way as its solution. If that way does nothing, the level has
    /// no solution.
    pub fn with_lazy_way(&self, name: &str) -> Result<Self, Diagnostics> {
        let source = &self.files.level;
        let Some(index) = position(&self.lazy_ways, name) else {
            let fix = if self.lazy_ways.is_empty() {
                "list one in `lazy`".into()
            } else {
                did_you_mean(name, self.lazy_ways())
            };
            return Err(Diagnostic::of_file(
                source.name(),
                format!("there is no lazy way {name:?}"),
                fix,
            )
            .into());
        };
        let triggers = source.value(&[
            Key::Field("lazy"),
            Key::Index(index),
            Key::Field("triggers"),
        ]);
        self.with_source(source.with_value(&[Key::Field("solution")], triggers.unwrap_or("[]")))
    }
}
