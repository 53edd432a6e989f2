//! The measures that are built into every blackboard, and what they mean.

use super::MeasureSource;
use crate::{ActionId, Description, TargetId};

/// A measure's name, where its value comes from, and what it means.
pub(super) type BuiltInMeasure = (String, MeasureSource, Description);

pub(super) fn of_target(target: TargetId, name: &str) -> [BuiltInMeasure; 3] {
    let known = Description::flag(format!("Whether {name} is known."));
    [
        ("known", MeasureSource::Known(target), known),
        ("distance", MeasureSource::Distance(target), distance(name)),
        ("claimed", MeasureSource::Claimed(target), claimed(name)),
    ]
    .map(|(word, source, description)| (format!("{name}.{word}"), source, description))
}

pub(super) fn of_memory(memory: TargetId, name: &str) -> BuiltInMeasure {
    let description = seconds(format!(
        "How long ago {name} was last filled, or 10⁹ while it is empty."
    ));
    (
        format!("{name}.age"),
        MeasureSource::Age(memory),
        description,
    )
}

pub(super) fn of_action(action: ActionId, name: &str) -> BuiltInMeasure {
    let description = seconds(format!(
        "How long ago {name} was last done, or 10⁹ if it never was."
    ));
    (
        format!("since.{name}"),
        MeasureSource::Since(action),
        description,
    )
}

/// Each as a pattern with `{}` for a name, with the list that the name is from.
#[cfg(feature = "ron")]
pub(crate) fn patterns() -> Vec<(String, &'static str, Description)> {
    use crate::Id;

    let target = TargetId::from_index(0);
    let of_targets = of_target(target, "{}")
        .into_iter()
        .chain([of_memory(target, "{}")]);
    let mut all = Vec::from_iter(of_targets.map(|(name, _, about)| (name, "targets", about)));
    let (since, _, about) = of_action(ActionId::from_index(0), "{}");
    all.extend([
        (since, "actions", about),
        ("{}.count".to_owned(), "targets", count("{}")),
        ("{}.value".to_owned(), "targets", value("{}", "`value`")),
        ("it.distance".to_owned(), "", distance("the candidate")),
        ("it.claimed".to_owned(), "", claimed("the candidate")),
        ("it.current".to_owned(), "", current()),
        ("it.from.{}".to_owned(), "targets", distance_from("{}")),
    ]);
    all
}

pub(super) fn current() -> Description {
    Description::flag("Whether the candidate is the present choice.")
}

pub(super) fn distance_from(target: &str) -> Description {
    Description {
        sentence: format!("How far the candidate is from {target}.").into(),
        ..distance(target)
    }
}

pub(super) fn distance(thing: &str) -> Description {
    let sentence = format!("How far off {thing} is, in a straight line.");
    Description::new(sentence, "units of length", 0.0..=100.0)
}

pub(super) fn claimed(thing: &str) -> Description {
    let sentence = format!("How much of {thing} the plans of others have claimed first.");
    Description::new(sentence, "slots", 0.0..=4.0)
}

pub(super) fn count(target: &str) -> Description {
    let sentence = format!("How many candidates the query for {target} has found.");
    Description::new(sentence, "candidates", 0.0..=20.0)
}

/// Only the rules' author knows the unit and the range of this one.
pub(super) fn value(target: &str, formula: &str) -> Description {
    Description::plain(format!(
        "The sum of {formula} over what the query for {target} gives."
    ))
}

fn seconds(sentence: String) -> Description {
    Description::new(sentence, "seconds", 0.0..=60.0)
}
