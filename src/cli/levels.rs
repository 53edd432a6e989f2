//! `ironwill levels` and `ironwill new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_engine::Game;
use ironwill_lab::MapRecipe;
use ironwill_level::{Level, Revision};
use ironwill_text::print::print_line;
use ironwill_text::{Diagnostic, Source, WholeFile};

use super::Failure;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Copy this built-in level, and the files that it includes, into a folder
    #[arg(long, value_name = "NAME")]
    copy: Option<String>,
    /// The folder to copy into
    #[arg(long, value_name = "FOLDER", default_value = ".", requires = "copy")]
    to: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct New {
    /// The file to write; `.ron` is added if it is missing
    name: PathBuf,
    /// Generate it: open, rivers, ruins or islands, with :3 or :4 for more teams; or meeting,
    /// assault or rooms
    #[arg(long, value_name = "SORT", value_parser = parse_recipe)]
    map: Option<MapRecipe>,
    /// Which map of that sort
    #[arg(long, value_name = "N", default_value = "1", requires = "map")]
    seed: u64,
}

fn parse_recipe(text: &str) -> Result<MapRecipe, String> {
    text.trim_start_matches(MapRecipe::PREFIX)
        .parse()
        .map_err(|mistake: ironwill_mind::Mistake| mistake.to_string())
}

pub(super) fn main(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Some(name) = arguments.copy else {
        for name in Level::built_in() {
            let title = Game::builder().open_built_in(name)?.name;
            print_line(out, &format!("{name:16} {title}"))?;
        }
        return Ok(());
    };
    let name = name.to_lowercase();
    let files = Game::builder().open_built_in(&name)?.files;
    let included = files
        .others
        .iter()
        .map(|(path, source)| (arguments.to.join(path), source.text()));
    let level = (arguments.to.join(format!("{name}.ron")), files.level.text());
    write_new(included.chain([level]).collect(), out)
}

pub(super) fn new(
    New {
        mut name,
        map,
        seed,
    }: New,
    out: &mut impl Write,
) -> Result<(), Failure> {
    if name
        .extension()
        .is_none_or(|ending| !ending.eq_ignore_ascii_case("ron"))
    {
        name.as_mut_os_string().push(".ron");
    }
    let title = name
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let source = map.map_or_else(
        || Source::new("starter", Level::asset("starter")),
        |recipe| recipe.source(seed),
    );
    let files = Game::builder()
        .parse(source)?
        .revised(&Revision::Name(title))?
        .files;
    let included = files
        .others
        .iter()
        .map(|(path, source)| (name.with_file_name(path), source.text()));
    write_new(
        included
            .chain([(name.clone(), files.level.text())])
            .collect(),
        out,
    )
}

/// Writes nothing if any of the files is there already with something else in it.
fn write_new(files: Vec<(PathBuf, &str)>, out: &mut impl Write) -> Result<(), Failure> {
    let differs = |path: &Path, text: &str| {
        path.symlink_metadata().is_ok() && Source::read(path).map_or(true, |old| old.text() != text)
    };
    if let Some((path, _)) = files.iter().find(|(path, text)| differs(path, text)) {
        return Err(Diagnostic::of_file(
            &path.display().to_string(),
            "there is such a file already",
            "move it, or choose another place",
        )
        .into());
    }
    for (path, text) in &files {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)
            .and_then(|()| WholeFile::write_to(path, text.as_bytes()))
            .map_err(Failure::writing(path))?;
    }
    for (path, _) in &files {
        print_line(out, &format!("wrote {}", path.display()))?;
    }
    Ok(())
}
