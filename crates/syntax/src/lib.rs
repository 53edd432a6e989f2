//! A syntax tree for RON. Any text has a tree, whatever mistakes it holds, and the tree keeps every
//! byte of the text.
//!
//! Ironwill reads its files from this tree, and also uses it to place mistakes, colour text and
//! make edits.
//!
//! ```
//! use ironwill_syntax::Tree;
//!
//! let tree = Tree::parse(r#"(name: "guard" /* tall */ speed: Some(3.0))"#);
//! assert_eq!(tree.errors()[0].cause, "expected comma");
//! assert_eq!(tree.root().field("speed").map(|speed| speed.text()), Some("3.0"));
//! assert_eq!(tree.root().canonical(), r#"(name: "guard", speed: 3)"#);
//! ```

mod lexer;
mod misplaced;
mod parser;
mod tree;

pub use lexer::{Token, TokenKind};
pub use parser::{SyntaxError, line_of};
pub use tree::{Bracket, Node, NodeId, NodeKind, Tree};
