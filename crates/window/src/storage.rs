//! Where the window keeps its files, and what the player is told of them.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use ironwill_documents::{Saved, Store};

use crate::notices::Notices;
use crate::platform::IS_BROWSER;

#[derive(Resource, Clone, Deref)]
pub struct Folders {
    #[deref]
    store: Store,
    /// The folder for exported files.
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "a browser has its own place for downloads")
    )]
    downloads: PathBuf,
}

impl Folders {
    pub fn new(data: &Path, config: &Path) -> Self {
        Self {
            store: Store::new(data, config),
            downloads: data.join("exports"),
        }
    }

    /// The platform's folders for a program, or else the working folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn of_platform() -> Self {
        let mut own = match directories::ProjectDirs::from("", "", "Ironwill") {
            Some(folders) => Self::new(folders.data_dir(), folders.config_dir()),
            None => Self::new(Path::new(""), Path::new("")),
        };
        if let Some(downloads) = directories::UserDirs::new()
            .as_ref()
            .and_then(|user| user.download_dir())
        {
            own.downloads = downloads.to_owned();
        }
        own
    }

    /// The page stores the files of this folder persistently.
    #[cfg(target_arch = "wasm32")]
    pub fn of_platform() -> Self {
        Self::new(Path::new("ironwill"), Path::new("ironwill"))
    }

    /// Exports a file, given as its name and its bytes, or tells the player why there is none.
    pub fn export_file(&self, file: Result<(String, Vec<u8>), String>, notices: &mut Notices) {
        let written = file.and_then(|(name, bytes)| {
            cfg_select! {
                target_arch = "wasm32" => {
                    crate::page::download(&name, &bytes);
                    Ok(format!("Downloading {name}"))
                }
                _ => self.store.write_export(&self.downloads, &name, &bytes).map(|path| format!("Wrote {}", path.display())),
            }
        });
        notices.notify(written.unwrap_or_else(|why| format!("Not written: {why}")));
    }

    /// Exports all of the player's files as one zip.
    pub fn export_all(&self, notices: &mut Notices) {
        self.export_file(
            self.backup()
                .map(|zip| ("ironwill-backup.zip".to_owned(), zip)),
            notices,
        );
    }
}

/// Shows the result of an attempt to save `what`. `page` is the page of the menu that lists it.
pub fn report_save(notices: &mut Notices, what: &str, page: &str, result: Result<Saved, String>) {
    match result {
        Ok(Saved { path, copy_reason }) => {
            let place = if IS_BROWSER {
                format!("under {page}")
            } else {
                format!("as {}", path.display())
            };
            notices.notify_once_stored(match copy_reason {
                Some(why) => format!("Saved {what} beside the earlier one, {place}, since {why}"),
                None => format!("Saved {what} {place}"),
            });
        }
        Err(why) => notices.notify(format!("Not saved: {why}")),
    }
}
