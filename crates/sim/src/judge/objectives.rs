//! Whether an objective holds.

use bevy_ecs::prelude::*;

use crate::state::{Buildings, Dead, Roster, Setting, Teams};
use crate::{Building, Objective, TeamId, Tick, Unit};

pub(crate) fn holds(world: &World, objective: &Objective) -> bool {
    let (level, now) = (world.resource::<Setting>(), *world.resource::<Tick>());
    let buildings = || world.resource::<Buildings>().iter().map(|(_, building)| building);
    let own = |kind| move |building: &&Building| building.team == TeamId::PLAYER && building.kind == kind;
    let units = || {
        let entities = world.resource::<Roster>().0.iter().flatten().map(|&entity| world.entity(entity));
        entities.filter_map(|entity| Some((entity.get::<Unit>()?, !entity.contains::<Dead>())))
    };
    match *objective {
        Objective::Stock(resource, amount) => world.resource::<Teams>()[TeamId::PLAYER].stock(resource) >= amount,
        Objective::Survive(time) | Objective::TimeUp(time) => now >= time,
        Objective::Built(kind) => {
            let began_with_site = level.buildings.iter().filter(own(kind)).any(|building| !building.is_built());
            buildings()
                .filter(own(kind))
                .any(|building| building.stands() && building.is_built() && (building.needed > 0 || !began_with_site))
        }
        Objective::Eliminate(team) => {
            !level.waves.iter().any(|wave| wave.at >= now && level.arrivals(wave).any(|(arriving, _)| arriving == team))
                && !buildings().any(|building| building.team == team && building.stands())
                && !units().any(|(unit, alive)| unit.team == team && alive)
        }
        Objective::LostBuildings(kind) => {
            all_gone(buildings().filter(own(kind)).filter(|building| building.is_built()).map(Building::stands))
        }
        Objective::LostUnits(kind) => all_gone(
            units().filter(|(unit, _)| unit.team == TeamId::PLAYER && unit.kind == kind).map(|(_, alive)| alive),
        ),
    }
}

/// Whether there have been some, and none is left.
fn all_gone(mut still_there: impl Iterator<Item = bool>) -> bool {
    still_there.next() == Some(false) && !still_there.any(|there| there)
}
