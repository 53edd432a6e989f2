//! A squad, a commander or a building, as its measures, sensors, queries and verbs read it.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::{Building, Level};
use ironwill_mind::MeasureId;
use ironwill_rules::{Holder, Kind, MindKind, Rulebook, TeamId, Thing, Tick};

use super::{
    Arms, BeliefsView, Blackboard, Body, CommanderMemory, Contact, HolderContext, SharedState,
    Squad, Team, Thinker, Unit,
};

/// A unit that a squad or a commander leads.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Member<'a> {
    /// The unit's identity.
    pub unit: &'a Unit,
    /// The unit's kind.
    pub kind: &'a Kind,
    /// The unit's position and condition.
    pub body: &'a Body,
    /// The unit's weapons.
    pub arms: &'a Arms,
    /// What the unit knows.
    pub board: &'a Blackboard,
    /// The range of the unit's weapon, in cells.
    pub range: f32,
}

impl<'a> Member<'a> {
    pub(crate) fn new(
        (unit, body, arms, board): (&'a Unit, &'a Body, &'a Arms, &'a Blackboard),
        rules: &'a Rulebook,
    ) -> Self {
        let kind = rules.kind(unit.kind);
        let range = arms
            .weapon(kind, rules)
            .map_or(0.0, |weapon| body.attributes.range_of(weapon.range));
        Self {
            unit,
            kind,
            body,
            arms,
            board,
            range,
        }
    }

    #[inline]
    pub(crate) fn can_hit(&self, contact: &Contact, world: &SharedState) -> bool {
        contact.place.distance(self.body.at) <= self.range
            && world
                .map()
                .has_line_of_sight(self.body.at, contact.place.centre)
    }
}

/// A mind that is no unit: a squad, a commander or a building, at one moment.
pub struct Group<'a> {
    /// The current tick.
    pub now: Tick,
    /// The team that it belongs to.
    pub team: &'a Team,
    /// The middle of the squad, of the army or of the building.
    pub at: Vec2,
    /// Where walks are measured from. Unlike the middle, it is on open ground.
    pub(crate) origin: Vec2,
    pub(crate) members: Arc<[Member<'a>]>,
    pub(crate) holder: HolderContext,
    /// A team's rates and triggers read it as a building does, and not as its commander.
    pub(crate) kind: MindKind,
    pub(crate) world: SharedState<'a>,
    pub(crate) squad: Option<&'a Squad>,
    pub(crate) commander: Option<&'a CommanderMemory>,
    ecs: &'a World,
    /// The measures that have been read, each with where its target was. Many take a pass over
    /// the members, or a search for a path.
    readings: Mutex<Vec<(MeasureId, Option<Vec2>, f32)>>,
}

// A group only reads the world, so a panic cannot leave that half changed.
impl std::panic::RefUnwindSafe for Group<'_> {}

impl<'a> Group<'a> {
    /// A group with no members, at `at`.
    pub(crate) fn new(
        ecs: &'a World,
        world: SharedState<'a>,
        holder: HolderContext,
        kind: MindKind,
        at: Vec2,
    ) -> Self {
        Self {
            now: *world.now,
            team: &world.teams[holder.team],
            origin: at,
            members: Arc::default(),
            squad: None,
            commander: None,
            readings: Mutex::default(),
            at,
            holder,
            kind,
            world,
            ecs,
        }
    }

    /// The squad, the team or the building that thinks.
    pub fn holder(&self) -> Holder {
        self.holder.holder
    }

    /// The id of its team.
    pub fn team_id(&self) -> TeamId {
        self.holder.team
    }

    /// A squad's members that are at hand, or all the units of a commander's team.
    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    /// The building, if it is one.
    pub fn building(&self) -> Option<&'a Building> {
        let Holder::Thing(Thing::Building(id)) = self.holder() else {
            return None;
        };
        self.world.buildings.get(id)
    }

    /// The level that is being played.
    pub fn level(&self) -> &'a Level {
        self.world.config
    }

    /// The ECS world, for what plugins have added to it. Leave out what the group cannot know.
    pub fn ecs(&self) -> &'a World {
        self.ecs
    }

    pub(crate) fn rules(&self) -> &'a Rulebook {
        self.world.rules(self.holder.team)
    }

    pub(crate) fn beliefs_view<'b>(&'b self, board: &'b Blackboard) -> BeliefsView<'b> {
        BeliefsView::new(&self.world, Thinker::Group(self), board)
    }

    /// The position of the member that is nearest to `middle`.
    pub(crate) fn most_central<'m>(
        members: impl Iterator<Item = &'m Member<'m>>,
        middle: Vec2,
    ) -> Option<Vec2> {
        members
            .map(|member| member.body.at)
            .min_by_key(|at| FloatOrd(at.distance(middle)))
    }

    /// The value of `measure` while its target is at `place`. It is `read` only once.
    pub(super) fn remembered(
        &self,
        measure: MeasureId,
        place: Option<Vec2>,
        read: impl FnOnce() -> f32,
    ) -> f32 {
        let readings = || self.readings.lock().unwrap_or_else(PoisonError::into_inner);
        let known = readings()
            .iter()
            .find(|known| (known.0, known.1) == (measure, place))
            .copied();
        known.map_or_else(
            || {
                let value = read();
                readings().push((measure, place, value));
                value
            },
            |(.., value)| value,
        )
    }
}
