//! The beliefs of a squad or a commander, for explaining its decisions.

use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Sighting, TargetId};
use ironwill_rules::{Measure, SectionExtras};

use crate::game::Game;
use crate::state::{Commander, Squad};

/// A blackboard, with the rules by which some of its measures are derived from others.
struct QuestionedBeliefs<'a, B> {
    board: &'a B,
    measures: &'a [Measure],
    extras: &'a SectionExtras,
}

impl Game {
    /// The beliefs of `squad`, to pass to [`why_not`](ironwill_mind::Mind::why_not).
    pub fn squad_beliefs<'a>(&'a self, squad: &'a Squad) -> impl Beliefs + 'a {
        let rules = self.level().rules_of(squad.team);
        QuestionedBeliefs {
            board: &squad.board,
            measures: &rules.squad_measures,
            extras: &rules.squad_extras,
        }
    }

    /// The beliefs of `commander`, to pass to [`why_not`](ironwill_mind::Mind::why_not).
    pub fn commander_beliefs<'a>(&'a self, commander: &'a Commander) -> impl Beliefs + 'a {
        let rules = self.level().rules_of(commander.team);
        QuestionedBeliefs {
            board: &commander.board,
            measures: &rules.commander_measures,
            extras: &rules.commander_extras,
        }
    }
}

impl<B: Beliefs> Beliefs for QuestionedBeliefs<'_, B> {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.board.measure(measure)
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        self.board.target(target)
    }

    fn position(&self) -> [f32; 3] {
        self.board.position()
    }

    fn measure_supposing(
        &self,
        goal: GoalId,
        measure: MeasureId,
        changed: MeasureId,
        value: f32,
    ) -> f32 {
        match self.measures[measure.index()]
            .derived()
            .filter(|_| measure != changed)
        {
            Some(derived) => self.extras.derived[derived]
                .formula
                .value(&|id| self.measure_supposing(goal, id, changed, value)),
            None => self.board.measure_supposing(goal, measure, changed, value),
        }
    }
}
