//! Turns a written level into a [`Level`], and collects every mistake on the way.

use std::collections::BTreeMap;
use std::path::Path;

use ironwill_mind::{Id, Key, Mistake, Names, did_you_mean};

use super::cast::Cast;
use super::scenery::Scenery;
use super::spec::{ConditionSpec, LevelSpec, OrderSpec, UnitSpec};
use super::{Files, Level, Objective, TeamSetup, TimedOrder, Wave};
use crate::faults::Faults;
use crate::map::Grid;
use crate::{Deposit, Map, Order, Rulebook, TeamId, Terrain, Thing, Tick};

const MOST_TEAMS: usize = 16;
/// Game seconds: about eleven days.
const LATEST: f32 = 1e6;

/// The result can be played only if nothing was added to `faults`.
pub(super) fn level(
    spec: &LevelSpec,
    rules: Rulebook,
    grid: Grid<Terrain>,
    files: Files,
    faults: &mut Faults,
) -> Level {
    let map = Map::new(grid, &spec.spots);
    let (team_names, teams) = teams(spec, &rules, faults);
    let mut scenery = Scenery { map: &map, rules: &rules, teams: &team_names, taken: BTreeMap::new() };
    let buildings = faults.each("buildings", &spec.buildings, |faults, building| scenery.building(building, faults));
    let deposits = faults.each("deposits", &spec.deposits, |faults, deposit| scenery.deposit(deposit, faults));
    let pickups = faults.each("pickups", &spec.pickups, |faults, pickup| scenery.pickup(pickup, faults));
    faults.each("spots", &spec.spots, |faults, spot| faults.keep("at", scenery.on_ground(spot.at)));

    let mut cast = Cast::default();
    for (index, name) in
        spec.buildings.iter().enumerate().filter_map(|(index, building)| Some((index, building.name.as_ref()?)))
    {
        if let Err(mistake) = cast.name(name, vec![Thing::Building(Id::from_index(index))]) {
            faults.report(mistake.field("name").entry("buildings", index));
        }
    }
    let mut add_units = |wave: Option<usize>, units: &[UnitSpec], faults: &mut Faults| {
        let first = cast.units.len();
        for (index, unit) in units.iter().enumerate() {
            faults.within([Key::Field("units"), Key::Index(index)], |faults| {
                cast.add(unit, (wave, index), &scenery, faults)
            });
        }
        first..cast.units.len()
    };
    let starters = add_units(None, &spec.units, faults).len();
    let mut waves = Vec::new();
    for (index, wave) in spec.waves.iter().enumerate() {
        faults.within([Key::Field("waves"), Key::Index(index)], |faults| {
            let at = faults.keep("after", moment(wave.after)).unwrap_or_default();
            waves.push(Wave { at, units: add_units(Some(index), &wave.units, faults) });
        });
    }
    waves.sort_by_key(|wave| wave.at);
    cast.name_the_rest(&scenery);
    let room = map.open_cells().saturating_sub(scenery.taken.len());
    if starters > room {
        faults.add(
            "units",
            format!("there are {starters} units, but only {room} free cells"),
            "use fewer, or a larger map",
        );
    }

    let mut orders =
        faults.each("orders", &spec.orders, |faults, spec| order(spec, &cast, &scenery, &deposits, faults));
    orders.sort_by_key(|order| order.at);
    let [win, lose] = [("win", &spec.win), ("lose", &spec.lose)].map(|(list, conditions)| {
        faults.each(list, conditions, |faults, condition| {
            objective(condition, &scenery).map_err(|mistake| faults.report(mistake)).ok()
        })
    });
    let expect = faults.each("expect", &spec.expect, |faults, expectation| {
        expectation.compile(&cast, &scenery).map_err(|mistake| faults.report(mistake)).ok()
    });
    let stem = || Path::new(files.level.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Level {
        name: spec.name.clone().unwrap_or_else(stem),
        about: spec.about.clone(),
        seed: spec.seed,
        score: spec.score,
        units: cast.units,
        map,
        rules,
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
    }
}

fn teams(spec: &LevelSpec, rules: &Rulebook, faults: &mut Faults) -> (Names<TeamId>, Vec<TeamSetup>) {
    if spec.teams.is_empty() || spec.teams.len() > MOST_TEAMS {
        faults.add(
            "teams",
            format!("there are {} teams", spec.teams.len()),
            format!("list 1 to {MOST_TEAMS}, such as (name: \"blue\")"),
        );
    }
    let mut names = Names::<TeamId>::new("team");
    let teams = faults.each("teams", &spec.teams[..spec.teams.len().min(MOST_TEAMS)], |faults, team| {
        if names.get(&team.name).is_some() {
            faults.add("name", format!("two teams are called {:?}", team.name), "rename one");
        }
        names.intern(&team.name);
        let stock = team.stock.compile("stock", &rules.names.resources, faults);
        let wants = team.wants.compile("wants", &rules.names.resources, faults);
        Some(TeamSetup { stock, wants, squads: team.squads.unwrap_or(true) })
    });
    (names, teams)
}

pub(super) fn moment(seconds: f32) -> Result<Tick, Mistake> {
    if !(0.0..=LATEST).contains(&seconds) {
        return Err(Mistake::new(format!("the time {seconds} is out of range"), format!("use 0 to {LATEST} seconds")));
    }
    Ok(Tick::at(seconds.into()))
}

fn order(
    spec: &OrderSpec,
    cast: &Cast,
    scenery: &Scenery,
    deposits: &[Deposit],
    faults: &mut Faults,
) -> Option<TimedOrder> {
    let at = faults.keep("after", moment(spec.after));
    let units = faults.keep("to", cast.find_units(&spec.to));
    let cell = spec.order.cell().and_then(|cell| faults.keep("order", scenery.on_map(cell)));
    if let (Order::Harvest(..), Some(cell)) = (&spec.order, cell)
        && deposits.iter().all(|deposit| deposit.at != cell)
    {
        let nearest =
            deposits.iter().min_by_key(|deposit| (deposit.at.x - cell.x).abs() + (deposit.at.y - cell.y).abs());
        let fix = nearest.map_or("add one".to_owned(), |deposit| format!("the nearest is at {}", deposit.at));
        faults.add("order", format!("there is no deposit at {cell}"), fix);
    }
    let order = faults.keep("order", spec.order.clone().try_map(|name| cast.find(&name)));
    Some(TimedOrder { at: at?, units: units?, order: order?, force: spec.force })
}

pub(super) fn objective(condition: &ConditionSpec, scenery: &Scenery) -> Result<Objective, Mistake> {
    let names = &scenery.rules.names;
    Ok(match condition {
        ConditionSpec::Stock(resource, amount) => Objective::Stock(names.resources.find(resource)?, *amount),
        ConditionSpec::Survive(seconds) => Objective::Survive(moment(*seconds)?),
        ConditionSpec::TimeUp(seconds) => Objective::TimeUp(moment(*seconds)?),
        ConditionSpec::Built(kind) => Objective::Built(names.buildings.find(kind)?),
        ConditionSpec::Eliminate(team) => Objective::Eliminate(scenery.teams.find(team)?),
        ConditionSpec::Lost(kind) => {
            let known = names
                .buildings
                .get(kind)
                .map(Objective::LostBuildings)
                .or(names.kinds.get(kind).map(Objective::LostUnits));
            let all = names.buildings.iter().map(|(_, name)| name).chain(names.kinds.iter().map(|(_, name)| name));
            known.ok_or_else(|| Mistake::new(format!("unknown kind {kind:?}"), did_you_mean(kind, all)).word(kind))?
        }
    })
}
