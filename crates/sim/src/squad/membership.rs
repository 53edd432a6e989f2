//! Who is in which squad: a level names some, and fighters who are near each other form the rest.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{Id, Mind};

use super::{Squad, Squads, middle_of};
use crate::level::UnitSetup;
use crate::state::{Census, Roster, Setting};
use crate::{Blackboard, Level, SquadId, TeamId, Tick, Unit, UnitId};

/// Ticks between two looks at who is near whom.
const REGROUP_EVERY: u32 = 30;

impl Squads {
    fn found(&mut self, name: Option<Arc<str>>, team: TeamId, level: &Level) -> &mut Squad {
        let id = SquadId::from_index(self.formed as usize);
        self.formed += 1;
        self.list.push_mut(Squad {
            id,
            named: name.is_some(),
            name: name.unwrap_or_else(|| format!("{} squad {}", &level.team_names[team], self.formed).into()),
            team,
            members: Vec::new(),
            mind: Mind::new(level.rules.squads.everything()),
            board: Default::default(),
            roles: Vec::new(),
            at_hand: Vec::new(),
            step_began: Tick(0),
            posted_against: None,
            march: None,
            waypoint: 0,
        })
    }

    pub fn get(&self, id: SquadId) -> Option<&Squad> {
        self.list.binary_search_by_key(&id, |squad| squad.id).ok().map(|at| &self.list[at])
    }

    fn get_mut(&mut self, id: SquadId) -> Option<&mut Squad> {
        self.list.binary_search_by_key(&id, |squad| squad.id).ok().map(|at| &mut self.list[at])
    }
}

impl Squad {
    fn admit(&mut self, unit: &mut Unit) {
        unit.squad = Some(self.id);
        self.members.insert(self.members.partition_point(|&member| member < unit.id), unit.id);
    }

    /// Starts its mind afresh, for rules that have changed.
    pub(crate) fn relearn(&mut self, level: &Level) {
        (self.mind, self.board) = (Mind::new(level.rules.squads.everything()), Default::default());
        self.roles.clear();
    }
}

/// Puts units that have just arrived into the squads that their level names.
pub(crate) fn enlist(world: &mut World, arrivals: &[(UnitId, &UnitSetup)]) {
    let level = world.resource::<Setting>().level.clone();
    world.resource_scope(|world, mut squads: Mut<Squads>| {
        let mut named: std::collections::BTreeMap<String, SquadId> =
            squads.list.iter().filter(|squad| squad.named).map(|squad| (squad.name.to_lowercase(), squad.id)).collect();
        for (id, setup) in arrivals {
            let Some(name) = &setup.squad else { continue };
            let squad = *named
                .entry(name.to_lowercase())
                .or_insert_with(|| squads.found(Some(name.clone()), setup.team, &level).id);
            let unit = world.resource::<Roster>().entity(*id).and_then(|entity| world.get_mut::<Unit>(entity));
            if let Some((squad, mut unit)) = squads.get_mut(squad).zip(unit) {
                squad.admit(&mut unit);
            }
        }
    });
}

pub(crate) fn regroup(
    setting: Res<Setting>,
    now: Res<Tick>,
    census: Res<Census>,
    roster: Res<Roster>,
    mut squads: ResMut<Squads>,
    units: Query<(&'static mut Unit, &'static mut Blackboard)>,
) {
    let mut muster = Muster { level: &setting, census: &census, roster: &roster, units };
    let due = |index: usize| (now.0 + index as u32).is_multiple_of(REGROUP_EVERY);
    for squad in &mut squads.list {
        muster.dismiss(squad, due(squad.id.index()));
    }
    squads.list.retain(|squad| !squad.members.is_empty());
    let first = (REGROUP_EVERY - now.0 % REGROUP_EVERY) % REGROUP_EVERY;
    for index in (first as usize..roster.0.len()).step_by(REGROUP_EVERY as usize) {
        muster.seek_company(UnitId::from_index(index), &mut squads);
    }
}

struct Muster<'a, 'w, 's> {
    level: &'a Level,
    census: &'a Census,
    roster: &'a Roster,
    units: Query<'w, 's, (&'static mut Unit, &'static mut Blackboard)>,
}

impl Muster<'_, '_, '_> {
    fn at(&self, id: UnitId) -> Vec2 {
        self.census.figure(id).at
    }

    /// The unit, if it is one that joins squads by itself.
    fn fighter(&self, id: UnitId) -> Option<&Unit> {
        let figure = self.census.figure(id);
        let entity = self.roster.entity(id).filter(|_| figure.is_alive() && figure.threat > 0.0)?;
        let (unit, board) = self.units.get(entity).ok()?;
        (unit.ai && self.level.teams[unit.team.index()].squads && board.goals.contains(self.level.rules.goals.attack))
            .then_some(unit)
    }

    /// Takes out the dead, and from a squad that formed by itself also those who have strayed, and a last one left.
    fn dismiss(&mut self, squad: &mut Squad, check_strays: bool) {
        squad.members.retain(|&id| self.census.figure(id).is_alive());
        squad.roles.retain(|role| self.census.figure(role.unit).is_alive());
        if squad.named || !check_strays {
            return;
        }
        let middle = middle_of(squad.members.iter().map(|&id| self.at(id)));
        let route = squad.members.iter().find_map(|&id| Some(self.fighter(id)?.route.clone()));
        let belongs = |&id: &UnitId| {
            self.fighter(id).is_some_and(|unit| Some(&unit.route) == route.as_ref())
                && self.at(id).distance(middle) <= self.level.rules.tuning.squad_leave
        };
        let (mut staying, mut leaving): (Vec<UnitId>, Vec<UnitId>) = squad.members.iter().partition(|id| belongs(id));
        if staying.len() < 2 {
            leaving.append(&mut staying);
        }
        squad.members = staying;
        for entity in leaving.into_iter().filter_map(|id| self.roster.entity(id)) {
            if let Ok((mut unit, mut board)) = self.units.get_mut(entity) {
                (unit.squad, board.suggestion, board.woken) = (None, None, true);
            }
        }
    }

    /// Joins the unit, with any squad that it is in, to the nearest fighter with the same route whose squad has room.
    fn seek_company(&mut self, id: UnitId, squads: &mut Squads) -> Option<()> {
        let (unit, tuning) = (self.fighter(id)?, &self.level.rules.tuning);
        let party = |unit: &Unit| match unit.squad.and_then(|squad| squads.get(squad)) {
            Some(squad) => (!squad.named).then_some(squad.members.len()),
            None => Some(1),
        };
        let room = (tuning.squad_size as usize).checked_sub(party(unit)?).filter(|&room| room > 0)?;
        let near =
            self.census.friends(unit.team, self.at(id), tuning.squad_join).filter_map(|(other, _)| self.fighter(other));
        let suitable = near.filter(|other| {
            let apart = other.id != id && (other.squad.is_none() || other.squad != unit.squad);
            apart
                && other.route == unit.route
                && party(other).is_some_and(|size| size <= room)
                && self.level.map.has_line_of_sight(self.at(id), self.at(other.id))
        });
        let other = suitable.min_by_key(|other| self.at(other.id).distance(self.at(id)).to_bits())?;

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
        squads.list.retain(|squad| !squad.members.is_empty());
        Some(())
    }
}
