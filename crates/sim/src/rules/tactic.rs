//! The squad's verb: share out roles, and suggest a goal for each.

use ironwill_mind::{GoalId, Mistake, Names};
use serde::{Deserialize, Serialize};

use crate::text::in_range;

/// Where a role sends its members. `docs/squads.md` describes each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Post {
    #[default]
    Target,
    Stay,
    Formation,
    Cover,
    Line,
    FiringLine,
    Flank,
    Door,
    Inside,
    Around,
}

/// A part that some members play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Role<G> {
    /// What the mind panel calls it.
    pub name: String,
    /// The goal that is suggested to its members.
    pub goal: G,
    /// What the suggestion adds to that goal's score.
    #[serde(default = "usual_boost")]
    pub(crate) boost: f32,
    /// Where its members are sent.
    #[serde(default)]
    pub(crate) post: Post,
    /// How many members it takes: a number, or a share if below 1. Without this it takes all who are left.
    pub(crate) members: Option<f32>,
    /// Whether only a member with a grenade will do.
    #[serde(default)]
    pub(crate) grenadier: bool,
}

fn usual_boost() -> f32 {
    1.1
}

/// What ends a squad's step, before its time is up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Until {
    /// Only time, or the step's effects coming about.
    #[default]
    Time,
    /// The members in the first role are at their posts.
    Arrived,
    /// The first role's grenade has gone off.
    Blast,
}

/// What a squad does to carry out an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tactic<G> {
    /// The parts to share out, in order. With none, members are left to themselves.
    #[serde(default = "Vec::new")]
    pub roles: Vec<Role<G>>,
    /// What ends the step.
    #[serde(default)]
    pub(crate) until: Until,
    /// The longest that it lasts.
    pub(crate) seconds: Option<f32>,
}

impl<G> Default for Tactic<G> {
    fn default() -> Self {
        Self { roles: Vec::new(), until: Until::Time, seconds: None }
    }
}

impl Tactic<String> {
    pub(super) fn compile(&self, goals: &Names<GoalId>) -> Result<Tactic<GoalId>, Mistake> {
        let role = |role: &Role<String>| {
            let Role { ref name, ref goal, boost, post, members, grenadier } = *role;
            if boost <= 0.0 || members.is_some_and(|members| members <= 0.0) {
                return Err(Mistake::new("a role's boost and members must be above 0", "raise it").word(name));
            }
            Ok(Role { name: name.clone(), goal: goals.find(goal)?, boost, post, members, grenadier })
        };
        let roles = self.roles.iter().map(role).collect::<Result<_, _>>()?;
        Ok(Tactic {
            roles,
            until: self.until.clone(),
            seconds: self.seconds.map(|seconds| in_range(seconds, 0.0..=1e6)).transpose()?,
        })
    }
}
