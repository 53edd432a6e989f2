//! The card of one goal.

use egui::{Align, Key, Layout, RichText, TextEdit, Ui};
use ironwill_mind::editing::{EntryId, read};
use ironwill_mind::{Curve, GoalKind};

use super::live::Live;
use super::picker::{Picker, Wanted};
use super::sentences::spaced;
use super::{MindEditor, MindPage, accent_button, edit_items, factors, goal_edits, steps};
use crate::Look;
use crate::parts::{dot, faint, heading, meter, number_field, slider_field, title};

/// The score that fills a card's bar, and the importance at the end of its slider.
const HIGH_SCORE: f32 = 2.0;
const HIGH_WEIGHT: f32 = 4.0;

impl MindEditor {
    pub(super) fn show_goal_card<V>(
        &mut self,
        ui: &mut Ui,
        page: &MindPage<V>,
        live: &dyn Live,
        goal: &EntryId,
    ) {
        let details = |editor: &mut Self, ui: &mut Ui| {
            editor.show_score(ui, page, live, goal);
            editor.show_plan(ui, page, live, goal);
            ui.separator();
            if page.has(goal) {
                ui.horizontal_wrapped(|ui| editor.show_goal_buttons(ui, page, goal));
            } else {
                ui.label(
                    faint("It does not have this goal from its kind, so it cannot lose it here.")
                        .small(),
                );
            }
        };
        self.card(ui, page, goal, |ui| summary(ui, page, live, goal), details);
    }

    fn show_score<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, live: &dyn Live, goal: &EntryId) {
        if let Some(remark) = live.remark(&goal.name) {
            ui.label(RichText::new(remark).small().color(Look::of(ui).suggested));
        }
        heading(ui, "How much it wants this");
        ui.horizontal(|ui| {
            ui.label("Weight")
                .on_hover_text("Its score at most. Each factor below can lower it.");
            let weight = slider_field(ui, page.weight(goal), (0.0, HIGH_WEIGHT));
            self.make(weight.map(|weight| goal.set("weight", weight.max(0.0).to_string())));
        });
        if let Some(reading) = blocking_factor(ui, page, live, goal) {
            ui.label(
                faint(format!(
                    "At any weight it scores nothing just now. {reading}."
                ))
                .small(),
            );
        }
        if let Some(GoalKind::Maintain {
            measure,
            wake,
            rest,
        }) = page.written().value(goal, "kind")
        {
            ui.horizontal_wrapped(|ui| {
                let mut field = |words, value| {
                    ui.label(faint(words));
                    number_field(ui, (ui.id(), words), value, 0.01, -1e6..=1e6)
                };
                let (new_wake, new_rest) = (field("Starts at", wake), field("and ends at", rest));
                if new_wake.or(new_rest).is_some() {
                    let (wake, rest) = (new_wake.unwrap_or(wake), new_rest.unwrap_or(rest));
                    self.make(goal.set(
                        "kind",
                        format!("Maintain(measure: {measure:?}, wake: {wake}, rest: {rest})"),
                    ));
                }
            });
        }
        let (colour, value_of) = ((Look::of(ui).goal)(&goal.name), |measure: &str| {
            live.value(measure, &goal.name)
        });
        let edit = edit_items(ui, page, (goal, "factors"), |ui, item| {
            factors::show(ui, page, item, value_of, colour)
        });
        self.make(edit);
        if accent_button(ui, "+ Add a factor") {
            self.picker = Some(Picker::new(Wanted::Item(goal.clone(), "factors")));
        }
        let silenced: Vec<String> = page.written().value(goal, "inhibits").unwrap_or_default();
        if !silenced.is_empty() {
            ui.label(
                faint(format!(
                    "While it scores, it silences {}.",
                    spaced(&silenced.join(", "))
                ))
                .small(),
            );
        }
    }

    fn show_plan<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, live: &dyn Live, goal: &EntryId) {
        heading(ui, "What it is after");
        ui.horizontal_wrapped(|ui| {
            for clause in page.clauses(goal, &["wants"]) {
                ui.label(format!("It {clause}."));
            }
            // A goal that lists its steps does not search.
            let is_searched = page.written().field(goal, "plan").is_none();
            if is_searched && page.words.offers_new_goals() && ui.small_button("Change").clicked() {
                self.picker = Some(Picker::new(Wanted::Wants(goal.clone())));
            }
        });
        match live.plan(&goal.name) {
            Some(Ok(plan)) if plan.is_empty() => ui.label(faint("It needs no plan just now.")),
            Some(Ok(plan)) => ui.label(
                RichText::new(format!("Its plan now: {}.", plan.join(", then ")))
                    .color(Look::of(ui).holds),
            ),
            Some(Err(why)) => ui
                .label(faint("It has no plan just now."))
                .on_hover_text(page.in_words(&why)),
            None => ui.label(faint("Its plan is shown while somebody has this mind.")),
        };
        let edit = steps::show(ui, page, goal);
        self.make(edit);
    }

    fn show_goal_buttons<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, goal: &EntryId) {
        if self.new_name.is_some() {
            return self.show_name_field(ui, page, goal);
        }
        if page.words.offers_new_goals() && ui.button("Copy").clicked() {
            let (copy, edit) = goal_edits::copy(page, goal);
            self.make(edit);
            self.open_card(Some(copy));
        }
        let rename = ui.add_enabled(!page.is_fixed(goal), egui::Button::new("Rename"));
        if rename
            .on_disabled_hover_text("Other rules know it by this name. A copy can have any.")
            .clicked()
        {
            self.new_name = Some(String::new());
        }
        if ui.button("Remove").clicked() {
            self.make(goal_edits::remove(page, goal));
        }
    }

    fn show_name_field<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, goal: &EntryId) {
        let typed = self.new_name.get_or_insert_default();
        let is_new = typed.is_empty();
        let field = ui.add(
            TextEdit::singleline(typed)
                .hint_text("Its new name")
                .desired_width(150.0),
        );
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_new && !field.lost_focus() {
            field.request_focus();
        }
        let renamed = goal_edits::rename(page, goal, typed);
        let is_clicked = ui
            .add_enabled(renamed.is_some(), egui::Button::new("Rename"))
            .clicked();
        if let Some((renamed, edit)) = renamed.filter(|_| is_entered || is_clicked) {
            self.make(edit);
            self.open_card(Some(renamed));
        }
        if ui.button("Cancel").clicked() {
            self.new_name = None;
        }
    }
}

/// What the first factor that gives 0 reads, as in "Its health: 100%".
fn blocking_factor<V>(
    ui: &Ui,
    page: &MindPage<V>,
    live: &dyn Live,
    goal: &EntryId,
) -> Option<String> {
    page.written()
        .items(goal, "factors")
        .iter()
        .find_map(|item| {
            let (measure, curve): (String, Curve) = read(item)?;
            let value = live
                .value(&measure, &goal.name)
                .filter(|&value| curve.at(value) == 0.0)?;
            Some(format!(
                "{}: {}",
                title(page.phrase(&measure).text()),
                page.reading(ui, &measure, value)
            ))
        })
}

/// The goal's name, score and sentence.
fn summary<V>(ui: &mut Ui, page: &MindPage<V>, live: &dyn Live, goal: &EntryId) {
    let colour = (Look::of(ui).goal)(&goal.name);
    ui.horizontal(|ui| {
        dot(ui, colour);
        ui.label(RichText::new(title(&goal.name)).strong().size(15.0));
        if live.is_current(&goal.name) {
            ui.label(RichText::new("doing this").small().color(colour));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(ranked) = live.ranked(&goal.name) {
                if ranked.score == 0.0 && blocking_factor(ui, page, live, goal).is_some() {
                    ui.label(faint("not now").small());
                    return;
                }
                ui.label(format!("{:.2}", ranked.score));
                ui.visuals_mut().extreme_bg_color = ui.visuals().widgets.inactive.bg_fill;
                meter(ui, 60.0, ranked.score / HIGH_SCORE, colour);
            } else if live.lacks(&goal.name) {
                ui.label(faint("switched off for this one").small());
            }
        });
    });
    ui.label(faint(page.goal_sentence(goal)));
}
