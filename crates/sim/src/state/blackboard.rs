//! The blackboard: all that a unit knows. It can be wrong.

use bevy_ecs::prelude::Component;
use bevy_math::Vec2;
use ironwill_mind::{GoalId, IdSet, MeasureId, Mind, Repertoire, Standing, TargetId};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Agency, Aim, Contact, Drive, Slot};
use crate::rules::Gauge;
use crate::{Footprint, Kind, OrderKind, PickupId, ResourceId, Rulebook, Thing, Tick};

/// The distance to, and age of, what is not known.
pub(crate) const FAR: f32 = 1000.0;

/// An order that has not ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StandingOrder {
    /// What the unit is to do.
    pub kind: OrderKind,
    /// To what.
    pub thing: Thing,
    /// Where this unit is to go or aim.
    pub place: Footprint,
    /// Whether it outranks staying alive.
    pub forced: bool,
    /// Where the unit last had nothing to fight. An attack-move strays no further from here than it can see.
    pub(crate) leash: Vec2,
}

/// What a squad would like a member to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The goal.
    pub goal: GoalId,
    /// What is added to its score.
    pub boost: f32,
    /// Where to go.
    pub place: Vec2,
    /// What to aim at.
    pub(crate) subject: Option<Thing>,
}

/// A place worth a look: a noise, or where an enemy was lost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub at: Vec2,
    pub since: Tick,
    pub until: Tick,
}

/// How long the unit expected to wait at something, when it last saw it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Queue {
    pub at: Thing,
    pub seconds: f32,
    pub seen: Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StepEnd {
    Done,
    Failed(std::borrow::Cow<'static, str>),
}

/// All that a unit knows, apart from what its whole team does.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Blackboard {
    pub(crate) at: Vec2,
    pub(crate) gauges: [f32; Gauge::ALL.len()],
    pub(crate) load: Option<(ResourceId, u32)>,
    /// Only the targets of goals that are in the running.
    pub(crate) slots: Vec<Slot>,
    pub(crate) contacts: Vec<Contact>,
    pub(crate) lead: Option<Lead>,
    /// Something to turn to, and until when.
    pub(crate) glance: Option<(Vec2, Tick)>,
    pub(crate) last_hit: Option<Tick>,
    /// Who has hit it since it last sensed.
    pub(crate) pain: Option<Thing>,
    pub(crate) queues: SmallVec<[Queue; 2]>,
    /// What it has failed at, and until when it passes that over.
    pub(crate) shunned: SmallVec<[(Thing, Tick); 2]>,
    /// A pickup that it can use, a step or two away.
    pub(crate) bargain: Option<(PickupId, Vec2)>,
    pub(crate) waypoint: usize,
    /// Where it was before its present fight.
    pub(crate) anchor: Vec2,
    pub(crate) order: Option<StandingOrder>,
    /// The orders that follow it, next first.
    pub(crate) queued: Vec<StandingOrder>,
    pub(crate) suggestion: Option<Suggestion>,
    pub(crate) agency: Option<Box<Agency>>,
    /// Why its order last came to nothing.
    pub(crate) obstacle: Option<String>,
    /// The goals that it was given. Without `ai`, its mind has fewer.
    pub(crate) goals: IdSet<GoalId>,
    pub(crate) overrides: Vec<(MeasureId, f32)>,
    pub(crate) forced_goal: Option<GoalId>,
    pub(crate) step_end: Option<StepEnd>,
    /// Whether it senses and thinks at the next chance, out of turn.
    pub(crate) woken: bool,
    /// When it wakes for an order that a whole crowd was given.
    pub(crate) alarm: Option<Tick>,
    /// Whether a target has become known since it last thought.
    pub(crate) news: bool,
    /// A goal whose order or suggestion has changed since it last thought.
    pub(crate) changed_goal: Option<GoalId>,
    pub(crate) sensed: Tick,
}

impl Blackboard {
    pub(crate) fn new(at: Vec2) -> Self {
        Self { at, anchor: at, woken: true, ..Self::default() }
    }

    /// Gives the unit these goals and actions.
    pub(crate) fn learn(&mut self, mind: &mut Mind, mut repertoire: Repertoire, ai: bool, rules: &Rulebook) {
        let always = [rules.goals.obey, rules.goals.idle];
        repertoire.goals.extend(always);
        self.goals = repertoire.goals.clone();
        if !ai {
            repertoire.goals = always.into_iter().collect();
        }
        mind.set_repertoire(repertoire);
        self.woken = true;
    }

    /// What it believes of `target`.
    #[inline]
    pub fn aim(&self, target: TargetId) -> Option<&Aim> {
        self.slots.iter().find(|slot| slot.target == target)?.aim.as_ref()
    }

    /// The targets that it knows.
    pub fn aims(&self) -> impl Iterator<Item = (TargetId, &Aim)> {
        self.slots.iter().filter_map(|slot| Some((slot.target, slot.aim.as_ref()?)))
    }

    /// The enemies that it knows of.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The order that it is under.
    pub fn order(&self) -> Option<&StandingOrder> {
        self.order.as_ref()
    }

    /// The orders that are to follow, next first.
    pub fn queued(&self) -> &[StandingOrder] {
        &self.queued
    }

    /// What its squad suggests.
    pub fn suggestion(&self) -> Option<&Suggestion> {
        self.suggestion.as_ref()
    }

    /// The outside agent that has taken it over.
    pub fn agency(&self) -> Option<&Agency> {
        self.agency.as_deref()
    }

    /// Where it has heard something, or lost sight of an enemy, and when.
    pub fn lead(&self) -> Option<(Vec2, Tick)> {
        self.lead.map(|lead| (lead.at, lead.since))
    }

    pub(crate) fn drive(&self) -> Option<Drive> {
        self.agency.as_ref()?.drive
    }

    /// Whether an agent drives it or suggests to it, so that its squad must leave it alone.
    pub(crate) fn is_led_from_outside(&self) -> bool {
        self.agency.as_ref().is_some_and(|agency| agency.drive.is_some() || agency.suggestion.is_some())
    }

    /// Leaves it to its own mind again, with no order or suggestion of the agent's.
    pub(crate) fn dismiss_agent(&mut self) {
        if self.agency.take().is_some() {
            self.end_order();
            self.queued.clear();
            self.suggestion = None;
        }
    }

    /// The goals that it has been given.
    pub fn goals(&self) -> &IdSet<GoalId> {
        &self.goals
    }

    /// The value that the debugger has put in place of `measure`.
    pub fn overridden(&self, measure: MeasureId) -> Option<f32> {
        self.overrides.iter().find(|(id, _)| *id == measure).map(|(_, value)| *value)
    }

    /// Why a unit with this `mind` is not following its order, if it has one and is not.
    pub(crate) fn refusal(&self, mind: &Mind, rules: &Rulebook) -> Option<String> {
        let obey = mind.ranking().iter().find(|ranked| ranked.goal == rules.goals.obey)?;
        let goal = mind
            .goal()
            .filter(|&goal| self.order.is_some() && self.changed_goal != Some(obey.goal) && goal != obey.goal)?;
        let about = &rules.mind.goal(goal).about;
        Some(match &self.obstacle {
            Some(obstacle) if obey.standing == Standing::SetAside => obstacle.clone(),
            _ if about.is_empty() => format!("{} comes first", &rules.mind.goals()[goal]),
            _ => format!("{} comes first: {}", &rules.mind.goals()[goal], about.to_lowercase()),
        })
    }

    pub(crate) fn gauge(&self, gauge: Gauge) -> f32 {
        self.gauges[gauge as usize]
    }

    pub(crate) fn shuns(&self, thing: Thing) -> bool {
        self.shunned.iter().any(|&(shunned, _)| shunned == thing)
    }

    pub(crate) fn may_go_after(&self, place: Footprint, kind: &Kind) -> bool {
        place.distance(self.anchor) <= kind.leash
    }

    pub(crate) fn is_ordered_to(&self, kind: OrderKind) -> bool {
        self.order.is_some_and(|order| order.kind == kind)
    }

    pub(crate) fn end_order(&mut self) {
        (self.order, self.obstacle, self.woken) = (None, None, true);
    }

    pub(crate) fn end_step(&mut self, end: StepEnd) {
        (self.step_end, self.woken) = (Some(end), true);
    }

    /// Where it believes that armed enemies are.
    pub(crate) fn dangers(&self) -> SmallVec<[Vec2; 8]> {
        self.contacts.iter().filter(|contact| contact.threat > 0.0).map(|contact| contact.place.centre).collect()
    }
}
