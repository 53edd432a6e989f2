//! Mines, as a plugin: components, a gauge, a sensor, a verb, an order and a system. `level.ron`
//! makes a sapper of them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use ironwill_mind::Mistake;
use ironwill_sim::extend::*;
use ironwill_sim::{Aim, Cell, Stage, Tables, TeamId, Thing, UnitId};
use serde::{Deserialize, Serialize};

pub fn plugin(app: &mut App) {
    app.save_component::<Mine>("mine")
        .save_component::<MinesLaid>("mines_laid")
        .save_resource::<Blasts>("blasts");
    app.add_gauge("mines_laid", |senses, _| {
        senses
            .extensions
            .own::<MinesLaid>()
            .map_or(0.0, |laid| laid.0.into())
    });
    app.add_sensor("UnminedWaypoint", unmined_waypoint);
    app.add_verb("LayMine", lay_mine);
    app.add_order("mine", OrderRule::new(|request| Ok(request.a_cell_each())));
    app.add_to_stage(Stage::Resolve, detonate);
}

/// Cells within which an enemy sets a mine off.
const TRIPS_WITHIN: f32 = 0.7;

/// A mine in the ground. It is an entity of its own.
#[derive(Component, Serialize, Deserialize)]
pub struct Mine {
    at: Cell,
    team: TeamId,
    layer: UnitId,
    damage: f32,
}

/// How many mines a unit has laid.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct MinesLaid(pub u16);

/// How many mines have gone off.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Blasts(pub u32);

/// The first point of the unit's route on which its team has no mine.
fn unmined_waypoint(search: &mut Search, (): &()) -> Option<Aim> {
    let senses = search.senses;
    let is_mined = |cell| {
        senses
            .extensions
            .every::<Mine>()
            .any(|mine| mine.at == cell && mine.team == senses.unit.team)
    };
    senses
        .unit
        .route
        .iter()
        .find(|&&cell| !is_mined(cell))
        .map(|&cell| search.cell(cell))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayMine {
    seconds: f32,
    damage: f32,
}

impl Arguments for LayMine {
    type Written = Self;

    fn compile(written: Self, _: &Tables) -> Result<Self, Mistake> {
        if written.damage <= 0.0 {
            return Err(Mistake::new(
                "the mine would do no damage",
                "give damage a value above 0",
            ));
        }
        Ok(written)
    }
}

fn lay_mine(actor: &mut Actor, aim: &Aim, arguments: &LayMine) -> Progress {
    if let Some(on_the_way) = actor.approach(aim, 0.3) {
        return on_the_way;
    }
    if !actor.work_for(arguments.seconds) {
        return Progress::Going;
    }
    let mine = Mine {
        at: Cell::of(aim.place.centre),
        team: actor.unit.team,
        layer: actor.unit.id,
        damage: arguments.damage,
    };
    actor.attempt(move |world, sapper| {
        if world
            .query::<&Mine>()
            .iter(world)
            .any(|other| other.at == mine.at)
        {
            return Err("there is a mine there already");
        }
        world.spawn(mine);
        world
            .entity_mut(sapper)
            .entry::<MinesLaid>()
            .or_default()
            .get_mut()
            .0 += 1;
        Ok(())
    });
    Progress::Done
}

fn detonate(
    mines: Query<(Entity, &Mine)>,
    mut blasts: ResMut<Blasts>,
    mut harm: Harm,
    mut commands: Commands,
) {
    // The order of a query changes with a rewind, and here it could decide whose mine kills.
    for (entity, mine) in mines.iter().sort_by_key::<&Mine, _>(|mine| mine.at) {
        let victim = harm.units().find(|(unit, body)| {
            harm.level().are_enemies(unit.team, mine.team)
                && body.at.distance(mine.at.centre()) < TRIPS_WITHIN
        });
        if let Some(victim) = victim.map(|(unit, _)| unit.id) {
            harm.hurt(Thing::Unit(victim), mine.damage, Thing::Unit(mine.layer));
            blasts.0 += 1;
            commands.entity(entity).despawn();
        }
    }
}
