//! Random levels, rules and commands. The same seed gives the same ones.

use ironwill_mind::{Id, Names};
use ironwill_sim::{Cell, Command, Drive, Game, Order, Thing, UnitId, Vec2};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const KINDS: [&str; 7] = ["harvester", "harvester", "builder", "builder", "attacker", "patroller", "marksman"];
const RESOURCES: [&str; 4] = ["gold", "iron", "wood", "stone"];
const GOALS: [&str; 10] =
    ["harvest", "flee", "patrol", "attack", "heal", "explore", "build", "take_cover", "ambush", "charge"];

pub struct Chaos(Pcg32);

impl Chaos {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words.choose(&mut self.0).copied().unwrap_or_default()
    }

    fn several(&mut self, most: usize, mut entry: impl FnMut(&mut Self) -> String) -> String {
        (0..self.0.random_range(0..=most)).map(|_| entry(self) + ", ").collect()
    }

    /// The text of a level.
    pub fn level(&mut self) -> String {
        let (width, height) = (self.0.random_range(16..44), self.0.random_range(12..28));
        let mut rows = vec![vec!['.'; width]; height];
        for _ in 0..self.0.random_range(0..width * height / 22) {
            let (x, y, length) =
                (self.0.random_range(0..width), self.0.random_range(0..height), self.0.random_range(1..7));
            let (letter, across) = (['#', '#', '~', '='][self.0.random_range(0..4)], self.0.random_bool(0.5));
            (0..length).for_each(|step| {
                if across { rows[y][(x + step) % width] = letter } else { rows[(y + step) % height][x] = letter }
            });
        }
        // Each thing gets a square of 2×2 cells to itself, which is cleared for it.
        let mut plots: Vec<(usize, usize)> =
            (0..width / 2).flat_map(|x| (0..height / 2).map(move |y| (2 * x, 2 * y))).collect();
        plots.shuffle(&mut self.0);
        let mut plot = || {
            let (x, y) = plots.pop().unwrap_or_default();
            rows[y..y + 2].iter_mut().for_each(|row| row[x..x + 2].fill('.'));
            (x, y)
        };
        let (mut teams, mut buildings, mut units, mut waves) =
            (String::new(), String::new(), String::new(), String::new());
        for team in &["blue", "red", "green"][..self.0.random_range(1..=3)] {
            let [stock, wants] =
                [(); 2].map(|()| RESOURCES.map(|name| format!("{name:?}: {}", self.0.random_range(0..200))).join(", "));
            let extra = self.one_of(&[
                "",
                "",
                "",
                r#"commander: "easy""#,
                r#"commander: "hard""#,
                "squads: false",
                r#"allies: ["blue"]"#,
            ]);
            teams += &format!("(name: {team:?}, stock: {{{stock}}}, wants: {{{wants}}}, {extra}), ");
            buildings += &format!("(kind: \"base\", team: {team:?}, at: {:?}), ", plot());
            buildings += &self.several(2, |chaos| {
                let (kind, needs) = (
                    chaos.one_of(&["house", "tower", "wall", "base"]),
                    chaos.one_of(&["{}", r#"{"wood": 3, "stone": 2}, places: 1"#]),
                );
                format!("(kind: {kind:?}, team: {team:?}, at: {:?}, needs: {needs})", plot())
            });
            let mut unit = |chaos: &mut Self| {
                let (kind, count, at) = (chaos.one_of(&KINDS), chaos.0.random_range(1..4), plot());
                let route = chaos.several(2, |chaos| {
                    format!("({}, {})", chaos.0.random_range(0..width), chaos.0.random_range(0..height))
                });
                let goals = chaos.several(1, |chaos| format!("{:?}", chaos.one_of(&GOALS)));
                format!(
                    "(kind: {kind:?}, team: {team:?}, at: {at:?}, count: {count}, route: [{route}], add_goals: [{goals}])"
                )
            };
            units += &(unit(self) + ", " + &self.several(3, &mut unit));
            waves += &self
                .several(1, |chaos| format!("(after: {}, units: [{}])", chaos.0.random_range(1..200), unit(chaos)));
        }
        let deposits = self.several(7, |chaos| {
            let (resource, amount, places) =
                (chaos.one_of(&RESOURCES), chaos.0.random_range(1..400), chaos.0.random_range(1..5));
            format!(
                "(resource: {resource:?}, at: {:?}, amount: {amount}, places: {places}, hidden: {})",
                plot(),
                chaos.0.random_bool(0.2)
            )
        });
        let pickups =
            self.several(3, |chaos| format!("(kind: {:?}, at: {:?})", chaos.one_of(&["health", "ammo"]), plot()));
        let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
        format!(
            "(map: Rows({rows:#?}),\nteams: [{teams}],\nbuildings: [{buildings}],\ndeposits: [{deposits}],\npickups: [{pickups}],\nunits: [{units}],\nwaves: [{waves}],\nrules: {})",
            self.rules()
        )
    }

    fn rules(&mut self) -> String {
        let dice = &mut self.0;
        let goals: Vec<&str> = GOALS.sample(dice, 2).copied().collect();
        let goals: String = goals
            .iter()
            .map(|goal| format!("(name: {goal:?}, weight: {:.2}), ", dice.random_range(0.1..3.0)))
            .collect();
        let (speed, radius, capacity) =
            (dice.random_range(2.0..6.0), dice.random_range(0.3..0.45), dice.random_range(1..12));
        let (kind, budget) = (KINDS[dice.random_range(0..KINDS.len())], [5, 20, 400][dice.random_range(0..3)]);
        let kind = format!(
            "(name: {kind:?}, speed: {speed:.2}, radius: {radius:.2}, capacity: {capacity}, think_every: {:.2})",
            dice.random_range(0.0..0.6)
        );
        format!("(goals: [{goals}], kinds: [{kind}], tuning: (search_budget: {budget}))")
    }

    fn id<I: Id>(&mut self, names: &Names<I>) -> I {
        I::from_index(self.0.random_range(0..names.len()))
    }

    /// Now and then a command, for any team.
    pub fn command(&mut self, game: &Game) -> Option<Command> {
        self.0.random_ratio(1, 90).then_some(())?;
        let (level, names) = (game.level(), &game.level().rules.names);
        let (team, at) = (
            self.id(&level.team_names),
            Cell::new(self.0.random_range(0..level.map.width()), self.0.random_range(0..level.map.height())),
        );
        let units: Vec<UnitId> = game
            .units()
            .filter(|view| view.unit.team == team && self.0.random_bool(0.4))
            .map(|view| view.unit.id)
            .collect();
        let (building, site) = game.buildings().iter().choose(&mut self.0).map(|(id, building)| (id, building.at))?;
        let deposit = game.deposits().iter().choose(&mut self.0).map_or(at, |(_, deposit)| deposit.at);
        let (anyone, Cell { x, y }) = (game.units().choose(&mut self.0)?.unit.id, at);
        let orders = [
            Order::Move(x, y),
            Order::Move(x, y),
            Order::AttackMove(x, y),
            Order::Attack(Thing::Unit(anyone)),
            Order::Attack(Thing::Building(building)),
            Order::Harvest(deposit.x, deposit.y),
            Order::Build(site.x, site.y),
            Order::TakeCover(x, y),
            Order::Flank(x, y),
            Order::FireAt(x, y),
            Order::Hold,
        ];
        let (order, force) = (*orders.choose(&mut self.0)?, self.0.random_bool(0.2));
        let drives = [
            Drive::Go { to: at.centre(), running: force },
            Drive::Head { direction: Vec2::new(0.6, -1.0), running: true },
            Drive::Shoot(Thing::Unit(anyone)),
            Drive::Unload,
        ];
        Some(match self.0.random_range(0..24) {
            0..5 => Command::Order { units, order, force },
            5 => Command::Queue { units, order, force },
            6..10 => Command::Order { units, order: Order::Release, force },
            10 => Command::Route { units, route: vec![at, deposit][..self.0.random_range(0..=2)].to_vec() },
            11 | 12 => Command::SetGoal { units, goal: self.id(level.rules.mind.goals()), on: !force },
            13 => Command::Want { team, resource: self.id(&names.resources), amount: self.0.random_range(0..500) },
            14 => Command::Caution { team, caution: self.0.random() },
            15..18 => Command::Train { building, kind: self.id(&names.kinds) },
            18 => {
                if force {
                    Command::Demolish { building }
                } else {
                    Command::CancelTraining { building, position: 0 }
                }
            }
            19 => Command::Rally { building, at },
            20 | 21 => Command::Place { team, kind: self.id(&names.buildings), at },
            22 => Command::Hurt { unit: anyone, share: self.0.random_range(-0.5..0.8) },
            _ => Command::Drive { units, drive: drives.choose(&mut self.0).copied() },
        })
    }
}
