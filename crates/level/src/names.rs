//! What a level may call things.

use ironwill_mind::Mistake;

const LONGEST_NAME: usize = 100;

/// Refuses a name that is empty, or too long to be shown.
pub(crate) fn check_name(name: &str) -> Result<(), Mistake> {
    match name.chars().count() {
        1..=LONGEST_NAME => Ok(()),
        length => Err(Mistake::new(
            format!("the name has {length} characters"),
            format!("use 1 to {LONGEST_NAME}"),
        )),
    }
}
