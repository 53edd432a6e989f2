//! The units that a client controls, and the rules for claiming them.

use std::collections::BTreeSet;

use ironwill_engine::{Game, UnitView};
use ironwill_mind::did_you_mean;
use ironwill_rules::{TeamId, UnitId};

use super::protocol::{ProtocolError, UnitNames};

#[derive(Clone, Debug)]
pub struct Claim {
    pub team: TeamId,
    /// Whether the claim covers the whole team: its stock, its buildings, and each unit that it
    /// gains.
    pub is_whole_team: bool,
    /// Dead units stay in this set, since a reset brings them back.
    pub units: BTreeSet<UnitId>,
    /// Units that have changed to another team. They are the client's again if they come back.
    pub lost: BTreeSet<UnitId>,
}

/// Which of a team's units a client asks for. An empty filter asks for the whole team.
pub struct ClaimFilter {
    pub units: UnitNames,
    pub squad: Option<String>,
    pub count: Option<usize>,
    pub kind: Option<String>,
}

impl Claim {
    /// `others` are the claims of other clients.
    pub fn new<'a>(
        game: &Game,
        team: TeamId,
        filter: &ClaimFilter,
        others: impl Iterator<Item = &'a Self>,
    ) -> Result<Self, ProtocolError> {
        let others: Vec<&Self> = others.filter(|other| other.team == team).collect();
        let is_whole_team = filter.units.is_none()
            && filter.squad.is_none()
            && filter.count.is_none()
            && filter.kind.is_none();
        if others.iter().any(|other| other.is_whole_team) || is_whole_team && !others.is_empty() {
            return Err(ProtocolError::new(
                "taken",
                "another client has this team, or some of it",
            ));
        }
        let is_free = |view: &UnitView| {
            others.iter().all(|other| {
                !other.units.contains(&view.unit.id) && !other.lost.contains(&view.unit.id)
            })
        };
        let mut views: Vec<UnitView> = game
            .units()
            .filter(|view| view.is_alive() && view.unit.team == team)
            .collect();
        if let Some(kind) = &filter.kind {
            let kind = game.level().rules.names.kinds.find(kind)?;
            views.retain(|view| view.unit.kind == kind);
        }
        if let Some(squad) = &filter.squad {
            views.retain(|view| {
                view.squad()
                    .is_some_and(|own| own.name.to_lowercase() == squad.to_lowercase())
            });
        }
        if let Some(names) = &filter.units {
            let unknown = |name: &String| {
                ProtocolError::invalid(format!("that team has no living unit {name:?}"))
            };
            views = names
                .iter()
                .map(|name| find_by_name(&views, name).ok_or_else(|| unknown(name)))
                .collect::<Result<_, _>>()?;
        }
        if let Some(count) = filter.count {
            views = views.into_iter().filter(is_free).take(count).collect();
        }
        match views.iter().find(|view| !is_free(view)) {
            Some(view) => Err(ProtocolError::new(
                "taken",
                format!("another client has {:?}", view.unit.name),
            )),
            None if views.is_empty() && !is_whole_team => {
                Err(ProtocolError::invalid("that team has no such unit free"))
            }
            None => Ok(Self {
                team,
                is_whole_team,
                units: views.iter().map(|view| view.unit.id).collect(),
                lost: BTreeSet::new(),
            }),
        }
    }

    /// Updates the claim with the units that have joined or left the team, and returns those that
    /// have left.
    pub fn update(&mut self, game: &Game) -> Vec<UnitId> {
        let is_away = |id: &UnitId| {
            game.unit(*id)
                .is_some_and(|view| view.unit.team != self.team)
        };
        let gone = Vec::from_iter(self.units.extract_if(.., is_away));
        self.units
            .extend(self.lost.extract_if(.., |id| !is_away(id)));
        self.lost.extend(&gone);
        if self.is_whole_team {
            self.units.extend(
                game.units()
                    .filter(|view| view.unit.team == self.team)
                    .map(|view| view.unit.id),
            );
        }
        gone
    }

    pub fn living<'a>(&self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.units
            .iter()
            .filter_map(|&id| game.unit(id))
            .filter(UnitView::is_alive)
    }

    /// The claimed units with these names. Another client's unit gives the same error as an unknown
    /// name, so that the error reveals nothing.
    pub fn find<'a>(
        &self,
        game: &'a Game,
        names: &UnitNames,
    ) -> Result<Vec<UnitView<'a>>, ProtocolError> {
        let own: Vec<UnitView> = self.living(game).collect();
        let Some(names) = names else { return Ok(own) };
        let by_name: std::collections::BTreeMap<String, UnitView> = own
            .iter()
            .map(|view| (view.unit.name.to_lowercase(), *view))
            .collect();
        let mut views = names
            .iter()
            .map(|name| {
                by_name
                    .get(&name.to_lowercase())
                    .copied()
                    .ok_or_else(|| not_yours(name, &own))
            })
            .collect::<Result<Vec<_>, _>>()?;
        views.sort_by_key(|view| view.unit.id);
        views.dedup_by_key(|view| view.unit.id);
        Ok(views)
    }
}

fn not_yours(name: &str, own: &[UnitView]) -> ProtocolError {
    let fix = if own.is_empty() {
        "it has none".to_owned()
    } else {
        did_you_mean(name, own.iter().map(|view| &*view.unit.name))
    };
    ProtocolError::new(
        "not_yours",
        format!("this client has no living unit {name:?}; {fix}"),
    )
}

fn find_by_name<'a>(views: &[UnitView<'a>], name: &str) -> Option<UnitView<'a>> {
    let name = name.to_lowercase();
    views
        .iter()
        .find(|view| view.unit.name.to_lowercase() == name)
        .copied()
}
