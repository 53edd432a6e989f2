//! What a unit senses of itself, and of how things stand around it.

use super::Observer;
use crate::rules::Gauge;
use crate::state::FAR;
use crate::{Blackboard, Gun, OrderKind};

/// Cells within which friends count as being with the unit.
const COMPANY: f32 = 8.0;
const MOST_COUNTED: usize = 8;

pub(super) fn read(observer: &Observer, board: &mut Blackboard) {
    let Observer { world, unit, body, arms, now, .. } = *observer;
    let rules = world.rules();
    let other_gun = arms.guns.iter().enumerate().find(|(index, _)| *index != arms.held).map(|(_, gun)| gun);
    let filled = |gun: &Gun| f32::from(gun.rounds) / f32::from(rules.weapon(gun.weapon).clip);
    let threats =
        || board.contacts.iter().filter(|contact| contact.threat > 0.0 && contact.place.distance(body.at) < 14.0);
    let nearest = threats().min_by_key(|contact| contact.place.distance(body.at).to_bits());
    let mut gauges = board.gauges;
    for &(gauge, _) in Gauge::ALL {
        gauges[gauge as usize] = match gauge {
            Gauge::Health => body.health,
            Gauge::FeltHealth => body.health / observer.team.wariness(),
            Gauge::Caution => observer.team.caution,
            Gauge::Load => body.load.map_or(0.0, |load| load.1 as f32),
            Gauge::Security => observer.team.security,
            Gauge::Need => observer.team.greatest_need(),
            Gauge::Ammo => arms.gun().map_or(0.0, filled),
            Gauge::SpareClips => arms.gun().map_or(0.0, |gun| gun.spare.map_or(FAR, f32::from)),
            Gauge::OtherAmmo => other_gun.is_some_and(|gun| gun.rounds > 0 || gun.can_reload()).into(),
            Gauge::Sidearm => (arms.held > 0).into(),
            Gauge::Reserve => arms.reserve(rules),
            Gauge::Grenades => arms.grenades.into(),
            Gauge::InCover => nearest.is_some_and(|threat| world.map().shelters(body.at, threat.place.centre)).into(),
            Gauge::Suppression => body.suppression,
            Gauge::SinceHit => board.last_hit.map_or(FAR, |hit| now.since(hit)),
            Gauge::Enemies => threats().count() as f32,
            Gauge::Allies => {
                let armed = world
                    .census
                    .friends(unit.team, body.at, COMPANY)
                    .filter(|(id, friend)| *id != unit.id && friend.threat > 0.0);
                armed.take(MOST_COUNTED).count() as f32
            }
            Gauge::Route => unit.route.len() as f32,
            Gauge::Ordered => board.order.is_some().into(),
            Gauge::Forced => board.order.is_some_and(|order| order.forced || !unit.ai).into(),
            Gauge::MustStay => {
                (board.is_ordered_to(OrderKind::Hold) || board.is_ordered_to(OrderKind::TakeCover)).into()
            }
            Gauge::Time => now.seconds() as f32,
            // These come out of the search for a refuge and for a site.
            Gauge::Cornered | Gauge::LoadNeeded => continue,
        };
    }
    board.gauges = gauges;
}
