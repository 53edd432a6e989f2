//! A cat that eats, sleeps and plays.

use ironwill_mind::{
    Beliefs, Event, Id, MeasureId, Mind, Planner, Rules, RulesSpec, Sighting, Standing, TargetId,
    Vocabulary,
};

const RULES: &str = r#"(
    facts: [(name: "fed"), (name: "slept"), (name: "at_bowl"), (name: "purrs")],
    goals: [
        (name: "eat", wants: [Is("fed")], factors: [("hunger", Linear(0, 1))], commitment: 0.2),
        (name: "sleep", wants: [Is("slept")], weight: 0.1, kind: Maintain(measure: "energy", wake: 0.3, rest: 0.8), inhibits: ["play"]),
        (name: "play", wants: [AtLeast("purrs", 40)], weight: 0.5, kind: Perform),
    ],
    actions: [
        (name: "walk", verb: (), target: "bowl", cost_per_distance: 1, effects: [Set("at_bowl")]),
        (name: "munch", verb: (), needs: [Is("at_bowl")], effects: [Set("fed")]),
        (name: "beg", verb: (), cost: 10, checks: [Above("company", 0)], effects: [Set("fed")]),
        (name: "nap", verb: (), effects: [Set("slept")]),
        (name: "pounce", verb: (), effects: [Add("purrs", 1)]),
    ],
)"#;

#[derive(Clone)]
pub struct Senses {
    /// Hunger, energy and company.
    pub measures: [f32; 3],
    pub bowl: Option<[f32; 2]>,
}

impl Beliefs for Senses {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.measures[measure.index()]
    }

    fn target(&self, _: TargetId) -> Option<Sighting> {
        self.bowl.map(Sighting::flat)
    }
}

#[derive(Clone)]
pub struct Cat {
    pub rules: Rules<()>,
    pub mind: Mind,
    pub senses: Senses,
    pub now: f64,
    budget: u32,
}

impl Cat {
    pub fn with(changes: &str) -> Self {
        let mut spec: RulesSpec<()> = crate::read(RULES);
        spec.overlay(crate::read(changes));
        let rules = Rules::new(
            &spec,
            Vocabulary::new(["hunger", "energy", "company"], ["bowl"]),
        )
        .expect("the rules are sound");
        let senses = Senses {
            measures: [0.0, 1.0, 1.0],
            bowl: Some([3.0, 4.0]),
        };
        Self {
            mind: Mind::new(rules.everything()),
            rules,
            senses,
            now: 0.0,
            budget: 1000,
        }
    }

    pub fn think(&mut self, hunger: f32, energy: f32) -> Vec<Event> {
        self.senses.measures[0] = hunger;
        self.senses.measures[1] = energy;
        self.now += 0.1;
        let mut events = Vec::new();
        self.mind.think(
            &self.rules,
            &self.senses,
            self.now,
            &mut Planner::default(),
            self.budget,
            |event| events.push(event),
        );
        events
    }

    fn goal_at(&mut self, hunger: f32, energy: f32) -> String {
        self.think(hunger, energy);
        self.mind
            .goal()
            .map_or("nothing", |goal| &self.rules.goals()[goal])
            .to_owned()
    }

    fn plan(&self) -> Vec<&str> {
        self.mind
            .plan()
            .iter()
            .map(|&action| &self.rules.actions()[action])
            .collect()
    }

    fn standing(&self, name: &str) -> Option<Standing> {
        self.mind
            .ranking()
            .iter()
            .find(|ranked| &self.rules.goals()[ranked.goal] == name)
            .map(|ranked| ranked.standing)
    }
}

#[test]
fn commitment_keeps_a_goal_through_a_near_tie_and_between_steps() {
    let mut cat = Cat::with("()");
    assert_eq!(
        [0.6, 0.45].map(|hunger| cat.goal_at(hunger, 1.0)),
        ["eat", "eat"]
    );
    cat.mind.finish_step();
    assert_eq!(
        [0.45, 0.4, 0.55].map(|hunger| cat.goal_at(hunger, 1.0)),
        ["eat", "play", "play"]
    );
}

#[test]
fn a_maintain_goal_wakes_at_one_threshold_lets_go_at_another_and_inhibits_meanwhile() {
    let mut cat = Cat::with("()");
    assert_eq!(
        [0.4, 0.29, 0.79, 0.8, 0.4].map(|energy| cat.goal_at(0.0, energy)),
        ["play", "sleep", "sleep", "play", "play"]
    );
    cat.think(0.0, 0.1);
    assert!(matches!(cat.standing("play"), Some(Standing::Inhibited(_))));
}

#[test]
fn a_goal_holds_its_score_for_as_long_as_it_says() {
    let mut cat = Cat::with(r#"(goals: [(name: "eat", holds_for: 0.25)])"#);
    assert_eq!(
        [0.9, 0.0, 0.0, 0.0].map(|hunger| cat.goal_at(hunger, 1.0)),
        ["eat", "eat", "eat", "play"]
    );
}

#[test]
fn a_walk_is_priced_by_its_length() {
    for (bowl, plan) in [([3.0, 4.0], &["walk", "munch"][..]), ([6.0, 8.0], &["beg"])] {
        let mut cat = Cat::with("()");
        cat.senses.bowl = Some(bowl);
        cat.think(1.0, 1.0);
        assert_eq!(cat.plan(), plan);
    }
}

#[test]
fn a_plan_is_kept_while_it_serves() {
    let mut cat = Cat::with("()");
    assert_eq!(cat.think(1.0, 1.0).len(), 3);
    assert_eq!(cat.think(0.9, 1.0), []);
}

#[test]
fn a_failed_step_is_tried_another_way_and_a_goal_that_keeps_failing_is_set_aside() {
    let mut cat = Cat::with("()");
    cat.think(1.0, 1.0);
    cat.mind.fail_step(&cat.rules, cat.now);
    cat.think(1.0, 1.0);
    assert_eq!(cat.plan(), ["beg"]);
    for _ in 0..2 {
        cat.mind.fail_step(&cat.rules, cat.now);
        cat.think(1.0, 1.0);
    }
    assert_eq!(
        (cat.goal_at(1.0, 1.0).as_str(), cat.standing("eat")),
        ("play", Some(Standing::SetAside))
    );
    cat.now += 3.0;
    assert_eq!(cat.goal_at(1.0, 1.0), "eat");
}

#[test]
fn a_goal_with_no_plan_says_why_once_and_the_next_is_taken_up() {
    let mut cat = Cat::with("()");
    cat.senses.bowl = None;
    cat.senses.measures[2] = 0.0;
    let events: Vec<Event> = (0..50).flat_map(|_| cat.think(1.0, 1.0)).collect();
    let reasons: Vec<&String> = events
        .iter()
        .filter_map(|event| {
            if let Event::NoPlan(_, why) = event {
                Some(why)
            } else {
                None
            }
        })
        .collect();
    assert_eq!(
        reasons,
        [
            r#"Is("fed") cannot be reached: no action supplies Is("at_bowl"), since walk needs Known("bowl")"#
        ]
    );
    assert_eq!(cat.goal_at(1.0, 1.0), "play");
}

#[test]
fn a_search_out_of_budget_resumes_and_survives_being_stored() {
    let mut cat = Cat::with("()");
    cat.budget = 15;
    cat.think(0.0, 1.0);
    assert!(cat.mind.is_searching() && cat.mind.goal().is_none());
    let mut restored = Cat {
        mind: crate::read(&ron::to_string(&cat.mind).expect("a mind can be stored")),
        ..cat.clone()
    };
    for cat in [&mut cat, &mut restored] {
        assert_eq!(
            [0.0; 2].map(|hunger| cat.goal_at(hunger, 1.0)),
            ["nothing", "play"]
        );
        assert_eq!(cat.plan().len(), 40);
    }
}

#[test]
fn a_better_goal_that_has_no_plan_does_not_restart_a_paused_search() {
    let mut cat = Cat::with(r#"(goals: [(name: "eat", retry_after: 0)])"#);
    cat.senses.bowl = None;
    cat.senses.measures[2] = 0.0;
    cat.budget = 15;
    assert_eq!(
        [1.0; 3].map(|hunger| cat.goal_at(hunger, 1.0)),
        ["nothing", "nothing", "play"]
    );
}

#[test]
fn a_goal_at_rest_may_not_score_until_it_would_wake() {
    let mut cat = Cat::with("()");
    let sleep = cat.rules.goals().get("sleep").expect("a cat sleeps");
    let may_sleep =
        |cat: &Cat| [0.2, 0.5, 0.9].map(|energy| cat.mind.may_score(&cat.rules, sleep, |_| energy));
    cat.think(0.0, 1.0);
    assert_eq!(may_sleep(&cat), [true, false, false]);
    cat.think(0.0, 0.1);
    assert_eq!(may_sleep(&cat), [true, true, false]);
}

#[test]
fn a_known_measure_rules_out_the_actions_that_check_it() {
    let Cat { rules, .. } = Cat::with("()");
    let eat = rules.goals().get("eat").expect("a cat eats");
    let given = |company| {
        Vec::from_iter(
            rules
                .actions_given(eat, |_| company)
                .iter()
                .map(|id| &rules.actions()[id]),
        )
    };
    assert_eq!(given(None), ["walk", "munch", "beg"]);
    assert_eq!(given(Some(0.0)), ["walk", "munch"]);
}
