//! What the player is told of a tick, beyond what is drawn: alerts, call-outs, deaths and sounds.

use std::collections::BTreeMap;

use ironwill_sim::{Game, Happening, Outcome, Record, TeamId, Tick, UnitId, Vec2};

use super::sound::Cue;

/// Game seconds for which a call-out shows, and a death.
const CALL_OUT_SECONDS: f32 = 1.8;
pub const DEATH_SECONDS: f32 = 0.7;
/// Blows within so many seconds and cells of the last belong to the same attack.
const SAME_ATTACK: (f32, f32) = (12.0, 16.0);

#[derive(Clone, Copy)]
pub struct Alert {
    pub at: Vec2,
    pub began: Tick,
    latest: Tick,
}

#[derive(Default)]
pub struct News {
    /// What units have lately called out, and when.
    pub call_outs: BTreeMap<UnitId, (String, Tick)>,
    pub deaths: Vec<(UnitId, Tick)>,
    /// Attacks on the player's units and buildings that are going on, and the last one. Oldest first.
    pub alerts: Vec<Alert>,
    /// Sounds that have not been played yet, each with its place if it has one.
    pub cues: Vec<(Cue, Option<Vec2>)>,
    /// How many units and finished buildings the player has ever had.
    made: Option<usize>,
}

impl News {
    /// Takes in the tick that `game` has just played.
    pub fn gather(&mut self, game: &Game) {
        let (now, tick) = (game.tick(), Tick(game.tick().0 - 1));
        self.call_outs.retain(|_, (_, tick)| now.since(*tick) < CALL_OUT_SECONDS);
        self.deaths.retain(|(_, tick)| now.since(*tick) < DEATH_SECONDS);
        for record in game.records() {
            self.call_outs.extend(call_out(game, record).map(|words| (record.unit, (words, tick))));
            let is_own = || game.unit(record.unit).is_some_and(|view| view.unit.team == TeamId::PLAYER);
            match record.what {
                Happening::Hit(by) if is_own() && by.unit() != Some(record.unit) => self.alert(record.at, now),
                Happening::Delivered(..) if is_own() => self.cues.push((Cue::Delivery, Some(record.at))),
                Happening::Died(_) => {
                    self.deaths.push((record.unit, tick));
                    self.cues.push((Cue::Death, Some(record.at)));
                }
                _ => {}
            }
        }
        let own_buildings =
            game.buildings().iter().map(|(_, building)| building).filter(|building| building.team == TeamId::PLAYER);
        for shot in game.gunfire().shots.iter().filter(|shot| shot.tick == tick) {
            self.cues.push((if shot.melee { Cue::Blow } else { Cue::Shot }, Some(shot.from)));
            let hostile = shot.hit && game.level().are_enemies(shot.team, TeamId::PLAYER);
            if hostile && own_buildings.clone().any(|building| building.footprint.distance(shot.to) < 0.1) {
                self.alert(shot.to, now);
            }
        }
        let blasts = game.gunfire().blasts.iter().filter(|blast| blast.tick == tick);
        self.cues.extend(blasts.map(|blast| (Cue::Blast, Some(blast.at))));
        if now.0.is_multiple_of(6) {
            let made = own_buildings.filter(|building| building.is_built()).count()
                + game.units().filter(|view| view.unit.team == TeamId::PLAYER).count();
            self.cues.extend(self.made.replace(made).filter(|&before| before < made).map(|_| (Cue::Ready, None)));
        }

        self.cues.extend(game.messages().last().filter(|message| message.tick == tick).map(|_| (Cue::Message, None)));
        match game.outcome() {
            Outcome::Won => self.cues.push((Cue::Victory, None)),
            Outcome::Lost => self.cues.push((Cue::Defeat, None)),
            Outcome::Undecided => {}
        }
    }

    fn alert(&mut self, at: Vec2, now: Tick) {
        self.alerts.retain(|alert| now.since(alert.latest) < SAME_ATTACK.0);
        match self.alerts.iter_mut().find(|alert| alert.at.distance(at) < SAME_ATTACK.1) {
            Some(alert) => (alert.at, alert.latest) = (at, now),
            None => {
                self.alerts.push(Alert { at, began: now, latest: now });
                self.cues.push((Cue::Alert, None));
            }
        }
    }
}

fn call_out(game: &Game, record: &Record) -> Option<String> {
    let rules = &game.level().rules;
    let says = match &record.what {
        Happening::Action(action) => &rules.mind.action(*action).says,
        Happening::InSquad(_, what) if let Happening::Action(action) = **what => &rules.squads.action(action).says,
        _ => return None,
    };
    Some(game.unit(record.unit)?.call_out(says.as_ref()?))
}
