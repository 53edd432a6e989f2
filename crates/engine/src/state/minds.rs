//! The mind and the blackboard of any holder, and those of buildings.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_mind::Mind;
use ironwill_rules::{BuildingId, Holder, MindKind, MindRules, Thing, Tick};
use serde::{Deserialize, Serialize};

use super::{Blackboard, Brain, Buildings, Command, Commanders, Squads, UnitEntities};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BuildingMind {
    pub mind: Mind,
    pub board: Blackboard,
    /// The building's commands for the next tick.
    pub outbox: Vec<Command>,
    pub step_began: Tick,
}

/// A building gets its mind when it first thinks or aims.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BuildingMinds {
    pub by_id: BTreeMap<BuildingId, BuildingMind>,
}

impl BuildingMinds {
    pub fn of(
        &mut self,
        id: BuildingId,
        buildings: &Buildings,
        level: &Level,
    ) -> &mut BuildingMind {
        let building = &buildings[id];
        self.by_id.entry(id).or_insert_with(|| BuildingMind {
            mind: Mind::new(
                level
                    .rules_of(building.team)
                    .building(building.kind)
                    .repertoire
                    .clone(),
            ),
            ..BuildingMind::default()
        })
    }

    /// Carries the minds over to changed rules. Each keeps its goal, and plans again.
    pub fn rebind(&mut self, buildings: &Buildings, old: &Level, new: &Level) {
        for (&id, BuildingMind { mind, board, .. }) in &mut self.by_id {
            let building = &buildings[id];
            let [old, new] = [old, new].map(|level| level.rules_of(building.team));
            board.rebind(mind, old.of(MindKind::Building), new.of(MindKind::Building));
            mind.set_repertoire(new.building(building.kind).repertoire.clone());
        }
    }
}

impl Blackboard {
    /// Carries the blackboard and its `mind` over to rules with other ids. The targets are
    /// cleared, so the mind keeps its goal and plans again once it has sensed them.
    pub(crate) fn rebind(&mut self, mind: &mut Mind, old: &MindRules, new: &MindRules) {
        mind.rebind(old, new);
        mind.replan();
        self.guidance.clear_suggestions();
        self.overrides.clear_debug_overrides();
        self.interrupts.take_changed_goal();
        self.interrupts.take_step_end();
        self.targets.retain(&Default::default());
        self.rule_memory.rebind(old, new);
    }
}

pub(crate) fn mind_of(world: &World, holder: Holder) -> Option<(&Mind, &Blackboard)> {
    match holder {
        Holder::Thing(Thing::Unit(id)) => {
            let entity = world.entity(world.resource::<UnitEntities>().entity(id)?);
            Some((&entity.get::<Brain>()?.0, entity.get()?))
        }
        Holder::Thing(Thing::Building(id)) => world
            .resource::<BuildingMinds>()
            .by_id
            .get(&id)
            .map(|own| (&own.mind, &own.board)),
        Holder::Thing(_) => None,
        Holder::Squad(id) => world
            .resource::<Squads>()
            .get(id)
            .map(|own| (&own.mind, &own.board)),
        Holder::Team(id) => world
            .resource::<Commanders>()
            .get(id)
            .map(|own| (&own.mind, &own.board)),
    }
}

/// Changes the mind and the blackboard of `holder`, if it has them.
pub(crate) fn with_mind_of<T>(
    world: &mut World,
    holder: Holder,
    change: impl FnOnce(&mut Mind, &mut Blackboard) -> T,
) -> Option<T> {
    match holder {
        Holder::Thing(Thing::Unit(id)) => {
            let mut entity = world.entity_mut(world.resource::<UnitEntities>().entity(id)?);
            let (mut brain, mut board) = entity
                .get_components_mut::<(&mut Brain, &mut Blackboard)>()
                .ok()?;
            Some(change(&mut brain.0, &mut board))
        }
        Holder::Thing(Thing::Building(id)) => {
            world.resource_scope(|world, mut minds: Mut<BuildingMinds>| {
                let own = minds.of(id, world.resource(), world.resource::<super::GameConfig>());
                Some(change(&mut own.mind, &mut own.board))
            })
        }
        Holder::Thing(_) => None,
        Holder::Squad(id) => world
            .resource_mut::<Squads>()
            .get_mut(id)
            .map(|own| change(&mut own.mind, &mut own.board)),
        Holder::Team(id) => {
            let mut commanders = world.resource_mut::<Commanders>();
            let own = commanders.0.iter_mut().find(|own| own.team == id)?;
            Some(change(&mut own.mind, &mut own.board))
        }
    }
}
