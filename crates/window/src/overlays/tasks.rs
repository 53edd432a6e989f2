//! Tasks on the map: a ring at each, a line from its crew, and a label with which the player
//! cancels their own.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Button, RichText, vec2};
use ironwill_engine::{Command, Game, Task, TaskStage};
use ironwill_rules::TeamId;

use super::labels::show_labels;
use super::squads::{SQUADS, draw_squads};
use crate::draw::Canvas;
use crate::frame::{Draw, MapUi, Pass};
use crate::layers::Layers;
use crate::look::theme;
use crate::look::widgets::title;
use crate::session::{Session, Submit};
use crate::states::Screen;
use crate::view::View;

/// The radius of a task's ring, in cells.
const RING_RADIUS: f32 = 1.3;
/// The size of a label, in points.
const LABEL_SIZE: egui::Vec2 = vec2(168.0, 20.0);

pub(super) fn plugin(app: &mut App) {
    let is_playing = || in_state(Screen::Play);
    app.add_systems(
        PostUpdate,
        draw_tasks
            .run_if(is_playing())
            .after(draw_squads)
            .in_set(Draw::Lines),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        label_tasks
            .run_if(is_playing())
            .after(show_labels)
            .in_set(Pass::Labels),
    );
}

#[derive(SystemParam)]
struct VisibleTasks<'w> {
    session: Res<'w, Session>,
    layers: Res<'w, Layers>,
}

impl VisibleTasks<'_> {
    /// The player's tasks, or every team's while the Squads layer is on.
    fn tasks(&self) -> impl Iterator<Item = (TeamId, &Task)> {
        let teams = self
            .session
            .game()
            .teams()
            .iter()
            .filter(|(id, _)| *id == TeamId::PLAYER || self.layers.shows(SQUADS));
        teams.flat_map(|(id, team)| team.tasks().iter().map(move |task| (id, task)))
    }
}

fn draw_tasks(canvas: ResMut<Canvas>, visible: VisibleTasks) {
    let canvas = canvas.into_inner();
    let game = visible.session.game();
    for (team, task) in visible.tasks() {
        let colour = theme::lighter(theme::team(game.level(), team), 0.45);
        let at = task.at.centre();
        let next = task.destination().centre();
        canvas.ring(at, RING_RADIUS, canvas.points(2.5), colour);
        if next != at {
            canvas.polygon_outline(next, 4, 0.0, 0.8, canvas.points(2.0), colour);
            canvas.line(
                next,
                at.move_towards(next, RING_RADIUS),
                canvas.points(2.0),
                colour.gamma_multiply(0.7),
            );
        }
        if let Some(middle) =
            middle_of_crew(game, task).filter(|middle| middle.distance(next) > 3.0)
        {
            canvas.dashes(
                middle,
                next.move_towards(middle, RING_RADIUS),
                canvas.points(2.0),
                colour.gamma_multiply(0.7),
            );
        }
    }
}

fn middle_of_crew(game: &Game, task: &Task) -> Option<Vec2> {
    let places = Vec::from_iter(task.crew().filter_map(|id| Some(game.unit(id)?.body.at)));
    (!places.is_empty()).then(|| places.iter().sum::<Vec2>() / places.len() as f32)
}

fn label_tasks(
    mut ui: ResMut<MapUi>,
    visible: VisibleTasks,
    view: Res<View>,
    mut commands: Commands,
) {
    let level = visible.session.game().level();
    let mut occupied: Vec<egui::Rect> = Vec::new();
    for (team, task) in visible
        .tasks()
        .filter(|(_, task)| view.shows(task.at.centre(), 0.0))
    {
        let mut rect = Align2::CENTER_TOP.anchor_size(
            view.to_screen(task.at.centre() + Vec2::Y * (RING_RADIUS + 0.2)),
            LABEL_SIZE,
        );
        while occupied.iter().any(|other| other.intersects(rect)) {
            rect = rect.translate(vec2(0.0, LABEL_SIZE.y + 1.0));
        }
        occupied.push(rect);
        let state = match (task.crew().len(), task.stage) {
            (0, _) => "nobody to spare".to_owned(),
            (count, TaskStage::Gathering(..)) => format!("{count} gathering"),
            (count, _) => format!("{count} on it"),
        };
        let is_own = team == TeamId::PLAYER;
        let label = format!(
            "{}: {state}{}",
            title(&level.rules.names.tasks[task.kind]),
            if is_own { "  ×" } else { "" }
        );
        let text = RichText::new(label)
            .size(12.0)
            .color(theme::lighter(theme::team(level, team), 0.6));
        let button = Button::new(text).fill(theme::WELL.gamma_multiply(0.85));
        let layout = egui::Layout::top_down(egui::Align::Center);
        let response = ui
            .new_child(
                egui::UiBuilder::new()
                    .max_rect(rect)
                    .layout(layout)
                    .id_salt((team, task.id)),
            )
            .add(button);
        if is_own
            && response
                .on_hover_text("Click to call it off. The mind panel's Tasks tab has the bids.")
                .clicked()
        {
            commands.trigger(Submit(Command::CallOff {
                team,
                task: task.id,
            }));
        }
    }
}
