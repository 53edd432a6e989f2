//! Tags: how rules tell orders, squads and the screen what a goal is for, whatever it is called.

use documented::DocumentedFields;
use ironwill_mind::{Checker, GoalId, GoalSpec, Id, Mistake, did_you_mean};

use crate::{MindRules, Tuning};

/// What a goal is for. `docs/rules.md` describes the consequences of each tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DocumentedFields)]
#[non_exhaustive]
pub enum Tag {
    /// The goal carries out orders. Every unit has it.
    Obeys,
    /// The goal is the fallback when there is nothing to do. Every unit has it.
    Rests,
    /// The goal fights enemies.
    Fights,
    /// The goal walks the unit's route.
    Patrols,
    /// The goal gathers from deposits.
    Gathers,
    /// The goal supplies building sites.
    Builds,
    /// The goal runs from enemies.
    Flees,
    /// The goal takes cover.
    Shelters,
    /// The goal saves the unit's life.
    Vital,
    /// The goal is not vital, however great its weight.
    Ordinary,
    /// The goal need not be scored at every turn while nothing is happening.
    Patient,
}

const TAGS: [(Tag, &str); 11] = [
    (Tag::Obeys, "obeys"),
    (Tag::Rests, "rests"),
    (Tag::Fights, "fights"),
    (Tag::Patrols, "patrols"),
    (Tag::Gathers, "gathers"),
    (Tag::Builds, "builds"),
    (Tag::Flees, "flees"),
    (Tag::Shelters, "shelters"),
    (Tag::Vital, "vital"),
    (Tag::Ordinary, "ordinary"),
    (Tag::Patient, "patient"),
];

impl Tag {
    /// The name of each in rule files, with what it means.
    #[doc(hidden)]
    pub fn sentences() -> impl Iterator<Item = (&'static str, &'static str)> {
        TAGS.into_iter()
            .map(|(tag, name)| (name, Self::FIELD_DOCS[tag as usize]))
    }
}

/// The goals that have each tag.
#[derive(Clone, Debug)]
pub struct GoalTags {
    goals: [Vec<GoalId>; TAGS.len()],
    pub obey: GoalId,
    pub idle: GoalId,
}

impl GoalTags {
    pub fn compile(
        specs: &[GoalSpec],
        mind: &MindRules,
        tuning: &Tuning,
        checker: &mut Checker,
    ) -> Self {
        let mut goals: [Vec<GoalId>; TAGS.len()] = Default::default();
        for (index, spec) in specs.iter().enumerate() {
            let goal = GoalId::from_index(index);
            let mut tags: Vec<Tag> = checker.named("goals", &spec.name, |checker| {
                spec.tags
                    .iter()
                    .flatten()
                    .filter_map(|word| checker.keep("tags", find(word)))
                    .collect()
            });
            let is_exempt = tags.contains(&Tag::Obeys) || tags.contains(&Tag::Ordinary);
            if mind.goal(goal).weight >= tuning.vital_weight && !is_exempt {
                tags.push(Tag::Vital);
            }
            for (tag, _) in TAGS.into_iter().filter(|(tag, _)| tags.contains(tag)) {
                goals[tag as usize].push(goal);
            }
        }
        let obey = only_goal(Tag::Obeys, &goals[Tag::Obeys as usize], checker);
        let idle = only_goal(Tag::Rests, &goals[Tag::Rests as usize], checker);
        Self { goals, obey, idle }
    }

    #[inline]
    pub fn with(&self, tag: Tag) -> &[GoalId] {
        &self.goals[tag as usize]
    }
}

/// The one goal that has `tag`. It is a mistake for `tagged` to have any other length.
fn only_goal(tag: Tag, tagged: &[GoalId], checker: &mut Checker) -> GoalId {
    if tagged.len() != 1 {
        let cause = format!(
            "{} goals have the tag {:?}",
            tagged.len(),
            TAGS[tag as usize].1
        );
        checker.add("goals", cause, "give it to exactly one");
    }
    tagged.first().copied().unwrap_or(GoalId::from_index(0))
}

fn find(word: &str) -> Result<Tag, Mistake> {
    let known = TAGS
        .iter()
        .find(|(_, name)| name.eq_ignore_ascii_case(word));
    let unknown = || {
        Mistake::new(
            format!("unknown tag {word:?}"),
            did_you_mean(word, TAGS.map(|(_, name)| name)),
        )
    };
    known
        .map(|(tag, _)| *tag)
        .ok_or_else(|| unknown().word(word))
}
