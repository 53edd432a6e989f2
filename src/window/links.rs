//! Links to a moment of a game: copying one, and opening one that is pasted.

use bevy::prelude::*;
use bevy_egui::egui::Event as Input;
use bevy_egui::{EguiContext, EguiPrimaryContextPass};
use ironwill_sim::Link;

use crate::window::frame::{Pass, RootUi};
use crate::window::input::is_typing;
use crate::window::notices::Notices;
use crate::window::session::{Clock, LinkOpened, OpenFile, Session};
use crate::window::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(copy).add_observer(show_what_was_meant);
    app.add_systems(EguiPrimaryContextPass, open_pasted.in_set(Pass::Keys));
}

/// Puts a link to this moment, and to the selected unit, on the clipboard.
#[derive(Event)]
pub struct CopyLink;

fn copy(
    _: On<CopyLink>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut context: Single<&mut EguiContext>,
    mut notices: ResMut<Notices>,
) {
    let game = session.game();
    let unit = selection.focus(game).map(|view| view.unit.id);
    let Some(fragment) = Link::new(game.snapshot(), unit).fragment() else {
        return notices.tell("This game is too large for a link. Save it, and pass the file on.");
    };
    let (link, words) = cfg_select! {
        target_arch = "wasm32" => (crate::window::page::address_with(&fragment), "The link is copied, and is in the address bar."),
        _ => (fragment, "The link is copied. Paste it into the game, or after the address of its web page."),
    };
    context.get_mut().copy_text(link);
    notices.tell(words);
}

fn open_pasted(ui: Res<RootUi>, mut commands: Commands) {
    let link = |event: &Input| match event {
        Input::Paste(text) if text.contains("#game=") => Some(text.clone()),
        _ => None,
    };
    if let Some(link) = ui.input(|input| input.events.iter().find_map(link)).filter(|_| !is_typing(&ui)) {
        commands.trigger(OpenFile(link.into()));
    }
}

fn show_what_was_meant(link: On<LinkOpened>, mut clock: ResMut<Clock>, mut selection: ResMut<Selection>) {
    clock.pause();
    selection.select(link.unit);
}
