//! `ironwill explain`.

use std::io::Write;
use std::path::PathBuf;

use ironwill_mind::{PricedPlan, did_you_mean};
use ironwill_sim::{Game, GoalId, History, Outcome, Tick, UnitView};
use serde::Serialize;

use super::open::{Opened, open};
use super::{Failure, print_json, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A level file, the name of a built-in level, a saved game or a replay
    level: PathBuf,
    /// The unit's name
    #[arg(long, value_name = "NAME")]
    unit: String,
    /// The game time to look at
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    at: f64,
    /// Ask about this goal, rather than the one that the unit pursues
    #[arg(long)]
    goal: Option<String>,
    /// Use this seed in place of the level's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explanation<'a> {
    unit: &'a str,
    seconds: f64,
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
    ranking: Vec<Verdict<'a>>,
    /// The goal that was asked about.
    asked: Verdict<'a>,
    search: Search<'a>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    goal: &'a str,
    score: f32,
    reason: &'static str,
    why: String,
    rival: Option<&'a str>,
    tip: Option<Tip<'a>>,
    until: Option<f64>,
    weight: f32,
    factors: Vec<Factor<'a>>,
    suggestion: f32,
    commitment: f32,
}

#[derive(Serialize)]
struct Tip<'a> {
    measure: &'a str,
    value: f32,
}

#[derive(Serialize)]
struct Factor<'a> {
    measure: &'a str,
    value: f32,
    curve: String,
    factor: f32,
}

#[derive(Serialize)]
struct Search<'a> {
    plan: Option<Vec<Step<'a>>>,
    why: Option<String>,
    next_best: Option<Vec<Step<'a>>>,
    nodes: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    action: &'a str,
    cost: u64,
}

#[derive(Serialize)]
struct Node<'a> {
    parent: Option<usize>,
    action: Option<&'a str>,
    cost: u64,
    estimate: u64,
    on_plan: bool,
}

pub fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Opened { mut history, .. } = open(&arguments.level, arguments.seed)?;
    // A unit has no ranking until it has thought once.
    wind(&mut history, Tick::at(arguments.at).max(Tick(1)))?;
    let (game, name) = (history.game(), &arguments.unit);
    let seconds = game.tick().seconds();
    let unknown = || {
        format!(
            "there is no unit {name:?} at {seconds:.1} s; {}",
            did_you_mean(name, game.units().map(|view| &*view.unit.name))
        )
    };
    let view = game.unit_named(name).ok_or_else(|| Failure::Other(unknown()))?;
    let goal = match &arguments.goal {
        _ if !view.is_alive() => {
            return Err(Failure::Other(format!("{name:?} is dead at {seconds:.1} s; ask about an earlier time")));
        }
        Some(goal) => {
            game.level().rules.mind.goals().find(goal).map_err(|mistake| Failure::Other(mistake.to_string()))?
        }
        None => view
            .mind
            .goal()
            .or(view.mind.ranking().first().map(|best| best.goal))
            .ok_or_else(|| Failure::Other(format!("{name:?} has not thought yet; ask about a later time")))?,
    };
    let explanation = explain(game, &view, goal);
    Ok(if arguments.json {
        print_json(out, &explanation)
    } else {
        in_words(&explanation, arguments.goal.is_some()).iter().try_for_each(|line| say(out, line))
    }?)
}

fn wind(history: &mut History, to: Tick) -> Result<(), Failure> {
    history.seek(to);
    while history.game().tick() < to && history.game().outcome() == Outcome::Undecided {
        history.step();
    }
    let (game, seconds) = (history.game(), history.game().tick().seconds());
    match game.tick().cmp(&to) {
        std::cmp::Ordering::Greater => {
            return Err(Failure::Other(format!("this game starts at {seconds:.1} s; ask about a later time")));
        }
        std::cmp::Ordering::Less => super::complain(format!(
            "warning: the level was {} at {seconds:.1} s, so that is the moment shown",
            game.outcome()
        )),
        std::cmp::Ordering::Equal => {}
    }
    Ok(())
}

fn explain<'a>(game: &'a Game, view: &UnitView<'a>, asked: GoalId) -> Explanation<'a> {
    let (rules, mindset, seconds) = (&game.level().rules.mind, view.mindset(), game.tick().seconds());
    let (goals, actions, measures) = (rules.goals(), rules.actions(), &rules.vocabulary().measures);
    let verdict = |goal: GoalId| {
        let (answer, parts) =
            (view.mind.why_not(rules, goal, &mindset, seconds), view.mind.score_parts(rules, goal, &mindset));
        let factors = parts.factors.iter().map(|part| Factor {
            measure: &measures[part.measure],
            value: part.value,
            curve: format!("{:?}", part.curve),
            factor: part.factor,
        });
        Verdict {
            goal: &goals[goal],
            score: view.mind.ranking().iter().find(|ranked| ranked.goal == goal).map_or(0.0, |ranked| ranked.score),
            reason: answer.reason,
            why: answer.sentence,
            rival: answer.rival.map(|rival| &goals[rival]),
            tip: answer.tip.map(|(measure, value)| Tip { measure: &measures[measure], value }),
            until: answer.until,
            weight: parts.weight,
            factors: factors.collect(),
            suggestion: parts.suggestion,
            commitment: parts.commitment,
        }
    };
    let study = view.mind.study(rules, asked, &mindset, seconds);
    let steps =
        |plan: PricedPlan| plan.into_iter().map(|(action, cost)| Step { action: &actions[action], cost }).collect();
    let nodes = study.nodes.iter().map(|node| Node {
        parent: node.from.map(|(parent, _)| parent),
        action: node.from.map(|(_, action)| &actions[action]),
        cost: node.cost,
        estimate: node.estimate,
        on_plan: node.on_plan,
    });
    Explanation {
        unit: &view.unit.name,
        seconds,
        goal: view.goal(),
        plan: view.steps_left().collect(),
        ranking: view.mind.ranking().iter().map(|ranked| verdict(ranked.goal)).collect(),
        asked: verdict(asked),
        search: Search {
            nodes: nodes.collect(),
            why: study.plan.clone().err(),
            plan: study.plan.ok().map(steps),
            next_best: study.next_best.map(steps),
        },
    }
}

fn in_words(explanation: &Explanation, one_goal: bool) -> Vec<String> {
    let Explanation { unit, seconds, goal, plan, ranking, asked, search } = explanation;
    let mut lines = vec![
        format!("{unit} at {seconds:.1} s pursues {}: {}", goal.unwrap_or("nothing"), plan.join(", ")),
        String::new(),
    ];
    lines.extend(ranking.iter().filter(|_| !one_goal).map(|verdict| format!("{:5.2}  {}", verdict.score, verdict.why)));
    lines.extend(one_goal.then(|| asked.why.clone()));
    lines.extend([String::new(), format!("The score of {}:", asked.goal), format!("  weight {}", asked.weight)]);
    lines.extend(asked.factors.iter().map(|part| {
        format!("  × {:.2} for {} = {:.2}, through {}", part.factor, part.measure, part.value, part.curve)
    }));
    lines.extend((asked.suggestion > 0.0).then(|| format!("  + {:.2} suggested", asked.suggestion)));
    lines.extend((asked.commitment > 0.0).then(|| format!("  × {:.2} for commitment", 1.0 + asked.commitment)));
    let priced = |steps: &Vec<Step>| {
        let listed: Vec<String> = steps.iter().map(|step| format!("{} ({})", step.action, step.cost)).collect();
        format!("{}; cost {}", listed.join(", "), steps.iter().map(|step| step.cost).sum::<u64>())
    };
    lines.extend([String::new(), format!("A search for it now meets {} states.", search.nodes.len())]);
    lines.push(format!(
        "  best plan: {}",
        search
            .plan
            .as_ref()
            .map(priced)
            .or(search.why.as_ref().map(|why| format!("none, as {why}")))
            .unwrap_or_default()
    ));
    lines.push(format!("  next best: {}", search.next_best.as_ref().map_or("none".to_owned(), priced)));
    lines
}
