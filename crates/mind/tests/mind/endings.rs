//! Every step that starts ends once, with its reason.

use ironwill_mind::{Ending, Event, Mind, Planner, Rules, Vocabulary};
use proptest::prelude::*;

const RULES: &str = r#"(
    facts: [(name: "safe", is: When([Below("danger", 0.5)])), (name: "slept"), (name: "dark", is: When([Above("night", 0)]))],
    goals: [
        (name: "flee", wants: [Is("safe")]),
        (name: "rest", wants: [Is("slept")], weight: 0.5, kind: Maintain(measure: "energy", wake: 0.3, rest: 0.8)),
    ],
    actions: [
        (name: "run", verb: (), effects: [Set("safe")]),
        (name: "sleep", verb: (), needs: [Is("dark")], effects: [Set("slept")]),
    ],
)"#;
/// Danger, energy and night.
const TIRED: [f32; 3] = [0.0, 0.1, 1.0];

struct Sleeper(Rules<()>, Mind);

impl Sleeper {
    fn asleep() -> Self {
        let rules = Rules::from_ron(
            RULES,
            Vocabulary::of_measures(["danger", "energy", "night"]),
        )
        .unwrap();
        let mut sleeper = Self(rules.clone(), Mind::new(rules.everything()));
        sleeper.think(TIRED);
        sleeper
    }

    fn think<const COUNT: usize>(&mut self, beliefs: [f32; COUNT]) -> Vec<Event> {
        let mut events = Vec::new();
        self.1.think(
            &self.0,
            &beliefs,
            0.0,
            &mut Planner::default(),
            100,
            |event| events.push(event),
        );
        events
    }

    fn endings(&mut self, beliefs: [f32; 3]) -> Vec<(String, Ending)> {
        let ending = |event| {
            if let Event::StepEnded(action, why) = event {
                Some((action, why))
            } else {
                None
            }
        };
        let endings = self.think(beliefs).into_iter().filter_map(ending);
        endings
            .map(|(action, why)| (self.0.actions()[action].to_owned(), why))
            .collect()
    }
}

#[test]
fn an_ending_between_two_thoughts_is_stored_with_the_mind() {
    let through_ron = |mind: &Mind| ron::from_str(&ron::to_string(mind).unwrap()).unwrap();
    let through_postcard =
        |mind: &Mind| postcard::from_bytes(&postcard::to_allocvec(mind).unwrap()).unwrap();
    for read_back in [through_ron as fn(&Mind) -> Mind, through_postcard] {
        let mut sleeper = Sleeper::asleep();
        sleeper.1.finish_step();
        sleeper.1 = read_back(&sleeper.1);
        assert_eq!(sleeper.endings(TIRED), [("sleep".to_owned(), Ending::Done)]);
    }
}

#[test]
fn a_sleeper_is_told_why_its_sleep_ended() {
    let untouched: fn(&mut Sleeper) = |_| {};
    for (meanwhile, beliefs, ending) in [
        (untouched, [1.0, 0.1, 1.0], Ending::Outranked),
        (untouched, [0.0, 0.9, 1.0], Ending::CameTrue),
        (untouched, [0.0, 0.1, 0.0], Ending::Failed),
        (|sleeper| sleeper.1.finish_step(), TIRED, Ending::Done),
        (
            |sleeper| sleeper.1.fail_step(&sleeper.0, 0.0),
            TIRED,
            Ending::Failed,
        ),
        (|sleeper| sleeper.1.replan(), TIRED, Ending::Dropped),
    ] {
        let mut sleeper = Sleeper::asleep();
        assert_eq!(sleeper.endings(TIRED), []);
        meanwhile(&mut sleeper);
        assert_eq!(sleeper.endings(beliefs), [("sleep".to_owned(), ending)]);
    }
}

#[test]
fn a_step_whose_effects_are_sensed_has_come_true() {
    let mut sleeper = Sleeper::asleep();
    sleeper.think([1.0, 0.1, 1.0]);
    assert_eq!(
        sleeper.endings(TIRED),
        [("run".to_owned(), Ending::CameTrue)]
    );
}

#[test]
fn an_array_that_is_too_short_is_told_of() {
    let mut sleeper = Sleeper::asleep();
    let night = sleeper.0.vocabulary().measures.find("night").unwrap();
    assert!(sleeper.think([0.0, 0.1]).contains(&Event::Unsensed(night)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn starts_and_ends_take_turns(story in prop::collection::vec((0..5u8, prop::array::uniform3(0..2u8)), 0..40)) {
        let mut sleeper = Sleeper::asleep();
        let mut running = sleeper.1.step();
        for (deed, beliefs) in story {
            match deed {
                0 => sleeper.1.finish_step(),
                1 => sleeper.1.fail_step(&sleeper.0, 0.0),
                2 => sleeper.1.replan(),
                _ => {}
            }
            for event in sleeper.think(beliefs.map(f32::from)) {
                match event {
                    Event::Step(action) => prop_assert_eq!(running.replace(action), None),
                    Event::StepEnded(action, _) => prop_assert_eq!(running.take(), Some(action)),
                    _ => {}
                }
            }
            prop_assert_eq!(running, sleeper.1.step());
        }
    }
}
