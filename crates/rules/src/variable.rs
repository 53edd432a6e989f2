//! Variables and signals: the state that rules can add to the standard state.

use ironwill_mind::{Checker, Key, Mistake, language};
use serde::{Deserialize, Serialize};

use crate::spec::{SignalSpec, VarSpec};
use crate::symbols::SymbolTable;
use crate::{Holder, KindRef, MindKind, RuleFile, SECONDS, Tables, Thing};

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
    /// The kind of mind whose measures a variable's rate reads. A team has a building's.
    pub fn reader(self) -> MindKind {
        match self {
            Self::Unit => MindKind::Unit,
            Self::Squad => MindKind::Squad,
            Self::Building | Self::Team => MindKind::Building,
        }
    }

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

/// How a unit or a building looks while it has a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StatusLook {
    /// Flames rise from it.
    Flames,
    /// Crystals stand round its feet.
    Frost,
    /// Stars circle over it.
    Stars,
    /// A bubble surrounds it.
    Bubble,
    /// Drops fall from it.
    Drops,
}

/// A number that the rules keep for each unit, squad, building or team.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// The type of holder that has it.
    pub of: VarScope,
    number: language::Variable,
    /// Whether it is shown to the player.
    pub show: bool,
    /// The RGB colour in which it is shown.
    pub colour: Option<(u8, u8, u8)>,
    /// How its holder looks while it is above its minimum.
    pub look: Option<StatusLook>,
    /// The kinds that have the variable. `None` means every kind.
    kinds: Option<Vec<KindRef>>,
}

/// Its description, its limits, its start and its rate.
impl std::ops::Deref for Variable {
    type Target = language::Variable;

    #[inline]
    fn deref(&self) -> &language::Variable {
        &self.number
    }
}

impl Variable {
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
        file: &RuleFile,
        checker: &mut Checker,
    ) -> Variable {
        let of = self.of.unwrap_or_default();
        Variable {
            number: self.written().compile(symbols, checker),
            show: self.show.unwrap_or(false),
            colour: self.colour,
            look: self.look,
            kinds: self
                .kinds
                .as_ref()
                .map(|listed| holder_kinds("kinds", listed, of, symbols.names, file, checker)),
            of,
        }
    }
}

/// The `listed` kinds, and those that inherit from them through `like`.
pub(crate) fn holder_kinds(
    field: &'static str,
    listed: &[String],
    of: VarScope,
    names: &Tables,
    file: &RuleFile,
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
    let mut kind_refs = checker.within([Key::Field(field)], |checker| {
        Vec::from_iter(
            listed
                .iter()
                .filter_map(|name| find(name).map_err(|mistake| checker.report(mistake)).ok()),
        )
    });
    let units = file
        .kinds
        .iter()
        .map(|kind| (&kind.name, &kind.like))
        .filter(|_| of == VarScope::Unit);
    let buildings = file
        .buildings
        .iter()
        .map(|kind| (&kind.name, &kind.like))
        .filter(|_| of == VarScope::Building);
    for (name, like) in units.chain(buildings) {
        if like
            .as_ref()
            .and_then(|like| find(like).ok())
            .is_some_and(|like| kind_refs.contains(&like))
        {
            kind_refs.extend(find(name));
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
