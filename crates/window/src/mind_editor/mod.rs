//! The mind editor's panel: which mind it shows, and whose rules its edits go to.

mod kept_minds;
mod phrases;
mod subjects;
mod versions;
mod words;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, ComboBox, Key, RichText, Ui};
use ironwill_arena::{MatchKind, Tool, Unlocked};
use ironwill_egui::{MindEditor, MindPage, MindView};
use ironwill_engine::Game;
use ironwill_level::{Level, Tweak};
use ironwill_mind::editing::{EntryId, RuleEdit};
use ironwill_rules::{Holder, MindKind, TeamId, UnitId};

use self::kept_minds::KeptMinds;
use self::subjects::{Subject, example_of, holder_of, subjects};
use self::versions::Versions;
use self::words::GameWords;
use crate::arena::CurrentMatch;
use crate::debugger::{DebuggerState, MIND};
use crate::frame::{Pass, RootUi};
use crate::layers::{AddLayer, Layer, Layers, shows};
use crate::look::layout::is_compact;
use crate::look::theme;
use crate::look::widgets::{bar_frame, faint};
use crate::notices::Notices;
use crate::session::{Builder, Edits, LevelEdit, LevelOpened, Restart, Session};
use crate::states::Screen;
use crate::storage::Folders;
use crate::view::Selection;

pub const MIND_EDITOR: Layer = Layer {
    name: "Editor",
    key: Key::D,
    about: "The mind editor",
    starts_on: false,
};

const WIDTH: f32 = 400.0;
/// The share of a small screen that the editor takes.
const SHEET_SHARE: f32 = 0.58;

pub(super) fn plugin(app: &mut App) {
    app.add_layer(MIND_EDITOR);
    app.init_resource::<EditorState>();
    app.add_observer(reset).add_observer(open_goal);
    let steps = (
        take_turns_with_debugger,
        show_panel.run_if(shows(MIND_EDITOR)),
    );
    app.add_systems(
        EguiPrimaryContextPass,
        steps
            .chain()
            .run_if(in_state(Screen::Play))
            .after(Pass::Left)
            .before(Pass::Bottom),
    );
}

/// Opens the editor on the card of this goal of the selected unit.
#[derive(Event)]
pub struct EditGoal(pub String);

#[derive(Resource)]
struct EditorState {
    editor: MindEditor,
    /// The team whose rules are edited, or `None` for all.
    team: Option<TeamId>,
    subject: Option<Subject>,
    /// The selection when the editor last looked. Selecting others turns to their mind.
    followed: Vec<UnitId>,
    versions: Option<Versions>,
    /// The list of the player's own minds, while it is shown in place of the cards.
    kept_minds: Option<KeptMinds>,
    was_open: bool,
}

impl Default for EditorState {
    fn default() -> Self {
        Self {
            editor: default(),
            team: Some(TeamId::PLAYER),
            subject: None,
            followed: Vec::new(),
            versions: None,
            kept_minds: None,
            was_open: false,
        }
    }
}

/// A puzzle is solved in the editor, so it opens with one.
fn reset(
    _: On<LevelOpened>,
    session: Res<Session>,
    mut state: ResMut<EditorState>,
    mut layers: ResMut<Layers>,
) {
    *state = default();
    layers.set(MIND_EDITOR, session.game().level().puzzle.is_some());
}

fn open_goal(goal: On<EditGoal>, mut state: ResMut<EditorState>, mut layers: ResMut<Layers>) {
    layers.set(MIND_EDITOR, true);
    state.followed.clear();
    state.kept_minds = None;
    state.editor.open_goal(EntryId::new(None, "goals", &goal.0));
}

/// Together the two would leave little of the map, so the one that opens shuts the other.
fn take_turns_with_debugger(
    mut state: ResMut<EditorState>,
    mut layers: ResMut<Layers>,
    mut debugger: ResMut<DebuggerState>,
) {
    if layers.shows(MIND_EDITOR) && !state.was_open {
        layers.set(MIND, false);
        debugger.close_explanation();
    } else if layers.shows(MIND) {
        layers.set(MIND_EDITOR, false);
    }
    state.was_open = layers.shows(MIND_EDITOR);
}

fn panel(ui: &Ui) -> egui::Panel {
    let screen = ui.ctx().viewport_rect().size();
    let panel = match is_compact(ui) {
        true if screen.y > screen.x => egui::Panel::bottom("mind sheet")
            .exact_size(screen.y * SHEET_SHARE)
            .resizable(false),
        true => egui::Panel::right("mind sheet")
            .exact_size(screen.x / 2.0)
            .resizable(false),
        false => egui::Panel::right("mind editor")
            .default_size(WIDTH)
            .size_range(340.0..=600.0),
    };
    panel.frame(bar_frame())
}

fn show_panel(
    mut ui: ResMut<RootUi>,
    session: Res<Session>,
    edits: Res<Edits>,
    builder: Res<Builder>,
    folders: Res<Folders>,
    current_match: Res<CurrentMatch>,
    mut selection: ResMut<Selection>,
    mut notices: ResMut<Notices>,
    state: ResMut<EditorState>,
    mut commands: Commands,
) {
    let (state, game, level) = (state.into_inner(), session.game(), edits.level());
    state.team = state
        .team
        .map(|team| level.team_names.name(team).map_or(TeamId::PLAYER, |_| team));
    let versions = Versions::up_to_date(state.versions.take(), &edits, state.team, &builder);
    let (team, mut edit) = (state.team, None);
    let is_rivals = MatchKind::of(level).is_some() && team != Some(TeamId::PLAYER);
    let unlocked = current_match.unlocked().filter(|_| !is_rivals);
    panel(&ui).show(&mut ui, |ui| {
        let footer = egui::Panel::bottom("mind editor's footer").resizable(false);
        footer
            .frame(egui::Frame::new().inner_margin(egui::Margin {
                top: 5,
                ..default()
            }))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| state.show_footer(ui, level, &folders, &mut commands));
            });
        if let Some(kept_minds) = &mut state.kept_minds {
            // In a level of the player's own, the team's rules are the player's too, saved or not.
            let base = || {
                versions
                    .saved
                    .rule_entries(edits.file_path().is_none().then_some(TeamId::PLAYER))
            };
            let is_left = ui.button("‹ Back").clicked();
            let taken = kept_minds.show(ui, level, base, &folders, &mut notices);
            edit = taken.map(|edit| (Some(TeamId::PLAYER), edit));
            state.kept_minds.take_if(|_| is_left || edit.is_some());
        } else if let Some(subject) =
            state.choose_subject(ui, game, level, unlocked, &mut selection)
        {
            let holder = holder_of(subject, team.unwrap_or(TeamId::PLAYER), game, &selection);
            edit = show_page(
                ui,
                &mut state.editor,
                &versions,
                subject,
                game,
                holder,
                unlocked,
            )
            .map(|edit| (team, edit));
        } else {
            ui.label(faint("This side has no mind to edit."));
        }
    });
    if is_rivals && edit.as_ref().is_some_and(|(own, _)| *own == team) {
        notices.notify("You can read their mind, but not change it.");
    } else if let Some((team, edit)) = edit {
        commands.trigger(LevelEdit::Tweak(tweak_for(level, team, edit)));
    }
    state.versions = Some(versions);
}

fn tweak_for(level: &Level, team: Option<TeamId>, edit: RuleEdit) -> Tweak {
    match team {
        Some(team) => Tweak::ForTeam {
            team: level.team_names[team].to_owned(),
            tweak: Tweak::Rules(edit).into(),
        },
        None => Tweak::Rules(edit),
    }
}

fn show_page(
    ui: &mut Ui,
    editor: &mut MindEditor,
    versions: &Versions,
    subject: Subject,
    game: &Game,
    holder: Option<Holder>,
    unlocked: Option<&Unlocked>,
) -> Option<RuleEdit> {
    let (level, team) = (&versions.level, versions.team.unwrap_or(TeamId::PLAYER));
    let rulebook = if versions.team.is_some() {
        level.rules_of(team)
    } else {
        &level.rules
    };
    let names = &rulebook.names;
    let (whose, owner) = match subject {
        Subject::Kind(kind) => (
            MindKind::Unit,
            Some(EntryId::new(None, "kinds", &names.kinds[kind])),
        ),
        Subject::Squad => (MindKind::Squad, None),
        Subject::Commander => (
            MindKind::Commander,
            Some(EntryId::new(
                None,
                "commanders",
                &names.commanders[level.commander_of(team)?],
            )),
        ),
    };
    let words = GameWords {
        level,
        rulebook,
        whose,
        posts: &versions.posts,
        unlocked,
    };
    let page = MindPage::new(rulebook.of(whose), &versions.rules)
        .with_words(&words)
        .as_layer(whose.section(), owner.as_ref());
    match holder.and_then(|holder| game.mind(holder)) {
        Some(sensed) => editor.show(
            ui,
            &page,
            &MindView::new(sensed.rules, sensed.mind, &sensed, game.tick().seconds()),
        ),
        None => editor.show_without_values(ui, &page),
    }
}

impl EditorState {
    fn choose_subject(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        level: &Level,
        unlocked: Option<&Unlocked>,
        selection: &mut Selection,
    ) -> Option<Subject> {
        let team = self.team.unwrap_or(TeamId::PLAYER);
        let mut subjects = subjects(game, level, team);
        subjects.retain(|(subject, _)| {
            *subject != Subject::Squad || unlocked.is_none_or(|unlocked| unlocked.has(Tool::Squads))
        });
        // A squad's page stays as its members fall, and as the game begins again.
        if let Some(unit) = selection
            .focus(game)
            .filter(|view| view.unit.team == team && self.followed != selection.units())
        {
            // A puzzle takes no orders, so there a group is selected only for its squad's mind.
            let is_mixed = selection
                .living(game)
                .any(|other| other.unit.kind != unit.unit.kind);
            let is_squad = selection.units().len() > 1
                && (is_mixed || level.puzzle.is_some())
                && selection
                    .living(game)
                    .all(|other| other.unit.squad == unit.unit.squad);
            let keeps_squad = !self.followed.is_empty()
                && self.subject == Some(Subject::Squad)
                && !unit.kind.worker;
            let has_squads = subjects
                .iter()
                .any(|(subject, _)| *subject == Subject::Squad);
            self.subject = Some(if has_squads && is_squad || keeps_squad {
                Subject::Squad
            } else {
                Subject::Kind(unit.unit.kind)
            });
            selection.units().clone_into(&mut self.followed);
        }
        let known = subjects
            .iter()
            .find(|(subject, _)| Some(*subject) == self.subject);
        self.subject = Some(known.or(subjects.first())?.0);
        ui.horizontal_wrapped(|ui| {
            ui.label(
                match MatchKind::of(level).is_some() && team != TeamId::PLAYER {
                    true => RichText::new("The mind of their").color(theme::BAD),
                    false => faint("The mind of"),
                },
            );
            for (subject, name) in subjects {
                if ui
                    .selectable_value(
                        &mut self.subject,
                        Some(subject),
                        RichText::new(name).size(15.0),
                    )
                    .clicked()
                    && let Some(id) =
                        example_of(subject, team, game, selection).map(|view| view.unit.id)
                {
                    self.followed = vec![id];
                    selection.select([id]);
                }
            }
        });
        ui.separator();
        self.subject
    }

    fn show_footer(
        &mut self,
        ui: &mut Ui,
        level: &Level,
        folders: &Folders,
        commands: &mut Commands,
    ) {
        let again = ui.button(RichText::new("Run from the start").color(theme::ACCENT));
        if again.on_hover_text("Your changes stay").clicked() {
            commands.trigger(Restart);
        }
        let toggle = ui.add(egui::Button::new("My minds").selected(self.kept_minds.is_some()));
        if toggle
            .on_hover_text("Keep this mind, or bring one in")
            .clicked()
        {
            self.kept_minds = self.kept_minds.is_none().then(|| KeptMinds::new(folders));
        }
        let teams = Vec::from_iter(
            level
                .team_names
                .iter()
                .filter(|&(team, _)| Some(team) != level.nobody()),
        );
        if MatchKind::of(level).is_some() {
            let is_own = self.team == Some(TeamId::PLAYER);
            if ui
                .add(egui::Button::new("Read their mind").selected(!is_own))
                .clicked()
            {
                self.team = teams.get(usize::from(is_own)).map(|&(team, _)| team);
            }
        }
        if level.puzzle.is_some() || teams.len() < 2 {
            return;
        }
        let words = |team: Option<TeamId>| {
            team.map_or("For all teams".to_owned(), |team| {
                format!("For {} only", &level.team_names[team])
            })
        };
        ComboBox::from_id_salt("edited team")
            .selected_text(words(self.team))
            .show_ui(ui, |ui| {
                for team in teams.iter().map(|&(team, _)| Some(team)).chain([None]) {
                    ui.selectable_value(&mut self.team, team, words(team));
                }
            });
    }
}
