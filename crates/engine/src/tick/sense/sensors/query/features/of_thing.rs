//! The measures of what a candidate is.

use bevy_app::App;
use ironwill_mind::query::Querier;
use ironwill_mind::{Description, Id};
use ironwill_rules::{Holder, MeasureFamily, Minds, ResourceId, Thing, VarId, amount_of};

use super::add;
use crate::state::{AddMeasure, HolderContext, total_amount};
use crate::tick::sense::{Candidate, QueryRun, add_feature};

pub(super) fn plugin(app: &mut App) {
    add(app, "current", |run, it| run.is_current(it).into()).about(Description::flag(
        "Whether the candidate is the query's present choice.",
    ));
    add(app, "suggested", |run, it| {
        (run.beliefs.board.guidance.subject() == Some(it.aim.thing)).into()
    })
    .about(Description::flag(
        "Whether the candidate is what the unit's squad suggests as its target.",
    ));
    add(app, "random", |run, it| run.random(it)).about(Description::share(
        "A random number from 0 to 1 for the candidate, which follows from the game's seed \
         and is drawn again when the query next looks.",
    ));
    add(app, "health", |_, it| it.aim.health).about(Description::share(
        "The share of its full health that the candidate is believed to have, which is 1 \
         for a mere place.",
    ));
    add(app, "age", |run, it| run.now().since(it.aim.seen)).about(Description::new(
        "How long ago the candidate was last seen.",
        "seconds",
        0.0..=15.0,
    ));
    add(app, "speed", |_, it| it.velocity.length()).about(Description::new(
        "How fast the candidate is believed to be moving.",
        "cells a second",
        0.0..=5.0,
    ));
    add(app, "unit", |_, it| it.aim.thing.unit().is_some().into())
        .about(Description::flag("Whether the candidate is a unit."));
    add(app, "armed", |_, it| (it.threat > 0.0).into()).about(Description::flag(
        "Whether the candidate is of a kind whose threat is above 0.",
    ));
    add(app, "threat", |_, it| it.threat).about(Description::new(
        "How much the candidate is feared, as the threat of its kind says.",
        "",
        0.0..=3.0,
    ));
    add(app, "barrier", |run, it| {
        it.kind
            .building
            .zip(it.team)
            .is_some_and(|(kind, team)| run.world.rules(team).building(kind).barrier)
            .into()
    })
    .about(Description::flag(
        "Whether the candidate is a wall, or another building that is attacked only when \
         it bars the way.",
    ));
    add(app, "built", |run, it| {
        matches!(it.aim.thing, Thing::Building(id) if run.world.buildings[id].is_built()).into()
    })
    .about(Description::flag(
        "Whether the candidate is a finished building.",
    ));
    add(app, "ours", |run, it| run.is_ours(it).into()).about(Description::flag(
        "Whether the candidate belongs to this team or to an ally.",
    ));
    add(app, "theirs", |run, it| {
        it.team
            .is_some_and(|team| run.world.spatial_index.are_enemies(team, run.team))
            .into()
    })
    .about(Description::flag(
        "Whether the candidate belongs to an enemy team.",
    ));
    add(app, "unowned", |run, it| {
        it.team
            .is_none_or(|team| Some(team) == run.world.config.nobody())
            .into()
    })
    .about(Description::flag(
        "Whether the candidate belongs to no team.",
    ));
    add(app, "wanted", |run, it| {
        it.aim
            .resource
            .is_some_and(|resource| run.beliefs.team.want(resource).is_some())
            .into()
    })
    .about(Description::flag(
        "Whether the team has set an amount that it wants of the candidate's resource.",
    ));
    add(app, "need", |run, it| {
        it.aim
            .resource
            .map_or(0.0, |resource| run.beliefs.team.need(resource))
    })
    .about(Description::share(
        "The share that the team lacks of the candidate's resource, or 0 if the candidate \
         has none.",
    ));
    add(app, "claimed", |run, it| run.beliefs.claimed(it.aim.thing))
        .about(Description::new(
            "How much of the candidate others on the same side have reserved first.",
            "",
            0.0..=5.0,
        ))
        .yields();
    add(app, "load", |run, it| run.carrying(it, None) as f32).about(Description::new(
        "How much the candidate is believed to carry or hold, of all resources together. For a \
         deposit, that is the amount that is left.",
        "pieces",
        0.0..=100.0,
    ));
    add_feature(
        app,
        Minds::ALL,
        "is.{}",
        MeasureFamily::AnyKinds,
        |_, feature, it| it.is(feature.kind).into(),
    )
    .about(Description::flag("Whether the candidate is of that kind."));
    add_feature(
        app,
        Minds::ALL,
        "carrying.{}",
        MeasureFamily::Resources,
        |run, feature, it| run.carrying(it, Some(feature.subject())) as f32,
    )
    .about(Description::new(
        "How much of that resource the candidate is believed to carry or hold.",
        "pieces",
        0.0..=100.0,
    ));
    add_feature(
        app,
        Minds::ALL,
        "pursues.{}",
        MeasureFamily::Goals,
        |run, feature, it| {
            let goal = it
                .aim
                .thing
                .unit()
                .filter(|_| run.is_ours(it))
                .and_then(|id| run.world.unit_summaries.of(id).goal);
            (goal == Some(feature.subject())).into()
        },
    )
    .about(Description::flag(
        "Whether the candidate is a friendly unit whose current goal is that one.",
    ));
    add_feature(
        app,
        Minds::ALL,
        "{}",
        MeasureFamily::Vars,
        |run, feature, it| run.variable(it, feature.subject()) as f32,
    )
    .about(Description::plain(
        "The candidate's value of that variable, which for another side's is the one that \
         was last seen.",
    ));
}

impl QueryRun<'_> {
    /// A random number from 0 to 1, which is the same for one mind, target and candidate until the
    /// query runs again.
    fn random(&self, candidate: &Candidate) -> f32 {
        let cell = candidate.cell();
        let holder = self.beliefs.holder().holder;
        let identity = candidate
            .aim
            .thing
            .unit()
            .map_or([cell.x as u32, cell.y as u32], |id| {
                [id.index() as u32, u32::MAX]
            });
        let run_tick = if self.query.every > 0.0 {
            self.next_search
        } else {
            self.now()
        };
        let numbers = [
            self.beliefs
                .unit()
                .map_or(!holder.seed_key(), |(unit, _)| unit.id.index() as u32),
            self.target.index() as u32,
            run_tick.0,
            identity[0],
            identity[1],
        ];
        let drawn = numbers.into_iter().fold(0, |drawn: u32, number| {
            self.world.config.seeded_hash(drawn ^ number)
        });
        (drawn >> 8) as f32 / (1 << 24) as f32
    }

    fn is_ours(&self, candidate: &Candidate) -> bool {
        candidate
            .team
            .is_some_and(|team| self.world.spatial_index.are_allies(team, self.team))
    }

    /// Whether the mind knows how the candidate is now, and not only how it was when last seen.
    pub(super) fn is_state_known(&self, candidate: &Candidate) -> bool {
        self.effect.is_some()
            || self.is_ours(candidate)
            || candidate.aim.thing.unit().is_some() && candidate.team == self.world.config.nobody()
    }

    fn carrying(&self, candidate: &Candidate, resource: Option<ResourceId>) -> u32 {
        let world = self.world;
        let goods = match candidate.aim.thing {
            Thing::Pickup(id) => &self.beliefs.rules.pickup(world.pickups[id].kind).holds,
            Thing::Unit(id) if self.is_state_known(candidate) => {
                return total_amount(
                    world
                        .holder_states
                        .carried(id, world.unit_summaries.of(id).load),
                    resource,
                );
            }
            Thing::Building(id) if self.is_state_known(candidate) => {
                let building = &world.buildings[id];
                let is_store = building.is_store(world.rules(building.team));
                if is_store {
                    &world.teams[building.team].stock
                } else {
                    world.holder_states.goods(id.into())
                }
            }
            thing => self
                .beliefs
                .team
                .knowledge
                .last_known_states
                .get(&thing)
                .map_or(&[][..], |seen| &seen.goods),
        };
        total_amount(goods.iter().copied(), resource)
    }

    /// A variable of the candidate. Of another side's squads and teams, a unit knows only the
    /// starting values.
    fn variable(&self, candidate: &Candidate, var: VarId) -> f64 {
        let world = self.world;
        let thing = candidate.aim.thing;
        let Some(team) = candidate.team else {
            return self.beliefs.rules.variable(var).start.into();
        };
        let squad = thing
            .unit()
            .and_then(|id| world.unit_summaries.of(id).squad);
        let holder_context = HolderContext {
            holder: Holder::Thing(thing),
            team,
            kind: candidate.kind.unit,
            squad,
        };
        if self.is_state_known(candidate) {
            return world.holder_states.value(holder_context, var, world.config);
        }
        let seen = self
            .beliefs
            .team
            .knowledge
            .last_known_states
            .get(&thing)
            .and_then(|seen| amount_of(&seen.values, var));
        seen.unwrap_or_else(|| holder_context.initial_value(var, world.config))
    }
}
