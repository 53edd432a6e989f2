//! The card that shows what is selected: a unit's mind in brief, a group, or a
//! building.

use std::collections::BTreeMap;

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, Rect, RichText, Ui, vec2};
use ironwill_engine::{Command, Game};
use ironwill_rules::{BuildingId, KindId, TICKS_PER_SECOND, TeamId, UnitId};

use super::buttons::KeyedButton;
use super::production::describe_cost;
use crate::debugger::{DebuggerState, brief};
use crate::input::{Bindings, Control};
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{dot, faint, meter, title};
use crate::session::Submit;
use crate::view::Selection;

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    bindings: &Bindings,
    selection: &mut Selection,
    debugger: &mut DebuggerState,
    commands: &mut Commands,
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if is_compact(ui) {
        let corner = Rect::from_min_size(
            ui.max_rect().right_top() - vec2(30.0, 0.0),
            vec2(30.0, 30.0),
        );
        if ui.place(corner, Button::new("×")).clicked() {
            selection.clear();
        }
    }
    if let Some(id) = selection
        .building()
        .filter(|&id| game.buildings().get(id).is_some())
    {
        return building(ui, game, id, bindings, commands);
    }
    let Some(unit) = selection.focus(game) else {
        return;
    };
    if selection.living(game).nth(1).is_some() {
        group(ui, game, selection);
    } else {
        brief::header(ui, game.level(), &unit);
    }
    brief::show(ui, &unit, debugger, commands);
}

/// The selection's mean health, and a button for each kind, which narrows the selection to that
/// kind.
fn group(ui: &mut Ui, game: &Game, selection: &mut Selection) {
    let mut kinds: BTreeMap<KindId, Vec<UnitId>> = BTreeMap::new();
    let mut health = 0.0;
    for unit in selection.living(game) {
        kinds.entry(unit.unit.kind).or_default().push(unit.unit.id);
        health += unit.body.health;
    }
    health /= selection.living(game).count() as f32;
    ui.horizontal_wrapped(|ui| {
        meter(ui, 36.0, health, theme::health(health)).on_hover_text("Their mean health");
        for (kind, units) in kinds {
            let text = format!(
                "{} × {}",
                units.len(),
                &game.level().rules.names.kinds[kind]
            );
            if ui
                .small_button(text)
                .on_hover_text("Select only these. Below is the first one's mind.")
                .clicked()
            {
                selection.select(units);
            }
        }
    });
}

fn building(
    ui: &mut Ui,
    game: &Game,
    id: BuildingId,
    bindings: &Bindings,
    commands: &mut Commands,
) {
    let level = game.level();
    let building = &game.buildings()[id];
    let rules = level.rules_of(building.team);
    let is_own = building.team == TeamId::PLAYER && building.stands();
    ui.horizontal(|ui| {
        dot(ui, theme::team(level, building.team));
        ui.label(RichText::new(title(&rules.names.buildings[building.kind])).size(15.0));
        meter(ui, 44.0, building.health, theme::health(building.health));
        let about = "Pulls the selected building down. Nothing is paid back.";
        if is_own && KeyedButton::new("Pull down", Control::Demolish, about).show(ui, bindings) {
            commands.trigger(Submit(Command::Demolish { building: id }));
        }
    });
    ui.label(faint(&rules.building(building.kind).about).size(12.5));
    if !is_own {
        return;
    }
    if !building.is_built() {
        ui.label(format!(
            "Builders have still to bring {}.",
            describe_cost(level, &building.needs)
        ));
    }
    ui.horizontal_wrapped(|ui| {
        for (position, &kind) in building.queue.iter().enumerate() {
            if position == 0 {
                let seconds = building.trained as f32 / TICKS_PER_SECOND as f32;
                meter(
                    ui,
                    44.0,
                    seconds / rules.kind(kind).train_seconds,
                    theme::ACCENT,
                );
            }
            if ui
                .small_button(title(&rules.names.kinds[kind]))
                .on_hover_text("Click to cancel")
                .clicked()
            {
                commands.trigger(Submit(Command::CancelTraining {
                    building: id,
                    position,
                }));
            }
        }
    });
}
