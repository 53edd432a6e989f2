//! Events: lists of effects that happen when something is done by or to a unit or a building.

use documented::DocumentedFields;
use ironwill_mind::{Checker, Id, TargetId};
use serde::{Deserialize, Serialize};

use crate::WeaponId;
use crate::effect::{Effect, EffectSpec, HasTarget};
use crate::spec::WeaponSpec;
use crate::symbols::SymbolTable;

/// Something that happens between a unit or a building, which is the doer, and another party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Event {
    /// Its weapon has hit the other.
    Hit,
    /// Its shell or grenade has come down on the other, which is a place.
    Land,
    /// The other has damaged it.
    Hurt,
    /// It has killed the other.
    Kill,
    /// The other has come into its view.
    See,
    /// The other has made it change teams.
    Captured,
    /// The other has come into its zone with this index.
    Enter(u8),
    /// The other has left that zone.
    Leave(u8),
}

impl Event {
    /// The field that holds its effects.
    pub fn field(self) -> &'static str {
        match self {
            Self::Hit => "on_hit",
            Self::Land => "on_land",
            Self::Hurt => "on_hurt",
            Self::Kill => "on_kill",
            Self::See => "on_see",
            Self::Captured => "on_captured",
            Self::Enter(_) => "on_enter",
            Self::Leave(_) => "on_leave",
        }
    }
}

/// The effects that answer an event.
#[derive(Clone, Debug)]
pub struct Handler {
    pub event: Event,
    /// The weapon that it belongs to. A kind's own answers for all its weapons.
    pub weapon: Option<WeaponId>,
    pub does: Vec<Effect>,
}

/// The results of a query, with effects for those that come and go.
#[derive(Clone, Debug, Serialize, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub struct ZoneSpec {
    /// The target whose query marks out the zone. Its results are looked at ten times a second.
    target: String,
    /// The effects that happen when something comes among the query's results, with that as their
    /// target.
    #[serde(default)]
    on_enter: Vec<EffectSpec>,
    /// The effects that happen when something is no longer among the results, with that as their
    /// target. Everything leaves when the zone's owner dies.
    #[serde(default)]
    on_leave: Vec<EffectSpec>,
}

impl ZoneSpec {
    pub(crate) fn compile(
        &self,
        index: u8,
        symbols: &SymbolTable,
        handlers: &mut Vec<Handler>,
        checker: &mut Checker,
    ) -> Option<TargetId> {
        let lists = [
            (Event::Enter(index), &self.on_enter),
            (Event::Leave(index), &self.on_leave),
        ];
        for (event, does) in lists {
            handlers.extend(symbols.handler(event, Some(does), checker));
        }
        checker.keep("target", symbols.query_target(&self.target))
    }
}

impl SymbolTable<'_> {
    pub(crate) fn handler(
        &self,
        event: Event,
        does: Option<&Vec<EffectSpec>>,
        checker: &mut Checker,
    ) -> Option<Handler> {
        let does = self.effects(event.field(), does?, HasTarget::Yes, checker);
        (!does.is_empty()).then_some(Handler {
            event,
            weapon: None,
            does,
        })
    }

    /// The handlers of each weapon that `is_held`. Units and buildings have different measures, so
    /// a weapon's effects are compiled for each of the two that has it.
    pub(crate) fn weapon_handlers(
        &self,
        weapons: &[WeaponSpec],
        is_held: impl Fn(WeaponId) -> bool,
        checker: &mut Checker,
    ) -> Vec<Handler> {
        let mut handlers = Vec::new();
        for (id, weapon) in (0..)
            .map(WeaponId::from_index)
            .zip(weapons)
            .filter(|(id, _)| is_held(*id))
        {
            for (event, does) in [(Event::Hit, &weapon.on_hit), (Event::Land, &weapon.on_land)] {
                let handler = checker.named("weapons", &weapon.name, |checker| {
                    self.handler(event, does.as_ref(), checker)
                });
                handlers.extend(handler.map(|handler| Handler {
                    weapon: Some(id),
                    ..handler
                }));
            }
        }
        handlers
    }
}
