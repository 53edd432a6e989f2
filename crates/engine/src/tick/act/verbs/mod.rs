//! The standard verbs, by family.

mod fight;
mod go;
mod loads;
mod stand;
mod work;

use bevy_app::App;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        go::plugin,
        stand::plugin,
        work::plugin,
        loads::plugin,
        fight::plugin,
    ));
}
