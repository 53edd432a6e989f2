//! The mistakes and warnings of an open file, as `ironwill check` finds them.

use std::path::Path;

use ironwill_language::{File, FileKind, check};
use ironwill_text::{Diagnostic, Severity};
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, PublishDiagnosticsParams,
    Range,
};

use crate::positions::Positions;
use crate::unsaved::real;
use crate::workspace::{Workspace, included};

impl Workspace<'_> {
    /// `None` if the file is not open.
    pub(crate) fn diagnose(&mut self, path: &Path) -> Option<PublishDiagnosticsParams> {
        // Only a file that includes it can tell that one with no known field is Ironwill's.
        if self.file(path).is_none() {
            self.scan();
        }
        let file = self
            .file(path)
            .filter(|_| self.standard.get(path).is_none());
        let diagnostics = file.map_or(Vec::new(), |file| {
            let positions = self.positions(path, &file.source);
            let found = self.findings(path, &file);
            found
                .iter()
                .map(|one| self.convert(one, path, &file, &positions))
                .collect()
        });
        let document = self.open.get(path)?;
        Some(PublishDiagnosticsParams::new(
            document.uri.clone(),
            diagnostics,
            Some(document.version),
        ))
    }

    /// A rule file can use the names of a level that includes it, so it is checked as part of one.
    fn findings(&mut self, path: &Path, file: &File) -> Vec<Diagnostic> {
        let outermost = self.outermost(path);
        let checked = check(self.builder, &outermost, None);
        let has_errors = checked.is_err();
        let (mut found, level) = match checked {
            Ok(checked) => (checked.warnings.0, checked.level),
            Err(errors) => (errors.0, None),
        };
        if outermost != path {
            let own = self.with_includes(path);
            found.retain(|one| own.iter().any(|(own, _)| real(one.file().as_ref()) == *own));
            if found.is_empty() && has_errors {
                found = self.errors_by_itself(path);
            }
        }
        let over_empty_level = || {
            let layers = self.builder.read_rules(path).ok()?.into_iter();
            self.empty_level
                .overridden(layers.map(|source| (None, source)))
                .ok()
        };
        let level = level
            .or_else(|| (!has_errors && file.kind == FileKind::Rules).then(over_empty_level)?);
        if let Some(document) = self.open.get_mut(path) {
            document.last_good = level.or(document.last_good.take());
            document.has_errors = has_errors;
        }
        found
    }

    /// For when a level's own mistakes may have stopped the check before it came to this rule file.
    /// A name that the level defines is no mistake.
    fn errors_by_itself(&mut self, path: &Path) -> Vec<Diagnostic> {
        let mut errors = check(self.builder, path, None).err().unwrap_or_default().0;
        if let Some(context) = self.context(path) {
            let scope = context.scope();
            let is_known = |name: &str| {
                name.split('.')
                    .chain([name])
                    .any(|part| scope.lists_with(part).next().is_some())
            };
            errors.retain(|error| !error.cause.split('"').nth(1).is_some_and(is_known));
        }
        errors
    }

    /// One that is about another file is shown where this file names that, with a link.
    fn convert(
        &self,
        one: &Diagnostic,
        path: &Path,
        file: &File,
        positions: &Positions,
    ) -> lsp_types::Diagnostic {
        let own_path = real(one.file().as_ref());
        let (span, message, related) = if own_path == path {
            (one.span(), one.summary(), None)
        } else {
            let mut includes = included(path, file).zip(&file.includes);
            let include = includes
                .find(|(path, _)| *path == own_path)
                .map(|(_, include)| include);
            let span = include
                .or(file.includes.first())
                .map_or(0..0, |own| own.span.clone());
            (
                span,
                format!("{}: {}", one.place, one.summary()),
                self.link_to(one, &own_path),
            )
        };
        lsp_types::Diagnostic {
            range: positions.range(span),
            severity: Some(match one.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
            }),
            source: Some("ironwill".to_owned()),
            message,
            related_information: related.map(|link| vec![link]),
            ..Default::default()
        }
    }

    fn link_to(&self, one: &Diagnostic, path: &Path) -> Option<DiagnosticRelatedInformation> {
        let start = Position::new(one.line_and_column()?.0 as u32 - 1, 0);
        Some(DiagnosticRelatedInformation {
            location: Location::new(self.uri(path)?, Range::new(start, start)),
            message: one.cause.clone(),
        })
    }
}
