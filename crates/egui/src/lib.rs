#![cfg_attr(doc, doc = include_str!("../README.md"))]
#![cfg_attr(
    not(doc),
    doc = "egui widgets that show what a mind wants, plans and believes."
)]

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
