//! Dropping a plan whose steps so far were for another thing.
//!
//! All that this needs is stored with the blackboard, so it also holds for one that was read back or given new keys.

use smallvec::SmallVec;

use super::choosing::is_same;
use super::{Blackboard, look_up};
use crate::beliefs::ForGoal;
use crate::{ActionId, Beliefs, Ending, GoalId, Mind, Rules, Sighting, TargetId};

/// Targets, each with what it was.
type Aims = SmallVec<[(TargetId, Sighting); 4]>;

impl Blackboard {
    /// The targets of the steps that `mind` has begun, in their order, as of the last thought.
    #[inline]
    pub(super) fn aims_so_far<V>(&self, mind: &Mind, rules: &Rules<V>) -> Aims {
        let Some(goal) = mind.goal() else { return Aims::new() };
        let begun = mind.plan().iter().take(mind.steps_done() + usize::from(mind.step().is_some()));
        let targets = begun.filter_map(|&action| rules.action(action).target);
        let running = self.running.filter(|step| mind.plan().contains(&step.action));
        let running = running.and_then(|step| rules.action(step.action).target.zip(step.aim));
        let aim =
            |target| running.filter(|aim| aim.0 == target).or_else(|| Some((target, self.last_seen(goal, target)?)));
        targets.filter_map(aim).collect()
    }

    /// Of the nearest candidate only the key is kept, which is all that counts unless it is a mere place.
    fn last_seen(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        let chosen = self.choice(goal).filter(|choice| choice.target == target).map(|choice| choice.sighting);
        chosen.or_else(|| Some(Sighting { key: look_up(&self.nearest, target).filter(|&key| key != 0)?, at: [0.0; 3] }))
    }

    /// Drops the plan if it is yet to come back to one of `aims`, and that has become another thing.
    #[inline]
    pub(super) fn check_aims<V>(&self, aims: &Aims, mind: &mut Mind, rules: &Rules<V>) {
        let Some((goal, &(latest, sighting))) = mind.goal().zip(aims.last()) else { return };
        mind.aim = Some((latest, sighting.key));
        for &(target, before) in aims {
            let Some(now) = self.sighting_for(goal, target) else { continue };
            if is_same(self.successor(target, before).unwrap_or(Sighting { at: now.at, ..before }), now) {
                continue;
            }
            let came_true = mind.step().is_some_and(|action| rules.has_come_about(action, &ForGoal(self, goal)));
            let (done, rest) = mind.plan().split_at(mind.steps_done() + usize::from(came_true));
            let is_aimed = |action: &&ActionId| rules.action(**action).target == Some(target);
            let follows_on = !came_true && target == latest && rest.first().filter(is_aimed).is_some();
            let is_spoilt = if follows_on {
                // The mind sees to a change of key itself, after it has ranked its goals.
                before.key == now.key
            } else {
                // An action that comes round again starts another errand, which may well be to another thing.
                rest.iter().find(is_aimed).is_some_and(|action| !done.contains(action))
            };
            if is_spoilt {
                mind.end_step(if came_true { Ending::CameTrue } else { Ending::Retargeted });
                return mind.drop_plan();
            }
        }
    }
}
