//! The source of a list of effects: what it believes, where it is, and what its targets are.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Beliefs, MeasureId, TargetId};
use ironwill_rules::{Formula, Holder, Thing};

use crate::state::{
    BeliefsView, Blackboard, Body, Buildings, Commanders, Deposits, GameConfig, GroupBeliefs,
    HolderContext, HolderScope, Pickups, Squads, Unit, UnitEntities,
};

/// Something that an effect can be about.
#[derive(Clone, Copy, Debug)]
pub(super) struct Participant {
    pub holder: Holder,
    /// Where the source believes the participant to be.
    pub place: Footprint,
}

impl Participant {
    pub fn ground(position: Vec2) -> Self {
        Self {
            holder: Holder::Thing(Thing::Ground(Cell::of(position))),
            place: Footprint::point(position),
        }
    }

    /// `thing` at its true position, or `None` if it is gone.
    pub fn living(world: &World, thing: Thing) -> Option<Self> {
        let (place, is_there) = locate(world, thing)?;
        is_there.then_some(Self {
            holder: Holder::Thing(thing),
            place,
        })
    }

    pub fn thing(self) -> Option<Thing> {
        if let Holder::Thing(thing) = self.holder {
            Some(thing)
        } else {
            None
        }
    }
}

/// Where `thing` is or was, and whether it still exists. An empty deposit exists, since it can be
/// refilled.
fn locate(world: &World, thing: Thing) -> Option<(Footprint, bool)> {
    Some(match thing {
        Thing::Unit(id) => {
            let body = world.get::<Body>(world.resource::<UnitEntities>().entity(id)?)?;
            (Footprint::point(body.at), body.health > 0.0)
        }
        Thing::Building(id) => world
            .resource::<Buildings>()
            .get(id)
            .map(|building| (building.footprint, building.stands()))?,
        Thing::Deposit(id) => (world.resource::<Deposits>().get(id)?.footprint(), true),
        Thing::Pickup(id) => world
            .resource::<Pickups>()
            .get(id)
            .map(|pickup| (Footprint::point(pickup.at.centre()), !pickup.taken))?,
        Thing::Ground(cell) => (Footprint::point(cell.centre()), true),
    })
}

enum SourceKind<'a> {
    Unit(BeliefsView<'a>),
    Leader(&'a GroupBeliefs),
    HolderScope(HolderScope<'a>),
}

/// The unit, building, squad or team that causes effects.
pub(super) struct EffectSource<'a> {
    pub(super) world: &'a World,
    pub(super) holder_context: HolderContext,
    pub(super) participant: Participant,
    kind: SourceKind<'a>,
}

impl<'a> EffectSource<'a> {
    /// A living unit, a standing building or a team.
    pub fn of(world: &'a World, holder: Holder) -> Option<Self> {
        Self::with_board(world, holder, None)
    }

    /// Like [`Self::of`], but a unit reads `board` instead of its own blackboard, if one is given.
    pub fn with_board(
        world: &'a World,
        holder: Holder,
        board: Option<&'a Blackboard>,
    ) -> Option<Self> {
        if let Holder::Thing(thing) = holder {
            Participant::living(world, thing)?;
        }
        Self::possibly_dead(world, holder, board)
    }

    /// Like [`Self::with_board`], but the holder may be gone. A dead unit reads what it last knew.
    pub(super) fn possibly_dead(
        world: &'a World,
        holder: Holder,
        last_known: Option<&'a Blackboard>,
    ) -> Option<Self> {
        let holder_context = HolderContext::of(world, holder)?;
        let place = match holder {
            Holder::Thing(thing) => locate(world, thing)?.0,
            _ => home_of(world, holder_context),
        };
        let kind = match holder {
            Holder::Thing(Thing::Unit(id)) => {
                let entity = world.entity(world.resource::<UnitEntities>().entity(id)?);
                let (unit, body, board) = entity
                    .get_components::<(&Unit, &Body, &Blackboard)>()
                    .ok()?;
                SourceKind::Unit(BeliefsView::of(
                    world,
                    unit,
                    body,
                    last_known.unwrap_or(board),
                ))
            }
            _ => SourceKind::HolderScope(HolderScope {
                world,
                holder_context,
            }),
        };
        Some(Self {
            world,
            holder_context,
            participant: Participant { holder, place },
            kind,
        })
    }

    /// A unit, a squad, or a team's commander.
    pub(super) fn of_mind(world: &'a World, holder: Holder) -> Option<Self> {
        let group_beliefs = match holder {
            Holder::Thing(_) => return Self::of(world, holder),
            Holder::Squad(id) => &world.resource::<Squads>().get(id)?.board.group_beliefs,
            Holder::Team(id) => {
                &world
                    .resource::<Commanders>()
                    .0
                    .iter()
                    .find(|commander| commander.team == id)?
                    .board
                    .group_beliefs
            }
        };
        let holder_context = HolderContext::of(world, holder)?;
        let place = if let Holder::Squad(_) = holder {
            Footprint::point(group_beliefs.at)
        } else {
            home_of(world, holder_context)
        };
        Some(Self {
            world,
            holder_context,
            participant: Participant { holder, place },
            kind: SourceKind::Leader(group_beliefs),
        })
    }

    /// Moves a team to `place`, if one is given, since a team has no position of its own.
    pub(super) fn placed_at(mut self, place: Option<Footprint>) -> Self {
        self.participant.place = place
            .filter(|_| self.participant.thing().is_none())
            .unwrap_or(self.participant.place);
        self
    }

    pub fn evaluate(&self, formula: &Formula<MeasureId>) -> f32 {
        formula.value(&|id| match &self.kind {
            SourceKind::Unit(beliefs) => beliefs.measure(id),
            SourceKind::Leader(group_beliefs) => group_beliefs.measure(id),
            SourceKind::HolderScope(scope) => scope.measure(id),
        })
    }

    pub(super) fn target(&self, target: TargetId) -> Option<Participant> {
        match &self.kind {
            SourceKind::Unit(beliefs) => beliefs.board.aim(target).map(|aim| Participant {
                holder: Holder::Thing(aim.thing),
                place: aim.place,
            }),
            SourceKind::Leader(group_beliefs) => group_beliefs
                .target_position(target)
                .map(Participant::ground),
            SourceKind::HolderScope(_) => None,
        }
    }
}

/// A team's oldest building, or else the middle of the map.
fn home_of(world: &World, holder_context: HolderContext) -> Footprint {
    let mut buildings = world
        .resource::<Buildings>()
        .iter()
        .map(|(_, building)| building);
    let oldest =
        buildings.find(|building| building.team == holder_context.team && building.stands());
    oldest.map_or_else(
        || Footprint::point((world.resource::<GameConfig>().map.size() - 1.0) / 2.0),
        |building| building.footprint,
    )
}
