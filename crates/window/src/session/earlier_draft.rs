//! Offers an earlier draft of the level that has been opened, so that the player does not think it
//! lost.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::{Edits, LevelOpened, OpenDraft};
use crate::look::theme;
use crate::notices::Notices;
use crate::states::Mode;
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EarlierDraft>().add_observer(find_draft);
}

#[derive(Resource, Default)]
pub struct EarlierDraft(Option<PathBuf>);

fn find_draft(
    _: On<LevelOpened>,
    edits: Res<Edits>,
    folders: Res<Folders>,
    mut earlier: ResMut<EarlierDraft>,
    mut notices: ResMut<Notices>,
) {
    edits
        .migrate_typed_text(&folders)
        .unwrap_or_else(|why| notices.notify(why));
    earlier.0 = edits.earlier_draft(&folders);
}

impl EarlierDraft {
    /// Shows a button that opens the draft, until the level has changes of its own.
    pub fn offer(&self, ui: &mut Ui, edits: &Edits, mode: Mode, commands: &mut Commands) {
        if let Some(draft) = self
            .0
            .as_ref()
            .filter(|_| !edits.is_unsaved() && !edits.can_undo())
            && ui
                .button(RichText::new("Bring back what you changed last time").color(theme::ACCENT))
                .clicked()
        {
            commands.trigger(OpenDraft(draft.clone(), mode));
        }
    }
}
