//! What a blackboard has chosen among candidates, and why.

use egui::Ui;
use ironwill_mind::query::QueryExplanation;
use ironwill_mind::{Beliefs, Description, GoalId, Sighting};

use crate::parts::faint;
use crate::{MindView, candidates, why_that_button};

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// A button for each target that has several candidates, or is `open`. Returns the target whose
    /// button has been clicked.
    pub(crate) fn why_that_buttons(&self, ui: &mut Ui, open: Option<&str>) -> Option<&str> {
        let has_rivals = |target: &str| {
            let explanation = self.explain_query(target);
            explanation.is_some_and(|explanation| explanation.candidates.len() > 1)
        };
        let targets = self.rules.vocabulary().targets.iter().map(|(_, name)| name);
        let targets =
            Vec::from_iter(targets.filter(|&name| open == Some(name) || has_rivals(name)));
        if targets.is_empty() {
            return None;
        }
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            ui.label(faint("Why that"));
            for target in targets {
                if why_that_button(ui, target, open == Some(target)).clicked() {
                    clicked = Some(target);
                }
            }
        });
        clicked
    }

    pub(crate) fn explain_query(&self, target: &str) -> Option<QueryExplanation<Sighting>> {
        let (board, name_of) = self.candidates?;
        let explanation = board.explain_query(self.mind, self.rules, target, name_of);
        explanation.ok()
    }

    /// The target of a goal with `for_each`, and how the goal scores its candidates.
    pub(crate) fn explain_choice(
        &self,
        goal: GoalId,
    ) -> Option<(&str, QueryExplanation<Sighting>)> {
        let (board, name_of) = self.candidates?;
        let target = &self.rules.vocabulary().targets[self.rules.goal(goal).for_each()?];
        let goal = &self.rules.goals()[goal];
        let explanation = board.explain_choice(self.mind, self.rules, goal, name_of);
        Some((target, explanation.ok()?))
    }

    /// As [`candidates()`], with the descriptions of the rules.
    pub(crate) fn candidates_for(
        &self,
        ui: &mut Ui,
        target: &str,
        explanation: &QueryExplanation<Sighting>,
        hovered: Option<Sighting>,
    ) -> Option<Sighting> {
        let vocabulary = self.rules.vocabulary();
        let describe = |name: &str| -> Option<Description> {
            let measure = match name.strip_prefix("it.") {
                Some(feature) => vocabulary.measures.get(&format!("{target}.{feature}")),
                None => vocabulary.measures.get(name),
            };
            vocabulary.description(measure?).cloned()
        };
        candidates(ui, explanation, hovered, describe)
    }
}
