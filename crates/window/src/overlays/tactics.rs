//! A squad's plan as it happens: an arrow for each member that runs to a post, cones of covering
//! fire, and a banner.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use ironwill_engine::{Game, Squad, UnitView};
use ironwill_mind::GoalId;
use ironwill_rules::{Animation, Role};

use super::paths::draw_paths;
use crate::draw::Canvas;
use crate::frame::Draw;
use crate::layers::{AddLayer, Layer, Layers};
use crate::look::theme;
use crate::session::{Clock, Session};
use crate::view::{FogOfWar, UnitPositions, View};

const TACTICS: Layer = Layer {
    name: "Tactics",
    key: Key::O,
    about: "Each squad's plan, as it happens",
    starts_on: true,
};

/// More squads' plans would hide the battle.
const MAX_SQUADS: usize = 4;
/// Cells that a member must still have to run to get an arrow.
const MIN_ARROW_LENGTH: f32 = 2.0;
/// Cells to each side of its target that a cone of covering fire spreads.
const SPREAD: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(TACTICS);
    app.add_systems(
        PostUpdate,
        draw_tactics.before(draw_paths).in_set(Draw::Lines),
    );
}

/// The squads whose plans are drawn.
#[derive(SystemParam)]
pub(super) struct VisibleSquads<'w> {
    session: Res<'w, Session>,
    layers: Res<'w, Layers>,
    view: Res<'w, View>,
    unit_positions: Res<'w, UnitPositions>,
    fog: FogOfWar<'w>,
}

impl VisibleSquads<'_> {
    /// The squads on screen that have a role with a call-out.
    pub fn squads(&self) -> impl Iterator<Item = &Squad> {
        let game = self.session.game();
        let squads = if self.layers.shows(TACTICS) {
            game.squads()
        } else {
            &[]
        };
        squads
            .iter()
            .filter(move |squad| {
                has_call_out(game, squad) && self.is_revealed(squad) && self.is_in_view(squad)
            })
            .take(MAX_SQUADS)
    }

    /// The fog hides an enemy's plans.
    fn is_revealed(&self, squad: &Squad) -> bool {
        !self.fog.is_on()
            || self
                .session
                .game()
                .level()
                .are_allies(squad.team, ironwill_rules::TeamId::PLAYER)
    }

    fn is_in_view(&self, squad: &Squad) -> bool {
        let mut dots = squad
            .roles
            .iter()
            .filter_map(|assignment| self.unit_positions.get(assignment.unit));
        dots.any(|dot| self.view.shows(dot.at, 0.0))
    }
}

fn has_call_out(game: &Game, squad: &Squad) -> bool {
    roles(game, squad).iter().any(|role| role.says.is_some())
}

fn roles<'a>(game: &'a Game, squad: &Squad) -> &'a [Role<GoalId>] {
    squad.mind.step().map_or(&[], |step| {
        &game.level().rules_of(squad.team).tactic(step).roles
    })
}

/// A banner's text, such as "2 to pin, 2 to go left", and the member that is furthest north, over
/// which it goes.
pub(super) fn banner<'a>(game: &'a Game, squad: &Squad) -> Option<(String, UnitView<'a>)> {
    let phrases = (0..roles(game, squad).len()).filter_map(|role| describe_role(game, squad, role));
    let text = Vec::from_iter(phrases).join(", ");
    let members = squad
        .roles
        .iter()
        .filter_map(|assignment| game.unit(assignment.unit));
    let topmost = members.min_by(|a, b| a.body.at.y.total_cmp(&b.body.at.y))?;
    (!text.is_empty()).then_some((text, topmost))
}

/// The phrase for one role, such as "2 to pin". `None` if the role has no member or no call-out.
fn describe_role(game: &Game, squad: &Squad, role: usize) -> Option<String> {
    let assignments = squad
        .roles
        .iter()
        .filter(|assignment| assignment.role == role);
    let members: Vec<(UnitView, f32)> = assignments
        .filter_map(|assignment| {
            let unit = game.unit(assignment.unit)?;
            Some((unit, unit.body.at.distance(assignment.suggestion.place)))
        })
        .collect();
    // Left and right matter most for the member that has furthest to go.
    let (furthest, _) = members.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(format!(
        "{} to {}",
        members.len(),
        furthest.bark(roles(game, squad)[role].says.as_ref()?)
    ))
}

fn draw_tactics(
    mut canvas: ResMut<Canvas>,
    session: Res<Session>,
    clock: Res<Clock>,
    visible_squads: VisibleSquads,
) {
    let game = session.game();
    for squad in visible_squads.squads() {
        let colour = theme::lighter(theme::team(game.level(), squad.team), 0.45);
        for (assignment, unit) in squad
            .roles
            .iter()
            .filter_map(|assignment| Some((assignment, game.unit(assignment.unit)?)))
        {
            let at = clock.render_time(&session).position(&unit);
            let is_covering = unit.animation() == Some(Animation::CoveringFire);
            if let Some(target) = unit
                .aim()
                .filter(|_| is_covering)
                .map(|aim| aim.place.centre)
            {
                let side = (target - at).normalize_or_zero().perp() * SPREAD;
                let tip = target.move_towards(at, -0.5);
                canvas.fan(
                    [at, target + side, tip, target - side],
                    theme::ACCENT.gamma_multiply(0.16),
                );
            } else if unit.mind.goal() == Some(assignment.suggestion.goal)
                && at.distance(assignment.suggestion.place) > MIN_ARROW_LENGTH
            {
                canvas.arrow(
                    &Vec::from_iter([at].into_iter().chain(unit.path())),
                    0.24,
                    colour.gamma_multiply(0.6),
                );
            }
        }
    }
}
