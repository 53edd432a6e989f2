//! A summary of the player's units for the bars, recomputed only when the game changes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ironwill_engine::{Game, UnitView};
use ironwill_rules::{ResourceId, Tag, TeamId, Thing, UnitId};

use crate::frame::Pass;
use crate::player::{is_own, own_buildings};
use crate::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PlayerSummary>();
    let update = update_summary
        .run_if(resource_changed::<Session>)
        .after(Pass::Keys)
        .before(Pass::Top);
    app.add_systems(EguiPrimaryContextPass, update);
}

#[derive(Resource, Default)]
pub(super) struct PlayerSummary {
    /// Workers with nothing to do, lowest id first.
    pub idle: Vec<UnitId>,
    pub has_units: bool,
    pub has_builders: bool,
    pub has_fighters: bool,
    has_gatherers: bool,
    /// How many units the player has or is training, and the population limit.
    pub room: (u32, u32),
    fetching: BTreeMap<ResourceId, usize>,
}

impl PlayerSummary {
    /// How many units carry `resource`, or are on their way to it.
    pub(super) fn fetching(&self, resource: ResourceId) -> usize {
        self.fetching.get(&resource).copied().unwrap_or(0)
    }

    /// The resources that the player has, could spend, wants or could fetch.
    pub(super) fn resources_in_play<'a>(&self, game: &'a Game) -> Vec<(ResourceId, &'a str)> {
        let rules = game.level().rules_of(TeamId::PLAYER);
        let trained =
            || own_buildings(game).flat_map(|(_, building)| &rules.building(building.kind).trains);
        let is_spent = |id| {
            trained().any(|&kind| {
                rules
                    .kind(kind)
                    .cost
                    .iter()
                    .any(|&(resource, _)| resource == id)
            })
        };
        let is_in_play = |id| {
            game.teams()[TeamId::PLAYER].stock(id) > 0 || is_spent(id) || self.can_want(game, id)
        };
        game.level()
            .rules
            .names
            .resources
            .iter()
            .filter(|&(id, _)| is_in_play(id))
            .collect()
    }

    /// Whether the player wants `resource`, or could fetch it.
    pub(super) fn can_want(&self, game: &Game, resource: ResourceId) -> bool {
        let rules = game.level().rules_of(TeamId::PLAYER);
        let trains = own_buildings(game)
            .any(|(_, building)| !rules.building(building.kind).trains.is_empty());
        let can_gather = trains || self.has_builders || self.has_gatherers;
        game.teams()[TeamId::PLAYER].want(resource).is_some()
            || can_gather
                && game
                    .deposits()
                    .iter()
                    .any(|(_, deposit)| deposit.resource == resource)
    }
}

fn update_summary(session: Res<Session>, mut summary: ResMut<PlayerSummary>) {
    let game = session.game();
    let rules = game.level().rules_of(TeamId::PLAYER);
    let mut next = PlayerSummary {
        room: game.supply(TeamId::PLAYER),
        ..default()
    };
    for view in game.units().filter(is_own) {
        if view.kind.worker
            && view
                .mind
                .goal()
                .is_some_and(|goal| rules.tagged(Tag::Rests).contains(&goal))
        {
            next.idle.push(view.unit.id);
        }
        next.has_units = true;
        next.has_fighters |= !view.kind.worker;
        next.has_builders |= rules.any_tagged(view.board.goals(), Tag::Builds);
        next.has_gatherers |= rules.any_tagged(view.board.goals(), Tag::Gathers);
        if let Some(resource) = fetched_by(game, &view) {
            *next.fetching.entry(resource).or_default() += 1;
        }
    }
    if !next.has_gatherers && !next.has_builders {
        next.idle.clear();
    }
    *summary = next;
}

fn fetched_by(game: &Game, view: &UnitView) -> Option<ResourceId> {
    view.body
        .load
        .map(|(carried, _)| carried)
        .or_else(|| match view.aim()?.thing {
            Thing::Deposit(id) => Some(game.deposits()[id].resource),
            _ => None,
        })
}
