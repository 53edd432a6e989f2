//! Loading levels: with the standard plugins alone, or with others too.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use bevy_app::{App, Plugins};
use ironwill_level::{Files, Level, Loader};
use ironwill_rules::{PluginInstaller, Registry};
use ironwill_text::{Archive, Diagnostics, Source};

static STANDARD: LazyLock<Arc<Registry>> =
    LazyLock::new(|| registry_of(vec![installer(crate::tick::plugin)]));

/// The plugins that games are played with. A level that it loads remembers them, and so do that
/// level's games, snapshots and histories.
#[derive(Clone, Debug)]
pub struct GameBuilder {
    pub(crate) registry: Arc<Registry>,
}

impl Default for GameBuilder {
    fn default() -> Self {
        Self {
            registry: STANDARD.clone(),
        }
    }
}

impl GameBuilder {
    /// Adds a Bevy plugin, or a tuple of them. It is built anew for every game, after the standard
    /// ones. A name that it registers again replaces the earlier one.
    pub fn add_plugins<M>(self, plugins: impl Plugins<M> + Clone + Send + Sync + 'static) -> Self {
        let mut all = self.registry.plugins.clone();
        all.push(installer(plugins));
        Self {
            registry: registry_of(all),
        }
    }

    /// Loads the file at this path, which can be a zip of a level and its files, or else the
    /// built-in level of this name.
    pub fn open(&self, name: &Path) -> Result<Level, Diagnostics> {
        Loader::of_path(name, &self.registry)?.load()
    }

    /// Loads the built-in level of this name, whatever files there are.
    pub fn open_built_in(&self, name: &str) -> Result<Level, Diagnostics> {
        Loader::of_built_in(name, &self.registry)?.load()
    }

    /// Loads the level at `path` in `archive`.
    pub fn open_archived(&self, archive: &Archive, path: &str) -> Result<Level, Diagnostics> {
        Loader::of_archived(archive, path, &self.registry)?.load()
    }

    /// As [`GameBuilder::open`], with warnings of what will not work as its author hopes.
    pub fn check(&self, name: &Path) -> Result<(Level, Diagnostics), Diagnostics> {
        Loader::of_path(name, &self.registry)?.check()
    }

    /// Checks a rule file as a level would include it, and returns its warnings.
    pub fn check_rules(&self, path: &Path) -> Result<Diagnostics, Diagnostics> {
        Loader::of_path(path, &self.registry)?.check_as_rules()
    }

    /// Reads a rule file for [`Level::overridden`]: the files that it includes, and then itself.
    pub fn read_rules(&self, path: &Path) -> Result<Vec<Source>, Diagnostics> {
        Loader::of_rule_file(path, &self.registry)?.rule_sources()
    }

    /// Loads a level that is already in memory. It can include the built-in rule files.
    pub fn parse(&self, source: Source) -> Result<Level, Diagnostics> {
        Loader::of_source(source, &self.registry).load()
    }

    /// Loads a level from the files of another, which may have been edited.
    pub fn load_files(&self, files: &Files) -> Result<Level, Diagnostics> {
        Loader::of_files(files, &self.registry).load()
    }
}

pub(crate) fn is_standard(registry: &Arc<Registry>) -> bool {
    Arc::ptr_eq(registry, &STANDARD)
}

fn installer<M>(plugins: impl Plugins<M> + Clone + Send + Sync + 'static) -> PluginInstaller {
    Arc::new(AssertUnwindSafe(Box::new(move |app: &mut App| {
        app.add_plugins(plugins.clone());
    })))
}

fn registry_of(plugins: Vec<PluginInstaller>) -> Arc<Registry> {
    let mut app = App::empty();
    let registered = install(&plugins, &mut app);
    Arc::new(Registry {
        plugins,
        ..registered
    })
}

/// Adds `plugins` to `app`, and returns what they have registered.
pub(super) fn install(plugins: &[PluginInstaller], app: &mut App) -> Registry {
    for add in plugins {
        add.0(app);
    }
    app.world_mut().remove_resource().unwrap_or_default()
}
