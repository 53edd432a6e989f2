//! Faults in rules that compile, but cannot work as their author hopes.

use std::collections::BTreeSet;

use crate::facts::{Need, Relation};
use crate::rules::Sensing;
use crate::{ActionId, GoalId, Id, Mistake, Repertoire, Rules};

impl<V> Rules<V> {
    /// Facts that nothing sets, actions that can never run, and goals that inhibit each other.
    pub fn warnings(&self) -> Vec<Mistake> {
        let mut warnings = Vec::new();
        let changed: BTreeSet<_> =
            self.operators.iter().flat_map(|operator| &operator.changes).map(|change| change.fact).collect();
        for (_, name) in self.facts().iter().filter(|(fact, _)| !self.is_sensed(*fact) && !changed.contains(fact)) {
            let fix = "define it with is: When([…]), or give some action an effect on it";
            warnings.push(Mistake::new(format!("nothing sets the fact {name:?}"), fix).named("facts", name));
        }
        let runnable = self.runnable(&self.everything());
        for (action, name) in self.actions().iter().filter(|(action, _)| !runnable.contains(action)) {
            let needs = &self.operators[action.index()].needs;
            let cause = match contradiction(needs) {
                Some((a, b)) => format!("it needs both {} and {}", self.facts.condition(a), self.facts.condition(b)),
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
                let names: Vec<String> = cycle.iter().map(|&goal| format!("{:?}", &self.goals()[goal])).collect();
                let cause = format!("inhibition goes in a cycle: {}", names.join(" inhibits "));
                let fix = "take one of them out, or all of these goals can hold each other down";
                warnings.push(Mistake::new(cause, fix).field("inhibits").named("goals", name));
            }
        }
        warnings
    }

    /// The goals of `repertoire` that its actions can never reach, each with the conditions that are missing.
    pub fn unreachable_goals(&self, repertoire: &Repertoire) -> Vec<(GoalId, String)> {
        let runnable = self.runnable(repertoire);
        let missing = |goal: GoalId| {
            // A goal whose state can only be sensed has nothing to plan, so each condition needs an action.
            let wanted: Vec<Need> = self.goal(goal).task.wanted().collect();
            let mut waiting: Vec<Need> =
                wanted.iter().filter(|need| !self.can_hold(need, &runnable)).copied().collect();
            if waiting.is_empty() && !wanted.iter().any(|need| self.is_supplied(need, &runnable)) {
                waiting = wanted;
            }
            let (mut seen, mut roots) = (BTreeSet::new(), BTreeSet::new());
            while let Some(need) = waiting.pop() {
                if seen.insert(need) {
                    let helpers = repertoire.actions.iter().filter(|&action| self.helps(action, &need));
                    let behind = helpers.flat_map(|action| &self.operators[action.index()].needs);
                    let before = waiting.len();
                    waiting.extend(behind.filter(|need| !self.can_hold(need, &runnable)));
                    roots.extend((waiting.len() == before).then_some(need));
                }
            }
            (!seen.is_empty()).then(|| (goal, self.list(if roots.is_empty() { seen.iter() } else { roots.iter() })))
        };
        repertoire.goals.iter().filter_map(missing).collect()
    }

    /// The actions of `repertoire` that could run in some situation.
    fn runnable(&self, repertoire: &Repertoire) -> BTreeSet<ActionId> {
        let mut runnable = BTreeSet::new();
        loop {
            let before = runnable.len();
            for action in repertoire.actions.iter() {
                let needs = &self.operators[action.index()].needs;
                if !runnable.contains(&action)
                    && contradiction(needs).is_none()
                    && needs.iter().all(|need| self.can_hold(need, &runnable))
                {
                    runnable.insert(action);
                }
            }
            if runnable.len() == before {
                return runnable;
            }
        }
    }

    fn can_hold(&self, need: &Need, runnable: &BTreeSet<ActionId>) -> bool {
        let at_the_start = match &self.sensing[need.fact.index()] {
            Sensing::None => need.holds(0),
            Sensing::Cases(cases) => need.holds(0) || cases.iter().any(|case| need.holds(case.0)),
            Sensing::Count(_) => true,
        };
        at_the_start || self.is_supplied(need, runnable)
    }

    fn is_supplied(&self, need: &Need, runnable: &BTreeSet<ActionId>) -> bool {
        runnable.iter().any(|&action| self.helps(action, need))
    }

    pub(crate) fn helps(&self, action: ActionId, need: &Need) -> bool {
        self.operators[action.index()].changes.iter().any(|change| need.is_helped_by(change))
    }

    fn list<'a>(&self, needs: impl Iterator<Item = &'a Need>) -> String {
        needs.map(|need| self.facts.condition(need).to_string()).collect::<Vec<_>>().join(" or ")
    }

    /// A chain of inhibition from `first` back to itself through later goals only, so each cycle is found once.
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
fn contradiction(needs: &[Need]) -> Option<(&Need, &Need)> {
    let pairs = needs.iter().flat_map(|a| needs.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| a.fact == b.fact).find(|(a, b)| match (a.relation, b.relation) {
        (Relation::Equals, _) | (Relation::AtLeast, Relation::Below) => !b.holds(a.value),
        _ => false,
    })
}
