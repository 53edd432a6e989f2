//! Turning events into lines of the trace.

use ironwill_rules::{Holder, MindKind, MindRules, Thing, Tick};
use serde::Serialize;

use super::report::{position, rounded};
use crate::game::Game;
use crate::state::{GameEvent, GameEvents, HolderContext, Record, TaskEvent, UnitEvent};

/// One line of `ironwill run --trace`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TraceLine<'a> {
    /// Game seconds.
    pub t: f64,
    /// The unit's name, or a building's kind. It is empty for an event that concerns neither.
    pub unit: &'a str,
    /// The kind of event.
    pub event: &'static str,
    /// The goal, action, order, resource or other unit that the event is about.
    pub name: &'a str,
    /// Where the unit was.
    pub at: [f64; 2],
    /// The steps of a new plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<&'a str>>,
    /// The reason for a failure, a refusal or a dropped goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<&'a str>,
    /// The squad that suggests or thinks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub squad: Option<&'a str>,
    /// How much was delivered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<u32>,
    /// The team whose commander thinks, or whose building, squad or order has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<&'a str>,
    /// The position of a trigger in the level's list, or of a routine in its kind's, counted from
    /// 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
}

impl Game {
    /// The name of a unit, or the kind of a building. Nothing else has one.
    pub fn name_of(&self, thing: Thing) -> &str {
        match thing {
            Thing::Unit(id) => self.unit(id).map_or("", |view| &view.unit.name),
            Thing::Building(id) => self.buildings().get(id).map_or("", |building| {
                &self.level().rules.names.buildings[building.kind]
            }),
            _ => "",
        }
    }

    /// All events of the last tick: the units' [records](Game::records), and the events that
    /// concern no unit.
    pub fn trace(&self) -> impl Iterator<Item = TraceLine<'_>> {
        let events = self
            .world()
            .resource::<GameEvents>()
            .0
            .iter()
            .map(|event| self.game_event_line(event));
        events.chain(self.records().iter().map(|record| self.trace_line(record)))
    }

    fn game_event_line<'a>(&'a self, event: &'a GameEvent) -> TraceLine<'a> {
        let line = TraceLine {
            t: rounded(Tick(self.tick().0 - 1).seconds()),
            ..Default::default()
        };
        match event {
            GameEvent::Thought(holder, at, what) => {
                let team = HolderContext::of(self.world(), *holder)
                    .map(|own| &self.level().team_names[own.team]);
                let line = TraceLine {
                    team,
                    at: position(*at),
                    ..line
                };
                match *holder {
                    Holder::Thing(thing) => mind_event_line(
                        what,
                        &self.level().rules.structures,
                        TraceLine {
                            unit: self.name_of(thing),
                            ..line
                        },
                    ),
                    _ => self.unit_event_line(what, line),
                }
            }
            GameEvent::Trigger(index) => {
                let trigger = &self.level().triggers[*index];
                let name = trigger.name.as_deref().unwrap_or_default();
                let at = position(trigger.mark.unwrap_or_default().centre());
                TraceLine {
                    event: "trigger",
                    name,
                    at,
                    number: Some(index + 1),
                    ..line
                }
            }
            GameEvent::Failed(holder, what, why) => {
                let (name, number) = what.name();
                let team = HolderContext::of(self.world(), *holder)
                    .map(|holder_context| &self.level().team_names[holder_context.team]);
                let line = TraceLine {
                    event: "failed",
                    name,
                    number,
                    team,
                    why: Some(why),
                    ..line
                };
                match *holder {
                    Holder::Thing(thing @ Thing::Building(id)) => TraceLine {
                        unit: self.name_of(thing),
                        at: position(self.buildings()[id].footprint.centre),
                        ..line
                    },
                    Holder::Squad(id) => TraceLine {
                        squad: self.squad(id).map(|squad| &*squad.name),
                        ..line
                    },
                    _ => line,
                }
            }
            GameEvent::Limit(words) => TraceLine {
                event: "limit",
                why: Some(words),
                ..line
            },
        }
    }

    /// `record` with names in place of ids.
    pub fn trace_line<'a>(&'a self, record: &'a Record) -> TraceLine<'a> {
        let commanded = self
            .unit(record.unit)
            .filter(|_| matches!(record.what, UnitEvent::InCommand(_)));
        let line = TraceLine {
            t: rounded(record.tick.seconds()),
            unit: self.name_of(Thing::Unit(record.unit)),
            at: position(record.at),
            team: commanded.map(|view| &self.level().team_names[view.unit.team]),
            ..Default::default()
        };
        self.unit_event_line(&record.what, line)
    }

    fn unit_event_line<'a>(&'a self, what: &'a UnitEvent, line: TraceLine<'a>) -> TraceLine<'a> {
        let rules = &self.level().rules;
        match what {
            UnitEvent::Suggested(goal, squad) => TraceLine {
                event: "suggest",
                name: &rules.mind.goals()[*goal],
                squad: Some(squad),
                ..line
            },
            UnitEvent::Hit(by) => TraceLine {
                event: "hit",
                name: self.name_of(*by),
                ..line
            },
            UnitEvent::Died(by) => TraceLine {
                event: "died",
                name: self.name_of(*by),
                ..line
            },
            UnitEvent::Ordered(order) => TraceLine {
                event: "order",
                name: order.map_or("release", |id| &rules.names.orders[id]),
                ..line
            },
            UnitEvent::Refused(why) => TraceLine {
                event: "refused",
                name: &rules.mind.goals()[rules.goals.obey],
                why: Some(why),
                ..line
            },
            UnitEvent::GaveUp(why) => TraceLine {
                event: "gave_up",
                name: &rules.mind.goals()[rules.goals.obey],
                why: Some(why),
                ..line
            },
            UnitEvent::Delivered(resource, amount) => TraceLine {
                event: "delivered",
                name: &rules.names.resources[*resource],
                amount: Some(*amount),
                ..line
            },
            UnitEvent::RoutineFailed(index, why) => TraceLine {
                event: "failed",
                name: "routine",
                number: Some(index + 1),
                why: Some(why),
                ..line
            },
            UnitEvent::Caused(words) => TraceLine {
                event: "effects",
                name: words,
                ..line
            },
            UnitEvent::OnTask(kind, news) => {
                let (event, why) = match *news {
                    TaskEvent::Taken => ("task_taken", None),
                    TaskEvent::HandedBack => ("task_handed_back", None),
                    TaskEvent::CalledForHelp => ("task_help", None),
                    TaskEvent::WentIn => ("task_go", None),
                    TaskEvent::Done => ("task_done", None),
                    TaskEvent::GivenUp(why) => ("task_given_up", Some(why)),
                };
                TraceLine {
                    event,
                    why,
                    name: &rules.names.tasks[*kind],
                    ..line
                }
            }
            UnitEvent::Arrived => TraceLine {
                event: "arrived",
                ..line
            },
            UnitEvent::Collided(with) => TraceLine {
                event: "collision",
                name: with.map_or("", |id| self.name_of(Thing::Unit(id))),
                ..line
            },
            UnitEvent::VerbDone => TraceLine {
                event: "done",
                ..line
            },
            UnitEvent::VerbFailed(why) => TraceLine {
                event: "failed",
                why: Some(why),
                ..line
            },
            UnitEvent::InSquad(squad, what) => mind_event_line(
                what,
                &rules.squads,
                TraceLine {
                    squad: Some(squad),
                    ..line
                },
            ),
            UnitEvent::InCommand(what) => mind_event_line(what, &rules.command, line),
            what => mind_event_line(what, &rules.mind, line),
        }
    }
}

/// Fills in the line for an event in any kind of mind.
fn mind_event_line<'a>(
    what: &'a UnitEvent,
    rules: &'a MindRules,
    line: TraceLine<'a>,
) -> TraceLine<'a> {
    let goals = rules.goals();
    let actions = rules.actions();
    macro_rules! events {
        ($prefix:literal) => {
            [
                concat!($prefix, "goal"),
                concat!($prefix, "dropped"),
                concat!($prefix, "plan"),
                concat!($prefix, "action"),
                concat!($prefix, "failed"),
            ]
        };
    }
    let [goal, dropped, plan, action, failed] = match rules.kind {
        MindKind::Unit => events!(""),
        MindKind::Squad => events!("squad_"),
        MindKind::Commander => events!("commander_"),
        MindKind::Building => events!("building_"),
    };
    match what {
        UnitEvent::GoalDropped(id, why) => TraceLine {
            event: dropped,
            name: &goals[*id],
            why: Some(why),
            ..line
        },
        UnitEvent::Goal(id) => TraceLine {
            event: goal,
            name: &goals[*id],
            ..line
        },
        UnitEvent::Plan(id, steps) => TraceLine {
            event: plan,
            name: &goals[*id],
            steps: Some(steps.iter().map(|&step| &actions[step]).collect()),
            ..line
        },
        UnitEvent::Action(id) => TraceLine {
            event: action,
            name: &actions[*id],
            ..line
        },
        UnitEvent::StepFailed(id, why) => TraceLine {
            event: failed,
            name: &actions[*id],
            why: Some(why),
            ..line
        },
        UnitEvent::NoPlan(id, why) => TraceLine {
            event: failed,
            name: &goals[*id],
            why: Some(why),
            ..line
        },
        _ => line,
    }
}
