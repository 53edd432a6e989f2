//! The menu's column of choices.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Key, Margin, Modifiers, RichText, Ui, vec2};
use ironwill_engine::GameBuilder;
use ironwill_level::{Level, Outcome};
use ironwill_text::Source;

use super::catalogue::{DEMO, LevelCategory, OPENING};
use super::files::{FileCategory, FilesPage};
use super::{FilesChanged, MenuPage};
use crate::editor::EditLevel;
use crate::frame::{Pass, RootUi};
use crate::input::take;
use crate::links::CopyLink;
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{bar_frame, card_frame, corner_of, faint};
use crate::platform::IS_BROWSER;
use crate::playground::OpenPlayground;
use crate::session::{
    BackToTheEditor, Builder, ClosedLevels, LeaveGame, OpenFile, QuickSave, Restart, Session,
    ShowSolution,
};
use crate::settings::Settings;
use crate::states::{Mode, Screen};
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LastGame>();
    app.add_systems(Startup, |mut commands: Commands| {
        commands.trigger(FilesChanged)
    });
    app.add_observer(
        |_: On<FilesChanged>, folders: Res<Folders>, mut last_game: ResMut<LastGame>| {
            last_game.0 = folders.last_game();
        },
    );
    app.add_systems(
        EguiPrimaryContextPass,
        show_column
            .run_if(in_state(Screen::Menu))
            .in_set(Pass::Left),
    );
}

/// The game that was left when the program last ran.
#[derive(Resource, Default)]
struct LastGame(Option<PathBuf>);

fn show_column(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    closed: Res<ClosedLevels>,
    last_game: Res<LastGame>,
    settings: Res<Settings>,
    mut page: ResMut<MenuPage>,
    mut commands: Commands,
) {
    // On a small screen, a page takes the column's place.
    if is_compact(&ui) && !matches!(*page, MenuPage::None) {
        return;
    }
    let is_new = session.mode() == Mode::Backdrop && settings.medals(OPENING).is_none();
    let frame = bar_frame().inner_margin(Margin::symmetric(26, 16));
    egui::Panel::left("menu")
        .frame(frame)
        .resizable(false)
        .exact_size(300.0)
        .show(&mut ui, |ui| {
            header(ui);
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().button_padding.x = 12.0;
            egui::ScrollArea::vertical().show(ui, |ui| {
                game_buttons(ui, &session, &mut page, &mut commands);
                if is_new && is_compact(ui) {
                    opening_card(ui, &mut commands);
                }
                if let Some(path) = last_game
                    .0
                    .as_ref()
                    .filter(|_| session.mode() == Mode::Backdrop)
                    && button(ui, "Go on with your last game")
                {
                    commands.trigger(OpenFile(path.clone()));
                }
                ui.add_space(10.0);
                page_buttons(ui, &builder, &folders, &mut page);
                ui.add_space(10.0);
                if !is_compact(ui) {
                    creation_buttons(ui, &session, &builder, &closed, &mut commands);
                }
                platform_buttons(ui, &mut commands);
            });
        });
    if is_new && !is_compact(&ui) && matches!(*page, MenuPage::None) {
        let beside = ui.available_rect_before_wrap().shrink2(vec2(16.0, 80.0));
        corner_of(&ui, beside, "opening", egui::Align2::LEFT_TOP, |ui| {
            ui.set_width(280.0);
            opening_card(ui, &mut commands);
        });
    }
}

fn header(ui: &mut Ui) {
    ui.label(
        RichText::new("IRONWILL")
            .size(40.0)
            .color(theme::ACCENT)
            .extra_letter_spacing(5.0),
    );
    ui.label(faint("Every unit has a mind that you can read."));
    ui.add_space(14.0);
}

fn opening_card(ui: &mut Ui, commands: &mut Commands) {
    ui.add_space(6.0);
    card_frame().stroke(egui::Stroke::new(1.0, theme::ACCENT)).show(ui, |ui| {
        ui.label("New here? A squad is about to lose an assault. Change one thing in its mind, and it wins.");
        let name = RichText::new("Your first minute").size(16.0).color(theme::ACCENT);
        if ui.add(egui::Button::new(name).min_size(vec2(ui.available_width(), 28.0))).clicked() {
            commands.trigger(OpenFile(OPENING.into()));
        }
    });
}

fn platform_buttons(ui: &mut Ui, commands: &mut Commands) {
    #[cfg(target_arch = "wasm32")]
    if button(ui, "Open a file") {
        crate::page::pick();
    }
    if !IS_BROWSER && button(ui, "Quit") {
        commands.write_message(AppExit::Success);
    }
}

fn creation_buttons(
    ui: &mut Ui,
    session: &Session,
    builder: &GameBuilder,
    closed: &ClosedLevels,
    commands: &mut Commands,
) {
    if button(ui, "Playground") {
        commands.trigger(OpenPlayground);
    }
    let has_edited_level = session.mode() == Mode::Trying
        || session.mode() != Mode::Editing && closed.has_last_edited();
    if has_edited_level && button(ui, "Back to the editor") {
        commands.trigger(BackToTheEditor);
    }
    for (name, text) in [
        ("Make a new level", Level::asset("starter")),
        ("Make a blank level", Level::asset("blank")),
    ] {
        if button(ui, name)
            && let Ok(level) = builder.parse(Source::new("my_level.ron", text))
        {
            commands.trigger(EditLevel {
                level: Arc::new(level),
                path: None,
            });
        }
    }
}

fn button(ui: &mut Ui, name: &str) -> bool {
    ui.add(wide_button(ui.available_width(), name, ""))
        .clicked()
}

/// The highlighted button, which `key` presses too.
fn default_button(ui: &mut Ui, name: &str, key: &str) -> bool {
    let key = if is_compact(ui) { "" } else { key };
    ui.add(wide_button(ui.available_width(), name, key).selected(true))
        .clicked()
}

/// A button that is highlighted while its page is open.
fn page_button(ui: &mut Ui, name: &str, is_open: bool) -> bool {
    ui.add(wide_button(ui.available_width(), name, "").selected(is_open))
        .clicked()
}

fn wide_button(width: f32, name: &str, key: &str) -> egui::Button<'static> {
    let label = (
        RichText::new(name).size(16.0),
        egui::Atom::grow(),
        faint(key).small(),
    );
    egui::Button::new(label)
        .selected(false)
        .min_size(vec2(width, 28.0))
}

fn game_buttons(ui: &mut Ui, session: &Session, page: &mut MenuPage, commands: &mut Commands) {
    let is_binding = matches!(page, MenuPage::Settings(page) if page.awaits_key());
    let enter = !is_binding && take(ui, Modifiers::NONE, Key::Enter);
    let escape = !is_binding && take(ui, Modifiers::NONE, Key::Escape);
    if session.mode() == Mode::Backdrop {
        if escape {
            *page = MenuPage::None;
        }
        if default_button(ui, "Play the demo", "Enter") || enter {
            commands.trigger(OpenFile(DEMO.into()));
        }
        return;
    }
    if default_button(ui, "Resume", "Esc") || escape || enter {
        commands.set_state(session.mode().screen());
    }
    if session.mode() == Mode::Editing {
        return;
    }
    if button(ui, "Save the game") {
        commands.trigger(QuickSave);
    }
    if button(ui, "Copy link") {
        commands.trigger(CopyLink);
    }
    if button(ui, "Restart") {
        commands.trigger(LeaveGame);
        commands.trigger(Restart);
        commands.set_state(Screen::Play);
    }
    let is_won = session.game().outcome() == Outcome::Won;
    if !is_won && session.game().level().has_solution() && button(ui, "Show me how to win") {
        commands.trigger(ShowSolution);
    }
}

fn page_buttons(ui: &mut Ui, builder: &GameBuilder, folders: &Folders, page: &mut MenuPage) {
    for (category, name, _) in LevelCategory::ALL {
        if page_button(
            ui,
            name,
            matches!(page, MenuPage::Levels(open, _) if *open == category),
        ) {
            *page = MenuPage::Levels(category, category.list(builder));
        }
    }
    if page_button(ui, "Arena", matches!(page, MenuPage::Arena)) {
        *page = MenuPage::Arena;
    }
    for category in [FileCategory::Levels, FileCategory::Games] {
        if page_button(
            ui,
            category.name(),
            matches!(page, MenuPage::Files(open) if open.category == category),
        ) {
            *page = MenuPage::Files(FilesPage::new(category, folders));
        }
    }
    if page_button(ui, "Settings", matches!(page, MenuPage::Settings(_))) {
        *page = MenuPage::Settings(default());
    }
}
