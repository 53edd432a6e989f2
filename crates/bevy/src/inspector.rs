//! A window with the whole debugger.

use std::any::type_name;
use std::collections::BTreeSet;
use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use bevy_time::{Time, Virtual};
use ironwill_egui::{Inspector, MindView, Tweak, goal_breakpoint};
use ironwill_mind::{Rules, Sighting};

use crate::cache::RulesCache;
use crate::explaining::name_in;
use crate::history::USUAL_CAPACITY;
use crate::rule_editing::{AssetAccess, RuleEditing};
use crate::{Brain, PauseOn, Verbs};

/// Opens a window on the minds of a [`MindPlugin`](crate::MindPlugin): ranking, plan, blackboard,
/// why and why not, why that candidate, curves to drag, the plot of scores, the search tree, a
/// timeline of decisions, and pausing on a goal. A brain that it shows starts to keep a history.
/// Its **Edit** tab is a mind editor, which can save to the rule file.
///
/// It needs a camera. It adds `EguiPlugin` if that is not there yet, so add your own first.
pub struct MindInspectorPlugin<B, V>(PhantomData<fn(B, V)>);

impl<B, V> Default for MindInspectorPlugin<B, V> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<B: Component, V: Verbs> Plugin for MindInspectorPlugin<B, V> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<Inspected>()
            .add_systems(EguiPrimaryContextPass, show_window::<B, V>);
    }
}

/// The entity that was last chosen in an inspector. Set it to turn the inspector to another, such
/// as one that was clicked.
#[derive(Resource, Debug, Default)]
pub struct Inspected(pub Option<Entity>);

#[derive(Default)]
struct InspectorWindow {
    shown: Option<Entity>,
    inspector: Inspector,
    /// The goals that have been changed here, and not in their file.
    tweaked: BTreeSet<String>,
    is_editing: bool,
    editing: RuleEditing,
}

type Minds<'w, 's, B, V> = Query<'w, 's, (NameOrEntity, &'static mut Brain<V>), With<B>>;

fn show_window<B: Component, V: Verbs>(
    mut contexts: EguiContexts,
    mut minds: Minds<B, V>,
    names: Query<&Name>,
    mut clock: ResMut<Time<Virtual>>,
    mut cache: ResMut<RulesCache<B, V>>,
    mut inspected: ResMut<Inspected>,
    mut assets: AssetAccess<V>,
    mut window: Local<InspectorWindow>,
) {
    let Ok(context) = contexts.ctx_mut() else {
        return;
    };
    let exists = |entity: &Entity| minds.contains(*entity);
    let first = || minds.iter().next().map(|(name, _)| name.entity);
    let shown = inspected
        .0
        .filter(exists)
        .or(window.shown.filter(exists))
        .or_else(first);
    if std::mem::replace(&mut window.shown, shown) != shown {
        window.inspector = Inspector::default();
    }
    inspected.0 = inspected.0.or(shown);
    if let Some((_, mut brain)) = shown.and_then(|entity| minds.get_mut(entity).ok())
        && brain.history().is_none()
    {
        brain.keep_history(USUAL_CAPACITY);
    }
    let title = format!(
        "Minds: {}",
        type_name::<B>().rsplit("::").next().unwrap_or_default()
    );
    // Two plugins may share their beliefs, and so their title.
    let frame = egui::Window::new(title).id(egui::Id::new(type_name::<(B, V)>()));
    frame
        .default_pos([8.0, 8.0])
        .default_size([610.0, 690.0])
        .show(context, |ui| {
            make_legible(ui.style_mut());
            let Some(shown) = shown else {
                ui.weak("No entity has both these beliefs and a brain.");
                return;
            };
            ui.horizontal(|ui| {
                if let Some(chosen) = choose(ui, &minds, shown) {
                    inspected.0 = Some(chosen);
                }
                if let Ok((_, brain)) = minds.get_mut(shown) {
                    pause_controls(ui, brain, &mut clock);
                }
            });
            if let Ok((_, brain)) = minds.get(shown) {
                show_brain(ui, brain, &names, &mut cache, &mut assets, &mut window);
            }
        });
}

fn show_brain<B: Component, V: Verbs>(
    ui: &mut Ui,
    brain: &Brain<V>,
    names: &Query<&Name>,
    cache: &mut ResMut<RulesCache<B, V>>,
    assets: &mut AssetAccess<V>,
    window: &mut InspectorWindow,
) {
    let entry = cache.get(brain.asset.id());
    for mistake in entry.iter().flat_map(|entry| &entry.mistakes) {
        ui.label(
            RichText::new(mistake)
                .size(14.0)
                .color(egui::Color32::LIGHT_RED),
        );
    }
    let Some(rules) = brain.rules() else {
        ui.weak("It has no rules yet.");
        return;
    };
    if entry.is_some_and(|entry| !entry.is_tweaked) {
        window.tweaked.clear();
    }
    ui.horizontal(|ui| {
        ui.selectable_value(&mut window.is_editing, false, "Inspect");
        ui.selectable_value(&mut window.is_editing, true, "Edit");
    });
    if !window.is_editing {
        offer_to_copy(ui, rules, &window.tweaked);
    }
    ui.separator();
    let name_of = |thing: Sighting| name_in(|entity| names.get(entity).ok(), thing);
    let board = brain.blackboard();
    let beliefs = board.named(name_of);
    let mut view = MindView::new(rules, brain.mind(), &beliefs, brain.seconds())
        .with_candidates(board, &name_of);
    if let Some(history) = brain.history() {
        view = view.with_history(history);
    }
    if window.is_editing {
        return window
            .editing
            .show(ui, brain.asset.id(), rules, &view, assets);
    }
    if let Some(tweak) = window.inspector.show(ui, &view) {
        let (Tweak::Weight(goal, _) | Tweak::Curve(goal, ..)) = tweak;
        if cache.tweak(brain.asset.id(), rules, tweak).is_some() {
            window.tweaked.insert(rules.goals()[goal].to_owned());
        }
    }
}

/// Much of the inspector is in small or weak text, which is hard to read in egui's default style.
fn make_legible(style: &mut egui::Style) {
    style.interaction.selectable_labels = false;
    style
        .text_styles
        .entry(egui::TextStyle::Small)
        .and_modify(|font| font.size = font.size.max(11.0));
    style.visuals.weak_text_alpha = 0.75;
    style.visuals.widgets.noninteractive.fg_stroke.color =
        style.visuals.strong_text_color().gamma_multiply(0.9);
}

/// Returns an entity that has been picked from the list.
fn choose<B: Component, V: Verbs>(
    ui: &mut Ui,
    minds: &Minds<B, V>,
    shown: Entity,
) -> Option<Entity> {
    let mut chosen = None;
    let count = minds.iter().len();
    let (name, _) = minds.get(shown).ok()?;
    ui.menu_button(RichText::new(format!("{name} ⏷")).strong(), |ui| {
        ui.set_min_width(260.0);
        let row = ui.spacing().interact_size.y;
        egui::ScrollArea::vertical()
            .max_height(320.0)
            .show_rows(ui, row, count, |ui, rows| {
                for (name, brain) in minds.iter().skip(rows.start).take(rows.len()) {
                    let words = format!("{name}: {}", brain.goal().unwrap_or("no goal"));
                    if ui.selectable_label(name.entity == shown, words).clicked() {
                        chosen = Some(name.entity);
                    }
                }
            });
    });
    ui.weak(format!("of {count}"));
    chosen
}

/// Pauses and resumes the game, and sets the goal on which `brain` pauses it.
fn pause_controls<V: Verbs>(ui: &mut Ui, mut brain: Mut<Brain<V>>, clock: &mut Time<Virtual>) {
    if clock.is_paused() {
        if ui.button("Resume").clicked() {
            clock.unpause();
        }
    } else if ui.button("Pause").clicked() {
        clock.pause();
    }
    let Some(rules) = brain.rules() else { return };
    let (mut is_on, mut goal) = match brain.pauses_on() {
        PauseOn::Nothing => (false, None),
        PauseOn::AnyGoal => (true, None),
        PauseOn::Goal(goal) => (true, Some(goal.clone())),
    };
    ui.weak("Pause on");
    let goals = rules.goals().iter().map(|(_, name)| name);
    if goal_breakpoint(ui, &mut is_on, &mut goal, goals) {
        brain.pause_on(match goal {
            _ if !is_on => PauseOn::Nothing,
            Some(goal) => PauseOn::Goal(goal),
            None => PauseOn::AnyGoal,
        });
    }
}

/// What is dragged while inspecting is only a trial, so it is offered as text to paste.
fn offer_to_copy<V>(ui: &mut Ui, rules: &Rules<V>, tweaked: &BTreeSet<String>) {
    ui.horizontal_wrapped(|ui| {
        if tweaked.is_empty() {
            ui.weak("Click a goal to ask why. Drag its weight or a curve to try a change.");
            return;
        }
        ui.label("Changed until the file is next loaded:");
        for (name, goal) in tweaked
            .iter()
            .filter_map(|name| Some((name, rules.goal(rules.goals().get(name)?))))
        {
            let measures = &rules.vocabulary().measures;
            let factors: Vec<_> = goal
                .factors()
                .iter()
                .map(|(measure, curve)| (&measures[*measure], curve))
                .collect();
            let text = format!("weight: {}, factors: {factors:?}", goal.weight);
            if ui
                .small_button(format!("Copy {name}"))
                .on_hover_text(&text)
                .clicked()
            {
                ui.ctx().copy_text(text);
            }
        }
    });
}
