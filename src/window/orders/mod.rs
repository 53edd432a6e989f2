//! The mouse on the map in play: selecting, and turning clicks into commands.

mod aiming;
mod giving;
mod marker;
mod ring;
mod selecting;
mod tools;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{PointerButton, Pos2, Response};

pub use self::giving::{RightClick, UseTool};
pub use self::marker::Mark;
pub use self::tools::{Hand, ORDERS, Tool};
use crate::window::frame::Pass;
use crate::window::session::InitPerGame;
use crate::window::states::Screen;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Hand>();
    app.init_per_game::<DragStart>();
    // Selecting comes before aiming, or the click that uses a tool up would select as well.
    let gestures = (Gesture::RightButton, Gesture::Select, Gesture::Aim).chain();
    app.configure_sets(EguiPrimaryContextPass, gestures.run_if(in_state(Screen::Play)).in_set(Pass::Pointer));
    app.add_plugins((giving::plugin, marker::plugin, ring::plugin, selecting::plugin, aiming::plugin));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gesture {
    RightButton,
    Select,
    Aim,
}

/// Where the left button's drag began. egui forgets that just as the button is let go.
#[derive(Resource, Default)]
struct DragStart(Option<Pos2>);

impl DragStart {
    fn follow(&mut self, map: &Response) -> Option<Pos2> {
        if self.0.is_none() && map.dragged_by(PointerButton::Primary) {
            self.0 = map.ctx.input(|input| input.pointer.press_origin());
        }
        self.0
    }

    fn forget(&mut self) {
        self.0 = None;
    }
}
