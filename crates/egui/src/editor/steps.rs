//! The actions that a goal's plans can have, and the roles of those that are tactics.

use egui::{ComboBox, RichText, Ui};
use ironwill_mind::editing::{EntryId, RuleEdit, argument, quoted, read, with_argument};

use super::goal_edits::give;
use super::sentences::spaced;
use super::{MindPage, accent_button, edit_items};
use crate::parts::{faint, title};

/// How many members a role can have, as it is written and in words.
const SHARES: [(&str, &str); 6] = [
    ("", "All the rest"),
    ("0.5", "Half"),
    ("1", "One"),
    ("2", "Two"),
    ("3", "Three"),
    ("4", "Four"),
];
/// What a new role adds to the score of its goal. It outscores a member's own fighting.
const BOOST: f32 = 1.6;

pub(super) fn show<V>(ui: &mut Ui, page: &MindPage<V>, goal: &EntryId) -> Option<RuleEdit> {
    let actions = page.actions_for(goal);
    let mut edit = None;
    if !page.words.role_goals().is_empty() {
        let written = page.written();
        let shares_steps = |other: &&EntryId| {
            *other != goal && written.field(other, "wants") == written.field(goal, "wants")
        };
        for other in page
            .list("goals")
            .filter(shares_steps)
            .filter(|other| page.has_goal(other))
        {
            ui.label(
                faint(format!(
                    "{} is after the same, and so has these roles too.",
                    title(&other.name)
                ))
                .small(),
            );
        }
        for action in &actions {
            edit = ui
                .push_id(action, |ui| tactic(ui, page, action))
                .inner
                .or(edit);
        }
        return edit;
    }
    let can_switch = page.owner.is_some_and(|owner| owner.list == "kinds");
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("It may:"));
        for action in &actions {
            let (mut on, name) = (
                page.has(action),
                RichText::new(spaced(&action.name)).small(),
            );
            if ui
                .add_enabled(can_switch, egui::Checkbox::new(&mut on, name))
                .changed()
            {
                edit = Some(give(page, action, on));
            }
        }
    });
    edit
}

fn tactic<V>(ui: &mut Ui, page: &MindPage<V>, action: &EntryId) -> Option<RuleEdit> {
    ui.add_space(3.0);
    ui.label(format!("Roles in “{}”:", spaced(&action.name)));
    for warning in page.warnings_about(action) {
        ui.label(
            RichText::new(format!("⚠ {warning}"))
                .small()
                .color(ui.visuals().warn_fg_color),
        );
    }
    let edit = edit_items(ui, page, (action, "roles"), |ui, role| {
        show_role(ui, page, role)
    });
    if !accent_button(ui, "+ Add a role") {
        return edit;
    }
    let mut roles = page.written().items(action, "roles");
    let role = with_argument(&page.new_role(&roles), "members", Some("0.5"));
    // A role after the one for all the rest would get nobody.
    let rest = roles
        .iter()
        .position(|role| argument(role, "members").is_none());
    roles.insert(rest.unwrap_or(roles.len()), role);
    Some(page.written().with_items(action, "roles", &roles))
}

fn show_role<V>(ui: &mut Ui, page: &MindPage<V>, role: &str) -> Option<String> {
    let mut changed = None;
    ui.horizontal_wrapped(|ui| {
        for (field, choices) in page.role_choices() {
            let current = argument(role, field);
            let list = ComboBox::from_id_salt(field).width(20.0).height(320.0);
            list.selected_text(words_for(current.as_deref(), &choices))
                .show_ui(ui, |ui| {
                    for (value, words) in &choices {
                        if ui
                            .selectable_label(
                                current.as_deref().unwrap_or_default() == value,
                                words,
                            )
                            .clicked()
                        {
                            changed = Some(with_choice(role, field, value));
                        }
                    }
                });
        }
    });
    changed
}

fn with_choice(role: &str, field: &str, value: &str) -> String {
    let is_same = argument(role, field).unwrap_or_default() == value;
    let role = with_argument(role, field, Some(value).filter(|value| !value.is_empty()));
    // The role's banner says what its members are to do.
    match read::<String>(value).filter(|_| field == "goal" && !is_same) {
        Some(goal) => with_argument(&role, "says", Some(&quoted(&spaced(&goal)))),
        None => role,
    }
}

/// A role that leaves a field out has the first of its choices.
fn words_for(value: Option<&str>, choices: &[(String, String)]) -> String {
    let chosen = choices
        .iter()
        .find(|choice| value.is_none_or(|value| choice.0 == value));
    chosen.map_or_else(
        || value.unwrap_or_default().to_owned(),
        |choice| choice.1.clone(),
    )
}

impl<V> MindPage<'_, V> {
    /// Each field of a role that can be chosen, with its values as they are written and in words.
    fn role_choices(&self) -> [(&'static str, Vec<(String, String)>); 3] {
        let goals = self.words.role_goals().into_iter();
        [
            (
                "members",
                SHARES
                    .map(|(value, words)| (value.to_owned(), words.to_owned()))
                    .into(),
            ),
            (
                "goal",
                goals.map(|goal| (quoted(&goal), spaced(&goal))).collect(),
            ),
            ("post", self.words.role_posts()),
        ]
    }

    /// A role in words.
    pub(super) fn role(&self, role: &str) -> String {
        let parts = self
            .role_choices()
            .map(|(field, choices)| words_for(argument(role, field).as_deref(), &choices));
        title(&parts.join(" ")).to_lowercase()
    }

    /// The text of a role for all members, with a name that none of the `others` has.
    pub(super) fn new_role(&self, others: &[String]) -> String {
        let is_free = |name: &String| {
            others
                .iter()
                .all(|role| argument(role, "name").as_ref() != Some(name))
        };
        let name = (1..)
            .map(|number| quoted(&format!("team {number}")))
            .find(is_free);
        let role = format!("(name: {}, boost: {BOOST})", name.unwrap_or_default());
        let posts = self.words.role_posts();
        let role = with_argument(&role, "post", posts.get(1).map(|post| post.0.as_str()));
        with_choice(
            &role,
            "goal",
            &quoted(self.words.role_goals().first().map_or("", String::as_str)),
        )
    }
}
