//! Copying a link. The player is told that it is copied only once the clipboard has it.

use bevy::prelude::*;

use crate::window::notices::Notices;

#[derive(Event)]
pub struct CopyText {
    pub text: String,
    /// What the player is told if it has worked.
    pub notice: String,
}

/// Where the clipboard refuses, the text is written to a file.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn plugin(app: &mut App) {
    use bevy_egui::EguiClipboard;

    use crate::window::storage::Folders;

    app.add_observer(
        |copy: On<CopyText>,
         mut clipboard: ResMut<EguiClipboard>,
         folders: Res<Folders>,
         mut notices: ResMut<Notices>| {
            clipboard.set_text(&copy.text);
            if clipboard.get_text().is_some_and(|text| text == copy.text) {
                return notices.tell(&copy.notice);
            }
            notices.tell("The clipboard would not take the link, so it goes into a file.");
            folders.hand_over(Ok(("ironwill-link.txt".to_owned(), copy.text.clone().into_bytes())), &mut notices);
        },
    );
}

/// A browser answers later. Where it refuses, the page shows the text.
#[cfg(target_arch = "wasm32")]
pub(super) fn plugin(app: &mut App) {
    use crate::window::page;

    #[derive(Resource, Default)]
    struct Awaited(String);

    app.init_resource::<Awaited>();
    app.add_observer(|copy: On<CopyText>, mut awaited: ResMut<Awaited>| {
        page::copy(&copy.text);
        awaited.0.clone_from(&copy.notice);
    });
    app.add_systems(Update, |awaited: Res<Awaited>, mut notices: ResMut<Notices>| {
        if page::has_copied() {
            notices.tell(&awaited.0);
        }
    });
}
