//! Rule files as assets.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use ironwill_mind::{Mistake, Mistakes, RulesSpec};

use crate::Verbs;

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
    /// Reads what a `.mind.ron` file would hold.
    pub fn from_ron(text: impl Into<String>) -> Result<Self, Mistakes> {
        let text = text.into();
        Ok(Self {
            spec: Ok(RulesSpec::from_ron(&text)?),
            text,
        })
    }

    pub(crate) fn of_text(text: String) -> Self {
        Self {
            spec: RulesSpec::from_ron(&text),
            text,
        }
    }

    /// `mistake` as text, with its line and column or else its path.
    pub(crate) fn place(&self, mistake: Mistake) -> String {
        match mistake.line_and_column(&self.text) {
            Some((line, column)) => format!("line {line}, column {column}: {mistake}"),
            None => Mistakes(vec![mistake]).to_string(),
        }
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
