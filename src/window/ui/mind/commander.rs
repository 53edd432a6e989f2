//! A commander's mind: its ranking, plan and blackboard.

use bevy_egui::egui::{RichText, Ui};
use ironwill_mind::Beliefs;
use ironwill_sim::{Commander, Whose};

use super::blackboard::{reading, row, table};
use super::{Question, plan, ranking};
use crate::window::ui::widgets::{faint, heading, title};
use crate::window::{Screen, theme};

pub fn tabs(ui: &mut Ui, screen: &mut Screen) {
    let (game, shown) = (screen.session.game(), &mut screen.interface.mind.commander);
    if game.commanders().is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(shown, None, "Units");
        for team in game.commanders().iter().map(|commander| commander.team) {
            let name = RichText::new(format!("{}'s commander", title(&game.level().team_names[team])));
            ui.selectable_value(shown, Some(team), name.color(theme::lighter(theme::team(game.level(), team), 0.4)));
        }
    });
}

pub fn show(ui: &mut Ui, screen: &Screen, commander: &Commander) -> Option<Question> {
    let rules = &screen.session.game().level().rules;
    ui.heading(title(&rules.names.commanders[commander.kind]));
    ui.label(faint(&rules.commander(commander.kind).about));
    heading(ui, "Commander's plan");
    plan::show(ui, &rules.command, &commander.mind, None);
    heading(ui, "Commander's ranking");
    let asked = ranking::show(ui, &rules.command, &commander.mind, &commander.board, "");
    heading(ui, "Commander's blackboard");
    table(ui, "commander", |ui| {
        row(ui, "post", commander.board.post().map_or("none".to_owned(), |post| post.to_string()));
        for measure in rules.command.reads(commander.mind.repertoire()).1.iter() {
            let name = &rules.command.vocabulary().measures[measure];
            row(ui, name, reading(name, commander.board.measure(measure)));
        }
    });
    asked.map(|goal| Question { goal, whose: Whose::Commanders })
}
