//! The playground's panel: a tab for each file, the text, and what is wrong with it.

use bevy::prelude::*;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align, Id, Layout, RichText, ScrollArea, TextBuffer, TextEdit, Ui};

use super::sheets::Sheet;
use super::{PLAYGROUND, Playground, colours};
use crate::window::frame::RootUi;
use crate::window::layers::Layers;
use crate::window::links::CopyLink;
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::session::{Change, EarlierDraft, Edits, Restart, Session};
use crate::window::states::Mode;

/// A longer text would be slow to lay out in every frame.
const MOST_BYTES: usize = 400_000;
const MOST_COMPLAINTS: usize = 3;

pub(super) fn id_of_sheet(position: usize) -> Id {
    Id::new(("sheet", position))
}

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    earlier: Res<EarlierDraft>,
    mut edits: ResMut<Edits>,
    mut playground: ResMut<Playground>,
    mut layers: ResMut<Layers>,
    mut commands: Commands,
) {
    let playground = &mut *playground;
    let sheets = Sheet::all_of(&edits);
    playground.open = playground.open.min(sheets.len() - 1);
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
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs(ui, &sheets, &mut playground.open));
            });
        });
        if session.mode() == Mode::Playing && session.game().level().puzzle.is_some() {
            ui.label("A puzzle's text would give it away. To read it all the same, choose Edit beside it in the menu.");
            return;
        }
        if session.mode() != Mode::Editing {
            earlier.offer(ui, &edits, session.mode(), &mut commands);
        }
        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 4));
        let verdict = egui::Panel::bottom("mistakes").frame(frame).resizable(false);
        let jump = verdict.show(ui, |ui| complaints(ui, &edits, &sheets, &mut playground.open, &mut commands)).inner;
        let sheet = &sheets[playground.open];
        let area = ScrollArea::vertical().id_salt(playground.open).auto_shrink(false);
        if let Some(text) = area.show(ui, |ui| editor(ui, &edits, sheet, playground, jump)).inner {
            edits.change(&mut commands, |document| document.type_text(&sheet.path, text));
            playground.typed = Some(ui.input(|input| input.time));
        }
    });
}

fn tabs(ui: &mut Ui, sheets: &[Sheet], open: &mut usize) {
    let tab = |ui: &mut Ui, open: &mut usize, standard: bool| {
        for (position, sheet) in sheets.iter().enumerate().filter(|(_, sheet)| sheet.is_standard == standard) {
            ui.selectable_value(open, position, sheet.title());
        }
    };
    tab(ui, open, false);
    let shown = &sheets[*open];
    let name = if shown.is_standard { format!("Standard {}", shown.title()) } else { "Standard…".to_owned() };
    ui.menu_button(name, |ui| tab(ui, open, true));
}

/// Returns the byte of the open sheet that the player has asked to go to.
fn complaints(
    ui: &mut Ui,
    edits: &Edits,
    sheets: &[Sheet],
    open: &mut usize,
    commands: &mut Commands,
) -> Option<usize> {
    if edits.mistakes().is_empty() {
        ui.label(faint(match sheets[*open].is_standard {
            true => "These can only be read. To change an entry, name it in the level's rules.",
            false => "No mistakes. What you type takes effect at once.",
        }));
        for warning in edits.warnings().iter().take(MOST_COMPLAINTS) {
            ui.label(RichText::new(&warning.text).color(theme::ACCENT).size(12.5));
        }
        return None;
    }
    let mut jump = None;
    for mistake in edits.mistakes().iter().take(MOST_COMPLAINTS) {
        let words = RichText::new(format!("{}; {}", mistake.cause, mistake.fix)).color(theme::BAD).size(12.5);
        if ui.add(egui::Label::new(words).sense(egui::Sense::CLICK)).on_hover_text("Click to go there").clicked() {
            let mut places = sheets.iter().enumerate();
            jump = places.find_map(|(position, sheet)| Some((position, mistake.span_in(&sheet.source)?.start)));
        }
    }
    ui.horizontal(|ui| {
        ui.label(faint("It takes effect once it is mended."));
        if ui.small_button("Back to the last text that worked").clicked() {
            commands.trigger(Change::DropMistakes);
        }
    });
    let (position, byte) = jump?;
    *open = position;
    Some(byte)
}

/// Returns the new text, if it has been changed.
fn editor(
    ui: &mut Ui,
    edits: &Edits,
    sheet: &Sheet,
    playground: &mut Playground,
    jump: Option<usize>,
) -> Option<String> {
    let id = id_of_sheet(playground.open);
    let completion = &mut playground.completion;
    let mut before = sheet.source.text();
    if before.len() > MOST_BYTES {
        ui.label("This file is too long to be changed here. Use a text editor.");
        return None;
    }
    let mistakes = Vec::from_iter(edits.mistakes().iter().filter_map(|mistake| mistake.span_in(&sheet.source)));
    let takes_offer = ui.memory(|memory| memory.has_focus(id)) && completion.take_keys(ui);
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        ui.fonts_mut(|fonts| fonts.layout_job(colours::lay_out(text.as_str(), &mistakes, width)))
    };
    let mut text = before.to_owned();
    let buffer: &mut dyn TextBuffer = if sheet.is_standard { &mut before } else { &mut text };
    let mut output =
        TextEdit::multiline(buffer).id(id).code_editor().desired_width(f32::INFINITY).layouter(&mut lay_out).show(ui);

    let place_of = |cursor: CCursor| output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
    let mut moved_to = jump.and_then(|byte| Some(text.get(..byte)?.chars().count()));
    let cursor = output.state.cursor.char_range().map(|range| range.primary);
    if takes_offer || cursor.is_some_and(|cursor| completion.show(ui, place_of(cursor).left_bottom())) {
        moved_to = completion.accept(&mut text);
    }
    let byte =
        cursor.and_then(|cursor| text.char_indices().nth(cursor.index.into())).map_or(text.len(), |(byte, _)| byte);
    if let Some(cursor) = moved_to.map(CCursor::new) {
        ui.scroll_to_rect(place_of(cursor), jump.map(|_| Align::Center));
        output.state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        output.state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    } else if output.response.changed() && !sheet.is_standard {
        completion.offer(&text, byte, edits.level());
    } else if output.response.has_focus() || ui.input(|input| input.pointer.any_down()) {
        completion.follow(byte);
    } else {
        completion.close();
    }
    (text != before && !sheet.is_standard).then_some(text)
}
