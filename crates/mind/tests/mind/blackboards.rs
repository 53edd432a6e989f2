//! A fox with a blackboard: variables, memories, derived measures, personalities and candidates.

use ironwill_mind::{
    Blackboard, Ending, Event, Mind, Mistakes, Planner, Rules, RulesSpec, Sighting, Vocabulary,
};

use crate::read;

const RULES: &str = r#"(
    facts: [(name: "near"), (name: "fed"), (name: "hidden"), (name: "idled")],
    vars: [(name: "hunger", start: 0.5, max: 1, rate: "0.01 + 0.09 * cold")],
    memories: [(name: "danger", of: "dog", seconds: 3), (name: "larder")],
    measures: [(name: "fear", is: "danger.known * (1 - danger.age / 6)")],
    personalities: [(name: "bold", weights: {"hide": 0.1}, vars: {"hunger": 0.9})],
    goals: [
        (name: "hunt", wants: [Is("fed")], for_each: "hen", factors: [
            ("hunger", Linear(0, 1)), ("hen.plump", Linear(0, 1)), ("hen.distance", Linear(100, 0)),
        ]),
        (name: "hide", wants: [Is("hidden")], factors: [("fear", Linear(0, 1))]),
        (name: "idle", wants: [Is("idled")], weight: 0.01, factors: [("since.bite", Step(0))]),
    ],
    actions: [
        (name: "stalk", verb: (), target: "hen", cost_per_distance: 1, effects: [Set("near")]),
        (name: "bite", verb: (), target: "hen", needs: [Is("near")], effects: [Set("fed")], does: [Change("hunger", -0.4), Remember("larder")]),
        (name: "crouch", verb: (), effects: [Set("hidden")]),
        (name: "yawn", verb: (), effects: [Set("idled")]),
    ],
)"#;

fn words() -> Vocabulary {
    Vocabulary::new(["cold", "hen.plump"], ["hen", "dog"])
}

fn rules(changes: &str) -> Result<Rules<()>, Mistakes> {
    let mut spec: RulesSpec<()> = read(RULES);
    spec.overlay(read(changes));
    Rules::for_blackboards(&spec, words())
}

fn at(key: u64, x: f32) -> Sighting {
    Sighting {
        key,
        at: [x, 0.0, 0.0],
    }
}

struct Fox {
    rules: Rules<()>,
    mind: Mind,
    board: Blackboard,
}

impl Fox {
    fn with(changes: &str) -> Self {
        let rules = rules(changes).unwrap();
        let mut board = Blackboard::new(&rules);
        board.set(&rules, "cold", 0.0).unwrap();
        Self {
            mind: Mind::new(rules.everything()),
            board,
            rules,
        }
    }

    fn change_rules(&mut self, changes: &str) {
        let new = rules(changes).unwrap();
        self.mind.rebind(&self.rules, &new);
        self.board.rebind(&self.rules, &new);
        self.rules = new;
    }

    /// Each is a key, a distance and how plump it is.
    fn sees_hens(&mut self, hens: &[(u64, f32, f32)]) {
        self.board
            .offer(
                &self.rules,
                "hen",
                hens.iter().map(|&(key, x, plump)| (at(key, x), [plump])),
            )
            .unwrap();
    }

    fn think(&mut self, now: f64) -> Vec<Event> {
        let mut events = Vec::new();
        self.board.think(
            &mut self.mind,
            &self.rules,
            now,
            &mut Planner::default(),
            100,
            |event| events.push(event),
        );
        events
    }

    fn doing(&self) -> (&str, Option<u64>) {
        (
            &self.rules.actions()[self.mind.step().unwrap()],
            self.board.aim(&self.mind, &self.rules).map(|aim| aim.key),
        )
    }

    fn reads(&self, measure: &str) -> f32 {
        (self.board.get(&self.rules, measure).unwrap() * 100.0).round() / 100.0
    }
}

#[test]
fn the_plan_gets_the_candidate_for_which_the_goal_scores_most() {
    let mut fox = Fox::with("()");
    fox.think(0.0);
    let hunt = fox.rules.goals().find("hunt").unwrap();
    assert_eq!(
        fox.mind.why_not(&fox.rules, hunt, &fox.board, 0.0).reason,
        "no_candidate"
    );
    fox.sees_hens(&[(1, 5.0, 0.2), (2, 30.0, 1.0), (3, 90.0, 1.0)]);
    fox.think(0.0);
    assert_eq!(fox.doing(), ("stalk", Some(2)));
    assert_eq!(
        fox.mind
            .study(&fox.rules, hunt, &fox.board, 0.0)
            .plan
            .unwrap()[0]
            .1,
        31
    );
}

#[test]
fn two_goals_choose_differently_among_the_same_candidates() {
    let mut fox = Fox::with(
        r#"(goals: [(name: "tease", like: "hunt", weight: 0.1, factors: [("hen.plump", Linear(1, 0))])])"#,
    );
    fox.sees_hens(&[(1, 50.0, 0.2), (2, 30.0, 1.0)]);
    fox.think(0.0);
    assert_eq!(fox.doing(), ("stalk", Some(2)));
    fox.board.set(&fox.rules, "hunger", 0.0).unwrap();
    fox.think(0.0);
    assert_eq!(fox.doing(), ("stalk", Some(1)));
}

#[test]
fn a_far_better_candidate_starts_the_plan_again_and_a_slightly_better_one_does_not() {
    let mut fox = Fox::with("()");
    fox.sees_hens(&[(1, 5.0, 0.5)]);
    fox.think(0.0);
    fox.mind.finish_step();
    fox.sees_hens(&[(1, 5.0, 0.5), (2, 5.0, 0.55)]);
    fox.think(0.0);
    assert_eq!(fox.doing(), ("bite", Some(1)));
    fox.sees_hens(&[(1, 5.0, 0.5), (2, 5.0, 1.0)]);
    let bite = fox.mind.step().unwrap();
    assert_eq!(
        fox.think(0.0)[0],
        Event::StepEnded(bite, Ending::Retargeted)
    );
    assert_eq!(fox.doing(), ("stalk", Some(2)));
}

#[test]
fn a_candidate_on_which_a_step_failed_is_passed_over_for_a_while() {
    let mut fox = Fox::with("()");
    fox.sees_hens(&[(1, 5.0, 1.0), (2, 5.0, 0.5)]);
    fox.think(0.0);
    fox.mind.fail_step(&fox.rules, 0.0);
    fox.think(0.0);
    assert_eq!(fox.doing(), ("stalk", Some(2)));
    fox.think(6.0);
    assert_eq!(fox.doing(), ("stalk", Some(1)));
}

#[test]
fn a_walk_is_priced_in_three_dimensions() {
    let mut fox = Fox::with("()");
    fox.board.move_to([0.0, 0.0, 1.0]);
    fox.board
        .offer(
            &fox.rules,
            "hen",
            [(
                Sighting {
                    key: 1,
                    at: [3.0, 0.0, 5.0],
                },
                [1.0],
            )],
        )
        .unwrap();
    fox.think(0.0);
    assert_eq!(fox.reads("hen.distance"), 5.0);
    assert_eq!(
        fox.mind
            .study(&fox.rules, fox.mind.goal().unwrap(), &fox.board, 0.0)
            .plan
            .unwrap()[0]
            .1,
        6
    );
}

#[test]
fn a_memory_outlasts_what_it_is_of_and_then_fades() {
    let mut fox = Fox::with("()");
    fox.board.see(&fox.rules, "dog", Some(at(7, 4.0))).unwrap();
    fox.think(0.0);
    fox.board.see(&fox.rules, "dog", None).unwrap();
    fox.think(3.0);
    assert_eq!((fox.doing().0, fox.reads("fear")), ("crouch", 0.5));
    fox.think(3.1);
    assert_eq!((fox.doing().0, fox.reads("fear")), ("yawn", 0.0));
}

#[test]
fn variables_follow_their_rates_and_what_steps_do() {
    let mut fox = Fox::with(r#"(measures: [(name: "stocked", is: "larder.distance")])"#);
    fox.sees_hens(&[(1, 5.0, 1.0)]);
    fox.think(0.0);
    fox.mind.finish_step();
    fox.think(10.0);
    assert_eq!(fox.reads("hunger"), 0.6);
    fox.mind.finish_step();
    fox.think(10.0);
    assert_eq!(
        [
            fox.reads("hunger"),
            fox.reads("stocked"),
            fox.reads("since.bite")
        ],
        [0.2, 5.0, 0.0]
    );
    fox.board.set(&fox.rules, "cold", 1.0).unwrap();
    fox.think(30.0);
    assert_eq!([fox.reads("hunger"), fox.reads("since.bite")], [1.0, 20.0]);
}

#[test]
fn a_bold_fox_hunts_where_a_plain_one_hides() {
    for (is_bold, action) in [(false, "crouch"), (true, "stalk")] {
        let mut fox = Fox::with("()");
        if is_bold {
            fox.board.set_personality(&fox.rules, "bold").unwrap();
        }
        fox.sees_hens(&[(1, 5.0, 1.0)]);
        fox.board.see(&fox.rules, "dog", Some(at(7, 4.0))).unwrap();
        fox.think(0.0);
        assert_eq!(
            (fox.doing().0, fox.reads("hunger")),
            (action, if is_bold { 0.9 } else { 0.5 })
        );
    }
}

#[test]
fn a_stored_blackboard_keeps_its_variables_and_memories_under_new_rules() {
    let mut fox = Fox::with("()");
    fox.board.set_personality(&fox.rules, "bold").unwrap();
    fox.board.see(&fox.rules, "dog", Some(at(7, 4.0))).unwrap();
    fox.think(0.0);
    fox.board.see(&fox.rules, "dog", None).unwrap();
    let mut spec: RulesSpec<()> = read(r#"(vars: [(name: "age")], memories: [(name: "den")])"#);
    spec.overlay(read(RULES));
    let new = Rules::for_blackboards(&spec, words()).unwrap();
    fox.board = ron::from_str(&ron::to_string(&fox.board).unwrap()).unwrap();
    fox.board.rebind(&fox.rules, &new);
    fox.mind.rebind(&fox.rules, &new);
    fox.rules = new;
    fox.think(3.0);
    assert_eq!([fox.reads("hunger"), fox.reads("fear")], [0.93, 0.5]);
    assert!(fox.mind.ranking()[0].score < 0.1, "it is still bold");
}

#[test]
fn a_measure_that_was_never_set_is_told_of() {
    let mut fox = Fox::with("()");
    assert!(
        !fox.think(0.0)
            .iter()
            .any(|event| matches!(event, Event::Unsensed(_)))
    );
    fox.board = Blackboard::new(&fox.rules);
    assert!(fox.think(0.0).contains(&Event::Unsensed(
        fox.rules.vocabulary().measures.find("cold").unwrap()
    )));
}

#[test]
fn mistakes_have_their_place_and_a_fix() {
    for (change, words) in [
        (
            r#"(measures: [(name: "x", is: "hen.distanse")])"#,
            r#"measures["x"].is: unknown measure "hen.distanse"; did you mean "hen.distance"?"#,
        ),
        (
            r#"(measures: [(name: "x", is: "x + 1")])"#,
            "is not defined before",
        ),
        (r#"(measures: [(name: "x")])"#, "has no formula"),
        (r#"(vars: [(name: "cold")])"#, "is a measure already"),
        (
            r#"(vars: [(name: "hunger", min: 2)])"#,
            r#"vars["hunger"].max: max is 1, which is out of range"#,
        ),
        (
            r#"(memories: [(name: "danger", of: "dogs")])"#,
            r#"did you mean "dog"?"#,
        ),
        (
            r#"(actions: [(name: "yawn", does: [SetTo("cold", 1)])])"#,
            r#"unknown variable "cold""#,
        ),
        (
            r#"(personalities: [(name: "shy", weights: {"hid": 2})])"#,
            r#"did you mean "hide"?"#,
        ),
        (
            r#"(goals: [(name: "hunt", for_each: "hens")])"#,
            r#"goals["hunt"].for_each: unknown target"#,
        ),
    ] {
        let mistakes = rules(change).unwrap_err().to_string();
        assert!(mistakes.contains(words), "{mistakes}");
    }
    let without_a_blackboard = Rules::<()>::new(&read(RULES), self::words())
        .unwrap_err()
        .to_string();
    assert!(
        without_a_blackboard.starts_with("vars: `vars` takes a blackboard"),
        "{without_a_blackboard}"
    );
}

#[test]
fn the_chosen_candidate_is_the_one_that_is_read_and_that_variables_go_by() {
    let greed = r#"(
        vars: [(name: "eaten"), (name: "drool", rate: "hen.plump")],
        actions: [(name: "stalk", does: [Change("eaten", "hen.plump")])],
    )"#;
    let mut fox = Fox::with(greed);
    fox.sees_hens(&[(1, 5.0, 0.2), (2, 30.0, 0.9)]);
    fox.think(0.0);
    assert_eq!(
        [fox.reads("hen.plump"), fox.reads("hen.distance")],
        [0.9, 30.0]
    );
    fox.mind.finish_step();
    fox.change_rules(greed);
    fox.sees_hens(&[(1, 5.0, 0.2), (2, 30.0, 0.9)]);
    fox.think(2.0);
    assert_eq!([fox.reads("eaten"), fox.reads("drool")], [0.9, 1.8]);
}

#[test]
fn a_fox_that_is_read_back_does_not_bite_a_hen_that_it_has_not_stalked() {
    for has_begun_to_bite in [false, true] {
        let mut fox = Fox::with("()");
        fox.sees_hens(&[(1, 5.0, 0.5)]);
        fox.think(0.0);
        fox.mind.finish_step();
        if has_begun_to_bite {
            fox.think(0.0);
        }
        (fox.mind, fox.board) =
            ron::from_str(&ron::to_string(&(&fox.mind, &fox.board)).unwrap()).unwrap();
        fox.sees_hens(&[(2, 30.0, 1.0)]);
        fox.think(0.0);
        assert_eq!(fox.doing(), ("stalk", Some(2)));
    }
}

#[test]
fn a_hen_with_a_new_key_is_the_same_hen() {
    let mut fox = Fox::with("()");
    fox.sees_hens(&[(1, 5.0, 0.5)]);
    fox.think(0.0);
    fox.board.map_keys(|key| key + 10);
    assert_eq!((fox.think(0.0), fox.doing()), (vec![], ("stalk", Some(11))));
}

#[test]
fn a_step_aimed_at_something_else_does_not_hide_that_the_hen_has_changed() {
    let mut fox = Fox::with(
        r#"(facts: [(name: "wary")], actions: [
            (name: "watch", verb: (), target: "dog", needs: [Is("near")], effects: [Set("wary")]),
            (name: "bite", needs: [Is("wary")]),
        ])"#,
    );
    fox.board.see(&fox.rules, "dog", Some(at(7, 4.0))).unwrap();
    fox.board.set_personality(&fox.rules, "bold").unwrap();
    fox.sees_hens(&[(1, 5.0, 0.5)]);
    fox.think(0.0);
    fox.mind.finish_step();
    fox.think(0.0);
    assert_eq!(fox.doing(), ("watch", Some(7)));
    fox.sees_hens(&[(2, 30.0, 1.0)]);
    fox.think(0.0);
    assert_eq!(fox.doing(), ("stalk", Some(2)));
}

#[test]
fn a_finished_step_does_its_deeds_though_new_rules_take_the_plan_away() {
    let deed = r#"(name: "stalk", does: [SetTo("hunger", 1)])"#;
    let mut fox = Fox::with(&format!("(actions: [{deed}])"));
    fox.sees_hens(&[(1, 5.0, 0.5)]);
    fox.think(0.0);
    fox.mind.finish_step();
    fox.change_rules(&format!(
        r#"(actions: [{deed}, (name: "bite", needs: [])])"#
    ));
    fox.think(0.0);
    assert_eq!(fox.reads("hunger"), 1.0);
}

#[test]
fn a_memory_that_the_game_fills_fades_as_any_other() {
    let mut fox = Fox::with("()");
    fox.board
        .see(&fox.rules, "danger", Some(at(7, 4.0)))
        .unwrap();
    fox.think(10.0);
    fox.think(13.0);
    assert_eq!(fox.reads("fear"), 0.5);
    fox.think(13.1);
    assert_eq!(fox.reads("danger.known"), 0.0);
}

#[test]
fn mere_places_are_told_apart_as_things_are_and_may_move() {
    let mut fox = Fox::with("()");
    let mut after_seeing = |places: &[(f32, f32)], first: fn(&mut Fox)| {
        first(&mut fox);
        fox.sees_hens(&Vec::from_iter(
            places.iter().map(|&(x, plump)| (0, x, plump)),
        ));
        fox.think(0.0);
        (fox.doing().0.to_owned(), fox.reads("hen.distance"))
    };
    after_seeing(&[(5.0, 0.5)], |_| {});
    assert_eq!(
        after_seeing(&[(6.0, 0.5), (9.0, 0.55)], |fox| fox.mind.finish_step()),
        ("bite".to_owned(), 6.0)
    );
    let places = [(6.0, 0.5), (30.0, 1.0)];
    assert_eq!(after_seeing(&places, |_| {}), ("stalk".to_owned(), 30.0));
    assert_eq!(
        after_seeing(&places, |fox| fox.mind.fail_step(&fox.rules, 0.0)),
        ("stalk".to_owned(), 6.0)
    );
}

#[test]
fn a_tip_allows_for_a_rival_that_reads_the_same_variable_through_a_formula() {
    let mut fox = Fox::with(
        r#"(
            measures: [(name: "fear", is: "1.2 - hunger")],
            goals: [(name: "hide", commitment: 0), (name: "idle", weight: 1, factors: [("hunger", Linear(0, 1))])],
        )"#,
    );
    fox.think(0.0);
    let idle = fox.rules.goals().get("idle").unwrap();
    let sentence = fox.mind.why_not(&fox.rules, idle, &fox.board, 0.0).sentence;
    assert!(
        sentence.contains("hunger rose above 0.6") || sentence.contains("hunger rose to 0.61"),
        "{sentence}"
    );
}
