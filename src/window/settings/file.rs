//! The one file, in the platform's config folder, that keeps the settings, the keys and the progress.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_sim::{Diagnostic, Diagnostics, Source, storage};
use serde::{Deserialize, Serialize};

use super::{Medals, Settings, pointer_is_up};
use crate::window::frame::Pass;
use crate::window::input::{Bindings, ChangedKeys};
use crate::window::layers::Layers;
use crate::window::notices::{Notices, first_line};
use crate::window::storage::{Folders, write};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, load);
    let keep = keep.run_if(resource_exists::<OnDisk>).run_if(pointer_is_up);
    app.add_systems(EguiPrimaryContextPass, keep.in_set(Pass::Prepare));
}

/// What the file says.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Settings", deny_unknown_fields, default)]
struct Contents {
    format: u32,
    volume: f32,
    edge_scrolling: bool,
    full_screen: bool,
    interface_size: f32,
    opponent: String,
    keys: ChangedKeys,
    won: BTreeMap<String, f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    solved: BTreeMap<String, Medals>,
}

impl Default for Contents {
    fn default() -> Self {
        Self {
            format: 1,
            volume: 0.7,
            edge_scrolling: true,
            full_screen: false,
            interface_size: 0.6,
            opponent: "easy".to_owned(),
            keys: ChangedKeys::new(),
            won: BTreeMap::new(),
            solved: BTreeMap::new(),
        }
    }
}

impl Contents {
    fn settings(&self) -> Settings {
        Settings {
            volume: self.volume,
            edge_scrolling: self.edge_scrolling,
            full_screen: self.full_screen,
            interface_size: self.interface_size,
            opponent: self.opponent.clone(),
            won: self.won.clone(),
            solved: self.solved.clone(),
        }
    }

    fn with(&self, settings: &Settings, bindings: &Bindings) -> Self {
        Self {
            format: self.format,
            volume: settings.volume,
            edge_scrolling: settings.edge_scrolling,
            full_screen: settings.full_screen,
            interface_size: settings.interface_size,
            opponent: settings.opponent.clone(),
            keys: bindings.changed().clone(),
            won: settings.won.clone(),
            solved: settings.solved.clone(),
        }
    }
}

/// It is absent if the file could not be read. That is then left as it is, so that nothing in it is lost.
#[derive(Resource)]
struct OnDisk(Contents);

fn load(folders: Res<Folders>, layers: Res<Layers>, mut notices: ResMut<Notices>, mut commands: Commands) {
    let mut bindings = Bindings::usual(&layers);
    match read(&folders.settings_file(), &mut bindings) {
        Ok(contents) => {
            commands.insert_resource(contents.settings());
            commands.insert_resource(OnDisk(contents));
        }
        Err(errors) => {
            commands.insert_resource(Contents::default().settings());
            notices.tell(format!("Settings are not kept until this is mended: {}", first_line(errors)));
        }
    }
    commands.insert_resource(bindings);
}

/// `bindings` get the file's keys, unless anything in it is wrong.
fn read(path: &Path, bindings: &mut Bindings) -> Result<Contents, Diagnostics> {
    if !storage().has(path) {
        return Ok(Contents::default());
    }
    let contents: Contents = Source::read(path)?.parse()?;
    let wrong = |cause| Diagnostic::of_file(&path.display().to_string(), cause, "correct it, or take the line out");
    for (name, value) in [("volume", contents.volume), ("interface_size", contents.interface_size)] {
        if !(0.0..=1.0).contains(&value) {
            return Err(wrong(format!("{name} is not from 0 to 1")).into());
        }
    }
    bindings.restore(&contents.keys).map_err(wrong)?;
    Ok(contents)
}

fn keep(
    settings: Res<Settings>,
    bindings: Res<Bindings>,
    folders: Res<Folders>,
    mut on_disk: ResMut<OnDisk>,
    mut notices: ResMut<Notices>,
) {
    let contents = on_disk.0.with(&settings, &bindings);
    if contents == on_disk.0 {
        return;
    }
    let text = ron::ser::to_string_pretty(&contents, default()).map_err(std::io::Error::other);
    on_disk.0 = contents;
    if let Err(why) = write(&folders.settings_file(), text) {
        notices.tell(why);
    }
}
