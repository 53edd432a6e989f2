//! The menu's column of choices.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Key, Margin, Modifiers, RichText, Ui, vec2};
use ironwill_sim::{GameBuilder, Level, Outcome, Source};

use super::catalogue::{DEMO, Shelf};
use super::files::{Drawer, FilesPage};
use super::{FilesChanged, Page};
use crate::window::editor::EditLevel;
use crate::window::frame::{Pass, RootUi};
use crate::window::input::take;
use crate::window::links::CopyLink;
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::platform::IS_BROWSER;
use crate::window::playground::OpenPlayground;
use crate::window::session::{
    BackToTheEditor, Builder, LeaveGame, OpenFile, QuickSave, Restart, Session, SetAside, ShowSolution,
};
use crate::window::states::{Mode, Screen};
use crate::window::storage::Folders;

const BLANK: &str = include_str!("../../../assets/blank.ron");

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Unfinished>();
    app.add_systems(Startup, |mut commands: Commands| commands.trigger(FilesChanged));
    app.add_observer(|_: On<FilesChanged>, folders: Res<Folders>, mut unfinished: ResMut<Unfinished>| {
        unfinished.0 = folders.last_game();
    });
    app.add_systems(EguiPrimaryContextPass, show_column.run_if(in_state(Screen::Menu)).in_set(Pass::Left));
}

/// The game that was left when the program last ran.
#[derive(Resource, Default)]
struct Unfinished(Option<PathBuf>);

fn show_column(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    aside: Res<SetAside>,
    unfinished: Res<Unfinished>,
    mut page: ResMut<Page>,
    mut commands: Commands,
) {
    let frame = bar_frame().inner_margin(Margin::symmetric(26, 16));
    egui::Panel::left("menu").frame(frame).resizable(false).exact_size(300.0).show(&mut ui, |ui| {
        ui.label(RichText::new("IRONWILL").size(40.0).color(theme::ACCENT).extra_letter_spacing(5.0));
        ui.label(faint("Every unit has a mind that you can read."));
        ui.add_space(14.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().button_padding.x = 12.0;
        egui::ScrollArea::vertical().show(ui, |ui| {
            this_game(ui, &session, &mut page, &mut commands);
            if let Some(path) = unfinished.0.as_ref().filter(|_| session.mode() == Mode::Backdrop)
                && choice(ui, "Go on with your last game", "", false)
            {
                commands.trigger(OpenFile(path.clone()));
            }
            ui.add_space(10.0);
            pages(ui, &builder, &folders, &mut page);
            ui.add_space(10.0);
            making(ui, &session, &builder, &aside, &mut commands);
            #[cfg(target_arch = "wasm32")]
            if choice(ui, "Open a file", "", false) {
                crate::window::page::pick();
            }
            if !IS_BROWSER && choice(ui, "Quit", "", false) {
                commands.write_message(AppExit::Success);
            }
        });
    });
}

fn making(ui: &mut Ui, session: &Session, builder: &GameBuilder, aside: &SetAside, commands: &mut Commands) {
    if choice(ui, "Playground", "", false) {
        commands.trigger(OpenPlayground);
    }
    let has_one = session.mode() == Mode::Trying || session.mode() != Mode::Editing && aside.has_one_from_the_editor();
    if has_one && choice(ui, "Back to the editor", "", false) {
        commands.trigger(BackToTheEditor);
    }
    for (name, text) in [("Make a new level", Level::STARTER), ("Make a blank level", BLANK)] {
        if choice(ui, name, "", false)
            && let Ok(level) = builder.parse(Source::new("my_level.ron", text))
        {
            commands.trigger(EditLevel { level: Arc::new(level), path: None });
        }
    }
}

fn choice(ui: &mut Ui, name: &str, key: &str, lit: bool) -> bool {
    let words = (RichText::new(name).size(16.0), egui::Atom::grow(), faint(key).small());
    ui.add(egui::Button::new(words).selected(lit).min_size(vec2(ui.available_width(), 28.0))).clicked()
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
    if choice(ui, "Copy link", "", false) {
        commands.trigger(CopyLink);
    }
    if choice(ui, "Restart", "", false) {
        commands.trigger(LeaveGame);
        commands.trigger(Restart);
        commands.set_state(Screen::Play);
    }
    let is_won = session.game().outcome() == Outcome::Won;
    if !is_won && session.game().level().has_solution() && choice(ui, "Show me how to win", "", false) {
        commands.trigger(ShowSolution);
    }
}

fn pages(ui: &mut Ui, builder: &GameBuilder, folders: &Folders, page: &mut Page) {
    for (shelf, name, _) in Shelf::ALL {
        if choice(ui, name, "", matches!(page, Page::Shelf(open, _) if *open == shelf)) {
            *page = Page::Shelf(shelf, shelf.list(builder));
        }
    }
    for drawer in [Drawer::Levels, Drawer::Games] {
        if choice(ui, drawer.name(), "", matches!(page, Page::Files(open) if open.drawer == drawer)) {
            *page = Page::Files(FilesPage::new(drawer, folders));
        }
    }
    if choice(ui, "Settings", "", matches!(page, Page::Settings(_))) {
        *page = Page::Settings(default());
    }
}
