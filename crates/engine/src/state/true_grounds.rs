//! Where each unit can really walk, in a game in which that is not the same for all.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use ironwill_level::{Building, Level};
use ironwill_map::{Footprint, Ground};
use ironwill_mind::Id;
use ironwill_rules::TeamId;

use super::{Buildings, Deposits, GameConfig, Unit};

/// Whether `building`, if it stands, stops the units of `team`.
pub(crate) fn blocks(building: &Building, team: TeamId, level: &Level) -> bool {
    match level.are_allies(building.team, team) {
        true => building.attributes.blocks_allies,
        false => building.attributes.blocks_enemies,
    }
}

/// For each team, the ground of those who walk and of those who swim. It is empty while nobody
/// swims and every building stops everybody, since the resource [`Ground`] then serves all.
#[derive(Resource, Default)]
pub(crate) struct TrueGrounds(Vec<[Arc<Ground>; 2]>);

impl TrueGrounds {
    pub fn build(world: &World) -> Self {
        let config = world.resource::<GameConfig>();
        let buildings = world.resource::<Buildings>().iter();
        let standing = Vec::from_iter(buildings.map(|(_, own)| own).filter(|own| own.stands()));
        let is_solid =
            |own: &&Building| own.attributes.blocks_allies && own.attributes.blocks_enemies;
        let any_swims = config.optional_systems.swimmers;
        if !any_swims && standing.iter().all(is_solid) {
            return Self::default();
        }
        let mut built: Vec<(Vec<Footprint>, [Arc<Ground>; 2])> = Vec::new();
        let of_team = |(team, _)| {
            let blocking = standing.iter().filter(|own| blocks(own, team, config));
            let buildings = blocking.map(|own| own.footprint);
            let obstacles = Vec::from_iter(buildings.chain(blocking_deposits(world)));
            if let Some((_, same)) = built.iter().find(|(other, _)| *other == obstacles) {
                return same.clone();
            }
            let ground = |swims| {
                Arc::new(Ground::for_unit(
                    &config.map,
                    swims,
                    obstacles.iter().copied(),
                    config.tie_break(),
                ))
            };
            let walking = ground(false);
            let grounds = [
                walking.clone(),
                if any_swims { ground(true) } else { walking },
            ];
            built.push((obstacles, grounds.clone()));
            grounds
        };
        Self(config.team_names.iter().map(of_team).collect())
    }

    /// `common` is the resource [`Ground`].
    #[inline]
    pub fn of<'a>(&'a self, team: TeamId, swims: bool, common: &'a Ground) -> &'a Ground {
        (self.0.get(team.index())).map_or(common, |own| &own[usize::from(swims)])
    }

    pub fn of_unit<'a>(world: &'a World, unit: &Unit) -> &'a Ground {
        let swims = world
            .resource::<GameConfig>()
            .rules_of(unit.team)
            .kind(unit.kind)
            .swims;
        world
            .resource::<Self>()
            .of(unit.team, swims, world.resource())
    }
}

pub(super) fn blocking_deposits(world: &World) -> impl Iterator<Item = Footprint> {
    let deposits = world.resource::<Deposits>().iter();
    deposits
        .filter(|(_, deposit)| deposit.amount > 0 && deposit.blocks)
        .map(|(_, deposit)| deposit.footprint())
}
