//! All the widgets together.

use egui::{Align, Layout, RichText, ScrollArea, Ui};
use ironwill_mind::{Beliefs, GoalId, Sighting};

use crate::parts::{faint, section};
use crate::{Look, MindView, Scores, Tweak, decisions};

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// All the widgets for one goal: why or why not, its score, its recent `scores`, and a search
    /// for it.
    pub fn goal(&self, ui: &mut Ui, goal: GoalId, scores: &Scores) -> Option<Tweak> {
        let mut tweak = None;
        self.why(ui, goal);
        section(ui, "Its score", |ui| tweak = self.score(ui, goal));
        section(ui, "Scores in the last minute", |ui| {
            scores.show(ui, &self.rules.goals()[goal])
        });
        section(ui, "A search for it now", |ui| self.search(ui, goal));
        tweak
    }
}

/// A whole debugger for one mind, in two columns: its ranking, plan and blackboard, and the details
/// of one goal or query. For a view [with a history](MindView::with_history), a timeline above them
/// turns both to a past moment.
#[derive(Clone, Debug, Default)]
pub struct Inspector {
    /// The goal that was clicked. Without one, the mind's current goal is shown.
    selected: Option<String>,
    /// The target whose candidates are shown in place of the goal.
    query: Option<String>,
    hovered: Option<Sighting>,
    /// The time of the decision that is shown in place of the present.
    moment: Option<f64>,
    scores: Scores,
}

impl Inspector {
    /// Draws the inspector. Returns a change to the rules, if one has been dragged or typed.
    pub fn show<V>(&mut self, ui: &mut Ui, view: &MindView<V, impl Beliefs>) -> Option<Tweak> {
        self.scores.record(view.rules, view.mind, view.now);
        let clicked = view
            .history
            .and_then(|history| decisions(ui, history, view.now, &mut self.moment));
        match clicked {
            Some(then) => {
                let past = MindView::new(view.rules, &then.mind, &then.beliefs, then.time);
                self.show_columns(ui, &past.suggested_by(view.suggester))
            }
            None => self.show_columns(ui, view),
        }
    }

    fn show_columns<V>(&mut self, ui: &mut Ui, view: &MindView<V, impl Beliefs>) -> Option<Tweak> {
        ui.columns_const(|[left, right]| {
            column(left, "mind", |ui| self.show_mind(ui, view));
            column(right, "goal", |ui| self.show_details(ui, view))
        })
    }

    fn show_mind<V>(&mut self, ui: &mut Ui, view: &MindView<V, impl Beliefs>) {
        section(ui, "Goal ranking", |ui| {
            if let Some(goal) = view.ranking(ui) {
                self.selected = Some(view.rules.goals()[goal].to_owned());
                self.query = None;
            }
        });
        section(ui, "Plan", |ui| view.plan(ui, None));
        section(ui, "Blackboard", |ui| {
            let open = self.query.as_deref();
            if let Some(target) = view.why_that_buttons(ui, open) {
                self.query = (open != Some(target)).then(|| target.to_owned());
            }
            view.blackboard(ui);
        });
    }

    fn show_details<V>(&mut self, ui: &mut Ui, view: &MindView<V, impl Beliefs>) -> Option<Tweak> {
        let target = self.query.as_deref();
        let explanation = target.and_then(|target| view.explain_query(target));
        let Some((target, explanation)) = target.zip(explanation) else {
            return self.show_goal(ui, view);
        };
        ui.heading(target);
        self.hovered = view.candidates_for(ui, target, &explanation, self.hovered);
        None
    }

    fn show_goal<V>(&mut self, ui: &mut Ui, view: &MindView<V, impl Beliefs>) -> Option<Tweak> {
        let selected = self
            .selected
            .as_ref()
            .and_then(|name| view.rules.goals().get(name));
        let Some(goal) = selected.or(view.mind.goal()) else {
            ui.label(faint("It has no goal. Click one to ask why not."));
            return None;
        };
        let name = &view.rules.goals()[goal];
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(name)
                    .heading()
                    .color((Look::of(ui).goal)(name)),
            );
            if selected.is_some() && ui.small_button("Follow its goal").clicked() {
                self.selected = None;
            }
        });
        // The goal must not change under a pointer that is about to drag its curve.
        if selected.is_none()
            && ui.rect_contains_pointer(ui.clip_rect())
            && ui.input(|input| input.pointer.primary_pressed())
        {
            self.selected = Some(name.to_owned());
        }
        let tweak = view.goal(ui, goal, &self.scores);
        if let Some((target, explanation)) = view.explain_choice(goal) {
            section(ui, &format!("Why that {target}"), |ui| {
                self.hovered = view.candidates_for(ui, target, &explanation, self.hovered);
            });
        }
        tweak
    }
}

/// egui's own columns would stretch each line of text to their width.
fn column<R>(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        area.show(ui, contents).inner
    })
    .inner
}
