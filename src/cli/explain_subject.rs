//! Whom `ironwill explain` is asked about.

use ironwill_engine::Game;
use ironwill_mind::did_you_mean;
use ironwill_rules::{BuildingId, Holder, MindKind};
use serde::Serialize;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(super) struct SubjectFlags {
    /// The unit's name, or a building's name or kind
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// The squad's name, or that of one of its members
    #[arg(long, value_name = "NAME")]
    squad: Option<String>,
    /// The team whose commander or tasks to ask about
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
}

/// A name under the JSON key that says what it names.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Unit(String),
    Squad(String),
    Team(String),
    Building(String),
}

impl Subject {
    pub fn of(game: &Game, holder: Holder) -> Self {
        let name = game.name_of_holder(holder);
        match MindKind::of(holder) {
            MindKind::Unit => Self::Unit(name),
            MindKind::Squad => Self::Squad(name),
            MindKind::Commander => Self::Team(name),
            MindKind::Building => Self::Building(name),
        }
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Unit(name) | Self::Squad(name) | Self::Team(name) | Self::Building(name)) = self;
        formatter.write_str(name)
    }
}

impl SubjectFlags {
    pub fn find(&self, game: &Game) -> Result<Holder, String> {
        if let Some(name) = &self.team {
            return game
                .level()
                .team_names
                .find(name)
                .map(Holder::Team)
                .map_err(|mistake| mistake.to_string());
        }
        match &self.squad {
            Some(name) => squad(game, name),
            None => unit_or_building(game, self.unit.as_deref().unwrap_or_default()),
        }
    }
}

fn squad_named(game: &Game, name: &str) -> Option<Holder> {
    let mut squads = game.squads().iter();
    squads
        .find(|squad| squad.name.to_lowercase() == name.to_lowercase())
        .map(|squad| Holder::Squad(squad.id))
}

fn squad(game: &Game, name: &str) -> Result<Holder, String> {
    let of_member = || Some(Holder::Squad(game.unit_named(name)?.squad()?.id));
    squad_named(game, name).or_else(of_member).ok_or_else(|| {
        let fix = match game.squads() {
            [] => "there is none then, so ask about another time".to_owned(),
            squads => did_you_mean(name, squads.iter().map(|squad| &*squad.name)),
        };
        format!(
            "there is no squad {name:?} at {:.1} s; {fix}",
            game.tick().seconds()
        )
    })
}

fn unit_or_building(game: &Game, name: &str) -> Result<Holder, String> {
    let seconds = game.tick().seconds();
    let gone = |state| format!("{name:?} is {state} at {seconds:.1} s; ask about an earlier time");
    match (game.unit_named(name), building(game, name)) {
        (Some(view), _) => view
            .is_alive()
            .then(|| view.unit.id.into())
            .ok_or_else(|| gone("dead")),
        (_, Some(id)) => game.buildings()[id]
            .stands()
            .then(|| id.into())
            .ok_or_else(|| gone("destroyed")),
        _ if squad_named(game, name).is_some() => {
            Err(format!("{name:?} is a squad; ask with --squad"))
        }
        _ if game.level().team_names.get(name).is_some() => {
            Err(format!("{name:?} is a team; ask with --team"))
        }
        _ => {
            let fix = did_you_mean(name, game.units().map(|view| &*view.unit.name));
            Err(format!(
                "there is no unit {name:?} at {seconds:.1} s; {fix}"
            ))
        }
    }
}

/// The building that the level gives this name, or else the first standing one of this kind.
fn building(game: &Game, name: &str) -> Option<BuildingId> {
    let kind = game.level().rules.names.buildings.get(name);
    let mut standing = game
        .buildings()
        .iter()
        .filter(|(_, building)| building.stands());
    game.level().building_named(name).or_else(|| {
        Some(
            standing
                .find(|(_, building)| Some(building.kind) == kind)?
                .0,
        )
    })
}
