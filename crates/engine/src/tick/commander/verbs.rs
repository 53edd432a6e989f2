//! A commander's verbs. Each produces commands that a player could give too. `docs/commanders.md`
//! describes each.

use std::ops::Range;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, min_by_lazy_cost};
use ironwill_mind::{Mistake, in_range};
use ironwill_rules::{
    Arguments, BuildingKindId, CallTraits, KindId, Order, Registry, ResourceId, SECONDS, Tables,
    Tag, TaskKindId, UnitId, UpgradeId,
};

use super::senses::CommanderSenses;
use super::targets::FRONT;
use crate::state::{Command, CommanderMemory};

pub(super) fn plugin(app: &mut App) {
    add_commander_verb(app, "Train", train);
    add_commander_verb(app, "Place", place).needs_target = true;
    add_commander_verb(app, "Upgrade", upgrade);
    add_commander_verb(app, "Want", want);
    add_commander_verb(app, "Caution", caution);
    add_commander_verb(app, "Post", post).needs_target = true;
    add_commander_verb(app, "Recall", recall).needs_target = true;
    add_commander_verb(app, "Reinforce", reinforce);
    add_commander_verb(app, "Mobilise", mobilise);
    add_commander_verb(app, "Resign", resign);
    add_commander_verb(app, "Scout", scout).needs_target = true;
    add_commander_verb(app, "Task", post_task).needs_target = true;
    add_commander_verb(app, "CallOff", call_off);
    add_commander_verb(app, "Wait", |_, _: &Seconds| Ok(()));
    add_commander_verb(app, "Nothing", |_, (): &()| Ok(()));
}

/// Cells from the step's target within which a building site is searched for.
const SITE_RADIUS: i32 = 10;

/// What a verb's handler reads and writes while a commander executes a step.
pub(super) struct CommanderStep<'a> {
    pub senses: CommanderSenses<'a>,
    /// The place of the step's target, or else the middle of the army.
    pub target: Vec2,
    /// What the commander will remember after the step.
    pub campaign: CommanderMemory,
    pub commands: Vec<Command>,
}

/// A verb with its arguments bound. The error is the reason that the step fails.
pub(super) type VerbHandler =
    Box<dyn Fn(&mut CommanderStep) -> Result<(), &'static str> + Send + Sync>;

fn add_commander_verb<'a, A: Arguments>(
    app: &'a mut App,
    name: &'static str,
    handler: fn(&mut CommanderStep, &A) -> Result<(), &'static str>,
) -> &'a mut CallTraits {
    let bind =
        move |arguments: A| -> VerbHandler { Box::new(move |step| handler(step, &arguments)) };
    Registry::of(app).commander_verbs.add(name, bind)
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

fn train(step: &mut CommanderStep, &kind: &KindId) -> Result<(), &'static str> {
    let world = step.senses.world;
    let trainer = world.buildings.trainer(kind, &world.config, |_, building| {
        building.team == step.senses.id
    });
    let building = trainer.ok_or("nothing of its team's trains that")?;
    step.commands.push(Command::Train { building, kind });
    Ok(())
}

fn place(step: &mut CommanderStep, &kind: &BuildingKindId) -> Result<(), &'static str> {
    let at = site_near(step.target, kind, &step.senses)
        .ok_or("there is no clear and safe ground there")?;
    step.commands.push(Command::Place {
        team: step.senses.id,
        kind,
        at,
    });
    Ok(())
}

fn upgrade(step: &mut CommanderStep, &upgrade: &UpgradeId) -> Result<(), &'static str> {
    step.commands.push(Command::Upgrade {
        team: step.senses.id,
        upgrade,
    });
    Ok(())
}

fn want(step: &mut CommanderStep, &Want(resource, amount): &Want) -> Result<(), &'static str> {
    step.commands.push(Command::Want {
        team: step.senses.id,
        resource,
        amount,
    });
    Ok(())
}

fn caution(step: &mut CommanderStep, &Caution(caution): &Caution) -> Result<(), &'static str> {
    step.commands.push(Command::Caution {
        team: step.senses.id,
        caution,
    });
    Ok(())
}

fn post_task(step: &mut CommanderStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    step.commands.push(Command::PostTask {
        team: step.senses.id,
        kind,
        at: step.nearest_open_cell(step.target),
    });
    Ok(())
}

fn call_off(step: &mut CommanderStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    let team = step.senses.id;
    step.commands
        .extend(step.senses.tasks(kind).map(|task| Command::CallOff {
            team,
            task: task.id,
        }));
    Ok(())
}

fn post(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    step.post_army(step.nearest_open_cell(step.target))
}

fn reinforce(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    step.post_army(step.campaign.post.ok_or("the army has no post")?)
}

fn recall(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let at = step.nearest_open_cell(step.target);
    step.post_army(at)?;
    let units = step
        .senses
        .reserve()
        .map(|soldier| soldier.unit.id)
        .collect();
    step.commands.push(Command::Order {
        units,
        order: Order::Move(at.x, at.y),
        force: false,
    });
    Ok(())
}

/// Turns the workers into the army. This is for the end of a game, when nothing is left to train.
fn mobilise(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let rules = step.senses.rules;
    let workers = step
        .senses
        .soldiers
        .iter()
        .filter(|soldier| soldier.kind.worker);
    let units: Vec<UnitId> = workers.map(|worker| worker.unit.id).collect();
    for (tag, on) in [
        (Tag::Gathers, false),
        (Tag::Builds, false),
        (Tag::Flees, false),
        (Tag::Fights, true),
        (Tag::Patrols, true),
    ] {
        let goals = rules
            .tagged(tag)
            .iter()
            .take(if on { 1 } else { usize::MAX });
        step.commands.extend(goals.map(|&goal| Command::SetGoal {
            units: units.clone(),
            goal,
            on,
        }));
    }
    step.campaign.mobilised = true;
    Ok(())
}

/// Demolishes all the team's buildings, so that a game in which neither side has a unit left comes
/// to an end.
fn resign(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let CommanderSenses {
        world, id: team, ..
    } = step.senses;
    let level = &world.config;
    let is_own = |units: &Range<usize>| {
        level.units[units.clone()]
            .iter()
            .any(|unit| unit.team == team)
    };
    let mut waves = level.waves.iter().filter(|wave| wave.at >= *world.now);
    if waves.any(|wave| is_own(&wave.units))
        || level.triggers.iter().any(|trigger| is_own(&trigger.units))
    {
        return Err("the level may yet send it units");
    }
    let own = world
        .buildings
        .iter()
        .filter(|(_, building)| building.team == team && building.stands());
    step.commands
        .extend(own.map(|(building, _)| Command::Demolish { building }));
    Ok(())
}

fn scout(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let fastest = step
        .senses
        .army()
        .max_by_key(|soldier| FloatOrd(soldier.kind.speed * soldier.body.health));
    let scout = fastest.ok_or("it has no fighter to send")?.unit.id;
    let group_beliefs = &step.senses.board.group_beliefs;
    let front = step
        .senses
        .rules
        .command
        .vocabulary()
        .targets
        .get(FRONT)
        .and_then(|id| group_beliefs.target_position(id));
    let out = step.nearest_open_cell(step.target);
    let back = step.nearest_open_cell(front.unwrap_or(group_beliefs.at));
    step.campaign.scout = Some(scout);
    step.commands.push(Command::Order {
        units: vec![scout],
        order: Order::Move(out.x, out.y),
        force: false,
    });
    step.commands.push(Command::Queue {
        units: vec![scout],
        order: Order::Move(back.x, back.y),
        force: false,
    });
    Ok(())
}

impl CommanderStep<'_> {
    fn nearest_open_cell(&self, place: Vec2) -> Cell {
        let CommanderSenses { world, ground, .. } = self.senses;
        ground.nearest_reachable_on_terrain(world.map(), Cell::of(self.senses.origin()), place)
    }

    /// Gives the reserve a place to guard rather than an order, so that the fighters form squads
    /// and use tactics.
    fn post_army(&mut self, at: Cell) -> Result<(), &'static str> {
        self.campaign.post = Some(at);
        let elsewhere = self
            .senses
            .reserve()
            .filter(|soldier| *soldier.unit.route != [at]);
        self.commands.push(Command::Route {
            units: elsewhere.map(|soldier| soldier.unit.id).collect(),
            route: vec![at],
        });
        Ok(())
    }
}

/// The nearest place for a site that builders can reach and no known enemy can fire on. The site
/// must have a way around it, so that it walls nobody in.
fn site_near(target: Vec2, kind: BuildingKindId, senses: &CommanderSenses) -> Option<Cell> {
    let CommanderSenses { world, ground, .. } = *senses;
    let size = senses.rules.building(kind).size;
    let home = senses
        .bases()
        .next()
        .map_or(senses.origin(), |base| ground.nearest_standable(base));
    let start = ground
        .nearest_reachable(
            Cell::of(home),
            world.map().clamp(ground.tie_break.cell(target)),
        )
        .centre();
    let is_suitable = |site: Footprint| {
        site.cells(1)
            .all(|cell| ground.is_open(cell) && !world.pickups.any_at(cell, &senses.team.knowledge))
            && !senses.is_under_fire(site.centre)
    };
    let corners = Footprint::point(target).cells(SITE_RADIUS + i32::from(size));
    let sites = corners.map(|corner| (corner, Footprint::square(corner, size)));
    let near =
        sites.filter(|(_, site)| (site.centre - target).abs().max_element() <= SITE_RADIUS as f32);
    let with_costs = near.map(|(corner, site)| {
        (
            ground.tie_break.distance(target, site.centre),
            (corner, site),
        )
    });
    let detour = |&(_, site): &(Cell, Footprint)| {
        if is_suitable(site) {
            ground.detour(world.map(), start, site)
        } else {
            None
        }
    };
    min_by_lazy_cost(with_costs, detour).map(|(_, (corner, _))| corner)
}
