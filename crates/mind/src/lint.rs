//! Warnings about rules that compile, but cannot work as their author intends.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{FactChange, Need, Relation};
use crate::planner::Operator;
use crate::rules::{PROGRESS, Persistence, Sensing};
use crate::{ActionId, FactId, Goal, GoalId, Id, IdSet, Mistake, Repertoire, Rules};

/// The actions that could run in some situation, and what they can do to each fact.
#[derive(Default)]
struct Runnable {
    actions: IdSet<ActionId>,
    changes: BTreeMap<FactId, BTreeSet<FactChange>>,
}

impl Runnable {
    fn supplies(&self, need: &Need) -> bool {
        self.changes
            .get(&need.fact)
            .is_some_and(|changes| changes.iter().any(|change| need.is_helped_by(change)))
    }
}

impl<V> Rules<V> {
    /// Facts that nothing sets, actions that can never run, and goals that inhibit each other.
    pub fn warnings(&self) -> Vec<Mistake> {
        let mut warnings = Vec::new();
        let changed: BTreeSet<_> = self
            .operators
            .iter()
            .flat_map(|operator| &operator.changes)
            .map(|change| change.fact)
            .collect();
        for (_, name) in self.facts().iter().filter(|&(fact, name)| {
            !self.is_sensed(fact) && !changed.contains(&fact) && name != PROGRESS
        }) {
            let fix = "define it with is: When([…]), or give some action an effect on it";
            warnings.push(
                Mistake::new(format!("nothing sets the fact {name:?}"), fix).named("facts", name),
            );
        }
        let runnable = self.runnable(&self.everything());
        for (action, name) in self
            .actions()
            .iter()
            .filter(|(action, _)| !runnable.actions.contains(*action))
        {
            let needs = &self.operators[action.index()].needs;
            let cause = match contradiction(needs) {
                Some((a, b)) => format!(
                    "it needs both {} and {}",
                    self.facts.condition(&a),
                    self.facts.condition(&b)
                ),
                None => format!(
                    "nothing supplies {}",
                    self.list(needs.iter().filter(|need| !self.can_hold(need, &runnable)))
                ),
            };
            let fix = "change its needs, or add an action that supplies them";
            let warning = Mistake::new(format!("the action {name:?} can never run: {cause}"), fix);
            warnings.push(warning.field("needs").named("actions", name));
        }
        for (goal, name) in self.goals().iter() {
            if let Some(cycle) = self.inhibition_cycle(goal) {
                let names: Vec<String> = cycle
                    .iter()
                    .map(|&goal| format!("{:?}", &self.goals()[goal]))
                    .collect();
                let cause = format!("inhibition goes in a cycle: {}", names.join(" inhibits "));
                let fix = "take one of them out, or all of these goals can hold each other down";
                warnings.push(
                    Mistake::new(cause, fix)
                        .field("inhibits")
                        .named("goals", name),
                );
            }
        }
        warnings
    }

    /// The `Achieve` goals that can never stop scoring: they want a fact that starts afresh in
    /// every plan, and no factor can bring their score to 0. Each comes with that condition.
    pub fn restless_goals(&self) -> Vec<(GoalId, String)> {
        self.goals()
            .iter()
            .filter_map(|(id, _)| Some((id, self.never_satisfied_condition(id)?)))
            .collect()
    }

    /// The condition that makes a goal one of [`Rules::restless_goals`], if it is one.
    fn never_satisfied_condition(&self, id: GoalId) -> Option<String> {
        let goal = self.goal(id);
        let can_score_zero = goal.weight == 0.0
            || goal
                .factors
                .iter()
                .any(|(_, curve)| curve.range_from(f32::MIN).0 == 0.0);
        let unsensed = goal
            .wants
            .iter()
            .copied()
            .find(|need| !self.is_sensed(need.fact) && !need.holds(0))?;
        (goal.persistence == Persistence::Achieve && !can_score_zero)
            .then(|| self.facts.condition(&unsensed).to_string())
    }

    /// The actions that can have a part in a plan for `goal`.
    pub fn actions_for(&self, goal: GoalId) -> &[ActionId] {
        &self.goal(goal).task.actions
    }

    /// Its [warnings](Self::warnings), and one for each goal that not even all its actions can reach.
    pub fn warnings_and_unreachable_goals(&self) -> Vec<Mistake> {
        let warning = |(goal, missing): (GoalId, String)| {
            let name = &self.goals()[goal];
            let cause =
                format!("the goal {name:?} can never get a plan: no action supplies {missing}");
            Mistake::new(cause, "add an action that does, or change what it wants")
                .field("wants")
                .named("goals", name)
        };
        let unreachable = self.unreachable_goals(&self.everything());
        let mut warnings = self.warnings();
        warnings.extend(unreachable.into_iter().map(warning));
        warnings
    }

    /// The goals of `repertoire` that its actions can never reach, each with the conditions that
    /// are missing.
    pub fn unreachable_goals(&self, repertoire: &Repertoire) -> Vec<(GoalId, String)> {
        let runnable = self.runnable(repertoire);
        let missing =
            |goal: GoalId| Some((goal, self.missing_conditions(goal, repertoire, &runnable)?));
        repertoire.goals.iter().filter_map(missing).collect()
    }

    /// The conditions at the root of why `goal` is unreachable, or `None` if it is reachable.
    fn missing_conditions(
        &self,
        goal: GoalId,
        repertoire: &Repertoire,
        runnable: &Runnable,
    ) -> Option<String> {
        let Goal { task, steps, .. } = self.goal(goal);
        if !steps.is_empty() {
            let step = steps
                .iter()
                .find(|&&step| !runnable.actions.contains(step))?;
            return Some(format!("its step {:?}", &self.actions()[*step]));
        }
        let wanted: Vec<Need> = task.wanted().collect();
        let mut waiting: Vec<Need> = wanted
            .iter()
            .filter(|need| !self.can_hold(need, runnable))
            .copied()
            .collect();
        // A goal whose state can only be sensed has nothing to plan, so each condition needs an
        // action.
        if waiting.is_empty() && !wanted.iter().any(|need| runnable.supplies(need)) {
            waiting = wanted;
        }
        let mut seen = BTreeSet::new();
        let mut roots = BTreeSet::new();
        while let Some(need) = waiting.pop() {
            if seen.insert(need) {
                let achievers = task
                    .achievers(&need)
                    .filter(|&action| repertoire.actions.contains(action));
                let preconditions =
                    achievers.flat_map(|action| &self.operators[action.index()].needs);
                let before = waiting.len();
                waiting.extend(preconditions.filter(|need| !self.can_hold(need, runnable)));
                roots.extend((waiting.len() == before).then_some(need));
            }
        }
        (!seen.is_empty()).then(|| {
            self.list(if roots.is_empty() {
                seen.iter()
            } else {
                roots.iter()
            })
        })
    }

    fn runnable(&self, repertoire: &Repertoire) -> Runnable {
        let mut runnable = Runnable::default();
        // Each action, with the index of its first need that is not known to be reachable. A
        // stalled action waits until that need's fact can change.
        let mut waiting: Vec<(ActionId, usize)> = repertoire
            .actions
            .iter()
            .map(|action| (action, 0))
            .collect();
        let mut stalled: BTreeMap<FactId, Vec<(ActionId, usize)>> = BTreeMap::new();
        while let Some((action, met)) = waiting.pop() {
            let Operator { needs, changes, .. } = &self.operators[action.index()];
            if let Some(unmet) =
                (met..needs.len()).find(|&at| !self.can_hold(&needs[at], &runnable))
            {
                stalled
                    .entry(needs[unmet].fact)
                    .or_default()
                    .push((action, unmet));
            } else if contradiction(needs).is_none() {
                runnable.actions.insert(action);
                for change in changes {
                    if runnable
                        .changes
                        .entry(change.fact)
                        .or_default()
                        .insert(*change)
                    {
                        waiting.extend(stalled.remove(&change.fact).unwrap_or_default());
                    }
                }
            }
        }
        runnable
    }

    fn can_hold(&self, need: &Need, runnable: &Runnable) -> bool {
        let at_the_start = match &self.sensing[need.fact.index()] {
            Sensing::None => need.holds(0),
            Sensing::Cases(cases) => need.holds(0) || cases.iter().any(|case| need.holds(case.0)),
            Sensing::Count(_) => true,
        };
        at_the_start || runnable.supplies(need)
    }

    fn list<'a>(&self, needs: impl Iterator<Item = &'a Need>) -> String {
        needs
            .map(|need| self.facts.condition(need).to_string())
            .collect::<Vec<_>>()
            .join(" or ")
    }

    /// A chain of inhibition from `first` back to itself through later goals only, so each cycle is
    /// found once.
    fn inhibition_cycle(&self, first: GoalId) -> Option<Vec<GoalId>> {
        let mut seen = BTreeSet::new();
        let mut chains = vec![vec![first]];
        while let Some(chain) = chains.pop() {
            for &next in &self.goal(*chain.last()?).inhibits {
                let longer = [chain.as_slice(), &[next]].concat();
                if next == first {
                    return Some(longer);
                }
                if next > first && seen.insert(next) {
                    chains.push(longer);
                }
            }
        }
        None
    }
}

/// Two of `needs` that cannot hold together.
fn contradiction(needs: &[Need]) -> Option<(Need, Need)> {
    let mut needs = needs.to_vec();
    needs.sort_unstable();
    needs.chunk_by(|a, b| a.fact == b.fact).find_map(|alike| {
        let is_floor = |need: &&Need| matches!(need.relation, Relation::Equals | Relation::AtLeast);
        let highest = *alike.iter().rfind(is_floor)?;
        Some((
            highest,
            *alike.iter().find(|other| !other.holds(highest.value))?,
        ))
    })
}
