//! A commander is a mind one level above squads. It knows only what its team senses, and acts only
//! through commands.

mod influence;
mod measures;
mod senses;
mod targets;
mod verbs;

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::{ActionId, Event, Id};
use ironwill_rules::{Holder, Kind, Tick};

use self::senses::{CommanderSenses, CommanderSensors};
use self::verbs::{CommanderStep, VerbHandler};
use crate::state::{
    Blackboard, Body, Commander, Commanders, Dead, GameConfig, GameEvent, GameEvents,
    PendingEffects, SharedState, Unit, UnitEntities, UnitEvent, UnitEvents,
};
use crate::tick::decide::think_with_events;
use crate::tick::stage::{AddToStage, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        measures::plugin,
        targets::plugin,
        influence::plugin,
        verbs::plugin,
    ))
    .add_to_stage(Stage::Squad, update_commanders.run_if(any_is_due));
}

/// A unit of the commander's team.
struct Soldier<'a> {
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    board: &'a Blackboard,
}

fn any_is_due(commanders: Res<Commanders>, config: Res<GameConfig>, now: Res<Tick>) -> bool {
    commanders
        .0
        .iter()
        .any(|commander| commander.is_due(&config, *now))
}

fn update_commanders(
    world: SharedState,
    sensors: Res<CommanderSensors>,
    unit_entities: Res<UnitEntities>,
    mut commanders: ResMut<Commanders>,
    units: Query<(&Unit, &Body, &Blackboard), Without<Dead>>,
    mut event_queues: Query<&mut UnitEvents>,
    mut game_events: ResMut<GameEvents>,
    mut pending_effects: ResMut<PendingEffects>,
) {
    for commander in &mut commanders.0 {
        let rules = world.rules(commander.team);
        if world.teams[commander.team].delegated || !commander.is_due(&world.config, *world.now) {
            continue;
        }
        let living = unit_entities
            .entities()
            .filter_map(|entity| units.get(entity).ok());
        let own = living.filter(|(unit, ..)| unit.team == commander.team);
        let soldiers: Vec<Soldier> = own
            .map(|(unit, body, board)| Soldier {
                unit,
                kind: rules.kind(unit.kind),
                body,
                board,
            })
            .collect();
        let events = commander.think(&sensors, &world, &soldiers, &mut pending_effects);
        let new_events = events
            .into_iter()
            .filter_map(UnitEvent::of)
            .map(|event| UnitEvent::InCommand(Box::new(event)));
        let reporter = soldiers
            .first()
            .and_then(|soldier| unit_entities.entity(soldier.unit.id));
        match reporter.and_then(|reporter| event_queues.get_mut(reporter).ok()) {
            Some(mut unit_events) => unit_events.0.extend(new_events),
            None => game_events.0.extend(new_events.map(|event| {
                GameEvent::Command(commander.team, commander.board.group_beliefs.at, event)
            })),
        }
    }
}

impl Commander {
    fn is_due(&self, config: &GameConfig, now: Tick) -> bool {
        let period = config.rules_of(self.team).commander(self.kind).think_every;
        // A commander waits out the first ticks, in which no unit has sensed anything yet.
        now.0 >= period && config.is_due(now, self.team.index(), period)
    }

    /// Each thought executes one step, so the think rate sets how fast the commander plays.
    fn think(
        &mut self,
        sensors: &CommanderSensors,
        world: &SharedState,
        soldiers: &[Soldier],
        pending_effects: &mut PendingEffects,
    ) -> Vec<Event> {
        let rules = &world.rules(self.team).command;
        let now = *world.now;
        let seconds = |step: ActionId| {
            world.rules(self.team).commander_verbs[step.index()]
                .traits
                .seconds
        };
        let is_over = |step| now.since(self.step_began) >= seconds(step);
        if let Some(step) = self.mind.step().filter(|&step| is_over(step)) {
            pending_effects.steps.push((Holder::Team(self.team), step));
            self.board.group_beliefs.finish_step(&mut self.mind, now);
            // The step's effects are applied later in the tick, and the next step must see them.
            if !world.rules(self.team).commander_extras.does[step.index()].is_empty() {
                return Vec::new();
            }
        }
        sensors.sense(self, world, soldiers);
        let (mut events, began) =
            think_with_events(&mut self.mind, rules, &self.board, self.team, world);
        if let Some(step) = self.mind.step().filter(|_| began) {
            self.step_began = now;
            if let Err(reason) = self.execute_step(step, world, soldiers) {
                events.push(Event::StepInvalid(step, reason.to_owned()));
                self.mind.fail_step(rules, now.seconds());
            }
        }
        events
    }

    fn execute_step(
        &mut self,
        step: ActionId,
        world: &SharedState,
        soldiers: &[Soldier],
    ) -> Result<(), &'static str> {
        let Some(handler) =
            world.rules(self.team).commander_verbs[step.index()].behaviour::<VerbHandler>()
        else {
            return Ok(());
        };
        let group_beliefs = &self.board.group_beliefs;
        let target = world
            .rules(self.team)
            .command
            .action(step)
            .target
            .and_then(|target| group_beliefs.target_position(target));
        let mut context = CommanderStep {
            senses: CommanderSenses::of(self, world, soldiers),
            target: target.unwrap_or(group_beliefs.at),
            campaign: self.board.memory.clone(),
            commands: Vec::new(),
        };
        handler(&mut context)?;
        let CommanderStep {
            campaign, commands, ..
        } = context;
        self.board.memory = campaign;
        self.outbox.extend(commands);
        Ok(())
    }
}
