//! What a measure, a target or a verb means, for debuggers, editors and manuals.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use crate::{ActionId, Id, MeasureId, Mistake, Rules, TargetId, Vocabulary, did_you_mean};

/// What a number means: one plain sentence, its unit, and the values that it usually has.
///
/// ```
/// use ironwill_mind::Description;
///
/// let distance = Description::new("How far off the wolf is.", "metres", 0.0..=50.0);
/// assert_eq!(distance.to_string(), "How far off the wolf is. Usually 0 to 50 metres.");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// One plain sentence.
    pub sentence: Cow<'static, str>,
    /// What it counts, in the plural. Empty for a plain number.
    pub unit: &'static str,
    /// The least and the greatest of its usual values, if they are known.
    pub usual: Option<(f32, f32)>,
}

impl Description {
    /// The unit of a measure that is 1 for yes and 0 for no.
    pub const FLAG: &'static str = "yes or no";
    /// The unit of a measure that runs from 0 to 1.
    pub const SHARE: &'static str = "share";

    /// A number of `unit` that is usually within `usual`.
    pub fn new(
        sentence: impl Into<Cow<'static, str>>,
        unit: &'static str,
        usual: RangeInclusive<f32>,
    ) -> Self {
        Self {
            sentence: sentence.into(),
            unit,
            usual: Some(usual.into_inner()),
        }
    }

    /// A number that is always 0 or 1.
    pub fn flag(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self::new(sentence, Self::FLAG, 0.0..=1.0)
    }

    /// A number that is always from 0 to 1.
    pub fn share(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self::new(sentence, Self::SHARE, 0.0..=1.0)
    }

    /// A number of which only the meaning is known.
    pub fn plain(sentence: impl Into<Cow<'static, str>>) -> Self {
        Self {
            sentence: sentence.into(),
            ..Self::default()
        }
    }

    /// Whether the number can never be outside 0 to 1.
    pub fn is_fraction(&self) -> bool {
        [Self::FLAG, Self::SHARE].contains(&self.unit)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = match (self.unit, self.usual) {
            (Self::FLAG, _) => "1 for yes, and 0 for no.".to_owned(),
            (Self::SHARE, _) => "From 0 to 1.".to_owned(),
            ("", Some((low, high))) => format!("Usually {low} to {high}."),
            (unit, Some((low, high))) => format!("Usually {low} to {high} {unit}."),
            (_, None) => String::new(),
        };
        formatter.write_str(format!("{} {values}", self.sentence).trim())
    }
}

impl Vocabulary {
    /// Says what the measure, or else the target, called `name` means.
    ///
    /// ```
    /// use ironwill_mind::{Description, Vocabulary};
    ///
    /// let vocabulary = Vocabulary::new(["hunger"], ["hen"])
    ///     .described("hunger", Description::share("How empty its stomach is."))?
    ///     .described("hen", Description::plain("A hen that it can see."))?;
    /// let hunger = vocabulary.description(vocabulary.measures.find("hunger")?);
    /// assert!(hunger.is_some_and(Description::is_fraction));
    /// # Ok::<(), ironwill_mind::Mistake>(())
    /// ```
    pub fn described(mut self, name: &str, description: Description) -> Result<Self, Mistake> {
        match (self.measures.get(name), self.targets.get(name)) {
            (Some(measure), _) => self.describe(measure, description),
            (None, Some(target)) => self.describe_target(target, description),
            (None, None) => {
                let measures = self.measures.iter().map(|(_, name)| name);
                let targets = self.targets.iter().map(|(_, name)| name);
                let fix = did_you_mean(name, measures.chain(targets));
                return Err(Mistake::new(
                    format!("unknown measure or target {name:?}"),
                    fix,
                ));
            }
        }
        Ok(self)
    }

    /// Says what `measure` means.
    pub fn describe(&mut self, measure: MeasureId, description: Description) {
        set(&mut self.descriptions, measure.index(), description);
    }

    /// What `measure` means, if that has been said.
    pub fn description(&self, measure: MeasureId) -> Option<&Description> {
        get(&self.descriptions, measure.index())
    }

    /// Says what `target` is.
    pub fn describe_target(&mut self, target: TargetId, description: Description) {
        set(&mut self.target_descriptions, target.index(), description);
    }

    /// What `target` is, if that has been said.
    pub fn target_description(&self, target: TargetId) -> Option<&Description> {
        get(&self.target_descriptions, target.index())
    }
}

impl<V> Rules<V> {
    /// Says what each action's verb does. A `match` in `describe` can leave no verb out.
    pub fn describe_verbs(&mut self, describe: impl Fn(&V) -> Description) {
        let actions = self.actions().iter();
        let described = actions.map(|(action, _)| describe(&self.action(action).verb));
        self.verb_descriptions = Vec::from_iter(described);
    }

    /// What the verb of `action` does, if that has been said.
    pub fn verb_description(&self, action: ActionId) -> Option<&Description> {
        get(&self.verb_descriptions, action.index())
    }
}

fn set(descriptions: &mut Vec<Description>, index: usize, description: Description) {
    descriptions.resize(descriptions.len().max(index + 1), Description::default());
    descriptions[index] = description;
}

fn get(descriptions: &[Description], index: usize) -> Option<&Description> {
    descriptions
        .get(index)
        .filter(|description| **description != Description::default())
}
