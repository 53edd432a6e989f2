//! Numbers that belong to no one kind, goal or weapon. `assets/rules.ron` gives their values.

use ironwill_mind::Checker;
use serde::Deserialize;

macro_rules! tuning {
    ($($(#[$doc:meta])* $field:ident: $range:expr,)*) => {
        /// Numbers that apply to every unit.
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($(#[$doc])* pub $field: f32,)*
        }

        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct TuningSpec {
            $($field: Option<f32>,)*
        }

        impl TuningSpec {
            pub fn overlay(&mut self, later: Self) {
                $(self.$field = later.$field.or(self.$field);)*
            }

            pub fn compile(&self, checker: &mut Checker) -> Tuning {
                Tuning { $($field: checker.required(stringify!($field), self.$field, $range),)* }
            }
        }
    };
}

tuning! {
    /// Cells that a wary walker keeps from an armed enemy.
    danger_radius: 0.0..=64.0,
    /// The multiplier on the chance to hit a target in cover.
    cover_factor: 0.0..=1.0,
    /// The multiplier on the hit chance of a shooter that is walking.
    moving_factor: 0.0..=1.0,
    /// The multiplier on the chance to hit a moving target.
    dodging_factor: 0.0..=1.0,
    /// The multiplier on the hit chance of a fully suppressed shooter.
    suppressed_factor: 0.0..=1.0,
    /// The suppression at which suppressing fire pins a unit behind its cover.
    pinned_from: 0.0..=2.0,
    /// Seconds for which a pinned unit stays down.
    pinned_seconds: 0.0..=8.0,
    /// The multiplier on the hit chance of a pinned shooter.
    pinned_factor: 0.0..=1.0,
    /// Cells within which a pinned unit fights an enemy without penalty.
    pinned_beyond: 0.0..=64.0,
    /// The multiplier on the chance to hit a pinned unit from the side that its cover faces.
    ducking_factor: 0.0..=1.0,
    /// The minimum angle between two lines of fire that makes a crossfire.
    crossfire_degrees: 0.0..=180.0,
    /// The multiplier on the damage of shots in a crossfire.
    crossfire_factor: 0.0..=10.0,
    /// The multiplier on the hit chance when there is smoke in the line of fire.
    smoke_factor: 0.0..=1.0,
    /// Cells within which a hidden unit is seen.
    hidden_within: 0.0..=64.0,
    /// The multiplier on sight at a lookout spot.
    lookout_factor: 1.0..=2.0,
    /// Cells that a unit steps aside for a pickup that it can use.
    detour: 0.0..=16.0,
    /// Seconds to unload at a base.
    unload_seconds: 0.0..=600.0,
    /// Seconds to build one load into a site.
    build_seconds: 0.0..=600.0,
    /// Seconds to change weapons.
    switch_seconds: 0.0..=600.0,
    /// Seconds for which a unit blacklists a target that it has failed at.
    shun_seconds: 0.0..=600.0,
    /// States that a mind's search may expand in one tick.
    search_budget: 5.0..=20_000.0,
    /// Cells within which fighters form a squad.
    squad_join: 0.0..=64.0,
    /// Cells beyond which a member leaves a squad that formed by itself.
    squad_leave: 0.0..=256.0,
    /// The maximum size of a squad that forms by itself.
    squad_size: 2.0..=32.0,
    /// The weight from which a goal counts as vital without being tagged so.
    vital_weight: 0.0..=1e6,
    /// Cells from its target within which a unit must stand to apply an action's effects.
    reach: 0.0..=4096.0,
    /// The plan cost of each cell of the walk to that target.
    walk_cost: 0.0..=1e6,
    /// Cells within which a member of a marching squad attacks an enemy without waiting to be told.
    breaks_ranks_within: 0.0..=256.0,
    /// Cells outside an enemy's danger zone beyond which a refuge gets no better.
    safe_beyond: 0.0..=64.0,
    /// The fraction of a fleeing unit's speed that a chaser is assumed to keep up.
    chasers_pace: 0.0..=4.0,
    /// Seconds for which a unit fights in the open after its cover has failed.
    uncovered_seconds: 0.0..=600.0,
    /// Seconds before a unit looks for other cover, or for another refuge while its own still
    /// works.
    second_thought_seconds: 0.0..=600.0,
    /// While nothing is happening, a unit whose goals are all patient thinks only once in this many
    /// turns.
    patience: 1.0..=30.0,
}
