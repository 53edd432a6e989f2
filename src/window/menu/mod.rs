//! The menu: a column of choices, and beside it the page that is open.

mod catalogue;
mod column;
mod file_row;
mod files;
mod levels;
mod random_map;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, ScrollArea};

use self::catalogue::{Listing, Shelf};
pub use self::catalogue::{epilogue, next_level};
use self::files::{FilesPage, Means};
use self::random_map::RandomMap;
use crate::window::frame::{MapUi, Pass};
use crate::window::input::Bindings;
use crate::window::look::widgets::{card_frame, corner};
use crate::window::settings::{Settings, SettingsPage};
use crate::window::states::Screen;
use crate::window::storage::Folders;

const PAGE_WIDTH: f32 = 640.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Menu), |mut commands: Commands| commands.insert_resource(Page::None));
    app.add_systems(OnExit(Screen::Menu), |mut commands: Commands| commands.remove_resource::<Page>());
    app.add_plugins(column::plugin).add_observer(list_again);
    app.add_systems(EguiPrimaryContextPass, show_page.run_if(in_state(Screen::Menu)).in_set(Pass::Cards));
}

/// The player's files may not be as they are listed.
#[derive(Event)]
pub struct FilesChanged;

fn list_again(_: On<FilesChanged>, page: Option<ResMut<Page>>, folders: Res<Folders>) {
    if let Some(Page::Files(page)) = page.map(ResMut::into_inner) {
        page.list(&folders);
    }
}

/// It exists while the menu is up.
#[derive(Resource)]
enum Page {
    None,
    Shelf(Shelf, Vec<Listing>),
    Files(FilesPage),
    Settings(SettingsPage),
}

fn show_page(
    ui: Res<MapUi>,
    mut random_map: Local<Option<RandomMap>>,
    mut page: ResMut<Page>,
    mut settings: ResMut<Settings>,
    mut bindings: ResMut<Bindings>,
    mut means: Means,
) {
    if matches!(*page, Page::None) {
        return;
    }
    let height = ui.max_rect().height() - 60.0;
    let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
    corner(&ui, "page", Align2::LEFT_TOP, |ui| {
        card_frame().inner_margin(16).show(ui, |ui| {
            ui.set_width(PAGE_WIDTH);
            area.show(ui, |ui| match &mut *page {
                Page::Shelf(shelf, listings) => {
                    let Means { builder, commands, .. } = &mut means;
                    levels::show(ui, *shelf, listings, &mut settings, &bindings, commands);
                    if *shelf == Shelf::Skirmish {
                        let random_map = random_map.get_or_insert_with(|| RandomMap::new(builder));
                        ui.separator();
                        random_map.choose(ui, builder);
                        levels::row(ui, *shelf, None, &mut random_map.listing, &settings, &bindings, commands);
                    }
                }
                Page::Files(page) => page.show(ui, &mut means),
                Page::Settings(page) => page.show(ui, &mut settings, &mut bindings),
                Page::None => {}
            });
        });
    });
}
