//! The playground's panel: a tab for each file, the text, and what is wrong with it.

use bevy::prelude::*;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align, Id, Layout, RichText, ScrollArea, TextBuffer, TextEdit, Ui};

use super::sheets::Sheets;
use super::{PLAYGROUND, Playground, colours};
use crate::window::frame::RootUi;
use crate::window::layers::Layers;
use crate::window::links::CopyLink;
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::session::{Restart, Session};
use crate::window::states::Mode;

/// A longer text would be slow to lay out in every frame.
const MOST_BYTES: usize = 400_000;
const MOST_COMPLAINTS: usize = 3;

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    mut playground: ResMut<Playground>,
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    let playground = &mut *playground;
    let panel = egui::Panel::left("playground").frame(bar_frame()).default_size(520.0).size_range(300.0..=900.0);
    panel.show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    layers.set(PLAYGROUND, false);
                }
                if ui.button("Copy link").on_hover_text("To this moment of this game, with your changes").clicked() {
                    commands.trigger(CopyLink);
                }
                if session.mode().is_played() && ui.button("From the start").clicked() {
                    commands.trigger(Restart);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs(ui, &mut playground.sheets));
            });
        });
        if session.mode() == Mode::Playing && session.game().level().puzzle.is_some() {
            ui.label("A puzzle's text would give it away. To read it all the same, choose Edit beside it in the menu.");
            return;
        }
        if playground.sheets.has_earlier_text() && ui.button("Bring back what you typed last time").clicked() {
            playground.sheets.bring_back_earlier_text();
            playground.typed = Some(0.0);
        }
        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 4));
        let verdict = egui::Panel::bottom("mistakes").frame(frame).resizable(false);
        let jump = verdict.show(ui, |ui| complaints(ui, &mut playground.sheets)).inner;
        let area = ScrollArea::vertical().id_salt(playground.sheets.open).auto_shrink(false);
        area.show(ui, |ui| editor(ui, playground, jump));
    });
}

fn tabs(ui: &mut Ui, sheets: &mut Sheets) {
    let Sheets { all, open, .. } = sheets;
    let tab = |ui: &mut Ui, open: &mut usize, standard: bool| {
        for (position, sheet) in all.iter().enumerate().filter(|(_, sheet)| sheet.is_standard == standard) {
            ui.selectable_value(open, position, sheet.title());
        }
    };
    tab(ui, open, false);
    let name =
        if all[*open].is_standard { format!("Standard {}", all[*open].title()) } else { "Standard…".to_owned() };
    ui.menu_button(name, |ui| tab(ui, open, true));
}

/// Returns the byte of the open sheet that the player has asked to go to.
fn complaints(ui: &mut Ui, sheets: &mut Sheets) -> Option<usize> {
    if sheets.mistakes.is_empty() {
        ui.label(faint(match sheets.all[sheets.open].is_standard {
            true => "These can only be read. To change an entry, name it in the level's rules.",
            false => "No mistakes. What you type takes effect at once.",
        }));
        for warning in sheets.warnings().iter().take(MOST_COMPLAINTS) {
            ui.label(RichText::new(warning).color(theme::ACCENT).size(12.5));
        }
        return None;
    }
    let mut jump = None;
    for mistake in sheets.mistakes.iter().take(MOST_COMPLAINTS) {
        let words = RichText::new(format!("{}; {}", mistake.cause, mistake.fix)).color(theme::BAD).size(12.5);
        if ui.add(egui::Label::new(words).sense(egui::Sense::CLICK)).on_hover_text("Click to go there").clicked() {
            let mut places = sheets.all.iter().enumerate();
            jump = places.find_map(|(position, sheet)| Some((position, mistake.span_in(&sheet.source())?.start)));
        }
    }
    ui.horizontal(|ui| {
        ui.label(faint("The game goes on as it was."));
        if ui.small_button("Back to the last sound text").clicked() {
            sheets.drop_mistakes();
        }
    });
    let (position, byte) = jump?;
    sheets.open = position;
    Some(byte)
}

fn editor(ui: &mut Ui, Playground { sheets, completion, typed, .. }: &mut Playground, jump: Option<usize>) {
    let id = Id::new(("sheet", sheets.open));
    let source = sheets.all[sheets.open].source();
    let mistakes = Vec::from_iter(sheets.mistakes.iter().filter_map(|mistake| mistake.span_in(&source)));
    let sheet = &mut sheets.all[sheets.open];
    if sheet.text.len() > MOST_BYTES {
        ui.label("This file is too long to be changed here. Use a text editor.");
        return;
    }
    let takes_offer = ui.memory(|memory| memory.has_focus(id)) && completion.take_keys(ui);
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        ui.fonts_mut(|fonts| fonts.layout_job(colours::lay_out(text.as_str(), &mistakes, width)))
    };
    let mut unchangeable = source.text();
    let text: &mut dyn TextBuffer = if sheet.is_standard { &mut unchangeable } else { &mut sheet.text };
    let mut output =
        TextEdit::multiline(text).id(id).code_editor().desired_width(f32::INFINITY).layouter(&mut lay_out).show(ui);

    let place_of = |cursor: CCursor| output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
    let mut moved_to = jump.and_then(|byte| Some(sheet.text.get(..byte)?.chars().count()));
    let cursor = output.state.cursor.char_range().map(|range| range.primary);
    if takes_offer || cursor.is_some_and(|cursor| completion.show(ui, place_of(cursor).left_bottom())) {
        moved_to = completion.accept(&mut sheet.text);
        *typed = Some(ui.input(|input| input.time));
    }
    if let Some(cursor) = moved_to.map(CCursor::new) {
        ui.scroll_to_rect(place_of(cursor), jump.map(|_| Align::Center));
        output.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        output.state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
        return;
    }
    let byte = cursor.map_or(0, |cursor| {
        sheet.text.char_indices().nth(cursor.index.into()).map_or(sheet.text.len(), |(byte, _)| byte)
    });
    if output.response.changed() && !sheet.is_standard {
        *typed = Some(ui.input(|input| input.time));
        completion.offer(&sheets.all[sheets.open].text, byte, sheets.level());
    } else if output.response.has_focus() || ui.input(|input| input.pointer.any_down()) {
        completion.follow(byte);
    } else {
        completion.close();
    }
}
