//! Whoever brings effects about: what it believes, where it is, and whom it can aim at.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{Beliefs, MeasureId, TargetId};

use crate::ids::{Holder, Thing};
use crate::map::{Cell, Footprint};
use crate::rules::Formula;
use crate::state::{
    Bearer, BeliefsView, Blackboard, Body, Buildings, Commanders, Deposits, HolderScope, Overview, Pickups, Roster,
    Setting, Squads, Unit,
};

/// Something that an effect can be about.
#[derive(Clone, Copy, Debug)]
pub(super) struct Participant {
    pub holder: Holder,
    /// Where the doer believes it to be.
    pub place: Footprint,
}

impl Participant {
    pub fn ground(position: Vec2) -> Self {
        Self { holder: Holder::Thing(Thing::Ground(Cell::of(position))), place: Footprint::point(position) }
    }

    /// `thing` where it really is, unless it is gone.
    pub fn living(world: &World, thing: Thing) -> Option<Self> {
        let (place, is_there) = whereabouts(world, thing)?;
        is_there.then_some(Self { holder: Holder::Thing(thing), place })
    }

    pub fn thing(self) -> Option<Thing> {
        if let Holder::Thing(thing) = self.holder { Some(thing) } else { None }
    }
}

/// Where `thing` is or was, and whether it still is. An empty deposit is, since it can be filled again.
fn whereabouts(world: &World, thing: Thing) -> Option<(Footprint, bool)> {
    Some(match thing {
        Thing::Unit(id) => {
            let body = world.get::<Body>(world.resource::<Roster>().entity(id)?)?;
            (Footprint::point(body.at), body.health > 0.0)
        }
        Thing::Building(id) => {
            world.resource::<Buildings>().get(id).map(|building| (building.footprint, building.stands()))?
        }
        Thing::Deposit(id) => (world.resource::<Deposits>().get(id)?.footprint(), true),
        Thing::Pickup(id) => {
            world.resource::<Pickups>().get(id).map(|pickup| (Footprint::point(pickup.at.centre()), !pickup.taken))?
        }
        Thing::Ground(cell) => (Footprint::point(cell.centre()), true),
    })
}

enum SourceKind<'a> {
    Unit(BeliefsView<'a>),
    Leader(&'a Overview),
    HolderScope(HolderScope<'a>),
}

pub(super) struct EffectSource<'a> {
    pub(super) world: &'a World,
    pub(super) bearer: Bearer,
    pub(super) party: Participant,
    source: SourceKind<'a>,
}

impl<'a> EffectSource<'a> {
    /// A living unit, a standing building or a team.
    pub fn of(world: &'a World, holder: Holder) -> Option<Self> {
        Self::believing(world, holder, None)
    }

    /// The same, though a unit may be given another `board` than its own.
    pub fn believing(world: &'a World, holder: Holder, board: Option<&'a Blackboard>) -> Option<Self> {
        if let Holder::Thing(thing) = holder {
            Participant::living(world, thing)?;
        }
        Self::dying(world, holder, board)
    }

    /// The same, though it may be gone. A dead unit goes by what it last knew.
    pub(super) fn dying(world: &'a World, holder: Holder, last_known: Option<&'a Blackboard>) -> Option<Self> {
        let bearer = Bearer::of(world, holder)?;
        let place = match holder {
            Holder::Thing(thing) => whereabouts(world, thing)?.0,
            _ => home_of(world, bearer),
        };
        let source = match holder {
            Holder::Thing(Thing::Unit(id)) => {
                let entity = world.entity(world.resource::<Roster>().entity(id)?);
                let (unit, body, board) = entity.get_components::<(&Unit, &Body, &Blackboard)>().ok()?;
                SourceKind::Unit(BeliefsView::of(world, unit, body, last_known.unwrap_or(board)))
            }
            _ => SourceKind::HolderScope(HolderScope { world, bearer }),
        };
        Some(Self { world, bearer, party: Participant { holder, place }, source })
    }

    /// A unit, a squad, or a team's commander.
    pub(super) fn thinking(world: &'a World, holder: Holder) -> Option<Self> {
        let overview = match holder {
            Holder::Thing(_) => return Self::of(world, holder),
            Holder::Squad(id) => &world.resource::<Squads>().get(id)?.board.overview,
            Holder::Team(id) => {
                &world.resource::<Commanders>().0.iter().find(|commander| commander.team == id)?.board.overview
            }
        };
        let bearer = Bearer::of(world, holder)?;
        let place = if let Holder::Squad(_) = holder { Footprint::point(overview.at) } else { home_of(world, bearer) };
        Some(Self { world, bearer, party: Participant { holder, place }, source: SourceKind::Leader(overview) })
    }

    /// A team has no place of its own, and so takes one that is given.
    pub(super) fn placed_at(mut self, place: Option<Footprint>) -> Self {
        self.party.place = place.filter(|_| self.party.thing().is_none()).unwrap_or(self.party.place);
        self
    }

    pub fn work_out(&self, formula: &Formula<MeasureId>) -> f32 {
        formula.value(&|id| match &self.source {
            SourceKind::Unit(beliefs_view) => beliefs_view.measure(id),
            SourceKind::Leader(overview) => overview.measure(id),
            SourceKind::HolderScope(holder_scope) => holder_scope.measure(id),
        })
    }

    pub(super) fn target(&self, target: TargetId) -> Option<Participant> {
        match &self.source {
            SourceKind::Unit(beliefs_view) => beliefs_view
                .board
                .aim(target)
                .map(|aim| Participant { holder: Holder::Thing(aim.thing), place: aim.place }),
            SourceKind::Leader(overview) => overview.mark(target).map(Participant::ground),
            SourceKind::HolderScope(_) => None,
        }
    }
}

/// A team's oldest building, or else the middle of the map.
fn home_of(world: &World, bearer: Bearer) -> Footprint {
    let mut buildings = world.resource::<Buildings>().iter().map(|(_, building)| building);
    let oldest = buildings.find(|building| building.team == bearer.team && building.stands());
    oldest.map_or_else(
        || Footprint::point((world.resource::<Setting>().map.size() - 1.0) / 2.0),
        |building| building.footprint,
    )
}
