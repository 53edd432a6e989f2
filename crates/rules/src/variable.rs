//! Variables and signals: the state that rules can add to the standard state.

use ironwill_mind::{Checker, Key, MeasureId, Mistake};
use serde::{Deserialize, Serialize};

use crate::formula::{Formula, LARGEST, Operation};
use crate::spec::{KindSpec, SignalSpec, VarSpec};
use crate::symbols::SymbolTable;
use crate::{Holder, KindRef, SECONDS, Tables, Thing};

/// The type of holder that has a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum VarScope {
    #[default]
    Unit,
    Squad,
    Building,
    Team,
}

impl VarScope {
    /// The scope of the variables that `holder` itself has.
    pub fn of(holder: Holder) -> Option<Self> {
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
    /// The type of holder that has it.
    pub of: VarScope,
    /// A short description for the player.
    pub about: String,
    /// Its minimum value.
    pub min: f32,
    /// Its maximum value, if the rules set one.
    pub max: Option<f32>,
    /// Whether it is shown to the player.
    pub show: bool,
    /// The RGB colour in which it is shown.
    pub colour: Option<(u8, u8, u8)>,
    pub start: f32,
    /// The change per second.
    pub rate: Option<Formula<MeasureId>>,
    /// The kinds that have the variable. `None` means every kind.
    kinds: Option<Vec<KindRef>>,
}

impl Variable {
    pub fn clamp(&self, value: f64) -> f64 {
        value
            .min(self.max.unwrap_or(LARGEST).into())
            .max(self.min.into())
    }

    /// Whether a holder of this scope and kind has the variable. Squads and teams have no kind.
    pub fn is_kept_by(&self, scope: VarScope, kind_ref: Option<KindRef>) -> bool {
        self.of == scope
            && self
                .kinds
                .as_ref()
                .zip(kind_ref)
                .is_none_or(|(kinds, kind_ref)| kinds.contains(&kind_ref))
    }
}

impl VarSpec {
    /// `symbols` is the symbol table of the variable's holder.
    pub fn compile(
        &self,
        symbols: &SymbolTable,
        kinds: &[KindSpec],
        checker: &mut Checker,
    ) -> Variable {
        let min = checker.bounded("min", self.min.unwrap_or(0.0), -LARGEST..=LARGEST);
        let max = self
            .max
            .map(|max| checker.bounded("max", max, min..=LARGEST));
        let limits = min..=max.unwrap_or(LARGEST);
        let steady = self
            .rate
            .as_ref()
            .and_then(|rate| checker.keep("rate", symbols.quantity(rate)));
        let mut terms = checker.each(
            "rates",
            self.rates.as_deref().unwrap_or_default(),
            |checker, (text, curve, rate)| {
                let measure = curve
                    .check()
                    .and_then(|()| symbols.formula(text))
                    .map_err(|mistake| checker.report(mistake));
                let share = Formula::Curve(curve.clone(), measure.ok()?.into());
                Some(Formula::apply(
                    Operation::Multiply,
                    share,
                    Formula::Number(*rate),
                ))
            },
        );
        terms.extend(steady);
        let of = self.of.unwrap_or_default();
        Variable {
            about: self.about.clone().unwrap_or_default(),
            show: self.show.unwrap_or(false),
            colour: self.colour,
            start: checker.bounded(
                "start",
                self.start.unwrap_or(0.0f32.clamp(min, *limits.end())),
                limits,
            ),
            rate: (!terms.is_empty()).then_some(Formula::Sum(terms)),
            kinds: self
                .kinds
                .as_ref()
                .map(|listed| holder_kinds(listed, of, symbols.names, kinds, checker)),
            of,
            min,
            max,
        }
    }
}

/// The `listed` kinds, and those that inherit from them through `like`.
fn holder_kinds(
    listed: &[String],
    of: VarScope,
    names: &Tables,
    kinds: &[KindSpec],
    checker: &mut Checker,
) -> Vec<KindRef> {
    let find = |name: &String| match of {
        VarScope::Unit => names.kinds.find(name).map(KindRef::Unit),
        VarScope::Building => names.buildings.find(name).map(KindRef::Building),
        _ => Err(Mistake::new(
            "squads and teams are of no kind",
            "leave out kinds",
        )),
    };
    let mut kind_refs = checker.within([Key::Field("kinds")], |checker| {
        Vec::from_iter(
            listed
                .iter()
                .filter_map(|name| find(name).map_err(|mistake| checker.report(mistake)).ok()),
        )
    });
    for ((id, _), kind) in names.kinds.iter().zip(kinds) {
        if kind
            .like
            .as_ref()
            .and_then(|like| names.kinds.get(like))
            .is_some_and(|like| kind_refs.contains(&KindRef::Unit(like)))
        {
            kind_refs.push(KindRef::Unit(id));
        }
    }
    kind_refs
}

/// Who senses a signal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SignalAudience {
    #[default]
    Allies,
    Enemies,
    All,
}

/// Something that an effect can send, and a query can find.
#[derive(Clone, Debug)]
pub struct SignalKind {
    /// Cells from its sender within which it is sensed.
    pub range: f32,
    /// The RGB colour in which it is drawn. A signal without one is not drawn.
    pub colour: Option<(u8, u8, u8)>,
    pub seconds: f32,
    pub to: SignalAudience,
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
