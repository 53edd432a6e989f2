//! The language server in a real editor, set up by the lines that the manual gives.

use std::path::Path;
use std::process::Command;

use crate::program::{Folder, Ran};

#[test]
#[ignore = "needs Neovim"]
fn a_designer_mends_completes_and_renames() {
    let folder = Folder::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let program = Path::new(env!("CARGO_BIN_EXE_ironwill")).parent().unwrap();
    let others = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(
        [program.to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&others)),
    );
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "-n", "-i", "NONE", "-u"])
        .arg(root.join("editors/neovim/ironwill.lua"));
    neovim
        .args(["-c", "lua dofile(vim.env.SCRIPT)"])
        .env("SCRIPT", root.join("editors/neovim/test.lua"));
    neovim
        .current_dir(folder.path())
        .env("PATH", path.unwrap())
        .env("HOME", folder.path());
    let ran = Ran::of(&mut neovim);
    assert_eq!(ran.code, 0, "{}", ran.err);
    assert_eq!(folder.json("check level.ron"), serde_json::json!([]));
    assert!(
        folder
            .read("level.ron")
            .contains(r#"add_goals: ["siesta"]"#)
    );
    assert!(folder.read("nap.ron").contains(r#"("health", Linear"#));
}
