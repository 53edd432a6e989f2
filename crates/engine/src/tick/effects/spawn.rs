//! Prepares the effects that put something new on the map, and finds a place for each.

use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Deposit;
use ironwill_map::{Cell, Footprint, Ground};
use ironwill_rules::{Holder, KindRef, PickupKindId, ResourceId, Thing, Tick};

use super::commit::Mutation;
use super::transaction::{EffectError, Transaction};
use crate::state::{Buildings, Deposits, Limit, Pickups, Projectile, count_living};

/// Cells within which a place is searched for.
const SEARCH_RADIUS: i32 = 6;

const NO_ROOM: &str = "there is no room there";

impl Transaction<'_> {
    pub(super) fn on_map(&self, place: Footprint) -> Vec2 {
        place.centre.clamp(Vec2::ZERO, self.level.map.size() - 1.0)
    }

    /// How many more things `limit` allows, beyond those that exist and those that this transaction
    /// adds.
    fn capacity_left(&self, limit: Limit) -> usize {
        let world = self.world;
        let pending =
            |is_one: fn(&&Mutation) -> bool| self.changes.mutations.iter().filter(is_one).count();
        let count = match limit {
            Limit::Buildings => {
                world
                    .resource::<Buildings>()
                    .iter()
                    .filter(|(_, building)| building.stands())
                    .count()
                    + pending(|mutation| matches!(mutation, Mutation::SpawnBuilding(..)))
            }
            Limit::Deposits => {
                world
                    .resource::<Deposits>()
                    .iter()
                    .filter(|(_, deposit)| self.is_active(deposit))
                    .count()
                    + pending(|mutation| matches!(mutation, Mutation::Plant(..)))
            }
            Limit::Pickups => {
                world
                    .resource::<Pickups>()
                    .iter()
                    .filter(|(_, pickup)| !pickup.taken)
                    .count()
                    + pending(|mutation| matches!(mutation, Mutation::SpawnPickup(..)))
            }
            _ => {
                count_living(world)
                    + pending(|mutation| matches!(mutation, Mutation::SpawnUnit(..)))
            }
        };
        limit.max_count().saturating_sub(count)
    }

    fn allow_one_more(&self, limit: Limit) -> Result<(), EffectError> {
        if self.capacity_left(limit) > 0 {
            Ok(())
        } else {
            Err(EffectError::TooMany(limit))
        }
    }

    /// Whether `deposit` holds something, or will regrow.
    fn is_active(&self, deposit: &Deposit) -> bool {
        deposit.amount > 0 || self.level.rules.regrowth(deposit.resource) > 0.0
    }

    pub(super) fn spawn(&mut self, kind_ref: KindRef, place: Footprint) -> Result<(), EffectError> {
        let mutation = match kind_ref {
            KindRef::Unit(kind) => {
                self.allow_one_more(Limit::Units)?;
                Mutation::SpawnUnit(kind, self.open_cell(place))
            }
            KindRef::Building(kind) => {
                self.allow_one_more(Limit::Buildings)?;
                let size = self
                    .level
                    .rules_of(self.source.holder_context.team)
                    .building(kind)
                    .size;
                let at = self.clear_ground(place, size).ok_or(NO_ROOM)?;
                Mutation::SpawnBuilding(kind, at, Footprint::square(at, size))
            }
        };
        self.changes.mutations.push(mutation);
        Ok(())
    }

    /// Adds to an existing deposit of that resource if there is one on the same cell.
    pub(super) fn plant(
        &mut self,
        resource: ResourceId,
        amount: i64,
        place: Footprint,
    ) -> Result<(), EffectError> {
        let deposits = self.world.resource::<Deposits>();
        let cell = Cell::of(self.on_map(place));
        if let Some((id, _)) = deposits
            .iter()
            .find(|(_, deposit)| (deposit.at, deposit.resource) == (cell, resource))
        {
            return self.add_goods(Holder::Thing(Thing::Deposit(id)), resource, amount);
        }
        self.allow_one_more(Limit::Deposits)?;
        let at = self.clear_ground(place, 1).ok_or(NO_ROOM)?;
        self.changes
            .mutations
            .push(Mutation::Plant(resource, at, amount as u32));
        Ok(())
    }

    pub(super) fn spawn_pickups(
        &mut self,
        kind: PickupKindId,
        place: Footprint,
        count: u32,
    ) -> Result<(), EffectError> {
        if count as usize > self.capacity_left(Limit::Pickups) {
            return Err(EffectError::TooMany(Limit::Pickups));
        }
        let at = self.open_cell(place);
        self.changes
            .mutations
            .extend((0..count).map(|_| Mutation::SpawnPickup(kind, at)));
        Ok(())
    }

    /// Drops as many pickups of `kind` as the goods of `holder` can fill, which may be none.
    pub(super) fn drop_all(
        &mut self,
        kind: PickupKindId,
        holder: Holder,
        place: Footprint,
    ) -> Result<(), EffectError> {
        let holds = &self
            .level
            .rules_of(self.source.holder_context.team)
            .pickup(kind)
            .holds;
        let enough_for = holds
            .iter()
            .filter_map(|&(resource, amount)| self.held(holder, resource).checked_div(amount));
        let wanted = enough_for.min().unwrap_or(1);
        // Dropping only some is better than failing, since a dead unit would then lose everything.
        let count = wanted.min(self.capacity_left(Limit::Pickups).max(1) as u32);
        self.changes
            .mutations
            .extend((count < wanted).then_some(Mutation::ReportLimit(Limit::Pickups)));
        for &(resource, amount) in holds.iter().filter(|_| count > 0) {
            self.add_goods(holder, resource, -i64::from(amount) * i64::from(count))?;
        }
        self.spawn_pickups(kind, place, count)
    }

    /// Sends a pickup of `kind` through the air. The thrower must carry what it holds.
    pub(super) fn toss(
        &mut self,
        kind: PickupKindId,
        by: Thing,
        place: Footprint,
        speed: f32,
    ) -> Result<(), EffectError> {
        self.allow_one_more(Limit::Pickups)?;
        let team = self.source.holder_context.team;
        let (from, to) = (
            self.source.participant.place.centre,
            self.open_cell(place).centre(),
        );
        if !self.level.map.has_line_of_sight(from, to) {
            return Err("a wall is in the way".into());
        }
        for &(resource, amount) in &self.level.rules_of(team).pickup(kind).holds {
            self.add_goods(Holder::Thing(by), resource, -i64::from(amount))?;
        }
        let sent = *self.world.resource::<Tick>();
        self.changes.mutations.push(Mutation::Toss(Projectile {
            arrives: sent.after(from.distance(to) / speed.max(1.0)),
            pickup: Some(kind),
            hit: None,
            strength: 0.0,
            by,
            team,
            from,
            to,
            sent,
        }));
        Ok(())
    }

    /// An open cell at `place` or near it.
    fn open_cell(&self, place: Footprint) -> Cell {
        let ground = self.world.resource::<Ground>();
        let cell = self
            .level
            .map
            .clamp(ground.tie_break.cell(self.on_map(place)));
        ground.nearest(cell, |_| true).unwrap_or(cell)
    }

    /// The top left cell of the nearest square of `size` that is clear, counting what this
    /// transaction adds.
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
            .filter(|(_, deposit)| self.is_active(deposit))
            .map(|(_, deposit)| deposit.footprint());
        let pickups = world
            .resource::<Pickups>()
            .iter()
            .filter(|(_, pickup)| !pickup.taken)
            .map(|(_, pickup)| Footprint::square(pickup.at, 1));
        let all = standing.chain(deposits).chain(pickups).chain(
            self.changes
                .mutations
                .iter()
                .filter_map(Mutation::footprint),
        );
        let taken =
            Vec::from_iter(all.filter(|other| other.distance(centre) < 3.0 * SEARCH_RADIUS as f32));
        let is_clear = |cell: Cell| {
            ground.is_open(cell)
                && taken
                    .iter()
                    .all(|other| other.distance(cell.centre()) > 0.0)
        };
        let corners = Footprint::point(centre)
            .cells(SEARCH_RADIUS)
            .filter(|&at| Footprint::square(at, size).cells(0).all(is_clear));
        corners.min_by_key(|&at| {
            FloatOrd(
                ground
                    .tie_break
                    .distance(centre, Footprint::square(at, size).centre),
            )
        })
    }
}
