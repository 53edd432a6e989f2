//! Units inside other units and inside buildings: getting in, being carried, and getting out.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Level;
use ironwill_map::{Cell, Footprint, Terrain};
use ironwill_rules::{TeamId, Thing, UnitId};

use super::commit::Mutation;
use super::source::Participant;
use super::transaction::{EffectError, Transaction};
use crate::state::{
    Activity, Blackboard, Body, GameConfig, HolderContext, MoveIntent, SpatialIndex, TrueGrounds,
    Unit, UnitEntities, UnitEvent, UnitEvents, kill, living_units,
};

/// Cells from the edge of its container within which a rider gets out.
const EXIT_RADIUS: i32 = 2;
/// Cells that a rider goes out of its way for a place of its own.
const CROWDED_COST: f32 = 3.0;

fn parts_of(world: &World, id: UnitId) -> Option<(&Unit, &Body)> {
    let entity = world.entity(world.resource::<UnitEntities>().entity(id)?);
    entity.get_components::<(&Unit, &Body)>().ok()
}

impl Transaction<'_> {
    /// What `unit` is inside, after the effects so far.
    fn container_of(&self, unit: UnitId, body: &Body) -> Option<Thing> {
        let pending = self
            .changes
            .mutations
            .iter()
            .rev()
            .find_map(|mutation| match *mutation {
                Mutation::Enter(rider, container) if rider == unit => Some(Some(container)),
                Mutation::Exit(rider, _) if rider == unit => Some(None),
                _ => None,
            });
        pending.unwrap_or(body.inside)
    }

    pub(super) fn count_inside(&self, container: Thing) -> usize {
        let units = living_units(self.world);
        units
            .filter(|(unit, body, _)| self.container_of(unit.id, body) == Some(container))
            .count()
    }

    pub(super) fn enter(&mut self, rider: Thing, container: Thing) -> Result<(), EffectError> {
        let not_a_unit = EffectError::DoesNotApply("only a unit can go inside something");
        let (unit, body) = rider
            .unit()
            .and_then(|id| parts_of(self.world, id))
            .ok_or(not_a_unit)?;
        let is_inside = |thing: Thing| {
            let parts = thing.unit().and_then(|id| parts_of(self.world, id));
            parts.is_some_and(|(unit, body)| self.container_of(unit.id, body).is_some())
        };
        let seats = HolderContext::seats(self.world, container).map_or(0, |seats| seats.count);
        let reason = if body.health == 0.0 || Participant::living(self.world, container).is_none() {
            "one of the two is gone"
        } else if is_inside(rider) || is_inside(container) {
            "one of the two is inside something already"
        } else if rider == container || self.count_inside(rider) > 0 {
            "what holds others cannot go inside anything"
        } else if self.count_inside(container) >= seats {
            "there is no free seat"
        } else {
            self.changes
                .mutations
                .push(Mutation::Enter(unit.id, container));
            return Ok(());
        };
        Err(EffectError::DoesNotApply(reason))
    }

    /// `victim`, unless something holds it. Only it, its holder and the level reach it there.
    pub(super) fn exposed(&self, victim: Thing) -> Result<Thing, EffectError> {
        let holder = victim
            .unit()
            .and_then(|id| parts_of(self.world, id)?.1.inside);
        match (holder, self.source.participant.thing()) {
            (Some(holder), Some(by)) if by != holder && by != victim => {
                Err(EffectError::DoesNotApply("its target is inside something"))
            }
            _ => Ok(victim),
        }
    }

    /// Lets `rider` out on the side that is nearest to `toward`.
    pub(super) fn exit(&mut self, rider: Thing, toward: Option<Vec2>) -> Result<(), EffectError> {
        let outside = EffectError::DoesNotApply("it is not inside anything");
        let (unit, body) = rider
            .unit()
            .and_then(|id| parts_of(self.world, id))
            .ok_or(outside)?;
        let container = self.container_of(unit.id, body).ok_or(outside)?;
        let taken =
            Vec::from_iter(
                self.changes
                    .mutations
                    .iter()
                    .filter_map(|mutation| match *mutation {
                        Mutation::Exit(_, cell) => Some(cell),
                        _ => None,
                    }),
            );
        let cell = exit_cell(self.world, unit, container, toward, &taken)
            .ok_or("there is no ground to get out on")?;
        self.changes.mutations.push(Mutation::Exit(unit.id, cell));
        Ok(())
    }
}

fn exit_cell(
    world: &World,
    unit: &Unit,
    container: Thing,
    toward: Option<Vec2>,
    taken: &[Cell],
) -> Option<Cell> {
    let place = Participant::possibly_gone(world, container)?.place;
    let (ground, map) = (
        TrueGrounds::of_unit(world, unit),
        &world.resource::<GameConfig>().map,
    );
    let goal = toward.unwrap_or(place.centre);
    let index = world.resource::<SpatialIndex>();
    let cost = |cell: &Cell| {
        let is_crowded =
            taken.contains(cell) || index.units_near(cell.centre(), 0.6).next().is_some();
        // Both banks of a narrow river may be in reach.
        let is_cut_off = toward.is_some()
            && !ground.can_reach(cell.centre(), ground.standable_goal(Footprint::point(goal)));
        let cells =
            ground.tie_break.distance(goal, cell.centre()) + f32::from(is_crowded) * CROWDED_COST;
        (is_cut_off, FloatOrd(cells))
    };
    // With so small a radius, only a cell about half way from the edge can be in the way.
    let is_walled_off = |cell: Cell| {
        let edge = place.nearest(cell.centre());
        [0.4, 0.6].into_iter().any(|share| {
            let between = Cell::of(edge.lerp(cell.centre(), share));
            map.terrain(between) == Terrain::Ground
                && !ground.is_open(between)
                && place.distance(between.centre()) > 0.0
        })
    };
    let open = place.cells(EXIT_RADIUS).filter(|&cell| {
        ground.is_open(cell)
            && map.has_line_of_sight(place.centre, cell.centre())
            && !is_walled_off(cell)
    });
    open.min_by_key(cost)
}

/// Puts a living unit `at` a place, `inside` something or not.
pub(super) fn seat(world: &mut World, id: UnitId, inside: Option<Thing>, at: Vec2) -> Option<()> {
    let mut unit = world.entity_mut(world.resource::<UnitEntities>().entity(id)?);
    let parts =
        unit.get_components_mut::<(&mut Body, &mut Blackboard, &mut Activity, &mut MoveIntent)>();
    let (mut body, mut board, mut activity, mut move_intent) =
        parts.ok().filter(|(body, ..)| body.health > 0.0)?;
    body.inside = inside;
    body.claim = None;
    body.teleport(at);
    activity.walk = None;
    *move_intent = MoveIntent::default();
    board.interrupts.flag_new_target();
    board.interrupts.wake();
    Some(())
}

pub(in crate::tick) fn any_is_inside(world: &World) -> bool {
    world.resource::<SpatialIndex>().has_riders()
}

/// Moves each rider with its container. If that is gone, the rider gets out, or dies if there is no
/// ground for it. One whose seat an edit has taken away gets out when it can.
pub(in crate::tick) fn carry(world: &mut World) {
    let config = world.resource::<GameConfig>();
    let mut riders = Vec::from_iter(
        living_units(world).filter_map(|(unit, body, _)| Some((unit.id, body.inside?))),
    );
    riders.sort_unstable_by_key(|(id, _)| config.rank(*id));
    let mut taken = Vec::new();
    let mut seated = BTreeMap::<Thing, usize>::new();
    for (id, container) in riders {
        let Some(place) = Participant::living(world, container).map(|own| own.place) else {
            step_out(world, id, container, &mut taken).or_else(|| perish(world, id, container));
            continue;
        };
        let count = seated.entry(container).or_default();
        *count += 1;
        let has_seat =
            HolderContext::seats(world, container).is_some_and(|seats| *count <= seats.count);
        if has_seat || step_out(world, id, container, &mut taken).is_none() {
            move_with(world, id, place.centre);
        }
    }
}

/// Lets those out of a captured `container` who are not on the side of its new `team`.
pub(super) fn let_out_other_sides(
    world: &mut World,
    level: &Level,
    container: Thing,
    team: TeamId,
) {
    if !level.optional_systems.seats {
        return;
    }
    let others = living_units(world).filter(|(unit, body, _)| {
        body.inside == Some(container) && !level.are_allies(unit.team, team)
    });
    let mut others = Vec::from_iter(others.map(|(unit, ..)| unit.id));
    others.sort_unstable_by_key(|&id| world.resource::<GameConfig>().rank(id));
    let mut taken = Vec::new();
    for id in others {
        step_out(world, id, container, &mut taken).or_else(|| perish(world, id, container));
    }
}

fn move_with(world: &mut World, id: UnitId, to: Vec2) -> Option<()> {
    let mut body = world.get_mut::<Body>(world.resource::<UnitEntities>().entity(id)?)?;
    body.previous = std::mem::replace(&mut body.at, to);
    Some(())
}

fn step_out(world: &mut World, id: UnitId, container: Thing, taken: &mut Vec<Cell>) -> Option<()> {
    let cell = exit_cell(world, parts_of(world, id)?.0, container, None, taken)?;
    taken.push(cell);
    seat(world, id, None, cell.centre())
}

fn perish(world: &mut World, id: UnitId, container: Thing) -> Option<()> {
    let mut unit = world.entity_mut(world.resource::<UnitEntities>().entity(id)?);
    unit.get_mut::<Body>()?.health = 0.0;
    unit.get_mut::<UnitEvents>()?
        .0
        .push(UnitEvent::Died(container));
    kill(&mut unit, None);
    Some(())
}
