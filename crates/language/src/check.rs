//! Checks a file of any kind. The command line and the language server both come here.

use std::path::{Path, PathBuf};

use ironwill_engine::GameBuilder;
use ironwill_level::Level;
use ironwill_mind::{GameVocabulary, Mistake, Problem, RulesSpec};
use ironwill_text::{Diagnostic, Diagnostics, Locator, Severity, Source, storage};
use serde::de::IgnoredAny;

use crate::FileKind;

/// The name of the vocabulary for all the rule files in its folder and below.
const VOCABULARY: &str = "vocabulary.ron";

/// A file that can be used.
#[derive(Default)]
pub struct Checked {
    pub warnings: Diagnostics,
    /// What it holds, if it is a level.
    pub level: Option<Level>,
}

/// Checks a file as the kind that it seems to be, and as a level when in doubt. `vocabulary` takes
/// the place of the one that would be found for another game's rules.
pub fn check(
    builder: &GameBuilder,
    path: &Path,
    vocabulary: Option<&Path>,
) -> Result<Checked, Diagnostics> {
    let source = Source::read(path).ok();
    let kind = source.as_ref().and_then(FileKind::of);
    let warnings = match (source, kind) {
        (Some(source), _) if vocabulary.is_some() => check_mind(&source, vocabulary)?,
        (Some(source), Some(FileKind::Mind)) => {
            check_mind(&source, find_vocabulary(path).as_deref())?
        }
        (Some(source), Some(FileKind::Problem)) => {
            read_problem(&source).map(|_| Diagnostics::default())?
        }
        (Some(source), Some(FileKind::Vocabulary)) => source
            .parse::<GameVocabulary>()
            .map(|_| Diagnostics::default())?,
        (Some(source), Some(FileKind::Rules)) if !source.has_any_field(&["name"]) => {
            builder.check_rules(path)?
        }
        _ => {
            return builder.check(path).map(|(level, warnings)| Checked {
                warnings,
                level: Some(level),
            });
        }
    };
    Ok(Checked {
        warnings,
        level: None,
    })
}

pub fn read_problem(source: &Source) -> Result<Problem, Diagnostics> {
    Problem::new(&source.parse()?).map_err(|mistakes| source.errors(mistakes.0))
}

/// The vocabulary for the rules of another game at `path`: its own, or else the nearest shared one.
pub fn find_vocabulary(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    let own = path.with_file_name(format!("{}.{VOCABULARY}", FileKind::mind_stem(&name)?));
    let whole = std::path::absolute(path).ok()?;
    let shared = whole
        .ancestors()
        .skip(1)
        .map(|folder| folder.join(VOCABULARY));
    [own]
        .into_iter()
        .chain(shared)
        .find(|file| storage().is_file(file))
}

pub fn read_vocabulary(path: &Path) -> Result<GameVocabulary, Diagnostics> {
    Source::read(path)?.parse()
}

fn check_mind(source: &Source, vocabulary: Option<&Path>) -> Result<Diagnostics, Diagnostics> {
    // The first reading finds every mistake at once. The second is the game's, which allows a little less.
    source.parse::<RulesSpec<IgnoredAny>>()?;
    let spec =
        RulesSpec::from_ron(source.text()).map_err(|mistakes| at_its_line(source, &mistakes[0]))?;
    let Some(vocabulary) = vocabulary else {
        let mut warning = Diagnostic::of_file(
            source.name(),
            "only its form is checked, since there is no vocabulary of its game",
            "have the game save one beside it, with bevy_ironwill::vocabulary::<Beliefs, Verbs>().save(\"assets/vocabulary.ron\")",
        );
        warning.severity = Severity::Warning;
        return Ok(warning.into());
    };
    let checked = read_vocabulary(vocabulary)?.check_spec(spec, source.text());
    let warnings = checked.map_err(|mistakes| source.errors(mistakes.0))?;
    Ok(Locator::new(vec![(source, &[])]).place(Severity::Warning, warnings))
}

/// The game's reader has the place in its words, as in "line 3, column 9: …".
fn at_its_line(source: &Source, mistake: &Mistake) -> Diagnostic {
    let placed = || {
        let (line, rest) = mistake
            .cause
            .strip_prefix("line ")?
            .split_once(", column ")?;
        let (column, cause) = rest.split_once(": ")?;
        let lines = source.text().split_inclusive('\n');
        let start: usize = lines
            .take(line.parse::<usize>().ok()?.checked_sub(1)?)
            .map(str::len)
            .sum();
        let (at, _) = source.text()[start..]
            .char_indices()
            .nth(column.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(source.error(start + at..start + at, cause, &mistake.fix))
    };
    placed().unwrap_or_else(|| Diagnostic::of_file(source.name(), &mistake.cause, &mistake.fix))
}
