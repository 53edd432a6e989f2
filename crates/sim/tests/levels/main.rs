//! A test for each level file. They are found when the tests run, so a new level needs no line
//! here.
#![expect(clippy::unwrap_used, reason = "a test that cannot go on has failed")]

mod built_in;
mod known_faults;

use libtest_mimic::{Arguments, Trial};

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn main() {
    let trials = built_in::trials().chain(known_faults::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
