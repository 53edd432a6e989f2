//! Compiles a level's units, and indexes them by the names that orders and conditions use.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use ironwill_mind::{Checker, Id, Mistake, at_most, did_you_mean};
use ironwill_rules::{PersonalitySpec, TeamId, Thing, UnitId};

use crate::names::check_name;
use crate::placement::{Placement, health_fraction};
use crate::spec::UnitSpec;
use crate::{UnitList, UnitSetup};

/// The maximum number of units in a game, including the dead and those that have not arrived yet.
pub const MAX_UNITS: usize = 100_000;
pub(super) const MAX_WAYPOINTS: usize = 256;
/// The maximum number of goals over all of a level's units. The memory that minds need grows with
/// it.
const MAX_GOALS: usize = 3_000_000;

#[derive(Default)]
pub(super) struct UnitTable {
    pub units: Vec<UnitSetup>,
    /// Units, counted groups, buildings and (added last) squads, by lower-case name. Each list is
    /// sorted.
    names: BTreeMap<String, Arc<[Thing]>>,
    squads: BTreeMap<String, (TeamId, Vec<UnitId>)>,
    unnamed: Vec<usize>,
    goals: usize,
}

impl UnitTable {
    /// Adds every entry of one list of units, and returns the range of their ids.
    pub fn add_list(
        &mut self,
        unit_list: UnitList,
        specs: &[UnitSpec],
        placement: &Placement,
        checker: &mut Checker,
    ) -> Range<usize> {
        let first = self.units.len();
        let mut numbers = 0..;
        checker.each("units", specs, |checker, unit| {
            let entry = (unit_list, numbers.next()?);
            self.add(unit, entry, placement, checker)
        });
        first..self.units.len()
    }

    fn add(
        &mut self,
        spec: &UnitSpec,
        entry: (UnitList, usize),
        placement: &Placement,
        checker: &mut Checker,
    ) -> Option<()> {
        let mind = &placement.rules.mind;
        let kind = checker.keep("kind", placement.rules.names.kinds.find(&spec.kind));
        let team = checker.keep("team", placement.teams.find(&spec.team));
        let at = checker.keep("at", placement.on_ground(spec.at));
        let health = health_fraction(spec.health, checker);
        checker.keep(
            "route",
            at_most(MAX_WAYPOINTS, spec.route.len(), "waypoints"),
        )?;
        for (field, name) in [("name", &spec.name), ("squad", &spec.squad)] {
            checker.keep(field, name.as_deref().map_or(Ok(()), check_name))?;
        }
        let route: Arc<[_]> = checker
            .each("route", &spec.route, |checker, &point| {
                placement
                    .on_map(point)
                    .map_err(|mistake| checker.report(mistake))
                    .ok()
            })
            .into();
        let rules = placement.rulebooks.of(team);
        let personality = PersonalitySpec {
            named: &spec.personality,
            weights: &spec.weights,
            vars: &spec.vars,
            caution: spec.caution,
        };
        let personality =
            personality.compile(mind.goals(), &rules.names, &rules.personalities, checker);
        let mind = &rules.mind;
        let mut repertoire = kind
            .map(|kind| rules.kind(kind).repertoire.clone())
            .unwrap_or_default();
        spec.goal_edits().apply(
            &mut repertoire.goals,
            mind.goals(),
            |goal| mind.goal(goal).part_of,
            checker,
        );
        spec.action_edits()
            .apply(&mut repertoire.actions, mind.actions(), |_| None, checker);

        let count =
            checker.bounded("count", spec.count.unwrap_or(1), 1..=MAX_UNITS as u32) as usize;
        if self.units.len() + count > MAX_UNITS {
            checker.add(
                "count",
                format!("the level has more than {MAX_UNITS} units"),
                "use fewer",
            );
            return None;
        }
        self.goals += count * repertoire.goals.iter().count();
        checker.keep(
            "count",
            at_most(
                MAX_GOALS,
                self.goals,
                "goals in the minds of the level's units",
            ),
        )?;
        let ids = (self.units.len()..self.units.len() + count).map(UnitId::from_index);
        let setup = UnitSetup {
            name: "".into(),
            kind: kind.unwrap_or(Id::from_index(0)),
            team: team.unwrap_or(TeamId::PLAYER),
            at: at.unwrap_or_default(),
            health,
            facing: spec.facing,
            route,
            squad: spec.squad.as_deref().map(Arc::from),
            ai: spec.ai.unwrap_or(true),
            repertoire,
            entry,
            personality: (!personality.is_default()).then(|| personality.into()),
        };
        if let Some(name) = &spec.squad {
            let (owner, members) = self
                .squads
                .entry(name.to_lowercase())
                .or_insert((setup.team, Vec::new()));
            members.extend(ids.clone());
            if *owner != setup.team {
                checker.add(
                    "squad",
                    format!("the squad {name:?} has members of two teams"),
                    "give each team's squad its own name",
                );
            }
        }
        let mut named = match &spec.name {
            Some(group) if count > 1 => checker.keep(
                "name",
                self.name(group, ids.clone().map(Thing::Unit).collect()),
            ),
            _ => Some(()),
        };
        for (number, id) in ids.enumerate() {
            let name = spec.name.as_ref().map(|name| {
                if count > 1 {
                    format!("{name}-{}", number + 1)
                } else {
                    name.clone()
                }
            });
            match &name {
                // One clash is enough to report for a whole group.
                Some(name) => {
                    named = named.and_then(|()| {
                        checker.keep("name", self.name(name, [Thing::Unit(id)].into()))
                    })
                }
                None => self.unnamed.push(id.index()),
            }
            self.units.push(UnitSetup {
                name: name.unwrap_or_default().into(),
                ..setup.clone()
            });
        }
        Some(())
    }

    pub fn name(&mut self, name: &str, things: Arc<[Thing]>) -> Result<(), Mistake> {
        match self.names.insert(name.to_lowercase(), things) {
            Some(_) => Err(Mistake::new(
                format!("the name {name:?} is used twice"),
                "rename one, or give one entry a count",
            )),
            None => Ok(()),
        }
    }

    pub fn has_squad(&self, name: &str) -> bool {
        self.squads.contains_key(&name.to_lowercase())
    }

    /// Names each unnamed unit after its kind, with the lowest free number, and adds the squads to
    /// the index.
    pub fn name_remaining(&mut self, placement: &Placement) {
        let mut numbers = vec![0; placement.rules.names.kinds.len()];
        for index in std::mem::take(&mut self.unnamed) {
            let kind = self.units[index].kind;
            // A unit of an unknown kind is given the first kind, and broken rules may have no kinds
            // at all.
            let Some(word) = placement.rules.names.kinds.name(kind) else {
                continue;
            };
            let name = loop {
                numbers[kind.index()] += 1;
                let name = format!("{word}-{}", numbers[kind.index()]);
                if !self.names.contains_key(&name.to_lowercase()) {
                    break name;
                }
            };
            self.names.insert(
                name.to_lowercase(),
                [Thing::Unit(UnitId::from_index(index))].into(),
            );
            self.units[index].name = name.into();
        }
        // A group and a squad may share a name.
        for (name, (_, members)) in self.squads.clone() {
            let entry = self.names.entry(name).or_default();
            let things: BTreeSet<Thing> = entry
                .iter()
                .copied()
                .chain(members.into_iter().map(Thing::Unit))
                .collect();
            *entry = things.into_iter().collect();
        }
    }

    /// The things called `name`, if `wanted` holds for at least one of them.
    pub fn get(&self, name: &str, wanted: fn(Thing) -> bool) -> Option<Arc<[Thing]>> {
        self.names
            .get(&name.to_lowercase())
            .filter(|things| things.iter().copied().any(wanted))
            .cloned()
    }

    /// The mistake to report when [`Self::get`] finds nothing.
    pub fn unknown_name_error(&self, name: &str) -> Mistake {
        let (cause, fix) = match self.get(name, |_| true).as_deref() {
            Some([Thing::Building(_)]) => (
                format!("{name:?} is a building"),
                "name a unit, a group or a squad".to_owned(),
            ),
            Some(_) => (
                format!("{name:?} is no building"),
                "name a building or a team".to_owned(),
            ),
            None => (
                format!("no unit, group or squad is called {name:?}"),
                did_you_mean(name, self.names.keys().map(String::as_str)),
            ),
        };
        Mistake::new(cause, fix).word(name)
    }
}

pub(super) fn is_unit(thing: Thing) -> bool {
    thing.unit().is_some()
}
