//! The interface, driven by pointer and key events without a window. Widgets are found by the text that they paint.

mod controls;
mod debugger;
mod editor;
mod menu;
mod playing;

use std::path::Path;
use std::time::Duration;

use bevy_egui::egui::{self, Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use ironwill_sim::{Game, UnitView, Vec2};
use tempfile::TempDir;

use super::{Folders, Mode, Screen, ui};

const FRAME: Duration = Duration::from_millis(50);

struct Player {
    screen: Screen,
    folder: TempDir,
    context: Context,
    seconds: f64,
    modifiers: Modifiers,
    /// Of the window, in pixels.
    size: egui::Vec2,
    /// What the last frame painted.
    texts: Vec<(String, Rect)>,
    circles: Vec<egui::epaint::CircleShape>,
}

impl Player {
    /// Opens a built-in level by name, or else writes `level` to a file and opens that. The game is paused.
    fn open(level: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = if level.contains('(') { folder.path().join("level.ron") } else { level.into() };
        if level.contains('(') {
            std::fs::write(&path, level).unwrap();
        }
        let mut player = Self::in_folder(folder, &path, Mode::Playing);
        player.key(Key::Space);
        player
    }

    fn in_folder(folder: TempDir, level: &Path, mode: Mode) -> Self {
        let folders = Folders { data: folder.path().to_owned(), config: folder.path().to_owned() };
        let screen = Screen::new(crate::cli::open(level, None).unwrap(), mode, folders);
        let (texts, circles) = Default::default();
        let mut player = Self {
            screen,
            folder,
            context: Context::default(),
            seconds: 0.0,
            modifiers: Modifiers::NONE,
            size: vec2(1280.0, 1000.0),
            texts,
            circles,
        };
        player.wait(0.2);
        player
    }

    fn game(&self) -> &Game {
        self.screen.session.game()
    }

    fn unit(&self, name: &str) -> UnitView<'_> {
        self.game().unit_named(name).unwrap()
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.seconds += FRAME.as_secs_f64();
        self.screen.advance(FRAME);
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size / self.context.zoom_factor()));
        let events = [Event::ModifiersChanged(self.modifiers)].into_iter().chain(events).collect();
        let input = RawInput { screen_rect, time: Some(self.seconds), events, ..Default::default() };
        let mut output = self.context.run_ui(input, |root| ui::show(root, &mut self.screen));
        output.textures_delta.clear();
        (self.texts, self.circles) = Default::default();
        for clipped in output.shapes {
            match clipped.shape {
                Shape::Text(text) => self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect())),
                Shape::Circle(circle) => self.circles.push(circle),
                _ => {}
            }
        }
    }

    fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME.as_secs_f64()).round() as u32).for_each(|_| self.frame([]));
    }

    /// Unpauses, and pauses again after that many seconds unless something else has.
    fn play(&mut self, seconds: f64) {
        self.key(Key::Space);
        self.wait(seconds);
        if !self.screen.session.paused {
            self.key(Key::Space);
        }
    }

    fn key(&mut self, key: Key) {
        let modifiers = self.modifiers;
        [true, false].into_iter().for_each(|pressed| {
            self.frame([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }])
        });
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.modifiers = modifiers;
        self.key(key);
        self.modifiers = Modifiers::NONE;
    }

    fn right_click(&mut self, at: Pos2) {
        self.drag(at, at, PointerButton::Secondary);
    }

    fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.to_owned())]);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame([Event::PointerMoved(pos)]);
        self.frame([Event::PointerButton { pos, button, pressed, modifiers: self.modifiers }]);
    }

    fn drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.button(from, button, true);
        self.frame([Event::PointerMoved(from.lerp(to, 0.5))]);
        self.button(to, button, false);
        // Long enough for the next click not to be a double one, and for whatever this opened to settle.
        self.wait(0.4);
    }

    fn click_at(&mut self, at: Pos2) {
        self.drag(at, at, PointerButton::Primary);
    }

    /// Where `text` was last painted.
    fn find(&self, text: &str) -> Rect {
        self.texts
            .iter()
            .rfind(|(own, _)| own == text)
            .unwrap_or_else(|| panic!("{text:?} is not among {:?}", self.all_text()))
            .1
    }

    fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    fn all_text(&self) -> String {
        self.texts.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join("|")
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        assert!(self.all_text().contains(text), "{text:?} is not in {}", self.all_text());
    }

    fn cell(&self, x: f32, y: f32) -> Pos2 {
        self.screen.view.to_screen(Vec2::new(x, y))
    }
}
