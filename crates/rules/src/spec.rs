//! The entries of a rule file as they are written. The reference and the language server show the
//! doc comments of their fields.

use ironwill_mind::layered;
use ironwill_text::Call;

use crate::effect::EffectSpec;
use crate::event::ZoneSpec;
use crate::lifecycle::RoutineSpec;
use crate::set_edit::{SetEdit, SetLists};
use crate::variable::{SignalAudience, StatusLook, VarScope};
use crate::{AmountsSpec, Shape};

layered! {
    #[derive(PartialEq)]
    pub struct ResourceSpec {
        /// The colour in which it is drawn, as red, green and blue from 0 to 255, and lilac unless
        /// given.
        colour: (u8, u8, u8),
        /// Whether its deposits are drawn as trees, which they are not unless given.
        grows: bool,
        /// Whether units can walk over its deposits, which they cannot unless given.
        flat: bool,
        /// How much each of its deposits gains in a second, from 0 to 1,000,000, and 0 unless
        /// given. A deposit grows up to its `most`, which is its first `amount` unless given.
        regrows: f32,
        /// Whether it is drawn as a flag when it is carried or held, which it is not unless given.
        pennant: bool,
        /// Whether its deposits are drawn as cut stone, which they are not unless given.
        blocks: bool,
    }
}

layered! {
    pub struct TargetSpec {
        /// The sensor or the query that finds the target.
        find: Call,
        /// Never written in a rule file: it marks the target behind a memory, or behind a goal's
        /// `for_each`.
        #[serde(skip)]
        is_implied: (),
    }
}

layered! {
    pub struct WeaponSpec {
        /// How far it reaches, from 0.5 to 64 cells, which must be given.
        range: f32,
        /// The hit points that one hit takes, from 0 to 1,000,000, which must be given.
        damage: f32,
        /// The time between two uses, from 0 to 3600 seconds, and unless given 1, or 0 for a throw.
        cooldown: f32,
        /// The chances of a hit at point blank and at full range, each from 0 to 1, and 1 unless
        /// given.
        accuracy: (f32, f32),
        /// How many rounds it fires before it must be reloaded, from 1 to 65,535, and 1 unless
        /// given.
        clip: u16,
        /// How many spare clips a unit starts with and can carry, from 0 to 65,535, and without end
        /// unless given.
        spare_clips: u16,
        /// The time that reloading takes, from 0 to 3600 seconds, and 1 unless given, though a
        /// tower never reloads unless this or `clip` is given.
        reload: f32,
        /// The radius within which it does harm where it lands, from 0 to 16 cells, and 0 unless
        /// given. A grenade hurts friends too, and any other blast spares them. A shot or a throw
        /// with a blast that misses comes down to one side.
        blast: f32,
        /// The time from its landing to its blast, from 0 to 3600 seconds, and 0 unless given.
        fuse: f32,
        /// How long it makes a cloud of smoke of the radius `blast`, in place of doing harm, from 0
        /// to 120 seconds, and 0 for no smoke unless given.
        smoke: f32,
        /// Kinds of unit or building, each with what the damage to it is multiplied by, from 0 to
        /// 100, as in `[("tower", 2)]`. It applies to just those kinds, and not to those that are
        /// like them.
        against: Vec<(String, f32)>,
        /// The distance within which it cannot be used, from 0 to its `range`, and 0 unless given.
        min_range: f32,
        /// How fast its shot flies, from 1 to 1000 cells a second, without which that arrives at
        /// once. A slow shot that is going to hit follows its victim, but a slow blast comes down
        /// where it was aimed, so units can dodge it.
        shot_speed: f32,
        /// The effects that happen for each unit or building that it hits, with that as their
        /// target.
        on_hit: Vec<EffectSpec>,
        /// The effects that happen when its blast goes off, with that place as their target.
        on_land: Vec<EffectSpec>,
    }
}

layered! {
    pub struct KindSpec {
        /// An earlier kind of unit to start from.
        like: String,
        /// A few words that describe it to the player.
        about: String,
        /// The figure that it is drawn as, which is `Round` unless given. It can be that of a
        /// harvester (`Round`), a builder (`Square`), an attacker (`Shield`), a patroller (`Dart`),
        /// a marksman (`Needle`), a medic (`Cross`), a beast (`Grazer` or `Hunter`) or a vehicle
        /// (`Cannon` or `Wagon`).
        shape: Shape,
        /// The colour of its coat, as red, green and blue from 0 to 255, and its team's unless
        /// given.
        colour: (u8, u8, u8),
        /// Which of the keys for training is its own, from 1 to 5, and the first that is free
        /// unless given.
        key: u8,
        /// Its full health, from 1 to 1,000,000 hit points, and 100 unless given.
        health: f32,
        /// How fast it walks, from 0.5 to 8 cells a second, and 3 unless given.
        speed: f32,
        /// The radius of its body, from 0.3 to 0.45 cells, and 0.32 unless given.
        radius: f32,
        /// How fast it turns, from 30 to 5400 degrees a second, and 540 unless given.
        turn_rate: f32,
        /// How far it sees, from 1 to 64 cells, and 8 unless given.
        sight: f32,
        /// The full angle of its sight, from 1 to 360 degrees, and 140 unless given.
        cone: f32,
        /// How far off it hears shots, from 0 to 64 cells, and 14 unless given.
        hearing: f32,
        /// The distance within which it hears of its friends and of the enemies that its team knows
        /// of, from 0 to 4096 cells, and 14 unless given. With any radio at all, it hears of an
        /// enemy that is about to have it in range.
        radio: f32,
        /// How long it remembers an enemy, from 1 to 3600 seconds, and 15 unless given.
        memory: f32,
        /// How far it goes after an enemy or a noise from where it was when the fight began, and
        /// how far out of the straight line, unless it is ordered to. It is from 0 to 4096 cells,
        /// and 17 unless given. If it is not given, a unit without a route also goes for enemies
        /// near its team's buildings and workers, and has no leash at all if its team has no
        /// building.
        leash: f32,
        /// The time between its turns to sense and think, from 0 to 10 seconds, and 0.2 unless
        /// given.
        think_every: f32,
        /// How much others fear it, from 0 to 100, and 0 for harmless unless given.
        threat: f32,
        /// Whether it is a worker, who is escorted, is no part of an army, and never joins a squad
        /// by itself. Unless given, it is one when its `threat` is 0.
        worker: bool,
        /// How much it gathers in one load, from 1 to 1,000,000 pieces, and 1 unless given.
        capacity: u32,
        /// The time that it takes to gather a load, from 0 to 3600 seconds, and 2 unless given.
        gather_seconds: f32,
        /// Up to two guns, the main one first, and none unless given.
        weapons: Vec<String>,
        /// The weapon that it strikes with at close quarters, and none unless given.
        melee: String,
        /// The weapon that it throws as a grenade, and none unless given.
        grenade: String,
        /// How many of its `grenade` it starts with and can carry, from 0 to 255, and 0 unless
        /// given.
        grenades: u8,
        /// The weapon that it throws to make smoke, and none unless given.
        smoke: String,
        /// How many of its `smoke` it starts with, from 0 to 255, and 0 unless given.
        smokes: u8,
        /// How much of each resource it costs to train, and nothing unless given.
        cost: AmountsSpec,
        /// The time that it takes to train, from 0 to 3600 seconds, and 5 unless given.
        train_seconds: f32,
        /// The goals that it can choose from, in place of all that it had before, and none unless
        /// given. Every unit also has the two goals that are tagged `"obeys"` and `"rests"`.
        goals: Vec<String>,
        /// Goals that it gains, on top of those that it has already.
        add_goals: Vec<String>,
        /// Goals that it loses, of those that it has already.
        remove_goals: Vec<String>,
        /// The actions that it can plan with, in place of all that it had before, and every action
        /// unless given.
        actions: Vec<String>,
        /// Actions that it gains, on top of those that it has already.
        add_actions: Vec<String>,
        /// Actions that it loses, of those that it has already.
        remove_actions: Vec<String>,
        /// Never written in a rule file: what earlier layers said of its goals.
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
        /// Never written in a rule file: what earlier layers said of its actions.
        #[serde(skip)]
        earlier_actions: Vec<SetLists>,
        /// The most that effects can make it carry in all, from 1 to 1,000,000 pieces, and without
        /// limit unless given.
        carries: u32,
        /// Whether its cone of sight is always drawn, which it is not unless given.
        shows_sight: bool,
        /// The entry of `personalities` that it takes weights and variables from, and none unless
        /// given.
        personality: String,
        /// Goals, each with what its weight is multiplied by for this kind, as in `{"flee": 0.5}`.
        weights: AmountsSpec<f32>,
        /// Variables, each with the value at which it starts for this kind, as in
        /// `{"hunger": 0.3}`.
        vars: AmountsSpec<f32>,
        /// How cautious it is, from 0 to 1, and as cautious as its team unless given.
        caution: f32,
        /// The effects that happen when one of its weapons hits, with the victim as their target.
        /// They happen for each victim of a blast.
        on_hit: Vec<EffectSpec>,
        /// The effects that happen when it is hit or harmed, with whoever did that as their target.
        on_hurt: Vec<EffectSpec>,
        /// The effects that happen when it kills or destroys, with the victim as their target.
        on_kill: Vec<EffectSpec>,
        /// The effects that happen when an enemy unit that it had not seen, or had forgotten, comes
        /// into its view, with that enemy as their target.
        on_see: Vec<EffectSpec>,
        /// The effects that happen when it changes teams, with whoever did that as their target.
        on_captured: Vec<EffectSpec>,
        /// Targets, each with effects for whatever enters or leaves the results of its query.
        zones: Vec<ZoneSpec>,
        /// How many units it can hold, from 0 to 1000, and none unless given.
        seats: u16,
        /// Whether the units that it holds can use their weapons, which they cannot unless given.
        open_seats: bool,
        /// Whether it can cross water, which it cannot unless given.
        swims: bool,
        /// The effects that happen in the unit's first tick.
        on_start: Vec<EffectSpec>,
        /// The effects that happen when the unit is killed, with whoever did that as their target.
        /// If there is no killer, the effects that need one are left out.
        on_death: Vec<EffectSpec>,
        /// Lists of effects that happen at regular times while their tests pass, in place of all
        /// that it had before.
        routines: Vec<RoutineSpec>,
        /// Routines to go after those that it has already.
        add_routines: Vec<RoutineSpec>,
    }
    adding add_routines to routines
    preparing with stash_lists
}

impl KindSpec {
    fn stash_lists(&mut self) {
        SetEdit::stash(
            &mut self.earlier_goals,
            [&mut self.goals, &mut self.add_goals, &mut self.remove_goals],
        );
        SetEdit::stash(
            &mut self.earlier_actions,
            [
                &mut self.actions,
                &mut self.add_actions,
                &mut self.remove_actions,
            ],
        );
    }

    pub fn goal_edits(&self) -> SetEdit<'_> {
        let lists = [&self.goals, &self.add_goals, &self.remove_goals];
        SetEdit {
            fields: SetEdit::GOALS,
            earlier: &self.earlier_goals,
            lists,
        }
    }

    pub fn action_edits(&self) -> SetEdit<'_> {
        let lists = [&self.actions, &self.add_actions, &self.remove_actions];
        SetEdit {
            fields: SetEdit::ACTIONS,
            earlier: &self.earlier_actions,
            lists,
        }
    }
}

layered! {
    pub struct BuildingKindSpec {
        /// An earlier kind of building to start from.
        like: String,
        /// The time between its thoughts, if it has anything to think about, from 0.1 to 60
        /// seconds, and 0.2 unless given.
        think_every: f32,
        /// The goals of `structures` that it can choose from, in place of all that it had before.
        goals: Vec<String>,
        /// Goals that it gains, on top of those that it has already.
        add_goals: Vec<String>,
        /// Goals that it loses, of those that it has already.
        remove_goals: Vec<String>,
        /// Never written in a rule file: what earlier layers said of its goals.
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
        /// A few words that describe it to the player.
        about: String,
        /// The length of its side, from 1 to 6 cells, and 2 unless given.
        size: u8,
        /// Its full health, from 1 to 1,000,000 hit points, which must be given. A building site
        /// has as large a share of that as has been built.
        health: f32,
        /// How far it sees all round, from 0 to 64 cells, and 0 unless given.
        sight: f32,
        /// Whether units can deliver loads to it for the team's stock, which they cannot unless
        /// given.
        stores: bool,
        /// The kinds of unit that it can train, and none unless given.
        trains: Vec<String>,
        /// How much of each resource builders must bring to build it, without which the player
        /// cannot place it.
        needs: AmountsSpec,
        /// How many units it gives its team room for, from 0 to 100,000, and 0 unless given.
        room: u32,
        /// The weapon that it fires at enemies by itself, and none unless given.
        weapon: String,
        /// How much others fear it, from 0 to 100, and 0 for harmless unless given.
        threat: f32,
        /// Whether it is a wall, which enemies attack only when it bars their way. It is false
        /// unless given.
        barrier: bool,
        /// Whether it is a landmark, which every team knows the place of, and nobody attacks. It is
        /// false unless given.
        landmark: bool,
        /// Whether it is drawn with a fire and a smoking chimney, which it is not unless given.
        chimney: bool,
        /// The colour of its roof, as red, green and blue from 0 to 255, and its team's unless
        /// given.
        colour: (u8, u8, u8),
        /// The effects that happen when one of its weapons hits, with the victim as their target.
        /// They happen for each victim of a blast.
        on_hit: Vec<EffectSpec>,
        /// The effects that happen when it is hit or harmed, with whoever did that as their target.
        on_hurt: Vec<EffectSpec>,
        /// The effects that happen when it kills or destroys, with the victim as their target.
        on_kill: Vec<EffectSpec>,
        /// The effects that happen when an enemy unit that it had not seen, or had forgotten, comes
        /// into its view, with that enemy as their target.
        on_see: Vec<EffectSpec>,
        /// The effects that happen when it changes teams, with whoever did that as their target.
        on_captured: Vec<EffectSpec>,
        /// Targets, each with effects for whatever enters or leaves the results of its query.
        zones: Vec<ZoneSpec>,
        /// How many units it can hold, from 0 to 1000, and none unless given.
        seats: u16,
        /// Whether the units that it holds can use their weapons, which they cannot unless given.
        open_seats: bool,
        /// The effects that happen in the building's first tick.
        on_start: Vec<EffectSpec>,
        /// The effects that happen when the building is destroyed, with whoever did that as their
        /// target. If there is no killer, the effects that need one are left out.
        on_death: Vec<EffectSpec>,
        /// Lists of effects that happen at regular times while their tests pass, in place of all
        /// that it had before.
        routines: Vec<RoutineSpec>,
        /// Routines to go after those that it has already.
        add_routines: Vec<RoutineSpec>,
    }
    adding add_routines to routines
    preparing with stash_lists
}

layered! {
    pub struct PickupKindSpec {
        /// The share of full health that it gives back, from 0 to 1, and 0 unless given.
        health: f32,
        /// How many spare clips it gives for each gun, from 0 to 65,535, and 0 unless given.
        clips: u16,
        /// How many grenades it gives, from 0 to 255, and 0 unless given.
        grenades: u8,
        /// How much of each resource the unit that takes it gets, and nothing unless given.
        holds: AmountsSpec,
        /// The effects that happen when a unit takes it, with that unit as their doer and the
        /// pickup as their target.
        does: Vec<EffectSpec>,
        /// The colour in which it is drawn, as red, green and blue from 0 to 255.
        colour: (u8, u8, u8),
    }
}

layered! {
    pub struct CommanderSpec {
        /// An earlier commander to start from.
        like: String,
        /// A few words that describe it to the player.
        about: String,
        /// The time between its thoughts, each of which carries out one step, from 0.1 to 60
        /// seconds, and 1 unless given.
        think_every: f32,
        /// The goals of `command` that it can choose from, in place of all that it had before.
        goals: Vec<String>,
        /// Goals that it gains, on top of those that it has already.
        add_goals: Vec<String>,
        /// Goals that it loses, of those that it has already.
        remove_goals: Vec<String>,
        /// Never written in a rule file: what earlier layers said of its goals.
        #[serde(skip)]
        earlier_goals: Vec<SetLists>,
    }
    preparing with stash_lists
}

macro_rules! with_goal_lists {
    ($($spec:ty),*) => {$(
        impl $spec {
            fn stash_lists(&mut self) {
                let lists = [&mut self.goals, &mut self.add_goals, &mut self.remove_goals];
                SetEdit::stash(&mut self.earlier_goals, lists);
            }

            pub fn goal_edits(&self) -> SetEdit<'_> {
                let lists = [&self.goals, &self.add_goals, &self.remove_goals];
                SetEdit { fields: SetEdit::GOALS, earlier: &self.earlier_goals, lists }
            }
        }
    )*};
}

with_goal_lists!(CommanderSpec, BuildingKindSpec);

ironwill_mind::variable_spec! {
    pub struct VarSpec {
        /// Whether each `Unit`, `Squad`, `Building` or `Team` has one, and each unit unless given.
        /// A squad's variable ends with the squad.
        of: VarScope,
        /// The kinds of unit or building that have it, with those that are like them, and every
        /// kind unless given. The other kinds read its `start`.
        kinds: Vec<String>,
        /// Whether the player is shown it, in the top bar for a team and on the map for others, and
        /// false unless given. The mind panel always lists a unit's variables.
        show: bool,
        /// The colour in which it is shown, as red, green and blue from 0 to 255.
        colour: (u8, u8, u8),
        /// What is drawn on a unit or a building while the variable is above its `min`: `Flames`,
        /// `Frost`, `Stars`, `Bubble` or `Drops`. That is in the variable's `colour`, if it has
        /// one.
        look: StatusLook,
    }
}

layered! {
    pub struct SignalSpec {
        /// How far from its sender it is sensed, from 0 to 4096 cells, and 14 unless given.
        range: f32,
        /// How long it can be sensed, from 0.1 to 3600 seconds, and 2 unless given.
        seconds: f32,
        /// Whether the sender's `Allies`, its `Enemies` or `All` sense it, and its allies unless
        /// given.
        to: SignalAudience,
        /// The colour in which it is drawn, as red, green and blue from 0 to 255, without which it
        /// is not drawn.
        colour: (u8, u8, u8),
    }
}
