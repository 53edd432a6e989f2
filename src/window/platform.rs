//! What the player meets differently in a browser, and on a Mac.

use bevy_egui::egui::Key;

pub const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The keys that a browser keeps for itself, each with the one that is offered in its place.
const STAND_INS: [(Key, Key); 3] = [(Key::F5, Key::Z), (Key::F11, Key::OpenBracket), (Key::F12, Key::CloseBracket)];

/// `key`, or another if it cannot be had.
pub fn available(key: Key) -> Key {
    STAND_INS.iter().find(|(kept, _)| IS_BROWSER && *kept == key).map_or(key, |(_, other)| *other)
}

pub fn is_mac() -> bool {
    cfg_select! {
        target_arch = "wasm32" => crate::window::page::is_mac(),
        _ => cfg!(target_os = "macos"),
    }
}

/// `text`, which names keys as Linux and Windows have them, as this platform does.
pub fn with_its_keys(text: &str) -> String {
    let text = if IS_BROWSER { with_a_browsers_keys(text) } else { text.to_owned() };
    if is_mac() { text.replace("Ctrl", "Cmd") } else { text }
}

fn with_a_browsers_keys(text: &str) -> String {
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(|piece| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let stand_in = STAND_INS.iter().find(|(kept, _)| kept.name() == word);
        stand_in.map_or(piece.to_owned(), |(_, other)| piece.replacen(word, other.symbol_or_name(), 1))
    });
    // A browser changes tabs at Ctrl and a digit.
    String::from_iter(words).replace("Ctrl+digit", "Shift+digit")
}

/// Whether the player's files stay until the player deletes them. A browser need not promise that.
pub fn files_are_safe() -> bool {
    cfg_select! {
        target_arch = "wasm32" => crate::window::page::is_persistent(),
        _ => true,
    }
}

/// For a seed that differs from one game to the next.
pub fn seconds_since_1970() -> u64 {
    web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_key_that_a_browser_keeps_is_called_by_its_stand_in() {
        assert_eq!(
            super::with_a_browsers_keys("Press F11, F5 or F1; not F50 or F12"),
            "Press [, Z or F1; not F50 or ]"
        );
    }
}
