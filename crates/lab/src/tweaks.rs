//! A trial of the changes that have been made in the debugger.

use std::sync::Arc;

use ironwill_level::{Level, Tweak};
use ironwill_rules::TeamId;

use crate::change::playing_teams;
use crate::{Error, Figure, Matchup, Scenario, Setup, Trial};

impl Trial {
    /// A trial of `saved` with `tweaks` as A, against `saved` unchanged. If one side can have the
    /// tweaks alone and the level is a contest between its teams, A and B play each other.
    /// Otherwise the figure is the first team's time to win.
    pub fn of_tweaks(saved: Arc<Level>, tweaks: &[Tweak]) -> Result<Self, Error> {
        let setup = Setup::new(vec![Scenario::of(saved.clone())]);
        let is_for_a_rival = |tweak: &Tweak| match tweak {
            Tweak::ForTeam { team, .. } => saved
                .team_names
                .get(team)
                .is_some_and(|team| !saved.are_allies(team, TeamId::PLAYER)),
            _ => false,
        };
        let is_contest = setup.figure.is_none()
            && !tweaks.iter().any(is_for_a_rival)
            && saved.waves.is_empty()
            && tweaks.iter().all(|tweak| without_team(tweak).is_some());
        // A level's solution takes the player's place, if it has one.
        let setup = Setup {
            solves: !is_contest && saved.has_solution(),
            ..setup
        };
        let level = setup.levels(&[])?.remove(0);
        let (first, second) = if is_contest {
            let (allies, others): (Vec<TeamId>, Vec<TeamId>) = playing_teams(&level)
                .into_iter()
                .partition(|&team| level.are_allies(team, TeamId::PLAYER));
            (
                tweaked_for(&level, &allies, tweaks)?,
                tweaked_for(&level, &others, tweaks)?,
            )
        } else {
            (
                tweaks
                    .iter()
                    .try_fold(level.clone(), |level, tweak| level.tweaked(tweak))?,
                level,
            )
        };
        let matchup = Matchup::from_levels(
            &saved.name,
            [(first, true), (second, false)],
            setup.first_seed,
            crate::setup::DEFAULT_SECONDS,
        );
        Ok(Self {
            matchups: vec![matchup],
            figure: (!is_contest).then(|| Figure::new("time")),
            solves: setup.solves,
        })
    }

    /// As [`Trial::of_tweaks`], for a level that has been `changed` in any way, such as by typing.
    pub fn of_changed(saved: Arc<Level>, changed: Arc<Level>) -> Result<Self, Error> {
        if let Some(tweak) = changed.as_tweak_of(&saved) {
            return Self::of_tweaks(saved, &[tweak]);
        }
        let setup_of = |level: &Arc<Level>| Setup {
            solves: saved.has_solution() && changed.has_solution(),
            ..Setup::new(vec![Scenario::of(level.clone())])
        };
        let setup = setup_of(&saved);
        let levels = [
            (setup_of(&changed).levels(&[])?.remove(0), true),
            (setup.levels(&[])?.remove(0), false),
        ];
        let seconds = crate::setup::DEFAULT_SECONDS;
        Ok(Self {
            matchups: vec![Matchup::from_levels(
                &saved.name,
                levels,
                setup.first_seed,
                seconds,
            )],
            figure: Some(Figure::new("time")),
            solves: setup.solves,
        })
    }
}

/// Returns `level` with `tweaks` applied to each of `teams` alone.
fn tweaked_for(level: &Level, teams: &[TeamId], tweaks: &[Tweak]) -> Result<Level, Error> {
    let mut tweaked = level.clone();
    for &team in teams {
        for tweak in tweaks.iter().filter_map(without_team) {
            let team = level.team_names[team].to_owned();
            tweaked = tweaked.tweaked(&Tweak::ForTeam {
                team,
                tweak: tweak.clone().into(),
            })?;
        }
    }
    Ok(tweaked)
}

/// The tweak without the team that it was made for. `None` if it cannot be given to a single team.
fn without_team(tweak: &Tweak) -> Option<&Tweak> {
    match tweak {
        Tweak::Weight { .. } | Tweak::Curve { .. } | Tweak::Cost { .. } | Tweak::Rules(_) => {
            Some(tweak)
        }
        Tweak::ForTeam { tweak, .. } => without_team(tweak),
        _ => None,
    }
}
