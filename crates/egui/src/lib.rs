#![cfg_attr(doc, doc = include_str!("../README.md"))]
#![cfg_attr(
    not(doc),
    doc = "egui widgets that show what a mind wants, plans and believes."
)]

mod blackboard;
mod candidates;
mod choices;
mod curve;
mod decisions;
mod editor;
mod inspector;
mod look;
pub mod parts;
mod plan;
mod plot;
mod ranking;
mod score;
mod search;
mod timeline;
mod view;

pub use self::candidates::{Shade, candidates, shades, why_that_button};
pub use self::decisions::decisions;
pub use self::editor::{EditedRules, MindEditor, MindPage, Phrase, PlainWords, Words};
pub use self::inspector::Inspector;
pub use self::look::Look;
pub use self::plan::steps;
pub use self::plot::Scores;
pub use self::ranking::bars;
pub use self::score::Tweak;
pub use self::timeline::{Lane, Mark, goal_breakpoint, timeline};
pub use self::view::MindView;
