//! The measures that are computed from a blackboard when they are read.

use bevy_app::App;
use ironwill_mind::{ActionId, Description, GoalId, TargetId};
use ironwill_rules::{Minds, OrderId, ResourceId, TICK_SECONDS, UpgradeId, VarId};

use crate::state::{AddMeasure, Aim, BeliefsView, FAR, QueryStats, Slot, Substitute, total_amount};

pub(super) fn plugin(app: &mut App) {
    of_every_mind(app);
    of_units(app);
}

fn of_every_mind(app: &mut App) {
    app.add_measures_for(Minds::ALL, "{}.known", of_target(0.0, |_, _| 1.0))
        .about(Description::flag("Whether the target is known."))
        .add_measures_for(Minds::ALL, "{}.distance", of_target(FAR, distance))
        .about(Description::new(
            "How far the edge of the target is in a straight line, or 1000 while the target \
             is unknown.",
            "cells",
            0.0..=30.0,
        ))
        .add_measures_for(Minds::ALL, "{}.walk", of_target(FAR, walk))
        .about(Description::new(
            "How far the target is on foot, or 1000 while it is unknown or there is no way to \
             it. Each reading can take a search, so put it last among the factors.",
            "cells",
            0.0..=60.0,
        ))
        .add_measures_for(Minds::ALL, "{}.reachable", of_target(0.0, is_reachable))
        .about(Description::flag(
            "Whether the target is known and there is a way to walk to it.",
        ))
        .add_measures_for(
            Minds::ALL,
            "{}.age",
            of_target(FAR, |view, aim| view.now().since(aim.seen)),
        )
        .about(Description::new(
            "How long ago the target was last seen where it is believed to be, or 1000 while \
             it is unknown.",
            "seconds",
            0.0..=15.0,
        ))
        .yields()
        .add_measures_for(Minds::ALL, "{}.health", of_target(0.0, |_, aim| aim.health))
        .about(Description::share(
            "The share of its full health that the target is believed to have, which is 1 for \
             a mere place and 0 while the target is unknown.",
        ))
        .yields()
        .add_measures_for(Minds::ALL, "{}.count", |view, target| {
            tally(view, target).map_or(view.aim(target).is_some().into(), |tally| {
                tally.count as f32
            })
        })
        .about(Description::new(
            "How many candidates the target's query counted, or for a target that is not \
             counted, 1 while it is known.",
            "candidates",
            0.0..=10.0,
        ))
        .yields()
        .add_measures_for(Minds::ALL, "{}.value", |view, target| {
            tally(view, target).map_or(0.0, |tally| tally.value)
        })
        .about(Description::new(
            "The query's value formula for the target, summed over all the candidates that it \
             counted, or 0 while the target is unknown.",
            "",
            0.0..=100.0,
        ))
        .yields()
        .add_measures_for(
            Minds::ALL,
            "{}.claimed",
            of_target(0.0, |view, aim| view.claimed(aim.thing)),
        )
        .about(Description::new(
            "How much of the target others on the same side have reserved first, or 0 while \
             it is unknown.",
            "",
            0.0..=5.0,
        ))
        .yields()
        .add_measures_for(Minds::ALL, "{}", |view, var: VarId| {
            view.holder_states.value(view.holder(), var, view.level) as f32
        })
        .about(Description::plain("The present value of that variable."))
        .add_measures_for(Minds::ALL, "stock.{}", |view, resource: ResourceId| {
            view.team.stock(resource) as f32
        })
        .about(Description::new(
            "How much of that resource the team has in stock.",
            "pieces",
            0.0..=500.0,
        ))
        .yields()
        .add_measures_for(Minds::ALL, "upgrade.{}", |view, upgrade: UpgradeId| {
            view.team.has_upgrade(upgrade).into()
        })
        .about(Description::flag(
            "Whether that upgrade has taken effect for the team.",
        ))
        .yields();
}

fn of_units(app: &mut App) {
    app.add_measure("load_needed", |view| view.board.targets.load_needed.into())
        .about(Description::flag(
            "Whether the building site that the unit has chosen still lacks the resource that \
             it carries.",
        ))
        .add_measure("cornered", |view| view.board.targets.cornered.into())
        .about(Description::flag(
            "Whether the best place that the unit can flee to is no safer than where it \
             stands.",
        ))
        .add_measure("must_stay", |view| view.board.readings.must_stay.into())
        .about(Description::flag(
            "Whether the unit's order tells it to stay put, as one to hold or to take cover \
             does.",
        ))
        .add_measures("order.{}", |view, id: OrderId| {
            view.board
                .order()
                .is_some_and(|order| order.id == id)
                .into()
        })
        .about(Description::flag(
            "Whether the unit's current order is of that kind: move, attack_move, attack, \
             fire_at, harvest, take_cover, hold, flank or build.",
        ))
        .add_measures(
            "{}.felt_distance",
            of_target(FAR, |view, aim| {
                distance(view, aim) / view.board.base_wariness(view.team)
            }),
        )
        .about(Description::new(
            "The distance to the target divided by the sum of one half and the unit's \
             caution, so that a cautious unit feels it nearer, or 1000 while the target is \
             unknown.",
            "cells",
            0.0..=30.0,
        ))
        .add_measures("{}.clearance", of_target(FAR, clearance))
        .about(Description::new(
            "How far the unit feels itself to be outside the range at which the target is a \
             danger, which is negative inside that range and 1000 while the target is \
             unknown.",
            "cells",
            -10.0..=20.0,
        ))
        .add_measures("{}.recency", recency)
        .about(Description::share(
            "How lately the target was known, which is 1 while it is and falls to 0 over the \
             two seconds after it is lost.",
        ))
        .add_measures("{}.visible", of_target(0.0, |_, aim| aim.visible.into()))
        .about(Description::flag(
            "Whether the unit sees the target now, which stays 0 if the target's sensor does \
             not report it.",
        ))
        .add_measures("{}.in_range", of_target(0.0, |_, aim| aim.in_range.into()))
        .about(Description::flag(
            "Whether the unit can fire on the target from where it stands, or for a target \
             that is a place, on a nearby enemy from there.",
        ))
        .add_measures(
            "{}.sheltered",
            of_target(0.0, |_, aim| aim.sheltered.into()),
        )
        .about(Description::flag(
            "Whether the target has cover against the unit, or for a target that is a place, \
             whether it gives cover from most of the nearest enemies.",
        ))
        .add_measures("{}.still", of_target(0.0, |_, aim| aim.still))
        .about(Description::new(
            "How long the target, if it is an enemy, has been seen to stay in one place.",
            "seconds",
            0.0..=10.0,
        ))
        .add_measures("{}.wait", of_target(0.0, |_, aim| aim.wait))
        .about(Description::new(
            "How long the unit expects to queue at the target, or 0 while the target is \
             unknown.",
            "seconds",
            0.0..=10.0,
        ))
        .add_measures(
            "{}.need",
            of_target(0.0, |view, aim| {
                aim.resource.map_or(0.0, |id| view.team.need(id))
            }),
        )
        .about(Description::share(
            "The share that the team lacks of the resource that would be gathered at the \
             target, or 0 if there is none.",
        ))
        .add_measure("pack_room", pack_room)
        .about(Description::new(
            "How much more the unit can carry, or 1000 if its kind has no limit.",
            "pieces",
            0.0..=10.0,
        ))
        .add_measures("since.{}", since)
        .about(Description::new(
            "How long ago the unit last finished that action, or 1000 if it never has.",
            "seconds",
            0.0..=60.0,
        ))
        .add_measures("carrying.{}", |view, resource| {
            carried(view, Some(resource)) as f32
        })
        .about(Description::new(
            "How much of that resource the unit carries.",
            "pieces",
            0.0..=10.0,
        ))
        .add_measures("need.{}", |view, resource: ResourceId| {
            view.team.need(resource)
        })
        .about(Description::share(
            "The share that the team lacks of the amount that it wants of that resource.",
        ))
        .add_measures("has.{}", |view, goal: GoalId| {
            view.board.goals().contains(goal).into()
        })
        .about(Description::flag(
            "Whether that goal is one of those that the unit can choose from.",
        ));
}

/// A measure of a target. Its value is `unknown` while there is no target.
fn of_target(
    unknown: f32,
    read: impl Fn(&BeliefsView, &Aim) -> f32,
) -> impl Fn(&BeliefsView, TargetId) -> f32 {
    move |view, target| view.aim(target).map_or(unknown, |aim| read(view, aim))
}

fn distance(view: &BeliefsView, aim: &Aim) -> f32 {
    aim.place.distance(view.at())
}

fn recency(view: &BeliefsView, target: TargetId) -> f32 {
    const FADE_SECONDS: f32 = 2.0;
    match view.board.targets.slot(target) {
        Slot { aim: Some(_), .. } => 1.0,
        Slot { lost, .. } => (1.0 - f32::from(lost.max(1)) * TICK_SECONDS / FADE_SECONDS).max(0.0),
    }
}

fn clearance(view: &BeliefsView, aim: &Aim) -> f32 {
    distance(view, aim) / view.board.wariness(view.team) - aim.danger_radius
}

fn walk(view: &BeliefsView, aim: &Aim) -> f32 {
    view.ground
        .path_length(&view.level.map, view.origin(), aim.place)
        .unwrap_or(FAR)
}

fn is_reachable(view: &BeliefsView, aim: &Aim) -> f32 {
    view.ground
        .can_reach(
            view.ground.nearest_standable(view.origin()),
            view.ground.standable_goal(aim.place),
        )
        .into()
}

fn tally(view: &BeliefsView, target: TargetId) -> Option<QueryStats> {
    match view
        .substitute
        .filter(|substitute| substitute.target == target)
    {
        Some(Substitute { value, .. }) => Some(QueryStats { count: 1, value }),
        None => view
            .aim(target)
            .and(view.board.rule_memory.query_stats(target)),
    }
}

fn since(view: &BeliefsView, action: ActionId) -> f32 {
    view.board
        .rule_memory
        .last_done(action)
        .map_or(FAR, |done| view.board.readings.sensed.since(done))
}

fn carried(view: &BeliefsView, resource: Option<ResourceId>) -> u32 {
    view.unit().map_or(0, |(unit, body)| {
        total_amount(view.holder_states.carried(unit.id, body.load), resource)
    })
}

fn pack_room(view: &BeliefsView) -> f32 {
    let capacity = view
        .unit()
        .and_then(|(unit, _)| view.rules.kind(unit.kind).carries);
    capacity.map_or(FAR, |capacity| {
        capacity.saturating_sub(carried(view, None)) as f32
    })
}
