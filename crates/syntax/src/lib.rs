#![cfg_attr(doc, doc = include_str!("../README.md"))]
#![cfg_attr(
    not(doc),
    doc = "A lossless syntax tree for RON that tolerates errors."
)]

mod lexer;
mod misplaced;
mod parser;
mod shape;
mod tree;

pub use lexer::{Token, TokenKind};
pub use parser::{SyntaxError, line_of};
pub use shape::{Field, Shape};
pub use tree::{Bracket, Node, NodeId, NodeKind, Tree};
