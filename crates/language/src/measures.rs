//! The measures that a formula can name, and the names that they have inside them.

use std::ops::Range;

use ironwill_mind::GameVocabulary;
use ironwill_rules::{MeasureEntry, MeasureFamily, MindKind, PerMind, Registry, TaskMeasure};

use crate::roles::{Role, lists};
use crate::{List, Name, Scope};

pub(crate) const FORMULA_WORDS: [&str; 7] = ["min", "max", "abs", "floor", "and", "or", "not"];

/// A measure, or a family of them such as `stock.{}`.
#[derive(Clone)]
pub(crate) struct Pattern {
    /// Its name, with `{}` for the subject of a family.
    pub text: String,
    /// The lists that the subject comes from.
    pub subjects: Vec<List>,
    pub sentence: String,
}

pub(crate) struct Measures {
    /// Those of candidates are among them, as `it.NAME`.
    pub of_minds: PerMind<Vec<Pattern>>,
    pub of_tasks: Vec<Pattern>,
    of_fields: Vec<Pattern>,
}

impl Pattern {
    fn new(
        text: impl Into<String>,
        subjects: &[&str],
        mind: MindKind,
        sentence: impl ToString,
    ) -> Self {
        Self {
            text: text.into(),
            subjects: lists(subjects, &[mind]),
            sentence: sentence.to_string(),
        }
    }

    fn registered(prefix: &str, entry: &MeasureEntry, mind: MindKind) -> Self {
        let subjects: &[&str] = match entry.family {
            MeasureFamily::Single => &[],
            MeasureFamily::Orders => &["orders"],
            MeasureFamily::Targets => &["targets"],
            MeasureFamily::Kinds => &["kinds"],
            MeasureFamily::Buildings => &["buildings"],
            MeasureFamily::Resources => &["resources"],
            MeasureFamily::Goals => &["goals"],
            MeasureFamily::Actions => &["actions"],
            MeasureFamily::Tasks => &["tasks"],
            MeasureFamily::Vars => &["vars"],
            MeasureFamily::Derived => &["measures"],
            MeasureFamily::Upgrades => &["upgrades"],
            MeasureFamily::Fields => &["fields"],
            MeasureFamily::AnyKinds => &["kinds", "buildings", "resources", "pickups", "signals"],
        };
        // A candidate that has a goal is a unit, whoever looks at it.
        let is_of_unit = !prefix.is_empty() && entry.family == MeasureFamily::Goals;
        let mind = if is_of_unit { MindKind::Unit } else { mind };
        Self::new(
            format!("{prefix}{}", entry.pattern),
            subjects,
            mind,
            &entry.description,
        )
    }

    pub fn is_of_candidate(&self) -> bool {
        self.text.starts_with("it.")
    }

    /// The bytes of `word` that stand for the subject, if it is of this family.
    fn subject_in(&self, word: &str) -> Option<Range<usize>> {
        let (before, after) = self.text.split_once("{}")?;
        let subject = before.len()..word.len().checked_sub(after.len())?;
        let fits = word.get(..subject.start)?.eq_ignore_ascii_case(before)
            && word.get(subject.end..)?.eq_ignore_ascii_case(after);
        Some(subject).filter(|subject| fits && !subject.is_empty())
    }
}

impl Measures {
    pub fn of_ironwill(registry: &Registry) -> Self {
        let of_mind = |mind: MindKind| {
            let own = &registry.minds[mind];
            let measures = own
                .measures
                .0
                .iter()
                .map(|entry| Pattern::registered("", entry, mind));
            let features = own
                .features
                .0
                .iter()
                .map(|entry| Pattern::registered("it.", entry, mind));
            measures.chain(features).chain([derived(mind)]).collect()
        };
        let of_task = |(name, measure): (&str, TaskMeasure)| {
            Pattern::new(name, &[], MindKind::Unit, measure.description())
        };
        Self {
            of_minds: PerMind(MindKind::ALL.map(of_mind)),
            of_tasks: TaskMeasure::all().map(of_task).collect(),
            of_fields: vec![Pattern::new("{}", &["fields", "vars"], MindKind::Unit, "")],
        }
    }

    pub fn of_game(vocabulary: &GameVocabulary) -> Self {
        let mind = MindKind::Unit;
        let mut patterns = vec![Pattern::new("{}", &["vars"], mind, ""), derived(mind)];
        for (name, sentence) in &vocabulary.measures {
            patterns.push(Pattern::new(name, &[], mind, sentence));
            let is_target =
                |owner: &str| vocabulary.targets.iter().any(|(target, _)| target == owner);
            if let Some((_, feature)) = name.split_once('.').filter(|(owner, _)| is_target(owner)) {
                patterns.push(Pattern::new(format!("it.{feature}"), &[], mind, sentence));
                patterns.push(Pattern::new(
                    format!("{{}}.{feature}"),
                    &["targets"],
                    mind,
                    sentence,
                ));
            }
        }
        for (text, list, description) in GameVocabulary::built_in_measures() {
            patterns.push(Pattern::new(text, &[list], mind, description));
        }
        Self {
            of_minds: PerMind(MindKind::ALL.map(|_| patterns.clone())),
            of_tasks: Vec::new(),
            of_fields: Vec::new(),
        }
    }

    /// The measures that text of this role can name.
    pub fn of(&self, role: &Role) -> Vec<&Pattern> {
        match role {
            Role::Formula(minds) => minds
                .iter()
                .flat_map(|&mind| &self.of_minds[mind])
                .collect(),
            Role::Fact(mind) => self.of_minds[*mind].iter().collect(),
            Role::TaskFormula => self.of_tasks.iter().collect(),
            Role::FieldFormula => self.of_fields.iter().collect(),
            _ => Vec::new(),
        }
    }
}

fn derived(mind: MindKind) -> Pattern {
    Pattern::new("{}", &["measures"], mind, "")
}

/// A measure in a formula. The bytes are those of the formula.
pub(crate) struct MeasureUse<'a> {
    pub span: Range<usize>,
    pub pattern: &'a Pattern,
    pub subject: Option<(Name, Range<usize>)>,
}

impl Scope<'_> {
    /// The known measures in `formula`.
    pub(crate) fn measures_in(&self, formula: &str, role: &Role) -> Vec<MeasureUse<'_>> {
        let patterns = self.language.measures.of(role);
        let find = |span: Range<usize>| self.measure(formula, span, &patterns);
        // A name can have spaces and signs in it, if it is all that the text says.
        match find(0..formula.len()) {
            Some(whole) => vec![whole],
            None => words(formula).filter_map(find).collect(),
        }
    }

    fn measure<'a>(
        &self,
        formula: &str,
        span: Range<usize>,
        patterns: &[&'a Pattern],
    ) -> Option<MeasureUse<'a>> {
        let word = &formula[span.clone()];
        let with_subject = |&pattern: &&'a Pattern| {
            let inside = pattern.subject_in(word)?;
            let name = self.find(&pattern.subjects, &word[inside.clone()])?;
            Some((
                pattern,
                Some((name, span.start + inside.start..span.start + inside.end)),
            ))
        };
        // A variable or a derived measure that has a standard measure's name takes its place.
        let mut own = patterns
            .iter()
            .filter(|pattern| ["{}", "it.{}"].contains(&&*pattern.text));
        let single = || {
            patterns
                .iter()
                .find(|pattern| pattern.text.eq_ignore_ascii_case(word))
        };
        let (pattern, subject) = own
            .find_map(with_subject)
            .or_else(|| Some((*single()?, None)))
            .or_else(|| patterns.iter().find_map(with_subject))?;
        Some(MeasureUse {
            span,
            pattern,
            subject,
        })
    }
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "._".contains(letter)
}

/// The bytes of each word of a formula that is no number.
fn words(formula: &str) -> impl Iterator<Item = Range<usize>> {
    let span = |word: &str| {
        let start = word.as_ptr().addr() - formula.as_ptr().addr();
        start..start + word.len()
    };
    formula
        .split(|letter| !is_in_word(letter))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit() && first != '.'))
        .map(span)
}
