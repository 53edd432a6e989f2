//! Tags: how rules tell orders, squads and the screen what a goal is for, whatever it is called.

use ironwill_mind::{GoalId, GoalSpec, Id, Mistake, did_you_mean};

use super::{Tuning, UnitRules};
use crate::text::Checker;

/// What a goal is for. `docs/rules.md` says what follows from each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tag {
    /// It carries out orders. Every unit has it.
    Obeys,
    /// It is what a unit does when there is nothing to do. Every unit has it.
    Rests,
    /// It fights enemies.
    Fights,
    /// It walks the unit's route.
    Patrols,
    /// It works deposits.
    Gathers,
    /// It supplies sites.
    Builds,
    /// It runs from enemies.
    Flees,
    /// It takes cover.
    Shelters,
    /// It saves the unit's life.
    Vital,
    /// It is not vital, however great its weight.
    Ordinary,
    /// While nothing stirs, it need not be weighed at every turn.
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

/// The goals that have each tag.
#[derive(Clone, Debug)]
pub(crate) struct Tagged {
    goals: [Vec<GoalId>; TAGS.len()],
    pub obey: GoalId,
    pub idle: GoalId,
}

impl Tagged {
    pub fn compile(specs: &[GoalSpec], mind: &UnitRules, tuning: &Tuning, checker: &mut Checker) -> Self {
        let mut goals: [Vec<GoalId>; TAGS.len()] = Default::default();
        for (index, spec) in specs.iter().enumerate() {
            let goal = GoalId::from_index(index);
            let mut tags: Vec<Tag> = checker.named("goals", &spec.name, |checker| {
                spec.tags.iter().flatten().filter_map(|word| checker.keep("tags", find(word))).collect()
            });
            let is_exempt = tags.contains(&Tag::Obeys) || tags.contains(&Tag::Ordinary);
            if mind.goal(goal).weight >= tuning.vital_weight && !is_exempt {
                tags.push(Tag::Vital);
            }
            for (tag, _) in TAGS.into_iter().filter(|(tag, _)| tags.contains(tag)) {
                goals[tag as usize].push(goal);
            }
        }
        let mut only_one = |tag: Tag| {
            let tagged = &goals[tag as usize];
            if tagged.len() != 1 {
                let cause = format!("{} goals have the tag {:?}", tagged.len(), TAGS[tag as usize].1);
                checker.add("goals", cause, "give it to exactly one");
            }
            tagged.first().copied().unwrap_or(GoalId::from_index(0))
        };
        let obey = only_one(Tag::Obeys);
        let idle = only_one(Tag::Rests);
        Self { goals, obey, idle }
    }

    #[inline]
    pub fn with(&self, tag: Tag) -> &[GoalId] {
        &self.goals[tag as usize]
    }
}

fn find(word: &str) -> Result<Tag, Mistake> {
    let known = TAGS.iter().find(|(_, name)| name.eq_ignore_ascii_case(word));
    let unknown = || Mistake::new(format!("unknown tag {word:?}"), did_you_mean(word, TAGS.map(|(_, name)| name)));
    known.map(|(tag, _)| *tag).ok_or_else(|| unknown().word(word))
}
