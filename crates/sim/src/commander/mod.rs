//! A commander is a mind one level above squads. It knows only what its team senses, and acts only through commands.

mod board;
mod directives;
mod survey;

use bevy_ecs::prelude::*;
use ironwill_mind::{Event, Id, Mind};
use serde::{Deserialize, Serialize};

pub use self::board::CommanderBoard;
pub(crate) use self::board::Intel;
use crate::history::Audit;
use crate::judge::Journal;
use crate::leadership::deliberate;
use crate::state::{Dead, Roster, Surroundings};
use crate::{Blackboard, Body, Command, CommanderKindId, Happening, Kind, Level, TeamId, Tick, Unit};

/// The mind that plays a team.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commander {
    /// Its team.
    pub team: TeamId,
    /// Its kind.
    pub kind: CommanderKindId,
    /// Its ranking and plan, in the commanders' rules.
    pub mind: Mind,
    /// What it knows.
    pub board: CommanderBoard,
    /// Its commands for the next tick.
    pub(crate) outbox: Vec<Command>,
    step_began: Tick,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Commanders(pub Vec<Commander>);

impl Commanders {
    pub fn of(level: &Level) -> Self {
        let appoint = |(team, _)| {
            let kind = level.commander_of(team)?;
            let (mind, board) = (Mind::new(level.rules.commander(kind).repertoire.clone()), CommanderBoard::default());
            Some(Commander { team, kind, mind, board, outbox: Vec::new(), step_began: Tick(0) })
        };
        Self(level.team_names.iter().filter_map(appoint).collect())
    }

    /// Whether a game could have made them. Their commands are checked when they are carried out, like any others.
    pub fn is_sound(&self, audit: &Audit) -> bool {
        self.0.iter().all(|Commander { team, kind, mind, board, .. }| {
            audit.level.team_names.name(*team).is_some()
                && audit.level.commander_of(*team) == Some(*kind)
                && mind.fits(&audit.level.rules.command)
                && board.marks.iter().flatten().chain([&board.at]).all(|&mark| audit.point(mark))
                && board.post().is_none_or(|post| audit.cell(post))
        })
    }

    /// Starts their minds afresh, for rules that have changed. They remember their armies and their enemies.
    pub fn relearn(&mut self, level: &Level) {
        for old in std::mem::replace(self, Self::of(level)).0 {
            if let Some(new) = self.0.iter_mut().find(|new| new.team == old.team) {
                new.board.campaign = old.board.campaign;
            }
        }
    }
}

/// A unit of the commander's team.
struct Soldier<'a> {
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    board: &'a Blackboard,
}

pub(crate) fn command_teams(
    world: Surroundings,
    roster: Res<Roster>,
    mut commanders: ResMut<Commanders>,
    units: Query<(&Unit, &Body, &Blackboard), Without<Dead>>,
    mut journals: Query<&mut Journal>,
) {
    let rules = world.rules();
    for commander in &mut commanders.0 {
        // Not in the first ticks, before any unit has looked about.
        if world.teams[commander.team].delegated
            || !(world.now.0 + 1 + commander.team.index() as u32)
                .is_multiple_of(rules.commander(commander.kind).think_every)
        {
            continue;
        }
        let own = roster
            .0
            .iter()
            .flatten()
            .filter_map(|&entity| units.get(entity).ok())
            .filter(|(unit, ..)| unit.team == commander.team);
        let soldiers: Vec<Soldier> =
            own.map(|(unit, body, board)| Soldier { unit, kind: rules.kind(unit.kind), body, board }).collect();
        let events = commander.think(&world, &soldiers);
        let clerk = soldiers.first().and_then(|soldier| roster.entity(soldier.unit.id));
        if let Some(mut journal) = clerk.and_then(|clerk| journals.get_mut(clerk).ok()) {
            journal
                .0
                .extend(events.into_iter().filter_map(Happening::of).map(|what| Happening::InCommand(Box::new(what))));
        }
    }
}

impl Commander {
    /// One step is carried out in each thought, so how often it thinks is how fast it plays.
    fn think(&mut self, world: &Surroundings, soldiers: &[Soldier]) -> Vec<Event> {
        let (rules, now) = (&world.rules().command, *world.now);
        if self
            .mind
            .step()
            .is_some_and(|step| now.since(self.step_began) >= directives::seconds(&rules.action(step).verb))
        {
            self.board.finished.finish_step(&mut self.mind, now);
        }
        self.board.survey(self.team, world, soldiers);
        let (mut events, began) = deliberate(&mut self.mind, rules, &self.board, world);
        if let Some(step) = self.mind.step().filter(|_| began) {
            self.step_began = now;
            if let Err(why) = self.carry_out(rules.action(step), world, soldiers) {
                events.push(Event::StepInvalid(step, why.to_owned()));
                self.mind.fail_step(rules, now.seconds());
            }
        }
        events
    }
}
