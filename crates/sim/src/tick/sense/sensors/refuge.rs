//! Places to get away to: a refuge from all armed enemies, and ground clear of fire that cannot be answered.

use bevy_app::App;
use bevy_math::Vec2;

use super::{Search, cheapest};
use crate::ids::Thing;
use crate::map::{Cell, Hazard, Hazards, Outlook};
use crate::rules::Tag;
use crate::state::{Aim, Contact, Dangers, NOTICE};
use crate::tick::sense::AddSensor;

pub(super) fn plugin(app: &mut App) {
    app.add_sensor("Refuge", |search, arguments| search.refuge(arguments));
    app.add_sensor("OutOfFire", |search, arguments| search.out_of_fire(arguments));
}

/// Steps within which a refuge is chosen.
const REFUGE_STEPS: u32 = 8;
/// How many cells are looked at for one that is out of fire.
const CELLS_SEARCHED: usize = 2000;
/// Cells outside an enemy's berth beyond which a refuge gets no better.
const SAFE_BEYOND: f32 = 4.5;
/// Cells outside a field of fire to which a unit goes that has been hit in it.
const WELL_CLEAR: f32 = 3.0;
/// In cells of distance from the enemy: being out of its sight, and being in no dead end or corner when it gives chase.
const WORTH_OF_HIDING: f32 = 4.0;
const WORTH_OF_A_WAY_ON: f32 = 8.0;
const WORTH_OF_TERRITORY: f32 = 0.4;
/// The share of a runner's pace that a chaser is supposed to keep up.
const CHASERS_PACE: f32 = 0.8;
/// Seconds for which a runner looks back.
const LOOKS_BACK_SECONDS: f32 = 0.6;

impl Search<'_> {
    /// A place further from the armed enemies that the unit can get to before they do, and get away from again.
    fn refuge(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let map = senses.world.map();
        let dangers = senses.world.dangers(senses.unit.team, self.board);
        let margin = SAFE_BEYOND * senses.team.wariness();
        let watched: Dangers =
            dangers.iter().map(|danger| Hazard { radius: danger.radius + margin, ..*danger }).collect();
        let watched = Hazards { map, sources: &watched };
        // A hit shows that it is not as well hidden as it thought.
        let is_found = self.was_just_hit();
        if !is_found && !watched.cover(self.at) {
            self.board.targets.set_cornered(false);
            return None;
        }
        self.look_back();
        let is_stale =
            |aim: Aim| self.board.shuns(aim.thing) || aim.place.distance(self.at) < 1.0 && !self.board.targets.cornered;
        // `firm` marks a break-out, which is not thought over on the way.
        if self.current.filter(|&aim| !is_stale(aim)).is_some_and(|aim| aim.firm || !self.may_search()) {
            return self.current;
        }
        let safety = |position: Vec2| {
            let clearance = watched.sources.iter().map(|danger| danger.clearance(position)).fold(0.0, f32::min);
            let is_hidden = !watched.cover(position) && (!is_found || position.distance(self.at) > 2.5);
            clearance + if is_hidden { WORTH_OF_HIDING } else { 0.0 }
        };
        let best = self.safest_cell(safety);
        let gain = best.map_or(0.0, |cell| safety(cell.centre()) - safety(self.at));
        let is_cornered = gain < 1.0 && (is_found || Hazards { map, sources: &dangers }.cover(self.at));
        // It has run for it, and got nowhere.
        let is_boxed_in =
            is_found && self.board.targets.shunned.iter().any(|(thing, _)| matches!(thing, Thing::Ground(_)));
        let way_out = if is_cornered && !is_boxed_in { self.break_out() } else { None };
        let can_strike = self.board.memory.armed().any(|enemy| self.can_hit(enemy));
        self.board.targets.set_cornered(is_cornered && way_out.is_none() || is_boxed_in && can_strike);
        way_out.or(best.map(|cell| self.cell(cell)).filter(|aim| is_cornered || aim.place.distance(self.at) > 0.6))
    }

    /// Or it would stop as soon as it is clear of where its chaser was, and find the chaser at its heels.
    fn look_back(&mut self) {
        let now = self.senses.now;
        let nearest = cheapest(self.board.memory.armed().map(|enemy| (enemy.place.distance(self.at), *enemy)));
        let is_in_sight = |enemy: &Contact| enemy.place.distance(self.at) <= self.senses.sight;
        if let Some(enemy) = nearest.filter(|enemy| self.current.is_some() && !enemy.visible && is_in_sight(enemy)) {
            self.board.memory.glance_at(enemy.place.centre, now.after(LOOKS_BACK_SECONDS));
        }
    }

    fn safest_cell(&self, safety: impl Fn(Vec2) -> f32) -> Option<Cell> {
        let senses = self.senses;
        let here = Cell::of(self.at);
        let chasers = self.board.memory.armed().filter(|enemy| senses.world.can_come(senses.unit.team, enemy, self.at));
        let chasers: Vec<Vec2> = chasers.map(|enemy| enemy.place.centre).collect();
        let is_ahead_of_them =
            |cell: Cell, steps: u32| chasers.iter().all(|chaser| steps as f32 <= chaser.distance(cell.centre()) + 1.0);
        let nearest = cheapest(chasers.iter().map(|&chaser| (chaser.distance(self.at), chaser)));
        let chase = nearest.map(|chaser| (chaser, Outlook::new(senses.ground, here, is_ahead_of_them)));

        let home = self.nearest_store().map_or(self.at, |store| store.place.centre);
        let near = senses.ground.spread_where(here, is_ahead_of_them).take_while(|&(_, steps)| steps <= REFUGE_STEPS);
        // Every other cell, as on a chessboard, is as good as all of them and half the rays.
        let sampled = near.filter(|&(cell, steps)| steps < 2 || (cell.x - here.x + cell.y - here.y) % 2 == 0);
        cheapest(sampled.filter(|&(cell, _)| !self.board.shuns(Thing::Ground(cell))).map(|(cell, steps)| {
            let kept = f32::from(self.is_current(Thing::Ground(cell)));
            let freedom = chase.as_ref().map_or(0.0, |(chaser, outlook)| {
                let chaser_then = chaser.move_towards(cell.centre(), CHASERS_PACE * self.at.distance(cell.centre()));
                WORTH_OF_A_WAY_ON * outlook.way_on(cell)
                    + WORTH_OF_TERRITORY * outlook.territory(cell.centre(), chaser_then)
            });
            (0.2 * steps as f32 + 0.15 * cell.centre().distance(home) - safety(cell.centre()) - freedom - kept, cell)
        }))
    }

    /// For a unit that is in range and cannot hit back, any way out of the fire is better than none.
    fn break_out(&self) -> Option<Aim> {
        let fields: Dangers = self.board.memory.armed().map(|enemy| self.senses.world.field_of_fire(enemy)).collect();
        let is_in_range = Hazards { map: self.senses.world.map(), sources: &fields }.depth(self.at) > 2.0 * NOTICE;
        if !is_in_range && !self.was_just_hit() || self.board.memory.armed().any(|enemy| self.can_hit(enemy)) {
            return None;
        }
        self.nearest_clear_of(&fields)
            .filter(|aim| aim.place.distance(self.at) > 1.0)
            .map(|aim| Aim { firm: true, ..aim })
    }

    fn can_hit(&self, enemy: &Contact) -> bool {
        self.is_in_range(enemy) && enemy.place.distance(self.at) <= self.senses.range()
    }

    /// One who has been hit goes well clear, since the shooter may follow. Where ground is short, just clear will do.
    fn nearest_clear_of(&self, fields: &[Hazard]) -> Option<Aim> {
        let mut margins = [WELL_CLEAR, 0.0, -NOTICE].into_iter().skip(usize::from(!self.was_just_hit()));
        margins.find_map(|margin| {
            let fields: Dangers =
                fields.iter().map(|field| Hazard { radius: field.radius + margin, ..*field }).collect();
            let fields = Hazards { map: self.senses.world.map(), sources: &fields };
            let mut cells = self.senses.ground.spread(Cell::of(self.at)).take(CELLS_SEARCHED).map(|(cell, _)| cell);
            cells.find(|&cell| !fields.cover(cell.centre()) && self.is_free(cell)).map(|cell| self.cell(cell))
        })
    }

    /// For a fighter that stands in fire which it cannot answer, the nearest place that is clear of it.
    fn out_of_fire(&mut self, (): &()) -> Option<Aim> {
        let senses = self.senses;
        let world = senses.world;
        let is_free_to_go = senses.unit.ai && !self.board.readings.must_stay;
        // A route leads out of fire by itself, since its waypoints shift.
        let is_led_out = !senses.unit.route.is_empty() && !self.was_just_hit();
        let is_passing = self.current.is_none() && (senses.body.heading != Vec2::ZERO || is_led_out);
        if !is_free_to_go || is_passing || !world.rules().any_tagged(self.board.goals(), Tag::Fights) {
            return None;
        }
        let is_unanswerable = |enemy: &&Contact| enemy.beyond || self.board.shuns(enemy.thing);
        let fields: Dangers =
            self.board.memory.armed().filter(is_unanswerable).map(|enemy| world.field_of_fire(enemy)).collect();
        let perils = Hazards { map: world.map(), sources: &fields };
        let is_exposed = perils.depth(self.at) > NOTICE
            || self.current.is_some_and(|aim| aim.place.distance(self.at) > 0.5) && !fields.is_empty();
        // A fight is reason enough to stay, except under towers that are too strong.
        let is_under_tower = || {
            self.board.memory.armed().any(|enemy| {
                enemy.beyond && enemy.thing.unit().is_none() && world.field_of_fire(enemy).covers(self.at, world.map())
            })
        };
        if !is_exposed || self.board.memory.armed().any(|enemy| self.can_hit(enemy)) && !is_under_tower() {
            return None;
        }
        self.keep_or(|_, aim| perils.depth(aim.place.centre) <= NOTICE, |search| search.nearest_clear_of(&fields))
    }
}
