//! Turns the likely fix of a mistake into an edit, where its words leave no doubt.

use std::ops::Range;

use ironwill_language::File;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, WorkspaceEdit};

use crate::workspace::{Workspace, path_of};

/// A longer list of names to choose from is left to completion.
const MAX_CHOICES: usize = 6;

struct Fix {
    title: String,
    span: Range<usize>,
    text: String,
}

impl Workspace<'_> {
    pub(crate) fn quick_fixes(
        &mut self,
        request: CodeActionParams,
    ) -> Option<Vec<lsp_types::CodeActionOrCommand>> {
        let uri = request.text_document.uri;
        let path = path_of(&uri);
        let file = self.file(&path)?;
        let positions = self.positions(&path, &file.source);
        // Those that the editor sends along may be of an older text.
        let mut diagnostics = self.diagnose(&path)?.diagnostics;
        let lines = request.range.start.line..=request.range.end.line;
        diagnostics.retain(|one| {
            lines.contains(&one.range.start.line) && one.related_information.is_none()
        });
        diagnostics
            .sort_by_key(|one| !(one.range.start..=one.range.end).contains(&request.range.start));
        let mut actions = Vec::new();
        for diagnostic in diagnostics {
            let span =
                positions.offset(diagnostic.range.start)..positions.offset(diagnostic.range.end);
            for (rank, fix) in fixes(&file, span, &diagnostic.message)
                .into_iter()
                .enumerate()
            {
                let edit = TextEdit::new(positions.range(fix.span), fix.text);
                actions.push(
                    CodeAction {
                        title: fix.title,
                        kind: Some(CodeActionKind::QUICKFIX),
                        diagnostics: Some(vec![diagnostic.clone()]),
                        edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
                        is_preferred: Some(rank == 0 && diagnostic.message.ends_with('?')),
                        ..Default::default()
                    }
                    .into(),
                );
            }
        }
        Some(actions)
    }
}

fn fixes(file: &File, span: Range<usize>, message: &str) -> Vec<Fix> {
    let (cause, fix) = message.split_once("; ").unwrap_or_default();
    let mut fixes = respellings(file, span.clone(), cause, fix);
    fixes.extend(punctuation(file, span.clone(), cause, fix));
    if cause.ends_with("has a decimal comma") && fix.contains(", or ") {
        let text = file.source.text()[span.clone()].replace(',', "");
        fixes.insert(
            0,
            Fix {
                title: format!("Write {text}"),
                span: span.clone(),
                text,
            },
        );
    }
    let declared = file
        .declaring(span.start)
        .filter(|_| cause.starts_with("unknown fact"));
    fixes.extend(declared.map(|(span, text)| Fix {
        title: "Declare the fact".to_owned(),
        span,
        text,
    }));
    fixes
}

/// For `did you mean "speed"?` and `choose from "a", "b"`.
fn respellings(file: &File, span: Range<usize>, cause: &str, fix: &str) -> Vec<Fix> {
    let offer = fix
        .split_once("did you mean ")
        .or(fix.split_once("choose from "));
    let choices = Vec::from_iter(offer.into_iter().flat_map(|(_, offer)| in_quotes(offer)));
    let Some(wrong) = in_quotes(cause)
        .last()
        .filter(|_| choices.len() <= MAX_CHOICES && !fix.starts_with("after "))
    else {
        return Vec::new();
    };
    let respell = |span: Range<usize>| {
        choices.iter().map(move |choice| Fix {
            title: format!("Change to {choice}"),
            span: span.clone(),
            text: (*choice).to_owned(),
        })
    };
    file.word_in_value(span.start, wrong)
        .into_iter()
        .flat_map(respell)
        .collect()
}

fn in_quotes(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}

fn punctuation(file: &File, span: Range<usize>, cause: &str, fix: &str) -> Option<Fix> {
    let marked = file.source.text().get(span.clone())?;
    let is_quoted = marked.len() > 2 && marked.starts_with('"') && marked.ends_with('"');
    let (title, span, text) = match fix {
        "write : for =" => ("Write a colon", span, ":"),
        "write , for ;" => ("Write a comma", span, ","),
        "type \" instead" => {
            let (span, text) = file.requoting(span.start)?;
            return Some(Fix {
                title: "Write straight quotes".to_owned(),
                span,
                text,
            });
        }
        "leave out the brackets" => ("Remove the brackets", span, ""),
        "put the text in double quotes" if !marked.contains(['(', '[', '{']) => {
            ("Add quotes", span, &*format!("\"{marked}\""))
        }
        _ if fix.starts_with("put a comma after") => {
            let end = file.end_of_value_before(span.start)?;
            // Two things that touch, as in `enemy.distance`, are more likely one that lacks its quotes.
            let is_apart = end < span.start || file.source.text()[..end].ends_with([')', ']', '}']);
            is_apart.then_some(("Add a comma", end..end, ","))?
        }
        _ if fix.ends_with("without quotes") && is_quoted => {
            ("Remove the quotes", span, marked.trim_matches('"'))
        }
        _ if cause.ends_with("has a decimal comma") => {
            ("Write a decimal point", span, &*marked.replace(',', "."))
        }
        _ => return None,
    };
    Some(Fix {
        title: title.to_owned(),
        span,
        text: text.to_owned(),
    })
}
