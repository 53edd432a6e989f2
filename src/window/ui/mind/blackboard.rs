//! What a unit knows: its targets, and the measures and facts that its rules read.

use bevy_egui::egui::{self, RichText, Ui};
use ironwill_mind::Beliefs;
use ironwill_sim::{Command, Game, MeasureId, Thing, UnitView};

use crate::window::theme;
use crate::window::ui::widgets::{draft_number, faint, number};

/// Returns a command if a belief has been overridden, or let go.
pub fn show(ui: &mut Ui, game: &Game, view: &UnitView) -> Option<Command> {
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
    let scores =
        |measure: &MeasureId| view.mind.repertoire().goals.iter().any(|goal| rules.goal(goal).is_scored_by(*measure));
    let (scoring, others): (Vec<_>, Vec<_>) =
        measures.iter().partition(|measure| scores(measure) || view.board.overridden(*measure).is_some());
    let mut command = None;
    for (title, measures, open) in
        [("Measures that score its goals", scoring, true), ("Measures that its plans read", others, false)]
    {
        egui::CollapsingHeader::new(title).default_open(open).show(ui, |ui| {
            table(ui, title, |ui| {
                for measure in measures {
                    let name = &rules.vocabulary().measures[measure];
                    let changed = belief(ui, name, mindset.measure(measure), view.board.overridden(measure).is_some());
                    command =
                        changed.map(|value| Command::Believe { unit: view.unit.id, measure, value }).or(command.take());
                }
            });
        });
    }
    ui.collapsing("Facts", |ui| {
        table(ui, "facts", |ui| {
            for (fact, value) in facts.iter().filter_map(|fact| Some((fact, rules.read_fact(fact, &mindset)?))) {
                let colour = if value == "true" { theme::GOOD } else { theme::TEXT };
                row(ui, &rules.facts()[fact], RichText::new(value).color(colour));
            }
        });
    });
    command
}

/// A row for a measure. A click overrides it; it can then be dragged, or given back to the senses.
fn belief(ui: &mut Ui, name: &str, value: f32, overridden: bool) -> Option<Option<f32>> {
    let label = ui.add(
        egui::Label::new(if overridden { RichText::new(name).color(theme::ACCENT) } else { faint(name) })
            .sense(egui::Sense::CLICK),
    );
    let mut change = label
        .on_hover_text("Click to override this belief, and again to let it go")
        .clicked()
        .then_some((!overridden).then_some(value));
    if overridden {
        change = draft_number(ui, name, value, 0.01 * value.abs().clamp(1.0, 10.0), -1e6..=1e6).map(Some).or(change);
    } else {
        ui.label(reading(name, value));
    }
    ui.end_row();
    change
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
/// Caution can make a distance feel a third less.
pub fn reading(measure: &str, value: f32) -> String {
    let open_ended = measure.ends_with("distance")
        || measure.ends_with("age")
        || measure.ends_with("from_post")
        || measure.starts_with("since");
    if open_ended && value >= 1000.0 / 1.5 { "none".to_owned() } else { number(value) }
}

fn name_of(game: &Game, thing: Thing) -> String {
    let names = &game.level().rules.names;
    match thing {
        Thing::Unit(_) | Thing::Building(_) => game.name_of(thing).to_owned(),
        Thing::Deposit(id) => format!("{} {}", &names.resources[game.deposits()[id].resource], game.deposits()[id].at),
        Thing::Pickup(id) => game.pickups()[id].at.to_string(),
        Thing::Ground(cell) => cell.to_string(),
        _ => String::new(),
    }
}
