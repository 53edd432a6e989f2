//! The mouse on the map in play: selecting, and turning clicks into commands.

mod aiming;
mod issuing;
mod marker;
mod ring;
mod selecting;
mod tools;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{PointerButton, Pos2, Response};

pub use self::issuing::{RightClick, UseTool};
pub use self::marker::ShowOrderMarker;
pub use self::tools::{ActiveTool, ORDERS, Tool};
use crate::frame::Pass;
use crate::session::InitPerGame;
use crate::states::Screen;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<ActiveTool>();
    app.init_per_game::<DragStart>();
    // Selecting comes before aiming, or the click that uses and clears a tool would select as well.
    let gestures = (PointerSet::RightButton, PointerSet::Select, PointerSet::Aim).chain();
    app.configure_sets(
        EguiPrimaryContextPass,
        gestures
            .run_if(in_state(Screen::Play))
            .in_set(Pass::Pointer),
    );
    app.add_plugins((
        issuing::plugin,
        marker::plugin,
        ring::plugin,
        selecting::plugin,
        aiming::plugin,
    ));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum PointerSet {
    RightButton,
    Select,
    Aim,
}

/// Where the left button's drag began. egui forgets this in the frame in which the button is
/// released.
#[derive(Resource, Default)]
struct DragStart(Option<Pos2>);

impl DragStart {
    fn track(&mut self, map: &Response) -> Option<Pos2> {
        if self.0.is_none() && map.dragged_by(PointerButton::Primary) {
            self.0 = map.ctx.input(|input| input.pointer.press_origin());
        }
        self.0
    }

    fn clear(&mut self) {
        self.0 = None;
    }
}
