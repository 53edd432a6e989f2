//! Finders: the sensors that pick a unit's targets from what it believes.

mod enemies;
mod shelter;
mod sites;
mod supplies;
mod wander;
mod work;

use ironwill_mind::{Beliefs, Id, IdSet, MeasureId, Mind, TargetId};

use super::{Finding, Observer};
use crate::rules::Finder;
use crate::state::Slot;
use crate::{Aim, Blackboard, Cell, Mindset, Thing, Tick};

/// Seconds between two costly searches for one target.
const SEARCH_EVERY: f32 = 0.6;
/// Cells by which another target must be better for a unit to turn away from the one that it has chosen.
const WORTH_OF_STAYING: f32 = 2.0;

/// One look for one target.
struct Search<'a> {
    observer: &'a Observer<'a>,
    board: &'a mut Blackboard,
    findings: &'a [Finding],
    /// What the target was until now.
    current: Option<Aim>,
    next_search: Tick,
}

impl Search<'_> {
    /// Whether a costly search is allowed now. If so, the next one must wait.
    fn may_search(&mut self) -> bool {
        let allowed = self.observer.now >= self.next_search;
        if allowed {
            self.next_search = self.observer.now.after(SEARCH_EVERY);
        }
        allowed
    }

    /// Keeps the current target for as long as it is `valid`. Looks for another at once when it stops being so.
    fn keep_or(
        &mut self,
        valid: impl FnOnce(&Self, &Aim) -> bool,
        search: impl FnOnce(&mut Self) -> Option<Aim>,
    ) -> Option<Aim> {
        let kept = self.current.filter(|aim| !self.board.shuns(aim.thing) && valid(self, aim));
        if kept.is_none() && (self.may_search() || self.current.is_some()) { search(self) } else { kept }
    }

    fn cell(&self, cell: Cell) -> Aim {
        Aim::ground(cell.centre(), self.observer.now)
    }

    fn is_current(&self, thing: Thing) -> bool {
        self.current.is_some_and(|aim| aim.thing == thing)
    }
}

/// The candidate with the least cost. Among equals, the first.
fn cheapest<T>(candidates: impl Iterator<Item = (f32, T)>) -> Option<T> {
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
}

/// As [`cheapest`], among those that pass a `test` which is too costly to put to them all.
fn cheapest_that<T>(candidates: impl Iterator<Item = (f32, T)>, mut test: impl FnMut(&T) -> bool) -> Option<T> {
    let better = |best: Option<(f32, T)>, next: (f32, T)| {
        if best.as_ref().is_none_or(|best| next.0 < best.0) && test(&next.1) { Some(next) } else { best }
    };
    candidates.fold(None, better).map(|(_, best)| best)
}

/// Finds what it takes to score each goal, and for those that are in the running, all that their plans read.
pub(super) fn targets(observer: &Observer, mind: &Mind, board: &mut Blackboard, findings: &[Finding]) {
    let rules = observer.world.rules();
    let mut found = IdSet::default();
    let mut find_once = |board: &mut Blackboard, target: TargetId| {
        if !found.contains(target) {
            found.insert(target);
            find(observer, board, findings, target);
        }
    };
    for goal in mind.repertoire().goals.iter() {
        let pressed =
            [mind.goal(), board.forced_goal, board.suggestion.map(|suggestion| suggestion.goal)].contains(&Some(goal));
        let read = |measure: MeasureId| {
            rules.measures[measure.index()].target().into_iter().for_each(|target| find_once(board, target));
            Mindset { board, team: observer.team, rules }.measure(measure)
        };
        if pressed || rules.mind.goal(goal).may_score(read) {
            rules.targets_of[goal.index()].iter().for_each(|&target| find_once(board, target));
        }
    }
    board.slots.retain(|slot| found.contains(slot.target));
}

fn find(observer: &Observer, board: &mut Blackboard, findings: &[Finding], target: TargetId) {
    let index = board.slots.iter().position(|slot| slot.target == target).unwrap_or_else(|| {
        board.slots.reserve_exact(1);
        board.slots.push(Slot { target, aim: None, next_search: Tick(0) });
        board.slots.len() - 1
    });
    let slot = board.slots[index];
    let mut search = Search { observer, board, findings, current: slot.aim, next_search: slot.next_search };
    let aim = match observer.world.rules().finders[slot.target.index()] {
        Finder::Enemy => search.enemy(),
        Finder::Threat => search.threat(),
        Finder::Lead => search
            .board
            .lead
            .map(|lead| Aim::ground(lead.at, lead.since))
            .filter(|aim| !search.board.shuns(aim.thing) && search.board.may_go_after(aim.place, observer.kind)),
        Finder::Grenade => search.grenade(),
        Finder::GrenadeAim => search.grenade_aim(),
        Finder::Refuge => search.refuge(),
        Finder::OutOfBlast => search.out_of_blast(),
        Finder::Cover => search.cover(),
        Finder::Hideout => search.hideout(),
        Finder::Lookout => search.lookout(),
        Finder::Deposit { resource } => search.deposit(resource),
        Finder::Store => search.store(),
        Finder::Site => search.site(),
        Finder::Damaged => search.damaged(),
        Finder::Material => search.material(),
        Finder::Dump => search.dump(),
        Finder::Pickup(kind) => search.pickup(kind),
        Finder::Ally { health_below } => search.ally(health_below),
        Finder::Waypoint => search.waypoint(),
        Finder::Unexplored => search.unexplored(),
        Finder::Ordered => search.ordered(),
        Finder::Suggested => search.board.suggestion.map(|suggestion| Aim::ground(suggestion.place, observer.now)),
        Finder::Place(x, y) => Some(search.cell(observer.world.map().clamp(Cell::new(x, y)))),
    };
    board.slots[index].next_search = search.next_search;
    board.news |= aim.is_some() && slot.aim.is_none();
    board.slots[index].aim = aim;
}
