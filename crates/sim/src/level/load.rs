//! From files to a level: parse each, lay the rules over each other, compile, and place the mistakes.

use std::collections::BTreeSet;
use std::path::Path;

use ironwill_mind::{Key, Mistake, did_you_mean};

use super::files::Shelf;
use super::spec::{LevelSpec, MapSpec};
use super::{Files, Level, builtin, compile, terrain, warnings};
use crate::faults::{Faults, MOST_MISTAKES, fit_name};
use crate::rules::RuleFile;
use crate::text::Locator;
use crate::{Diagnostic, Diagnostics, Rulebook, Severity, Source};

type Top = &'static [&'static str];

impl Level {
    /// Loads the file at this path, or else the built-in level of this name.
    pub fn open(name: &Path) -> Result<Self, Diagnostics> {
        let (source, shelf) = find(name)?;
        Loader::new(Files::of(source), shelf).level(false).map(|(level, _)| level)
    }

    /// Loads the built-in level of this name, whatever files there are.
    pub fn open_built_in(name: &str) -> Result<Self, Diagnostics> {
        let unknown = || {
            Diagnostic::of_file(name, "there is no built-in level of this name", did_you_mean(name, Level::built_in()))
        };
        Self::parse(builtin::file(&format!("{}.ron", name.to_lowercase())).ok_or_else(unknown)?)
    }

    /// As [`Level::open`], with warnings of what will not work as its author hopes.
    pub fn check(name: &Path) -> Result<(Self, Diagnostics), Diagnostics> {
        let (source, shelf) = find(name)?;
        Loader::new(Files::of(source), shelf).level(true)
    }

    /// Loads a level that is already in memory. It can include the built-in rule files.
    pub fn parse(source: Source) -> Result<Self, Diagnostics> {
        Loader::new(Files::of(source), Shelf::BuiltIn).level(false).map(|(level, _)| level)
    }

    /// Loads a level from the files of another, which may have been edited.
    pub fn from_files(files: &Files) -> Result<Self, Diagnostics> {
        let bare = Files { others: Default::default(), ..files.clone() };
        Loader::new(bare, Shelf::Stored(files.others.clone())).level(false).map(|(level, _)| level)
    }
}

/// Checks a rule file as a level would include it, and returns its warnings.
pub fn check_rules(path: &Path) -> Result<Diagnostics, Diagnostics> {
    let (source, shelf) = find(path)?;
    let mut loader = Loader::new(Files::of(source.clone()), shelf);
    let (file, slips) = source.parse_past_slips();
    let Some(file) = file else { return Err(slips) };
    loader.errors = slips.0;
    match loader.rules(file, source, &[]) {
        Some(rules) if loader.errors.is_empty() => Ok(loader.place(Severity::Warning, warnings::in_rules(&rules))),
        _ => Err(loader.errors.into()),
    }
}

fn find(name: &Path) -> Result<(Source, Shelf), Diagnostics> {
    let text = name.to_string_lossy();
    if !name.is_file() {
        if let Some(source) = builtin::file(&format!("{}.ron", text.to_lowercase())) {
            return Ok((source, Shelf::BuiltIn));
        }
        if !name.exists() && name.extension().is_none() && name.components().count() == 1 {
            let cause = "there is no such file, and no built-in level of this name";
            return Err(Diagnostic::of_file(&text, cause, did_you_mean(&text, Level::built_in())).into());
        }
    }
    Ok((Source::read(name)?, Shelf::Folder(name.parent().unwrap_or(Path::new("")).to_owned())))
}

struct Loader {
    files: Files,
    shelf: Shelf,
    merged: RuleFile,
    layers: Vec<(Source, Top)>,
    included: BTreeSet<String>,
    /// The names of the layers whose lines are not to be quoted.
    private: Vec<String>,
    errors: Vec<Diagnostic>,
    /// Whether some file of rules could not be read.
    lacks_a_layer: bool,
}

impl Loader {
    fn new(files: Files, shelf: Shelf) -> Self {
        Self {
            files,
            shelf,
            merged: RuleFile::default(),
            layers: Vec::new(),
            included: BTreeSet::new(),
            private: Vec::new(),
            errors: Vec::new(),
            lacks_a_layer: false,
        }
    }

    fn level(mut self, warn: bool) -> Result<(Level, Diagnostics), Diagnostics> {
        let source = self.files.level.clone();
        let (spec, slips) = source.parse_past_slips::<LevelSpec>();
        let Some(mut spec) = spec else { return Err(slips) };
        self.errors = slips.0;
        let rules = self.rules(std::mem::take(&mut spec.rules), source.clone(), &["rules"]);

        let mut faults = Faults::default();
        let grid = match &spec.map {
            MapSpec::Rows(rows) => terrain::from_rows(rows, &mut faults),
            MapSpec::File(name) => faults
                .keep("map", self.files.fetch(&self.shelf, "", name, ".map"))
                .and_then(|(_, file)| terrain::from_moving_ai(&file).map_err(|error| self.errors.push(error)).ok()),
        };
        let grid = grid.unwrap_or_else(terrain::stand_in);
        let level = rules.map(|rules| compile::level(&spec, rules, grid, self.files.clone(), &mut faults));
        self.errors.extend(source.errors(self.certain(faults.mistakes)).0);
        let Some(level) = level.filter(|_| self.errors.is_empty()) else { return Err(self.errors.into()) };
        let mut warnings = Diagnostics::default();
        if warn {
            warnings = self.place(Severity::Warning, warnings::in_rules(&level.rules));
            let own = warnings::in_level(&level, &spec).into_iter().map(|(_, warning)| warning).collect();
            let own = Locator::new(vec![(&source, &[])]).place(Severity::Warning, own);
            warnings.0.extend(own.0);
        }
        Ok((level, warnings))
    }

    /// The standard rules with `own` laid over them. There is a result if the mistakes leave enough to go on with.
    fn rules(&mut self, own: RuleFile, source: Source, top: Top) -> Option<Rulebook> {
        for layer in self.files.standard.clone() {
            self.read(layer, "", false);
        }
        self.add(own, "", source, top);
        let mut faults = Faults::default();
        let rules = Rulebook::compile(&self.merged, &mut faults);
        let mistakes = if rules.is_some() { self.certain(faults.mistakes) } else { faults.mistakes };
        self.errors.extend(self.place(Severity::Error, mistakes).0);
        rules
    }

    /// While a layer is missing, a name that is not found may well be one of its own.
    fn certain(&self, mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
        mistakes.retain(|mistake| !(self.lacks_a_layer && matches!(mistake.path.last(), Some(Key::Word(_)))));
        mistakes
    }

    fn read(&mut self, source: Source, path: &str, is_outside: bool) {
        self.private.extend(is_outside.then(|| format!("{}:", source.name())));
        let (file, slips) = source.parse_past_slips();
        // A file outside the level's folder that is not rules at all may be private, so nothing of it is repeated.
        let file = file.filter(|_| slips.0.is_empty() || !is_outside);
        self.errors.extend(if is_outside { Vec::from_iter(slips.0.first().map(discreet)) } else { slips.0 });
        match file {
            Some(file) => self.add(file, path, source, &[]),
            None => self.lacks_a_layer = true,
        }
    }

    /// Lays what `file` includes over the rules so far, and then `file` itself. A file is included only once.
    fn add(&mut self, mut file: RuleFile, path: &str, source: Source, top: Top) {
        let mut mistakes = unfit_names(&file);
        let is_fit = mistakes.is_empty();
        for name in std::mem::take(&mut file.include) {
            match self.files.fetch(&self.shelf, path, &name, ".ron") {
                Ok((path, _)) if !self.included.insert(path.clone()) => {}
                Ok((path, included)) => self.read(included, &path, self.shelf.is_outside(&path)),
                Err(mistake) => {
                    mistakes.push(mistake.field("include"));
                    self.lacks_a_layer = true;
                }
            }
            if mistakes.len() > MOST_MISTAKES {
                break;
            }
        }
        self.errors.extend(self.unquoted(Locator::new(vec![(&source, top)]).place(Severity::Error, mistakes)).0);
        if is_fit {
            self.merged.overlay(file);
        }
        self.lacks_a_layer |= !is_fit;
        self.layers.push((source, top));
    }

    fn place(&self, severity: Severity, mistakes: Vec<Mistake>) -> Diagnostics {
        // A misspelt field cannot be found by its name, and the standard rules must not get the blame for its value.
        let blameless = if self.errors.is_empty() { 0 } else { self.files.standard.len().min(self.layers.len() - 1) };
        let locator = Locator::new(self.layers[blameless..].iter().map(|(source, top)| (source, *top)).collect());
        self.unquoted(locator.place(severity, mistakes))
    }

    fn unquoted(&self, placed: Diagnostics) -> Diagnostics {
        let is_private = |placed: &Diagnostic| self.private.iter().any(|name| placed.place.starts_with(name));
        Diagnostics(
            placed.0.into_iter().map(|one| if is_private(&one) { one.without_excerpt() } else { one }).collect(),
        )
    }
}

fn discreet(error: &Diagnostic) -> Diagnostic {
    Diagnostic::of_file(&error.place, "this cannot be read as rules", "run ironwill check on this file to see why")
}

fn unfit_names(file: &RuleFile) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (path, names) in file.lists() {
        let mut taken = BTreeSet::new();
        for (index, name) in names.into_iter().enumerate() {
            let twice = || Mistake::new(format!("{name:?} is defined twice"), "merge the two, or rename one");
            let fit = fit_name(name).and_then(|()| taken.insert(name.to_lowercase()).then_some(()).ok_or_else(twice));
            let keys = path.iter().map(|field| Key::Field(field)).chain([Key::Index(index), Key::Field("name")]);
            mistakes.extend(fit.err().map(|mistake| mistake.within(keys)));
        }
    }
    mistakes
}
