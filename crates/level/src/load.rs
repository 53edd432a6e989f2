//! From files to a level: parse each, lay the rules over each other, compile, and place the
//! mistakes.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use ironwill_mind::{Checker, Id, Key, Mistake, did_you_mean};
use ironwill_rules::{Registry, RuleFile, Rulebook, TeamId, align};
use ironwill_text::{Archive, Diagnostic, Diagnostics, Locator, Severity, Source, storage};

use crate::files::FileSource;
use crate::layering::{RuleStacks, SetPaths};
use crate::merged_text::MergedText;
use crate::spec::{LevelSpec, MapSpec};
use crate::stack::RuleLayer;
use crate::{Files, Level, Override, Rulebooks, builtin, compile, teams, terrain, warnings};

const MAP_ENDING: &str = ".map";

impl Level {
    /// Loads `files`, which may be its own after an edit, for a game with the same plugins as its
    /// own. Rules that have not changed are not compiled again.
    pub fn with_files(&self, files: &Files) -> Result<Self, Diagnostics> {
        let loader = Loader::of_files(files, &self.rules.registry);
        if self.has_rules_of(files) {
            loader.load_with_rules_of(self)
        } else {
            loader.load()
        }
    }

    fn has_rules_of(&self, files: &Files) -> bool {
        let own = &self.files;
        (&own.standard, &own.others, &own.overrides)
            == (&files.standard, &files.others, &files.overrides)
            && self.rules_text == rules_text(&files.level)
    }

    /// Loads the file at `path`, for a game with the same plugins as its own. `overrides` lie over
    /// it.
    pub fn reopened(&self, path: &Path, overrides: &[Override]) -> Result<Self, Diagnostics> {
        let files = Files {
            overrides: overrides.to_vec(),
            ..Files::of(Source::read(path)?)
        };
        Loader::new(files, FileSource::beside(path), &self.rules.registry).load()
    }

    /// Its [warnings](Level::warnings) as `ironwill check` prints them, each with its place in a
    /// file.
    pub fn placed_warnings(&self) -> Diagnostics {
        Loader::of_files(&self.files, &self.rules.registry)
            .check()
            .map(|(_, warnings)| warnings)
            .unwrap_or_default()
    }
}

/// The `rules` of a level, and the name and the `rules` of each of its teams, as they are written.
pub(super) fn rules_text(level: &Source) -> Vec<String> {
    let tree = level.tree();
    let teams = tree
        .root()
        .field("teams")
        .into_iter()
        .flat_map(|teams| teams.children());
    let of_teams = teams.flat_map(|team| [team.field("name"), team.field("rules")]);
    let fields = [tree.root().field("rules")].into_iter().chain(of_teams);
    fields
        .map(|field| field.map_or("", |field| field.text()).to_owned())
        .collect()
}

fn find(name: &Path) -> Result<(Source, FileSource), Diagnostics> {
    let text = name.to_string_lossy();
    if !storage().is_file(name) {
        if let Some(source) = builtin::file(&format!("{}.ron", text.to_lowercase())) {
            return Ok((source, FileSource::BuiltIn));
        }
        if !storage().has(name) && name.extension().is_none() && name.components().count() == 1 {
            let cause = "there is no such file, and no built-in level of this name";
            return Err(
                Diagnostic::of_file(&text, cause, did_you_mean(&text, Level::built_in())).into(),
            );
        }
    }
    if Archive::is_zip(name) {
        let archive = Archive::read(name, &text)?;
        return Ok(FileSource::of_archive(
            &archive,
            archive.only_level(&text)?,
            &format!("{text}/"),
        )?);
    }
    Ok((Source::read(name)?, FileSource::beside(name)))
}

pub struct Loader {
    registry: Arc<Registry>,
    pub(super) files: Files,
    pub(super) file_source: FileSource,
    /// Every layer that has been laid, for any team.
    pub(super) layers: Vec<RuleLayer>,
    /// The team whose rules are being read.
    pub(super) team: Option<usize>,
    pub(super) included: BTreeSet<String>,
    /// Whether it is inside a file that comes last.
    pub(super) is_reading_last: bool,
    pub(super) paths: SetPaths,
    /// The fields that each `set` has changed, as the text that was laid.
    pub(super) settings: Vec<(Source, MergedText)>,
    /// The names of the layers whose lines are not to be quoted.
    pub(super) private: Vec<String>,
    pub(super) errors: Vec<Diagnostic>,
    /// Whether some file of rules could not be read.
    pub(super) has_missing_layer: bool,
}

impl Loader {
    /// For the file at this path, or else the built-in level of this name.
    pub fn of_path(name: &Path, registry: &Arc<Registry>) -> Result<Self, Diagnostics> {
        let (source, file_source) = find(name)?;
        Ok(Self::new(Files::of(source), file_source, registry))
    }

    pub fn of_archived(
        archive: &Archive,
        path: &str,
        registry: &Arc<Registry>,
    ) -> Result<Self, Diagnostics> {
        let (source, file_source) = FileSource::of_archive(archive, path, "")?;
        Ok(Self::new(Files::of(source), file_source, registry))
    }

    pub fn of_rule_file(path: &Path, registry: &Arc<Registry>) -> Result<Self, Diagnostics> {
        let source = Source::read(path)?;
        if source.is_level() {
            let fix = "name a file that holds only what a level's `rules` would";
            return Err(Diagnostic::of_file(
                source.name(),
                "this is a level, and not a rule file",
                fix,
            )
            .into());
        }
        Ok(Self::new(
            Files::of(source),
            FileSource::beside(path),
            registry,
        ))
    }

    pub fn of_built_in(name: &str, registry: &Arc<Registry>) -> Result<Self, Diagnostics> {
        let unknown = || {
            Diagnostic::of_file(
                name,
                "there is no built-in level of this name",
                did_you_mean(name, Level::built_in()),
            )
        };
        let source = builtin::file(&format!("{}.ron", name.to_lowercase())).ok_or_else(unknown)?;
        Ok(Self::of_source(source, registry))
    }

    pub fn of_source(source: Source, registry: &Arc<Registry>) -> Self {
        Self::new(Files::of(source), FileSource::BuiltIn, registry)
    }

    pub fn of_files(files: &Files, registry: &Arc<Registry>) -> Self {
        let bare = Files {
            others: Default::default(),
            ..files.clone()
        };
        Self::new(bare, FileSource::Stored(files.others.clone()), registry)
    }

    fn new(files: Files, file_source: FileSource, registry: &Arc<Registry>) -> Self {
        Self {
            registry: registry.clone(),
            files,
            file_source,
            is_reading_last: false,
            paths: SetPaths::default(),
            settings: Vec::new(),
            layers: Vec::new(),
            team: None,
            included: BTreeSet::new(),
            private: Vec::new(),
            errors: Vec::new(),
            has_missing_layer: false,
        }
    }

    pub fn load(mut self) -> Result<Level, Diagnostics> {
        let (spec, stacks) = self.parse_level()?;
        let rules = self.rulebooks(stacks);
        self.compile_level(&spec, rules)
    }

    fn load_with_rules_of(mut self, other: &Level) -> Result<Level, Diagnostics> {
        let spec = self.parse_spec()?;
        // The map is the only file that the level names outside its rules.
        self.files.others = other.files.others.clone();
        self.files
            .others
            .retain(|path, _| !path.to_lowercase().ends_with(MAP_ENDING));
        let rules = Rulebooks {
            common: other.rules.clone(),
            of_teams: other.team_rules.clone(),
        };
        self.compile_level(&spec, Some(rules))
    }

    /// The level, with warnings of what will not work as its author hopes.
    pub fn check(mut self) -> Result<(Level, Diagnostics), Diagnostics> {
        let source = self.files.level.clone();
        let (spec, stacks) = self.parse_level()?;
        let covered = stacks.warnings(&source);
        let rules = self.rulebooks(stacks);
        let level = self.compile_level(&spec, rules)?;
        let mut warnings = Diagnostics::default();
        if level.puzzle.is_none() {
            warnings
                .0
                .extend(self.without_private_excerpts(covered.into()).0);
            for (team, found) in warnings::in_rulebooks(&level) {
                let placed = self.place(Severity::Warning, found, team).0;
                let new = Vec::from_iter(
                    placed
                        .into_iter()
                        .filter(|warning| !warnings.0.contains(warning)),
                );
                warnings.0.extend(new);
            }
            let own = warnings::in_level(&level, &spec)
                .into_iter()
                .map(|(_, warning)| warning)
                .collect();
            let own = Locator::new(vec![(&source, &[])]).place(Severity::Warning, own);
            warnings.0.extend(own.0);
        }
        Ok((level, warnings))
    }

    /// Reads the file as rules that a level includes, and returns its warnings.
    pub fn check_as_rules(mut self) -> Result<Diagnostics, Diagnostics> {
        let source = self.files.level.clone();
        let (file, errors) = source.parse_with_recovery();
        let Some(file) = file else { return Err(errors) };
        self.errors = errors.0;
        let mut stack = self.standard_rules();
        let pile = self.resolve_includes(file, "", self.layer(source, Vec::new()));
        self.push_all(&mut stack, pile.in_order());
        // The level that includes it may have those numbers.
        let mut unknown = self.unknown_paths(Severity::Warning);
        match self.compile(stack.merged, None) {
            Some(rules) if self.errors.is_empty() => {
                unknown.extend(
                    self.place(
                        Severity::Warning,
                        warnings::in_rule_file(&rules, &self.files),
                        None,
                    )
                    .0,
                );
                Ok(unknown.into())
            }
            _ => Err(self.errors.into()),
        }
    }

    fn parse_spec(&mut self) -> Result<LevelSpec, Diagnostics> {
        match self.files.level.parse_with_recovery() {
            (Some(spec), errors) => {
                self.errors = errors.0;
                Ok(spec)
            }
            (None, errors) => Err(errors),
        }
    }

    fn parse_level(&mut self) -> Result<(LevelSpec, RuleStacks), Diagnostics> {
        let mut spec = self.parse_spec()?;
        let stacks = self.stacks(&mut spec, &self.files.level.clone());
        Ok((spec, stacks))
    }

    fn compile_level(
        &mut self,
        spec: &LevelSpec,
        rules: Option<Rulebooks>,
    ) -> Result<Level, Diagnostics> {
        let mut checker = Checker::default();
        let grid = match &spec.map {
            MapSpec::Rows(rows) => terrain::from_rows(rows, &mut checker),
            MapSpec::File(name) => checker
                .keep(
                    "map",
                    self.files.fetch(&self.file_source, "", name, MAP_ENDING),
                )
                .and_then(|(_, file)| {
                    terrain::from_moving_ai(&file)
                        .map_err(|error| self.errors.push(error))
                        .ok()
                }),
        };
        let grid = grid.unwrap_or_else(terrain::placeholder);
        let level = rules.map(|rulebooks| {
            compile::level(spec, rulebooks, grid, self.files.clone(), &mut checker)
        });
        self.errors.extend(
            self.files
                .level
                .errors(self.without_doubtful(checker.mistakes))
                .0,
        );
        level
            .filter(|_| self.errors.is_empty())
            .ok_or_else(|| std::mem::take(&mut self.errors).into())
    }

    /// The file as rules: what it includes, and then itself.
    pub fn rule_sources(mut self) -> Result<Vec<Source>, Diagnostics> {
        let pile = self.read_first(self.files.level.clone());
        if self.errors.is_empty() {
            Ok(pile.in_order().map(|(_, layer)| layer.source).collect())
        } else {
            Err(self.errors.into())
        }
    }

    /// The layers of a sound level.
    pub(super) fn reload_stacks(&mut self) -> Option<RuleStacks> {
        let source = self.files.level.clone();
        Some(self.stacks(&mut source.parse().ok()?, &source))
    }

    /// The rules of a sound level as text: those of a `team` that has its own, or else those of
    /// all.
    pub(super) fn written(mut self, team: Option<TeamId>) -> MergedText {
        let Some(RuleStacks {
            common, of_teams, ..
        }) = self.reload_stacks()
        else {
            return MergedText::default();
        };
        let own = of_teams
            .iter()
            .find(|(index, _)| Some(*index) == team.map(Id::index));
        own.map_or(&common, |(_, stack)| stack).written()
    }

    /// There is a result if the mistakes leave enough to go on with.
    fn rulebooks(
        &mut self,
        RuleStacks {
            common, of_teams, ..
        }: RuleStacks,
    ) -> Option<Rulebooks> {
        let mut common = common.merged;
        let mut of_teams = Vec::from_iter(
            of_teams
                .into_iter()
                .map(|(index, stack)| (index, stack.merged)),
        );
        align(&mut Vec::from_iter(
            [&mut common]
                .into_iter()
                .chain(of_teams.iter_mut().map(|(_, file)| file)),
        ));
        let mut rulebooks = Rulebooks {
            common: self.compile(common, None)?.into(),
            of_teams: vec![None; teams::MAX_TEAMS + 1],
        };
        for (index, file) in of_teams {
            // One mistake would be reported for every team.
            let Some(own) = self
                .errors
                .is_empty()
                .then(|| self.compile(file, Some(index)))
                .flatten()
            else {
                continue;
            };
            if own.has_same_variable_scopes(&rulebooks.common) {
                rulebooks.of_teams[index] = Some(Arc::new(own));
            } else {
                let cause =
                    "a variable here belongs to another sort of holder than for other teams";
                let mistake = Mistake::new(cause, "give it the same of: for all, or another name")
                    .field("vars");
                self.errors
                    .extend(self.place(Severity::Error, vec![mistake], Some(index)).0);
            }
        }
        Some(rulebooks)
    }

    fn compile(&mut self, file: RuleFile, team: Option<usize>) -> Option<Rulebook> {
        let mut checker = Checker::default();
        let rules = Rulebook::compile(&Arc::new(file), &self.registry, &mut checker);
        let mistakes = if rules.is_some() {
            self.without_doubtful(checker.mistakes)
        } else {
            checker.mistakes
        };
        self.errors
            .extend(self.place(Severity::Error, mistakes, team).0);
        rules
    }

    /// While a layer is missing, a name that is not found may well be one of its own.
    fn without_doubtful(&self, mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
        mistakes.retain(|mistake| {
            !(self.has_missing_layer && matches!(mistake.path.last(), Some(Key::Word(_))))
        });
        mistakes
    }

    /// `mistakes` are in the rules of `team`, or else in those of all.
    fn place(
        &self,
        severity: Severity,
        mistakes: Vec<Mistake>,
        team: Option<usize>,
    ) -> Diagnostics {
        // A misspelt field cannot be found by its name, and the standard rules must not get the
        // blame for its value.
        let mut layers = Vec::from_iter(
            self.layers
                .iter()
                .filter(|layer| self.errors.is_empty() || !layer.is_standard),
        );
        // Another team's rules come first, and so get the blame only for what no other layer has.
        layers.sort_by_key(|layer| layer.team.is_none() || layer.team == team);
        let locator = Locator::new(
            layers
                .into_iter()
                .map(|layer| (&layer.source, &layer.top[..]))
                .collect(),
        );
        self.without_private_excerpts(locator.place(severity, mistakes))
    }

    pub(super) fn without_private_excerpts(&self, placed: Diagnostics) -> Diagnostics {
        let is_private = |placed: &Diagnostic| {
            self.private
                .iter()
                .any(|name| placed.place.starts_with(name))
        };
        let placed = placed.0.into_iter().map(|one| self.relocate_to_origin(one));
        Diagnostics(
            placed
                .map(|one| {
                    if is_private(&one) {
                        one.without_excerpt()
                    } else {
                        one
                    }
                })
                .collect(),
        )
    }
}
