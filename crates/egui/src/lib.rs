#![doc = include_str!("../README.md")]

mod blackboard;
mod curve;
mod inspector;
mod look;
pub mod parts;
mod plan;
mod plot;
mod ranking;
mod score;
mod search;
mod view;

pub use self::inspector::Inspector;
pub use self::look::Look;
pub use self::plan::steps;
pub use self::plot::Scores;
pub use self::ranking::bars;
pub use self::score::Tweak;
pub use self::view::MindView;
