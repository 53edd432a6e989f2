//! Who is in which squad: a level names some, and fighters who are near each other form the rest.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_mind::Id;

use crate::ids::UnitId;
use crate::level::Level;
use crate::map::middle_of;
use crate::map::{Cell, Footprint, cheapest_with};
use crate::rules::Tag;
use crate::state::NavGrids;
use crate::state::{Blackboard, Roster, Setting, SpatialIndex, Squad, Squads, Unit};
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Squad, regroup);
}

/// Ticks between two looks at who is near whom.
const REGROUP_EVERY: u32 = 30;

fn regroup(
    setting: Res<Setting>,
    now: Res<Tick>,
    spatial_index: Res<SpatialIndex>,
    nav_grids: Res<NavGrids>,
    roster: Res<Roster>,
    mut squads: ResMut<Squads>,
    units: Query<(&'static mut Unit, &'static mut Blackboard)>,
) {
    let mut muster = SquadCandidates {
        level: &setting,
        spatial_index: &spatial_index,
        nav_grids: &nav_grids,
        roster: &roster,
        units,
    };
    for squad in &mut squads.list {
        muster.dismiss(squad, !squad.named && setting.is_due(*now, squad.id.index(), REGROUP_EVERY));
    }
    squads.list.retain(|squad| !squad.members.is_empty());
    let mut has_merged = false;
    for index in setting.all_due(*now, roster.0.len(), REGROUP_EVERY) {
        has_merged |= muster.seek_company(UnitId::from_index(index), &mut squads).is_some();
    }
    if has_merged {
        squads.list.retain(|squad| !squad.members.is_empty());
    }
}

struct SquadCandidates<'a, 'w, 's> {
    level: &'a Level,
    spatial_index: &'a SpatialIndex,
    nav_grids: &'a NavGrids,
    roster: &'a Roster,
    units: Query<'w, 's, (&'static mut Unit, &'static mut Blackboard)>,
}

impl SquadCandidates<'_, '_, '_> {
    fn at(&self, id: UnitId) -> Vec2 {
        self.spatial_index.figure(id).at
    }

    /// The unit, if it is one that joins squads by itself.
    fn fighter(&self, id: UnitId) -> Option<&Unit> {
        let figure = self.spatial_index.figure(id);
        let entity = self.roster.entity(id).filter(|_| figure.is_alive() && !figure.worker)?;
        let (unit, board) = self.units.get(entity).ok()?;
        (unit.ai
            && self.level.teams[unit.team.index()].squads
            && self.level.rules_of(unit.team).any_tagged(board.goals(), Tag::Fights))
        .then_some(unit)
    }

    /// Takes out the dead, and from a squad that formed by itself also those who have strayed, and a last one left.
    fn dismiss(&mut self, squad: &mut Squad, check_strays: bool) {
        squad.members.retain(|&id| self.spatial_index.figure(id).is_alive());
        squad.roles.retain(|role| self.spatial_index.figure(role.unit).is_alive());
        if !check_strays {
            return;
        }
        let middle = middle_of(squad.members.iter().map(|&id| self.at(id)));
        let route = squad.members.iter().find_map(|&id| Some(self.fighter(id)?.route.clone()));
        let most_central = squad.members.iter().min_by_key(|&&id| FloatOrd(self.at(id).distance(middle)));
        let heart = most_central.map_or(middle, |&id| self.at(id));
        let belongs = |&id: &UnitId| {
            self.fighter(id).is_some_and(|unit| Some(&unit.route) == route.as_ref())
                && self.at(id).distance(heart) <= self.level.rules_of(squad.team).tuning.squad_leave
                && self.nav_grids.of(squad.team).connects(Cell::of(self.at(id)), Cell::of(heart))
        };
        let (mut staying, mut leaving): (Vec<UnitId>, Vec<UnitId>) = squad.members.iter().partition(|id| belongs(id));
        if staying.len() < 2 {
            leaving.append(&mut staying);
        }
        squad.members = staying;
        for entity in leaving.into_iter().filter_map(|id| self.roster.entity(id)) {
            if let Ok((mut unit, mut board)) = self.units.get_mut(entity) {
                unit.squad = None;
                board.advice.suggest(None);
                board.interrupts.wake();
            }
        }
    }

    /// Joins the unit, with any squad that it is in, to the nearest fighter with the same route whose squad has room.
    fn seek_company(&mut self, id: UnitId, squads: &mut Squads) -> Option<()> {
        let unit = self.fighter(id)?;
        let tuning = &self.level.rules_of(unit.team).tuning;
        let party = |unit: &Unit| match unit.squad.and_then(|squad| squads.get(squad)) {
            Some(squad) => (!squad.named).then_some(squad.members.len()),
            None => Some(1),
        };
        let room = (tuning.squad_size as usize).checked_sub(party(unit)?).filter(|&room| room > 0)?;
        let mates = unit.squad.and_then(|squad| squads.get(squad)).map_or(&[][..], |squad| &squad.members);
        let near = self.spatial_index.friends(unit.team, self.at(id), tuning.squad_join);
        let near = near
            .filter(|(other, _)| *other != id && !mates.contains(other))
            .filter_map(|(other, _)| self.fighter(other));
        let suitable = near.filter(|other| {
            other.route == unit.route
                && party(other).is_some_and(|size| size <= room)
                && self.level.map.has_line_of_sight(self.at(id), self.at(other.id))
        });
        let ground = self.nav_grids.of(unit.team);
        let priced = suitable.map(|other| (ground.lean.distance(self.at(id), self.at(other.id)), other));
        let detour = |other: &&Unit| ground.detour(&self.level.map, self.at(id), Footprint::point(self.at(other.id)));
        let (_, other) = cheapest_with(priced, |other| detour(other).filter(|&detour| detour <= tuning.squad_join))?;

        // The older squad takes the others in.
        let host = [unit.squad, other.squad]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or_else(|| squads.found(None, unit.team, self.level).id);
        let mut joining = Vec::new();
        for guest in [unit, other].into_iter().filter(|guest| guest.squad != Some(host)) {
            joining.extend(
                guest
                    .squad
                    .and_then(|squad| squads.get_mut(squad))
                    .map_or(vec![guest.id], |squad| std::mem::take(&mut squad.members)),
            );
        }
        for entity in joining.into_iter().filter_map(|id| self.roster.entity(id)) {
            squads.get_mut(host)?.admit(&mut self.units.get_mut(entity).ok()?.0);
        }
        Some(())
    }
}
