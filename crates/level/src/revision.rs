//! Revisions: what the level editor does. Each is spliced into the level's text, which keeps its
//! comments and layout.

use std::collections::BTreeSet;

use ironwill_map::{Cell, MAX_MAP_SIDE, Terrain};
use ironwill_mind::{Id, Key};
use ironwill_rules::{
    Amounts, BuildingKindId, CommanderKindId, KindId, PickupKindId, ResourceId, TeamId, Thing,
    UnitId,
};
use ironwill_text::{Diagnostics, Source, quoted};

use crate::Level;

/// The amount in a newly placed deposit.
const DEFAULT_AMOUNT: u32 = 400;

/// Something that can be placed on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Piece {
    Unit(KindId, TeamId),
    Building(BuildingKindId, TeamId),
    Deposit(ResourceId),
    Pickup(PickupKindId),
}

/// A change to how a level starts. A revision of a unit affects its whole entry, with all of its
/// `count`.
#[derive(Clone, Debug, PartialEq)]
pub enum Revision {
    /// Changes the terrain of these cells, apart from those on which something stands.
    Paint(Vec<Cell>, Terrain),
    /// Cuts the map, or pads it with ground, to this width and height.
    Resize(i32, i32),
    /// Places something.
    Add(Piece, Cell),
    /// Removes a thing.
    Remove(Thing),
    /// Moves a thing.
    Move(Thing, Cell),
    /// Sets a unit's `count`, or a deposit's `amount`.
    Quantity(Thing, u32),
    /// Sets a unit's route.
    Route(UnitId, Vec<Cell>),
    /// Sets a unit's squad. An empty name removes the unit from its squad.
    Squad(UnitId, String),
    /// Sets the level's title.
    Name(String),
    /// Sets the level's briefing.
    About(String),
    /// Sets the level's `win`, given as RON.
    Win(String),
    /// Sets the level's `lose`, given as RON.
    Lose(String),
    /// Adds a team of this name.
    AddTeam(String),
    /// Puts a commander in charge of a team, or nobody.
    Commander(TeamId, Option<CommanderKindId>),
    /// Makes a team the first team's ally, or ends its own alliances.
    Allied(TeamId, bool),
    /// Sets how much of a resource a team starts with.
    Stock(TeamId, ResourceId, u32),
    /// Sets how much of a resource a team wants.
    Want(TeamId, ResourceId, u32),
}

impl Level {
    /// The level with `revision` written into its file, or the mistakes that it would then have.
    pub fn revised(&self, revision: &Revision) -> Result<Self, Diagnostics> {
        self.with_source(self.spliced(revision))
    }

    /// The source text of one of the level's fields, such as `win`.
    pub fn written(&self, field: &'static str) -> Option<&str> {
        self.files.level.value(&[Key::Field(field)])
    }

    fn spliced(&self, revision: &Revision) -> Option<Source> {
        let source = &self.files.level;
        let names = &self.rules.names;
        let set = |mut path: Vec<Key>, field, value: Option<String>| {
            path.push(Key::Field(field));
            value.map_or_else(
                || source.without(&path),
                |value| source.with_value(&path, &value),
            )
        };
        let text = |text: &str| (!text.is_empty()).then(|| quoted(text));
        let team = |team: &TeamId| vec![Key::Field("teams"), Key::Index(team.index())];
        let unit = |id: &UnitId| self.keys_of(Thing::Unit(*id));
        match revision {
            Revision::Paint(cells, terrain) => self.painted(cells, *terrain),
            Revision::Resize(width, height) => {
                self.with_rows(*width, *height, |cell| self.terrain_or_ground(cell))
            }
            Revision::Add(piece, at) => self.with_piece(*piece, *at),
            Revision::Remove(thing) => source.without(&self.keys_of(*thing)?),
            Revision::Move(thing, at) => set(self.keys_of(*thing)?, "at", Some(at.to_string())),
            Revision::Quantity(Thing::Unit(id), count) => {
                set(unit(id)?, "count", (*count != 1).then(|| count.to_string()))
            }
            Revision::Quantity(thing, amount) => {
                set(self.keys_of(*thing)?, "amount", Some(amount.to_string()))
            }
            Revision::Route(id, route) => {
                let points: Vec<String> = route.iter().map(Cell::to_string).collect();
                set(
                    unit(id)?,
                    "route",
                    (!route.is_empty()).then(|| format!("[{}]", points.join(", "))),
                )
            }
            Revision::Squad(id, name) => set(unit(id)?, "squad", text(name)),
            Revision::Name(name) => set(vec![], "name", text(name)),
            Revision::About(about) => set(vec![], "about", text(about)),
            Revision::Win(list) => set(
                vec![],
                "win",
                Some(list.clone()).filter(|list| !list.trim().is_empty()),
            ),
            Revision::Lose(list) => set(
                vec![],
                "lose",
                Some(list.clone()).filter(|list| !list.trim().is_empty()),
            ),
            Revision::AddTeam(name) => {
                source.with_entry("teams", &format!("(name: {})", quoted(name)))
            }
            Revision::Commander(id, kind) => set(
                team(id),
                "commander",
                kind.and_then(|kind| text(names.commanders.name(kind)?)),
            ),
            Revision::Allied(id, allied) => set(
                team(id),
                "allies",
                allied.then(|| format!("[{}]", quoted(&self.team_names[TeamId::PLAYER]))),
            ),
            Revision::Stock(id, resource, amount) => set(
                team(id),
                "stock",
                self.amounts(&self.teams.get(id.index())?.stock, *resource, *amount),
            ),
            Revision::Want(id, resource, amount) => set(
                team(id),
                "wants",
                self.amounts(&self.teams.get(id.index())?.wants, *resource, *amount),
            ),
        }
    }

    fn with_piece(&self, piece: Piece, at: Cell) -> Option<Source> {
        let source = &self.files.level;
        let names = &self.rules.names;
        let owned = |kind, team| {
            Some(format!(
                "(kind: {}, team: {}, at: {at})",
                quoted(kind),
                quoted(self.team_names.name(team)?)
            ))
        };
        match piece {
            Piece::Unit(kind, team) => {
                source.with_entry("units", &owned(names.kinds.name(kind)?, team)?)
            }
            Piece::Building(kind, team) => {
                source.with_entry("buildings", &owned(names.buildings.name(kind)?, team)?)
            }
            Piece::Deposit(id) => {
                let resource = quoted(names.resources.name(id)?);
                source.with_entry(
                    "deposits",
                    &format!("(resource: {resource}, at: {at}, amount: {DEFAULT_AMOUNT})"),
                )
            }
            Piece::Pickup(kind) => source.with_entry(
                "pickups",
                &format!("(kind: {}, at: {at})", quoted(names.pickups.name(kind)?)),
            ),
        }
    }

    fn keys_of(&self, thing: Thing) -> Option<Vec<Key>> {
        let (list, index) = match thing {
            Thing::Unit(id) => {
                return self
                    .units
                    .get(id.index())
                    .map(|unit| unit.entry.0.keys(unit.entry.1));
            }
            Thing::Building(id) => ("buildings", id.index()),
            Thing::Deposit(id) => ("deposits", id.index()),
            Thing::Pickup(id) => ("pickups", id.index()),
            Thing::Ground(_) => return None,
        };
        Some(vec![Key::Field(list), Key::Index(index)])
    }

    /// `old` as RON, with one amount changed. `None` if that leaves nothing.
    fn amounts(&self, old: &Amounts, resource: ResourceId, amount: u32) -> Option<String> {
        let written = self.rules.names.resources.iter().filter_map(|(id, name)| {
            let before = old.iter().find(|entry| entry.0 == id).map(|entry| entry.1);
            let amount = if id == resource {
                Some(amount).filter(|&amount| amount > 0)
            } else {
                before
            }?;
            Some(format!("{}: {amount}", quoted(name)))
        });
        Some(format!("{{{}}}", written.collect::<Vec<_>>().join(", "))).filter(|map| map != "{}")
    }

    fn terrain_or_ground(&self, cell: Cell) -> Terrain {
        if self.map.contains(cell) {
            self.map.terrain(cell)
        } else {
            Terrain::Ground
        }
    }

    fn painted(&self, cells: &[Cell], terrain: Terrain) -> Option<Source> {
        let mut cells: BTreeSet<Cell> = cells
            .iter()
            .copied()
            .filter(|&cell| self.map.contains(cell))
            .collect();
        let covered = self
            .buildings
            .iter()
            .flat_map(|building| building.footprint.cells(0));
        let points = self
            .deposits
            .iter()
            .map(|deposit| deposit.at)
            .chain(self.pickups.iter().map(|pickup| pickup.at));
        covered
            .chain(points)
            .chain(self.units.iter().map(|unit| unit.at))
            .for_each(|taken| _ = cells.remove(&taken));
        let painted = |cell| {
            if cells.contains(&cell) {
                terrain
            } else {
                self.map.terrain(cell)
            }
        };
        // Rows are replaced one by one where possible, so that comments between them stay.
        let rows: BTreeSet<i32> = cells.iter().map(|cell| cell.y).collect();
        let in_place = rows
            .into_iter()
            .try_fold(self.files.level.clone(), |source, y| {
                source.with_value(
                    &[Key::Field("map"), Key::Index(0), Key::Index(y as usize)],
                    &row(self.map.width(), y, painted),
                )
            });
        in_place.or_else(|| self.with_rows(self.map.width(), self.map.height(), painted))
    }

    fn with_rows(
        &self,
        width: i32,
        height: i32,
        terrain: impl Fn(Cell) -> Terrain + Copy,
    ) -> Option<Source> {
        // One past the limit is enough for the level to be refused with its reason.
        let [width, height] = [width, height].map(|side| side.min(MAX_MAP_SIDE as i32 + 1));
        let rows = self
            .files
            .level
            .lines((0..height).map(|y| row(width, y, terrain)));
        self.files
            .level
            .with_value(&[Key::Field("map")], &format!("Rows({rows})"))
    }
}

fn row(width: i32, y: i32, terrain: impl Fn(Cell) -> Terrain) -> String {
    quoted(
        &(0..width)
            .map(|x| terrain(Cell::new(x, y)).letter())
            .collect::<String>(),
    )
}
