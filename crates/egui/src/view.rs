//! One mind at one moment, which all the widgets read.

use egui::Ui;
use ironwill_mind::{Beliefs, Blackboard, GoalId, History, Mind, Rules, Sighting};

type NameOf<'a> = &'a dyn Fn(Sighting) -> Option<String>;

/// A mind with its rules and beliefs. Each method draws one widget.
///
/// The widgets that explain run the mind's own scoring and planning again, so they cost nothing
/// while they are not shown.
pub struct MindView<'a, V, B> {
    pub(crate) rules: &'a Rules<V>,
    pub(crate) mind: &'a Mind,
    pub(crate) beliefs: &'a B,
    pub(crate) now: f64,
    pub(crate) suggester: &'a str,
    pub(crate) history: Option<&'a History>,
    pub(crate) candidates: Option<(&'a Blackboard, NameOf<'a>)>,
}

impl<'a, V, B: Beliefs> MindView<'a, V, B> {
    /// `now` is in the seconds that [`Mind::think`] is given.
    pub fn new(rules: &'a Rules<V>, mind: &'a Mind, beliefs: &'a B, now: f64) -> Self {
        Self {
            rules,
            mind,
            beliefs,
            now,
            suggester: "suggested",
            history: None,
            candidates: None,
        }
    }

    /// Names whoever suggests goals to the mind, for the ranking to show.
    pub fn suggested_by(self, suggester: &'a str) -> Self {
        Self { suggester, ..self }
    }

    /// Gives an [`Inspector`](crate::Inspector) the mind's decisions, for its timeline.
    pub fn with_history(self, history: &'a History) -> Self {
        let history = Some(history);
        Self { history, ..self }
    }

    /// Lets an [`Inspector`](crate::Inspector) say why the mind's blackboard has picked each
    /// candidate. `name_of` gives what the game calls one.
    pub fn with_candidates(
        self,
        board: &'a Blackboard,
        name_of: &'a dyn Fn(Sighting) -> Option<String>,
    ) -> Self {
        let candidates = Some((board, name_of));
        Self { candidates, ..self }
    }

    /// Why `goal` is being pursued, or why not, in a sentence.
    pub fn why(&self, ui: &mut Ui, goal: GoalId) {
        // Room is kept for the sentence, so that what can be dragged below it stays under the
        // pointer.
        ui.scope(|ui| {
            ui.set_min_height(64.0);
            ui.label(
                self.mind
                    .why_not(self.rules, goal, self.beliefs, self.now)
                    .sentence,
            );
        });
    }
}
