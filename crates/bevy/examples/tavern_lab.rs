//! Does a rule of the tavern help, and what should its numbers be? This plays the tavern without a
//! window, on many seeds, and prints the answers.

#[path = "tavern/evening.rs"]
mod evening;
#[path = "tavern/life.rs"]
mod life;

use bevy_ironwill::mind::Mistake;
use bevy_ironwill::mind::editing::with_number;
use ironwill_experiment::{Experiment, Length, ParameterRange};

const RULES: &str = include_str!("../assets/tavern.mind.ron");

fn main() -> Result<(), Mistake> {
    let experiment = Experiment::new(evening::contentment);

    let fickle = with_number(RULES, "goals.rest.commitment", 0.0)?;
    let fickle = with_number(&fickle, "goals.drink.commitment", 0.0)?;
    let comparison = experiment.compare(RULES, &fickle, Length::UntilClear(400))?;
    println!("With commitment as A, and without it as B: {comparison}");

    let ranges = [
        ParameterRange::new("goals.rest.weight", 0.5, 2.0),
        ParameterRange::new("goals.loiter.weight", 0.05, 0.8),
    ];
    println!(
        "{}",
        experiment.tune(RULES, &ranges, 800, Length::Exactly(200))?
    );
    Ok(())
}
