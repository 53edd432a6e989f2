//! The why panel: one goal of one mind laid open. Its weight and curves can be dragged.

mod past;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Layout, RichText, ScrollArea, Ui};
use ironwill_egui::MindView;
use ironwill_mind::{Beliefs, Mind, Rules};
use ironwill_sim::{History, Tweak, UnitView, Whose};

use self::past::Thinker;
use super::reach::Reach;
use super::subject::{Question, Subject};
use crate::window::frame::{Pass, RootUi};
use crate::window::look::theme;
use crate::window::look::widgets::{bar_frame, faint};
use crate::window::session::Session;
use crate::window::states::Screen;
use crate::window::view::Selection;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_panel.run_if(in_state(Screen::Play)).in_set(Pass::InnerLeft));
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    selection: Res<Selection>,
    mut subject: ResMut<Subject>,
    mut commands: Commands,
) {
    let Some(question) = subject.question().cloned() else { return };
    let panel = egui::Panel::left("why").frame(bar_frame()).default_size(320.0).size_range(300.0..=640.0);
    panel.show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&question.goal).heading().color(theme::goal(&question.goal)));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Close").clicked() {
                    subject.drop_question();
                }
            });
        });
        let level = session.game().level();
        let team = match question.whose {
            Whose::Commanders => subject.team(),
            _ => selection.focus(session.game()).map(|unit| unit.unit.team),
        };
        let reach = Reach::choose(ui, level, team, &mut subject);
        ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
            if let Some(tweak) = ask(ui, session.history(), &question, &selection, &subject) {
                reach.apply(tweak, &mut commands);
            }
        });
    });
}

/// Puts the question to the mind that it is for, if there is one.
fn ask(ui: &mut Ui, history: &History, question: &Question, selection: &Selection, subject: &Subject) -> Option<Tweak> {
    let game = history.game();

    let unit = selection.focus(game).filter(UnitView::is_alive);
    match question.whose {
        Whose::Units if let Some(unit) = unit => answer(
            ui,
            history,
            question,
            Thinker::Unit(unit.unit.id),
            &unit.rules().mind,
            unit.mind,
            &unit.sensed().beliefs_view(),
        ),
        Whose::Squads if let Some(squad) = unit.and_then(|unit| unit.squad()) => answer(
            ui,
            history,
            question,
            Thinker::Squad(squad),
            &game.level().rules_of(squad.team).squads,
            &squad.mind,
            &game.squad_beliefs(squad),
        ),
        Whose::Commanders if let Some(commander) = subject.commander(game) => {
            let thinker = Thinker::Commander(commander.team);
            answer(
                ui,
                history,
                question,
                thinker,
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

fn answer<V>(
    ui: &mut Ui,
    history: &History,
    question: &Question,
    thinker: Thinker,
    rules: &Rules<V>,
    mind: &Mind,
    beliefs: &impl Beliefs,
) -> Option<Tweak> {
    let goal = rules.goals().get(&question.goal)?;
    let view = MindView::new(rules, mind, beliefs, history.game().tick().seconds());
    let tweak = view.goal(ui, goal, &past::scores(history, thinker, mind))?;
    let Question { goal, whose } = question.clone();
    Some(match tweak {
        ironwill_egui::Tweak::Weight(_, weight) => Tweak::Weight { whose, goal, weight },
        ironwill_egui::Tweak::Curve(_, factor, curve) => Tweak::Curve { whose, goal, factor, curve },
    })
}
