//! Mapping ids to names. An id is valid only for one level in one release, so whatever outlives
//! those uses names.

use ironwill_mind::{Id, Rules};
use ironwill_rules::{Rulebook, Tick, name_list};

use crate::game::Game;
use crate::state::Command;

/// The lists of names that ids point into.
pub(super) const LISTS: [&str; 29] = [
    "goals",
    "actions",
    "measures",
    "targets",
    "squads.goals",
    "squads.actions",
    "squads.measures",
    "squads.targets",
    "command.goals",
    "command.actions",
    "command.measures",
    "command.targets",
    "structures.goals",
    "structures.actions",
    "structures.measures",
    "structures.targets",
    "kinds",
    "buildings",
    "pickups",
    "weapons",
    "resources",
    "commanders",
    "orders",
    "gauges",
    "vars",
    "signals",
    "tasks",
    "upgrades",
    "fields",
];

/// The names in one of [`LISTS`], by id.
pub(super) fn names_in<'a>(list: &str, rules: &'a Rulebook) -> Vec<&'a str> {
    match (list, list.split_once('.')) {
        (_, Some(("squads", list))) => of_mind(list, &rules.squads),
        (_, Some(("command", list))) => of_mind(list, &rules.command),
        (_, Some((_, list))) => of_mind(list, &rules.structures),
        ("kinds", _) => name_list(&rules.names.kinds),
        ("buildings", _) => name_list(&rules.names.buildings),
        ("pickups", _) => name_list(&rules.names.pickups),
        ("weapons", _) => name_list(&rules.names.weapons),
        ("resources", _) => name_list(&rules.names.resources),
        ("commanders", _) => name_list(&rules.names.commanders),
        ("orders", _) => name_list(&rules.names.orders),
        ("vars", _) => name_list(&rules.names.vars),
        ("signals", _) => name_list(&rules.names.signals),
        ("fields", _) => name_list(&rules.names.fields),
        ("tasks", _) => name_list(&rules.names.tasks),
        ("upgrades", _) => name_list(&rules.names.upgrades),
        ("gauges", _) => rules
            .registry
            .gauges
            .names()
            .map(|name| -> &str { name })
            .collect(),
        _ => of_mind(list, &rules.mind),
    }
}

fn of_mind<'a, V>(list: &str, rules: &'a Rules<V>) -> Vec<&'a str> {
    match list {
        "goals" => name_list(rules.goals()),
        "actions" => name_list(rules.actions()),
        "measures" => {
            name_list(&rules.vocabulary().measures)[..rules.vocabulary().named_count()].to_vec()
        }
        _ => name_list(&rules.vocabulary().targets),
    }
}

/// Replaces the rule id that `command` holds, such as a goal's or a kind's. No command holds more
/// than one.
pub(super) fn renumber(command: &mut Command, change: impl FnOnce(&'static str, usize) -> usize) {
    fn apply<I: Id>(
        id: &mut I,
        list: &'static str,
        change: impl FnOnce(&'static str, usize) -> usize,
    ) {
        *id = I::from_index(change(list, id.index()));
    }
    use Command::*;
    match command {
        SetGoal { goal, .. }
        | ForceGoal {
            goal: Some(goal), ..
        }
        | Suggest {
            goal: Some(goal), ..
        } => apply(goal, "goals", change),
        Want { resource, .. } => apply(resource, "resources", change),
        Train { kind, .. } | Spawn { kind, .. } => apply(kind, "kinds", change),
        Place { kind, .. } => apply(kind, "buildings", change),
        PostTask { kind, .. } => apply(kind, "tasks", change),
        Upgrade { upgrade, .. } => apply(upgrade, "upgrades", change),
        Believe { measure, .. } => apply(measure, "measures", change),
        Order { order, .. } | Queue { order, .. } => {
            if let ironwill_rules::Order::Named(id, ..) = order {
                apply(id, "orders", change);
            }
        }
        ForceGoal { .. }
        | Suggest { .. }
        | Route { .. }
        | Caution { .. }
        | Group { .. }
        | CancelTraining { .. }
        | Rally { .. }
        | Demolish { .. }
        | CallOff { .. }
        | Solve
        | Hurt { .. }
        | Entrust { .. }
        | Delegate { .. }
        | Drive { .. }
        | Publish { .. }
        | Edit(_) => {}
    }
}

/// An id that no list has, so that a command which holds it is rejected.
pub(super) const UNKNOWN: usize = u16::MAX as usize;

/// A command as a history stores it: with a name for its id, so that it means the same after an
/// edit or in a later release.
#[derive(Clone, Debug)]
pub(super) struct RecordedCommand {
    pub tick: Tick,
    pub command: Command,
    /// The name of the goal, kind or other entry of the rules that the command refers to.
    pub name: Option<String>,
}

impl RecordedCommand {
    pub fn new(tick: Tick, mut command: Command, rules: &Rulebook) -> Self {
        let mut name = None;
        renumber(&mut command, |list, index| {
            name = names_in(list, rules)
                .get(index)
                .map(|&name| name.to_owned());
            index
        });
        Self {
            tick,
            command,
            name,
        }
    }

    pub fn is_edit(&self) -> bool {
        matches!(self.command, Command::Edit(_))
    }

    pub fn submit_to(&self, game: &mut Game) {
        let mut command = self.command.clone();
        if let Some(name) = &self.name {
            let find = |list, _| {
                names_in(list, &game.level().rules)
                    .iter()
                    .position(|other| other == name)
                    .unwrap_or(UNKNOWN)
            };
            renumber(&mut command, find);
        }
        game.submit(command);
    }
}
