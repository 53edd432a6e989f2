//! A squad's blackboard, and the words by which its rules read it. `docs/squads.md` describes each.

use bevy_math::Vec2;
use ironwill_mind::{Beliefs, GoalId, Id, MeasureId, Names, Point, TargetId, Vocabulary};
use serde::{Deserialize, Serialize};

use super::rooms::Room;
use crate::leadership::Finished;
use crate::rules::words;
use crate::state::FAR;
use crate::{Contact, Tick};

words! {
    /// A number that a squad knows.
    pub(super) Reading {
        Members = "members",
        Health = "health",
        Odds = "odds",
        Spread = "spread",
        Grenades = "grenades",
        Engaged = "engaged",
        InCover = "in_cover",
        SinceHit = "since_hit",
        Route = "route",
        Security = "security",
        Caution = "caution",
        Enemies = "enemies",
        EnemyAge = "enemy.age",
        EnemySheltered = "enemy.sheltered",
        EnemyBombable = "enemy.bombable",
        EnemyClosing = "enemy.closing",
        EnemyStill = "enemy.still",
    }
}

words! {
    /// A place that a squad knows.
    pub(super) Mark {
        Enemy = "enemy",
        Flank = "flank",
        Cover = "cover",
        NextCover = "next_cover",
        Rear = "rear",
        Door = "door",
        Room = "room",
        Ward = "ward",
        Call = "call",
        Waypoint = "waypoint",
    }
}

/// Measures come in this order: the readings, `known` and `distance` for each mark, then `since` for each goal.
pub(crate) fn vocabulary(goals: &Names<GoalId>) -> Vocabulary {
    let readings = Reading::ALL.iter().map(|(_, word)| (*word).to_owned());
    let of_marks = Mark::ALL.iter().flat_map(|(_, word)| [format!("{word}.known"), format!("{word}.distance")]);
    let of_goals = goals.iter().map(|(_, name)| format!("since.{name}"));
    Vocabulary::new(readings.chain(of_marks).chain(of_goals), Mark::ALL.iter().map(|(_, word)| word))
}

pub(super) fn is_waypoint(target: TargetId) -> bool {
    target.index() == Mark::Waypoint as usize
}

/// What a squad knows, gathered from its members.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SquadBoard {
    pub(super) now: Tick,
    /// The middle of its members.
    pub(super) at: Vec2,
    pub(super) readings: [f32; Reading::ALL.len()],
    pub(super) marks: [Option<Vec2>; Mark::ALL.len()],
    /// The best to shoot at first.
    pub(super) contacts: Vec<Contact>,
    /// The enemy that its manoeuvres are about.
    pub(super) foe: Option<Contact>,
    pub(super) room: Option<Room>,
    pub(super) ward: Option<crate::UnitId>,
    /// When the marks that take a search were last looked for.
    pub(super) searched: Option<Tick>,
    pub(super) finished: Finished,
}

impl SquadBoard {
    pub(super) fn mark(&self, mark: Mark) -> Option<Vec2> {
        self.marks[mark as usize]
    }

    pub(super) fn route_length(&self) -> usize {
        self.readings[Reading::Route as usize] as usize
    }
}

impl Beliefs for SquadBoard {
    fn measure(&self, measure: MeasureId) -> f32 {
        let Some(index) = measure.index().checked_sub(Reading::ALL.len()) else {
            return self.readings[measure.index()];
        };
        match self.marks.get(index / 2) {
            Some(mark) if index % 2 == 0 => mark.is_some().into(),
            Some(mark) => mark.map_or(FAR, |mark| mark.distance(self.at)),
            None => {
                let goal = GoalId::from_index(index - 2 * Mark::ALL.len());
                self.finished.seconds_since(goal, self.now)
            }
        }
    }

    fn target(&self, target: TargetId) -> Option<Point> {
        self.marks[target.index()].map(Vec2::into)
    }

    fn position(&self) -> Point {
        self.at.into()
    }
}
