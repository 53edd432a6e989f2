//! Sense: each unit in its turn reads the world near it, and writes what it finds on its blackboard.

mod find;
mod gauges;
mod hearing;
mod memory;
mod scenery;
mod sight;
mod sighting;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use ironwill_mind::Id;

pub(crate) use self::sighting::sighting;
use crate::rules::Weapon;
use crate::state::{Brain, Dead, Surroundings};
use crate::{
    Arms, Blackboard, Body, Cell, Contact, DepositId, Footprint, Kind, Knowledge, Level, PickupId, Team, Thing, Tick,
    Unit,
};

/// Something that a unit has found out, on its way to the team.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Finding {
    Sighting(Contact),
    /// The enemy is not where it was seen at this tick.
    Gone(Thing, Tick),
    Deposit(DepositId, bool),
    Pickup(PickupId, bool),
    Ground(Cell),
}

/// Empty between ticks.
#[derive(Component, Default)]
pub(crate) struct Findings(pub Vec<Finding>);

/// A unit that is sensing.
struct Observer<'a> {
    world: &'a Surroundings<'a>,
    now: Tick,
    unit: &'a Unit,
    kind: &'a Kind,
    body: &'a Body,
    arms: &'a Arms,
    team: &'a Team,
    /// Cells.
    sight: f32,
}

impl Observer<'_> {
    #[inline]
    fn has_in_cone(&self, point: Vec2) -> bool {
        is_in_cone(self.body, self.kind, self.sight, point)
    }

    fn sees(&self, point: Vec2) -> bool {
        self.has_in_cone(point) && self.world.map().has_line_of_sight(self.body.at, point)
    }

    fn sees_part_of(&self, place: Footprint) -> bool {
        self.sees(place.nearest(self.body.at).lerp(place.centre, 0.1))
    }

    fn knowledge(&self) -> &Knowledge {
        &self.team.knowledge
    }

    fn weapon(&self) -> Option<&Weapon> {
        self.arms.weapon(self.kind, self.world.rules())
    }

    fn can_reach(&self, place: Footprint) -> bool {
        self.world.ground.can_reach(self.body.at, place)
    }
}

#[inline]
pub(crate) fn is_in_cone(body: &Body, kind: &Kind, sight: f32, point: Vec2) -> bool {
    let offset = point - body.at;
    let squared = offset.length_squared();
    squared <= sight * sight && (squared < 0.3 || offset.dot(body.facing) >= kind.cone_cosine * squared.sqrt())
}

/// How far a unit sees from where it stands.
pub(crate) fn sight_range(level: &Level, kind: &Kind, at: Vec2) -> f32 {
    kind.sight * if level.map.is_lookout(at) { level.rules.tuning.lookout_factor } else { 1.0 }
}

pub(crate) fn sense(
    world: Surroundings,
    mut units: Query<(&Unit, &Body, &Arms, &Brain, &mut Blackboard, &mut Findings), Without<Dead>>,
) {
    let (now, rules) = (*world.now, world.rules());
    // In a large game neighbours take their turn together, since they read the same memory.
    let run = (world.setting.units.len() / 200).clamp(1, 50);
    world.census.for_each(&mut units, |(unit, body, arms, mind, board, findings)| {
        let kind = rules.kind(unit.kind);
        let clock = now.0.wrapping_add((unit.id.index() / run) as u32);
        let in_turn = clock.is_multiple_of(kind.think_every);
        if !in_turn && !board.woken && board.alarm != Some(now) {
            return;
        }
        let (board, findings) = (board.into_inner(), &mut findings.into_inner().0);
        let sight = sight_range(&world.setting, kind, body.at);
        let observer = Observer { world: &world, now, unit, kind, body, arms, team: &world.teams[unit.team], sight };
        // A new order or suggestion calls for new targets, but for no new look around.
        let looks = in_turn || board.step_end.is_some() || board.pain.is_some() || mind.0.goal().is_none();
        (board.at, board.sensed, board.woken, board.alarm) = (body.at, now, false, None);
        if looks {
            sight::see_enemies(&observer, board, findings);
            hearing::feel_pain(&observer, board, findings);
            memory::revise(&observer, board, findings);
            memory::listen_to_team(&observer, board);
            hearing::hear_shots(&observer, board);
            scenery::see_fixtures(&observer, board, findings);
        }
        memory::end_finished_order(&observer, board, findings);
        memory::begin_queued_order(&observer, board);
        memory::move_anchor(&observer, board);
        board.suggestion = board.agency.as_ref().and_then(|agency| agency.suggestion).or(board.suggestion);
        gauges::read(&observer, board);
        find::targets(&observer, &mind.0, board, findings);
        if in_turn && (clock / kind.think_every).is_multiple_of(2) {
            scenery::see_ground(&observer, findings);
        }
        board.load = body.load;
    });
}
