//! Fields: a number on each cell of the ground, which effects add to and which fades and spreads.

use documented::DocumentedFields;
use ironwill_mind::formula::Lookup;
use ironwill_mind::{Checker, Id, Mistake, Quantity, layered};
use serde::{Deserialize, Serialize};

use crate::variable::holder_kinds;
use crate::{FieldId, Formula, KindId, KindRef, RuleFile, Tables, VarScope};

const MAX_VALUE: f32 = 1e6;

/// Who has a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldScope {
    /// There is one, of which a mind knows the part that is in its sight.
    #[default]
    World,
    /// Each side has its own, and knows all of it.
    Team,
}

/// The part of its commander's influence map that a side's field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, DocumentedFields)]
pub enum FieldSource {
    /// The field holds the strength of the enemy's fighters and towers, as the side's commander
    /// knows it.
    Danger,
    /// The field holds the number of the enemy's workers, as the side's commander knows it.
    Prey,
}

layered! {
    #[derive(PartialEq)]
    pub struct FieldSpec {
        /// Who has the field. With `World`, which is the default, there is one, and a mind knows
        /// only the part within its sight. With `Team`, each team shares one with its allies, and
        /// knows all of it.
        of: FieldScope,
        /// `Danger` or `Prey` makes it each side's copy of that part of its commander's influence
        /// map, which its units and their paths can then read, and which nothing else changes. A
        /// side without a commander reads 0.
        source: FieldSource,
        /// Its value on every cell at first, from 0 to its `max`, and 0 unless given.
        start: f32,
        /// Its greatest value, from 0.001 to 1,000,000, and unless given 1, or 100 with a `source`.
        /// Its least value is always 0.
        max: f32,
        /// The share of its difference from `start` that goes in a second, from 0 to 1, and 0
        /// unless given.
        fades: f32,
        /// The share of a cell's value that flows to the open ground beside it in a second, from 0
        /// to 4, and 0 unless given.
        spreads: f32,
        /// What is added to a cell in a second, as a formula of the names of fields, which are read
        /// on that cell. It works only where this field, or one that it names, differs from its
        /// `start`.
        rate: Quantity,
        /// The value above which paths go round a cell that is in sight, unless an order is forced.
        /// Without this, paths ignore the field.
        avoid_above: f32,
        /// The kinds of unit whose paths go round it, with those that are like them, and every
        /// kind unless given.
        avoided_by: Vec<String>,
        /// The colour in which the layer Fields draws it, as red, green and blue from 0 to 255,
        /// without which it is not drawn.
        colour: (u8, u8, u8),
    }
}

/// A number on each cell of the ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Who has one.
    pub of: FieldScope,
    /// The part of the influence map that it holds.
    pub source: Option<FieldSource>,
    /// Its value where nothing has changed it.
    pub start: f32,
    /// Its greatest value. The least is 0.
    pub max: f32,
    /// The RGB colour in which it is drawn.
    pub colour: Option<(u8, u8, u8)>,
    pub fades: f32,
    pub spreads: f32,
    pub rate: Option<Formula<FieldId>>,
    avoid_above: Option<f32>,
    avoided_by: Option<Vec<KindRef>>,
}

impl Field {
    /// The value above which units of `kind` go round a cell, if they do.
    pub fn avoided_above(&self, kind: KindId) -> Option<f32> {
        let kinds = self.avoided_by.as_ref();
        (self.avoid_above)
            .filter(|_| kinds.is_none_or(|kinds| kinds.contains(&KindRef::Unit(kind))))
    }
}

/// The fields that the rate of one with this scope can name.
struct Readable<'a>(FieldScope, &'a Tables, &'a RuleFile);

impl Lookup<FieldId> for Readable<'_> {
    fn find(&self, name: &str) -> Result<FieldId, Mistake> {
        let Self(scope, names, file) = *self;
        let id = names.fields.find(name)?;
        if scope == FieldScope::World && file.fields[id.index()].scope() == FieldScope::Team {
            let cause =
                format!("each side has its own {name:?}, so a field of the world cannot read it");
            return Err(Mistake::new(cause, "give both the same `of`").word(name));
        }
        Ok(id)
    }

    fn get(&self, name: &str) -> Option<FieldId> {
        self.find(name).ok()
    }
}

impl FieldSpec {
    fn scope(&self) -> FieldScope {
        let of_source = self.source.map(|_| FieldScope::Team);
        of_source.or(self.of).unwrap_or_default()
    }

    fn check_source(&self, checker: &mut Checker) {
        let others = [
            ("of", self.of == Some(FieldScope::World)),
            ("start", self.start.is_some()),
            ("fades", self.fades.is_some()),
            ("spreads", self.spreads.is_some()),
            ("rate", self.rate.is_some()),
        ];
        for (name, _) in others.into_iter().filter(|&(_, is_given)| is_given) {
            checker.add(
                name,
                "a field with a source holds just what each side's influence map does",
                "leave this out, or read this field in the rate of another",
            );
        }
    }

    pub(crate) fn compile(&self, names: &Tables, file: &RuleFile, checker: &mut Checker) -> Field {
        let of = self.scope();
        let mut max = 1.0;
        if self.source.is_some() {
            self.check_source(checker);
            max = 100.0;
        }
        let max = checker.bounded("max", self.max.unwrap_or(max), 0.001..=MAX_VALUE);
        let start = checker.bounded("start", self.start.unwrap_or(0.0), 0.0..=max);
        if self.avoided_by.is_some() && self.avoid_above.is_none() {
            checker.add(
                "avoided_by",
                "nothing says which cells they avoid",
                "add avoid_above: 0.5",
            );
        }
        let rate = self
            .rate
            .as_ref()
            .map(|rate| rate.compile(&Readable(of, names, file)));
        Field {
            fades: checker.bounded("fades", self.fades.unwrap_or(0.0), 0.0..=1.0),
            spreads: checker.bounded("spreads", self.spreads.unwrap_or(0.0), 0.0..=4.0),
            rate: rate.and_then(|rate| checker.keep("rate", rate)),
            avoid_above: self
                .avoid_above
                .map(|value| checker.bounded("avoid_above", value, start..=max)),
            avoided_by: (self.avoided_by.as_ref()).map(|listed| {
                holder_kinds("avoided_by", listed, VarScope::Unit, names, file, checker)
            }),
            colour: self.colour,
            source: self.source,
            of,
            start,
            max,
        }
    }
}
