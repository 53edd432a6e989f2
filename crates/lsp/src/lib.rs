//! The language server. It translates between the Language Server Protocol and `ironwill-language`,
//! and knows which files there are and what is typed in them.

mod assistance;
mod diagnostics;
mod navigation;
mod positions;
mod quick_fixes;
mod rename;
mod server;
mod standard_rules;
mod unsaved;
mod workspace;

pub use self::server::serve;
