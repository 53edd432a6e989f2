//! Which of Ironwill's files some RON is meant as.

use ironwill_mind::GameVocabulary;
use ironwill_text::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Level,
    Rules,
    /// A planning problem.
    Problem,
    /// The rules of a character in another game.
    Mind,
    /// What such a game offers its rules.
    Vocabulary,
}

impl FileKind {
    const MIND_ENDING: &str = ".mind.ron";

    /// It goes by the file's name and its outermost fields. `None` for RON of some other program.
    pub fn of(source: &Source) -> Option<Self> {
        if Self::mind_stem(source.name()).is_some() {
            Some(Self::Mind)
        } else if source.is_level() || source.has_any_field(&["units"]) {
            Some(Self::Level)
        } else if source.has_any_field(&["goal", "start"]) {
            Some(Self::Problem)
        } else if GameVocabulary::is_vocabulary(source.text()) {
            Some(Self::Vocabulary)
        } else {
            source.is_rules().then_some(Self::Rules)
        }
    }

    /// `name` without the ending that marks the rules of another game, if it has that.
    pub fn mind_stem(name: &str) -> Option<&str> {
        let (stem, ending) =
            name.split_at_checked(name.len().checked_sub(Self::MIND_ENDING.len())?)?;
        ending
            .eq_ignore_ascii_case(Self::MIND_ENDING)
            .then_some(stem)
    }
}
