//! All that a game offers its rule files, as a file that tools can check them against.

mod verbs;

use std::path::Path;

use ironwill_syntax::{Shape, Tree};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{Description, FactSpec, Mistake, Mistakes, Rules, RulesSpec, Vocabulary};

/// The version of the file that is written.
const FORMAT: u32 = 1;
const HEADER: &str = "// Written by the game, for `ironwill check` and `ironwill lsp`. Change the game, and write it again.\n";

/// A game's measures, targets, facts and verbs. Save it beside the game's rule files, and
/// `ironwill check` and the language server check them as the game would.
///
/// ```
/// use ironwill_mind::{GameVocabulary, Vocabulary};
///
/// #[derive(serde::Deserialize)]
/// enum Verb { Eat { seconds: f32 } }
///
/// let game = GameVocabulary::new::<Verb>(&Vocabulary::of_measures(["hunger"]));
/// let mistakes = game.check(r#"(
///     goals: [(name: "dine", plan: ["eat"], factors: [("hungr", Linear(0, 1))])],
///     actions: [(name: "eat", verb: Eat(seconds: 2))],
/// )"#).unwrap_err();
/// assert_eq!(mistakes[0].to_string(), r#"unknown measure "hungr"; did you mean "hunger"?"#);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GameVocabulary {
    format: u32,
    /// The name of each measure, with what it means.
    pub measures: Vec<(String, String)>,
    /// The same of each target.
    pub targets: Vec<(String, String)>,
    /// The facts that rules can use without declaring them.
    pub facts: Vec<FactSpec>,
    /// How a verb is written.
    pub verbs: Shape,
    /// The name of each verb that has a description, with that.
    pub verb_descriptions: Vec<(String, String)>,
}

impl GameVocabulary {
    /// The measures and targets of `vocabulary`, and the verbs `V`.
    pub fn new<V: DeserializeOwned>(vocabulary: &Vocabulary) -> Self {
        let entry = |name: &str, description: Option<&Description>| {
            (
                name.to_owned(),
                description.map(Description::to_string).unwrap_or_default(),
            )
        };
        let (measures, targets) = (vocabulary.measures.iter(), vocabulary.targets.iter());
        Self {
            format: FORMAT,
            measures: measures
                .map(|(id, name)| entry(name, vocabulary.description(id)))
                .collect(),
            targets: targets
                .map(|(id, name)| entry(name, vocabulary.target_description(id)))
                .collect(),
            facts: Vec::new(),
            verbs: Shape::of::<V>(),
            verb_descriptions: Vec::new(),
        }
    }

    /// Writes it to the file at `path`, unless that says the same already. Tools look for
    /// `NAME.vocabulary.ron` beside `NAME.mind.ron`, and then for `vocabulary.ron`.
    pub fn save(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        let style = ron::ser::PrettyConfig::new()
            .depth_limit(3)
            .compact_structs(true)
            .new_line("\n");
        let text = ron::ser::to_string_pretty(self, style).map_err(std::io::Error::other)?;
        let text = format!("{HEADER}{text}\n");
        match std::fs::read_to_string(&path) {
            Ok(old) if old.lines().eq(text.lines()) => Ok(()),
            Ok(old) if !old.is_empty() && !Self::is_vocabulary(&old) => Err(std::io::Error::new(
                std::io::ErrorKind::AlreadyExists,
                format!(
                    "{} is not a vocabulary; name another file",
                    path.as_ref().display()
                ),
            )),
            _ => std::fs::write(path, text),
        }
    }

    /// Whether `text` is meant as a saved vocabulary, sound or not.
    pub fn is_vocabulary(text: &str) -> bool {
        Tree::parse(text).root().field("verbs").is_some()
    }

    /// The measures that every game has: each name with `{}` for an entry's, the list of that entry,
    /// and what it means.
    #[doc(hidden)]
    pub fn built_in_measures() -> Vec<(String, &'static str, Description)> {
        crate::rules::built_in_measures()
    }

    /// Checks the text of a rule file. Returns its warnings, or else its mistakes.
    pub fn check(&self, text: &str) -> Result<Vec<Mistake>, Mistakes> {
        self.check_spec(RulesSpec::from_ron(text)?, text)
    }

    /// As [`GameVocabulary::check`], for `text` that has been read as `spec` already.
    pub fn check_spec(
        &self,
        mut spec: RulesSpec<IgnoredAny>,
        text: &str,
    ) -> Result<Vec<Mistake>, Mistakes> {
        spec.imply_facts(self.facts.iter().cloned());
        let names =
            |list: &[(String, String)]| Vec::from_iter(list.iter().map(|(name, _)| name.clone()));
        let vocabulary = Vocabulary::new(names(&self.measures), names(&self.targets));
        let mut mistakes = verbs::mistakes(&self.verbs, text);
        match Rules::for_blackboards(&spec, vocabulary) {
            Ok(rules) if mistakes.is_empty() => return Ok(rules.warnings_and_unreachable_goals()),
            Ok(_) => {}
            Err(more) => mistakes.extend(more),
        }
        Err(Mistakes(mistakes))
    }
}
