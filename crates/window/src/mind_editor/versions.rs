//! The rules that the editor shows, beside the saved ones that its list of changes starts from.

use std::sync::Arc;

use ironwill_egui::EditedRules;
use ironwill_level::{Files, Level};
use ironwill_rules::TeamId;

use crate::session::{Builder, Edits};

/// The rules as they are and as they were saved. Comparing them is too slow for every frame.
pub(super) struct Versions {
    pub level: Arc<Level>,
    pub team: Option<TeamId>,
    saved_files: Option<Files>,
    pub saved: Arc<Level>,
    pub rules: EditedRules,
    pub posts: Vec<String>,
}

impl Versions {
    pub fn up_to_date(
        earlier: Option<Self>,
        edits: &Edits,
        team: Option<TeamId>,
        builder: &Builder,
    ) -> Self {
        let earlier = earlier.filter(|earlier| earlier.saved_files.as_ref() == edits.saved());
        let level = edits.level().clone();
        let saved = match earlier {
            Some(same) if Arc::ptr_eq(&same.level, &level) && same.team == team => return same,
            Some(earlier) => earlier.saved,
            None => edits.saved_level(builder),
        };
        let warnings = |level: &Level| level.rule_warnings(team.unwrap_or(TeamId::PLAYER));
        let mut shown = warnings(&level);
        // A puzzle's own faults are for the player to find.
        if level.puzzle.is_some() {
            let meant = warnings(&saved);
            shown.retain(|warning| !meant.contains(warning));
        }
        let saved_team = team.and_then(|team| saved.team_names.get(&level.team_names[team]));
        let written = level.rule_entries(team);
        let posts = written
            .list(None, "posts")
            .map(|post| post.name.clone())
            .collect();
        let rules = EditedRules::new(written, saved.rule_entries(saved_team), shown);
        Self {
            level,
            team,
            saved_files: edits.saved().cloned(),
            saved,
            rules,
            posts,
        }
    }
}
