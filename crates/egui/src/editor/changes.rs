//! The list of changes since the saved rules, each with its own undo.

use egui::{Align, Layout, RichText, Ui};
use ironwill_mind::Curve;
use ironwill_mind::editing::{Difference, EntryId, RuleEdit, WrittenRules, read};

use super::queries::query_title;
use super::sentences::spaced;
use super::{MindPage, goal_edits};
use crate::parts::{faint, number, title};

pub(super) fn show<V>(ui: &mut Ui, page: &MindPage<V>) -> Option<RuleEdit> {
    let edited = page.edited;
    if edited.differences.is_empty() {
        ui.label(faint(
            "You have changed nothing yet. Open a goal's card, or add a goal.",
        ));
    }
    let mut edit = None;
    for difference in &edited.differences {
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 0.0),
            Layout::right_to_left(Align::Min),
            |ui| {
                if ui.button("Undo").clicked() {
                    edit = Some(match difference {
                        Difference::Added(goal) if goal.list == "goals" => {
                            goal_edits::delete(page, goal)
                        }
                        _ => edited.written.undo(difference, &edited.saved),
                    });
                }
                let (subject, words) = describe(page, difference);
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    ui.label(RichText::new(subject).strong());
                    ui.label(faint(words));
                });
            },
        );
        ui.separator();
    }
    edit
}

fn subject(entry: &EntryId) -> String {
    let name = match &*entry.list {
        "targets" | "queries" | "posts" => query_title(entry),
        _ => title(&entry.name),
    };
    entry
        .section
        .as_ref()
        .map_or(name.clone(), |section| format!("{name} ({section})"))
}

/// What has changed, and how.
fn describe<V>(page: &MindPage<V>, difference: &Difference) -> (String, String) {
    let noun = |list: &str| list.replace("ies", "y").trim_end_matches('s').to_owned();
    match difference {
        Difference::Added(entry) => (subject(entry), format!("A new {}.", noun(&entry.list))),
        Difference::Removed(entry) => (
            subject(entry),
            format!("This {} is gone.", noun(&entry.list)),
        ),
        Difference::Given {
            owner,
            set,
            name,
            on,
        } => {
            let verb = if *on { "gains" } else { "loses" };
            (
                subject(owner),
                format!("It {verb} the {} {}.", noun(set), spaced(name)),
            )
        }
        Difference::Field(entry, field) => {
            let value = |rules: &WrittenRules| match (rules.field(entry, field), &**field) {
                (Some(text), "kind") => Some(text.split_once("wake").map_or(
                    text.to_owned(),
                    |(_, rest)| {
                        format!(
                            "starts at{}",
                            rest.replace(", rest", " and ends at")
                                .replace([':', ')'], "")
                        )
                    },
                )),
                (text, _) => text.map(|text| page.in_words(text)),
            };
            let [old, new] = [&page.edited.saved, page.written()]
                .map(|rules| value(rules).unwrap_or("the default".to_owned()));
            (
                subject(entry),
                format!("{}: {new}, and before {old}.", title(field)),
            )
        }
        Difference::Item {
            entry,
            list,
            old,
            new,
        } => {
            let [old, new] =
                [old, new].map(|item| item.as_ref().map(|item| with_numbers(page, list, item)));
            let words = match (old, new) {
                (Some(old), Some(new)) => format!("Now {new}; before, {old}."),
                (Some(old), None) => format!("Removed: {old}."),
                (None, new) => format!("Added: {}.", new.unwrap_or_default()),
            };
            (subject(entry), words)
        }
        _ => Default::default(),
    }
}

/// An item in words, with the numbers that its sentence leaves out.
fn with_numbers<V>(page: &MindPage<V>, list: &str, item: &str) -> String {
    let words = page.item(list, item);
    if let Some((_, weight)) = read::<(String, f32)>(item) {
        return format!("{words}, by {}", number(weight.abs()));
    }
    match read::<(String, Curve)>(item).map(|(_, curve)| curve.span()) {
        Some((low, high)) if words.ends_with("grows") => {
            format!("{words} from {} to {}", number(low), number(high))
        }
        _ => words,
    }
}
