//! Drafts the effects that put something new on the map, and finds each its place.

use bevy_math::{FloatOrd, Vec2};

use super::commit::Act;
use super::draft::{Refusal, Transaction};
use crate::ids::{Holder, PickupKindId, ResourceId, Thing};
use crate::level::Deposit;
use crate::map::{Cell, Footprint, Ground};
use crate::rules::KindRef;
use crate::state::{Buildings, Deposits, Limit, Pickups, count_living};

/// Cells within which a place is looked for.
const NEAR: i32 = 6;

const NO_ROOM: &str = "there is no room there";

impl Transaction<'_> {
    pub(super) fn on_map(&self, place: Footprint) -> Vec2 {
        place.centre.clamp(Vec2::ZERO, self.level.map.size() - 1.0)
    }

    /// How many more there can be of what `limit` counts, beside those that exist now or have been drafted.
    fn room(&self, limit: Limit) -> usize {
        let world = self.world;
        let drafted = |is_one: fn(&&Act) -> bool| self.changes.acts.iter().filter(is_one).count();
        let count = match limit {
            Limit::Buildings => {
                world.resource::<Buildings>().iter().filter(|(_, building)| building.stands()).count()
                    + drafted(|act| matches!(act, Act::Erect(..)))
            }
            Limit::Deposits => {
                world.resource::<Deposits>().iter().filter(|(_, deposit)| self.lasts(deposit)).count()
                    + drafted(|act| matches!(act, Act::Plant(..)))
            }
            Limit::Pickups => {
                world.resource::<Pickups>().iter().filter(|(_, pickup)| !pickup.taken).count()
                    + drafted(|act| matches!(act, Act::LayDown(..)))
            }
            _ => count_living(world) + drafted(|act| matches!(act, Act::Recruit(..))),
        };
        limit.most().saturating_sub(count)
    }

    fn allow_one_more(&self, limit: Limit) -> Result<(), Refusal> {
        if self.room(limit) > 0 { Ok(()) } else { Err(Refusal::TooMany(limit)) }
    }

    /// Whether it holds something, or will again.
    fn lasts(&self, deposit: &Deposit) -> bool {
        deposit.amount > 0 || self.level.rules.regrowth(deposit.resource) > 0.0
    }

    pub(super) fn spawn(&mut self, sort: KindRef, place: Footprint) -> Result<(), Refusal> {
        let act = match sort {
            KindRef::Unit(kind) => {
                self.allow_one_more(Limit::Units)?;
                Act::Recruit(kind, self.open_cell(place))
            }
            KindRef::Building(kind) => {
                self.allow_one_more(Limit::Buildings)?;
                let size = self.level.rules_of(self.source.bearer.team).building(kind).size;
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
        self.allow_one_more(Limit::Deposits)?;
        let at = self.clear_ground(place, 1).ok_or(NO_ROOM)?;
        self.changes.acts.push(Act::Plant(resource, at, amount as u32));
        Ok(())
    }

    pub(super) fn lay_down(&mut self, kind: PickupKindId, place: Footprint, count: u32) -> Result<(), Refusal> {
        if count as usize > self.room(Limit::Pickups) {
            return Err(Refusal::TooMany(Limit::Pickups));
        }
        let at = self.open_cell(place);
        self.changes.acts.extend((0..count).map(|_| Act::LayDown(kind, at)));
        Ok(())
    }

    /// As many of that kind of pickup as `holder` has the makings of, which may be none.
    pub(super) fn drop_all(&mut self, kind: PickupKindId, holder: Holder, place: Footprint) -> Result<(), Refusal> {
        let holds = &self.level.rules_of(self.source.bearer.team).pickup(kind).holds;
        let enough_for = holds.iter().filter_map(|&(resource, amount)| self.held(holder, resource).checked_div(amount));
        let wanted = enough_for.min().unwrap_or(1);
        // Dropping some is better than losing all, as the dead would.
        let count = wanted.min(self.room(Limit::Pickups).max(1) as u32);
        self.changes.acts.extend((count < wanted).then_some(Act::Reach(Limit::Pickups)));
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
        let deposits = world
            .resource::<Deposits>()
            .iter()
            .filter(|(_, deposit)| self.lasts(deposit))
            .map(|(_, deposit)| deposit.footprint());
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
