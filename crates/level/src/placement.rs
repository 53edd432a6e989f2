//! Compiles buildings, deposits and pickups, and checks that each is placed on free ground.

use std::collections::BTreeMap;

use ironwill_map::{Cell, Map, Terrain};
use ironwill_mind::{Checker, Mistake, Names};
use ironwill_rules::{Amounts, PersonalitySpec, Rulebook, TeamId, VarId, VarScope};

use crate::spec::{BuildingSpec, DepositSpec, PickupSpec};
use crate::{Building, Deposit, Pickup, Rulebooks};

const DEPOSIT: &str = "a deposit";

pub(super) struct Placement<'a> {
    pub map: &'a Map,
    pub rules: &'a Rulebook,
    pub rulebooks: &'a Rulebooks,
    pub teams: &'a Names<TeamId>,
    /// What stands on each blocked cell.
    pub taken: BTreeMap<Cell, &'static str>,
}

impl Placement<'_> {
    pub fn on_map(&self, cell: Cell) -> Result<Cell, Mistake> {
        if self.map.contains(cell) {
            return Ok(cell);
        }
        let right = self.map.width() - 1;
        let bottom = self.map.height() - 1;
        Err(Mistake::new(
            format!("{cell} is outside the map"),
            format!("use x from 0 to {right} and y from 0 to {bottom}"),
        ))
    }

    pub fn on_ground(&self, cell: Cell) -> Result<Cell, Mistake> {
        let obstacle = match self.map.terrain(self.on_map(cell)?) {
            Terrain::Ground => return Ok(cell),
            Terrain::Wall => "inside a wall",
            Terrain::Water => "in water",
            Terrain::LowCover => "on low cover",
        };
        let near = (1..8)
            .flat_map(|radius| cell.ring(radius))
            .find(|&near| self.map.terrain(near) == Terrain::Ground);
        let such_as = near
            .map(|near| format!(", such as {near}"))
            .unwrap_or_default();
        Err(Mistake::new(
            format!("{cell} is {obstacle}"),
            format!("move it to open ground{such_as}"),
        ))
    }

    pub fn has_deposit(&self, cell: Cell) -> bool {
        self.taken.get(&cell) == Some(&DEPOSIT)
    }

    fn free(&self, cell: Cell) -> Result<Cell, Mistake> {
        match self.taken.get(&self.on_ground(cell)?) {
            Some(other) => Err(Mistake::new(
                format!("{cell} is already taken by {other}"),
                "move one of them",
            )),
            None => Ok(cell),
        }
    }

    pub fn building(&mut self, spec: &BuildingSpec, checker: &mut Checker) -> Option<Building> {
        let team = checker.keep("team", self.teams.find(&spec.team));
        let needs = spec
            .needs
            .compile("needs", &self.rules.names.resources, checker);
        let health = health_fraction(spec.health, checker);
        let places = places(spec.places, checker);
        let rally = spec
            .rally
            .and_then(|rally| checker.keep("rally", self.on_map(rally)));
        let at = checker.keep("at", self.on_map(spec.at));
        let kind = checker.keep("kind", self.rules.names.buildings.find(&spec.kind))?;
        let building = Building {
            health,
            places,
            rally,
            ..Building::new(
                kind,
                team?,
                at?,
                self.rulebooks.of(team).building(kind).size,
                needs,
            )
        };
        checker.keep(
            "at",
            building
                .footprint
                .cells(0)
                .try_for_each(|cell| self.free(cell).map(drop)),
        );
        self.taken
            .extend(building.footprint.cells(0).map(|cell| (cell, "a building")));
        Some(building)
    }

    /// The goods that a building holds, and the initial values of its variables.
    pub fn contents(
        &self,
        spec: &BuildingSpec,
        checker: &mut Checker,
    ) -> (Amounts, Vec<(VarId, f32)>) {
        let Rulebook {
            names,
            mind,
            personalities,
            ..
        } = self.rules;
        let vars = PersonalitySpec {
            named: &None,
            weights: &None,
            vars: &spec.vars,
            caution: None,
        }
        .compile(mind.goals(), names, personalities, checker)
        .vars;
        for (var, _) in vars
            .iter()
            .filter(|(var, _)| self.rules.variable(*var).of != VarScope::Building)
        {
            let name = &names.vars[*var];
            checker.report(
                Mistake::new(
                    format!("{name:?} is no variable of buildings"),
                    "give it of: Building",
                )
                .word(name)
                .field("vars"),
            );
        }
        let mut holds = spec.holds.compile("holds", &names.resources, checker);
        holds.retain(|&(_, amount)| amount > 0);
        (holds, vars)
    }

    pub fn deposit(&mut self, spec: &DepositSpec, checker: &mut Checker) -> Option<Deposit> {
        let resource = checker.keep("resource", self.rules.names.resources.find(&spec.resource));
        let places = places(spec.places, checker);
        let at = checker.keep("at", self.free(spec.at))?;
        self.taken.insert(at, DEPOSIT);
        let most = checker.bounded(
            "most",
            spec.most.unwrap_or(spec.amount),
            spec.amount..=u32::MAX,
        );
        Some(Deposit {
            resource: resource?,
            blocks: !self.rules.is_flat(resource?),
            at,
            amount: spec.amount,
            most,
            places,
            hidden: spec.hidden,
        })
    }

    pub fn pickup(&self, spec: &PickupSpec, checker: &mut Checker) -> Option<Pickup> {
        let kind = checker.keep("kind", self.rules.names.pickups.find(&spec.kind));
        Some(Pickup {
            at: checker.keep("at", self.free(spec.at))?,
            kind: kind?,
            taken: false,
            hidden: spec.hidden,
        })
    }
}

/// Converts a percentage of health to a fraction.
pub(super) fn health_fraction(health: Option<f32>, checker: &mut Checker) -> f32 {
    checker.bounded("health", health.unwrap_or(100.0), 1.0..=100.0) / 100.0
}

fn places(places: Option<u32>, checker: &mut Checker) -> u32 {
    checker.bounded(
        "places",
        places.unwrap_or(Building::DEFAULT_PLACES),
        1..=1000,
    )
}
