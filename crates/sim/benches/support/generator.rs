//! Random levels, rules and commands. The same seed gives the same ones.

use ironwill_engine::Drive;
use ironwill_mind::{Id, Names};
use ironwill_sim::{Cell, Command, Game, Order, Thing, UnitId, Vec2};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const KINDS: [&str; 7] = [
    "harvester",
    "harvester",
    "builder",
    "builder",
    "attacker",
    "patroller",
    "marksman",
];
const RESOURCES: [&str; 4] = ["gold", "iron", "wood", "stone"];
const GOALS: [&str; 10] = [
    "harvest",
    "flee",
    "patrol",
    "attack",
    "heal",
    "explore",
    "build",
    "take_cover",
    "ambush",
    "charge",
];

/// The extra rules that one level in three has.
const MEDDLERS: &str = include_str!("meddlers.ron");
/// The extra rules that half of the other levels have.
const SHIFTERS: &str = include_str!("shifters.ron");

pub struct RandomGame(Pcg32);

impl RandomGame {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words.choose(&mut self.0).copied().unwrap_or_default()
    }

    fn several(&mut self, max: usize, mut entry: impl FnMut(&mut Self) -> String) -> String {
        (0..self.0.random_range(0..=max))
            .map(|_| entry(self) + ", ")
            .collect()
    }

    /// The text of a level.
    pub fn level(&mut self) -> String {
        let width = self.0.random_range(16..44);
        let height = self.0.random_range(12..28);
        let mut rows = vec![vec!['.'; width]; height];
        for _ in 0..self.0.random_range(0..width * height / 22) {
            let x = self.0.random_range(0..width);
            let y = self.0.random_range(0..height);
            let length = self.0.random_range(1..7);
            let letter = ['#', '#', '~', '='][self.0.random_range(0..4)];
            let across = self.0.random_bool(0.5);
            (0..length).for_each(|step| {
                if across {
                    rows[y][(x + step) % width] = letter
                } else {
                    rows[(y + step) % height][x] = letter
                }
            });
        }
        // Each thing gets a square of 2×2 cells to itself, which is cleared for it.
        let mut plots: Vec<(usize, usize)> = (0..width / 2)
            .flat_map(|x| (0..height / 2).map(move |y| (2 * x, 2 * y)))
            .collect();
        plots.shuffle(&mut self.0);
        let mut plot = || {
            let (x, y) = plots.pop().unwrap_or_default();
            rows[y..y + 2]
                .iter_mut()
                .for_each(|row| row[x..x + 2].fill('.'));
            (x, y)
        };
        let mut teams = String::new();
        let mut buildings = String::new();
        let mut units = String::new();
        let mut waves = String::new();
        let names = &["blue", "red", "green"][..self.0.random_range(1..=3)];
        for team in names {
            let [stock, wants] = [(); 2].map(|()| {
                RESOURCES
                    .map(|name| format!("{name:?}: {}", self.0.random_range(0..200)))
                    .join(", ")
            });
            let extra = self.one_of(&[
                "",
                "",
                "",
                r#"commander: "easy""#,
                r#"commander: "hard""#,
                "squads: false",
                r#"allies: ["blue"]"#,
            ]);
            teams +=
                &format!("(name: {team:?}, stock: {{{stock}}}, wants: {{{wants}}}, {extra}), ");
            buildings += &format!("(kind: \"base\", team: {team:?}, at: {:?}), ", plot());
            buildings += &self.several(2, |generator| {
                let kind = generator.one_of(&["house", "tower", "wall", "base"]);
                let needs = generator.one_of(&["{}", r#"{"wood": 3, "stone": 2}, places: 1"#]);
                format!(
                    "(kind: {kind:?}, team: {team:?}, at: {:?}, needs: {needs})",
                    plot()
                )
            });
            let mut unit = |generator: &mut Self| {
                let kind = generator.one_of(&KINDS);
                let count = generator.0.random_range(1..4);
                let at = plot();
                let route = generator.several(2, |generator| {
                    format!(
                        "({}, {})",
                        generator.0.random_range(0..width),
                        generator.0.random_range(0..height)
                    )
                });
                let goals =
                    generator.several(1, |generator| format!("{:?}", generator.one_of(&GOALS)));
                format!(
                    "(kind: {kind:?}, team: {team:?}, at: {at:?}, count: {count}, route: [{route}], add_goals: [{goals}])"
                )
            };
            units += &(unit(self) + ", " + &self.several(3, &mut unit));
            waves += &self.several(1, |generator| {
                format!(
                    "(after: {}, units: [{}])",
                    generator.0.random_range(1..200),
                    unit(generator)
                )
            });
        }
        let deposits = self.several(7, |generator| {
            let resource = generator.one_of(&RESOURCES);
            let amount = generator.0.random_range(1..400);
            let places = generator.0.random_range(1..5);
            format!(
                "(resource: {resource:?}, at: {:?}, amount: {amount}, places: {places}, hidden: {})",
                plot(),
                generator.0.random_bool(0.2)
            )
        });
        let pickups = self.several(3, |generator| {
            format!(
                "(kind: {:?}, at: {:?})",
                generator.one_of(&["health", "ammo"]),
                plot()
            )
        });
        let triggers = self.triggers(names, Cell::new(width as i32 / 2, height as i32 / 2));
        let rules = self.rules();
        let extra = if self.0.random_ratio(1, 3) {
            Some((MEDDLERS, "depot", &["meddler"][..]))
        } else {
            (self.0.random_bool(0.5)).then_some((SHIFTERS, "den", &["shifter", "barge"][..]))
        };
        // The extra rules are a team's own rules, so that sides which differ are soaked too.
        if let Some((text, building, kinds)) = extra {
            let own = text.split_once('\n').unwrap_or_default().1;
            teams = teams.replacen(
                "stock:",
                &format!("rules: {own}, stock:"),
                self.0.random_range(1..=names.len()),
            );
            buildings += &format!("(kind: {building:?}, team: \"nobody\", at: {:?}), ", plot());
            for team in names {
                for kind in kinds {
                    units += &format!(
                        "(kind: {kind:?}, team: {team:?}, at: {:?}, count: 3), ",
                        plot()
                    );
                }
            }
        }
        let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
        format!(
            "(map: Rows({rows:#?}),\nteams: [{teams}],\nbuildings: [{buildings}],\ndeposits: [{deposits}],\npickups: [{pickups}],\nunits: [{units}],\nwaves: [{waves}],\ntriggers: [{triggers}],\nrules: {rules})"
        )
    }

    /// Two triggers for every sort of condition, one of them negated. They do nothing, but the
    /// state records when each fired.
    fn triggers(&mut self, teams: &[&'static str], middle: Cell) -> String {
        let mut triggers = r#"(name: "first", when: [Survive(20)]),"#.to_owned();
        let team = self.one_of(teams);
        let kind = self.one_of(&KINDS);
        let goal = self.one_of(&GOALS);
        let amount = self.0.random_range(1..300);
        let conditions = [
            format!(r#"Stock("gold", {amount})"#),
            format!(r#"Wants("iron", {amount})"#),
            format!("TimeUp({amount})"),
            format!(r#"After("first", {amount})"#),
            r#"Built("house")"#.to_owned(),
            "CautionAbove(0.6)".to_owned(),
            format!("Eliminate({team:?})"),
            format!("Lost({kind:?})"),
            r#"Lost("base")"#.to_owned(),
            format!("Have({kind:?}, 3)"),
            format!("Sees({team:?})"),
            format!("Near({team:?}, {middle}, 6)"),
            format!("Dead({kind:?})"),
            format!(r#"Outscores({team:?}, "blue", "stock.gold")"#),
            format!("Pursues({kind:?}, {goal:?})"),
            format!(r#"Titled("either", Any([HasGoal({kind:?}, {goal:?}), Sees("blue")]))"#),
        ];
        for condition in conditions {
            let judged = format!("Of({:?}, {condition})", self.one_of(teams));
            triggers +=
                &format!("\n(when: [{judged}], every: 1.3), (when: [Not({judged})], every: 1.3),");
        }
        triggers
    }

    fn rules(&mut self) -> String {
        let rng = &mut self.0;
        let goals: Vec<&str> = GOALS.sample(rng, 2).copied().collect();
        let goals: String = goals
            .iter()
            .map(|goal| {
                format!(
                    "(name: {goal:?}, weight: {:.2}), ",
                    rng.random_range(0.1..3.0)
                )
            })
            .collect();
        let speed = rng.random_range(2.0..6.0);
        let radius = rng.random_range(0.3..0.45);
        let capacity = rng.random_range(1..12);
        let kind = KINDS[rng.random_range(0..KINDS.len())];
        let budget = [5, 20, 400][rng.random_range(0..3)];
        let kind = format!(
            "(name: {kind:?}, speed: {speed:.2}, radius: {radius:.2}, capacity: {capacity}, think_every: {:.2})",
            rng.random_range(0.0..0.6)
        );
        format!("(goals: [{goals}], kinds: [{kind}], tuning: (search_budget: {budget}))")
    }

    fn id<I: Id>(&mut self, names: &Names<I>) -> I {
        I::from_index(self.0.random_range(0..names.len()))
    }

    /// Now and then a command, for any team.
    pub fn command(&mut self, game: &Game) -> Option<Command> {
        self.0.random_ratio(1, 90).then_some(())?;
        let level = game.level();
        let names = &game.level().rules.names;
        let team = self.id(&level.team_names);
        let at = Cell::new(
            self.0.random_range(0..level.map.width()),
            self.0.random_range(0..level.map.height()),
        );
        let units: Vec<UnitId> = game
            .units()
            .filter(|view| view.unit.team == team && self.0.random_bool(0.4))
            .map(|view| view.unit.id)
            .collect();
        let (building, site) = game
            .buildings()
            .iter()
            .choose(&mut self.0)
            .map(|(id, building)| (id, building.at))?;
        let deposit = game
            .deposits()
            .iter()
            .choose(&mut self.0)
            .map_or(at, |(_, deposit)| deposit.at);
        let anyone = game.units().choose(&mut self.0)?.unit.id;
        let Cell { x, y } = at;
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
        let order = *orders.choose(&mut self.0)?;
        let force = self.0.random_bool(0.2);
        let drives = [
            Drive::Go {
                to: at.centre(),
                running: force,
            },
            Drive::Head {
                direction: Vec2::new(0.6, -1.0),
                running: true,
            },
            Drive::Shoot(Thing::Unit(anyone)),
            Drive::Unload,
        ];
        Some(match self.0.random_range(0..27) {
            26 => Command::Upgrade {
                team,
                upgrade: Id::from_index(self.0.random_range(0..3)),
            },
            24 => Command::PostTask {
                team,
                kind: self.id(&names.tasks),
                at,
            },
            25 => Command::CallOff {
                team,
                task: Id::from_index(self.0.random_range(0..4)),
            },
            0..5 => Command::Order {
                units,
                order,
                force,
            },
            5 => Command::Queue {
                units,
                order,
                force,
            },
            6..10 => Command::Order {
                units,
                order: Order::Release,
                force,
            },
            10 => Command::Route {
                units,
                route: vec![at, deposit][..self.0.random_range(0..=2)].to_vec(),
            },
            11 | 12 => Command::SetGoal {
                units,
                goal: self.id(level.rules.mind.goals()),
                on: !force,
            },
            13 => Command::Want {
                team,
                resource: self.id(&names.resources),
                amount: self.0.random_range(0..500),
            },
            14 => Command::Caution {
                team,
                caution: self.0.random(),
            },
            15..18 => Command::Train {
                building,
                kind: self.id(&names.kinds),
            },
            18 => {
                if force {
                    Command::Demolish { building }
                } else {
                    Command::CancelTraining {
                        building,
                        position: 0,
                    }
                }
            }
            19 => Command::Rally { building, at },
            20 | 21 => Command::Place {
                team,
                kind: self.id(&names.buildings),
                at,
            },
            22 => Command::Hurt {
                unit: anyone,
                share: self.0.random_range(-0.5..0.8),
            },
            _ => Command::Drive {
                units,
                drive: drives.choose(&mut self.0).copied(),
            },
        })
    }
}
