//! The conversation with the editor.

use std::collections::VecDeque;
use std::error::Error;
use std::path::{Path, PathBuf};

use ironwill_engine::GameBuilder;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::{
    CompletionOptions, InitializeParams, InitializeResult, OneOf, PositionEncodingKind,
    PublishDiagnosticsParams, RenameOptions, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
    request,
};

use crate::positions::Encoding;
use crate::unsaved;
use crate::workspace::{Workspace, path_of};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// Serves an editor on the standard input and output, until it says to stop. It must be called
/// before anything else chooses where files are kept.
pub fn serve(builder: &GameBuilder) -> Outcome {
    unsaved::install();
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start()?;
    let parameters: InitializeParams = serde_json::from_value(parameters)?;
    let (encoding_kind, encoding) = Encoding::agreed_with(&parameters.capabilities);
    let workspace = Workspace::new(builder, encoding, roots(&parameters))?;
    connection.initialize_finish(id, serde_json::to_value(introduction(encoding_kind))?)?;
    Server {
        connection,
        workspace,
        unchecked: VecDeque::new(),
    }
    .run()?;
    Ok(threads.join()?)
}

#[expect(deprecated, reason = "older editors give only the one folder")]
fn roots(parameters: &InitializeParams) -> Vec<PathBuf> {
    let folders = parameters
        .workspace_folders
        .iter()
        .flatten()
        .map(|folder| &folder.uri);
    folders.chain(&parameters.root_uri).map(path_of).collect()
}

fn introduction(encoding: PositionEncodingKind) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let capabilities = ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["\"", "."].map(str::to_owned).into()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..Default::default()
    };
    let about = ServerInfo {
        name: "ironwill".to_owned(),
        version: Some(env!("CARGO_PKG_VERSION").to_owned()),
    };
    InitializeResult {
        capabilities,
        server_info: Some(about),
    }
}

struct Server<'a> {
    connection: Connection,
    workspace: Workspace<'a>,
    /// The open files whose diagnostics are out of date, the most urgent first.
    unchecked: VecDeque<PathBuf>,
}

impl Server<'_> {
    /// Files are checked only while no message waits, so fast typing builds no backlog.
    fn run(mut self) -> Outcome {
        loop {
            while self.connection.receiver.is_empty() && self.check_next()? {}
            match self
                .connection
                .receiver
                .recv()
                .map_err(|_| "the editor closed the connection without shutting the server down")?
            {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => {
                    return Ok(());
                }
                Message::Request(request) => {
                    // A hover shows what the last check has merged.
                    while request.method == "textDocument/hover" && self.check_next()? {}
                    let response = self.answer(request);
                    self.connection.sender.send(response.into())?;
                }
                Message::Notification(news) if news.method == notification::Exit::METHOD => {
                    return Err("the editor sent exit before shutdown".into());
                }
                Message::Notification(news) => self.hear(&news)?,
                Message::Response(_) => {}
            }
        }
    }

    /// Returns whether there was a file to check.
    fn check_next(&mut self) -> Outcome<bool> {
        let Some(path) = self.unchecked.pop_front() else {
            return Ok(false);
        };
        if let Some(diagnostics) = self.workspace.diagnose(&path) {
            self.publish(diagnostics)?;
        }
        Ok(true)
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Outcome {
        let news = Notification::new(
            notification::PublishDiagnostics::METHOD.to_owned(),
            diagnostics,
        );
        Ok(self.connection.sender.send(news.into())?)
    }

    fn answer(&mut self, asked: Request) -> Response {
        let own = &mut self.workspace;
        None.or_else(|| reply::<request::Completion>(&asked, |asked| Ok(own.complete(asked))))
            .or_else(|| reply::<request::HoverRequest>(&asked, |asked| Ok(own.hover(asked))))
            .or_else(|| reply::<request::GotoDefinition>(&asked, |asked| Ok(own.definition(asked))))
            .or_else(|| reply::<request::References>(&asked, |asked| Ok(own.references(asked))))
            .or_else(|| {
                reply::<request::DocumentSymbolRequest>(&asked, |asked| Ok(own.outline(asked)))
            })
            .or_else(|| {
                reply::<request::CodeActionRequest>(&asked, |asked| Ok(own.quick_fixes(asked)))
            })
            .or_else(|| {
                reply::<request::PrepareRenameRequest>(&asked, |asked| own.prepare_rename(asked))
            })
            .or_else(|| reply::<request::Rename>(&asked, |asked| own.rename(asked)))
            .unwrap_or_else(|| {
                let why = format!("{} is not served", asked.method);
                Response::new_err(asked.id.clone(), ErrorCode::MethodNotFound as i32, why)
            })
    }

    fn hear(&mut self, news: &Notification) -> Outcome {
        let mut changed = None;
        if let Some(opened) = read::<notification::DidOpenTextDocument>(news) {
            let document = opened.text_document;
            changed = Some(
                self.workspace
                    .set_text(document.uri, document.version, document.text),
            );
        } else if let Some(mut edit) = read::<notification::DidChangeTextDocument>(news) {
            let document = edit.text_document;
            changed = edit.content_changes.pop().map(|whole| {
                self.workspace
                    .set_text(document.uri, document.version, whole.text)
            });
        } else if let Some(closed) = read::<notification::DidCloseTextDocument>(news) {
            self.workspace.close(&closed.text_document.uri);
            self.publish(PublishDiagnosticsParams::new(
                closed.text_document.uri,
                Vec::new(),
                None,
            ))?;
        } else if let Some(folders) = read::<notification::DidChangeWorkspaceFolders>(news) {
            let roots = &mut self.workspace.roots;
            roots.retain(|root| {
                folders
                    .event
                    .removed
                    .iter()
                    .all(|folder| path_of(&folder.uri) != *root)
            });
            roots.extend(
                folders
                    .event
                    .added
                    .iter()
                    .map(|folder| path_of(&folder.uri)),
            );
            self.workspace.forget_scan();
        } else if [
            notification::DidSaveTextDocument::METHOD,
            notification::DidChangeWatchedFiles::METHOD,
        ]
        .contains(&&*news.method)
        {
            self.workspace.forget_scan();
        } else {
            return Ok(());
        }
        self.mark_unchecked(changed.as_deref());
        Ok(())
    }

    /// Any open file may include the one that has changed, or be included by it.
    fn mark_unchecked(&mut self, first: Option<&Path>) {
        self.unchecked = self.workspace.open.keys().cloned().collect();
        self.unchecked
            .make_contiguous()
            .sort_by_key(|path| Some(path.as_path()) != first);
    }
}

/// The response to `asked`, if it is an `R`.
fn reply<R: request::Request>(
    asked: &Request,
    answer: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Option<Response> {
    let id = (asked.method == R::METHOD).then(|| asked.id.clone())?;
    Some(
        match serde_json::from_value(asked.params.clone()).map(answer) {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(why)) => Response::new_err(id, ErrorCode::RequestFailed as i32, why),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        },
    )
}

fn read<N: notification::Notification>(news: &Notification) -> Option<N::Params> {
    (news.method == N::METHOD).then(|| serde_json::from_value(news.params.clone()).ok())?
}
