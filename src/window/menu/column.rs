//! The menu's column of choices.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Key, Margin, Modifiers, RichText, Ui, vec2};
use ironwill_sim::{GameBuilder, Level, Source};

use super::Page;
use super::catalogue::{DEMO, Shelf};
use crate::window::editor::{Draft, EditLevel, ResumeEditing};
use crate::window::frame::{Pass, RootUi};
use crate::window::input::take;
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::session::{Builder, KeepGame, OpenFile, QuickSave, Restart, Session, ShowSolution};
use crate::window::states::{Mode, Screen};
use crate::window::storage::Folders;

const BLANK: &str = include_str!("../../../assets/blank.ron");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_column.run_if(in_state(Screen::Menu)).in_set(Pass::Left));
}

fn show_column(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    draft: Option<Res<Draft>>,
    mut page: ResMut<Page>,
    mut commands: Commands,
) {
    let frame = bar_frame().inner_margin(Margin::symmetric(26, 22));
    egui::Panel::left("menu").frame(frame).resizable(false).exact_size(300.0).show(&mut ui, |ui| {
        ui.label(RichText::new("IRONWILL").size(40.0).color(theme::ACCENT).extra_letter_spacing(5.0));
        ui.label(faint("Every unit has a mind that you can read."));
        ui.add_space(20.0);
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().button_padding.x = 12.0;
        this_game(ui, &session, &mut page, &mut commands);
        ui.add_space(14.0);
        pages(ui, &builder, &folders, &mut page);
        ui.add_space(14.0);
        if draft.is_some() && session.mode() != Mode::Editing && choice(ui, "Back to the editor", "", false) {
            commands.trigger(ResumeEditing);
        }
        for (name, text) in [("Make a new level", Level::STARTER), ("Make a blank level", BLANK)] {
            if choice(ui, name, "", false)
                && let Ok(level) = builder.parse(Source::new("my_level.ron", text))
            {
                commands.trigger(EditLevel { level: Arc::new(level), path: None });
            }
        }
        if choice(ui, "Quit", "", false) {
            commands.write_message(AppExit::Success);
        }
    });
}

fn choice(ui: &mut Ui, name: &str, key: &str, lit: bool) -> bool {
    let words = (RichText::new(name).size(16.0), egui::Atom::grow(), faint(key).small());
    ui.add(egui::Button::new(words).selected(lit).min_size(vec2(ui.available_width(), 29.0))).clicked()
}

fn this_game(ui: &mut Ui, session: &Session, page: &mut Page, commands: &mut Commands) {
    let is_binding = matches!(page, Page::Settings(page) if page.awaits_key());
    let enter = !is_binding && take(ui, Modifiers::NONE, Key::Enter);
    let escape = !is_binding && take(ui, Modifiers::NONE, Key::Escape);
    if session.mode() == Mode::Backdrop {
        if escape {
            *page = Page::None;
        }
        if choice(ui, "Play the demo", "Enter", true) || enter {
            commands.trigger(OpenFile(DEMO.into()));
        }
        return;
    }
    if choice(ui, "Resume", "Esc", true) || escape || enter {
        commands.set_state(session.mode().screen());
    }
    if session.mode() == Mode::Editing {
        return;
    }
    if choice(ui, "Save the game", "", false) {
        commands.trigger(QuickSave);
    }
    if choice(ui, "Restart", "", false) {
        commands.trigger(KeepGame);
        commands.trigger(Restart);
        commands.set_state(Screen::Play);
    }
    if session.game().level().has_solution() && choice(ui, "Show me how to win", "", false) {
        commands.trigger(ShowSolution);
    }
}

fn pages(ui: &mut Ui, builder: &GameBuilder, folders: &Folders, page: &mut Page) {
    for (shelf, name, _) in Shelf::ALL {
        if choice(ui, name, "", matches!(page, Page::Shelf(open, _) if *open == shelf)) {
            *page = Page::Shelf(shelf, shelf.list(builder, folders));
        }
    }
    if choice(ui, "Settings", "", matches!(page, Page::Settings(_))) {
        *page = Page::Settings(default());
    }
}
