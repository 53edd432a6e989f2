//! One of the player's files: its picture, name, game time and date, and what can be done with it.

use std::time::Duration;

use bevy_egui::egui::{Align, Key, Layout, RichText, Sense, TextEdit, TextureHandle, Ui, vec2};
use chrono::{DateTime, Local};
use ironwill_documents::{Description, Entry, FileKind};
use ironwill_sim::{Archive, Level, Outcome, TeamId};

use super::files::Means;
use super::levels::PICTURE;
use crate::window::editor::EditLevel;
use crate::window::look::widgets::{faint, title};
use crate::window::look::{theme, thumbnail};
use crate::window::platform::IS_BROWSER;
use crate::window::session::{OpenDraft, OpenFile};
use crate::window::states::Mode;

/// The time of writing is worked out from an age, so it comes out a little differently each time.
const SAME_MOMENT_MS: i64 = 50;

pub(super) struct Row {
    pub entry: Entry,
    written: DateTime<Local>,
    /// It is read when it first comes into view.
    contents: Option<Result<(Description, TextureHandle), String>>,
    /// The name that is being typed.
    new_name: Option<String>,
}

impl Row {
    pub fn new(entry: Entry) -> Self {
        let written = Local::now() - entry.age.min(Duration::from_secs(u32::MAX.into()));
        Self { entry, written, contents: None, new_name: None }
    }

    /// For the same path, after the files have been listed again. It is read again if it has been written since.
    pub fn renewed(self, entry: Entry) -> Self {
        let new = Self::new(entry);
        let is_same = (new.written - self.written).num_milliseconds().abs() < SAME_MOMENT_MS;
        Self { new_name: self.new_name, contents: self.contents.filter(|_| is_same), ..new }
    }

    pub fn show(&mut self, ui: &mut Ui, reads: &mut usize, means: &mut Means) {
        ui.horizontal(|ui| {
            let (frame, _) = ui.allocate_exact_size(PICTURE, Sense::hover());
            if self.contents.is_none() && *reads > 0 && ui.is_rect_visible(frame) {
                *reads -= 1;
                self.contents = Some(self.entry.describe(&means.builder).map(|description| {
                    let picture = thumbnail::load(ui, &description.level, |_| 0.0);
                    (description, picture)
                }));
            }
            if let Some(Ok((_, picture))) = &self.contents {
                thumbnail::paint(ui, frame, picture);
            }
            ui.add_space(4.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.buttons(ui, means);
                ui.with_layout(Layout::top_down(Align::Min), |ui| self.words(ui, means));
            });
        });
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.contents.as_ref()?.as_ref().ok()?.0)
    }

    fn name(&self) -> String {
        self.description().map_or_else(|| self.entry.file_name(), |description| description.name.clone())
    }

    fn words(&mut self, ui: &mut Ui, means: &mut Means) {
        if self.new_name.is_some() {
            self.rename(ui, means);
        } else if self.contents.is_some() {
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(self.name()).size(16.0));
                let sort = match self.entry.sort {
                    FileKind::Draft => "draft",
                    FileKind::Level => "",
                    FileKind::Save => "saved game",
                    FileKind::Unfinished => "unfinished",
                    FileKind::Replay => "replay",
                };
                let is_told = self.entry.sort == FileKind::Draft || self.entry.fate.is_some();
                let tags = [sort].into_iter().filter(|_| is_told).chain(self.entry.fate.map(|fate| fate.word()));
                tags.filter(|tag| !tag.is_empty())
                    .for_each(|tag| drop(ui.label(RichText::new(tag).color(theme::ACCENT))));
            });
        }
        let mut facts = self.description().map(facts).unwrap_or_default();
        facts.push(self.written.format("%-d %b %Y, %H:%M").to_string());
        ui.label(faint(facts.join("  ·  ")).size(12.5));
        if let Some(Err(error)) = &self.contents {
            ui.label(RichText::new(error).color(theme::BAD).size(12.5));
        }
    }

    /// Enter or a click elsewhere takes the name, and Escape does not.
    fn rename(&mut self, ui: &mut Ui, means: &mut Means) {
        let Some(name) = &mut self.new_name else { return };
        let response = ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY));
        if !response.lost_focus() {
            return response.request_focus();
        }
        let name = self.new_name.take().unwrap_or_default();
        if name != self.name() && !ui.input(|input| input.key_pressed(Key::Escape)) {
            let renamed = means.folders.rename(&means.builder, &self.entry, &name);
            means.tell(renamed.map(|()| format!("It is now called {}", name.trim())));
        }
    }

    /// Laid out from the right.
    fn buttons(&mut self, ui: &mut Ui, means: &mut Means) {
        ui.spacing_mut().button_padding = vec2(12.0, 5.0);
        let Entry { path, sort, fate, .. } = self.entry.clone();
        ui.menu_button("More", |ui| self.more(ui, means));
        if fate.is_some() {
            if ui.button("Bring back").clicked() {
                let page = if sort <= FileKind::Level { "My levels" } else { "Saves and replays" };
                let brought = means.folders.bring_back(&means.builder, &self.entry);
                means.tell(brought.map(|_| format!("{} is back, under {page}", self.name())));
            }
            return;
        }
        let Some(description) = self.description() else { return };
        if ui
            .button(RichText::new(if sort <= FileKind::Level { "Play" } else { "Open" }).color(theme::ACCENT))
            .clicked()
        {
            match sort {
                FileKind::Draft => means.commands.trigger(OpenDraft(path.clone(), Mode::Playing)),
                _ => means.commands.trigger(OpenFile(path.clone())),
            }
        }
        if sort <= FileKind::Level && ui.button("Edit").clicked() {
            // The list may be older than the file.
            let level = self.entry.describe(&means.builder).map_or_else(|_| description.level.clone(), |now| now.level);
            match sort {
                FileKind::Draft => means.commands.trigger(OpenDraft(path, Mode::Editing)),
                _ => {
                    means.commands.trigger(EditLevel { level, path: Some(path).filter(|path| !Archive::is_zip(path)) })
                }
            }
        }
    }

    fn more(&mut self, ui: &mut Ui, means: &mut Means) {
        let is_in_bin = self.entry.fate.is_some();
        if !is_in_bin && self.description().is_some() && ui.button("Rename").clicked() {
            self.new_name = Some(self.name());
        }
        if ui.button(if IS_BROWSER { "Download" } else { "Export" }).clicked() {
            means.folders.hand_over(self.entry.export(&means.builder), &mut means.notices);
        }
        if !is_in_bin && ui.button("Delete").clicked() {
            let deleted = means.folders.delete(&means.builder, &self.entry);
            means.tell(deleted.map(|()| format!("{} is now under Replaced and deleted", self.name())));
        }
    }
}

fn facts(Description { name, level, tick, outcome, has_mistake }: &Description) -> Vec<String> {
    let outcome = match outcome {
        Outcome::Won => Some("won"),
        Outcome::Lost => Some("lost"),
        _ => None,
    };
    let size = || format!("{} × {}", level.map.width(), level.map.height());
    let facts = [
        Some(level.name.clone()).filter(|title| title != name),
        Some(tick.map_or_else(size, |tick| tick.to_string())),
        outcome.or(has_mistake.then_some("its text has a mistake")).map(str::to_owned),
        opponent(level).map(|opponent| format!("against {opponent}")),
    ];
    facts.into_iter().flatten().collect()
}

fn opponent(level: &Level) -> Option<String> {
    let mut enemies = level.team_names.iter().filter(|&(team, _)| level.are_enemies(team, TeamId::PLAYER));
    enemies.find_map(|(team, _)| level.commander_of(team)).map(|kind| title(&level.rules.names.commanders[kind]))
}
