//! What is learnt on seeing an enemy.

use crate::ids::Thing;
use crate::level::Level;
use crate::map::Footprint;
use crate::state::{Buildings, Contact, IndexedUnit, Knowledge, SpatialIndex};
use crate::time::Tick;

/// Cells within which an enemy counts as being where it was.
const UNMOVED: f32 = 0.15;

/// Seconds for which an enemy is remembered who fires from further than its witness can see or answer. The witness
/// could only find out that it is still there by being hit.
pub(crate) const GRUDGE_SECONDS: f32 = 90.0;

/// A unit or a building that sees an enemy.
pub(crate) struct Witness<'a> {
    pub knowledge: &'a Knowledge,
    pub spatial_index: &'a SpatialIndex,
    pub buildings: &'a Buildings,
    pub level: &'a Level,
    pub now: Tick,
    /// Seconds for which it remembers a unit.
    pub memory: f32,
}

impl Witness<'_> {
    /// `None` if `thing` is dead or destroyed, or a landmark, which is nobody's enemy.
    pub fn sighting(&self, thing: Thing) -> Option<Contact> {
        let mut contact = match thing {
            Thing::Unit(id) => {
                let IndexedUnit { at, health, velocity, threat, .. } = *self.spatial_index.figure(id);
                let until = self.now.after(self.memory);
                Contact { velocity, threat, until, ..Contact::new(thing, Footprint::point(at), health, self.now) }
            }
            Thing::Building(id) => {
                let building = self.buildings.get(id)?;
                let kind =
                    Some(self.level.rules_of(building.team).building(building.kind)).filter(|kind| !kind.landmark)?;
                Contact {
                    threat: if building.is_built() { kind.threat } else { 0.0 },
                    barrier: kind.barrier,
                    until: Tick(u32::MAX),
                    ..Contact::new(thing, building.footprint, building.health, self.now)
                }
            }
            _ => return None,
        };
        if let Some(known) = self.knowledge.contact(thing) {
            // One that looks harmless may have shown that it is not.
            contact.threat = contact.threat.max(known.threat);
            if known.place.distance(contact.place.centre) < UNMOVED {
                contact.settled = known.settled;
            }
        }
        (contact.health > 0.0).then_some(contact)
    }
}
