//! Feedback on a tick, beyond what is drawn: rejected commands, alerts, call-outs, deaths and
//! sounds.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use ironwill_engine::{Blast, Game, Record, TaskEvent, UnitEvent};
use ironwill_level::{Building, Outcome};
use ironwill_rules::{TeamId, Tick, UnitId, UpgradeId};

use crate::frame::{GameTick, InTick};
use crate::look::widgets::title;
use crate::notices::Notices;
use crate::session::{Agents, Session, TimeJumped};
use crate::sound::{Cue, PlayCue};

/// Game seconds for which a call-out is shown, and for which a death is.
const CALL_OUT_SECONDS: f32 = 1.8;
pub const DEATH_SECONDS: f32 = 0.7;
/// Hits within this many seconds and cells of the last belong to the same attack.
const SAME_ATTACK_SECONDS: f32 = 12.0;
const SAME_ATTACK_CELLS: f32 = 16.0;
const MAX_BLASTS: usize = 100;
/// Ticks between two counts of the player's units and buildings.
const COUNT_INTERVAL_TICKS: u32 = 6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Feedback>();
    app.add_observer(clear);
    let steps = (
        report_rejections,
        report_limits,
        read_records,
        read_gunfire,
        announce_production,
        announce_upgrades,
        play_story_cues,
    )
        .chain();
    app.add_systems(GameTick, steps.in_set(InTick::Read));
}

#[derive(Clone, Copy)]
pub struct Alert {
    pub at: Vec2,
    pub began: Tick,
    latest: Tick,
}

/// The last hit on a unit.
#[derive(Clone, Copy)]
pub struct Hit {
    pub tick: Tick,
    /// The way that the shot went.
    pub direction: Vec2,
}

#[derive(Resource, Default)]
pub struct Feedback {
    hits: BTreeMap<UnitId, Hit>,
    call_outs: BTreeMap<UnitId, (String, Tick)>,
    deaths: Vec<(UnitId, Tick)>,
    alerts: Vec<Alert>,
    blasts: VecDeque<Blast>,
    /// How many units and finished buildings the player has ever had.
    built_count: Option<usize>,
    /// The player's upgrades that have yet to take effect.
    pending_upgrades: Vec<UpgradeId>,
}

impl Feedback {
    pub fn hit_on(&self, unit: UnitId) -> Option<Hit> {
        self.hits.get(&unit).copied()
    }

    /// What units have lately called out.
    pub fn call_outs(&self) -> impl Iterator<Item = (UnitId, &str)> {
        self.call_outs
            .iter()
            .map(|(&unit, (text, _))| (unit, text.as_str()))
    }

    /// The units that have recently died, with the tick of each death.
    pub fn deaths(&self) -> &[(UnitId, Tick)] {
        &self.deaths
    }

    /// The latest blasts, which leave scorch marks.
    pub fn blasts(&self) -> impl Iterator<Item = &Blast> {
        self.blasts.iter()
    }

    /// Attacks on the player's units and buildings that are going on, and the last one. Oldest
    /// first.
    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    fn alert(&mut self, at: Vec2, now: Tick, cues: &mut MessageWriter<PlayCue>) {
        self.alerts
            .retain(|alert| now.since(alert.latest) < SAME_ATTACK_SECONDS);
        if let Some(alert) = self
            .alerts
            .iter_mut()
            .find(|alert| alert.at.distance(at) < SAME_ATTACK_CELLS)
        {
            alert.at = at;
            alert.latest = now;
        } else {
            self.alerts.push(Alert {
                at,
                began: now,
                latest: now,
            });
            cues.write(Cue::Alert.everywhere());
        }
    }
}

fn clear(_: On<TimeJumped>, mut feedback: ResMut<Feedback>) {
    *feedback = Feedback::default();
}

fn just_played(game: &Game) -> Tick {
    Tick(game.tick().0 - 1)
}

/// The player's buildings, including destroyed ones.
fn players_buildings(game: &Game) -> impl Iterator<Item = &Building> {
    game.buildings()
        .iter()
        .map(|(_, building)| building)
        .filter(|building| building.team == TeamId::PLAYER)
}

fn report_rejections(
    session: Res<Session>,
    agents: Option<Res<Agents>>,
    mut notices: ResMut<Notices>,
    mut cues: MessageWriter<PlayCue>,
) {
    for (command, why) in session.game().rejections() {
        if agents.as_ref().is_none_or(|agents| !agents.gave(command)) {
            notices.notify(why);
            cues.write(Cue::Refusal.everywhere());
        }
    }
}

fn report_limits(session: Res<Session>, mut notices: ResMut<Notices>) {
    let game = session.game();
    for (limit, _) in game
        .limits_reached()
        .iter()
        .filter(|(_, since)| *since == just_played(game))
    {
        notices.notify(format!("From now on {limit}."));
    }
}

fn read_records(
    session: Res<Session>,
    mut feedback: ResMut<Feedback>,
    mut cues: MessageWriter<PlayCue>,
) {
    let game = session.game();
    let now = game.tick();
    feedback
        .call_outs
        .retain(|_, (_, tick)| now.since(*tick) < CALL_OUT_SECONDS);
    feedback
        .deaths
        .retain(|(_, tick)| now.since(*tick) < DEATH_SECONDS);
    feedback
        .hits
        .retain(|_, hit| now.since(hit.tick) < DEATH_SECONDS);
    for record in game.records() {
        if let UnitEvent::Hit(_) = record.what {
            let direction = (record.at - record.from.unwrap_or(record.at)).normalize_or(Vec2::Y);
            feedback.hits.insert(
                record.unit,
                Hit {
                    tick: record.tick,
                    direction,
                },
            );
        }
        if let Some(text) = call_out(game, record) {
            feedback
                .call_outs
                .insert(record.unit, (text, just_played(game)));
        }
        let is_own = || {
            game.unit(record.unit)
                .is_some_and(|unit| unit.unit.team == TeamId::PLAYER)
        };
        match record.what {
            UnitEvent::Hit(by) if is_own() && by.unit() != Some(record.unit) => {
                feedback.alert(record.at, now, &mut cues)
            }
            UnitEvent::Delivered(..) if is_own() => {
                cues.write(Cue::Delivery.at(record.at));
            }
            UnitEvent::Died(_) => {
                feedback.deaths.push((record.unit, just_played(game)));
                cues.write(Cue::Death.at(record.at));
            }
            _ => {}
        }
    }
}

fn call_out(game: &Game, record: &Record) -> Option<String> {
    let rules = game.unit(record.unit)?.rules();
    let giving_up = |why: &str| Some(format!("Giving up: {why}"));
    let says = match &record.what {
        UnitEvent::Action(action) => &rules.mind.action(*action).says,
        UnitEvent::InSquad(_, what) if let UnitEvent::Action(action) = **what => {
            &rules.squads.action(action).says
        }
        UnitEvent::OnTask(kind, TaskEvent::Taken) => &rules.task(*kind).says,
        UnitEvent::OnTask(_, TaskEvent::HandedBack) => {
            return Some("Too many! Pulling out".to_owned());
        }
        UnitEvent::OnTask(_, TaskEvent::CalledForHelp) => {
            return Some("We need help here!".to_owned());
        }
        UnitEvent::OnTask(_, TaskEvent::GivenUp(why)) => return giving_up(why),
        UnitEvent::GaveUp(why) => return giving_up(why),
        UnitEvent::OnTask(_, TaskEvent::WentIn) => return Some("Go in, together!".to_owned()),
        _ => return None,
    };
    Some(game.unit(record.unit)?.bark(says.as_ref()?))
}

fn read_gunfire(
    session: Res<Session>,
    mut feedback: ResMut<Feedback>,
    mut cues: MessageWriter<PlayCue>,
) {
    let game = session.game();
    for shot in game
        .gunfire()
        .shots
        .iter()
        .filter(|shot| shot.tick == just_played(game))
    {
        let cue = if shot.melee { Cue::Blow } else { Cue::Shot };
        cues.write(cue.at(shot.from));
        let is_hostile = shot.hit && game.level().are_enemies(shot.team, TeamId::PLAYER);
        if is_hostile
            && players_buildings(game).any(|building| building.footprint.distance(shot.to) < 0.1)
        {
            feedback.alert(shot.to, game.tick(), &mut cues);
        }
    }
    for blast in game
        .gunfire()
        .blasts
        .iter()
        .filter(|blast| blast.tick == just_played(game))
    {
        cues.write(Cue::Blast.at(blast.at));
        feedback.blasts.push_front(*blast);
        feedback.blasts.truncate(MAX_BLASTS);
    }
}

fn announce_production(
    session: Res<Session>,
    mut feedback: ResMut<Feedback>,
    mut cues: MessageWriter<PlayCue>,
) {
    let game = session.game();
    if !game.tick().0.is_multiple_of(COUNT_INTERVAL_TICKS) {
        return;
    }
    let buildings = players_buildings(game)
        .filter(|building| building.is_built())
        .count();
    let units = game
        .units()
        .filter(|unit| unit.unit.team == TeamId::PLAYER)
        .count();
    let built_count = buildings + units;
    if feedback
        .built_count
        .replace(built_count)
        .is_some_and(|before| before < built_count)
    {
        cues.write(Cue::Ready.everywhere());
    }
}

fn announce_upgrades(
    session: Res<Session>,
    mut feedback: ResMut<Feedback>,
    mut notices: ResMut<Notices>,
    mut cues: MessageWriter<PlayCue>,
) {
    let game = session.game();
    let team = &game.teams()[TeamId::PLAYER];
    let names = &game.level().rules.names.upgrades;
    for &id in feedback
        .pending_upgrades
        .iter()
        .filter(|&&id| team.has_upgrade(id))
    {
        notices.notify(format!("Learnt: {}", title(&names[id])));
        cues.write(Cue::Ready.everywhere());
    }
    feedback.pending_upgrades = names
        .iter()
        .map(|(id, _)| id)
        .filter(|&id| team.ticks_until_upgrade(id) > Some(0))
        .collect();
}

/// Plays the cues for the level's messages and for its outcome.
fn play_story_cues(session: Res<Session>, mut cues: MessageWriter<PlayCue>) {
    let game = session.game();
    if game
        .messages()
        .last()
        .is_some_and(|message| message.tick == just_played(game))
    {
        cues.write(Cue::Message.everywhere());
    }
    let ending = match game.outcome() {
        Outcome::Won => Cue::Victory,
        Outcome::Lost => Cue::Defeat,
        Outcome::Undecided => return,
    };
    cues.write(ending.everywhere());
}
