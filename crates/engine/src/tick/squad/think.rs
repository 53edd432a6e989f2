//! A squad's update: it finds its available members, thinks, and gives them its suggestions.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::FloatOrd;
use ironwill_map::median_position;
use ironwill_mind::{ActionId, Event, GoalId, Id, Mind};
use ironwill_rules::{Holder, Post, Tactic, Tag, TeamId, Thing, Until};

use super::senses::SquadSensors;
use super::targets::WAYPOINT;
use super::{Member, THINK_PERIOD, shared_route};
use crate::state::{
    Aim, Arms, Blackboard, Body, Brain, Dead, March, PendingEffects, SharedState, Squad, Squads,
    Suggestion, Unit, UnitEntities, UnitEvent, UnitEvents,
};
use crate::tick::decide::think_with_events;
use crate::tick::stage::{AddToStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_to_stage(Stage::Squad, update_squads);
}

/// Minimum seconds that a squad keeps a step that has sent its members to posts. With less, they
/// only turn back and forth. A march can be interrupted at once, and members save themselves
/// without waiting for the squad.
const MIN_STEP_SECONDS: f32 = 1.1;

type MemberQuery<'w, 's> = Query<
    'w,
    's,
    (
        &'static Unit,
        &'static Body,
        &'static Arms,
        &'static Brain,
        &'static mut Blackboard,
        &'static mut UnitEvents,
    ),
    Without<Dead>,
>;

fn update_squads(
    world: SharedState,
    sensors: Res<SquadSensors>,
    unit_entities: Res<UnitEntities>,
    mut squads: ResMut<Squads>,
    mut pending_effects: ResMut<PendingEffects>,
    mut units: MemberQuery,
) {
    let is_due = |squad: &&mut Squad| {
        world.config.teams[squad.team.index()].squads
            && world
                .config
                .is_due(*world.now, squad.id.index(), THINK_PERIOD)
    };
    let mut due: Vec<(&mut Squad, Vec<Event>, Option<ActionId>)> = squads
        .list
        .iter_mut()
        .filter(is_due)
        .map(|squad| (squad, Vec::new(), None))
        .collect();
    world
        .spatial_index
        .for_each_in_slice(&mut due, |(squad, events, finished)| {
            let members = squad.available_members(&world, &unit_entities, &units);
            *events = squad.think(&sensors, &world, &members, finished);
        });
    for (squad, events, finished) in due {
        pending_effects
            .steps
            .extend(finished.map(|action| (Holder::Squad(squad.id), action)));
        let leader = squad.available.first().copied();
        for &id in &squad.members {
            let Some((.., mut board, mut unit_events)) = unit_entities
                .entity(id)
                .and_then(|entity| units.get_mut(entity).ok())
            else {
                continue;
            };
            if Some(id) == leader {
                let new_events = events.iter().cloned().filter_map(UnitEvent::of);
                unit_events.0.extend(
                    new_events.map(|event| UnitEvent::InSquad(squad.name.clone(), Box::new(event))),
                );
            }
            if board.guidance.is_agent_controlled() {
                continue;
            }
            if squad.march.is_some() {
                board.orders.set_waypoint(squad.waypoint);
            }
            let suggestion = squad
                .roles
                .iter()
                .find(|role| role.unit == id)
                .map(|role| role.suggestion);
            if let Some(goal) = suggest(&mut board, suggestion, squad.team, &world) {
                unit_events
                    .0
                    .push(UnitEvent::Suggested(goal, squad.name.clone()));
            }
        }
    }
}

/// Writes `suggestion` on a blackboard, and returns its goal if that is new.
fn suggest(
    board: &mut Blackboard,
    suggestion: Option<Suggestion>,
    team: TeamId,
    world: &SharedState,
) -> Option<GoalId> {
    let goal = suggestion.map(|suggestion| suggestion.goal);
    let is_new = board.suggestion().map(|before| before.goal) != goal;
    board.guidance.suggest(suggestion);
    board.targets.follow_suggestion(
        suggestion.map(|suggestion| Aim::ground(suggestion.place, *world.now)),
        world.rules(team),
    );
    if is_new {
        board.interrupts.flag_new_target();
        board.interrupts.wake();
    }
    goal.filter(|_| is_new)
}

impl Squad {
    /// The members that are with the squad, under no order, and not running for their lives.
    fn available_members<'a>(
        &self,
        world: &'a SharedState,
        unit_entities: &UnitEntities,
        units: &'a MemberQuery,
    ) -> Vec<Member<'a>> {
        let rules = world.rules(self.team);
        let present = self
            .members
            .iter()
            .filter_map(|&id| units.get(unit_entities.entity(id)?).ok());
        let free = present.filter(|(unit, _, _, mind, board, _)| {
            let saving_itself = mind
                .0
                .goal()
                .is_some_and(|goal| rules.tagged(Tag::Vital).contains(&goal));
            unit.ai
                && board.order().is_none()
                && !board.guidance.is_agent_controlled()
                && !saving_itself
        });
        let mut members: Vec<Member> = free
            .map(|(unit, body, arms, _, board, _)| Member::new(unit, body, arms, board, rules))
            .collect();
        let middle = median_position(members.iter().map(|member| member.body.at));
        // A squad that has split up goes on with the half that it already had.
        let was_away = |member: &Member| !self.available.contains(&member.unit.id);
        let most_central = members.iter().min_by_key(|member| {
            FloatOrd(member.body.at.distance(middle) + f32::from(was_away(member)) * 2.0)
        });
        let centre = most_central.map_or(middle, |member| member.body.at);
        members.retain(|member| {
            member.body.at.distance(centre)
                <= rules.tuning.squad_leave - f32::from(was_away(member)) * 2.0
        });
        members
    }

    /// Runs one thought, and writes any step that has ended to `finished`.
    fn think(
        &mut self,
        sensors: &SquadSensors,
        world: &SharedState,
        members: &[Member],
        finished: &mut Option<ActionId>,
    ) -> Vec<Event> {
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
            return Vec::new();
        }
        let step_before = self.mind.step();
        let goal_before = self.mind.goal();
        let mut events = Vec::new();
        sensors.find_targets(self, world, members);
        if let Some(step) = self.mind.step() {
            let action = rules.action(step);
            // Otherwise runners that are already in cover would swap roles with the others at every
            // thought.
            let is_too_soon = is_settling
                && action
                    .verb
                    .roles
                    .first()
                    .is_some_and(|role| role.post == Post::Cover);
            let has_ended = !is_too_soon && self.has_ended(&action.verb.until, world, members);
            let is_to_waypoint = action
                .target
                .is_some_and(|target| &rules.vocabulary().targets[target] == WAYPOINT);
            if has_ended && is_to_waypoint && shared_route(members).len() > 1 {
                self.waypoint += 1;
                sensors.find_targets(self, world, members);
            }
            let is_late = action
                .verb
                .seconds
                .is_some_and(|seconds| now.since(self.step_began) >= seconds);
            if let Some(reason) = self
                .failure_reason(&action.verb, is_late, world)
                .filter(|_| !has_ended)
            {
                events.push(Event::StepInvalid(step, reason.to_owned()));
                self.mind.fail_step(rules, now.seconds());
            } else if has_ended || is_late {
                *finished = self.mind.step();
                self.board.group_beliefs.finish_step(&mut self.mind, now);
            }
        }
        // The step's effects are applied later in the tick, and the next step must see them.
        if finished
            .is_some_and(|step| !world.rules(self.team).squad_extras.does[step.index()].is_empty())
        {
            self.roles.clear();
            return Vec::new();
        }
        if lost_one && !is_settling {
            self.mind.replan();
        }
        let keeps_plan =
            self.mind.step().is_some() && (is_settling || !changed && self.may_skip_thought(world));
        // The rates of the squad's variables depend on its measures.
        if !keeps_plan || world.config.optional_systems.rates {
            sensors.read_measures(self, world, members);
        }
        let mut began = false;
        if !keeps_plan {
            let (thought, has_begun) =
                think_with_events(&mut self.mind, rules, &self.board, self.team, world);
            events.extend(thought);
            began = has_begun;
        }
        if began {
            self.step_began = now;
            self.health_at_step_start = self.health(world);
        }
        if self.mind.goal() != goal_before {
            self.start = Some(self.board.group_beliefs.at);
        }
        if self.mind.step() != step_before {
            self.roles.clear();
        }
        match self.mind.step() {
            Some(step)
                if let Err(reason) = self.execute_step(step, began || changed, world, members) =>
            {
                events.push(Event::StepInvalid(step, reason.to_owned()));
                self.mind.fail_step(rules, now.seconds());
                self.roles.clear();
            }
            Some(_) => {}
            None => self.roles.clear(),
        }
        events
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
        self.board.foe.is_none()
            && rules.dependencies.squads_are_patient
            && !turn
                .wrapping_add(self.id.index() as u32)
                .is_multiple_of(rules.tuning.patience as u32)
    }

    fn has_ended(&self, until: &Until, world: &SharedState, members: &[Member]) -> bool {
        let leading = self.roles.iter().filter(|role| role.role == 0);
        let mut leading = leading.filter_map(|role| {
            Some((
                role,
                members.iter().find(|member| member.unit.id == role.unit)?,
            ))
        });
        match until {
            Until::Time => false,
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
