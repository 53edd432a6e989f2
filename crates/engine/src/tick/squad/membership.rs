//! Squad membership: a level names some squads, and fighters that are near each other form the
//! rest.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Level;
use ironwill_map::{Cell, Footprint, median_position, min_by_lazy_cost};
use ironwill_mind::Id;
use ironwill_rules::{Tag, Tick, UnitId};

use crate::state::{
    Blackboard, GameConfig, Living, NavGrids, SpatialIndex, Squad, Squads, Unit, UnitEntities,
};
use crate::tick::stage::{RunInStage, Stage, system};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Squad, system(regroup));
}

/// Ticks between two checks of which units are near each other.
const REGROUP_PERIOD: u32 = 30;

fn regroup(
    config: Res<GameConfig>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    nav_grids: Res<NavGrids>,
    unit_entities: Res<UnitEntities>,
    mut squads: ResMut<Squads>,
    units: Query<(&'static mut Unit, &'static mut Blackboard)>,
) {
    let mut candidates = SquadCandidates {
        level: &config,
        spatial_index: &spatial_index,
        nav_grids: &nav_grids,
        unit_entities: &unit_entities,
        units,
    };
    let has_any_fallen = unit_entities.fallen().next().is_some();
    for squad in &mut squads.list {
        if has_any_fallen {
            candidates.remove_dead(squad);
        }
        if !squad.named && config.is_due(*now, squad.id.index(), REGROUP_PERIOD) {
            candidates.remove_strays(squad);
        }
    }
    squads.list.retain(|squad| !squad.members.is_empty());
    let mut has_merged = false;
    let first_of_batch =
        |unit: &Living| unit.id.index() - unit.id.index() % REGROUP_PERIOD as usize;
    let mut rest = unit_entities.living();
    while let Some(first) = rest.first().map(first_of_batch) {
        let index = config.due_among(*now, first, REGROUP_PERIOD);
        let batch = &rest[..rest.len().min(REGROUP_PERIOD as usize)];
        rest = &rest[batch.partition_point(|unit| first_of_batch(unit) == first)..];
        has_merged |= candidates
            .join_nearest(UnitId::from_index(index), &mut squads)
            .is_some();
    }
    if has_merged {
        squads.list.retain(|squad| !squad.members.is_empty());
    }
}

struct SquadCandidates<'a, 'w, 's> {
    level: &'a Level,
    spatial_index: &'a SpatialIndex,
    nav_grids: &'a NavGrids,
    unit_entities: &'a UnitEntities,
    units: Query<'w, 's, (&'static mut Unit, &'static mut Blackboard)>,
}

impl SquadCandidates<'_, '_, '_> {
    fn at(&self, id: UnitId) -> Vec2 {
        self.spatial_index.unit(id).at
    }

    /// The unit, if it is one that joins squads by itself.
    fn fighter(&self, id: UnitId) -> Option<&Unit> {
        let indexed = self.spatial_index.unit(id);
        let entity = self
            .unit_entities
            .entity(id)
            .filter(|_| indexed.is_alive() && !indexed.worker)?;
        let (unit, board) = self.units.get(entity).ok()?;
        (unit.ai
            && self.level.teams[unit.team.index()].squads
            && self
                .level
                .rules_of(unit.team)
                .any_tagged(board.goals(), Tag::Fights))
        .then_some(unit)
    }

    fn remove_dead(&self, squad: &mut Squad) {
        squad
            .members
            .retain(|&id| self.spatial_index.unit(id).is_alive());
        squad
            .roles
            .retain(|role| self.spatial_index.unit(role.unit).is_alive());
    }

    /// Removes the members that have strayed from an unnamed squad, and the last member if only one
    /// is left.
    fn remove_strays(&mut self, squad: &mut Squad) {
        let middle = median_position(squad.members.iter().map(|&id| self.at(id)));
        let route = squad
            .members
            .iter()
            .find_map(|&id| Some(self.fighter(id)?.route.clone()));
        let most_central = squad
            .members
            .iter()
            .min_by_key(|&&id| FloatOrd(self.at(id).distance(middle)));
        let centre = most_central.map_or(middle, |&id| self.at(id));
        let belongs = |&id: &UnitId| {
            self.fighter(id)
                .is_some_and(|unit| Some(&unit.route) == route.as_ref())
                && self.at(id).distance(centre)
                    <= self.level.rules_of(squad.team).tuning.squad_leave
                && self
                    .nav_grids
                    .of(squad.team)
                    .connects(Cell::of(self.at(id)), Cell::of(centre))
        };
        let (mut staying, mut leaving): (Vec<UnitId>, Vec<UnitId>) =
            squad.members.iter().partition(|id| belongs(id));
        if staying.len() < 2 {
            leaving.append(&mut staying);
        }
        squad.members = staying;
        for entity in leaving
            .into_iter()
            .filter_map(|id| self.unit_entities.entity(id))
        {
            if let Ok((mut unit, mut board)) = self.units.get_mut(entity) {
                unit.squad = None;
                board.guidance.suggest(None);
                board.interrupts.wake();
            }
        }
    }

    /// Joins the unit, with any squad that it is in, to the nearest fighter with the same route
    /// whose squad has room.
    fn join_nearest(&mut self, id: UnitId, squads: &mut Squads) -> Option<()> {
        let unit = self.fighter(id)?;
        let tuning = &self.level.rules_of(unit.team).tuning;
        let room = (tuning.squad_size as usize)
            .checked_sub(group_size(unit, squads)?)
            .filter(|&room| room > 0)?;
        let mates = unit
            .squad
            .and_then(|squad| squads.get(squad))
            .map_or(&[][..], |squad| &squad.members);
        let near = self
            .spatial_index
            .friends(unit.team, self.at(id), tuning.squad_join);
        let near = near
            .filter(|(other, _)| *other != id && !mates.contains(other))
            .filter_map(|(other, _)| self.fighter(other));
        let suitable = near.filter(|other| {
            other.route == unit.route
                && group_size(other, squads).is_some_and(|size| size <= room)
                && self
                    .level
                    .map
                    .has_line_of_sight(self.at(id), self.at(other.id))
        });
        let ground = self.nav_grids.of(unit.team);
        let with_costs = suitable.map(|other| {
            (
                ground.tie_break.distance(self.at(id), self.at(other.id)),
                other,
            )
        });
        let detour = |other: &&Unit| {
            ground.detour(
                &self.level.map,
                self.at(id),
                Footprint::point(self.at(other.id)),
            )
        };
        let (_, other) = min_by_lazy_cost(with_costs, |other| {
            detour(other).filter(|&detour| detour <= tuning.squad_join)
        })?;

        // The older squad absorbs the other units.
        let host = [unit.squad, other.squad]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or_else(|| squads.create(None, unit.team, self.level).id);
        let mut joining = Vec::new();
        for guest in [unit, other]
            .into_iter()
            .filter(|guest| guest.squad != Some(host))
        {
            joining.extend(
                guest
                    .squad
                    .and_then(|squad| squads.get_mut(squad))
                    .map_or(vec![guest.id], |squad| std::mem::take(&mut squad.members)),
            );
        }
        for entity in joining
            .into_iter()
            .filter_map(|id| self.unit_entities.entity(id))
        {
            squads
                .get_mut(host)?
                .add_member(&mut self.units.get_mut(entity).ok()?.0);
        }
        Some(())
    }
}

/// How many units would join along with `unit`, itself included. Returns `None` for a named squad,
/// which never merges.
fn group_size(unit: &Unit, squads: &Squads) -> Option<usize> {
    match unit.squad.and_then(|squad| squads.get(squad)) {
        Some(squad) => (!squad.named).then_some(squad.members.len()),
        None => Some(1),
    }
}
