//! Warnings about parts of a level that can never take effect: in its objects, orders, triggers and
//! conditions.

use ironwill_mind::{Id, Key, Mistake};
use ironwill_rules::{Effect, KindId, KindRef, Rulebook, TeamId, WorldEffect};

use super::{effects, fields, ignored_fields, ranges};
use crate::expectation::Expectation;
use crate::spec::{InstructionSpec, LevelSpec, OrderSpec, UnitSpec};
use crate::{Assertion, Condition, HolderSelector, Level, UnitSetup};

pub(crate) fn warnings(level: &Level, spec: &LevelSpec) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    let mut add = |keys: Vec<Key>, own: Vec<Mistake>| {
        warnings.extend(own.into_iter().map(|warning| warning.within(keys.clone())))
    };
    let entry = |list, index| vec![Key::Field(list), Key::Index(index)];

    for (index, (written, building)) in spec.buildings.iter().zip(&level.buildings).enumerate() {
        let trains = level
            .rulebooks()
            .any(|rules| !rules.building(building.kind).trains.is_empty());
        let ignored = [
            (
                "places",
                written.places.is_some() && building.is_built(),
                "only a site with needs has a queue",
            ),
            (
                "rally",
                written.rally.is_some() && !trains,
                "it trains nothing",
            ),
        ];
        add(
            entry("buildings", index),
            ignored_fields(&written.kind, &ignored),
        );
    }
    for (index, (written, deposit)) in spec.deposits.iter().zip(&level.deposits).enumerate() {
        let is_ignored = written.most.is_some() && level.rules.regrowth(deposit.resource) == 0.0;
        add(
            entry("deposits", index),
            ignored_fields(
                &written.resource,
                &[("most", is_ignored, "that resource has no regrows")],
            ),
        );
    }
    for (index, order) in spec.orders.iter().enumerate() {
        add(entry("orders", index), of_order(order, level));
    }
    let triggers = spec
        .triggers
        .iter()
        .enumerate()
        .map(|(index, trigger)| (entry("triggers", index), trigger));
    let solution = spec
        .solution
        .iter()
        .enumerate()
        .map(|(index, trigger)| (entry("solution", index), trigger));
    for ((keys, written), trigger) in triggers.chain(solution).zip(&level.triggers) {
        let ignored = [
            (
                "pause",
                written.pause && written.say.is_none(),
                "it has no say to pause for",
            ),
            (
                "who",
                written.who.is_some() && written.does.is_empty() && written.say.is_none(),
                "it has no does and no say; an order names its units in to",
            ),
            (
                "shows",
                written
                    .shows
                    .iter()
                    .any(|shown| !level.hides.contains(shown)),
                "the level's hides does not list them all",
            ),
            (
                "mark",
                written.mark.is_some() && written.say.is_none() && written.does.is_empty(),
                "it has no say and no does",
            ),
        ];
        let mut own = ignored_fields("the trigger", &ignored);
        own.extend(effects::of_trigger(
            &trigger.who,
            &trigger.does,
            &level.rules,
        ));
        own.extend(ranges::of_trigger(
            &trigger.who,
            &trigger.does,
            &level.rules,
        ));
        own.extend(of_conditions("when", &trigger.when, TeamId::PLAYER, level));
        for (index, order) in written.orders.iter().enumerate() {
            own.extend(
                of_order(order, level)
                    .into_iter()
                    .map(|warning| warning.entry("orders", index)),
            );
        }
        add(keys, own);
    }
    add(
        Vec::new(),
        of_conditions("win", &level.win, TeamId::PLAYER, level),
    );
    add(
        Vec::new(),
        of_conditions("lose", &level.lose, TeamId::PLAYER, level),
    );
    for (index, team) in level.teams.iter().enumerate() {
        add(
            entry("teams", index),
            of_conditions("win", &team.win, TeamId::from_index(index), level),
        );
    }
    for (index, (written, expected)) in spec.expect.iter().zip(&level.expect).enumerate() {
        let is_ignored = matches!(
            written,
            Expectation::At {
                within: Some(_),
                near: None,
                ..
            }
        );
        add(
            entry("expect", index),
            ignored_fields(
                "the expectation",
                &[("within", is_ignored, "it has no near")],
            ),
        );
        if let Assertion::Holds(condition) | Assertion::Always(condition) = &expected.assertion {
            add(
                entry("expect", index),
                of_condition(condition, TeamId::PLAYER, level),
            );
        }
    }
    warnings
}

pub(crate) fn of_unit(unit: &UnitSetup, written: &UnitSpec, rules: &Rulebook) -> Vec<Mistake> {
    let mut warnings = fields::unremovable_goals(&written.goal_edits(), rules);
    warnings.extend(
        unit.personality
            .iter()
            .flat_map(|own| fields::foreign_variables(own, KindRef::Unit(unit.kind), rules)),
    );
    // A squad follows the route of one of its members.
    let is_ignored = !unit.route.is_empty()
        && written.squad.is_none()
        && !rules.uses_route(&unit.repertoire.goals);
    warnings.extend(ignored_fields(
        &unit.name,
        &[(
            "route",
            is_ignored,
            "none of its goals walks a route, as patrol does",
        )],
    ));
    warnings
}

fn of_order(order: &OrderSpec, level: &Level) -> Vec<Mistake> {
    use InstructionSpec::*;
    let names = &level.rules.names;
    let is_for_buildings = matches!(
        order.order,
        Train(_) | CancelTraining(_) | Rally(..) | Demolish
    );
    let can_queue = matches!(
        order.order,
        Move(..)
            | AttackMove(..)
            | Attack(_)
            | FireAt(..)
            | Harvest(..)
            | TakeCover(..)
            | Flank(..)
            | Build(..)
            | Named(..)
            | Hold
            | Release
    );
    let is_for_units = can_queue || matches!(order.order, Patrol(_) | SetGoal(..) | Group(_));
    let mut warnings = ignored_fields(
        "the order",
        &[
            (
                "force",
                order.force && !can_queue,
                "it is not one that a unit weighs against its goals",
            ),
            (
                "queue",
                order.queue && !can_queue,
                "it is not one that waits in a unit's queue",
            ),
            (
                "kind",
                order.kind.is_some() && !is_for_units && !is_for_buildings,
                "it is for the whole team",
            ),
        ],
    );
    let is_of_no_kind = match order
        .kind
        .as_ref()
        .and_then(|kind| names.find_kind(kind).ok())
    {
        Some(KindRef::Unit(_)) => {
            is_for_buildings.then_some("it is for buildings, and its kind is one of units")
        }
        Some(KindRef::Building(_)) => {
            is_for_units.then_some("it is for units, and its kind is one of buildings")
        }
        None => None,
    };
    let is_trained = |kind| {
        level.rulebooks().any(|rules| {
            names
                .buildings
                .iter()
                .any(|(own, _)| rules.building(own).trains.contains(&kind))
        })
    };
    let is_impossible = match &order.order {
        Train(kind) if !names.kinds.get(kind).is_some_and(is_trained) => {
            Some("no building trains that kind")
        }
        Place(kind, ..)
            if names.buildings.get(kind).is_some_and(|kind| {
                level
                    .rulebooks()
                    .all(|rules| rules.building(kind).needs.is_empty())
            }) =>
        {
            Some("only a building with needs can be placed")
        }
        _ => None,
    };
    let refusal = |why| {
        Mistake::new(
            format!("the order can never be carried out, since {why}"),
            "change it, or take it out",
        )
    };
    warnings.extend(
        is_of_no_kind
            .or(is_impossible)
            .map(|why| refusal(why).field("order")),
    );
    warnings
}

fn of_conditions(
    list: &'static str,
    conditions: &[Condition],
    team: TeamId,
    level: &Level,
) -> Vec<Mistake> {
    let of_one = |(index, condition)| {
        of_condition(condition, team, level)
            .into_iter()
            .map(move |warning| warning.entry(list, index))
    };
    conditions.iter().enumerate().flat_map(of_one).collect()
}

fn of_condition(condition: &Condition, team: TeamId, level: &Level) -> Vec<Mistake> {
    let mut warnings = Vec::new();
    for (part, other) in condition.parts(None) {
        let team = other.unwrap_or(team);
        let kind = match part {
            Condition::Near(who, ..)
            | Condition::Dead(who)
            | Condition::Pursues(who, _)
            | Condition::HasGoal(who, _) => who.kind(),
            Condition::Lost(KindRef::Unit(kind)) => Some(*kind),
            Condition::Compare(comparison) => {
                warnings.extend(ranges::of_comparison(comparison, level.rulebooks()));
                let HolderSelector::Units(who) = &comparison.holders else {
                    continue;
                };
                let unprovided = |&measure: &_| {
                    level
                        .rulebooks()
                        .all(|rules| super::is_unprovided(measure, rules))
                };
                let unprovided = comparison.formula.measures().into_iter().filter(unprovided);
                warnings.extend(unprovided.map(|measure| {
                    super::unprovided(measure, &level.rules).word(&comparison.texts[1])
                }));
                who.kind()
            }
            _ => None,
        };
        if let Some(kind) = kind.filter(|&kind| is_only_others(kind, team, level)) {
            let (kind, team) = (&level.rules.names.kinds[kind], &level.team_names[team]);
            let cause = format!(
                "this is judged for {team:?}, which never has a {kind:?}, so it never holds"
            );
            warnings.push(
                Mistake::new(cause, "put it inside Of(\"TEAM\", …), or name the units").word(kind),
            );
        }
    }
    warnings
}

/// Whether only teams other than `team` have units of `kind`, and nothing could ever give it one.
fn is_only_others(kind: KindId, team: TeamId, level: &Level) -> bool {
    let owners = || {
        level
            .units
            .iter()
            .filter(|unit| unit.kind == kind)
            .map(|unit| unit.team)
    };
    let gives_one = |effect: &Effect| {
        matches!(
            effect,
            Effect::Own(WorldEffect::Capture) | Effect::Own(WorldEffect::Join)
        ) || [WorldEffect::Spawn, WorldEffect::Become]
            .iter()
            .any(|make| *effect == Effect::Own(make(KindRef::Unit(kind))))
    };
    let mut trainers = level
        .buildings
        .iter()
        .filter(|building| building.team == team);
    owners().next().is_some()
        && owners().all(|owner| owner != team)
        && !trainers.any(|building| {
            level
                .rules_of(team)
                .building(building.kind)
                .trains
                .contains(&kind)
        })
        && !super::all_effects(level).any(gives_one)
}

/// Warns of queries that never have any candidates in this level.
pub(crate) fn empty_queries(level: &Level) -> Vec<Mistake> {
    let sent = Vec::from_iter(super::all_effects(level).filter_map(|effect| {
        if let Effect::Own(WorldEffect::Signal(kind)) = *effect {
            Some(kind)
        } else {
            None
        }
    }));
    let mut warnings = Vec::new();
    for rules in level.rulebooks().flat_map(Rulebook::minds) {
        for (name, query) in rules.written_queries() {
            let is_wanted = |&sent: &_| {
                query.kinds.is_empty() || query.kinds.iter().any(|kind| kind.signal == Some(sent))
            };
            let why = match query.generator.name {
                "Signals" if !sent.iter().any(is_wanted) => "no effect sends such a signal",
                "Strangers" if level.nobody().is_none() => "no unit is ever nobody's",
                _ => continue,
            };
            let warning = Mistake::new(
                format!("{name:?} never finds anything, since {why}"),
                "change its candidates, or take it out",
            );
            let warning = warning
                .field("find")
                .named("targets", name)
                .within(rules.kind.key());
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
    }
    warnings
}
