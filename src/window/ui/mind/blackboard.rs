//! What a unit knows: its targets, and the measures and facts that its rules read.

use bevy_egui::egui::{self, RichText, Ui};
use ironwill_mind::Beliefs;
use ironwill_sim::{Command, Game, Thing, UnitView};

use crate::window::theme;
use crate::window::ui::widgets::{faint, number};

pub fn show(ui: &mut Ui, game: &Game, view: &UnitView, _commands: &mut Vec<Command>) {
    let (level, mindset) = (game.level(), view.mindset());
    let (rules, names) = (&level.rules.mind, &level.rules.names);
    let (facts, measures, _) = rules.reads(view.mind.repertoire());
    table(ui, "targets", |ui| {
        if let Some((resource, amount)) = view.body.load {
            row(ui, "carrying", format!("{amount} {}", &names.resources[resource]));
        }
        if let Some(gun) = view.arms.gun() {
            let spare = gun.spare.map(|spare| format!(", {spare} clips")).unwrap_or_default();
            row(ui, "holding", format!("{}: {} rounds{spare}", &names.weapons[gun.weapon], gun.rounds));
        }
        for (target, aim) in view.board.aims() {
            let age = Some(game.tick().since(aim.seen))
                .filter(|&age| age >= 1.0)
                .map(|age| format!(", {age:.0} s ago"))
                .unwrap_or_default();
            row(
                ui,
                &rules.vocabulary().targets[target],
                format!("{}, {:.0} away{age}", name_of(game, aim.thing), aim.place.distance(view.body.at)),
            );
        }
    });
    egui::CollapsingHeader::new("Measures").default_open(true).show(ui, |ui| {
        table(ui, "measures", |ui| {
            for measure in measures.iter() {
                let name = &rules.vocabulary().measures[measure];
                row(ui, name, reading(name, mindset.measure(measure)));
            }
        });
    });
    ui.collapsing("Facts", |ui| {
        table(ui, "facts", |ui| {
            for (fact, value) in facts.iter().filter_map(|fact| Some((fact, rules.read_fact(fact, &mindset)?))) {
                let colour = if value == "true" { theme::GOOD } else { theme::TEXT };
                row(ui, &rules.facts()[fact], RichText::new(value).color(colour));
            }
        });
    });
}

pub fn table(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        egui::Grid::new(name)
            .num_columns(2)
            .min_col_width(if name == "targets" { 84.0 } else { 140.0 })
            .spacing([6.0, 1.0])
            .show(ui, rows);
    });
}

pub fn row(ui: &mut Ui, name: &str, value: impl Into<RichText>) {
    ui.label(faint(name));
    ui.label(value.into());
    ui.end_row();
}

/// The distance to what is not known, and the time since what has not happened, are 1000 to the rules.
pub fn reading(measure: &str, value: f32) -> String {
    let open_ended = measure.ends_with("distance") || measure.ends_with("age") || measure.starts_with("since");
    if open_ended && value == 1000.0 { "none".to_owned() } else { number(value) }
}

fn name_of(game: &Game, thing: Thing) -> String {
    let names = &game.level().rules.names;
    match thing {
        Thing::Unit(id) => game.unit(id).map(|view| view.unit.name.to_string()).unwrap_or_default(),
        Thing::Building(id) => names.buildings[game.buildings()[id].kind].to_owned(),
        Thing::Deposit(id) => format!("{} {}", &names.resources[game.deposits()[id].resource], game.deposits()[id].at),
        Thing::Pickup(id) => game.pickups()[id].at.to_string(),
        Thing::Ground(cell) => cell.to_string(),
    }
}
