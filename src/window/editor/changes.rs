//! Changes to the draft. One that would leave the level with a mistake is not made, and the mistake is shown.

use std::sync::Arc;

use bevy::prelude::*;
use ironwill_sim::{Cell, Diagnostics, Game, Level, Revision, Tweak};

use super::Draft;
use crate::window::notices::Notices;
use crate::window::session::{Session, replace_game};
use crate::window::states::Mode;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(change);
}

#[derive(Event)]
pub enum Change {
    /// The level with other text.
    Rewrite(Arc<Level>),
    Revise(Revision),
    Tweak(Tweak),
    Undo,
    Redo,
}

/// Something has been added to the draft at this cell, and the game on screen has it.
#[derive(Event)]
pub(super) struct Placed(pub Cell);

fn change(
    change: On<Change>,
    session: Res<Session>,
    mut draft: ResMut<Draft>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let attempt = match &*change {
        Change::Revise(revision) => draft.level().revised(revision).map(|level| draft.change(level)),
        Change::Tweak(tweak) => draft.level().tweaked(tweak).map(|level| draft.change(level)),
        Change::Rewrite(level) => Ok(draft.change(Level::clone(level))),
        Change::Undo => Ok(draft.undo()),
        Change::Redo => Ok(draft.redo()),
    };
    match attempt {
        Ok(true) if session.mode() == Mode::Editing => {
            replace_game(&mut commands, Game::new(draft.level().clone(), draft.level().seed));
            if let Change::Revise(Revision::Add(_, cell)) = *change {
                commands.trigger(Placed(cell));
            }
        }
        Ok(_) => {}
        Err(errors) => notices.tell(format!("Not done: {}", objection(&change, &errors))),
    }
}

fn objection(change: &Change, errors: &Diagnostics) -> String {
    // The mistake would be that its name is unknown, which makes no sense while it is still on the map.
    if matches!(change, Change::Revise(Revision::Remove(_))) {
        return "an order, a condition or an expectation names it; take that out of the level's text first".to_owned();
    }
    errors.0.first().map(|error| format!("{}; {}", error.cause, error.fix)).unwrap_or_default()
}
