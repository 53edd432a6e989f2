//! The timeline: a lane for each selected unit and its squad, coloured by goal. Drag it to rewind.

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use ironwill_sim::{Happening, Record, Tick, UnitId};

use super::widgets::{bar_frame, faint, text_in};
use crate::window::{Screen, theme};

const MOST_LANES: usize = 6;
const LANE: f32 = 17.0;
const NAMES: f32 = 96.0;

enum Lane {
    Unit(UnitId, Arc<str>),
    Squad(Arc<str>),
}

impl Lane {
    fn happening<'a>(&self, record: &'a Record) -> Option<&'a Happening> {
        match (self, &record.what) {
            (Self::Squad(name), Happening::InSquad(squad, what)) if squad == name => Some(what),
            (Self::Unit(id, _), what) if *id == record.unit => Some(what),
            _ => None,
        }
    }
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::bottom("timeline").frame(bar_frame()).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| controls(ui, screen));
        let lanes = lanes(screen);
        let (area, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), LANE * (lanes.len().max(2) + 1) as f32), Sense::hover());
        let track = area.with_min_x(area.left() + NAMES);
        let response = ui.interact(track, "track".into(), Sense::CLICK | Sense::DRAG);
        let (start, end) = (screen.session.history.start().0 as f32, screen.session.history.end().0.max(1) as f32);
        let x_of = |tick: Tick| track.left() + track.width() * (tick.0 as f32 - start) / (end - start).max(1.0);
        ui.painter().rect_filled(track, 3, theme::WELL);
        for (index, lane) in lanes.iter().enumerate() {
            let row = Rect::from_min_size(area.min + vec2(0.0, LANE * index as f32), vec2(area.width(), LANE));
            draw_lane(ui, screen, lane, row, x_of);
        }
        for (align, tick) in [(Align2::LEFT_BOTTOM, start), (Align2::RIGHT_BOTTOM, end)] {
            ui.painter().text(
                align.pos_in_rect(&track.shrink(2.0)),
                align,
                Tick(tick as u32).to_string(),
                FontId::proportional(11.0),
                theme::FAINT,
            );
        }
        let now = x_of(screen.session.game().tick());
        ui.painter().rect_filled(track.with_min_x(now), 0, Color32::from_black_alpha(110));
        ui.painter().vline(now, track.y_range(), Stroke::new(2.0, Color32::WHITE));
        if let Some(pointer) = response.interact_pointer_pos() {
            screen
                .session
                .seek(Tick((start + (pointer.x - track.left()) / track.width() * (end - start)).round() as u32));
        }
    });
}

fn lanes(screen: &Screen) -> Vec<Lane> {
    let game = screen.session.game();
    let views: Vec<_> = screen.selection.units.iter().filter_map(|&id| game.unit(id)).take(MOST_LANES).collect();
    let mut squads: Vec<Arc<str>> =
        views.iter().filter_map(|view| Some(game.squad(view.unit.squad?)?.name.clone())).collect();
    squads.sort();
    squads.dedup();
    squads
        .into_iter()
        .map(Lane::Squad)
        .chain(views.iter().map(|view| Lane::Unit(view.unit.id, view.unit.name.clone())))
        .take(MOST_LANES)
        .collect()
}

fn draw_lane(ui: &Ui, screen: &Screen, lane: &Lane, row: Rect, x_of: impl Fn(Tick) -> f32) {
    let (history, painter) = (&screen.session.history, ui.painter());
    let (Lane::Unit(_, name) | Lane::Squad(name)) = lane;
    let is_squad = matches!(lane, Lane::Squad(_));
    text_in(painter, row.with_max_x(row.left() + NAMES - 4.0), name, if is_squad { theme::SQUAD } else { theme::TEXT });
    let events: Vec<(Tick, &Happening)> =
        history.records().iter().filter_map(|record| Some((record.tick, lane.happening(record)?))).collect();
    let turns: Vec<_> =
        events.iter().filter(|(_, what)| matches!(what, Happening::Goal(_) | Happening::Died(_))).collect();
    for (index, &&(from, what)) in turns.iter().enumerate() {
        let Happening::Goal(goal) = *what else { continue };
        // An edit can renumber goals, so each is named by the rules of its own time.
        let rules = &history.level_at(from).rules;
        let Some(name) = if is_squad { rules.squads.goals() } else { rules.mind.goals() }.name(goal) else { continue };
        let span = Rect::from_x_y_ranges(
            x_of(from)..=x_of(turns.get(index + 1).map_or(history.end(), |turn| turn.0)),
            row.y_range().shrink(1.0),
        );
        painter.rect_filled(span, 0, theme::darker(theme::goal(name), 0.3));
        if span.width() > name.len() as f32 * 6.5 {
            text_in(painter, span.with_min_x(span.left() + 3.0), name, theme::INK);
        }
    }
    for (tick, what) in events {
        let x = x_of(tick);
        match what {
            Happening::Hit(_) => painter.vline(x, row.top() + 1.0..=row.top() + 7.0, Stroke::new(1.5, Color32::RED)),
            Happening::StepFailed(..) | Happening::NoPlan(..) => {
                painter.circle(pos2(x, row.bottom() - 4.0), 2.0, theme::INK, Stroke::new(0.7, theme::ACCENT))
            }
            Happening::Ordered(_) => painter.vline(x, row.y_range(), Stroke::new(2.0, theme::GOOD)),
            Happening::Died(_) => {
                painter.circle(pos2(x, row.center().y), 5.0, theme::INK, Stroke::new(2.0, theme::BAD))
            }
            _ => continue,
        };
    }
}

fn controls(ui: &mut Ui, screen: &mut Screen) {
    let (session, keys) = (&mut screen.session, &screen.settings.keys);
    if ui.button("Back").on_hover_text(keys.fill_in("One tick back ({step_back})")).clicked() {
        session.step_back();
    }
    if ui.button("Forward").on_hover_text(keys.fill_in("One tick on ({step})")).clicked() {
        session.single_step();
    }
    ui.label(format!("{:.2} s", session.game().tick().seconds()))
        .on_hover_text("Red marks are hits, dots are failures, and green bars are orders.");
    ui.label(faint("Pause on")).on_hover_text("For the selected units, or with none selected for all");
    let (level, breakpoints) = (session.history.game().level(), &mut session.breakpoints);
    ui.checkbox(&mut breakpoints.on_goal, "goal");
    egui::ComboBox::from_id_salt("goal")
        .width(70.0)
        .selected_text(breakpoints.goal.as_deref().unwrap_or("any"))
        .show_ui(ui, |ui| {
            for goal in [None].into_iter().chain(level.rules.mind.goals().iter().map(|(_, name)| Some(name))) {
                breakpoints.on_goal |= ui
                    .selectable_value(&mut breakpoints.goal, goal.map(str::to_owned), goal.unwrap_or("any"))
                    .clicked();
            }
        });
    ui.checkbox(&mut breakpoints.on_failure, "failure");
    ui.checkbox(&mut breakpoints.on_death, "death");
    if ui.button("Save replay").clicked() {
        screen.save_replay();
    }
    if screen.session.has_older_rules() {
        ui.label(
            RichText::new(screen.settings.keys.fill_in("{pause} plays on from here with your edits."))
                .color(theme::ACCENT),
        );
    }
}
