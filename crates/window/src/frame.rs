//! The order of a frame: the game moves on, the interface has its pass, and the world is drawn.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;
use bevy_egui::egui::{LayerId, Ui, UiBuilder};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass};

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (
            Advance::Prepare,
            Advance::Reload,
            Advance::Play,
            Advance::Follow,
        )
            .chain(),
    );
    app.configure_sets(
        GameTick,
        (InTick::Before, InTick::Play, InTick::Read, InTick::After).chain(),
    );

    let keys = (Pass::Begin, Pass::Prepare, Pass::FirstKeys, Pass::Keys).chain();
    let outer = (Pass::Top, Pass::Left, Pass::Bottom, Pass::Right).chain();
    let inner = (Pass::InnerBottom, Pass::InnerLeft, Pass::InnerTop).chain();
    let map = (
        Pass::LayOut,
        Pass::Pointer,
        Pass::Labels,
        Pass::Marks,
        Pass::Cards,
        Pass::Notices,
    )
        .chain();
    app.configure_sets(
        EguiPrimaryContextPass,
        (keys, outer, inner, map, Pass::End).chain(),
    );

    let ground = (
        Draw::Begin,
        Draw::Unseen,
        Draw::Fields,
        Draw::Spots,
        Draw::Fallen,
    )
        .chain();
    let standing = (
        Draw::Fixtures,
        Draw::Buildings,
        Draw::Fog,
        Draw::Orders,
        Draw::Lines,
        Draw::Units,
    )
        .chain();
    let above = (Draw::Ghosts, Draw::Effects, Draw::Render).chain();
    // Drawing comes after the interface, which moves the view, so that labels and the world stay
    // aligned.
    app.configure_sets(
        PostUpdate,
        (ground, standing, above)
            .chain()
            .after(EguiPostUpdateSet::EndPass),
    );

    app.init_resource::<DeferredEvents>();
    app.add_systems(
        EguiPrimaryContextPass,
        (begin_pass.in_set(Pass::Begin), end_pass.in_set(Pass::End)),
    );
    // The systems of these schedules all need the same resource, so more threads would only wait
    // for each other.
    for label in [GameTick.intern(), EguiPrimaryContextPass.intern()] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
}

/// The steps of `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Advance {
    Prepare,
    /// Edits to the level's files are applied.
    Reload,
    /// The ticks that are due are played.
    Play,
    /// Whatever depends on the game catches up with it.
    Follow,
}

/// Runs once for each tick that is played, which can be many times in a frame or not at all.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameTick;

/// The steps of [`GameTick`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InTick {
    Before,
    Play,
    /// The tick's records are read.
    Read,
    After,
}

/// The steps of egui's pass. A panel takes its room from what those before it have left, and the
/// map gets the rest.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Begin,
    Prepare,
    /// Keys that nothing else may see are taken out of the input.
    FirstKeys,
    Keys,
    Top,
    Left,
    Bottom,
    Right,
    InnerBottom,
    InnerLeft,
    InnerTop,
    /// The map takes the room that is left. From here on there is a [`MapUi`].
    LayOut,
    Pointer,
    Labels,
    Marks,
    Cards,
    Notices,
    End,
}

/// The steps of drawing the world, in `PostUpdate`. Each is drawn over those before it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    Begin,
    Unseen,
    /// Overlays that tint the ground.
    Fields,
    Spots,
    Fallen,
    Fixtures,
    Buildings,
    Fog,
    Orders,
    /// Overlays that join one thing to another.
    Lines,
    Units,
    Ghosts,
    Effects,
    /// What has been drawn is handed to the renderer.
    Render,
}

/// The whole window, for panels to dock in. This resource lasts for one pass.
#[derive(Resource, Deref, DerefMut)]
pub struct RootUi(Ui);

/// The space that the panels have left. This resource lasts for one pass.
#[derive(Resource, Deref, DerefMut)]
pub struct MapUi(Ui);

impl RootUi {
    pub fn rest(&mut self) -> MapUi {
        let area = self.available_rect_before_wrap();
        let mut ui = self.new_child(UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area);
        MapUi(ui)
    }
}

/// Events that are deferred to the end of the pass, so that text in a later panel's field is
/// committed first.
#[derive(Resource, Default)]
pub struct DeferredEvents(CommandQueue);

impl DeferredEvents {
    /// Defers `event` and ends text input, since a typed number is committed only when its field
    /// loses focus.
    pub fn trigger(&mut self, ui: &Ui, event: impl for<'a> Event<Trigger<'a>: Default>) {
        ui.memory_mut(|memory| memory.stop_text_input());
        self.queue(event);
    }

    /// Defers `event`, and leaves the focus where it is.
    pub fn queue(&mut self, event: impl for<'a> Event<Trigger<'a>: Default>) {
        self.0.push(move |world: &mut World| world.trigger(event));
    }
}

fn begin_pass(mut context: Single<&mut EguiContext>, mut commands: Commands) {
    let context = context.get_mut();
    let builder = UiBuilder::new()
        .layer_id(LayerId::background())
        .max_rect(context.viewport_rect());
    commands.insert_resource(RootUi(Ui::new(context.clone(), "screen".into(), builder)));
}

/// A `Ui` tells egui its size as it is dropped, which must be within its own pass.
fn end_pass(mut deferred_events: ResMut<DeferredEvents>, mut commands: Commands) {
    commands.append(&mut deferred_events.0);
    commands.remove_resource::<MapUi>();
    commands.remove_resource::<RootUi>();
}
