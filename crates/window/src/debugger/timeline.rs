//! The timeline: a lane for each selected unit and its squad, coloured by goal. Drag it to rewind.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Color32, Key, RichText, Ui};
use ironwill_egui::{Mark, timeline};
use ironwill_engine::{History, UnitEvent};
use ironwill_rules::{MindKind, Tick};

use super::breakpoints::Breakpoints;
use super::lanes::{Lane, Lanes};
use crate::frame::{Pass, RootUi};
use crate::input::Bindings;
use crate::layers::{AddLayer, Layer, Layers, shows};
use crate::look::theme;
use crate::look::widgets::bar_frame;
use crate::session::{
    Edits, LevelOpened, SaveReplay, Seek, Session, StepBack, StepForward, TimeJumped,
};
use crate::states::Screen;
use crate::view::Selection;

pub const TIMELINE: Layer = Layer {
    name: "Timeline",
    key: Key::F9,
    about: "Rewind, and breakpoints",
    starts_on: false,
};

pub(super) fn plugin(app: &mut App) {
    app.add_layer(TIMELINE);
    app.init_resource::<Lanes>();
    app.add_observer(|_: On<TimeJumped>, mut lanes: ResMut<Lanes>| *lanes = Lanes::default());
    app.add_observer(open_for_a_replay);
    let show = show_timeline
        .run_if(in_state(Screen::Play))
        .run_if(shows(TIMELINE));
    app.add_systems(EguiPrimaryContextPass, show.in_set(Pass::InnerBottom));
}

fn open_for_a_replay(_: On<LevelOpened>, session: Res<Session>, mut layers: ResMut<Layers>) {
    layers.set(TIMELINE, session.began_as_replay());
}

fn show_timeline(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    edits: Res<Edits>,
    bindings: Res<Bindings>,
    mut lanes: ResMut<Lanes>,
    mut breakpoints: ResMut<Breakpoints>,
    mut commands: Commands,
) {
    let game = session.game();
    egui::Panel::bottom("timeline")
        .frame(bar_frame())
        .show(&mut ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui
                    .button("Back")
                    .on_hover_text(bindings.fill_in("One tick back ({step_back})"))
                    .clicked()
                {
                    commands.trigger(StepBack);
                }
                if ui
                    .button("Forward")
                    .on_hover_text(bindings.fill_in("One tick on ({step})"))
                    .clicked()
                {
                    commands.trigger(StepForward);
                }
                ui.label(format!("{:.2} s", game.tick().seconds()))
                    .on_hover_text(
                        "Red marks are hits, dots are failures, and green bars are orders.",
                    );
                breakpoints.controls(ui, game.level());
                if ui.button("Save replay").clicked() {
                    commands.trigger(SaveReplay);
                }
                if edits.are_ahead_of(game) {
                    let text = bindings.fill_in("{pause} plays on from here with your edits.");
                    ui.label(RichText::new(text).color(theme::ACCENT));
                }
            });
            if let Some(tick) = track(
                ui,
                session.history(),
                lanes.update(session.history(), &selection),
            ) {
                commands.trigger(Seek(tick));
            }
        });
}

/// Draws the lanes, and returns the tick that the pointer is dragging to.
fn track(ui: &mut Ui, history: &History, lanes: &[Lane]) -> Option<Tick> {
    let lanes = Vec::from_iter(lanes.iter().map(|lane| drawn(history, lane)));
    let span = history.start().seconds()..=history.end().max(Tick(1)).seconds();
    timeline(ui, span, history.game().tick().seconds(), &lanes).map(Tick::at)
}

fn drawn<'a>(history: &'a History, lane: &'a Lane) -> ironwill_egui::Lane<'a> {
    let (whose, colour) = match lane.unit {
        Some(_) => (MindKind::Unit, theme::TEXT),
        None => (MindKind::Squad, theme::SQUAD),
    };
    let (mut goals, mut marks) = (Vec::new(), Vec::new());
    for (tick, what) in &lane.events {
        let time = tick.seconds();
        match what {
            UnitEvent::Goal(goal) => {
                // An edit can renumber goals, so each is named by the rules of its own time.
                let rules = history.level_at(*tick).rules.of(whose);
                goals.push((time, rules.goals().name(*goal)));
            }
            UnitEvent::Died(_) => {
                goals.push((time, None));
                marks.push((time, Mark::Ring, theme::BAD));
            }
            UnitEvent::Hit(_) => marks.push((time, Mark::Notch, Color32::RED)),
            UnitEvent::StepFailed(..) | UnitEvent::NoPlan(..) | UnitEvent::RoutineFailed(..) => {
                marks.push((time, Mark::Dot, theme::ACCENT));
            }
            UnitEvent::Ordered(_) => marks.push((time, Mark::Bar, theme::GOOD)),
            _ => {}
        }
    }
    ironwill_egui::Lane {
        name: &lane.name,
        colour,
        goals,
        marks,
    }
}
