//! The minds of buildings. One with a weapon aims it by its target `enemy`, and one with goals
//! thinks as a commander does.

mod measures;

use std::cell::LazyCell;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, GeneratorTraits, Minds, TargetTypes, Thing, Tick};

use super::group::{Thought, record_events};
use super::sense::{
    Candidate, ENEMY_MEASURES, Finder, Generator, QueryRun, Spotter, add_generator,
};
use super::stage::{RunInStage, Stage};
use crate::state::{
    BuildingMind, BuildingMinds, Buildings, Contact, GameConfig, Group, SharedState,
};

pub(super) fn plugin(app: &mut App) {
    let traits = GeneratorTraits {
        name: "Foes",
        about: "The enemy units that its weapon can hit, or without one, that it sees.",
        finds: TargetTypes::UNITS,
        knows_detours: true,
        are_sighted: true,
        provides: ENEMY_MEASURES,
        ..GeneratorTraits::default()
    };
    add_generator(app, Minds::BUILDINGS, traits, Generator::of(foes));
    app.add_plugins(measures::plugin)
        .run_in(Stage::Squad, think);
}

/// The target that a building's weapon fires at.
const ENEMY: &str = "enemy";

fn foes(run: &QueryRun, all: &mut Vec<Candidate>) {
    let Some(building) = run.beliefs.group().and_then(Group::building) else {
        return;
    };
    let (world, rules) = (run.world, run.beliefs.rules);
    let weapon = rules
        .building(building.kind)
        .weapon
        .map(|weapon| rules.weapon(weapon));
    let least = weapon.map_or(0.0, |weapon| weapon.min_range);
    let spotter = Spotter {
        knowledge: &run.beliefs.team.knowledge,
        spatial_index: world.spatial_index,
        buildings: world.buildings,
        level: world.config,
        now: run.now(),
        memory: 0.0,
    };
    let near = world.spatial_index.enemies(
        run.team,
        run.at,
        weapon.map_or(world.config.sight_of(building), |weapon| {
            building.attributes.range_of(weapon.range)
        }),
    );
    let in_view = near.filter(|(_, enemy)| {
        enemy.is_plain_to(building.attributes.detection)
            && enemy.at.distance(run.at) >= least
            && world.map().has_line_of_sight(run.at, enemy.at)
    });
    let contacts = in_view.filter_map(|(id, _)| spotter.sighting(Thing::Unit(id)));
    all.extend(contacts.map(|contact| {
        run.enemy(&Contact {
            visible: true,
            ..contact
        })
        .with_detour_of(&contact)
    }));
}

/// Runs `work` for the mind of each of the buildings with these `ids`.
fn with_minds<T>(
    world: &mut World,
    ids: Vec<BuildingId>,
    work: impl Fn(&Group, &mut BuildingMind) -> T,
) -> Vec<(BuildingId, T)> {
    if ids.is_empty() {
        return Vec::new();
    }
    let mut minds = std::mem::take(&mut *world.resource_mut::<BuildingMinds>());
    let shared = SharedState::of(world);
    let results = Vec::from_iter(ids.into_iter().filter_map(|id| {
        let group = Group::of_scope(world, shared, id.into())?;
        Some((
            id,
            work(&group, minds.of(id, shared.buildings, shared.config)),
        ))
    }));
    *world.resource_mut() = minds;
    results
}

fn acts(group: &Group) -> bool {
    group.building().is_some_and(|own| own.attributes.acts)
}

fn think(world: &mut World) {
    let config = world.resource::<GameConfig>();
    if !config.optional_systems.building_minds {
        return;
    }
    let now = *world.resource::<Tick>();
    let due = world
        .resource::<Buildings>()
        .iter()
        .filter(|(id, building)| {
            let period = config
                .rules_of(building.team)
                .building(building.kind)
                .think_every;
            building.is_working()
                && period.is_some_and(|period| config.is_due(now, id.index(), period))
        });
    let thoughts = with_minds(world, due.map(|(id, _)| id).collect(), |group, own| {
        if !acts(group) {
            // It goes on sensing, since its modifiers and routines read what it finds.
            let elapsed = group.begin_sensing(&mut own.board);
            Finder::new(group, &own.mind, &mut own.board, elapsed).find_for_plan();
            own.step_began = group.now;
            return (Thought::default(), group.at);
        }
        let thought =
            Thought::of_commands(group, &mut own.mind, &mut own.board, &mut own.step_began);
        (thought, group.at)
    });
    for (id, (mut thought, at)) in thoughts {
        thought.conclude(world, id.into());
        record_events(world, id.into(), at, thought.events);
        world.resource_scope(|world, mut minds: Mut<BuildingMinds>| {
            let own = minds.of(id, world.resource(), world.resource::<GameConfig>());
            own.outbox.append(&mut thought.commands);
        });
    }
}

/// Each armed building that is ready to fire, with the enemy that it picks.
pub(super) fn aim_weapons(world: &mut World) -> Vec<(BuildingId, Thing, bevy_math::Vec2)> {
    let clock = LazyCell::new(|| (world.resource::<GameConfig>(), *world.resource::<Tick>()));
    let ready = world
        .resource::<Buildings>()
        .iter()
        .filter(|(_, building)| {
            let (config, now) = *clock;
            now >= building.ready
                && building.is_working()
                && config
                    .rules_of(building.team)
                    .building(building.kind)
                    .weapon
                    .is_some()
        });
    let aims = with_minds(
        world,
        ready.map(|(id, _)| id).collect(),
        |group, BuildingMind { mind, board, .. }| {
            let enemy = group.rules().structures.vocabulary().targets.get(ENEMY)?;
            let elapsed = group.begin_sensing(board);
            Finder::new(group, mind, board, elapsed).find_each(&[enemy]);
            // Rules can name any target, but the weapon still has its range.
            let aim = board.aim(enemy).filter(|_| acts(group))?;
            group
                .contact_aim(&Contact::new(aim.thing, aim.place, aim.health, group.now))
                .in_range
                .then_some((aim.thing, aim.place.centre))
        },
    );
    aims.into_iter()
        .filter_map(|(id, aim)| aim.map(|(thing, at)| (id, thing, at)))
        .collect()
}
