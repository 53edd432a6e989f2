//! The source of a list of effects: what it believes, where it is, and what its targets are.

use std::sync::LazyLock;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_map::{Cell, Footprint};
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, TargetId};
use ironwill_rules::{Formula, Holder, MindKind, TeamId, Thing};

use crate::state::{
    Aim, BeliefsView, Blackboard, Body, Buildings, Deposits, GameConfig, HolderContext, Pickups,
    Substitute, UnitEntities, mind_of,
};
use crate::tick::group::Believer;
use crate::tick::sense::SenseProbe;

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

    /// `thing` where it is, or where it was at its end.
    pub fn possibly_gone(world: &World, thing: Thing) -> Option<Self> {
        let (place, _) = locate(world, thing)?;
        let holder = Holder::Thing(thing);
        Some(Self { holder, place })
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

/// The result of a query that only a list of effects can run.
pub(super) struct Found {
    pub target: TargetId,
    pub aim: Aim,
    value: f32,
}

/// What a team knows, and a building that has no mind yet.
static BLANK_BOARD: LazyLock<Blackboard> = LazyLock::new(Blackboard::default);

/// The unit, building, squad or team that causes effects.
pub(super) struct EffectSource<'a> {
    pub(super) world: &'a World,
    pub(super) holder_context: HolderContext,
    pub(super) participant: Participant,
    believer: Believer<'a>,
    board: &'a Blackboard,
    /// The goal of the step that has ended. It may have a choice of its own for a target.
    goal: Option<GoalId>,
    /// The damage of the event that it answers.
    damage: f32,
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
        let own = || {
            mind_of(world, holder)
                .filter(|_| !matches!(holder, Holder::Team(_)))
                .map(|(_, board)| board)
        };
        Self::new(
            world,
            Believer::of_scope(world, holder)?,
            last_known.or_else(own).unwrap_or(&BLANK_BOARD),
            None,
        )
    }

    /// A unit, a squad, a building or a team's commander, whose step has ended.
    pub(super) fn of_mind(world: &'a World, holder: Holder) -> Option<Self> {
        if let Holder::Thing(thing) = holder {
            Participant::living(world, thing)?;
        }
        let (mind, board) = mind_of(world, holder)?;
        Self::new(world, Believer::of_mind(world, holder)?, board, mind.goal())
    }

    fn new(
        world: &'a World,
        believer: Believer<'a>,
        board: &'a Blackboard,
        goal: Option<GoalId>,
    ) -> Option<Self> {
        let view = believer.view(board);
        let holder_context = view.holder();
        let holder = holder_context.holder;
        let place = match holder {
            Holder::Thing(thing) => locate(world, thing)?.0,
            Holder::Squad(_) => Footprint::point(view.at()),
            Holder::Team(team) => home_of(world, team),
        };
        Some(Self {
            world,
            holder_context,
            participant: Participant { holder, place },
            believer,
            board,
            goal,
            damage: 0.0,
        })
    }

    pub(super) fn with_damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }

    pub(super) fn beliefs(&self) -> BeliefsView<'_> {
        let mut beliefs = self.believer.view(self.board).for_goal(self.goal);
        beliefs.damage = self.damage;
        beliefs
    }

    /// Whether it has memories to fill. A team has none, though its commander has.
    pub(super) fn can_remember(&self) -> bool {
        self.beliefs().mind.kind == MindKind::of(self.participant.holder)
    }

    /// Moves a team to `place`, if one is given, since a team has no position of its own.
    pub(super) fn placed_at(mut self, place: Option<Footprint>) -> Self {
        self.participant.place = place
            .filter(|_| self.participant.thing().is_none())
            .unwrap_or(self.participant.place);
        self
    }

    pub fn evaluate(&self, formula: &Formula<MeasureId>) -> f32 {
        self.evaluate_with(formula, None, &[])
    }

    /// As [`Self::evaluate`], with one `result` of a query in place of that query's target, and with
    /// what was `found` for the list of effects.
    pub fn evaluate_with(
        &self,
        formula: &Formula<MeasureId>,
        result: Option<Substitute>,
        found: &[Found],
    ) -> f32 {
        let mut beliefs = self.beliefs();
        beliefs.substitute = result.or(beliefs.substitute);
        formula.value(&|id| {
            let is_read = |own: &&Found| {
                beliefs
                    .mind
                    .required_targets([id], [])
                    .contains(&own.target)
            };
            let Some(&Found {
                target,
                ref aim,
                value,
            }) = found.iter().find(is_read)
            else {
                return beliefs.measure(id);
            };
            let mut beliefs = beliefs;
            beliefs.substitute = Some(Substitute { target, aim, value });
            beliefs.measure(id)
        })
    }

    /// What the queries of `Other` make of `other`. A thought has no other party, so it cannot find
    /// them.
    pub(super) fn find_other(&self, other: Thing) -> Vec<Found> {
        let queries = self.beliefs().mind.queries.iter().enumerate();
        let of_other = queries.filter(|(_, query)| {
            query
                .as_ref()
                .is_some_and(|query| query.generator.name == "Other")
        });
        let find = |(index, _)| {
            let target = TargetId::from_index(index);
            let (aim, value) = self.results(target, Some(other)).pop()?;
            Some(Found { target, aim, value })
        };
        of_other.filter_map(find).collect()
    }

    pub fn measure(&self, id: MeasureId) -> f32 {
        self.beliefs().measure(id)
    }

    /// All that the query of `target` finds now, each with its `value`. `other` is the target of
    /// the list that asks.
    pub(super) fn results(&self, target: TargetId, other: Option<Thing>) -> Vec<(Aim, f32)> {
        SenseProbe::results(self.world, &self.believer, self.board, target, other)
    }

    /// For a squad or a commander, a target is only a place.
    pub(super) fn target(&self, target: TargetId) -> Option<Participant> {
        let &Aim { thing, place, .. } = self.beliefs().aim(target)?;
        Some(match self.participant.holder {
            Holder::Thing(_) => Participant {
                holder: Holder::Thing(thing),
                place,
            },
            _ => Participant::ground(place.centre),
        })
    }
}

/// A team's oldest building, or else the middle of the map.
pub(in crate::tick) fn home_of(world: &World, team: TeamId) -> Footprint {
    let mut buildings = world
        .resource::<Buildings>()
        .iter()
        .map(|(_, building)| building);
    let oldest = buildings.find(|building| building.team == team && building.stands());
    oldest.map_or_else(
        || Footprint::point((world.resource::<GameConfig>().map.size() - 1.0) / 2.0),
        |building| building.footprint,
    )
}
