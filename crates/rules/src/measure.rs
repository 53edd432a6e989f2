//! Measures: the numbers that rules can name.

use ironwill_mind::{ActionId, Description, GoalId, Id, MeasureId, Names, TargetId, Vocabulary};

use crate::{
    BuildingKindId, FieldId, KindId, OrderId, ResourceId, Tables, TaskKindId, UpgradeId, VarId,
};

/// What a measure is parameterised by. A family has one measure for each id of that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureFamily {
    /// A single measure, with no parameter.
    Single,
    Orders,
    Targets,
    Kinds,
    Buildings,
    Resources,
    Goals,
    Actions,
    Tasks,
    Vars,
    Derived,
    Upgrades,
    Fields,
    /// Every kind of unit, building, deposit, pickup and signal. Only a candidate has these.
    AnyKinds,
}

/// What a measure can be about, such as the resource in `stock.gold`.
pub trait Subject: Id + 'static {
    #[doc(hidden)]
    const FAMILY: MeasureFamily;
}

macro_rules! subjects {
    ($($id:ty: $family:ident,)*) => {$(
        impl Subject for $id {
            const FAMILY: MeasureFamily = MeasureFamily::$family;
        }
    )*};
}

subjects! {
    OrderId: Orders,
    TargetId: Targets,
    KindId: Kinds,
    BuildingKindId: Buildings,
    ResourceId: Resources,
    GoalId: Goals,
    ActionId: Actions,
    TaskKindId: Tasks,
    UpgradeId: Upgrades,
    VarId: Vars,
    FieldId: Fields,
}

/// Describes how to read one of the rules' measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// The index of the measure's name in the registry, and of the function that reads it.
    pub reader: u16,
    /// The index of the id that the measure is about.
    pub subject: u16,
    pub family: MeasureFamily,
    /// The name under which it is registered, with `{}` for the subject.
    pub pattern: &'static str,
}

impl Measure {
    /// A measure that the rules derive from others. The vocabulary has its formula.
    pub(crate) const DERIVED: Self = Self {
        reader: u16::MAX,
        subject: 0,
        family: MeasureFamily::Derived,
        pattern: "",
    };

    pub fn var(self) -> Option<VarId> {
        (self.family == MeasureFamily::Vars).then(|| VarId::from_index(self.subject.into()))
    }

    pub fn action(self) -> Option<ActionId> {
        (self.family == MeasureFamily::Actions).then(|| ActionId::from_index(self.subject.into()))
    }

    pub fn target(self) -> Option<TargetId> {
        (self.family == MeasureFamily::Targets).then(|| TargetId::from_index(self.subject.into()))
    }
}

/// The names that are local to one kind of mind.
#[derive(Default)]
pub(crate) struct LocalNames<'a> {
    pub targets: Vec<&'a str>,
    pub goals: Vec<&'a str>,
    pub actions: Vec<&'a str>,
    pub derived: Vec<&'a str>,
    /// For each variable, whether this kind of mind can read it.
    pub vars: Vec<bool>,
}

/// A registered measure, or a family of them.
#[derive(Clone, Debug)]
pub struct MeasureEntry {
    /// Its name. In that of a family, `{}` stands for the subject.
    pub pattern: &'static str,
    pub family: MeasureFamily,
    pub description: Description,
    /// Whether a query reads it only for candidates that could still win.
    pub is_costly: bool,
    /// Whether a variable or a derived measure can take its name. Stored rules may use the name of
    /// a measure that their release lacked.
    pub yields: bool,
}

/// The measures that are registered for one kind of mind, or for its candidates.
#[derive(Default)]
pub struct MeasureNames(pub Vec<MeasureEntry>);

impl MeasureNames {
    /// Returns the index of the name. A name that is registered again keeps its index.
    pub fn add(&mut self, pattern: &'static str, family: MeasureFamily) -> usize {
        let is_same = |known: &MeasureEntry| (known.pattern, known.family) == (pattern, family);
        self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push(MeasureEntry {
                pattern,
                family,
                description: Description::default(),
                is_costly: false,
                yields: false,
            });
            self.0.len() - 1
        })
    }

    /// Expands the patterns into a mind's vocabulary, and says how to read each measure in it.
    pub(crate) fn expand(&self, names: &Tables, own: &LocalNames) -> (Vocabulary, Vec<Measure>) {
        let families = [
            (MeasureFamily::Single, vec![""]),
            (MeasureFamily::Orders, name_list(&names.orders)),
            (MeasureFamily::Targets, own.targets.clone()),
            (MeasureFamily::Kinds, name_list(&names.kinds)),
            (MeasureFamily::Buildings, name_list(&names.buildings)),
            (MeasureFamily::Resources, name_list(&names.resources)),
            (MeasureFamily::Goals, own.goals.clone()),
            (MeasureFamily::Actions, own.actions.clone()),
            (MeasureFamily::Tasks, name_list(&names.tasks)),
            (MeasureFamily::Upgrades, name_list(&names.upgrades)),
            (MeasureFamily::Vars, name_list(&names.vars)),
            (MeasureFamily::Fields, name_list(&names.fields)),
        ];
        let chosen = name_list(&names.vars)
            .into_iter()
            .chain(own.derived.iter().copied());
        let chosen: Names<MeasureId> = Names::of("measure", chosen);
        let mut vocabulary = Vocabulary::new([""; 0], &own.targets);
        let mut measures = Vec::new();
        for (family, subjects) in families {
            let entries = Vec::from_iter(
                (0..)
                    .zip(&self.0)
                    .filter(|(_, entry)| entry.family == family),
            );
            let is_its_own = |(subject, _): &(u16, &str)| {
                family != MeasureFamily::Vars || own.vars[usize::from(*subject)]
            };
            for (subject, name) in (0..).zip(subjects).filter(is_its_own) {
                for &(reader, entry) in &entries {
                    let word = entry.pattern.replacen("{}", name, 1);
                    if entry.yields && chosen.get(&word).is_some() {
                        continue;
                    }
                    // A designer's names can produce the same measure name twice. The first one
                    // wins.
                    let id = vocabulary.measures.intern(&word);
                    if vocabulary.measures.len() > measures.len() {
                        vocabulary.describe(id, entry.description.clone());
                        measures.push(Measure {
                            reader,
                            subject,
                            family,
                            pattern: entry.pattern,
                        });
                    }
                }
            }
        }
        (vocabulary, measures)
    }
}

/// All of `names`, in order of id.
pub fn name_list<I: Id>(names: &Names<I>) -> Vec<&str> {
    names.iter().map(|(_, name)| name).collect()
}
