//! The pages of the player's own files: levels, saves and replays, and the bin.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Align, Layout, RichText, Ui};
use ironwill_documents::{Entry, FileKind};

use super::FilesChanged;
use super::file_row::Row;
use crate::window::look::theme;
use crate::window::look::widgets::{counted, faint, heading};
use crate::window::notices::Notices;
use crate::window::platform::{IS_BROWSER, files_are_safe};
use crate::window::session::Builder;
use crate::window::storage::Folders;

/// Reading a file takes a while, so only so many are read in a frame, and only those in view.
const READS_IN_A_FRAME: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drawer {
    Levels,
    Games,
    Bin,
}

impl Drawer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Levels => "My levels",
            Self::Games => "Saves and replays",
            Self::Bin => "Replaced and deleted",
        }
    }
}

/// What it takes to do something with a file.
#[derive(SystemParam)]
pub(super) struct Means<'w, 's> {
    pub builder: Res<'w, Builder>,
    pub folders: Res<'w, Folders>,
    pub notices: ResMut<'w, Notices>,
    pub commands: Commands<'w, 's>,
}

impl Means<'_, '_> {
    /// Tells how a change to the files has gone, and has them listed again.
    pub fn tell(&mut self, result: Result<String, String>) {
        match result {
            Ok(notice) => self.notices.tell_once_stored(notice),
            Err(why) => self.notices.tell(format!("Not done: {why}")),
        }
        self.commands.trigger(FilesChanged);
    }
}

pub(super) struct FilesPage {
    pub drawer: Drawer,
    rows: Vec<Row>,
    is_asking_to_empty: bool,
}

impl FilesPage {
    pub fn new(drawer: Drawer, folders: &Folders) -> Self {
        let mut page = Self { drawer, rows: Vec::new(), is_asking_to_empty: false };
        page.list(folders);
        page
    }

    /// A name that is being typed stays.
    pub fn list(&mut self, folders: &Folders) {
        let entries = match self.drawer {
            Drawer::Levels => folders.list_levels(),
            Drawer::Games => folders.list_games(),
            Drawer::Bin => folders.list_bin(),
        };
        let mut old = std::mem::take(&mut self.rows);
        let row = |entry: Entry| match old.iter().position(|row| row.entry.path == entry.path) {
            Some(position) => old.swap_remove(position).renewed(entry),
            None => Row::new(entry),
        };
        self.rows = entries.into_iter().map(row).collect();
    }

    pub fn show(&mut self, ui: &mut Ui, means: &mut Means) {
        ui.horizontal(|ui| {
            ui.heading(self.drawer.name());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.buttons(ui, means));
        });
        self.about(ui, &means.folders);
        if self.rows.is_empty() {
            ui.label("There are none yet.");
        }
        let mut reads = READS_IN_A_FRAME;
        let mut sort = None;
        for row in &mut self.rows {
            if self.drawer == Drawer::Games && sort.replace(row.entry.sort) != Some(row.entry.sort) {
                heading(ui, section(row.entry.sort));
            }
            ui.separator();
            ui.push_id(row.entry.path.clone(), |ui| row.show(ui, &mut reads, means));
        }
    }

    /// Laid out from the right.
    fn buttons(&mut self, ui: &mut Ui, means: &mut Means) {
        if self.drawer != Drawer::Bin {
            if ui.button(Drawer::Bin.name()).clicked() {
                *self = Self::new(Drawer::Bin, &means.folders);
            }
            let name = if IS_BROWSER { "Download everything" } else { "Export everything" };
            if ui.button(name).on_hover_text("One zip, which comes back in when you drop it on the game").clicked() {
                means.folders.hand_over_everything(&mut means.notices);
            }
        } else if !self.is_asking_to_empty {
            self.is_asking_to_empty = !self.rows.is_empty() && ui.button("Empty").clicked();
        } else {
            // Under the pointer is the harmless choice, in case of a double click.
            self.is_asking_to_empty = !ui.button("Keep them").clicked();
            let words = format!("Delete {} for good", counted(self.rows.len(), "file"));
            if ui.button(RichText::new(words).color(theme::BAD)).clicked() {
                self.is_asking_to_empty = false;
                let emptied = means.folders.empty_bin(self.rows.iter().map(|row| row.entry.path.as_path()));
                means.tell(emptied.map(|()| "They are deleted".to_owned()));
            }
        }
    }

    fn about(&self, ui: &mut Ui, folders: &Folders) {
        ui.label(faint(match self.drawer {
            Drawer::Bin => "These stay until you empty the list. One that you bring back replaces nothing.".to_owned(),
            _ if IS_BROWSER => {
                "They are kept in this browser. Drop a file, a zip or a folder here to bring it in.".to_owned()
            }
            Drawer::Levels => format!("The levels in {}", folders.levels().display()),
            Drawer::Games => format!("Newest first, from {}", folders.data().display()),
        }));
        if !files_are_safe() {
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
