//! Evaluates a level's conditions.
//!
//! Triggers are checked before the tick's spatial index is built, so only a unit's measures may
//! read the index. It is built early for those.

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Comparison, Condition, HolderSelector, UnitSelector};
use ironwill_rules::{BuildingKindId, KindId, KindRef, TeamId, Thing, Tick};

use crate::state::{
    Blackboard, Body, BuildingCounts, Buildings, GameConfig, SpawnQueue, Teams, TriggerState, Unit,
    UnitEntities, living_units,
};
use crate::tick::effects;

/// Whether `condition` holds for `team`.
pub(crate) fn holds(world: &World, condition: &Condition, team: TeamId) -> bool {
    let now = || *world.resource::<Tick>();
    let state = || &world.resource::<Teams>()[team];
    // A kind means only the units of the team for which the condition is evaluated.
    let is_selected = |who: &UnitSelector, unit: &Unit| {
        unit.is_among(who) && (!who.is_by_kind() || unit.team == team)
    };
    let living = |who: &'_ UnitSelector| {
        living_units(world)
            .filter(|(unit, ..)| is_selected(who, unit))
            .collect::<Vec<_>>()
    };
    match *condition {
        Condition::Stock(resource, amount) => state().stock(resource) >= amount,
        Condition::Wants(resource, amount) => state().want(resource).unwrap_or(0) >= amount,
        Condition::CautionAbove(caution) => state().caution > caution,
        Condition::Lasted(time) => now() >= time,
        Condition::Built(kind) => has_built(world, kind, team),
        Condition::Eliminate(other) => is_eliminated(world, other),
        Condition::Lost(KindRef::Building(kind)) => has_lost_buildings(world, kind, team),
        Condition::Lost(KindRef::Unit(kind)) => has_lost_units(world, kind, team),
        Condition::Have(kind, min) => count_owned(world, kind, team) >= min as usize,
        Condition::Sees(other) => state()
            .knowledge
            .contacts()
            .iter()
            .any(|contact| owner(world, contact.thing) == Some(other)),
        Condition::Near(ref who, cell, within) => living(who)
            .iter()
            .any(|(_, body, _)| body.at.distance(cell.centre()) <= within),
        Condition::Pursues(ref who, goal) => living(who)
            .iter()
            .any(|(.., mind)| mind.0.goal() == Some(goal)),
        Condition::HasGoal(ref who, goal) => all_units(world)
            .any(|(unit, _, board)| is_selected(who, unit) && board.goals().contains(goal)),
        Condition::Dead(ref who) => {
            living(who).is_empty() && all_units(world).any(|(unit, ..)| is_selected(who, unit))
        }
        Condition::After(trigger, wait) => {
            let fired = world
                .resource::<TriggerState>()
                .fired
                .get(trigger)
                .copied()
                .flatten();
            fired.is_some_and(|fired| now().0 >= fired.0 + wait.0)
        }
        Condition::Compare(ref comparison) => compared_values(world, comparison, team)
            .into_iter()
            .any(|value| (value >= comparison.bound) == comparison.at_least),
        Condition::Outscores(ref sides) => {
            total(world, &sides[0], team) > total(world, &sides[1], team)
        }
        Condition::Of(other, ref inner) => holds(world, inner, other),
        Condition::Not(ref inner) => !holds(world, inner, team),
        Condition::Any(ref choices) => choices.iter().any(|choice| holds(world, choice, team)),
        Condition::Titled(_, ref inner) => holds(world, inner, team),
    }
}

/// Every unit, living or dead.
fn all_units(world: &World) -> impl Iterator<Item = (&Unit, &Body, &Blackboard)> {
    let entities = world
        .resource::<UnitEntities>()
        .entities()
        .map(move |entity| world.entity(entity));
    entities.filter_map(|entity| entity.get_components::<(&Unit, &Body, &Blackboard)>().ok())
}

/// Every building of `team`, standing or not.
fn buildings_of(world: &World, team: TeamId) -> impl Iterator<Item = &Building> {
    world
        .resource::<Buildings>()
        .iter()
        .map(|(_, building)| building)
        .filter(move |building| building.team == team)
}

/// If the level starts the team with a site of that kind, buildings that were complete from the
/// start do not count.
fn has_built(world: &World, kind: BuildingKindId, team: TeamId) -> bool {
    let mut initial = world.resource::<GameConfig>().buildings.iter();
    let began_with_site = initial
        .any(|building| building.team == team && building.kind == kind && !building.is_built());
    buildings_of(world, team).any(|building| {
        building.kind == kind && building.is_working() && (building.needed > 0 || !began_with_site)
    })
}

/// Whether `team` has no units, none still to come, and no buildings other than barriers and
/// landmarks.
fn is_eliminated(world: &World, team: TeamId) -> bool {
    if world.resource::<UnitEntities>().count_in(team) > 0 {
        return false;
    }
    let level = world.resource::<GameConfig>();
    let now = *world.resource::<Tick>();
    let counts = |building: &Building| {
        let kind = level.rules_of(team).building(building.kind);
        building.stands() && !kind.barrier && !kind.landmark
    };
    !level
        .waves
        .iter()
        .any(|wave| wave.at >= now && level.arrivals(wave).any(|(other, _)| other == team))
        && !buildings_of(world, team).any(counts)
        && !world
            .resource::<SpawnQueue>()
            .waiting
            .iter()
            .any(|recruit| recruit.team == team)
}

fn has_lost_buildings(world: &World, kind: BuildingKindId, team: TeamId) -> bool {
    let built =
        buildings_of(world, team).filter(|building| building.kind == kind && building.is_built());
    all_gone(built.map(Building::stands))
}

fn has_lost_units(world: &World, kind: KindId, team: TeamId) -> bool {
    let recruits = &world.resource::<SpawnQueue>().waiting;
    let count = world.resource::<UnitEntities>().headcount(team, kind);
    !recruits
        .iter()
        .any(|recruit| (recruit.team, recruit.kind) == (team, kind))
        && count.living == 0
        && count.dead > 0
}

/// The value of a comparison's formula for each unit, building or team that the comparison is
/// about.
pub(crate) fn compared_values(world: &World, comparison: &Comparison, team: TeamId) -> Vec<f32> {
    let is_a_kind = match &comparison.holders {
        HolderSelector::Units(who) => who.is_by_kind(),
        holders => matches!(holders, HolderSelector::BuildingsOf(_)),
    };
    let selected = effects::bearers(world, &comparison.holders)
        .into_iter()
        .filter(|holder_context| !is_a_kind || holder_context.team == team);
    selected
        .filter_map(|holder_context| effects::evaluate(world, holder_context, &comparison.formula))
        .collect()
}

/// The sum of the [`compared_values`].
pub(crate) fn total(world: &World, comparison: &Comparison, team: TeamId) -> f32 {
    compared_values(world, comparison, team)
        .into_iter()
        .fold(0.0, |sum, value| sum + value)
}

/// How many living units, or finished buildings, of a kind a team has.
pub(crate) fn count_owned(world: &World, kind_ref: KindRef, team: TeamId) -> usize {
    match kind_ref {
        KindRef::Unit(kind) => {
            world
                .resource::<UnitEntities>()
                .headcount(team, kind)
                .living
        }
        KindRef::Building(kind) => {
            world
                .resource::<BuildingCounts>()
                .working(world.resource(), team, kind)
        }
    }
}

fn owner(world: &World, thing: Thing) -> Option<TeamId> {
    match thing {
        Thing::Unit(id) => Some(
            world
                .get::<Unit>(world.resource::<UnitEntities>().entity(id)?)?
                .team,
        ),
        Thing::Building(id) => Some(world.resource::<Buildings>().get(id)?.team),
        _ => None,
    }
}

/// Whether there was at least one, and none is left.
fn all_gone(mut still_there: impl Iterator<Item = bool>) -> bool {
    still_there.next() == Some(false) && !still_there.any(|there| there)
}
