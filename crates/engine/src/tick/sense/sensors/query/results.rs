//! All the results of a query, for `Each` and for zones, and the generators that serve those.
//!
//! An effect is the world's doing, and not a mind's. So its query passes over nothing for being
//! claimed or out of reach, and reads its candidates as they are.

use bevy_app::App;
use ironwill_rules::{AnyKind, GeneratorTraits, Holder, Minds, TargetTypes, Thing};

use super::generators::{allies, enemies, strangers};
use super::{Candidate, Generate, Generator, QueryRun, add_generator, best_first};
use crate::state::Aim;

/// The list of effects that a query is run for.
#[derive(Clone, Copy)]
pub(in crate::tick) struct ForEffect {
    /// The list's target, such as the other party of an event.
    pub other: Option<Thing>,
}

pub(super) fn plugin(app: &mut App) {
    let all: [(_, _, Generate, _); 3] = [
        (
            "Units",
            TargetTypes::UNITS,
            units,
            "The other units that it knows of, of any side. For an effect or a zone they are all other units, sensed or not.",
        ),
        (
            "Riders",
            TargetTypes::UNITS,
            riders,
            "The units that are inside it.",
        ),
        (
            "Other",
            TargetTypes::ENEMIES,
            other,
            "For an effect, the unit or building that is the target of its list, such as the other party of an event.",
        ),
    ];
    for (name, finds, generate, about) in all {
        let traits = GeneratorTraits {
            name,
            about,
            finds,
            ..GeneratorTraits::default()
        };
        add_generator(app, Minds::ALL, traits, Generator::of(generate));
    }
}

fn units(run: &QueryRun, all: &mut Vec<Candidate>) {
    if run.effect.is_none() {
        [allies, strangers, enemies]
            .iter()
            .for_each(|generate| generate(run, all));
        all.retain(|candidate| candidate.aim.thing.unit().is_some());
        // Nobody's units are both allies and strangers to each other.
        all.sort_by_key(|candidate| candidate.aim.thing);
        return all.dedup_by_key(|candidate| candidate.aim.thing);
    }
    let radius = run.radius().min(run.world.map().size().length());
    let near = run
        .centre()
        .into_iter()
        .flat_map(|centre| run.world.spatial_index.units_near(centre, radius));
    let others = near.filter(|&(id, _)| run.beliefs.holder().holder != id.into());
    all.extend(others.map(|(id, indexed)| run.unit(id, indexed)));
}

fn riders(run: &QueryRun, all: &mut Vec<Candidate>) {
    if let Holder::Thing(own) = run.beliefs.holder().holder {
        let index = run.world.spatial_index;
        all.extend(index.riders_of(own).map(|id| run.unit(id, index.unit(id))));
    }
}

fn other(run: &QueryRun, all: &mut Vec<Candidate>) {
    all.extend(match run.effect.and_then(|effect| effect.other) {
        Some(Thing::Unit(id)) => Some(run.unit(id, run.world.spatial_index.unit(id))),
        Some(Thing::Building(id)) => {
            let building = &run.world.buildings[id];
            Some(Candidate {
                kind: AnyKind {
                    building: Some(building.kind),
                    ..AnyKind::default()
                },
                team: Some(building.team),
                threat: run
                    .world
                    .rules(building.team)
                    .building(building.kind)
                    .threat,
                ..Candidate::new(run.world.building_aim(run.beliefs.board, id))
            })
        }
        _ => None,
    });
}

impl QueryRun<'_> {
    /// Each candidate that will do, best first, with its `value`.
    pub(in crate::tick::sense::sensors) fn results(mut self, effect: ForEffect) -> Vec<(Aim, f32)> {
        (self.effect, self.current) = (Some(effect), None);
        let run = self;
        let found: Vec<Candidate> = best_first(&run, |mut ranking| {
            std::iter::from_fn(|| ranking.next().map(|(_, candidate)| candidate.clone())).collect()
        });
        let result = |candidate| (run.finish(candidate), run.query.value_of(&run, candidate));
        found.iter().map(result).collect()
    }
}
