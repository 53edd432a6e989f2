//! The game's words and choices, as the editor asks for them.

use ironwill_arena::{Arena, Tool, Unlocked};
use ironwill_egui::{Phrase, Words};
use ironwill_level::Level;
use ironwill_mind::Description;
use ironwill_mind::editing::quoted;
use ironwill_rules::{MeasureFamily, MindKind, Rulebook, name_list};

use super::phrases::{FACTS, GROUP_FACTS, MEASURES, POSTS, TARGETS};

/// The families of measures that would swamp the list. A rule file can still use them.
const UNLISTED: [&str; 5] = ["has.", "order.", "task.", "upgrade.", "since."];
/// What is worth asking of a target that is only a place, and of any other.
const OF_PLACES: [&str; 3] = ["known", "distance", "exposure"];
const NEVER_LISTED: [&str; 7] = [
    "felt_distance",
    "value",
    "claimed",
    "count",
    "wait",
    "need",
    "walk",
];
/// The goals that go to a role's post, which come first among those that a role can have.
const ROLE_GOALS: [&str; 7] = [
    "attack",
    "suppress",
    "take_cover",
    "flank",
    "grenade",
    "lay_smoke",
    "patrol",
];

pub(super) struct GameWords<'a> {
    pub level: &'a Level,
    pub rulebook: &'a Rulebook,
    pub whose: MindKind,
    /// The names of the queries for posts.
    pub posts: &'a [String],
    /// What the player can use, if not everything.
    pub unlocked: Option<&'a Unlocked>,
}

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|entry| entry.0 == name)
        .map(|entry| entry.1)
}

fn target_noun(name: &str) -> String {
    let known = TARGETS.iter().find(|entry| entry.0 == name);
    known.map_or_else(|| name.replace('_', " "), |entry| entry.1.to_owned())
}

impl GameWords<'_> {
    /// The name and the description of each kind of unit or building that the level can have.
    fn kinds_in_play(&self) -> impl Iterator<Item = (&str, &str)> {
        let (level, rules) = (self.level, self.rulebook);
        // In a puzzle nothing is trained or built, except by a commander.
        let is_open =
            level.puzzle.is_none() || level.teams.iter().any(|team| team.commander.is_some());
        let units =
            rules.names.kinds.iter().filter(move |&(kind, _)| {
                is_open || level.units.iter().any(|unit| unit.kind == kind)
            });
        let buildings = rules.names.buildings.iter().filter(move |&(kind, _)| {
            is_open || level.buildings.iter().any(|own| own.kind == kind)
        });
        let units = units.map(|(kind, name)| (name, &*rules.kind(kind).about));
        units.chain(buildings.map(|(kind, name)| (name, &*rules.building(kind).about)))
    }

    fn has(&self, tool: Tool) -> bool {
        self.unlocked.is_none_or(|unlocked| unlocked.has(tool))
    }
}

impl Words for GameWords<'_> {
    fn measure(&self, name: &str) -> Option<Phrase> {
        let of_family = || {
            let (head, subject) = name.rsplit_once('.')?;
            Some((look_up(MEASURES, &format!("{head}.{{}}"))?, subject))
        };
        let of_target = || {
            let (target, what) = name.split_once('.').filter(|(target, _)| *target != "it")?;
            Some((look_up(MEASURES, &format!("{{}}.{what}"))?, target))
        };
        let (pattern, subject) = look_up(MEASURES, name)
            .map(|text| (text, ""))
            .or_else(of_target)
            .or_else(of_family)?;
        let noun = target_noun(subject);
        let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
            "an"
        } else {
            "a"
        };
        let text = pattern
            .replace("a {}", &format!("{article} {noun}"))
            .replace("{}", &noun);
        Some(match text.strip_suffix('?') {
            Some(clause) => Phrase::Clause(clause.to_owned()),
            None => Phrase::Noun(text),
        })
    }

    fn fact(&self, name: &str) -> Option<String> {
        let at = || {
            Some(format!(
                "it is at the {}",
                target_noun(name.strip_prefix("at_")?)
            ))
        };
        let table = if self.whose == MindKind::Unit {
            FACTS
        } else {
            GROUP_FACTS
        };
        let ordered = || {
            Some(format!(
                "a new {} is ordered",
                name.strip_suffix("_ordered")?
            ))
        };
        let affords = || {
            Some(format!(
                "it can pay for its next {}",
                name.strip_prefix("affords_")?
            ))
        };
        let words = look_up(table, name)
            .map(str::to_owned)
            .or_else(at)
            .or_else(ordered)
            .or_else(affords);
        // A name from a level can be any part of speech.
        Some(words.unwrap_or_else(|| format!("“{}” is true", name.replace('_', " "))))
    }

    fn offers_new_goals(&self) -> bool {
        self.has(if self.whose == MindKind::Unit {
            Tool::NewGoals
        } else {
            Tool::Everything
        })
    }

    fn offers_queries(&self) -> bool {
        self.has(Tool::Queries)
    }

    fn offers(&self, measure: &str) -> bool {
        if Arena::is_kept_by_the_match(measure)
            || self
                .unlocked
                .is_some_and(|unlocked| !unlocked.has_measure(measure))
        {
            return false;
        }
        let Some((target, what)) = measure.split_once('.').filter(|(head, _)| *head != "it") else {
            return true;
        };
        let is_place = TARGETS.iter().any(|entry| entry.0 == target && entry.2);
        let is_target = self
            .rulebook
            .of(self.whose)
            .vocabulary()
            .targets
            .get(target)
            .is_some();
        let is_of_enemies = ["in_range", "sheltered", "still", "clearance"].contains(&what);
        match () {
            _ if !is_target => {
                self.whose != MindKind::Unit
                    || !UNLISTED.iter().any(|family| measure.starts_with(family))
            }
            _ if is_place => OF_PLACES.contains(&what),
            _ if is_of_enemies => ["enemy", "threat"].contains(&target),
            _ => !NEVER_LISTED.contains(&what),
        }
    }

    fn offers_goal(&self, goal: &str) -> bool {
        let rules = self.rulebook.of(self.whose);
        let universal = [self.rulebook.goals.obey, self.rulebook.goals.idle];
        let is_universal = self.whose == MindKind::Unit
            && rules
                .goals()
                .get(goal)
                .is_some_and(|goal| universal.contains(&goal));
        !is_universal && self.unlocked.is_none_or(|unlocked| unlocked.has_goal(goal))
    }

    fn candidate_measures(&self) -> Vec<(String, Description)> {
        let names = &self.rulebook.names;
        let mut all = Vec::new();
        for entry in &self.rulebook.registry.minds[self.whose].features.0 {
            let subjects = match entry.family {
                MeasureFamily::Single => vec![""],
                MeasureFamily::AnyKinds => {
                    all.extend(self.kinds_in_play().map(|(name, about)| {
                        (
                            format!("it.{}", entry.pattern.replace("{}", name)),
                            Description::flag(about.to_owned()),
                        )
                    }));
                    continue;
                }
                MeasureFamily::Vars => name_list(&names.vars),
                _ => Vec::new(),
            };
            let measure = |subject| {
                (
                    format!("it.{}", entry.pattern.replace("{}", subject)),
                    entry.description.clone(),
                )
            };
            all.extend(subjects.into_iter().map(measure));
        }
        all
    }

    fn is_query(&self, target: &str) -> bool {
        let rules = self.rulebook.of(self.whose);
        rules
            .vocabulary()
            .targets
            .get(target)
            .is_some_and(|target| rules.is_query(target))
    }

    fn role_goals(&self) -> Vec<String> {
        let others = name_list(self.rulebook.mind.goals())
            .into_iter()
            .filter(|goal| !ROLE_GOALS.contains(goal));
        let all = ROLE_GOALS
            .into_iter()
            .chain(others)
            .filter(|_| self.whose == MindKind::Squad);
        all.map(str::to_owned).collect()
    }

    fn role_posts(&self) -> Vec<(String, String)> {
        let own = self
            .posts
            .iter()
            .filter(|name| !name.starts_with("standard."));
        let own = own.map(|name| {
            (
                format!("Best({})", quoted(name)),
                format!("at: {}", name.replace('_', " ")),
            )
        });
        POSTS
            .iter()
            .map(|&(post, words)| (post.to_owned(), words.to_owned()))
            .chain(own)
            .collect()
    }
}
