//! The kinds of match, and the level in which two entries meet.

use ironwill_engine::{Game, GameBuilder};
use ironwill_lab::{Matchup, Trial};
use ironwill_level::Level;
use ironwill_mind::Key;
use ironwill_mind::editing::{RonText, WrittenRules, quoted};
use ironwill_rules::TeamId;
use ironwill_text::{Diagnostics, Source};
use serde::{Deserialize, Serialize};

use crate::{Entry, Ladder};

/// A game that nobody has won by now is a draw. The levels decide at 60 s, and end at 60.2 s.
const DRAW_SECONDS: f64 = 60.1;

/// What a match is won by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchKind {
    /// A fight to the end.
    Fight,
    /// Holding points.
    Points,
    /// Gathering gold under threat.
    Gather,
}

impl MatchKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Fight, Self::Points, Self::Gather];

    /// Its word on the command line and in links.
    pub fn name(self) -> &'static str {
        ["fight", "points", "gather"][self as usize]
    }

    /// The kind with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::ALL.into_iter();
        all.find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// The name of its built-in level.
    pub fn level_name(self) -> String {
        format!("arena_{}", self.name())
    }

    /// The kind of match that `level` is, if it is one.
    pub fn of(level: &Level) -> Option<Self> {
        Self::named(level.built_in_name()?.strip_prefix("arena_")?)
    }
}

/// The matches and the ladder, loaded.
pub struct Arena {
    levels: [Level; 3],
    /// The rules that an entry lies over. Every match has the same names.
    pub(crate) rules: WrittenRules,
    ladder: Ladder,
}

impl Arena {
    /// Loads the built-in matches and bosses.
    pub fn new(builder: &GameBuilder) -> Result<Self, Diagnostics> {
        let [fight, points, gather] =
            MatchKind::ALL.map(|kind| builder.open_built_in(&kind.level_name()));
        let levels = [fight?, points?, gather?];
        Ok(Self {
            rules: levels[0].rule_entries(None),
            levels,
            ladder: Ladder::built_in()?,
        })
    }

    /// The bosses.
    pub fn ladder(&self) -> &Ladder {
        &self.ladder
    }

    /// A match with the standard mind on both sides.
    pub fn empty_level(&self, kind: MatchKind) -> &Level {
        &self.levels[kind as usize]
    }

    /// A match between two entries. Each becomes its team's `rules`.
    pub fn level(&self, kind: MatchKind, blue: &Entry, red: &Entry) -> Result<Level, Diagnostics> {
        let empty = self.empty_level(kind);
        let mut files = empty.files.clone();
        let values = [
            (rules_of_team(0), blue.rules_beside(red, &self.rules)),
            (rules_of_team(1), red.rules().to_owned()),
            (vec![Key::Field("name")], quoted(&red.name)),
        ];
        let text = values
            .iter()
            .try_fold(files.level.text().to_owned(), |text, (path, value)| {
                RonText(&text).with_value(path, value)
            });
        files.level = Source::new(files.level.name(), &text.unwrap_or_default());
        empty.with_files(&files)
    }

    /// The rules of a side that plays `entry`, after all their layers.
    pub fn rules_with(&self, kind: MatchKind, entry: &Entry) -> Result<WrittenRules, Diagnostics> {
        let level = self.level(kind, entry, &Entry::standard())?;
        Ok(level.rule_entries(Some(TeamId::PLAYER)))
    }

    /// Whether a match has run out of time with neither side ahead.
    pub fn is_draw(game: &Game) -> bool {
        game.tick().seconds() > DRAW_SECONDS
    }

    /// The text of blue's and of red's rules in a match, and red's name. They may have been edited
    /// since [`Arena::level`], so they are entries only after [`Arena::entry`].
    pub fn sides_of(level: &Level) -> ([Source; 2], &str) {
        let tree = level.files.level.tree();
        let rules = [0, 1].map(|team| {
            let path = rules_of_team(team);
            let node = path
                .iter()
                .try_fold(tree.root(), |node, key| key.find_in(node));
            Source::new("the entry", node.map_or("()", |node| node.text()))
        });
        (rules, &level.name)
    }

    /// `a` against `b` from both sides, in each of `kinds` by turns.
    pub fn trial(
        &self,
        kinds: &[MatchKind],
        a: &Entry,
        b: &Entry,
        first_seed: u64,
    ) -> Result<Trial, Diagnostics> {
        let matchup = |&kind: &MatchKind| {
            let levels = [
                (self.level(kind, a, b)?, true),
                (self.level(kind, b, a)?, false),
            ];
            Ok(Matchup::from_levels(
                &kind.level_name(),
                levels,
                first_seed,
                DRAW_SECONDS,
            ))
        };
        kinds
            .iter()
            .map(matchup)
            .collect::<Result<_, _>>()
            .map(Trial::new)
    }
}

fn rules_of_team(team: usize) -> Vec<Key> {
    vec![Key::Field("teams"), Key::Index(team), Key::Field("rules")]
}
