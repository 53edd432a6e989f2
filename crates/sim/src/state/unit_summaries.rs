//! A summary of each unit's goal and load at the start of a tick, for its friends' queries. It is kept only if a query
//! needs it.

use bevy_ecs::prelude::*;
use ironwill_mind::{GoalId, Id};

use super::{Blackboard, Body, Brain, Dead, Roster, Setting, Unit};
use crate::ids::{ResourceId, SquadId, Thing, UnitId};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Doing {
    pub goal: Option<GoalId>,
    pub load: Option<(ResourceId, u32)>,
    pub squad: Option<SquadId>,
}

/// The summaries are derived from the components, so they are never stored.
#[derive(Resource, Default)]
pub(crate) struct Doings {
    units: Vec<Doing>,
    /// The things that the remaining steps of each unit's plan are aimed at, sorted.
    claims: Vec<(Thing, UnitId)>,
}

impl Doings {
    pub fn of(&self, unit: UnitId) -> Doing {
        self.units.get(unit.index()).copied().unwrap_or_default()
    }

    pub fn claimants(&self, thing: Thing) -> impl Iterator<Item = UnitId> + Clone {
        let first = self.claims.partition_point(|claim| claim.0 < thing);
        self.claims[first..].iter().take_while(move |claim| claim.0 == thing).map(|claim| claim.1)
    }
}

pub(crate) fn note_doings(
    setting: Res<Setting>,
    roster: Res<Roster>,
    units: Query<(&Unit, &Body, &Brain, &Blackboard), Without<Dead>>,
    doings: ResMut<Doings>,
) {
    if !setting.optional_systems.doings {
        return;
    }
    let doings = doings.into_inner();
    doings.units.clear();
    doings.units.resize(roster.0.len(), Doing::default());
    doings.claims.clear();
    for (unit, body, Brain(mind), board) in &units {
        doings.units[unit.id.index()] = Doing { goal: mind.goal(), load: body.load, squad: unit.squad };
        // A plan that has just ended keeps its claim until the next is made.
        let steps = &mind.plan()[mind.steps_done().min(mind.plan().len().saturating_sub(1))..];
        let aims = steps.iter().filter_map(|&step| board.aim(setting.rules_of(unit.team).mind.action(step).target?));
        doings.claims.extend(aims.map(|aim| (aim.thing, unit.id)));
    }
    doings.claims.sort_unstable();
    doings.claims.dedup();
}
