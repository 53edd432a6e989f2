//! Numbers that belong to no one kind, goal or weapon. `assets/rules.ron` gives their values.

use ironwill_mind::Checker;
use serde::Deserialize;

macro_rules! tuning {
    ($($(#[doc = $doc:literal])* $field:ident: $range:expr,)*) => {
        /// Numbers that apply to every unit.
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($(#[doc = $doc])* pub $field: f32,)*
        }

        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct TuningSpec {
            $($field: Option<f32>,)*
        }

        impl TuningSpec {
            /// The name of each field, with the sentence that describes it.
            pub const FIELDS: &'static [(&'static str, &'static str)] =
                &[$((stringify!($field), concat!($($doc),*).trim_ascii()),)*];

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
    /// The least that a wary walker with a caution of one half keeps from an armed enemy who can
    /// walk to it, from 0 to 64 cells. From a long gun it keeps 2.5 cells more than the gun's
    /// range.
    danger_radius: 0.0..=64.0,
    /// What the chance of a hit is multiplied by when the target is in cover, from 0 to 1. Where
    /// teams differ, that of the team that is shot at counts.
    cover_factor: 0.0..=1.0,
    /// What the chance of a hit is multiplied by when the shooter is walking, from 0 to 1.
    moving_factor: 0.0..=1.0,
    /// What the chance of a hit is multiplied by when the target is moving, from 0 to 1. Where
    /// teams differ, that of the team that is shot at counts.
    dodging_factor: 0.0..=1.0,
    /// What the chance of a hit is multiplied by when the shooter is fully suppressed, from 0 to 1.
    suppressed_factor: 0.0..=1.0,
    /// The suppression at which suppressing fire pins a unit behind its cover, from 0 to 2, where
    /// more than 1 means never.
    pinned_from: 0.0..=2.0,
    /// How long a pinned unit stays down, from 0 to 8 seconds.
    pinned_seconds: 0.0..=8.0,
    /// What the chance of a hit is multiplied by when the shooter is pinned, from 0 to 1.
    pinned_factor: 0.0..=1.0,
    /// The distance to its target beyond which being pinned spoils a unit's aim, from 0 to 64
    /// cells.
    pinned_beyond: 0.0..=64.0,
    /// What the chance of a hit on a pinned unit is multiplied by from the side that its cover
    /// faces, from 0 to 1. Where teams differ, that of the team that is shot at counts.
    ducking_factor: 0.0..=1.0,
    /// The least angle between two lines of fire that makes a crossfire, from 0 to 180 degrees.
    crossfire_degrees: 0.0..=180.0,
    /// What the damage of shots is multiplied by in a crossfire, from 0 to 10.
    crossfire_factor: 0.0..=10.0,
    /// What the chance of a hit is multiplied by when there is smoke in the line of fire, from 0 to
    /// 1.
    smoke_factor: 0.0..=1.0,
    /// The distance within which a hidden unit is seen, from 0 to 64 cells.
    hidden_within: 0.0..=64.0,
    /// What a unit's sight is multiplied by at a lookout spot, from 1 to 2.
    lookout_factor: 1.0..=2.0,
    /// How far a unit steps aside for a pickup that it can use, from 0 to 16 cells.
    detour: 0.0..=16.0,
    /// The time that it takes to unload at a store, from 0 to 600 seconds.
    unload_seconds: 0.0..=600.0,
    /// The time that it takes to build one load into a site, from 0 to 600 seconds.
    build_seconds: 0.0..=600.0,
    /// The time that it takes to change guns, from 0 to 600 seconds.
    switch_seconds: 0.0..=600.0,
    /// How long a unit passes over a target at which a step has failed, from 0 to 600 seconds.
    shun_seconds: 0.0..=600.0,
    /// How many states one mind's search for a plan may expand in a tick, from 5 to 20,000. A
    /// longer search goes on in the next tick. With fewer than 5, a plan could take ten seconds.
    search_budget: 5.0..=20_000.0,
    /// The distance within which fighters form a squad by themselves, from 0 to 64 cells.
    squad_join: 0.0..=64.0,
    /// The distance from its squad beyond which a member takes no role, and leaves a squad that
    /// formed by itself, from 0 to 256 cells.
    squad_leave: 0.0..=256.0,
    /// The most members of a squad that forms by itself, from 2 to 32.
    squad_size: 2.0..=32.0,
    /// The weight from which a goal counts as saving the unit's life, so that its squad leaves it
    /// alone, from 0 to 1,000,000.
    vital_weight: 0.0..=1e6,
    /// How near its target a unit goes for an action that has `does`, whose verb does not walk, and
    /// that gives no `reach` of its own, from 0 to 4096 cells.
    reach: 0.0..=4096.0,
    /// What a plan counts for each cell of the walk that brings an action's target within reach,
    /// from 0 to 1,000,000.
    walk_cost: 0.0..=1e6,
    /// How near an enemy must be for a member of a marching squad to attack it without being told,
    /// from 0 to 256 cells.
    breaks_ranks_within: 0.0..=256.0,
    /// How far outside an enemy's reach a place to flee to gets no better, from 0 to 64 cells.
    safe_beyond: 0.0..=64.0,
    /// How fast a fleeing unit supposes its chaser to be, from 0 to 4 times its own speed.
    chasers_pace: 0.0..=4.0,
    /// How long a unit fights in the open after its cover has failed, from 0 to 600 seconds.
    uncovered_seconds: 0.0..=600.0,
    /// The time before a unit looks for other cover, or for another place to flee to while its own
    /// still serves, from 0 to 600 seconds. At 1.2, six times as many runners are caught in a
    /// closed yard as at the standard 0.6.
    second_thought_seconds: 0.0..=600.0,
    /// While nothing is happening, a unit whose goals are all tagged `"patient"` thinks at only one
    /// turn in this many, and so does a squad with no foe. It is from 1 to 30, and with 1 they
    /// think at every turn.
    patience: 1.0..=30.0,
    /// How far apart the members of a squad march and stand guard, from 0.8 to 4 cells.
    spacing: 0.8..=4.0,
    /// How long a unit tries an order that makes no headway before it gives it up, from 0 to 3600
    /// seconds. Where there is no way at all, it is 4 at most.
    give_up_seconds: 0.0..=3600.0,
    /// How long a team goes round the place from which it has lost somebody, from 0 to 3600
    /// seconds. With 0 it never does.
    danger_seconds: 0.0..=3600.0,
}
