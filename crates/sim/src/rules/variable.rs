//! Variables, and signals: what rules keep beside the standard state.

use ironwill_mind::{Key, MeasureId, Mistake};
use serde::{Deserialize, Serialize};

use super::formula::{Formula, LARGEST, Operation};
use super::spec::{KindSpec, SignalSpec, VarSpec};
use super::symbols::SymbolTable;
use super::{KindRef, SECONDS, Tables};
use crate::ids::{Holder, Thing};
use crate::text::Checker;

/// Who has a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum VarScope {
    #[default]
    Unit,
    Squad,
    Building,
    Team,
}

impl VarScope {
    /// That of the variables which `holder` keeps itself.
    pub(crate) fn of(holder: Holder) -> Option<Self> {
        match holder {
            Holder::Thing(Thing::Unit(_)) => Some(Self::Unit),
            Holder::Thing(Thing::Building(_)) => Some(Self::Building),
            Holder::Thing(_) => None,
            Holder::Squad(_) => Some(Self::Squad),
            Holder::Team(_) => Some(Self::Team),
        }
    }
}

/// A number that the rules keep for each unit, squad, building or team.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Who has one.
    pub of: VarScope,
    /// A few words for the player.
    pub about: String,
    /// The least that it can be.
    pub min: f32,
    /// The most, if the rules set a limit.
    pub max: Option<f32>,
    /// Whether the player is shown it.
    pub show: bool,
    /// The red, green and blue in which it is.
    pub colour: Option<(u8, u8, u8)>,
    pub(crate) start: f32,
    /// What is added in a second.
    pub(crate) rate: Option<Formula<MeasureId>>,
    /// `None` is all.
    kinds: Option<Vec<KindRef>>,
}

impl Variable {
    pub(crate) fn clamp(&self, value: f64) -> f64 {
        value.min(self.max.unwrap_or(LARGEST).into()).max(self.min.into())
    }

    /// Squads and teams are of no kind.
    pub(crate) fn is_kept_by(&self, scope: VarScope, sort: Option<KindRef>) -> bool {
        self.of == scope && self.kinds.as_ref().zip(sort).is_none_or(|(kinds, sort)| kinds.contains(&sort))
    }
}

impl VarSpec {
    /// `glossary` is that of whoever has it.
    pub fn compile(&self, symbols: &SymbolTable, kinds: &[KindSpec], checker: &mut Checker) -> Variable {
        let min = checker.bounded("min", self.min.unwrap_or(0.0), -LARGEST..=LARGEST);
        let max = self.max.map(|max| checker.bounded("max", max, min..=LARGEST));
        let limits = min..=max.unwrap_or(LARGEST);
        let steady = self.rate.as_ref().and_then(|rate| checker.keep("rate", symbols.quantity(rate)));
        let mut terms =
            checker.each("rates", self.rates.as_deref().unwrap_or_default(), |checker, (text, curve, rate)| {
                let measure =
                    curve.check().and_then(|()| symbols.formula(text)).map_err(|mistake| checker.report(mistake));
                let share = Formula::Curve(curve.clone(), measure.ok()?.into());
                Some(Formula::apply(Operation::Multiply, share, Formula::Number(*rate)))
            });
        terms.extend(steady);
        let of = self.of.unwrap_or_default();
        Variable {
            about: self.about.clone().unwrap_or_default(),
            show: self.show.unwrap_or(false),
            colour: self.colour,
            start: checker.bounded("start", self.start.unwrap_or(0.0f32.clamp(min, *limits.end())), limits),
            rate: (!terms.is_empty()).then_some(Formula::Sum(terms)),
            kinds: self.kinds.as_ref().map(|listed| keepers(listed, of, symbols.names, kinds, checker)),
            of,
            min,
            max,
        }
    }
}

/// The kinds that are `listed`, and those that are like them.
fn keepers(listed: &[String], of: VarScope, names: &Tables, kinds: &[KindSpec], checker: &mut Checker) -> Vec<KindRef> {
    let find = |name: &String| match of {
        VarScope::Unit => names.kinds.find(name).map(KindRef::Unit),
        VarScope::Building => names.buildings.find(name).map(KindRef::Building),
        _ => Err(Mistake::new("squads and teams are of no kind", "leave out kinds")),
    };
    let mut sorts = checker.within([Key::Field("kinds")], |checker| {
        Vec::from_iter(listed.iter().filter_map(|name| find(name).map_err(|mistake| checker.report(mistake)).ok()))
    });
    for ((id, _), kind) in names.kinds.iter().zip(kinds) {
        if kind
            .like
            .as_ref()
            .and_then(|like| names.kinds.get(like))
            .is_some_and(|like| sorts.contains(&KindRef::Unit(like)))
        {
            sorts.push(KindRef::Unit(id));
        }
    }
    sorts
}

/// Who senses a signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Hearers {
    #[default]
    Allies,
    Enemies,
    All,
}

/// Something that an effect can send, and a query can find.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SignalKind {
    /// Cells from its sender within which it is sensed.
    pub range: f32,
    /// The red, green and blue in which it is drawn. Without one it is not.
    pub colour: Option<(u8, u8, u8)>,
    pub(crate) seconds: f32,
    pub(crate) to: Hearers,
}

impl SignalSpec {
    pub fn compile(&self, checker: &mut Checker) -> SignalKind {
        SignalKind {
            range: checker.bounded("range", self.range.unwrap_or(14.0), 0.0..=4096.0),
            seconds: checker.bounded("seconds", self.seconds.unwrap_or(2.0), 0.1..=*SECONDS.end()),
            to: self.to.unwrap_or_default(),
            colour: self.colour,
        }
    }
}
