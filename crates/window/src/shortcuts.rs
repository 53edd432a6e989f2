//! The keys of play that belong to no button.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Key, Modifiers};
use ironwill_engine::Command;
use ironwill_rules::TeamId;

use crate::cards::Help;
use crate::debugger::DebuggerState;
use crate::feedback::Feedback;
use crate::frame::{Pass, RootUi};
use crate::input::{Bindings, Control, GROUP_KEYS, is_typing, pressed, take};
use crate::layers::Layers;
use crate::notices::Notices;
use crate::orders::ActiveTool;
use crate::platform::IS_BROWSER;
use crate::player::is_own;
use crate::session::{
    Clock, InitPerGame, QuickLoad, QuickSave, Session, StepBack, StepForward, Submit,
};
use crate::states::Screen;
use crate::view::{Selection, View, move_view_by_keys};

/// A second press of a group's key within this many seconds moves the view to the group.
const DOUBLE_PRESS_SECONDS: f64 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.init_per_game::<LastRecall>();
    let keys = (
        toggle_layers,
        drop_focus,
        save_and_load,
        control_clock,
        toggle_help,
        jump_to_alert,
        select_army,
        handle_escape,
        use_groups,
        move_view_by_keys,
    );
    let keys = keys
        .chain()
        .run_if(in_state(Screen::Play))
        .run_if(|ui: Res<RootUi>| !is_typing(&ui));
    app.add_systems(EguiPrimaryContextPass, keys.in_set(Pass::Keys));
}

/// The control group that was last called up, and when.
#[derive(Resource, Default)]
struct LastRecall(Option<(usize, f64)>);

fn toggle_layers(ui: Res<RootUi>, bindings: Res<Bindings>, mut layers: ResMut<Layers>) {
    for layer in layers.all() {
        if bindings.pressed(&ui, Control::Layer(layer)) {
            layers.toggle(layer);
        }
    }
}

/// A button that had the focus would be pressed by Space as well.
fn drop_focus(ui: Res<RootUi>) {
    ui.memory_mut(|memory| {
        if let Some(id) = memory.focused() {
            memory.surrender_focus(id);
        }
    });
}

fn save_and_load(ui: Res<RootUi>, mut commands: Commands) {
    if take(&ui, Modifiers::COMMAND, Key::S) {
        commands.trigger(QuickSave);
    }
    if take(&ui, Modifiers::COMMAND, Key::L) {
        commands.trigger(QuickLoad);
    }
}

fn control_clock(
    ui: Res<RootUi>,
    bindings: Res<Bindings>,
    mut clock: ResMut<Clock>,
    mut commands: Commands,
) {
    let presses = |control| bindings.presses(&ui, control);
    if presses(Control::Pause) > 0 {
        clock.toggle_pause();
    }
    for _ in 0..presses(Control::StepForward) {
        commands.trigger(StepForward);
    }
    for _ in 0..presses(Control::StepBack) {
        commands.trigger(StepBack);
    }
    clock.change_speed(presses(Control::Faster) as isize - presses(Control::Slower) as isize);
}

fn toggle_help(ui: Res<RootUi>, bindings: Res<Bindings>, mut help: ResMut<Help>) {
    if bindings.pressed(&ui, Control::Help) {
        help.toggle();
    }
}

fn jump_to_alert(
    ui: Res<RootUi>,
    bindings: Res<Bindings>,
    feedback: Res<Feedback>,
    mut view: ResMut<View>,
) {
    if bindings.pressed(&ui, Control::LastAlert)
        && let Some(alert) = feedback.alerts().last()
    {
        view.look_at(alert.at);
    }
}

fn select_army(
    ui: Res<RootUi>,
    bindings: Res<Bindings>,
    session: Res<Session>,
    mut selection: ResMut<Selection>,
) {
    if bindings.pressed(&ui, Control::Army) {
        let army = session
            .game()
            .units()
            .filter(|view| is_own(view) && !view.kind.worker);
        selection.select(army.map(|view| view.unit.id));
    }
}

/// Escape backs out of one thing at a time, and last of all out of the game.
fn handle_escape(
    ui: Res<RootUi>,
    mut hand: ResMut<ActiveTool>,
    mut help: ResMut<Help>,
    mut subject: ResMut<DebuggerState>,
    mut selection: ResMut<Selection>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    if !take(&ui, Modifiers::NONE, Key::Escape) {
        return;
    }
    if hand.tool().is_some() {
        hand.clear();
    } else if help.is_open() {
        help.toggle();
    } else if subject.is_explaining() {
        subject.close_explanation();
    } else if !selection.is_empty() {
        selection.clear();
    } else {
        next_screen.set(Screen::Menu);
    }
}

fn use_groups(
    ui: Res<RootUi>,
    session: Res<Session>,
    mut selection: ResMut<Selection>,
    mut view: ResMut<View>,
    mut last_recall: ResMut<LastRecall>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Some(number) = GROUP_KEYS.iter().position(|&key| pressed(&ui, key)) else {
        return;
    };
    let game = session.game();
    if ui.input(|input| input.modifiers.command || IS_BROWSER && input.modifiers.shift) {
        let units = selection.commanded(game);
        notices.notify(format!("Group {number}: {} units", units.len()));
        commands.trigger(Submit(Command::Group {
            team: TeamId::PLAYER,
            number,
            units,
        }));
        return;
    }
    let group = &game.teams()[TeamId::PLAYER].groups[number];
    let members: Vec<_> = group
        .iter()
        .filter_map(|&id| game.unit(id))
        .filter(is_own)
        .collect();
    let Some(first) = members.first() else { return };
    selection.select(members.iter().map(|member| member.unit.id));
    let now = ui.input(|input| input.time);
    let before = last_recall.0.replace((number, now));
    if before.is_some_and(|(last, when)| last == number && now - when < DOUBLE_PRESS_SECONDS) {
        view.look_at(first.body.at);
    }
}
