//! How each task is going: it may be at an end, and a party on it may hand it back or call for help.

use super::Dispatches;
use super::party::{Army, Bidder, NEAR};
use crate::map::Cell;
use crate::rules::Order;
use crate::state::{Command, Task, TaskNews, Tasks};

pub(super) fn review(tasks: &mut Tasks, army: &Army, dispatches: &mut Dispatches) {
    tasks.open.retain_mut(|task| goes_on(task, army, dispatches));
    for (party, position) in army.parties(&tasks.open) {
        let Some(task) = position.map(|position| &mut tasks.open[position]) else { continue };
        let kind = army.rules.task(task.kind);
        let read = |measure| party.measure(measure, task, 0.0);
        if kind.hands_back_if.call_for_it(&read) {
            hand_back(task, &party, army, dispatches);
        } else if let Some((help, foot)) = kind.calls_for.zip(party.foot()).filter(|_| kind.calls_if.call_for_it(&read))
        {
            let news = (party.leader(), task.kind, TaskNews::CalledForHelp);
            let is_called = tasks.open.iter().any(|open| open.kind == help && open.at.centre().distance(foot) < NEAR);
            if !is_called {
                let is_posted = tasks.post(help, Cell::of(foot), army.now);
                dispatches.news.extend(is_posted.then_some(news));
                dispatches.has_lost_a_call |= !is_posted;
            }
        }
    }
}

fn goes_on(task: &mut Task, army: &Army, dispatches: &mut Dispatches) -> bool {
    let crew = army.crew(task);
    task.has = crew.strength();
    task.excused.retain(|&(_, until)| army.now < until);
    if task.reached.is_none() && crew.foot().is_some_and(|foot| crew.is_at(army.open_near(task.at.centre(), foot))) {
        task.reached = Some(army.now);
    }
    let has_ended = army.rules.task(task.kind).ends_if.call_for_it(&|measure| crew.measure(measure, task, 0.0));
    if has_ended {
        dispatches.dismiss(&task.crew);
        dispatches.news.extend(task.crew().next().map(|leader| (leader, task.kind, TaskNews::Done)));
    }
    !has_ended
}

/// With only a place to guard it would fight on, so it is ordered away.
fn hand_back(task: &mut Task, party: &Bidder, army: &Army, dispatches: &mut Dispatches) {
    let leaving = Vec::from_iter(task.crew.extract_if(.., |member| party.has(member.unit)));
    let until = army.now.after(army.rules.task(task.kind).rests);
    task.excused.extend(leaving.iter().map(|member| (member.unit, until)));
    task.has -= party.strength();
    dispatches.dismiss(&leaving);
    dispatches.news.push((party.leader(), task.kind, TaskNews::HandedBack));
    if let Some(home) = leaving.first().and_then(|member| member.route_before.first()) {
        let units = leaving.iter().map(|member| member.unit).collect();
        dispatches.commands.push(Command::Order { units, order: Order::Move(home.x, home.y), force: false });
    }
}
