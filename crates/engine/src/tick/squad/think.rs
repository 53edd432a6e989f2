//! A squad's update: it finds its available members, thinks, and gives them its suggestions.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Beliefs, GoalId, Id, Mind};
use ironwill_rules::{Holder, Post, Rulebook, SquadId, Tactic, Thing, Tick, UnitId, Until};

use super::targets::WAYPOINT;
use super::{THINK_PERIOD, shared_route};
use crate::state::{
    Aim, Arms, Blackboard, Body, Brain, Dead, GameConfig, March, SharedState, Squad, Squads,
    Suggestion, Unit, UnitEntities, UnitEvent, UnitEvents,
};
use crate::tick::group::Thought;
use crate::tick::squad::senses::SquadContext;
use crate::tick::stage::{RunInStage, Stage, system, when};

pub(super) fn plugin(app: &mut App) {
    app.run_in(Stage::Squad, when(any_is_due, system(update_squads)));
}

/// Minimum seconds that a squad keeps a step that has sent its members to posts. With less, they
/// only turn back and forth. A march can be interrupted at once, and members save themselves
/// without waiting for the squad.
const MIN_STEP_SECONDS: f32 = 1.1;

type MemberQuery = QueryState<
    (
        &'static Unit,
        &'static Body,
        &'static Arms,
        &'static Blackboard,
        &'static Brain,
    ),
    Without<Dead>,
>;
type ListenerQuery = QueryState<(&'static mut Blackboard, &'static mut UnitEvents), Without<Dead>>;

fn is_due(squad: &Squad, config: &GameConfig, now: Tick) -> bool {
    config.teams[squad.team.index()].squads && config.is_due(now, squad.id.index(), THINK_PERIOD)
}

fn any_is_due(world: &World) -> bool {
    let (config, now) = (world.resource(), *world.resource());
    world
        .resource::<Squads>()
        .list
        .iter()
        .any(|squad| is_due(squad, config, now))
}

fn update_squads(ecs: &mut World, units: &mut MemberQuery, listeners: &mut ListenerQuery) {
    let mut squads = std::mem::take(&mut ecs.resource_mut::<Squads>().list);
    units.update_archetypes(ecs);
    let (world, entities) = (SharedState::of(ecs), ecs.resource::<UnitEntities>());
    let mut due = Vec::from_iter(
        squads
            .iter_mut()
            .filter(|squad| is_due(squad, world.config, *world.now))
            .map(|squad| (squad, Thought::default())),
    );
    let (read_only, units) = (&*ecs, &*units);
    world
        .spatial_index
        .for_each_in_slice(&mut due, |(squad, thought)| {
            let present = squad
                .members
                .iter()
                .filter_map(|&id| units.get_manual(read_only, entities.entity(id)?).ok());
            let members = squad.available_members(present, &world).into();
            squad.think(
                &SquadContext {
                    ecs: read_only,
                    world,
                    members,
                },
                thought,
            );
        });
    let mut thoughts = Vec::from_iter(due.into_iter().map(|(squad, thought)| (squad.id, thought)));
    ecs.resource_mut::<Squads>().list = squads;
    for (id, thought) in &mut thoughts {
        thought.conclude(ecs, Holder::Squad(*id));
    }
    tell_members(ecs, thoughts, listeners);
}

fn tell_members(ecs: &mut World, thoughts: Vec<(SquadId, Thought)>, listeners: &mut ListenerQuery) {
    let (level, now) = (GameConfig::level_of(ecs), *ecs.resource::<Tick>());
    let squads = std::mem::take(&mut ecs.resource_mut::<Squads>().list);
    // Both lists are in the order of ids.
    let mut rest = squads.iter();
    let squad_of = |(id, thought)| Some((rest.find(|squad| squad.id == id)?, thought));
    let mut thoughts = Vec::from_iter(thoughts.into_iter().map_while(squad_of));
    let roster = ecs.resource::<UnitEntities>();
    let members = thoughts.iter().flat_map(|(squad, _)| &squad.members);
    let entities = Vec::from_iter(members.map(|&id| roster.entity(id)));
    let (mut entities, mut listeners) = (entities.iter(), listeners.query_mut(ecs));
    for (squad, thought) in &mut thoughts {
        for (&id, entity) in squad.members.iter().zip(&mut entities) {
            if let Some((mut board, mut events)) =
                entity.and_then(|entity| listeners.get_mut(entity).ok())
            {
                squad.tell(
                    id,
                    thought,
                    &mut board,
                    &mut events.0,
                    level.rules_of(squad.team),
                    now,
                );
            }
        }
    }
    ecs.resource_mut::<Squads>().list = squads;
}

/// Writes `suggestion` on a blackboard, and returns its goal if that is new.
fn suggest(
    board: &mut Blackboard,
    suggestion: Option<Suggestion>,
    rules: &Rulebook,
    now: Tick,
) -> Option<GoalId> {
    let goal = suggestion.map(|suggestion| suggestion.goal);
    let is_new = board.suggestion().map(|before| before.goal) != goal;
    board.guidance.suggest(suggestion);
    board.targets.follow_suggestion(
        suggestion.map(|suggestion| Aim::ground(suggestion.place, now)),
        rules,
    );
    if is_new {
        board.interrupts.flag_new_target();
        board.interrupts.wake();
    }
    goal.filter(|_| is_new)
}

impl Squad {
    /// Hands the member `id` its suggestion. The leader records the squad's events too.
    fn tell(
        &self,
        id: UnitId,
        thought: &mut Thought,
        board: &mut Blackboard,
        events: &mut Vec<UnitEvent>,
        rules: &Rulebook,
        now: Tick,
    ) {
        if self.available.first() == Some(&id) {
            let own = thought
                .events
                .drain(..)
                .filter_map(|event| UnitEvent::of(event, &rules.squads));
            events.extend(own.map(|event| UnitEvent::InSquad(self.name.clone(), Box::new(event))));
        }
        if board.guidance.is_agent_controlled() {
            return;
        }
        if self.march.is_some() {
            board.orders.set_waypoint(self.waypoint);
        }
        let suggestion = self
            .roles
            .iter()
            .find(|role| role.unit == id)
            .map(|role| role.suggestion);
        events.extend(
            suggest(board, suggestion, rules, now)
                .map(|goal| UnitEvent::Suggested(goal, self.name.clone())),
        );
    }

    /// Runs one thought, and writes what comes of it to `thought`.
    fn think(&mut self, context: &SquadContext, thought: &mut Thought) {
        let (world, members) = (&context.world, &context.members[..]);
        let rules = &world.rules(self.team).squads;
        let now = *world.now;
        let ids = members.iter().map(|member| member.unit.id);
        let lost_one = self
            .available
            .iter()
            .any(|id| ids.clone().all(|other| other != *id));
        let changed = !ids.clone().eq(self.available.iter().copied());
        let has_posts = self.march.is_none() && !self.roles.is_empty();
        let is_settling = has_posts && now.since(self.step_began) < MIN_STEP_SECONDS;
        // The loss of a member is remembered until the squad is ready to replan.
        if !(is_settling && lost_one) {
            self.available = ids.collect();
        }
        if members.is_empty() || self.members.len() < 2 {
            self.mind = Mind::new(rules.everything());
            self.roles = Vec::new();
            self.march = None;
            return;
        }
        let (step_before, goal_before) = (self.mind.step(), self.mind.goal());
        let found = self.find_targets(context);
        if let Some(step) = step_before {
            self.end_step_if_over(step, is_settling, context, thought);
        }
        // The step's effects are applied later in the tick, and the next step must see them.
        if thought
            .finished
            .is_some_and(|step| !rules.does[step.index()].is_empty())
        {
            return self.roles.clear();
        }
        if lost_one && !is_settling {
            self.mind.replan();
        }
        let keeps_plan =
            self.mind.step().is_some() && (is_settling || !changed && self.may_skip_thought(world));
        let began = !keeps_plan && self.decide(found, context, &mut thought.events);
        if began {
            self.step_began = now;
            self.health_at_step_start = self.health(world);
        }
        if self.mind.goal() != goal_before {
            self.start = Some(self.board.readings.at);
        }
        let is_repeat = thought.finished.is_some() && thought.finished == self.mind.step();
        if is_repeat || self.mind.goal() != goal_before {
            self.last_roles.clear();
        }
        if self.mind.step() != step_before || self.mind.step().is_none() {
            self.roles.clear();
        }
        if let Some(step) = self.mind.step()
            && let Err(reason) = self.execute_step(step, began || changed, context)
        {
            thought.fail(step, reason, &mut self.mind, rules, now);
            self.roles.clear();
        }
    }

    fn end_step_if_over(
        &mut self,
        step: ActionId,
        is_settling: bool,
        context: &SquadContext,
        thought: &mut Thought,
    ) {
        let (world, now) = (&context.world, *context.world.now);
        let rules = world.rules(self.team);
        let tactic = rules.tactic(step);
        // Otherwise runners that are already in cover would swap roles with the others at every
        // thought.
        let is_too_soon = is_settling
            && tactic
                .roles
                .first()
                .is_some_and(|role| role.post == Post::Cover);
        let has_ended = !is_too_soon && self.has_ended(tactic, context);
        let target = rules.squads.action(step).target;
        let is_to_waypoint =
            target.is_some_and(|target| &rules.squads.vocabulary().targets[target] == WAYPOINT);
        if has_ended && is_to_waypoint && shared_route(&context.members).len() > 1 {
            self.waypoint += 1;
            self.find_targets(context);
        }
        let is_late = tactic
            .seconds
            .is_some_and(|seconds| now.since(self.step_began) >= seconds);
        if let Some(reason) = self
            .failure_reason(tactic, is_late, world)
            .filter(|_| !has_ended)
        {
            thought.fail(step, reason, &mut self.mind, &rules.squads, now);
        } else if has_ended || is_late {
            thought.finished = Some(step);
            self.board.finish_step(&mut self.mind, now);
            if self.mind.steps_left().is_empty() {
                self.last_roles.clear();
            }
        }
    }

    fn health(&self, world: &SharedState) -> f32 {
        self.members
            .iter()
            .map(|&id| world.spatial_index.unit(id).health)
            .sum()
    }

    /// Why the squad's step has failed, if it has.
    fn failure_reason(
        &self,
        tactic: &Tactic<GoalId>,
        is_late: bool,
        world: &SharedState,
    ) -> Option<&'static str> {
        if tactic
            .most_loss
            .is_some_and(|share| self.health(world) < self.health_at_step_start * (1.0 - share))
        {
            return Some("it costs too much");
        }
        (is_late && tactic.must_end).then_some("it takes too long")
    }

    /// A squad with no enemy ranks its goals only once in `patience` updates.
    fn may_skip_thought(&self, world: &SharedState) -> bool {
        let rules = world.rules(self.team);
        let turn = world
            .config
            .staggered_clock(*world.now, self.id.index(), THINK_PERIOD)
            / THINK_PERIOD;
        self.memory.foe.is_none()
            && rules.dependencies.squads_are_patient
            && !turn
                .wrapping_add(self.id.index() as u32)
                .is_multiple_of(rules.tuning.patience as u32)
    }

    fn has_ended(&self, tactic: &Tactic<GoalId>, context: &SquadContext) -> bool {
        let (world, members) = (&context.world, &context.members);
        let leading = self.roles.iter().filter(|role| role.role == 0);
        let mut leading = leading.filter_map(|role| {
            Some((
                role,
                members.iter().find(|member| member.unit.id == role.unit)?,
            ))
        });
        match tactic.until {
            Until::Time => false,
            Until::When(_) => {
                let group = context.group(self);
                let beliefs = group.beliefs_view(&self.board).for_goal(self.mind.goal());
                tactic
                    .ends_when
                    .iter()
                    .all(|test| test.value(&|measure| beliefs.measure(measure)) > 0.0)
            }
            Until::Arrived => {
                self.march.as_ref().is_none_or(March::has_arrived)
                    && leading
                        .all(|(role, member)| member.body.at.distance(role.suggestion.place) < 1.3)
            }
            Until::Smoke => leading.any(|(role, member)| member.arms.smokes < role.grenades),
            Until::Blast => leading.any(|(role, member)| {
                member.arms.grenades < role.grenades
                    && world
                        .gunfire
                        .grenades
                        .iter()
                        .all(|live| live.thrower != Thing::Unit(role.unit))
            }),
        }
    }
}
