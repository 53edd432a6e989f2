//! A brain's history of decisions, and pausing the game at one of them.

use ironwill_mind::{Decision, History};

use crate::{Brain, Verbs};

/// How many decisions a brain keeps when a debugger turns its history on.
pub(crate) const USUAL_CAPACITY: usize = 200;

/// The decisions at which a brain pauses the game. See [`Brain::pause_on`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PauseOn {
    /// None of them.
    #[default]
    Nothing,
    /// Whenever it takes up another goal.
    AnyGoal,
    /// When it takes up the goal with this name.
    Goal(String),
}

impl PauseOn {
    fn includes(&self, decision: &Decision) -> bool {
        match self {
            Self::Nothing => false,
            Self::AnyGoal => decision.is_new_goal && decision.goal.is_some(),
            Self::Goal(goal) => decision.takes_up(goal),
        }
    }
}

/// What only a brain with a history has.
#[derive(Clone)]
pub(crate) struct Recorder {
    history: History,
    pause_on: PauseOn,
}

impl<V: Verbs> Brain<V> {
    /// Makes the brain keep its latest `capacity` decisions. They are not saved with it.
    pub fn with_history(mut self, capacity: usize) -> Self {
        self.keep_history(capacity);
        self
    }

    /// Starts a history of the latest `capacity` decisions, in place of any that the brain has.
    /// With 0 it keeps none, and pauses on nothing.
    pub fn keep_history(&mut self, capacity: usize) {
        let pause_on = self.pauses_on().clone();
        self.recorder = (capacity > 0).then(|| {
            let history = History::new(capacity);
            Box::new(Recorder { history, pause_on })
        });
        // The goal that it already has must not count as taken up at its next thought.
        self.record();
    }

    /// The brain's decisions, if it keeps them. Their times are by its [clock](Brain::seconds).
    pub fn history(&self) -> Option<&History> {
        Some(&self.recorder.as_ref()?.history)
    }

    /// Makes the brain pause `Time<Virtual>` at some of its decisions. It starts a history if it
    /// has none.
    pub fn pause_on(&mut self, decisions: PauseOn) {
        if self.recorder.is_none() && decisions != PauseOn::Nothing {
            self.keep_history(USUAL_CAPACITY);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.pause_on = decisions;
        }
    }

    /// The decisions at which the brain pauses the game.
    pub fn pauses_on(&self) -> &PauseOn {
        static NOTHING: PauseOn = PauseOn::Nothing;
        let recorder = self.recorder.as_ref();
        recorder.map_or(&NOTHING, |recorder| &recorder.pause_on)
    }

    /// Records the last thought. Returns its decision, if the game is to pause at that.
    pub(crate) fn record(&mut self) -> Option<&Decision> {
        let Recorder { history, pause_on } = self.recorder.as_deref_mut()?;
        let rules = &self.rules.as_ref()?.rules;
        let names = &self.names;
        let beliefs = self.board.named(|thing| names.of(thing));
        history
            .record(rules, &self.mind, &beliefs, self.seconds)
            .filter(|decision| pause_on.includes(decision))
    }
}
