//! RON into values. After a mistake it corrects or skips that value and reads again, so that one
//! run reports them all.

use std::ops::Range;

use ironwill_mind::{did_you_mean, nearest_name};
use ironwill_syntax::{Bracket, Node, NodeKind, SyntaxError, Tree};
use serde::de::DeserializeOwned;

use crate::deserialize::{Corrections, ReadProblem, Reader};
use crate::{Diagnostics, FORMAT, Source};

const MAX_ERRORS: usize = 50;
/// The most bytes that the readings of one file may come to, which limits the errors of a large
/// file further.
const MAX_BYTES_REREAD: usize = 24 << 20;
const MAX_NUMBER: f64 = 1e9;

impl Source {
    /// Reads it as RON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostics> {
        match self.parse_with_recovery() {
            (Some(value), errors) if errors.0.is_empty() => Ok(value),
            (_, errors) => Err(errors),
        }
    }

    /// Its mistakes, and what it would hold without them, if correcting them loses nothing.
    pub fn parse_with_recovery<T: DeserializeOwned>(&self) -> (Option<T>, Diagnostics) {
        let tree = self.tree();
        if tree.root().text().is_empty() && tree.errors().len() == 1 {
            let fix = "write (field: value, …), or start with ironwill new";
            return (None, self.error(0..0, "the file holds nothing", fix).into());
        }
        let mut errors = tree.errors().to_vec();
        errors.extend(
            tree.nodes()
                .filter(|_| tree.is_intact())
                .filter_map(unusable_number)
                .take(MAX_ERRORS),
        );
        let is_readable = errors.iter().all(|error| !error.is_fatal);
        let value = is_readable.then(|| read(&tree, &mut errors)).flatten();
        if value.is_none()
            && let Some(foreign) = self.foreign_format()
        {
            return (None, foreign.into());
        }
        errors.sort_by_key(|error| error.span.start);
        (
            value,
            Diagnostics(
                errors
                    .into_iter()
                    .map(|error| self.error(error.span, error.cause, error.fix))
                    .collect(),
            ),
        )
    }
}

/// Refuses numbers that no file needs, and a `format` that is not this program's.
fn unusable_number(node: Node) -> Option<SyntaxError> {
    let text = node.text();
    let fatal = |cause: &str, fix: &str| {
        Some(SyntaxError {
            is_fatal: true,
            ..error(node.span(), cause, fix)
        })
    };
    let unsigned = text.trim_start_matches(['+', '-']);
    if unsigned.starts_with("NaN") || ["inf", "inff32", "inff64"].contains(&unsigned) {
        return fatal(
            &format!("{text} is not a number that can be used"),
            "write a plain number",
        );
    }
    if node.kind() != NodeKind::Number {
        return None;
    }
    let as_ron_reads_it = || match ron::from_str(text) {
        Ok(ron::Value::Number(number)) => Some(number.into_f64()),
        _ => None,
    };
    let Some(value) = text.replace('_', "").parse().ok().or_else(as_ron_reads_it) else {
        return fatal(
            "this is not a number",
            "write a plain number, or put text in double quotes",
        );
    };
    match node.label() {
        "format" if value > f64::from(FORMAT) => fatal(
            &format!("format {text} is newer than this program, which reads format {FORMAT}"),
            "use a newer Ironwill",
        ),
        "format" if value < 1.0 => fatal(
            &format!("there is no format {text}"),
            &format!("write format: {FORMAT}"),
        ),
        "seed" => None,
        _ if value.abs() > MAX_NUMBER => fatal(
            "the number is too large",
            &format!("use at most {MAX_NUMBER}"),
        ),
        _ => None,
    }
}

/// Adds the mistakes in the values of `tree` to `errors`. There is a result if nothing that matters
/// was skipped.
pub(super) fn read<T: DeserializeOwned>(tree: &Tree, errors: &mut Vec<SyntaxError>) -> Option<T> {
    let mut corrections = Corrections::default();
    let mut is_complete = true;
    let mut attempts = MAX_ERRORS.min(MAX_BYTES_REREAD / (tree.root().text().len() + 1)) + 1;
    while attempts > 0 {
        let failure = match T::deserialize(Reader::of_file(tree, &corrections)) {
            Ok(value) => return is_complete.then_some(value),
            Err(failure) => failure,
        };
        let problem = failure.problem;
        let node = culprit(
            failure.node.map_or(tree.root(), |id| tree.node(id)),
            &problem,
            &corrections,
        );
        if let ReadProblem::NotAnOption(fields) = problem {
            let label = corrections
                .labels
                .get(&node.id())
                .copied()
                .unwrap_or(node.label());
            corrections.not_options.insert((label.to_owned(), fields));
            continue;
        }
        attempts -= 1;
        if !follows_from(&corrections, node, &problem) {
            errors.push(describe(node, &problem));
        }
        if !correct_spelling(&mut corrections, node, &problem) {
            let faulty = if matches!(problem, ReadProblem::Named | ReadProblem::Unnamed) {
                node.parent()?
            } else {
                node
            };
            corrections.skipped.insert(smallest_to_skip(faulty)?.id());
            // A field that the format does not have could not have changed the rest.
            is_complete &= matches!(
                problem,
                ReadProblem::Ron(ron::Error::NoSuchStructField { .. })
            );
        }
    }
    None
}

/// serde blames a struct for a field that is given twice, and this finds the second of them.
fn culprit<'a>(node: Node<'a>, problem: &ReadProblem, corrections: &Corrections) -> Node<'a> {
    let ReadProblem::Ron(ron::Error::DuplicateStructField { field, .. }) = problem else {
        return node;
    };
    let kept = node
        .children()
        .filter(|child| !corrections.skipped.contains(&child.id()));
    let guessed = kept
        .clone()
        .find(|child| corrections.labels.get(&child.id()) == Some(field));
    guessed
        .or_else(|| kept.filter(|child| child.label() == *field).nth(1))
        .unwrap_or(node)
}

/// Whether the problem comes from a wrong guess or a skipped value, or has been reported as a
/// syntax error.
fn follows_from(corrections: &Corrections, node: Node, problem: &ReadProblem) -> bool {
    let is_guess = |node: Node| {
        corrections.labels.contains_key(&node.id()) || corrections.words.contains_key(&node.id())
    };
    match problem {
        ReadProblem::Syntax => true,
        ReadProblem::Ron(ron::Error::MissingStructField { .. }) => {
            corrections.words.contains_key(&node.id())
                || node
                    .children()
                    .any(|child| corrections.skipped.contains(&child.id()))
        }
        _ => is_guess(node),
    }
}

/// Whether an unknown name is near enough to a known one to be read as that.
fn correct_spelling(corrections: &mut Corrections, node: Node, problem: &ReadProblem) -> bool {
    let (guesses, found, expected) = match problem {
        ReadProblem::Ron(ron::Error::NoSuchStructField {
            expected, found, ..
        }) => (&mut corrections.labels, found, expected),
        ReadProblem::Ron(ron::Error::NoSuchEnumVariant {
            expected, found, ..
        }) => (&mut corrections.words, found, expected),
        _ => return false,
    };
    nearest_name(found, expected.iter().copied())
        .is_some_and(|name| guesses.insert(node.id(), name).is_none())
}

/// A list or a struct can do without one of its values, but a tuple or a map must go as a whole.
fn smallest_to_skip(node: Node) -> Option<Node> {
    let can_go = |node: &Node| {
        !node.label().is_empty()
            || node
                .parent()
                .is_some_and(|list| list.is_in(Bracket::Square))
    };
    std::iter::successors(Some(node), |node| node.parent()).find(can_go)
}

fn error(span: Range<usize>, cause: &str, fix: &str) -> SyntaxError {
    SyntaxError {
        span,
        cause: cause.to_owned(),
        fix: fix.to_owned(),
        is_fatal: false,
    }
}

/// The cause of a problem in a designer's words, and its likely fix.
fn describe(node: Node, problem: &ReadProblem) -> SyntaxError {
    let span = node.span();
    let word = node.word();
    match problem {
        ReadProblem::Ron(problem) => describe_ron(node, problem),
        ReadProblem::NotWhole => error(
            span,
            "expected a whole number",
            "write it out in digits, with no fraction",
        ),
        ReadProblem::Unnamed => error(
            span,
            "this value has no name",
            "name its field, as in GoTo(within: 2)",
        ),
        ReadProblem::Named => error(
            node.label_span(),
            "the values here have no names",
            "give them in order, as in Linear(0, 1)",
        ),
        ReadProblem::TakesNoValues => error(
            span.start + word.len()..span.end,
            "the word before this takes no values",
            "leave out the brackets",
        ),
        ReadProblem::ValueCount(_) if node.kind() == NodeKind::Word => error(
            span,
            &format!("{word} needs values"),
            &format!("write {word}(…)"),
        ),
        ReadProblem::ValueCount(wanted) => {
            let found = node.children().count();
            let cause = format!(
                "expected {wanted} {} here, and not {found}",
                if *wanted == 1 { "value" } else { "values" }
            );
            error(
                span,
                &cause,
                &decimal_comma(node)
                    .filter(|_| found > *wanted)
                    .unwrap_or(format!("give {wanted}")),
            )
        }
        _ => error(
            span,
            "expected values in round brackets",
            "write (field: value, …) or (a, b)",
        ),
    }
}

/// The fix for a tuple that has too many values because one of them is written as `0,5`.
fn decimal_comma(tuple: Node) -> Option<String> {
    let numbers = Vec::from_iter(
        tuple
            .children()
            .filter(|child| child.kind() == NodeKind::Number),
    );
    let [whole, fraction] = numbers
        .array_windows()
        .find(|[a, b]| a.span().end + 1 == b.span().start)?
        .map(Node::text);
    Some(format!(
        "if {whole},{fraction} has a decimal comma, write {whole}.{fraction}"
    ))
}

fn describe_ron(node: Node, problem: &ron::Error) -> SyntaxError {
    use ron::Error::*;
    let span = node.span();
    let fix = match problem {
        NoSuchStructField {
            expected, found, ..
        } => {
            let fix = did_you_mean(found, expected.iter().copied());
            return error(node.label_span(), &format!("unknown field {found:?}"), &fix);
        }
        NoSuchEnumVariant {
            expected, found, ..
        } => {
            let fix = did_you_mean(found, expected.iter().copied());
            return error(
                span.start..span.start + node.word().len(),
                &format!("unknown word {found:?}"),
                &fix,
            );
        }
        MissingStructField { field, .. } => {
            return error(
                span,
                &format!("the field {field:?} is missing"),
                &format!("add {field}: …"),
            );
        }
        DuplicateStructField { field, .. } => {
            return error(
                node.whole(),
                &format!("the field {field:?} is given twice"),
                "keep one",
            );
        }
        ExpectedString => "put the text in double quotes",
        ExpectedInteger | IntegerOutOfBounds | InvalidIntegerDigit { .. } => {
            "write a whole number, not negative"
        }
        ExpectedFloat => "write a number, without quotes",
        ExpectedBoolean => "write true or false",
        ExpectedArray => "write a list as [a, b]",
        ExpectedMap => "write it as {\"name\": value}",
        ExpectedIdentifier => "write a bare word here, without quotes",
        InvalidEscape(_) => "write a backslash as \\\\",
        InvalidValueForType { .. } | ExpectedDifferentLength { .. } => "give a value of that form",
        _ => "check the brackets, commas and values here",
    };
    let mut cause = problem.to_string();
    if let Some(first) = cause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    error(span, &cause, fix)
}
