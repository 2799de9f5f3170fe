//! The grammar: a script becomes statements, and a statement a typed request.

mod canonical;
mod expression;
mod parameters;
mod paths;
mod request;
mod statements;
mod verb;
mod words;

use std::ops::Range;

pub use expression::{Argument, Call, FeatureSet, Term, calls, feature_sets};
pub use parameters::Parameters;
pub use paths::bare as bare_path;
pub use request::{Request, resolve};
pub use statements::{Statement, is_complete, is_sql, statements};
pub use verb::{Named, Subject, Verb};
pub use words::{is_name, names_in, quote, scan};

/// A piece of a command, with its place for error messages.
#[derive(Debug, Clone, PartialEq)]
pub struct Spanned {
    /// Without its quotes.
    pub text: String,
    pub span: Range<usize>,
}

impl Spanned {
    /// A word that stands in no command.
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), span: 0..0 }
    }

    pub fn error(&self, problem: impl std::fmt::Display, remedy: impl std::fmt::Display) -> crate::Error {
        crate::Error::word(self.span.clone(), problem, remedy)
    }

    /// The error for a word that is none of the `known` names of a `kind` of thing.
    pub fn unknown<'a>(
        &self,
        kind: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: impl std::fmt::Display,
    ) -> crate::Error {
        self.error(
            format!("there is no {kind} `{}`", self.text),
            crate::error::suggest(&self.text, known, otherwise),
        )
    }
}
