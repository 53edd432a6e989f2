//! Compiles merged rule files into a [`Rulebook`], and collects every mistake on the way.

use std::sync::Arc;

use ironwill_mind::{Checker, Id, Key, Mistake, Names};

use crate::commander_kind::compile_commanders;
use crate::compile_mind::{Context, MindCompiler};
use crate::measure::MeasureFamily;
use crate::object_kinds::compile_buildings;
use crate::post::compile_posts;
use crate::query::Feature;
use crate::section::{each, table};
use crate::symbols::SymbolTable;
use crate::tactic::compile_tactics;
use crate::tags::GoalTags;
use crate::{
    Dependencies, Kind, KindId, MindKind, MindRules, PerMind, Personalities, Registry, RuleFile,
    Rulebook, Tables, Variable, Weapon,
};

/// The maximum number of entries in one list of a set of rules.
const MAX_ENTRIES: usize = 1024;

impl Rulebook {
    /// Reports mistakes to `checker`. There is still a result if enough is left to check a level
    /// against.
    pub fn compile(
        file: &Arc<RuleFile>,
        registry: &Arc<Registry>,
        checker: &mut Checker,
    ) -> Option<Self> {
        if let Some((path, _)) = file
            .lists()
            .into_iter()
            .find(|(_, names)| names.len() > MAX_ENTRIES)
        {
            let cause =
                format!("with the standard ones, there are more than {MAX_ENTRIES} of these");
            checker.report(
                Mistake::new(cause, "use fewer").within(path.iter().map(|field| Key::Field(field))),
            );
            return None;
        }
        let names = tables(file, registry);
        let tuning = checker.within([Key::Field("tuning")], |checker| {
            file.tuning.compile(checker)
        });
        let mut inherited = |kind: MindKind| {
            checker.within(kind.key(), |checker| file.section(kind).inherited(checker))
        };
        let sections = MindKind::ALL.map(&mut inherited);
        let context = Context {
            file,
            names: &names,
            tuning: &tuning,
            unit_goals: &table("goal", &file.goals),
            queries: &sections[0].queries.clone(),
        };
        let mut sections = sections.into_iter();
        let compilers = PerMind(MindKind::ALL.map(|kind| {
            let section = sections.next().unwrap_or_default();
            MindCompiler::new(kind, section, context, &registry.minds[kind], checker)
        }));
        let symbols = PerMind(compilers.0.each_ref().map(MindCompiler::symbols));
        let variables = variables(file, &symbols, checker);
        let [mind, squads, command, structures] = compilers
            .0
            .each_ref()
            .map(|compiler| compiler.compile(&variables, checker));
        let (mind, squads, command, structures) = (mind?, squads?, command?, structures?);
        let units = symbols[MindKind::Unit];
        each(
            "resources",
            &file.resources,
            checker,
            |resource, checker| {
                checker.bounded("regrows", resource.regrows.unwrap_or(0.0), 0.0..=1e6)
            },
        );
        let weapons = each("weapons", &file.weapons, checker, |weapon, checker| {
            weapon.compile(&names, checker)
        });
        let pickups = each("pickups", &file.pickups, checker, |pickup, checker| {
            pickup.compile(&units, checker)
        });
        let modifiers = each(
            "modifiers",
            &file.modifiers,
            checker,
            |modifier, checker| {
                modifier.compile(&symbols[modifier.scope().reader()], file, checker)
            },
        );
        let buildings = compile_buildings(
            &file.buildings,
            &symbols[MindKind::Building],
            &structures,
            &variables,
            &modifiers,
            &file.weapons,
            checker,
        );
        let personalities = Personalities::compile(
            &file.personalities,
            mind.goals(),
            &names,
            variables.clone(),
            checker,
        );
        let kinds = kinds(file, &units, &mind, &personalities, &weapons, checker);
        let mut rules = Self {
            commanders: compile_commanders(&file.commanders, &command, checker),
            posts: compile_posts(&file.posts, &symbols[MindKind::Squad], checker),
            tactics: compile_tactics(file, &symbols[MindKind::Squad], checker),
            tasks: each("tasks", &file.tasks, checker, |task, checker| {
                task.compile(&names, checker)
            }),
            upgrades: each("upgrades", &file.upgrades, checker, |upgrade, checker| {
                upgrade.compile(&names, mind.goals(), checker)
            }),
            signals: each("signals", &file.signals, checker, |signal, checker| {
                signal.compile(checker)
            }),
            goals: GoalTags::compile(
                &compilers[MindKind::Unit].section.goals,
                &mind,
                &tuning,
                checker,
            ),
            fields: each("fields", &file.fields, checker, |field, checker| {
                field.compile(&names, file, checker)
            }),
            modifiers,
            spec: file.clone(),
            registry: registry.clone(),
            dependencies: Dependencies::default(),
            names: names.clone(),
            mind,
            squads,
            command,
            structures,
            tuning,
            variables,
            personalities,
            kinds,
            buildings,
            pickups,
            weapons,
        };
        [
            rules.mind.read,
            rules.squads.read,
            rules.command.read,
            rules.structures.read,
        ] = MindKind::ALL.map(|kind| rules.measures_read(kind));
        rules.dependencies = Dependencies::of(&rules);
        Some(rules)
    }
}

fn tables(file: &RuleFile, registry: &Registry) -> Tables {
    Tables {
        resources: table("resource", &file.resources),
        kinds: table("kind", &file.kinds),
        buildings: table("building", &file.buildings),
        pickups: table("pickup", &file.pickups),
        weapons: table("weapon", &file.weapons),
        commanders: table("commander", &file.commanders),
        vars: table("variable", &file.vars),
        fields: table("field", &file.fields),
        signals: table("signal", &file.signals),
        tasks: table("task", &file.tasks),
        upgrades: table("upgrade", &file.upgrades),
        personalities: table("personality", &file.personalities),
        orders: Names::of("order", registry.orders.names()),
    }
}

fn variables(
    file: &RuleFile,
    symbols: &PerMind<SymbolTable>,
    checker: &mut Checker,
) -> Vec<Variable> {
    each("vars", &file.vars, checker, |var, checker| {
        let scope = var.of.unwrap_or_default();
        let name = &var.name;
        // A variable must not shadow a measure of any mind that can read it, or of a candidate.
        let mut readers = MindKind::ALL
            .into_iter()
            .filter(|kind| kind.scopes().contains(&scope));
        if readers.any(|kind| symbols[kind].has_other_than(MeasureFamily::Vars, name)) {
            checker.add(
                "name",
                format!("{name:?} is a measure already"),
                "use another name",
            );
        } else if Feature::is_taken(name, symbols[MindKind::Unit].registry) {
            let cause = format!("{name:?} is a measure already, of a query's candidate: it.{name}");
            checker.add("name", cause, "use another name");
        }
        var.compile(&symbols[scope.reader()], file, checker)
    })
}

fn kinds(
    file: &RuleFile,
    symbols: &SymbolTable,
    mind: &MindRules,
    personalities: &Personalities,
    weapons: &[Weapon],
    checker: &mut Checker,
) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for spec in &file.kinds {
        let compiled = checker.named("kinds", &spec.name, |checker| {
            let parent = spec.like.as_ref().and_then(|like| {
                let later = || {
                    Mistake::new(
                        format!("{like:?} is not defined before this kind"),
                        "define it first",
                    )
                };
                let earlier = |id: KindId| kinds.get(id.index()).ok_or_else(later);
                checker.keep("like", symbols.names.kinds.find(like).and_then(earlier))
            });
            spec.compile(parent, symbols, mind, personalities, weapons, checker)
        });
        kinds.push(compiled);
    }
    let mut kinds = Vec::from_iter(kinds.into_iter().map(|(_, kind)| kind));
    let is_held = |weapon| kinds.iter().any(|kind| kind.has_weapon(weapon));
    for handler in symbols.weapon_handlers(&file.weapons, is_held, checker) {
        let has_it = |kind: &&mut Kind| handler.weapon.is_some_and(|own| kind.has_weapon(own));
        for kind in kinds.iter_mut().filter(has_it) {
            kind.lifecycle.handlers.push(handler.clone());
        }
    }
    kinds
}
