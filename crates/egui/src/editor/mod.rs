//! The mind editor: a whole mind as cards that read as sentences, and change without typing rules.

mod changes;
mod curves;
mod factors;
mod goal_card;
mod goal_edits;
mod live;
mod page;
mod picker;
mod queries;
mod sentences;
mod steps;
mod words;

use egui::{Frame, RichText, ScrollArea, Ui};
use ironwill_mind::Beliefs;
use ironwill_mind::editing::{EntryId, RuleEdit};

use self::live::{Live, Nobody};
pub use self::page::{EditedRules, MindPage};
use self::picker::{Picker, Wanted};
pub use self::words::{Phrase, PlainWords, Words};
use crate::MindView;
use crate::parts::faint;

/// Edits the goals, queries and tactics of one mind. It changes nothing itself, but returns a
/// [`RuleEdit`] for the game to make in the text of its rules.
#[derive(Clone, Debug, Default)]
pub struct MindEditor {
    tab: Tab,
    /// The card that is open.
    open: Option<EntryId>,
    /// Whether that card is still to be scrolled into view.
    is_newly_open: bool,
    /// The goals as they were last listed.
    order: Vec<EntryId>,
    /// The name that is being typed for the open goal.
    new_name: Option<String>,
    picker: Option<Picker>,
    edit: Option<RuleEdit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Goals,
    Queries,
    Changes,
}

impl MindEditor {
    /// Draws `page` with the live values of `view`, which is one mind that thinks by its rules.
    pub fn show<V>(
        &mut self,
        ui: &mut Ui,
        page: &MindPage<V>,
        view: &MindView<V, impl Beliefs>,
    ) -> Option<RuleEdit> {
        self.show_with(ui, page, view)
    }

    /// As [`MindEditor::show`], when nobody has the mind just now.
    pub fn show_without_values<V>(&mut self, ui: &mut Ui, page: &MindPage<V>) -> Option<RuleEdit> {
        self.show_with(ui, page, &Nobody)
    }

    /// Opens the card of `goal`.
    pub fn open_goal(&mut self, goal: EntryId) {
        self.tab = Tab::Goals;
        self.picker = None;
        self.open_card(Some(goal));
    }

    fn open_card(&mut self, entry: Option<EntryId>) {
        self.open = entry;
        self.is_newly_open = true;
        self.new_name = None;
    }

    fn show_with<V>(
        &mut self,
        ui: &mut Ui,
        page: &MindPage<V>,
        live: &dyn Live,
    ) -> Option<RuleEdit> {
        if self.picker.is_some() {
            self.show_picker(ui, page, live);
            return self.edit.take();
        }
        ui.horizontal_wrapped(|ui| {
            let changes = format!("Changes ({})", page.edited.differences.len());
            ui.selectable_value(&mut self.tab, Tab::Goals, "Goals");
            if page.words.offers_queries() {
                ui.selectable_value(&mut self.tab, Tab::Queries, "Queries")
                    .on_hover_text("How it chooses among enemies, places and other things");
            } else if self.tab == Tab::Queries {
                self.tab = Tab::Goals;
            }
            ui.selectable_value(&mut self.tab, Tab::Changes, changes);
            if self.tab == Tab::Goals && accent_button(ui, "+ Add a goal") {
                self.picker = Some(Picker::new(Wanted::Goal));
            }
        });
        ui.add_space(2.0);
        let area = ScrollArea::vertical().id_salt((self.tab as u8, page.section, page.owner));
        area.auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Goals => self.show_goals(ui, page, live),
            Tab::Queries => self.show_queries(ui, page),
            Tab::Changes => self.edit = changes::show(ui, page),
        });
        self.edit.take()
    }

    fn show_goals<V>(&mut self, ui: &mut Ui, page: &MindPage<V>, live: &dyn Live) {
        // A unit may have goals that its kind lacks. Those that all have are shown while they score.
        let is_its_own = |goal: &EntryId| {
            let ranked = live.ranked(&goal.name).filter(|_| page.owner.is_some());
            ranked.is_some_and(|ranked| {
                ranked.score > 0.0
                    || page.words.offers_goal(&goal.name)
                    || self.open.as_ref() == Some(goal)
            })
        };
        let is_out_of_use =
            |goal: &EntryId| page.weight(goal) == 0.0 && !page.words.offers_goal(&goal.name);
        let has = |goal: &&EntryId| page.has_goal(goal) && !is_out_of_use(goal) || is_its_own(goal);
        let mut goals = Vec::from_iter(page.list("goals").filter(has).cloned());
        let key = |goal: &EntryId| (live.score(&goal.name), page.weight(goal));
        goals.sort_by(|a, b| {
            key(b)
                .partial_cmp(&key(a))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        // Cards must not move from under the pointer, or while one is being worked on.
        let is_in_use = ui.rect_contains_pointer(ui.clip_rect())
            || self.open.as_ref().is_some_and(|open| goals.contains(open));
        if is_in_use {
            goals.sort_by_key(|goal| self.order.iter().position(|earlier| earlier == goal));
        }
        for goal in &goals {
            self.show_goal_card(ui, page, live, goal);
        }
        ui.label(
            faint("It pursues the goal with the highest score, and plans its own way there. That goal gets a small bonus, so that it is not dropped lightly.")
                .small(),
        );
        self.order = goals;
    }

    /// A card with `heading` on it, which opens and shuts it. `details` are shown while it is open.
    fn card<V>(
        &mut self,
        ui: &mut Ui,
        page: &MindPage<V>,
        entry: &EntryId,
        heading: impl FnOnce(&mut Ui),
        details: impl FnOnce(&mut Self, &mut Ui),
    ) {
        let is_open = self.open.as_ref() == Some(entry);
        let visuals = ui.visuals();
        let stroke = if is_open {
            visuals.widgets.hovered.bg_stroke
        } else {
            visuals.widgets.noninteractive.bg_stroke
        };
        let frame = Frame::new()
            .fill(visuals.extreme_bg_color)
            .stroke(stroke)
            .corner_radius(6)
            .inner_margin(7);
        let card = frame.show(ui, |ui| {
            ui.push_id(entry, |ui| {
                ui.set_width(ui.available_width());
                if clickable(ui, heading) {
                    self.open_card(Some(entry.clone()).filter(|_| !is_open));
                }
                for warning in page.warnings_about(entry) {
                    ui.label(
                        RichText::new(format!("⚠ {warning}"))
                            .small()
                            .color(ui.visuals().warn_fg_color),
                    );
                }
                if is_open {
                    details(self, ui);
                }
            })
        });
        if is_open && std::mem::take(&mut self.is_newly_open) {
            ui.scroll_to_rect(card.response.rect, Some(egui::Align::Min));
        }
    }

    /// Notes an edit, if there is one.
    fn make(&mut self, edit: impl Into<Option<RuleEdit>>) {
        self.edit = edit.into().or(self.edit.take());
    }
}

/// Makes all of `contents` one button, as wide as there is room for.
fn clickable(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) -> bool {
    let builder = egui::UiBuilder::new().sense(egui::Sense::CLICK);
    let scope = ui.scope_builder(builder, |ui| {
        ui.style_mut().interaction.selectable_labels = false;
        ui.set_width(ui.available_width());
        contents(ui);
    });
    scope
        .response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

fn accent_button(ui: &mut Ui, text: &str) -> bool {
    ui.button(RichText::new(text).color(ui.visuals().warn_fg_color))
        .clicked()
}

/// One item of a list, such as a factor, with a button at the right that removes it. Returns
/// whether that was clicked.
fn removable(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = Frame::new()
        .fill(ui.visuals().panel_fill)
        .corner_radius(4)
        .inner_margin(5);
    let row = frame.show(ui, |ui| {
        let layout = egui::Layout::right_to_left(egui::Align::Min);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 0.0), layout, |ui| {
            let is_removed = ui.button("×").on_hover_text("Remove this").clicked();
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), contents);
            is_removed
        })
    });
    row.inner.inner
}

/// Shows each item of a list with `show`, which returns the item's new text if it has changed.
fn edit_items<V>(
    ui: &mut Ui,
    page: &MindPage<V>,
    (entry, list): (&EntryId, &str),
    mut show: impl FnMut(&mut Ui, &str) -> Option<String>,
) -> Option<RuleEdit> {
    let items = page.written().items(entry, list);
    let count_id = ui.id().with((list, "count"));
    let earlier_count = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(count_id, items.len()), items.len())
    });
    let mut edit = None;
    for (index, item) in items.iter().enumerate() {
        let mut changed = None;
        let row = ui.push_id((list, index), |ui| {
            removable(ui, |ui| changed = show(ui, item))
        });
        if index == earlier_count {
            // A new item comes last, and may be out of sight.
            row.response.scroll_to_me(None);
        }
        if row.inner || changed.is_some() {
            let mut items = items.clone();
            items.splice(index..=index, changed.filter(|_| !row.inner));
            edit = Some(page.written().with_items(entry, list, &items));
        }
    }
    edit
}
