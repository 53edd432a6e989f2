//! The playground's panel: a tab for each file, the text, and what is wrong with it.

use bevy::prelude::*;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align, Id, Layout, RichText, ScrollArea, TextBuffer, TextEdit, Ui};
use ironwill_documents::OWN_FILE;
use ironwill_language::{File, FileKind};
use ironwill_text::Source;

use super::tabs::FileTab;
use super::{PLAYGROUND, Playground, highlighting};
use crate::frame::RootUi;
use crate::layers::Layers;
use crate::links::CopyLink;
use crate::look::theme;
use crate::look::widgets::{bar_frame, faint};
use crate::session::{EarlierDraft, Edits, LevelEdit, Restart, Session};
use crate::states::Mode;

/// A longer text would be slow to lay out in every frame.
const MAX_BYTES: usize = 400_000;
const MAX_DIAGNOSTICS: usize = 3;

pub(super) fn text_edit_id(position: usize) -> Id {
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
    let tabs = FileTab::all_of(&edits);
    playground.open = playground.open.min(tabs.len() - 1);
    let panel = egui::Panel::left("playground")
        .frame(bar_frame())
        .default_size(520.0)
        .size_range(300.0..=900.0);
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
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| tab_bar(ui, &tabs, &mut playground.open));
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
        let footer = egui::Panel::bottom("mistakes").frame(frame).resizable(false);
        let jump = footer.show(ui, |ui| diagnostics(ui, &edits, &tabs, &mut playground.open, &mut commands)).inner;
        let tab = &tabs[playground.open];
        let area = ScrollArea::vertical().id_salt(playground.open).auto_shrink(false);
        if let Some(text) = area.show(ui, |ui| editor(ui, &edits, tab, playground, jump)).inner {
            edits.change(&mut commands, |document| document.type_text(&tab.path, text));
            playground.typed = Some(ui.input(|input| input.time));
        }
    });
}

/// The level's own files have a tab each, and the standard rules are in a menu.
fn tab_bar(ui: &mut Ui, tabs: &[FileTab], open: &mut usize) {
    tab_buttons(ui, tabs, open, |tab| !tab.is_standard);
    let shown = &tabs[*open];
    let name = if shown.is_standard {
        format!("Standard {}", shown.title())
    } else {
        "Standard…".to_owned()
    };
    ui.menu_button(name, |ui| {
        tab_buttons(ui, tabs, open, |tab| tab.is_standard)
    });
}

fn tab_buttons(
    ui: &mut Ui,
    tabs: &[FileTab],
    open: &mut usize,
    is_listed: impl Fn(&FileTab) -> bool,
) {
    for (position, tab) in tabs.iter().enumerate().filter(|&(_, tab)| is_listed(tab)) {
        ui.selectable_value(open, position, tab.title());
    }
}

/// Lists the mistakes, or else the warnings. A click on a mistake opens its tab, and its byte
/// offset is returned.
fn diagnostics(
    ui: &mut Ui,
    edits: &Edits,
    tabs: &[FileTab],
    open: &mut usize,
    commands: &mut Commands,
) -> Option<usize> {
    if edits.mistakes().is_empty() {
        ui.label(faint(match tabs[*open].is_standard {
            true => "These can only be read. To change an entry, name it in the level's rules.",
            false => "No mistakes. What you type takes effect at once.",
        }));
        for warning in edits.warnings().iter().take(MAX_DIAGNOSTICS) {
            ui.label(RichText::new(&warning.text).color(theme::ACCENT).size(12.5));
        }
        return None;
    }
    let mut jump = None;
    for mistake in edits.mistakes().iter().take(MAX_DIAGNOSTICS) {
        let text = RichText::new(mistake.summary())
            .color(theme::BAD)
            .size(12.5);
        if ui
            .add(egui::Label::new(text).sense(egui::Sense::CLICK))
            .on_hover_text("Click to go there")
            .clicked()
        {
            let mut places = tabs.iter().enumerate();
            jump = places
                .find_map(|(position, tab)| Some((position, mistake.span_in(&tab.source)?.start)));
        }
    }
    ui.horizontal(|ui| {
        ui.label(faint("It takes effect once it is mended."));
        if ui
            .small_button("Back to the last text that worked")
            .clicked()
        {
            commands.trigger(LevelEdit::DropMistakes);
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
    tab: &FileTab,
    playground: &mut Playground,
    jump: Option<usize>,
) -> Option<String> {
    let id = text_edit_id(playground.open);
    let completion = &mut playground.completion;
    let mut before = tab.source.text();
    if before.len() > MAX_BYTES {
        ui.label("This file is too long to be changed here. Use a text editor.");
        return None;
    }
    let mistakes = Vec::from_iter(
        edits
            .mistakes()
            .iter()
            .filter_map(|mistake| mistake.span_in(&tab.source)),
    );
    let is_accepted = ui.memory(|memory| memory.has_focus(id)) && completion.take_keys(ui);
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        ui.fonts_mut(|fonts| {
            fonts.layout_job(highlighting::lay_out(text.as_str(), &mistakes, width))
        })
    };
    let mut text = before.to_owned();
    let buffer: &mut dyn TextBuffer = if tab.is_standard {
        &mut before
    } else {
        &mut text
    };
    let mut output = TextEdit::multiline(buffer)
        .id(id)
        .code_editor()
        .desired_width(f32::INFINITY)
        .layouter(&mut lay_out)
        .show(ui);

    let place_of = |cursor: CCursor| {
        output
            .galley
            .pos_from_cursor(cursor)
            .translate(output.galley_pos.to_vec2())
    };
    let mut moved_to = jump.and_then(|byte| Some(text.get(..byte)?.chars().count()));
    let cursor = output.state.cursor.char_range().map(|range| range.primary);
    if is_accepted
        || cursor.is_some_and(|cursor| completion.show(ui, place_of(cursor).left_bottom()))
    {
        moved_to = completion.accept(&mut text);
    }
    let byte = cursor
        .and_then(|cursor| text.char_indices().nth(cursor.index.into()))
        .map_or(text.len(), |(byte, _)| byte);
    if let Some(cursor) = moved_to.map(CCursor::new) {
        ui.scroll_to_rect(place_of(cursor), jump.map(|_| Align::Center));
        output
            .state
            .cursor
            .set_char_range(Some(CCursorRange::one(cursor)));
        output.state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    } else if output.response.changed() && !tab.is_standard {
        let kind = if tab.path == OWN_FILE {
            FileKind::Level
        } else {
            FileKind::Rules
        };
        completion.suggest(
            &File::new(Source::new("", &text), kind),
            byte,
            edits.level(),
        );
    } else if output.response.has_focus() || ui.input(|input| input.pointer.any_down()) {
        completion.close_if_cursor_left(byte);
    } else {
        completion.close();
    }
    (text != before && !tab.is_standard).then_some(text)
}
