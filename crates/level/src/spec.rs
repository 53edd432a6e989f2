//! Levels as they are written. The comments on fields and variants are the manual's reference.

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
    /// The version of the file format, which is 1.
    #[serde(default, rename = "format")]
    _format: u32,
    /// The level's title, which is the name of its file unless given.
    pub name: Option<String>,
    /// The briefing that the player reads.
    #[serde(default)]
    pub about: String,
    /// The seed of the level's random numbers, which is 0 unless given.
    #[serde(default)]
    pub seed: u64,
    /// The terrain, as `Rows([…])` or `File("x.map")`. It is required. Everything outside the map
    /// counts as wall.
    pub map: MapSpec,
    /// The teams, from 1 to 16 of them, which are required. The first is the player's.
    pub teams: Vec<TeamSpec>,
    /// The buildings and building sites that are there at the start.
    #[serde(default)]
    pub buildings: Vec<BuildingSpec>,
    /// The deposits of resources. A deposit blocks its cell until it is empty, unless the rules
    /// make its resource flat.
    #[serde(default)]
    pub deposits: Vec<DepositSpec>,
    /// The things that lie on the ground for units to pick up.
    #[serde(default)]
    pub pickups: Vec<PickupSpec>,
    /// Spots of cover, beside those that the terrain gives. Each has a cell `at`, the direction
    /// `facing` from which it shelters (`North`, `NorthEast` and so on), and a `kind`, which is
    /// `Cover` unless it is given as `Ambush` or `Lookout`.
    #[serde(default)]
    pub spots: Vec<Spot>,
    /// The units that are there at the start.
    #[serde(default)]
    pub units: Vec<UnitSpec>,
    /// Up to 1,024 groups of units that arrive at set times.
    #[serde(default)]
    pub waves: Vec<WaveSpec>,
    /// Orders that are given at set times, as a player would give them.
    #[serde(default)]
    pub orders: Vec<OrderSpec>,
    /// Up to 1,024 triggers, each of which does something when its conditions hold.
    #[serde(default)]
    pub triggers: Vec<TriggerSpec>,
    /// Up to 1,024 triggers that win the level with nothing but orders to the first team. They fire
    /// only under `ironwill run --solution`, in the expectation `Solved`, and when the player asks
    /// to be shown.
    #[serde(default)]
    pub solution: Vec<TriggerSpec>,
    /// Up to 16 ways to play that skip the level's lesson, and ought to lose.
    #[serde(default)]
    pub lazy: Vec<LazySpec>,
    /// Whether fog hides what the player's team cannot see, which it does unless given. With
    /// `false` the player sees everything.
    pub fog: Option<bool>,
    /// The conditions for a win. The first team wins when all of them hold.
    #[serde(default)]
    pub win: Vec<ConditionSpec>,
    /// The conditions for a loss. The first team loses when any one of them holds.
    #[serde(default)]
    pub lose: Vec<ConditionSpec>,
    /// What a win is scored by. `Time` shows the time that it took.
    pub score: Option<LevelScore>,
    /// The settings that make the level a puzzle, in which the player gives no orders and can
    /// change only the first team's minds.
    pub puzzle: Option<Puzzle>,
    /// How the ground is drawn, which is `Meadow` unless it is given as `Desert` or `Snow`. It
    /// changes only the picture.
    #[serde(default)]
    pub landscape: Landscape,
    /// With `true` the camera follows the action, until the player moves it.
    #[serde(default)]
    pub follow: bool,
    /// The controls that stay hidden until a trigger `shows` them, out of `Goals`, `Orders`,
    /// `Tasks`, `Intent`, `Build`, `Train` and `Upgrades`.
    #[serde(default)]
    pub hides: Vec<Controls>,
    /// The level's changes to the standard rules, written like a rule file.
    #[serde(default)]
    pub rules: RuleFile,
    /// The expectations that `ironwill test` checks.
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
    /// `Rows(["..#.", ".~=."])` draws the map row by row. A `.` is ground, a `#` is a wall that
    /// blocks walking and sight, a `~` is water that blocks walking, and a `=` is low cover that
    /// blocks walking and gives shelter.
    Rows(Vec<String>),
    /// `File("x.map")` reads a grid map in the Moving AI format from the level's folder.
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
    /// The team's name, which is required.
    pub name: String,
    /// How much of each resource the team starts with, as in `{"gold": 40}`, and nothing unless
    /// given.
    #[serde(default)]
    pub stock: AmountsSpec,
    /// How much of each resource the team wants. Harvesters fetch the resource that is furthest
    /// short, go on when all the wants are met, and take unlisted resources last.
    #[serde(default)]
    pub wants: AmountsSpec,
    /// Whether the team's squad planner is on, which it is unless given.
    pub squads: Option<bool>,
    /// How cautious the team is, from 0 to 1, and 0.5 unless given.
    pub caution: Option<f32>,
    /// The commander that plays the team, such as `"hard"`, and none unless given.
    pub commander: Option<String>,
    /// The name of a personality from the rules, for the team's units.
    pub personality: Option<String>,
    /// Numbers that multiply the weights of goals for the team's units, as in `{"flee": 2}`.
    pub weights: Option<AmountsSpec<f32>>,
    /// The values with which variables start for this team, by the variable's name.
    pub vars: Option<AmountsSpec<f32>>,
    /// Changes to the rules that hold for this team alone, written like a rule file.
    pub rules: Option<RuleFile>,
    /// The names of the teams that are on its side, and all others are enemies. It is enough that
    /// one of two teams lists the other, and an ally's ally is an ally. Allies share all that they
    /// sense.
    #[serde(default)]
    pub allies: Vec<String>,
    /// The team's own conditions for a win. When all of them hold, the level is won if the team is
    /// on the first team's side, and is otherwise lost.
    #[serde(default)]
    pub win: Vec<ConditionSpec>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildingSpec {
    /// The kind of building, which is required. The standard kinds are `base`, `house`, `tower` and
    /// `wall`.
    pub kind: String,
    /// The name of the team that owns it, or `"nobody"`. It is required.
    pub team: String,
    /// The building's top left cell, which is required.
    pub at: Cell,
    /// A name by which orders, conditions and expectations can refer to it.
    pub name: Option<String>,
    /// Its health in percent, from 1 to 100, and 100 unless given.
    pub health: Option<f32>,
    /// The resources that builders have yet to bring, as in `{"iron": 20}`. With these it starts as
    /// a building site.
    #[serde(default)]
    pub needs: AmountsSpec,
    /// How many builders can work on it at once, from 1 to 1000, and 4 unless given.
    pub places: Option<u32>,
    /// The cell to which the units that it trains go.
    pub rally: Option<Cell>,
    /// The goods that it holds at the start. Those of a store go into its team's stock.
    #[serde(default)]
    pub holds: AmountsSpec,
    /// The values with which its variables start, by name. Each must be a variable of buildings.
    pub vars: Option<AmountsSpec<f32>>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct DepositSpec {
    /// The resource that it holds, which is required.
    pub resource: String,
    /// The deposit's cell, which is required.
    pub at: Cell,
    /// How much it holds at the start, which is required.
    pub amount: u32,
    /// The most that it can grow back to. This cannot be less than `amount`, and equals it unless
    /// given.
    pub most: Option<u32>,
    /// How many units can work it at once, from 1 to 1000, and 4 unless given.
    pub places: Option<u32>,
    /// With `true` a team has to find the deposit. Otherwise every team knows of it from the start.
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct PickupSpec {
    /// The kind of pickup, which is required. The standard kinds are `health` and `ammo`.
    pub kind: String,
    /// The pickup's cell, which is required.
    pub at: Cell,
    /// With `true` a team has to find the pickup. Otherwise every team knows of it from the start.
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitSpec {
    /// The kind of unit, which is required. The standard kinds are `harvester`, `builder`,
    /// `attacker`, `patroller` and `marksman`.
    pub kind: String,
    /// The name of the unit's team, or `"nobody"`. It is required.
    pub team: String,
    /// The cell at which the unit starts, which is required.
    pub at: Cell,
    /// A name by which orders, conditions and expectations can refer to it. Without one, a unit is
    /// called after its kind, as in `attacker-1`.
    pub name: Option<String>,
    /// How many such units to place on the nearest free cells, and 1 unless given. With
    /// `name: "miner"` and `count: 3` they are called `miner-1` to `miner-3`, and `miner` names the
    /// whole group.
    pub count: Option<u32>,
    /// Its health in percent, from 1 to 100, and 100 unless given.
    pub health: Option<f32>,
    /// The direction in which it faces at the start: `North`, `NorthEast` and so on.
    pub facing: Option<Facing>,
    /// Up to 256 cells that it patrols in a loop. A single cell is a place to guard.
    #[serde(default)]
    pub route: Vec<Cell>,
    /// The name of its squad, whose members must all be of one team.
    pub squad: Option<String>,
    /// With `false` the unit does only what it is ordered to, and fires only under `Attack`,
    /// `AttackMove` and `FireAt`.
    pub ai: Option<bool>,
    /// The goals that it has in place of those of its kind. It always has `obey` and `idle`.
    pub goals: Option<Vec<String>>,
    /// Goals that it has beside those of its kind.
    pub add_goals: Option<Vec<String>>,
    /// Goals of its kind that it does not have. It always keeps `obey` and `idle`.
    pub remove_goals: Option<Vec<String>>,
    /// The actions that it has in place of those of its kind.
    pub actions: Option<Vec<String>>,
    /// Actions that it has beside those of its kind.
    pub add_actions: Option<Vec<String>>,
    /// Actions of its kind that it does not have.
    pub remove_actions: Option<Vec<String>>,
    /// The name of a personality from the rules, for this unit.
    pub personality: Option<String>,
    /// Numbers that multiply the weights of goals for this unit, as in `{"flee": 2}`.
    pub weights: Option<AmountsSpec<f32>>,
    /// The values with which its variables start, by name.
    pub vars: Option<AmountsSpec<f32>>,
    /// How cautious this unit is, from 0 to 1, in place of its team's caution.
    pub caution: Option<f32>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct WaveSpec {
    /// The time at which the wave arrives, in seconds from the start of the game.
    pub after: f32,
    /// The units that arrive, written like the level's own `units`.
    pub units: Vec<UnitSpec>,
}

#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct OrderSpec {
    /// When the order is given, in seconds from the start of the game or from the firing of its
    /// trigger, and 0 unless given.
    #[serde(default)]
    pub after: f32,
    /// The name of the unit, counted group, squad, building or team that gets the order. A team
    /// means all that it has at that moment, including units that it has trained.
    pub to: String,
    /// A kind of unit or building, such as `"attacker"`, which narrows `to` down to that kind.
    pub kind: Option<String>,
    /// What is to be done, as in `Move(12, 1)`.
    pub order: InstructionSpec,
    /// With `true` the order matters more to a unit than staying alive.
    #[serde(default)]
    pub force: bool,
    /// With `true` the order waits until the unit's earlier orders are done.
    #[serde(default)]
    pub queue: bool,
    /// With `true`, an order that edits the rules holds only for the team in `to`, and not for
    /// every team. It is for `Weight`, `Curve`, `SquadWeight`, `QueryCost` and `Rules`.
    #[serde(default)]
    pub only: bool,
}

#[derive(Debug, Deserialize, DocumentedFields)]
pub(super) enum InstructionSpec {
    /// `Move(12, 1)` sends units to that cell, and ends when they arrive or are as near as they can
    /// get. On the way, a unit with the goal `attack` takes the shots that need no stop, and goes
    /// round enemies who are too strong for it.
    Move(i32, i32),
    /// `AttackMove(12, 1)` sends units to that cell, and ends when they arrive. A unit with the
    /// goal `attack` fights what it meets, and strays no further than it can see. Unless the order
    /// is forced, its squad chooses the tactics.
    AttackMove(i32, i32),
    /// `Attack("raider")` has units chase that unit or building until it is dead or they lose track
    /// of it, and break through any buildings that bar the way. The name of a group means the first
    /// of its members that is alive.
    Attack(String),
    /// `FireAt(12, 1)` has units get in range of that cell, and keep firing at it until the next
    /// order.
    FireAt(i32, i32),
    /// `Harvest(7, 0)` has units work the deposit at that cell, and ends when it is empty and the
    /// last load is home.
    Harvest(i32, i32),
    /// `TakeCover(12, 1)` has units take the free cover that is nearest to that cell, and fire from
    /// there until the next order.
    TakeCover(i32, i32),
    /// `Flank(12, 1)` sends units round to the side of that cell, out of sight as far as they can,
    /// and ends when they get there.
    Flank(i32, i32),
    /// `Build(4, 2)` has units supply or repair the building at that cell, and ends when it is
    /// built and whole.
    Build(i32, i32),
    /// `Named("mine", 12, 1)` gives units an order that a plugin has added, at that cell. The
    /// plugin says what it does and when it ends.
    Named(String, i32, i32),
    /// `Hold` has units stand where they are until the next order. They fire, but do not move.
    Hold,
    /// `Release` ends the units' orders at once, and leaves them to themselves.
    Release,
    /// `Patrol([(2, 1), (9, 1)])` gives units a route of up to 256 cells, or with one cell a place
    /// to guard. It leaves the march, as well as the fighting, to their squad.
    Patrol(Vec<Cell>),
    /// `SetGoal("heal", true)` switches that goal on for units, or with `false` switches it off.
    SetGoal(String, bool),
    /// `Group(1)` makes units the control group of that number, from 0 to 9.
    Group(usize),
    /// `Want("iron", 200)` sets how much of that resource a team wants.
    Want(String, u32),
    /// `Caution(0.8)` sets a team's caution, from 0 to 1.
    Caution(f32),
    /// `Place("tower", 4, 2)` has a team mark out a site for that kind of building at that cell,
    /// for its builders to work on.
    Place(String, i32, i32),
    /// `Task("raid", 40, 9)` has a team post a task of that kind at that cell, for its squads to
    /// bid for.
    Task(String, i32, i32),
    /// `CallOff("raid")` ends all of a team's tasks of that kind.
    CallOff(String),
    /// `Upgrade("market")` has a team pay for that upgrade.
    Upgrade(String),
    /// `Train("attacker")` has a building or a team pay for one unit of that kind. A team trains it
    /// at the building with the shortest queue.
    Train(String),
    /// `CancelTraining(0)` takes the unit at that place, counted from 0, out of a building's
    /// training queue, and pays its cost back. Given to a team, it goes to each of the team's
    /// buildings.
    CancelTraining(usize),
    /// `Rally(8, 3)` sets the cell to which a building's new units go. Given to a team, it goes to
    /// each of the team's buildings.
    Rally(i32, i32),
    /// `Demolish` pulls a building down. Given to a team, it goes to each of the team's buildings.
    Demolish,
    /// `Weight("flee", 3)` sets the weight of that goal of units, from 0 to 1000, as the debugger
    /// does. It is given to a team, but holds for every team unless the order has `only: true`.
    Weight(String, f32),
    /// `Curve("attack", 0, Step(1))` sets the curve of one of that goal's factors, counted from 0,
    /// as the debugger does. It is given to a team, but holds for every team unless the order has
    /// `only: true`.
    Curve(String, usize, Curve),
    /// `SquadWeight("flank", 1)` sets the weight of that goal of squads, from 0 to 1000. It is
    /// given to a team, but holds for every team unless the order has `only: true`.
    SquadWeight(String, f32),
    /// `KindGoal("attacker", "heal", true)` gives that kind of unit the goal, or with `false` takes
    /// it away. It is given to a team, but always holds for every team.
    KindGoal(String, String, bool),
    /// `KindAction("attacker", "rush", false)` takes the action away from that kind of unit, or
    /// with `true` gives it. It is given to a team, but always holds for every team.
    KindAction(String, String, bool),
    /// `QueryCost("enemy", 0, 2)` sets the weight of cost 0 in the query of the target `enemy` to
    /// 2, where costs are counted from 0. It is given to a team, but holds for every team unless
    /// the order has `only: true`.
    QueryCost(String, usize, f32),
    /// `Rules("(goals: [(name: \"flee\", weight: 3)])")` lays that rule text over the rules, as the
    /// mind editor does. It is given to a team, but holds for every team unless the order has
    /// `only: true`.
    Rules(String),
}

#[derive(Debug, Default, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields, default)]
pub(super) struct TriggerSpec {
    /// A name by which the condition `After` can refer to the trigger.
    pub name: Option<String>,
    /// The conditions, which are checked ten times a second. The trigger fires the first time that
    /// all of them hold, so with none it fires at the start.
    pub when: Vec<ConditionSpec>,
    /// Lets the trigger fire again, at the first check after so many seconds, from 0.1 up. Without
    /// it, the trigger fires only once. For a steady rate, use a routine.
    pub every: Option<f32>,
    /// Words to show to the player. The name of a key in braces becomes that key, so `{train_2}` is
    /// the key for the second kind that the base offers. An empty text closes the hint that is
    /// showing.
    pub say: Option<String>,
    /// A cell to point out to the player.
    pub mark: Option<Cell>,
    /// With `true` the game waits until the player has read the words or acted on them.
    pub pause: bool,
    /// The controls to bring in, out of those that the level `hides`.
    pub shows: Vec<Controls>,
    /// The units, building, kind of building or team that the effects in `does` happen to, and the
    /// first team unless given. A team's effects happen at the `mark`. If the trigger has a `say`,
    /// these units are selected.
    pub who: Option<String>,
    /// The effects that happen to `who` when the trigger fires.
    pub does: Vec<EffectSpec>,
    /// Units that arrive when the trigger fires, which it cannot have together with `every`. The
    /// condition `Eliminate` does not wait for them.
    pub units: Vec<UnitSpec>,
    /// Orders to give, whose `after` counts from the firing. The last must be due before `every`
    /// lets the trigger fire again.
    pub orders: Vec<OrderSpec>,
}

/// A way to play that skips the level's lesson.
#[derive(Debug, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub(super) struct LazySpec {
    /// What this way to play is called, as in `ironwill run LEVEL --lazy "do nothing"`.
    pub name: String,
    /// The triggers that play it, which like those of a solution can only give orders to the first
    /// team. With none, the player does nothing.
    #[serde(default)]
    pub triggers: Vec<TriggerSpec>,
}

#[derive(Clone, Debug, Deserialize, DocumentedFields)]
pub(crate) enum ConditionSpec {
    /// `Stock("gold", 100)` holds while the team has at least that much of the resource.
    Stock(String, u32),
    /// `Survive(60)` holds once the game has lasted that many seconds. It is the same as `TimeUp`,
    /// but reads better in `win`.
    Survive(f32),
    /// `Built("house")` holds while the team has a finished building of that kind. If the level
    /// starts the team with a site of that kind, only one that has been built since the start
    /// counts.
    Built(String),
    /// `Eliminate("red")` holds while that team has no unit, no wave to come, and no building other
    /// than barriers, such as walls, and landmarks. It does not wait for the units of a trigger.
    Eliminate(String),
    /// `Lost("base")` holds while the team has had finished buildings or units of that kind, and
    /// has none left.
    Lost(String),
    /// `TimeUp(60)` holds once the game has lasted that many seconds. It is the same as `Survive`,
    /// but reads better in `lose`.
    TimeUp(f32),
    /// `Have("tower", 2)` holds while the team has at least that many living units, or finished
    /// buildings, of the kind.
    Have(String, u32),
    /// `Wants("gold", 100)` holds while the team wants at least that much of the resource.
    Wants(String, u32),
    /// `CautionAbove(0.7)` holds while the team's caution is higher than that.
    CautionAbove(f32),
    /// `Sees("red")` holds while the team knows of a unit or a building of that other team.
    Sees(String),
    /// `Near("scout", (4, 2), 3)` holds while one of the named units is within 3 cells of the cell
    /// (4, 2).
    Near(String, Cell, f32),
    /// `Dead("raider")` holds while some of the named units have arrived, and all who have are
    /// dead.
    Dead(String),
    /// `Pursues("scout", "flee")` holds while one of the named units is pursuing that goal.
    Pursues(String, String),
    /// `HasGoal("scout", "heal")` holds while one of the named units has that goal switched on.
    HasGoal(String, String),
    /// `After("raid", 5)` holds while the trigger of that name last fired at least so many seconds
    /// ago.
    After(String, f32),
    /// `AtLeast("miner", "hunger", 0.5)` holds while that measure or formula is at least 0.5 for
    /// one of those named. The name can also be that of a building or a kind of building, and a
    /// team's name means the team itself rather than its units. A target that the formula names is
    /// sensed for the purpose.
    AtLeast(String, String, f32),
    /// `Below("miner", "hunger", 0.5)` holds while that measure or formula is less than 0.5 for one
    /// of those named. It takes the same names and formulas as `AtLeast`.
    Below(String, String, f32),
    /// `Outscores("blue", "red", "stock.gold")` holds while that measure or formula adds up to more
    /// for those named first than for those named second. It takes the same names as `AtLeast`, and
    /// the dead add nothing.
    Outscores(String, String, String),
    /// `Of("red", Lost("base"))` holds while the condition inside it holds for that team.
    Of(String, Box<ConditionSpec>),
    /// `Not(Sees("red"))` holds while the condition inside it does not.
    Not(Box<ConditionSpec>),
    /// `Any([TimeUp(60), Lost("base")])` holds while at least one of the conditions in its list
    /// does.
    Any(Vec<ConditionSpec>),
    /// `Titled("beat off the raid", Dead("raider"))` holds while the condition inside it does, and
    /// shows the player these words for it.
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
