//! Dropping a plan whose steps so far were for a target that has since become another thing.
//!
//! All the state for this is stored with the blackboard, so it also works after loading or after
//! keys are remapped.

use smallvec::SmallVec;

use super::candidates::is_same_thing;
use super::{Blackboard, look_up};
use crate::{ActionId, Beliefs, Ending, GoalId, Mind, Rules, Sighting, TargetId};

/// Targets, each with its earlier sighting.
type StepTargets = SmallVec<[(TargetId, Sighting); 4]>;

impl Blackboard {
    /// The targets of the steps that `mind` has begun, in their order, as of the last thought.
    #[inline]
    pub(super) fn targets_so_far<V>(&self, mind: &Mind, rules: &Rules<V>) -> StepTargets {
        let Some(goal) = mind.goal() else {
            return StepTargets::new();
        };
        let begun = mind
            .plan()
            .iter()
            .take(mind.steps_done() + usize::from(mind.step().is_some()));
        let targets = begun.filter_map(|&action| rules.action(action).target);
        let running = self
            .running
            .filter(|step| mind.plan().contains(&step.action));
        let running = running.and_then(|step| rules.action(step.action).target.zip(step.aim));
        let aim = |target| {
            running
                .filter(|aim| aim.0 == target)
                .or_else(|| Some((target, self.last_seen(goal, target)?)))
        };
        targets.filter_map(aim).collect()
    }

    /// Only the key of the nearest candidate is kept, which is enough unless the candidate is a
    /// plain place.
    fn last_seen(&self, goal: GoalId, target: TargetId) -> Option<Sighting> {
        let chosen = self
            .choice(goal)
            .filter(|choice| choice.target == target)
            .map(|choice| choice.sighting);
        chosen.or_else(|| {
            Some(Sighting {
                key: look_up(&self.nearest, target).filter(|&key| key != 0)?,
                at: [0.0; 3],
            })
        })
    }

    /// Drops the plan if a remaining step uses one of `earlier_targets`, and that target has become
    /// another thing.
    #[inline]
    pub(super) fn check_retargeting<V>(
        &self,
        earlier_targets: &StepTargets,
        mind: &mut Mind,
        rules: &Rules<V>,
    ) {
        let Some((goal, &(latest, sighting))) = mind.goal().zip(earlier_targets.last()) else {
            return;
        };
        mind.aim = Some((latest, sighting.key));
        for &(target, before) in earlier_targets {
            let Some(now) = self.target_for(goal, target) else {
                continue;
            };
            if is_same_thing(
                self.track(rules.board_rules.source_of(target), before)
                    .unwrap_or(Sighting {
                        at: now.at,
                        ..before
                    }),
                now,
            ) {
                continue;
            }
            let came_true = mind
                .step()
                .is_some_and(|action| rules.effects_hold(action, &rules.reader(goal, self)));
            let (done, rest) = mind
                .plan()
                .split_at(mind.steps_done() + usize::from(came_true));
            let is_aimed = |action: &&ActionId| rules.action(**action).target == Some(target);
            let follows_on =
                !came_true && target == latest && rest.first().filter(is_aimed).is_some();
            let is_invalid = if follows_on {
                // The mind handles a change of key itself, after it has ranked its goals.
                before.key == now.key
            } else {
                // An action that the plan repeats starts another errand, which may well have
                // another target.
                rest.iter()
                    .find(is_aimed)
                    .is_some_and(|action| !done.contains(action))
            };
            if is_invalid {
                mind.end_step(if came_true {
                    Ending::CameTrue
                } else {
                    Ending::Retargeted
                });
                return mind.drop_plan();
            }
        }
    }
}
