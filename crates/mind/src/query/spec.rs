//! Queries as they are written.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Curve, Quantity, Test};

/// Declares how a game writes a query: with its own fields, such as what the query is `of`, and
/// then with the language's. A query that is written inside a target has no name.
#[macro_export]
macro_rules! query_spec {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($own:tt)* }) => {
        $crate::layered! {
            $(#[$meta])*
            #[serde(default)]
            $visibility struct $name {
                $($own)*
                /// An earlier query to start from.
                like: String,
                /// What the query makes of its candidates: `Best`, `Count` or `Middle`. It is
                /// `Best` unless given.
                gives: $crate::query::Gives,
                /// The greatest distance at which something is still a candidate.
                within: f32,
                /// The tests that a candidate must all pass. This list replaces those that the
                /// query had before.
                tests: Vec<$crate::Test>,
                /// Tests to go after those that it has already.
                add_tests: Vec<$crate::Test>,
                /// Pairs of a measure and a curve, which multiply to a candidate's score. The
                /// highest score wins, and a score of 0 rules the candidate out.
                factors: Vec<(String, $crate::Curve)>,
                /// Factors to go after those that it has already.
                add_factors: Vec<(String, $crate::Curve)>,
                /// Pairs of a measure and a weight. Among equal scores, the least weighted sum
                /// wins. Unless given they are `[("it.distance", 1), ("it.current", -2)]`, so the
                /// nearest wins, but must be nearer by 2 to replace the present choice.
                costs: Vec<(String, f32)>,
                /// Costs to go after those that it has already.
                add_costs: Vec<(String, f32)>,
                /// A formula of the candidate, which other rules read as the target's `value`.
                /// `Count` and `Middle` sum it over all the candidates that pass.
                value: $crate::Quantity,
                /// The share by which the score of the present choice rises, which is 0.15 unless
                /// given.
                commitment: f32,
                /// The seconds between two looks for a better candidate. Unless given it is 0,
                /// though a game may have its costly queries look less often.
                every: f32,
                /// Whether the query stays with its choice for as long as that still passes, even
                /// if another is better. It is false unless given.
                keep: bool,
            }
            adding add_tests to tests
            adding add_factors to factors
            adding add_costs to costs
        }

        impl $name {
            /// The fields that the scorer reads.
            pub fn written(&self) -> $crate::query::WrittenQuery<'_> {
                $crate::query::WrittenQuery {
                    gives: self.gives,
                    tests: [&self.tests, &self.add_tests].map(|list| list.as_deref().unwrap_or_default()),
                    factors: [&self.factors, &self.add_factors].map(|list| list.as_deref().unwrap_or_default()),
                    costs: [
                        self.costs.as_deref().unwrap_or($crate::query::default_costs()),
                        self.add_costs.as_deref().unwrap_or_default(),
                    ],
                    value: self.value.as_ref(),
                    commitment: self.commitment,
                    keep: self.keep,
                    fields: None,
                }
            }
        }
    };
}

/// What a query makes of its candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "sentences", derive(documented::DocumentedFields))]
pub enum Gives {
    /// The target is the best candidate.
    #[default]
    Best,
    /// The target is the best candidate, and its measure `count` says how many candidates pass.
    Count,
    /// The target is the place at the middle of the candidates that pass, weighted by their scores.
    Middle,
}

/// What the scorer reads of a query. Each list is followed by what is added to it.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "`query_spec!` describes them")]
pub struct WrittenQuery<'a> {
    pub gives: Option<Gives>,
    pub tests: [&'a [Test]; 2],
    pub factors: [&'a [(String, Curve)]; 2],
    pub costs: [&'a [(String, f32)]; 2],
    pub value: Option<&'a Quantity>,
    pub commitment: Option<f32>,
    pub keep: Option<bool>,
    /// Where mistakes in the six lists are placed, if the rules have other names for them.
    pub fields: Option<[[&'static str; 2]; 3]>,
}

impl WrittenQuery<'_> {
    /// The usual names of the lists.
    pub const FIELDS: [[&'static str; 2]; 3] = [
        ["tests", "add_tests"],
        ["factors", "add_factors"],
        ["costs", "add_costs"],
    ];
}

/// The costs of a query that gives none: the nearest wins, but must be nearer by 2 to take the
/// place of the present choice.
pub fn default_costs() -> &'static [(String, f32)] {
    static COSTS: LazyLock<[(String, f32); 2]> = LazyLock::new(|| {
        [
            ("it.distance".to_owned(), 1.0),
            ("it.current".to_owned(), -2.0),
        ]
    });
    &*COSTS
}
