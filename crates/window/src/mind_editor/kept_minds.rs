//! The page on which the player keeps a mind under a name, and takes one into the level.

use bevy_egui::egui::{Align, Button, Layout, RichText, ScrollArea, TextEdit, Ui};
use ironwill_documents::SavedMind;
use ironwill_level::Level;
use ironwill_mind::editing::{EditStep, RuleEdit, WrittenRules};

use crate::look::widgets::{faint, heading, title};
use crate::notices::Notices;
use crate::storage::Folders;

pub(super) struct KeptMinds {
    minds: Vec<SavedMind>,
    name: String,
}

impl KeptMinds {
    pub fn new(folders: &Folders) -> Self {
        Self {
            minds: folders.minds(),
            name: String::new(),
        }
    }

    /// A mind is kept as its changes since `base`. Returns the edit that brings in the mind that has been chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        level: &Level,
        base: impl Fn() -> WrittenRules,
        folders: &Folders,
        notices: &mut Notices,
    ) -> Option<RuleEdit> {
        heading(ui, "Keep this mind");
        ui.label(faint("Your changes to your side's goals, queries and tactics are kept under a name, for any level."));
        if ui.horizontal(|ui| self.name_field(ui, folders)).inner {
            let text = level
                .mind_file(&base())
                .ok_or("you have not changed your side's minds".to_owned());
            match text.and_then(|text| folders.save_mind(&self.name, &text)) {
                Ok(_) => notices.notify_once_stored(format!("Kept as \"{}\"", self.name.trim())),
                Err(why) => notices.notify(format!("Not kept: {why}")),
            }
            self.minds = folders.minds();
        }
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            heading(ui, "Bring one in");
            if self.minds.iter().all(|mind| mind.is_earlier) {
                ui.label(faint("You have kept none yet."));
            }
            chosen = self.rows(ui, false, folders, notices);
            if self.minds.iter().any(|mind| mind.is_earlier) {
                ui.collapsing("Replaced or put away", |ui| {
                    chosen = self.rows(ui, true, folders, notices).or(chosen.take())
                });
            }
        });
        let mind = chosen?;
        let edit = mind.text().and_then(|text| {
            level
                .mind_edit(&text)
                .map_err(|mistake| mistake.to_string())
        });
        match edit {
            Ok(edit) if edit.steps.is_empty() => notices.notify("That mind changes nothing here"),
            Ok(edit) => {
                notices.notify(format!(
                    "{} is in use. {}",
                    title(&mind.name),
                    who_gains(&edit)
                ));
                return Some(edit);
            }
            Err(why) => notices.notify(format!("{} cannot be used: {why}", title(&mind.name))),
        }
        None
    }

    /// Returns whether the player has asked to keep the mind.
    fn name_field(&mut self, ui: &mut Ui, folders: &Folders) -> bool {
        ui.add(
            TextEdit::singleline(&mut self.name)
                .hint_text("Its name")
                .desired_width(200.0),
        );
        let path = folders.mind_path(&self.name);
        let verb = if self.minds.iter().any(|mind| mind.path == path) {
            "Replace"
        } else {
            "Keep"
        };
        ui.add_enabled(self.name.contains(char::is_alphanumeric), Button::new(verb))
            .clicked()
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        are_earlier: bool,
        folders: &Folders,
        notices: &mut Notices,
    ) -> Option<SavedMind> {
        let mut chosen = None;
        for mind in self
            .minds
            .clone()
            .into_iter()
            .filter(|mind| mind.is_earlier == are_earlier)
        {
            ui.horizontal(|ui| {
                ui.label(RichText::new(title(&mind.name)).size(15.0))
                    .on_hover_text(mind.path.display().to_string());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if !are_earlier
                        && ui
                            .button("Put away")
                            .on_hover_text("It moves to the list below, and is not deleted")
                            .clicked()
                    {
                        folders
                            .put_mind_away(&mind)
                            .unwrap_or_else(|why| notices.notify(why));
                        self.minds = folders.minds();
                    }
                    if ui.button("Use").clicked() {
                        chosen = Some(mind.clone());
                    }
                });
            });
        }
        chosen
    }
}

fn who_gains(edit: &RuleEdit) -> String {
    let gifts = edit.steps.iter().filter_map(|step| match step {
        EditStep::Give {
            owner,
            name,
            on: true,
            ..
        } => Some(format!("The {} gains {name}. ", owner.name).replace('_', " ")),
        _ => None,
    });
    format!(
        "{}The tab Changes lists it all.",
        String::from_iter(gifts.take(2))
    )
}
