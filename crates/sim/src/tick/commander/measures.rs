//! The numbers that a commander knows. `docs/commanders.md` describes each.

use bevy_app::App;
use ironwill_mind::{Id, TargetId};

use super::Soldier;
use super::survey::{AddToSurvey, CommanderSenses, NEAR};
use crate::ids::{BuildingKindId, DerivedId, Holder, KindId, UpgradeId, VarId};
use crate::level::{Building, Deposit};
use crate::map::Footprint;
use crate::rules::Tag;
use crate::state::{Bearer, FAR, IndexedUnit};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_measure("time", |survey| survey.world.now.seconds() as f32)
        .add_commander_measure("security", |survey| survey.team.security)
        .add_commander_measure("caution", |survey| survey.team.caution)
        .add_commander_measure("army", army)
        .add_commander_measure("enemy_army", enemy_army)
        .add_commander_measure("odds", |survey| army(survey) / enemy_army(survey).max(1.0))
        .add_commander_measure("field_odds", field_odds)
        .add_commander_measure("intruders", |survey| {
            survey.intruders().map(|contact| contact.threat * contact.health).sum()
        })
        .add_commander_measure("gathered", gathered)
        .add_commander_measure("recruits", recruits)
        .add_commander_measure("scouting", |survey| survey.board.campaign.scout.is_some().into())
        .add_commander_measure("room", spare_room)
        .add_commander_measure("sites", |survey| {
            survey.buildings().filter(|building| !building.is_built()).count() as f32
        })
        .add_commander_measure("queue", shortest_queue)
        .add_commander_measure("lode", lode)
        .add_commander_measure("fighters", |survey| survey.army().count() as f32)
        .add_commander_measure("mobilised", is_mobilised)
        .add_commander_measure("stalled", |survey| {
            survey.board.campaign.grew.map_or(0.0, |grew| survey.world.now.since(grew))
        })
        .add_commander_measure("reserve", |survey| survey.reserve().map(strength).sum())
        .add_commander_measure("whim", whim)
        .add_commander_measures("tasks.{}", |survey, kind| survey.tasks(kind).count() as f32)
        .add_commander_measures("crew.{}", |survey, kind| survey.tasks(kind).map(|task| task.has).sum())
        .add_commander_measures("{}.from_task", from_task)
        .add_commander_measures("{}.known", |survey, target| survey.board.overview.mark(target).is_some().into())
        .add_commander_measures("{}.distance", |survey, target| survey.board.overview.distance_to(target))
        .add_commander_measures("{}.from_post", from_post)
        .add_costly_commander_measures("{}.walk", |survey, target| {
            survey.board.overview.mark(target).and_then(|mark| survey.walk(survey.foot(), mark)).unwrap_or(FAR)
        })
        .add_commander_measures("{}.reachable", is_reachable)
        .add_commander_measures("own.{}", |survey, kind: KindId| {
            survey.kinds().filter(|&own| own == kind).count() as f32
        })
        .add_commander_measures("share.{}", share_of_army)
        .add_commander_measures("enemy.{}", |survey, kind: KindId| {
            share(sighted(survey).map(|enemy| enemy.kind == kind))
        })
        .add_commander_measures("afford.{}", |survey, kind| {
            survey.team.can_afford(&survey.rules.kind(kind).cost).into()
        })
        .add_commander_measures("own.{}", |survey, kind: BuildingKindId| {
            survey.buildings().filter(|own| own.kind == kind).count() as f32
        })
        .add_commander_measures("afford.{}", |survey, upgrade: UpgradeId| {
            survey.team.can_afford(&survey.rules.upgrade(upgrade).cost).into()
        })
        .add_commander_measures("bought.{}", |survey, upgrade| survey.team.wait_for(upgrade).is_some().into())
        .add_commander_measures("upgrade.{}", |survey, upgrade| survey.team.has_upgrade(upgrade).into())
        .add_commander_measures("stock.{}", |survey, resource| survey.team.stock(resource) as f32)
        .add_commander_measures("want.{}", |survey, resource| survey.team.want(resource).unwrap_or(0) as f32)
        .add_commander_measures("since.{}", |survey, goal| {
            survey.board.overview.seconds_since(goal, *survey.world.now)
        });
    app.add_commander_measures("{}", |survey, var: VarId| {
        let bearer = Bearer::other(Holder::Team(survey.id), survey.id);
        survey.world.belongings.value(bearer, var, &survey.world.setting) as f32
    });
    // These are worked out once all the others have been.
    app.add_commander_measures("{}", |_, _: DerivedId| 0.0);
}

/// Cells from its post within which a fighter has gathered.
const GATHERED: f32 = 9.0;

fn strength(soldier: &Soldier) -> f32 {
    soldier.kind.threat * soldier.body.health
}

fn army(survey: &CommanderSenses) -> f32 {
    survey.army().map(strength).sum()
}

/// Only what does not change of them may be read: their kind, and how much that is feared.
fn sighted<'a>(survey: &'a CommanderSenses) -> impl Iterator<Item = &'a IndexedUnit> {
    survey.board.campaign.sighted.iter().map(|&(id, _)| survey.world.spatial_index.figure(id))
}

fn enemy_army(survey: &CommanderSenses) -> f32 {
    sighted(survey).map(|enemy| enemy.threat).sum()
}

fn field_odds(survey: &CommanderSenses) -> f32 {
    let at = survey.board.overview.at;
    let ours: f32 = survey.army().filter(|soldier| soldier.body.at.distance(at) < NEAR).map(strength).sum();
    let near = survey.threats().filter(|contact| contact.place.distance(at) < NEAR);
    let theirs: f32 = near.map(|contact| contact.threat * contact.health).sum();
    (ours / theirs.max(0.001)).min(FAR)
}

fn gathered(survey: &CommanderSenses) -> f32 {
    let Some(post) = survey.board.post() else { return 0.0 };
    share(survey.reserve().map(|soldier| soldier.body.at.distance(post.centre()) < GATHERED))
}

fn recruits(survey: &CommanderSenses) -> f32 {
    survey.reserve().filter(|soldier| soldier.unit.route.first().copied() != survey.board.post()).count() as f32
}

fn spare_room(survey: &CommanderSenses) -> f32 {
    let built = survey.buildings().filter(|building| building.is_built());
    let room: f32 = built.map(|building| survey.rules.building(building.kind).room as f32).sum();
    room - survey.kinds().count() as f32
}

fn shortest_queue(survey: &CommanderSenses) -> f32 {
    let trains = |building: &&Building| building.is_built() && !survey.rules.building(building.kind).trains.is_empty();
    survey.buildings().filter(trains).map(|building| building.queue.len() as f32).fold(FAR, f32::min)
}

/// What is left near its bases of the wanted resource of which least is left.
fn lode(survey: &CommanderSenses) -> f32 {
    let is_close = |deposit: &Deposit| survey.is_near_a_base(deposit.at.centre());
    let left = |resource| {
        let close = survey.wanted_deposits().filter(|deposit| deposit.resource == resource && is_close(deposit));
        close.map(|deposit| deposit.amount as f32).sum::<f32>()
    };
    let wanted = survey.team.wants.iter().filter(|(_, amount)| *amount > 0);
    wanted.map(|&(resource, _)| left(resource)).reduce(f32::min).unwrap_or(FAR)
}

/// From 0 to 1, and the same all through a game.
fn whim(survey: &CommanderSenses) -> f32 {
    const SALT: u32 = 0x5768_696d;
    (survey.world.setting.draw(SALT + survey.id.index() as u32) >> 8) as f32 / (1 << 24) as f32
}

/// How far `target` is from the nearest of its team's tasks.
fn from_task(survey: &CommanderSenses, target: TargetId) -> f32 {
    let Some(mark) = survey.board.overview.mark(target) else { return FAR };
    survey.team.tasks().iter().map(|task| task.at.centre().distance(mark)).fold(FAR, f32::min)
}

fn from_post(survey: &CommanderSenses, target: TargetId) -> f32 {
    survey.board.overview.mark(target).zip(survey.board.post()).map_or(FAR, |(mark, post)| mark.distance(post.centre()))
}

/// Workers who have been trained since must be called up too.
fn is_mobilised(survey: &CommanderSenses) -> f32 {
    let fights =
        |soldier: &Soldier| !soldier.kind.worker || survey.rules.any_tagged(soldier.board.goals(), Tag::Fights);
    (survey.board.campaign.mobilised && survey.soldiers.iter().all(fights)).into()
}

fn is_reachable(survey: &CommanderSenses, target: TargetId) -> f32 {
    let place = survey.board.overview.mark(target).map(|mark| survey.ground.beside(Footprint::point(mark)));
    place.is_some_and(|place| survey.ground.can_reach(survey.foot(), place)).into()
}

fn share_of_army(survey: &CommanderSenses, kind: KindId) -> f32 {
    share(survey.kinds().filter(|&own| !survey.rules.kind(own).worker).map(|own| own == kind))
}

/// The share of `answers` that are yes.
fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0.0, 0.0f32), |(yes, all), answer| (yes + f32::from(answer), all + 1.0));
    yes / all.max(1.0)
}
