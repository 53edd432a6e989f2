//! The pages of the player's own files: levels, saves and replays, and the bin.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Align, Layout, RichText, Ui};
use ironwill_documents::{FileEntry, FileKind};

use super::FilesChanged;
use super::file_row::Row;
use crate::look::theme;
use crate::look::widgets::{counted, faint, heading};
use crate::notices::Notices;
use crate::platform::{IS_BROWSER, storage_is_persistent};
use crate::session::Builder;
use crate::storage::Folders;

/// Reading a file takes a while, so only so many are read in a frame, and only those in view.
const MAX_READS_PER_FRAME: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileCategory {
    Levels,
    Games,
    Bin,
}

impl FileCategory {
    pub fn name(self) -> &'static str {
        match self {
            Self::Levels => "My levels",
            Self::Games => "Saves and replays",
            Self::Bin => "Replaced and deleted",
        }
    }
}

/// The resources that actions on a file need.
#[derive(SystemParam)]
pub(super) struct FileContext<'w, 's> {
    pub builder: Res<'w, Builder>,
    pub folders: Res<'w, Folders>,
    pub notices: ResMut<'w, Notices>,
    pub commands: Commands<'w, 's>,
}

impl FileContext<'_, '_> {
    /// Shows the result of a change to the files, and has them listed again.
    pub fn finish(&mut self, result: Result<String, String>) {
        match result {
            Ok(notice) => self.notices.notify_once_stored(notice),
            Err(why) => self.notices.notify(format!("Not done: {why}")),
        }
        self.commands.trigger(FilesChanged);
    }
}

pub(super) struct FilesPage {
    pub category: FileCategory,
    rows: Vec<Row>,
    is_confirming_empty: bool,
}

impl FilesPage {
    pub fn new(category: FileCategory, folders: &Folders) -> Self {
        let mut page = Self {
            category,
            rows: Vec::new(),
            is_confirming_empty: false,
        };
        page.list(folders);
        page
    }

    /// Lists the files again. A name that is being typed is kept.
    pub fn list(&mut self, folders: &Folders) {
        let entries = match self.category {
            FileCategory::Levels => folders.list_levels(),
            FileCategory::Games => folders.list_games(),
            FileCategory::Bin => folders.list_bin(),
        };
        let mut old = std::mem::take(&mut self.rows);
        let row = |entry: FileEntry| match old.iter().position(|row| row.entry.path == entry.path) {
            Some(position) => old.swap_remove(position).refreshed(entry),
            None => Row::new(entry),
        };
        self.rows = entries.into_iter().map(row).collect();
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut FileContext) {
        ui.horizontal(|ui| {
            ui.heading(self.category.name());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.buttons(ui, context)
            });
        });
        self.about(ui, &context.folders);
        if self.rows.is_empty() {
            ui.label("There are none yet.");
        }
        let mut reads = MAX_READS_PER_FRAME;
        let mut sort = None;
        for row in &mut self.rows {
            if self.category == FileCategory::Games
                && sort.replace(row.entry.kind) != Some(row.entry.kind)
            {
                heading(ui, section(row.entry.kind));
            }
            ui.separator();
            ui.push_id(row.entry.path.clone(), |ui| {
                row.show(ui, &mut reads, context)
            });
        }
    }

    /// The buttons are laid out from right to left.
    fn buttons(&mut self, ui: &mut Ui, context: &mut FileContext) {
        if self.category != FileCategory::Bin {
            if ui.button(FileCategory::Bin.name()).clicked() {
                *self = Self::new(FileCategory::Bin, &context.folders);
            }
            let name = if IS_BROWSER {
                "Download everything"
            } else {
                "Export everything"
            };
            if ui
                .button(name)
                .on_hover_text("One zip, which comes back in when you drop it on the game")
                .clicked()
            {
                context.folders.export_all(&mut context.notices);
            }
        } else if !self.is_confirming_empty {
            self.is_confirming_empty = !self.rows.is_empty() && ui.button("Empty").clicked();
        } else {
            // The harmless choice is the one under the pointer, in case of a double click.
            self.is_confirming_empty = !ui.button("Keep them").clicked();
            let words = format!("Delete {} for good", counted(self.rows.len(), "file"));
            if ui.button(RichText::new(words).color(theme::BAD)).clicked() {
                self.is_confirming_empty = false;
                let emptied = context
                    .folders
                    .empty_bin(self.rows.iter().map(|row| row.entry.path.as_path()));
                context.finish(emptied.map(|()| "They are deleted".to_owned()));
            }
        }
    }

    fn about(&self, ui: &mut Ui, folders: &Folders) {
        ui.label(faint(match self.category {
            FileCategory::Bin => {
                "These stay until you empty the list. One that you bring back replaces nothing."
                    .to_owned()
            }
            _ if IS_BROWSER => {
                "They are kept in this browser. Drop a file, a zip or a folder here to bring it in."
                    .to_owned()
            }
            FileCategory::Levels => format!("The levels in {}", folders.levels().display()),
            FileCategory::Games => format!("Newest first, from {}", folders.data().display()),
        }));
        if !storage_is_persistent() {
            let words = "This browser has not promised to keep them: it may clear a site's files when space runs short, \
                and Safari does after seven days without a visit. Download everything now and then.";
            ui.label(RichText::new(words).color(theme::ACCENT).size(12.5));
        }
    }
}

fn section(sort: FileKind) -> &'static str {
    match sort {
        FileKind::Unfinished => "Unfinished games",
        FileKind::Replay => "Replays",
        _ => "Saved games",
    }
}
