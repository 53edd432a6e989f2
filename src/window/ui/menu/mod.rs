//! The menu: a column of choices, and beside it the page that is open.

mod catalogue;
mod levels;
mod settings;

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Key, Margin, Modifiers, RichText, ScrollArea, Ui, vec2};
use ironwill_sim::{Level, Source};

pub use self::catalogue::next_in_campaign;
use self::catalogue::{DEMO, Listing, Shelf};
use super::keys::take;
use super::widgets::{bar_frame, faint};
use super::{cards, editor};
use crate::window::bindings::Control;
use crate::window::{Mode, Screen, theme};

const PAGE_WIDTH: f32 = 640.0;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Shelf(Shelf),
    Settings,
}

#[derive(Default)]
pub struct Menu {
    page: Option<Page>,
    listings: Vec<Listing>,
    /// The control that the next key is bound to.
    binding: Option<Control>,
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let frame = bar_frame().inner_margin(Margin::symmetric(26, 22));
    egui::Panel::left("menu").frame(frame).resizable(false).exact_size(300.0).show(ui, |ui| {
        ui.label(RichText::new("IRONWILL").size(40.0).color(theme::ACCENT).extra_letter_spacing(5.0));
        ui.label(faint("Every unit has a mind that you can read."));
        ui.add_space(20.0);
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.spacing_mut().button_padding.x = 12.0;
        this_game(ui, screen);
        ui.add_space(14.0);
        let pages = Shelf::ALL.map(|(shelf, name, _)| (Page::Shelf(shelf), name));
        for (page, name) in pages.into_iter().chain([(Page::Settings, "Settings")]) {
            let Some(menu) = &mut screen.menu else { return };
            if choice(ui, name, "", menu.page == Some(page)) {
                let listings = if let Page::Shelf(shelf) = page { shelf.list(&screen.folder) } else { Vec::new() };
                *menu = Menu { page: Some(page), listings, binding: None };
            }
        }
        ui.add_space(14.0);
        if screen.draft.is_some() && screen.mode != Mode::Editing && choice(ui, "Back to the editor", "", false) {
            editor::resume(screen);
        }
        if choice(ui, "Make a new level", "", false)
            && let Ok(level) = Level::parse(Source::new("my_level.ron", Level::STARTER))
        {
            editor::open(screen, Arc::new(level), None);
        }
        screen.quitting |= choice(ui, "Quit", "", false);
    });
}

fn choice(ui: &mut Ui, name: &str, key: &str, lit: bool) -> bool {
    let words = (RichText::new(name).size(16.0), egui::Atom::grow(), faint(key).small());
    ui.add(egui::Button::new(words).selected(lit).min_size(vec2(ui.available_width(), 31.0))).clicked()
}

fn this_game(ui: &mut Ui, screen: &mut Screen) {
    let listens = screen.menu.as_ref().is_some_and(|menu| menu.binding.is_none());
    let key = |key| listens && take(ui, Modifiers::NONE, key);
    let (enter, escape) = (key(Key::Enter), key(Key::Escape));
    if screen.mode == Mode::Backdrop {
        screen.menu = screen.menu.take().map(|menu| if escape { Menu::default() } else { menu });
        if choice(ui, "Play the demo", "Enter", true) || enter {
            screen.open_file(DEMO.as_ref());
        }
        return;
    }
    if choice(ui, "Resume", "Esc", true) || escape || enter {
        screen.menu = None;
    }
    if screen.mode == Mode::Editing {
        return;
    }
    if choice(ui, "Save the game", "", false) {
        screen.quick_save();
    }
    if choice(ui, "Restart", "", false) {
        screen.keep_game_in_progress();
        screen.restart();
        screen.menu = None;
    }
    if screen.session.game().level().has_solution() && choice(ui, "Show me how to win", "", false) {
        screen.show_solution();
    }
}

pub fn page(ui: &Ui, screen: &mut Screen) {
    let Some((page, mut menu)) = screen.menu.as_mut().and_then(|menu| Some((menu.page?, std::mem::take(menu)))) else {
        return;
    };
    let height = ui.max_rect().height() - 60.0;
    cards::corner(ui, "page", Align2::LEFT_TOP, |ui| {
        cards::frame().inner_margin(16).show(ui, |ui| {
            ui.set_width(PAGE_WIDTH);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(
                ui,
                |ui| match page {
                    Page::Shelf(shelf) => levels::show(ui, screen, shelf, &mut menu.listings),
                    Page::Settings => settings::show(ui, &mut screen.settings, &mut menu.binding),
                },
            );
        });
    });
    // A choice on the page may have closed the menu.
    screen.menu = screen.menu.take().map(|_| menu);
}
