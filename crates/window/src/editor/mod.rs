//! The level editor. What it shows is a game of the level at its start, so it looks just as it will
//! be played.

mod brush;
mod inspector;
mod opening;
mod palette;
mod toolbar;
mod warnings;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers};
use ironwill_level::Piece;
use ironwill_map::Terrain;
use ironwill_rules::{TeamId, Thing};

pub use self::opening::EditLevel;
pub use self::toolbar::ToggleText;
use crate::frame::{Pass, RootUi};
use crate::input::take;
use crate::session::Session;
use crate::states::{Mode, Screen};
use crate::view::{Selection, move_view_by_keys};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Editor>();
    app.add_plugins((
        opening::plugin,
        toolbar::plugin,
        palette::plugin,
        inspector::plugin,
    ));
    app.add_plugins((brush::plugin, warnings::plugin));
    let keys = (back_out, move_view_by_keys).chain();
    app.add_systems(
        EguiPrimaryContextPass,
        keys.run_if(is_editing).in_set(Pass::Keys),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        show_selected.run_if(is_editing).in_set(Pass::Marks),
    );
}

/// The editor's current brush and selection.
#[derive(Resource, Default)]
struct Editor {
    brush: Brush,
    /// The radius, in cells, within which terrain is painted round the pointer.
    radius: i32,
    /// The team that owns what is placed. `None` is the player's.
    team: Option<TeamId>,
    selected: Option<Thing>,
}

/// What the left button does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Brush {
    #[default]
    Select,
    Paint(Terrain),
    Place(Piece),
    /// Adds points to the selected unit's route.
    Route,
}

/// A run condition. The screen alone is not enough, since it changes only in the frame after a test
/// play starts.
fn is_editing(screen: Res<State<Screen>>, session: Res<Session>) -> bool {
    *screen.get() == Screen::Editor && session.mode() == Mode::Editing
}

/// Escape backs out of one thing at a time, and last of all out of the editor.
fn back_out(
    ui: Res<RootUi>,
    mut editor: ResMut<Editor>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    if !take(&ui, Modifiers::NONE, Key::Escape) {
        return;
    }
    if editor.brush != Brush::Select {
        editor.brush = Brush::Select;
    } else if editor.selected.is_some() {
        editor.selected = None;
    } else {
        next_screen.set(Screen::Menu);
    }
}

fn show_selected(editor: Res<Editor>, mut selection: ResMut<Selection>) {
    match editor.selected {
        Some(Thing::Building(id)) => selection.select_building(id),
        Some(Thing::Unit(id)) => selection.select([id]),
        _ => selection.clear(),
    }
}
