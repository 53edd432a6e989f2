//! The timeline: a lane for each selected unit and its squad, coloured by goal. Drag it to rewind.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Key, Painter, Rect, RichText, Sense, Stroke, Ui, pos2, vec2,
};
use ironwill_engine::{History, UnitEvent};
use ironwill_rules::Tick;

use super::breakpoints::Breakpoints;
use super::lanes::{Lane, Lanes};
use crate::frame::{Pass, RootUi};
use crate::input::Bindings;
use crate::layers::{AddLayer, Layer, Layers, shows};
use crate::look::theme;
use crate::look::widgets::{bar_frame, text_in};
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

const LANE_HEIGHT: f32 = 17.0;
const NAMES_WIDTH: f32 = 96.0;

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
    let height = LANE_HEIGHT * (lanes.len().max(2) + 1) as f32;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let track = area.with_min_x(area.left() + NAMES_WIDTH);
    let response = ui.interact(track, "track".into(), Sense::CLICK | Sense::DRAG);
    let start = history.start().0 as f32;
    let end = history.end().0.max(1) as f32;
    let x_of = |tick: Tick| {
        track.left() + track.width() * (tick.0 as f32 - start) / (end - start).max(1.0)
    };
    let painter = ui.painter();
    painter.rect_filled(track, 3, theme::WELL);
    for (index, lane) in lanes.iter().enumerate() {
        let row = Rect::from_min_size(
            area.min + vec2(0.0, LANE_HEIGHT * index as f32),
            vec2(area.width(), LANE_HEIGHT),
        );
        draw_lane(painter, history, lane, row, x_of);
    }
    for (align, tick) in [(Align2::LEFT_BOTTOM, start), (Align2::RIGHT_BOTTOM, end)] {
        let corner = align.pos_in_rect(&track.shrink(2.0));
        painter.text(
            corner,
            align,
            Tick(tick as u32),
            FontId::proportional(11.0),
            theme::FAINT,
        );
    }
    let now = x_of(history.game().tick());
    painter.rect_filled(track.with_min_x(now), 0, Color32::from_black_alpha(110));
    painter.vline(now, track.y_range(), Stroke::new(2.0, Color32::WHITE));
    let fraction = (response.interact_pointer_pos()?.x - track.left()) / track.width();
    Some(Tick((start + fraction * (end - start)).round() as u32))
}

fn draw_lane(
    painter: &Painter,
    history: &History,
    lane: &Lane,
    row: Rect,
    x_of: impl Fn(Tick) -> f32,
) {
    let Lane { name, events, .. } = lane;
    let is_squad = lane.unit.is_none();
    let colour = if is_squad { theme::SQUAD } else { theme::TEXT };
    text_in(
        painter,
        row.with_max_x(row.left() + NAMES_WIDTH - 4.0),
        name,
        colour,
    );
    let changes: Vec<_> = events
        .iter()
        .filter(|(_, what)| matches!(what, UnitEvent::Goal(_) | UnitEvent::Died(_)))
        .collect();
    for (index, &&(from, ref what)) in changes.iter().enumerate() {
        let UnitEvent::Goal(goal) = *what else {
            continue;
        };
        // An edit can renumber goals, so each is named by the rules of its own time.
        let rules = &history.level_at(from).rules;
        let goals = if is_squad {
            rules.squads.goals()
        } else {
            rules.mind.goals()
        };
        let Some(name) = goals.name(goal) else {
            continue;
        };
        let until = changes
            .get(index + 1)
            .map_or(history.end(), |(tick, _)| *tick);
        let span = Rect::from_x_y_ranges(x_of(from)..=x_of(until), row.y_range().shrink(1.0));
        painter.rect_filled(span, 0, theme::darker(theme::goal(name), 0.3));
        if span.width() > name.len() as f32 * 6.5 {
            text_in(
                painter,
                span.with_min_x(span.left() + 3.0),
                name,
                theme::INK,
            );
        }
    }
    for (tick, what) in events {
        draw_event(painter, what, x_of(*tick), row);
    }
}

fn draw_event(painter: &Painter, what: &UnitEvent, x: f32, row: Rect) {
    match what {
        UnitEvent::Hit(_) => painter.vline(
            x,
            row.top() + 1.0..=row.top() + 7.0,
            Stroke::new(1.5, Color32::RED),
        ),
        UnitEvent::StepFailed(..) | UnitEvent::NoPlan(..) | UnitEvent::RoutineFailed(..) => painter
            .circle(
                pos2(x, row.bottom() - 4.0),
                2.0,
                theme::INK,
                Stroke::new(0.7, theme::ACCENT),
            ),
        UnitEvent::Ordered(_) => painter.vline(x, row.y_range(), Stroke::new(2.0, theme::GOOD)),
        UnitEvent::Died(_) => painter.circle(
            pos2(x, row.center().y),
            5.0,
            theme::INK,
            Stroke::new(2.0, theme::BAD),
        ),
        _ => return,
    };
}
