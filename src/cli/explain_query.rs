//! `ironwill explain --target`: why a query picks one candidate over the others.

use std::io::Write;

use ironwill_engine::{ExplainedCandidate, ExplainedTerm, Game, QueryExplanation, UnitView};
use ironwill_map::{Cell, Vec2};
use ironwill_mind::did_you_mean;
use ironwill_rules::Thing;
use ironwill_text::print::{print_json, print_line};
use serde::Serialize;

use super::Failure;

/// The most candidates that the text lists. The JSON has them all.
const MAX_LISTED: usize = 12;

#[derive(Serialize)]
struct TargetExplanation<'a> {
    unit: &'a str,
    seconds: f64,
    target: &'a str,
    /// The candidate that was asked about, or else the one that the query prefers.
    asked: Option<CandidateReport<'a>>,
    candidates: Vec<CandidateReport<'a>>,
}

#[derive(Serialize)]
struct CandidateReport<'a> {
    name: String,
    at: [f32; 2],
    chosen: bool,
    ruled_out: Option<&'a str>,
    score: f32,
    cost: f32,
    why: String,
    factors: Vec<TermReport<'a>>,
    costs: Vec<TermReport<'a>>,
}

#[derive(Serialize)]
struct TermReport<'a> {
    measure: &'a str,
    value: f32,
    gives: f32,
}

pub(super) fn main(
    game: &Game,
    view: &UnitView,
    target: &str,
    asked: Option<&str>,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let targets = &view.rules().mind.vocabulary().targets;
    let id = targets
        .find(target)
        .map_err(|mistake| Failure::Other(mistake.to_string()))?;
    let target = &targets[id];
    let query = view.explain_query(id).ok_or_else(|| {
        let queries = Vec::from_iter(view.queries().into_iter().map(|query| &targets[query])).join(", ");
        Failure::Other(format!(
            "no query finds {target:?}, so it has no candidates to show; this unit's queries are: {queries}"
        ))
    })?;
    let asked = asked
        .map(|text| find(text, &query, game, target))
        .transpose()?
        .or(query.preferred());
    let report = |candidate| report(candidate, &query, game);
    let explanation = TargetExplanation {
        unit: &view.unit.name,
        seconds: game.tick().seconds(),
        asked: asked.map(report),
        candidates: query.candidates.iter().map(report).collect(),
        target,
    };
    if json {
        return Ok(print_json(out, &explanation)?);
    }
    for line in to_lines(&explanation, &query) {
        print_line(out, &line)?;
    }
    Ok(())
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
    let names = Vec::from_iter(
        query
            .candidates
            .iter()
            .map(|candidate| game.describe(candidate.thing)),
    );
    let is_match = |(candidate, name): &(&ExplainedCandidate, &String)| {
        cell.map_or_else(
            || name.to_lowercase() == text.to_lowercase(),
            |cell| occupies(game, candidate, cell),
        )
    };
    query.candidates.iter().zip(&names).find(is_match).map(|(candidate, _)| candidate).ok_or_else(|| {
        let others = if names.is_empty() { "there is none".to_owned() } else { did_you_mean(text, names.iter().map(String::as_str)) };
        Failure::Other(format!("{text:?} is no candidate for {target}: the unit does not know of it, or it is too far off or of another kind; {others}"))
    })
}

fn occupies(game: &Game, candidate: &ExplainedCandidate, cell: Cell) -> bool {
    match candidate.thing {
        Thing::Building(id) => game.buildings()[id].footprint.distance(cell.centre()) == 0.0,
        _ => Cell::of(candidate.at) == cell,
    }
}

fn report<'a>(
    candidate: &'a ExplainedCandidate,
    query: &QueryExplanation,
    game: &Game,
) -> CandidateReport<'a> {
    let part = |term: &'a ExplainedTerm| TermReport {
        measure: &term.measure,
        value: term.value,
        gives: term.gives,
    };
    CandidateReport {
        name: game.describe(candidate.thing),
        at: candidate.at.into(),
        chosen: candidate.is_chosen,
        ruled_out: candidate.ruled_out.as_deref(),
        score: candidate.score,
        cost: candidate.cost,
        why: query.why(candidate, game),
        factors: candidate.factors.iter().map(part).collect(),
        costs: candidate.costs.iter().map(part).collect(),
    }
}

fn to_lines(explanation: &TargetExplanation, query: &QueryExplanation) -> Vec<String> {
    let TargetExplanation {
        unit,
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
        "{unit} at {seconds:.1} s has {} candidates for {target}, of which {passed} will do.",
        candidates.len()
    )];
    if let Some(asked) = asked {
        lines.extend([String::new(), asked.why.clone()]);
        lines.extend(asked.factors.iter().map(|part| {
            format!(
                "  × {:.2} for {} = {:.2}",
                part.gives, part.measure, part.value
            )
        }));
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
