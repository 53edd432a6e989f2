//! The browser's build and the page's scripts agree, which no compiler checks.

const IMPORTS: &str = include_str!("../../crates/window/src/page.rs");
const SCRIPTS: [&str; 2] = [
    include_str!("../../web/page/page.js"),
    include_str!("../../web/page/worker.js"),
];

/// The words from the start of the script's object `ironwill` to the end of that statement.
fn exports(script: &str) -> impl Iterator<Item = &str> {
    let start = ["ironwill = {", "ironwill: {"].map(|start| script.find(start));
    let rest = &script[start.into_iter().flatten().min().unwrap()..];
    let end = ["\n  };", "} });"].map(|end| rest.find(end));
    rest[..end.into_iter().flatten().min().unwrap()].split(|c: char| !c.is_alphanumeric())
}

#[test]
fn the_page_has_each_function_that_the_program_imports() {
    let exported = Vec::from_iter(SCRIPTS.into_iter().flat_map(exports));
    let declarations = IMPORTS.split(";\n");
    let names = Vec::from_iter(declarations.filter_map(|text| {
        let (_, rest) = text
            .split_once("js_name = ")
            .or(text.split_once("pub fn "))?;
        rest.split(['(', ')']).next()
    }));
    assert_eq!(names.len(), IMPORTS.matches("pub fn ").count());
    let missing = Vec::from_iter(names.iter().filter(|name| !exported.contains(name)));
    assert!(missing.is_empty(), "the page lacks {missing:?}");
}
