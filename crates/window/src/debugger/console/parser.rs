//! Parses a line of the console into an action.

use ironwill_engine::{Command, Game, UnitView};
use ironwill_level::Tweak;
use ironwill_map::Cell;
use ironwill_mind::{GoalId, Id, Names, did_you_mean};
use ironwill_rules::{MindKind, Order, TeamId, Thing, Tick, UnitId};

use super::forms::{self, ORDERS};
use crate::layers::{Layer, Layers};

/// What a line asks for.
pub(super) enum ConsoleAction {
    Print(String),
    Show { unit: UnitId, summary: String },
    Submit(Command),
    Tweak(Tweak),
    Toggle(Layer),
    Seek(Tick),
    Save,
    Clear,
}

/// The error says what is wrong with the line.
pub(super) fn parse(game: &Game, layers: &Layers, line: &str) -> Result<ConsoleAction, String> {
    let typed = forms::words(line);
    let form = forms::form_of(&typed)?;
    LineParser {
        game,
        layers,
        form,
        typed,
    }
    .action()
}

/// The words of a line, and those of the form that it matches. The methods parse the word at a
/// position.
struct LineParser<'a> {
    game: &'a Game,
    layers: &'a Layers,
    form: Vec<&'static str>,
    typed: Vec<&'a str>,
}

impl LineParser<'_> {
    fn action(&self) -> Result<ConsoleAction, String> {
        let rules = &self.game.level().rules.mind;
        Ok(match self.form[..] {
            ["show", _] => ConsoleAction::Show {
                unit: self.unit(1)?,
                summary: self.view(1)?.summary(),
            },
            ["show", ..] => {
                let mind = self.game.mind(self.unit(1)?.into());
                let mind = mind.ok_or_else(|| self.unknown(1))?;
                ConsoleAction::Print(mind.why_not(self.goal(2)?).sentence)
            }
            ["set", "weight", ..] => {
                let goal = rules.goals()[self.goal(2)?].to_owned();
                ConsoleAction::Tweak(Tweak::Weight {
                    whose: MindKind::Unit,
                    goal,
                    weight: self.number(3)?,
                })
            }
            ["toggle", _] => ConsoleAction::Toggle(self.layer(1)?),
            ["seek", _] => ConsoleAction::Seek(Tick::at(self.number(1)?.into())),
            ["save"] => ConsoleAction::Save,
            ["clear"] => ConsoleAction::Clear,
            ["help"] => ConsoleAction::Print(forms::help()),
            _ => ConsoleAction::Submit(self.command()?),
        })
    }

    fn command(&self) -> Result<Command, String> {
        let level = self.game.level();
        let names = &level.rules.names;
        Ok(match self.form[..] {
            ["set", "want", ..] => {
                let resource = self.named(&names.resources, 2)?;
                Command::Want {
                    team: TeamId::PLAYER,
                    resource,
                    amount: self.number(3)? as u32,
                }
            }
            ["set", "belief", ..] => {
                let value = if self.typed[4].eq_ignore_ascii_case("off") {
                    None
                } else {
                    Some(self.number(4)?)
                };
                let unit = self.unit(2)?;
                let measure = self.named(&level.rules.mind.vocabulary().measures, 3)?;
                Command::Believe {
                    unit,
                    measure,
                    value,
                }
            }
            ["set", .., last] => Command::SetGoal {
                units: vec![self.unit(2)?],
                goal: self.goal(3)?,
                on: last == "on",
            },
            ["force", _, "off"] => Command::ForceGoal {
                unit: self.unit(1)?,
                goal: None,
            },
            ["force", ..] => Command::ForceGoal {
                unit: self.unit(1)?,
                goal: Some(self.goal(2)?),
            },
            ["spawn", ..] => {
                let kind = self.named(&names.kinds, 1)?;
                let team = self.named(&level.team_names, 2)?;
                Command::Spawn {
                    kind,
                    team,
                    at: self.cell(3)?,
                }
            }
            ["hurt", ..] => Command::Hurt {
                unit: self.unit(1)?,
                share: self.number(2)? / 100.0,
            },
            _ => {
                let order = self.order(2)?;
                Command::Order {
                    units: vec![self.unit(1)?],
                    order,
                    force: false,
                }
            }
        })
    }

    fn order(&self, at: usize) -> Result<Order, String> {
        Ok(match self.form[at] {
            "attack" => Order::Attack(Thing::Unit(self.unit(at + 1)?)),
            "hold" => Order::Hold,
            "release" => Order::Release,
            _ => {
                let named = ORDERS
                    .iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(self.typed[at]));
                let (_, order_at) = named.ok_or_else(|| self.unknown(at))?;
                let cell = self.cell(at + 1)?;
                order_at(cell.x, cell.y)
            }
        })
    }

    fn view(&self, at: usize) -> Result<UnitView<'_>, String> {
        self.game
            .unit_named(self.typed[at])
            .filter(UnitView::is_alive)
            .ok_or_else(|| self.unknown(at))
    }

    fn unit(&self, at: usize) -> Result<UnitId, String> {
        Ok(self.view(at)?.unit.id)
    }

    fn goal(&self, at: usize) -> Result<GoalId, String> {
        self.named(self.game.level().rules.mind.goals(), at)
    }

    fn named<I: Id>(&self, names: &Names<I>, at: usize) -> Result<I, String> {
        names
            .find(self.typed[at])
            .map_err(|mistake| mistake.to_string())
    }

    fn layer(&self, at: usize) -> Result<Layer, String> {
        let mut layers = self.layers.all().into_iter();
        layers
            .find(|layer| layer.name.eq_ignore_ascii_case(self.typed[at]))
            .ok_or_else(|| self.unknown(at))
    }

    fn number(&self, at: usize) -> Result<f32, String> {
        match self.typed[at].parse::<f32>() {
            Ok(number) if number.abs() <= 1e6 => Ok(number),
            _ => Err(format!(
                "{:?} is not a number up to a million",
                self.typed[at]
            )),
        }
    }

    fn cell(&self, at: usize) -> Result<Cell, String> {
        let cell = Cell::new(
            self.number(at)?.round() as i32,
            self.number(at + 1)?.round() as i32,
        );
        if self.game.level().map.contains(cell) {
            Ok(cell)
        } else {
            Err(format!("{cell} is outside the map"))
        }
    }

    fn unknown(&self, at: usize) -> String {
        let choices = forms::choices(self.game, self.layers, self.form[at]);
        let hint = did_you_mean(self.typed[at], choices.iter().map(String::as_str));
        format!(
            "unknown {} {:?}; {hint}",
            self.form[at].to_lowercase(),
            self.typed[at]
        )
    }
}
