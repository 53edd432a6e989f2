//! A commander's measures.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_level::{Building, Deposit};
use ironwill_mind::{Description, Id};
use ironwill_rules::{BuildingKindId, KindId, Minds, Subject, Tag};

use super::senses::{CommanderSenses, NEAR_RADIUS};
use crate::state::{AddMeasure, BeliefsView, FAR, IndexedUnit, Member};

pub(super) fn plugin(app: &mut App) {
    add(app, "army", army).about(Description::new(
        "The strength of the commander's army, which is the sum of each fighter's threat \
         times its health, the scout left out.",
        "",
        0.0..=30.0,
    ));
    add(app, "enemy_army", enemy_army).about(Description::new(
        "The strength, at full health, of the armed enemy units that were seen in the last 90 \
         seconds and not seen to die.",
        "",
        0.0..=30.0,
    ));
    add(app, "odds", |senses| {
        army(senses) / enemy_army(senses).max(1.0)
    })
    .about(Description::new(
        "The strength of the commander's army divided by that of the enemy's army as it \
         was lately seen, which counts as at least 1.",
        "",
        0.0..=3.0,
    ));
    add(app, "field_odds", field_odds).about(Description::new(
        "The army's strength divided by the enemy's, towers included, counting only what \
         is within 15 cells of the middle of the army, up to 1000.",
        "",
        0.0..=3.0,
    ));
    add(app, "intruders", |senses| {
        senses.intruders().map(|contact| contact.strength()).sum()
    })
    .about(Description::new(
        "The strength (threat times health) of the enemy towers and just seen fighters \
         within 15 cells of one of the team's buildings.",
        "",
        0.0..=10.0,
    ));
    add(app, "gathered", gathered).about(Description::share(
        "The share of the army's fighters with no task who are within 9 cells of the \
         army's post, or 0 while it has no post.",
    ));
    add(app, "recruits", recruits).about(Description::new(
        "How many of the army's fighters with no task have not been sent to the army's \
         post.",
        "units",
        0.0..=10.0,
    ));
    add(app, "scouting", |senses| {
        senses.memory.scout.is_some().into()
    })
    .about(Description::flag("Whether the commander has a scout out."));
    add(app, "room", spare_room).about(Description::new(
        "How many more units the team's finished buildings have room for, with those in \
         training counted as there already.",
        "units",
        0.0..=20.0,
    ));
    add(app, "sites", |senses| {
        senses
            .buildings()
            .filter(|building| !building.is_built())
            .count() as f32
    })
    .about(Description::new(
        "How many of the team's buildings are unfinished.",
        "buildings",
        0.0..=3.0,
    ));
    add(app, "queue", shortest_queue).about(Description::new(
        "How many units wait in the team's shortest training queue, or 1000 if it has no \
         finished building that trains any.",
        "units",
        0.0..=5.0,
    ));
    add(app, "lode", lode).about(Description::new(
        "How much is left near the team's bases of whichever wanted resource is scarcest \
         there, or 1000 if it wants none.",
        "pieces",
        0.0..=1000.0,
    ));
    add(app, "fighters", |senses| senses.army().count() as f32).about(Description::new(
        "How many units the commander's army has, the scout left out.",
        "units",
        0.0..=30.0,
    ));
    add(app, "mobilised", is_mobilised).about(Description::flag(
        "Whether the commander has called up its workers to fight, and every one of them \
         has joined.",
    ));
    add(app, "stalled", |senses| {
        senses
            .memory
            .last_trained
            .map_or(0.0, |then| senses.world.now.since(then))
    })
    .about(Description::new(
        "How long it is since the team last had a unit in training.",
        "seconds",
        0.0..=120.0,
    ));
    add(app, "reserve", |senses| {
        senses.reserve().map(strength).sum()
    })
    .about(Description::new(
        "The strength (threat times health) of the army's fighters who have no task.",
        "",
        0.0..=30.0,
    ));
    add(app, "whim", whim).about(Description::share(
        "A random number from 0 to 1 that follows from the game's seed, and stays the same for \
         this commander all through the game.",
    ));
    add_of_target(app, "{}.from_task", FAR, |senses, place| {
        senses
            .team
            .tasks()
            .iter()
            .map(|task| task.at.centre().distance(place))
            .fold(FAR, f32::min)
    })
    .about(Description::new(
        "How far the target is from the team's nearest open task, or 1000 while the \
         target is unknown or no task is open.",
        "cells",
        0.0..=60.0,
    ));
    add_of_target(app, "{}.from_post", FAR, |senses, place| {
        senses
            .memory
            .post
            .map_or(FAR, |post| place.distance(post.centre()))
    })
    .about(Description::new(
        "How far the target is from the army's post, or 1000 while the target is unknown \
         or the army has no post.",
        "cells",
        0.0..=60.0,
    ));
    add_of_target(app, "{}.threat", 0.0, |senses, place| {
        senses.influence(place).threat
    })
    .about(Description::new(
        "The strength of the enemy fighters and towers seen within 18 cells of the \
         target, where nearer and fresher sightings count for more, or 0 while the target \
         is unknown.",
        "",
        0.0..=10.0,
    ));
    add_of_target(app, "{}.prey", 0.0, |senses, place| {
        senses.influence(place).prey
    })
    .about(Description::new(
        "How many enemy workers have been seen within 18 cells of the target, where \
         nearer and fresher sightings count for more, or 0 while the target is unknown.",
        "workers",
        0.0..=10.0,
    ));
    add_each(app, "tasks.{}", |senses, kind| {
        senses.tasks(kind).count() as f32
    })
    .about(Description::new(
        "How many tasks of that kind the team has open.",
        "tasks",
        0.0..=3.0,
    ));
    add_each(app, "crew.{}", |senses, kind| {
        senses.tasks(kind).map(|task| task.has).sum()
    })
    .about(Description::new(
        "The strength (threat times health) of all the fighters who are on tasks of that \
         kind.",
        "",
        0.0..=20.0,
    ));
    add_each(app, "own.{}", |senses, kind: KindId| {
        senses.kinds().filter(|&own| own == kind).count() as f32
    })
    .about(Description::new(
        "How many units of that kind the team has, with those in training.",
        "units",
        0.0..=20.0,
    ));
    add_each(app, "share.{}", share_of_army).about(Description::share(
        "The share of the team's fighters that are of that kind, with those in training.",
    ));
    add_each(app, "enemy.{}", |senses, kind: KindId| {
        share(sighted(senses).map(|enemy| enemy.kind == kind))
    })
    .about(Description::share(
        "The share of that kind among the armed enemy units that were seen in the last 90 \
         seconds and not seen to die.",
    ));
    add_each(app, "afford.{}", |senses, kind| {
        senses.team.can_afford(&senses.rules.kind(kind).cost).into()
    })
    .about(Description::flag(
        "Whether the team has the stock to pay for a unit of that kind.",
    ));
    add_each(app, "own.{}", |senses, kind: BuildingKindId| {
        senses.buildings().filter(|own| own.kind == kind).count() as f32
    })
    .about(Description::new(
        "How many buildings of that kind the team has, with unfinished ones.",
        "buildings",
        0.0..=6.0,
    ));
    add_each(app, "afford.{}", |senses, upgrade| {
        senses
            .team
            .can_afford(&senses.rules.upgrade(upgrade).cost)
            .into()
    })
    .about(Description::flag(
        "Whether the team has the stock to pay for that upgrade.",
    ));
    add_each(app, "bought.{}", |senses, upgrade| {
        senses.team.ticks_until_upgrade(upgrade).is_some().into()
    })
    .about(Description::flag(
        "Whether the team has paid for that upgrade, even if it has not taken effect yet.",
    ));
    add_each(app, "want.{}", |senses, resource| {
        senses.team.want(resource).unwrap_or(0) as f32
    })
    .about(Description::new(
        "How much of that resource the team wants to have in stock.",
        "pieces",
        0.0..=500.0,
    ));
}

fn read(view: &BeliefsView, read: impl FnOnce(&CommanderSenses) -> f32) -> f32 {
    view.group()
        .and_then(CommanderSenses::of)
        .map_or(0.0, |senses| read(&senses))
}

pub(super) fn add<'a>(
    app: &'a mut App,
    name: &'static str,
    of: fn(&CommanderSenses) -> f32,
) -> &'a mut App {
    app.add_measure_for(Minds::COMMANDERS, name, move |view| read(view, of))
}

pub(super) fn add_each<'a, S: Subject>(
    app: &'a mut App,
    name: &'static str,
    of: fn(&CommanderSenses, S) -> f32,
) -> &'a mut App {
    app.add_measures_for(Minds::COMMANDERS, name, move |view, subject| {
        read(view, |senses| of(senses, subject))
    })
}

/// Adds a measure of each target's place. Its value is `unknown` while there is no target.
fn add_of_target<'a>(
    app: &'a mut App,
    name: &'static str,
    unknown: f32,
    of: fn(&CommanderSenses, Vec2) -> f32,
) -> &'a mut App {
    app.add_measures_for(Minds::COMMANDERS, name, move |view, target| {
        view.aim(target).map_or(unknown, |aim| {
            read(view, |senses| of(senses, aim.place.centre))
        })
    })
}

/// Cells from the army's post within which a fighter counts as gathered.
const GATHERED_RADIUS: f32 = 9.0;

fn strength(soldier: &Member) -> f32 {
    soldier.kind.threat * soldier.body.health
}

fn army(senses: &CommanderSenses) -> f32 {
    senses.army().map(strength).sum()
}

/// The enemies that the commander remembers. Callers may read only what never changes: a unit's
/// kind and its threat.
fn sighted<'a>(senses: &'a CommanderSenses) -> impl Iterator<Item = &'a IndexedUnit> {
    senses
        .memory
        .sighted
        .iter()
        .map(|&(id, _)| senses.world.spatial_index.unit(id))
}

fn enemy_army(senses: &CommanderSenses) -> f32 {
    sighted(senses).map(|enemy| enemy.threat).sum()
}

fn field_odds(senses: &CommanderSenses) -> f32 {
    let at = senses.at;
    let ours: f32 = senses
        .army()
        .filter(|soldier| soldier.body.at.distance(at) < NEAR_RADIUS)
        .map(strength)
        .sum();
    let near = senses
        .threats()
        .filter(|contact| contact.place.distance(at) < NEAR_RADIUS);
    let theirs: f32 = near.map(|contact| contact.strength()).sum();
    (ours / theirs.max(0.001)).min(FAR)
}

fn gathered(senses: &CommanderSenses) -> f32 {
    let Some(post) = senses.memory.post else {
        return 0.0;
    };
    share(
        senses
            .reserve()
            .map(|soldier| soldier.body.at.distance(post.centre()) < GATHERED_RADIUS),
    )
}

fn recruits(senses: &CommanderSenses) -> f32 {
    senses
        .reserve()
        .filter(|soldier| soldier.unit.route.first().copied() != senses.memory.post)
        .count() as f32
}

fn spare_room(senses: &CommanderSenses) -> f32 {
    let built = senses.buildings().filter(|building| building.is_built());
    let room: f32 = built
        .map(|building| senses.rules.building(building.kind).room as f32)
        .sum();
    room - senses.kinds().count() as f32
}

fn shortest_queue(senses: &CommanderSenses) -> f32 {
    let trains = |building: &&Building| {
        building.is_built() && !senses.rules.building(building.kind).trains.is_empty()
    };
    senses
        .buildings()
        .filter(trains)
        .map(|building| building.queue.len() as f32)
        .fold(FAR, f32::min)
}

/// The amount left near the team's bases of the scarcest resource that it wants.
fn lode(senses: &CommanderSenses) -> f32 {
    let is_close = |deposit: &Deposit| senses.is_near_a_base(deposit.at.centre());
    let left = |resource| {
        let close = senses
            .wanted_deposits()
            .map(|(_, deposit)| deposit)
            .filter(|deposit| deposit.resource == resource && is_close(deposit));
        close.map(|deposit| deposit.amount as f32).sum::<f32>()
    };
    let wanted = senses.team.wants.iter().filter(|(_, amount)| *amount > 0);
    wanted
        .map(|&(resource, _)| left(resource))
        .reduce(f32::min)
        .unwrap_or(FAR)
}

/// A random number from 0 to 1 that stays the same all through a game.
fn whim(senses: &CommanderSenses) -> f32 {
    const SALT: u32 = 0x5768_696d;
    (senses
        .world
        .config
        .seeded_hash(SALT + senses.id.index() as u32)
        >> 8) as f32
        / (1 << 24) as f32
}

/// Workers that were trained after the mobilisation must be mobilised too.
fn is_mobilised(senses: &CommanderSenses) -> f32 {
    let fights = |soldier: &Member| {
        !soldier.kind.worker || senses.rules.any_tagged(soldier.board.goals(), Tag::Fights)
    };
    (senses.memory.mobilised && senses.soldiers.iter().all(fights)).into()
}

fn share_of_army(senses: &CommanderSenses, kind: KindId) -> f32 {
    share(
        senses
            .kinds()
            .filter(|&own| !senses.rules.kind(own).worker)
            .map(|own| own == kind),
    )
}

/// The share of `answers` that are true.
fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0.0, 0.0f32), |(yes, all), answer| {
        (yes + f32::from(answer), all + 1.0)
    });
    yes / all.max(1.0)
}
