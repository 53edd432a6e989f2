//! Problems with a known answer.

use ironwill_mind::{Condition, Effect, Planner, Problem, ProblemAction, ProblemSpec};

fn solve(text: &str) -> Result<(u64, Vec<String>), String> {
    let problem = Problem::new(&crate::read(text)).map_err(|mistakes| mistakes[0].to_string())?;
    let plan = problem
        .solve(&mut Planner::default())
        .plan
        .map_err(|why| why.to_string())?;
    Ok((
        plan.cost,
        plan.steps.into_iter().map(str::to_owned).collect(),
    ))
}

#[test]
fn one_dear_action_with_many_effects_beats_many_cheap_ones() {
    let plan = solve(
        r#"(goal: [Is("a"), Is("b"), Is("c"), Is("d")], actions: [
            (name: "a", effects: [Set("a")]), (name: "b", effects: [Set("b")]),
            (name: "c", effects: [Set("c")]), (name: "d", effects: [Set("d")]),
            (name: "prepare", effects: [Set("ready")]),
            (name: "all", cost: 2, needs: [Is("ready")], effects: [Set("a"), Set("b"), Set("c"), Set("d")]),
        ])"#,
    );
    assert_eq!(plan, Ok((3, vec!["prepare".into(), "all".into()])));
}

#[test]
fn effects_apply_in_the_order_written() {
    let problem = |effects| {
        format!(r#"(goal: [Is("lit")], actions: [(name: "flick", effects: [{effects}])])"#)
    };
    assert!(solve(&problem(r#"Clear("lit"), Set("lit")"#)).is_ok());
    assert!(solve(&problem(r#"Set("lit"), Clear("lit")"#)).is_err());
}

#[test]
fn a_goal_that_already_holds_has_an_empty_plan() {
    assert_eq!(
        solve(r#"(start: [Put("at", "home")], goal: [Equals("at", "home")], actions: [])"#),
        Ok((0, Vec::new()))
    );
}

#[test]
fn an_unreachable_goal_names_what_is_missing_though_a_counter_could_grow_for_ever() {
    let why = solve(
        r#"(goal: [AtLeast("ore", 3)], actions: [
            (name: "earn", effects: [Add("coins", 1)]),
            (name: "mine", needs: [Is("pick"), AtLeast("coins", 1)], effects: [Add("ore", 1), Add("coins", -1)]),
        ])"#,
    );
    assert_eq!(
        why,
        Err(r#"AtLeast("ore", 3) cannot be reached: no action supplies Is("pick")"#.into())
    );
}

#[test]
fn a_fact_used_in_two_ways_is_a_mistake() {
    let why =
        solve(r#"(goal: [Is("wood")], actions: [(name: "chop", effects: [Add("wood", 1)])])"#)
            .unwrap_err();
    assert!(
        why.starts_with(r#""wood" is a flag, but is used here as a counter"#),
        "{why}"
    );
}

#[test]
fn a_problem_can_have_hundreds_of_flags_and_thousands_of_actions() {
    let flag = |index: usize| format!("flag{index}");
    let step = |index: usize| ProblemAction {
        name: index.to_string(),
        cost: 1 + (index / 300) as u32,
        needs: vec![Condition::Is(flag(index % 300))],
        effects: vec![
            Effect::Set(flag(index % 300 + 1)),
            Effect::Add(format!("count{}", index % 20), 1),
        ],
    };
    let goal = (0..20)
        .map(|index| Condition::AtLeast(format!("count{index}"), 1))
        .chain([Condition::Is(flag(300))])
        .collect();
    let spec = ProblemSpec {
        format: None,
        start: vec![Effect::Set(flag(0))],
        goal,
        actions: (0..4200).map(step).collect(),
    };
    let problem = Problem::new(&spec).expect("the problem is well formed");
    assert_eq!(
        problem
            .solve(&mut Planner::default())
            .plan
            .map(|plan| plan.cost),
        Ok(300)
    );
}

/// A problem with an action for each of `count` numbers, given as its needs and effects.
fn numbered(
    goal: Vec<Condition>,
    count: usize,
    action: impl Fn(usize) -> (Vec<Condition>, Vec<Effect>),
) -> ProblemSpec {
    let action = |index| {
        let (needs, effects) = action(index);
        ProblemAction {
            name: format!("{index}"),
            cost: 1,
            needs,
            effects,
        }
    };
    ProblemSpec {
        goal,
        actions: (0..count).map(action).collect(),
        ..ProblemSpec::default()
    }
}

#[test]
fn hundreds_of_independent_flags_are_set_without_trying_their_orders() {
    let goal = (0..256)
        .map(|index| Condition::is(format!("flag{index}")))
        .collect();
    let problem = Problem::new(&numbered(goal, 256, |index| {
        (vec![], vec![Effect::set(format!("flag{index}"))])
    }))
    .expect("it is well formed");
    let solution = problem.solve(&mut Planner::default());
    assert_eq!(
        (solution.plan.map(|plan| plan.cost), solution.expanded),
        (Ok(256), 257)
    );
}

#[test]
fn a_problem_whose_tables_would_outgrow_its_file_is_refused() {
    // Each action helps every one of the thresholds.
    let spec = numbered(vec![Condition::at_least("coins", 5000)], 4000, |index| {
        (
            vec![Condition::at_least("coins", index as i32)],
            vec![Effect::add("coins", 1)],
        )
    });
    assert!(
        Problem::new(&spec).is_err_and(|mistakes| mistakes[0].cause.contains("past the limit"))
    );
}

#[test]
fn a_chain_of_four_thousand_actions_is_within_the_limits() {
    let flag = |index: usize| format!("flag{index}");
    let spec = numbered(vec![Condition::is(flag(4096))], 4096, |index| {
        (
            Vec::from_iter((index > 0).then(|| Condition::is(flag(index)))),
            vec![Effect::set(flag(index + 1))],
        )
    });
    assert_eq!(
        Problem::new(&spec)
            .expect("it is well formed")
            .solve(&mut Planner::default())
            .plan
            .map(|plan| plan.cost),
        Ok(4096)
    );
}
