//! Drafts the effects that put something new on the map, and finds each its place.

use bevy_math::{FloatOrd, Vec2};

use super::commit::Act;
use super::draft::{Draft, Refusal};
use crate::ids::{Holder, PickupKindId, ResourceId, Thing};
use crate::level::MOST_UNITS;
use crate::map::{Cell, Footprint, Ground};
use crate::rules::Sort;
use crate::state::{Buildings, Deposits, Occasions, Pickups, Roster};

/// Units, buildings and deposits that effects can make in one tick.
const MOST_A_TICK: usize = 32;
/// Of each of buildings, deposits and pickups, the gone ones included. Nothing more is made beyond that.
const MOST_FIXTURES: usize = 10_000;
/// Pickups that one effect lays down. The rest stay with whoever had them.
const MOST_DROPPED: u32 = 64;
/// Cells within which a place is looked for.
const NEAR: i32 = 6;

const TOO_MANY: Refusal = "there are too many already";
const NO_ROOM: Refusal = "there is no room there";

impl Draft<'_> {
    pub(super) fn on_map(&self, place: Footprint) -> Vec2 {
        place.centre.clamp(Vec2::ZERO, self.level.map.size() - 1.0)
    }

    fn allow_one_more(&self, there_are: usize, most: usize) -> Result<(), Refusal> {
        let drafted = self.changes.acts.iter().filter(|act| act.spawns()).count();
        let in_this_tick = self.world.resource::<Occasions>().spawned + drafted;
        if in_this_tick < MOST_A_TICK && there_are + drafted < most { Ok(()) } else { Err(TOO_MANY) }
    }

    pub(super) fn spawn(&mut self, sort: Sort, place: Footprint) -> Result<(), Refusal> {
        let act = match sort {
            Sort::Unit(kind) => {
                self.allow_one_more(self.world.resource::<Roster>().0.len(), MOST_UNITS)?;
                Act::Recruit(kind, self.open_cell(place))
            }
            Sort::Building(kind) => {
                self.allow_one_more(self.world.resource::<Buildings>().iter().len(), MOST_FIXTURES)?;
                let size = self.level.rules_of(self.doer.bearer.team).building(kind).size;
                let at = self.clear_ground(place, size).ok_or(NO_ROOM)?;
                Act::Erect(kind, at, Footprint::square(at, size))
            }
        };
        self.changes.acts.push(act);
        Ok(())
    }

    /// Adds to a deposit of that resource on the very cell, if there is one.
    pub(super) fn plant(&mut self, resource: ResourceId, amount: i64, place: Footprint) -> Result<(), Refusal> {
        let deposits = self.world.resource::<Deposits>();
        let cell = Cell::of(self.on_map(place));
        if let Some((id, _)) = deposits.iter().find(|(_, deposit)| (deposit.at, deposit.resource) == (cell, resource)) {
            return self.shift(Holder::Thing(Thing::Deposit(id)), resource, amount);
        }
        self.allow_one_more(deposits.iter().len(), MOST_FIXTURES)?;
        let at = self.clear_ground(place, 1).ok_or(NO_ROOM)?;
        self.changes.acts.push(Act::Plant(resource, at, amount as u32));
        Ok(())
    }

    pub(super) fn lay_down(&mut self, kind: PickupKindId, place: Footprint, count: u32) -> Result<(), Refusal> {
        if self.world.resource::<Pickups>().iter().len() + count as usize > MOST_FIXTURES {
            return Err(TOO_MANY);
        }
        let at = self.open_cell(place);
        self.changes.acts.extend((0..count).map(|_| Act::LayDown(kind, at)));
        Ok(())
    }

    /// As many of that kind of pickup as `holder` has the makings of, which may be none.
    pub(super) fn drop_all(&mut self, kind: PickupKindId, holder: Holder, place: Footprint) -> Result<(), Refusal> {
        let holds = &self.level.rules_of(self.doer.bearer.team).pickup(kind).holds;
        let enough_for = holds.iter().filter_map(|&(resource, amount)| self.held(holder, resource).checked_div(amount));
        let count = enough_for.min().unwrap_or(1).min(MOST_DROPPED);
        for &(resource, amount) in holds.iter().filter(|_| count > 0) {
            self.shift(holder, resource, -i64::from(amount) * i64::from(count))?;
        }
        self.lay_down(kind, place, count)
    }

    /// Where somebody could stand, at `place` or beside it.
    fn open_cell(&self, place: Footprint) -> Cell {
        let ground = self.world.resource::<Ground>();
        let cell = self.level.map.clamp(ground.lean.cell(self.on_map(place)));
        ground.nearest(cell, |_| true).unwrap_or(cell)
    }

    /// The top left cell of the nearest square of `size` on which nothing stands or is about to.
    fn clear_ground(&self, place: Footprint, size: u8) -> Option<Cell> {
        let world = self.world;
        let ground = world.resource::<Ground>();
        let centre = self.on_map(place);
        let standing = world
            .resource::<Buildings>()
            .iter()
            .filter(|(_, building)| building.stands())
            .map(|(_, building)| building.footprint);
        let deposits = world.resource::<Deposits>().iter().map(|(_, deposit)| deposit.footprint());
        let pickups = world
            .resource::<Pickups>()
            .iter()
            .filter(|(_, pickup)| !pickup.taken)
            .map(|(_, pickup)| Footprint::square(pickup.at, 1));
        let all = standing.chain(deposits).chain(pickups).chain(self.changes.acts.iter().filter_map(Act::footprint));
        let taken = Vec::from_iter(all.filter(|other| other.distance(centre) < 3.0 * NEAR as f32));
        let is_clear =
            |cell: Cell| ground.is_open(cell) && taken.iter().all(|other| other.distance(cell.centre()) > 0.0);
        let corners =
            Footprint::point(centre).cells(NEAR).filter(|&at| Footprint::square(at, size).cells(0).all(is_clear));
        corners.min_by_key(|&at| FloatOrd(ground.lean.distance(centre, Footprint::square(at, size).centre)))
    }
}
