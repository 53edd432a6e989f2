//! The files that the server knows of, and which of them are layered together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ironwill_engine::GameBuilder;
use ironwill_language::{File, FileKind, Language, Scope, find_vocabulary, read_vocabulary};
use ironwill_level::Level;
use ironwill_mind::{GameVocabulary, Vocabulary};
use ironwill_text::{Diagnostics, Source};
use lsp_types::{TextDocumentPositionParams, Url};
use serde::de::IgnoredAny;
use walkdir::{DirEntry, WalkDir};

use crate::positions::{Encoding, Positions};
use crate::standard_rules::StandardRules;
use crate::unsaved::{self, real};

/// A level with nothing in it, for rules that no level includes.
const EMPTY_LEVEL: &str = r#"(map: Rows(["."]), teams: [(name: "player")])"#;
/// The most files and folders that are looked through under one folder, which may be a home.
const MAX_ENTRIES: usize = 50_000;
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

pub(crate) struct Workspace<'a> {
    pub builder: &'a GameBuilder,
    pub encoding: Encoding,
    pub empty_level: Level,
    pub standard: StandardRules,
    language: Rc<Language>,
    /// The folders that the editor has open.
    pub roots: Vec<PathBuf>,
    /// Every map here goes by real paths.
    pub open: BTreeMap<PathBuf, Document>,
    /// Each file as it was last read.
    files: BTreeMap<PathBuf, Rc<File>>,
    /// The files that could not be read when they were last tried.
    pub unreadable: BTreeSet<PathBuf>,
    /// Whether `files` has all that could include an open one.
    has_scanned: bool,
}

/// A file that is open in the editor.
pub(crate) struct Document {
    pub uri: Url,
    pub version: i32,
    pub text: String,
    /// What it last seemed to be, since a mistake can hide its fields.
    pub kind: Option<FileKind>,
    /// The last level without a mistake that it was part of.
    pub last_good: Option<Level>,
    pub has_errors: bool,
}

/// A file, with all that gives its names their meaning.
pub(crate) struct Context {
    pub language: Rc<Language>,
    pub path: PathBuf,
    pub file: Rc<File>,
    /// The standard rules, and then the others. `file` is among them.
    pub files: Vec<(PathBuf, Rc<File>)>,
}

impl Context {
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(&self.language, self.files.iter().map(|(_, file)| &**file))
    }
}

/// A buffer that has no file gets a path that no file has.
pub(crate) fn path_of(uri: &Url) -> PathBuf {
    uri.to_file_path()
        .map_or_else(|()| PathBuf::from(uri.as_str()), |path| real(&path))
}

impl<'a> Workspace<'a> {
    pub fn new(
        builder: &'a GameBuilder,
        encoding: Encoding,
        roots: Vec<PathBuf>,
    ) -> Result<Self, Diagnostics> {
        let empty_level = builder.parse(Source::new("", EMPTY_LEVEL))?;
        Ok(Self {
            builder,
            encoding,
            standard: StandardRules::new(&empty_level.files.standard),
            language: Rc::new(Language::of_ironwill(&empty_level.rules.registry)),
            empty_level,
            roots,
            open: BTreeMap::new(),
            files: BTreeMap::new(),
            unreadable: BTreeSet::new(),
            has_scanned: false,
        })
    }

    /// Takes the text of a file that has been opened or changed, and returns its path.
    pub fn set_text(&mut self, uri: Url, version: i32, text: String) -> PathBuf {
        let path = path_of(&uri);
        let before = self.open.remove(&path);
        self.has_scanned &= before.is_some();
        let kind = self
            .language
            .kind_of(&Source::new(path.to_string_lossy(), &text));
        let (earlier_kind, last_good) =
            before.map_or((None, None), |before| (before.kind, before.last_good));
        unsaved::set(&path, Some(text.clone()));
        let document = Document {
            uri,
            version,
            text,
            kind: kind.or(earlier_kind),
            last_good,
            has_errors: false,
        };
        self.open.insert(path.clone(), document);
        path
    }

    pub fn close(&mut self, uri: &Url) {
        let path = path_of(uri);
        self.open.remove(&path);
        unsaved::set(&path, None);
        self.forget_scan();
    }

    /// For when files have changed on the disk.
    pub fn forget_scan(&mut self) {
        self.has_scanned = false;
    }

    /// The file at `path` as it is now, unless it is none of Ironwill's.
    pub fn file(&mut self, path: &Path) -> Option<Rc<File>> {
        if let Some(file) = self.standard.get(path) {
            return Some(file.clone());
        }
        let known = self.files.remove(path);
        let Ok(source) = Source::read(path) else {
            self.unreadable.insert(path.to_owned());
            return None;
        };
        self.unreadable.remove(path);
        let file = match known.filter(|known| known.source == source) {
            Some(same) => same,
            None => {
                let kind = self.open.get(path).and_then(|open| open.kind);
                let is_included = || {
                    self.files
                        .iter()
                        .any(|(outer, file)| included(outer, file).any(|own| own == path))
                };
                let kind = kind.or_else(|| self.language.kind_of(&source));
                let kind = kind.or_else(|| is_included().then_some(FileKind::Rules))?;
                Rc::new(File::new(source, kind))
            }
        };
        self.files.insert(path.to_owned(), file.clone());
        Some(file)
    }

    /// The file at `path` and all that it includes, however indirectly.
    pub fn with_includes(&mut self, path: &Path) -> Vec<(PathBuf, Rc<File>)> {
        let mut found: Vec<(PathBuf, Rc<File>)> = Vec::new();
        let mut waiting = vec![path.to_owned()];
        while let Some(path) = waiting.pop() {
            let is_new = found.iter().all(|(known, _)| *known != path);
            if let Some(file) = is_new.then(|| self.file(&path)).flatten() {
                waiting.extend(included(&path, &file).filter(|path| is_ron(path)));
                found.push((path, file));
            }
        }
        found
    }

    /// The file at `path` and all that include it, however indirectly.
    pub fn with_includers(&mut self, path: &Path) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::from([path.to_owned()]);
        if self
            .file(path)
            .is_none_or(|file| file.kind != FileKind::Rules)
        {
            return found;
        }
        self.scan();
        let links = self
            .files
            .iter()
            .flat_map(|(path, file)| included(path, file).map(move |inner| (path, inner)));
        let links = Vec::from_iter(links);
        while let Some((outer, _)) = links
            .iter()
            .find(|(outer, inner)| found.contains(inner) && !found.contains(*outer))
        {
            found.insert(outer.to_path_buf());
        }
        found
    }

    /// All the levels and rule files that there are.
    pub fn all_files(&mut self) -> BTreeSet<PathBuf> {
        self.scan();
        let layered = self
            .files
            .iter()
            .filter(|(_, file)| matches!(file.kind, FileKind::Level | FileKind::Rules));
        layered.map(|(path, _)| path.clone()).collect()
    }

    pub fn scan(&mut self) {
        if std::mem::replace(&mut self.has_scanned, true) {
            return;
        }
        let mut paths = BTreeSet::from_iter(self.open.keys().chain(self.files.keys()).cloned());
        let mut folders =
            BTreeSet::from_iter(self.roots.iter().map(|root| (root.as_path(), usize::MAX)));
        // A level is usually beside its rules or one folder up, and an editor may have opened neither.
        for path in self.open.keys().filter(|path| path.is_absolute()) {
            folders.extend(path.ancestors().skip(1).take(2).map(|folder| (folder, 1)));
        }
        for (folder, depth) in folders {
            let entries = WalkDir::new(folder)
                .max_depth(depth)
                .into_iter()
                .filter_entry(is_worth_a_look);
            let files = entries
                .take(MAX_ENTRIES)
                .flatten()
                .filter(|entry| is_ron(entry.path()) && entry.path().is_file());
            paths.extend(files.map(|entry| real(entry.path())));
        }
        for path in paths {
            self.file(&path);
        }
    }

    /// The file whose check covers the one at `path`: a level that includes it, or else itself. An
    /// open level is the likeliest to be meant.
    pub fn outermost(&mut self, path: &Path) -> PathBuf {
        let includers = self.with_includers(path).into_iter();
        let levels = includers.filter(|path| {
            self.files
                .get(path)
                .is_some_and(|file| file.kind == FileKind::Level)
        });
        levels
            .min_by_key(|level| !self.open.contains_key(level))
            .unwrap_or_else(|| path.to_owned())
    }

    /// The team for which alone the level around the file at `path` includes it.
    pub fn team_of(&mut self, path: &Path) -> Option<String> {
        let outermost = self.outermost(path);
        let level = self.file(&outermost)?;
        let mut teams = Vec::new();
        for (inner, include) in included(&outermost, &level).zip(&level.includes) {
            if self
                .with_includes(&inner)
                .iter()
                .any(|(own, _)| own == path)
            {
                teams.push(include.team.clone());
            }
        }
        teams.into_iter().min()?
    }

    pub fn context(&mut self, path: &Path) -> Option<Context> {
        let file = self.file(path)?;
        let outermost = self.outermost(path);
        Some(self.context_within(&outermost, path, file))
    }

    /// The context that the file at `outermost` gives to `file`, which it is or includes.
    pub fn context_within(&mut self, outermost: &Path, path: &Path, file: Rc<File>) -> Context {
        let mut files = Vec::new();
        let mut language = self.language.clone();
        match file.kind {
            FileKind::Level | FileKind::Rules => files.extend(self.standard.0.iter().cloned()),
            FileKind::Mind => language = Rc::new(Language::of_game(&vocabulary_of(path))),
            FileKind::Problem | FileKind::Vocabulary => {}
        }
        if self.standard.get(outermost).is_none() {
            files.extend(self.with_includes(outermost).into_iter().rev());
        }
        Context {
            language,
            path: path.to_owned(),
            file,
            files,
        }
    }

    /// The context of a request, and the byte at its cursor.
    pub fn at(&mut self, cursor: &TextDocumentPositionParams) -> Option<(Context, usize)> {
        let context = self.context(&path_of(&cursor.text_document.uri))?;
        let offset = self
            .positions(&context.path, &context.file.source)
            .offset(cursor.position);
        Some((context, offset))
    }

    pub fn positions(&self, path: &Path, source: &Source) -> Positions {
        Positions::new(
            self.open.get(path).map_or(source.text(), |open| &open.text),
            self.encoding,
        )
    }

    /// An open file goes by the address that the editor gave it.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.open
            .get(path)
            .map(|open| open.uri.clone())
            .or_else(|| Url::from_file_path(path).ok())
    }
}

/// The real paths of the files that `file` names.
pub(crate) fn included(path: &Path, file: &File) -> impl Iterator<Item = PathBuf> {
    file.includes
        .iter()
        .map(move |own| real(&path.with_file_name("").join(own.path.replace('\\', "/"))))
}

fn vocabulary_of(path: &Path) -> GameVocabulary {
    let saved = find_vocabulary(path).and_then(|path| read_vocabulary(&path).ok());
    saved.unwrap_or_else(|| GameVocabulary::new::<IgnoredAny>(&Vocabulary::of_measures([""; 0])))
}

fn is_ron(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("ron"))
}

fn is_worth_a_look(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&&*name)
}
