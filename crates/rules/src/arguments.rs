//! The arguments that rule files pass to a verb or a sensor.

use ironwill_map::{Cell, MAX_MAP_SIDE};
use ironwill_mind::{Mistake, in_range};
use serde::de::DeserializeOwned;

use crate::{
    BuildingKindId, CallTraits, KindId, PickupKindId, ResourceId, Tables, TaskKindId, UpgradeId,
};

/// The arguments of a verb or a sensor. Use `()` if there are none.
pub trait Arguments: Sized + Send + Sync + 'static {
    /// What a rule file writes: a struct for `(within: 2)`, or a tuple for `("gold", 5)`.
    type Written: DeserializeOwned;

    /// Checks what was written, and resolves its names to ids. This runs once, when the rules are
    /// loaded.
    fn compile(written: Self::Written, names: &Tables) -> Result<Self, Mistake>;

    /// Adds the traits that depend on the arguments to those with which the verb or sensor was
    /// registered.
    fn declare(&self, _traits: &mut CallTraits) {}
}

impl Arguments for () {
    type Written = ();

    fn compile((): (), _: &Tables) -> Result<(), Mistake> {
        Ok(())
    }
}

impl Arguments for Cell {
    type Written = (i32, i32);

    fn compile((x, y): (i32, i32), _: &Tables) -> Result<Self, Mistake> {
        let side = 0..=MAX_MAP_SIDE as i32 - 1;
        Ok(Self::new(in_range(x, side.clone())?, in_range(y, side)?))
    }
}

/// Implements `Arguments` for ids, which rule files write as a single name.
macro_rules! by_name {
    ($($id:ty: $table:ident,)*) => {$(
        impl Arguments for $id {
            type Written = (String,);

            fn compile((name,): (String,), names: &Tables) -> Result<Self, Mistake> {
                names.$table.find(&name)
            }
        }
    )*};
}

by_name! {
    KindId: kinds,
    BuildingKindId: buildings,
    PickupKindId: pickups,
    ResourceId: resources,
    TaskKindId: tasks,
    UpgradeId: upgrades,
}

pub fn not_negative(value: f32) -> Result<f32, Mistake> {
    match value {
        0.0.. => Ok(value),
        _ => Err(Mistake::new(
            format!("{value} is negative"),
            "use 0 or more",
        )),
    }
}
