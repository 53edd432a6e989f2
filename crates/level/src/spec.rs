//! Levels as they are written. `docs/levels.md` describes every field.

use documented::DocumentedFields;
use ironwill_map::{Cell, Facing, Spot};
use ironwill_mind::Curve;
use ironwill_rules::{AmountsSpec, EffectSpec, RuleFile, SetEdit};
use serde::Deserialize;

use crate::Puzzle;
use crate::expectation::Expectation;

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct LevelSpec {
    /// Checked before the file is parsed.
    #[serde(default, rename = "format")]
    _format: u32,
    pub name: Option<String>,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub seed: u64,
    pub map: MapSpec,
    pub teams: Vec<TeamSpec>,
    #[serde(default)]
    pub buildings: Vec<BuildingSpec>,
    #[serde(default)]
    pub deposits: Vec<DepositSpec>,
    #[serde(default)]
    pub pickups: Vec<PickupSpec>,
    #[serde(default)]
    pub spots: Vec<Spot>,
    #[serde(default)]
    pub units: Vec<UnitSpec>,
    #[serde(default)]
    pub waves: Vec<WaveSpec>,
    #[serde(default)]
    pub orders: Vec<OrderSpec>,
    #[serde(default)]
    pub triggers: Vec<TriggerSpec>,
    #[serde(default)]
    pub solution: Vec<TriggerSpec>,
    #[serde(default)]
    pub lazy: Vec<LazySpec>,
    pub fog: Option<bool>,
    #[serde(default)]
    pub win: Vec<ConditionSpec>,
    #[serde(default)]
    pub lose: Vec<ConditionSpec>,
    pub score: Option<LevelScore>,
    pub puzzle: Option<Puzzle>,
    #[serde(default)]
    pub landscape: Landscape,
    #[serde(default)]
    pub follow: bool,
    #[serde(default)]
    pub hides: Vec<Controls>,
    #[serde(default)]
    pub rules: RuleFile,
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

/// A group of the window's controls, which a level can hide until it has taught them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[expect(missing_docs, reason = "the names are those on screen")]
#[non_exhaustive]
pub enum Controls {
    Goals,
    Orders,
    Tasks,
    Intent,
    Build,
    Train,
    Upgrades,
}

#[derive(Debug, Deserialize, DocumentedFields)]
pub(super) enum MapSpec {
    Rows(Vec<String>),
    File(String),
}

/// What a won level is scored by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum LevelScore {
    /// The time taken to win.
    Time,
}

/// How a level's ground is drawn. It does not affect play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Landscape {
    #[default]
    Meadow,
    Desert,
    Snow,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct TeamSpec {
    pub name: String,
    #[serde(default)]
    pub stock: AmountsSpec,
    #[serde(default)]
    pub wants: AmountsSpec,
    pub squads: Option<bool>,
    pub caution: Option<f32>,
    pub commander: Option<String>,
    pub personality: Option<String>,
    pub weights: Option<AmountsSpec<f32>>,
    pub vars: Option<AmountsSpec<f32>>,
    pub rules: Option<RuleFile>,
    #[serde(default)]
    pub allies: Vec<String>,
    #[serde(default)]
    pub win: Vec<ConditionSpec>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildingSpec {
    pub kind: String,
    pub team: String,
    pub at: Cell,
    pub name: Option<String>,
    pub health: Option<f32>,
    #[serde(default)]
    pub needs: AmountsSpec,
    pub places: Option<u32>,
    pub rally: Option<Cell>,
    #[serde(default)]
    pub holds: AmountsSpec,
    pub vars: Option<AmountsSpec<f32>>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct DepositSpec {
    pub resource: String,
    pub at: Cell,
    pub amount: u32,
    pub most: Option<u32>,
    pub places: Option<u32>,
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct PickupSpec {
    pub kind: String,
    pub at: Cell,
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitSpec {
    pub kind: String,
    pub team: String,
    pub at: Cell,
    pub name: Option<String>,
    pub count: Option<u32>,
    pub health: Option<f32>,
    pub facing: Option<Facing>,
    #[serde(default)]
    pub route: Vec<Cell>,
    pub squad: Option<String>,
    pub ai: Option<bool>,
    pub goals: Option<Vec<String>>,
    pub add_goals: Option<Vec<String>>,
    pub remove_goals: Option<Vec<String>>,
    pub actions: Option<Vec<String>>,
    pub add_actions: Option<Vec<String>>,
    pub remove_actions: Option<Vec<String>>,
    pub personality: Option<String>,
    pub weights: Option<AmountsSpec<f32>>,
    pub vars: Option<AmountsSpec<f32>>,
    pub caution: Option<f32>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct WaveSpec {
    pub after: f32,
    pub units: Vec<UnitSpec>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct OrderSpec {
    #[serde(default)]
    pub after: f32,
    pub to: String,
    pub kind: Option<String>,
    pub order: InstructionSpec,
    #[serde(default)]
    pub force: bool,
    #[serde(default)]
    pub queue: bool,
    #[serde(default)]
    pub only: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
pub(super) enum InstructionSpec {
    Move(i32, i32),
    AttackMove(i32, i32),
    Attack(String),
    FireAt(i32, i32),
    Harvest(i32, i32),
    TakeCover(i32, i32),
    Flank(i32, i32),
    Build(i32, i32),
    Named(String, i32, i32),
    Hold,
    Release,
    Patrol(Vec<Cell>),
    SetGoal(String, bool),
    Group(usize),
    Want(String, u32),
    Caution(f32),
    Place(String, i32, i32),
    Task(String, i32, i32),
    CallOff(String),
    Upgrade(String),
    Train(String),
    CancelTraining(usize),
    Rally(i32, i32),
    Demolish,
    Weight(String, f32),
    Curve(String, usize, Curve),
    SquadWeight(String, f32),
    KindGoal(String, String, bool),
    KindAction(String, String, bool),
    QueryCost(String, usize, f32),
    Rules(String),
}

#[derive(Debug, Default, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields, default)]
pub(super) struct TriggerSpec {
    pub name: Option<String>,
    pub when: Vec<ConditionSpec>,
    pub every: Option<f32>,
    pub say: Option<String>,
    pub mark: Option<Cell>,
    pub pause: bool,
    pub shows: Vec<Controls>,
    pub who: Option<String>,
    pub does: Vec<EffectSpec>,
    pub units: Vec<UnitSpec>,
    pub orders: Vec<OrderSpec>,
}

/// A way to play that skips the level's lesson.
#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct LazySpec {
    pub name: String,
    #[serde(default)]
    pub triggers: Vec<TriggerSpec>,
}

#[derive(Clone, Debug, Deserialize, DocumentedFields)]
pub(crate) enum ConditionSpec {
    Stock(String, u32),
    Survive(f32),
    Built(String),
    Eliminate(String),
    Lost(String),
    TimeUp(f32),
    Have(String, u32),
    Wants(String, u32),
    CautionAbove(f32),
    Sees(String),
    Near(String, Cell, f32),
    Dead(String),
    Pursues(String, String),
    HasGoal(String, String),
    After(String, f32),
    AtLeast(String, String, f32),
    Below(String, String, f32),
    Outscores(String, String, String),
    Of(String, Box<ConditionSpec>),
    Not(Box<ConditionSpec>),
    Any(Vec<ConditionSpec>),
    Titled(String, Box<ConditionSpec>),
}

impl UnitSpec {
    pub fn goal_edits(&self) -> SetEdit<'_> {
        SetEdit {
            fields: SetEdit::GOALS,
            earlier: &None,
            lists: [&self.goals, &self.add_goals, &self.remove_goals],
        }
    }

    pub fn action_edits(&self) -> SetEdit<'_> {
        let lists = [&self.actions, &self.add_actions, &self.remove_actions];
        SetEdit {
            fields: SetEdit::ACTIONS,
            earlier: &None,
            lists,
        }
    }
}
