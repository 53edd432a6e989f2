//! A draft from another time, of the level that has been opened. It is offered, so that it is not taken for lost.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::{Edits, LevelOpened, OpenDraft};
use crate::window::look::theme;
use crate::window::notices::Notices;
use crate::window::states::Mode;
use crate::window::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EarlierDraft>().add_observer(look);
}

#[derive(Resource, Default)]
pub struct EarlierDraft(Option<PathBuf>);

fn look(
    _: On<LevelOpened>,
    edits: Res<Edits>,
    folders: Res<Folders>,
    mut earlier: ResMut<EarlierDraft>,
    mut notices: ResMut<Notices>,
) {
    edits.migrate_typed_text(&folders).unwrap_or_else(|why| notices.tell(why));
    earlier.0 = edits.earlier_draft(&folders);
}

impl EarlierDraft {
    /// A button, until the level has changes of its own.
    pub fn offer(&self, ui: &mut Ui, edits: &Edits, mode: Mode, commands: &mut Commands) {
        if let Some(draft) = self.0.as_ref().filter(|_| !edits.is_unsaved() && !edits.can_undo())
            && ui.button(RichText::new("Bring back what you changed last time").color(theme::ACCENT)).clicked()
        {
            commands.trigger(OpenDraft(draft.clone(), mode));
        }
    }
}
