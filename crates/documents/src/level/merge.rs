//! A three-way merge of two sets of changes to one text.

use std::ops::Range;

use dissimilar::Chunk;

/// What an edit does to a text: which bytes it keeps, and what it inserts before which byte.
struct Edit<'a> {
    keeps: Vec<bool>,
    insertions: Vec<(usize, &'a str)>,
}

impl<'a> Edit<'a> {
    fn between(base: &'a str, changed: &'a str) -> Self {
        let mut edit = Self {
            keeps: Vec::with_capacity(base.len()),
            insertions: Vec::new(),
        };
        for chunk in dissimilar::diff(base, changed) {
            match chunk {
                Chunk::Equal(text) => edit.keeps.resize(edit.keeps.len() + text.len(), true),
                Chunk::Delete(text) => edit.keeps.resize(edit.keeps.len() + text.len(), false),
                Chunk::Insert(text) => edit.insertions.push((edit.keeps.len(), text)),
            }
        }
        edit
    }
}

fn is_numeric(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.' || letter == '-'
}

impl Edit<'_> {
    fn changes(&self, number: &Range<usize>) -> bool {
        let extends = |&(at, text): &(usize, &str)| {
            (number.start..=number.end).contains(&at)
                && (at > number.start && text.starts_with(is_numeric)
                    || at < number.end && text.ends_with(is_numeric))
        };
        self.keeps[number.clone()].contains(&false) || self.insertions.iter().any(extends)
    }

    fn leave_alone(&mut self, number: &Range<usize>) {
        self.keeps[number.clone()].fill(true);
        for (at, text) in self
            .insertions
            .iter_mut()
            .filter(|(at, _)| (number.start..=number.end).contains(at))
        {
            *text = if *at == number.start {
                text.trim_end_matches(is_numeric)
            } else {
                text.trim_start_matches(is_numeric)
            };
        }
    }
}

fn numbers_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = text
        .as_bytes()
        .chunk_by(|a, b| is_numeric(char::from(*a)) == is_numeric(char::from(*b)));
    let placed = runs.scan(0, |at, run| {
        Some((std::mem::replace(at, *at + run.len()), run))
    });
    placed
        .filter(|(_, run)| run.iter().any(u8::is_ascii_digit))
        .map(|(start, run)| start..start + run.len())
}

/// Returns `base` with the insertions and deletions of both sides, so the merge never fails. If
/// both sides changed a number, `theirs` wins, since mixing the digits of the two would make a
/// third number.
pub(super) fn merge(base: &str, ours: &str, theirs: &str) -> String {
    let [mut ours, theirs] = [ours, theirs].map(|changed| Edit::between(base, changed));
    for number in numbers_in(base).filter(|number| theirs.changes(number)) {
        ours.leave_alone(&number);
    }
    let mut insertions = [theirs.insertions, ours.insertions].concat();
    insertions.sort_by_key(|(at, _)| *at);
    let mut insertions = insertions.into_iter().peekable();
    let mut merged = String::with_capacity(base.len());
    for (at, letter) in base.char_indices() {
        while let Some((_, text)) = insertions.next_if(|(before, _)| *before <= at) {
            merged.push_str(text);
        }
        if ours.keeps[at] && theirs.keeps[at] {
            merged.push(letter);
        }
    }
    merged.extend(insertions.map(|(_, text)| text));
    merged
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn both_sides_changes_are_made() {
        assert_eq!(
            merge("weight: 0.5, é", "weight: 0.5x, é", "weight: 0.75, é!"),
            "weight: 0.75x, é!"
        );
        assert_eq!(merge("[a, b]", "[a, b", "[a, b, c]"), "[a, b, c");
        assert_eq!(merge("", "a", "b"), "ba");
    }

    #[test]
    fn a_number_that_both_have_changed_is_the_later_one() {
        for (base, typed, later) in [
            ("0.5", "0.6", "0.75"),
            ("3", "5", "4"),
            ("10", "100", "20"),
            ("1", "-1", "1.5"),
        ] {
            let text = |number| format!("(weight: {number}, name: \"a\")");
            assert_eq!(merge(&text(base), &text(typed), &text(later)), text(later));
        }
    }
}
