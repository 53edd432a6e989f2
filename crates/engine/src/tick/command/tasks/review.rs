//! Reviews each open task: the task may end, and a party on it may hand it back or call for help.

use ironwill_map::{Cell, Footprint};
use ironwill_rules::Order;

use super::TaskOutput;
use super::party::{Army, NEAR_RADIUS, Party};
use crate::state::{Command, NO_WAY, Task, TaskEvent, Tasks};

/// Cells from the last place that it can reach at which a crew has come as far as it can.
const AT_BREACH: f32 = 4.0;
/// Seconds that a crew has to see what bars its way.
const LOOK_SECONDS: f32 = 3.0;
/// Seconds for which a task that no fighter can reach waits for a new one.
const WAIT_SECONDS: f32 = 10.0;

pub(super) fn review(tasks: &mut Tasks, army: &Army, output: &mut TaskOutput) {
    tasks
        .open
        .retain_mut(|task| update_task(task, army, output));
    for (party, index) in army.parties(&tasks.open) {
        let Some(task) = index.map(|index| &mut tasks.open[index]) else {
            continue;
        };
        let kind = army.rules.task(task.kind);
        let read = |measure| party.measure(measure, task, 0.0);
        if kind.hands_back_if.value(&read) > 0.0 {
            hand_back(task, &party, army, output);
        } else if let Some((help, origin)) = kind
            .calls_for
            .zip(party.origin())
            .filter(|_| kind.calls_if.value(&read) > 0.0)
        {
            let news = (party.leader(), task.kind, TaskEvent::CalledForHelp);
            let is_called = tasks
                .open
                .iter()
                .any(|open| open.kind == help && open.at.centre().distance(origin) < NEAR_RADIUS);
            if !is_called {
                let is_posted = tasks.post(help, Cell::of(origin), army.now);
                output.news.extend(is_posted.then_some(news));
                output.hit_task_limit |= !is_posted;
            }
        }
    }
}

/// Updates the task's progress, and returns whether the task stays open.
fn update_task(task: &mut Task, army: &Army, output: &mut TaskOutput) -> bool {
    let crew = army.crew(task);
    task.has = crew.strength();
    task.bid_cooldowns.retain(|&(_, until)| army.now < until);
    if task.reached.is_none()
        && crew
            .origin()
            .is_some_and(|origin| crew.is_at(army.nearest_open_cell(task.at.centre(), origin)))
    {
        task.reached = Some(army.now);
    }
    let has_ended = army
        .rules
        .task(task.kind)
        .ends_if
        .value(&|measure| crew.measure(measure, task, 0.0))
        > 0.0;
    let is_deserted = task.crew.is_empty() && task.reached.is_none();
    let ending = match has_ended {
        _ if is_out_of_reach(task, &crew, army) => TaskEvent::GivenUp(NO_WAY),
        true if is_deserted => TaskEvent::GivenUp("nobody is fit and free for it"),
        true => TaskEvent::Done,
        false => return true,
    };
    output.dismiss(&task.crew);
    // A task that only squads post is nothing for the player to hear of, unless somebody took it.
    let bystander = || {
        let first = army
            .everybody()
            .members
            .first()
            .map(|fighter| fighter.unit.id);
        first.filter(|_| ending != TaskEvent::Done && !army.rules.task(task.kind).about.is_empty())
    };
    let speaker = task.crew().next().or_else(bystander);
    output
        .news
        .extend(speaker.map(|unit| (unit, task.kind, ending)));
    false
}

/// Whether no fighter could get to the task, or its crew has come as far as it can and has nothing
/// there to break through.
fn is_out_of_reach(task: &Task, crew: &Party, army: &Army) -> bool {
    let Some(origin) = crew.origin() else {
        let all = army.everybody();
        return army.now.since(task.posted) > WAIT_SECONDS
            && !all.members.is_empty()
            && all.able_to_reach(task.at).members.is_empty();
    };
    let place = Footprint::point(army.nearest_open_cell(task.at.centre(), origin).centre());
    let breach = army.ground.breach(&army.config.map, origin, place);
    task.reached.is_none()
        && army.now.since(task.posted) > LOOK_SECONDS
        && breach.is_some_and(|breach| {
            origin.distance(breach) < AT_BREACH && !army.has_targets_near(breach)
        })
}

/// Takes `party` off `task`. With only a route to go back to the party would keep fighting, so it
/// is ordered away too.
fn hand_back(task: &mut Task, party: &Party, army: &Army, output: &mut TaskOutput) {
    let leaving = Vec::from_iter(task.crew.extract_if(.., |member| party.has(member.unit)));
    let until = army.now.after(army.rules.task(task.kind).rests);
    task.bid_cooldowns
        .extend(leaving.iter().map(|member| (member.unit, until)));
    task.has -= party.strength();
    output.dismiss(&leaving);
    output
        .news
        .push((party.leader(), task.kind, TaskEvent::HandedBack));
    if let Some(home) = leaving
        .first()
        .and_then(|member| member.route_before.first())
    {
        let units = leaving.iter().map(|member| member.unit).collect();
        output.commands.push(Command::Order {
            units,
            order: Order::Move(home.x, home.y),
            force: false,
        });
    }
}
