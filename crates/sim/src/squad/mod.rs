//! Squad: a squad is a mind too. It senses through its members, plans, and suggests goals to them.

mod board;
mod formation;
mod membership;
mod posts;
mod roles;
mod rooms;
mod survey;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::{ActionId, Event, Id, Mind};
use serde::{Deserialize, Serialize};

pub use self::board::SquadBoard;
pub(crate) use self::board::vocabulary;
use self::formation::March;
pub(crate) use self::membership::{enlist, regroup};
pub(crate) use self::posts::flank_of;
pub use self::roles::Assignment;
use crate::decide::PLANNER;
use crate::history::Audit;
use crate::judge::Journal;
use crate::rules::Finder;
use crate::state::{Brain, Dead, Roster, Surroundings};
use crate::{Aim, Arms, Blackboard, Body, Happening, Kind, SquadId, Suggestion, TeamId, Tick, Unit, UnitId};

/// Ticks between two thoughts of a squad.
const THINKS_EVERY: u32 = 6;
/// A member that pursues a goal of this weight or more is saving its life, and takes no role.
const VITAL_WEIGHT: f32 = 2.0;

/// Fighters who act together.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Squad {
    /// Its id.
    pub id: SquadId,
    /// Its name.
    pub name: Arc<str>,
    /// Its team.
    pub team: TeamId,
    /// Its living members, lowest id first.
    pub members: Vec<UnitId>,
    /// Its ranking and plan, in the squads' rules.
    pub mind: Mind,
    /// What it knows.
    pub board: SquadBoard,
    /// Who plays which part in its current step.
    pub roles: Vec<Assignment>,
    /// Whether a level named it. Such a squad keeps its members and takes no others.
    pub(crate) named: bool,
    /// The members that it could call on at its last thought.
    at_hand: Vec<UnitId>,
    step_began: Tick,
    /// Where the enemy was when the posts were chosen.
    posted_against: Option<Vec2>,
    march: Option<March>,
    waypoint: usize,
}

/// Lowest id first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Squads {
    pub list: Vec<Squad>,
    formed: u32,
}

impl Squads {
    /// Whether a game could have made them.
    pub fn is_sound(&self, audit: &Audit) -> bool {
        let is_sound = |squad: &Squad| {
            let Squad { board, mind, .. } = squad;
            let rules = &audit.level.rules.squads;
            let mut room = board.room.iter().flat_map(|room| room.cells.iter().chain([&room.door, &room.heart]));
            let most_roles =
                mind.step().filter(|_| mind.fits(rules)).map_or(usize::MAX, |step| rules.action(step).verb.roles.len());
            squad.id.index() < self.formed as usize
                && audit.level.team_names.name(squad.team).is_some()
                && mind.fits(rules)
                && squad.members.iter().all(|&id| audit.thing(crate::Thing::Unit(id)))
                && squad.roles.iter().all(|role| role.role < most_roles && role.is_sound(audit))
                && squad.march.as_ref().is_none_or(|march| march.is_sound(audit))
                && board.contacts.iter().chain(&board.foe).all(|contact| audit.contact(contact))
                && board.marks.iter().flatten().all(|&mark| audit.point(mark))
                && room.all(|&cell| audit.cell(cell))
                && squad.waypoint < u32::MAX as usize
        };
        self.formed < u32::MAX / 2 && self.list.is_sorted_by(|a, b| a.id < b.id) && self.list.iter().all(is_sound)
    }
}

/// A member that its squad can call on.
struct Member<'a> {
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    arms: &'a Arms,
    board: &'a Blackboard,
    /// Cells that its weapon carries.
    range: f32,
}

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
            self.mind.finish_step();
            if let Some(goal) = self.mind.goal().filter(|_| self.mind.steps_done() == self.mind.plan().len()) {
                self.board.note_finished(goal);
            }
        }
        if let Some(goal) = self.mind.goal().filter(|_| lost_one) {
            self.mind.reconsider(goal);
        }
        let mut events = Vec::new();
        let budget = world.rules().tuning.search_budget as u32;
        PLANNER.with_borrow_mut(|planner| {
            self.mind.think(rules, &self.board, now.seconds(), planner, budget, |event| events.push(event))
        });
        let began = events.iter().any(|event| matches!(event, Event::Step(_)));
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
            crate::Until::Time => false,
            crate::Until::Arrived => {
                self.march.as_ref().is_none_or(March::has_arrived)
                    && leading.all(|(role, member)| member.body.at.distance(role.suggestion.place) < 1.3)
            }
            crate::Until::Blast => leading.any(|(role, member)| {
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

/// The median of each axis, which a straggler cannot drag away.
pub(crate) fn middle_of(positions: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    let median = |axis: usize| {
        let mut values: smallvec::SmallVec<[f32; 16]> = positions.clone().map(|position| position[axis]).collect();
        values.sort_unstable_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    Vec2::new(median(0), median(1))
}
