//! A commander's measures. `docs/commanders.md` describes each.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_level::{Building, Deposit};
use ironwill_mind::Id;
use ironwill_rules::{BuildingKindId, KindId, Minds, Subject, Tag};

use super::senses::{CommanderSenses, NEAR_RADIUS};
use crate::Member;
use crate::state::{AddMeasure, BeliefsView, FAR, IndexedUnit};

pub(super) fn plugin(app: &mut App) {
    add(app, "army", army);
    add(app, "enemy_army", enemy_army);
    add(app, "odds", |senses| {
        army(senses) / enemy_army(senses).max(1.0)
    });
    add(app, "field_odds", field_odds);
    add(app, "intruders", |senses| {
        senses
            .intruders()
            .map(|contact| contact.threat * contact.health)
            .sum()
    });
    add(app, "gathered", gathered);
    add(app, "recruits", recruits);
    add(app, "scouting", |senses| {
        senses.memory.scout.is_some().into()
    });
    add(app, "room", spare_room);
    add(app, "sites", |senses| {
        senses
            .buildings()
            .filter(|building| !building.is_built())
            .count() as f32
    });
    add(app, "queue", shortest_queue);
    add(app, "lode", lode);
    add(app, "fighters", |senses| senses.army().count() as f32);
    add(app, "mobilised", is_mobilised);
    add(app, "stalled", |senses| {
        senses
            .memory
            .last_trained
            .map_or(0.0, |then| senses.world.now.since(then))
    });
    add(app, "reserve", |senses| {
        senses.reserve().map(strength).sum()
    });
    add(app, "whim", whim);
    add_of_target(app, "{}.from_task", FAR, |senses, place| {
        senses
            .team
            .tasks()
            .iter()
            .map(|task| task.at.centre().distance(place))
            .fold(FAR, f32::min)
    });
    add_of_target(app, "{}.from_post", FAR, |senses, place| {
        senses
            .memory
            .post
            .map_or(FAR, |post| place.distance(post.centre()))
    });
    add_of_target(app, "{}.threat", 0.0, |senses, place| {
        senses.influence(place).threat
    });
    add_of_target(app, "{}.prey", 0.0, |senses, place| {
        senses.influence(place).prey
    });
    add_each(app, "tasks.{}", |senses, kind| {
        senses.tasks(kind).count() as f32
    });
    add_each(app, "crew.{}", |senses, kind| {
        senses.tasks(kind).map(|task| task.has).sum()
    });
    add_each(app, "own.{}", |senses, kind: KindId| {
        senses.kinds().filter(|&own| own == kind).count() as f32
    });
    add_each(app, "share.{}", share_of_army);
    add_each(app, "enemy.{}", |senses, kind: KindId| {
        share(sighted(senses).map(|enemy| enemy.kind == kind))
    });
    add_each(app, "afford.{}", |senses, kind| {
        senses.team.can_afford(&senses.rules.kind(kind).cost).into()
    });
    add_each(app, "own.{}", |senses, kind: BuildingKindId| {
        senses.buildings().filter(|own| own.kind == kind).count() as f32
    });
    add_each(app, "afford.{}", |senses, upgrade| {
        senses
            .team
            .can_afford(&senses.rules.upgrade(upgrade).cost)
            .into()
    });
    add_each(app, "bought.{}", |senses, upgrade| {
        senses.team.ticks_until_upgrade(upgrade).is_some().into()
    });
    add_each(app, "want.{}", |senses, resource| {
        senses.team.want(resource).unwrap_or(0) as f32
    });
}

fn read(view: &BeliefsView, read: impl FnOnce(&CommanderSenses) -> f32) -> f32 {
    view.group()
        .and_then(CommanderSenses::of)
        .map_or(0.0, |senses| read(&senses))
}

fn add<'a>(app: &'a mut App, name: &'static str, of: fn(&CommanderSenses) -> f32) -> &'a mut App {
    app.add_measure_for(Minds::COMMANDERS, name, move |view| read(view, of))
}

fn add_each<'a, S: Subject>(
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
    let theirs: f32 = near.map(|contact| contact.threat * contact.health).sum();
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
