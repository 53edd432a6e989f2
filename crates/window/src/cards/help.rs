//! The card that lists the keys.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use super::CardSet;
use crate::frame::MapUi;
use crate::input::Bindings;
use crate::look::theme;
use crate::look::widgets::{card_frame, corner};
use crate::session::InitPerGame;

const KEYS: [(&str, &str); 21] = [
    (
        "Click, drag, Shift",
        "Select a unit, a box of units, more units",
    ),
    (
        "Double click, Ctrl+click",
        "Select all of a kind, or a squad",
    ),
    (
        "Ctrl+digit, digit",
        "Make a control group, call it up; twice goes there",
    ),
    (
        "{army}  {idle_harvester}  {last_alert}",
        "Every fighter, the next idle worker, the last alert",
    ),
    (
        "Right click",
        "Move, attack, harvest or build; for a base, rally",
    ),
    ("Hold right button", "The command ring"),
    (
        "Shift, Ctrl with an order",
        "Queue it; force it, even into danger",
    ),
    (
        "{attack_move}  {take_cover}  {guard}  {patrol}  {fire_at}",
        "Attack-move, take cover, guard, patrol, fire at",
    ),
    ("{hold}  {release}", "Hold, release"),
    (
        "{train_1}  {train_2}  {train_3}  {train_4}  {train_5}  {rally}",
        "Train; set the rally point",
    ),
    (
        "{build_1}  {build_2}  {build_3}  {build_4}  {demolish}",
        "Place a site, with a drag for a line of wall; pull one down",
    ),
    (
        "Arrows, edges, middle drag",
        "Pan; the wheel zooms, {whole_map} shows all, {follow} follows the action",
    ),
    (
        "{pause}  {step}  {faster}  {slower}",
        "Pause, one tick, faster, slower",
    ),
    ("Click a goal in the panel", "Why, and why not"),
    ("{step_back}  {console}", "One tick back; the console"),
    ("Ctrl+S  Ctrl+L", "Quick save, quick load"),
    (
        "{mind}  {timeline}  {playground}",
        "The debugger; the timeline; the level's text",
    ),
    (
        "{labels} to {beliefs}",
        "Layers. With nothing selected, they cover all your units",
    ),
    ("{cover}  {speed}  {fog}", "Cover spots, timings, the fog"),
    ("Esc", "Cancel, select nothing, the menu"),
    ("{help}", "This card. The menu's settings change the keys"),
];

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<Help>();
    app.add_systems(
        EguiPrimaryContextPass,
        show_help
            .run_if(|help: Res<Help>| help.open)
            .in_set(CardSet::Middle),
    );
}

#[derive(Resource, Default)]
pub struct Help {
    open: bool,
}

impl Help {
    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn toggle(&mut self) {
        self.open = !self.open;
    }
}

fn show_help(ui: Res<MapUi>, bindings: Res<Bindings>, mut help: ResMut<Help>) {
    corner(&ui, "help", Align2::CENTER_CENTER, |ui| {
        card_frame().show(ui, |ui| {
            ui.heading("Keys");
            egui::Grid::new("keys")
                .spacing(vec2(18.0, 2.0))
                .show(ui, |ui| {
                    for (keys, effect) in KEYS {
                        ui.label(RichText::new(bindings.fill_in(keys)).color(theme::ACCENT));
                        ui.label(bindings.fill_in(effect));
                        ui.end_row();
                    }
                });
            if ui.button("Close").clicked() {
                help.open = false;
            }
        });
    });
}
