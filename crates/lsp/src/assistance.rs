//! Completion, hover and the outline.

use std::path::Path;
use std::rc::Rc;

use ironwill_language::{Completion, CompletionKind, File, FileKind, Heading, RulePath, outline};
use ironwill_level::{Level, RuleValue};
use ironwill_text::Source;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, DocumentSymbol,
    DocumentSymbolParams, DocumentSymbolResponse, Documentation, Hover, HoverContents, HoverParams,
    MarkupContent, MarkupKind, SymbolKind, TextEdit,
};

use crate::positions::Positions;
use crate::workspace::{Context, Workspace, path_of};

/// The most lines of merged rules that a hover shows.
const MAX_LINES: usize = 40;
/// A file with only these fields can still become a level or a rule file.
const OPENING_FIELDS: [&str; 5] = ["", "format", "name", "about", "seed"];

impl Workspace<'_> {
    pub(crate) fn complete(&mut self, request: CompletionParams) -> Option<CompletionResponse> {
        let cursor = request.text_document_position;
        let path = path_of(&cursor.text_document.uri);
        let contexts = self
            .context(&path)
            .map_or_else(|| self.contexts_of_new_file(&path), |own| vec![own]);
        let positions = self.positions(&path, &contexts.first()?.file.source);
        let mut items: Vec<CompletionItem> = Vec::new();
        for (index, context) in contexts.iter().enumerate() {
            let mut found = context
                .scope()
                .complete(&context.file, positions.offset(cursor.position));
            found
                .items
                .retain(|new| index == 0 || items.iter().all(|old| old.label != new.label));
            let range = positions.range(found.span);
            let ranks = items.len()..;
            items.extend(
                found
                    .items
                    .into_iter()
                    .zip(ranks)
                    .map(|(one, rank)| completion_item(one, range, rank)),
            );
        }
        Some(items.into())
    }

    fn contexts_of_new_file(&mut self, path: &Path) -> Vec<Context> {
        let is_new = |source: &Source| {
            source
                .tree()
                .root()
                .children()
                .all(|field| OPENING_FIELDS.contains(&field.label()))
        };
        let Some(source) = Source::read(path).ok().filter(is_new) else {
            return Vec::new();
        };
        let as_kind =
            |kind| self.context_within(path, path, Rc::new(File::new(source.clone(), kind)));
        [FileKind::Level, FileKind::Rules].map(as_kind).into()
    }

    pub(crate) fn hover(&mut self, request: HoverParams) -> Option<Hover> {
        let (context, offset) = self.at(&request.text_document_position_params)?;
        let hover = context.scope().hover(&context.file, offset)?;
        let merged = hover.rule.and_then(|rule| self.merged(&context, &rule));
        let parts = [code(&hover.title), hover.sentence]
            .into_iter()
            .chain(merged);
        Some(Hover {
            contents: HoverContents::Markup(markdown(
                Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\n\n"),
            )),
            range: Some(
                self.positions(&context.path, &context.file.source)
                    .range(hover.span),
            ),
        })
    }

    /// What all the layers make of an entry or a field, with the file and line of each value.
    fn merged(&mut self, context: &Context, rule: &RulePath) -> Option<String> {
        if !matches!(context.file.kind, FileKind::Level | FileKind::Rules) {
            return None;
        }
        let team = rule.team.clone().or_else(|| self.team_of(&context.path));
        let document = self.open.get(&context.path);
        let level = document
            .and_then(|open| open.last_good.as_ref())
            .unwrap_or(&self.empty_level);
        let team = team.and_then(|team| level.team_names.get(&team));
        let of_memory =
            |_| level.merged_rules(team, &rule.path.replacen("targets.", "memories.", 1));
        let values = level
            .merged_rules(team, &rule.path)
            .or_else(of_memory)
            .ok()?
            .values();
        let folder = context.path.parent().unwrap_or(&context.path);
        // A list has a value for each item, and those of one line are shown together.
        let together =
            values.chunk_by(|a, b| (&a.path, &a.file, a.line) == (&b.path, &b.file, b.line));
        let mut lines = Vec::from_iter(together.map(|items| merged_line(items, level, folder)));
        if lines.len() > MAX_LINES {
            let more = lines.split_off(MAX_LINES).len();
            lines.push(format!("// and {more} more, which `ironwill rules` lists"));
        }
        let heading = match document {
            Some(open) if open.has_errors && open.last_good.is_some() => {
                "After all layers, when the text last had no mistake:"
            }
            Some(open) if open.last_good.is_some() => "After all layers:",
            _ => "In the standard rules:",
        };
        (!lines.is_empty()).then(|| format!("{heading}\n{}", code(&lines.join("\n"))))
    }

    pub(crate) fn outline(
        &mut self,
        request: DocumentSymbolParams,
    ) -> Option<DocumentSymbolResponse> {
        let path = path_of(&request.text_document.uri);
        let file = self.file(&path)?;
        Some(symbols(outline(&file), &self.positions(&path, &file.source)).into())
    }
}

/// One value, or some items of a list, with their layer. Files go by their paths from `folder`.
fn merged_line(items: &[RuleValue], level: &Level, folder: &Path) -> String {
    let RuleValue {
        path, file, line, ..
    } = &items[0];
    let is_standard = level
        .files
        .standard
        .iter()
        .any(|layer| layer.name() == file);
    let file = Path::new(file);
    let layer = match is_standard {
        true => format!(
            "standard {}",
            file.file_name().unwrap_or_default().display()
        ),
        false => file
            .strip_prefix(folder)
            .unwrap_or(file)
            .display()
            .to_string(),
    };
    let field = path.rsplit('.').next().unwrap_or_default();
    let values = Vec::from_iter(items.iter().map(|item| item.value.as_str())).join(", ");
    format!("{field}: {values}  // {layer}:{line}")
}

fn completion_item(one: Completion, range: lsp_types::Range, rank: usize) -> CompletionItem {
    CompletionItem {
        kind: Some(match one.kind {
            CompletionKind::Field => CompletionItemKind::FIELD,
            CompletionKind::Word => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Name => CompletionItemKind::REFERENCE,
            CompletionKind::Measure => CompletionItemKind::VARIABLE,
        }),
        label: one.label,
        detail: Some(one.detail),
        documentation: (!one.sentence.is_empty())
            .then(|| Documentation::MarkupContent(markdown(one.sentence))),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, one.text).into()),
        ..Default::default()
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

/// A block that `text` cannot end, whatever it holds.
fn code(text: &str) -> String {
    let longest_run = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}ron\n{text}\n{fence}")
}

#[expect(
    deprecated,
    reason = "the type has no default, so its old field must be given"
)]
fn symbols(headings: Vec<Heading>, positions: &Positions) -> Vec<DocumentSymbol> {
    let symbol = |heading: Heading| DocumentSymbol {
        name: heading.title,
        detail: heading.detail,
        kind: if heading.is_entry {
            SymbolKind::OBJECT
        } else {
            SymbolKind::FIELD
        },
        tags: None,
        deprecated: None,
        range: positions.range(heading.span),
        selection_range: positions.range(heading.title_span),
        children: Some(symbols(heading.children, positions)),
    };
    headings.into_iter().map(symbol).collect()
}
