//! A squad's turn: it calls the roll, thinks, and hands its suggestions to its members.

use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Event, Id, Mind};

use super::formation::March;
use super::{Member, Squad, Squads, THINKS_EVERY, board, middle_of};
use crate::judge::Journal;
use crate::leadership::deliberate;
use crate::rules::{Finder, Until};
use crate::state::{Brain, Dead, Roster, Surroundings};
use crate::{Aim, Arms, Blackboard, Body, Happening, Suggestion, Unit};

/// A member that pursues a goal of this weight or more is saving its life, and takes no role.
const VITAL_WEIGHT: f32 = 2.0;

type Units<'w, 's> = Query<
    'w,
    's,
    (&'static Unit, &'static Body, &'static Arms, &'static Brain, &'static mut Blackboard, &'static mut Journal),
    Without<Dead>,
>;

pub(crate) fn lead_squads(world: Surroundings, roster: Res<Roster>, mut squads: ResMut<Squads>, mut units: Units) {
    let is_due = |squad: &&mut Squad| {
        world.setting.teams[squad.team.index()].squads
            && (world.now.0 + squad.id.index() as u32).is_multiple_of(THINKS_EVERY)
    };
    let mut due: Vec<(&mut Squad, Vec<Event>)> =
        squads.list.iter_mut().filter(is_due).map(|squad| (squad, Vec::new())).collect();
    world.census.for_each_of(&mut due, |(squad, events)| {
        let members = squad.call_roll(&world, &roster, &units);
        *events = squad.think(&world, &members);
    });
    for (squad, events) in due {
        let leader = squad.at_hand.first().copied();
        for &id in &squad.members {
            let Some((.., mut board, mut journal)) = roster.entity(id).and_then(|entity| units.get_mut(entity).ok())
            else {
                continue;
            };
            if Some(id) == leader {
                let happenings = events.iter().cloned().filter_map(Happening::of);
                journal.0.extend(happenings.map(|what| Happening::InSquad(squad.name.clone(), Box::new(what))));
            }
            if board.is_led_from_outside() {
                continue;
            }
            if squad.march.is_some() {
                board.waypoint = squad.waypoint;
            }
            let suggestion = squad.roles.iter().find(|role| role.unit == id).map(|role| role.suggestion);
            if let Some(goal) = suggest(&mut board, suggestion, &world) {
                journal.0.push(Happening::Suggested(goal, squad.name.clone()));
            }
        }
    }
}

/// Writes `suggestion` on a blackboard, and returns its goal if that is new.
fn suggest(board: &mut Blackboard, suggestion: Option<Suggestion>, world: &Surroundings) -> Option<crate::GoalId> {
    let (before, goal) =
        (std::mem::replace(&mut board.suggestion, suggestion), suggestion.map(|suggestion| suggestion.goal));
    for slot in board.slots.iter_mut().filter(|slot| world.rules().finders[slot.target.index()] == Finder::Suggested) {
        slot.aim = suggestion.map(|suggestion| Aim::ground(suggestion.place, *world.now));
    }
    let changed = before.map(|before| before.goal) != goal;
    (board.woken, board.news) = (board.woken || changed, board.news || changed);
    goal.filter(|_| changed)
}

impl Squad {
    /// The members that are with the squad, under no order, and not running for their lives.
    fn call_roll<'a>(&self, world: &'a Surroundings, roster: &Roster, units: &'a Units) -> Vec<Member<'a>> {
        let rules = world.rules();
        let present = self.members.iter().filter_map(|&id| units.get(roster.entity(id)?).ok());
        let free = present.filter(|(unit, _, _, mind, board, _)| {
            let saving_itself = mind
                .0
                .goal()
                .is_some_and(|goal| goal != rules.goals.obey && rules.mind.goal(goal).weight >= VITAL_WEIGHT);
            unit.ai && board.order.is_none() && !board.is_led_from_outside() && !saving_itself
        });
        let mut members: Vec<Member> = free
            .map(|(unit, body, arms, _, board, _)| {
                let kind = rules.kind(unit.kind);
                Member {
                    unit,
                    kind,
                    body,
                    arms,
                    board,
                    range: arms.weapon(kind, rules).map_or(0.0, |weapon| weapon.range),
                }
            })
            .collect();
        let middle = middle_of(members.iter().map(|member| member.body.at));
        members.retain(|member| member.body.at.distance(middle) <= rules.tuning.squad_leave);
        members
    }

    fn think(&mut self, world: &Surroundings, members: &[Member]) -> Vec<Event> {
        let (rules, now) = (&world.rules().squads, *world.now);
        let ids = members.iter().map(|member| member.unit.id);
        let (lost_one, changed) = (
            self.at_hand.iter().any(|id| ids.clone().all(|other| other != *id)),
            !ids.clone().eq(self.at_hand.iter().copied()),
        );
        self.at_hand = ids.collect();
        if members.is_empty() || self.members.len() < 2 {
            (self.mind, self.roles, self.march) = (Mind::new(rules.everything()), Vec::new(), None);
            return Vec::new();
        }
        self.survey(world, members);
        if self.mind.step().is_some_and(|step| self.has_finished(step, world, members)) {
            self.board.finished.finish_step(&mut self.mind, now);
        }
        if let Some(goal) = self.mind.goal().filter(|_| lost_one) {
            self.mind.reconsider(goal);
        }
        let (mut events, began) = deliberate(&mut self.mind, rules, &self.board, world);
        if began {
            self.step_began = now;
        }
        match self.mind.step() {
            Some(step) if let Err(why) = self.carry_out(step, began || changed, world, members) => {
                events.push(Event::StepInvalid(step, why.to_owned()));
                self.mind.fail_step(rules, now.seconds());
                self.roles.clear();
            }
            Some(_) => {}
            None => self.roles.clear(),
        }
        events
    }

    fn has_finished(&mut self, step: ActionId, world: &Surroundings, members: &[Member]) -> bool {
        let action = world.rules().squads.action(step);
        let leading = self.roles.iter().filter(|role| role.role == 0);
        let mut leading =
            leading.filter_map(|role| Some((role, members.iter().find(|member| member.unit.id == role.unit)?)));
        let ended = match action.verb.until {
            Until::Time => false,
            Until::Arrived => {
                self.march.as_ref().is_none_or(March::has_arrived)
                    && leading.all(|(role, member)| member.body.at.distance(role.suggestion.place) < 1.3)
            }
            Until::Blast => leading.any(|(role, member)| {
                member.arms.grenades < role.grenades
                    && world.gunfire.grenades.iter().all(|live| live.thrower != role.unit)
            }),
        };
        let timed_out = action.verb.seconds.is_some_and(|seconds| world.now.since(self.step_began) >= seconds);
        if ended && action.target.is_some_and(board::is_waypoint) && self.board.route_length() > 1 {
            self.waypoint += 1;
            self.survey(world, members);
        }
        ended || timed_out
    }
}
