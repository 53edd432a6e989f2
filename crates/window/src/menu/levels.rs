//! A page of built-in levels.
use std::sync::Arc;

use bevy::prelude::Commands;
use bevy_egui::egui::{Align, Layout, RichText, Sense, Ui, Vec2, vec2};
use ironwill_level::{Level, Revision};
use ironwill_rules::Tick;

use super::catalogue::{LevelCategory, Listing};
use crate::editor::EditLevel;
use crate::input::Bindings;
use crate::look::layout::is_compact;
use crate::look::widgets::{faint, title};
use crate::look::{theme, thumbnail};
use crate::platform::unix_seconds;
use crate::session::{OpenFile, open_level};
use crate::settings::Settings;
use crate::states::Mode;

pub(super) const THUMBNAIL_SIZE: Vec2 = vec2(104.0, 66.0);

pub(super) fn show(
    ui: &mut Ui,
    category: LevelCategory,
    listings: &mut [Listing],
    settings: &mut Settings,
    bindings: &Bindings,
    commands: &mut Commands,
) {
    let (_, name, about) = LevelCategory::ALL[category as usize];
    ui.heading(name);
    ui.label(faint(about));
    if category == LevelCategory::Skirmish
        && let Some(Listing {
            level: Ok(level), ..
        }) = listings.first()
    {
        choose_opponent(ui, level, settings);
    }
    for (index, listing) in listings.iter_mut().enumerate() {
        let number = matches!(category, LevelCategory::Campaign | LevelCategory::Puzzles)
            .then_some(index + 1);
        ui.separator();
        row(ui, category, number, listing, settings, bindings, commands);
    }
}

pub(super) fn row(
    ui: &mut Ui,
    category: LevelCategory,
    number: Option<usize>,
    listing: &mut Listing,
    settings: &Settings,
    bindings: &Bindings,
    commands: &mut Commands,
) {
    ui.horizontal(|ui| {
        if !is_compact(ui) {
            picture(ui, listing);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, category, listing, settings, commands);
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                labels(ui, number, listing, settings, bindings)
            });
        });
    });
}

fn choose_opponent(ui: &mut Ui, level: &Level, settings: &mut Settings) {
    let commanders = &level.rules.names.commanders;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        for (_, name) in commanders.iter() {
            if ui
                .selectable_label(settings.opponent == name, title(name))
                .clicked()
            {
                name.clone_into(&mut settings.opponent);
            }
        }
    });
    ui.label(
        commanders
            .get(&settings.opponent)
            .map_or("", |kind| &level.rules.commander(kind).about),
    );
}

fn picture(ui: &mut Ui, listing: &mut Listing) {
    let Ok(level) = &listing.level else { return };
    let texture = listing
        .picture
        .get_or_insert_with(|| thumbnail::load(ui, level, |_| 0.0));
    let (frame, _) = ui.allocate_exact_size(THUMBNAIL_SIZE, Sense::hover());
    thumbnail::paint(ui, frame, texture);
    ui.add_space(4.0);
}

fn labels(
    ui: &mut Ui,
    number: Option<usize>,
    listing: &Listing,
    settings: &Settings,
    bindings: &Bindings,
) {
    match &listing.level {
        Ok(level) => {
            let name = number.map_or(level.name.clone(), |number| {
                format!("{number}. {}", level.name)
            });
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(name).size(16.0));
                if let Some(name) = listing.name.to_str() {
                    achievements(ui, name, settings);
                }
            });
            ui.label(faint(bindings.fill_in(&level.about)).size(12.5));
        }
        Err(error) => drop(ui.label(RichText::new(error).color(theme::BAD).size(12.5))),
    }
}

/// The player's best time and medals for the level of this name.
fn achievements(ui: &mut Ui, level: &str, settings: &Settings) {
    if let Some(seconds) = settings.best_time(level) {
        ui.label(RichText::new(format!("won in {}", Tick::at(seconds.into()))).color(theme::GOOD));
    }
    if let Some(medals) = settings.medals(level) {
        ui.label(RichText::new("solved").color(theme::GOOD));
        for (is_earned, name) in [
            (medals.few_changes, "★ few changes"),
            (medals.quick, "★ quick"),
        ] {
            if is_earned {
                ui.label(RichText::new(name).color(theme::ACCENT));
            }
        }
    }
}

/// The buttons are laid out from right to left.
fn buttons(
    ui: &mut Ui,
    category: LevelCategory,
    listing: &Listing,
    settings: &Settings,
    commands: &mut Commands,
) {
    ui.spacing_mut().button_padding = vec2(12.0, 5.0);
    let Ok(level) = &listing.level else { return };
    if ui
        .button(RichText::new("Play").color(theme::ACCENT))
        .clicked()
    {
        if category == LevelCategory::Skirmish {
            start_skirmish(level, &settings.opponent, commands);
        } else {
            commands.trigger(OpenFile(listing.name.clone()));
        }
    }
    if !is_compact(ui) && ui.button("Edit").clicked() {
        commands.trigger(EditLevel {
            level: level.clone(),
            path: None,
        });
    }
}

/// Takes the seed from the clock, so that no two games are the same.
fn start_skirmish(level: &Arc<Level>, opponent: &str, commands: &mut Commands) {
    let level = with_opponent(level, opponent).map_or_else(|| level.clone(), Arc::new);
    open_level(commands, level, unix_seconds(), Mode::Playing);
}

/// `level` with `opponent` in place of each of its commanders.
fn with_opponent(level: &Level, opponent: &str) -> Option<Level> {
    let kind = level.rules.names.commanders.get(opponent)?;
    let mut commanded = level
        .team_names
        .iter()
        .filter(|&(team, _)| level.commander_of(team).is_some());
    commanded.try_fold(level.clone(), |level, (team, _)| {
        level.revised(&Revision::Commander(team, Some(kind))).ok()
    })
}
