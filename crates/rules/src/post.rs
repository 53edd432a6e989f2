//! Queries for posts: how a squad chooses the cells to which a role sends its members.
//! `docs/squads.md` describes them.

use ironwill_mind::{Checker, Test, layered};
use serde::{Deserialize, Serialize};

use crate::scoring::{MeasureTable, TestList, WeightedSum};

/// The centre of the search for cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Around {
    #[default]
    Target,
    Enemy,
    Squad,
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PostMeasure {
    From(Around),
    FromMember,
    Angle,
    InSight,
    Sheltered,
    Exposure,
    SeenBy,
    FieldOfFire,
    Range,
}

const MEASURES: MeasureTable<PostMeasure> = &[
    ("it.from_target", PostMeasure::From(Around::Target)),
    ("it.from_enemy", PostMeasure::From(Around::Enemy)),
    ("it.from_squad", PostMeasure::From(Around::Squad)),
    ("it.from_start", PostMeasure::From(Around::Start)),
    ("it.from_member", PostMeasure::FromMember),
    ("it.angle", PostMeasure::Angle),
    ("it.in_sight", PostMeasure::InSight),
    ("it.sheltered", PostMeasure::Sheltered),
    ("it.exposure", PostMeasure::Exposure),
    ("it.seen_by", PostMeasure::SeenBy),
    ("it.field_of_fire", PostMeasure::FieldOfFire),
    ("range", PostMeasure::Range),
];

layered! {
    pub struct PostSpec {
        around: Around,
        within: u32,
        tests: Vec<Test>,
        costs: Vec<(String, f32)>,
        apart: f32,
        crowding: f32,
    }
}

#[derive(Clone, Debug)]
pub struct PostQuery {
    pub around: Around,
    /// The search radius, in steps.
    pub within: u32,
    pub tests: TestList<PostMeasure>,
    pub costs: WeightedSum<PostMeasure>,
    /// A cell costs `crowding` more for each post that is less than `apart` cells from it.
    pub apart: f32,
    pub crowding: f32,
}

impl PostSpec {
    pub(super) fn compile(&self, checker: &mut Checker) -> PostQuery {
        PostQuery {
            around: self.around.unwrap_or_default(),
            within: checker.bounded("within", self.within.unwrap_or(6), 1..=15),
            tests: TestList::compile("tests", &self.tests, MEASURES, checker),
            costs: WeightedSum::compile("costs", &self.costs, MEASURES, checker),
            apart: checker.bounded("apart", self.apart.unwrap_or(1.5), 0.0..=30.0),
            crowding: checker.bounded("crowding", self.crowding.unwrap_or(1.0), 0.0..=1e6),
        }
    }
}
