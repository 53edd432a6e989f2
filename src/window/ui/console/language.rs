//! The console's commands: what each word means, and which words can come next.

use ironwill_mind::{Id, Names, did_you_mean};
use ironwill_sim::{Cell, Command, Order, TeamId, Thing, Tweak, UnitId, UnitView, Whose};

use crate::window::Screen;
use crate::window::layers::Layer;
use crate::window::selection::Selection;

/// A word in capitals stands for a name or a number. A command that has several forms is listed once for each.
const FORMS: [&str; 21] = [
    "show UNIT",
    "show UNIT GOAL",
    "set weight GOAL NUMBER",
    "set want RESOURCE NUMBER",
    "set belief UNIT MEASURE NUMBER",
    "set belief UNIT MEASURE off",
    "set goal UNIT GOAL on",
    "set goal UNIT GOAL off",
    "force UNIT off",
    "force UNIT GOAL",
    "spawn KIND TEAM X Y",
    "hurt UNIT PERCENT",
    "order UNIT attack UNIT",
    "order UNIT hold",
    "order UNIT release",
    "order UNIT ORDER X Y",
    "toggle LAYER",
    "seek SECONDS",
    "save",
    "clear",
    "help",
];

const ORDERS: [(&str, fn(i32, i32) -> Order); 6] = [
    ("move", Order::Move),
    ("attack_move", Order::AttackMove),
    ("fire_at", Order::FireAt),
    ("harvest", Order::Harvest),
    ("take_cover", Order::TakeCover),
    ("flank", Order::Flank),
];

/// Split at spaces, except inside double quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split('"')
        .enumerate()
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

fn choices(screen: &Screen, slot: &str) -> Vec<String> {
    fn all<I: Id>(names: &Names<I>) -> Vec<String> {
        names.iter().map(|(_, name)| name.to_owned()).collect()
    }
    let game = screen.session.game();
    let (level, rules) = (game.level(), &game.level().rules);
    match slot {
        "UNIT" => game.units().filter(UnitView::is_alive).map(|view| view.unit.name.to_string()).collect(),
        "GOAL" => all(rules.mind.goals()),
        "MEASURE" => all(&rules.mind.vocabulary().measures),
        "RESOURCE" => all(&rules.names.resources),
        "KIND" => all(&rules.names.kinds),
        "TEAM" => all(&level.team_names),
        "LAYER" => Layer::ALL.iter().map(|entry| entry.2.to_lowercase()).collect(),
        "ORDER" => ORDERS.iter().map(|order| order.0.to_owned()).collect(),
        "NUMBER" | "X" | "Y" | "PERCENT" | "SECONDS" => Vec::new(),
        word => vec![word.to_owned()],
    }
}

/// The forms that start as `typed` does, each as its words.
fn forms_starting(typed: &[&str]) -> impl Iterator<Item = Vec<&'static str>> {
    let fits = |(slot, word): (&&str, &&str)| slot.starts_with(char::is_uppercase) || slot.eq_ignore_ascii_case(word);
    FORMS.iter().map(|form| words(form)).filter(move |form| form.iter().zip(typed).all(fits))
}

/// The words that can follow `typed` and start with `partial`.
pub fn completions(screen: &Screen, typed: &[&str], partial: &str) -> Vec<String> {
    let slots: std::collections::BTreeSet<&str> =
        forms_starting(typed).filter_map(|form| form.get(typed.len()).copied()).collect();
    slots
        .into_iter()
        .flat_map(|slot| choices(screen, slot))
        .filter(|choice| choice.to_lowercase().starts_with(&partial.to_lowercase()))
        .collect()
}

/// Carries out a line, and returns what to print.
pub fn run(screen: &mut Screen, line: &str) -> Result<String, String> {
    let typed = words(line);
    let Some(form) = forms_starting(&typed).find(|form| form.len() == typed.len()) else {
        let usage: Vec<String> = forms_starting(&typed[..typed.len().min(1)]).map(|form| form.join(" ")).collect();
        let unknown = || {
            format!(
                "unknown command {:?}; {}",
                typed[0],
                did_you_mean(typed[0], FORMS.iter().filter_map(|form| form.split(' ').next()))
            )
        };
        return Err(if usage.is_empty() { unknown() } else { format!("write one of: {}", usage.join(", ")) });
    };
    let game = screen.session.game();
    let (level, rules) = (game.level(), &game.level().rules);
    fn find<I: Id>(names: &Names<I>, word: &str) -> Result<I, String> {
        names.find(word).map_err(|mistake| mistake.to_string())
    }
    let unknown = |at: usize| {
        format!(
            "unknown {} {:?}; {}",
            form[at].to_lowercase(),
            typed[at],
            did_you_mean(typed[at], choices(screen, form[at]).iter().map(String::as_str))
        )
    };
    let view = |at: usize| game.unit_named(typed[at]).filter(UnitView::is_alive).ok_or_else(|| unknown(at));
    let unit = |at: usize| -> Result<UnitId, String> { Ok(view(at)?.unit.id) };
    let goal = |at: usize| find(rules.mind.goals(), typed[at]);
    let number = |at: usize| {
        typed[at]
            .parse::<f32>()
            .ok()
            .filter(|number| number.abs() <= 1e6)
            .ok_or_else(|| format!("{:?} is not a number up to a million", typed[at]))
    };
    let cell = |at: usize| {
        let cell = Cell::new(number(at)?.round() as i32, number(at + 1)?.round() as i32);
        if level.map.contains(cell) { Ok(cell) } else { Err(format!("{cell} is outside the map")) }
    };
    let order = |order| Ok::<_, String>(Command::Order { units: vec![unit(1)?], order, force: false });
    let command = match form[..] {
        ["show", _] => {
            let (id, summary) = (unit(1)?, view(1)?.summary());
            screen.selection = Selection::of([id]);
            return Ok(summary);
        }
        ["show", ..] => {
            return Ok(view(1)?
                .mind
                .why_not(&rules.mind, goal(2)?, &view(1)?.mindset(), game.tick().seconds())
                .sentence);
        }
        ["set", "weight", ..] => {
            screen.session.tweak(Tweak::Weight {
                whose: Whose::Units,
                goal: rules.mind.goals()[goal(2)?].to_owned(),
                weight: number(3)?,
            });
            return Ok(String::new());
        }
        ["set", "want", ..] => Command::Want {
            team: TeamId::PLAYER,
            resource: find(&rules.names.resources, typed[2])?,
            amount: number(3)? as u32,
        },
        ["set", "belief", .., last] => {
            let value = if last == "off" || typed[4].eq_ignore_ascii_case("off") { None } else { Some(number(4)?) };
            Command::Believe { unit: unit(2)?, measure: find(&rules.mind.vocabulary().measures, typed[3])?, value }
        }
        ["set", .., last] => Command::SetGoal { units: vec![unit(2)?], goal: goal(3)?, on: last == "on" },
        ["force", _, last] => {
            Command::ForceGoal { unit: unit(1)?, goal: (last != "off").then(|| goal(2)).transpose()? }
        }
        ["spawn", ..] => Command::Spawn {
            kind: find(&rules.names.kinds, typed[1])?,
            team: find(&level.team_names, typed[2])?,
            at: cell(3)?,
        },
        ["hurt", ..] => Command::Hurt { unit: unit(1)?, share: number(2)? / 100.0 },
        ["order", _, "attack", _] => order(Order::Attack(Thing::Unit(unit(3)?)))?,
        ["order", _, "hold"] => order(Order::Hold)?,
        ["order", _, "release"] => order(Order::Release)?,
        ["order", ..] => order(ORDERS
            .iter()
            .find(|order| order.0.eq_ignore_ascii_case(typed[2]))
            .ok_or_else(|| unknown(2))?
            .1(cell(3)?.x, cell(3)?.y))?,
        ["toggle", _] => {
            let layer =
                Layer::ALL.iter().find(|entry| entry.2.eq_ignore_ascii_case(typed[1])).ok_or_else(|| unknown(1))?.0;
            *screen.layers.switch(layer) ^= true;
            return Ok(String::new());
        }
        ["seek", _] => {
            screen.session.seek(ironwill_sim::Tick::at(number(1)?.into()));
            return Ok(String::new());
        }
        ["save"] => {
            screen.save_level();
            return Ok(String::new());
        }
        _ => {
            let alike = FORMS.chunk_by(|a, b| a.split(' ').next() == b.split(' ').next());
            return Ok(alike.map(|forms| forms.join(" | ")).collect::<Vec<_>>().join("\n"));
        }
    };
    screen.session.submit_now(command);
    Ok(String::new())
}
