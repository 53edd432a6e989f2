//! The part of the spatial index that is not units: contacts, gunfire, and buildings that need work.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::SpatialHash;
use ironwill_mind::Id;
use ironwill_rules::{BuildingId, TeamId, Thing, Tick};

use super::SpatialIndex;
use crate::state::{Buildings, Cloud, Gunfire, StaticIndex, Teams};

pub(super) struct Lists {
    teams: Vec<TeamLists>,
    buildings_revision: Option<u64>,
    clouds: SpatialHash<Cloud>,
    max_cloud_radius: f32,
    /// Indices into the list of shots.
    noises: SpatialHash<u32>,
    /// Indices into the list of live grenades.
    grenades: SpatialHash<u32>,
    max_blast_radius: f32,
}

#[derive(Clone)]
struct TeamLists {
    /// The contacts in its knowledge, each with its index there.
    reports: SpatialHash<(u32, Thing)>,
    reports_revision: Option<u64>,
    /// Its unfinished buildings, and its finished ones that are damaged.
    sites: SpatialHash<BuildingId>,
    damaged: SpatialHash<BuildingId>,
    has_buildings: bool,
}

impl Lists {
    pub fn new(size: Vec2, bucket_size: f32, teams: usize) -> Self {
        let team = TeamLists {
            reports: SpatialHash::new(size, bucket_size),
            reports_revision: None,
            sites: SpatialHash::new(size, bucket_size),
            damaged: SpatialHash::new(size, bucket_size),
            has_buildings: false,
        };
        Self {
            teams: vec![team; teams],
            buildings_revision: None,
            clouds: SpatialHash::new(size, bucket_size),
            max_cloud_radius: 0.0,
            noises: SpatialHash::new(size, bucket_size),
            grenades: SpatialHash::new(size, bucket_size),
            max_blast_radius: 0.0,
        }
    }

    pub fn fill(&mut self, teams: &Teams, gunfire: &Gunfire) {
        for (own, (_, team)) in self.teams.iter_mut().zip(teams.iter()) {
            let contacts = &team.knowledge.contacts;
            if own.reports_revision.replace(contacts.revision()) != Some(contacts.revision()) {
                let numbered = (0..).zip(contacts.iter());
                own.reports.fill(
                    numbered.map(|(index, contact)| (contact.place.centre, (index, contact.thing))),
                );
            }
        }
        let Gunfire {
            clouds,
            grenades,
            shots,
            ..
        } = gunfire;
        self.clouds
            .fill(clouds.iter().map(|cloud| (cloud.at, *cloud)));
        self.max_cloud_radius = clouds.iter().map(|cloud| cloud.radius).fold(0.0, f32::max);
        self.grenades.fill(
            (0..)
                .zip(grenades)
                .map(|(index, grenade)| (grenade.to, index)),
        );
        self.max_blast_radius = grenades
            .iter()
            .map(|grenade| grenade.blast)
            .fold(0.0, f32::max);
        let loud = (0..).zip(shots).filter(|(_, shot)| !shot.melee);
        self.noises
            .fill(loud.map(|(index, shot)| (shot.from, index)));
    }

    /// The lists are filled at the end of each tick. From then until units sense, only the contacts
    /// can change.
    pub fn are_current(&self, teams: &Teams) -> bool {
        let revisions = teams
            .iter()
            .map(|(_, team)| Some(team.knowledge.contacts.revision()));
        revisions.eq(self.teams.iter().map(|own| own.reports_revision))
    }
}

impl SpatialIndex {
    /// Does nothing unless the buildings have changed.
    pub fn index_buildings(&mut self, buildings: &Buildings) {
        let Lists {
            teams,
            buildings_revision,
            ..
        } = &mut self.lists;
        if buildings_revision.replace(buildings.revision()) == Some(buildings.revision()) {
            return;
        }
        teams.iter_mut().for_each(|own| own.has_buildings = false);
        for (id, building) in buildings.iter().filter(|(_, building)| building.stands()) {
            let own = &mut teams[building.team.index()];
            own.has_buildings = true;
            if !building.is_built() {
                own.sites.add(building.footprint.centre, id);
            } else if building.health < 1.0 {
                own.damaged.add(building.footprint.centre, id);
            }
        }
        for own in teams {
            own.sites.rebuild();
            own.damaged.rebuild();
        }
    }

    pub fn has_buildings(&self, team: TeamId) -> bool {
        self.lists.teams[team.index()].has_buildings
    }

    /// The unfinished buildings of `team` that may reach to within `radius` of `centre`.
    pub fn sites_near(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = BuildingId> {
        buildings_near(&self.lists.teams[team.index()].sites, centre, radius)
    }

    /// As [`SpatialIndex::sites_near`], for its finished buildings that are damaged.
    pub fn damaged_near(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = BuildingId> {
        buildings_near(&self.lists.teams[team.index()].damaged, centre, radius)
    }

    /// The contacts of `team`, each with its index in that list. The index holds only until the share
    /// stage has changed the list.
    #[inline]
    pub fn contacts_near(
        &self,
        team: TeamId,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (usize, Thing)> {
        let near = self.lists.teams[team.index()].reports.near(centre, radius);
        near.map(|(_, (index, thing))| (index as usize, thing))
    }

    /// Whether smoke lies on the line between two points.
    pub fn is_obscured(&self, from: Vec2, to: Vec2, now: Tick) -> bool {
        let radius = from.distance(to) + self.lists.max_cloud_radius + 1.0;
        let mut near = self.lists.clouds.near(from, radius);
        near.any(|(_, cloud)| now < cloud.until && cloud.obscures(from, to, now))
    }

    pub fn noises_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        self.lists
            .noises
            .near(centre, radius)
            .map(|(_, index)| index as usize)
    }

    pub fn grenades_near(&self, centre: Vec2, margin: f32) -> impl Iterator<Item = usize> {
        let near = self
            .lists
            .grenades
            .near(centre, self.lists.max_blast_radius + margin);
        near.map(|(_, index)| index as usize)
    }
}

fn buildings_near(
    all: &SpatialHash<BuildingId>,
    centre: Vec2,
    radius: f32,
) -> impl Iterator<Item = BuildingId> {
    all.near(centre, radius + StaticIndex::MAX_BUILDING_RADIUS)
        .map(|(_, id)| id)
}

/// Indexes the contacts, shots, grenades and buildings again. Those lists change during a tick, and
/// sensors also run after it, for a level's conditions and to explain a unit.
pub(crate) fn reindex_lists(
    teams: Res<Teams>,
    gunfire: Res<Gunfire>,
    buildings: Res<Buildings>,
    mut spatial_index: ResMut<SpatialIndex>,
) {
    spatial_index.lists.fill(&teams, &gunfire);
    spatial_index.index_buildings(&buildings);
}
