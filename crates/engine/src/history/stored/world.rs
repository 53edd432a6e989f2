//! The stored form of a keyframe. A field that is added here needs `#[serde(default)]`, or else a
//! migration.

use std::collections::BTreeMap;

use bevy_math::Vec2;
use ironwill_level::{Building, Deposit, Outcome, Pickup};
use ironwill_map::{Cell, Footprint};
use ironwill_rules::{BuildingId, Modified, TeamId, Thing, Tick, UnitId};

use super::convert::{Name, ReadContext, StoredForm, stored};
use super::groups::{StoredCommander, StoredSquads};
use super::rule_state::{
    StoredEvents, StoredFailures, StoredFields, StoredHolderStates, StoredLastKnownState,
    StoredSignals, StoredSpawnQueue,
};
use super::tasks::StoredTasks;
use super::units::{StoredContact, StoredUnitBundle};
use crate::game::GameState;
use crate::history::stored::groups::StoredBuildingMinds;
use crate::state::{
    Blast, Cloud, Contact, ContactList, DangerZone, ExtensionState, Grenade, Gunfire, Knowledge,
    Projectile, Reservations, SavedValues, Shot, Team, TriggerState,
};

stored!(StoredState for GameState {
    seed: u64,
    tick: Tick,
    outcome: Outcome,
    teams: Vec<StoredTeam>,
    buildings: Vec<StoredBuilding>,
    deposits: Vec<StoredDeposit>,
    pickups: Vec<StoredPickup>,
    squads: StoredSquads,
    commanders: Vec<StoredCommander>,
    #[serde(default)]
    building_minds: StoredBuildingMinds,
    #[serde(default)]
    reservations: Reservations,
    script: StoredTriggerState,
    gunfire: StoredGunfire,
    #[serde(default)]
    #[serde(rename = "belongings")] holder_states: StoredHolderStates,
    #[serde(default)]
    signals: StoredSignals,
    #[serde(default)]
    recruits: StoredSpawnQueue,
    #[serde(default)]
    failures: StoredFailures,
    #[serde(default)]
    events: StoredEvents,
    #[serde(default)]
    fields: StoredFields,
    units: Vec<StoredUnitBundle>,
    #[serde(default)]
    extensions: Option<StoredExtensions>,
});

stored!(StoredTeam for Team {
    stock: Vec<(Name, u32)>,
    wants: Vec<(Name, u32)>,
    security: f32,
    caution: f32,
    groups: [Vec<UnitId>; 10],
    knowledge: StoredKnowledge,
    #[serde(rename = "hurt")] recent_damage: f32,
    delegated: bool,
    call_for_help: Option<(Thing, Tick)>,
    #[serde(default)]
    tasks: StoredTasks,
    #[serde(default)]
    upgrades: Vec<(Name, u32)>,
});

stored!(StoredKnowledge for Knowledge {
    deposits: Vec<Option<Tick>>,
    #[serde(default)]
    deposit_amounts: Vec<Option<u32>>,
    #[serde(default)]
    open_buildings: Vec<BuildingId>,
    #[serde(default)]
    danger_zones: Vec<StoredDangerZone>,
    pickups: Vec<Option<Tick>>,
    contacts: Vec<StoredContact>,
    unseen: Vec<u64>,
    words_per_row: usize,
    #[serde(default)]
    #[serde(rename = "impressions")] last_known_states: Vec<(Thing, StoredLastKnownState)>,
});

stored!(StoredDangerZone for DangerZone { at: Vec2, radius: f32, strength: f32, since: Tick, });

impl StoredForm<ContactList> for Vec<StoredContact> {
    fn store(live: &ContactList) -> Self {
        live.iter().map(StoredForm::store).collect()
    }

    fn restore(self, context: ReadContext) -> Option<ContactList> {
        StoredForm::<Vec<Contact>>::restore(self, context).map(ContactList::from)
    }
}

stored!(StoredBuilding for Building {
    kind: Name,
    team: TeamId,
    at: Cell,
    footprint: Footprint,
    health: f32,
    needs: Vec<(Name, u32)>,
    needed: u32,
    queue: Vec<Name>,
    trained: u32,
    rally: Option<Cell>,
    places: u32,
    ready: Tick,
    #[serde(default)]
    fired: u16,
    #[serde(default)]
    attributes: Modified,
});

stored!(StoredDeposit for Deposit { resource: Name, at: Cell, amount: u32,
    #[serde(default)]
    most: u32,
    #[serde(default = "yes")]
    blocks: bool, places: u32, hidden: bool, });
fn yes() -> bool {
    true
}

stored!(StoredPickup for Pickup { kind: Name, at: Cell, taken: bool, hidden: bool, });
stored!(StoredTriggerState for TriggerState { fired: Vec<Option<Tick>>, solving: bool, });
stored!(StoredGunfire for Gunfire {
    shots: Vec<StoredShot>,
    grenades: Vec<StoredGrenade>,
    blasts: Vec<StoredBlast>,
    #[serde(default)]
    clouds: Vec<StoredCloud>,
    #[serde(default)]
    projectiles: Vec<StoredProjectile>,
});

stored!(StoredProjectile for Projectile {
    by: Thing,
    team: TeamId,
    from: Vec2,
    to: Vec2,
    sent: Tick,
    arrives: Tick,
    pickup: Option<Name>,
    hit: Option<(Thing, Name)>,
    strength: f32,
});

stored!(StoredCloud for Cloud { from: Vec2, at: Vec2, radius: f32, thrown: Tick, until: Tick, });
stored!(StoredShot for Shot { team: TeamId, from: Vec2, to: Vec2, hit: bool, melee: bool, tick: Tick, #[serde(default)] is_slow: bool, });
stored!(StoredBlast for Blast { at: Vec2, radius: f32, tick: Tick, });

stored!(StoredGrenade for Grenade {
    thrower: StoredThrower,
    from: Vec2,
    to: Vec2,
    thrown: Tick,
    #[serde(rename = "bursts")] explodes: Tick,
    blast: f32,
    weapon: Name,
    #[serde(default)]
    is_shell: bool,
    #[serde(default = "usual_flight")]
    flight: f32,
    #[serde(default = "one")]
    strength: f32,
});

fn usual_flight() -> f32 {
    Grenade::FLIGHT_SECONDS
}

fn one() -> f32 {
    1.0
}

/// A unit is stored as its bare id.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub(super) enum StoredThrower {
    Unit(UnitId),
    Other(Thing),
}

impl StoredForm<Thing> for StoredThrower {
    fn store(&thrower: &Thing) -> Self {
        thrower.unit().map_or(Self::Other(thrower), Self::Unit)
    }

    fn restore(self, _: ReadContext) -> Option<Thing> {
        Some(match self {
            Self::Unit(id) => Thing::Unit(id),
            Self::Other(thing) => thing,
        })
    }
}

stored!(StoredExtensions for ExtensionState {
    units: BTreeMap<UnitId, SavedValues>,
    entities: Vec<SavedValues>,
    resources: SavedValues,
});

impl StoredForm<ExtensionState> for Option<StoredExtensions> {
    fn store(live: &ExtensionState) -> Self {
        live.values().next().map(|_| StoredExtensions::store(live))
    }

    fn restore(self, context: ReadContext) -> Option<ExtensionState> {
        self.map_or(Some(ExtensionState::default()), |stored| {
            stored.restore(context)
        })
    }
}
