//! What a mind believes: the targets, measures and facts that its rules read.

use egui::{CollapsingHeader, RichText, Ui};
use ironwill_mind::{Beliefs, MeasureId};

use crate::parts::{described_row, row, table};
use crate::{Look, MindView};

const NAME_WIDTH: f32 = 140.0;

impl<V, B: Beliefs> MindView<'_, V, B> {
    /// The mind's targets, measures and facts, as its current goal sees them.
    pub fn blackboard(&self, ui: &mut Ui) {
        self.targets(ui);
        self.measures(ui);
        self.facts(ui);
    }

    /// How far off each target is.
    pub fn targets(&self, ui: &mut Ui) {
        let here = self.beliefs.position();
        table(ui, "targets", NAME_WIDTH, |ui| {
            for (target, name) in self.rules.vocabulary().targets.iter() {
                let sighting = self
                    .mind
                    .goal()
                    .map_or(self.beliefs.target(target), |goal| {
                        self.beliefs.target_for(goal, target)
                    });
                let at = sighting.map(|sighting| sighting.at);
                let distance = |at: [f32; 3]| {
                    at.iter()
                        .zip(here)
                        .map(|(a, b)| (a - b) * (a - b))
                        .sum::<f32>()
                        .sqrt()
                };
                described_row(
                    ui,
                    name,
                    self.rules.vocabulary().target_description(target),
                    at.map_or("not known".to_owned(), |at| {
                        format!("{:.1} away", distance(at))
                    }),
                );
            }
        });
    }

    /// The measures that score the mind's goals, and the others in a collapsed section.
    pub fn measures(&self, ui: &mut Ui) {
        let reading = Look::of(ui).reading;
        self.measures_with(ui, |ui, measure, name, value| {
            let description = self.rules.vocabulary().description(measure);
            described_row(ui, name, description, reading(name, value));
        });
    }

    /// As [`MindView::measures`], with each row of the table drawn by `show_row` from a measure,
    /// its name and its value.
    pub fn measures_with(
        &self,
        ui: &mut Ui,
        mut show_row: impl FnMut(&mut Ui, MeasureId, &str, f32),
    ) {
        let Self {
            rules,
            mind,
            beliefs,
            ..
        } = *self;
        let (_, measures, _) = rules.reads(mind.repertoire());
        let scores = |&measure: &_| {
            mind.repertoire()
                .goals
                .iter()
                .any(|goal| rules.goal(goal).is_scored_by(measure))
        };
        let (scoring, others): (Vec<_>, Vec<_>) = measures.iter().partition(scores);
        let sections = [
            ("Measures that score its goals", scoring, true),
            ("Measures that its plans read", others, false),
        ];
        for (title, measures, open) in sections
            .into_iter()
            .filter(|(_, measures, _)| !measures.is_empty())
        {
            CollapsingHeader::new(title)
                .default_open(open)
                .show(ui, |ui| {
                    table(ui, title, NAME_WIDTH, |ui| {
                        for measure in measures {
                            let value = mind.goal().map_or(beliefs.measure(measure), |goal| {
                                beliefs.measure_for(goal, measure)
                            });
                            show_row(ui, measure, &rules.vocabulary().measures[measure], value);
                        }
                    });
                });
        }
    }

    /// The facts that the mind senses, in a collapsed section.
    pub fn facts(&self, ui: &mut Ui) {
        let holds = Look::of(ui).holds;
        ui.collapsing("Facts", |ui| {
            table(ui, "facts", NAME_WIDTH, |ui| {
                for fact in self.rules.reads(self.mind.repertoire()).0.iter() {
                    let Some(value) = self.rules.read_fact(fact, self.beliefs) else {
                        continue;
                    };
                    let colour = if value == "true" {
                        holds
                    } else {
                        ui.visuals().text_color()
                    };
                    row(
                        ui,
                        &self.rules.facts()[fact],
                        RichText::new(value).color(colour),
                    );
                }
            });
        });
    }
}
