//! Compiles a parsed level into a [`Level`], and collects every mistake on the way.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use ironwill_map::{Grid, Map, Terrain};
use ironwill_mind::{ActionId, Checker, Id, IdSet, Key, Mistake, at_most, in_range};
use ironwill_rules::{
    EffectSpec, OptionalSystems, Rulebook, Thing, Tick, VarId, amount_of, set_amount,
};

use crate::names::check_name;
use crate::placement::Placement;
use crate::script::TriggerKind;
use crate::spec::{LevelSpec, TriggerSpec};
use crate::unit_table::UnitTable;
use crate::{Building, Condition, Deposit, Files, Level, Rulebooks, UnitList, UnitSetup, Wave};

/// The maximum length of each of `waves`, `triggers` and `solution`.
pub(super) const MAX_EVENTS: usize = 1024;
/// The maximum number of seeds that a puzzle is tried on. The player waits while they run.
const MAX_SEEDS: u32 = 20;
/// A group that is larger than this is checked for room to stand.
const SMALL_GROUP: usize = 16;
/// The latest time that a level can name, in game seconds: about eleven days.
const MAX_SECONDS: f32 = 1e6;

/// Everything that a level's conditions, orders and expectations can refer to.
pub(super) struct LevelScope<'a> {
    /// Whether the orders are those of a solution. The player may since have removed a factor or a
    /// cost that one counts, and that edit must not be refused.
    pub is_solution: bool,
    pub unit_table: &'a UnitTable,
    pub placement: &'a Placement<'a>,
    pub buildings: &'a [Building],
    pub deposits: &'a [Deposit],
    /// The index of each named trigger, by lower-case name. The solution's triggers come after the
    /// others.
    pub triggers: BTreeMap<String, usize>,
    /// The variables that have been read so far, and the actions whose time since last use has been
    /// read.
    pub read: RefCell<(IdSet<VarId>, IdSet<ActionId>)>,
}

/// The result is playable only if no mistake was reported to `checker`.
pub(super) fn level(
    spec: &LevelSpec,
    rulebooks: Rulebooks,
    grid: Grid<Terrain>,
    files: Files,
    checker: &mut Checker,
) -> Level {
    let map = Map::new(grid, &spec.spots);
    let (mut team_names, mut teams) = super::teams::compile(spec, &rulebooks, checker);
    let mut systems = rulebooks
        .all()
        .map(|rules| rules.dependencies.optional_systems)
        .fold(OptionalSystems::default(), OptionalSystems::union);
    let mut triggered = spec
        .triggers
        .iter()
        .flat_map(|trigger| EffectSpec::flatten(&trigger.does));
    let releases = systems.release || triggered.any(|effect| matches!(effect, EffectSpec::Release));
    let nobody = super::teams::add_nobody(spec, releases, &mut team_names, &mut teams);
    let mut placement = Placement {
        map: &map,
        rules: &rulebooks.common,
        rulebooks: &rulebooks,
        teams: &team_names,
        taken: BTreeMap::new(),
    };
    let buildings = checker.each("buildings", &spec.buildings, |checker, building| {
        placement.building(building, checker)
    });
    let mut contents = checker.each("buildings", &spec.buildings, |checker, building| {
        Some(placement.contents(building, checker))
    });
    // Goods that a store starts with go into its team's stock.
    for (store, (holds, _)) in buildings
        .iter()
        .zip(&mut contents)
        .filter(|(building, _)| building.is_store(rulebooks.of(Some(building.team))))
    {
        for (resource, amount) in std::mem::take(holds) {
            let stock = &mut teams[store.team.index()].stock;
            set_amount(
                stock,
                resource,
                Some(
                    amount_of(stock, resource)
                        .unwrap_or(0)
                        .saturating_add(amount),
                ),
            );
        }
    }
    let deposits = checker.each("deposits", &spec.deposits, |checker, deposit| {
        placement.deposit(deposit, checker)
    });
    let pickups = checker.each("pickups", &spec.pickups, |checker, pickup| {
        placement.pickup(pickup, checker)
    });
    checker.each("spots", &spec.spots, |checker, spot| {
        checker.keep("at", placement.on_ground(spot.at))
    });

    for (list, count) in [
        ("waves", spec.waves.len()),
        ("triggers", spec.triggers.len()),
        ("solution", spec.solution.len()),
    ] {
        checker.keep(list, at_most(MAX_EVENTS, count, "of these"));
    }

    if let Some(puzzle) = &spec.puzzle {
        checker.within([Key::Field("puzzle")], |checker| {
            checker.bounded("seeds", puzzle.seeds, 1..=MAX_SEEDS)
        });
    }

    let mut unit_table = UnitTable::default();
    for (index, name) in spec
        .buildings
        .iter()
        .enumerate()
        .filter_map(|(index, building)| Some((index, building.name.as_ref()?)))
    {
        if let Err(mistake) = check_name(name)
            .and_then(|()| unit_table.name(name, [Thing::Building(Id::from_index(index))].into()))
        {
            checker.report(mistake.field("name").entry("buildings", index));
        }
    }
    let starting_units = unit_table
        .add_list(UnitList::Start, &spec.units, &placement, checker)
        .len();
    let mut waves = Vec::new();
    for (index, wave) in spec.waves.iter().enumerate() {
        checker.within([Key::Field("waves"), Key::Index(index)], |checker| {
            let at = checker
                .keep("after", to_tick(wave.after))
                .unwrap_or_default();
            waves.push(Wave {
                at,
                units: unit_table.add_list(UnitList::Wave(index), &wave.units, &placement, checker),
            });
        });
    }
    waves.sort_by_key(|wave| wave.at);
    let mut arrivals = Vec::new();
    for (index, trigger) in spec.triggers.iter().enumerate() {
        let keys = [Key::Field("triggers"), Key::Index(index)];
        arrivals.push(checker.within(keys, |checker| {
            unit_table.add_list(
                UnitList::Trigger(index),
                &trigger.units,
                &placement,
                checker,
            )
        }));
    }
    unit_table.name_remaining(&placement);
    let room = map.open_cells().saturating_sub(placement.taken.len());
    if starting_units > room {
        checker.add(
            "units",
            format!("there are {starting_units} units, but only {room} free cells"),
            "use fewer, or a larger map",
        );
    } else {
        check_room(&unit_table.units, &map, checker);
    }

    let mut triggers = BTreeMap::new();
    name_triggers("triggers", &spec.triggers, 0, &mut triggers, checker);
    name_triggers(
        "solution",
        &spec.solution,
        spec.triggers.len(),
        &mut triggers,
        checker,
    );
    let scope = LevelScope {
        is_solution: false,
        unit_table: &unit_table,
        placement: &placement,
        buildings: &buildings,
        deposits: &deposits,
        triggers,
        read: RefCell::default(),
    };
    let orders = scope.orders(&spec.orders, checker);
    let mut arrivals = arrivals.into_iter();
    let mut triggers = Vec::new();
    for (list, specs, kind) in [
        ("triggers", &spec.triggers, TriggerKind::Ordinary),
        ("solution", &spec.solution, TriggerKind::Solution),
    ] {
        triggers.extend(checker.each(list, specs, |checker, trigger| {
            Some(scope.compile_trigger(trigger, arrivals.next().unwrap_or_default(), kind, checker))
        }));
    }
    let triggers_read_measures = triggers.iter().any(|trigger| {
        !trigger.does.is_empty() || trigger.when.iter().any(Condition::reads_measures)
    });
    let named = spec
        .buildings
        .iter()
        .enumerate()
        .filter_map(|(index, building)| Some((building.name.as_ref()?, index)));
    let building_names = named
        .map(|(name, index)| (name.to_lowercase(), Id::from_index(index)))
        .collect();
    let lazy_ways = super::lazy::check(spec, &scope, checker);
    let win = scope.conditions("win", &spec.win, checker);
    let lose = scope.conditions("lose", &spec.lose, checker);
    for (index, (team, written)) in teams.iter_mut().zip(&spec.teams).enumerate() {
        let keys = [Key::Field("teams"), Key::Index(index)];
        team.win = checker.within(keys, |checker| {
            scope.conditions("win", &written.win, checker)
        });
    }
    let expect = checker.each("expect", &spec.expect, |checker, expectation| {
        expectation
            .compile(&scope)
            .map_err(|mistake| checker.report(mistake))
            .ok()
    });
    let (vars_read, mut timed) = scope.read.into_inner();
    timed.extend(
        rulebooks
            .all()
            .flat_map(|rules| rules.dependencies.timed_actions.iter()),
    );
    systems.last_known_states |= nobody.is_some();
    systems.personalities |= teams.iter().any(|team| !team.personality.is_default())
        || unit_table
            .units
            .iter()
            .any(|unit| unit.personality.is_some());
    let stem = || {
        Path::new(files.level.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    Level {
        name: spec.name.clone().unwrap_or_else(stem),
        about: spec.about.clone(),
        seed: spec.seed,
        score: spec.score,
        puzzle: spec.puzzle.clone(),
        landscape: spec.landscape,
        follow: spec.follow,
        hides: spec.hides.clone(),
        fog: spec.fog.unwrap_or(true),
        triggers,
        units: unit_table.units,
        longest_range: rulebooks
            .all()
            .map(Rulebook::longest_range)
            .fold(0.0, f32::max),
        map,
        rules: rulebooks.common,
        team_rules: rulebooks.of_teams,
        rules_text: super::load::rules_text(&files.level),
        contents,
        nobody,
        optional_systems: systems,
        timed_actions: timed,
        vars_read,
        triggers_read_measures,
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
        starting_units,
        orders,
        expect,
        lazy_ways,
    }
}

/// Units that arrive together on one cell must be able to spread out from it.
fn check_room(units: &[UnitSetup], map: &Map, checker: &mut Checker) {
    for crowd in units
        .chunk_by(|a, b| (a.entry.0, a.at) == (b.entry.0, b.at))
        .filter(|crowd| crowd.len() > SMALL_GROUP)
    {
        let UnitSetup {
            at,
            entry: (unit_list, index),
            ..
        } = &crowd[0];
        let count = crowd.len();
        let room = map.bare_ground().flood_fill(*at).take(count).count();
        if room < count && checker.mistakes.is_empty() {
            let cause = format!(
                "{count} units arrive at {at}, but only {room} cells can be reached from there"
            );
            checker.report(
                Mistake::new(cause, "use fewer, or make more room")
                    .field("at")
                    .within(unit_list.keys(*index)),
            );
        }
    }
}

/// Adds the named triggers of one `list` to `names`. `first` is the index of its first among all
/// the level's triggers.
pub(super) fn name_triggers(
    list: &'static str,
    triggers: &[TriggerSpec],
    first: usize,
    names: &mut BTreeMap<String, usize>,
    checker: &mut Checker,
) {
    for (index, name) in triggers
        .iter()
        .enumerate()
        .filter_map(|(index, trigger)| Some((index, trigger.name.as_ref()?)))
    {
        if names.insert(name.to_lowercase(), first + index).is_some() {
            let twice = Mistake::new(format!("two triggers are called {name:?}"), "rename one");
            checker.report(twice.field("name").entry(list, index));
        }
    }
}

pub(super) fn to_tick(seconds: f32) -> Result<Tick, Mistake> {
    in_range(seconds, 0.0..=MAX_SECONDS).map(|seconds| Tick::at(seconds.into()))
}
