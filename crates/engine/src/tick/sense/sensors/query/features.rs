//! Reads the measures of a candidate. `docs/language.md` describes each.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_mind::query::Querier;
use ironwill_mind::{Description, Id};
use ironwill_rules::{Holder, MeasureFamily, Minds, ResourceId, Thing, UnitId, VarId, amount_of};

use super::Candidate;
use crate::state::{AddMeasure, Aim, FAR, HolderContext, total_amount};
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddQueryPart, QueryRun, Senses, add_feature, costly_from};

pub(super) fn plugin(app: &mut App) {
    of_place(app);
    of_thing(app);
    of_units(app);
}

fn add<'a>(
    app: &'a mut App,
    name: &'static str,
    read: impl Fn(&QueryRun, &Candidate) -> f32 + Send + Sync + 'static,
) -> &'a mut App {
    app.add_candidate_measure(Minds::ALL, name, read)
}

/// The measures of where a candidate is.
fn of_place(app: &mut App) {
    add(app, "distance", |run, it| run.distance(run.at, it)).about(Description::new(
        "How far the edge of the candidate is in a straight line.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "detour", |run, it| run.detour(it).unwrap_or(FAR)).about(Description::new(
        "How much longer the walk to the candidate is than the straight line, or 1000 if \
         there is no way to it.",
        "cells",
        0.0..=20.0,
    ));
    costly_from(app, |_, _, _| 0.0);
    add(app, "walk", |run, it| run.walk(it)).about(Description::new(
        "How far the candidate is on foot, or 1000 if there is no way to it.",
        "cells",
        0.0..=60.0,
    ));
    costly_from(app, |run, _, it| {
        run.distance(run.origin(), it).min(FAR) - MAX_TIE_BREAK
    });
    add(app, "steps", |run, it| {
        it.steps.map_or_else(
            || (it.aim.place.centre - run.at).abs().max_element().round(),
            |steps| steps as f32,
        )
    })
    .about(Description::new(
        "How many moves from cell to cell away the candidate is, with a diagonal move \
         counted as one.",
        "steps",
        0.0..=15.0,
    ));
    add(app, "reachable", |run, it| {
        run.can_reach(it.aim.place).into()
    })
    .about(Description::flag(
        "Whether there is a way to walk to the candidate.",
    ));
    add_feature(
        app,
        Minds::ALL,
        "from.{}",
        MeasureFamily::Targets,
        |run, feature, it| {
            let other = run.beliefs.aim(feature.subject());
            other.map_or(FAR, |other| {
                other
                    .place
                    .distance(it.aim.place.nearest(other.place.centre))
            })
        },
    )
    .about(Description::new(
        "How far the candidate is from the target in a straight line, or 1000 while the \
         target is unknown.",
        "cells",
        0.0..=30.0,
    ));
    add_feature(
        app,
        Minds::ALL,
        "walk_from.{}",
        MeasureFamily::Targets,
        |run, feature, it| {
            run.beliefs.aim(feature.subject()).map_or(FAR, |other| {
                let from = other.place.centre;
                run.distance(from, it)
                    + run
                        .beliefs
                        .ground
                        .detour(run.world.map(), from, it.aim.place)
                        .unwrap_or(FAR)
            })
        },
    )
    .about(Description::new(
        "How far the candidate is from the target on foot, or at least 1000 while the \
         target is unknown or there is no way between them.",
        "cells",
        0.0..=60.0,
    ));
    costly_from(app, |run, feature, it| {
        run.beliefs
            .aim(feature.subject())
            .map_or(FAR, |other| run.distance(other.place.centre, it))
    });
    add(app, "visible", |run, it| run.is_visible(it).into())
        .about(Description::flag("Whether the candidate is in view now."));
    add(app, "in_range", |run, it| run.is_in_range(it).into()).about(Description::flag(
        "Whether an enemy candidate can be fired on now, or for any other candidate, \
         whether the unit could fire on a nearby enemy from there.",
    ));
    add(app, "sheltered", |run, it| run.is_sheltered(it).into()).about(Description::flag(
        "Whether an enemy candidate is behind cover, or for any other candidate, whether \
         it would give the unit cover from most of the nearest enemies.",
    ));
    add(app, "in_sight", |run, it| {
        run.world
            .map()
            .has_line_of_sight(run.at, it.aim.place.centre)
            .into()
    })
    .about(Description::flag(
        "Whether no wall blocks the line to the candidate, however far off it is and in \
         whatever direction.",
    ));
    add(app, "unseen", |run, it| {
        run.beliefs.team.knowledge.is_unseen(it.cell()).into()
    })
    .about(Description::flag(
        "Whether the team has never seen the cell that the candidate is in.",
    ));
}

/// The measures of what a candidate is.
fn of_thing(app: &mut App) {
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
        "A random number for the candidate, which follows from the game's seed and is \
         drawn again when the query next looks.",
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
        "How much the candidate is believed to carry or hold, of all resources together.",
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

/// The measures that only a unit can take.
fn of_units(app: &mut App) {
    fn add<'a>(
        app: &'a mut App,
        name: &'static str,
        read: impl Fn(&Surroundings, &Candidate) -> f32 + Send + Sync + 'static,
    ) -> &'a mut App {
        app.add_candidate_measure(Minds::UNITS, name, move |run, it| {
            run.unit.map_or(0.0, |unit| read(unit, it))
        })
    }
    add(app, "ahead", |unit, it| {
        (it.aim.place.centre - unit.search.at)
            .normalize_or_zero()
            .dot(unit.search.senses.body.facing)
    })
    .about(Description::new(
        "How squarely the candidate lies in front of the unit, from 1 for straight ahead \
         to -1 for straight behind.",
        "",
        -1.0..=1.0,
    ));
    add(app, "from_store", |unit, it| {
        it.aim.place.centre.distance(unit.store())
    })
    .about(Description::new(
        "How far the candidate is from the store that is nearest to the unit, or from the \
         unit itself if there is no store.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "claims", |unit, it| {
        claims(unit.search.senses, it) as f32
    })
    .about(Description::new(
        "How many friends have plans that lead to the candidate, counting only nearer \
         ones if the unit's own plan does too.",
        "units",
        0.0..=4.0,
    ));
    add(app, "wait", |_, it| it.aim.wait).about(Description::new(
        "How long the unit expects to queue at the candidate.",
        "seconds",
        0.0..=10.0,
    ));
    add(app, "queue", |unit, it| {
        it.aim.wait * unit.search.senses.kind.speed
    })
    .about(Description::new(
        "How far the unit could walk in the time that it expects to queue at the \
         candidate.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "workable", |unit, it| {
        unit.search.is_workable(&it.aim).into()
    })
    .about(Description::flag(
        "Whether the unit can reach the candidate, has not just failed there, and knows \
         of no enemy near it that it would flee from.",
    ));
    costly_from(app, |_, _, _| 0.0);
    add(app, "free", |unit, it| {
        unit.search.is_free(it.cell()).into()
    })
    .about(Description::flag(
        "Whether the unit can walk to the candidate's cell, has not just failed there, \
         and knows of nobody who stands on it.",
    ));
    costly_from(app, |_, _, _| 0.0);
    add(app, "safe", |unit, it| {
        unit.search.is_safe(it.cell()).into()
    })
    .about(Description::flag(
        "Whether the candidate's cell is free, has no live grenade near it, and would not \
         lead the unit into fire that it cannot answer.",
    ));
    costly_from(app, |_, _, _| 0.0);
    add(app, "exposure", |unit, it| {
        unit.exposure(it.aim.place.centre) as f32
    })
    .about(Description::new(
        "How many of the armed enemies that the unit knows of can fire on the candidate.",
        "enemies",
        0.0..=5.0,
    ));
    costly_from(app, |_, _, _| 0.0);
    add(app, "margin", |unit, it| unit.margin(it.aim.place.centre)).about(Description::new(
        "How deep the candidate lies inside the distance that the unit wants to keep from \
         an enemy, as a negative number, or 0 if it is clear of them all.",
        "cells",
        -15.0..=0.0,
    ));
    add(app, "hidden", |unit, it| {
        unit.is_hidden(it.aim.place.centre).into()
    })
    .about(Description::flag(
        "Whether no enemy that the unit keeps away from threatens the candidate, which is \
         never so of the place where the unit has just been hit.",
    ));
    add(app, "way_on", |unit, it| unit.openness(it.cell())).about(Description::share(
        "How much room the unit would have to run on from the candidate, which is less in \
         a dead end and 0 while no enemy can chase it.",
    ));
    add(app, "territory", |unit, it| {
        unit.territory(it.aim.place.centre)
    })
    .about(Description::new(
        "The side of a square as large as the ground that the unit could reach from the \
         candidate before its nearest chaser, or 0 while no enemy can chase it.",
        "cells",
        0.0..=25.0,
    ));
}

/// More than breaking a tie can add to a distance within which enemies are fought.
const MAX_TIE_BREAK: f32 = 0.1;

/// How many friends have plans that lead to the candidate. If the unit's own plan does too, only
/// nearer friends count, so that of two who want one thing only one gives way.
fn claims(senses: &Senses, candidate: &Candidate) -> usize {
    let (world, own) = (senses.world, senses.unit.id);
    let claimants = world.unit_summaries.claimants(candidate.aim.thing);
    let precedence = |id: UnitId| {
        (
            FloatOrd(
                candidate
                    .aim
                    .place
                    .distance(world.spatial_index.unit(id).at),
            ),
            world.config.rank(id),
        )
    };
    let has_claim = claimants.clone().any(|id| id == own);
    let friends = claimants.filter(|&id| {
        id != own
            && world
                .spatial_index
                .are_allies(world.spatial_index.unit(id).team, senses.unit.team)
    });
    friends
        .filter(|&id| !has_claim || precedence(id) < precedence(own))
        .count()
}

impl QueryRun<'_> {
    /// The straight line to the candidate, with a tiny offset that breaks ties.
    #[inline]
    fn distance(&self, from: Vec2, candidate: &Candidate) -> f32 {
        let place = candidate.aim.place;
        place.distance(from) + self.beliefs.ground.tie_break.bias(place.centre - from)
    }

    #[inline]
    fn detour(&self, candidate: &Candidate) -> Option<f32> {
        *candidate.detour.get_or_init(|| {
            self.beliefs
                .ground
                .detour(self.world.map(), self.origin(), candidate.aim.place)
        })
    }

    fn walk(&self, candidate: &Candidate) -> f32 {
        // A foe's stored detour goes only as far as firing range, and is not measured while the foe
        // is far off.
        let path = || {
            self.beliefs
                .ground
                .path_length(self.world.map(), self.origin(), candidate.aim.place)
        };
        let with_detour =
            || Some(self.distance(self.origin(), candidate) + self.detour(candidate)?);
        self.query
            .generator
            .knows_detours
            .then(path)
            .flatten()
            .or_else(with_detour)
            .unwrap_or(FAR)
    }

    #[inline]
    fn is_visible(&self, Candidate { aim, .. }: &Candidate) -> bool {
        match self.query.generator.are_sighted {
            true => aim.visible,
            false => self
                .beliefs
                .sees(aim.place.nearest(self.at).lerp(aim.place.centre, 0.1)),
        }
    }

    #[inline]
    fn is_in_range(&self, candidate: &Candidate) -> bool {
        let unit = self.unit.filter(|_| !self.query.generator.are_sighted);
        unit.map_or(candidate.aim.in_range, |unit| {
            unit.has_shot_from(candidate.cell())
        })
    }

    #[inline]
    fn is_sheltered(&self, candidate: &Candidate) -> bool {
        let unit = self.unit.filter(|_| !self.query.generator.are_sighted);
        unit.map_or(candidate.aim.sheltered, |unit| {
            unit.shelters_from_most(candidate.cell())
        })
    }

    /// The candidate as a target, with what is seen of it.
    pub(super) fn sighting(&self, candidate: &Candidate) -> Aim {
        Aim {
            visible: self.is_visible(candidate),
            in_range: self.is_in_range(candidate),
            sheltered: self.is_sheltered(candidate),
            ..candidate.aim
        }
    }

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
    fn is_state_known(&self, candidate: &Candidate) -> bool {
        self.is_ours(candidate)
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
            Thing::Building(id) if self.is_ours(candidate) => {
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
