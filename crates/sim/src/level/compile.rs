//! Turns a written level into a [`Level`], and collects every mistake on the way.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use ironwill_mind::{ActionId, Id, IdSet, Key, Mistake};

use super::cast::Cast;
use super::scenery::Scenery;
use super::spec::{LevelSpec, TriggerSpec, UnitSpec};
use super::{Books, Building, Condition, Deposit, Files, Level, Troop, UnitSetup, Wave, Whom};
use crate::ids::{Thing, VarId};
use crate::map::{Grid, Map, Terrain};
use crate::rules::{EffectSpec, Rulebook, Upkeep, amount_of, set_amount};
use crate::text::{Checker, at_most, fit_name, in_range};
use crate::time::Tick;

/// In each of `waves`, `triggers` and `solution`.
pub(super) const MOST_EVENTS: usize = 1024;
/// On which a puzzle is tried, while the player waits.
const MOST_SEEDS: u32 = 20;
/// A larger group is checked for room to stand.
const SMALL_GROUP: usize = 16;
/// Game seconds: about eleven days.
const LATEST: f32 = 1e6;

/// All that a level's conditions, orders and expectations can name.
pub(super) struct LevelScope<'a> {
    pub cast: &'a Cast,
    pub scenery: &'a Scenery<'a>,
    pub buildings: &'a [Building],
    pub deposits: &'a [Deposit],
    /// Positions among the triggers and then the solution, by name in lower case.
    pub triggers: BTreeMap<String, usize>,
    /// The variables that have been read so far, and the actions whose time has.
    pub read: RefCell<(IdSet<VarId>, IdSet<ActionId>)>,
}

/// The result can be played only if nothing was added to `faults`.
pub(super) fn level(spec: &LevelSpec, books: Books, grid: Grid<Terrain>, files: Files, checker: &mut Checker) -> Level {
    let map = Map::new(grid, &spec.spots);
    let (mut team_names, mut teams) = super::teams::compile(spec, &books, checker);
    let mut upkeep = books.all().map(|rules| rules.needs.upkeep).fold(Upkeep::default(), Upkeep::or);
    let mut triggered = spec.triggers.iter().flat_map(|trigger| EffectSpec::flatten(&trigger.does));
    let releases = upkeep.release || triggered.any(|effect| matches!(effect, EffectSpec::Release));
    let nobody = super::teams::add_nobody(spec, releases, &mut team_names, &mut teams);
    let mut scenery =
        Scenery { map: &map, rules: &books.common, books: &books, teams: &team_names, taken: BTreeMap::new() };
    let buildings = checker.each("buildings", &spec.buildings, |checker, building| scenery.building(building, checker));
    let mut contents =
        checker.each("buildings", &spec.buildings, |checker, building| Some(scenery.contents(building, checker)));
    // A store's goods are its team's stock.
    for (store, (holds, _)) in
        buildings.iter().zip(&mut contents).filter(|(building, _)| building.is_store(books.of(Some(building.team))))
    {
        for (resource, amount) in std::mem::take(holds) {
            let stock = &mut teams[store.team.index()].stock;
            set_amount(stock, resource, Some(amount_of(stock, resource).unwrap_or(0).saturating_add(amount)));
        }
    }
    let deposits = checker.each("deposits", &spec.deposits, |checker, deposit| scenery.deposit(deposit, checker));
    let pickups = checker.each("pickups", &spec.pickups, |checker, pickup| scenery.pickup(pickup, checker));
    checker.each("spots", &spec.spots, |checker, spot| checker.keep("at", scenery.on_ground(spot.at)));

    for (list, count) in
        [("waves", spec.waves.len()), ("triggers", spec.triggers.len()), ("solution", spec.solution.len())]
    {
        checker.keep(list, at_most(MOST_EVENTS, count, "of these"));
    }

    if let Some(puzzle) = &spec.puzzle {
        checker.within([Key::Field("puzzle")], |checker| checker.bounded("seeds", puzzle.seeds, 1..=MOST_SEEDS));
    }

    let mut cast = Cast::default();
    for (index, name) in
        spec.buildings.iter().enumerate().filter_map(|(index, building)| Some((index, building.name.as_ref()?)))
    {
        if let Err(mistake) =
            fit_name(name).and_then(|()| cast.name(name, [Thing::Building(Id::from_index(index))].into()))
        {
            checker.report(mistake.field("name").entry("buildings", index));
        }
    }
    let mut add_units = |troop: Troop, units: &[UnitSpec], checker: &mut Checker| {
        let first = cast.units.len();
        let mut numbers = 0..;
        checker.each("units", units, |checker, unit| {
            let entry = (troop, numbers.next()?);
            cast.add(unit, entry, &scenery, checker)
        });
        first..cast.units.len()
    };
    let starters = add_units(Troop::Start, &spec.units, checker).len();
    let mut waves = Vec::new();
    for (index, wave) in spec.waves.iter().enumerate() {
        checker.within([Key::Field("waves"), Key::Index(index)], |checker| {
            let at = checker.keep("after", moment(wave.after)).unwrap_or_default();
            waves.push(Wave { at, units: add_units(Troop::Wave(index), &wave.units, checker) });
        });
    }
    waves.sort_by_key(|wave| wave.at);
    let mut arrivals = Vec::new();
    for (index, trigger) in spec.triggers.iter().enumerate() {
        let keys = [Key::Field("triggers"), Key::Index(index)];
        arrivals.push(checker.within(keys, |checker| add_units(Troop::Trigger(index), &trigger.units, checker)));
    }
    cast.name_the_rest(&scenery);
    let room = map.open_cells().saturating_sub(scenery.taken.len());
    if starters > room {
        checker.add(
            "units",
            format!("there are {starters} units, but only {room} free cells"),
            "use fewer, or a larger map",
        );
    } else {
        check_room(&cast.units, &map, checker);
    }

    let mut triggers = BTreeMap::new();
    name_triggers("triggers", &spec.triggers, 0, &mut triggers, checker);
    name_triggers("solution", &spec.solution, spec.triggers.len(), &mut triggers, checker);
    let scope = LevelScope {
        cast: &cast,
        scenery: &scenery,
        buildings: &buildings,
        deposits: &deposits,
        triggers,
        read: RefCell::default(),
    };
    let orders = scope.orders(&spec.orders, checker);
    let mut arrivals = arrivals.into_iter();
    let mut triggers = Vec::new();
    for (list, specs, solves) in [("triggers", &spec.triggers, false), ("solution", &spec.solution, true)] {
        triggers.extend(checker.each(list, specs, |checker, trigger| {
            Some(scope.compile_trigger(trigger, arrivals.next().unwrap_or_default(), solves, checker))
        }));
    }
    let triggers_read_units = triggers.iter().any(|trigger| {
        matches!(trigger.who, Whom::Units(_)) && !trigger.does.is_empty()
            || trigger.when.iter().any(Condition::reads_units)
    });
    let named =
        spec.buildings.iter().enumerate().filter_map(|(index, building)| Some((building.name.as_ref()?, index)));
    let building_names = named.map(|(name, index)| (name.to_lowercase(), Id::from_index(index))).collect();
    let lazy_ways = super::lazy::check(spec, &scope, checker);
    let win = scope.conditions("win", &spec.win, checker);
    let lose = scope.conditions("lose", &spec.lose, checker);
    for (index, (team, written)) in teams.iter_mut().zip(&spec.teams).enumerate() {
        let keys = [Key::Field("teams"), Key::Index(index)];
        team.win = checker.within(keys, |checker| scope.conditions("win", &written.win, checker));
    }
    let expect = checker.each("expect", &spec.expect, |checker, expectation| {
        expectation.compile(&scope).map_err(|mistake| checker.report(mistake)).ok()
    });
    let (vars_read, mut timed) = scope.read.into_inner();
    timed.extend(books.all().flat_map(|rules| rules.needs.timed.iter()));
    upkeep.impressions |= nobody.is_some();
    upkeep.personalities |= teams.iter().any(|team| !team.personality.is_plain())
        || cast.units.iter().any(|unit| unit.personality.is_some());
    let stem = || Path::new(files.level.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Level {
        name: spec.name.clone().unwrap_or_else(stem),
        about: spec.about.clone(),
        seed: spec.seed,
        score: spec.score,
        puzzle: spec.puzzle.clone(),
        landscape: spec.landscape,
        follow: spec.follow,
        fog: spec.fog.unwrap_or(true),
        triggers,
        units: cast.units,
        longest_range: books.all().map(Rulebook::longest_range).fold(0.0, f32::max),
        map,
        rules: books.common,
        team_rules: books.of_teams,
        contents,
        nobody,
        upkeep,
        timed,
        vars_read,
        triggers_read_units,
        building_names,
        team_names,
        waves,
        win,
        lose,
        files,
        teams,
        buildings,
        deposits,
        pickups,
        starters,
        orders,
        expect,
        lazy_ways,
    }
}

/// Units that arrive together on one cell must be able to spread out from it.
fn check_room(units: &[UnitSetup], map: &Map, checker: &mut Checker) {
    for crowd in units.chunk_by(|a, b| (a.entry.0, a.at) == (b.entry.0, b.at)).filter(|crowd| crowd.len() > SMALL_GROUP)
    {
        let UnitSetup { at, entry: (troop, index), .. } = &crowd[0];
        let count = crowd.len();
        let room = map.bare_ground().spread(*at).take(count).count();
        if room < count && checker.mistakes.is_empty() {
            let cause = format!("{count} units arrive at {at}, but only {room} cells can be reached from there");
            checker.report(Mistake::new(cause, "use fewer, or make more room").field("at").within(troop.keys(*index)));
        }
    }
}

/// Adds those of a `list` whose `first` has that position among all the level's triggers.
pub(super) fn name_triggers(
    list: &'static str,
    triggers: &[TriggerSpec],
    first: usize,
    names: &mut BTreeMap<String, usize>,
    checker: &mut Checker,
) {
    for (index, name) in
        triggers.iter().enumerate().filter_map(|(index, trigger)| Some((index, trigger.name.as_ref()?)))
    {
        if names.insert(name.to_lowercase(), first + index).is_some() {
            let twice = Mistake::new(format!("two triggers are called {name:?}"), "rename one");
            checker.report(twice.field("name").entry(list, index));
        }
    }
}

pub(super) fn moment(seconds: f32) -> Result<Tick, Mistake> {
    in_range(seconds, 0.0..=LATEST).map(|seconds| Tick::at(seconds.into()))
}
