//! A commander is a mind one level above squads. It knows only what its team senses, and acts only
//! through commands.

mod economy;
mod influence;
mod measures;
mod senses;
mod targets;
mod verbs;

use std::cell::LazyCell;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;
use ironwill_rules::{Holder, MindKind, TeamId, Tick};

use self::senses::CommanderSenses;
use crate::state::{
    Arms, Blackboard, Body, Commander, CommanderMemory, Commanders, GameConfig, Group,
    HolderContext, Member, SharedState, Teams, Unit, UnitEntities,
};
use crate::tick::group::{Thought, record_events};
use crate::tick::stage::{RunInStage, Stage, when};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        measures::plugin,
        targets::plugin,
        influence::plugin,
        verbs::plugin,
        economy::plugin,
    ))
    .run_in(Stage::Squad, when(any_is_due, update_commanders));
}

fn any_is_due(world: &World) -> bool {
    let mut commanders = world.resource::<Commanders>().0.iter();
    let clock = LazyCell::new(|| (world.resource(), *world.resource()));
    commanders.any(|commander| commander.is_due(clock.0, clock.1))
}

fn update_commanders(world: &mut World) {
    for index in 0..world.resource::<Commanders>().0.len() {
        let Commander { team, .. } = world.resource::<Commanders>().0[index];
        let is_due =
            world.resource::<Commanders>().0[index].is_due(world.resource(), *world.resource());
        if is_due && !world.resource::<Teams>()[team].delegated {
            let (mut thought, at) =
                world.resource_scope(|world, mut all: Mut<Commanders>| all.0[index].think(world));
            thought.conclude(world, Holder::Team(team));
            world.resource_scope(|world, mut all: Mut<Commanders>| {
                all.0[index].act_on(thought, at, world)
            });
        }
    }
}

pub(super) fn group_of<'a>(
    world: &'a World,
    shared: SharedState<'a>,
    team: TeamId,
) -> Option<Group<'a>> {
    let memory = &world.resource::<Commanders>().get(team)?.memory;
    Some(group(
        world,
        shared,
        team,
        memory,
        members(world, shared, team),
    ))
}

fn members<'a>(world: &'a World, shared: SharedState<'a>, team: TeamId) -> Vec<Member<'a>> {
    let all = world.resource::<UnitEntities>().living_in(team);
    let parts = all.filter_map(|entity| {
        world
            .entity(entity)
            .get_components::<(&Unit, &Body, &Arms, &Blackboard)>()
            .ok()
    });
    parts
        .map(|parts| Member::new(parts, shared.rules(team)))
        .collect()
}

fn group<'a>(
    world: &'a World,
    shared: SharedState<'a>,
    team: TeamId,
    memory: &'a CommanderMemory,
    members: Vec<Member<'a>>,
) -> Group<'a> {
    let holder = HolderContext::other(Holder::Team(team), team);
    let mut group = Group::new(world, shared, holder, MindKind::Commander, Vec2::ZERO);
    (group.members, group.commander) = (members.into(), Some(memory));
    (group.at, group.origin) = CommanderSenses::new(&group, memory).middle_and_origin();
    group
}

impl Commander {
    fn is_due(&self, config: &GameConfig, now: Tick) -> bool {
        let period = config.rules_of(self.team).commander(self.kind).think_every;
        // A commander waits out the first ticks, in which no unit has sensed anything yet.
        now.0 >= period && config.is_due(now, self.team.index(), period)
    }

    fn think(&mut self, world: &World) -> (Thought, Vec2) {
        let shared = SharedState::of(world);
        let members = members(world, shared, self.team);
        self.memory.update(self.team, &shared, &members);
        let group = group(world, shared, self.team, &self.memory, members);
        let thought = Thought::of_commands(
            &group,
            &mut self.mind,
            &mut self.board,
            &mut self.step_began,
        );
        (thought, group.at)
    }

    /// Sends the commands of a thought that it had `at` this place, and records the events.
    fn act_on(&mut self, mut thought: Thought, at: Vec2, world: &mut World) {
        self.outbox.append(&mut thought.commands);
        if let Some(memory) = thought.memory {
            self.memory = memory;
        }
        record_events(world, Holder::Team(self.team), at, thought.events);
    }
}
