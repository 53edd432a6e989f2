//! Sensors for fleeing: a refuge from all armed enemies, and ground that is clear of fire that
//! cannot be answered.

use bevy_app::App;
use bevy_math::Vec2;
use ironwill_map::{Cell, Hazard, Hazards, Pursuers};
use ironwill_rules::{Query, Tag, TargetTypes, Thing};
use smallvec::SmallVec;

use super::{Search, cheapest};
use crate::state::{Aim, Contact, DANGER_SLACK, Dangers};
use crate::tick::sense::sensors::query::Surroundings;
use crate::tick::sense::{AddSensor, Candidate};

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("OutOfFire", |search, arguments| {
        search.out_of_fire(arguments)
    })
    .about(
        "For a fighter that stands in fire which it cannot answer, the nearest ground \
         that is clear of it.",
    )
    .targets(TargetTypes::PLACES);
}

/// The most cells that are searched for one that is out of fire.
const MAX_CELLS_SEARCHED: usize = 2000;

/// Cells by which a unit that has been hit clears a field of fire.
const SAFE_MARGIN: f32 = 3.0;

/// A fleeing unit keeps its refuge without a new search while it has this many cells to go, and
/// this lead on its enemies.
const SAFE_LEAD: f32 = 3.0;

/// Cells within which a fleeing unit that is blocked senses an enemy by touch.
const TOUCH_RADIUS: f32 = 1.1;

/// Seconds for which a fleeing unit looks back.
const LOOK_BACK_SECONDS: f32 = 0.6;

impl Search<'_> {
    /// A place further from the armed enemies that the unit can get to before they do, and get away
    /// from again.
    pub(super) fn refuge(&mut self, query: &Query) -> Option<Aim> {
        let senses = self.senses;
        let map = senses.world.map();
        let dangers = senses.world.dangers(senses.unit.team, self.board);

        // A hit shows that the unit is not as well hidden as it thought.
        let is_found = self.was_just_hit();
        if !is_found && !Surroundings::of(self).danger_zones().any_covers(self.at) {
            self.board.targets.set_cornered(false);
            return None;
        }
        self.look_back();
        let is_stale = |aim: Aim| {
            self.board.is_blacklisted(aim.thing)
                || aim.place.distance(self.at) < 1.0 && !self.board.targets.cornered
        };
        // `firm` marks a break-out, which is not reconsidered on the way.
        if self
            .current
            .filter(|&aim| !is_stale(aim))
            .is_some_and(|aim| aim.committed || self.is_escaping(&aim) || !self.may_search())
        {
            return self.current;
        }
        let surroundings = Surroundings::of(self);
        let run = surroundings.run(query);
        let best = run.best().map(|(_, best)| best);
        let here = Candidate::new(Aim::ground(self.at, senses.now));
        let gain = best.as_ref().map_or(0.0, |best| {
            query.value_of(&run, best) - query.value_of(&run, &here)
        });
        drop(surroundings);
        let is_cornered = gain < 1.0
            && (is_found
                || Hazards {
                    map,
                    sources: &dangers,
                }
                .any_covers(self.at));
        let is_boxed_in = self.is_boxed_in();
        let way_out = if is_cornered && !is_boxed_in {
            self.break_out()
        } else {
            None
        };
        let can_strike = self.board.memory.armed().any(|enemy| self.can_hit(enemy));
        self.board
            .targets
            .set_cornered(is_cornered && way_out.is_none() || is_boxed_in && can_strike);
        way_out.or(best
            .map(|best| best.aim)
            .filter(|aim| is_cornered || aim.place.distance(self.at) > 0.6))
    }

    /// Whether the unit is well ahead of its enemies, on the way to a distant `refuge` that it
    /// chose only a moment ago.
    fn is_escaping(&self, refuge: &Aim) -> bool {
        let place = refuge.place.centre;
        let left = place.distance(self.at);
        self.senses.now.since(refuge.seen) < self.senses.rules.tuning.second_thought_seconds
            && left > SAFE_LEAD
            && !self.was_just_hit()
            && self
                .board
                .memory
                .armed()
                .all(|enemy| enemy.place.distance(place) > left + SAFE_LEAD)
    }

    /// Whether the unit is being hit, and has already failed to get away.
    fn is_boxed_in(&self) -> bool {
        self.was_just_hit()
            && self
                .board
                .targets
                .blacklist
                .iter()
                .any(|(thing, _)| matches!(thing, Thing::Ground(_)))
    }

    /// Glances at the nearest enemy. Otherwise the unit would stop once clear of where its chaser
    /// was, with the chaser right behind it.
    fn look_back(&mut self) {
        let now = self.senses.now;
        let nearest = cheapest(
            self.board
                .memory
                .armed()
                .map(|enemy| (enemy.place.distance(self.at), *enemy)),
        );
        let is_in_sight = |enemy: &Contact| enemy.place.distance(self.at) <= self.senses.sight;
        if let Some(enemy) =
            nearest.filter(|enemy| self.current.is_some() && !enemy.visible && is_in_sight(enemy))
        {
            self.board
                .memory
                .glance_at(enemy.place.centre, now.after(LOOK_BACK_SECONDS));
        }
    }

    /// The positions of the armed enemies who could walk to the unit.
    pub(super) fn pursuers(&self) -> SmallVec<[Vec2; 8]> {
        let senses = self.senses;
        let pursuers = self
            .board
            .memory
            .armed()
            .filter(|enemy| enemy.can_reach(senses.ground, senses.region));
        pursuers.map(|enemy| enemy.place.centre).collect()
    }

    /// Generates the cells that the unit can reach within `max_steps`, and before its chasers.
    pub(super) fn refuges(&self, max_steps: u32) -> impl Iterator<Item = Candidate> {
        let here = Cell::of(self.at);
        let pursuers = self.pursuers();
        let pack = Pursuers::new(&pursuers);
        // The unit may slip past an enemy at its side, but not through one who blocks a gap, armed
        // or not.
        let mut blocked: SmallVec<[Cell; 8]> = SmallVec::new();
        if self.is_boxed_in() {
            // The unit senses the enemies that it runs into, even while it looks back.
            let felt = self.senses.world.spatial_index.enemies(
                self.senses.unit.team,
                self.at,
                TOUCH_RADIUS,
            );
            blocked.extend(
                felt.map(|(_, enemy)| enemy.at)
                    .chain(pursuers)
                    .map(Cell::of),
            );
        }
        let ahead = self
            .senses
            .ground
            .flood_fill_where(here, move |cell, steps| {
                pack.cannot_intercept(cell, steps) && (cell == here || !blocked.contains(&cell))
            });
        let near = ahead.take_while(move |&(_, steps)| steps <= max_steps);
        // A chessboard pattern of cells is as good as all of them, and takes half the raycasts. In
        // the open, with nothing to hide behind and no passage to miss, every fourth cell is
        // enough.
        let ground = self.senses.ground;
        let sampled = near.filter(move |&(cell, steps)| {
            let [across, down] = [cell.x - here.x, cell.y - here.y].map(|offset| offset % 2 == 0);
            steps < 2 || across == down && (across || !ground.is_clear(cell))
        });
        sampled.map(|(cell, steps)| Candidate::after_steps(self.cell(cell), steps))
    }

    /// For a unit that is in range and cannot hit back, any way out of the fire is better than
    /// none.
    fn break_out(&self) -> Option<Aim> {
        let fields: Dangers = self
            .board
            .memory
            .armed()
            .map(|enemy| self.senses.world.field_of_fire(enemy))
            .collect();
        let is_in_range = Hazards {
            map: self.senses.world.map(),
            sources: &fields,
        }
        .depth(self.at)
            > 2.0 * DANGER_SLACK;
        if !is_in_range && !self.was_just_hit()
            || self.board.memory.armed().any(|enemy| self.can_hit(enemy))
        {
            return None;
        }
        self.nearest_clear_of(&fields)
            .filter(|aim| aim.place.distance(self.at) > 1.0)
            .map(|aim| Aim {
                committed: true,
                ..aim
            })
    }

    fn can_hit(&self, enemy: &Contact) -> bool {
        self.is_in_range(enemy) && enemy.place.distance(self.at) <= self.senses.range()
    }

    /// A unit that has been hit goes well clear, since the shooter may follow. Where space is
    /// short, a smaller margin will do.
    fn nearest_clear_of(&self, fields: &[Hazard]) -> Option<Aim> {
        let mut margins = [SAFE_MARGIN, 0.0, -DANGER_SLACK]
            .into_iter()
            .skip(usize::from(!self.was_just_hit()));
        margins.find_map(|margin| self.nearest_clear_by(fields, margin))
    }

    /// The nearest free cell that is at least `margin` outside all of `fields`.
    fn nearest_clear_by(&self, fields: &[Hazard], margin: f32) -> Option<Aim> {
        let widened: Dangers = fields
            .iter()
            .map(|field| Hazard {
                radius: field.radius + margin,
                ..*field
            })
            .collect();
        let hazards = Hazards {
            map: self.senses.world.map(),
            sources: &widened,
        };
        let mut cells = self
            .senses
            .ground
            .flood_fill(Cell::of(self.at))
            .take(MAX_CELLS_SEARCHED)
            .map(|(cell, _)| cell);
        cells
            .find(|&cell| !hazards.any_covers(cell.centre()) && self.is_free(cell))
            .map(|cell| self.cell(cell))
    }

    /// For a fighter that stands in fire which it cannot answer, the nearest place that is clear of
    /// it.
    fn out_of_fire(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let world = senses.world;
        let is_free_to_go = senses.unit.ai && !self.board.readings.must_stay;
        // A route leads out of fire by itself, since its waypoints shift.
        let is_led_out = !senses.unit.route.is_empty() && !self.was_just_hit();
        let is_passing =
            self.current.is_none() && (senses.body.heading != Vec2::ZERO || is_led_out);
        if !is_free_to_go || is_passing || !senses.rules.any_tagged(self.board.goals(), Tag::Fights)
        {
            return None;
        }
        let is_unanswerable =
            |enemy: &&Contact| enemy.off_limits || self.board.is_blacklisted(enemy.thing);
        let fields: Dangers = self
            .board
            .memory
            .armed()
            .filter(is_unanswerable)
            .map(|enemy| world.field_of_fire(enemy))
            .collect();
        let threats = Hazards {
            map: world.map(),
            sources: &fields,
        };
        let is_exposed = threats.depth(self.at) > DANGER_SLACK
            || self
                .current
                .is_some_and(|aim| aim.place.distance(self.at) > 0.5)
                && !fields.is_empty();
        // A fight is reason enough to stay, except under towers that are too strong.
        let is_under_tower = || {
            self.board.memory.armed().any(|enemy| {
                enemy.off_limits
                    && enemy.thing.unit().is_none()
                    && world.field_of_fire(enemy).covers(self.at, world.map())
            })
        };
        if !is_exposed
            || self.board.memory.armed().any(|enemy| self.can_hit(enemy)) && !is_under_tower()
        {
            return None;
        }
        self.keep_or(
            |_, aim| threats.depth(aim.place.centre) <= DANGER_SLACK,
            |search| search.nearest_clear_of(&fields),
        )
    }
}
