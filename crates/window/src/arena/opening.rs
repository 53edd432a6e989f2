//! Starting a match against a boss or a rival, and watching one game of its verdict.

use std::sync::Arc;

use bevy::prelude::*;
use ironwill_arena::{Arena, Entry, Loss, MatchKind};
use ironwill_documents::{LevelDocument, OWN_FILE, first_line};
use ironwill_text::{Diagnostics, Source};

use super::{CurrentMatch, LoadedArena, PlayVerdict};
use crate::layers::Layers;
use crate::look::widgets::title;
use crate::mind_editor::MIND_EDITOR;
use crate::notices::Notices;
use crate::session::{AutosaveAll, Builder, Edits, OpenDraft, Restart, WatchGame, open_document};
use crate::settings::Settings;
use crate::states::Mode;
use crate::storage::Folders;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_match)
        .add_observer(open_challenge)
        .add_observer(watch_loss);
    app.add_observer(|_: On<Restart>, mut current: ResMut<CurrentMatch>| {
        current
            .0
            .iter_mut()
            .for_each(|current| current.is_swapped = false)
    });
}

/// Opens a match against this entry, with the mind that the player last had against it.
#[derive(Event)]
pub(super) struct OpenMatch(pub MatchKind, pub Entry);

/// Opens the match that this link holds, and plays its verdict.
#[derive(Event)]
pub struct OpenChallenge(pub String);

#[derive(Event)]
pub(super) struct WatchLoss(pub Loss);

fn open_match(
    opened: On<OpenMatch>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let OpenMatch(kind, rival) = &*opened;
    let Some(arena) = arena.get(&builder) else {
        return;
    };
    let is_boss = arena.ladder().position(*kind, rival).is_some();
    let standard = Entry::standard();
    let base = if is_boss {
        &arena.ladder().starter
    } else {
        &standard
    };
    let mut rival = rival.clone();
    if is_boss {
        rival.name = title(&rival.name);
    }
    match arena.level(*kind, base, &rival) {
        Ok(level) => {
            // The draft that is looked for may not have been written yet.
            commands.trigger(AutosaveAll);
            let document = LevelDocument::new(Arc::new(level), None);
            commands.run_system_cached_with(
                go_on_or_begin,
                (document, *kind, (!is_boss).then_some(rival)),
            );
        }
        Err(errors) => notices.notify(first_line(errors)),
    }
}

/// A rival who is new is met with the player's last mind for that kind of match.
fn go_on_or_begin(
    In((mut document, kind, rival)): In<(LevelDocument, MatchKind, Option<Entry>)>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    settings: Res<Settings>,
    mut commands: Commands,
) {
    if let Some(draft) = document.earlier_draft(&folders) {
        return commands.trigger(OpenDraft(draft, Mode::Playing));
    }
    let with_last_mind = || {
        let arena = arena.get(&builder)?;
        let mind = stored_entry(arena, "You", settings.arena.last_mind(kind.name())?).ok()?;
        arena.level(kind, &mind, rival.as_ref()?).ok()
    };
    if let Some(level) = with_last_mind() {
        document.type_text(OWN_FILE, level.files.level.text().to_owned());
        document.apply_typed();
    }
    open_document(&mut commands, document, Mode::Playing);
}

/// The settings can be edited by hand, so what they hold is checked again.
pub(super) fn stored_entry(arena: &Arena, name: &str, rules: &str) -> Result<Entry, Diagnostics> {
    arena.entry(name, &Source::new(name, rules))
}

fn open_challenge(
    link: On<OpenChallenge>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match arena.get(&builder).map(|arena| arena.challenge(&link.0)) {
        Some(Ok(challenge)) => {
            settings.arena.meet(
                &challenge.entry.name,
                challenge.kind.name(),
                &challenge.entry.compact(),
            );
            commands.trigger(OpenMatch(challenge.kind, challenge.entry));
            commands.run_system_cached(super::follow_edits);
            commands.trigger(PlayVerdict);
        }
        Some(Err(errors)) => notices.notify(first_line(errors)),
        None => {}
    }
}

fn watch_loss(
    loss: On<WatchLoss>,
    arena: Res<LoadedArena>,
    builder: Res<Builder>,
    edits: Res<Edits>,
    mut current: ResMut<CurrentMatch>,
    mut layers: ResMut<Layers>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Loss { seed, is_red, .. } = loss.0;
    let Some((current, arena)) = current.0.as_mut().zip(arena.get(&builder)) else {
        return;
    };
    let swapped = || {
        let level = arena.level(
            current.kind,
            current.rival.as_ref().ok()?,
            &current.mind(arena, "You").ok()?,
        );
        level.ok().map(Arc::new)
    };
    let Some(level) = (if is_red {
        swapped()
    } else {
        Some(edits.level().clone())
    }) else {
        return;
    };
    current.is_swapped = is_red;
    if is_red {
        layers.set(MIND_EDITOR, false);
        notices.notify("You lost only from the far side, so here your squad is red.");
    }
    commands.trigger(WatchGame(level, seed));
}
