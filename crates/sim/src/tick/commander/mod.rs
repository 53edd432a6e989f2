//! A commander is a mind one level above squads. It knows only what its team senses, and acts only through commands.

mod directives;
mod influence;
mod measures;
mod survey;
mod targets;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Event, Id};

use self::directives::{CommanderStep, Direct};
use self::survey::{CommanderSenses, CommanderSensors};
use crate::ids::Holder;
use crate::rules::{Directive, Kind};
use crate::state::{
    Blackboard, Body, Commander, Commanders, Dead, PendingEffects, Roster, SharedState, Unit, UnitEvent, UnitEvents,
};
use crate::state::{GameEvent, GameEvents, Setting};
use crate::tick::decide::deliberate;
use crate::tick::stage::{AddToStage, Stage};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((measures::plugin, targets::plugin, influence::plugin, directives::plugin))
        .add_to_stage(Stage::Squad, command_teams.run_if(any_is_due));
}

/// A unit of the commander's team.
struct Soldier<'a> {
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    board: &'a Blackboard,
}

fn any_is_due(commanders: Res<Commanders>, setting: Res<Setting>, now: Res<Tick>) -> bool {
    commanders.0.iter().any(|commander| commander.is_due(&setting, *now))
}

fn command_teams(
    world: SharedState,
    surveyor: Res<CommanderSensors>,
    roster: Res<Roster>,
    mut commanders: ResMut<Commanders>,
    units: Query<(&Unit, &Body, &Blackboard), Without<Dead>>,
    mut journals: Query<&mut UnitEvents>,
    mut notices: ResMut<GameEvents>,
    mut pending_effects: ResMut<PendingEffects>,
) {
    for commander in &mut commanders.0 {
        let rules = world.rules(commander.team);
        if world.teams[commander.team].delegated || !commander.is_due(&world.setting, *world.now) {
            continue;
        }
        let living = roster.entities().filter_map(|entity| units.get(entity).ok());
        let own = living.filter(|(unit, ..)| unit.team == commander.team);
        let soldiers: Vec<Soldier> =
            own.map(|(unit, body, board)| Soldier { unit, kind: rules.kind(unit.kind), body, board }).collect();
        let events = commander.think(&surveyor, &world, &soldiers, &mut pending_effects);
        let happenings = events.into_iter().filter_map(UnitEvent::of).map(|what| UnitEvent::InCommand(Box::new(what)));
        let clerk = soldiers.first().and_then(|soldier| roster.entity(soldier.unit.id));
        match clerk.and_then(|clerk| journals.get_mut(clerk).ok()) {
            Some(mut journal) => journal.0.extend(happenings),
            None => notices
                .0
                .extend(happenings.map(|what| GameEvent::Command(commander.team, commander.board.overview.at, what))),
        }
    }
}

impl Commander {
    fn is_due(&self, setting: &Setting, now: Tick) -> bool {
        let period = setting.rules_of(self.team).commander(self.kind).think_every;
        // Not in the first ticks, before any unit has looked about.
        now.0 >= period && setting.is_due(now, self.team.index(), period)
    }

    /// One step is carried out in each thought, so how often it thinks is how fast it plays.
    fn think(
        &mut self,
        surveyor: &CommanderSensors,
        world: &SharedState,
        soldiers: &[Soldier],
        pending_effects: &mut PendingEffects,
    ) -> Vec<Event> {
        let rules = &world.rules(self.team).command;
        let now = *world.now;
        let is_over = |step| match rules.action(step).verb {
            Directive::Wait(seconds) => now.since(self.step_began) >= seconds,
            _ => true,
        };
        if let Some(step) = self.mind.step().filter(|&step| is_over(step)) {
            pending_effects.steps.push((Holder::Team(self.team), step));
            self.board.overview.finish_step(&mut self.mind, now);
            // Its effects come later in the tick, and the next step must see them.
            if !world.rules(self.team).commander_extras.does[step.index()].is_empty() {
                return Vec::new();
            }
        }
        surveyor.survey(self, world, soldiers);
        let (mut events, began) = deliberate(&mut self.mind, rules, &self.board, self.team, world);
        if let Some(step) = self.mind.step().filter(|_| began) {
            self.step_began = now;
            if let Err(why) = self.carry_out(step, world, soldiers) {
                events.push(Event::StepInvalid(step, why.to_owned()));
                self.mind.fail_step(rules, now.seconds());
            }
        }
        events
    }

    fn carry_out(&mut self, step: ActionId, world: &SharedState, soldiers: &[Soldier]) -> Result<(), &'static str> {
        let Some(direct) = world.rules(self.team).directives[step.index()].behaviour::<Direct>() else { return Ok(()) };
        let overview = &self.board.overview;
        let target = world.rules(self.team).command.action(step).target.and_then(|target| overview.mark(target));
        let mut turn = CommanderStep {
            survey: CommanderSenses::of(self, world, soldiers),
            target: target.unwrap_or(overview.at),
            campaign: self.board.campaign.clone(),
            commands: Vec::new(),
        };
        direct(&mut turn)?;
        let CommanderStep { campaign, commands, .. } = turn;
        self.board.campaign = campaign;
        self.outbox.extend(commands);
        Ok(())
    }
}
