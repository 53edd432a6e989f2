//! Copying a link. The player is told that it is copied only once the clipboard has it.

use bevy::prelude::*;

use crate::notices::Notices;

#[derive(Event)]
pub struct CopyText {
    pub text: String,
    /// The notice that is shown if the copy succeeds.
    pub notice: String,
}

/// If the clipboard refuses the text, the text is written to a file.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn plugin(app: &mut App) {
    app.add_observer(copy_text);
}

#[cfg(not(target_arch = "wasm32"))]
fn copy_text(
    copy: On<CopyText>,
    mut clipboard: ResMut<bevy_egui::EguiClipboard>,
    folders: Res<crate::storage::Folders>,
    mut notices: ResMut<Notices>,
) {
    clipboard.set_text(&copy.text);
    if clipboard.get_text().is_some_and(|text| text == copy.text) {
        return notices.notify(&copy.notice);
    }
    notices.notify("The clipboard would not take the link, so it goes into a file.");
    folders.export_file(
        Ok((
            "ironwill-link.txt".to_owned(),
            copy.text.clone().into_bytes(),
        )),
        &mut notices,
    );
}

/// A browser's clipboard is asynchronous. If it refuses the text, the page shows the text.
#[cfg(target_arch = "wasm32")]
pub(super) fn plugin(app: &mut App) {
    use crate::page;

    #[derive(Resource, Default)]
    struct PendingNotice(String);

    app.init_resource::<PendingNotice>();
    app.add_observer(|copy: On<CopyText>, mut pending: ResMut<PendingNotice>| {
        page::copy(&copy.text);
        pending.0.clone_from(&copy.notice);
    });
    app.add_systems(
        Update,
        |pending: Res<PendingNotice>, mut notices: ResMut<Notices>| {
            if page::has_copied() {
                notices.notify(&pending.0);
            }
        },
    );
}
