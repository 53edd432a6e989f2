//! A commander's blackboard, and the words by which its rules read it. `docs/commanders.md` describes each.

use bevy_math::Vec2;
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Names, Point, TargetId, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::leadership::Finished;
use crate::rules::{Sort, words};
use crate::{Cell, KindId, ResourceId, Tables, Tick, UnitId};

words! {
    /// A number that a commander knows.
    pub(crate) Reading {
        Time = "time",
        Security = "security",
        Caution = "caution",
        Army = "army",
        EnemyArmy = "enemy_army",
        Odds = "odds",
        FieldOdds = "field_odds",
        Intruders = "intruders",
        Gathered = "gathered",
        Recruits = "recruits",
        Scouting = "scouting",
        Room = "room",
        Sites = "sites",
        Queue = "queue",
        Lode = "lode",
    }
}

words! {
    /// A place that a commander knows.
    pub(crate) Mark {
        Home = "home",
        Lot = "lot",
        Front = "front",
        Intruder = "intruder",
        EnemyBase = "enemy_base",
        Unexplored = "unexplored",
        Expansion = "expansion",
    }
}

/// What one of a commander's measures is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Intel {
    Reading(Reading),
    Known(Mark),
    Distance(Mark),
    FromPost(Mark),
    Own(Sort),
    Share(KindId),
    Enemy(KindId),
    Afford(KindId),
    Stock(ResourceId),
    Want(ResourceId),
    Since(GoalId),
}

impl Intel {
    pub fn vocabulary(names: &Tables, goals: &Names<GoalId>) -> (Vocabulary, Vec<Self>) {
        let mut all: Vec<_> =
            Reading::ALL.iter().map(|&(reading, word)| (word.to_owned(), Self::Reading(reading))).collect();
        for &(mark, name) in Mark::ALL {
            let measures =
                [("known", Self::Known(mark)), ("distance", Self::Distance(mark)), ("from_post", Self::FromPost(mark))];
            all.extend(measures.map(|(word, intel)| (format!("{name}.{word}"), intel)));
        }
        let mut add = |word: &str, name: &str, intel| all.push((format!("{word}.{name}"), intel));
        for (kind, name) in names.kinds.iter() {
            add("own", name, Self::Own(Sort::Unit(kind)));
            add("share", name, Self::Share(kind));
            add("enemy", name, Self::Enemy(kind));
            add("afford", name, Self::Afford(kind));
        }
        names.buildings.iter().for_each(|(kind, name)| add("own", name, Self::Own(Sort::Building(kind))));
        for (resource, name) in names.resources.iter() {
            add("stock", name, Self::Stock(resource));
            add("want", name, Self::Want(resource));
        }
        goals.iter().for_each(|(goal, name)| add("since", name, Self::Since(goal)));
        // A kind and a building can share a name; the first keeps it.
        let mut taken = std::collections::BTreeSet::new();
        all.retain(|(name, _)| taken.insert(name.to_lowercase()));
        let (measures, intel): (Vec<_>, _) = all.into_iter().unzip();
        (Vocabulary::new(measures, Mark::ALL.iter().map(|(_, word)| word)), intel)
    }
}

/// What a commander remembers, whatever its rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Campaign {
    /// Where it has told its army to stand.
    pub post: Option<Cell>,
    /// The unit that it has sent to look about, until that is done.
    pub scout: Option<UnitId>,
    /// The enemy fighters that its team has seen, and when.
    pub sighted: Vec<(UnitId, Tick)>,
}

/// What a commander knows, gathered from its team.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CommanderBoard {
    /// The middle of its army.
    pub(super) at: Vec2,
    pub(super) values: Vec<f32>,
    pub(super) marks: [Option<Vec2>; Mark::ALL.len()],
    pub(super) campaign: Campaign,
    pub(super) finished: Finished,
}

impl CommanderBoard {
    /// Where it has told its army to stand.
    pub fn post(&self) -> Option<Cell> {
        self.campaign.post
    }

    pub(super) fn mark(&self, mark: Mark) -> Option<Vec2> {
        self.marks[mark as usize]
    }
}

impl Beliefs for CommanderBoard {
    fn measure(&self, measure: MeasureId) -> f32 {
        self.values.get(measure.index()).copied().unwrap_or(0.0)
    }

    fn target(&self, target: TargetId) -> Option<Point> {
        self.marks[target.index()].map(Vec2::into)
    }

    fn position(&self) -> Point {
        self.at.into()
    }
}
