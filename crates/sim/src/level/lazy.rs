//! Lazy ways: how a player might try a level without its lesson. Each is played in the place of the solution.

use std::cell::RefCell;

use ironwill_mind::{Key, Mistake, did_you_mean};

use super::Level;
use super::compile::{LevelScope, MOST_EVENTS, name_triggers};
use super::spec::LevelSpec;
use crate::text::{Checker, Diagnostic, Diagnostics, at_most, fit_name};

const MOST_WAYS: usize = 16;

/// Finds their mistakes, and returns their names.
pub(super) fn check(spec: &LevelSpec, scope: &LevelScope, checker: &mut Checker) -> Vec<String> {
    checker.keep("lazy", at_most(MOST_WAYS, spec.lazy.len(), "of these"));
    let mut names: Vec<String> = Vec::new();
    checker.each("lazy", &spec.lazy[..spec.lazy.len().min(MOST_WAYS)], |checker, way| {
        checker.keep("name", fit_name(&way.name));
        if position(&names, &way.name).is_some() {
            checker
                .report(Mistake::new(format!("two lazy ways are called {:?}", way.name), "rename one").field("name"));
        }
        names.push(way.name.clone());
        checker.keep("triggers", at_most(MOST_EVENTS, way.triggers.len(), "of these"));
        let mut triggers = scope.triggers.clone();
        triggers.retain(|_, position| *position < spec.triggers.len());
        name_triggers("triggers", &way.triggers, spec.triggers.len(), &mut triggers, checker);
        let scope = LevelScope { triggers, read: RefCell::default(), ..*scope };
        checker.each("triggers", &way.triggers, |checker, trigger| {
            Some(scope.compile_trigger(trigger, 0..0, true, checker))
        });
        Some(())
    });
    names
}

fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|other| other.to_lowercase() == name.to_lowercase())
}

impl Level {
    /// The names of the ways to play it that ought to lose.
    pub fn lazy_ways(&self) -> impl Iterator<Item = &str> {
        self.lazy_ways.iter().map(String::as_str)
    }

    /// The level with the lazy way of this name as its solution. For a way that does nothing, it then has none.
    pub fn with_lazy_way(&self, name: &str) -> Result<Self, Diagnostics> {
        let source = &self.files.level;
        let Some(index) = position(&self.lazy_ways, name) else {
            let fix = if self.lazy_ways.is_empty() {
                "list one in `lazy`".into()
            } else {
                did_you_mean(name, self.lazy_ways())
            };
            return Err(Diagnostic::of_file(source.name(), format!("there is no lazy way {name:?}"), fix).into());
        };
        let triggers = source.value(&[Key::Field("lazy"), Key::Index(index), Key::Field("triggers")]);
        self.with_source(source.with_value(&[Key::Field("solution")], triggers.unwrap_or("[]")))
    }
}
