//! A squad's measures.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::Hazard;
use ironwill_mind::Description;
use ironwill_rules::Minds;

use super::senses::SquadSenses;
use super::{ENEMY_GROUP_RADIUS, shared_route, shortest_range};
use crate::state::{AddMeasure, BeliefsView, Contact, FAR, Member, Strike};

pub(super) fn plugin(app: &mut App) {
    add(app, "members", |squad| squad.members.len() as f32).about(Description::new(
        "How many members the squad has at hand, leaving out those who are far off, under \
         an order or saving their lives.",
        "units",
        1.0..=6.0,
    ));
    add(app, "health", |squad| {
        squad.mean(|member| member.body.health)
    })
    .about(Description::share(
        "The mean share of their full health that the squad's members have left.",
    ));
    add(app, "odds", odds).about(Description::new(
        "The strength (threat times health) of the friendly units within 10 cells of the \
         squad, divided by that of the armed enemies within 10 cells of its enemy, up to \
         1000.",
        "",
        0.0..=3.0,
    ));
    add(app, "spread", |squad| {
        squad
            .members
            .iter()
            .map(|member| member.body.at.distance(squad.at))
            .fold(0.0, f32::max)
    })
    .about(Description::new(
        "How far the furthest member is from the middle of the squad.",
        "cells",
        0.0..=10.0,
    ));
    add(app, "grenades", |squad| {
        squad
            .members
            .iter()
            .map(|member| f32::from(member.arms.grenades))
            .sum()
    })
    .about(Description::new(
        "How many grenades the squad's members have between them.",
        "grenades",
        0.0..=6.0,
    ));
    add(app, "smokes", |squad| {
        squad
            .members
            .iter()
            .map(|member| f32::from(member.arms.smokes))
            .sum()
    })
    .about(Description::new(
        "How many smoke canisters the squad's members have between them.",
        "canisters",
        0.0..=6.0,
    ));
    add(app, "range", |squad| shortest_range(squad.members)).about(Description::new(
        "The shortest weapon range among the squad's members.",
        "cells",
        1.0..=12.0,
    ));
    add(app, "engaged", engaged).about(Description::share(
        "The share of the squad's members who have an enemy in range.",
    ));
    add(app, "marching", |squad| {
        (squad.squad.march.is_some() || squad.squad.roles.is_empty()).into()
    })
    .about(Description::flag(
        "Whether the squad is on the march or at ease, rather than holding posts.",
    ));
    add(app, "in_cover", in_cover).about(Description::share(
        "The share of the squad's members who have cover from its enemy, or 0 while it \
         has no enemy.",
    ));
    add(app, "pinned", |squad| {
        squad.mean(|member| member.body.is_pinned().into())
    })
    .about(Description::share(
        "The share of the squad's members whom suppressing fire keeps ducked behind \
         cover.",
    ));
    add(app, "since_hit", since_hit).about(Description::new(
        "How long ago any member of the squad was last hit, or 1000 if none has been.",
        "seconds",
        0.0..=30.0,
    ));
    add(app, "route", |squad| {
        shared_route(squad.members).len() as f32
    })
    .about(Description::new(
        "How many points there are in the route that all the squad's members share, or 0 \
         if they share none.",
        "points",
        0.0..=8.0,
    ));
    add(app, "caution", caution).about(Description::share(
        "The mean caution of the squad's members.",
    ));
    add(app, "enemies", |squad| {
        squad.memory.armed_enemies().count() as f32
    })
    .about(Description::new(
        "How many armed enemies the squad knows of within 10 cells of its enemy, that one \
         included.",
        "enemies",
        0.0..=8.0,
    ));
    add(app, "enemy.sheltered", enemy_sheltered).about(Description::flag(
        "Whether the squad's enemy is armed and has cover against at least one member.",
    ));
    add(app, "enemy.bombable", enemy_bombable).about(Description::flag(
        "Whether a member has a grenade, and an armed enemy has just been seen at or near \
         the squad's enemy where a blast would hurt no friend and no grenade lies yet.",
    ));
    add(app, "enemy.closing", enemy_closing).about(Description::new(
        "How fast the squad's enemy is coming toward it, which is negative when that \
         enemy moves away and 0 while there is none.",
        "cells a second",
        -4.0..=4.0,
    ));
    add(app, "enemy.still", |squad| {
        squad
            .memory
            .foe
            .map_or(0.0, |foe| squad.world.now.since(foe.still_since))
    })
    .about(Description::new(
        "How long the squad's enemy is believed to have stayed in one place, or 0 while \
         there is none.",
        "seconds",
        0.0..=10.0,
    ));
    add(app, "enemy.range", |squad| {
        squad
            .memory
            .foe
            .map_or(0.0, |foe| squad.world.reach_of(foe.thing))
    })
    .about(Description::new(
        "The range of the longest weapon of the squad's enemy, or 0 while there is none.",
        "cells",
        0.0..=12.0,
    ));
    add(app, "enemy.bunched", enemy_bunched).about(Description::new(
        "How many armed enemies are within 2 cells of the squad's enemy, that one \
         included, so that one round of suppressing fire would shake them all.",
        "enemies",
        0.0..=4.0,
    ));
    add(app, "enemy.dug_in", enemy_dug_in).about(Description::share(
        "The share of the armed enemies within 10 cells of the squad's enemy that have \
         cover against the middle of the squad.",
    ));
    app.add_measures_for(Minds::SQUADS, "{}.distance", |view, target| {
        view.aim(target)
            .map_or(FAR, |aim| aim.place.centre.distance(view.at()))
    })
    .about(Description::new(
        "How far the middle of the target is from the middle of the squad in a straight \
         line, or 1000 while the target is unknown.",
        "cells",
        0.0..=30.0,
    ));
    app.add_measures_for(Minds::SQUADS, "{}.exposure", |view, target| {
        view.aim(target).map_or(0.0, |aim| {
            read(view, |squad| exposure(squad, aim.place.centre))
        })
    })
    .about(Description::new(
        "How much of the way to the target the squad's enemy can fire on, going straight \
         or swinging a little wide, or 0 while either is unknown.",
        "cells",
        0.0..=20.0,
    ));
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
    let ours: f32 = allies.map(|(_, friend)| friend.strength()).sum();
    let theirs: f32 = squad
        .memory
        .armed_enemies()
        .map(|contact| contact.strength())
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
