//! A page of levels, saves or replays.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::Commands;
use bevy_egui::egui::{Align, Layout, RichText, Sense, Ui, vec2};
use ironwill_sim::{Level, Revision, Tick, storage};

use super::catalogue::{Listing, Shelf};
use crate::window::editor::EditLevel;
use crate::window::look::widgets::{faint, title};
use crate::window::look::{theme, thumbnail};
use crate::window::platform::{IS_BROWSER, seconds_since_1970};
use crate::window::session::{OpenFile, open_level};
use crate::window::settings::Settings;
use crate::window::states::Mode;
use crate::window::storage::Folders;

pub(super) fn show(
    ui: &mut Ui,
    shelf: Shelf,
    listings: &mut [Listing],
    folders: &Folders,
    settings: &mut Settings,
    commands: &mut Commands,
) {
    let (_, name, about) = Shelf::ALL[shelf as usize];
    ui.heading(name);
    ui.label(faint(match shelf {
        Shelf::Own | Shelf::Stored if IS_BROWSER => {
            "They are kept in this browser. Drop a file on the page to bring it in.".to_owned()
        }
        Shelf::Own => format!("{about} {}", folders.levels().display()),
        Shelf::Stored => format!("{about} {}", folders.data().display()),
        _ => about.to_owned(),
    }));
    if shelf == Shelf::Skirmish
        && let Some(Listing { level: Some(Ok(level)), .. }) = listings.first()
    {
        choose_opponent(ui, level, settings);
    }
    if listings.is_empty() {
        ui.label("There are none yet.");
    }
    for (index, listing) in listings.iter_mut().enumerate() {
        let number = matches!(shelf, Shelf::Campaign | Shelf::Puzzles).then_some(index + 1);
        ui.separator();
        row(ui, shelf, number, listing, settings, commands);
    }
}

pub(super) fn row(
    ui: &mut Ui,
    shelf: Shelf,
    number: Option<usize>,
    listing: &mut Listing,
    settings: &Settings,
    commands: &mut Commands,
) {
    ui.horizontal(|ui| {
        picture(ui, listing);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, shelf, listing, settings, commands);
            ui.with_layout(Layout::top_down(Align::Min), |ui| words(ui, number, listing, settings));
        });
    });
}

fn choose_opponent(ui: &mut Ui, level: &Level, settings: &mut Settings) {
    let commanders = &level.rules.names.commanders;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        for (_, name) in commanders.iter() {
            if ui.selectable_label(settings.opponent() == name, title(name)).clicked() {
                settings.choose_opponent(name);
            }
        }
    });
    ui.label(commanders.get(settings.opponent()).map_or("", |kind| &level.rules.commander(kind).about));
}

fn picture(ui: &mut Ui, listing: &mut Listing) {
    let Some(Ok(level)) = &listing.level else { return };
    let texture = listing.picture.get_or_insert_with(|| thumbnail::load(ui, level, |_| 0.0));
    let (frame, _) = ui.allocate_exact_size(vec2(104.0, 66.0), Sense::hover());
    thumbnail::paint(ui, frame, texture);
    ui.add_space(4.0);
}

fn words(ui: &mut Ui, number: Option<usize>, listing: &Listing, settings: &Settings) {
    let file = listing.name.file_name().unwrap_or_default().to_string_lossy();
    match &listing.level {
        Some(Ok(level)) => {
            let name = number.map_or(level.name.clone(), |number| format!("{number}. {}", level.name));
            ui.horizontal(|ui| {
                ui.label(RichText::new(name).size(16.0));
                if let Some(seconds) = listing.name.to_str().and_then(|name| settings.best_time(name)) {
                    ui.label(RichText::new(format!("won in {}", Tick::at(seconds.into()))).color(theme::GOOD));
                }
                if let Some(medals) = listing.name.to_str().and_then(|name| settings.medals(name)) {
                    ui.label(RichText::new("solved").color(theme::GOOD));
                    for (is_earned, name) in [(medals.few_changes, "★ few changes"), (medals.quick, "★ quick")] {
                        if is_earned {
                            ui.label(RichText::new(name).color(theme::ACCENT));
                        }
                    }
                }
            });
            ui.label(faint(&level.about).size(12.5));
        }
        Some(Err(error)) => {
            ui.label(RichText::new(file).size(16.0));
            ui.label(RichText::new(error).color(theme::BAD).size(12.5));
        }
        None => {
            ui.horizontal(|ui| {
                ui.label(file);
                ui.label(faint(age(&listing.name)));
            });
        }
    }
}

fn age(file: &Path) -> String {
    let age = storage().age(file).unwrap_or_default();
    let minutes = age.as_secs() / 60;
    match minutes {
        0..120 => format!("{minutes} min ago"),
        120..2880 => format!("{} hours ago", minutes / 60),
        _ => format!("{} days ago", minutes / 1440),
    }
}

/// Laid out from the right.
fn buttons(ui: &mut Ui, shelf: Shelf, listing: &Listing, settings: &Settings, commands: &mut Commands) {
    ui.spacing_mut().button_padding = vec2(12.0, 5.0);
    #[cfg(target_arch = "wasm32")]
    if matches!(shelf, Shelf::Own | Shelf::Stored) && ui.button("Download").clicked() {
        let includes = listing.level.iter().flatten().flat_map(|level| level.files.others.keys());
        for file in includes.map(|name| listing.name.with_file_name(name)).chain([listing.name.clone()]) {
            storage().real_path(&file).inspect(|file| crate::window::page::download(&file.to_string_lossy()));
        }
    }
    if listing.level.is_none() && ui.button("Open").clicked() {
        commands.trigger(OpenFile(listing.name.clone()));
    }
    let Some(Ok(level)) = &listing.level else { return };
    if ui.button(RichText::new("Play").color(theme::ACCENT)).clicked() {
        if shelf == Shelf::Skirmish {
            start_skirmish(level, settings.opponent(), commands);
        } else {
            commands.trigger(OpenFile(listing.name.clone()));
        }
    }
    if ui.button("Edit").clicked() {
        let path = (shelf == Shelf::Own).then(|| listing.name.clone());
        commands.trigger(EditLevel { level: level.clone(), path });
    }
}

/// With a seed from the clock, so that no two games are the same.
fn start_skirmish(level: &Arc<Level>, opponent: &str, commands: &mut Commands) {
    let level = against(level, opponent).map_or_else(|| level.clone(), Arc::new);
    open_level(commands, level, seconds_since_1970(), Mode::Playing);
}

/// `level` with `opponent` in place of each of its commanders.
fn against(level: &Level, opponent: &str) -> Option<Level> {
    let kind = level.rules.names.commanders.get(opponent)?;
    let mut commanded = level.team_names.iter().filter(|&(team, _)| level.commander_of(team).is_some());
    commanded.try_fold(level.clone(), |level, (team, _)| level.revised(&Revision::Commander(team, Some(kind))).ok())
}
