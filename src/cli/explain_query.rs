//! `ironwill explain --target`, `--role` and `--task`: why a query picks one candidate over the others.

use std::io::Write;

use ironwill_engine::{ExplainedCandidate, ExplainedTerm, Game, QueryExplanation};
use ironwill_map::{Cell, Vec2};
use ironwill_mind::did_you_mean;
use ironwill_rules::{Holder, SquadId, TeamId, Thing};
use ironwill_text::print::{print_json, print_line};
use serde::Serialize;

use super::Failure;
use crate::cli::explain_subject::Subject;

/// The most candidates that the text lists. The JSON has them all.
const MAX_LISTED: usize = 12;

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("query"))]
pub(super) struct QueryFlags {
    /// Ask about the query that finds this target: its candidates, and why one is chosen
    #[arg(long, value_name = "NAME", group = "query")]
    target: Option<String>,
    /// With --squad, ask why this role in its step has the posts that it has
    #[arg(long, value_name = "NAME", group = "query", conflicts_with_all = ["unit", "team"])]
    role: Option<String>,
    /// With --team, ask how its parties bid for its oldest task of this kind
    #[arg(long, value_name = "KIND", group = "query", conflicts_with_all = ["unit", "squad"])]
    task: Option<String>,
    /// With one of those three, ask why not this one: a name, or a cell as X,Y
    #[arg(long, value_name = "NAME|X,Y", requires = "query")]
    candidate: Option<String>,
}

#[derive(Serialize)]
struct TargetExplanation<'a> {
    #[serde(flatten)]
    subject: Subject,
    seconds: f64,
    target: &'a str,
    /// The candidate that was asked about, or else the one that the query prefers.
    asked: Option<CandidateReport<'a>>,
    candidates: Vec<CandidateReport<'a>>,
}

#[derive(Serialize)]
struct CandidateReport<'a> {
    name: &'a str,
    at: [f32; 2],
    chosen: bool,
    ruled_out: Option<&'a str>,
    score: f32,
    cost: f32,
    why: String,
    factors: Vec<TermReport<'a>>,
    commitment: f32,
    costs: Vec<TermReport<'a>>,
}

#[derive(Serialize)]
struct TermReport<'a> {
    measure: &'a str,
    value: f32,
    gives: f32,
}

impl QueryFlags {
    pub fn is_given(&self) -> bool {
        self.target.is_some() || self.role.is_some() || self.task.is_some()
    }

    pub fn answer(
        &self,
        game: &Game,
        holder: Holder,
        json: bool,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let (target, query) = match (holder, &self.role, &self.task) {
            (Holder::Squad(squad), Some(role), _) => of_role(game, squad, role),
            (Holder::Team(team), _, Some(task)) => of_task(game, team, task),
            _ => of_target(game, holder, self.target.as_deref().unwrap_or_default()),
        }
        .map_err(Failure::Other)?;
        let asked = self
            .candidate
            .as_ref()
            .map(|text| find(text, &query, game, target))
            .transpose()?;
        let report = |candidate| report(candidate, &query);
        let explanation = TargetExplanation {
            subject: Subject::of(game, holder),
            seconds: game.tick().seconds(),
            asked: asked.or(query.preferred()).map(report),
            candidates: query.candidates.iter().map(report).collect(),
            target,
        };
        if json {
            return Ok(print_json(out, &explanation)?);
        }
        Ok(to_lines(&explanation, &query)
            .iter()
            .try_for_each(|line| print_line(out, line))?)
    }
}

fn of_target<'a>(
    game: &'a Game,
    holder: Holder,
    name: &str,
) -> Result<(&'a str, QueryExplanation), String> {
    let view = super::explain::mind_of(game, holder)?;
    let targets = &view.rules.vocabulary().targets;
    let named = targets.find(name).map_err(|mistake| mistake.to_string())?;
    // A goal with `for_each` makes a choice of its own, and that is what the mind acts on.
    let choice = view
        .mind
        .goal()
        .and_then(|goal| view.rules.choice(goal))
        .filter(|choice| choice.target == named);
    let id = choice.map_or(named, |choice| choice.chosen);
    let query = game.explain_query(holder, id).ok_or_else(|| {
        let queries = Vec::from_iter(view.queries().into_iter().map(|query| &targets[query])).join(", ");
        let (target, noun) = (&targets[id], view.rules.kind.noun());
        format!("no query finds {target:?}, so it has no candidates to show; this {noun}'s queries are: {queries}")
    })?;
    Ok((&targets[id], query))
}

fn of_role<'a>(
    game: &'a Game,
    id: SquadId,
    name: &str,
) -> Result<(&'a str, QueryExplanation), String> {
    let tactic = game
        .squad(id)
        .and_then(|squad| Some(game.level().rules_of(squad.team).tactic(squad.mind.step()?)));
    let roles = tactic.map_or(&[][..], |tactic| &tactic.roles);
    let index = roles
        .iter()
        .position(|role| role.name.to_lowercase() == name.to_lowercase())
        .ok_or_else(|| {
            let fix = match roles {
                [] => "it has none, so ask about another time".to_owned(),
                _ => did_you_mean(name, roles.iter().map(|role| &*role.name)),
            };
            format!("the squad's present step has no role {name:?}; {fix}")
        })?;
    let post = &roles[index].post;
    let query = game.explain_posts(id, index).ok_or_else(|| {
        format!("the post of {name:?} is {post:?}, which has no cells to choose among")
    })?;
    Ok((&roles[index].name, query))
}

fn of_task<'a>(
    game: &'a Game,
    team: TeamId,
    name: &str,
) -> Result<(&'a str, QueryExplanation), String> {
    let names = &game.level().rules.names.tasks;
    let kind = names.find(name).map_err(|mistake| mistake.to_string())?;
    let task = game.teams()[team]
        .tasks()
        .iter()
        .find(|task| task.kind == kind);
    let query = task.and_then(|task| game.explain_bids(team, task.id));
    Ok((
        &names[kind],
        query
            .ok_or_else(|| format!("the team has no open task {name:?}; ask about another time"))?,
    ))
}

fn find<'a>(
    text: &str,
    query: &'a QueryExplanation,
    game: &Game,
    target: &str,
) -> Result<&'a ExplainedCandidate, Failure> {
    let numbers = text.trim_matches(['(', ')', ' ']).split_once(',');
    let cell = numbers.and_then(|(x, y)| {
        Some(Cell::of(Vec2::new(
            x.trim().parse().ok()?,
            y.trim().parse().ok()?,
        )))
    });
    let building = game.level().building_named(text).map(Thing::Building);
    let is_match = |candidate: &&ExplainedCandidate| {
        cell.map_or_else(
            || {
                let own = candidate
                    .thing
                    .unit()
                    .map(|_| game.name_of(candidate.thing));
                let mut names = own.into_iter().chain([&*candidate.name]);
                names.any(|name| name.to_lowercase() == text.to_lowercase())
                    || building == Some(candidate.thing)
            },
            |cell| occupies(game, candidate, cell),
        )
    };
    query.candidates.iter().find(is_match).ok_or_else(|| {
        let others = match &query.candidates[..] {
            [] => "there is none".to_owned(),
            all => did_you_mean(text, all.iter().map(|candidate| &*candidate.name)),
        };
        let cause = "the mind does not know of it, or it is too far off or of another kind";
        Failure::Other(format!(
            "{text:?} is no candidate for {target}: {cause}; {others}"
        ))
    })
}

fn occupies(game: &Game, candidate: &ExplainedCandidate, cell: Cell) -> bool {
    match candidate.thing {
        Thing::Building(id) => game.buildings()[id].footprint.distance(cell.centre()) == 0.0,
        _ => Cell::of(Vec2::from_slice(&candidate.at)) == cell,
    }
}

fn report<'a>(candidate: &'a ExplainedCandidate, query: &QueryExplanation) -> CandidateReport<'a> {
    let part = |term: &'a ExplainedTerm| TermReport {
        measure: &term.measure,
        value: term.value,
        gives: term.gives,
    };
    CandidateReport {
        name: &candidate.name,
        at: [candidate.at[0], candidate.at[1]],
        chosen: candidate.is_chosen,
        ruled_out: candidate.ruled_out.as_deref(),
        score: candidate.score,
        cost: candidate.cost,
        why: query.why(candidate),
        factors: candidate.factors.iter().map(part).collect(),
        commitment: candidate.commitment,
        costs: candidate.costs.iter().map(part).collect(),
    }
}

fn to_lines(explanation: &TargetExplanation, query: &QueryExplanation) -> Vec<String> {
    let TargetExplanation {
        subject,
        seconds,
        target,
        asked,
        candidates,
    } = explanation;
    let passed = candidates
        .iter()
        .filter(|candidate| candidate.ruled_out.is_none())
        .count();
    let mut lines = vec![format!(
        "{subject} at {seconds:.1} s has {} candidate{} for {target}, of which {passed} will do.",
        candidates.len(),
        if candidates.len() == 1 { "" } else { "s" }
    )];
    if let Some(asked) = asked {
        lines.extend([String::new(), asked.why.clone()]);
        lines.extend(asked.factors.iter().map(|part| {
            format!(
                "  × {:.2} for {} = {:.2}",
                part.gives, part.measure, part.value
            )
        }));
        if query.has_factors && asked.commitment != 1.0 {
            lines.push(format!("  × {:.2} for commitment", asked.commitment));
        }
        lines.extend(asked.costs.iter().map(|part| {
            format!(
                "  {:+.2} for {} = {:.2}",
                part.gives, part.measure, part.value
            )
        }));
    }
    if !candidates.is_empty() {
        lines.extend([
            String::new(),
            format!("{:>8}", if query.has_factors { "score" } else { "cost" }),
        ]);
    }
    for candidate in candidates.iter().take(MAX_LISTED) {
        let value = if query.has_factors {
            candidate.score
        } else {
            candidate.cost
        };
        lines.push(match candidate.ruled_out {
            Some(_) => format!("{:8}  {}", "", candidate.why),
            None => format!("{value:8.2}  {}", candidate.why),
        });
    }
    if let more @ 1.. = candidates.len().saturating_sub(MAX_LISTED) {
        lines.push(format!("{:8}  and {more} more", ""));
    }
    lines
}
