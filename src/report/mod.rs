//! The lab's report: one page that needs no other file and runs no script. The templates escape
//! every name.

mod charts;
mod habits;
pub mod tournament;

use ironwill_lab::{
    AblationResult, ComparisonResult, Journal, Scenario, TuningPlan, TuningResult, words,
};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub fn of_comparison(title: &str, comparison: &ComparisonResult, scenarios: &[Scenario]) -> Markup {
    let body = html! {
        p.subject { (title) }
        (summary(&words::comparison(comparison)))
        h2 { "A's score as the games came in" }
        (charts::score_over_games(comparison))
        (habits::show(&[("A", comparison.habits()), ("B", comparison.habits_of_b())], comparison, scenarios))
    };
    page("Comparison", scenarios, &body)
}

pub fn of_ablation(ablation: &AblationResult, scenarios: &[Scenario]) -> Markup {
    let findings = words::findings(ablation);
    let body = html! {
        h2 { "What each is worth" }
        p.note { (words::worth_heading(ablation.baseline.estimate.games)) " The lines are 95% intervals." }
        (charts::contributions(&ablation.contributions))
        h2 { "Findings" }
        @for line in findings { p { (line) } }
        (habits::show(&[("Each side", ablation.baseline.habits())], &ablation.baseline, scenarios))
    };
    page("Ablation", scenarios, &body)
}

pub fn of_tuning(
    title: &str,
    rules: &str,
    plan: &TuningPlan,
    tuning: &TuningResult,
    journal: &Journal,
    scenarios: &[Scenario],
) -> Markup {
    let body = html! {
        p.subject { (title) }
        (summary(&words::tuning(plan, tuning)))
        h2 { "Each number against the score" }
        p.note { "A dot is one point of the search, in its few games, and the curve is their mean. The dashed line is the start, and the solid one the result." }
        div.grid {
            @for (index, caption) in words::tuned_numbers(plan, tuning).iter().enumerate() {
                figure { figcaption { (caption) } (charts::scatter(index, plan, tuning, journal)) }
            }
        }
        h2 { "The rule file" }
        pre { (rules) }
        h2 { "The result's score as the games of the check came in" }
        (charts::score_over_games(&tuning.after))
        (habits::show(&[("Tuned", tuning.after.habits()), ("Opponent", tuning.after.habits_of_b())], &tuning.after, scenarios))
    };
    page("Tuning", scenarios, &body)
}

fn summary(lines: &[String]) -> Markup {
    html! { @for (index, line) in lines.iter().enumerate() { p.verdict[index == 0] { (line) } } }
}

fn page(kind: &str, scenarios: &[Scenario], body: &Markup) -> Markup {
    let title = format!(
        "{kind} at {}",
        Vec::from_iter(scenarios.iter().map(|scenario| scenario.name.as_str())).join(", ")
    );
    titled_page(&title, body)
}

fn titled_page(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main { h1 { (title) } (body) } }
        }
    }
}
