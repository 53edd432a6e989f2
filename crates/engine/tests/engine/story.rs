//! A game with its whole trace, and short ways to ask about both.

use std::sync::Arc;

use ironwill_engine::{Command, Game, UnitView};
use ironwill_level::{Level, Outcome};
use ironwill_map::Cell;
use ironwill_rules::{Holder, Order, TeamId, Tick};
use ironwill_text::Source;

pub struct Line {
    pub t: f64,
    pub unit: String,
    pub event: &'static str,
    pub name: String,
    pub why: String,
}

pub struct Story {
    pub game: Game,
    pub lines: Vec<Line>,
}

/// Open ground.
pub fn field(width: usize, height: usize) -> String {
    vec![".".repeat(width); height].join("\n")
}

/// A level's text. Its teams are blue and red, unless `fields` says otherwise.
pub fn level_text(map: &str, fields: &str) -> String {
    let teams = if fields.contains("teams:") {
        ""
    } else {
        r#"teams: [(name: "blue"), (name: "red")],"#
    };
    format!(
        "(map: Rows({:?}), {teams}\n{fields})",
        map.split_whitespace().collect::<Vec<_>>()
    )
}

pub fn load(text: &str) -> Arc<Level> {
    Arc::new(
        Game::builder()
            .parse(Source::new("story.ron", text))
            .unwrap_or_else(|errors| panic!("{errors}")),
    )
}

/// The mistakes in a level, or else its warnings.
pub fn diagnostics(fields: &str) -> String {
    match Game::builder().parse(Source::new("story.ron", &level_text(&field(12, 3), fields))) {
        Ok(level) => level
            .warnings()
            .into_iter()
            .map(|warning| format!("warning: {}\n", warning.text))
            .collect(),
        Err(errors) => errors.to_string(),
    }
}

impl Story {
    pub fn new(map: &str, fields: &str) -> Self {
        Self::of(load(&level_text(map, fields)), 1)
    }

    pub fn of(level: Arc<Level>, seed: u64) -> Self {
        Self {
            game: Game::new(level, seed),
            lines: Vec::new(),
        }
    }

    /// Plays until `seconds` or the outcome, and shows the game to `watch` after every tick.
    pub fn watch(&mut self, seconds: f64, mut watch: impl FnMut(&Game)) -> &mut Self {
        while self.game.tick() < Tick::at(seconds) && self.game.outcome() == Outcome::Undecided {
            self.game.step();
            self.lines.extend(self.game.trace().map(|line| Line {
                t: line.t,
                unit: line.unit.to_owned(),
                event: line.event,
                name: line.name.to_owned(),
                why: line.why.unwrap_or_default().to_owned(),
            }));
            watch(&self.game);
        }
        self
    }

    pub fn play(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_| {})
    }

    pub fn wins_by(&mut self, seconds: f64) -> &mut Self {
        assert_eq!(
            self.play(seconds).game.outcome(),
            Outcome::Won,
            "{}",
            self.minds()
        );
        self
    }

    fn minds(&self) -> String {
        self.game
            .units()
            .map(|view| {
                format!(
                    "{} at {}: {}\n",
                    view.unit.name,
                    view.body.at,
                    view.summary()
                )
            })
            .collect()
    }

    pub fn unit(&self, name: &str) -> UnitView<'_> {
        self.game.unit_named(name).unwrap()
    }

    pub fn distance(&self, name: &str, x: i32, y: i32) -> f32 {
        self.unit(name).body.at.distance(Cell::new(x, y).centre())
    }

    pub fn stock(&self, resource: &str) -> u32 {
        self.game.teams()[TeamId::PLAYER].stock(
            self.game
                .level()
                .rules
                .names
                .resources
                .get(resource)
                .unwrap(),
        )
    }

    pub fn carried(&self, name: &str, resource: &str) -> u32 {
        let resource = self
            .game
            .level()
            .rules
            .names
            .resources
            .get(resource)
            .unwrap();
        let goods = self.game.goods(self.unit(name).unit.id.into());
        goods
            .iter()
            .filter(|(own, _)| *own == resource)
            .map(|(_, amount)| amount)
            .sum()
    }

    pub fn variable(&self, of: impl Into<Holder>, name: &str) -> f32 {
        self.game
            .variables(of.into())
            .iter()
            .find(|variable| variable.name == name)
            .unwrap()
            .value
    }

    /// A variable of the unit called `who`.
    pub fn var(&self, who: &str, name: &str) -> f32 {
        self.variable(self.unit(who).unit.id, name)
    }

    pub fn rejections(&self) -> Vec<&str> {
        self.game.rejections().map(|(_, why)| why).collect()
    }

    fn about<'a>(&'a self, who: &'a str, event: &'a str) -> impl Iterator<Item = &'a Line> {
        self.lines
            .iter()
            .filter(move |line| line.event == event && line.unit.starts_with(who))
    }

    /// The names in the events of one sort, for the units whose names start with `who`.
    pub fn names<'a>(&'a self, who: &'a str, event: &'a str) -> Vec<&'a str> {
        self.about(who, event)
            .map(|line| line.name.as_str())
            .collect()
    }

    pub fn goals<'a>(&'a self, who: &'a str) -> Vec<&'a str> {
        self.names(who, "goal")
    }

    /// The time of the first such event, in seconds.
    pub fn when(&self, who: &str, event: &str, name: &str) -> Option<f64> {
        self.about(who, event)
            .find(|line| line.name == name)
            .map(|line| line.t)
    }

    pub fn did(&self, who: &str, action: &str) -> bool {
        self.when(who, "action", action).is_some()
    }

    pub fn order(&mut self, who: &str, order: Order, force: bool) -> &mut Self {
        let units = self
            .game
            .units()
            .filter(|view| view.unit.name.starts_with(who))
            .map(|view| view.unit.id)
            .collect();
        self.game.submit(Command::Order {
            units,
            order,
            force,
        });
        self
    }

    pub fn hurt(&mut self, who: &str, share: f32) -> &mut Self {
        self.game.submit(Command::Hurt {
            unit: self.unit(who).unit.id,
            share,
        });
        self
    }
}
