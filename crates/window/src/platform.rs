//! What differs for the player in a browser, and on a Mac.

use bevy_egui::egui::Key;

pub const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The keys that a browser reserves, each with its substitute.
const KEY_SUBSTITUTES: [(Key, Key); 3] = [
    (Key::F5, Key::Z),
    (Key::F11, Key::OpenBracket),
    (Key::F12, Key::CloseBracket),
];

/// `key`, or its substitute if the platform reserves it.
pub fn usable_key(key: Key) -> Key {
    KEY_SUBSTITUTES
        .iter()
        .find(|(reserved, _)| IS_BROWSER && *reserved == key)
        .map_or(key, |(_, other)| *other)
}

pub fn is_mac() -> bool {
    cfg_select! {
        target_arch = "wasm32" => crate::page::is_mac(),
        _ => cfg!(target_os = "macos"),
    }
}

/// Replaces the Linux and Windows key names in `text` with this platform's.
pub fn with_platform_key_names(text: &str) -> String {
    let text = if IS_BROWSER {
        substitute_browser_keys(text)
    } else {
        text.to_owned()
    };
    if is_mac() {
        text.replace("Ctrl", "Cmd")
    } else {
        text
    }
}

fn substitute_browser_keys(text: &str) -> String {
    let words = text
        .split_inclusive(|letter: char| !letter.is_alphanumeric())
        .map(|piece| {
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            let substitute = KEY_SUBSTITUTES
                .iter()
                .find(|(reserved, _)| reserved.name() == word);
            substitute.map_or(piece.to_owned(), |(_, other)| {
                piece.replacen(word, other.symbol_or_name(), 1)
            })
        });
    // A browser switches tabs on Ctrl and a digit.
    String::from_iter(words).replace("Ctrl+digit", "Shift+digit")
}

/// Whether the player's files stay until the player deletes them. A browser need not promise that.
pub fn storage_is_persistent() -> bool {
    cfg_select! {
        target_arch = "wasm32" => crate::page::is_persistent(),
        _ => true,
    }
}

/// The wall clock, for a seed that differs from one game to the next.
pub fn unix_seconds() -> u64 {
    web_time::SystemTime::now()
        .duration_since(web_time::UNIX_EPOCH)
        .map_or(0, |time| time.as_secs())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_key_that_a_browser_reserves_is_called_by_its_substitute() {
        assert_eq!(
            super::substitute_browser_keys("Press F11, F5 or F1; not F50 or F12"),
            "Press [, Z or F1; not F50 or ]"
        );
    }
}
