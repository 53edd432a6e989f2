//! `ironwill tournament`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use ironwill_arena::{Arena, Challenge, Entry, MatchKind, Standings, Tournament};
use ironwill_engine::GameBuilder;
use ironwill_lab::in_parallel;
use ironwill_text::print::{print_error, print_json, print_line};
use ironwill_text::{Diagnostic, Diagnostics, storage};
use serde_json::{Value, json};

use super::progress::LabProgress;
use super::{RunFlags, tournament_journal as journal};
use crate::cli::{Failure, entries};
use crate::report::tournament::{Refusal, page};

const MAX_ENTRIES: usize = 256;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Entries, or folders of them; also a challenge's link, or the name of a boss
    #[arg(required_unless_present = "bosses", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many games each pair plays, half from each side
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = super::parse_games)]
    games: u64,
    /// Add the twelve bosses of the ladder
    #[arg(long)]
    bosses: bool,
    /// Play only this match: fight, points or gather [default: the three by turns]
    #[arg(long = "match", value_name = "KIND", value_parser = parse_kind)]
    kind: Option<MatchKind>,
    /// The first seed; keep it secret until the entries are in
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where the games played so far are kept, until the tournament is over
    #[arg(long, value_name = "FILE", default_value = "tournament.journal")]
    journal: PathBuf,
    #[command(flatten)]
    run: RunFlags,
}

fn parse_kind(text: &str) -> Result<MatchKind, String> {
    MatchKind::named(text).ok_or_else(|| "give fight, points or gather".to_owned())
}

/// The entries that play, each with what names it on the command line, and those that do not.
#[derive(Default)]
struct Field {
    entries: Vec<Entry>,
    arguments: Vec<String>,
    refused: Vec<Refusal>,
}

impl Field {
    fn refuse(&mut self, name: String, errors: &Diagnostics) {
        print_error(errors);
        let lines = errors
            .0
            .iter()
            .map(|error| format!("{}: {}", error.place, error.summary()));
        self.refused.push(Refusal {
            name,
            why: Vec::from_iter(lines).join("\n"),
        });
    }

    fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    fn add(&mut self, path: &Path, entry: Result<Entry, Diagnostics>) {
        let argument = path.display().to_string();
        match entry {
            // A link cannot be renamed, and many have no name.
            Ok(mut entry) if self.has(&entry.name) && Challenge::is_link(&argument) => {
                let mut names = (2..).map(|number| format!("{} ({number})", entry.name));
                entry.name = names.find(|name| !self.has(name)).unwrap_or_default();
                self.add(path, Ok(entry));
            }
            Ok(entry) if self.has(&entry.name) => {
                let cause = format!("another entry is called {:?}", entry.name);
                self.refuse(
                    entry.name,
                    &Diagnostic::of_file(&argument, cause, "rename one of them").into(),
                );
            }
            Ok(entry) => {
                self.entries.push(entry);
                self.arguments.push(argument);
            }
            Err(errors) if Challenge::is_link(&argument) => {
                self.refuse("a link".to_owned(), &errors)
            }
            Err(errors) => self.refuse(entries::name_of(path), &errors),
        }
    }
}

/// The files that are named, and those in the folders that are, each once.
fn entry_files(named: &[PathBuf]) -> Vec<PathBuf> {
    let is_entry = |path: &PathBuf| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_hidden = name.starts_with('.');
        let has_ending = [".ron", ".ron.txt"]
            .iter()
            .any(|ending| name.ends_with(ending));
        if !is_hidden && !has_ending {
            let (cause, fix) = match path.is_dir() {
                true => (
                    "it is a folder",
                    "move its entry up, and name that after its author",
                ),
                false => (
                    "its name does not end in .ron",
                    "rename it if it is an entry",
                ),
            };
            print_error(format!(
                "warning: {} is left out, since {cause}; {fix}",
                path.display()
            ));
        }
        !is_hidden && has_ending
    };
    let expand = |path: &PathBuf| {
        if !path.is_dir() {
            return vec![path.clone()];
        }
        Vec::from_iter(BTreeSet::from_iter(
            storage().list(path).into_iter().filter(is_entry),
        ))
    };
    let mut seen = BTreeSet::new();
    let all = named.iter().flat_map(expand);
    all.filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())))
        .collect()
}

fn field(arena: &Arena, arguments: &Arguments) -> Result<Field, Failure> {
    let files = entry_files(&arguments.files);
    if files.len() > MAX_ENTRIES {
        return Err(Failure::Other(format!(
            "there are {} entries, and a tournament takes {MAX_ENTRIES}; hold heats",
            files.len()
        )));
    }
    let mut field = Field::default();
    let read = in_parallel(files.len(), arguments.run.threads(), |index| {
        entries::read(arena, &files[index])
    });
    for (path, entry) in files.iter().zip(read) {
        field.add(path, entry);
    }
    for boss in arena.ladder().bosses.iter().filter(|_| arguments.bosses) {
        let mut entry = boss.entry.clone();
        if field.has(&entry.name) {
            entry.name += " (boss)";
        }
        field.add(boss.name.as_ref(), Ok(entry));
    }
    if field.entries.len() < 2 {
        let count = field.entries.len();
        return Err(Failure::Other(format!(
            "a tournament takes two entries or more, and has {count}; name more files that end in .ron, or add --bosses"
        )));
    }
    Ok(field)
}

pub(in crate::cli) fn main(
    builder: &GameBuilder,
    arguments: Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let arena = Arena::new(builder)?;
    let Field {
        entries,
        arguments: words,
        refused,
    } = field(&arena, &arguments)?;
    let tournament = Tournament {
        entries,
        kinds: arguments
            .kind
            .map_or(MatchKind::ALL.into(), |kind| vec![kind]),
        games: arguments.games,
        first_seed: arguments.seed,
    };
    let path = &arguments.journal;
    if arguments
        .run
        .report
        .as_ref()
        .is_some_and(|report| std::path::absolute(report).ok() == std::path::absolute(path).ok())
    {
        return Err(Failure::Usage(
            "the report and the journal cannot be one file; give another --report".to_owned(),
        ));
    }
    let mut played = journal::read(path)?;
    let mut is_kept = true;
    let mut keep = |played: &_| {
        if let Err(error) = journal::write(path, played)
            && std::mem::take(&mut is_kept)
        {
            print_error(format!(
                "warning: {} cannot be written ({}), so a stop would lose the games; give another --journal",
                path.display(),
                error.kind()
            ));
        }
    };
    let result = arguments.run.experiment(
        builder,
        &LabProgress::without_score(),
        |lab| tournament.play(&arena, lab, &mut played, &mut keep),
        |standings| page(&tournament, standings, &words, &refused),
    );
    let standings = result.map_err(|failure| match failure {
        Failure::Interrupted if path.exists() => {
            Failure::Stopped(format!("the same command goes on from {}", path.display()))
        }
        other => other,
    })?;
    // The rest are of another tournament.
    for key in tournament.keys(&arena) {
        played.remove(&key);
    }
    keep(&played);
    if arguments.run.json {
        return Ok(print_json(
            out,
            &as_json(&tournament, &standings, &refused),
        )?);
    }
    for line in table(&tournament, &standings, &refused) {
        print_line(out, &line)?;
    }
    Ok(())
}

fn table(tournament: &Tournament, standings: &Standings, refused: &[Refusal]) -> Vec<String> {
    let name =
        |entry: usize| ironwill_text::printable(&tournament.entries[entry].name).replace('\n', " ");
    let width = (0..tournament.entries.len())
        .map(|entry| name(entry).chars().count())
        .fold(5, usize::max);
    let mut lines = vec![format!(
        "     {:width$}  rating  95% interval   won drawn  lost  cannot be told from",
        "entry"
    )];
    for (index, row) in standings.ranking.iter().enumerate() {
        let ([low, high], [won, drawn, lost]) = (row.interval, row.record);
        let line = format!(
            "{:3}. {:width$}  {:6.0}  {low:4.0} to {high:4.0} {won:5} {drawn:5} {lost:5}  {}",
            index + 1,
            name(row.entry),
            row.rating,
            standings.places_level_with(row)
        );
        lines.push(line.trim_end().to_owned());
    }
    let left_out = refused.iter().map(|refusal| {
        format!(
            "Left out: {}. {}",
            refusal.name,
            refusal.why.lines().next().unwrap_or_default()
        )
    });
    lines.into_iter().chain(left_out).collect()
}

fn as_json(tournament: &Tournament, standings: &Standings, refused: &[Refusal]) -> Value {
    let name = |&entry: &usize| tournament.entries[entry].name.as_str();
    let ranking = standings.ranking.iter().map(|row| {
        let [won, drawn, lost] = row.record;
        json!({
            "name": name(&row.entry),
            "rating": row.rating,
            "interval": row.interval,
            "won": won,
            "drawn": drawn,
            "lost": lost,
            "level_with": Value::from_iter(row.level_with.iter().map(name)),
        })
    });
    let pairings = standings.pairings.iter().map(|pairing| {
        json!({"a": name(&pairing.entries[0]), "b": name(&pairing.entries[1]), "scores": pairing.scores})
    });
    json!({
        "ranking": Value::from_iter(ranking),
        "refused": Value::from_iter(refused.iter().map(|refusal| json!({"name": refusal.name, "why": refusal.why}))),
        "games": tournament.games,
        "pairings": Value::from_iter(pairings),
    })
}
