//! A mind under rules that have changed.

use ironwill_mind::{Legend, Mind, Planner, Rules, RulesSpec, Vocabulary};

use crate::read;

const RULES: &str = r#"(
    facts: [(name: "fed"), (name: "cooked"), (name: "amused")],
    goals: [(name: "eat", wants: [Is("fed")]), (name: "play", wants: [Is("amused")], weight: 0.5)],
    actions: [
        (name: "cook", verb: (), effects: [Set("cooked")]),
        (name: "dine", verb: (), needs: [Is("cooked")], effects: [Set("fed")]),
        (name: "juggle", verb: (), effects: [Set("amused")]),
    ],
)"#;

fn rules(change: impl FnOnce(&mut RulesSpec<()>)) -> Rules<()> {
    let mut spec = read(RULES);
    change(&mut spec);
    Rules::new(&spec, Vocabulary::of_measures([""; 0])).unwrap()
}

fn think(mind: &mut Mind, rules: &Rules<()>) {
    mind.think(rules, &[], 0.0, &mut Planner::default(), 100, drop);
}

fn dining(rules: &Rules<()>) -> Mind {
    let mut mind = Mind::new(rules.everything());
    think(&mut mind, rules);
    mind.finish_step();
    think(&mut mind, rules);
    mind
}

fn reverse(spec: &mut RulesSpec<()>) {
    spec.facts.reverse();
    spec.goals.reverse();
    spec.actions.rotate_left(1);
}

fn doing<'a>(mind: &Mind, rules: &'a Rules<()>) -> (Option<&'a str>, Option<&'a str>) {
    (
        mind.goal().map(|goal| &rules.goals()[goal]),
        mind.step().map(|action| &rules.actions()[action]),
    )
}

#[test]
fn it_goes_on_with_its_plan_under_rules_in_another_order() {
    let (old, new) = (rules(|_| {}), rules(reverse));
    let mut mind = dining(&old);
    mind.rebind(&old, &new);
    think(&mut mind, &new);
    assert_eq!(
        (doing(&mind, &new), mind.searches()),
        ((Some("eat"), Some("dine")), 1)
    );
}

#[test]
fn a_stored_legend_does_as_well_as_the_old_rules() {
    let (old, new) = (rules(|_| {}), rules(reverse));
    let stored = ron::to_string(&(dining(&old), old.legend())).unwrap();
    let (mut mind, legend): (Mind, Legend) = ron::from_str(&stored).unwrap();
    mind.rebind(&legend, &new);
    assert_eq!(doing(&mind, &new), (Some("eat"), Some("dine")));
}

#[test]
fn a_plan_goes_when_what_it_relies_on_has_changed() {
    let old = rules(|_| {});
    for change in [
        r#"(actions: [(name: "dine", needs: [])])"#,
        r#"(goals: [(name: "eat", wants: [Is("cooked")])])"#,
    ] {
        let new = rules(|spec| spec.overlay(read(change)));
        let mut mind = dining(&old);
        mind.rebind(&old, &new);
        assert_eq!(doing(&mind, &new), (Some("eat"), None), "{change}");
    }
}

#[test]
fn a_goal_that_has_gone_is_forgotten_and_a_new_one_is_learnt() {
    let old = rules(|_| {});
    let new = rules(|spec| {
        spec.goals.remove(0);
        spec.overlay(read(
            r#"(goals: [(name: "bake", wants: [Is("cooked")]), (name: "brew", like: "bake", weight: 2)])"#,
        ));
    });
    let mut mind = dining(&old);
    mind.rebind(&old, &new);
    assert!(mind.fits(&new) && mind.goal().is_none());
    think(&mut mind, &new);
    assert_eq!(doing(&mind, &new), (Some("brew"), Some("cook")));
}
