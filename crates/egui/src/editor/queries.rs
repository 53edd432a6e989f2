//! The cards of queries, by which a mind chooses among enemies, places and other things.

use egui::{RichText, Ui};
use ironwill_mind::Test;
use ironwill_mind::editing::{EntryId, read};

use super::picker::{Picker, Wanted};
use super::sentences::spaced;
use super::{MindEditor, MindPage, accent_button, edit_items, factors};
use crate::parts::{described, faint, heading, slider_field, title};

/// The weight at the end of a cost's slider.
const HIGH_COST: f32 = 20.0;
/// How many clauses a card that is shut has room for.
const MAX_CLAUSES: usize = 4;

impl MindEditor {
    pub(super) fn show_queries<V>(&mut self, ui: &mut Ui, page: &MindPage<V>) {
        let queries = queries_of(page);
        ui.label(faint(if queries.is_empty() {
            "None of its goals chooses by a query."
        } else {
            "A query chooses one thing of many. Tests rule some out, and costs put the rest in order."
        }));
        for query in &queries {
            let details = |editor: &mut Self, ui: &mut Ui| editor.show_query(ui, page, query);
            self.card(ui, page, query, |ui| summary(ui, page, query), details);
        }
    }

    fn show_query<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, query: &EntryId) {
        let colour = ui.visuals().warn_fg_color;
        for (list, name, add) in [
            ("tests", "Tests", "+ Add a test"),
            ("factors", "Factors", ""),
            ("costs", "Costs", "+ Add a cost"),
        ] {
            if add.is_empty() && page.written().items(query, list).is_empty() {
                continue;
            }
            ui.horizontal(|ui| {
                heading(ui, name);
                if !add.is_empty() && accent_button(ui, add) {
                    self.picker = Some(Picker::new(Wanted::Item(query.clone(), list)));
                }
            });
            let edit = edit_items(ui, page, (query, list), |ui, item| match list {
                "tests" => show_test(ui, page, item),
                "costs" => show_cost(ui, page, item),
                _ => factors::show(ui, page, item, |_| None, colour),
            });
            self.make(edit);
        }
    }
}

/// The queries behind the targets that the mind's goals read, and those for its roles' posts.
fn queries_of<V>(page: &MindPage<V>) -> Vec<EntryId> {
    let mut repertoire = page.rules.everything();
    let has = |&goal: &_| page.has_goal(&page.entry("goals", &page.rules.goals()[goal]));
    repertoire.goals = repertoire.goals.iter().filter(has).collect();
    let (_, measures, targets) = page.rules.reads(&repertoire);
    let vocabulary = page.rules.vocabulary();
    let is_read = |name: &str| {
        vocabulary
            .targets
            .get(name)
            .is_some_and(|target| targets.contains(target))
            || measures.iter().any(|measure| {
                vocabulary.measures[measure]
                    .split_once('.')
                    .is_some_and(|(target, _)| target == name)
            })
    };
    let targets = page
        .list("targets")
        .filter(|target| is_read(&target.name) && page.words.is_query(&target.name));
    let has_roles = !page.words.role_goals().is_empty();
    targets
        .chain(page.written().list(None, "posts").filter(|_| has_roles))
        .cloned()
        .collect()
}

/// What a query's card is called.
pub(super) fn query_title(query: &EntryId) -> String {
    let name = spaced(query.name.trim_start_matches("standard."));
    if query.list == "posts" {
        format!("Where to stand: {name}")
    } else {
        format!("Which {name}")
    }
}

fn summary<V>(ui: &mut Ui, page: &MindPage<V>, query: &EntryId) {
    ui.label(RichText::new(query_title(query)).strong().size(15.0));
    let mut clauses = page.clauses(query, &["tests", "factors", "costs"]);
    let more = clauses.len().saturating_sub(MAX_CLAUSES);
    clauses.truncate(MAX_CLAUSES);
    clauses.extend((more > 0).then(|| format!("and {more} more")));
    clauses.extend(clauses.is_empty().then(|| "any will do".to_owned()));
    ui.label(faint(format!("{}.", title(&clauses.join(", ")))));
}

/// Two words of which one is chosen. Returns whether the other has been clicked.
fn is_turned(ui: &mut Ui, words: [&str; 2], is_first: bool) -> bool {
    let mut chosen = is_first;
    ui.selectable_value(&mut chosen, true, RichText::new(words[0]).small());
    ui.selectable_value(&mut chosen, false, RichText::new(words[1]).small());
    chosen != is_first
}

fn show_test<V>(ui: &mut Ui, page: &MindPage<V>, item: &str) -> Option<String> {
    let label = ui.label(title(&page.item("tests", item)));
    let (measure, is_above, limit) = match read(item)? {
        Test::Above(measure, limit) => (measure, true, limit),
        Test::Below(measure, limit) => (measure, false, limit),
        _ => return None,
    };
    described(label, page.description(&measure).as_ref());
    let is_flag = page.phrase(&measure).is_flag();
    let row = ui.horizontal(|ui| {
        let is_turned = is_turned(
            ui,
            if is_flag {
                ["If so", "If not"]
            } else {
                ["Over", "Under"]
            },
            is_above,
        );
        let new_limit = if is_flag {
            None
        } else {
            slider_field(ui, limit, page.usual(&measure))
        };
        (is_turned || new_limit.is_some())
            .then(|| (is_above != is_turned, new_limit.unwrap_or(limit)))
    });
    row.inner
        .map(|(is_above, limit)| test_text(&measure, is_above, Some(limit).filter(|_| !is_flag)))
}

/// A test of a number against `limit`, or with no limit of a yes or no.
pub(super) fn test_text(measure: &str, is_above: bool, limit: Option<f32>) -> String {
    let (word, of_flag) = if is_above {
        ("Above", 0.0)
    } else {
        ("Below", 1.0)
    };
    format!("{word}({measure:?}, {})", limit.unwrap_or(of_flag))
}

fn show_cost<V>(ui: &mut Ui, page: &MindPage<V>, item: &str) -> Option<String> {
    let (measure, weight): (String, f32) = read(item)?;
    described(
        ui.label(title(&page.cost(&measure, weight))),
        page.description(&measure).as_ref(),
    );
    let row = ui.horizontal(|ui| {
        let turned =
            is_turned(ui, ["Better", "Worse"], weight.is_sign_negative()).then_some(-weight);
        slider_field(ui, weight.abs(), (0.0, HIGH_COST))
            .map(|size| size * weight.signum())
            .or(turned)
    });
    row.inner.map(|weight| format!("({measure:?}, {weight})"))
}
