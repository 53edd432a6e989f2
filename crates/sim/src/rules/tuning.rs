//! Numbers that belong to no one kind, goal or weapon. `assets/rules.ron` gives their values.

use serde::Deserialize;

use crate::text::Checker;

macro_rules! tuning {
    ($($(#[$doc:meta])* $field:ident: $range:expr,)*) => {
        /// Numbers that hold for every unit.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $($(#[$doc])* pub $field: f32,)*
        }

        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct TuningSpec {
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
    /// What cover multiplies the chance of a hit by.
    cover_factor: 0.0..=1.0,
    /// What walking multiplies a shooter's chance of a hit by.
    moving_factor: 0.0..=1.0,
    /// What a target's moving multiplies the chance of a hit by.
    dodging_factor: 0.0..=1.0,
    /// What full suppression multiplies a shooter's chance of a hit by.
    suppressed_factor: 0.0..=1.0,
    /// The suppression from which suppressing fire pins a unit behind its cover.
    pinned_from: 0.0..=2.0,
    /// Seconds for which it then stays down.
    pinned_seconds: 0.0..=8.0,
    /// What being pinned multiplies a shooter's chance of a hit by.
    pinned_factor: 0.0..=1.0,
    /// Cells within which a pinned unit fights an enemy as well as ever.
    pinned_beyond: 0.0..=64.0,
    /// What being pinned multiplies the chance of a hit on a unit by, from the side that its cover faces.
    ducking_factor: 0.0..=1.0,
    /// The least angle between two lines of fire that makes a crossfire.
    crossfire_degrees: 0.0..=180.0,
    /// What a crossfire multiplies the damage of shots by.
    crossfire_factor: 0.0..=10.0,
    /// What smoke in the line of fire multiplies the chance of a hit by.
    smoke_factor: 0.0..=1.0,
    /// Cells within which a hidden unit is seen.
    hidden_within: 0.0..=64.0,
    /// What a lookout spot multiplies sight by.
    lookout_factor: 1.0..=2.0,
    /// Cells that a unit steps aside for a pickup that it can use.
    detour: 0.0..=16.0,
    /// Seconds to unload at a base.
    unload_seconds: 0.0..=600.0,
    /// Seconds to build one load into a site.
    build_seconds: 0.0..=600.0,
    /// Seconds to change weapons.
    switch_seconds: 0.0..=600.0,
    /// Seconds for which a unit passes over a target that it has failed at.
    shun_seconds: 0.0..=600.0,
    /// States that a mind's search may expand in one tick.
    search_budget: 5.0..=20_000.0,
    /// Cells within which fighters form a squad.
    squad_join: 0.0..=64.0,
    /// Cells beyond which a member leaves a squad that formed by itself.
    squad_leave: 0.0..=256.0,
    /// The most members of a squad that forms by itself.
    squad_size: 2.0..=32.0,
    /// The weight from which a goal counts as vital without being tagged so.
    vital_weight: 0.0..=1e6,
    /// Cells from its target within which a unit stands to bring effects about.
    reach: 0.0..=4096.0,
    /// What a plan counts for each cell of the walk there.
    walk_cost: 0.0..=1e6,
    /// Cells within which a member of a marching squad goes for an enemy without waiting to be told.
    breaks_ranks_within: 0.0..=256.0,
    /// Cells outside an enemy's berth beyond which a refuge gets no better.
    safe_beyond: 0.0..=64.0,
    /// The share of a runner's pace that a chaser is supposed to keep up.
    chasers_pace: 0.0..=4.0,
    /// Seconds for which a unit whose cover has come to nothing fights without.
    uncovered_seconds: 0.0..=600.0,
    /// Seconds before a unit looks for other cover, or for another refuge than one that serves.
    second_thought_seconds: 0.0..=600.0,
    /// While nothing stirs, a unit whose goals are all patient thinks at one turn in so many.
    patience: 1.0..=30.0,
}
