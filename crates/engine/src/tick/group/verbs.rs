//! The verbs that commanders and buildings share, and how verbs are registered for them. Each
//! produces commands that a player could give too.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::Cell;
use ironwill_mind::{Mistake, in_range};
use ironwill_rules::{
    Arguments, CallTraits, Holder, KindId, MindKind, Minds, Registry, ResourceId, SECONDS, Tables,
    TaskKindId, UpgradeId,
};

use crate::state::{Aim, Blackboard, Command, CommanderMemory, Group};

pub(super) fn plugin(app: &mut App) {
    let minds = Minds::COMMANDERS | Minds::BUILDINGS;
    app.add_group_verb(
        minds,
        "Train",
        "Pays for one unit of the kind that it is given. A commander trains it at the building \
         with the shortest queue, and a building trains it itself.",
        train,
    )
    .add_group_verb(
        minds,
        "Upgrade",
        "Pays for the upgrade whose name it is given.",
        |step, &upgrade: &UpgradeId| {
            step.command(Command::Upgrade {
                team: step.group.team_id(),
                upgrade,
            })
        },
    )
    .add_group_verb(
        minds,
        "Want",
        "Sets how much of a resource the team wants. It is given the resource and then the \
         amount.",
        |step, &Want(resource, amount)| {
            step.command(Command::Want {
                team: step.group.team_id(),
                resource,
                amount,
            })
        },
    )
    .add_group_verb(
        minds,
        "Caution",
        "Sets the team's caution to the number that it is given, from 0 to 1.",
        |step, &Caution(caution)| {
            step.command(Command::Caution {
                team: step.group.team_id(),
                caution,
            })
        },
    )
    .add_group_verb(
        minds,
        "CallOff",
        "Ends all the team's tasks of the kind that it is given.",
        call_off,
    )
    .add_group_verb(
        minds,
        "Wait",
        "Waits for the number of seconds that it is given, or until the step's effects hold.",
        |_, _: &Seconds| Ok(()),
    )
    .add_group_verb(
        minds,
        "Nothing",
        "Does nothing, and ends at once.",
        |_, (): &()| Ok(()),
    );
    for kind in minds.kinds() {
        add_group_verb_with(app, kind, "Task", post_task)
            .about("Posts a task of the kind that it is given, at the target.")
            .needs_target = true;
    }
}

/// What a verb reads and writes while a commander or a building carries out a step.
pub struct GroupStep<'a> {
    /// Who carries out the step.
    pub group: &'a Group<'a>,
    /// What it knows.
    pub board: &'a Blackboard,
    /// The place of the step's target, or else the middle of the group.
    pub target: Vec2,
    pub(in crate::tick) commands: Vec<Command>,
    /// What a commander will remember after the step, if that changes.
    pub(in crate::tick) memory: Option<CommanderMemory>,
}

impl<'a> GroupStep<'a> {
    pub(super) fn new(group: &'a Group<'a>, board: &'a Blackboard, aim: Option<&Aim>) -> Self {
        Self {
            target: aim.map_or(group.at, |aim| aim.place.centre),
            commands: Vec::new(),
            memory: None,
            group,
            board,
        }
    }

    /// Gives a command, which is carried out in the next tick. The result is always `Ok`, so a verb
    /// can end with it.
    pub fn command(&mut self, command: Command) -> Result<(), &'static str> {
        self.commands.push(command);
        Ok(())
    }

    pub(in crate::tick) fn nearest_open_cell(&self, place: Vec2) -> Cell {
        let Group { world, origin, .. } = self.group;
        world
            .ground(self.group.team_id())
            .nearest_reachable_on_terrain(world.map(), Cell::of(*origin), place)
    }
}

/// A verb with its arguments bound. The error is the reason that the step fails.
pub(super) type VerbHandler = Box<dyn Fn(&mut GroupStep) -> Result<(), &'static str> + Send + Sync>;

/// Registers what commanders and buildings can do. A squad's verbs are tactics, which rules write.
pub trait AddGroupVerb {
    /// Adds a verb, which rules name with its [`Arguments`]. It runs once, as its step begins. Its
    /// error is the reason that the step fails. `about` says what it does, in a sentence.
    fn add_group_verb<A: Arguments>(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        handler: fn(&mut GroupStep, &A) -> Result<(), &'static str>,
    ) -> &mut Self;
}

impl AddGroupVerb for App {
    fn add_group_verb<A: Arguments>(
        &mut self,
        minds: Minds,
        name: &'static str,
        about: &'static str,
        handler: fn(&mut GroupStep, &A) -> Result<(), &'static str>,
    ) -> &mut Self {
        for kind in minds
            .kinds()
            .filter(|kind| matches!(kind, MindKind::Commander | MindKind::Building))
        {
            add_group_verb_with(self, kind, name, handler).about(about);
        }
        self
    }
}

pub(in crate::tick) fn add_group_verb_with<'a, A: Arguments>(
    app: &'a mut App,
    kind: MindKind,
    name: &'static str,
    handler: impl Fn(&mut GroupStep, &A) -> Result<(), &'static str> + Copy + Send + Sync + 'static,
) -> &'a mut CallTraits {
    let bind =
        move |arguments: A| -> VerbHandler { Box::new(move |step| handler(step, &arguments)) };
    Registry::of(app).minds[kind].verbs.add(name, bind)
}

/// The length of the step.
struct Seconds(f32);

impl Arguments for Seconds {
    type Written = (f32,);

    fn compile((seconds,): (f32,), _: &Tables) -> Result<Self, Mistake> {
        in_range(seconds, SECONDS).map(Self)
    }

    fn declare(&self, traits: &mut CallTraits) {
        traits.seconds = self.0;
    }
}

struct Want(ResourceId, u32);

impl Arguments for Want {
    type Written = (String, u32);

    fn compile((resource, amount): (String, u32), names: &Tables) -> Result<Self, Mistake> {
        Ok(Self(names.resources.find(&resource)?, amount))
    }
}

struct Caution(f32);

impl Arguments for Caution {
    type Written = (f32,);

    fn compile((caution,): (f32,), _: &Tables) -> Result<Self, Mistake> {
        in_range(caution, 0.0..=1.0).map(Self)
    }
}

fn train(step: &mut GroupStep, &kind: &KindId) -> Result<(), &'static str> {
    let group = step.group;
    let trainer = group
        .world
        .buildings
        .trainer(kind, group.level(), |id, building| {
            [Holder::Team(building.team), id.into()].contains(&group.holder())
        });
    let why_not = if group.building().is_some() {
        "it does not train that"
    } else {
        "nothing of its team's trains that"
    };
    step.command(Command::Train {
        building: trainer.ok_or(why_not)?,
        kind,
    })
}

fn post_task(step: &mut GroupStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    step.command(Command::PostTask {
        team: step.group.team_id(),
        kind,
        at: step.nearest_open_cell(step.target),
    })
}

fn call_off(step: &mut GroupStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    let team = step.group.team_id();
    let tasks = step
        .group
        .team
        .tasks()
        .iter()
        .filter(|task| task.kind == kind);
    step.commands.extend(tasks.map(|task| Command::CallOff {
        team,
        task: task.id,
    }));
    Ok(())
}
