//! A summary of each unit's goal and load at the start of a tick, for its friends' queries. It is
//! kept only if a query needs it.

use bevy_ecs::prelude::*;
use ironwill_mind::{GoalId, Id};
use ironwill_rules::{ResourceId, SquadId, Thing, UnitId};

use super::{Blackboard, Body, Brain, Dead, GameConfig, Unit, UnitEntities};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UnitSummary {
    pub goal: Option<GoalId>,
    pub load: Option<(ResourceId, u32)>,
    pub squad: Option<SquadId>,
}

/// The summaries are derived from the components, so they are never stored.
#[derive(Resource, Default)]
pub(crate) struct UnitSummaries {
    units: Vec<UnitSummary>,
    /// The things that the remaining steps of each unit's plan are aimed at, sorted.
    claims: Vec<(Thing, UnitId)>,
}

impl UnitSummaries {
    pub fn of(&self, unit: UnitId) -> UnitSummary {
        self.units.get(unit.index()).copied().unwrap_or_default()
    }

    pub fn claimants(&self, thing: Thing) -> impl Iterator<Item = UnitId> + Clone {
        let first = self.claims.partition_point(|claim| claim.0 < thing);
        self.claims[first..]
            .iter()
            .take_while(move |claim| claim.0 == thing)
            .map(|claim| claim.1)
    }
}

pub(crate) fn update_unit_summaries(
    config: Res<GameConfig>,
    unit_entities: Res<UnitEntities>,
    units: Query<(&Unit, &Body, &Brain, &Blackboard), Without<Dead>>,
    dead: Query<&Unit, With<Dead>>,
    unit_summaries: ResMut<UnitSummaries>,
) {
    let unit_summaries = unit_summaries.into_inner();
    if !config.optional_systems.unit_summaries {
        return unit_summaries.units.clear();
    }
    unit_summaries
        .units
        .resize(unit_entities.id_count(), UnitSummary::default());
    for unit in dead.iter_many(unit_entities.fallen()) {
        unit_summaries.units[unit.id.index()] = UnitSummary::default();
    }
    unit_summaries.claims.clear();
    for (unit, body, Brain(mind), board) in &units {
        unit_summaries.units[unit.id.index()] = UnitSummary {
            goal: mind.goal(),
            load: body.load,
            squad: unit.squad,
        };
        // A plan that has just ended keeps its claim until the next is made.
        let steps = &mind.plan()[mind.steps_done().min(mind.plan().len().saturating_sub(1))..];
        let aims = steps
            .iter()
            .filter_map(|&step| board.aim_of_step(mind, step, &config.rules_of(unit.team).mind));
        unit_summaries
            .claims
            .extend(aims.map(|aim| (aim.thing, unit.id)));
    }
    unit_summaries.claims.sort_unstable();
    unit_summaries.claims.dedup();
}
