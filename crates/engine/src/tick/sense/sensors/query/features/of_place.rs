//! The measures of where a candidate is.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_mind::Description;
use ironwill_rules::{MeasureFamily, Minds};

use super::add;
use crate::state::{AddMeasure, Aim, FAR};
use crate::tick::sense::{Candidate, QueryRun, add_feature, costly_from};

/// More than breaking a tie can add to a distance within which enemies are fought.
const MAX_TIE_BREAK: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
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
        "How far the candidate is from the target on foot. It is 1000 more than the straight \
         line if there is no way between them, and at least 1000 while the target is unknown.",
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
    pub(in crate::tick::sense::sensors::query) fn sighting(&self, candidate: &Candidate) -> Aim {
        Aim {
            visible: self.is_visible(candidate),
            in_range: self.is_in_range(candidate),
            sheltered: self.is_sheltered(candidate),
            ..candidate.aim
        }
    }
}
