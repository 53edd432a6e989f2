//! Gauges: the measures that a unit senses of itself and its surroundings.

use bevy_app::App;
use bevy_ecs::prelude::Resource;
use bevy_math::FloatOrd;
use ironwill_mind::Description;
use ironwill_rules::{NamedEntries, Registry, UnitId};
use smallvec::SmallVec;

use super::sight::MAX_TRACKED;
use super::{AddSensor, Senses};
use crate::state::{
    AddMeasure, Blackboard, Body, Contact, FAR, Gun, SpatialIndex, Unit, total_amount,
};

pub(super) fn plugin(app: &mut App) {
    app.add_gauge("health", |senses, _| senses.body.health)
        .about(Description::share(
            "The share of its full health that the unit has left.",
        ))
        .add_gauge("felt_health", |senses, board| {
            senses.body.health / board.base_wariness(senses.team)
        })
        .about(Description::new(
            "The unit's health divided by the sum of one half and its caution, so that a \
             cautious unit feels more hurt than it is.",
            "",
            0.0..=2.0,
        ))
        .add_gauge("load", |senses, _| {
            total_amount(
                senses
                    .world
                    .holder_states
                    .carried(senses.unit.id, senses.body.load),
                None,
            ) as f32
        })
        .about(Description::new(
            "How much the unit carries, of all resources together.",
            "pieces",
            0.0..=10.0,
        ))
        .add_gauge("security", |senses, _| senses.team.security)
        .about(Description::share(
            "How safe the team feels, which falls from 1 as enemies come near and as it takes \
             damage.",
        ))
        .add_gauge("caution", |senses, board| board.caution(senses.team))
        .about(Description::share(
            "How cautious the unit is, by its own setting or else by its team's.",
        ))
        .add_gauge("need", |senses, _| senses.team.greatest_need())
        .about(Description::share(
            "The greatest share that the team lacks of any resource that it wants.",
        ))
        .add_gauge("ammo", ammo)
        .about(Description::share(
            "The share of a full clip that is left in the gun that the unit holds, or 0 if it \
             has no gun.",
        ))
        .add_gauge("spare_clips", |senses, _| {
            senses
                .arms
                .gun()
                .map_or(0.0, |gun| gun.spare.map_or(FAR, f32::from))
        })
        .about(Description::new(
            "How many spare clips the unit has for the gun that it holds, or 1000 if they \
             never run out.",
            "clips",
            0.0..=6.0,
        ))
        .add_gauge("other_ammo", other_ammo)
        .about(Description::flag(
            "Whether the unit has a gun that it is not holding, and that is loaded or can be \
             reloaded.",
        ))
        .add_gauge("sidearm", |senses, _| (senses.arms.held > 0).into())
        .about(Description::flag(
            "Whether the unit is holding its second gun.",
        ))
        .add_gauge("reserve", |senses, _| senses.arms.reserve(senses.rules))
        .about(Description::share(
            "The share of its main gun's spare clips that the unit has left, or 1 if they \
             never run out or it has no gun.",
        ))
        .add_gauge("grenades", |senses, _| senses.arms.grenades.into())
        .about(Description::new(
            "How many grenades the unit has left.",
            "grenades",
            0.0..=3.0,
        ))
        .add_gauge("in_cover", in_cover)
        .about(Description::flag(
            "Whether the unit stands in cover from the nearest armed enemy that it knows of \
             within 14 cells.",
        ))
        .add_gauge("suppression", |senses, _| senses.body.suppression)
        .about(Description::share(
            "How badly enemy fire has shaken the unit, which spoils its aim until it wears \
             off.",
        ))
        .add_gauge("since_hit", |senses, board| {
            board
                .wounds
                .last_hit
                .map_or(FAR, |hit| senses.now.since(hit))
        })
        .about(Description::new(
            "How long ago the unit was last hit, or 1000 if it never has been.",
            "seconds",
            0.0..=30.0,
        ))
        .add_gauge("enemies", |senses, board| {
            threats(senses, board).count() as f32
        })
        .about(Description::new(
            "How many armed enemies the unit knows of within 14 cells.",
            "enemies",
            0.0..=8.0,
        ))
        .add_gauge("allies", |senses, _| {
            allies(senses.world.spatial_index, senses.unit, senses.body)
                .take(MAX_COUNTED_ALLIES)
                .count() as f32
        })
        .about(Description::new(
            "How many other armed friendly units are within 8 cells of the unit.",
            "units",
            0.0..=8.0,
        ))
        .add_gauge("route", |senses, _| senses.unit.route.len() as f32)
        .about(Description::new(
            "How many points the unit's route has.",
            "points",
            0.0..=8.0,
        ))
        .add_gauge("ordered", |_, board| board.order().is_some().into())
        .about(Description::flag(
            "Whether the unit has an order to carry out.",
        ))
        .add_gauge("forced", |senses, board| {
            board
                .order()
                .is_some_and(|order| order.forced || !senses.unit.ai)
                .into()
        })
        .about(Description::flag(
            "Whether the unit has an order that is forced, as every order is while its AI is \
             switched off.",
        ))
        .add_gauge("time", |senses, _| senses.now.seconds() as f32)
        .about(Description::new(
            "How long the game has been running.",
            "seconds",
            0.0..=900.0,
        ));
    app.add_measure("pinned", |view| {
        view.unit().is_some_and(|(_, body)| body.is_pinned()).into()
    })
    .about(Description::flag(
        "Whether suppressing fire is keeping the unit ducked behind its cover.",
    ))
    .add_measure("crossfire", |view| {
        view.unit()
            .is_some_and(|(_, body)| body.is_in_crossfire())
            .into()
    })
    .about(Description::flag(
        "Whether the unit is under fire from two directions, so that shots do it more \
         harm.",
    ))
    .add_measure("can_strike", |view| {
        let can_strike = |(unit, _): (&Unit, _)| view.rules.kind(unit.kind).melee.is_some();
        view.unit().is_some_and(can_strike).into()
    })
    .about(Description::flag(
        "Whether the unit has a `melee` weapon to strike with.",
    ))
    .yields();

    // Counting a crowd is slow, so these two gauges stop at a few. The full count is made only when
    // a rule reads it.
    let [of_enemies, of_allies] = ["enemies", "allies"]
        .map(|name| Registry::of(app).gauges.position(name).unwrap_or_default());
    app.add_measure("enemies", move |view| match view.board.contacts().len() {
        ..MAX_TRACKED => view.board.readings.gauge(of_enemies),
        _ => view
            .known_enemies(THREAT_RADIUS)
            .iter()
            .filter(|contact| {
                view.unit()
                    .is_some_and(|(_, body)| is_threat(contact, body))
            })
            .count() as f32,
    });
    app.add_measure("allies", move |view| {
        match view.board.readings.gauge(of_allies) {
            few if few < MAX_COUNTED_ALLIES as f32 => few,
            _ => view.unit().map_or(0, |(unit, body)| {
                allies(view.spatial_index, unit, body).count()
            }) as f32,
        }
    });
}

/// Cells within which friends count for the gauge `allies`.
const ALLY_RADIUS: f32 = 8.0;
/// Cells within which armed enemies count for the gauge `enemies`.
const THREAT_RADIUS: f32 = 14.0;
const MAX_COUNTED_ALLIES: usize = 8;

#[derive(Resource, Default)]
pub(super) struct Gauges(pub NamedEntries<fn(&Senses, &Blackboard) -> f32>);

impl Gauges {
    pub fn read(&self, senses: &Senses, board: &mut Blackboard) {
        let mut values = SmallVec::from_elem(0.0, self.0.names().count());
        for (value, (_, read)) in values.iter_mut().zip(self.0.iter()) {
            *value = read(senses, board);
        }
        let must_stay = board
            .order()
            .is_some_and(|order| senses.rules.order(order.id).stays);
        board.readings.set_gauges(values, must_stay);
    }
}

fn ammo(senses: &Senses, _: &Blackboard) -> f32 {
    let clip = |gun: &Gun| senses.rules.weapon(gun.weapon).clip;
    senses
        .arms
        .gun()
        .map_or(0.0, |gun| f32::from(gun.rounds) / f32::from(clip(gun)))
}

fn other_ammo(senses: &Senses, _: &Blackboard) -> f32 {
    let other = senses
        .arms
        .guns
        .iter()
        .enumerate()
        .find(|(index, _)| *index != senses.arms.held);
    other
        .is_some_and(|(_, gun)| gun.rounds > 0 || gun.can_reload())
        .into()
}

fn is_threat(contact: &Contact, body: &Body) -> bool {
    contact.is_armed() && contact.place.distance(body.at) < THREAT_RADIUS
}

fn threats<'a>(senses: &'a Senses, board: &'a Blackboard) -> impl Iterator<Item = &'a Contact> {
    board
        .contacts()
        .iter()
        .filter(|contact| is_threat(contact, senses.body))
}

fn in_cover(senses: &Senses, board: &Blackboard) -> f32 {
    let map = senses.world.map();
    let at = senses.body.at;
    if !map.is_spot(at) {
        return 0.0;
    }
    let nearest = threats(senses, board).min_by_key(|contact| FloatOrd(contact.place.distance(at)));
    nearest
        .is_some_and(|threat| map.has_cover_from(at, threat.place.centre))
        .into()
}

fn allies(spatial_index: &SpatialIndex, unit: &Unit, body: &Body) -> impl Iterator<Item = UnitId> {
    let near = spatial_index.friends(unit.team, body.at, ALLY_RADIUS);
    near.filter(|(id, friend)| *id != unit.id && friend.threat > 0.0)
        .map(|(id, _)| id)
}
