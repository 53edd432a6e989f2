//! The squad's verb: share out roles, and suggest a goal for each.

use ironwill_mind::{GoalId, Id, Mistake, Names};
use serde::{Deserialize, Serialize};

use crate::ids::PostId;
use crate::text::in_range;

/// Where a role sends its members. `docs/squads.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Those that the query of this name picks.
    Best(String),
    /// The same, once the rules are compiled.
    #[serde(skip_deserializing)]
    Queried(usize),
}

/// A part that some members play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Role<G> {
    /// What the mind panel calls it.
    pub name: String,
    /// What its members are to do, in the squad's banner.
    #[serde(default)]
    pub says: Option<String>,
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
    /// Whether only a member with smoke will do.
    #[serde(default)]
    pub(crate) smoker: bool,
    /// Whether its members share the enemies out among them, where others all fire at one.
    #[serde(default)]
    pub(crate) spreads_fire: bool,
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
    /// The first role has thrown its smoke.
    Smoke,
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
    /// Whether it has failed if its time is up first.
    #[serde(default)]
    pub(crate) must_end: bool,
    /// The share of the squad's health whose loss makes it fail.
    pub(crate) most_loss: Option<f32>,
}

impl<G> Default for Tactic<G> {
    fn default() -> Self {
        Self { roles: Vec::new(), until: Until::Time, seconds: None, must_end: false, most_loss: None }
    }
}

impl Tactic<String> {
    pub(super) fn compile(&self, goals: &Names<GoalId>, posts: &Names<PostId>) -> Result<Tactic<GoalId>, Mistake> {
        let role = |role: &Role<String>| {
            let Role { ref name, ref says, ref goal, boost, ref post, members, grenadier, smoker, spreads_fire } =
                *role;
            if boost <= 0.0 || members.is_some_and(|members| members <= 0.0) {
                return Err(Mistake::new("a role's boost and members must be above 0", "raise it").word(name));
            }
            let post = match post {
                Post::Best(query) => Post::Queried(posts.find(query)?.index()),
                other => other.clone(),
            };
            Ok(Role {
                name: name.clone(),
                says: says.clone(),
                goal: goals.find(goal)?,
                boost,
                post,
                members,
                grenadier,
                smoker,
                spreads_fire,
            })
        };
        let roles = self.roles.iter().map(role).collect::<Result<_, _>>()?;
        Ok(Tactic {
            roles,
            until: self.until.clone(),
            seconds: self.seconds.map(|seconds| in_range(seconds, 0.0..=1e6)).transpose()?,
            must_end: self.must_end,
            most_loss: self.most_loss.map(|share| in_range(share, 0.0..=1.0)).transpose()?,
        })
    }
}
