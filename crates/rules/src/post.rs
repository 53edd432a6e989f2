//! Queries for posts: how a squad chooses the cells to which a role sends its members.

use documented::DocumentedFields;
use ironwill_mind::query::WrittenQuery;
use ironwill_mind::{Checker, Curve, Test, inherit, layered};
use ironwill_text::Call;
use serde::{Deserialize, Serialize};

use crate::section::each;
use crate::{Query, SymbolTable};

/// The centre of the search for cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, DocumentedFields)]
pub enum Around {
    /// `Target` searches around the target of the squad's step.
    #[default]
    Target,
    /// `Enemy` searches around the squad's enemy.
    Enemy,
    /// `Squad` searches around the middle of the squad.
    Squad,
    /// `Start` searches around the place where the squad took up its goal.
    Start,
    /// `Door` searches around the way into the room that the squad would clear.
    Door,
    /// `Room` searches around the middle of the room that the squad would clear.
    Room,
}

/// Which cells can be posts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PostCells {
    #[default]
    Cells,
    Cover,
}

layered! {
    pub struct PostSpec {
        /// An earlier query for posts to start from.
        like: String,
        /// Which cells can be posts, and any open `Cells` unless given. With `Cover`, only spots of
        /// cover count, `within` is measured in a straight line, and the query `standard.open`
        /// makes up any shortfall.
        of: PostCells,
        /// The place from which it searches, which is the step's `Target` unless given.
        around: Around,
        /// How far on foot from that place a post may be, from 1 to 15 steps, and 6 unless given.
        within: f32,
        /// How many of the nearest cells it looks at, from 1 to 1000, which counts only if `within`
        /// is not given.
        nearest: u32,
        /// The tests that a cell must pass to be a post.
        tests: Vec<Test>,
        /// Tests to go after those that it has already.
        add_tests: Vec<Test>,
        /// Measures, each with a curve, whose product is a cell's score, where the highest wins and
        /// 0 rules the cell out.
        factors: Vec<(String, Curve)>,
        /// Factors to go after those that it has already.
        add_factors: Vec<(String, Curve)>,
        /// Formulas, each with a weight, whose least sum wins among cells of equal score.
        costs: Vec<(String, f32)>,
        /// Costs to go after those that it has already.
        add_costs: Vec<(String, f32)>,
        /// The distance within which two posts crowd each other, from 0 to 30 cells, and 1.5 unless
        /// given.
        apart: f32,
        /// How much more a cell costs for each post that is less than `apart` from it, from 0 to
        /// 1,000,000, and 1 unless given.
        crowding: f32,
        /// Whether the posts of earlier roles crowd a cell too, which they do unless given.
        avoids_other_roles: bool,
    }
    adding add_tests to tests
    adding add_factors to factors
    adding add_costs to costs
}

#[derive(Clone, Debug)]
pub struct PostQuery {
    pub name: String,
    pub query: Query,
    pub of: PostCells,
    pub around: Around,
    pub within: f32,
    pub nearest: Option<u32>,
    pub apart: f32,
    pub crowding: f32,
    pub avoids_other_roles: bool,
}

/// A query with a mistake is left out, since rules with a mistake are never played.
pub(super) fn compile_posts(
    specs: &[PostSpec],
    symbols: &SymbolTable,
    checker: &mut Checker,
) -> Vec<PostQuery> {
    let specs = inherit(
        "posts",
        specs,
        |post| (&mut post.name, &mut post.like),
        |mistake| checker.report(mistake),
    );
    let posts = each("posts", &specs, checker, |post, checker| {
        post.compile(symbols, checker)
    });
    posts.into_iter().flatten().collect()
}

impl PostSpec {
    fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> Option<PostQuery> {
        fn lists<T>(lists: [&Option<Vec<T>>; 2]) -> [&[T]; 2] {
            lists.map(|list| list.as_deref().unwrap_or_default())
        }
        let written = WrittenQuery {
            tests: lists([&self.tests, &self.add_tests]),
            factors: lists([&self.factors, &self.add_factors]),
            costs: lists([&self.costs, &self.add_costs]),
            commitment: Some(0.0),
            ..WrittenQuery::default()
        };
        Some(PostQuery {
            name: self.name.clone(),
            of: self.of.unwrap_or_default(),
            around: self.around.unwrap_or_default(),
            within: checker.bounded("within", self.within.unwrap_or(6.0), 1.0..=15.0),
            nearest: self
                .nearest
                .filter(|_| self.within.is_none())
                .map(|count| checker.bounded("nearest", count, 1..=1000)),
            apart: checker.bounded("apart", self.apart.unwrap_or(1.5), 0.0..=30.0),
            crowding: checker.bounded("crowding", self.crowding.unwrap_or(1.0), 0.0..=1e6),
            avoids_other_roles: self.avoids_other_roles.unwrap_or(true),
            query: symbols.query(&Call::bare_word("Cells"), written, checker)?,
        })
    }
}
