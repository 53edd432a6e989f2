//! Rules in words.

use ironwill_mind::editing::{EntryId, read};
use ironwill_mind::{Condition, Curve, Description, GoalKind, Test};
use ironwill_syntax::Tree;

use super::curves::{Shape, threshold};
use super::{MindPage, Phrase};
use crate::parts::{number, title};

const ONLY_IF: &str = "only if ";
const OPERATORS: [(&str, &str); 7] = [
    (">=", "is at least"),
    ("<=", "is at most"),
    ("==", "is"),
    ("!=", "is not"),
    ("<", "is under"),
    (">", "is over"),
    ("*", "×"),
];
const NEGATIONS: [(&str, &str); 6] = [
    (" is ", " is not "),
    (" are ", " are not "),
    (" can ", " cannot "),
    (" knows ", " does not know "),
    (" has a", " does not have a"),
    (" would ", " would not "),
];

pub(super) fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// `clause` with its first verb negated.
fn negated(clause: &str) -> String {
    let found = NEGATIONS
        .iter()
        .filter_map(|pair| Some((clause.find(pair.0)?, pair)));
    let is_compound = clause.contains(" and ") || clause.contains(" or ");
    match found.min().filter(|_| !is_compound) {
        Some((_, (verb, negation))) => clause.replacen(verb, negation, 1),
        None => format!("it is not so that {clause}"),
    }
}

fn affirmed(clause: &str, holds: bool) -> String {
    if holds {
        clause.to_owned()
    } else {
        negated(clause)
    }
}

fn outside_brackets(formula: &str) -> String {
    let mut depth = 0;
    formula
        .chars()
        .filter(|&letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        })
        .collect()
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_.".contains(letter)
}

impl<V> MindPage<'_, V> {
    pub(super) fn description(&self, measure: &str) -> Option<Description> {
        if measure.starts_with("it.") {
            let mut all = self.words.candidate_measures().into_iter();
            return Some(all.find(|(name, _)| name == measure)?.1);
        }
        let vocabulary = self.rules.vocabulary();
        vocabulary
            .description(vocabulary.measures.get(measure)?)
            .cloned()
    }

    /// A measure or a formula in words.
    pub(super) fn phrase(&self, measure: &str) -> Phrase {
        if !measure.chars().all(is_in_a_name) {
            return self.formula(measure);
        }
        self.words.measure(measure).unwrap_or_else(|| {
            let description = self.description(measure).unwrap_or_default();
            let whether = description
                .sentence
                .strip_prefix("Whether ")
                .filter(|rest| !rest.contains("{}"));
            let name = spaced(measure.trim_start_matches("it."));
            match (whether, name.split_once('.')) {
                (_, Some((target, "known"))) => Phrase::Clause(format!("it knows of a {target}")),
                (_, Some((target, "distance"))) => {
                    Phrase::Noun(format!("the distance to the {target}"))
                }
                (Some(clause), None) => Phrase::Clause(clause.trim_end_matches('.').to_owned()),
                (_, Some((target, what))) if description.unit == Description::FLAG => {
                    Phrase::Clause(format!("the {target} is {what}"))
                }
                (_, Some((target, what))) => Phrase::Noun(format!("the {target}'s {what}")),
                _ if description.unit == Description::FLAG => {
                    Phrase::Clause(format!("it is {name}"))
                }
                _ => Phrase::Noun(format!("its {name}")),
            }
        })
    }

    fn formula(&self, formula: &str) -> Phrase {
        if let Some(rest) = formula
            .strip_prefix("not ")
            .filter(|rest| rest.chars().all(is_in_a_name))
        {
            return Phrase::Clause(self.test(&Test::Below(rest.to_owned(), 1.0)));
        }
        let terms = Vec::from_iter(
            formula
                .split(" * ")
                .filter(|_| formula.contains(" * "))
                .map(|term| self.phrase(term)),
        );
        if !terms.is_empty() && terms.iter().all(Phrase::is_flag) && !formula.contains('(') {
            return Phrase::Clause(Vec::from_iter(terms.iter().map(Phrase::text)).join(" and "));
        }
        let outer = outside_brackets(formula);
        let is_flag = outer.contains(['<', '>', '='])
            || outer
                .split_whitespace()
                .any(|word| ["and", "or", "not"].contains(&word));
        let letters = Vec::from_iter(formula.chars());
        let pieces = letters
            .chunk_by(|&a, &b| is_in_a_name(a) == is_in_a_name(b))
            .map(String::from_iter);
        let text = String::from_iter(pieces.map(|piece| {
            match &*piece {
                "and" | "or" | "not" => piece,
                "abs" => "the size of ".to_owned(),
                "min" => "the lesser of ".to_owned(),
                "max" => "the greater of ".to_owned(),
                "floor" => "the whole part of ".to_owned(),
                _ if piece.starts_with(char::is_alphabetic) => {
                    self.phrase(&piece).text().to_owned()
                }
                _ => OPERATORS
                    .iter()
                    .fold(piece, |text, (sign, words)| text.replace(sign, words)),
            }
        }));
        if is_flag {
            Phrase::Clause(text)
        } else {
            Phrase::Noun(text)
        }
    }

    /// A value of `measure` with its unit, if it has one.
    pub(super) fn amount(&self, measure: &str, value: f32) -> String {
        match self
            .description(measure)
            .map(|description| description.unit)
        {
            Some(Description::SHARE) => format!("{}%", number(value * 100.0)),
            Some("seconds") => format!("{} s", number(value)),
            Some(unit @ ("cells" | "metres" | "degrees")) => format!("{} {unit}", number(value)),
            _ => number(value),
        }
    }

    /// Such as "more as incoming fire grows".
    pub(super) fn factor(&self, measure: &str, curve: &Curve) -> String {
        let phrase = self.phrase(measure);
        let edge = || self.amount(measure, threshold(curve).unwrap_or_default());
        match (Shape::of(curve, phrase.is_flag()), phrase) {
            (Shape::Varies, Phrase::Clause(clause)) => format!("the same whether or not {clause}"),
            (shape, Phrase::Clause(clause)) => {
                format!("{} {clause}", shape.label(true).to_lowercase())
            }
            (Shape::OnlyFrom, Phrase::Noun(noun)) => match (
                noun.strip_prefix("its number of "),
                noun.strip_prefix("the number of "),
            ) {
                (Some(things), _) => format!("only if it has {} or more {things}", edge()),
                (_, Some(things)) => format!("only if there are {} or more {things}", edge()),
                _ => format!("only if {noun} is at least {}", edge()),
            },
            (Shape::OnlyUnder, Phrase::Noun(noun)) => format!("only if {noun} is under {}", edge()),
            (Shape::Rises, Phrase::Noun(noun)) => format!("more as {noun} grows"),
            (Shape::Falls, Phrase::Noun(noun)) => format!("less as {noun} grows"),
            (Shape::Varies, Phrase::Noun(noun)) => format!("varying with {noun}"),
        }
    }

    pub(super) fn test(&self, test: &Test) -> String {
        let compared = |measure: &str, is_above: bool, limit: f32| match self.phrase(measure) {
            Phrase::Clause(clause) => affirmed(&clause, is_above),
            Phrase::Noun(noun) => format!(
                "{noun} is {} {}",
                if is_above { "over" } else { "under" },
                self.amount(measure, limit)
            ),
        };
        match test {
            Test::Known(target) => compared(&format!("{target}.known"), true, 0.0),
            Test::Unknown(target) => compared(&format!("{target}.known"), false, 1.0),
            Test::Above(measure, limit) => compared(measure, true, *limit),
            Test::Below(measure, limit) => compared(measure, false, *limit),
            Test::Any(tests) => {
                Vec::from_iter(tests.iter().map(|test| self.test(test))).join(", or ")
            }
            other => format!("{other:?}"),
        }
    }

    /// Such as "worse as its distance grows".
    pub(super) fn cost(&self, measure: &str, weight: f32) -> String {
        let way = match weight {
            0.0 => "no different",
            ..0.0 => "better",
            _ => "worse",
        };
        match self.phrase(measure) {
            Phrase::Clause(clause) => format!("{way} if {clause}"),
            Phrase::Noun(noun) => format!("{way} as {noun} grows"),
        }
    }

    pub(super) fn condition(&self, condition: &Condition) -> String {
        let flag = |fact: &str| {
            self.words
                .fact(fact)
                .unwrap_or_else(|| format!("it is {}", spaced(fact)))
        };
        let counter = |fact: &str| self.phrase(fact).text().to_owned();
        match condition {
            Condition::Is(fact) => flag(fact),
            Condition::Not(fact) => negated(&flag(fact)),
            Condition::AtLeast(fact, count) => format!("{} is at least {count}", counter(fact)),
            Condition::Below(fact, count) => format!("{} is under {count}", counter(fact)),
            Condition::Equals(fact, value) => format!("{} is {}", counter(fact), spaced(value)),
            Condition::Differs(fact, value) => {
                format!("{} is not {}", counter(fact), spaced(value))
            }
            other => other.to_string(),
        }
    }

    /// One item of a list of an entry, in words.
    pub(super) fn item(&self, list: &str, item: &str) -> String {
        let words = match list {
            "factors" => {
                read::<(String, Curve)>(item).map(|(measure, curve)| self.factor(&measure, &curve))
            }
            "costs" => {
                read::<(String, f32)>(item).map(|(measure, weight)| self.cost(&measure, weight))
            }
            "tests" => read(item).map(|test| format!("only if {}", self.test(&test))),
            "wants" => {
                read(item).map(|condition| format!("wants that {}", self.condition(&condition)))
            }
            _ => Some(self.role(item)),
        };
        words.unwrap_or_else(|| item.to_owned())
    }

    /// All the items of some lists of `entry`, in words.
    pub(super) fn clauses(&self, entry: &EntryId, lists: &[&str]) -> Vec<String> {
        let of_list = |list: &&str| {
            Vec::from_iter(
                self.written()
                    .items(entry, list)
                    .iter()
                    .map(|item| self.item(list, item)),
            )
        };
        lists.iter().flat_map(of_list).collect()
    }

    /// When `goal` is wanted, in a sentence.
    pub(super) fn goal_sentence(&self, goal: &EntryId) -> String {
        let mut others = self.clauses(goal, &["factors"]);
        let conditions = others.extract_if(.., |clause| clause.starts_with(ONLY_IF));
        let conditions = Vec::from_iter(conditions.map(|clause| clause.replacen(ONLY_IF, "", 1)));
        let mut clauses = Vec::from_iter(self.maintained(goal));
        clauses.extend(
            (!conditions.is_empty()).then(|| format!("{ONLY_IF}{}", conditions.join(", and "))),
        );
        clauses.extend(others);
        if self.weight(goal) == 0.0 {
            return "Never, unless it is suggested.".to_owned();
        }
        clauses.extend(clauses.is_empty().then(|| "at all times".to_owned()));
        format!("{}.", title(&clauses.join("; ")))
    }

    pub(super) fn maintained(&self, goal: &EntryId) -> Option<String> {
        let GoalKind::Maintain {
            measure,
            wake,
            rest,
        } = self.written().value(goal, "kind")?
        else {
            return None;
        };
        Some(format!(
            "from when {} is {} {} until it is back at {}",
            self.phrase(&measure).text(),
            if wake < rest { "under" } else { "over" },
            self.amount(&measure, wake),
            self.amount(&measure, rest)
        ))
    }

    /// `text`, such as a warning, with the conditions and tests in it put into words.
    pub(super) fn in_words(&self, text: &str) -> String {
        let Some(open) = text.find("(\"") else {
            return text.to_owned();
        };
        let start = text[..open].trim_end_matches(char::is_alphabetic).len();
        let end = start
            + Tree::parse(&text[start..])
                .root()
                .span()
                .end
                .max(open + 2 - start);
        let call = &text[start..end];
        let test = read(call).map(|test| self.test(&test));
        let words = test.or_else(|| read(call).map(|condition| self.condition(&condition)));
        let words = words.map_or_else(|| call.to_owned(), |words| format!("“{words}”"));
        format!("{}{words}{}", &text[..start], self.in_words(&text[end..]))
    }
}
