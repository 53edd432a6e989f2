//! The variables and goods of units, squads, buildings and teams. Only what differs from the
//! initial state is kept.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use ironwill_level::Level;
use ironwill_mind::Id;
use ironwill_rules::{
    Amounts, BuildingId, Holder, KindId, KindRef, ResourceId, Seats, SquadId, TeamId, Thing, Tick,
    VarId, VarScope, amount_of, set_amount,
};
use serde::{Deserialize, Serialize};

use super::{Buildings, GameConfig, Squads, Unit, UnitEntities};

/// The variables and goods of one holder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HolderState {
    /// The values are `f64`, unlike measures, so that a slow rate is not lost on a large value.
    pub values: Vec<(VarId, f64)>,
    /// What a building holds, or a unit carries beside the load in its hands.
    pub goods: Amounts,
    /// When the holder's `on_start` ran. Its routines are timed from then.
    pub started: Option<Tick>,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HolderStates {
    pub by_holder: BTreeMap<Holder, HolderState>,
    /// When each variable that has been set for a time goes back to its first value.
    pub timers: BTreeMap<Holder, Vec<(VarId, Tick)>>,
}

/// A holder, with the ids that are needed to find its variables and those of its squad and team.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HolderContext {
    pub holder: Holder,
    pub team: TeamId,
    pub kind: Option<KindId>,
    pub squad: Option<SquadId>,
}

impl HolderContext {
    pub fn unit(unit: &Unit) -> Self {
        Self {
            holder: unit.id.into(),
            team: unit.team,
            kind: Some(unit.kind),
            squad: unit.squad,
        }
    }

    /// A squad, a building or a team.
    pub fn other(holder: Holder, team: TeamId) -> Self {
        Self {
            holder,
            team,
            kind: None,
            squad: if let Holder::Squad(id) = holder {
                Some(id)
            } else {
                None
            },
        }
    }

    /// Looks `holder` up. `None` for what has no team: a deposit, a pickup or a place.
    pub fn of(world: &World, holder: Holder) -> Option<Self> {
        let team = match holder {
            Holder::Thing(Thing::Unit(id)) => {
                return world
                    .get(world.resource::<UnitEntities>().entity(id)?)
                    .map(Self::unit);
            }
            Holder::Thing(Thing::Building(id)) => world.resource::<Buildings>().get(id)?.team,
            Holder::Thing(_) => return None,
            Holder::Squad(id) => world.resource::<Squads>().get(id)?.team,
            Holder::Team(id) => id,
        };
        Some(Self::other(holder, team))
    }

    /// The holder's kind, if it is a unit or a building.
    pub fn kind_ref(self, world: &World) -> Option<KindRef> {
        match self.holder {
            Holder::Thing(Thing::Building(id)) => {
                Some(KindRef::Building(world.resource::<Buildings>()[id].kind))
            }
            _ => self.kind.map(KindRef::Unit),
        }
    }

    /// The seats of a unit or of a finished building.
    pub fn seats(world: &World, thing: Thing) -> Option<Seats> {
        let is_site = matches!(thing, Thing::Building(id) if !world.resource::<Buildings>().get(id)?.is_built());
        let own = Self::of(world, Holder::Thing(thing)).filter(|_| !is_site)?;
        Some(
            world
                .resource::<GameConfig>()
                .rules_of(own.team)
                .seats(own.kind_ref(world)?),
        )
    }

    /// The holder that owns the variables of `scope`: this one, its squad or its team.
    pub fn scope_owner(self, scope: VarScope) -> Option<Holder> {
        match scope {
            VarScope::Team => Some(Holder::Team(self.team)),
            VarScope::Squad => self.squad.map(Holder::Squad),
            _ => (VarScope::of(self.holder) == Some(scope)).then_some(self.holder),
        }
    }

    /// The value of `var` until something changes it.
    pub fn initial_value(self, var: VarId, level: &Level) -> f64 {
        let variable = level.rules_of(self.team).variable(var);
        let own = match (self.holder, self.kind) {
            (Holder::Thing(Thing::Unit(id)), Some(kind)) if variable.of == VarScope::Unit => level
                .personalities(id, kind, self.team)
                .find_map(|personality| amount_of(&personality.vars, var)),
            (Holder::Thing(Thing::Building(id)), _) if variable.of == VarScope::Building => {
                let own = level
                    .contents
                    .get(id.index())
                    .and_then(|(_, vars)| amount_of(vars, var));
                own.or_else(|| amount_of(&level.teams[self.team.index()].personality.vars, var))
            }
            _ => amount_of(&level.teams[self.team.index()].personality.vars, var),
        };
        own.unwrap_or(variable.start).into()
    }
}

impl HolderStates {
    pub fn initial(level: &Level) -> Self {
        let stocked = level
            .contents
            .iter()
            .enumerate()
            .filter(|(_, (holds, _))| !holds.is_empty());
        let holder_state = |goods: &Amounts| HolderState {
            goods: goods.clone(),
            ..HolderState::default()
        };
        Self {
            by_holder: stocked
                .map(|(index, (holds, _))| {
                    (BuildingId::from_index(index).into(), holder_state(holds))
                })
                .collect(),
            timers: BTreeMap::new(),
        }
    }

    /// Has `var` go back to its first value at `end`, or later if it was already to last longer.
    pub fn set_timer(&mut self, owner: Holder, var: VarId, end: Tick) {
        let timers = self.timers.entry(owner).or_default();
        set_amount(timers, var, amount_of(timers, var).max(Some(end)));
    }

    /// Resets the variables whose time is up, and returns their holders.
    pub fn end_timers(&mut self, now: Tick) -> Vec<Holder> {
        let mut changed = Vec::new();
        self.timers.retain(|holder, timers| {
            for (var, _) in timers.extract_if(.., |timer| timer.1 <= now) {
                changed.push(*holder);
                if let Some(own) = self.by_holder.get_mut(holder) {
                    set_amount(&mut own.values, var, None);
                }
            }
            !timers.is_empty()
        });
        changed
    }

    pub fn value(&self, holder_context: HolderContext, var: VarId, level: &Level) -> f64 {
        let holder_state = holder_context
            .scope_owner(level.rules.variable(var).of)
            .and_then(|owner| self.by_holder.get(&owner));
        holder_state
            .and_then(|holder_state| amount_of(&holder_state.values, var))
            .unwrap_or_else(|| holder_context.initial_value(var, level))
    }

    pub fn set_value(&mut self, owner: Holder, var: VarId, value: f64) {
        set_amount(
            &mut self.by_holder.entry(owner).or_default().values,
            var,
            Some(value),
        );
    }

    #[inline]
    pub fn goods(&self, holder: Holder) -> &[(ResourceId, u32)] {
        self.by_holder
            .get(&holder)
            .map_or(&[], |holder_state| &holder_state.goods)
    }

    /// Carries the values over to edited rules, by name and within their new limits.
    pub fn rebind(values: &mut Vec<(VarId, f64)>, old: &Level, new: &Level, team: TeamId) {
        let rules = new.rules_of(team);
        values.retain_mut(|(var, value)| {
            let same = old.rules.names.vars.translate(*var, &rules.names.vars);
            let same = same.filter(|&same| rules.variable(same).of == old.rules.variable(*var).of);
            same.inspect(|&same| (*var, *value) = (same, rules.variable(same).clamp(*value)))
                .is_some()
        });
    }
}
