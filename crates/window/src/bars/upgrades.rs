//! The menu of upgrades.

use bevy::prelude::Commands;
use bevy_egui::egui::{Button, RichText, Ui};
use ironwill_engine::{Command, Game};
use ironwill_rules::{TICKS_PER_SECOND, TeamId, UpgradeId};

use super::production::describe_cost;
use crate::look::theme;
use crate::look::widgets::{faint, meter, title};
use crate::session::Submit;

const WIDTH: f32 = 340.0;

pub(super) fn exist(game: &Game) -> bool {
    game.level().rules.names.upgrades.iter().next().is_some()
}

/// The menu's button is highlighted while an upgrade can be bought.
pub(super) fn menu(ui: &mut Ui, game: &Game, commands: &mut Commands) {
    let rules = game.level().rules_of(TeamId::PLAYER);
    let team = &game.teams()[TeamId::PLAYER];
    let all = || rules.names.upgrades.iter().map(|(id, _)| id);
    let available = all()
        .filter(|&id| {
            team.ticks_until_upgrade(id).is_none() && team.can_afford(&rules.upgrade(id).cost)
        })
        .count();
    let name = match available {
        0 => RichText::new("Upgrades"),
        count => RichText::new(format!("Upgrades ({count})")).color(theme::ACCENT),
    };
    ui.menu_button(name, |ui| {
        ui.set_width(WIDTH);
        all().for_each(|id| entry(ui, game, id, commands));
    });
}

fn entry(ui: &mut Ui, game: &Game, id: UpgradeId, commands: &mut Commands) {
    let level = game.level();
    let upgrade = level.rules_of(TeamId::PLAYER).upgrade(id);
    let team = &game.teams()[TeamId::PLAYER];
    ui.horizontal(|ui| {
        ui.label(RichText::new(title(&level.rules.names.upgrades[id])).size(15.0));
        match team.ticks_until_upgrade(id) {
            None => {
                let cost =
                    Some(describe_cost(level, &upgrade.cost)).filter(|cost| !cost.is_empty());
                let buy = Button::new(format!("Buy for {}", cost.as_deref().unwrap_or("nothing")))
                    .fill(theme::SELECTED);
                let response = ui.add_enabled(team.can_afford(&upgrade.cost), buy);
                if response
                    .on_disabled_hover_text("You cannot pay for it yet.")
                    .clicked()
                {
                    commands.trigger(Submit(Command::Upgrade {
                        team: TeamId::PLAYER,
                        upgrade: id,
                    }));
                }
            }
            Some(0) => drop(ui.label(RichText::new("Learnt").color(theme::ACCENT))),
            Some(ticks) => {
                let left = ticks as f32 / TICKS_PER_SECOND as f32 / upgrade.seconds.max(0.1);
                meter(ui, 80.0, 1.0 - left, theme::ACCENT);
            }
        }
    });
    ui.label(faint(&upgrade.about).size(12.5));
    ui.add_space(5.0);
}
