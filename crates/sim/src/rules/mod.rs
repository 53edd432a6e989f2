//! The rules of a game: every layer merged, checked once, and keyed by ids.

mod directive;
mod kinds;
mod measure;
mod spec;
mod tactic;
mod tuning;
mod verb;

use ironwill_mind::{
    ActionSpec, GoalId, Id, Key, Layered, Mistake, Names, Repertoire, Rules, RulesSpec, TargetId, Vocabulary,
};

pub use self::directive::{CommanderKind, Directive};
pub use self::kinds::{Amounts, BuildingKind, Kind, PickupKind, Shape};
pub(crate) use self::kinds::{SetEdit, Sort, Weapon};
pub use self::measure::OrderKind;
pub(crate) use self::measure::{Gauge, Measure, Property, words};
use self::spec::ResourceSpec;
pub(crate) use self::spec::{AmountsSpec, RuleFile};
pub use self::tactic::{Post, Role, Tactic, Until};
pub use self::tuning::Tuning;
use self::tuning::TuningSpec;
pub(crate) use self::verb::Finder;
pub use self::verb::{Care, Verb};
use crate::commander::Intel;
use crate::faults::Faults;
use crate::{BuildingKindId, CommanderKindId, KindId, PickupKindId, ResourceId, WeaponId};

/// The most entries in one list of a set of rules.
const MOST_ENTRIES: usize = 1024;

/// The facts, goals and actions of units.
pub type UnitRules = Rules<Verb<ResourceId>>;
/// The facts, goals and actions of squads.
pub type SquadRules = Rules<Tactic<GoalId>>;

/// The facts, goals and actions of commanders.
pub type CommandRules = Rules<Directive>;

/// The names of what rules define, apart from facts, goals and actions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tables {
    /// Resources.
    pub resources: Names<ResourceId>,
    /// Kinds of unit.
    pub kinds: Names<KindId>,
    /// Kinds of building.
    pub buildings: Names<BuildingKindId>,
    /// Kinds of pickup.
    pub pickups: Names<PickupKindId>,
    /// Kinds of weapon.
    pub weapons: Names<WeaponId>,
    /// Kinds of commander.
    pub commanders: Names<CommanderKindId>,
}

/// The standard goals that orders and levels give a meaning to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownGoals {
    pub obey: GoalId,
    pub idle: GoalId,
    pub attack: GoalId,
    pub patrol: GoalId,
    pub harvest: GoalId,
    pub flee: GoalId,
    pub take_cover: GoalId,
}

/// Everything that rule files say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rulebook {
    /// The names of things.
    pub names: Tables,
    /// What units can want and do.
    pub mind: UnitRules,
    /// What squads can want and do.
    pub squads: SquadRules,
    /// What commanders can want and do.
    pub command: CommandRules,
    /// Numbers that hold for every unit.
    pub tuning: Tuning,
    pub(crate) goals: KnownGoals,
    pub(crate) measures: Vec<Measure>,
    /// What each of the commanders' measures is.
    pub(crate) intel: Vec<Intel>,
    commanders: Vec<CommanderKind>,
    pub(crate) finders: Vec<Finder<ResourceId, PickupKindId>>,
    /// For each goal, the targets that its score and its plans read.
    pub(crate) targets_of: Vec<Vec<TargetId>>,
    resources: Vec<ResourceSpec>,
    kinds: Vec<Kind>,
    buildings: Vec<BuildingKind>,
    pickups: Vec<PickupKind>,
    weapons: Vec<Weapon>,
}

impl Rulebook {
    /// The kind of unit with this id.
    #[inline]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.index()]
    }

    /// The kind of building with this id.
    pub fn building(&self, id: BuildingKindId) -> &BuildingKind {
        &self.buildings[id.index()]
    }

    /// The kind of pickup with this id.
    pub fn pickup(&self, id: PickupKindId) -> &PickupKind {
        &self.pickups[id.index()]
    }

    /// The kind of commander with this id.
    pub fn commander(&self, id: CommanderKindId) -> &CommanderKind {
        &self.commanders[id.index()]
    }

    /// Cells that a weapon carries.
    pub fn range(&self, id: WeaponId) -> f32 {
        self.weapon(id).range
    }

    /// The red, green and blue in which a resource is drawn.
    pub fn colour(&self, id: ResourceId) -> (u8, u8, u8) {
        self.resources[id.index()].colour.unwrap_or((210, 150, 220))
    }

    /// Whether its deposits are drawn as trees, rather than as rocks.
    pub fn grows(&self, id: ResourceId) -> bool {
        self.resources[id.index()].grows == Some(true)
    }

    pub(crate) fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }

    /// Compiles merged rules. Mistakes go to `faults`; there is a result if they leave enough to go on with.
    pub(crate) fn compile(file: &RuleFile, faults: &mut Faults) -> Option<Self> {
        if let Some((path, _)) = file.lists().into_iter().find(|(_, names)| names.len() > MOST_ENTRIES) {
            let mistake = Mistake::new(
                format!("with the standard ones, there are more than {MOST_ENTRIES} of these"),
                "use fewer",
            );
            faults.report(mistake.within(path.iter().map(|field| Key::Field(field))));
            return None;
        }
        let names = Tables {
            resources: table("resource", &file.resources),
            kinds: table("kind", &file.kinds),
            buildings: table("building", &file.buildings),
            pickups: table("pickup", &file.pickups),
            weapons: table("weapon", &file.weapons),
            commanders: table("commander", &file.commanders),
        };
        let (targets, goals): (Names<TargetId>, Names<GoalId>) =
            (table("target", &file.targets), table("goal", &file.goals));
        let (measure_names, measures): (Vec<_>, Vec<_>) =
            Measure::all(&targets, &names.resources, &goals).into_iter().unzip();
        let vocabulary = Vocabulary::new(measure_names, targets.iter().map(|(_, name)| name));

        let tuning = faults.within([Key::Field("tuning")], |faults| file.tuning.compile(faults));
        let finders = each("targets", &file.targets, faults, |target, faults| {
            let find = target.find.as_ref().ok_or_else(|| Mistake::new("the target has no sensor", "add find: …"));
            faults.keep("find", find.and_then(|find| find.compile(&names))).unwrap_or_default()
        });
        let weapons = each("weapons", &file.weapons, faults, |weapon, faults| weapon.compile(&names, faults));
        let pickups = each("pickups", &file.pickups, faults, |pickup, faults| pickup.compile(faults));
        let buildings = each("buildings", &file.buildings, faults, |building, faults| building.compile(&names, faults));

        let actions = each("actions", &file.actions, faults, |action, faults| {
            check_target(action, Verb::needs_target, faults);
            with_verb(action, faults, |verb| verb.compile(&names))
        });
        let mind = compile_mind(
            &RulesSpec { facts: file.facts.clone(), goals: file.goals.clone(), actions },
            vocabulary,
            faults,
        );
        let squads = faults.within([Key::Field("squads")], |faults| {
            let RulesSpec { facts, goals: squad_goals, actions } = &file.squads;
            let actions = each("actions", actions, faults, |action, faults| {
                with_verb(action, faults, |tactic| tactic.compile(&goals))
            });
            compile_mind(
                &RulesSpec { facts: facts.clone(), goals: squad_goals.clone(), actions },
                crate::squad::vocabulary(&table("goal", squad_goals)),
                faults,
            )
        });
        let (vocabulary, intel) = Intel::vocabulary(&names, &table("goal", &file.command.goals));
        let command = faults.within([Key::Field("command")], |faults| {
            let RulesSpec { facts, goals, actions } = &file.command;
            let actions = each("actions", actions, faults, |action, faults| {
                check_target(action, Directive::needs_target, faults);
                with_verb(action, faults, |directive| directive.compile(&names))
            });
            compile_mind(&RulesSpec { facts: facts.clone(), goals: goals.clone(), actions }, vocabulary, faults)
        })?;
        let commanders =
            each("commanders", &file.commanders, faults, |commander, faults| commander.compile(&command, faults));
        let mind = mind?;

        let mut kinds = Vec::new();
        for spec in &file.kinds {
            let compiled = faults.named("kinds", &spec.name, |faults| {
                let parent = spec.like.as_ref().and_then(|like| {
                    let later = || Mistake::new(format!("{like:?} is not defined before this kind"), "define it first");
                    faults.keep("like", names.kinds.find(like).and_then(|id| kinds.get(id.index()).ok_or_else(later)))
                });
                spec.compile(parent, &names, &mind, faults)
            });
            kinds.push(compiled);
        }
        let targets_of = goals.iter().map(|(goal, _)| {
            let (_, read, mut targets) =
                mind.reads(&Repertoire { goals: [goal].into_iter().collect(), ..mind.everything() });
            targets.extend(read.iter().filter_map(|measure| measures[measure.index()].target()));
            targets.iter().collect()
        });
        let targets_of = targets_of.collect();
        let mut goal = |name| faults.keep("goals", goals.find(name));
        Some(Self {
            goals: KnownGoals {
                obey: goal("obey")?,
                idle: goal("idle")?,
                attack: goal("attack")?,
                patrol: goal("patrol")?,
                harvest: goal("harvest")?,
                flee: goal("flee")?,
                take_cover: goal("take_cover")?,
            },
            resources: file.resources.clone(),
            kinds: kinds.into_iter().map(|(_, kind)| kind).collect(),
            squads: squads?,
            command,
            intel,
            commanders,
            targets_of,
            names,
            mind,
            tuning,
            measures,
            finders,
            buildings,
            pickups,
            weapons,
        })
    }
}

fn table<I: Id>(noun: &'static str, entries: &[impl Layered]) -> Names<I> {
    Names::of(noun, entries.iter().map(Layered::name))
}

fn each<S: Layered, T>(
    list: &'static str,
    entries: &[S],
    faults: &mut Faults,
    mut compile: impl FnMut(&S, &mut Faults) -> T,
) -> Vec<T> {
    entries.iter().map(|entry| faults.named(list, entry.name(), |faults| compile(entry, faults))).collect()
}

fn check_target<V>(action: &ActionSpec<V>, needs_target: fn(&V) -> bool, faults: &mut Faults) {
    if action.target.is_none() && action.verb.as_ref().is_some_and(needs_target) {
        faults.add("verb", "this verb needs a target", "add target: \"…\" to the action");
    }
}

/// `action` with the names in its verb turned into ids.
fn with_verb<V: Clone, W: Default>(
    action: &ActionSpec<V>,
    faults: &mut Faults,
    compile: impl FnOnce(&V) -> Result<W, Mistake>,
) -> ActionSpec<W> {
    action.clone().map_verb(|verb| faults.keep("verb", compile(&verb)).unwrap_or_default())
}

fn compile_mind<V: Clone>(spec: &RulesSpec<V>, vocabulary: Vocabulary, faults: &mut Faults) -> Option<Rules<V>> {
    Rules::new(spec, vocabulary)
        .map_err(|mistakes| mistakes.into_iter().for_each(|mistake| faults.report(mistake)))
        .ok()
}
