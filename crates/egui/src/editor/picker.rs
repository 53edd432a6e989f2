//! A searchable list that takes the editor's place while a goal, a measure or an outcome is chosen.

use std::sync::Arc;

use egui::{RichText, ScrollArea, TextEdit, Ui};
use ironwill_mind::editing::{EntryId, RuleEdit};

use super::curves::{Shape, rounded};
use super::live::Live;
use super::queries::test_text;
use super::sentences::spaced;
use super::{MindEditor, MindPage, clickable, goal_edits};
use crate::parts::{faint, heading, title};

/// The most rows that are drawn. A search finds the rest.
const MAX_ROWS: usize = 60;
/// What a new cost adds between the least and the greatest usual value of its measure.
const COST_OF_RANGE: f32 = 20.0;

#[derive(Clone, Debug)]
pub(super) enum Wanted {
    Goal,
    /// What this goal is to want.
    Wants(EntryId),
    /// The measure for a new item in a list of this entry.
    Item(EntryId, &'static str),
    /// How that measure is to count.
    Shape(EntryId, &'static str, String),
}

#[derive(Clone, Debug)]
pub(super) struct Picker {
    wanted: Wanted,
    search: String,
    /// They are listed once, in the picker's first frame.
    rows: Option<Arc<Vec<Row>>>,
    /// The page that they were listed for.
    page: egui::Id,
}

#[derive(Debug)]
struct Row {
    group: &'static str,
    text: String,
    detail: String,
    /// The measure whose live value the row shows.
    measure: Option<String>,
    choice: Choice,
}

#[derive(Clone, Debug)]
enum Choice {
    /// An edit, and the card that it is about.
    Edit(EntryId, RuleEdit),
    Next(Wanted),
}

impl Picker {
    pub fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            search: String::new(),
            rows: None,
            page: egui::Id::NULL,
        }
    }

    fn question(&self) -> &'static str {
        match self.wanted {
            Wanted::Goal => "Add a goal",
            Wanted::Wants(_) => "What should it want?",
            Wanted::Item(..) => "What should it depend on?",
            Wanted::Shape(..) => "In which way?",
        }
    }
}

impl Row {
    fn new(group: &'static str, text: &str, detail: String, choice: Choice) -> Self {
        Self {
            group,
            text: title(text),
            detail,
            measure: None,
            choice,
        }
    }

    /// How well the row matches `search`, with 0 the best. `None` if it lacks one of its words.
    fn rank(&self, search: &str) -> Option<usize> {
        let text = self.text.to_lowercase();
        let rest = format!(
            "{} {}",
            self.detail,
            self.measure.as_deref().unwrap_or_default()
        )
        .to_lowercase();
        let rank = |word: &str| {
            if text.contains(word) {
                Some(0)
            } else {
                rest.contains(word).then_some(1)
            }
        };
        search.to_lowercase().split_whitespace().map(rank).sum()
    }
}

impl MindEditor {
    pub(super) fn show_picker<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, live: &dyn Live) {
        let Some(mut picker) = self.picker.take() else {
            return;
        };
        let is_new = picker.rows.is_none();
        // The rows hold edits, which are right only for one mind under one version of the rules.
        if std::mem::replace(&mut picker.page, page.id()) != page.id() && !is_new {
            return;
        }
        let rows = picker
            .rows
            .get_or_insert_with(|| Arc::new(rows_for(page, &picker.wanted)))
            .clone();
        let header = ui.horizontal(|ui| {
            (
                ui.button("‹ Back").clicked(),
                ui.label(RichText::new(picker.question()).size(15.0).strong()),
            )
        });
        if !matches!(picker.wanted, Wanted::Shape(..)) {
            let field = ui.add(
                TextEdit::singleline(&mut picker.search)
                    .hint_text("Search")
                    .desired_width(f32::INFINITY),
            );
            // On a touch screen, the keyboard would cover the list.
            if is_new && !ui.input(|input| input.has_touch_screen()) {
                field.request_focus();
            }
        }
        let mut found = Vec::from_iter(
            rows.iter()
                .filter_map(|row| Some((row.rank(&picker.search)?, row))),
        );
        found.sort_by_key(|(rank, _)| *rank);
        if found.is_empty() {
            ui.label(faint(match rows.is_empty() {
                true => "There is nothing to choose from yet.",
                false => "Nothing has those words. Try fewer, or others.",
            }));
        }
        let area = ScrollArea::vertical()
            .id_salt((picker.question(), &picker.search))
            .auto_shrink(false);
        match area.show(ui, |ui| show_rows(ui, page, live, &found)).inner {
            Some(Choice::Edit(card, edit)) => {
                self.make(edit);
                if self.open.as_ref() != Some(&card) {
                    self.open_card(Some(card));
                }
            }
            Some(Choice::Next(wanted)) => self.picker = Some(Picker::new(wanted)),
            None => self.picker = Some(picker).filter(|_| !header.inner.0),
        }
    }
}

fn show_rows<V>(
    ui: &mut Ui,
    page: &MindPage<V>,
    live: &dyn Live,
    rows: &[(usize, &Row)],
) -> Option<Choice> {
    let (mut chosen, mut group) = (None, "");
    for (_, row) in rows.iter().take(MAX_ROWS) {
        if std::mem::replace(&mut group, row.group) != row.group {
            heading(ui, row.group);
        }
        let contents = |ui: &mut Ui| {
            let visuals = ui.visuals();
            let fill = if ui.response().hovered() {
                visuals.widgets.inactive.bg_fill
            } else {
                visuals.extreme_bg_color
            };
            egui::Frame::new()
                .fill(fill)
                .corner_radius(4)
                .inner_margin(6)
                .show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(&row.text);
                    let now = row.measure.as_ref().and_then(|measure| {
                        Some(page.reading(ui, measure, live.value(measure, "")?))
                    });
                    let detail = now.map_or(row.detail.clone(), |now| {
                        format!("Now {now}. {}", row.detail)
                    });
                    if !detail.is_empty() {
                        ui.label(faint(detail).small());
                    }
                });
        };
        if clickable(ui, contents) {
            chosen = Some(row.choice.clone());
        }
    }
    match rows.len() {
        0..=MAX_ROWS => {}
        count => drop(ui.label(faint(format!(
            "Search to find the other {}.",
            count - MAX_ROWS
        )))),
    }
    chosen
}

fn rows_for<V>(page: &MindPage<V>, wanted: &Wanted) -> Vec<Row> {
    let outcome_row = |outcome: &goal_edits::Outcome, group, (card, edit)| {
        let detail = format!(
            "By the action “{}”.",
            spaced(&outcome.actions.join("” or “"))
        );
        Row::new(
            group,
            &page.condition(&outcome.condition),
            detail,
            Choice::Edit(card, edit),
        )
    };
    match wanted {
        Wanted::Goal => {
            let outcomes = goal_edits::outcomes(page);
            let new = outcomes.iter().map(|outcome| {
                outcome_row(
                    outcome,
                    "A new goal, which wants that…",
                    goal_edits::create(page, outcome),
                )
            });
            Vec::from_iter(
                new_tactic(page)
                    .into_iter()
                    .chain(new)
                    .filter(|_| page.words.offers_new_goals())
                    .chain(ready_made_goals(page)),
            )
        }
        Wanted::Wants(goal) => {
            let wanting = |outcome: &goal_edits::Outcome| {
                (
                    goal.clone(),
                    goal.set("wants", format!("[{}]", outcome.condition)),
                )
            };
            goal_edits::outcomes(page)
                .iter()
                .map(|outcome| outcome_row(outcome, "It wants that…", wanting(outcome)))
                .collect()
        }
        Wanted::Item(entry, list) => measures(page, entry, list),
        Wanted::Shape(entry, list, measure) => {
            let row = |item: String| {
                let text = page.item(list, &item);
                let items = [page.written().items(entry, list), vec![item]].concat();
                let edit = page.written().with_items(entry, list, &items);
                Row::new(
                    "You can change its numbers next",
                    &text,
                    String::new(),
                    Choice::Edit(entry.clone(), edit),
                )
            };
            ready_made_items(page, list, measure)
                .into_iter()
                .map(row)
                .collect()
        }
    }
}

fn new_tactic<V>(page: &MindPage<V>) -> Option<Row> {
    page.words.role_goals().first()?;
    let (goal, edit) = goal_edits::create_tactic(page, &page.new_role(&[]));
    let detail = "You share out the roles: who does what, and where.".to_owned();
    Some(Row::new(
        "From nothing",
        "A new tactic",
        detail,
        Choice::Edit(goal, edit),
    ))
}

fn ready_made_goals<V>(page: &MindPage<V>) -> Vec<Row> {
    let row = |goal: &EntryId| {
        let about = page.written().value(goal, "about").unwrap_or_default();
        Row::new(
            "A ready-made goal",
            &goal.name,
            about,
            Choice::Edit(goal.clone(), goal_edits::adopt(page, goal)),
        )
    };
    let lacking = page.list("goals").filter(|goal| !page.has_goal(goal));
    lacking
        .filter(|goal| page.words.offers_goal(&goal.name))
        .map(row)
        .collect()
}

/// The measures that an item of `entry` can read, with those of what it is about first.
fn measures<V>(page: &MindPage<V>, entry: &EntryId, list: &'static str) -> Vec<Row> {
    let vocabulary = page.rules.vocabulary();
    let own = vocabulary.measures.iter().map(|(_, name)| name.to_owned());
    let of_candidates = page
        .words
        .candidate_measures()
        .into_iter()
        .map(|(name, _)| name);
    let names = Vec::from_iter(if entry.list == "goals" {
        Vec::from_iter(own)
    } else {
        of_candidates.collect()
    });
    let actions = page.actions_for(entry);
    let aimed_at = Vec::from_iter(
        actions
            .iter()
            .filter_map(|action| page.written().value::<String>(action, "target")),
    );
    let place = |name: &str| match name.split_once('.') {
        Some(("it", _)) => (0, "Of each one that it could choose"),
        Some((target, _)) if aimed_at.iter().any(|own| own == target) => {
            (0, "Of what this goal is about")
        }
        None => (1, "Of itself and its side"),
        Some(_) => (2, "Of other things"),
    };
    let is_named = |name: &String| {
        name.chars()
            .all(|letter| letter.is_alphanumeric() || "_.".contains(letter))
    };
    let mut names = Vec::from_iter(
        names
            .into_iter()
            .filter(|name| is_named(name) && page.words.offers(name)),
    );
    names.sort_by_key(|name| place(name));
    let row = |name: String| {
        let about = page
            .description(&name)
            .map(|description| description.sentence)
            .unwrap_or_default();
        let about = if about.contains("{}") {
            String::new()
        } else {
            about.into_owned()
        };
        let choice = Choice::Next(Wanted::Shape(entry.clone(), list, name.clone()));
        let row = Row::new(place(&name).1, page.phrase(&name).text(), about, choice);
        Row {
            measure: Some(name),
            ..row
        }
    };
    names.into_iter().map(row).collect()
}

/// The text of each way in which `measure` can be an item of `list`.
fn ready_made_items<V>(page: &MindPage<V>, list: &str, measure: &str) -> Vec<String> {
    let (is_flag, (low, high)) = (page.phrase(measure).is_flag(), page.usual(measure));
    match list {
        "tests" => [true, false]
            .map(|is_above| {
                test_text(
                    measure,
                    is_above,
                    (!is_flag).then(|| rounded(low.midpoint(high))),
                )
            })
            .into(),
        "costs" => [-1.0, 1.0]
            .map(|sign| {
                format!(
                    "({measure:?}, {})",
                    sign * rounded(COST_OF_RANGE / (high - low)).max(0.01)
                )
            })
            .into(),
        _ => Shape::READY_MADE
            .map(|shape| format!("{:?}", (measure, shape.curve(is_flag, (low, high)))))
            .into(),
    }
}
