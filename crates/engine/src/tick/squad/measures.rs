//! A squad's measures. `docs/squads.md` describes each.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::Hazard;
use ironwill_rules::Minds;

use super::senses::SquadSenses;
use super::{ENEMY_GROUP_RADIUS, shared_route, shortest_range};
use crate::Member;
use crate::state::{AddMeasure, BeliefsView, Contact, FAR, Strike};

pub(super) fn plugin(app: &mut App) {
    add(app, "members", |squad| squad.members.len() as f32);
    add(app, "health", |squad| {
        squad.mean(|member| member.body.health)
    });
    add(app, "odds", odds);
    add(app, "spread", |squad| {
        squad
            .members
            .iter()
            .map(|member| member.body.at.distance(squad.at))
            .fold(0.0, f32::max)
    });
    add(app, "grenades", |squad| {
        squad
            .members
            .iter()
            .map(|member| f32::from(member.arms.grenades))
            .sum()
    });
    add(app, "smokes", |squad| {
        squad
            .members
            .iter()
            .map(|member| f32::from(member.arms.smokes))
            .sum()
    });
    add(app, "range", |squad| shortest_range(squad.members));
    add(app, "engaged", engaged);
    add(app, "marching", |squad| {
        (squad.squad.march.is_some() || squad.squad.roles.is_empty()).into()
    });
    add(app, "in_cover", in_cover);
    add(app, "pinned", |squad| {
        squad.mean(|member| member.body.is_pinned().into())
    });
    add(app, "since_hit", since_hit);
    add(app, "route", |squad| {
        shared_route(squad.members).len() as f32
    });
    add(app, "caution", caution);
    add(app, "enemies", |squad| {
        squad.memory.armed_enemies().count() as f32
    });
    add(app, "enemy.sheltered", enemy_sheltered);
    add(app, "enemy.bombable", enemy_bombable);
    add(app, "enemy.closing", enemy_closing);
    add(app, "enemy.still", |squad| {
        squad
            .memory
            .foe
            .map_or(0.0, |foe| squad.world.now.since(foe.still_since))
    });
    add(app, "enemy.range", |squad| {
        squad
            .memory
            .foe
            .map_or(0.0, |foe| squad.world.reach_of(foe.thing))
    });
    add(app, "enemy.bunched", enemy_bunched);
    add(app, "enemy.dug_in", enemy_dug_in);
    app.add_measures_for(Minds::SQUADS, "{}.distance", |view, target| {
        view.aim(target)
            .map_or(FAR, |aim| aim.place.centre.distance(view.at()))
    });
    app.add_measures_for(Minds::SQUADS, "{}.exposure", |view, target| {
        view.aim(target).map_or(0.0, |aim| {
            read(view, |squad| exposure(squad, aim.place.centre))
        })
    });
}

fn read(view: &BeliefsView, read: impl FnOnce(&SquadSenses) -> f32) -> f32 {
    view.group()
        .and_then(SquadSenses::of)
        .map_or(0.0, |squad| read(&squad))
}

fn add<'a>(app: &'a mut App, name: &'static str, of: fn(&SquadSenses) -> f32) -> &'a mut App {
    app.add_measure_for(Minds::SQUADS, name, move |view| read(view, of))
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
        .memory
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
            .memory
            .contacts
            .iter()
            .any(|contact| member.can_hit(contact, squad.world))
            .into()
    })
}

fn in_cover(squad: &SquadSenses) -> f32 {
    let Some(main_enemy) = squad.memory.foe else {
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
    let Some(main_enemy) = squad.memory.foe.filter(Contact::is_armed) else {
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
    squad.memory.armed_enemies().any(is_worthwhile).into()
}

fn enemy_closing(squad: &SquadSenses) -> f32 {
    squad.memory.foe.map_or(0.0, |main_enemy| {
        main_enemy
            .velocity
            .dot((squad.at - main_enemy.place.centre).normalize_or_zero())
    })
}

/// How many armed enemies one round of suppressing fire at the squad's main enemy would suppress.
fn enemy_bunched(squad: &SquadSenses) -> f32 {
    let Some(main_enemy) = squad.memory.foe else {
        return 0.0;
    };
    let is_near = |other: &&Contact| {
        other.place.distance(main_enemy.place.centre) <= Strike::SUPPRESSION_RADIUS
    };
    squad.memory.armed_enemies().filter(is_near).count() as f32
}

/// The share of the armed enemies that have cover against the squad's position.
fn enemy_dug_in(squad: &SquadSenses) -> f32 {
    let enemies = squad.memory.armed_enemies();
    let sheltered = enemies.clone().filter(|enemy| {
        squad
            .world
            .map()
            .has_cover_from(enemy.place.centre, squad.at)
    });
    sheltered.count() as f32 / enemies.count().max(1) as f32
}

fn exposure(squad: &SquadSenses, position: Vec2) -> f32 {
    let Some(main_enemy) = squad.memory.foe else {
        return 0.0;
    };
    Hazard {
        at: main_enemy.place.centre,
        radius: squad.world.reach_of(main_enemy.thing),
    }
    .exposure(squad.at, position, squad.world.map())
}
