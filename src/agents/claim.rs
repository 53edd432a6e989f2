//! What a client holds, and who may take what.

use std::collections::BTreeSet;

use ironwill_mind::did_you_mean;
use ironwill_sim::{Game, TeamId, UnitId, UnitView};

use super::protocol::{Refusal, Units};

#[derive(Clone, Debug)]
pub struct Claim {
    pub team: TeamId,
    /// Whether it is the whole team: its stock, its buildings, and each unit that it gets.
    pub whole: bool,
    /// The dead stay in it, since a reset brings them back.
    pub units: BTreeSet<UnitId>,
    /// Those that have gone over to another team. They are the client's again if they come back.
    pub lost: BTreeSet<UnitId>,
}

/// Which of a team's units are asked for. With nothing given, it is the whole team.
pub struct Wish {
    pub units: Units,
    pub squad: Option<String>,
    pub count: Option<usize>,
    pub kind: Option<String>,
}

impl Claim {
    /// `others` are the claims of other clients.
    pub fn new<'a>(
        game: &Game,
        team: TeamId,
        wish: &Wish,
        others: impl Iterator<Item = &'a Self>,
    ) -> Result<Self, Refusal> {
        let others: Vec<&Self> = others.filter(|other| other.team == team).collect();
        let whole = wish.units.is_none() && wish.squad.is_none() && wish.count.is_none() && wish.kind.is_none();
        if others.iter().any(|other| other.whole) || whole && !others.is_empty() {
            return Err(Refusal::new("taken", "another client has this team, or some of it"));
        }
        let is_free = |view: &UnitView| {
            others.iter().all(|other| !other.units.contains(&view.unit.id) && !other.lost.contains(&view.unit.id))
        };
        let mut views: Vec<UnitView> = game.units().filter(|view| view.is_alive() && view.unit.team == team).collect();
        if let Some(kind) = &wish.kind {
            let kind = game.level().rules.names.kinds.find(kind)?;
            views.retain(|view| view.unit.kind == kind);
        }
        if let Some(squad) = &wish.squad {
            views.retain(|view| view.squad().is_some_and(|own| own.name.to_lowercase() == squad.to_lowercase()));
        }
        if let Some(names) = &wish.units {
            let unknown = |name: &String| Refusal::invalid(format!("that team has no living unit {name:?}"));
            views =
                names.iter().map(|name| named(&views, name).ok_or_else(|| unknown(name))).collect::<Result<_, _>>()?;
        }
        if let Some(count) = wish.count {
            views = views.into_iter().filter(is_free).take(count).collect();
        }
        match views.iter().find(|view| !is_free(view)) {
            Some(view) => Err(Refusal::new("taken", format!("another client has {:?}", view.unit.name))),
            None if views.is_empty() && !whole => Err(Refusal::invalid("that team has no such unit free")),
            None => {
                Ok(Self { team, whole, units: views.iter().map(|view| view.unit.id).collect(), lost: BTreeSet::new() })
            }
        }
    }

    /// Catches up with the units that have joined its team or left it, and returns those that have left.
    pub fn follow(&mut self, game: &Game) -> Vec<UnitId> {
        let is_away = |id: &UnitId| game.unit(*id).is_some_and(|view| view.unit.team != self.team);
        let gone = Vec::from_iter(self.units.extract_if(.., is_away));
        self.units.extend(self.lost.extract_if(.., |id| !is_away(id)));
        self.lost.extend(&gone);
        if self.whole {
            self.units.extend(game.units().filter(|view| view.unit.team == self.team).map(|view| view.unit.id));
        }
        gone
    }

    pub fn living<'a>(&self, game: &'a Game) -> impl Iterator<Item = UnitView<'a>> {
        self.units.iter().filter_map(|&id| game.unit(id)).filter(UnitView::is_alive)
    }

    /// The units of these names. The answer is the same for somebody else's unit as for none, so it gives nothing away.
    pub fn find<'a>(&self, game: &'a Game, names: &Units) -> Result<Vec<UnitView<'a>>, Refusal> {
        let own: Vec<UnitView> = self.living(game).collect();
        let Some(names) = names else { return Ok(own) };
        let unknown = |name: &String| {
            let fix = if own.is_empty() {
                "it has none".to_owned()
            } else {
                did_you_mean(name, own.iter().map(|view| &*view.unit.name))
            };
            Refusal::new("not_yours", format!("this client has no living unit {name:?}; {fix}"))
        };
        let by_name: std::collections::BTreeMap<String, UnitView> =
            own.iter().map(|view| (view.unit.name.to_lowercase(), *view)).collect();
        let mut views = names
            .iter()
            .map(|name| by_name.get(&name.to_lowercase()).copied().ok_or_else(|| unknown(name)))
            .collect::<Result<Vec<_>, _>>()?;
        views.sort_by_key(|view| view.unit.id);
        views.dedup_by_key(|view| view.unit.id);
        Ok(views)
    }
}

fn named<'a>(views: &[UnitView<'a>], name: &str) -> Option<UnitView<'a>> {
    let name = name.to_lowercase();
    views.iter().find(|view| view.unit.name.to_lowercase() == name).copied()
}
