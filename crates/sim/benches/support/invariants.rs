//! What must hold of a game after every tick.

use std::collections::{BTreeMap, BTreeSet};

use ironwill_level::Building;
use ironwill_mind::{Beliefs, Id};
use ironwill_sim::ids::ResourceId;
use ironwill_sim::map::Terrain;
use ironwill_sim::rules::{Amounts, Tag};
use ironwill_sim::state::UnitEvent;
use ironwill_sim::{Cell, Footprint, Game, Thing, Tick, UnitId, UnitView, Vec2};

const MAX_STALL_SECONDS: f32 = 20.0;
/// A unit must move or fight before it has been hit this many times, over more than
/// `HIT_STREAK_SECONDS`.
const MAX_HITS: u32 = 3;
const HIT_STREAK_SECONDS: f32 = 3.0;

/// A unit's state when it last made progress.
struct ProgressCheckpoint {
    when: Tick,
    at: Vec2,
    load: Option<(ResourceId, u32)>,
    rounds: Option<u16>,
}

/// The hits that a unit has taken since it last moved or fought.
struct HitStreak {
    began: Tick,
    at: Vec2,
    hits: u32,
}

#[derive(Default)]
pub struct InvariantChecker {
    /// The total of each resource, wherever it is.
    totals: Option<Vec<i64>>,
    /// What each building lacked when it was first seen, and how many units were already there or
    /// were to come.
    needed: Vec<Amounts>,
    /// What each trained unit cost, though it may since have become another kind.
    trained: BTreeMap<UnitId, Option<Amounts>>,
    last_progress: BTreeMap<UnitId, ProgressCheckpoint>,
    hit_streaks: BTreeMap<UnitId, HitStreak>,
    /// The units that were dead a tick ago.
    dead: BTreeSet<UnitId>,
    /// The riders that lacked their place a tick ago.
    unseated: BTreeSet<UnitId>,
}

impl InvariantChecker {
    pub fn check(&mut self, game: &Game) -> Result<(), String> {
        let totals = self.count_resources(game);
        if *self.totals.get_or_insert_with(|| totals.clone()) != totals {
            return Err(format!(
                "resources went from {:?} to {totals:?}",
                self.totals
            ));
        }
        let mut members = game.squads().iter().flat_map(|squad| {
            squad
                .members
                .iter()
                .copied()
                .chain(squad.roles.iter().map(|role| role.unit))
        });
        if let Some(id) = members.find(|id| self.dead.contains(id)) {
            return Err(format!("{id:?} is dead, and still in a squad"));
        }
        for view in game.units() {
            let fault = match view.is_alive() {
                true if self.is_unseated(game, &view) => "has no seat in what holds it",
                true if view.body.inside.is_some() => continue,
                true if !is_open(game, &view) => "is inside something",
                true if self.has_stalled(game, &view) => "has made no progress",
                true if self.is_passive_under_fire(game, &view) => {
                    "is hit again and again, and neither fights nor moves"
                }
                false
                    if view.workplace().is_some()
                        || view.board.order().is_some()
                        || view.board.suggestion().is_some() =>
                {
                    "is dead, and still has a place"
                }
                alive => {
                    self.dead.extend((!alive).then_some(view.unit.id));
                    continue;
                }
            };
            return Err(format!(
                "{} at {} {fault}, under {:?}\n{}",
                view.unit.name,
                view.body.at,
                view.board.order(),
                view.summary()
            ));
        }
        Ok(())
    }

    /// Totals each resource in deposits, pickups, hands and buildings, and in all that has been
    /// built and trained.
    fn count_resources(&mut self, game: &Game) -> Vec<i64> {
        let level = game.level();
        let rules = &game.level().rules;
        let mut totals = vec![0; rules.names.resources.len()];
        let mut add = |amounts: &[(ResourceId, u32)], sign: i64| {
            amounts
                .iter()
                .for_each(|&(id, amount)| totals[id.index()] += sign * i64::from(amount))
        };
        game.deposits()
            .iter()
            .for_each(|(_, deposit)| add(&[(deposit.resource, deposit.amount)], 1));
        game.teams()
            .iter()
            .for_each(|(_, team)| add(&team.stock, 1));
        let lying = game.pickups().iter().filter(|(_, pickup)| !pickup.taken);
        lying.for_each(|(_, pickup)| add(&rules.pickup(pickup.kind).holds, 1));
        self.needed.extend(
            game.buildings()
                .iter()
                .skip(self.needed.len())
                .map(|(_, building)| building.needs.clone()),
        );
        for ((id, building), needed) in game.buildings().iter().zip(&self.needed) {
            add(needed, 1);
            add(&building.needs, -1);
            if !rules.building(building.kind).stores {
                add(&game.goods(id.into()), 1);
            }
            building
                .queue
                .iter()
                .for_each(|&kind| add(&rules.kind(kind).cost, 1));
        }
        for view in game.units() {
            add(&game.goods(view.unit.id.into()), 1);
            let paid = self.trained.entry(view.unit.id).or_insert_with(|| {
                let is_trained = level.entry_of(&view.unit.name).is_empty();
                is_trained.then(|| view.kind.cost.clone())
            });
            paid.iter().for_each(|cost| add(cost, 1));
        }
        totals
    }

    /// A rider is a tick behind what happens to its holder at the end of a tick.
    fn is_unseated(&mut self, game: &Game, view: &UnitView) -> bool {
        if view
            .body
            .inside
            .is_none_or(|holder| is_held_by(game, view, holder))
        {
            self.unseated.remove(&view.unit.id);
            return false;
        }
        !self.unseated.insert(view.unit.id)
    }

    fn is_passive_under_fire(&mut self, game: &Game, view: &UnitView) -> bool {
        let id = view.unit.id;
        let at = view.body.at;
        let fights = || {
            game.gunfire()
                .shots
                .iter()
                .any(|shot| shot.team == view.unit.team && shot.from.distance(at) < 0.3)
        };
        if self.hit_streaks.get(&id).is_some_and(|streak| {
            streak.at.distance(at) > 0.7 || fights() || may_stay_under_fire(game, view)
        }) {
            self.hit_streaks.remove(&id);
        }
        if !game.records().iter().any(|record| {
            record.unit == id && matches!(record.what, UnitEvent::Hit(by) if by != Thing::Unit(id))
        }) {
            return false;
        }
        let streak = self.hit_streaks.entry(id).or_insert(HitStreak {
            began: game.tick(),
            at,
            hits: 0,
        });
        streak.hits += 1;
        streak.hits >= MAX_HITS && game.tick().since(streak.began) > HIT_STREAK_SECONDS
    }

    fn has_stalled(&mut self, game: &Game, view: &UnitView) -> bool {
        let now = ProgressCheckpoint {
            when: game.tick(),
            at: view.body.at,
            load: view.body.load,
            rounds: view.arms.gun().map(|gun| gun.rounds),
        };
        let last = self
            .last_progress
            .entry(view.unit.id)
            .or_insert(ProgressCheckpoint { ..now });
        let has_progressed = last.at.distance(now.at) > 0.7
            || (last.load, last.rounds) != (now.load, now.rounds)
            || view.progress().is_some();
        // Pathfinding is costly, so whether an idle worker could harvest is checked only once a
        // second.
        if has_progressed
            || !(should_make_progress(game, view)
                || view.goal() == Some("idle")
                    && (!now.when.0.is_multiple_of(30) || could_harvest(game, view)))
        {
            *last = now;
        }
        game.tick().since(last.when) > MAX_STALL_SECONDS
    }
}

/// Whether the unit has been told to stay, has no goal by which to fight or flee, or has nowhere to
/// go. Rules that put its post above its wish to fight or flee tell it to stay too.
fn may_stay_under_fire(game: &Game, view: &UnitView) -> bool {
    let rules = &game.level().rules;
    let is_true = |name| {
        rules
            .mind
            .vocabulary()
            .measures
            .get(name)
            .is_some_and(|id| view.beliefs_view().measure(id) > 0.0)
    };
    let can_react = [Tag::Fights, Tag::Flees]
        .into_iter()
        .any(|tag| rules.any_tagged(view.board.goals(), tag));
    let has = |tag, goal| rules.tagged(tag).contains(&goal);
    let wants_to_react = view.mind.ranking().iter().any(|ranked| {
        ranked.score > 0.0
            && [Tag::Fights, Tag::Vital]
                .into_iter()
                .any(|tag| has(tag, ranked.goal))
    });
    let is_kept_at_post =
        wants_to_react && view.mind.goal().is_some_and(|goal| has(Tag::Patrols, goal));
    is_kept_at_post
        || !view.unit.ai
        || !view.body.attributes.acts
        || view.board.agent_control().is_some()
        || !can_react
        || ["must_stay", "forced", "cornered"].into_iter().any(is_true)
}

/// Whether `holder` is still there, is where its rider is, and holds no more than it can.
fn is_held_by(game: &Game, rider: &UnitView, holder: Thing) -> bool {
    let (seats, is_there) = match holder {
        Thing::Unit(id) => game.unit(id).map_or((0, false), |own| {
            (
                own.kind.seats.count,
                own.is_alive() && own.body.at.distance(rider.body.at) < 1.0,
            )
        }),
        Thing::Building(id) => {
            let own = &game.buildings()[id];
            (
                game.level()
                    .rules_of(own.team)
                    .building(own.kind)
                    .seats
                    .count,
                own.stands(),
            )
        }
        _ => (0, false),
    };
    is_there && game.riders(holder).count() <= seats
}

fn is_open(game: &Game, view: &UnitView) -> bool {
    let cell = Cell::of(view.body.at);
    let terrain = game.level().map.terrain(cell);
    let lets_through =
        |building: &Building| match game.level().are_allies(building.team, view.unit.team) {
            true => !building.attributes.blocks_allies,
            false => !building.attributes.blocks_enemies,
        };
    (terrain == Terrain::Ground || terrain == Terrain::Water && view.kind.swims)
        && game.buildings().iter().all(|(_, building)| {
            !building.stands()
                || lets_through(building)
                || building.footprint.distance(cell.centre()) > 0.0
        })
        && game
            .deposits()
            .iter()
            .all(|(_, deposit)| deposit.amount == 0 || deposit.at != cell)
}

/// Whether the unit has a plan that should make progress. Waiting in a queue counts as progress.
fn should_make_progress(game: &Game, view: &UnitView) -> bool {
    let queues = || {
        game.units().any(|other| {
            other.progress().is_some()
                && other
                    .workplace()
                    .is_some_and(|place| Some(place) == view.workplace())
        })
    };
    let ends =
        |id| ["move", "flank", "harvest", "build"].contains(&&game.level().rules.names.orders[id]);
    match view.goal() {
        Some("harvest" | "build" | "repair" | "explore") => !queues(),
        Some("obey") => view.board.order().is_some_and(|order| ends(order.id)) && !queues(),
        _ => false,
    }
}

/// How much the allies of `view` who are at a deposit, or on their way to it, will take from it.
fn amount_spoken_for(game: &Game, view: &UnitView, deposit: Thing) -> u32 {
    game.units()
        .filter(|other| {
            other.is_alive()
                && game.level().are_allies(other.unit.team, view.unit.team)
                && other.aim().is_some_and(|aim| aim.thing == deposit)
        })
        .map(|other| other.kind.capacity)
        .sum()
}

/// Whether the unit wants to harvest, knows of no enemy, and can get to both a store and a deposit
/// that its friends will not empty.
fn could_harvest(game: &Game, view: &UnitView) -> bool {
    let rules = &game.level().rules;
    let team = view.unit.team;
    let knowledge = &game.teams()[team].knowledge;
    let can_reach = |place: Footprint| {
        place
            .cells(1)
            .any(|cell| game.path(team, Cell::of(view.body.at), cell).is_some())
    };
    rules
        .mind
        .goals()
        .get("harvest")
        .is_some_and(|harvest| view.board.goals().contains(harvest))
        && view.board.order().is_none()
        && knowledge.contacts().is_empty()
        && view.board.contacts().is_empty()
        && game.deposits().iter().any(|(id, deposit)| {
            deposit.amount > amount_spoken_for(game, view, Thing::Deposit(id))
                && knowledge.deposit(id).is_some()
                && can_reach(deposit.footprint())
        })
        && game.buildings().iter().any(|(_, store)| {
            store.team == team
                && store.is_working()
                && rules.building(store.kind).stores
                && can_reach(store.footprint)
        })
}
