//! Rule files as assets.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use ironwill_mind::{Mistake, Mistakes, Rules, RulesSpec};

use crate::wording::unread_fields;
use crate::{Beliefs, Verbs, Words};

/// Facts, goals and actions with the verbs `V`: a `.mind.ron` file, or rules made in code.
///
/// They are checked against a type of beliefs when a [`Brain`](crate::Brain) first uses them, and
/// again when they change. Mistakes go to the log with their line and column, and brains keep the
/// last rules that had none.
#[derive(Clone, Debug)]
pub struct MindRules<V> {
    /// A file that cannot be parsed still loads, so that its mistake is reported like any other.
    pub(crate) spec: Result<RulesSpec<V>, Mistakes>,
    /// The source text, for finding the line and column of a mistake.
    pub(crate) text: String,
}

impl<V: Verbs> MindRules<V> {
    /// Reads what a `.mind.ron` file would hold. Only a type of beliefs knows the measures, so
    /// follow it with [`MindRules::checked`] to find a misspelt one at once.
    pub fn from_ron(text: impl Into<String>) -> Result<Self, Mistakes> {
        let text = text.into();
        Ok(Self {
            spec: Ok(RulesSpec::from_ron(&text)?),
            text,
        })
    }

    /// The same rules, if they have no mistake for a character with the beliefs `B`.
    pub fn checked<B: Beliefs>(self) -> Result<Self, Mistakes> {
        self.compile::<B>()
            .map_err(|mistakes| self.with_lines(mistakes))?;
        Ok(self)
    }

    /// The rules for `B`, and how they would be written with the facts that `B` implies.
    pub(crate) fn compile<B: Beliefs>(&self) -> Result<(Rules<V>, RulesSpec<V>), Mistakes> {
        let (vocabulary, facts) = Words::of::<B>();
        let mut spec = self.spec.clone()?;
        spec.imply_facts(facts);
        let mut rules = Rules::for_blackboards(&spec, vocabulary)?;
        rules.describe_verbs(V::description);
        Ok((rules, spec))
    }

    pub(crate) fn warnings(&self, rules: &Rules<V>, spec: &RulesSpec<V>) -> Vec<Mistake> {
        [
            rules.warnings_and_unreachable_goals(),
            unread_fields(spec, &self.text),
        ]
        .concat()
    }

    /// Puts each mistake's line and column into its cause, in place of its path.
    pub(crate) fn with_lines(&self, mistakes: Mistakes) -> Mistakes {
        let placed = |mistake: Mistake| match mistake.line_and_column(&self.text) {
            Some((line, column)) => Mistake::new(
                format!("line {line}, column {column}: {}", mistake.cause),
                mistake.fix,
            ),
            None => mistake,
        };
        Mistakes(mistakes.into_iter().map(placed).collect())
    }

    pub(crate) fn of_text(text: String) -> Self {
        Self {
            spec: RulesSpec::from_ron(&text),
            text,
        }
    }

    /// `mistake` as text, with its line and column or else its path.
    pub(crate) fn place(&self, mistake: Mistake) -> String {
        self.with_lines(Mistakes(vec![mistake])).to_string()
    }
}

impl<V> From<RulesSpec<V>> for MindRules<V> {
    fn from(spec: RulesSpec<V>) -> Self {
        Self {
            spec: Ok(spec),
            text: String::new(),
        }
    }
}

impl<V: Verbs> Asset for MindRules<V> {}

impl<V> VisitAssetDependencies for MindRules<V> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) struct RulesLoader<V>(pub PhantomData<V>);

impl<V: Verbs> AssetLoader for RulesLoader<V> {
    type Asset = MindRules<V>;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<MindRules<V>, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(MindRules::of_text(decode(&bytes)))
    }

    fn extensions(&self) -> &[&str] {
        &["mind.ron"]
    }
}

/// Implements `TypePath` by hand, since the derive would require it of a game's verbs too.
macro_rules! type_paths {
    ($($type:ty),*) => {$(
        impl<V: Verbs> TypePath for $type {
            fn type_path() -> &'static str {
                type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                type_name::<Self>()
            }
        }
    )*};
}

type_paths!(MindRules<V>, RulesLoader<V>, crate::Brain<V>);
