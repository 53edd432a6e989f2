//! Rules written in Rust. Each method sets, or adds to, the field that RON has of the same name.

use crate::{
    ActionSpec, ClaimSpec, Condition, Curve, Definition, Effect, FactSpec, Find, GoalKind,
    GoalSpec, QuerySpec, RulesSpec, TargetName, TargetSpec, Test,
};

impl<V> RulesSpec<V> {
    /// Adds a fact.
    ///
    /// ```
    /// use ironwill_mind::{ActionSpec, Condition, Curve, Effect, FactSpec, GoalSpec, Rules, RulesSpec, Test, Vocabulary};
    ///
    /// #[derive(Clone)]
    /// enum Verb { Cook, Eat }
    ///
    /// let spec = RulesSpec::default()
    ///     .fact(FactSpec::when("has_meal", [Test::above("meals", 0.0)]))
    ///     .fact(FactSpec::new("fed"))
    ///     .goal(GoalSpec::new("eat").want(Condition::is("fed")).factor("hunger", Curve::Linear(0.0, 1.0)))
    ///     .action(ActionSpec::new("cook", Verb::Cook).cost(3).effect(Effect::set("has_meal")))
    ///     .action(ActionSpec::new("eat", Verb::Eat).need(Condition::is("has_meal")).effect(Effect::set("fed")));
    /// let rules = Rules::new(&spec, Vocabulary::of_measures(["hunger", "meals"]))?;
    /// assert!(rules.warnings().is_empty());
    /// # Ok::<(), ironwill_mind::Mistakes>(())
    /// ```
    pub fn fact(mut self, fact: FactSpec) -> Self {
        self.facts.push(fact);
        self
    }

    /// Adds a goal.
    pub fn goal(mut self, goal: GoalSpec) -> Self {
        self.goals.push(goal);
        self
    }

    /// Adds an action.
    pub fn action(mut self, action: ActionSpec<V>) -> Self {
        self.actions.push(action);
        self
    }

    /// Adds a target that `query` finds.
    pub fn target(mut self, name: impl Into<String>, query: QuerySpec) -> Self {
        self.targets.push(TargetSpec {
            name: name.into(),
            find: Some(Find(query)),
            ..TargetSpec::default()
        });
        self
    }
}

impl QuerySpec {
    /// A query that gives the nearest of the candidates for the game's `target`.
    pub fn of(target: impl Into<String>) -> Self {
        Self {
            of: Some(TargetName(target.into())),
            ..Self::default()
        }
    }

    /// Adds what a candidate must pass.
    pub fn test(mut self, test: Test) -> Self {
        self.tests.get_or_insert_default().push(test);
        self
    }

    /// Multiplies a candidate's score by a measure passed through a curve.
    pub fn factor(mut self, measure: impl Into<String>, curve: Curve) -> Self {
        self.factors
            .get_or_insert_default()
            .push((measure.into(), curve));
        self
    }

    /// Adds `weight` times a measure to a candidate's cost. The first replaces the usual costs.
    pub fn cost(mut self, measure: impl Into<String>, weight: f32) -> Self {
        self.costs
            .get_or_insert_default()
            .push((measure.into(), weight));
        self
    }
}

impl FactSpec {
    /// A fact that exists only in plans.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            is: None,
        }
    }

    /// A fact that is read from beliefs.
    pub fn sensed(name: impl Into<String>, definition: Definition) -> Self {
        Self {
            name: name.into(),
            is: Some(definition),
        }
    }

    /// A flag that is true when all of `tests` pass.
    pub fn when(name: impl Into<String>, tests: impl IntoIterator<Item = Test>) -> Self {
        Self::sensed(name, Definition::When(tests.into_iter().collect()))
    }
}

impl GoalSpec {
    /// A goal to achieve, with a weight of 1, that wants nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds a condition to the state that the goal's plans reach.
    pub fn want(mut self, condition: Condition) -> Self {
        self.wants.get_or_insert_default().push(condition);
        self
    }

    /// Adds an action to the sequence that is the goal's plan.
    pub fn step(mut self, action: impl Into<String>) -> Self {
        self.plan.get_or_insert_default().push(action.into());
        self
    }

    /// Multiplies the goal's score by a measure passed through a curve.
    pub fn factor(mut self, measure: impl Into<String>, curve: Curve) -> Self {
        self.factors
            .get_or_insert_default()
            .push((measure.into(), curve));
        self
    }

    /// Starts from an earlier goal. [`GoalSpec::factor`] then replaces its factors, and
    /// `add_factor` adds to them.
    pub fn like(mut self, goal: impl Into<String>) -> Self {
        self.like = Some(goal.into());
        self
    }

    /// Adds a factor to those that it has from an earlier layer, or from the goal that it is like.
    pub fn add_factor(mut self, measure: impl Into<String>, curve: Curve) -> Self {
        self.add_factors
            .get_or_insert_default()
            .push((measure.into(), curve));
        self
    }

    /// Scores the goal for each candidate for `target`.
    pub fn for_each(mut self, target: impl Into<String>) -> Self {
        self.for_each = Some(target.into());
        self
    }

    /// Sets the share by which its plans may cost more than the cheapest.
    pub fn near_enough(mut self, share: f32) -> Self {
        self.near_enough = Some(share);
        self
    }

    /// Makes another goal score nothing while this one is wanted.
    pub fn inhibit(mut self, goal: impl Into<String>) -> Self {
        self.inhibits.get_or_insert_default().push(goal.into());
        self
    }

    /// Sets when the goal is wanted, and when it lets go.
    pub fn kind(mut self, kind: GoalKind) -> Self {
        self.kind = Some(kind);
        self
    }

    /// Sets the goal's score when every factor is 1.
    pub fn weight(mut self, weight: f32) -> Self {
        self.weight = Some(weight);
        self
    }

    /// Sets the share by which its score rises while it is the current goal.
    pub fn commitment(mut self, share: f32) -> Self {
        self.commitment = Some(share);
        self
    }

    /// Sets for how long the goal's score does not fall after the goal is taken up.
    pub fn holds_for(mut self, seconds: f32) -> Self {
        self.holds_for = Some(seconds);
        self
    }

    /// Sets for how long the goal is first set aside when it fails.
    pub fn retry_after(mut self, seconds: f32) -> Self {
        self.retry_after = Some(seconds);
        self
    }

    /// Sets a short description, for the debugger.
    pub fn about(mut self, words: impl Into<String>) -> Self {
        self.about = Some(words.into());
        self
    }

    /// Names the goal that this one serves.
    pub fn part_of(mut self, goal: impl Into<String>) -> Self {
        self.part_of = Some(goal.into());
        self
    }

    /// Adds a word by which the game knows what the goal is for.
    pub fn tag(mut self, word: impl Into<String>) -> Self {
        self.tags.get_or_insert_default().push(word.into());
        self
    }
}

impl<V> ActionSpec<V> {
    /// An action that costs 1, and that the game carries out with `verb`.
    pub fn new(name: impl Into<String>, verb: V) -> Self {
        Self {
            name: name.into(),
            verb: Some(verb),
            ..Self::default()
        }
    }

    /// Starts from an earlier action.
    pub fn like(mut self, action: impl Into<String>) -> Self {
        self.like = Some(action.into());
        self
    }

    /// Makes the action's step go on until the game ends it, even when all its effects are sensed
    /// to hold.
    pub fn runs_to_end(mut self) -> Self {
        self.runs_to_end = Some(true);
        self
    }

    /// Adds a precondition, which a plan can bring about.
    pub fn need(mut self, condition: Condition) -> Self {
        self.needs.get_or_insert_default().push(condition);
        self
    }

    /// Adds an effect.
    pub fn effect(mut self, effect: Effect) -> Self {
        self.effects.get_or_insert_default().push(effect);
        self
    }

    /// Adds what must be believed now for the action to be considered.
    pub fn check(mut self, test: Test) -> Self {
        self.checks.get_or_insert_default().push(test);
        self
    }

    /// Adds something that a plan with this action reserves.
    pub fn claim(mut self, claim: ClaimSpec) -> Self {
        self.claims.get_or_insert_default().push(claim);
        self
    }

    /// Sets the action's cost.
    pub fn cost(mut self, cost: u32) -> Self {
        self.cost = Some(cost);
        self
    }

    /// Adds `cost` times a measure passed through a curve.
    pub fn extra_cost(mut self, measure: impl Into<String>, curve: Curve, cost: f32) -> Self {
        self.extra_costs
            .get_or_insert_default()
            .push((measure.into(), curve, cost));
        self
    }

    /// Makes the action a walk to its target, at this cost for each unit of length.
    pub fn cost_per_distance(mut self, cost: f32) -> Self {
        self.cost_per_distance = Some(cost);
        self
    }

    /// Sets what the action's verb is aimed at.
    pub fn target(mut self, target: impl Into<String>) -> Self {
        self.target = Some(target.into());
        self
    }

    /// Sets what a character calls out when the action starts.
    pub fn says(mut self, words: impl Into<String>) -> Self {
        self.says = Some(words.into());
        self
    }
}

/// Declares a function for each variant that holds a name, so that a `&str` will do.
macro_rules! shorthands {
    ($type:ident: $($function:ident => $variant:ident($($argument:ident: $argument_type:ty),*)),* $(,)?) => {
        impl $type {
            $(
                #[doc = concat!("[`", stringify!($type), "::", stringify!($variant), "`].")]
                pub fn $function(name: impl Into<String>, $($argument: $argument_type),*) -> Self {
                    Self::$variant(name.into(), $($argument.into()),*)
                }
            )*
        }
    };
}

shorthands!(Condition: is => Is(), not => Not(), at_least => AtLeast(least: i32), below => Below(bound: i32), equals => Equals(value: &str), differs => Differs(value: &str));
shorthands!(Effect: set => Set(), clear => Clear(), add => Add(amount: i32), put => Put(value: &str));
shorthands!(Test: known => Known(), unknown => Unknown(), above => Above(bound: f32), below => Below(bound: f32));
