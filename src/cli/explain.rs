//! `ironwill explain`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use ironwill_engine::{Assignment, Game, GameBuilder, History, RoutineView, SensedMind, UnitView};
use ironwill_lab::open::Opened;
use ironwill_level::Outcome;
use ironwill_mind::{GoalId, PricedPlan};
use ironwill_rules::{Holder, Thing, Tick};
use ironwill_text::print::{print_error, print_json, print_line};
use serde::Serialize;

use super::Failure;
use super::explain_query::QueryFlags;
use super::explain_subject::{Subject, SubjectFlags};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level file, the name of a built-in level, a saved game or a replay
    level: PathBuf,
    #[command(flatten)]
    subject: SubjectFlags,
    /// The game time to look at
    #[arg(long, value_name = "SECONDS", value_parser = super::parse_seconds)]
    at: f64,
    /// Ask about this goal, rather than the one that is pursued
    #[arg(long, conflicts_with = "query")]
    goal: Option<String>,
    #[command(flatten)]
    query: QueryFlags,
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
struct Explanation<'a> {
    #[serde(flatten)]
    subject: Subject,
    seconds: f64,
    /// A building without goals has none.
    #[serde(flatten)]
    decision: Option<Decision<'a>>,
    /// What plugins keep on a unit, as RON.
    extensions: BTreeMap<String, String>,
    /// Its own variables, and for a unit those of its squad and its team.
    vars: BTreeMap<&'a str, f32>,
    /// What each of its modifiers changes now, in words.
    modifiers: BTreeMap<&'a str, String>,
    routines: Vec<RoutineView<'a>>,
}

#[derive(Serialize)]
struct Decision<'a> {
    goal: Option<&'a str>,
    plan: Vec<&'a str>,
    ranking: Vec<GoalExplanation<'a>>,
    /// The goal that was asked about.
    asked: GoalExplanation<'a>,
    search: ExplainedSearch<'a>,
    /// Who has which role in a squad's step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    roles: Vec<ExplainedRole<'a>>,
}

#[derive(Serialize)]
struct ExplainedRole<'a> {
    unit: &'a str,
    role: &'a str,
    post: [f32; 2],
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
    let holder = arguments.subject.find(game).map_err(Failure::Other)?;
    if arguments.query.is_given() {
        return arguments.query.answer(game, holder, arguments.json, out);
    }
    let explanation = explain(game, holder, arguments.goal.as_deref()).map_err(Failure::Other)?;
    if arguments.json {
        return Ok(print_json(out, &explanation)?);
    }
    for line in to_lines(&explanation, arguments.goal.is_some()) {
        print_line(out, &line)?;
    }
    Ok(())
}

/// The mind of `holder`, which only a team can lack.
pub(super) fn mind_of(game: &Game, holder: Holder) -> Result<SensedMind<'_>, String> {
    game.mind(holder).ok_or_else(|| {
        format!("the team {:?} has no commander; give it one in the level, or ask about a unit or a squad", game.name_of_holder(holder))
    })
}

/// The goal that is named, or else the one that is pursued or ranks first. `None` for a building
/// without goals.
fn asked_goal(
    game: &Game,
    view: &SensedMind,
    named: Option<&str>,
) -> Result<Option<GoalId>, String> {
    // A mind that is not thinking has no ranking by which to answer.
    if let Some(name) =
        named.filter(|_| !view.mind.ranking().is_empty() || matches!(view.holder, Holder::Thing(_)))
    {
        return view
            .rules
            .goals()
            .find(name)
            .map(Some)
            .map_err(|mistake| mistake.to_string());
    }
    let goal = view
        .mind
        .goal()
        .or(view.mind.ranking().first().map(|best| best.goal));
    let name = game.name_of_holder(view.holder);
    match view.holder {
        _ if goal.is_some() => Ok(goal),
        Holder::Thing(Thing::Building(id))
            if let building = &game.buildings()[id]
                && game
                    .level()
                    .rules_of(building.team)
                    .building(building.kind)
                    .repertoire
                    .goals
                    .iter()
                    .next()
                    .is_none() =>
        {
            Ok(None)
        }
        Holder::Squad(_) => Err(format!(
            "{name:?} is not thinking: a squad needs two members, one of them free of orders, and a team with squads; ask about another time"
        )),
        _ => Err(format!(
            "{name:?} has not thought yet; ask about a later time"
        )),
    }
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

fn explain<'a>(
    game: &'a Game,
    holder: Holder,
    goal: Option<&str>,
) -> Result<Explanation<'a>, String> {
    let view = mind_of(game, holder)?;
    let unit = unit_of(game, holder);
    let above = unit.into_iter().flat_map(|view| {
        [
            view.unit.squad.map(Holder::Squad),
            Some(Holder::Team(view.unit.team)),
        ]
    });
    let vars = [holder]
        .into_iter()
        .chain(above.flatten())
        .flat_map(|holder| game.variables(holder));
    Ok(Explanation {
        subject: Subject::of(game, holder),
        seconds: game.tick().seconds(),
        decision: asked_goal(game, &view, goal)?.map(|asked| explain_decision(game, &view, asked)),
        extensions: unit.iter().flat_map(UnitView::extensions).collect(),
        vars: vars.map(|var| (var.name, var.value)).collect(),
        modifiers: (game.modifiers(holder).into_iter())
            .map(|(name, changes)| (name, ironwill_rules::Attributes::describe(changes)))
            .collect(),
        routines: game.routines(holder),
    })
}

fn unit_of(game: &Game, holder: Holder) -> Option<UnitView<'_>> {
    let Holder::Thing(Thing::Unit(id)) = holder else {
        return None;
    };
    game.unit(id)
}

fn roles_of(game: &Game, holder: Holder) -> Option<Vec<ExplainedRole<'_>>> {
    let Holder::Squad(id) = holder else {
        return None;
    };
    let squad = game.squad(id)?;
    let roles = &game
        .level()
        .rules_of(squad.team)
        .tactic(squad.mind.step()?)
        .roles;
    let explain = |own: &Assignment| ExplainedRole {
        unit: game.name_of(Thing::Unit(own.unit)),
        role: &roles[own.role].name,
        post: own.suggestion.place.into(),
    };
    Some(squad.roles.iter().map(explain).collect())
}

fn explain_decision<'a>(game: &'a Game, view: &SensedMind<'a>, asked: GoalId) -> Decision<'a> {
    let SensedMind {
        rules,
        mind,
        holder,
        ..
    } = *view;
    let actions = rules.actions();
    let study = mind.study(rules, asked, view, game.tick().seconds());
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
    // An outside agent may have published a goal and a plan of its own for a unit.
    let (goal, plan) = match unit_of(game, holder) {
        Some(unit) => (unit.goal(), unit.steps_left().collect()),
        None => (
            mind.goal().map(|goal| &rules.goals()[goal]),
            mind.steps_left()
                .iter()
                .map(|&step| &actions[step])
                .collect(),
        ),
    };
    Decision {
        goal,
        plan,
        ranking: mind
            .ranking()
            .iter()
            .map(|ranked| explain_goal(view, ranked.goal))
            .collect(),
        asked: explain_goal(view, asked),
        roles: roles_of(game, holder).unwrap_or_default(),
        search: ExplainedSearch {
            nodes: nodes.collect(),
            why: study.plan.clone().err(),
            plan: study.plan.ok().map(steps),
            next_best: study.next_best.map(steps),
        },
    }
}

fn explain_goal<'a>(view: &SensedMind<'a>, goal: GoalId) -> GoalExplanation<'a> {
    let rules = view.rules;
    let goals = rules.goals();
    let measures = &rules.vocabulary().measures;
    let answer = view.why_not(goal);
    let parts = view.mind.score_parts(rules, goal, view);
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

fn to_lines(explanation: &Explanation, one_goal: bool) -> Vec<String> {
    let Explanation {
        subject,
        seconds,
        decision,
        extensions,
        vars,
        modifiers,
        routines,
    } = explanation;
    let heading = format!("{subject} at {seconds:.1} s");
    let mut lines = match decision {
        Some(decision) => decision_lines(&heading, decision, one_goal),
        None => vec![format!("{heading} is a building, and has no goals.")],
    };
    let roles = decision.iter().flat_map(|decision| &decision.roles);
    let roles = roles.map(
        |ExplainedRole {
             unit,
             role,
             post: [x, y],
         }| format!("{unit}: {role}, at ({x:.0}, {y:.0})"),
    );
    let sections: [(_, Vec<String>); 5] = [
        ("Its roles:", roles.collect()),
        (
            "Its variables:",
            vars.iter()
                .map(|(name, value)| format!("{name}: {value:.2}"))
                .collect(),
        ),
        (
            "Its modifiers:",
            modifiers
                .iter()
                .map(|(name, words)| format!("{name}: {words}"))
                .collect(),
        ),
        (
            "Its routines:",
            routines.iter().map(RoutineView::sentence).collect(),
        ),
        (
            "What plugins keep on it:",
            extensions
                .iter()
                .map(|(name, value)| format!("{name}: {value}"))
                .collect(),
        ),
    ];
    for (title, entries) in sections
        .into_iter()
        .filter(|(_, entries)| !entries.is_empty())
    {
        lines.extend([String::new(), title.to_owned()]);
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
    }
    lines
}

fn decision_lines(heading: &str, decision: &Decision, one_goal: bool) -> Vec<String> {
    let Decision {
        goal,
        plan,
        ranking,
        asked,
        search,
        ..
    } = decision;
    let mut lines = vec![
        match goal {
            Some(goal) => format!("{heading} pursues {goal}: {}", plan.join(", ")),
            None => format!("{heading} pursues nothing."),
        },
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
    lines
}
