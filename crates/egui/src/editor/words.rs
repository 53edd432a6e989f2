//! What a game calls the things in its rules.

use ironwill_mind::Description;

/// A measure in plain words.
#[derive(Clone, Debug, PartialEq)]
pub enum Phrase {
    /// For a number, such as "the distance to the enemy".
    Noun(String),
    /// For a yes or no, such as "the enemy is in range".
    Clause(String),
}

impl Phrase {
    pub(super) fn text(&self) -> &str {
        let (Self::Noun(text) | Self::Clause(text)) = self;
        text
    }

    pub(super) fn is_flag(&self) -> bool {
        matches!(self, Self::Clause(_))
    }
}

/// A game's own words for the editor, and what its rules can name beyond their vocabulary. Where a
/// method gives nothing, the editor goes by names and descriptions.
pub trait Words {
    /// What to call a measure. That of a candidate starts with `it.`.
    fn measure(&self, _name: &str) -> Option<Phrase> {
        None
    }

    /// What it means that a fact holds, such as "the enemy is down".
    fn fact(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether the list of measures should have this one.
    fn offers(&self, _measure: &str) -> bool {
        true
    }

    /// Whether the list of ready-made goals should have this one.
    fn offers_goal(&self, _goal: &str) -> bool {
        true
    }

    /// Whether a goal can be made from nothing. For a mind with tactics, that is a new tactic too.
    fn offers_new_goals(&self) -> bool {
        true
    }

    /// Whether the editor has its tab of queries.
    fn offers_queries(&self) -> bool {
        true
    }

    /// The measures of a query's candidate, each with its `it.`.
    fn candidate_measures(&self) -> Vec<(String, Description)> {
        let distance = Description::new("How far off it is.", "", 0.0..=20.0);
        let current = Description::flag("Whether it is the present choice.");
        vec![
            ("it.distance".into(), distance),
            ("it.current".into(), current),
        ]
    }

    /// Whether a query finds this target.
    fn is_query(&self, _target: &str) -> bool {
        true
    }

    /// The goals that a tactic's role can suggest. With none, the mind has no tactics.
    fn role_goals(&self) -> Vec<String> {
        Vec::new()
    }

    /// The posts that a role can have, each as it is written and in words. The first is the
    /// default, and a new role has the second.
    fn role_posts(&self) -> Vec<(String, String)> {
        Vec::new()
    }
}

/// The words of a game that has none of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainWords;

impl Words for PlainWords {}
