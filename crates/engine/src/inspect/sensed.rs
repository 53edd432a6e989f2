//! Sensing for explanations. It finds the targets of all a unit's goals, whereas normal play finds
//! only those of goals that could win.

use std::borrow::Cow;

use ironwill_mind::{Answer, GoalId, Id};

use super::UnitView;
use crate::state::{BeliefsView, Blackboard};
use crate::tick::SenseProbe;

/// A unit with a copy of its blackboard, on which the targets of all its goals have been sensed.
pub struct SensedView<'a> {
    view: UnitView<'a>,
    board: Cow<'a, Blackboard>,
}

impl<'a> UnitView<'a> {
    /// Senses the targets of all the unit's goals, without changing the game.
    pub fn sensed(&self) -> SensedView<'a> {
        let needs = &self.rules().dependencies;
        let goals = self.mind.repertoire().goals.iter();
        let targets = Vec::from_iter(
            goals
                .flat_map(|goal| &needs.goal_targets[goal.index()])
                .copied(),
        );
        let board = self
            .is_alive()
            .then(|| SenseProbe::sense_targets(self.game.world(), self.entity, &targets))
            .flatten();
        SensedView {
            view: *self,
            board: board.map_or(Cow::Borrowed(self.board), Cow::Owned),
        }
    }
}

impl SensedView<'_> {
    /// The beliefs with which to explain a goal.
    pub fn beliefs_view(&self) -> BeliefsView<'_> {
        BeliefsView::of(
            self.view.game.world(),
            self.view.unit,
            self.view.body,
            &self.board,
        )
    }

    /// Why the unit does or does not pursue `goal`.
    pub fn why_not(&self, goal: GoalId) -> Answer {
        self.view.mind.why_not(
            &self.view.rules().mind,
            goal,
            &self.beliefs_view(),
            self.view.game.tick().seconds(),
        )
    }
}
