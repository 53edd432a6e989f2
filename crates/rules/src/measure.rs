//! Measures: the numbers that rules can name. Units, squads and commanders each have their own, in
//! the same encoding.

use std::collections::BTreeSet;

use ironwill_mind::{ActionId, GoalId, Id, IdSet, MeasureId, Names, TargetId, Vocabulary};

use crate::{
    BuildingKindId, DerivedId, KindId, OrderId, ResourceId, Tables, TaskKindId, UpgradeId, VarId,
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
    DerivedId: Derived,
}

/// Describes how to read one of the rules' measures.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// The index of the measure's name in the registry, and of the function that reads it.
    pub reader: u16,
    /// The index of the id that the measure is about.
    pub subject: u16,
    pub family: MeasureFamily,
}

impl Measure {
    /// The measure's index among the derived measures, if it is one.
    #[inline]
    pub fn derived(self) -> Option<usize> {
        (self.family == MeasureFamily::Derived).then_some(self.subject.into())
    }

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
pub struct LocalNames<'a> {
    pub targets: Vec<&'a str>,
    pub goals: Vec<&'a str>,
    pub actions: Vec<&'a str>,
    pub derived: Vec<&'a str>,
    /// For each variable, whether this kind of mind can read it.
    pub vars: Vec<bool>,
}

/// The name patterns of one kind of mind's measures. In the pattern of a family, `{}` stands for
/// the subject.
#[derive(Default)]
pub struct MeasureNames(Vec<(&'static str, MeasureFamily)>);

impl MeasureNames {
    /// Returns the index of the name. A name that is registered again keeps its index.
    pub fn add(&mut self, name: &'static str, family: MeasureFamily) -> usize {
        self.0
            .iter()
            .position(|known| *known == (name, family))
            .unwrap_or_else(|| {
                self.0.push((name, family));
                self.0.len() - 1
            })
    }

    pub fn pattern(&self, measure: Measure) -> &'static str {
        self.0[usize::from(measure.reader)].0
    }

    /// Expands the patterns into a mind's vocabulary, and describes each measure in it.
    pub fn expand(&self, names: &Tables, own: &LocalNames) -> (Vocabulary, Vec<Measure>) {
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
            (MeasureFamily::Derived, own.derived.clone()),
        ];
        let mut words = Vec::new();
        let mut measures = Vec::new();
        let mut taken = BTreeSet::new();
        for (family, subjects) in families {
            let is_its_own = |(subject, _): &(u16, &str)| {
                family != MeasureFamily::Vars || own.vars[usize::from(*subject)]
            };
            for (subject, name) in (0..).zip(subjects).filter(is_its_own) {
                for (reader, (pattern, _)) in
                    (0..).zip(&self.0).filter(|(_, (_, own))| *own == family)
                {
                    let word = pattern.replacen("{}", name, 1);
                    // A designer's names can produce the same measure name twice. The first one
                    // wins.
                    if taken.insert(word.to_lowercase()) {
                        words.push(word);
                        measures.push(Measure {
                            reader,
                            subject,
                            family,
                        });
                    }
                }
            }
        }
        (Vocabulary::new(words, &own.targets), measures)
    }
}

/// All of `names`, in order of id.
pub fn name_list<I: Id>(names: &Names<I>) -> Vec<&str> {
    names.iter().map(|(_, name)| name).collect()
}

/// The functions that read one kind of mind's measures, in the same order as their names.
pub struct MeasureReaders<F: ?Sized> {
    all: Vec<Box<F>>,
    /// The indices of the readers that need a search.
    costly: Vec<usize>,
}

impl<F: ?Sized> Default for MeasureReaders<F> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            costly: Vec::new(),
        }
    }
}

impl<F: ?Sized> MeasureReaders<F> {
    /// `position` is what [`MeasureNames::add`] returned.
    pub fn put(&mut self, position: usize, read: Box<F>) {
        match self.all.get_mut(position) {
            Some(earlier) => *earlier = read,
            None => self.all.push(read),
        }
    }

    pub fn mark_costly(&mut self, position: usize) {
        self.costly.push(position);
    }

    #[inline]
    pub fn of(&self, measure: Measure) -> &F {
        &self.all[usize::from(measure.reader)]
    }

    /// The reader of each of `measures`, with its subject. A costly measure gets `None` unless it
    /// is `wanted`.
    pub fn of_each<'a>(
        &'a self,
        measures: &'a [Measure],
        wanted: &'a IdSet<MeasureId>,
    ) -> impl Iterator<Item = Option<(&'a F, usize)>> {
        measures.iter().enumerate().map(|(index, &measure)| {
            let is_read = wanted.contains(MeasureId::from_index(index))
                || !self.costly.contains(&measure.reader.into());
            is_read.then(|| (self.of(measure), measure.subject.into()))
        })
    }
}
