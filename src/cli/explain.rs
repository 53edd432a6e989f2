//! `ironwill explain`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use ironwill_engine::{Game, GameBuilder, History, RoutineView, SensedView, UnitView};
use ironwill_lab::open::Opened;
use ironwill_level::Outcome;
use ironwill_mind::{GoalId, PricedPlan, did_you_mean};
use ironwill_rules::{Holder, Tick};
use ironwill_text::print::{print_error, print_json, print_line};
use serde::Serialize;

use super::{Failure, explain_building, explain_query};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, the name of a built-in level, a saved game or a replay
    level: PathBuf,
    /// The unit's name, or a building's name or kind
    #[arg(long, value_name = "NAME")]
    unit: String,
    /// The game time to look at
    #[arg(long, value_name = "SECONDS", value_parser = super::parse_seconds)]
    at: f64,
    /// Ask about this goal, rather than the one that the unit pursues
    #[arg(long)]
    goal: Option<String>,
    /// Ask about the query that finds this target: its candidates, and why one is chosen
    #[arg(long, value_name = "NAME", conflicts_with = "goal")]
    target: Option<String>,
    /// With --target, ask why not this one: a unit's name, or a cell as X,Y
    #[arg(long, value_name = "NAME|X,Y", requires = "target")]
    candidate: Option<String>,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: super::changes::RuleFlags,
}

#[derive(Serialize)]
struct UnitExplanation<'a> {
    unit: &'a str,
    seconds: f64,
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
    ranking: Vec<GoalExplanation<'a>>,
    /// The goal that was asked about.
    asked: GoalExplanation<'a>,
    search: ExplainedSearch<'a>,
    /// What plugins keep on the unit, as RON.
    extensions: BTreeMap<String, String>,
    /// The variables of the unit, its squad and its team.
    vars: BTreeMap<&'a str, f32>,
    routines: Vec<RoutineView<'a>>,
}

#[derive(Serialize)]
struct GoalExplanation<'a> {
    goal: &'a str,
    score: f32,
    reason: &'static str,
    why: String,
    rival: Option<&'a str>,
    tip: Option<ExplainedTip<'a>>,
    until: Option<f64>,
    weight: f32,
    liking: f32,
    factors: Vec<ExplainedFactor<'a>>,
    suggestion: f32,
    commitment: f32,
}

#[derive(Serialize)]
struct ExplainedTip<'a> {
    measure: &'a str,
    value: f32,
    /// The furthest value at which the goal wins, if it would lose again beyond that.
    until: Option<f32>,
}

#[derive(Serialize)]
struct ExplainedFactor<'a> {
    measure: &'a str,
    value: f32,
    curve: String,
    factor: f32,
}

#[derive(Serialize)]
struct ExplainedSearch<'a> {
    plan: Option<Vec<ExplainedStep<'a>>>,
    why: Option<String>,
    next_best: Option<Vec<ExplainedStep<'a>>>,
    nodes: Vec<ExplainedNode<'a>>,
}

#[derive(Serialize)]
struct ExplainedStep<'a> {
    action: &'a str,
    cost: u64,
}

#[derive(Serialize)]
struct ExplainedNode<'a> {
    parent: Option<usize>,
    action: Option<&'a str>,
    cost: u64,
    estimate: u64,
    on_plan: bool,
}

pub(super) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let Opened { mut history, .. } =
        arguments
            .changes
            .open(builder, &arguments.level, arguments.seed)?;
    if history.end() > history.start() && Tick::at(arguments.at) > history.end() {
        print_error(format!(
            "warning: the recording ends at {:.1} s, so the game is played on from there",
            history.end().seconds()
        ));
    }
    // A unit has no ranking until it has thought once.
    seek_to(&mut history, Tick::at(arguments.at).max(Tick(1)))?;
    let game = history.game();
    let name = &arguments.unit;
    let seconds = game.tick().seconds();
    let unknown = || {
        format!(
            "there is no unit {name:?} at {seconds:.1} s; {}",
            did_you_mean(name, game.units().map(|view| &*view.unit.name))
        )
    };
    let Some(view) = game.unit_named(name) else {
        let building =
            explain_building::find(game, name).ok_or_else(|| Failure::Other(unknown()))?;
        return explain_building::main(game, building, arguments.json, out);
    };
    if !view.is_alive() {
        return Err(Failure::Other(format!(
            "{name:?} is dead at {seconds:.1} s; ask about an earlier time"
        )));
    }
    if let Some(target) = &arguments.target {
        return explain_query::main(
            game,
            &view,
            target,
            arguments.candidate.as_deref(),
            arguments.json,
            out,
        );
    }
    let goal = asked_goal(game, &view, arguments.goal.as_deref()).map_err(Failure::Other)?;
    let explanation = explain(game, &view, goal);
    if arguments.json {
        return Ok(print_json(out, &explanation)?);
    }
    for line in to_lines(&explanation, arguments.goal.is_some()) {
        print_line(out, &line)?;
    }
    Ok(())
}

/// The goal that is named, or else the one that the unit pursues or ranks first.
fn asked_goal(game: &Game, view: &UnitView, named: Option<&str>) -> Result<GoalId, String> {
    if let Some(name) = named {
        return game
            .level()
            .rules
            .mind
            .goals()
            .find(name)
            .map_err(|mistake| mistake.to_string());
    }
    let best = view.mind.ranking().first().map(|best| best.goal);
    let unit = &view.unit.name;
    view.mind
        .goal()
        .or(best)
        .ok_or_else(|| format!("{unit:?} has not thought yet; ask about a later time"))
}

fn seek_to(history: &mut History, to: Tick) -> Result<(), Failure> {
    history.seek(to);
    while history.game().tick() < to && history.game().outcome() == Outcome::Undecided {
        history.step();
    }
    let game = history.game();
    let seconds = game.tick().seconds();
    match game.tick().cmp(&to) {
        std::cmp::Ordering::Greater => {
            return Err(Failure::Other(format!(
                "this game starts at {seconds:.1} s; ask about a later time"
            )));
        }
        std::cmp::Ordering::Less => print_error(format!(
            "warning: the level was {} at {seconds:.1} s, so that is the moment shown",
            game.outcome()
        )),
        std::cmp::Ordering::Equal => {}
    }
    Ok(())
}

fn explain<'a>(game: &'a Game, view: &UnitView<'a>, asked: GoalId) -> UnitExplanation<'a> {
    let rules = &view.rules().mind;
    let sensed = view.sensed();
    let beliefs_view = sensed.beliefs_view();
    let seconds = game.tick().seconds();
    let actions = rules.actions();
    let study = view.mind.study(rules, asked, &beliefs_view, seconds);
    let steps = |plan: PricedPlan| {
        plan.into_iter()
            .map(|(action, cost)| ExplainedStep {
                action: &actions[action],
                cost,
            })
            .collect()
    };
    let nodes = study.nodes.iter().map(|node| ExplainedNode {
        parent: node.from.map(|(parent, _)| parent),
        action: node.from.map(|(_, action)| &actions[action]),
        cost: node.cost,
        estimate: node.estimate,
        on_plan: node.on_plan,
    });
    let holders = [
        Some(view.unit.id.into()),
        view.unit.squad.map(Holder::Squad),
        Some(Holder::Team(view.unit.team)),
    ];
    UnitExplanation {
        unit: &view.unit.name,
        seconds,
        goal: view.goal(),
        plan: view.steps_left().collect(),
        ranking: view
            .mind
            .ranking()
            .iter()
            .map(|ranked| explain_goal(view, &sensed, ranked.goal))
            .collect(),
        asked: explain_goal(view, &sensed, asked),
        extensions: view.extensions().into_iter().collect(),
        vars: holders
            .into_iter()
            .flatten()
            .flat_map(|holder| game.variables(holder))
            .map(|var| (var.name, var.value))
            .collect(),
        routines: game.routines(view.unit.id.into()),
        search: ExplainedSearch {
            nodes: nodes.collect(),
            why: study.plan.clone().err(),
            plan: study.plan.ok().map(steps),
            next_best: study.next_best.map(steps),
        },
    }
}

fn explain_goal<'a>(view: &UnitView<'a>, sensed: &SensedView, goal: GoalId) -> GoalExplanation<'a> {
    let rules = &view.rules().mind;
    let goals = rules.goals();
    let measures = &rules.vocabulary().measures;
    let answer = sensed.why_not(goal);
    let parts = view.mind.score_parts(rules, goal, &sensed.beliefs_view());
    let factors = parts.factors.iter().map(|part| ExplainedFactor {
        measure: &measures[part.measure],
        value: part.value,
        curve: format!("{:?}", part.curve),
        factor: part.factor,
    });
    GoalExplanation {
        goal: &goals[goal],
        score: view
            .mind
            .ranking()
            .iter()
            .find(|ranked| ranked.goal == goal)
            .map_or(0.0, |ranked| ranked.score),
        reason: answer.reason,
        why: answer.sentence,
        rival: answer.rival.map(|rival| &goals[rival]),
        tip: answer.tip.map(|(measure, value)| ExplainedTip {
            measure: &measures[measure],
            value,
            until: answer.tip_until,
        }),
        until: answer.until,
        weight: parts.weight,
        liking: parts.liking,
        factors: factors.collect(),
        suggestion: parts.suggestion,
        commitment: parts.commitment,
    }
}

fn to_lines(explanation: &UnitExplanation, one_goal: bool) -> Vec<String> {
    let UnitExplanation {
        unit,
        seconds,
        goal,
        plan,
        ranking,
        asked,
        search,
        extensions,
        vars,
        routines,
    } = explanation;
    let mut lines = vec![
        format!(
            "{unit} at {seconds:.1} s pursues {}: {}",
            goal.unwrap_or("nothing"),
            plan.join(", ")
        ),
        String::new(),
    ];
    if one_goal {
        lines.push(asked.why.clone());
    } else {
        lines.extend(
            ranking
                .iter()
                .map(|ranked| format!("{:5.2}  {}", ranked.score, ranked.why)),
        );
    }
    lines.extend([
        String::new(),
        format!("The score of {}:", asked.goal),
        format!("  weight {}", asked.weight),
    ]);
    if asked.liking != 1.0 {
        lines.push(format!("  × {:.2} for its personality", asked.liking));
    }
    for part in &asked.factors {
        lines.push(format!(
            "  × {:.2} for {} = {:.2}, through {}",
            part.factor, part.measure, part.value, part.curve
        ));
    }
    if asked.suggestion > 0.0 {
        lines.push(format!("  + {:.2} suggested", asked.suggestion));
    }
    if asked.commitment > 0.0 {
        lines.push(format!("  × {:.2} for commitment", 1.0 + asked.commitment));
    }
    let with_costs = |steps: &Vec<ExplainedStep>| {
        let listed: Vec<String> = steps
            .iter()
            .map(|step| format!("{} ({})", step.action, step.cost))
            .collect();
        format!(
            "{}; cost {}",
            listed.join(", "),
            steps.iter().map(|step| step.cost).sum::<u64>()
        )
    };
    lines.extend([
        String::new(),
        format!("A search for it now meets {} states.", search.nodes.len()),
    ]);
    let best = match (&search.plan, &search.why) {
        (Some(steps), _) => with_costs(steps),
        (None, Some(why)) => format!("none, as {why}"),
        (None, None) => String::new(),
    };
    lines.push(format!("  best plan: {best}"));
    lines.push(format!(
        "  next best: {}",
        search
            .next_best
            .as_ref()
            .map_or("none".to_owned(), with_costs)
    ));
    lines.extend(variable_and_routine_lines(vars, routines));
    if !extensions.is_empty() {
        lines.extend([String::new(), "What plugins keep on it:".to_owned()]);
        lines.extend(
            extensions
                .iter()
                .map(|(name, value)| format!("  {name}: {value}")),
        );
    }
    lines
}

pub(super) fn variable_and_routine_lines(
    vars: &BTreeMap<&str, f32>,
    routines: &[RoutineView],
) -> Vec<String> {
    let mut lines = Vec::new();
    if !vars.is_empty() {
        lines.extend([String::new(), "Its variables:".to_owned()]);
        lines.extend(
            vars.iter()
                .map(|(name, value)| format!("  {name}: {value:.2}")),
        );
    }
    if !routines.is_empty() {
        lines.extend([String::new(), "Its routines:".to_owned()]);
        lines.extend(
            routines
                .iter()
                .map(|routine| format!("  {}", routine.sentence())),
        );
    }
    lines
}
