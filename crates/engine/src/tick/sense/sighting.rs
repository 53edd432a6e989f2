//! Turns the sight of an enemy into a contact.

use ironwill_level::Level;
use ironwill_map::Footprint;
use ironwill_rules::{Thing, Tick};

use crate::state::{Buildings, Contact, IndexedUnit, Knowledge, SpatialIndex};

/// An enemy that has moved fewer cells than this counts as standing still.
const STATIONARY_WITHIN: f32 = 0.15;

/// Seconds for which an enemy is remembered who fires from beyond the spotter's sight and range.
/// The spotter could only find out that the enemy is still there by being hit again.
pub(crate) const OUTRANGED_MEMORY_SECONDS: f32 = 90.0;

/// A unit or a building that sees an enemy.
pub(crate) struct Spotter<'a> {
    pub knowledge: &'a Knowledge,
    pub spatial_index: &'a SpatialIndex,
    pub buildings: &'a Buildings,
    pub level: &'a Level,
    pub now: Tick,
    /// Seconds for which the spotter remembers an enemy unit.
    pub memory: f32,
}

impl Spotter<'_> {
    /// A new contact for `thing`. `None` if it is dead or destroyed, or is a landmark, which is
    /// nobody's enemy.
    pub fn sighting(&self, thing: Thing) -> Option<Contact> {
        let mut contact = match thing {
            Thing::Unit(id) => {
                let IndexedUnit {
                    at,
                    health,
                    velocity,
                    threat,
                    ..
                } = *self.spatial_index.unit(id);
                let until = self.now.after(self.memory);
                Contact {
                    velocity,
                    threat,
                    until,
                    ..Contact::new(thing, Footprint::point(at), health, self.now)
                }
            }
            Thing::Building(id) => {
                let building = self.buildings.get(id)?;
                let kind = Some(self.level.rules_of(building.team).building(building.kind))
                    .filter(|kind| !kind.landmark)?;
                Contact {
                    threat: if building.is_built() {
                        kind.threat
                    } else {
                        0.0
                    },
                    barrier: kind.barrier,
                    until: Tick(u32::MAX),
                    ..Contact::new(thing, building.footprint, building.health, self.now)
                }
            }
            _ => return None,
        };
        if let Some(known) = self.knowledge.contact(thing) {
            // An enemy that looks harmless may already have proved dangerous.
            contact.threat = contact.threat.max(known.threat);
            if known.place.distance(contact.place.centre) < STATIONARY_WITHIN {
                contact.still_since = known.still_since;
            }
        }
        (contact.health > 0.0).then_some(contact)
    }
}
