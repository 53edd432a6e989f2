//! A player at a window that has no screen: every feature's plugin runs, with input that the test
//! makes up.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_egui::egui::{
    self, Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2,
};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass};
use ironwill_engine::{Game, GameBuilder, UnitView};
use ironwill_rules::Thing;
use tempfile::TempDir;

use crate::clipboard::CopyText;
use crate::layers::Layers;
use crate::notices::Notices;
use crate::session::{Clock, Edits, Session};
use crate::sound::{Cue, PlayCue};
use crate::storage::Folders;
use crate::view::{FogOfWar, Selection, View, Viewpoint};
use crate::{Launch, Mode, features, start};

const FRAME: Duration = Duration::from_millis(50);
/// How long the system may take to say that a file has changed.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Player {
    app: App,
    pub folder: TempDir,
    context: Context,
    seconds: f64,
    pub modifiers: Modifiers,
    /// Of the window, in pixels.
    pub size: egui::Vec2,
    /// What the last frame painted.
    pub texts: Vec<(String, Rect)>,
    pub circles: Vec<egui::epaint::CircleShape>,
}

/// What stands in for the keyboard, the screen and the loudspeaker.
#[derive(Resource, Default)]
struct Devices {
    input: RawInput,
    painted: Vec<egui::epaint::ClippedShape>,
    heard: Vec<Cue>,
    clipboard: String,
}

fn fake_devices(app: &mut App) {
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    // The clock's first update only starts it.
    app.world_mut().resource_mut::<Time<Real>>().update();
    app.init_resource::<Devices>();
    app.add_systems(PostUpdate, run_egui.in_set(EguiPostUpdateSet::EndPass));
    app.add_systems(Last, listen);
    app.add_observer(
        |copy: On<CopyText>, mut devices: ResMut<Devices>, mut notices: ResMut<Notices>| {
            devices.clipboard.clone_from(&copy.text);
            notices.notify(&copy.notice);
        },
    );
}

fn run_egui(world: &mut World) {
    let context = world
        .query::<&mut EguiContext>()
        .single_mut(world)
        .unwrap()
        .get_mut()
        .clone();
    let input = std::mem::take(&mut world.resource_mut::<Devices>().input);
    let mut output = context.run_ui(input, |_| world.run_schedule(EguiPrimaryContextPass));
    output.textures_delta.clear();
    world.resource_mut::<Devices>().painted = output.shapes;
}

fn listen(mut cues: MessageReader<PlayCue>, mut devices: ResMut<Devices>) {
    devices.heard.extend(cues.read().map(|play| play.cue));
}

impl Player {
    /// Opens a built-in level by name, or else writes `level` to a file and opens that. The game is
    /// paused.
    pub fn open(level: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = if level.contains('(') {
            folder.path().join("level.ron")
        } else {
            level.into()
        };
        if level.contains('(') {
            std::fs::write(&path, level).unwrap();
        }
        let mut player = Self::in_folder(folder, &path, Mode::Playing);
        player.read_briefing_and_pause();
        player
    }

    /// It opens the mind panel too.
    pub fn read_briefing_and_pause(&mut self) {
        if self.all_text().contains("Got it") {
            self.key(Key::Enter);
        }
        if !self.is_paused() {
            self.key(Key::Space);
        }
        if !self.shows_layer("Mind") {
            self.key(Key::F1);
        }
        self.wait(0.2);
    }

    pub fn in_folder(folder: TempDir, level: &Path, mode: Mode) -> Self {
        Self::with_plugins(Game::builder(), folder, level, mode)
    }

    /// A second window on the same files, at the first menu.
    pub fn beside(other: &Self) -> Self {
        Self::with_files_in(
            other.folder.path(),
            Game::builder(),
            tempfile::tempdir().unwrap(),
            "exhibition".as_ref(),
            Mode::Backdrop,
        )
    }

    pub fn with_plugins(builder: GameBuilder, folder: TempDir, level: &Path, mode: Mode) -> Self {
        Self::with_files_in(&PathBuf::from(folder.path()), builder, folder, level, mode)
    }

    fn with_files_in(
        data: &Path,
        builder: GameBuilder,
        folder: TempDir,
        level: &Path,
        mode: Mode,
    ) -> Self {
        let mut app = App::new();
        app.add_plugins((fake_devices, features));
        let mut egui = EguiContext::default();
        let context = egui.get_mut().clone();
        app.world_mut().spawn(egui);
        let opened = ironwill_lab::open::open(&builder, level, None).unwrap();
        let launch = Launch {
            builder,
            opened,
            mode,
            server: None,
            record: None,
            status: None,
        };
        start(&mut app, launch, Folders::new(data, data));
        let mut player = Self {
            app,
            folder,
            context,
            seconds: 0.0,
            modifiers: Modifiers::NONE,
            size: vec2(1280.0, 1000.0),
            texts: Vec::new(),
            circles: Vec::new(),
        };
        player.wait(0.2);
        player
    }

    pub fn resource<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn session(&self) -> &Session {
        self.resource()
    }

    pub fn edits(&self) -> &Edits {
        self.resource()
    }

    /// The text of the level as it is on screen.
    pub fn level_text(&self) -> String {
        self.edits().files().level.text().to_owned()
    }

    pub fn view(&self) -> &View {
        self.resource()
    }

    pub fn selection(&self) -> &Selection {
        self.resource()
    }

    pub fn game(&self) -> &Game {
        self.session().game()
    }

    pub fn is_paused(&self) -> bool {
        self.resource::<Clock>().is_paused()
    }

    pub fn shows_layer(&self, name: &str) -> bool {
        let layers = self.resource::<Layers>();
        layers
            .all()
            .into_iter()
            .any(|layer| layer.name == name && layers.shows(layer))
    }

    pub fn has_heard(&self, cue: Cue) -> bool {
        self.resource::<Devices>().heard.contains(&cue)
    }

    pub fn clipboard(&self) -> String {
        self.resource::<Devices>().clipboard.clone()
    }

    /// As on macOS after Cmd+Q: there is no further frame, and the world is cleared.
    pub fn quit_suddenly(mut self) -> TempDir {
        crate::exit::save_on_sudden_exit(&mut self.app);
        self.wait(0.1);
        self.app.world_mut().clear_all();
        self.folder
    }

    pub fn is_revealed(&mut self, thing: Thing) -> bool {
        self.app
            .world_mut()
            .run_system_once(move |fog: FogOfWar| fog.reveals(thing))
            .unwrap()
    }

    pub fn is_drawn(&mut self, thing: Thing) -> bool {
        self.app
            .world_mut()
            .run_system_once(move |viewpoint: Viewpoint| viewpoint.shows(thing))
            .unwrap()
    }

    pub fn trigger<'a>(&mut self, event: impl bevy::prelude::Event<Trigger<'a>: Default>) {
        self.app.world_mut().trigger(event);
        self.app.world_mut().flush();
    }

    pub fn close_window(&mut self) {
        self.app.world_mut().write_message(AppExit::Success);
        self.frame([]);
    }

    pub fn unit(&self, name: &str) -> UnitView<'_> {
        self.game().unit_named(name).unwrap()
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.seconds += FRAME.as_secs_f64();
        let screen_rect = Some(Rect::from_min_size(
            Pos2::ZERO,
            self.size / self.context.zoom_factor(),
        ));
        let events = [Event::ModifiersChanged(self.modifiers)]
            .into_iter()
            .chain(events)
            .collect();
        let input = RawInput {
            screen_rect,
            time: Some(self.seconds),
            events,
            ..Default::default()
        };
        self.app.world_mut().resource_mut::<Devices>().input = input;
        self.app.update();
        self.texts.clear();
        self.circles.clear();
        for clipped in std::mem::take(&mut self.app.world_mut().resource_mut::<Devices>().painted) {
            match clipped.shape {
                Shape::Text(text) => self
                    .texts
                    .push((text.galley.text().to_owned(), text.visual_bounding_rect())),
                Shape::Circle(circle) => self.circles.push(circle),
                _ => {}
            }
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME.as_secs_f64()).round() as u32 {
            self.frame([]);
        }
    }

    /// Draws frames until something holds that waits on the system, and so on real time.
    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(
                started.elapsed() < PATIENCE,
                "waited in vain, at {}",
                self.all_text()
            );
            std::thread::sleep(Duration::from_millis(2));
            self.frame([]);
        }
        self.wait(0.2);
    }

    #[track_caller]
    pub fn waits_to_see(&mut self, text: &str) {
        self.wait_until(|player| player.all_text().contains(text));
    }

    /// Unpauses, and pauses again after that many seconds unless something else has.
    pub fn play(&mut self, seconds: f64) {
        self.key(Key::Space);
        self.wait(seconds);
        if !self.is_paused() {
            self.key(Key::Space);
        }
    }

    pub fn key(&mut self, key: Key) {
        let modifiers = self.modifiers;
        for pressed in [true, false] {
            self.frame([Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.modifiers = modifiers;
        self.key(key);
        self.modifiers = Modifiers::NONE;
    }

    pub fn right_click(&mut self, at: Pos2) {
        self.drag(at, at, PointerButton::Secondary);
    }

    pub fn type_text(&mut self, text: &str) {
        self.frame([Event::Text(text.to_owned())]);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame([Event::PointerMoved(pos)]);
        self.frame([Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: self.modifiers,
        }]);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.button(from, button, true);
        self.frame([Event::PointerMoved(from.lerp(to, 0.5))]);
        self.button(to, button, false);
        // Long enough for the next click not to be a double one, and for whatever this opened to
        // settle.
        self.wait(0.4);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(at, at, PointerButton::Primary);
    }

    /// Where `text` was last painted.
    pub fn find(&self, text: &str) -> Rect {
        self.texts
            .iter()
            .rfind(|(own, _)| own == text)
            .unwrap_or_else(|| panic!("{text:?} is not among {:?}", self.all_text()))
            .1
    }

    pub fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    pub fn all_text(&self) -> String {
        self.texts
            .iter()
            .map(|(text, _)| text.as_str())
            .collect::<Vec<_>>()
            .join("|")
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        assert!(
            self.all_text().contains(text),
            "{text:?} is not in {}",
            self.all_text()
        );
    }

    /// The share of the window in which no panel or card covers the map.
    pub fn share_of_map_in_view(&self) -> f32 {
        let (window, area) = (self.view().window(), self.view().area());
        let points = (0..100 * 100).map(|index| {
            window.lerp_inside(vec2((index % 100) as f32 + 0.5, (index / 100) as f32 + 0.5) / 100.0)
        });
        let is_map = |point: &Pos2| {
            area.contains(*point)
                && self
                    .context
                    .layer_id_at(*point)
                    .is_none_or(|layer| layer.order == egui::Order::Background)
        };
        points.filter(is_map).count() as f32 / 10_000.0
    }

    pub fn cell(&self, x: f32, y: f32) -> Pos2 {
        self.view().to_screen(Vec2::new(x, y))
    }
}
