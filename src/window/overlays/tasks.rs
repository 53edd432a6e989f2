//! Tasks on the map: a ring at each, lines from its crew, and a label by which the player calls its own off.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Button, RichText, vec2};
use ironwill_sim::{Command, Game, Task, TaskStage, TeamId};

use super::labels::show_labels;
use super::squads::{SQUADS, draw_squads};
use crate::window::draw::Canvas;
use crate::window::frame::{Draw, MapUi, Pass};
use crate::window::layers::Layers;
use crate::window::look::theme;
use crate::window::look::widgets::title;
use crate::window::session::{Session, Submit};
use crate::window::states::Screen;
use crate::window::view::View;

/// Cells.
const RING: f32 = 1.3;
/// Points, for each label.
const LABEL: egui::Vec2 = vec2(168.0, 20.0);

pub(super) fn plugin(app: &mut App) {
    let is_playing = || in_state(Screen::Play);
    app.add_systems(PostUpdate, draw_tasks.run_if(is_playing()).after(draw_squads).in_set(Draw::Lines));
    app.add_systems(EguiPrimaryContextPass, label_tasks.run_if(is_playing()).after(show_labels).in_set(Pass::Labels));
}

#[derive(SystemParam)]
struct Shown<'w> {
    session: Res<'w, Session>,
    layers: Res<'w, Layers>,
}

impl Shown<'_> {
    /// The player's, and with the layer of squads everybody's.
    fn tasks(&self) -> impl Iterator<Item = (TeamId, &Task)> {
        let teams =
            self.session.game().teams().iter().filter(|(id, _)| *id == TeamId::PLAYER || self.layers.shows(SQUADS));
        teams.flat_map(|(id, team)| team.tasks().iter().map(move |task| (id, task)))
    }
}

fn draw_tasks(canvas: ResMut<Canvas>, shown: Shown) {
    let canvas = canvas.into_inner();
    let game = shown.session.game();
    for (team, task) in shown.tasks() {
        let colour = theme::lighter(theme::team(game.level(), team), 0.45);
        let at = task.at.centre();
        let next = task.bound_for().centre();
        canvas.ring(at, RING, canvas.points(2.5), colour);
        if next != at {
            canvas.frame(next, 4, 0.0, 0.8, canvas.points(2.0), colour);
            canvas.line(next, at.move_towards(next, RING), canvas.points(2.0), colour.gamma_multiply(0.7));
        }
        if let Some(middle) = middle_of_crew(game, task).filter(|middle| middle.distance(next) > 3.0) {
            canvas.dashes(middle, next.move_towards(middle, RING), canvas.points(2.0), colour.gamma_multiply(0.7));
        }
    }
}

fn middle_of_crew(game: &Game, task: &Task) -> Option<Vec2> {
    let places = Vec::from_iter(task.crew().filter_map(|id| Some(game.unit(id)?.body.at)));
    (!places.is_empty()).then(|| places.iter().sum::<Vec2>() / places.len() as f32)
}

fn label_tasks(mut ui: ResMut<MapUi>, shown: Shown, view: Res<View>, mut commands: Commands) {
    let level = shown.session.game().level();
    let mut taken: Vec<egui::Rect> = Vec::new();
    for (team, task) in shown.tasks().filter(|(_, task)| view.shows(task.at.centre(), 0.0)) {
        let mut rect = Align2::CENTER_TOP.anchor_size(view.to_screen(task.at.centre() + Vec2::Y * (RING + 0.2)), LABEL);
        while taken.iter().any(|other| other.intersects(rect)) {
            rect = rect.translate(vec2(0.0, LABEL.y + 1.0));
        }
        taken.push(rect);
        let state = match (task.crew().len(), task.stage) {
            (0, _) => "nobody to spare".to_owned(),
            (count, TaskStage::Gathering(..)) => format!("{count} gathering"),
            (count, _) => format!("{count} on it"),
        };
        let is_own = team == TeamId::PLAYER;
        let words =
            format!("{}: {state}{}", title(&level.rules.names.tasks[task.kind]), if is_own { "  ×" } else { "" });
        let text = RichText::new(words).size(12.0).color(theme::lighter(theme::team(level, team), 0.6));
        let button = Button::new(text).fill(theme::WELL.gamma_multiply(0.85));
        let layout = egui::Layout::top_down(egui::Align::Center);
        let response =
            ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout).id_salt((team, task.id))).add(button);
        if is_own && response.on_hover_text("Click to call it off. The mind panel's Tasks tab has the bids.").clicked()
        {
            commands.trigger(Submit(Command::CallOff { team, task: task.id }));
        }
    }
}
