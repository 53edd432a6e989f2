//! The why panel, which explains one goal of one mind. The goal's weight and curves can be dragged.

mod score_history;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use ironwill_egui::MindView;
use ironwill_engine::History;
use ironwill_level::Tweak;
use ironwill_rules::Holder;

use super::edit_scope::EditScope;
use super::holder::{ask_for, team_of};
use super::state::{DebuggerState, ExplainedGoal};
use crate::frame::{Pass, RootUi};
use crate::look::theme;
use crate::look::widgets::{bar_frame, closable_heading};
use crate::session::Session;
use crate::states::Screen;
use crate::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_panel
            .run_if(in_state(Screen::Play))
            .in_set(Pass::InnerLeft),
    );
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut debugger: ResMut<DebuggerState>,
    mut commands: Commands,
) {
    let Some(explained_goal) = debugger.explained_goal().cloned() else {
        return;
    };
    let panel = egui::Panel::left("why")
        .frame(bar_frame())
        .default_size(320.0)
        .size_range(300.0..=640.0);
    panel.show(&mut ui, |ui| {
        if closable_heading(
            ui,
            RichText::new(&explained_goal.goal).color(theme::goal(&explained_goal.goal)),
        ) {
            debugger.close_explanation();
        }
        let game = session.game();
        let Some(holder) = debugger.holder(explained_goal.whose, game, &selection) else {
            ask_for(ui, explained_goal.whose);
            return;
        };
        let scope = EditScope::choose(ui, game.level(), team_of(game, holder), &mut debugger);
        ScrollArea::vertical()
            .id_salt("why")
            .auto_shrink(false)
            .show(ui, |ui| {
                if let Some(tweak) = explain(ui, session.history(), holder, &explained_goal) {
                    scope.apply(tweak, &mut commands);
                }
            });
    });
}

/// Explains the goal in the mind of `holder`. Returns a tweak if the player has made one.
fn explain(
    ui: &mut Ui,
    history: &History,
    holder: Holder,
    explained_goal: &ExplainedGoal,
) -> Option<Tweak> {
    let game = history.game();
    let view = game.mind(holder)?;
    let goal = view.rules.goals().get(&explained_goal.goal)?;
    let widgets = MindView::new(view.rules, view.mind, &view, game.tick().seconds());
    let tweak = widgets.goal(ui, goal, &score_history::scores(history, holder, view.mind))?;
    let ExplainedGoal { goal, whose } = explained_goal.clone();
    Some(match tweak {
        ironwill_egui::Tweak::Weight(_, weight) => Tweak::Weight {
            whose,
            goal,
            weight,
        },
        ironwill_egui::Tweak::Curve(_, factor, curve) => Tweak::Curve {
            whose,
            goal,
            factor,
            curve,
        },
    })
}
