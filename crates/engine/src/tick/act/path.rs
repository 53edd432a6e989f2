//! A walking unit's path: kept while it is valid, and searched for again when it is not.

use bevy_math::{FloatOrd, Vec2};
use ironwill_map::{Cell, Footprint, Hazard, Hazards, PathRequest, path_segments};
use ironwill_rules::{Care, Engages, Tag, Tick};

use super::Actor;
use crate::state::{DANGER_SLACK, Dangers, Fields, Walk};

/// Ticks between two checks of whether the path is still valid.
const PATH_CHECK_TICKS: u32 = 8;
/// Cells that a unit backs off when it is wedged between enemies.
const BACK_OFF_DISTANCE: f32 = 1.5;
/// Cells within which an enemy is assumed to notice a unit that wants to go unseen.
const DETECTION_RADIUS: f32 = 10.0;
/// In a crowded game, a path to a goal more than this many cells away goes through the path queue.
const LONG_PATH: f32 = 24.0;

/// Cells within which a standing enemy may be what blocks a unit.
const BLOCKER_RADIUS: f32 = 2.5;
/// Cells by which a path round such an enemy clears it.
const BLOCKER_CLEARANCE: f32 = 1.2;

/// Cells by which a path clears a cell of a field that the unit avoids.
const FIELD_CLEARANCE: f32 = 1.2;
/// How many such cells a path goes round, nearest first. It is planned again as others come near.
const MAX_AVOIDED_CELLS: usize = 128;

impl Walk {
    pub(super) fn is_due_for_check(&self, now: Tick) -> bool {
        now.0 >= self.checked.0.saturating_add(PATH_CHECK_TICKS)
    }
}

impl Actor<'_> {
    /// Whether the unit may choose its own way, as it may not under a forced order or an agent.
    fn picks_its_way(&self) -> bool {
        self.unit.ai
            && self.board.guidance.drive().is_none()
            && self.board.order().is_none_or(|order| !order.forced)
    }

    /// Which enemies the unit's order tells it to fight, if it has one.
    fn engages(&self) -> Option<Engages> {
        Some(self.rules.order(self.board.order()?.id).engages)
    }

    /// The zones that a unit avoids when it walks to `goal` with `care`.
    fn hazards(&self, goal: Footprint, care: Care) -> Dangers {
        match care {
            Care::Wary => self.world.dangers(self.unit.team, self.board),
            Care::Unseen => self
                .board
                .memory
                .armed()
                .map(|enemy| Hazard {
                    at: enemy.place.centre,
                    radius: DETECTION_RADIUS,
                })
                .collect(),
            Care::Bold if self.picks_its_way() => match self.engages() {
                None => self.world.threats(self.board),
                Some(Engages::AsUsual) => self.stronger_enemies_before(goal),
                Some(_) => Dangers::new(),
            },
            Care::Bold => Dangers::new(),
        }
    }

    /// The fields of fire of the enemies that the unit knows of, if they are too strong to walk past.
    /// An order that sends it among them is carried out all the same.
    fn stronger_enemies_before(&self, goal: Footprint) -> Dangers {
        let enemies = || self.board.memory.armed();
        let fields = Dangers::from_iter(enemies().map(|enemy| self.world.field_of_fire(enemy)));
        let strength = enemies().map(|enemy| enemy.strength()).sum();
        let avoids = !fields.is_empty()
            && fields
                .iter()
                .all(|field| field.clearance(goal.centre) > 0.0)
            && self
                .world
                .is_outmatched(self.unit.team, self.body.at, strength);
        if avoids { fields } else { Dangers::new() }
    }

    /// The team's danger zones that the unit would rather go round on its way to `goal`.
    fn danger_zones_before(&self, goal: Footprint) -> Dangers {
        if !self.picks_its_way() {
            return Dangers::new();
        }
        self.world
            .danger_zones_between(self.unit.team, self.body.at, goal.centre)
    }

    fn has_fields(&self) -> bool {
        !self.world.fields.layers.is_empty()
    }

    /// The cells in the unit's sight on which a field is so strong that it goes round them.
    fn avoided_cells(&self) -> Dangers {
        let (world, at) = (self.world, self.body.at);
        let mut cells: Vec<Cell> = Vec::new();
        for (id, _) in self
            .rules
            .names
            .fields
            .iter()
            .filter(|_| self.picks_its_way())
        {
            if let Some(most) = self.rules.field(id).avoided_above(self.unit.kind) {
                let beliefs = world.beliefs_view(self.unit, self.body, self.board);
                let all = world
                    .fields
                    .cells(id, Fields::side_of(id, self.unit.team, world.config));
                let strong = all.iter().filter(|own| own.1 > most).map(|own| own.0);
                cells.extend(strong.filter(|cell| beliefs.could_see(cell.centre())));
            }
        }
        cells.sort_by_key(|cell| FloatOrd(self.ground.tie_break.distance(at, cell.centre())));
        let hazard = |cell: &Cell| Hazard {
            at: cell.centre(),
            radius: FIELD_CLEARANCE,
        };
        cells.iter().take(MAX_AVOIDED_CELLS).map(hazard).collect()
    }

    /// `goal`, or for a fighter whom buildings cut off from it, the place to break through from.
    fn goal_or_breach(&self, goal: Footprint) -> Footprint {
        let would_break_through = self.engages() != Some(Engages::AsUsual)
            && self.rules.any_tagged(self.board.goals(), Tag::Fights);
        let breach = || self.ground.breach(self.world.map(), self.body.at, goal);
        would_break_through
            .then(breach)
            .flatten()
            .map_or(goal, Footprint::point)
    }

    /// Whether a path along the unit's route takes it deeper into the range of a tower that is too
    /// strong for it.
    fn enters_tower_range(&self, corners: &[Vec2]) -> bool {
        let at = self.body.at;
        let towers = self
            .board
            .memory
            .armed()
            .filter(|enemy| enemy.off_limits && enemy.thing.unit().is_none());
        let fields: Dangers = towers
            .map(|tower| self.world.field_of_fire(tower))
            .collect();
        let fields = Hazards {
            map: self.world.map(),
            sources: &fields,
        };
        let allowed = fields.depth(at).max(DANGER_SLACK) + 0.5;
        !self.unit.route.is_empty()
            && path_segments(at, corners).any(|(from, to)| fields.depth_along(from, to) > allowed)
    }

    /// Gives a blocked unit a path round the enemies who stand next to it, since enemies never give
    /// way.
    pub(super) fn go_round_blockers(&self, walk: &mut Walk) {
        let world = self.world;
        let at = self.body.at;
        let near = world
            .spatial_index
            .enemies(self.unit.team, at, BLOCKER_RADIUS);
        let blockers: Dangers = near
            .filter(|(_, enemy)| enemy.stands_still())
            .map(|(_, enemy)| Hazard {
                at: enemy.at,
                radius: BLOCKER_CLEARANCE,
            })
            .collect();
        if blockers.is_empty() {
            return;
        }
        let hazards = Hazards {
            map: world.map(),
            sources: &blockers,
        };
        let back_off = self.back_off_point(&blockers);
        let request = PathRequest {
            from: back_off.unwrap_or(at),
            goal: walk.goal,
            radius: self.kind.radius,
            hazards,
        };
        walk.corners = self
            .ground
            .find_path(&request)
            .iter()
            .copied()
            .chain(back_off)
            .collect();
        walk.planned = self.now;
        walk.checked = self.now;
    }

    /// Where a unit that is wedged between two enemies must back off to first. Otherwise every path
    /// would lead through them.
    fn back_off_point(&self, blockers: &[Hazard]) -> Option<Vec2> {
        let at = self.body.at;
        let touching = blockers
            .iter()
            .filter(|blocker| blocker.at.distance(at) < 2.0 * self.kind.radius + 0.15);
        let away = touching
            .clone()
            .map(|blocker| at - blocker.at)
            .sum::<Vec2>()
            .try_normalize()?;
        Some(at + away * BACK_OFF_DISTANCE).filter(|&back| {
            touching.count() > 1 && self.ground.can_walk(at, back, self.kind.radius)
        })
    }

    /// Whether `walk` still leads to `goal`, and is clear of obstacles and of the `hazards` that
    /// its care avoids.
    fn is_path_valid(&self, walk: &Walk, goal: Footprint, hazards: &Hazards) -> bool {
        let at = self.body.at;
        let age = self.now.since(walk.planned);
        let radius = self.kind.radius;
        let is_clear = |&corner: &Vec2| {
            self.ground
                .can_walk(at, at.move_towards(corner, 3.0), radius - 0.1)
        };
        let has_new_zones = || {
            self.world
                .has_new_zone_since(self.unit.team, walk.checked.max(walk.planned))
                && passes_too_close(
                    at,
                    &walk.corners,
                    &Hazards {
                        sources: &self.danger_zones_before(goal),
                        ..*hazards
                    },
                )
        };
        let crosses_a_field = || {
            let sources = &self.avoided_cells();
            passes_too_close(
                at,
                &walk.corners,
                &Hazards {
                    sources,
                    ..*hazards
                },
            )
        };
        !walk.outdated
            && (!self.has_fields() || age <= 0.5 || !crosses_a_field())
            && !has_new_zones()
            && walk.goal.centre.distance(goal.centre) < 0.15 * goal.distance(at)
            && walk.corners.last().is_some_and(is_clear)
            && !(walk.care == Care::Wary && passes_too_close(at, &walk.corners, hazards))
            && (walk.care != Care::Unseen || age < 2.0)
            && !(walk.care == Care::Bold
                && age > 0.5
                && passes_too_close(at, &walk.corners, hazards))
    }

    /// The unit's current path if that is still valid, or else a new one.
    pub(super) fn path_to(&mut self, goal: Footprint, care: Care) -> Result<Walk, &'static str> {
        let world = self.world;
        let at = self.body.at;
        let now = self.now;
        let radius = self.kind.radius;
        let mut kept = self.activity.walk.take().filter(|walk| walk.care == care);
        if let Some(mut walk) = kept.take_if(|walk| {
            let moved = walk.goal.centre.distance(goal.centre);
            moved < 0.2 * goal.distance(at).max(1.0) && !walk.is_due_for_check(now)
        }) {
            if walk.corners.len() == 1
                && goal.half == 0.0
                && walk.goal != goal
                && self.ground.can_walk(at, goal.centre, radius)
            {
                walk.goal = goal;
                walk.corners[0] = goal.centre;
            }
            return Ok(walk);
        }

        let dangers = self.hazards(goal, care);
        let hazards = Hazards {
            map: world.map(),
            sources: &dangers,
        };
        if let Some(walk) = kept.take_if(|walk| self.is_path_valid(walk, goal, &hazards)) {
            return Ok(Walk {
                checked: now,
                ..walk
            });
        }
        let mut avoided = self.danger_zones_before(goal);
        avoided.extend_from_slice(&dangers);
        if self.has_fields() {
            avoided.extend(self.avoided_cells());
        }
        let end = self.goal_or_breach(goal);
        let is_queued = super::path_queue::is_crowded(world)
            && avoided.is_empty()
            && end == goal
            && goal.distance(at) > LONG_PATH;
        let waiting_since = is_queued.then(|| {
            kept.as_ref()
                .and_then(|walk| walk.waiting_since)
                .unwrap_or(now)
        });
        let corners = if is_queued {
            vec![goal.centre]
        } else {
            self.ground.find_path(&PathRequest {
                from: at,
                goal: end,
                radius,
                hazards: Hazards {
                    sources: &avoided,
                    ..hazards
                },
            })
        };
        if care == Care::Wary && passes_too_close(at, &corners, &hazards) {
            return Err("an enemy is in the way");
        }
        if care == Care::Bold
            && !dangers.is_empty()
            && self.board.order().is_none()
            && self.enters_tower_range(&corners)
        {
            return Err("a tower bars the way");
        }
        let (heading, stuck) = kept.map_or((Vec2::ZERO, 0), |walk| (walk.heading, walk.stuck));
        Ok(Walk {
            goal,
            waiting_since,
            care,
            corners: corners[..].into(),
            checked: now,
            planned: now,
            outdated: false,
            heading,
            stuck,
        })
    }
}

/// Whether the path from `at` through `corners` goes too deep into `hazards`. A unit that is
/// already near an enemy may go anywhere that does not take it nearer.
fn passes_too_close(at: Vec2, corners: &[Vec2], hazards: &Hazards) -> bool {
    let max_depth = path_segments(at, corners)
        .map(|(from, to)| hazards.depth_along(from, to))
        .fold(0.0, f32::max);
    max_depth
        > if hazards.any_covers(at) {
            hazards.depth(at) + 1.0
        } else {
            0.7
        }
}
