//! Keeping the settings, the keys and the progress in step with their file, which other windows
//! write too.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::{Settings, pointer_is_up};
use crate::frame::Pass;
use crate::input::Bindings;
use crate::layers::Layers;
use crate::notices::Notices;
use crate::session::AutosaveAll;
use crate::storage::Folders;

/// How often the file is read for what another window has written.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(sync)
        .add_observer(|_: On<AutosaveAll>, mut commands: Commands| commands.trigger(SyncSettings));
    app.add_systems(Startup, load);
    app.add_systems(
        EguiPrimaryContextPass,
        sync_when_due.run_if(pointer_is_up).in_set(Pass::Prepare),
    );
}

#[derive(Event)]
struct SyncSettings;

fn load(layers: Res<Layers>, mut commands: Commands) {
    commands.insert_resource(Bindings::with_defaults(&layers));
    commands.trigger(SyncSettings);
}

fn sync_when_due(
    time: Res<Time<Real>>,
    settings: Res<Settings>,
    bindings: Res<Bindings>,
    mut due: Local<Duration>,
    mut commands: Commands,
) {
    let is_changed = settings.document.is_changed() || settings.keys != *bindings.changed();
    if is_changed && settings.error.is_none() || time.elapsed() >= *due {
        *due = time.elapsed() + POLL_INTERVAL;
        commands.trigger(SyncSettings);
    }
}

fn sync(
    _: On<SyncSettings>,
    folders: Res<Folders>,
    mut settings: ResMut<Settings>,
    bindings: Option<ResMut<Bindings>>,
    mut notices: ResMut<Notices>,
) {
    // The first menu appears before the bindings are loaded.
    let Some(mut bindings) = bindings else { return };
    settings.keys.clone_from(bindings.changed());
    let error = settings
        .document
        .sync(&folders, |stored| bindings.check(&stored.keys))
        .err();
    bindings.restore(&settings.keys);
    if let Some(why) = error.as_ref().filter(|_| error != settings.error) {
        notices.notify(format!("Settings are not kept until this is mended: {why}"));
    }
    settings.error = error;
}
