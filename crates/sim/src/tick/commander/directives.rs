//! A commander's verbs. Each ends in commands that a player could give too. `docs/commanders.md` describes each.

use std::ops::Range;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_mind::Mistake;

use super::survey::CommanderSenses;
use super::targets::FRONT;
use crate::ids::{BuildingKindId, KindId, ResourceId, TaskKindId, UnitId, UpgradeId};
use crate::map::cheapest_with;
use crate::map::{Cell, Footprint};
use crate::rules::Tag;
use crate::rules::{Arguments, Order, Registry, SECONDS, Tables, Traits};
use crate::state::{Campaign, Command};
use crate::text::in_range;

pub(super) fn plugin(app: &mut App) {
    add_directive(app, "Train", train);
    add_directive(app, "Place", place).needs_target = true;
    add_directive(app, "Upgrade", upgrade);
    add_directive(app, "Want", want);
    add_directive(app, "Caution", caution);
    add_directive(app, "Post", |turn, (): &()| turn.post_army(turn.open_near(turn.target))).needs_target = true;
    add_directive(app, "Recall", recall).needs_target = true;
    add_directive(app, "Reinforce", reinforce);
    add_directive(app, "Mobilise", mobilise);
    add_directive(app, "Resign", resign);
    add_directive(app, "Scout", scout).needs_target = true;
    add_directive(app, "Task", post_task).needs_target = true;
    add_directive(app, "CallOff", call_off);
    add_directive(app, "Wait", |_, _: &Seconds| Ok(()));
    add_directive(app, "Nothing", |_, (): &()| Ok(()));
}

/// Cells from its target within which a site is looked for.
const SITE_WITHIN: i32 = 10;

/// A commander that is carrying out a step.
pub(super) struct CommanderStep<'a> {
    pub survey: CommanderSenses<'a>,
    /// The place of the step's target, or else the middle of the army.
    pub target: Vec2,
    /// What it will remember after the step.
    pub campaign: Campaign,
    pub commands: Vec<Command>,
}

pub(super) type Direct = Box<dyn Fn(&mut CommanderStep) -> Result<(), &'static str> + Send + Sync>;

fn add_directive<'a, A: Arguments>(
    app: &'a mut App,
    name: &'static str,
    direct: fn(&mut CommanderStep, &A) -> Result<(), &'static str>,
) -> &'a mut Traits {
    let bind = move |arguments: A| -> Direct { Box::new(move |turn| direct(turn, &arguments)) };
    Registry::of(app).directives.add(name, bind)
}

/// The step's own length is read from the rules, as [`Directive::Wait`](crate::Directive::Wait).
struct Seconds;

impl Arguments for Seconds {
    type Written = (f32,);

    fn compile((seconds,): (f32,), _: &Tables) -> Result<Self, Mistake> {
        in_range(seconds, SECONDS).map(|_| Self)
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

fn train(turn: &mut CommanderStep, &kind: &KindId) -> Result<(), &'static str> {
    let world = turn.survey.world;
    let trainer = world.buildings.trainer(kind, &world.setting, |_, building| building.team == turn.survey.id);
    let building = trainer.ok_or("nothing of its team's trains that")?;
    turn.commands.push(Command::Train { building, kind });
    Ok(())
}

fn place(turn: &mut CommanderStep, &kind: &BuildingKindId) -> Result<(), &'static str> {
    let at = site_near(turn.target, kind, &turn.survey).ok_or("there is no clear and safe ground there")?;
    turn.commands.push(Command::Place { team: turn.survey.id, kind, at });
    Ok(())
}

fn upgrade(turn: &mut CommanderStep, &upgrade: &UpgradeId) -> Result<(), &'static str> {
    turn.commands.push(Command::Upgrade { team: turn.survey.id, upgrade });
    Ok(())
}

fn want(turn: &mut CommanderStep, &Want(resource, amount): &Want) -> Result<(), &'static str> {
    turn.commands.push(Command::Want { team: turn.survey.id, resource, amount });
    Ok(())
}

fn caution(turn: &mut CommanderStep, &Caution(caution): &Caution) -> Result<(), &'static str> {
    turn.commands.push(Command::Caution { team: turn.survey.id, caution });
    Ok(())
}

fn post_task(turn: &mut CommanderStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    turn.commands.push(Command::PostTask { team: turn.survey.id, kind, at: turn.open_near(turn.target) });
    Ok(())
}

fn call_off(turn: &mut CommanderStep, &kind: &TaskKindId) -> Result<(), &'static str> {
    let team = turn.survey.id;
    turn.commands.extend(turn.survey.tasks(kind).map(|task| Command::CallOff { team, task: task.id }));
    Ok(())
}

fn reinforce(turn: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    turn.post_army(turn.campaign.post.ok_or("the army has no post")?)
}

fn recall(turn: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let at = turn.open_near(turn.target);
    turn.post_army(at)?;
    let units = turn.survey.reserve().map(|soldier| soldier.unit.id).collect();
    turn.commands.push(Command::Order { units, order: Order::Move(at.x, at.y), force: false });
    Ok(())
}

/// For the end of a game, when nothing is left to train: the workers leave their work, and are the army.
fn mobilise(turn: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let rules = turn.survey.rules;
    let workers = turn.survey.soldiers.iter().filter(|soldier| soldier.kind.worker);
    let units: Vec<UnitId> = workers.map(|worker| worker.unit.id).collect();
    for (tag, on) in
        [(Tag::Gathers, false), (Tag::Builds, false), (Tag::Flees, false), (Tag::Fights, true), (Tag::Patrols, true)]
    {
        let goals = rules.tagged(tag).iter().take(if on { 1 } else { usize::MAX });
        turn.commands.extend(goals.map(|&goal| Command::SetGoal { units: units.clone(), goal, on }));
    }
    turn.campaign.mobilised = true;
    Ok(())
}

/// Pulls down all that the team has built, so that a game in which neither side has a unit left comes to an end.
fn resign(turn: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let CommanderSenses { world, id: team, .. } = turn.survey;
    let level = &world.setting;
    let is_own = |units: &Range<usize>| level.units[units.clone()].iter().any(|unit| unit.team == team);
    let mut waves = level.waves.iter().filter(|wave| wave.at >= *world.now);
    if waves.any(|wave| is_own(&wave.units)) || level.triggers.iter().any(|trigger| is_own(&trigger.units)) {
        return Err("the level may yet send it units");
    }
    let own = world.buildings.iter().filter(|(_, building)| building.team == team && building.stands());
    turn.commands.extend(own.map(|(building, _)| Command::Demolish { building }));
    Ok(())
}

fn scout(turn: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let fastest = turn.survey.army().max_by_key(|soldier| FloatOrd(soldier.kind.speed * soldier.body.health));
    let scout = fastest.ok_or("it has no fighter to send")?.unit.id;
    let overview = &turn.survey.board.overview;
    let front = turn.survey.rules.command.vocabulary().targets.get(FRONT).and_then(|id| overview.mark(id));
    let out = turn.open_near(turn.target);
    let back = turn.open_near(front.unwrap_or(overview.at));
    turn.campaign.scout = Some(scout);
    turn.commands.push(Command::Order { units: vec![scout], order: Order::Move(out.x, out.y), force: false });
    turn.commands.push(Command::Queue { units: vec![scout], order: Order::Move(back.x, back.y), force: false });
    Ok(())
}

impl CommanderStep<'_> {
    fn open_near(&self, place: Vec2) -> Cell {
        let CommanderSenses { world, ground, .. } = self.survey;
        ground.nearest_in_reach(world.map(), Cell::of(self.survey.foot()), place)
    }

    /// A place to guard, rather than an order, so that the fighters form squads and those do the thinking.
    fn post_army(&mut self, at: Cell) -> Result<(), &'static str> {
        self.campaign.post = Some(at);
        let elsewhere = self.survey.reserve().filter(|soldier| *soldier.unit.route != [at]);
        self.commands
            .push(Command::Route { units: elsewhere.map(|soldier| soldier.unit.id).collect(), route: vec![at] });
        Ok(())
    }
}

/// The nearest place for a site that builders can get to, that no known enemy can fire on, and that has a way round
/// it, so that it walls nobody in.
fn site_near(target: Vec2, kind: BuildingKindId, survey: &CommanderSenses) -> Option<Cell> {
    let CommanderSenses { world, ground, .. } = *survey;
    let size = survey.rules.building(kind).size;
    let home = survey.bases().next().map_or(survey.foot(), |base| ground.footing(base));
    let start = ground.nearest_reachable(Cell::of(home), world.map().clamp(ground.lean.cell(target))).centre();
    let suits = |site: Footprint| {
        site.cells(1).all(|cell| ground.is_open(cell) && !world.pickups.lies_on(cell, Some(&survey.team.knowledge)))
            && !survey.is_under_fire(site.centre)
    };
    let corners = Footprint::point(target).cells(SITE_WITHIN + i32::from(size));
    let sites = corners.map(|corner| (corner, Footprint::square(corner, size)));
    let near = sites.filter(|(_, site)| (site.centre - target).abs().max_element() <= SITE_WITHIN as f32);
    let priced = near.map(|(corner, site)| (ground.lean.distance(target, site.centre), (corner, site)));
    let detour =
        |&(_, site): &(Cell, Footprint)| if suits(site) { ground.detour(world.map(), start, site) } else { None };
    cheapest_with(priced, detour).map(|(_, (corner, _))| corner)
}
