//! Printing that is safe from terminal control codes in names, and from panics on a closed pipe.

use std::io::{self, Write};

use crate::{is_control_code, printable};

/// Discards what a closed pipe does not take, so that a command that passes or fails still runs to
/// its result.
pub struct IgnoreBrokenPipe<W>(pub W);

impl<W: Write> Write for IgnoreBrokenPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints to stderr. Unlike `eprintln!`, it does not panic when that is closed.
pub fn print_error(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// Prints a line that may hold names from a file, so that none of them can control the terminal or
/// start another line.
pub fn print_line(out: &mut impl Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", printable(text))
}

pub fn print_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_string(value)?;
    // JSON itself escapes only the control characters of ASCII.
    if line.contains(is_control_code) {
        let escaped = |letter| {
            if is_control_code(letter) {
                format!("\\u{:04x}", letter as u32)
            } else {
                letter.to_string()
            }
        };
        line = line.chars().map(escaped).collect();
    }
    line.push('\n');
    out.write_all(line.as_bytes())
}
