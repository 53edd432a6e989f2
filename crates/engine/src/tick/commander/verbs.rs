//! A commander's verbs. Each produces commands that a player could give too.

use std::ops::Range;

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, min_by_lazy_cost};
use ironwill_rules::{Arguments, BuildingKindId, CallTraits, MindKind, Order, Tag, UnitId};

use super::senses::CommanderSenses;
use super::targets::FRONT;
use crate::state::{Command, CommanderMemory};
use crate::tick::commander::targets::place_of;
use crate::tick::group::{GroupStep, add_group_verb_with};

pub(super) fn plugin(app: &mut App) {
    add(app, "Place", place)
        .about(
            "Marks out a site for the kind of building that it is given, on clear ground near the \
             target and out of reach of the enemies that the commander remembers.",
        )
        .needs_target = true;
    add(app, "Post", post)
        .about(
            "Has the army, which is every fighter but the scout, guard the target. Those who are \
             on a task stay on it.",
        )
        .needs_target = true;
    add(app, "Recall", recall)
        .about(
            "Orders the army to move to the target rather than fight, and to guard it from then \
             on. Those who are on a task stay on it.",
        )
        .needs_target = true;
    add(app, "Reinforce", reinforce).about("Sends new fighters to the army's post.");
    add(app, "Mobilise", mobilise).about(
        "Takes the workers off work for good, gives them the goals to fight and to patrol, \
         and counts them as part of the army.",
    );
    add(app, "Resign", resign).about(
        "Pulls down all the team's buildings. It fails if the level has a wave to come for the \
         team, or a trigger with units for it.",
    );
    add(app, "Scout", scout)
        .about(
            "Sends the fighter with the most speed times health to the target, and then to the \
             front. It fails if the team has lost somebody on every way there.",
        )
        .reads(&[FRONT])
        .needs_target = true;
}

/// Cells from the step's target within which a building site is searched for.
const SITE_RADIUS: i32 = 10;

/// A step of a commander, with its senses.
pub(super) struct CommanderStep<'a, 'b> {
    pub senses: CommanderSenses<'a>,
    pub step: &'b mut GroupStep<'a>,
}

impl<'a> std::ops::Deref for CommanderStep<'a, '_> {
    type Target = GroupStep<'a>;

    fn deref(&self) -> &GroupStep<'a> {
        self.step
    }
}

pub(super) fn add<'a, A: Arguments>(
    app: &'a mut App,
    name: &'static str,
    handler: fn(&mut CommanderStep, &A) -> Result<(), &'static str>,
) -> &'a mut CallTraits {
    add_group_verb_with(app, MindKind::Commander, name, move |step, arguments| {
        let senses = CommanderSenses::of(step.group).ok_or("it is no commander")?;
        handler(&mut CommanderStep { senses, step }, arguments)
    })
}

fn place(step: &mut CommanderStep, &kind: &BuildingKindId) -> Result<(), &'static str> {
    let at = site_near(step.target, kind, &step.senses)
        .ok_or("there is no clear and safe ground there")?;
    step.step.commands.push(Command::Place {
        team: step.senses.id,
        kind,
        at,
    });
    Ok(())
}

fn post(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    step.post_army(step.nearest_open_cell(step.target))
}

fn reinforce(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    step.post_army(step.senses.memory.post.ok_or("the army has no post")?)
}

fn recall(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let at = step.nearest_open_cell(step.target);
    step.post_army(at)?;
    let units = step
        .senses
        .reserve()
        .map(|soldier| soldier.unit.id)
        .collect();
    step.step.commands.push(Command::Order {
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
        step.step
            .commands
            .extend(goals.map(|&goal| Command::SetGoal {
                units: units.clone(),
                goal,
                on,
            }));
    }
    step.memory().mobilised = true;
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
    step.step
        .commands
        .extend(own.map(|(building, _)| Command::Demolish { building }));
    Ok(())
}

fn scout(step: &mut CommanderStep, (): &()) -> Result<(), &'static str> {
    let CommanderSenses {
        world, id, origin, ..
    } = step.senses;
    if !world.has_safe_way(id, origin, step.target) {
        return Err("the team has lost somebody on every way there");
    }
    let fastest = step
        .senses
        .army()
        .filter(|soldier| {
            !step
                .senses
                .rules
                .any_tagged(soldier.board.goals(), Tag::Gathers)
        })
        .max_by_key(|soldier| FloatOrd(soldier.kind.speed * soldier.body.health));
    let scout = fastest.ok_or("it has no fighter to send")?.unit.id;
    let front = place_of(FRONT, step.group, step.board);
    let out = step.nearest_open_cell(step.target);
    let back = step.nearest_open_cell(front.unwrap_or(step.group.at));
    step.memory().scout = Some(scout);
    step.step.commands.push(Command::Order {
        units: vec![scout],
        order: Order::Move(out.x, out.y),
        force: false,
    });
    step.step.commands.push(Command::Queue {
        units: vec![scout],
        order: Order::Move(back.x, back.y),
        force: false,
    });
    Ok(())
}

impl CommanderStep<'_, '_> {
    pub fn memory(&mut self) -> &mut CommanderMemory {
        self.step
            .memory
            .get_or_insert_with(|| self.senses.memory.clone())
    }

    /// Gives the reserve a place to guard rather than an order, so that the fighters form squads
    /// and use tactics.
    fn post_army(&mut self, at: Cell) -> Result<(), &'static str> {
        self.memory().post = Some(at);
        let elsewhere = self
            .senses
            .reserve()
            .filter(|soldier| *soldier.unit.route != [at]);
        self.step.commands.push(Command::Route {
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
        .map_or(senses.origin, |base| ground.nearest_standable(base));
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
