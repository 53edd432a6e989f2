//! The inspector's mind editor. It edits the text of the asset, and can write that to its file.

use std::collections::BTreeMap;

use bevy_asset::{AssetId, AssetServer, Assets, UntypedAssetId};
use bevy_ecs::error::BevyError;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_egui::egui::Ui;
use bevy_tasks::block_on;
use ironwill_egui::{EditedRules, MindEditor, MindPage, MindView};
use ironwill_mind::editing::{WrittenRules, merge};
use ironwill_mind::{Beliefs, Rules};

use crate::asset::decode;
use crate::{MindRules, Verbs};

#[derive(SystemParam)]
pub(crate) struct AssetAccess<'w, V: Verbs> {
    assets: ResMut<'w, Assets<MindRules<V>>>,
    server: Res<'w, AssetServer>,
}

#[derive(Default)]
pub(crate) struct RuleEditing {
    editor: MindEditor,
    drafts: BTreeMap<UntypedAssetId, Draft>,
}

#[derive(Default)]
struct Draft {
    /// The asset's text as its file has it, and as it was last seen here.
    saved: String,
    text: String,
    /// The comparison of those, and the address of the compiled rules that gave its warnings.
    edited: Option<(EditedRules, usize)>,
    error: Option<String>,
}

impl Draft {
    /// Follows a file that has been changed. Unsaved changes are made again on top of it. The error
    /// says what the user should know before saving.
    fn follow(&mut self, file: &str) -> Result<(), String> {
        let merged = merge(&self.saved, &self.text, file)
            .ok_or("The file's brackets do not match, so your version stays in use.")?;
        (self.text, self.saved, self.edited) = (merged.text, file.to_owned(), None);
        let names = Vec::from_iter(merged.conflicts.iter().map(|entry| entry.name.as_str()));
        if names.is_empty() {
            return Ok(());
        }
        Err(format!(
            "The file has another change to {}. Under Changes, Undo takes the file's. Saving keeps yours.",
            names.join(" and ")
        ))
    }
}

impl RuleEditing {
    pub fn show<V: Verbs>(
        &mut self,
        ui: &mut Ui,
        id: AssetId<MindRules<V>>,
        rules: &Rules<V>,
        view: &MindView<V, impl Beliefs>,
        access: &mut AssetAccess<V>,
    ) {
        let Some(asset) = access.assets.get(id).filter(|asset| !asset.text.is_empty()) else {
            ui.weak("These rules were made in code, so they have no text to edit.");
            return;
        };
        let draft = self.drafts.entry(id.untyped()).or_default();
        let loaded = asset.text.clone();
        if loaded != draft.text {
            draft.error = draft.follow(&loaded).err();
        }
        show_saving(ui, draft, id, &access.server);
        let version = std::ptr::from_ref(rules).addr();
        draft.edited.take_if(|(_, own)| *own != version);
        let (edited, _) = draft.edited.get_or_insert_with(|| {
            let warnings = rules.warnings_and_unreachable_goals();
            (
                EditedRules::new(
                    WrittenRules::parse(&draft.text),
                    WrittenRules::parse(&draft.saved),
                    warnings,
                ),
                version,
            )
        });
        let edit = self.editor.show(ui, &MindPage::new(rules, edited), view);
        if let Some(text) = edit.and_then(|edit| edit.apply(&draft.text)) {
            draft.text = text;
            draft.edited = None;
        }
        if draft.text != loaded
            && let Some(mut asset) = access.assets.get_mut(id)
        {
            *asset = MindRules::of_text(draft.text.clone());
        }
    }
}

fn show_saving<V: Verbs>(
    ui: &mut Ui,
    draft: &mut Draft,
    id: AssetId<MindRules<V>>,
    server: &AssetServer,
) {
    ui.horizontal_wrapped(|ui| {
        if draft.text == draft.saved {
            draft.error = None;
            ui.weak("Changes take effect at once, and are written when you save.");
            return;
        }
        if let Some(path) = server.get_path(id)
            && ui.button(format!("Save to {path}")).clicked()
        {
            draft.error = save(draft, &path, server).err().map(|error| {
                format!(
                    "Not saved: {}",
                    error.to_string().lines().next().unwrap_or_default()
                )
            });
        }
        if ui.button("Copy the text").clicked() {
            ui.ctx().copy_text(draft.text.clone());
        }
        if let Some(error) = &draft.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
    });
}

/// Writes the draft, on top of whatever its file has come to hold.
fn save(
    draft: &mut Draft,
    path: &bevy_asset::AssetPath,
    server: &AssetServer,
) -> Result<(), BevyError> {
    let source = server.get_source(path.source())?;
    // A browser has no writer, and could not wait for a reader.
    let writer = source.writer()?;
    let mut bytes = Vec::new();
    block_on(block_on(source.reader().read(path.path()))?.read_to_end(&mut bytes))?;
    draft.follow(&decode(&bytes))?;
    block_on(writer.write_bytes(path.path(), draft.text.as_bytes()))?;
    draft.saved.clone_from(&draft.text);
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy::app::{App, TaskPoolPlugin};
    use bevy::asset::AssetPlugin;

    use super::*;

    fn rules(eat: f32, rest: f32) -> String {
        format!(
            "// Mine.\n(goals: [(name: \"eat\", weight: {eat}), (name: \"rest\", weight: {rest})])"
        )
    }

    /// Saves `draft` over a file that holds `text`. Returns the result, and what the file then holds.
    fn save_over(draft: &mut Draft, text: &str) -> (Result<(), BevyError>, String) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("farmer.mind.ron");
        std::fs::write(&file, text).unwrap();
        let mut app = App::new();
        let assets = AssetPlugin {
            file_path: folder.path().display().to_string(),
            ..AssetPlugin::default()
        };
        app.add_plugins((TaskPoolPlugin::default(), assets));
        let result = save(draft, &"farmer.mind.ron".into(), app.world().resource());
        (result, std::fs::read_to_string(&file).unwrap())
    }

    fn keener_to_eat() -> Draft {
        Draft {
            saved: rules(1.0, 1.0),
            text: rules(2.0, 1.0),
            ..Draft::default()
        }
    }

    #[test]
    fn saving_keeps_a_change_that_was_made_in_the_file_meanwhile() {
        let mut draft = keener_to_eat();
        assert_eq!(save_over(&mut draft, &rules(1.0, 3.0)).1, rules(2.0, 3.0));
        assert_eq!(draft.saved, draft.text);
    }

    #[test]
    fn saving_asks_again_before_it_replaces_a_change_in_the_file() {
        let mut draft = keener_to_eat();
        let (result, file) = save_over(&mut draft, &rules(5.0, 1.0));
        assert!(result.unwrap_err().to_string().contains("change to eat"));
        assert_eq!(file, rules(5.0, 1.0));
        assert_eq!(save_over(&mut draft, &file).1, rules(2.0, 1.0));
    }
}
