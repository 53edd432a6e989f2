//! Long plans over counters: they are found within a mind's limits, and are still the cheapest.

use std::collections::BTreeSet;

use ironwill_mind::{
    ActionSpec, Beliefs, Condition, Effect, FactSpec, GoalSpec, Id, MeasureId, Mind, Planner,
    Rules, RulesSpec, Sighting, TargetId, Vocabulary,
};
use pathfinding::prelude::dijkstra;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLACES: [[f32; 2]; 5] = [
    [0.0, 0.0],
    [14.0, 3.0],
    [5.0, 12.0],
    [18.0, 15.0],
    [2.0, 1.0],
];

struct Walker;

impl Beliefs for Walker {
    fn measure(&self, _: MeasureId) -> f32 {
        0.0
    }

    fn target(&self, target: TargetId) -> Option<Sighting> {
        Some(Sighting::flat(PLACES[target.index()]))
    }
}

/// What it makes and how many, where, its cost, and each input with how many it needs and how many
/// it uses up.
type Recipe<'a> = (&'a str, i32, usize, u32, Vec<(&'a str, i32, i32)>);

#[derive(Clone, Copy, Debug)]
enum Travel {
    /// Each recipe is a walk to its place.
    ByDistance,
    /// Going to a place is an action of its own.
    BySteps,
}

fn rules(recipes: &[Recipe], goal: GoalSpec, travel: Travel, items: &[&str]) -> Rules<()> {
    let places = (0..PLACES.len()).map(|place| place.to_string());
    let mut spec = RulesSpec::default().goal(goal).fact(FactSpec::new("at"));
    spec.facts
        .extend(items.iter().map(|&item| FactSpec::new(item)));
    for (index, (product, made, place, cost, inputs)) in recipes.iter().enumerate() {
        let mut action = ActionSpec::new(format!("{product} {index}"), ())
            .cost(*cost)
            .effect(Effect::add(*product, *made));
        for &(input, needed, used) in inputs {
            action = action
                .need(Condition::at_least(input, needed))
                .effect(Effect::add(input, -used));
        }
        spec = spec.action(match travel {
            Travel::ByDistance => action.target(place.to_string()).cost_per_distance(0.3),
            Travel::BySteps => action.need(Condition::equals("at", &place.to_string())),
        });
    }
    for place in places.clone().filter(|_| matches!(travel, Travel::BySteps)) {
        spec = spec.action(
            ActionSpec::new(format!("go {place}"), ())
                .cost(3)
                .effect(Effect::put("at", &place)),
        );
    }
    Rules::new(&spec, Vocabulary::new([""; 0], places)).unwrap()
}

fn cost_of_plan(rules: &Rules<()>) -> Option<u64> {
    let study = Mind::new(rules.everything()).study(rules, Id::from_index(0), &Walker, 0.0);
    study
        .plan
        .ok()
        .map(|steps| steps.iter().map(|(_, cost)| cost).sum())
}

fn tools(goal: GoalSpec, travel: Travel, other_ways: &[Recipe<'static>]) -> Rules<()> {
    let bench = ("bench", 1, 0);
    let mut recipes: Vec<Recipe> = vec![
        ("log", 1, 1, 2, vec![]),
        ("plank", 2, 0, 1, vec![("log", 1, 1)]),
        ("stick", 2, 0, 1, vec![("plank", 2, 2)]),
        ("bench", 1, 0, 2, vec![("plank", 4, 4)]),
        (
            "wooden pick",
            1,
            0,
            2,
            vec![bench, ("plank", 3, 3), ("stick", 2, 2)],
        ),
        ("stone", 1, 2, 2, vec![("wooden pick", 1, 0)]),
        (
            "stone pick",
            1,
            0,
            2,
            vec![bench, ("stone", 3, 3), ("stick", 2, 2)],
        ),
        ("furnace", 1, 4, 3, vec![bench, ("stone", 8, 8)]),
        ("coal", 1, 2, 2, vec![("wooden pick", 1, 0)]),
        ("ore", 1, 3, 3, vec![("stone pick", 1, 0)]),
        (
            "ingot",
            1,
            4,
            2,
            vec![("furnace", 1, 0), ("ore", 1, 1), ("coal", 1, 1)],
        ),
        (
            "iron pick",
            1,
            0,
            2,
            vec![bench, ("ingot", 3, 3), ("stick", 2, 2)],
        ),
        ("gem", 1, 3, 4, vec![("iron pick", 1, 0)]),
        (
            "sword",
            1,
            0,
            3,
            vec![bench, ("gem", 2, 2), ("ingot", 4, 4), ("stick", 1, 1)],
        ),
    ];
    recipes.extend_from_slice(other_ways);
    let items = BTreeSet::from_iter(recipes.iter().map(|recipe| recipe.0));
    rules(&recipes, goal, travel, &Vec::from_iter(items))
}

/// The steps of the plan, and the thoughts of 400 states each that it took.
fn think_out(rules: &Rules<()>) -> (usize, u32) {
    let mut mind = Mind::new(rules.everything());
    let mut thoughts = 0;
    while thoughts == 0 || mind.is_searching() {
        mind.think(rules, &Walker, 0.0, &mut Planner::default(), 400, drop);
        thoughts += 1;
    }
    (mind.plan().len(), thoughts)
}

#[test]
fn a_mind_finds_long_crafting_plans() {
    for travel in [Travel::ByDistance, Travel::BySteps] {
        for (product, least_steps) in [("iron pick", 42), ("sword", 60)] {
            let rules = tools(
                GoalSpec::new("craft").want(Condition::at_least(product, 1)),
                travel,
                &[],
            );
            let (steps, thoughts) = think_out(&rules);

            assert!(
                steps >= least_steps && thoughts <= 3,
                "{travel:?} {product}: {steps} steps in {thoughts} thoughts"
            );
        }
    }
}

#[test]
fn a_mind_finds_one_where_things_can_be_made_in_several_ways() {
    let other_ways = [
        (
            "axe",
            1,
            0,
            2,
            vec![("bench", 1, 0), ("plank", 3, 3), ("stick", 2, 2)],
        ),
        ("log", 2, 1, 2, vec![("axe", 1, 0)]),
        ("coal", 1, 4, 2, vec![("furnace", 1, 0), ("log", 1, 1)]),
        ("stone", 2, 2, 2, vec![("stone pick", 1, 0)]),
    ];
    for travel in [Travel::ByDistance, Travel::BySteps] {
        let rules = tools(
            GoalSpec::new("craft").want(Condition::at_least("iron pick", 1)),
            travel,
            &other_ways,
        );
        let (steps, thoughts) = think_out(&rules);
        assert!(
            steps >= 35,
            "{travel:?}: {steps} steps in {thoughts} thoughts"
        );
    }
}

#[test]
fn a_plan_that_is_near_enough_takes_less_searching_and_keeps_its_bound() {
    let goal = GoalSpec::new("craft").want(Condition::at_least("sword", 2));
    let [cheapest, hasty] =
        [goal.clone(), goal.near_enough(0.5)].map(|goal| tools(goal, Travel::BySteps, &[]));
    let states = |rules: &Rules<()>| {
        Mind::new(rules.everything())
            .study(rules, Id::from_index(0), &Walker, 0.0)
            .nodes
            .len()
    };
    assert!(states(&hasty) < states(&cheapest));
    assert!(cost_of_plan(&hasty).unwrap() * 2 <= cost_of_plan(&cheapest).unwrap() * 3);
}

const ITEMS: [&str; 4] = ["a", "b", "c", "d"];
/// Dijkstra does not look at dearer plans.
const DEAREST: u64 = 30;

fn recipes() -> impl Strategy<Value = Vec<Recipe<'static>>> {
    let input =
        (0..ITEMS.len(), 1..3, 0..3).prop_map(|(item, needed, used)| (ITEMS[item], needed, used));
    let recipe = (
        0..ITEMS.len(),
        1..4,
        0..PLACES.len(),
        2..5u32,
        vec(input, 0..3),
    );
    vec(
        recipe
            .prop_map(|(item, made, place, cost, inputs)| (ITEMS[item], made, place, cost, inputs)),
        3..7,
    )
}

fn cheapest_by_dijkstra(recipes: &[Recipe], wanted: [i32; 2], travel: Travel) -> Option<u64> {
    let index = |name: &str| ITEMS.iter().position(|item| *item == name).unwrap();
    let walk = |from: Option<usize>, to: usize| match travel {
        Travel::BySteps => 3 * u64::from(from != Some(to)),
        Travel::ByDistance => {
            let [x, y] = from.map_or([0.0; 2], |from| PLACES[from]);
            let [dx, dy] = [PLACES[to][0] - x, PLACES[to][1] - y];
            ((dx * dx + dy * dy).sqrt() * 0.3).ceil() as u64
        }
    };
    let next = |&(counts, at, spent): &([i32; 4], Option<usize>, u64)| {
        let possible = recipes.iter().filter(move |recipe| {
            recipe
                .4
                .iter()
                .all(|input| counts[index(input.0)] >= input.1)
        });
        let steps = possible.map(move |(product, made, place, cost, inputs)| {
            let mut counts = counts;
            counts[index(product)] += made;
            inputs
                .iter()
                .for_each(|input| counts[index(input.0)] -= input.2);
            let cost = u64::from(*cost) + walk(at, *place);
            ((counts, Some(*place), spent + cost), cost)
        });
        steps.filter(|((.., spent), _)| *spent <= DEAREST)
    };
    dijkstra(&([0; 4], None, 0), next, |(counts, ..)| {
        counts[0] >= wanted[0] && counts[1] >= wanted[1]
    })
    .map(|found| found.1)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn plans_of_random_recipes_cost_what_dijkstra_finds(recipes in recipes(), wanted in [1..5, 0..3], by_steps: bool) {
        let travel = if by_steps { Travel::BySteps } else { Travel::ByDistance };
        if let Some(cheapest) = cheapest_by_dijkstra(&recipes, wanted, travel) {
            let goal = GoalSpec::new("craft").want(Condition::at_least("a", wanted[0])).want(Condition::at_least("b", wanted[1]));
            prop_assert_eq!(cost_of_plan(&rules(&recipes, goal, travel, &ITEMS)), Some(cheapest));
        }
    }
}
