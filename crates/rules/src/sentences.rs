//! The doc comments of what rule files can say, for editors and the reference.

use ironwill_mind::{TypeSentences, sentences_of};

use crate::event::ZoneSpec;
use crate::field::{FieldSource, FieldSpec};
use crate::lifecycle::RoutineSpec;
use crate::modifier::ModifierSpec;
use crate::post::{Around, PostSpec};
use crate::spec::{
    BuildingKindSpec, CommanderSpec, KindSpec, PickupKindSpec, ResourceSpec, SignalSpec,
    TargetSpec, VarSpec, WeaponSpec,
};
use crate::task::{Fights, TaskSpec};
use crate::upgrade::UpgradeSpec;
use crate::{
    Care, EffectSpec, Post, QuerySpec, Role, RuleFile, Section, Tactic, TuningSpec, Until,
};

/// Those of the game's own types. `ironwill_mind::sentences` has the rest.
pub fn sentences() -> Vec<TypeSentences> {
    sentences_of![
        RuleFile, Section<()>, EffectSpec, RoutineSpec, ZoneSpec, Tactic<()>, Role<()>, Post, Until, Around, Care, Fights, FieldSource;
        TuningSpec, ResourceSpec, WeaponSpec, PickupKindSpec, BuildingKindSpec, KindSpec, TargetSpec, VarSpec, SignalSpec,
        ModifierSpec, FieldSpec, QuerySpec, PostSpec, TaskSpec, UpgradeSpec, CommanderSpec
    ]
}
