//! An editor's side of the Language Server Protocol, for tests and the benchmark.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    /// Counts both requests and versions of texts.
    count: i32,
}

impl Client {
    /// Starts a server for the folder `root`, which also serves as its home.
    pub fn start(root: &Path, capabilities: Value) -> Self {
        let mut server = Command::new(env!("CARGO_BIN_EXE_ironwill"))
            .args(["lsp", "--stdio"])
            .env("HOME", root.join(".home"))
            .env_remove("XDG_CACHE_HOME")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, output) = (
            server.stdin.take().unwrap(),
            BufReader::new(server.stdout.take().unwrap()),
        );
        let mut client = Self {
            server,
            input,
            output,
            root: root.to_owned(),
            count: 0,
        };
        client
            .ask(
                "initialize",
                json!({"capabilities": capabilities, "rootUri": client.uri("")}),
            )
            .unwrap();
        client.tell("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self
            .root
            .join(name)
            .display()
            .to_string()
            .replace('\\', "/")
            .replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn tell(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.to_owned(), parameters))
            .write(&mut self.input)
            .unwrap();
    }

    /// The result, or the message of an error.
    pub fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.count += 1;
        Message::from(Request::new(
            self.count.into(),
            method.to_owned(),
            parameters,
        ))
        .write(&mut self.input)
        .unwrap();
        loop {
            if let Message::Response(response) = self.read() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn read(&mut self) -> Message {
        Message::read(&mut self.output)
            .unwrap()
            .expect("the server has ended")
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "languageId": "ron", "version": self.count, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
    }

    /// Waits for the next diagnostics of a file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        loop {
            if let Message::Notification(mut news) = self.read()
                && news.params["uri"] == self.uri(name)
            {
                return serde_json::from_value(news.params["diagnostics"].take()).unwrap();
            }
        }
    }

    /// The parameters of a request for the cursor just after `before` in `text`, with columns in UTF-16.
    pub fn after(&self, name: &str, text: &str, before: &str) -> Value {
        let start = &text[..text.find(before).expect(before) + before.len()];
        let column = start.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({"textDocument": {"uri": self.uri(name)}, "position": {"line": start.matches('\n').count(), "character": column}})
    }

    pub fn stop(mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}
