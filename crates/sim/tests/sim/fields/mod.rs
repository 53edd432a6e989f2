//! Every field takes effect: changing any field of any sort of entry gives another game, an error
//! or a warning.
//!
//! `cases.txt` has the cases, and says how they are written. A field that has none fails the test.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use ironwill_sim::ids::Holder;
use ironwill_sim::{Command, Game, Level, Outcome, Source, Tick};

const SECONDS: f64 = 120.0;

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The fields of the struct whose definition starts with `opening`.
fn fields_of(file: &str, opening: &str) -> BTreeSet<String> {
    let source = read(file);
    let body = source
        .split_once(opening)
        .unwrap()
        .1
        .lines()
        .skip(1)
        .map(str::trim)
        .take_while(|&line| line != "}");
    let mut fields = BTreeSet::new();
    let mut is_skipped = false;
    for line in body.filter(|line| !line.starts_with("//")) {
        let name = line
            .trim_start_matches("pub(crate) ")
            .trim_start_matches("pub ")
            .split(':')
            .next()
            .unwrap();
        if !is_skipped && !line.starts_with(['#', '$']) {
            fields.insert(name.trim_start_matches('_').to_owned());
        }
        is_skipped = line == "#[serde(skip)]";
    }
    fields
}

/// A digest of what a player could see of the game so far, for each half second of it. No rule is
/// part of it.
fn digests(level: Level) -> impl Iterator<Item = u64> {
    let mut game = Game::new(Arc::new(level), 1);
    if game.level().has_solution() {
        game.submit(Command::Solve);
    }
    let mut hasher = DefaultHasher::new();
    std::iter::from_fn(move || {
        let until = Tick::at(game.tick().seconds() + 0.5);
        if game.outcome() != Outcome::Undecided || until > Tick::at(SECONDS) {
            return None;
        }
        while game.tick() < until {
            game.step();
            for line in game.records().iter().map(|record| game.trace_line(record)) {
                (game.tick().0, line.unit, line.event, line.name).hash(&mut hasher);
            }
        }
        let variables =
            |of: Holder| Vec::from_iter(game.variables(of).iter().map(|var| var.value.to_bits()));
        for view in game.units() {
            let (body, id) = (view.body, view.unit.id);
            let numbers = [body.at.x, body.at.y, body.facing.x, body.health].map(f32::to_bits);
            (
                numbers,
                variables(id.into()),
                format!("{:?}", game.goods(id.into())),
            )
                .hash(&mut hasher);
        }
        for (id, building) in game.buildings().iter() {
            let rest = format!(
                "{:?}",
                (building.footprint, building.team, game.goods(id.into()))
            );
            (building.health.to_bits(), variables(id.into()), rest).hash(&mut hasher);
        }
        for (id, team) in game.teams().iter() {
            let stock = game
                .level()
                .rules
                .names
                .resources
                .iter()
                .map(|(resource, _)| team.stock(resource));
            (Vec::from_iter(stock), variables(Holder::Team(id))).hash(&mut hasher);
        }
        game.deposits()
            .iter()
            .for_each(|(_, deposit)| deposit.amount.hash(&mut hasher));
        format!("{:?}", game.outcome()).hash(&mut hasher);
        Some(hasher.finish())
    })
}

/// Text with a `$` where the fields under test go.
#[derive(Default)]
struct Template<'a> {
    /// The levels whose rules the text overrides. With none, the text is a level itself.
    levels: Vec<&'a str>,
    text: String,
    fields: Vec<&'a str>,
    /// How the game goes in each level before any change.
    baseline: BTreeMap<&'a str, Vec<u64>>,
}

fn name_of(field: &str) -> &str {
    field.split(':').next().unwrap().trim()
}

impl<'a> Template<'a> {
    /// With `per_team`, each team gets the rules as a layer of its own.
    fn level(&self, name: &str, change: Option<&str>, per_team: bool) -> Result<Level, String> {
        let kept = self
            .fields
            .iter()
            .copied()
            .filter(|own| change.is_none_or(|new| name_of(new) != name_of(own)));
        let source = Source::new(
            "case.ron",
            &self
                .text
                .replace('$', &Vec::from_iter(kept.chain(change)).join(", ")),
        );
        if self.levels.is_empty() {
            return Game::builder()
                .parse(source)
                .map_err(|errors| errors.to_string());
        }
        let own = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/sim/fields")
            .join(name);
        let level = Game::builder()
            .open(if own.is_file() { &own } else { Path::new(name) })
            .unwrap();
        let teams = level
            .team_names
            .iter()
            .map(|(team, _)| Some(team))
            .filter(|&team| team != level.nobody());
        let layers = if per_team {
            Vec::from_iter(teams)
        } else {
            vec![None]
        };
        level
            .overridden(layers.into_iter().map(|team| (team, source.clone())))
            .map_err(|errors| errors.to_string())
    }

    fn changes_the_game(&mut self, change: &str) -> Result<(), String> {
        let names = if self.levels.is_empty() {
            vec![""]
        } else {
            self.levels.clone()
        };
        for name in names {
            if !self.baseline.contains_key(name) {
                self.baseline
                    .insert(name, digests(self.level(name, None, false)?).collect());
            }
            let differs = |per_team| {
                let level = self.level(name, Some(change), per_team)?;
                Ok::<_, String>(!digests(level).eq(self.baseline[name].iter().copied()))
            };
            if differs(false)? {
                let is_read_per_team = self.levels.is_empty() || differs(true)?;
                return if is_read_per_team {
                    Ok(())
                } else {
                    Err("it does nothing in a team's own rules".to_owned())
                };
            }
        }
        Err("the game is the same".to_owned())
    }

    fn is_reported(&self, change: &str, words: &str) -> Result<(), String> {
        let diagnostics =
            |change| match self.level(self.levels.first().unwrap_or(&""), change, false) {
                Ok(level) => level.placed_warnings().to_string(),
                Err(errors) => errors,
            };
        let (before, after) = (diagnostics(None), diagnostics(Some(change)));
        if after.contains(words) && !before.contains(words) {
            Ok(())
        } else {
            Err(format!("it says {after:?}"))
        }
    }
}

/// What is wrong with the cases of one sort of entry.
fn failures_of(sort: &str) -> Vec<String> {
    let mut lines = sort
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    let heading = lines.next().unwrap();
    let (file, opening) = heading.split_once(' ').unwrap();
    let mut untried = fields_of(file, opening);
    let mut failures = Vec::from_iter(untried.is_empty().then(|| "no fields are found".to_owned()));
    let mut template = Template::default();
    for line in lines {
        let (sign, rest) = line.split_once(' ').unwrap();
        match sign {
            ">" => {
                let (levels, text) = rest.split_once('(').unwrap();
                template = Template {
                    levels: levels.split_whitespace().collect(),
                    text: format!("({text}"),
                    ..Template::default()
                };
            }
            "|" => template.text += rest,
            "+" => {
                template.fields.push(rest);
                template.baseline.clear();
            }
            "~" => rest.split(' ').for_each(|field| _ = untried.remove(field)),
            _ => {
                let (change, outcome) = match line.split_once(" => ") {
                    Some((change, words)) => (change, template.is_reported(change, words)),
                    None => (line, template.changes_the_game(line)),
                };
                untried.remove(name_of(change));
                failures.extend(outcome.err().map(|why| format!("{change}: {why}")));
            }
        }
    }
    failures.extend(
        untried
            .into_iter()
            .map(|field| format!("{field} has no case")),
    );
    failures
        .into_iter()
        .map(|fault| format!("{opening}: {fault}"))
        .collect()
}

#[test]
fn every_field_changes_the_game_or_is_reported() {
    let cases = read("crates/sim/tests/sim/fields/cases.txt");
    let failures = Vec::from_iter(cases.split("\n= ").skip(1).flat_map(failures_of));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_field_that_changes_nothing_or_has_no_case_is_noticed() {
    let failures = failures_of(
        "crates/rules/src/spec.rs struct SignalSpec\n> stealth (signals: [(name: \"alarm\", $)])\ncolour: (1, 2, 3)\n~ to seconds",
    );
    let expected = [
        "colour: (1, 2, 3): the game is the same",
        "range has no case",
    ];
    assert_eq!(
        failures,
        expected.map(|fault| format!("struct SignalSpec: {fault}"))
    );
}
