//! A component's fields as the measures and targets of rules, and as their values.

use ironwill_mind::{
    Blackboard, Definition, Description, FactSpec, GameVocabulary, Id, MeasureId, Sighting,
    TargetId, Test, Vocabulary,
};

use crate::{Target, Targets, Verbs};

/// What a character knows: a component whose fields the game's systems keep up to date. Derive it.
///
/// | A field | Is to the rules |
/// |---|---|
/// | `hunger: f32` | The measure `hunger`. |
/// | `wood: u32` | The measure `wood`, and a counter for `AtLeast`, `Below` and `Add`. |
/// | `armed: bool` | The measure `armed`, 1 or 0, and a flag for `Is`, `Not`, `Set` and `Clear`. |
/// | `mood: Mood`, an enum with this derive | A measure such as `mood.very_cross` for each variant, and a fact for `Equals`, `Differs` and `Put`. |
/// | `home: Home`, a struct with this derive and no targets | Its fields, as in `home.warmth`. |
/// | `#[target] bed: Option<Target>`, or any of [`Targets`] | The target `bed`; the measures `bed.known` and `bed.distance`; and a flag `bed`, set while one is known. |
/// | `#[no_belief] name: String` | Nothing. |
///
/// The first paragraph of a field's or a variant's doc comment describes it in the inspector.
/// `#[unit("coins", 0.0..=20.0)]` adds what a number counts, and its usual range.
pub trait Beliefs {
    /// Names the measures and targets.
    fn describe(words: &mut Words);

    /// Gives their values, in the same order.
    fn report(&self, report: &mut Report);
}

/// A value that is one or more measures.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a belief",
    note = "use a number, a bool, or a type with #[derive(Beliefs)]; or mark the field #[target] or #[no_belief]"
)]
pub trait Measures {
    /// How many measures the value has.
    const COUNT: usize;

    /// Names the measures, for a field that is called `name`.
    fn describe(name: &str, words: &mut Words);

    /// Gives their values, in the same order.
    fn values(&self, take: &mut impl FnMut(f32));
}

macro_rules! one_measure {
    ($word:ident: $($type:ty),*) => {$(
        impl Measures for $type {
            const COUNT: usize = 1;

            fn describe(name: &str, words: &mut Words) {
                words.$word(name);
            }

            #[inline]
            fn values(&self, take: &mut impl FnMut(f32)) {
                take(*self as f32);
            }
        }
    )*};
}

one_measure!(number: f32, f64);
one_measure!(counter: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Measures for bool {
    const COUNT: usize = 1;

    fn describe(name: &str, words: &mut Words) {
        words.flag(name);
    }

    #[inline]
    fn values(&self, take: &mut impl FnMut(f32)) {
        take((*self).into());
    }
}

impl Measures for () {
    const COUNT: usize = 0;

    fn describe(_: &str, _: &mut Words) {}

    fn values(&self, _: &mut impl FnMut(f32)) {}
}

/// The words that some [`Beliefs`] offer to rules.
#[derive(Debug, Default)]
pub struct Words {
    measures: Vec<String>,
    targets: Vec<String>,
    facts: Vec<FactSpec>,
    descriptions: Vec<(String, Description)>,
}

impl Words {
    /// Adds a measure.
    pub fn number(&mut self, name: &str) {
        self.measures.push(name.to_owned());
    }

    /// Adds a measure that is also a counter.
    pub fn counter(&mut self, name: &str) {
        self.number(name);
        self.facts
            .push(FactSpec::sensed(name, Definition::Count(name.to_owned())));
    }

    /// Adds a measure that is also a flag.
    pub fn flag(&mut self, name: &str) {
        self.number(name);
        self.facts
            .push(FactSpec::when(name, [Test::above(name, 0.0)]));
    }

    /// Adds a measure for each of `values`, and a fact that holds one of them.
    pub fn one_of(&mut self, name: &str, values: &[&str]) {
        let measure = |value| format!("{name}.{value}");
        self.measures.extend(values.iter().map(measure));
        let cases = values
            .iter()
            .map(|value| (value.to_string(), vec![Test::above(measure(value), 0.0)]));
        self.facts
            .push(FactSpec::sensed(name, Definition::OneOf(cases.collect())));
    }

    /// Adds a target, and the measures of its candidates.
    pub fn target<T: Targets>(&mut self, name: &str) {
        self.targets.push(name.to_owned());
        self.facts.push(FactSpec::when(name, [Test::known(name)]));
        T::Features::describe(name, self);
    }

    /// Says what the measure or the target called `name` means. For a field with several
    /// measures, such as an enum, this serves those that have no description of their own.
    pub fn describe(&mut self, name: &str, description: Description) {
        self.descriptions.push((name.to_owned(), description));
    }

    /// The measures and targets of `B`, and the facts that its fields imply.
    pub(crate) fn of<B: Beliefs>() -> (Vocabulary, Vec<FactSpec>) {
        let mut words = Self::default();
        B::describe(&mut words);
        let mut vocabulary = Vocabulary::new(words.measures, words.targets);
        for (name, description) in words.descriptions {
            add_description(&mut vocabulary, &name, description);
        }
        (vocabulary, words.facts)
    }
}

/// All that rules for the beliefs `B` and the verbs `V` can name. With this file beside them,
/// `ironwill check` and the language server check them as the game would.
///
/// ```no_run
/// # use bevy_ironwill::prelude::*;
/// # #[derive(Beliefs)] struct Farmer { fatigue: f32 }
/// # #[derive(Verbs, Clone, serde::Deserialize)] enum Verb { Work }
/// bevy_ironwill::vocabulary::<Farmer, Verb>().save("assets/vocabulary.ron")?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn vocabulary<B: Beliefs, V: Verbs>() -> GameVocabulary {
    let (vocabulary, facts) = Words::of::<B>();
    let mut game = GameVocabulary::new::<V>(&vocabulary);
    game.facts = facts;
    let verbs = V::descriptions().into_iter();
    let verbs = verbs.map(|(name, description)| (name.to_owned(), description.to_string()));
    game.verb_descriptions = verbs.filter(|(_, about)| !about.is_empty()).collect();
    game
}

fn add_description(vocabulary: &mut Vocabulary, name: &str, description: Description) {
    if let Some(measure) = vocabulary.measures.get(name) {
        return vocabulary.describe(measure, description);
    }
    if let Some(target) = vocabulary.targets.get(name) {
        return vocabulary.describe_target(target, description);
    }
    let prefix = format!("{name}.");
    for measure in (0..vocabulary.measures.len()).map(MeasureId::from_index) {
        let is_part = vocabulary.measures[measure].starts_with(&prefix);
        if is_part && vocabulary.description(measure).is_none() {
            vocabulary.describe(measure, description.clone());
        }
    }
}

/// Writes the values of some [`Beliefs`] to a blackboard.
pub struct Report<'a> {
    board: &'a mut Blackboard,
    sight: &'a dyn Fn(Target) -> Option<Sighting>,
    measure: usize,
    target: usize,
    /// A scratch buffer for the values of one candidate.
    features: &'a mut Vec<f32>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(
        board: &'a mut Blackboard,
        sight: &'a dyn Fn(Target) -> Option<Sighting>,
        features: &'a mut Vec<f32>,
    ) -> Self {
        Self {
            board,
            sight,
            measure: 0,
            target: 0,
            features,
        }
    }

    /// Writes the next measures.
    #[inline]
    pub fn measures(&mut self, measures: &impl Measures) {
        measures.values(&mut |value| {
            self.board
                .set_measure(MeasureId::from_index(self.measure), value);
            self.measure += 1;
        });
    }

    /// Writes the next target.
    pub fn target<T: Targets>(&mut self, targets: &T) {
        let id = TargetId::from_index(self.target);
        self.board.set_target(id, None);
        targets.each(&mut |target, features| {
            if let Some(sighting) = (self.sight)(target) {
                self.features.clear();
                features.values(&mut |value| self.features.push(value));
                self.board.add_candidate(id, sighting, self.features);
            }
        });
        self.target += 1;
        self.measure += T::Features::COUNT;
    }
}
