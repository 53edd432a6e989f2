//! Everything that rules can name is described, and what is said to stay within 0 to 1 does.

use ironwill_mind::{Beliefs, Description, TypeSentences};
use ironwill_rules::{MeasureFamily, MindKind, TaskMeasure};
use ironwill_sim::ids::Holder;
use ironwill_sim::{Game, Level, Tick};

/// How far rounding can take a mean of shares outside 0 to 1.
const ROUNDING: f32 = 1e-6;

fn is_sentence(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.ends_with('.')
}

#[test]
fn every_measure_verb_sensor_generator_and_field_is_described() {
    let level = Game::builder().open_built_in("flank").unwrap();
    let mut faults = Vec::new();
    for kind in MindKind::ALL {
        let (registry, noun) = (&level.rules.registry.minds[kind], kind.noun());
        for (prefix, measures) in [("", &registry.measures), ("it.", &registry.features)] {
            for entry in &measures.0 {
                let (name, description) = (entry.pattern, &entry.description);
                if !is_sentence(&description.sentence) {
                    faults.push(format!("a {noun}'s {prefix}{name} has no sentence"));
                }
                if description.usual.is_none() && entry.family != MeasureFamily::Vars {
                    faults.push(format!("a {noun}'s {prefix}{name} has no usual range"));
                }
            }
        }
        let calls = registry.verbs.iter().chain(registry.sensors.iter());
        let calls = calls.map(|(name, traits)| (name, traits.about));
        let generators = registry.generators.iter();
        for (name, about) in calls.chain(generators.map(|(name, traits)| (name, traits.about))) {
            if !is_sentence(about) {
                faults.push(format!("a {noun}'s {name} has no sentence"));
            }
        }
    }
    for (name, measure) in TaskMeasure::all() {
        let description = measure.description();
        if !is_sentence(&description.sentence) || description.usual.is_none() {
            faults.push(format!("a task's {name} has no sentence or no usual range"));
        }
    }
    let types = [
        ironwill_mind::sentences(),
        ironwill_rules::sentences(),
        Level::sentences(),
    ];
    for TypeSentences {
        name: list,
        members: fields,
    } in types.into_iter().flatten()
    {
        // A field's doc comment may open with a number or with code, so no capital is asked for.
        for (name, _) in fields.iter().filter(|(_, text)| !text.ends_with('.')) {
            faults.push(format!("the field {name} of {list} has no sentence"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn flags_and_shares_stay_within_0_to_1() {
    let mut kinds_read = Vec::new();
    for name in ["flank", "harvest_defend", "fords", "colony"] {
        let mut game = Game::new(Game::builder().open_built_in(name).unwrap().into(), 1);
        for second in 1..=30_u8 {
            game.run_until(Tick::at(f64::from(second)));
            for holder in holders(&game) {
                let Some(mind) = game.mind(holder) else {
                    continue;
                };
                let (kind, vocabulary) = (MindKind::of(holder), mind.rules.vocabulary());
                kinds_read.push(kind);
                for (id, measure) in vocabulary.measures.iter() {
                    let description = vocabulary.description(id);
                    let Some(description) = description.filter(|it| it.is_fraction()) else {
                        continue;
                    };
                    let value = Beliefs::measure(&mind, id);
                    assert!(
                        allows(description, value),
                        "a {}'s {measure} is {value} after {second} s of {name}",
                        kind.noun()
                    );
                }
            }
        }
    }
    for kind in MindKind::ALL {
        assert!(kinds_read.contains(&kind), "no {} was read", kind.noun());
    }
}

/// The living units, the squads, the teams and the standing buildings.
fn holders(game: &Game) -> Vec<Holder> {
    let units = game.units().filter(|view| view.is_alive());
    let mut all: Vec<Holder> = units.map(|view| view.unit.id.into()).collect();
    all.extend(game.squads().iter().map(|squad| Holder::Squad(squad.id)));
    all.extend(game.teams().iter().map(|(id, _)| Holder::Team(id)));
    let buildings = game.buildings().iter().filter(|(_, it)| it.stands());
    all.extend(buildings.map(|(id, _)| Holder::from(id)));
    all
}

fn allows(description: &Description, value: f32) -> bool {
    if description.unit == Description::FLAG {
        value == 0.0 || value == 1.0
    } else {
        (-ROUNDING..=1.0 + ROUNDING).contains(&value)
    }
}
