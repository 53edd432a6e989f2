//! Builds the tree from tokens. After a mistake it notes an error and reads on.

use std::ops::Range;

use crate::lexer::{Lexer, Token, TokenKind, WRONG_QUOTES};
use crate::misplaced::first_misplaced;
use crate::tree::{Bracket, NodeData, NodeKind, Tree};

const MAX_DEPTH: usize = 32;
/// Counted by their commas.
const MAX_VALUES: usize = 1_000_000;
/// Bounds the memory for a text that has values with no commas between them.
const MAX_NODES: usize = 4 * MAX_VALUES;
const MAX_ERRORS: usize = 50;

/// A mistake in the form of RON text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The bytes that it is about.
    pub span: Range<usize>,
    /// What is wrong.
    pub cause: String,
    /// The likely fix.
    pub fix: String,
    /// Whether the shape of the tree after it is only a guess.
    pub is_fatal: bool,
}

pub(crate) struct Parser<'a> {
    tree: Tree<'a>,
    lexer: Lexer<'a>,
    next: Option<Token<'a>>,
    /// Where the last token that was taken ends.
    end: usize,
    /// The opening brackets that are not yet closed, each with the position of its node.
    open: Vec<(Token<'a>, u32)>,
    commas: usize,
}

impl<'a> Parser<'a> {
    pub fn parse(text: &'a str) -> Tree<'a> {
        let mut lexer = Lexer::new(text, 0..text.len());
        let next = lexer.next_significant();
        let tree = Tree {
            text,
            nodes: Vec::new(),
            errors: Vec::new(),
        };
        let mut parser = Self {
            tree,
            lexer,
            next,
            end: 0,
            open: Vec::new(),
            commas: 0,
        };
        while parser.take_if(TokenKind::Attribute).is_some() {}
        parser.value(0..0);
        if let Some(extra) = parser.next {
            parser.fatal(
                extra.span(),
                "this comes after the end",
                "remove it, or a closing bracket before it",
            );
        }
        parser.tree
    }

    fn value(&mut self, label: Range<usize>) {
        let index = self.tree.nodes.len();
        let start = self
            .next
            .filter(starts_value)
            .map_or(self.end, |token| token.start);
        let word = self.take_if(TokenKind::Word);
        self.tree.nodes.push(NodeData {
            kind: NodeKind::Invalid,
            label: label.start as u32..label.end as u32,
            span: start as u32..start as u32,
            word_length: word.map_or(0, |word| word.text.len() as u32),
            parent: self.open.last().map_or(0, |&(_, node)| node),
            after: 0,
        });
        let kind = match self.next {
            Some(open) if open.text == "(" || open.kind == TokenKind::Open && word.is_none() => {
                self.group(open, index)
            }
            _ if word.is_some() => NodeKind::Word,
            _ => self.scalar(),
        };
        let after = self.tree.nodes.len() as u32;
        let node = &mut self.tree.nodes[index];
        (node.kind, node.span.end, node.after) = (kind, self.end.max(start) as u32, after);
    }

    fn scalar(&mut self) -> NodeKind {
        let Some(token) = self.next.filter(starts_value) else {
            let span = self.next.map_or(self.end..self.end, |next| next.span());
            self.fatal(
                span,
                "a value is missing here",
                "write one, or remove the comma or the field before this",
            );
            return NodeKind::Invalid;
        };
        self.take();
        match token.kind {
            TokenKind::String => self.string(token),
            TokenKind::Number => self.number(token),
            _ if token.text.starts_with(WRONG_QUOTES) => self.wrong_quote(token.start, Self::error),
            _ => {
                let fix = "remove it; text goes in double quotes, and a comment starts with //";
                self.fatal(
                    token.span(),
                    &format!("{} cannot stand here", token.text),
                    fix,
                );
                NodeKind::Invalid
            }
        }
    }

    /// A string whose closing quote is missing or curly runs on to the quote that opens the next
    /// one.
    fn string(&mut self, token: Token) -> NodeKind {
        let ends_well = self
            .next
            .is_some_and(|next| !starts_value(&next) || next.kind == TokenKind::Colon);
        if !ends_well && let Some(at) = token.text.find(['“', '”']) {
            return self.wrong_quote(token.start + at, Self::fatal);
        }
        let runs_on = self.next.map_or(
            !self.open.is_empty() && !token.text[1..].ends_with(['"', '#']),
            |next| next.start == self.end && next.kind == TokenKind::Word && self.label().is_none(),
        );
        if runs_on {
            self.fatal(
                token.span(),
                "this text has no closing quote",
                "close it with a double quote",
            );
        }
        NodeKind::String
    }

    fn wrong_quote(
        &mut self,
        at: usize,
        report: fn(&mut Self, Range<usize>, &str, &str),
    ) -> NodeKind {
        let quote = self.tree.text[at..].chars().next().unwrap_or_default();
        report(
            self,
            at..at + quote.len_utf8(),
            &format!("{quote} is not a straight double quote"),
            "type \" instead",
        );
        NodeKind::Invalid
    }

    /// After a field's name or a map's key there is room for only one value, so `3,5` is one number
    /// there.
    fn number(&mut self, whole: Token) -> NodeKind {
        let follows_colon = self.tree.text[..whole.start].trim_end().ends_with(':');
        let mut ahead = self.lexer.clone();
        let fraction = ahead
            .next()
            .filter(|next| next.text.bytes().all(|digit| digit.is_ascii_digit()));
        let has_comma = self
            .next
            .is_some_and(|next| next.kind == TokenKind::Comma && next.start == self.end);
        let is_key = ahead
            .next_significant()
            .is_some_and(|next| next.kind == TokenKind::Colon);
        let Some(fraction) = fraction.filter(|_| follows_colon && has_comma && !is_key) else {
            return NodeKind::Number;
        };
        self.take();
        self.take();
        let (span, whole, fraction) = (whole.start..self.end, whole.text, fraction.text);
        let thousands = if fraction.len() == 3 {
            format!(", or {whole}{fraction}")
        } else {
            String::new()
        };
        let cause = format!("{whole},{fraction} has a decimal comma");
        self.error(
            span,
            &cause,
            &format!("write {whole}.{fraction}{thousands}"),
        );
        NodeKind::Invalid
    }

    fn group(&mut self, open: Token<'a>, index: usize) -> NodeKind {
        let bracket = Bracket::of(open.text);
        self.take();
        if self.open.len() >= MAX_DEPTH {
            self.give_up(
                open.span(),
                &format!("brackets are nested more than {MAX_DEPTH} deep"),
                "close some",
            );
        }
        self.open.push((open, index as u32));
        while self.next.is_some_and(|next| next.kind != TokenKind::Close) {
            self.entry(bracket);
            self.separator();
        }
        self.open.pop();
        self.close(open);
        NodeKind::Group(bracket)
    }

    fn entry(&mut self, bracket: Bracket) {
        let label = self.label().filter(|_| bracket != Bracket::Curly);
        if let Some(label) = label {
            if bracket == Bracket::Square {
                let fix = "close the list with ] before this, or put the fields in round brackets";
                self.fatal(label.span(), "a list has no fields", fix);
            }
            self.take();
            self.take();
        }
        self.value(label.map_or(0..0, |label| label.span()));
        if bracket == Bracket::Curly {
            if self.take_if(TokenKind::Colon).is_none() {
                self.fatal(
                    self.end..self.end,
                    "expected colon",
                    "put a colon between the name and its value",
                );
            }
            self.value(0..0);
        }
    }

    /// The next token, if it is the name of a field.
    fn label(&self) -> Option<Token<'a>> {
        let has_colon = || {
            self.lexer
                .clone()
                .next_significant()
                .is_some_and(|next| next.kind == TokenKind::Colon)
        };
        self.next
            .filter(|next| next.kind == TokenKind::Word && has_colon())
    }

    fn separator(&mut self) {
        let Some(next) = self.next.filter(|next| next.kind != TokenKind::Close) else {
            return;
        };
        let last = self
            .tree
            .nodes
            .last()
            .map(|last| (last.kind, last.label.is_empty()));
        match (next.kind, last) {
            (TokenKind::Comma, _) => self.commas += usize::from(self.take().is_some()),
            (TokenKind::Colon, Some((NodeKind::String, true))) => {
                let fix = "write a field's name without quotes, or put a map in curly brackets";
                self.fatal(
                    next.span(),
                    "a name in quotes cannot stand before this colon",
                    fix,
                );
            }
            (TokenKind::Colon, _) => {
                self.fatal(
                    next.span(),
                    "expected comma",
                    "give the field before this a value, and then a comma",
                );
            }
            (TokenKind::Invalid, _) if next.text == "=" => {
                self.fatal(next.span(), "expected colon", "write : for =")
            }
            (TokenKind::Invalid, _) if next.text == ";" => {
                self.fatal(next.span(), "expected comma", "write , for ;")
            }
            (TokenKind::Invalid, _) => {}
            _ => {
                let fix = "put a comma after the value before this, or close its bracket";
                // Only a value like the last one is sure to be the next, and not a part of it or of
                // a field's name.
                let is_sure = self.label().is_some()
                    || last.is_some_and(|(kind, _)| kind != NodeKind::Word)
                        && next.start > self.end;
                let report = if is_sure { Self::error } else { Self::fatal };
                report(self, next.span(), "expected comma", fix);
            }
        }
        if self.commas > MAX_VALUES || self.tree.nodes.len() > MAX_NODES {
            self.give_up(
                next.span(),
                &format!("the file holds more than {MAX_VALUES} values"),
                "make it smaller",
            );
        }
    }

    fn close(&mut self, open: Token) {
        let [_, wanted] = Bracket::of(open.text).pair();
        if self.next.is_some_and(|close| close.text == wanted) {
            self.take();
            return;
        }
        // A bracket that closes an outer group is left for that group.
        let is_outer = |close: Token| {
            self.open
                .iter()
                .any(|(open, _)| Bracket::of(open.text) == Bracket::of(close.text))
        };
        let stray = self.next.filter(|&close| !is_outer(close));
        if self.tree.is_intact() {
            self.report_unmatched(open, stray);
        }
        if stray.is_some() {
            self.take();
        }
    }

    /// A missing bracket shows only where the brackets run out, so this looks for an earlier place
    /// to blame.
    fn report_unmatched(&mut self, open: Token, stray: Option<Token>) {
        let text = self.tree.text;
        let misplaced = first_misplaced(&self.tree);
        let here = self.next.map_or(self.end..self.end, |next| next.span());
        let (opened, span) = misplaced.clone().unwrap_or((open.start, here));
        if let Some(stray) = stray {
            let [missing, _] = Bracket::of(stray.text).pair();
            let [_, wanted] = Bracket::of(open.text).pair();
            let fix = format!(
                "add the {missing} before this, or write {wanted} for the {}",
                stray.text
            );
            return self.fatal(
                span,
                &format!(
                    "the {} of line {} has no {missing}",
                    stray.text,
                    line_of(text, stray.start)
                ),
                &fix,
            );
        }
        let [open, close] = Bracket::of(&text[opened..=opened]).pair();
        let fix = format!(
            "close the {open} of line {} with {close}",
            line_of(text, opened)
        );
        match (misplaced, self.next) {
            (None, None) => self.fatal(span, "the file ends too soon", &fix),
            _ => self.fatal(span, &format!("expected {close}"), &fix),
        }
    }

    fn take(&mut self) -> Option<Token<'a>> {
        let token = self.next?;
        self.end = token.span().end;
        self.next = self.lexer.next_significant();
        Some(token)
    }

    fn take_if(&mut self, kind: TokenKind) -> Option<Token<'a>> {
        self.next
            .filter(|next| next.kind == kind)
            .and_then(|_| self.take())
    }

    fn error(&mut self, span: Range<usize>, cause: &str, fix: &str) {
        if self.tree.errors.len() < MAX_ERRORS && self.tree.is_intact() {
            self.tree.errors.push(SyntaxError {
                span,
                cause: cause.to_owned(),
                fix: fix.to_owned(),
                is_fatal: false,
            });
        }
    }

    fn fatal(&mut self, span: Range<usize>, cause: &str, fix: &str) {
        if self.tree.is_intact() {
            self.tree.errors.push(SyntaxError {
                span,
                cause: cause.to_owned(),
                fix: fix.to_owned(),
                is_fatal: true,
            });
        }
    }

    /// Reads no more of the text.
    fn give_up(&mut self, span: Range<usize>, cause: &str, fix: &str) {
        self.fatal(span, cause, fix);
        self.next = None;
    }
}

/// The line of `text` that the byte `at` is in, counted from 1, however its lines end.
pub fn line_of(text: &str, at: usize) -> usize {
    let count = |end: char| text[..text.floor_char_boundary(at)].matches(end).count();
    count('\n').max(count('\r')) + 1
}

fn starts_value(token: &Token) -> bool {
    !matches!(token.kind, TokenKind::Comma | TokenKind::Close)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn lines_are_counted_however_they_end() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["(", "a: 1,", "b: 2)"].join(end);
            assert_eq!(line_of(&text, text.find('b').unwrap()), 3, "{end:?}");
        }
    }

    fn errors(text: &str) -> Vec<String> {
        let describe = |error: &SyntaxError| {
            format!(
                "{}: {}; {}",
                &text[error.span.clone()],
                error.cause,
                error.fix
            )
        };
        Tree::parse(text).errors().iter().map(describe).collect()
    }

    #[test]
    fn each_slip_gets_one_error_that_names_it() {
        for (text, expected) in [
            ("(speed: 3,5)", "3,5: 3,5 has a decimal comma; write 3.5"),
            (
                r#"{"gold": 1,000}"#,
                "1,000: 1,000 has a decimal comma; write 1.000, or 1000",
            ),
            ("(a: 1 b: 2)", "b: expected comma"),
            (r#"(a: "x"b: 2)"#, "b: expected comma"),
            ("(a: 3(, 1), b: 2)", "(: expected comma"),
            (
                "(a: Rows([1], b: 2)",
                "b: expected ); close the ( of line 1 with )",
            ),
            (
                "(\n  a: (x: 1,\n  b: 2,\n)",
                "b: expected ); close the ( of line 2 with )",
            ),
            ("(a: (x: 1),\n(x: 2)])", "(: the ] of line 2 has no ["),
            ("(a: [1,,2])", ",: a value is missing here"),
            (
                "(a: [(b: 1],\n c: 2)",
                "]: expected ); close the ( of line 1 with )",
            ),
            ("(a: [1, 2,\n c: 2)", "c: a list has no fields"),
            ("(a: 1)), b: 2)", "): this comes after the end"),
            (
                "(\na: [1",
                ": the file ends too soon; close the [ of line 2 with ]",
            ),
            (
                r#"(a: "one, b: "two")"#,
                r#""one, b: ": this text has no closing quote"#,
            ),
            (
                r#"(a: "one”, b: "two")"#,
                "”: ” is not a straight double quote",
            ),
            ("(a: 'one', b: 2)", "': ' is not a straight double quote"),
            ("(a = 1, b = 2)", "=: expected colon"),
            (r#"("a": 1)"#, ":: a name in quotes"),
            ("(a: 1, # note\n)", "#: # cannot stand here"),
        ] {
            let found = errors(text);
            assert!(
                found.len() == 1 && found[0].starts_with(expected),
                "{text}: {found:?}"
            );
        }
    }

    #[test]
    fn commas_between_numbers_that_have_no_field_are_no_mistake() {
        assert_eq!(
            errors("(at: (3,5), list: [1,2], map: {1: 2,3: 4})"),
            [""; 0]
        );
    }

    #[test]
    fn attributes_and_direction_marks_are_passed_over() {
        assert_eq!(
            errors("# ! [enable(implicit_some /* ] */)] (a:\u{200e} 1)"),
            [""; 0]
        );
    }

    #[test]
    fn values_after_an_error_can_still_be_found() {
        let tree = Tree::parse("(a: [(b: ], c: Some(Some(4)), d: ");
        let c = tree.root().field("c").unwrap();
        assert_eq!(
            (c.text(), c.parent().map(|parent| parent.id())),
            ("4", Some(tree.root().id()))
        );
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn any_text_has_a_tree_that_loses_nothing(text in r##"([(){}\[\],:"“'/*#!r\\ \n.\-é]|Some|a|1){0,30}"##) {
            let tree = Tree::parse(&text);
            prop_assert_eq!(String::from_iter(tree.tokens(0..text.len()).map(|token| token.text)), text.as_str());
            for node in tree.nodes() {
                prop_assert!(text.get(node.whole()).is_some());
                prop_assert!(node.children().all(|child| child.parent().map(|parent| parent.id()) == Some(node.id())));
                prop_assert!(node.parent().is_none_or(|parent| parent.span().end >= node.whole().end));
            }
            if tree.errors().is_empty() {
                let canonical = tree.root().canonical();
                prop_assert_eq!(Tree::parse(&canonical).root().canonical(), canonical.as_str());
            }
        }
    }
}
