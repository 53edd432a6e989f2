//! Whether a condition holds.
//!
//! Triggers ask before the tick's census is taken, so only a unit's measures may read it: it is taken early for those.

use bevy_ecs::prelude::*;

use crate::ids::{TeamId, Thing};
use crate::level::{Building, Comparison, Condition, Who, Whom};
use crate::rules::KindRef;
use crate::state::{Blackboard, Body, Buildings, Recruits, Roster, Script, Setting, Teams, Unit, living_units};
use crate::tick::effects;
use crate::time::Tick;

pub(crate) fn holds(world: &World, condition: &Condition, team: TeamId) -> bool {
    let level = world.resource::<Setting>();
    let now = *world.resource::<Tick>();
    let buildings = world.resource::<Buildings>();
    let state = &world.resource::<Teams>()[team];
    let recruits = &world.resource::<Recruits>().waiting;
    let own = |kind| move |building: &&Building| building.team == team && building.kind == kind;
    let all_buildings = || buildings.iter().map(|(_, building)| building);
    let units = || {
        let entities = world.resource::<Roster>().0.iter().flatten().map(|&entity| world.entity(entity));
        entities.filter_map(|entity| entity.get_components::<(&Unit, &Body, &Blackboard)>().ok())
    };
    // A kind means only those of the team for which the condition is judged.
    let is_meant = |who: &Who, unit: &Unit| unit.is_among(who) && (!who.is_a_kind() || unit.team == team);
    let living = |who: &'_ Who| living_units(world).filter(|(unit, ..)| is_meant(who, unit)).collect::<Vec<_>>();
    match *condition {
        Condition::Stock(resource, amount) => state.stock(resource) >= amount,
        Condition::Wants(resource, amount) => state.want(resource).unwrap_or(0) >= amount,
        Condition::CautionAbove(caution) => state.caution > caution,
        Condition::Lasted(time) => now >= time,
        Condition::Built(kind) => {
            let began_with_site = level.buildings.iter().filter(own(kind)).any(|building| !building.is_built());
            all_buildings()
                .filter(own(kind))
                .any(|building| building.is_working() && (building.needed > 0 || !began_with_site))
        }
        Condition::Eliminate(other) => {
            let counts = |building: &Building| {
                let kind = level.rules_of(other).building(building.kind);
                building.stands() && !kind.barrier && !kind.landmark
            };
            !level.waves.iter().any(|wave| wave.at >= now && level.arrivals(wave).any(|(team, _)| team == other))
                && !all_buildings().any(|building| building.team == other && counts(building))
                && !living_units(world).any(|(unit, ..)| unit.team == other)
                && !recruits.iter().any(|recruit| recruit.team == other)
        }
        Condition::Lost(KindRef::Building(kind)) => {
            all_gone(all_buildings().filter(own(kind)).filter(|building| building.is_built()).map(Building::stands))
        }
        Condition::Lost(KindRef::Unit(kind))
            if recruits.iter().any(|recruit| (recruit.team, recruit.kind) == (team, kind)) =>
        {
            false
        }
        Condition::Lost(KindRef::Unit(kind)) => all_gone(
            units().filter(|(unit, ..)| (unit.team, unit.kind) == (team, kind)).map(|(_, body, _)| body.health > 0.0),
        ),
        Condition::Have(sort, least) => count(world, sort, team) >= least as usize,
        Condition::Sees(other) => {
            state.knowledge.contacts().iter().any(|contact| owner(world, contact.thing) == Some(other))
        }
        Condition::Near(ref who, cell, within) => {
            living(who).iter().any(|(_, body, _)| body.at.distance(cell.centre()) <= within)
        }
        Condition::Pursues(ref who, goal) => living(who).iter().any(|(.., mind)| mind.0.goal() == Some(goal)),
        Condition::HasGoal(ref who, goal) => {
            units().any(|(unit, _, board)| is_meant(who, unit) && board.goals().contains(goal))
        }
        Condition::Dead(ref who) => {
            all_gone(units().filter(|(unit, ..)| is_meant(who, unit)).map(|(_, body, _)| body.health > 0.0))
        }
        Condition::After(trigger, wait) => {
            let fired = world.resource::<Script>().fired.get(trigger).copied().flatten();
            fired.is_some_and(|fired| now.0 >= fired.0 + wait.0)
        }
        Condition::Compare(ref comparison) => readings(world, comparison, team)
            .into_iter()
            .any(|value| (value >= comparison.bound) == comparison.at_least),
        Condition::Of(other, ref inner) => holds(world, inner, other),
        Condition::Not(ref inner) => !holds(world, inner, team),
        Condition::Any(ref choices) => choices.iter().any(|choice| holds(world, choice, team)),
        Condition::Titled(_, ref inner) => holds(world, inner, team),
    }
}

/// The value of a comparison's measure for each of those that it is about.
pub(crate) fn readings(world: &World, comparison: &Comparison, team: TeamId) -> Vec<f32> {
    let is_a_kind = match &comparison.whom {
        Whom::Units(who) => who.is_a_kind(),
        whom => matches!(whom, Whom::BuildingsOf(_)),
    };
    let meant =
        effects::bearers(world, &comparison.whom).into_iter().filter(|bearer| !is_a_kind || bearer.team == team);
    meant.filter_map(|bearer| effects::read(world, bearer, &comparison.formula)).collect()
}

/// How many living units, or finished buildings, of a kind a team has.
pub(crate) fn count(world: &World, sort: KindRef, team: TeamId) -> usize {
    match sort {
        KindRef::Unit(kind) => living_units(world).filter(|(unit, ..)| (unit.team, unit.kind) == (team, kind)).count(),
        KindRef::Building(kind) => {
            let working = world.resource::<Buildings>().iter().filter(|(_, building)| building.is_working());
            working.filter(|(_, building)| (building.team, building.kind) == (team, kind)).count()
        }
    }
}

fn owner(world: &World, thing: Thing) -> Option<TeamId> {
    match thing {
        Thing::Unit(id) => Some(world.get::<Unit>(world.resource::<Roster>().entity(id)?)?.team),
        Thing::Building(id) => Some(world.resource::<Buildings>().get(id)?.team),
        _ => None,
    }
}

/// Whether there have been some, and none is left.
fn all_gone(mut still_there: impl Iterator<Item = bool>) -> bool {
    still_there.next() == Some(false) && !still_there.any(|there| there)
}
