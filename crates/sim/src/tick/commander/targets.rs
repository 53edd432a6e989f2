//! The places that a commander knows. `docs/commanders.md` describes each.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};

use super::survey::{AddToSurvey, CommanderSenses, NEAR};
use crate::level::Deposit;
use crate::map::{Cell, Footprint, Hazards, PathRequest, middle_of};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_target("home", |_, bearings| Some(bearings.home))
        .add_commander_target("lot", lot)
        .add_commander_target(FRONT, front)
        .add_commander_target("intruder", |survey, bearings| {
            survey.nearest(survey.intruders().filter_map(|contact| survey.stand_against(contact.place)), bearings.home)
        })
        .add_commander_target("enemy_base", |_, bearings| bearings.enemy_base)
        .add_commander_target("unexplored", |survey, bearings| survey.unexplored(bearings.home))
        .add_commander_target("expansion", expansion);
}

pub(super) const FRONT: &str = "front";
/// Cells from a base to where its army stands, and to where its houses do.
const TO_FRONT: f32 = 8.0;
const TO_LOT: f32 = 4.0;

/// The places from which the others are found.
pub(super) struct Bearings {
    pub home: Vec2,
    /// The middle of its army.
    pub army: Vec2,
    pub enemy_base: Option<Vec2>,
    /// The enemy's base, or where that is likely to be.
    pub danger: Vec2,
}

impl Bearings {
    /// `None` if nothing is left of the team.
    pub fn take(survey: &CommanderSenses) -> Option<Self> {
        let any_building = survey.buildings().next().map(|building| building.footprint.centre);
        let any_unit = survey.soldiers.first().map(|soldier| soldier.body.at);
        let home = survey.bases().next().or(any_building).or(any_unit)?;
        let has_army = survey.army().next().is_some();
        let army = if has_army { middle_of(survey.army().map(|soldier| soldier.body.at)) } else { home };
        let enemy_base =
            survey.nearest(survey.enemy_buildings().filter_map(|place| survey.stand_against(place)), survey.foot());
        Some(Self { home, army, enemy_base, danger: enemy_base.unwrap_or(survey.world.map().size() - 1.0 - home) })
    }
}

fn lot(_: &CommanderSenses, &Bearings { home, danger, .. }: &Bearings) -> Option<Vec2> {
    Some(home + (home - danger).normalize_or_zero() * TO_LOT)
}

fn front(survey: &CommanderSenses, bearings: &Bearings) -> Option<Vec2> {
    let outpost = survey.nearest(survey.bases(), bearings.danger).unwrap_or(bearings.home);
    Some(survey.along_the_way(outpost, bearings.danger, TO_FRONT))
}

fn expansion(survey: &CommanderSenses, bearings: &Bearings) -> Option<Vec2> {
    let unclaimed = survey.unclaimed_deposits(bearings);
    let first = survey.nearest(unclaimed.iter().map(|deposit| deposit.at.centre()), bearings.home)?;
    Some(survey.middle_of_cluster(first, &unclaimed))
}

impl CommanderSenses<'_> {
    /// Those that it wants, and that lie far from its bases and from the enemy's.
    pub(super) fn unclaimed_deposits(&self, bearings: &Bearings) -> Vec<&Deposit> {
        let is_unclaimed = |at: Vec2| {
            self.enemy_buildings().all(|enemy| enemy.centre.distance(at) > 1.5 * NEAR)
                && at.distance(bearings.home) < at.distance(bearings.danger) + NEAR
                && !self.is_near_a_base(at)
                && !self.is_under_fire(at)
                && self.ground.can_reach(self.ground.footing(bearings.home), Footprint { centre: at, half: 0.5 })
        };
        self.wanted_deposits().filter(|deposit| is_unclaimed(deposit.at.centre())).collect()
    }

    /// That of the `deposits` which lie by the one at `first`.
    pub(super) fn middle_of_cluster(&self, first: Vec2, deposits: &[&Deposit]) -> Vec2 {
        let is_by_it = |at: &Vec2| {
            at.distance(first) < NEAR / 2.0 && self.walk(first, *at).is_some_and(|walk| walk < NEAR) || *at == first
        };
        let cluster = Vec::from_iter(deposits.iter().map(|deposit| deposit.at.centre()).filter(is_by_it));
        cluster.iter().sum::<Vec2>() / cluster.len() as f32
    }

    pub(super) fn is_near_a_base(&self, place: Vec2) -> bool {
        // A walk is a little longer than the line even over open ground, as it starts and ends beside things.
        self.bases()
            .any(|base| base.distance(place) <= NEAR && self.walk(base, place).is_some_and(|walk| walk <= 1.5 * NEAR))
    }

    pub(super) fn enemy_buildings(&self) -> impl Iterator<Item = Footprint> {
        let buildings =
            self.team.knowledge.contacts().iter().filter(|contact| contact.thing.unit().is_none() && !contact.barrier);
        buildings.map(|contact| contact.place)
    }

    /// The place so many cells along the walk from one to another.
    fn along_the_way(&self, from: Vec2, to: Vec2, mut cells: f32) -> Vec2 {
        let ground = self.ground;
        let map = self.world.map();
        let mut at = ground.push_out(from, 0.4);
        let request = PathRequest { from: at, goal: Footprint::point(to), radius: 0.4, hazards: Hazards::none(map) };
        for corner in ground.path(&request).into_iter().rev() {
            let next = at.move_towards(corner, cells.max(0.0));
            cells -= at.distance(corner);
            at = next;
        }
        at
    }

    /// Where an enemy would most likely be: at the furthest deposit that nobody has looked at,
    /// or else by turns on unseen ground and at the deposit that was seen longest ago.
    fn unexplored(&self, home: Vec2) -> Option<Vec2> {
        let knowledge = &self.team.knowledge;
        let ground = self.ground;
        let known = self
            .world
            .deposits
            .iter()
            .filter(|(id, deposit)| knowledge.deposit(*id).is_some() && self.can_get_to(deposit.footprint()));
        let unvisited = known.clone().map(|(_, deposit)| deposit.at).filter(|&at| knowledge.is_unseen(at));
        let furthest = unvisited.max_by_key(|at| FloatOrd(ground.lean.distance(home, at.centre())));
        let start = Cell::of(self.foot());
        let bare = self.world.map().bare_ground();
        // Moving on with the clock keeps it from staring at one corner that nobody gets to see.
        let turn = self.world.now.0 / 900;
        let (x, y) = ground.lean.turn([(1, 1), (-1, 1), (-1, -1), (1, -1)][turn as usize % 4]);
        let corner = self.world.map().clamp(Cell::new(x * self.world.map().width(), y * self.world.map().height()));
        let unseen = || ground.nearest(corner, |cell| knowledge.is_unseen(cell) && bare.connects(start, cell));
        let stalest = || {
            known
                .min_by_key(|(id, deposit)| {
                    (knowledge.deposit(*id), FloatOrd(-ground.lean.distance(home, deposit.at.centre())))
                })
                .map(|(_, deposit)| deposit.at)
        };
        furthest.or_else(|| if turn % 3 == 2 { stalest() } else { unseen().or_else(stalest) }).map(Cell::centre)
    }
}
