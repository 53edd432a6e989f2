//! Links to a moment of a game: copying one, and opening one that is pasted.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Event as Input;
use ironwill_arena::Challenge;
use ironwill_engine::Link;

use crate::clipboard::CopyText;
use crate::frame::{Pass, RootUi};
use crate::input::is_typing;
use crate::layers::Layers;
use crate::notices::Notices;
use crate::playground::PLAYGROUND;
use crate::session::{Clock, Edits, LinkOpened, OpenFile, Session};
use crate::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(copy).add_observer(show_what_is_linked);
    app.add_systems(EguiPrimaryContextPass, open_pasted.in_set(Pass::Keys));
}

/// Puts a link to this moment, and to the selected unit, on the clipboard.
#[derive(Event)]
pub struct CopyLink;

fn copy(
    _: On<CopyLink>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut edits: ResMut<Edits>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let game = session.game();
    // A solution that is playing has changes of its own, and not the player's.
    let shared = match game.is_solving() {
        true => Ok((game.snapshot(), None)),
        false => edits.change(&mut commands, |document| document.snapshot_to_share(game)),
    };
    let (snapshot, restart_for) = match shared {
        Ok(shared) => shared,
        Err(why) => return notices.notify(format!("There is no link yet: {why}")),
    };
    let unit = selection
        .focus(game)
        .map(|view| view.unit.id)
        .filter(|_| restart_for.is_none());
    let Some(fragment) = Link::new(snapshot, unit).fragment() else {
        return notices.notify("This game is too large for a link. Save it, and pass the file on.");
    };
    let (address, advice) = address_and_advice();
    let start = restart_for.map(|what| {
        format!(" It leads to the start, since your change to {what} needs a restart.")
    });
    commands.trigger(CopyText {
        text: address + &fragment,
        notice: format!("The link is copied.{}{advice}", start.unwrap_or_default()),
    });
}

/// What goes before a link's fragment here, and what the player is told to do with the link.
pub fn address_and_advice() -> (String, &'static str) {
    cfg_select! {
        target_arch = "wasm32" => (crate::page::address_with(""), ""),
        _ => (String::new(), " Paste it into the game, or after the address of its web page."),
    }
}

fn open_pasted(ui: Res<RootUi>, mut commands: Commands) {
    let link = |event: &Input| match event {
        Input::Paste(text) if Link::is_in(text) || Challenge::is_link(text) => Some(text.clone()),
        _ => None,
    };
    if let Some(link) = ui
        .input(|input| input.events.iter().find_map(link))
        .filter(|_| !is_typing(&ui))
    {
        commands.trigger(OpenFile(link.into()));
    }
}

fn show_what_is_linked(
    link: On<LinkOpened>,
    mut clock: ResMut<Clock>,
    mut selection: ResMut<Selection>,
    mut layers: ResMut<Layers>,
) {
    if link.is_text {
        return layers.set(PLAYGROUND, true);
    }
    clock.pause();
    selection.select(link.unit);
}
