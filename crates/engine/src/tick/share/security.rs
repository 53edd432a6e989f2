//! Security: how safe a team feels, from the enemies near its own and the damage that it has taken.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Id;
use ironwill_rules::{TICK_SECONDS, Tick};

use crate::state::{Buildings, Contact, GameConfig, SpatialIndex, StaticIndex, Teams};
use crate::tick::stage::{RunInStage, Stage, system};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Share, system(update_security));
}

/// Ticks between two updates.
const UPDATE_TICKS: u32 = 6;
/// Cells within which an enemy is near one of the team's own.
const THREAT_RADIUS: f32 = 14.0;
/// Seconds for which a sighting lowers security.
const RECENT_SECONDS: f32 = 5.0;
/// Even an unarmed enemy counts as this much of a threat.
const MIN_THREAT: f32 = 0.15;
/// The share of the gap to its true value that security closes in a second, on the way down and up.
const FALL_RATE: f32 = 2.5;
const RISE_RATE: f32 = 0.4;
/// The share of recent damage that is forgotten in a second.
const RECOVERY_RATE: f32 = 0.2;

fn update_security(
    config: Res<GameConfig>,
    static_index: Res<StaticIndex>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    buildings: Res<Buildings>,
    mut teams: ResMut<Teams>,
) {
    const INTERVAL: f32 = UPDATE_TICKS as f32 * TICK_SECONDS;
    /// Above this pressure, more enemies make no visible difference.
    const MAX_PRESSURE: f32 = 20.0;
    for (id, team) in teams
        .iter_mut()
        .filter(|(id, _)| config.is_due(*now, id.index(), UPDATE_TICKS))
    {
        let mut pressure = team.recent_damage;
        let is_fresh = |contact: &&Contact| {
            contact.thing.unit().is_some() && now.since(contact.seen) < RECENT_SECONDS
        };
        for contact in team.knowledge.contacts().iter().filter(is_fresh) {
            let at = contact.place.centre;
            let near = static_index
                .buildings_near(at, THREAT_RADIUS)
                .map(|building| &buildings[building]);
            let own = near.filter(|building| building.team == id && building.stands());
            let to_buildings = own.map(|building| building.footprint.distance(at));
            let to_units = spatial_index
                .friends(id, at, THREAT_RADIUS)
                .map(|(_, friend)| friend.at.distance(at));
            let nearest = to_units.chain(to_buildings).fold(THREAT_RADIUS, f32::min);
            pressure += contact.threat.max(MIN_THREAT) * (1.0 - nearest / THREAT_RADIUS);
            if pressure > MAX_PRESSURE {
                break;
            }
        }
        let gap = 1.0 / (1.0 + pressure) - team.security;
        team.security += if gap.abs() < 0.005 {
            gap
        } else {
            gap * INTERVAL * if gap < 0.0 { FALL_RATE } else { RISE_RATE }
        };
        team.recent_damage = if team.recent_damage < 0.005 {
            0.0
        } else {
            team.recent_damage * (1.0 - RECOVERY_RATE * INTERVAL)
        };
    }
}
