//! The why panel, which explains one goal of one mind. The goal's weight and curves can be dragged.

mod score_history;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use ironwill_egui::MindView;
use ironwill_engine::{History, UnitView};
use ironwill_level::Tweak;
use ironwill_mind::{Beliefs, Mind, Rules};
use ironwill_rules::MindKind;

use self::score_history::MindOwner;
use super::edit_scope::EditScope;
use super::state::{DebuggerState, ExplainedGoal};
use crate::frame::{Pass, RootUi};
use crate::look::theme;
use crate::look::widgets::{bar_frame, closable_heading, faint};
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
        let level = session.game().level();
        let team = match explained_goal.whose {
            MindKind::Commander => debugger.team(),
            _ => selection.focus(session.game()).map(|unit| unit.unit.team),
        };
        let scope = EditScope::choose(ui, level, team, &mut debugger);
        ScrollArea::vertical()
            .id_salt("why")
            .auto_shrink(false)
            .show(ui, |ui| {
                if let Some(tweak) = explain(
                    ui,
                    session.history(),
                    &explained_goal,
                    &selection,
                    &debugger,
                ) {
                    scope.apply(tweak, &mut commands);
                }
            });
    });
}

/// Explains the goal for the selected unit, squad or commander. Returns a tweak if the player has
/// made one.
fn explain(
    ui: &mut Ui,
    history: &History,
    explained_goal: &ExplainedGoal,
    selection: &Selection,
    debugger: &DebuggerState,
) -> Option<Tweak> {
    let game = history.game();
    let unit = selection.focus(game).filter(UnitView::is_alive);
    match explained_goal.whose {
        MindKind::Unit if let Some(unit) = unit => explain_in_mind(
            ui,
            history,
            explained_goal,
            MindOwner::Unit(unit.unit.id),
            &unit.rules().mind,
            unit.mind,
            &unit.sensed().beliefs_view(),
        ),
        MindKind::Squad if let Some(squad) = unit.and_then(|unit| unit.squad()) => explain_in_mind(
            ui,
            history,
            explained_goal,
            MindOwner::Squad(squad),
            &game.level().rules_of(squad.team).squads,
            &squad.mind,
            &game.squad_beliefs(squad),
        ),
        MindKind::Commander if let Some(commander) = debugger.commander(game) => {
            let owner = MindOwner::Commander(commander.team);
            explain_in_mind(
                ui,
                history,
                explained_goal,
                owner,
                &game.level().rules_of(commander.team).command,
                &commander.mind,
                &game.commander_beliefs(commander),
            )
        }
        whose => {
            let missing = ["a living unit", "a member of a squad", "a commander"][whose as usize];
            ui.label(faint(format!("Select {missing}.")));
            None
        }
    }
}

fn explain_in_mind<V>(
    ui: &mut Ui,
    history: &History,
    explained_goal: &ExplainedGoal,
    owner: MindOwner,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
) -> Option<Tweak> {
    let goal = rules.goals().get(&explained_goal.goal)?;
    let view = MindView::new(rules, mind, beliefs, history.game().tick().seconds());
    let tweak = view.goal(ui, goal, &score_history::scores(history, owner, mind))?;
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
