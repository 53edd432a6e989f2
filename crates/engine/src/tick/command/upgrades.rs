//! Upgrades: buying one, and giving units its goals when it takes effect.

use bevy_ecs::prelude::*;
use ironwill_mind::Repertoire;
use ironwill_rules::{TeamId, UpgradeId, ticks};

use super::economy::pay;
use crate::state::{Blackboard, Brain, Dead, GameConfig, Teams, Unit, check_id};

pub(super) fn buy(world: &mut World, team: TeamId, id: UpgradeId) -> Result<(), String> {
    let level = GameConfig::level_of(world);
    check_id(&level.team_names, team).and(check_id(&level.rules.names.upgrades, id))?;
    if world.resource::<Teams>()[team]
        .ticks_until_upgrade(id)
        .is_some()
    {
        return Err("That upgrade has been bought already".to_owned());
    }
    let upgrade = level.rules_of(team).upgrade(id);
    pay(world, team, &upgrade.cost)?;
    world.resource_mut::<Teams>()[team]
        .upgrades
        .push((id, ticks(upgrade.seconds).max(1)));
    Ok(())
}

pub(super) fn any_is_under_way(world: &World) -> bool {
    let mut upgrades = world
        .resource::<Teams>()
        .iter()
        .flat_map(|(_, team)| &team.upgrades);
    upgrades.any(|&(_, wait)| wait > 0)
}

pub(super) fn apply_upgrades(
    config: Res<GameConfig>,
    mut teams: ResMut<Teams>,
    mut units: Query<(&Unit, &mut Blackboard, &mut Brain), Without<Dead>>,
) {
    for (team, state) in teams.iter_mut() {
        let rules = config.rules_of(team);
        for (upgrade, wait) in state.upgrades.iter_mut().filter(|(_, wait)| *wait > 0) {
            *wait -= 1;
            if *wait > 0 {
                continue;
            }
            for (unit, mut board, mut mind) in
                units.iter_mut().filter(|(unit, ..)| unit.team == team)
            {
                let mut goals = board.goals().clone();
                goals.extend(rules.upgrade(*upgrade).goals_for(unit.kind).iter().copied());
                let repertoire = Repertoire {
                    goals,
                    actions: mind.0.repertoire().actions.clone(),
                };
                board.set_repertoire(&mut mind.0, repertoire, unit.ai, rules);
            }
        }
    }
}
