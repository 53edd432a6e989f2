//! Tactics, the verbs of squads: they assign roles to members, and suggest a goal for each role.

use documented::DocumentedFields;
use ironwill_mind::{Checker, GoalId, Id, MeasureId, Mistake, Names, Test, in_range, inherit};
use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::section::{each, table};
use crate::{MindKind, PostId, RuleFile, SymbolTable};

/// Where a role sends its members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, DocumentedFields)]
pub enum Post {
    /// `Target` sends the members to the step's target itself.
    #[default]
    Target,
    /// `Stay` keeps each member where it is.
    Stay,
    /// `Formation` has the members march to the target in formation.
    Formation,
    /// `Cover` sends the members to cover near the target, as the query `standard.cover` picks it.
    Cover,
    /// `Line` puts the members abreast, facing the enemy, as the query `standard.line` picks.
    Line,
    /// `FiringLine` sends the members to cells near the squad that have the enemy in range, as the
    /// query `standard.firing_line` picks them.
    FiringLine,
    /// `Flank` sends the members to cells at the target against which the enemy's cover is no use,
    /// as the query `standard.flank` picks them.
    Flank,
    /// `Door` sends the members to cells outside the door of a room, as the query `standard.door`
    /// picks them.
    Door,
    /// `Inside` sends the members into the room, to the cells that the query `standard.inside`
    /// picks.
    Inside,
    /// `Around` places the members around the target, on the cells that the query `standard.around`
    /// picks.
    Around,
    /// `Best("overlook")` sends the members to the cells that the query of that name in `posts`
    /// picks.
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
    /// What the role is called in the mind panel. Through one plan, a member keeps its role for as
    /// long as each step has one of that name, unless the step is a repeat of the last.
    pub name: String,
    /// What its members are to do, for the squad's banner, where `"go {side}"` gives "2 to go
    /// left".
    #[serde(default)]
    pub says: Option<String>,
    /// The goal that the squad suggests to the members in this role.
    pub goal: G,
    /// What the suggestion adds to that goal's score. It must be above 0, and is 1.1 unless given.
    #[serde(default = "default_boost")]
    pub boost: f32,
    /// Where its members are sent, which is the step's `Target` unless given.
    #[serde(default)]
    pub post: Post,
    /// The position of the post's query among the rules' `posts`.
    #[serde(skip)]
    pub query: Option<usize>,
    /// How many members the role takes, or if it is below 1, what share of them, rounded down but
    /// at least one. Unless it is given, the role takes all who are left.
    pub members: Option<f32>,
    /// With `true`, only a member with a grenade can take the role.
    #[serde(default)]
    pub grenadier: bool,
    /// With `true`, only a member with smoke can take the role.
    #[serde(default)]
    pub smoker: bool,
    /// With `true` its members share the enemies out, so as to pin them all. Otherwise they all
    /// fire at one.
    #[serde(default)]
    pub spreads_fire: bool,
}

fn default_boost() -> f32 {
    1.1
}

/// What ends a squad's step, before its time is up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, DocumentedFields)]
pub enum Until {
    /// `Time` lets the step go on until its `seconds` are up or its effects have come true.
    #[default]
    Time,
    /// `Arrived` ends the step when the members in the first role are at their posts.
    Arrived,
    /// `Blast` ends the step when a grenade that the first role threw has gone off.
    Blast,
    /// `Smoke` ends the step when the first role has thrown its smoke.
    Smoke,
    /// `When([Below("enemy.distance", 6)])` ends the step when all these tests of the squad's
    /// measures pass.
    When(Vec<Test>),
}

/// What a squad does to carry out an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub struct Tactic<G> {
    /// The roles to share out, in order. Members get them by the least total walk, and the wounded
    /// are spared the forward ones. With no roles, the members choose for themselves.
    #[serde(default = "Vec::new")]
    pub roles: Vec<Role<G>>,
    /// What ends the step before its time is up. Unless it is given it is `Time`, which waits for
    /// nothing else.
    #[serde(default)]
    pub until: Until,
    /// The tests of [`Until::When`], compiled.
    #[serde(skip)]
    pub ends_when: Vec<Formula<MeasureId>>,
    /// The longest that the step lasts, in seconds, with no limit unless given.
    pub seconds: Option<f32>,
    /// With `true` the step fails if its `seconds` run out. Otherwise it then counts as done.
    #[serde(default)]
    pub must_end: bool,
    /// The share of the squad's health, from 0 to 1, that the step may cost before it fails, with
    /// no limit unless given.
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
