//! Variables, and signals: what rules keep beside the standard state.

use ironwill_mind::{Key, MeasureId, Mistake};
use serde::{Deserialize, Serialize};

use super::formula::{Formula, LARGEST, Operation};
use super::glossary::Glossary;
use super::spec::{KindSpec, SignalSpec, VarSpec};
use super::{SECONDS, Sort, Tables};
use crate::ids::{Holder, Thing};
use crate::text::Faults;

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
    kinds: Option<Vec<Sort>>,
}

impl Variable {
    pub(crate) fn clamp(&self, value: f64) -> f64 {
        value.min(self.max.unwrap_or(LARGEST).into()).max(self.min.into())
    }

    /// Squads and teams are of no kind.
    pub(crate) fn is_kept_by(&self, scope: VarScope, sort: Option<Sort>) -> bool {
        self.of == scope && self.kinds.as_ref().zip(sort).is_none_or(|(kinds, sort)| kinds.contains(&sort))
    }
}

impl VarSpec {
    /// `glossary` is that of whoever has it.
    pub fn compile(&self, glossary: &Glossary, kinds: &[KindSpec], faults: &mut Faults) -> Variable {
        let min = faults.bounded("min", self.min.unwrap_or(0.0), -LARGEST..=LARGEST);
        let max = self.max.map(|max| faults.bounded("max", max, min..=LARGEST));
        let limits = min..=max.unwrap_or(LARGEST);
        let steady = self.rate.as_ref().and_then(|rate| faults.keep("rate", glossary.quantity(rate)));
        let mut terms =
            faults.each("rates", self.rates.as_deref().unwrap_or_default(), |faults, (text, curve, rate)| {
                let measure =
                    curve.check().and_then(|()| glossary.formula(text)).map_err(|mistake| faults.report(mistake));
                let share = Formula::Curve(curve.clone(), measure.ok()?.into());
                Some(Formula::apply(Operation::Multiply, share, Formula::Number(*rate)))
            });
        terms.extend(steady);
        let of = self.of.unwrap_or_default();
        Variable {
            about: self.about.clone().unwrap_or_default(),
            show: self.show.unwrap_or(false),
            colour: self.colour,
            start: faults.bounded("start", self.start.unwrap_or(0.0f32.clamp(min, *limits.end())), limits),
            rate: (!terms.is_empty()).then_some(Formula::Sum(terms)),
            kinds: self.kinds.as_ref().map(|listed| keepers(listed, of, glossary.names, kinds, faults)),
            of,
            min,
            max,
        }
    }
}

/// The kinds that are `listed`, and those that are like them.
fn keepers(listed: &[String], of: VarScope, names: &Tables, kinds: &[KindSpec], faults: &mut Faults) -> Vec<Sort> {
    let find = |name: &String| match of {
        VarScope::Unit => names.kinds.find(name).map(Sort::Unit),
        VarScope::Building => names.buildings.find(name).map(Sort::Building),
        _ => Err(Mistake::new("squads and teams are of no kind", "leave out kinds")),
    };
    let mut sorts = faults.within([Key::Field("kinds")], |faults| {
        Vec::from_iter(listed.iter().filter_map(|name| find(name).map_err(|mistake| faults.report(mistake)).ok()))
    });
    for ((id, _), kind) in names.kinds.iter().zip(kinds) {
        if kind
            .like
            .as_ref()
            .and_then(|like| names.kinds.get(like))
            .is_some_and(|like| sorts.contains(&Sort::Unit(like)))
        {
            sorts.push(Sort::Unit(id));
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
    pub fn compile(&self, faults: &mut Faults) -> SignalKind {
        SignalKind {
            range: faults.bounded("range", self.range.unwrap_or(14.0), 0.0..=4096.0),
            seconds: faults.bounded("seconds", self.seconds.unwrap_or(2.0), 0.1..=*SECONDS.end()),
            to: self.to.unwrap_or_default(),
            colour: self.colour,
        }
    }
}
