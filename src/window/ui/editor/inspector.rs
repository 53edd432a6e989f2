//! The fields of the selected thing, or of the level and its teams, and the level's warnings.

use bevy_egui::egui::{self, RichText, ScrollArea, TextEdit, Ui};
use ironwill_sim::{Level, Owner, Revision, TeamId, Thing, Tweak, UnitView};

use super::brush::Brush;
use super::{change, revise};
use crate::window::player::optional_goals;
use crate::window::ui::widgets::{bar_frame, draft_number, faint, heading, title};
use crate::window::{Screen, theme};

const MOST_WARNINGS: usize = 20;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    egui::Panel::right("inspector").frame(bar_frame()).resizable(false).exact_size(290.0).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            warnings(ui, screen);
            let revision = match screen.interface.editor.selected {
                Some(thing) => thing_fields(ui, screen, thing),
                None => level_fields(ui, screen.session.game()),
            };
            if let Some(revision) = revision {
                screen.interface.editor.selected.take_if(|_| matches!(revision, Revision::Remove(_)));
                revise(screen, &revision);
            }
        });
    });
}

fn warnings(ui: &mut Ui, screen: &mut Screen) {
    for warning in screen.draft.iter().flat_map(|draft| &draft.warnings).take(MOST_WARNINGS) {
        let label = egui::Label::new(RichText::new(format!("! {}", warning.text)).color(theme::ACCENT).size(12.0))
            .sense(egui::Sense::CLICK);
        if let Some(cell) = ui.add(label).clicked().then_some(warning.at).flatten() {
            screen.view.look_at(cell.centre());
        }
    }
}

/// Text to type. It returns the new text once, when the field is left.
fn text(ui: &mut Ui, name: &str, value: &str, lines: usize) -> Option<String> {
    let id = egui::Id::new(("field", name));
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    ui.label(faint(name));
    let field =
        if lines > 1 { TextEdit::multiline(&mut typed).desired_rows(lines) } else { TextEdit::singleline(&mut typed) };
    let response = ui.add(field.id(id).desired_width(f32::INFINITY));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != value).then_some(typed)
}

fn whole_number(ui: &mut Ui, name: impl std::hash::Hash + std::fmt::Debug, value: u32, least: u32) -> Option<u32> {
    draft_number(ui, name, value as f32, 0.05 + value as f32 / 200.0, least as f32..=1e6)
        .map(|number| number.round() as u32)
}

fn thing_fields(ui: &mut Ui, screen: &mut Screen, thing: Thing) -> Option<Revision> {
    let game = screen.session.game();
    let names = &game.level().rules.names;
    let (name, quantity) = match thing {
        Thing::Unit(id) => (
            &names.kinds[game.unit(id)?.unit.kind],
            Some(("Count", game.level().entry_of(game.name_of(thing)).len() as u32)),
        ),
        Thing::Deposit(id) => {
            (&names.resources[game.deposits().get(id)?.resource], Some(("Amount", game.deposits()[id].amount)))
        }
        Thing::Building(id) => (&names.buildings[game.buildings().get(id)?.kind], None),
        Thing::Pickup(id) => (&names.pickups[game.pickups().get(id)?.kind], None),
        _ => return None,
    };
    let mut revision = None;
    ui.heading(title(name));
    ui.horizontal(|ui| {
        if let Some((label, quantity)) = quantity {
            ui.label(faint(label));
            revision = whole_number(ui, label, quantity, 1).map(|quantity| Revision::Quantity(thing, quantity));
        }
        revision = ui
            .button("Take away")
            .on_hover_text("Delete")
            .clicked()
            .then_some(Revision::Remove(thing))
            .or(revision.take());
        screen.interface.editor.selected.take_if(|_| ui.button("Done").clicked());
    });
    let Some(view) = thing.unit().and_then(|id| game.unit(id)) else { return revision };
    revision = text(ui, "Squad", view.squad().map_or("", |squad| &squad.name), 1)
        .map(|name| Revision::Squad(view.unit.id, name))
        .or(revision);
    heading(ui, "Route");
    ui.horizontal(|ui| {
        let brush = &mut screen.interface.editor.brush;
        if ui
            .add(egui::Button::new("Draw").selected(*brush == Brush::Route))
            .on_hover_text("Click its points, and end with a right click")
            .clicked()
        {
            *brush = if *brush == Brush::Route { Brush::Select } else { Brush::Route };
        }
        revision =
            ui.button("Clear").clicked().then_some(Revision::Route(view.unit.id, Vec::new())).or(revision.take());
        ui.label(faint(match view.unit.route.len() {
            1 => "1 point, to guard".to_owned(),
            count => format!("{count} points"),
        }));
    });
    if let Some(tweak) = goals(ui, game.level(), &view) {
        change(screen, |level| level.tweaked(&tweak));
    }
    revision
}

fn goals(ui: &mut Ui, level: &Level, view: &UnitView) -> Option<Tweak> {
    let (rules, mut tweak) = (&level.rules.mind, None);
    heading(ui, "Goals");
    egui::Grid::new("goals").min_col_width(125.0).show(ui, |ui| {
        for (index, (goal, name)) in optional_goals(level).enumerate() {
            let mut on = view.board.goals().contains(goal);
            if ui.checkbox(&mut on, name).on_hover_text(&rules.goal(goal).about).changed() {
                tweak =
                    Some(Tweak::Goal { owner: Owner::Entry(view.unit.name.to_string()), goal: name.to_owned(), on });
            }
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
    tweak
}

fn level_fields(ui: &mut Ui, game: &ironwill_sim::Game) -> Option<Revision> {
    let level = game.level();
    let mut revisions = vec![
        text(ui, "Name", &level.name, 1).map(Revision::Name),
        text(ui, "Briefing", &level.about, 2).map(Revision::About),
        text(ui, "Win when all of", level.written("win").unwrap_or_default(), 2).map(Revision::Win),
        text(ui, "Lose when any of", level.written("lose").unwrap_or_default(), 2).map(Revision::Lose),
    ];
    ui.label(
        faint(r#"Such as [Stock("gold", 100), Survive(60), Built("house"), Eliminate("red"), Lost("base")]"#).small(),
    );
    ui.horizontal(|ui| {
        let (width, height) = (level.map.width(), level.map.height());
        ui.label(faint("Map size"));
        revisions.push(whole_number(ui, "width", width as u32, 1).map(|width| Revision::Resize(width as i32, height)));
        revisions
            .push(whole_number(ui, "height", height as u32, 1).map(|height| Revision::Resize(width, height as i32)));
    });
    heading(ui, "Teams");
    for (team, name) in level.team_names.iter() {
        let header =
            egui::CollapsingHeader::new(RichText::new(name).color(theme::lighter(theme::team(level, team), 0.3)));
        header.default_open(team == TeamId::PLAYER).show(ui, |ui| team_fields(ui, game, team, &mut revisions));
    }
    if let Some(name) = theme::team_names().find(|name| level.team_names.get(name).is_none()) {
        revisions.push(ui.button("Add a team").clicked().then(|| Revision::AddTeam(name.to_owned())));
    }
    revisions.into_iter().flatten().next()
}

fn team_fields(ui: &mut Ui, game: &ironwill_sim::Game, team: TeamId, revisions: &mut Vec<Option<Revision>>) {
    let (level, state) = (game.level(), &game.teams()[team]);
    let names = &level.rules.names;
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("Commander"));
        for (kind, name) in
            [(None, "none")].into_iter().chain(names.commanders.iter().map(|(kind, name)| (Some(kind), name)))
        {
            revisions.push(
                ui.selectable_label(level.commander_of(team) == kind, name)
                    .clicked()
                    .then_some(Revision::Commander(team, kind)),
            );
        }
    });
    if team != TeamId::PLAYER {
        let mut allied = !level.are_enemies(team, TeamId::PLAYER);
        revisions
            .push(ui.checkbox(&mut allied, "The player's ally").changed().then_some(Revision::Allied(team, allied)));
    }
    egui::Grid::new(("amounts", team)).show(ui, |ui| {
        ["", "stock", "wants"].into_iter().for_each(|name| _ = ui.label(faint(name)));
        ui.end_row();
        for (id, name) in names.resources.iter() {
            ui.label(name);
            revisions.push(
                whole_number(ui, (team, id, "stock"), state.stock(id), 0)
                    .map(|amount| Revision::Stock(team, id, amount)),
            );
            revisions.push(
                whole_number(ui, (team, id, "wants"), state.want(id).unwrap_or(0), 0)
                    .map(|amount| Revision::Want(team, id, amount)),
            );
            ui.end_row();
        }
    });
}
