//! The ladder: the bosses, and how much of the rule language a player has against each.

use ironwill_level::Level;
use ironwill_mind::editing::{Difference, EntryId, WrittenRules};
use ironwill_syntax::Tree;
use ironwill_text::{Diagnostics, Source};
use serde::Deserialize;

use crate::{Entry, MatchKind};

/// The lists whose items count toward the size of a mind.
const ITEM_LISTS: [&str; 3] = ["factors", "tests", "roles"];

/// The bosses, in the order in which they are met.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ladder {
    /// The name of each league. They share the bosses equally.
    pub leagues: Vec<String>,
    /// The bosses.
    pub bosses: Vec<Boss>,
    /// The mind that a player starts with.
    #[serde(skip, default = "Entry::standard")]
    pub starter: Entry,
}

/// An entry with one habit.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Boss {
    /// The stem of its file.
    pub name: String,
    /// What the player is told of it, which does not give the answer away.
    pub about: String,
    /// What a player who keeps losing can ask for: first the idea, and then how to carry it out.
    pub hints: Vec<String>,
    /// The match that it is met in.
    pub kind: MatchKind,
    /// What a player gains on reaching it.
    pub unlocks: Unlocked,
    /// The size of mind that earns a medal.
    pub small: usize,
    /// The mean time of a win that earns a medal.
    pub quick: f32,
    /// Its mind.
    #[serde(skip, default = "Entry::standard")]
    pub entry: Entry,
}

/// A part of the rule language.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Tool {
    /// Goals of the player's own.
    NewGoals,
    /// Tests and costs of queries.
    Queries,
    /// Every ready-made goal, and every measure.
    AllWords,
    /// The squad's ready-made tactics.
    Squads,
    /// Tactics, actions, facts and variables of the player's own.
    Everything,
}

impl Tool {
    /// What it is, in a few words.
    pub fn words(self) -> &'static str {
        match self {
            Self::NewGoals => "goals of your own",
            Self::Queries => "queries",
            Self::AllWords => "every goal and measure",
            Self::Squads => "the squad's tactics",
            Self::Everything => "tactics, actions and variables of your own",
        }
    }
}

/// What a player can use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Unlocked {
    /// Ready-made goals for units.
    pub goals: Vec<String>,
    /// Measures for factors, tests and costs.
    pub measures: Vec<String>,
    /// Parts of the language.
    pub tools: Vec<Tool>,
    /// The greatest [size](Ladder::size) of a mind.
    pub budget: usize,
}

impl Ladder {
    pub(crate) fn built_in() -> Result<Self, Diagnostics> {
        let text = |name: &str| Level::asset(&format!("arena/{name}"));
        let mut ladder: Self = Source::new("assets/arena/ladder.ron", text("ladder")).parse()?;
        ladder.starter = Entry::trusted("starter", text("starter"));
        for boss in &mut ladder.bosses {
            boss.entry = Entry::trusted(&boss.name, text(&format!("bosses/{}", boss.name)));
        }
        Ok(ladder)
    }

    /// A boss, the `starter` or the `standard` mind, by its name.
    pub fn built_in_entry(&self, name: &str) -> Option<Entry> {
        let bosses = self.bosses.iter().map(|boss| boss.entry.clone());
        let mut all = bosses.chain([self.starter.clone(), Entry::standard()]);
        all.find(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// The position of the boss that has just these rules, if it is met in this kind of match.
    pub fn position(&self, kind: MatchKind, entry: &Entry) -> Option<usize> {
        let rules = entry.compact();
        self.bosses
            .iter()
            .position(|boss| boss.kind == kind && boss.entry.compact() == rules)
    }

    /// What a player has who has beaten the first so many bosses.
    pub fn unlocked(&self, beaten: usize) -> Unlocked {
        let mut all = Unlocked::default();
        for Boss { unlocks, .. } in self.bosses.iter().take(beaten + 1) {
            all.goals.extend_from_slice(&unlocks.goals);
            all.measures.extend_from_slice(&unlocks.measures);
            all.tools.extend_from_slice(&unlocks.tools);
            all.budget = all.budget.max(unlocks.budget);
        }
        all
    }

    /// The size of a mind: its changes from the starting mind, and the factors, tests and roles of
    /// whatever it adds. Both are a team's rules after all their layers.
    pub fn size(mind: &WrittenRules, starter: &WrittenRules) -> usize {
        let size = |difference: &Difference| match difference {
            Difference::Added(entry) => {
                1 + ITEM_LISTS
                    .iter()
                    .map(|list| mind.items(entry, list).len())
                    .sum::<usize>()
            }
            _ => 1,
        };
        mind.differences_from(starter).iter().map(size).sum()
    }
}

impl Unlocked {
    /// Whether the player has this part of the language.
    pub fn has(&self, tool: Tool) -> bool {
        self.tools.contains(&tool)
    }

    /// Whether the player can give units this ready-made goal.
    pub fn has_goal(&self, goal: &str) -> bool {
        self.has(Tool::AllWords) || self.goals.iter().any(|own| own == goal)
    }

    /// Whether the player can use this measure.
    pub fn has_measure(&self, measure: &str) -> bool {
        self.has(Tool::AllWords) || self.measures.iter().any(|own| own == measure)
    }

    /// Why `mind` cannot be used yet, if it cannot. The arguments are those of [`Ladder::size`].
    pub fn refusal(&self, mind: &WrittenRules, starter: &WrittenRules) -> Option<String> {
        let differences = mind.differences_from(starter);
        if let Some(locked) = differences
            .iter()
            .find_map(|difference| self.locked_in(difference, mind))
        {
            return Some(format!(
                "You have not unlocked {} yet.",
                locked.replace('_', " ")
            ));
        }
        let size = Ladder::size(mind, starter);
        (size > self.budget).then(|| {
            format!(
                "Its size is {size}, and you have room for {}. Undo something under Changes.",
                self.budget
            )
        })
    }

    fn locked_in(&self, difference: &Difference, mind: &WrittenRules) -> Option<String> {
        let lacks = |tool: Tool| (!self.has(tool)).then(|| tool.words().to_owned());
        let measure_of = |item: &String| Tree::parse(item).root().children().next()?.string();
        let locked_measure = |item: &String| {
            let measure = measure_of(item).unwrap_or_else(|| item.clone());
            (!self.has_measure(&measure)).then(|| format!("the measure {measure}"))
        };
        match difference {
            Difference::Given {
                set,
                name,
                on: true,
                ..
            } if set == "goals" => (!self.has_goal(name)).then(|| format!("the goal {name}")),
            Difference::Added(entry) => {
                let is_a_goal = entry.list == "goals" && entry.section.is_none();
                lacks(if is_a_goal {
                    Tool::NewGoals
                } else {
                    Tool::Everything
                })
                .or_else(|| mind.items(entry, "factors").iter().find_map(locked_measure))
            }
            Difference::Field(entry, field) => lacks(tool_for(entry, field)?),
            Difference::Item {
                entry,
                list,
                old,
                new,
            } => {
                let added = new.as_ref().filter(|_| old.is_none() && list != "wants");
                tool_for(entry, list)
                    .and_then(lacks)
                    .or_else(|| locked_measure(added?))
            }
            _ => None,
        }
    }
}

/// What it takes to change `field` of an entry that the starting mind has.
fn tool_for(entry: &EntryId, field: &str) -> Option<Tool> {
    match (entry.section.as_deref(), &*entry.list, field) {
        (None, "goals", "weight" | "factors" | "kind") => None,
        (None, "goals", _) => Some(Tool::NewGoals),
        (None, "targets" | "queries", _) => Some(Tool::Queries),
        (Some(_), "goals" | "targets", _) => Some(Tool::Squads),
        _ => Some(Tool::Everything),
    }
}
