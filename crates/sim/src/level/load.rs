//! From files to a level: parse each, lay the rules over each other, compile, and place the mistakes.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use ironwill_mind::{Id, Key, Mistake, did_you_mean};

use super::files::Shelf;
use super::spec::{LevelSpec, MapSpec};
use super::{Books, Files, Level, Override, builtin, compile, teams, terrain, warnings};
use crate::ids::TeamId;
use crate::rules::{Lexicon, RuleFile, Rulebook, align};
use crate::text::{
    Diagnostic, Diagnostics, Faults, Locator, MOST_MISTAKES, Severity, Source, Written, fit_name, storage,
};

/// A file of rules, or the part of a level that holds some.
#[derive(Clone)]
struct Layer {
    source: Source,
    /// The way to the rules in it.
    top: Vec<Key>,
    is_standard: bool,
    /// The position of the only team that it is for.
    team: Option<usize>,
    is_override: bool,
}

impl Level {
    /// Loads `files`, which may be its own after an edit, for a game with the same plugins as its own.
    pub fn with_files(&self, files: &Files) -> Result<Self, Diagnostics> {
        Loader::of_files(files, &self.rules.lexicon).load()
    }
}

fn find(name: &Path) -> Result<(Source, Shelf), Diagnostics> {
    let text = name.to_string_lossy();
    if !storage().is_file(name) {
        if let Some(source) = builtin::file(&format!("{}.ron", text.to_lowercase())) {
            return Ok((source, Shelf::BuiltIn));
        }
        if !storage().has(name) && name.extension().is_none() && name.components().count() == 1 {
            let cause = "there is no such file, and no built-in level of this name";
            return Err(Diagnostic::of_file(&text, cause, did_you_mean(&text, Level::built_in())).into());
        }
    }
    Ok((Source::read(name)?, Shelf::beside(name)))
}

pub(crate) struct Loader {
    lexicon: Arc<Lexicon>,
    files: Files,
    shelf: Shelf,
    merged: RuleFile,
    layers: Vec<Layer>,
    /// The team whose rules are being read.
    team: Option<usize>,
    included: BTreeSet<String>,
    /// The names of the layers whose lines are not to be quoted.
    private: Vec<String>,
    errors: Vec<Diagnostic>,
    /// Whether some file of rules could not be read.
    lacks_a_layer: bool,
}

impl Loader {
    /// For the file at this path, or else the built-in level of this name.
    pub fn of_path(name: &Path, lexicon: &Arc<Lexicon>) -> Result<Self, Diagnostics> {
        let (source, shelf) = find(name)?;
        Ok(Self::new(Files::of(source), shelf, lexicon))
    }

    pub fn of_rule_file(path: &Path, lexicon: &Arc<Lexicon>) -> Result<Self, Diagnostics> {
        let source = Source::read(path)?;
        if source.has_any_field(&["map", "teams"]) {
            let fix = "name a file that holds only what a level's `rules` would";
            return Err(Diagnostic::of_file(source.name(), "this is a level, and not a rule file", fix).into());
        }
        Ok(Self::new(Files::of(source), Shelf::beside(path), lexicon))
    }

    pub fn with_overrides(mut self, overrides: &[Override]) -> Self {
        self.files.overrides = overrides.to_vec();
        self
    }

    pub fn of_built_in(name: &str, lexicon: &Arc<Lexicon>) -> Result<Self, Diagnostics> {
        let unknown = || {
            Diagnostic::of_file(name, "there is no built-in level of this name", did_you_mean(name, Level::built_in()))
        };
        let source = builtin::file(&format!("{}.ron", name.to_lowercase())).ok_or_else(unknown)?;
        Ok(Self::of_source(source, lexicon))
    }

    pub fn of_source(source: Source, lexicon: &Arc<Lexicon>) -> Self {
        Self::new(Files::of(source), Shelf::BuiltIn, lexicon)
    }

    pub fn of_files(files: &Files, lexicon: &Arc<Lexicon>) -> Self {
        let bare = Files { others: Default::default(), ..files.clone() };
        Self::new(bare, Shelf::Stored(files.others.clone()), lexicon)
    }

    fn new(files: Files, shelf: Shelf, lexicon: &Arc<Lexicon>) -> Self {
        Self {
            lexicon: lexicon.clone(),
            files,
            shelf,
            merged: RuleFile::default(),
            layers: Vec::new(),
            team: None,
            included: BTreeSet::new(),
            private: Vec::new(),
            errors: Vec::new(),
            lacks_a_layer: false,
        }
    }

    pub fn load(self) -> Result<Level, Diagnostics> {
        self.level(false).map(|(level, _)| level)
    }

    /// The level, with warnings of what will not work as its author hopes.
    pub fn check(self) -> Result<(Level, Diagnostics), Diagnostics> {
        self.level(true)
    }

    /// Reads the file as rules that a level includes, and returns its warnings.
    pub fn check_as_rules(mut self) -> Result<Diagnostics, Diagnostics> {
        let source = self.files.level.clone();
        let (file, slips) = source.parse_past_slips();
        let Some(file) = file else { return Err(slips) };
        self.errors = slips.0;
        self.read_standard_rules();
        self.add(file, "", source, Vec::new());
        let merged = std::mem::take(&mut self.merged);
        match self.compile(&merged, None) {
            Some(rules) if self.errors.is_empty() => {
                Ok(self.place(Severity::Warning, warnings::in_rules(&rules, true), None))
            }
            _ => Err(self.errors.into()),
        }
    }

    fn level(mut self, warn: bool) -> Result<(Level, Diagnostics), Diagnostics> {
        let source = self.files.level.clone();
        let (spec, slips) = source.parse_past_slips::<LevelSpec>();
        let Some(mut spec) = spec else { return Err(slips) };
        self.errors = slips.0;
        let rules = self.books(&mut spec, &source);

        let mut faults = Faults::default();
        let grid = match &spec.map {
            MapSpec::Rows(rows) => terrain::from_rows(rows, &mut faults),
            MapSpec::File(name) => faults
                .keep("map", self.files.fetch(&self.shelf, "", name, ".map"))
                .and_then(|(_, file)| terrain::from_moving_ai(&file).map_err(|error| self.errors.push(error)).ok()),
        };
        let grid = grid.unwrap_or_else(terrain::stand_in);
        let level = rules.map(|books| compile::level(&spec, books, grid, self.files.clone(), &mut faults));
        self.errors.extend(source.errors(self.certain(faults.mistakes)).0);
        let Some(level) = level.filter(|_| self.errors.is_empty()) else { return Err(self.errors.into()) };
        let mut warnings = Diagnostics::default();
        if warn && level.puzzle.is_none() {
            for (team, found) in warnings::in_books(&level) {
                warnings.0.extend(self.place(Severity::Warning, found, team).0);
            }
            let own = warnings::in_level(&level, &spec).into_iter().map(|(_, warning)| warning).collect();
            let own = Locator::new(vec![(&source, &[])]).place(Severity::Warning, own);
            warnings.0.extend(own.0);
        }
        Ok((level, warnings))
    }

    /// The file as rules: what it includes, and then itself.
    pub fn rule_sources(mut self) -> Result<Vec<Source>, Diagnostics> {
        self.read(self.files.level.clone(), "", false);
        if self.errors.is_empty() {
            Ok(self.layers.into_iter().map(|layer| layer.source).collect())
        } else {
            Err(self.errors.into())
        }
    }

    /// The rules of a sound level as text: those of a `team` that has its own, or else those of all.
    pub(super) fn written(mut self, team: Option<TeamId>) -> Written {
        let source = self.files.level.clone();
        if let Ok(mut spec) = source.parse() {
            self.merge(&mut spec, &source);
        }
        let team = team.map(Id::index);
        let mut written = Written::default();
        for layer in self.layers.iter().filter(|layer| layer.team == team || layer.team.is_none() && !layer.is_override)
        {
            written.lay(&layer.source, &layer.top);
        }
        written.settled()
    }

    /// The level's rules, and those of each team that has its own, with its position.
    fn merge(&mut self, spec: &mut LevelSpec, source: &Source) -> (RuleFile, Vec<(usize, RuleFile)>) {
        self.read_standard_rules();
        self.add(std::mem::take(&mut spec.rules), "", source.clone(), vec![Key::Field("rules")]);
        let common = std::mem::take(&mut self.merged);
        let overrides = self.files.overrides.clone();
        let mut of_teams = Vec::new();
        for (index, team) in spec.teams.iter_mut().enumerate().take(teams::MOST_TEAMS) {
            let is_for_it = |over: &Override| {
                over.team.as_ref().is_some_and(|name| name.to_lowercase() == team.name.to_lowercase())
            };
            if team.rules.is_none() && !overrides.iter().any(is_for_it) {
                continue;
            }
            self.team = Some(index);
            self.included.clear();
            self.merged = common.clone();
            if let Some(own) = team.rules.take() {
                self.add(own, "", source.clone(), vec![Key::Field("teams"), Key::Index(index), Key::Field("rules")]);
            }
            self.lay_over(overrides.iter().filter(|over| over.team.is_none() || is_for_it(over)));
            of_teams.push((index, std::mem::take(&mut self.merged)));
        }
        self.team = None;
        self.merged = common;
        self.lay_over(overrides.iter().filter(|over| over.team.is_none()));
        (std::mem::take(&mut self.merged), of_teams)
    }

    fn lay_over<'a>(&mut self, overrides: impl Iterator<Item = &'a Override>) {
        for Override { source, .. } in overrides {
            match source.parse::<RuleFile>() {
                Ok(mut file) => {
                    file.include.clear();
                    self.add(file, "", source.clone(), Vec::new());
                    self.layers.last_mut().into_iter().for_each(|layer| layer.is_override = true);
                }
                // One for all teams is read for each.
                Err(errors) if self.errors.is_empty() => self.errors = errors.0,
                Err(_) => {}
            }
        }
    }

    /// There is a result if the mistakes leave enough to go on with.
    fn books(&mut self, spec: &mut LevelSpec, source: &Source) -> Option<Books> {
        let (mut common, mut of_teams) = self.merge(spec, source);
        if !of_teams.is_empty() {
            align(&mut Vec::from_iter([&mut common].into_iter().chain(of_teams.iter_mut().map(|(_, file)| file))));
        }
        let mut books = Books { common: self.compile(&common, None)?, of_teams: vec![None; teams::MOST_TEAMS + 1] };
        for (index, file) in of_teams {
            // One mistake would be reported for every team.
            let Some(own) = self.errors.is_empty().then(|| self.compile(&file, Some(index))).flatten() else {
                continue;
            };
            if own.keeps_variables_like(&books.common) {
                books.of_teams[index] = Some(Arc::new(own));
            } else {
                let cause = "a variable here belongs to another sort of holder than for other teams";
                let mistake = Mistake::new(cause, "give it the same of: for all, or another name").field("vars");
                self.errors.extend(self.place(Severity::Error, vec![mistake], Some(index)).0);
            }
        }
        Some(books)
    }

    fn compile(&mut self, file: &RuleFile, team: Option<usize>) -> Option<Rulebook> {
        let mut faults = Faults::default();
        let rules = Rulebook::compile(file, &self.lexicon, &mut faults);
        let mistakes = if rules.is_some() { self.certain(faults.mistakes) } else { faults.mistakes };
        self.errors.extend(self.place(Severity::Error, mistakes, team).0);
        rules
    }

    /// A stored game carries the standard rules of the release that made it.
    fn read_standard_rules(&mut self) {
        let current = builtin::STANDARD.as_ref();
        if let Some(current) = current.filter(|_| self.files.standard == builtin::standard_rules()) {
            self.merged = current.clone();
            let layer = |source: &Source| Layer {
                source: source.clone(),
                top: Vec::new(),
                is_standard: true,
                team: None,
                is_override: false,
            };
            self.layers.extend(self.files.standard.iter().map(layer));
            return;
        }
        for layer in self.files.standard.clone() {
            self.read(layer, "", false);
        }
        for layer in &mut self.layers {
            layer.is_standard = true;
        }
        if let Some(current) = current {
            self.merged.catch_up(current);
        }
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
            Some(file) => self.add(file, path, source, Vec::new()),
            None => self.lacks_a_layer = true,
        }
    }

    /// Lays what `file` includes over the rules so far, and then `file` itself. A file is included only once.
    fn add(&mut self, mut file: RuleFile, path: &str, source: Source, top: Vec<Key>) {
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
        self.errors.extend(self.unquoted(Locator::new(vec![(&source, &top)]).place(Severity::Error, mistakes)).0);
        if is_fit {
            self.merged.overlay(file);
        }
        self.lacks_a_layer |= !is_fit;
        self.layers.push(Layer { source, top, is_standard: false, team: self.team, is_override: false });
    }

    /// `mistakes` are in the rules of `team`, or else in those of all.
    fn place(&self, severity: Severity, mistakes: Vec<Mistake>, team: Option<usize>) -> Diagnostics {
        // A misspelt field cannot be found by its name, and the standard rules must not get the blame for its value.
        let mut layers =
            Vec::from_iter(self.layers.iter().filter(|layer| self.errors.is_empty() || !layer.is_standard));
        // Another team's rules come first, and so get the blame only for what no other layer has.
        layers.sort_by_key(|layer| layer.team.is_none() || layer.team == team);
        let locator = Locator::new(layers.into_iter().map(|layer| (&layer.source, &layer.top[..])).collect());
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
