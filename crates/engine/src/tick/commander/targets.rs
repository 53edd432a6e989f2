//! A commander's targets. `docs/commanders.md` describes each.

use bevy_app::App;
use bevy_math::{FloatOrd, Vec2};
use ironwill_level::Deposit;
use ironwill_map::{Cell, Footprint, Hazards, PathRequest, median_position};
use ironwill_rules::DepositId;

use super::senses::{AddCommanderSensor, CommanderSenses, NEAR_RADIUS};

pub(super) fn plugin(app: &mut App) {
    app.add_commander_target("home", |_, key_places| Some(key_places.home))
        .add_commander_target("lot", lot)
        .add_commander_target(FRONT, front)
        .add_commander_target("intruder", |senses, key_places| {
            senses.nearest(
                senses
                    .intruders()
                    .filter_map(|contact| senses.attack_position(contact.place)),
                key_places.home,
            )
        })
        .add_commander_target("enemy_base", |_, key_places| key_places.enemy_base)
        .add_commander_target("unexplored", |senses, key_places| {
            senses.unexplored(key_places.home)
        })
        .add_commander_target("expansion", expansion);
}

pub(super) const FRONT: &str = "front";
/// Cells from a base to where its army stands, and to where its houses are built.
const FRONT_DISTANCE: f32 = 8.0;
const LOT_DISTANCE: f32 = 4.0;

/// The places from which a commander's targets are found.
pub(super) struct KeyPlaces {
    pub home: Vec2,
    /// The middle of the army.
    pub army: Vec2,
    pub enemy_base: Option<Vec2>,
    /// The enemy's base, or where that is likely to be.
    pub danger: Vec2,
}

impl KeyPlaces {
    /// Returns `None` if the team has no building or unit left.
    pub fn find(senses: &CommanderSenses) -> Option<Self> {
        let any_building = senses
            .buildings()
            .next()
            .map(|building| building.footprint.centre);
        let any_unit = senses.soldiers.first().map(|soldier| soldier.body.at);
        let home = senses.bases().next().or(any_building).or(any_unit)?;
        let has_army = senses.army().next().is_some();
        let army = if has_army {
            median_position(senses.army().map(|soldier| soldier.body.at))
        } else {
            home
        };
        let enemy_base = senses.nearest(
            senses
                .enemy_buildings()
                .filter_map(|place| senses.attack_position(place)),
            senses.origin(),
        );
        Some(Self {
            home,
            army,
            enemy_base,
            danger: enemy_base.unwrap_or(senses.world.map().size() - 1.0 - home),
        })
    }
}

fn lot(_: &CommanderSenses, &KeyPlaces { home, danger, .. }: &KeyPlaces) -> Option<Vec2> {
    Some(home + (home - danger).normalize_or_zero() * LOT_DISTANCE)
}

fn front(senses: &CommanderSenses, key_places: &KeyPlaces) -> Option<Vec2> {
    let outpost = senses
        .nearest(senses.bases(), key_places.danger)
        .unwrap_or(key_places.home);
    Some(senses.point_along_path(outpost, key_places.danger, FRONT_DISTANCE))
}

fn expansion(senses: &CommanderSenses, key_places: &KeyPlaces) -> Option<Vec2> {
    let unclaimed = senses.unclaimed_deposits(key_places);
    let first = senses.nearest(
        unclaimed.iter().map(|deposit| deposit.at.centre()),
        key_places.home,
    )?;
    Some(senses.middle_of_cluster(first, &unclaimed))
}

impl CommanderSenses<'_> {
    /// The wanted deposits that are far from the team's bases and from the enemy's.
    pub(super) fn unclaimed_deposits(&self, key_places: &KeyPlaces) -> Vec<&Deposit> {
        self.wanted_deposits()
            .filter(|deposit| self.is_unclaimed(deposit.at.centre(), key_places))
            .collect()
    }

    fn is_unclaimed(&self, at: Vec2, key_places: &KeyPlaces) -> bool {
        self.enemy_buildings()
            .all(|enemy| enemy.centre.distance(at) > 1.5 * NEAR_RADIUS)
            && at.distance(key_places.home) < at.distance(key_places.danger) + NEAR_RADIUS
            && !self.is_near_a_base(at)
            && !self.is_under_fire(at)
            && self.ground.can_reach(
                self.ground.nearest_standable(key_places.home),
                Footprint {
                    centre: at,
                    half: 0.5,
                },
            )
    }

    /// The middle of the `deposits` that are near the deposit at `first`.
    pub(super) fn middle_of_cluster(&self, first: Vec2, deposits: &[&Deposit]) -> Vec2 {
        let is_in_cluster = |at: &Vec2| {
            at.distance(first) < NEAR_RADIUS / 2.0
                && self.walk(first, *at).is_some_and(|walk| walk < NEAR_RADIUS)
                || *at == first
        };
        let cluster = Vec::from_iter(
            deposits
                .iter()
                .map(|deposit| deposit.at.centre())
                .filter(is_in_cluster),
        );
        cluster.iter().sum::<Vec2>() / cluster.len() as f32
    }

    pub(super) fn is_near_a_base(&self, place: Vec2) -> bool {
        // Even over open ground a walk is a little longer than the straight line, as it starts and
        // ends beside things.
        self.bases().any(|base| {
            base.distance(place) <= NEAR_RADIUS
                && self
                    .walk(base, place)
                    .is_some_and(|walk| walk <= 1.5 * NEAR_RADIUS)
        })
    }

    pub(super) fn enemy_buildings(&self) -> impl Iterator<Item = Footprint> {
        let buildings = self
            .team
            .knowledge
            .contacts()
            .iter()
            .filter(|contact| contact.thing.unit().is_none() && !contact.barrier);
        buildings.map(|contact| contact.place)
    }

    /// The point that is `cells` along the path from `from` to `to`.
    fn point_along_path(&self, from: Vec2, to: Vec2, mut cells: f32) -> Vec2 {
        let ground = self.ground;
        let map = self.world.map();
        let mut at = ground.push_out(from, 0.4);
        let request = PathRequest {
            from: at,
            goal: Footprint::point(to),
            radius: 0.4,
            hazards: Hazards::none(map),
        };
        for corner in ground.find_path(&request).into_iter().rev() {
            let next = at.move_towards(corner, cells.max(0.0));
            cells -= at.distance(corner);
            at = next;
        }
        at
    }

    /// Where an enemy is most likely to be: at the furthest deposit that nobody has seen. When all
    /// have been seen, the target alternates between unseen ground and the deposit that was seen
    /// longest ago.
    fn unexplored(&self, home: Vec2) -> Option<Vec2> {
        // Changing with the clock keeps the commander from fixing on one corner that nobody manages
        // to see.
        let phase = self.world.now.0 / 900;
        let unseen = || {
            if phase % 3 == 2 {
                None
            } else {
                self.unseen_near_corner(phase)
            }
        };
        self.furthest_unseen_deposit(home)
            .or_else(unseen)
            .or_else(|| self.stalest_deposit(home))
            .map(Cell::centre)
    }

    /// The deposits that the team knows of and its army could reach.
    fn reachable_deposits(&self) -> impl Iterator<Item = (DepositId, &Deposit)> {
        let known = self
            .world
            .deposits
            .iter()
            .filter(|(id, _)| self.team.knowledge.deposit(*id).is_some());
        known.filter(|(_, deposit)| self.can_break_through_to(deposit.footprint()))
    }

    fn furthest_unseen_deposit(&self, home: Vec2) -> Option<Cell> {
        let cells = self.reachable_deposits().map(|(_, deposit)| deposit.at);
        let unseen = cells.filter(|&at| self.team.knowledge.is_unseen(at));
        unseen.max_by_key(|at| FloatOrd(self.ground.tie_break.distance(home, at.centre())))
    }

    /// The deposit that was seen longest ago. A tie goes to the one furthest from `home`.
    fn stalest_deposit(&self, home: Vec2) -> Option<Cell> {
        let stalest = self.reachable_deposits().min_by_key(|(id, deposit)| {
            (
                self.team.knowledge.deposit(*id),
                FloatOrd(-self.ground.tie_break.distance(home, deposit.at.centre())),
            )
        });
        stalest.map(|(_, deposit)| deposit.at)
    }

    /// The reachable unseen cell nearest to the corner of the map that `phase` selects.
    fn unseen_near_corner(&self, phase: u32) -> Option<Cell> {
        let map = self.world.map();
        let start = Cell::of(self.origin());
        let bare = map.bare_ground();
        let (x, y) = self
            .ground
            .tie_break
            .transform([(1, 1), (-1, 1), (-1, -1), (1, -1)][phase as usize % 4]);
        let corner = map.clamp(Cell::new(x * map.width(), y * map.height()));
        self.ground.nearest(corner, |cell| {
            self.team.knowledge.is_unseen(cell) && bare.connects(start, cell)
        })
    }
}
