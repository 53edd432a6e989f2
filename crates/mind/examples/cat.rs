//! A day in the life of a cat.

use ironwill_mind::{Mind, Mistakes, Planner, Rules, Vocabulary};

#[derive(Clone, Debug, serde::Deserialize)]
enum Verb {
    Meow,
    Eat,
    Sleep,
    Chase,
}

const RULES: &str = r#"(
    facts: [(name: "bowl_full", is: When([Above("food", 0)])), (name: "fed"), (name: "rested"), (name: "amused")],
    goals: [
        (name: "eat", wants: [Is("fed")], factors: [("hunger", Linear(0.3, 1))]),
        (name: "nap", wants: [Is("rested")], kind: Maintain(measure: "energy", wake: 0.3, rest: 0.9), weight: 0.8),
        (name: "play", wants: [Is("amused")], weight: 0.3),
    ],
    actions: [
        (name: "wake the human", verb: Meow, cost: 2, effects: [Set("bowl_full")]),
        (name: "empty the bowl", verb: Eat, needs: [Is("bowl_full")], effects: [Set("fed")]),
        (name: "curl up", verb: Sleep, effects: [Set("rested")]),
        (name: "chase a moth", verb: Chase, effects: [Set("amused")]),
    ],
)"#;

fn main() -> Result<(), Mistakes> {
    let rules =
        Rules::<Verb>::from_ron(RULES, Vocabulary::of_measures(["hunger", "energy", "food"]))?;
    let mut mind = Mind::new(rules.everything());
    let mut planner = Planner::default();
    let [mut hunger, mut energy, mut food] = [0.8f32, 1.0, 0.0];
    for hour in 6..24 {
        let beliefs = [hunger, energy, food];
        let seconds = f64::from(hour) * 3600.0;
        mind.think(&rules, &beliefs, seconds, &mut planner, 100, drop);
        let Some((goal, step)) = mind.goal().zip(mind.step()) else {
            continue;
        };
        println!(
            "{hour:2}:00  {:15} {}",
            &rules.actions()[step],
            mind.why_not(&rules, goal, &beliefs, seconds).sentence
        );
        match rules.action(step).verb {
            Verb::Meow => food = 1.0,
            Verb::Eat => (hunger, food) = (0.0, 0.0),
            Verb::Sleep => energy += 0.3,
            Verb::Chase => energy -= 0.2,
        }
        hunger += 0.08;
        mind.finish_step();
    }
    Ok(())
}
