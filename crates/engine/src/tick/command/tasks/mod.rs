//! Tasks: a team posts them, and its squads agree among themselves who takes which. `docs/tasks.md`
//! has the rules.
//!
//! A crew is sent as a commander sends its army, with a place to guard, so its squads go on
//! choosing their own tactics.

mod auction;
mod party;
mod pincer;
mod review;

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use ironwill_map::Cell;
use ironwill_mind::Id;
use ironwill_rules::{TaskId, TaskKindId, TeamId, Tick, UnitId};

pub(crate) use self::auction::explain_bids;
use self::party::Army;
use crate::state::{
    Command, CrewMember, GameConfig, Limit, Task, TaskEvent, TaskStage, Tasks, Teams, Unit,
    UnitEntities, UnitEvent, UnitEvents, check_id, report_limit,
};

/// Ticks between two updates of a team's tasks.
const UPDATE_PERIOD: u32 = 30;
/// Cells that a task can move before its crew has to gather again.
const REGATHER_DISTANCE: f32 = 20.0;

pub(super) fn post(
    world: &mut World,
    team: TeamId,
    kind: TaskKindId,
    at: Cell,
) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    check_id(&level.team_names, team)?;
    check_id(&level.rules.names.tasks, kind)?;
    let at = level.map.clamp(at);
    let now = *world.resource::<Tick>();
    let tasks = &mut world.resource_mut::<Teams>().into_inner()[team].tasks;
    let is_single = level.rules_of(team).task(kind).single;
    let Some(open) = tasks
        .open
        .iter_mut()
        .find(|open| open.kind == kind && (is_single || open.at == at))
    else {
        if tasks.post(kind, at, now) {
            return Ok(());
        }
        report_limit(world, Limit::Tasks);
        return Err("There are too many tasks; call one off".to_owned());
    };
    if open.at.centre().distance(at.centre()) > REGATHER_DISTANCE {
        open.stage = TaskStage::Approaching;
    }
    open.at = at;
    open.posted = now;
    open.reached = None;
    Ok(())
}

pub(super) fn call_off(world: &mut World, team: TeamId, id: TaskId) -> Result<(), String> {
    check_id(&world.resource::<GameConfig>().team_names, team)?;
    let open = &mut world.resource_mut::<Teams>().into_inner()[team].tasks.open;
    let index = open
        .iter()
        .position(|task| task.id == id)
        .ok_or("That task is over already")?;
    let mut crew = open.remove(index).crew;
    crew.retain(|member| member.is_still_assigned(world));
    let mut output = TaskOutput::default();
    output.dismiss(&crew);
    output.apply(world);
    Ok(())
}

pub(super) fn update_tasks(world: &mut World) {
    if world
        .resource::<Teams>()
        .iter()
        .all(|(_, team)| team.tasks.open.is_empty())
    {
        return;
    }
    let now = *world.resource::<Tick>();
    let is_due = |team: TeamId, tasks: &Tasks| {
        let has_turn = || {
            world
                .resource::<GameConfig>()
                .is_due(now, team.index(), UPDATE_PERIOD)
        };
        tasks
            .open
            .iter()
            .any(|task| task.posted == now || has_turn())
    };
    let teams = world
        .resource::<Teams>()
        .iter()
        .filter(|(id, team)| is_due(*id, &team.tasks));
    for (team, mut tasks) in Vec::from_iter(teams.map(|(id, team)| (id, team.tasks.clone()))) {
        for task in &mut tasks.open {
            task.crew.retain(|member| member.is_still_assigned(world));
        }
        let army = Army::of(world, team);
        let mut output = TaskOutput::default();
        review::review(&mut tasks, &army, &mut output);
        auction::auction(&mut tasks.open, &army, &mut output);
        pincer::coordinate_pincers(&mut tasks.open, &army, &mut output);
        for task in &mut tasks.open {
            output.route_crew(task, &army);
        }
        world.resource_mut::<Teams>()[team].tasks = tasks;
        output.apply(world);
    }
}

impl CrewMember {
    fn is_still_assigned(&self, world: &World) -> bool {
        let unit = super::living_entity(world, self.unit)
            .ok()
            .and_then(|entity| world.get::<Unit>(entity));
        unit.is_some_and(|unit| *unit.route == [self.sent_to])
    }
}

/// The commands and events that one update of a team's tasks produces.
#[derive(Default)]
struct TaskOutput {
    commands: Vec<Command>,
    dismissed: BTreeSet<UnitId>,
    /// Events to log, each on the leader of a party.
    news: Vec<(UnitId, TaskKindId, TaskEvent)>,
    /// Whether a call for help was dropped because the team has too many tasks.
    hit_task_limit: bool,
}

impl TaskOutput {
    fn dismiss(&mut self, crew: &[CrewMember]) {
        let back = |member: &CrewMember| Command::Route {
            units: vec![member.unit],
            route: member.route_before.to_vec(),
        };
        self.commands.extend(crew.iter().map(back));
        self.dismissed.extend(crew.iter().map(|member| member.unit));
    }

    /// Routes the crew members that are not yet heading for the task's place. A new route would end
    /// an order, so a member with an order is left to finish it first.
    fn route_crew(&mut self, task: &mut Task, army: &Army) {
        let Some(origin) = army.crew(task).origin() else {
            return;
        };
        let place = army.nearest_open_cell(task.destination().centre(), origin);
        let mut units = Vec::new();
        for member in &mut task.crew {
            let Some(fighter) = army.fighter(member.unit).filter(|fighter| fighter.is_free) else {
                continue;
            };
            member.sent_to = place;
            units.extend((*fighter.unit.route != [place]).then_some(member.unit));
        }
        if !units.is_empty() {
            self.commands.push(Command::Route {
                units,
                route: vec![place],
            });
        }
    }

    fn apply(self, world: &mut World) {
        if self.hit_task_limit {
            report_limit(world, Limit::Tasks);
        }
        for command in self.commands {
            super::run(world, command).ok();
        }
        for (leader, kind, news) in self.news {
            let entity = world.resource::<UnitEntities>().entity(leader);
            if let Some(mut unit_events) =
                entity.and_then(|entity| world.get_mut::<UnitEvents>(entity))
            {
                unit_events.0.push(UnitEvent::OnTask(kind, news));
            }
        }
    }
}
