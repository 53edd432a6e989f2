//! One of the player's files: its picture, name, game time and date, and what can be done with it.

use std::time::Duration;

use bevy_egui::egui::{Align, Key, Layout, RichText, Sense, TextEdit, TextureHandle, Ui, vec2};
use chrono::{DateTime, Local};
use ironwill_documents::{Description, FileEntry, FileKind};
use ironwill_level::{Level, Outcome};
use ironwill_rules::TeamId;
use ironwill_text::Archive;

use super::files::FileContext;
use super::levels::THUMBNAIL_SIZE;
use crate::editor::EditLevel;
use crate::look::widgets::{faint, title};
use crate::look::{theme, thumbnail};
use crate::platform::IS_BROWSER;
use crate::session::{OpenDraft, OpenFile};
use crate::states::Mode;

/// The time of writing is worked out from an age, so it comes out a little differently each time.
const SAME_TIME_TOLERANCE_MS: i64 = 50;

pub(super) struct Row {
    pub entry: FileEntry,
    written: DateTime<Local>,
    /// The file is read when its row first comes into view.
    contents: Option<Result<(Description, TextureHandle), String>>,
    /// The name that is being typed.
    new_name: Option<String>,
}

impl Row {
    pub fn new(entry: FileEntry) -> Self {
        let written = Local::now() - entry.age.min(Duration::from_secs(u32::MAX.into()));
        Self {
            entry,
            written,
            contents: None,
            new_name: None,
        }
    }

    /// This row after the files have been listed again. The file is read again if it has been
    /// written since.
    pub fn refreshed(self, entry: FileEntry) -> Self {
        let new = Self::new(entry);
        let is_same =
            (new.written - self.written).num_milliseconds().abs() < SAME_TIME_TOLERANCE_MS;
        Self {
            new_name: self.new_name,
            contents: self.contents.filter(|_| is_same),
            ..new
        }
    }

    pub fn show(&mut self, ui: &mut Ui, reads: &mut usize, context: &mut FileContext) {
        ui.horizontal(|ui| {
            self.thumbnail(ui, reads, context);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.buttons(ui, context);
                ui.with_layout(Layout::top_down(Align::Min), |ui| self.labels(ui, context));
            });
        });
    }

    /// Reads the file first if the row is in view and this frame has `reads` left.
    fn thumbnail(&mut self, ui: &mut Ui, reads: &mut usize, context: &FileContext) {
        let (frame, _) = ui.allocate_exact_size(THUMBNAIL_SIZE, Sense::hover());
        if self.contents.is_none() && *reads > 0 && ui.is_rect_visible(frame) {
            *reads -= 1;
            self.contents = Some(self.entry.describe(&context.builder).map(|description| {
                let picture = thumbnail::load(ui, &description.level, |_| 0.0);
                (description, picture)
            }));
        }
        if let Some(Ok((_, picture))) = &self.contents {
            thumbnail::paint(ui, frame, picture);
        }
        ui.add_space(4.0);
    }

    fn description(&self) -> Option<&Description> {
        Some(&self.contents.as_ref()?.as_ref().ok()?.0)
    }

    fn name(&self) -> String {
        self.description().map_or_else(
            || self.entry.file_name(),
            |description| description.name.clone(),
        )
    }

    fn labels(&mut self, ui: &mut Ui, context: &mut FileContext) {
        if self.new_name.is_some() {
            self.rename(ui, context);
        } else if self.contents.is_some() {
            ui.horizontal_wrapped(|ui| self.name_and_tags(ui));
        }
        let mut details = self.description().map(details).unwrap_or_default();
        details.push(self.written.format("%-d %b %Y, %H:%M").to_string());
        ui.label(faint(details.join("  ·  ")).size(12.5));
        if let Some(Err(error)) = &self.contents {
            ui.label(RichText::new(error).color(theme::BAD).size(12.5));
        }
    }

    fn name_and_tags(&self, ui: &mut Ui) {
        ui.label(RichText::new(self.name()).size(16.0));
        let kind = match self.entry.kind {
            FileKind::Draft => "draft",
            FileKind::Level => "",
            FileKind::Save => "saved game",
            FileKind::Unfinished => "unfinished",
            FileKind::Replay => "replay",
        };
        let shows_kind = self.entry.kind == FileKind::Draft || self.entry.bin_reason.is_some();
        let tags = [kind]
            .into_iter()
            .filter(|_| shows_kind)
            .chain(self.entry.bin_reason.map(|bin_reason| bin_reason.word()));
        tags.filter(|tag| !tag.is_empty())
            .for_each(|tag| drop(ui.label(RichText::new(tag).color(theme::ACCENT))));
    }

    /// Enter or a click elsewhere confirms the name, and Escape cancels.
    fn rename(&mut self, ui: &mut Ui, context: &mut FileContext) {
        let Some(name) = &mut self.new_name else {
            return;
        };
        let response = ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY));
        if !response.lost_focus() {
            return response.request_focus();
        }
        let name = self.new_name.take().unwrap_or_default();
        if name != self.name() && !ui.input(|input| input.key_pressed(Key::Escape)) {
            let renamed = context.folders.rename(&context.builder, &self.entry, &name);
            context.finish(renamed.map(|()| format!("It is now called {}", name.trim())));
        }
    }

    /// The buttons are laid out from right to left.
    fn buttons(&mut self, ui: &mut Ui, context: &mut FileContext) {
        ui.spacing_mut().button_padding = vec2(12.0, 5.0);
        let FileEntry {
            path,
            kind: sort,
            bin_reason,
            ..
        } = self.entry.clone();
        ui.menu_button("More", |ui| self.more_menu(ui, context));
        if bin_reason.is_some() {
            if ui.button("Bring back").clicked() {
                let page = if sort <= FileKind::Level {
                    "My levels"
                } else {
                    "Saves and replays"
                };
                let brought = context
                    .folders
                    .restore_from_bin(&context.builder, &self.entry);
                context.finish(brought.map(|_| format!("{} is back, under {page}", self.name())));
            }
            return;
        }
        let Some(description) = self.description() else {
            return;
        };
        if ui
            .button(
                RichText::new(if sort <= FileKind::Level {
                    "Play"
                } else {
                    "Open"
                })
                .color(theme::ACCENT),
            )
            .clicked()
        {
            match sort {
                FileKind::Draft => context
                    .commands
                    .trigger(OpenDraft(path.clone(), Mode::Playing)),
                _ => context.commands.trigger(OpenFile(path.clone())),
            }
        }
        if sort <= FileKind::Level && ui.button("Edit").clicked() {
            // The list may be older than the file.
            let level = self
                .entry
                .describe(&context.builder)
                .map_or_else(|_| description.level.clone(), |now| now.level);
            match sort {
                FileKind::Draft => context.commands.trigger(OpenDraft(path, Mode::Editing)),
                _ => context.commands.trigger(EditLevel {
                    level,
                    path: Some(path).filter(|path| !Archive::is_zip(path)),
                }),
            }
        }
    }

    fn more_menu(&mut self, ui: &mut Ui, context: &mut FileContext) {
        let is_in_bin = self.entry.bin_reason.is_some();
        if !is_in_bin && self.description().is_some() && ui.button("Rename").clicked() {
            self.new_name = Some(self.name());
        }
        if ui
            .button(if IS_BROWSER { "Download" } else { "Export" })
            .clicked()
        {
            context
                .folders
                .export_file(self.entry.export(&context.builder), &mut context.notices);
        }
        if !is_in_bin && ui.button("Delete").clicked() {
            let deleted = context.folders.delete(&context.builder, &self.entry);
            context.finish(
                deleted.map(|()| format!("{} is now under Replaced and deleted", self.name())),
            );
        }
    }
}

fn details(
    Description {
        name,
        level,
        tick,
        outcome,
        has_mistake,
    }: &Description,
) -> Vec<String> {
    let outcome = match outcome {
        Outcome::Won => Some("won"),
        Outcome::Lost => Some("lost"),
        _ => None,
    };
    let size = || format!("{} × {}", level.map.width(), level.map.height());
    let details = [
        Some(level.name.clone()).filter(|title| title != name),
        Some(tick.map_or_else(size, |tick| tick.to_string())),
        outcome
            .or(has_mistake.then_some("its text has a mistake"))
            .map(str::to_owned),
        opponent(level).map(|opponent| format!("against {opponent}")),
    ];
    details.into_iter().flatten().collect()
}

fn opponent(level: &Level) -> Option<String> {
    let mut enemies = level
        .team_names
        .iter()
        .filter(|&(team, _)| level.are_enemies(team, TeamId::PLAYER));
    enemies
        .find_map(|(team, _)| level.commander_of(team))
        .map(|kind| title(&level.rules.names.commanders[kind]))
}
