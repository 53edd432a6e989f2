//! Tactics, the verbs of squads: they assign roles to members, and suggest a goal for each role.

use documented::DocumentedFields;
use ironwill_mind::{Checker, GoalId, Id, MeasureId, Mistake, Names, Test, in_range, inherit};
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::section::{each, table};
use crate::{MindKind, PostId, RuleFile, SymbolTable};

/// Where a role sends its members. `docs/squads.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, DocumentedFields)]
pub enum Post {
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
    /// The cells that the named query picks.
    Best(String),
}

impl Post {
    /// The entry of `posts` that picks its cells, if it has cells of its own.
    pub fn query(&self) -> Option<&str> {
        Some(match self {
            Self::Target | Self::Stay | Self::Formation => return None,
            Self::Cover => "standard.cover",
            Self::Line => "standard.line",
            Self::FiringLine => "standard.firing_line",
            Self::Flank => "standard.flank",
            Self::Door => "standard.door",
            Self::Inside => "standard.inside",
            Self::Around => "standard.around",
            Self::Best(query) => query,
        })
    }
}

/// A role that some members of a squad take in a tactic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub struct Role<G> {
    /// The name that the mind panel shows.
    pub name: String,
    /// What the squad's banner says that its members are doing.
    #[serde(default)]
    pub says: Option<String>,
    /// The goal that is suggested to its members.
    pub goal: G,
    /// What the suggestion adds to that goal's score.
    #[serde(default = "default_boost")]
    pub boost: f32,
    /// Where its members are sent.
    #[serde(default)]
    pub post: Post,
    /// The position of the post's query among the rules' `posts`.
    #[serde(skip)]
    pub query: Option<usize>,
    /// How many members the role takes: a count, or a fraction if below 1. By default it takes all
    /// who are left.
    pub members: Option<f32>,
    /// Whether the role requires a member with a grenade.
    #[serde(default)]
    pub grenadier: bool,
    /// Whether the role requires a member with smoke.
    #[serde(default)]
    pub smoker: bool,
    /// Whether the members spread their fire over the enemies, instead of all firing at one.
    #[serde(default)]
    pub spreads_fire: bool,
}

fn default_boost() -> f32 {
    1.1
}

/// What ends a squad's step, before its time is up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, DocumentedFields)]
pub enum Until {
    /// Only the time limit, or the step's effects becoming true.
    #[default]
    Time,
    /// The members in the first role are at their posts.
    Arrived,
    /// The first role's grenade has gone off.
    Blast,
    /// The first role has thrown its smoke.
    Smoke,
    /// All these tests of the squad's measures pass.
    When(Vec<Test>),
}

/// What a squad does to carry out an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub struct Tactic<G> {
    /// The roles to assign, in order. With none, members choose for themselves.
    #[serde(default = "Vec::new")]
    pub roles: Vec<Role<G>>,
    /// What ends the step.
    #[serde(default)]
    pub until: Until,
    /// The tests of [`Until::When`], compiled.
    #[serde(skip)]
    pub ends_when: Vec<Formula<MeasureId>>,
    /// The time limit of the step.
    pub seconds: Option<f32>,
    /// Whether the step fails if its time runs out before it ends.
    #[serde(default)]
    pub must_end: bool,
    /// The step fails once the squad loses this fraction of its health.
    pub most_loss: Option<f32>,
}

impl<G> Default for Tactic<G> {
    fn default() -> Self {
        Self {
            roles: Vec::new(),
            until: Until::Time,
            ends_when: Vec::new(),
            seconds: None,
            must_end: false,
            most_loss: None,
        }
    }
}

impl Role<String> {
    fn compile(
        &self,
        goals: &Names<GoalId>,
        posts: &Names<PostId>,
    ) -> Result<Role<GoalId>, Mistake> {
        let Role {
            ref name,
            ref says,
            ref goal,
            boost,
            ref post,
            members,
            grenadier,
            smoker,
            spreads_fire,
            query: _,
        } = *self;
        if boost <= 0.0 || members.is_some_and(|members| members <= 0.0) {
            return Err(
                Mistake::new("a role's boost and members must be above 0", "raise it").word(name),
            );
        }
        let query = post.query().map(|name| posts.find(name)).transpose()?;
        Ok(Role {
            query: query.map(Id::index),
            name: name.clone(),
            says: says.clone(),
            goal: goals.find(goal)?,
            boost,
            post: post.clone(),
            members,
            grenadier,
            smoker,
            spreads_fire,
        })
    }
}

/// The tactic of each of the squads' actions.
pub(super) fn compile_tactics(
    file: &RuleFile,
    symbols: &SymbolTable,
    checker: &mut Checker,
) -> Vec<Tactic<GoalId>> {
    let posts = table("post", &file.posts);
    let actions = inherit(
        "actions",
        &file.squads.actions,
        |own| (&mut own.name, &mut own.like),
        drop,
    );
    checker.within(MindKind::Squad.key(), |checker| {
        each("actions", &actions, checker, |action, checker| {
            let tactic = action
                .verb
                .as_ref()
                .map(|tactic| tactic.compile(symbols, &posts));
            tactic
                .and_then(|tactic| checker.keep("verb", tactic))
                .unwrap_or_default()
        })
    })
}

impl Tactic<String> {
    fn compile(
        &self,
        symbols: &SymbolTable,
        posts: &Names<PostId>,
    ) -> Result<Tactic<GoalId>, Mistake> {
        let roles = self
            .roles
            .iter()
            .map(|role| role.compile(symbols.unit_goals, posts))
            .collect::<Result<_, _>>()?;
        let tests = if let Until::When(tests) = &self.until {
            &tests[..]
        } else {
            &[]
        };
        Ok(Tactic {
            ends_when: tests
                .iter()
                .map(|test| symbols.test(test))
                .collect::<Result<_, _>>()?,
            roles,
            until: self.until.clone(),
            seconds: self
                .seconds
                .map(|seconds| in_range(seconds, 0.0..=1e6))
                .transpose()?,
            must_end: self.must_end,
            most_loss: self
                .most_loss
                .map(|share| in_range(share, 0.0..=1.0))
                .transpose()?,
        })
    }
}
