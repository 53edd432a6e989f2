//! The page of a tournament: the table, who beats whom, and how to watch each game.

use ironwill_arena::{Pairing, Standings, Tournament};
use maud::{Markup, html};

/// An entry that has been left out.
pub struct Refusal {
    pub name: String,
    pub why: String,
}

/// `arguments` has what names each entry on the command line.
pub fn page(
    tournament: &Tournament,
    standings: &Standings,
    arguments: &[String],
    refused: &[Refusal],
) -> Markup {
    let kinds = Vec::from_iter(
        tournament
            .kinds
            .iter()
            .take(tournament.games as usize / 2)
            .map(|kind| kind.name()),
    );
    let body = html! {
        p.subject { "Each pair played " (tournament.games) " games, half from each side, in: " (kinds.join(", ")) "." }
        (table(tournament, standings))
        p.note { "Ratings are Bradley–Terry, with a mean of 1500. A lead of 400 points means odds of ten to one." }
        @if !refused.is_empty() {
            h2 { "Left out" }
            @for refusal in refused { p { b { (refusal.name) } } pre { (refusal.why) } }
        }
        h2 { "Who beats whom" }
        p.note { "Each cell is the row's score against the column, in percent. Click one for its games." }
        div.scrolls { (who_beats_whom(tournament, standings)) }
        h2 { "Every game" }
        p.note { "Run a command in the folder where the tournament was run, to watch that game and read both minds." }
        @for pairing in &standings.pairings { (games(tournament, pairing, arguments)) }
    };
    super::titled_page("Tournament", &body)
}

fn table(tournament: &Tournament, standings: &Standings) -> Markup {
    html! {
        div.scrolls { table {
            tr { th {} th { "Entry" } @for heading in ["Rating", "95% interval", "Won", "Drawn", "Lost"] { th.number { (heading) } } th { "Cannot be told from" } }
            @for (index, row) in standings.ranking.iter().enumerate() {
                tr {
                    td.number { (index + 1) }
                    td { (tournament.entries[row.entry].name) }
                    td.number { (row.rating.round()) }
                    td.number { (row.interval[0].round()) " to " (row.interval[1].round()) }
                    @for count in row.record { td.number { (count) } }
                    td { (standings.places_level_with(row)) }
                }
            }
        } }
    }
}

fn anchor([a, b]: [usize; 2]) -> String {
    format!("games-{a}-{b}")
}

fn who_beats_whom(tournament: &Tournament, standings: &Standings) -> Markup {
    let count = tournament.entries.len();
    let mut scores = vec![vec![None; count]; count];
    for pairing in &standings.pairings {
        let [a, b] = pairing.entries;
        let score = pairing.scores.iter().sum::<f64>() / pairing.scores.len() as f64;
        (scores[a][b], scores[b][a]) = (Some((score, [a, b])), Some((1.0 - score, [a, b])));
    }
    let shade = |score: f64| {
        let colour = if score > 0.5 { "a" } else { "b" };
        format!(
            "background: color-mix(in srgb, var(--{colour}) {:.0}%, transparent)",
            (score - 0.5).abs() * 120.0
        )
    };
    html! {
        table.matrix {
            tr { th {} @for place in 1..=count { th { (place) } } }
            @for (index, row) in standings.ranking.iter().enumerate() {
                tr {
                    th scope="row" { (index + 1) ". " (tournament.entries[row.entry].name) }
                    @for column in &standings.ranking {
                        @if let Some((score, pair)) = scores[row.entry][column.entry] {
                            td style=(shade(score)) { a href={ "#" (anchor(pair)) } { ((100.0 * score).round()) } }
                        } @else { td {} }
                    }
                }
            }
        }
    }
}

fn games(tournament: &Tournament, pairing: &Pairing, arguments: &[String]) -> Markup {
    let [a, b] = pairing.entries.map(|entry| &tournament.entries[entry].name);
    let command = |index: usize| {
        let (kind, seed) = tournament.game(index);
        let [blue, red] =
            [index, index + 1].map(|side| match &arguments[pairing.entries[side % 2]] {
                flag_like if flag_like.starts_with('-') => format!("./{flag_like}"),
                other => other.clone(),
            });
        let words = [
            "ironwill",
            "play",
            &kind.level_name(),
            "--seed",
            &seed.to_string(),
            "--entries",
            &blue,
            &red,
        ];
        shlex::try_join(words).unwrap_or_default()
    };
    let points: f64 = pairing.scores.iter().sum();
    html! {
        details {
            summary { (a) " " (points) ", " (b) " " (pairing.scores.len() as f64 - points) }
            // A link to something inside a closed `details` opens it.
            table id=(anchor(pairing.entries)) {
                @for (index, &score) in pairing.scores.iter().enumerate() {
                    tr {
                        td { @if score == 0.5 { "A draw" } @else { (if score > 0.5 { a } else { b }) " wins" } }
                        td { code.command { (command(index)) } }
                    }
                }
            }
        }
    }
}
