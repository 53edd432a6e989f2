//! A squad's measures. `docs/squads.md` describes each.

use bevy_app::App;
use ironwill_map::Hazard;
use ironwill_mind::TargetId;
use ironwill_rules::{DerivedId, Holder, VarId};

use super::senses::{AddSquadSensor, SquadSenses};
use super::{ENEMY_GROUP_RADIUS, Member, shared_route, shortest_range};
use crate::state::{Contact, FAR, HolderContext, Strike};

pub(super) fn plugin(app: &mut App) {
    app.add_squad_measure("members", |squad| squad.members.len() as f32)
        .add_squad_measure("health", |squad| squad.mean(|member| member.body.health))
        .add_squad_measure("odds", odds)
        .add_squad_measure("spread", |squad| {
            squad
                .members
                .iter()
                .map(|member| member.body.at.distance(squad.at))
                .fold(0.0, f32::max)
        })
        .add_squad_measure("grenades", |squad| {
            squad
                .members
                .iter()
                .map(|member| f32::from(member.arms.grenades))
                .sum()
        })
        .add_squad_measure("engaged", engaged)
        .add_squad_measure("marching", |squad| {
            (squad.squad.march.is_some() || squad.squad.roles.is_empty()).into()
        })
        .add_squad_measure("in_cover", in_cover)
        .add_squad_measure("since_hit", since_hit)
        .add_squad_measure("route", |squad| shared_route(squad.members).len() as f32)
        .add_squad_measure("security", |squad| squad.team().security)
        .add_squad_measure("caution", caution)
        .add_squad_measure("enemies", |squad| {
            squad.board.armed_enemies().count() as f32
        })
        .add_squad_measure("enemy.age", |squad| {
            squad
                .board
                .foe
                .map_or(FAR, |main_enemy| squad.world.now.since(main_enemy.seen))
        })
        .add_squad_measure("enemy.sheltered", enemy_sheltered)
        .add_squad_measure("enemy.bombable", enemy_bombable)
        .add_squad_measure("enemy.closing", enemy_closing)
        .add_squad_measure("enemy.still", |squad| {
            squad.board.foe.map_or(0.0, |main_enemy| {
                squad.world.now.since(main_enemy.still_since)
            })
        })
        .add_squad_measure("smokes", |squad| {
            squad
                .members
                .iter()
                .map(|member| f32::from(member.arms.smokes))
                .sum()
        })
        .add_squad_measure("range", |squad| shortest_range(squad.members))
        .add_squad_measure("pinned", |squad| {
            squad.mean(|member| member.body.is_pinned().into())
        })
        .add_squad_measure("enemy.range", |squad| {
            squad
                .board
                .foe
                .map_or(0.0, |main_enemy| squad.world.reach_of(main_enemy.thing))
        })
        .add_squad_measure("enemy.bunched", enemy_bunched)
        .add_squad_measure("enemy.dug_in", enemy_dug_in)
        .add_squad_measures("{}.known", |squad, target| {
            squad
                .board
                .group_beliefs
                .target_position(target)
                .is_some()
                .into()
        })
        .add_squad_measures("{}.distance", |squad, target| {
            squad.board.group_beliefs.distance_to(target)
        })
        .add_costly_squad_measures("{}.walk", |squad, target| {
            squad
                .board
                .group_beliefs
                .target_position(target)
                .and_then(|position| squad.walk_to(position))
                .unwrap_or(FAR)
        })
        .add_costly_squad_measures("{}.reachable", |squad, target| {
            squad
                .board
                .group_beliefs
                .target_position(target)
                .is_some_and(|position| squad.can_reach(position))
                .into()
        })
        .add_costly_squad_measures("{}.exposure", exposure)
        .add_squad_measures("since.{}", |squad, goal| {
            squad
                .board
                .group_beliefs
                .seconds_since(goal, *squad.world.now)
        });
    app.add_squad_measures("{}", |squad, var: VarId| {
        let holder_context = HolderContext::other(Holder::Squad(squad.squad.id), squad.squad.team);
        squad
            .world
            .holder_states
            .value(holder_context, var, &squad.world.config) as f32
    });
    // Derived measures are computed after all the others, so this reader is a placeholder.
    app.add_squad_measures("{}", |_, _: DerivedId| 0.0);
}

impl SquadSenses<'_> {
    fn mean(&self, of: impl Fn(&Member) -> f32) -> f32 {
        self.members.iter().map(of).sum::<f32>() / self.members.len() as f32
    }
}

fn odds(squad: &SquadSenses) -> f32 {
    let allies = squad
        .world
        .spatial_index
        .allies(squad.squad.team, squad.at, ENEMY_GROUP_RADIUS);
    let ours: f32 = allies
        .map(|(_, friend)| friend.threat * friend.health)
        .sum();
    let theirs: f32 = squad
        .board
        .armed_enemies()
        .map(|contact| contact.threat * contact.health)
        .sum();
    (ours / theirs.max(0.001)).min(FAR)
}

/// The mean caution of the members.
fn caution(squad: &SquadSenses) -> f32 {
    let team = squad.team();
    team.caution + squad.mean(|member| member.board.caution(team) - team.caution)
}

fn engaged(squad: &SquadSenses) -> f32 {
    squad.mean(|member| {
        squad
            .board
            .contacts
            .iter()
            .any(|contact| member.can_hit(contact, squad.world))
            .into()
    })
}

fn in_cover(squad: &SquadSenses) -> f32 {
    let Some(main_enemy) = squad.board.foe else {
        return 0.0;
    };
    squad.mean(|member| {
        squad
            .world
            .map()
            .has_cover_from(member.body.at, main_enemy.place.centre)
            .into()
    })
}

fn since_hit(squad: &SquadSenses) -> f32 {
    let last = squad
        .members
        .iter()
        .filter_map(|member| member.board.wounds.last_hit)
        .max();
    last.map_or(FAR, |hit| squad.world.now.since(hit))
}

fn enemy_sheltered(squad: &SquadSenses) -> f32 {
    let Some(main_enemy) = squad.board.foe.filter(Contact::is_armed) else {
        return 0.0;
    };
    squad
        .members
        .iter()
        .any(|member| {
            squad
                .world
                .map()
                .has_cover_from(main_enemy.place.centre, member.body.at)
        })
        .into()
}

fn enemy_bombable(squad: &SquadSenses) -> f32 {
    let world = squad.world;
    let grenade = squad
        .members
        .iter()
        .find_map(|member| member.kind.grenade.filter(|_| member.arms.grenades > 0));
    let Some(blast) = grenade.map(|grenade| world.rules(squad.squad.team).weapon(grenade).blast)
    else {
        return 0.0;
    };
    let is_worthwhile = |contact: &Contact| {
        world.now.since(contact.seen) < 1.0
            && world.is_safe_to_bomb(squad.squad.team, contact.place.centre, blast)
            && world
                .grenades_near(contact.place.centre, 0.0)
                .next()
                .is_none()
    };
    squad.board.armed_enemies().any(is_worthwhile).into()
}

fn enemy_closing(squad: &SquadSenses) -> f32 {
    squad.board.foe.map_or(0.0, |main_enemy| {
        main_enemy
            .velocity
            .dot((squad.at - main_enemy.place.centre).normalize_or_zero())
    })
}

/// How many armed enemies one round of suppressing fire at the squad's main enemy would suppress.
fn enemy_bunched(squad: &SquadSenses) -> f32 {
    let Some(main_enemy) = squad.board.foe else {
        return 0.0;
    };
    let is_near = |other: &&Contact| {
        other.place.distance(main_enemy.place.centre) <= Strike::SUPPRESSION_RADIUS
    };
    squad.board.armed_enemies().filter(is_near).count() as f32
}

/// The share of the armed enemies that have cover against the squad's position.
fn enemy_dug_in(squad: &SquadSenses) -> f32 {
    let enemies = squad.board.armed_enemies();
    let sheltered = enemies.clone().filter(|enemy| {
        squad
            .world
            .map()
            .has_cover_from(enemy.place.centre, squad.at)
    });
    sheltered.count() as f32 / enemies.count().max(1) as f32
}

fn exposure(squad: &SquadSenses, target: TargetId) -> f32 {
    let Some((position, main_enemy)) = squad
        .board
        .group_beliefs
        .target_position(target)
        .zip(squad.board.foe)
    else {
        return 0.0;
    };
    Hazard {
        at: main_enemy.place.centre,
        radius: squad.world.reach_of(main_enemy.thing),
    }
    .exposure(squad.at, position, squad.world.map())
}
