//! A trial of the changes that have been made in the debugger.

use std::sync::Arc;

use ironwill_sim::{Level, TeamId, Tweak};

use crate::change::playing_teams;
use crate::{Error, Figure, Matchup, Scenario, Setup, Trial};

impl Trial {
    /// `saved` with `tweaks` as A, against `saved` as it is. Where one side can have the tweaks alone and the level is
    /// a contest between its teams, they play each other. Otherwise the figure is the first team's time to win.
    pub fn of_tweaks(saved: Arc<Level>, tweaks: &[Tweak]) -> Result<Self, Error> {
        let setup = Setup::new(vec![Scenario::of(saved.clone())]);
        let is_a_match =
            setup.figure.is_none() && saved.waves.is_empty() && tweaks.iter().all(|tweak| of_any_team(tweak).is_some());
        // A level's solution takes the player's place, if it has one.
        let setup = Setup { solves: !is_a_match && saved.has_solution(), ..setup };
        let level = setup.levels(&[])?.remove(0);
        let tweaked = |tweaks: Vec<Tweak>| tweaks.iter().try_fold(level.clone(), |level, tweak| level.tweaked(tweak));
        let for_side = |first: bool| {
            let teams =
                playing_teams(&level).into_iter().filter(|&team| level.are_allies(team, TeamId::PLAYER) == first);
            let for_team = |team: TeamId| {
                let team = level.team_names[team].to_owned();
                tweaks
                    .iter()
                    .filter_map(of_any_team)
                    .map(move |tweak| Tweak::ForTeam { team: team.clone(), tweak: tweak.clone().into() })
            };
            tweaked(teams.flat_map(for_team).collect())
        };
        let levels =
            if is_a_match { [for_side(true)?, for_side(false)?] } else { [tweaked(tweaks.to_vec())?, level.clone()] };
        let [first, second] = levels;
        let table = Matchup::seated(
            &saved.name,
            [(first, true), (second, false)],
            setup.first_seed,
            crate::setup::USUAL_SECONDS,
        );
        Ok(Self { tables: vec![table], figure: (!is_a_match).then(|| Figure::new("time")), solves: setup.solves })
    }
}

/// The tweak itself, whichever team it was made for, if any one team can be given it.
fn of_any_team(tweak: &Tweak) -> Option<&Tweak> {
    match tweak {
        Tweak::Weight { .. } | Tweak::Curve { .. } | Tweak::Cost { .. } => Some(tweak),
        Tweak::ForTeam { tweak, .. } => of_any_team(tweak),
        _ => None,
    }
}
