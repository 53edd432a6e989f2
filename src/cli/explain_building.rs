//! `ironwill explain` of a building, which has no mind, but has variables and routines.

use std::collections::BTreeMap;
use std::io::Write;

use ironwill_engine::{Game, RoutineView};
use ironwill_rules::{BuildingId, Thing};
use ironwill_text::print::{print_json, print_line};
use serde::Serialize;

use super::Failure;

#[derive(Serialize)]
struct BuildingExplanation<'a> {
    building: String,
    seconds: f64,
    vars: BTreeMap<&'a str, f32>,
    routines: Vec<RoutineView<'a>>,
}

/// The building that the level gives this name, or else the first standing one of this kind.
pub(super) fn find(game: &Game, name: &str) -> Option<BuildingId> {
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

pub(super) fn main(
    game: &Game,
    id: BuildingId,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let explanation = BuildingExplanation {
        building: game.describe(Thing::Building(id)),
        seconds: game.tick().seconds(),
        vars: game
            .variables(id.into())
            .into_iter()
            .map(|var| (var.name, var.value))
            .collect(),
        routines: game.routines(id.into()),
    };
    if json {
        return Ok(print_json(out, &explanation)?);
    }
    let BuildingExplanation {
        building,
        seconds,
        vars,
        routines,
    } = explanation;
    print_line(
        out,
        &format!("{building} at {seconds:.1} s is a building, and has no goals."),
    )?;
    Ok(super::explain::variable_and_routine_lines(&vars, &routines)
        .iter()
        .try_for_each(|line| print_line(out, line))?)
}
