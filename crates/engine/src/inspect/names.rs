//! What sentences call things and minds.

use ironwill_map::Cell;
use ironwill_rules::{Holder, Thing};

use crate::game::Game;

impl Game {
    /// The name of a unit, a squad or a team, or the kind and cell of a building.
    pub fn name_of_holder(&self, holder: Holder) -> String {
        match holder {
            Holder::Thing(thing) => self.describe(thing),
            Holder::Squad(id) => self
                .squad(id)
                .map(|squad| squad.name.to_string())
                .unwrap_or_default(),
            Holder::Team(id) => self
                .level()
                .team_names
                .name(id)
                .unwrap_or_default()
                .to_owned(),
        }
    }
    /// Describes a thing: a unit by its name, and anything else by its kind and cell.
    pub fn describe(&self, thing: Thing) -> String {
        let names = &self.level().rules.names;
        let placed = match thing {
            Thing::Unit(_) => return self.name_of(thing).to_owned(),
            Thing::Building(id) => self
                .buildings()
                .get(id)
                .map(|building| (&names.buildings[building.kind], building.at)),
            Thing::Deposit(id) => self
                .deposits()
                .get(id)
                .map(|deposit| (&names.resources[deposit.resource], deposit.at)),
            Thing::Pickup(id) => self
                .pickups()
                .get(id)
                .map(|pickup| (&names.pickups[pickup.kind], pickup.at)),
            Thing::Ground(cell) => return cell.to_string(),
        };
        placed
            .map(|(what, at): (&str, Cell)| format!("{what} {at}"))
            .unwrap_or_default()
    }
}
