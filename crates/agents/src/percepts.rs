//! What a client is told: the level, what its units sense, and what happens to them.

use ironwill_engine::{Drive, Game, Record, UnitEvent, UnitView};
use ironwill_map::{Cell, Vec2};
use ironwill_rules::{Amounts, Holder, Thing};
use serde_json::{Map, Value, json};

use super::claim::Claim;

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0 + 0.0
}

pub fn point(at: Vec2) -> Value {
    json!([rounded(at.x), rounded(at.y)])
}

/// What every team knows of the level.
pub fn level(game: &Game) -> Value {
    let level = game.level();
    let rules = &game.level().rules;
    let row = |y| {
        (0..level.map.width())
            .map(|x| level.map.terrain(Cell::new(x, y)).letter())
            .collect::<String>()
    };
    json!({
        "name": level.name,
        "map": (0..level.map.height()).map(row).collect::<Vec<_>>(),
        "teams": level.team_names.iter().map(|(_, name)| name).collect::<Vec<_>>(),
        "resources": rules.names.resources.iter().map(|(_, name)| name).collect::<Vec<_>>(),
    })
}

/// The client's units, and the deposits, pickups and own buildings that its team knows of.
pub fn claim_summary(game: &Game, claim: &Claim) -> Value {
    let level = game.level();
    let knowledge = &game.teams()[claim.team].knowledge;
    let names = &level.rules.names;
    let own = game
        .buildings()
        .iter()
        .filter(|(_, building)| building.team == claim.team && building.stands());
    let deposits = game
        .deposits()
        .iter()
        .filter(|&(id, _)| knowledge.deposit(id).is_some());
    let pickups = game
        .pickups()
        .iter()
        .filter(|&(id, _)| knowledge.pickup(id).is_some());
    let known = own
        .map(|(_, building)| json!({"what": "building", "kind": &names.buildings[building.kind], "at": building.at}))
        .chain(deposits.map(
            |(_, deposit)| json!({"what": "deposit", "kind": &names.resources[deposit.resource], "at": deposit.at}),
        ))
        .chain(
            pickups.map(|(_, pickup)| json!({"what": "pickup", "kind": &names.pickups[pickup.kind], "at": pickup.at})),
        );
    json!({
        "team": &level.team_names[claim.team],
        "whole": claim.is_whole_team,
        "units": claim.living(game).map(|view| &*view.unit.name).collect::<Vec<_>>(),
        "known": known.collect::<Vec<_>>(),
    })
}

pub fn percept(game: &Game, claim: &Claim) -> Value {
    let level = game.level();
    let team = &game.teams()[claim.team];
    let mut percept = json!({
        "type": "percept",
        "tick": game.tick(),
        "outcome": game.outcome_for(claim.team),
        "units": claim.living(game).map(|view| unit(game, &view)).collect::<Vec<_>>(),
    });
    if claim.is_whole_team {
        let own = game
            .buildings()
            .iter()
            .filter(|(_, building)| building.team == claim.team && building.stands());
        let buildings = own.map(|(_, building)| {
            let queue: Vec<&str> = building.queue.iter().map(|&kind| &level.rules.names.kinds[kind]).collect();
            let kind = &level.rules.names.buildings[building.kind];
            json!({"kind": kind, "at": building.at, "health": rounded(building.health), "built": building.is_built(), "queue": queue})
        });
        let (taken, limit) = game.supply(claim.team);
        percept["team"] = json!({
            "stock": amounts(game, &team.stock),
            "wants": amounts(game, &team.wants),
            "security": rounded(team.security),
            "vars": variables(game, Holder::Team(claim.team)),
            "room": limit.saturating_sub(taken),
            "buildings": buildings.collect::<Vec<_>>(),
        });
    }
    percept
}

fn variables(game: &Game, of: Holder) -> Map<String, Value> {
    game.variables(of)
        .iter()
        .map(|var| (var.name.to_owned(), json!(rounded(var.value))))
        .collect()
}

fn amounts(game: &Game, amounts: &Amounts) -> Value {
    amounts
        .iter()
        .map(|&(id, amount)| (&game.level().rules.names.resources[id], amount))
        .collect()
}

fn verb_name(drive: Drive) -> &'static str {
    match drive {
        Drive::Turn(_) => "turn",
        Drive::Head { running: true, .. } | Drive::Go { running: true, .. } => "run",
        Drive::Head { .. } | Drive::Go { .. } => "walk",
        Drive::Shoot(_) => "shoot",
        Drive::Gather(_) => "gather",
        Drive::Unload => "unload",
        Drive::Take(_) => "take",
        _ => "stop",
    }
}

fn unit(game: &Game, view: &UnitView) -> Value {
    let verb = view
        .board
        .agent_control()
        .and_then(|agent_control| agent_control.drive)
        .map(verb_name);
    json!({
        "name": view.unit.name,
        "kind": &game.level().rules.names.kinds[view.unit.kind],
        "at": point(view.body.at),
        "facing": point(view.body.facing),
        "health": rounded(view.body.health),
        "sight": rounded(view.sight()),
        "range": rounded(view.range()),
        "rounds": view.arms.gun().map(|gun| gun.rounds),
        "carrying": amounts(game, &view.carried()),
    "vars": variables(game, view.unit.id.into()),
        "team_vars": variables(game, Holder::Team(view.unit.team)),
        "verb": verb,
        "order": view.order(),
        "goal": view.goal(),
        "heard": view.board.lead().map(|(at, _)| point(at)),
        "sees": view.in_view().into_iter().filter_map(|thing| seen_thing(game, view, thing)).collect::<Vec<_>>(),
    })
}

fn seen_thing(game: &Game, viewer: &UnitView, thing: Thing) -> Option<Value> {
    let level = game.level();
    let names = &game.level().rules.names;
    let (mut seen, team, health) = match thing {
        Thing::Unit(id) => {
            let UnitView { unit, body, .. } = game.unit(id).filter(UnitView::is_alive)?;
            (
                json!({"what": "unit", "kind": &names.kinds[unit.kind], "at": point(body.at), "name": unit.name}),
                unit.team,
                body.health,
            )
        }
        Thing::Building(id) => {
            let building = Some(&game.buildings()[id]).filter(|building| building.stands())?;
            (
                json!({"what": "building", "kind": &names.buildings[building.kind], "at": building.at}),
                building.team,
                building.health,
            )
        }
        Thing::Deposit(id) => {
            let deposit = &game.deposits()[id];
            return Some(
                json!({"what": "deposit", "kind": &names.resources[deposit.resource], "at": deposit.at, "amount": deposit.amount}),
            );
        }
        Thing::Pickup(id) => {
            return Some(
                json!({"what": "pickup", "kind": &names.pickups[game.pickups()[id].kind], "at": game.pickups()[id].at}),
            );
        }
        _ => return None,
    };
    seen["team"] = json!(&level.team_names[team]);
    seen["enemy"] = json!(level.are_enemies(team, viewer.unit.team));
    seen["health"] = json!(rounded(health));
    Some(seen)
}

/// The message for an event, or `None` for an event that only the debugger needs.
pub fn event(game: &Game, record: &Record) -> Option<Value> {
    let line = game.trace_line(record);
    let details = match &record.what {
        UnitEvent::Hit(_) | UnitEvent::Died(_) => json!({"by": line.name}),
        UnitEvent::Collided(with) => json!({"with": with.map(|_| line.name)}),
        UnitEvent::StepFailed(..)
        | UnitEvent::VerbFailed(_)
        | UnitEvent::Refused(_)
        | UnitEvent::GaveUp(_) => {
            json!({"why": line.why})
        }
        UnitEvent::Delivered(..) => json!({"resource": line.name, "amount": line.amount}),
        UnitEvent::Arrived | UnitEvent::VerbDone => json!({}),
        _ => return None,
    };
    Some(merge(
        json!({"type": "event", "event": line.event, "tick": record.tick, "unit": line.unit, "at": line.at}),
        details,
    ))
}

/// One object with the fields of both.
pub fn merge(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
