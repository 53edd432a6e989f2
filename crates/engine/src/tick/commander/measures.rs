//! A commander's measures. `docs/commanders.md` describes each.

use bevy_app::App;
use ironwill_level::{Building, Deposit};
use ironwill_map::Footprint;
use ironwill_mind::{Id, TargetId};
use ironwill_rules::{BuildingKindId, DerivedId, Holder, KindId, Tag, UpgradeId, VarId};

use super::Soldier;
use super::senses::{AddCommanderSensor, CommanderSenses, NEAR_RADIUS};
use crate::state::{FAR, HolderContext, IndexedUnit};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_measure("time", |senses| senses.world.now.seconds() as f32)
        .add_commander_measure("security", |senses| senses.team.security)
        .add_commander_measure("caution", |senses| senses.team.caution)
        .add_commander_measure("army", army)
        .add_commander_measure("enemy_army", enemy_army)
        .add_commander_measure("odds", |senses| army(senses) / enemy_army(senses).max(1.0))
        .add_commander_measure("field_odds", field_odds)
        .add_commander_measure("intruders", |senses| {
            senses
                .intruders()
                .map(|contact| contact.threat * contact.health)
                .sum()
        })
        .add_commander_measure("gathered", gathered)
        .add_commander_measure("recruits", recruits)
        .add_commander_measure("scouting", |senses| {
            senses.board.memory.scout.is_some().into()
        })
        .add_commander_measure("room", spare_room)
        .add_commander_measure("sites", |senses| {
            senses
                .buildings()
                .filter(|building| !building.is_built())
                .count() as f32
        })
        .add_commander_measure("queue", shortest_queue)
        .add_commander_measure("lode", lode)
        .add_commander_measure("fighters", |senses| senses.army().count() as f32)
        .add_commander_measure("mobilised", is_mobilised)
        .add_commander_measure("stalled", |senses| {
            senses
                .board
                .memory
                .last_trained
                .map_or(0.0, |grew| senses.world.now.since(grew))
        })
        .add_commander_measure("reserve", |senses| senses.reserve().map(strength).sum())
        .add_commander_measure("whim", whim)
        .add_commander_measures("tasks.{}", |senses, kind| senses.tasks(kind).count() as f32)
        .add_commander_measures("crew.{}", |senses, kind| {
            senses.tasks(kind).map(|task| task.has).sum()
        })
        .add_commander_measures("{}.from_task", from_task)
        .add_commander_measures("{}.known", |senses, target| {
            senses
                .board
                .group_beliefs
                .target_position(target)
                .is_some()
                .into()
        })
        .add_commander_measures("{}.distance", |senses, target| {
            senses.board.group_beliefs.distance_to(target)
        })
        .add_commander_measures("{}.from_post", from_post)
        .add_costly_commander_measures("{}.walk", |senses, target| {
            senses
                .board
                .group_beliefs
                .target_position(target)
                .and_then(|position| senses.walk(senses.origin(), position))
                .unwrap_or(FAR)
        })
        .add_commander_measures("{}.reachable", is_reachable)
        .add_commander_measures("own.{}", |senses, kind: KindId| {
            senses.kinds().filter(|&own| own == kind).count() as f32
        })
        .add_commander_measures("share.{}", share_of_army)
        .add_commander_measures("enemy.{}", |senses, kind: KindId| {
            share(sighted(senses).map(|enemy| enemy.kind == kind))
        })
        .add_commander_measures("afford.{}", |senses, kind| {
            senses.team.can_afford(&senses.rules.kind(kind).cost).into()
        })
        .add_commander_measures("own.{}", |senses, kind: BuildingKindId| {
            senses.buildings().filter(|own| own.kind == kind).count() as f32
        })
        .add_commander_measures("afford.{}", |senses, upgrade: UpgradeId| {
            senses
                .team
                .can_afford(&senses.rules.upgrade(upgrade).cost)
                .into()
        })
        .add_commander_measures("bought.{}", |senses, upgrade| {
            senses.team.ticks_until_upgrade(upgrade).is_some().into()
        })
        .add_commander_measures("upgrade.{}", |senses, upgrade| {
            senses.team.has_upgrade(upgrade).into()
        })
        .add_commander_measures("stock.{}", |senses, resource| {
            senses.team.stock(resource) as f32
        })
        .add_commander_measures("want.{}", |senses, resource| {
            senses.team.want(resource).unwrap_or(0) as f32
        })
        .add_commander_measures("since.{}", |senses, goal| {
            senses
                .board
                .group_beliefs
                .seconds_since(goal, *senses.world.now)
        });
    app.add_commander_measures("{}", |senses, var: VarId| {
        let holder_context = HolderContext::other(Holder::Team(senses.id), senses.id);
        senses
            .world
            .holder_states
            .value(holder_context, var, &senses.world.config) as f32
    });
    // Derived measures are computed after all the others, so this reader is a placeholder.
    app.add_commander_measures("{}", |_, _: DerivedId| 0.0);
}

/// Cells from the army's post within which a fighter counts as gathered.
const GATHERED_RADIUS: f32 = 9.0;

fn strength(soldier: &Soldier) -> f32 {
    soldier.kind.threat * soldier.body.health
}

fn army(senses: &CommanderSenses) -> f32 {
    senses.army().map(strength).sum()
}

/// The enemies that the commander remembers. Callers may read only what never changes: a unit's
/// kind and its threat.
fn sighted<'a>(senses: &'a CommanderSenses) -> impl Iterator<Item = &'a IndexedUnit> {
    senses
        .board
        .memory
        .sighted
        .iter()
        .map(|&(id, _)| senses.world.spatial_index.unit(id))
}

fn enemy_army(senses: &CommanderSenses) -> f32 {
    sighted(senses).map(|enemy| enemy.threat).sum()
}

fn field_odds(senses: &CommanderSenses) -> f32 {
    let at = senses.board.group_beliefs.at;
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
    let Some(post) = senses.board.post() else {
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
        .filter(|soldier| soldier.unit.route.first().copied() != senses.board.post())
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

/// How far `target` is from the team's nearest task.
fn from_task(senses: &CommanderSenses, target: TargetId) -> f32 {
    let Some(position) = senses.board.group_beliefs.target_position(target) else {
        return FAR;
    };
    senses
        .team
        .tasks()
        .iter()
        .map(|task| task.at.centre().distance(position))
        .fold(FAR, f32::min)
}

fn from_post(senses: &CommanderSenses, target: TargetId) -> f32 {
    senses
        .board
        .group_beliefs
        .target_position(target)
        .zip(senses.board.post())
        .map_or(FAR, |(position, post)| position.distance(post.centre()))
}

/// Workers that were trained after the mobilisation must be mobilised too.
fn is_mobilised(senses: &CommanderSenses) -> f32 {
    let fights = |soldier: &Soldier| {
        !soldier.kind.worker || senses.rules.any_tagged(soldier.board.goals(), Tag::Fights)
    };
    (senses.board.memory.mobilised && senses.soldiers.iter().all(fights)).into()
}

fn is_reachable(senses: &CommanderSenses, target: TargetId) -> f32 {
    let place = senses
        .board
        .group_beliefs
        .target_position(target)
        .map(|position| senses.ground.standable_goal(Footprint::point(position)));
    place
        .is_some_and(|place| senses.ground.can_reach(senses.origin(), place))
        .into()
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
