//! What a unit or a building does without thinking: effects at its start, periodic routines,
//! answers to events, and effects at its death.

use documented::DocumentedFields;
use ironwill_mind::{Checker, MeasureId, TargetId, Test, at_most};
use serde::{Deserialize, Serialize};

use crate::effect::{Effect, EffectSpec, HasTarget};
use crate::event::{Event, Handler, ZoneSpec};
use crate::formula::Formula;
use crate::symbols::SymbolTable;
use crate::{MindRules, TICKS_PER_SECOND, WeaponId};

const MAX_ROUTINES: usize = 64;
const MAX_ZONES: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize, DocumentedFields)]
#[serde(deny_unknown_fields)]
pub struct RoutineSpec {
    /// The time between two of its turns, counted from the start of the unit or the building, from
    /// 0.1 to 1,000,000 seconds, and 0.2 unless given.
    every: Option<f32>,
    /// The tests that must all pass for its effects to happen, and none unless given.
    #[serde(default)]
    when: Vec<Test>,
    /// The target of its effects, and none unless given. The routine waits while that is not known.
    target: Option<String>,
    /// The effects that happen at each turn, which must be given. If they cannot happen, the
    /// routine tries again at its next turn.
    does: Vec<EffectSpec>,
}

#[derive(Clone, Debug)]
pub struct Routine {
    /// The period in thousandths of a tick, so that one which is not a whole number of ticks does
    /// not drift.
    period: u64,
    pub when: Vec<Formula<MeasureId>>,
    pub target: Option<TargetId>,
    pub does: Vec<Effect>,
}

#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    pub on_start: Vec<Effect>,
    pub on_death: Vec<Effect>,
    pub routines: Vec<Routine>,
    /// Its own, and then those of its weapons.
    pub handlers: Vec<Handler>,
    pub zones: Vec<TargetId>,
}

/// The fields of a kind that define its lifecycle.
pub(super) struct LifecycleSpec<'a> {
    pub on_start: &'a Option<Vec<EffectSpec>>,
    pub on_death: &'a Option<Vec<EffectSpec>>,
    /// `routines`, then `add_routines`.
    pub routines: [&'a Option<Vec<RoutineSpec>>; 2],
    pub events: [(Event, &'a Option<Vec<EffectSpec>>); 5],
    pub zones: &'a Option<Vec<ZoneSpec>>,
}

/// The [`LifecycleSpec`] of a kind of unit or of building, whose fields have the same names.
macro_rules! lifecycle_spec {
    ($spec:expr) => {
        $crate::lifecycle::LifecycleSpec {
            on_start: &$spec.on_start,
            on_death: &$spec.on_death,
            routines: [&$spec.routines, &$spec.add_routines],
            events: [
                ($crate::Event::Hit, &$spec.on_hit),
                ($crate::Event::Hurt, &$spec.on_hurt),
                ($crate::Event::Kill, &$spec.on_kill),
                ($crate::Event::See, &$spec.on_see),
                ($crate::Event::Captured, &$spec.on_captured),
            ],
            zones: &$spec.zones,
        }
    };
}
pub(super) use lifecycle_spec;

impl LifecycleSpec<'_> {
    pub fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> Lifecycle {
        let mut routines = Vec::new();
        for (field, specs) in ["routines", "add_routines"].into_iter().zip(self.routines) {
            let compile =
                |checker: &mut Checker, spec: &RoutineSpec| Some(spec.compile(symbols, checker));
            routines.extend(checker.each(field, specs.as_deref().unwrap_or_default(), compile));
        }
        checker.keep(
            "routines",
            at_most(MAX_ROUTINES, routines.len(), "routines"),
        );
        let handler =
            |(event, does): (Event, &Option<_>)| symbols.handler(event, does.as_ref(), checker);
        let mut handlers = Vec::from_iter(self.events.into_iter().filter_map(handler));
        let zones = self.zones.as_deref().unwrap_or_default();
        checker.keep("zones", at_most(MAX_ZONES, zones.len(), "zones"));
        let mut indexes = 0..;
        let zones = checker.each(
            "zones",
            &zones[..zones.len().min(MAX_ZONES)],
            |checker, zone| zone.compile(indexes.next()?, symbols, &mut handlers, checker),
        );
        Lifecycle {
            handlers,
            zones,
            on_start: symbols.effects(
                "on_start",
                self.on_start.as_deref().unwrap_or_default(),
                HasTarget::No,
                checker,
            ),
            on_death: symbols.effects(
                "on_death",
                self.on_death.as_deref().unwrap_or_default(),
                HasTarget::Yes,
                checker,
            ),
            routines,
        }
    }
}

impl Routine {
    /// The period, rounded down to whole ticks.
    pub fn ticks(&self) -> u32 {
        (self.period / 1000) as u32
    }

    /// Whether the routine is due `age` ticks after its start.
    pub fn is_due(&self, age: u32) -> bool {
        u64::from(age) * 1000 % self.period < 1000
    }
}

impl RoutineSpec {
    fn compile(&self, symbols: &SymbolTable, checker: &mut Checker) -> Routine {
        Routine {
            period: (f64::from(checker.bounded("every", self.every.unwrap_or(0.2), 0.1..=1e6))
                * 1000.0)
                .round() as u64
                * u64::from(TICKS_PER_SECOND),
            when: self
                .when
                .iter()
                .filter_map(|test| checker.keep("when", symbols.test(test)))
                .collect(),
            target: self
                .target
                .as_ref()
                .and_then(|name| checker.keep("target", symbols.target(name))),
            does: symbols.effects("does", &self.does, HasTarget::of(&self.target), checker),
        }
    }
}

impl Lifecycle {
    /// All of the lifecycle's effects, including nested ones.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let lists = self
            .routines
            .iter()
            .map(|routine| &routine.does)
            .chain([&self.on_start, &self.on_death])
            .chain(self.handlers.iter().map(|handler| &handler.does));
        lists.flat_map(|list| Effect::flatten(list))
    }

    /// The lists that answer `event`, in which `weapon` was used.
    pub fn answers(
        &self,
        event: Event,
        weapon: Option<WeaponId>,
    ) -> impl Iterator<Item = &[Effect]> {
        let suits = move |own: &&Handler| {
            own.event == event && (own.weapon.is_none() || own.weapon == weapon)
        };
        self.handlers.iter().filter(suits).map(|own| &own.does[..])
    }

    /// The measures that its tests and effects read.
    pub fn measures(&self) -> impl Iterator<Item = MeasureId> {
        let tests = self.routines.iter().flat_map(|routine| &routine.when);
        tests
            .flat_map(Formula::measures)
            .chain(self.effects().flat_map(Effect::measures))
    }

    /// The targets that it reads or acts on.
    pub(crate) fn required_targets(&self, rules: &MindRules) -> Vec<TargetId> {
        let named = self.routines.iter().filter_map(|routine| routine.target);
        rules.required_targets(
            self.measures(),
            named.chain(self.effects().filter_map(crate::target_of)),
        )
    }
}
