//! All that a player would miss if a stored game lost it, as JSON with names in place of ids.

use std::collections::BTreeMap;

use ironwill_mind::{Beliefs, Mind, Rules};
use ironwill_rules::Holder;
use ironwill_sim::state::{Building, Commander, Squad, StandingOrder, Team};
use ironwill_sim::{Game, UnitView};
use serde_json::{Value, json};

pub fn of(game: &Game) -> Value {
    let mut report = json!(game.report());
    // A later release may add to the state, and so to its hash.
    report["hash"].take();
    json!({
        "report": report,
        "units": Vec::from_iter(game.units().map(|view| unit(game, view))),
        "squads": Vec::from_iter(game.squads().iter().map(|one| squad(game, one))),
        "commanders": Vec::from_iter(game.commanders().iter().map(|one| commander(game, one))),
        "teams": Vec::from_iter(game.teams().iter().map(|(_, one)| team(game, one))),
        "buildings": Vec::from_iter(game.buildings().iter().map(|(id, one)| building(game, id.into(), one))),
        "pickups_taken": Vec::from_iter(game.pickups().iter().map(|(_, pickup)| pickup.taken)),
        "grenades": Vec::from_iter(game.gunfire().grenades.iter().map(|grenade| json!([grenade.thrower.unit(), grenade.to, grenade.thrown]))),
        "shots": Vec::from_iter(game.gunfire().shots.iter().map(|shot| json!([shot.from, shot.to, shot.hit]))),
        "messages": Vec::from_iter(game.messages().iter().map(|message| json!([message.tick, message.text]))),
        "solving": game.is_solving(),
        "weights": weights(&game.level().rules.mind),
    })
}

/// Whether `whole` has all that `part` has. If not, the path to the first difference.
pub fn contains(whole: &Value, part: &Value) -> Result<(), String> {
    match (whole, part) {
        (_, Value::Object(fields)) => fields.iter().try_for_each(|(key, value)| {
            contains(&whole[key], value).map_err(|way| format!("{key}/{way}"))
        }),
        (Value::Array(whole), Value::Array(part)) if whole.len() == part.len() => (0..part.len())
            .try_for_each(|index| {
                contains(&whole[index], &part[index]).map_err(|way| format!("{index}/{way}"))
            }),
        _ if whole == part => Ok(()),
        _ => Err(format!(" is {whole}, and was {part}")),
    }
}

fn weights<V>(rules: &Rules<V>) -> BTreeMap<&str, f32> {
    rules
        .goals()
        .iter()
        .map(|(goal, name)| (name, rules.goal(goal).weight))
        .collect()
}

/// To keep the files small, it leaves out the measures that stand at the value for "not known".
fn mind<V>(mind: &Mind, rules: &Rules<V>, beliefs: &impl Beliefs) -> Value {
    let vocabulary = rules.vocabulary();
    let measures = vocabulary
        .measures
        .iter()
        .map(|(id, name)| (name, beliefs.measure(id)));
    let targets = vocabulary
        .targets
        .iter()
        .filter_map(|(id, name)| Some((name, beliefs.target(id)?.at[..2].to_vec())));
    json!({
        "ranking": Vec::from_iter(mind.ranking().iter().map(|ranked| json!([&rules.goals()[ranked.goal], ranked.score]))),
        "plan": Vec::from_iter(mind.plan().iter().map(|&step| &rules.actions()[step])),
        "steps_done": mind.steps_done(),
        "searching": mind.is_searching(),
        "searches": mind.searches(),
        "measures": BTreeMap::from_iter(measures.filter(|&(_, value)| value != 0.0 && value != 1000.0)),
        "targets": BTreeMap::from_iter(targets),
    })
}

fn unit(game: &Game, view: UnitView) -> Value {
    let rules = &game.level().rules;
    let goals = rules.mind.goals();
    let order = |order: &StandingOrder| {
        json!([
            &rules.names.orders[order.id],
            order.thing,
            order.place.centre,
            order.forced
        ])
    };
    let measures = rules.mind.vocabulary().measures.iter();
    let guns = view
        .arms
        .guns
        .iter()
        .map(|gun| json!([&rules.names.weapons[gun.weapon], gun.rounds, gun.spare]));
    json!({
        "name": view.unit.name,
        "body": [view.body.at, view.body.facing, view.body.health, view.body.hidden],
        "route": view.unit.route,
        "guns": Vec::from_iter(guns),
        "held": view.arms.held,
        "grenades": view.arms.grenades,
        "mind": mind(view.mind, &rules.mind, &view.beliefs_view()),
        "goals": Vec::from_iter(view.board.goals().iter().map(|goal| &goals[goal])),
        "forced_goal": goals.iter().find(|&(goal, _)| view.beliefs_view().suggestion(goal) >= 100.0).map(|(_, name)| name),
        "overrides": BTreeMap::from_iter(measures.filter_map(|(id, name)| Some((name, view.board.overridden(id)?)))),
        "order": view.board.order().map(order),
        "queued": Vec::from_iter(view.board.queued().iter().map(order)),
        "suggestion": view.board.suggestion().map(|hint| json!([&goals[hint.goal], hint.boost, hint.place])),
        "contacts": Vec::from_iter(view.board.contacts().iter().map(|contact| json!([contact.thing, contact.seen, contact.visible]))),
        "lead": view.board.lead(),
        "agency": view.board.agent_control().map(|agent_control| json!([agent_control.agent, agent_control.drive, agent_control.thoughts])),
        "path": Vec::from_iter(view.path()),
        "progress": view.progress(),
        "workplace": view.workplace(),
    })
}

fn squad(game: &Game, squad: &Squad) -> Value {
    json!({
        "name": squad.name,
        "mind": mind(&squad.mind, &game.level().rules.squads, &game.mind(Holder::Squad(squad.id)).unwrap()),
        "roles": Vec::from_iter(squad.roles.iter().map(|role| json!([role.unit, role.role, role.suggestion.place]))),
    })
}

fn commander(game: &Game, commander: &Commander) -> Value {
    json!({
        "mind": mind(&commander.mind, &game.level().rules.command, &game.mind(Holder::Team(commander.team)).unwrap()),
        "post": commander.post(),
    })
}

fn team(game: &Game, team: &Team) -> Value {
    let map = &game.level().map;
    let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y).into()));
    json!({
        "groups": team.groups,
        "delegated": team.delegated,
        "contacts": Vec::from_iter(team.knowledge.contacts().iter().map(|contact| json!([contact.thing, contact.seen]))),
        "deposits": Vec::from_iter(game.deposits().iter().map(|(id, _)| team.knowledge.deposit(id))),
        "unseen": cells.filter(|&cell| team.knowledge.is_unseen(cell)).count(),
    })
}

fn building(game: &Game, holder: Holder, building: &Building) -> Value {
    json!({
    "mind": game.mind(holder).map(|own| mind(own.mind, own.rules, &own)),
        "queue": Vec::from_iter(building.queue.iter().map(|&kind| &game.level().rules.names.kinds[kind])),
        "trained": building.trained,
        "rally": building.rally,
        "progress": building.progress(),
    })
}
