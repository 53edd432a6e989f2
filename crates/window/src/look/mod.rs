//! The theme, and the widgets that several panels share.

pub mod landscape;
pub mod layout;
pub mod theme;
pub mod thumbnail;
pub mod widgets;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::frame::{Pass, RootUi};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        apply_theme.run_if(run_once).in_set(Pass::Prepare),
    );
}

fn apply_theme(ui: Res<RootUi>) {
    theme::apply(ui.ctx());
}
