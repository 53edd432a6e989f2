//! The measures of a candidate that only a unit can take.

use bevy_app::App;
use bevy_math::FloatOrd;
use ironwill_mind::Description;
use ironwill_rules::{Minds, UnitId};

use crate::state::AddMeasure;
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddQueryPart, Candidate, Senses, costly_from};

pub(super) fn plugin(app: &mut App) {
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
        "How many friends have plans that lead to the candidate. If the unit's own plan does \
         too, only nearer ones count, so that just one of two gives way.",
        "units",
        0.0..=4.0,
    ));
    add(app, "wait", |_, it| it.aim.wait).about(Description::new(
        "How long the unit expects to queue at the candidate.",
        "seconds",
        0.0..=10.0,
    ));
    add(app, "queue", |unit, it| {
        it.aim.wait * unit.search.senses.body.speed(unit.search.senses.kind)
    })
    .about(Description::new(
        "How far the unit could walk in the time that it expects to queue at the \
         candidate.",
        "cells",
        0.0..=30.0,
    ));
    add(app, "workable", |unit, it| {
        (unit.search.is_workable(&it.aim) && !unit.search.is_spoken_for(&it.aim)).into()
    })
    .about(Description::flag(
        "Whether the unit can reach the candidate, has not just failed there, knows of no \
         enemy near it that it would flee from, and would not find it emptied by friends.",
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
