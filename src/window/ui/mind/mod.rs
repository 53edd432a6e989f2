//! The mind panel: every unit in a list, and the whole mind of the selected one or of its squad.

mod blackboard;
mod commander;
mod goal_set;
mod plan;
mod ranking;
mod roster;
mod squad;

use bevy_egui::egui::{self, RichText, ScrollArea, Ui};
use ironwill_sim::{Command, Commander, Game, TeamId, Tweak, UnitView, Whose};

pub use self::blackboard::reading;
use super::why::Question;
use super::widgets::{bar_frame, dot, faint, heading, meter};
use crate::window::selection::Selection;
use crate::window::{Screen, theme};

/// What the panel remembers between frames.
#[derive(Default)]
pub struct Panel {
    shows_squad: bool,
    /// The team whose commander is shown in place of the units.
    commander: Option<TeamId>,
    scope: goal_set::Scope,
}

impl Panel {
    pub fn commander<'a>(&self, game: &'a Game) -> Option<&'a Commander> {
        game.commanders().iter().find(|commander| Some(commander.team) == self.commander)
    }
}

/// What the player has asked for in the panel. It is done once the panel has stopped reading the game.
enum Request {
    Command(Command),
    Tweak(Tweak),
    Select(Selection),
    Ask(Question),
}

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::right("mind").frame(bar_frame()).default_size(340.0).size_range(300.0..=560.0).show(ui, |ui| {
        commander::tabs(ui, screen);
        if let Some(commander) = screen.interface.mind.commander(screen.session.game()) {
            let asked = ScrollArea::vertical()
                .id_salt("commander")
                .auto_shrink(false)
                .show(ui, |ui| commander::show(ui, screen, commander));
            screen.interface.question = asked.inner.or(screen.interface.question.take());
            return;
        }
        roster::show(ui, screen);
        ui.separator();
        let game = screen.session.game();
        let Some(view) = screen.selection.focus(game) else {
            ui.label(faint("Select a unit, friend or enemy, to read its mind."));
            return;
        };
        header(ui, screen, &view);
        let panel = &mut screen.interface.mind;
        if let Some(squad) = view.squad() {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut panel.shows_squad, false, "Its own mind");
                ui.selectable_value(
                    &mut panel.shows_squad,
                    true,
                    RichText::new(format!("Squad: {}", squad.name)).color(theme::SQUAD),
                );
            });
        }
        let (shows_squad, mut scope) = (panel.shows_squad, panel.scope);
        let area = ScrollArea::vertical().id_salt("mind").auto_shrink(false);
        let shown = area.show(ui, |ui| match view.squad().filter(|_| shows_squad) {
            Some(squad) => squad::show(ui, screen, squad),
            None if view.is_alive() => own_mind(ui, screen, &view, &mut scope),
            None => {
                ui.label(faint(
                    screen.settings.keys.fill_in("It is dead. The timeline ({timeline}) goes back to when it was not."),
                ));
                None
            }
        });
        screen.interface.mind.scope = scope;
        match shown.inner {
            Some(Request::Command(command)) => screen.session.submit_now(command),
            Some(Request::Tweak(tweak)) => screen.session.tweak(tweak),
            Some(Request::Select(selection)) => screen.selection = selection,
            Some(Request::Ask(question)) => screen.interface.question = Some(question),
            None => {}
        }
    });
}

fn header(ui: &mut Ui, screen: &Screen, view: &UnitView) {
    let level = screen.session.game().level();
    ui.horizontal(|ui| {
        dot(ui, theme::team(level, view.unit.team));
        ui.add(egui::Label::new(RichText::new(&*view.unit.name).heading()).truncate());
        ui.label(faint(&level.rules.names.kinds[view.unit.kind]));
        meter(ui, 44.0, view.body.health, theme::health(view.body.health));
        ui.label(faint(format!("{:.0}%", view.body.health * 100.0)));
    });
}

fn own_mind(ui: &mut Ui, screen: &Screen, view: &UnitView, scope: &mut goal_set::Scope) -> Option<Request> {
    let rules = &screen.session.game().level().rules;
    match (view.board.order(), view.refusal()) {
        (Some(order), Some(why)) => drop(
            ui.label(RichText::new(format!("Refuses its order to {}: {why}.", order.kind.name())).color(theme::BAD)),
        ),
        (Some(order), None) => {
            drop(ui.label(format!("Order: {}{}", order.kind.name(), if order.forced { ", forced" } else { "" })))
        }
        (None, _) if !view.unit.ai => drop(ui.label(faint("It does only what it is ordered to."))),
        (None, _) => {}
    }
    let agency = view.board.agency();
    if let Some(agency) = agency {
        ui.label(RichText::new(format!("Played from outside by {}", agency.agent)).color(theme::SQUAD));
    }
    heading(ui, "Goal ranking");
    if agency.is_some_and(|agency| agency.thoughts.is_some() || agency.drive.is_some()) {
        ranking::show_published(ui, view.thoughts().map_or(&[], |thoughts| &thoughts.ranking));
        heading(ui, "Plan");
        let steps: Vec<_> = view.steps_left().map(|step| (step, None)).collect();
        plan::list(ui, view.goal(), &steps, 0, view.progress(), "The agent has published none.");
        return None;
    }
    let asked =
        ranking::show(ui, &rules.mind, view.mind, &view.mindset(), if agency.is_some() { "agent" } else { "squad" })
            .map(|goal| Request::Ask(Question { goal, whose: Whose::Units }));
    let ticked = ui
        .collapsing("Change its goals", |ui| goal_set::show(ui, screen.session.game(), view, scope))
        .body_returned
        .flatten();
    heading(ui, "Plan");
    plan::show(ui, &rules.mind, view.mind, view.progress());
    heading(ui, "Blackboard");
    blackboard::show(ui, screen.session.game(), view).map(Request::Command).or(asked).or(ticked)
}
