//! The three choices of a thought: the nearest candidates, what queries find, and what goals take.

use super::candidates::ChosenCandidate;
use super::chooser::{Allowed, ChoiceMemory, Chooser};
use super::{Blackboard, Measures, look_up, put};
use crate::query::{Finding, Gives};
use crate::rules::{BlackboardRules, ForEachGoal, FoundTarget, NEAREST};
use crate::{Id, Mind, Rules, Sighting, TargetId};

impl Blackboard {
    /// Sets each of the game's targets that has candidates to the nearest of them.
    #[inline]
    pub(super) fn pick_nearest<V>(
        &mut self,
        earlier_targets: &[(TargetId, Sighting)],
        mind: &Mind,
        rules: &Rules<V>,
        now: f64,
        ChoiceMemory { scorer, shortlist }: &mut ChoiceMemory,
    ) {
        for target in (0..rules.board_rules.game_target_count).map(TargetId::from_index) {
            let thing = look_up(&self.nearest, target).filter(|&key| key != 0);
            let place = || {
                let aim = look_up(earlier_targets, target).filter(|aim| aim.key == 0)?;
                self.track(target, aim)
            };
            let current = thing
                .map(|key| Sighting { key, at: [0.0; 3] })
                .or_else(place);
            let row = Chooser::new(self, mind, rules, target, current, now, shortlist)
                .pick(&NEAREST, scorer);
            if row.is_some() || self.sighting(target).is_none() {
                self.adopt(target, row, &rules.board_rules);
            }
        }
    }

    /// Updates a target that a query finds.
    pub(super) fn find<V>(
        &mut self,
        found: &FoundTarget,
        mind: &Mind,
        rules: &Rules<V>,
        now: f64,
        ChoiceMemory { scorer, shortlist }: &mut ChoiceMemory,
    ) {
        let (target, query, board_rules) = (found.target, &found.query, &rules.board_rules);
        let before = self.sighting(target);
        let current = before.and_then(|before| self.track(board_rules.source_of(target), before));
        let mut chooser = Chooser::new(self, mind, rules, target, current, now, shortlist);
        let kept = chooser.current_row();
        let is_waiting = |then: f64| (0.0..found.every).contains(&(now - then));
        // The scorer checks the present choice only for a query that gives the best.
        let is_lost = query.gives == Gives::Count && before.is_some() && kept.is_none();
        let is_due = is_lost || !look_up(&self.looked, target).is_some_and(is_waiting);
        let result = match scorer.find(query, &chooser, is_due, before.is_some()) {
            Finding::Unchanged if kept.is_none() => return,
            Finding::Unchanged => return self.adopt(target, kept, board_rules),
            Finding::Kept(result) => Some(result),
            Finding::Searched(result) => result,
        };
        let (count, mut value) = result.map_or((0, 0.0), |result| (result.count, result.value));
        let middle = result.and_then(|result| result.middle);
        let best = result.map(|result| *result.best);
        let mut row = match query.gives {
            Gives::Best => best,
            Gives::Count => chooser.best(Allowed::Trusted, query, scorer),
            Gives::Middle => None,
        };
        if row.is_none() && query.gives != Gives::Middle && chooser.has_blacklisted() {
            row = chooser.best(Allowed::Usable, query, scorer);
        }
        if let Some(row) = row.filter(|_| query.gives == Gives::Best) {
            value = query.value_of(&chooser, &row);
        }
        self.adopt(target, row, board_rules);
        if let Some(at) = middle {
            self.targets[target.index()] = Some(Sighting { key: 0, at });
        }
        let totals = [
            found.count.zip(Some(count as f32)),
            found.value.zip(Some(value)),
        ];
        for (measure, total) in totals.into_iter().flatten() {
            self.measures[measure.index()] = total;
        }
        if is_due {
            put(&mut self.looked, target, now);
        }
    }

    /// Picks the best candidate for a goal with `for_each`.
    pub(super) fn choose<V>(
        &mut self,
        rule: &ForEachGoal,
        mind: &Mind,
        rules: &Rules<V>,
        now: f64,
        ChoiceMemory { scorer, shortlist }: &mut ChoiceMemory,
    ) {
        let current = self.committed_choice(rule, mind, &rules.board_rules);
        let mut chooser = Chooser::new(self, mind, rules, rule.target, current, now, shortlist);
        chooser.choose_for(rule, scorer);
        let row = chooser.pick(&rule.query, scorer);
        let choice = row.map(|row| ChosenCandidate {
            goal: rule.goal,
            target: rule.target,
            sighting: chooser.sighting(row),
            measures: Measures::from_slice(chooser.supposing(row).measures),
        });
        self.choices.retain(|choice| choice.goal != rule.goal);
        self.choices.extend(choice);
    }

    /// The commitment of the pursued goal applies to its candidate too, so that it does not dither.
    pub(super) fn committed_choice(
        &self,
        rule: &ForEachGoal,
        mind: &Mind,
        board_rules: &BlackboardRules,
    ) -> Option<Sighting> {
        let choice = self.choice(mind.goal().filter(|&goal| goal == rule.goal)?)?;
        self.track(board_rules.source_of(rule.target), choice.sighting)
    }

    /// Sets `target` and its measures to the candidate at `row`, or to nothing.
    fn adopt(&mut self, target: TargetId, row: Option<usize>, board_rules: &BlackboardRules) {
        let features = board_rules.features_of(target);
        let candidate = row.map(|row| &self.candidates[row]);
        self.targets[target.index()] = candidate.map(|candidate| candidate.sighting);
        match candidate {
            Some(candidate) => candidate.write_into(&mut self.measures, features),
            None => features
                .iter()
                .for_each(|feature| self.measures[feature.index()] = 0.0),
        }
    }
}
