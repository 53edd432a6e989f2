//! Where comments and quoted text end.

/// `text` from its first character that is neither space nor comment.
pub(super) fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.as_bytes() {
            [b'/', b'/', ..] => text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..],
            [b'/', b'*', ..] => text = &text[block_comment_length(text)..],
            _ => return text,
        }
    }
}

/// The length of the text in quotes that `text` starts with, if it does.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'"', ..] => Some(string_length(text)),
        [b'r', ..] if text[1..].trim_start_matches('#').starts_with('"') => Some(raw_string_length(text)),
        _ => None,
    }
}

pub(super) fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let closes = |byte: u8| {
        let closing = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closing
    };
    text.bytes().skip(1).position(closes).map_or(text.len(), |inside| inside + 2)
}

fn raw_string_length(text: &str) -> usize {
    let hashes = text[1..].bytes().take_while(|&byte| byte == b'#').count();
    let (opening, closing) = (hashes + 2, format!("\"{}", "#".repeat(hashes)));
    text[opening..].find(&closing).map_or(text.len(), |inside| opening + inside + closing.len())
}

pub(super) fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}
