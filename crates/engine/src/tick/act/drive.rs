//! Direct control by an outside agent. The verbs are those that plans use, but the agent picks
//! their targets.

use bevy_math::Vec2;
use ironwill_level::Building;
use ironwill_map::{Footprint, min_by_lazy_cost};
use ironwill_rules::{Care, TICK_SECONDS, Thing};

use super::{Actor, Progress};
use crate::state::{Aim, Drive, FAR, UnitEvent};

const WALKING_PACE: f32 = 0.5;

impl Actor<'_> {
    /// Runs the agent's verb for one tick, and tells the agent if it has ended.
    pub(super) fn drive(&mut self, drive: Drive) {
        let event = match self.run_drive(drive) {
            Progress::Going => return,
            Progress::Done if matches!(drive, Drive::Go { .. }) => UnitEvent::Arrived,
            Progress::Done => UnitEvent::VerbDone,
            Progress::Failed(why) => UnitEvent::VerbFailed(why.to_owned()),
        };
        self.events.0.push(event);
        self.board.guidance.set_drive(Some(Drive::Stand));
        self.board.interrupts.wake();
        self.activity.walk = None;
    }

    fn run_drive(&mut self, drive: Drive) -> Progress {
        let world = self.world;
        let pace = |running| if running { 1.0 } else { WALKING_PACE };
        match drive {
            Drive::Stand => {}
            Drive::Turn(direction) => self.move_intent.face = direction.try_normalize(),
            Drive::Head { direction, running } => {
                self.move_intent.face = direction.try_normalize();
                self.move_intent.step =
                    direction.normalize_or_zero() * self.speed() * TICK_SECONDS * pace(running);
            }
            Drive::Go { to, running } => {
                let progress = self.walk(Footprint::point(to), 0.0, Care::Bold);
                self.move_intent.step *= pace(running);
                return progress;
            }
            Drive::Shoot(thing) => return self.shoot_at(thing),
            Drive::Gather(id) => {
                let deposit = &world.deposits[id];
                return self.gather(&Aim {
                    resource: Some(deposit.resource),
                    ..Aim::at(Thing::Deposit(id), deposit.footprint(), self.now)
                });
            }
            Drive::Unload => return self.unload_at_nearest_store(),
            Drive::Take(id) => {
                return self.take(&Aim::at(
                    Thing::Pickup(id),
                    Footprint::point(world.pickups[id].at.centre()),
                    self.now,
                ));
            }
        }
        Progress::Going
    }

    fn unload_at_nearest_store(&mut self) -> Progress {
        let world = self.world;
        let at = self.body.at;
        let stores = world
            .buildings
            .iter()
            .filter(|(_, own)| own.team == self.unit.team && own.is_store(self.rules));
        // The path to the store that the unit is already walking to is not measured again.
        let is_goal = |store: &Building| {
            self.activity
                .walk
                .as_ref()
                .is_some_and(|walk| walk.goal == store.footprint)
        };
        let priced = stores.map(|(id, store)| {
            (
                if is_goal(store) {
                    0.0
                } else {
                    store.footprint.distance(at)
                },
                (id, store),
            )
        });
        let detour = |(_, store): &(_, &Building)| {
            Some(if is_goal(store) {
                0.0
            } else {
                self.ground
                    .detour(world.map(), at, store.footprint)
                    .unwrap_or(FAR)
            })
        };
        let Some((_, (id, store))) = min_by_lazy_cost(priced, detour) else {
            return Progress::Failed("its team has no store");
        };
        self.unload(&Aim::at(Thing::Building(id), store.footprint, self.now))
    }

    fn shoot_at(&mut self, thing: Thing) -> Progress {
        let aim = match (thing, self.board.memory.contact(thing)) {
            (Thing::Ground(cell), _) => Aim::ground(cell.centre(), self.now),
            (_, Some(contact)) => contact.aim(),
            (Thing::Unit(id), None)
                if self
                    .world
                    .beliefs_view(self.unit, self.body, self.board)
                    .has_in_view(id) =>
            {
                Aim {
                    visible: true,
                    ..Aim::at(
                        thing,
                        Footprint::point(self.world.spatial_index.unit(id).at),
                        self.now,
                    )
                }
            }
            (_, None) if self.activity.duration > 0 && !self.world.stands(thing) => {
                return Progress::Done;
            }
            (_, None) => return Progress::Failed("it does not know where its target is"),
        };
        let progress = match self.arms.gun() {
            None => self.melee(&aim),
            Some(gun) if gun.rounds == 0 => {
                let progress = if gun.can_reload() {
                    self.reload()
                } else {
                    self.switch_weapon()
                };
                if progress == Progress::Done {
                    self.activity.worked = 0;
                }
                return if let Progress::Failed(_) = progress {
                    progress
                } else {
                    Progress::Going
                };
            }
            Some(_) if matches!(thing, Thing::Ground(_)) => self.suppress(&aim),
            Some(_) => self.fire_standing(&aim),
        };
        // This marks the verb as begun, so that a target that then disappears counts as killed.
        self.activity.duration = 1;
        self.move_intent.anchored &= self.move_intent.step == Vec2::ZERO;
        progress
    }
}
