//! A page of levels, saves or replays.

use std::sync::Arc;

use bevy_egui::egui::{Align, Layout, RichText, Sense, TextureOptions, Ui, vec2};
use ironwill_sim::{Level, Revision, Tick};

use super::catalogue::{Listing, Shelf, modified};
use crate::window::ui::widgets::{faint, title};
use crate::window::ui::{editor, minimap};
use crate::window::{Mode, Screen, theme};

pub fn show(ui: &mut Ui, screen: &mut Screen, shelf: Shelf, listings: &mut [Listing]) {
    let (_, name, about) = Shelf::ALL[shelf as usize];
    ui.heading(name);
    ui.label(faint(match shelf {
        Shelf::Own => format!("{about} {}", screen.folder.join("levels").display()),
        Shelf::Stored => format!("{about} {}", screen.folder.display()),
        _ => about.to_owned(),
    }));
    if let Some(Some(Ok(level))) = listings.first().map(|listing| &listing.level).filter(|_| shelf == Shelf::Skirmish) {
        opponent(ui, level, &mut screen.settings.opponent);
    }
    if listings.is_empty() {
        ui.label("There are none yet.");
    }
    for (index, listing) in listings.iter_mut().enumerate() {
        ui.separator();
        ui.horizontal(|ui| {
            if let Some(Ok(level)) = &listing.level {
                let paint =
                    || ui.ctx().load_texture("level", minimap::picture(&level.map, |_| 0.0), TextureOptions::NEAREST);
                let picture = listing.picture.get_or_insert_with(paint);
                let (frame, _) = ui.allocate_exact_size(vec2(104.0, 66.0), Sense::hover());
                minimap::paint(ui, frame, picture);
                ui.add_space(4.0);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                buttons(ui, screen, shelf, listing);
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    words(ui, screen, (shelf == Shelf::Campaign).then_some(index + 1), listing)
                });
            });
        });
    }
}

fn opponent(ui: &mut Ui, level: &Level, chosen: &mut String) {
    let commanders = &level.rules.names.commanders;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        commanders.iter().for_each(|(_, name)| _ = ui.selectable_value(chosen, name.to_owned(), title(name)))
    });
    ui.label(commanders.get(chosen).map_or("", |kind| &level.rules.commander(kind).about));
}

fn words(ui: &mut Ui, screen: &Screen, number: Option<usize>, listing: &Listing) {
    let file = listing.name.file_name().unwrap_or_default().to_string_lossy();
    match &listing.level {
        Some(Ok(level)) => {
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new(number.map_or(level.name.clone(), |number| format!("{number}. {}", level.name)))
                        .size(16.0),
                );
                if let Some(&seconds) = listing.name.to_str().and_then(|name| screen.settings.won.get(name)) {
                    ui.label(RichText::new(format!("won in {}", Tick::at(seconds.into()))).color(theme::GOOD));
                }
            });
            ui.label(faint(&level.about).size(12.5));
        }
        Some(Err(error)) => {
            _ = (ui.label(RichText::new(file).size(16.0)), ui.label(RichText::new(error).color(theme::BAD).size(12.5)))
        }
        None => {
            let minutes =
                modified(&listing.name).and_then(|time| time.elapsed().ok()).map_or(0, |age| age.as_secs() / 60);
            let age = match minutes {
                0..120 => format!("{minutes} min ago"),
                120..2880 => format!("{} hours ago", minutes / 60),
                _ => format!("{} days ago", minutes / 1440),
            };
            ui.horizontal(|ui| (ui.label(file), ui.label(faint(age))));
        }
    }
}

/// Laid out from the right.
fn buttons(ui: &mut Ui, screen: &mut Screen, shelf: Shelf, listing: &Listing) {
    ui.spacing_mut().button_padding = vec2(12.0, 5.0);
    match &listing.level {
        None if ui.button("Open").clicked() => screen.open_file(&listing.name),
        Some(Ok(level)) => {
            if ui.button(RichText::new("Play").color(theme::ACCENT)).clicked() {
                if shelf == Shelf::Skirmish { skirmish(screen, level) } else { screen.open_file(&listing.name) }
            }
            if ui.button("Edit").clicked() {
                editor::open(screen, level.clone(), (shelf == Shelf::Own).then(|| listing.name.clone()));
            }
        }
        _ => {}
    }
}

/// Against the chosen commander, with a seed from the clock so that no two games are the same.
fn skirmish(screen: &mut Screen, level: &Arc<Level>) {
    let kind = level.rules.names.commanders.get(&screen.settings.opponent);
    let team = level.team_names.iter().map(|(team, _)| team).find(|&team| level.commander_of(team).is_some());
    let revised = team.filter(|_| kind.is_some()).and_then(|team| level.revised(&Revision::Commander(team, kind)).ok());
    let seed = std::time::UNIX_EPOCH.elapsed().map_or(level.seed, |time| time.as_secs());
    screen.open_level(revised.map_or_else(|| level.clone(), Arc::new), seed, Mode::Playing);
}
