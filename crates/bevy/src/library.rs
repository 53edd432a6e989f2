//! The rules that are in use, compiled against one type of beliefs.

use std::any::type_name;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, AssetLoadFailedEvent, AssetServer, Assets};
use bevy_ecs::prelude::*;
use ironwill_mind::Rules;

use crate::{Beliefs, MindRules, Verbs, Words};

#[derive(Resource)]
pub(crate) struct Library<B: 'static, V: Verbs> {
    books: BTreeMap<AssetId<MindRules<V>>, Book<V>>,
    /// Rises whenever any rules change, so that a thought need not look its own up. It is never 0.
    edition: u64,
    beliefs: PhantomData<fn(B)>,
}

pub(crate) struct Book<V> {
    /// The last that had no mistake.
    pub rules: Option<Arc<Rules<V>>>,
    /// What is wrong with the asset as it is now.
    pub mistakes: Vec<String>,
    /// Whether the rules differ from the asset, since the inspector has changed them.
    pub is_tweaked: bool,
    is_stale: bool,
}

impl<B, V: Verbs> Default for Library<B, V> {
    fn default() -> Self {
        Self { books: BTreeMap::new(), edition: 1, beliefs: PhantomData }
    }
}

impl<B, V: Verbs> Library<B, V> {
    /// Has these rules compiled as soon as they are loaded.
    pub fn order(&mut self, id: AssetId<MindRules<V>>) {
        self.books.entry(id).or_insert(Book { rules: None, mistakes: Vec::new(), is_tweaked: false, is_stale: true });
    }

    #[inline]
    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub fn book(&self, id: AssetId<MindRules<V>>) -> Option<&Book<V>> {
        self.books.get(&id)
    }

    /// Changes the compiled rules, until their asset next changes.
    #[cfg(feature = "inspector")]
    pub fn replace(&mut self, id: AssetId<MindRules<V>>, rules: Rules<V>) {
        if let Some(book) = self.books.get_mut(&id) {
            book.rules = Some(Arc::new(rules));
            book.is_tweaked = true;
            self.edition += 1;
        }
    }
}

pub(crate) fn compile_rules<B: Beliefs + 'static, V: Verbs>(
    mut library: ResMut<Library<B, V>>,
    mut changes: MessageReader<AssetEvent<MindRules<V>>>,
    mut failures: MessageReader<AssetLoadFailedEvent<MindRules<V>>>,
    assets: Res<Assets<MindRules<V>>>,
    server: Res<AssetServer>,
) {
    for change in changes.read() {
        match *change {
            AssetEvent::Modified { id } => drop(library.books.entry(id).and_modify(|book| book.is_stale = true)),
            AssetEvent::Unused { id } => drop(library.books.remove(&id)),
            _ => {}
        }
    }
    // Bevy has logged these itself.
    for failure in failures.read() {
        library
            .books
            .entry(failure.id)
            .and_modify(|book| book.mistakes = vec![format!("{} cannot be read", failure.path)]);
    }
    let Library { books, edition, .. } = &mut *library;
    for (&id, book) in books.iter_mut().filter(|(_, book)| book.is_stale) {
        if let Some(asset) = assets.get(id) {
            let name = server
                .get_path(id)
                .map_or_else(|| format!("the rules for {}", type_name::<B>()), |path| path.to_string());
            book.compile::<B>(asset, &name);
            *edition += 1;
        }
    }
}

impl<V: Verbs> Book<V> {
    fn compile<B: Beliefs>(&mut self, asset: &MindRules<V>, name: &str) {
        let mut words = Words::default();
        B::describe(&mut words);
        let compiled = asset.spec.clone().and_then(|mut spec| {
            let vocabulary = words.complete(&mut spec);
            Rules::for_blackboards(&spec, vocabulary)
        });
        let place = |mistake| format!("{name}, {}", asset.place(mistake));
        self.is_stale = false;
        self.mistakes.clear();
        match compiled {
            Ok(rules) => {
                self.is_tweaked = false;
                rules.warnings().into_iter().for_each(|warning| log::warn!("{}", place(warning)));
                if self.rules.replace(Arc::new(rules)).is_some() {
                    log::info!("{name} has changed, and is in use");
                }
            }
            Err(mistakes) => self.mistakes.extend(mistakes.into_iter().map(place)),
        }
        self.mistakes.iter().for_each(|mistake| log::error!("{mistake}"));
    }
}
