//! The menu: a column of choices, and beside it the page that is open.

mod catalogue;
mod column;
mod file_row;
mod files;
mod levels;
mod random_map;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, ScrollArea, Ui};

use self::catalogue::{LevelCategory, Listing};
pub use self::catalogue::{epilogue, next_level};
use self::files::{FileContext, FilesPage};
use self::random_map::RandomMap;
use crate::arena::LoadedArena;
use crate::frame::{MapUi, Pass};
use crate::input::Bindings;
use crate::look::layout::is_compact;
use crate::look::widgets::{card_frame, corner};
use crate::settings::{Settings, SettingsPage};
use crate::states::Screen;
use crate::storage::Folders;

const PAGE_WIDTH: f32 = 640.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Menu), |mut commands: Commands| {
        commands.insert_resource(MenuPage::None)
    });
    app.add_systems(OnExit(Screen::Menu), |mut commands: Commands| {
        commands.remove_resource::<MenuPage>()
    });
    app.add_plugins(column::plugin).add_observer(refresh_list);
    app.add_systems(
        EguiPrimaryContextPass,
        show_page.run_if(in_state(Screen::Menu)).in_set(Pass::Cards),
    );
}

/// The player's files may have changed since they were listed.
#[derive(Event)]
pub struct FilesChanged;

fn refresh_list(_: On<FilesChanged>, page: Option<ResMut<MenuPage>>, folders: Res<Folders>) {
    if let Some(MenuPage::Files(page)) = page.map(ResMut::into_inner) {
        page.list(&folders);
    }
}

/// The open page. This resource exists only while the menu is shown.
#[derive(Resource)]
enum MenuPage {
    None,
    Levels(LevelCategory, Vec<Listing>),
    Arena,
    Files(FilesPage),
    Settings(SettingsPage),
}

fn show_page(
    ui: Res<MapUi>,
    mut random_map: Local<Option<RandomMap>>,
    mut page: ResMut<MenuPage>,
    mut settings: ResMut<Settings>,
    mut bindings: ResMut<Bindings>,
    arena: Res<LoadedArena>,
    mut context: FileContext,
) {
    if matches!(*page, MenuPage::None) {
        return;
    }
    let height = ui.max_rect().height() - if is_compact(&ui) { 90.0 } else { 60.0 };
    let width = PAGE_WIDTH.min(ui.max_rect().width() - 48.0);
    let area = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true]);
    corner(&ui, "page", Align2::LEFT_TOP, |ui| {
        card_frame().inner_margin(16).show(ui, |ui| {
            ui.set_width(width);
            if is_compact(ui) && ui.button("‹ Back").clicked() {
                *page = MenuPage::None;
            }
            area.show(ui, |ui| {
                page.show(
                    ui,
                    &mut random_map,
                    &mut settings,
                    &mut bindings,
                    &arena,
                    &mut context,
                )
            });
        });
    });
}

impl MenuPage {
    fn show(
        &mut self,
        ui: &mut Ui,
        random_map: &mut Option<RandomMap>,
        settings: &mut Settings,
        bindings: &mut Bindings,
        arena: &LoadedArena,
        context: &mut FileContext,
    ) {
        match self {
            Self::Levels(category, listings) => {
                let FileContext {
                    builder, commands, ..
                } = context;
                levels::show(ui, *category, listings, settings, bindings, commands);
                if *category == LevelCategory::Skirmish {
                    let random_map = random_map.get_or_insert_with(|| RandomMap::new(builder));
                    ui.separator();
                    random_map.choose(ui, builder);
                    levels::row(
                        ui,
                        *category,
                        None,
                        &mut random_map.listing,
                        settings,
                        bindings,
                        commands,
                    );
                }
            }
            Self::Arena => {
                if let Some(arena) = arena.get(&context.builder) {
                    crate::arena::show_page(
                        ui,
                        arena,
                        &settings.arena,
                        &mut context.notices,
                        &mut context.commands,
                    );
                }
            }
            Self::Files(page) => page.show(ui, context),
            Self::Settings(page) => page.show(ui, settings, bindings),
            Self::None => {}
        }
    }
}
