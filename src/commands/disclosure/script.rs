//! The history as others may see it: the commands that made what goes, without what is private in them.

use std::collections::{BTreeMap, BTreeSet};

use super::basis::{self, Basis};
use super::{Disclosure, Permission};
use crate::Result;
use crate::commands::{Workbench, history, import};
use crate::language::{Named, Request, Spanned, Subject, names_in};
use crate::settings::{Kind, Value};
use crate::store::Held;

/// Stands for a path or a value.
pub const LEFT_OUT: &str = "…";
/// The words in an option's value that are nobody's data.
const KEYWORDS: &[&str] = &[
    "and", "or", "not", "in", "is", "between", "null", "value", "none", "flesch", "train", "dev", "test",
    "split",
];

/// A command of the history.
struct Step {
    time: String,
    request: Request,
    effect: Effect,
    /// The names that it needs.
    reads: Vec<String>,
    /// Whether all that it dealt with is open, or named by `with=`.
    is_cleared: bool,
}

#[derive(PartialEq)]
enum Effect {
    Makes(String),
    /// Makes again what the name already stood for, as when texts are put back.
    Renews(String),
    /// A corpus, and the target or family that it gains.
    Adds(String, String),
    /// After this, the name stands for nothing that an earlier step made.
    Removes(Vec<String>),
    None,
}

pub struct Steps(Vec<Step>);

impl Steps {
    pub fn read(bench: &Workbench, permission: &Permission, disclosure: &Disclosure) -> Result<Self> {
        let mut steps = Self(Vec::new());
        for (time, command) in bench.store.history()? {
            let Some(request) = history::parse(&bench.store, &command) else { continue };
            let (effect, reads) = (steps.effect(&request, &disclosure.results), steps.reads(&request));
            steps.0.push(Step { time, request, effect, reads, is_cleared: false });
        }
        for position in 0..steps.0.len() {
            let Step { request, effect, reads, .. } = &steps.0[position];
            let stands = |name: &String| steps.0[position + 1..].iter().all(|later| !later.ends(name));
            let was_cleared = |name: &String| match steps.maker(name, position) {
                Some(maker) => steps.0[maker].is_cleared,
                None => {
                    steps.0[position..].iter().all(|later| !later.ends(name)) && disclosure.is_cleared(name)
                }
            };
            steps.0[position].is_cleared = match effect {
                Effect::Adds(corpus, _) if reads_files(request) => stands(corpus) && permission.names(corpus),
                Effect::Makes(name) | Effect::Renews(name) if reads_files(request) => match stands(name) {
                    true => disclosure.is_cleared(name),
                    false => request.inputs(&history::known_names()).is_empty() && is_open_source(request),
                },
                Effect::Makes(name) | Effect::Renews(name) if request.verb.makes == Some(Named::Corpus) => {
                    reads.iter().all(was_cleared) && (!stands(name) || disclosure.is_cleared(name))
                }
                _ => reads.iter().all(was_cleared),
            };
        }
        Ok(steps)
    }

    fn effect(&self, request: &Request, results: &[Basis]) -> Effect {
        let typed = request.name.as_ref().map(|name| name.text.clone());
        let made = match request.verb.makes {
            _ if request.verb.name == "remove" => {
                return Effect::Removes(request.subject_names().into_iter().map(|name| name.text).collect());
            }
            _ if let Some(corpus) = request.typed("into") => {
                let family = request.options.text("family").map(str::to_owned);
                return Effect::Adds(
                    corpus.text,
                    family.unwrap_or_else(|| import::name_or(request, "family")).to_lowercase(),
                );
            }
            Some(Named::Target) => {
                return Effect::Adds(
                    request.subject().text.clone(),
                    typed.unwrap_or_else(|| "band".to_owned()).to_lowercase(),
                );
            }
            Some(Named::Corpus) => Some(import::name_or(request, "corpus")),
            Some(Named::Lexicon) => Some(import::name_or(request, "lexicon").to_lowercase()),
            Some(_) => typed.or_else(|| {
                let is_it = |own: &&Basis| {
                    own.command.strip_suffix(&format!(" as {}", own.name)).unwrap_or(&own.command)
                        == request.definition()
                };
                results.iter().find(is_it).map(|result| result.name.clone())
            }),
            None => None,
        };
        match made {
            Some(name) if request.typed("replace").is_none() && self.maker(&name, self.0.len()).is_some() => {
                Effect::Renews(name)
            }
            Some(name) => Effect::Makes(name),
            None => Effect::None,
        }
    }

    /// The corpora that a request names, and the lexicons that a condition or a feature set does.
    fn reads(&self, request: &Request) -> Vec<String> {
        let mut reads = Vec::new();
        if matches!(request.verb.subjects.first(), Some(Subject::One(Named::Corpus) | Subject::Each(_))) {
            reads.extend(
                request.for_each_subject().unwrap_or_default().iter().map(|own| own.subject().text.clone()),
            );
        }
        let corpora = request.verb.settings().into_iter().filter(|setting| setting.kind == Kind::Corpus);
        reads.extend(corpora.filter_map(|setting| Some(request.typed(setting.name)?.text)));
        reads.extend(
            request
                .typed("test")
                .map(|word| word.text)
                .filter(|name| self.maker(name, self.0.len()).is_some()),
        );
        reads
    }

    /// The last step before `position` that made what `name` then stood for.
    fn maker(&self, name: &String, position: usize) -> Option<usize> {
        let last = self.0[..position].iter().rposition(|step| step.ends(name))?;
        matches!(&self.0[last].effect, Effect::Makes(made) if made == name).then_some(last)
    }

    /// Whether the name has stood for nothing private since its notes were last removed.
    pub fn was_always_cleared(&self, name: &String) -> bool {
        let is_removal = |step: &Step| matches!(&step.effect, Effect::Removes(names) if names.contains(name));
        let start = self.0.iter().rposition(is_removal).map_or(0, |position| position + 1);
        (start..self.0.len()).filter(|&position| self.0[position].ends(name)).all(|position| {
            let step = &self.0[position];
            // It may have replaced what a merge brought in, of which nothing is known.
            let follows_merge =
                || self.0[..position].iter().any(|earlier| earlier.request.verb.name == "merge");
            match step.effect == Effect::Makes(name.clone()) {
                true => step.is_cleared && !(step.request.typed("replace").is_some() && follows_merge()),
                false => self.maker(name, position).is_some(),
            }
        })
    }

    /// Times and commands that make all that goes or, of that, `only` these names.
    pub fn script(
        &self,
        bench: &Workbench,
        permission: &Permission,
        disclosure: &Disclosure,
        only: Option<&[String]>,
    ) -> Result<Vec<(String, String)>> {
        let contents = &disclosure.contents;
        let is_named = |name: &String| only.is_none_or(|only| only.contains(name));
        let tables = Basis::all(bench, Some(only.unwrap_or_default()))?;
        let tables = tables.iter().filter(|own| {
            own.holds == basis::Holds::Anything
                && disclosure.results.iter().all(|other| other.name != own.name)
        });
        let all = Vec::from_iter(disclosure.results.iter().chain(tables));
        let named = Vec::from_iter(all.iter().copied().filter(|result| is_named(&result.name)));
        // A summary's own command makes its members.
        let is_summed_up = |result: &Basis| {
            named.iter().any(|own| own.holds == basis::Holds::Numbers && own.members.contains(&result.name))
        };
        let is_needed = |result: &Basis| {
            is_named(&result.name) || named.iter().any(|own| own.members.contains(&result.name))
        };
        let results =
            Vec::from_iter(all.iter().copied().filter(|result| is_needed(result) && !is_summed_up(result)));

        let mut wanted = Wanted::default();
        for corpus in contents.corpora.iter().filter(|corpus| is_named(&corpus.entry.name)) {
            let targets = bench.store.targets(&corpus.entry)?.into_iter().map(|target| target.name);
            wanted.add(
                &corpus.entry.name,
                targets.chain(corpus.columns.iter().map(|(own, _)| own.family.clone())),
            );
        }
        contents.lexicons.iter().filter(|own| is_named(&own.name)).for_each(|own| wanted.add(&own.name, []));
        let (mut lines, end) = (Vec::new(), self.0.len());
        let safe_words = safe_words(bench, disclosure)?;
        let now = self.0.last().map(|step| step.time.clone()).unwrap_or_default();
        let position_of = |name: &String| {
            let renews = |later: &usize| matches!(&self.0[*later].effect, Effect::Renews(own) if own == name);
            self.maker(name, end).map_or(end, |maker| (maker..end).rfind(renews).unwrap_or(maker))
        };
        let results = Vec::from_iter(results.into_iter().map(|result| (position_of(&result.name), result)));
        // A query can spell out anything that the file has ever held. What is no step is SQL.
        let has_secrets = bench.store.history()?.len() > end
            || self.0.iter().any(|step| !step.is_cleared || step.request.verb.name == "merge");
        for position in (0..=end).rev() {
            let step = self.0.get(position);
            let time = step.map_or(&now, |step| &step.time);
            for (_, result) in results.iter().rev().filter(|(own, _)| *own == position) {
                for own in
                    all.iter().filter(|own| own.name == result.name || result.members.contains(&own.name))
                {
                    wanted.add_basis(bench, own)?;
                }
                lines.push((
                    time.clone(),
                    result_line(result, disclosure, has_secrets && !permission.names(&result.name)),
                ));
            }
            if let Some(step) = step.filter(|step| wanted.take(step, self, disclosure)) {
                lines
                    .push((time.clone(), step.line(permission, &safe_words, self.was_made_before(position))));
            }
        }
        let is_foreign =
            |name: &&String| self.0.iter().all(|step| step.effect != Effect::Makes((*name).clone()));
        let foreign = wanted.0.keys().filter(is_foreign).filter(|_| only.is_some());
        lines.extend(foreign.map(|name| (now.clone(), format!("# `{name}` came from another database."))));
        lines.reverse();
        lines.dedup_by(|a, b| a.1 == b.1);
        Ok(lines)
    }

    fn was_made_before(&self, position: usize) -> bool {
        let own = &self.0[position];
        matches!(own.effect, Effect::Makes(_))
            && self.0[..position].iter().any(|earlier| earlier.effect == own.effect)
    }
}

/// Its stored command, which goes with it anyway, unless that is a query and `hides_queries` is set.
fn result_line(result: &Basis, disclosure: &Disclosure, hides_queries: bool) -> String {
    let shared = disclosure.contents.results.iter().find(|own| own.name == result.name);
    let command = shared.and_then(|own| own.command_without_by.as_ref()).unwrap_or(&result.command);
    match history::parse_stored(command) {
        _ if result.holds == basis::Holds::Anything && hides_queries => {
            let verb = command.split(' ').next().unwrap_or_default();
            format!("{verb} {} {LEFT_OUT} as {}", result.corpora[0], result.name)
        }
        Some(request) => request.named(Some(Spanned::plain(&result.name))).definition(),
        None => command.clone(),
    }
}

impl Step {
    /// Whether `name` stood for something else, or for nothing, before it.
    fn ends(&self, name: &String) -> bool {
        match &self.effect {
            Effect::Makes(made) if made == name => true,
            Effect::Removes(names) => names.contains(name),
            Effect::Renews(_) => false,
            _ => self.request.options.list("replace").contains(&Value::Text(name.clone())),
        }
    }

    fn line(&self, permission: &Permission, safe_words: &BTreeSet<String>, is_remade: bool) -> String {
        let mut request = self.request.reset("replace");
        let mut set = |option: &str, value: &str| {
            request = request.with(option, value).unwrap_or_else(|_| request.reset(option))
        };
        if is_remade || self.request.typed("replace").is_some() {
            set("replace", "yes");
        }
        let may_quote = self.is_cleared && !permission.without("texts");
        let is_safe =
            |word: String| safe_words.contains(&word) || word.chars().all(|own| own.is_ascii_digit());
        for setting in self.request.verb.settings().iter().filter(|own| !may_quote && own.name != "replace") {
            let is_free = matches!(setting.kind, Kind::Text | Kind::List(Kind::Text));
            if is_free
                && self.request.typed(setting.name).is_some_and(|value| !names_in(&value.text).all(is_safe))
            {
                set(setting.name, LEFT_OUT);
            }
        }
        // A name may have come from a path.
        let owner = match &self.effect {
            Effect::Adds(corpus, family) if reads_files(&self.request) => {
                set("family", family);
                corpus
            }
            Effect::Makes(name) | Effect::Renews(name) => {
                if self.request.subject().text != *name || !history::known_names().contains(name) {
                    request.name = Some(Spanned::plain(name));
                }
                name
            }
            _ => &self.request.subject().text,
        };
        // The name of a lexicon's own file is its source, which goes with its entries.
        let is_source =
            self.request.verb.makes == Some(Named::Lexicon) && self.request.typed("from").is_none();
        let place = |path: &std::path::Path| match self.is_cleared && (permission.names(owner) || is_source) {
            true => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            false => LEFT_OUT.to_owned(),
        };
        request.canonical(&[], &history::known_names(), place).replace(&format!("./{LEFT_OUT}"), LEFT_OUT)
    }
}

/// The corpora and lexicons whose steps are still to be found, each with the targets and families that matter.
#[derive(Default)]
struct Wanted(BTreeMap<String, BTreeSet<String>>);

impl Wanted {
    fn add(&mut self, name: &str, words: impl IntoIterator<Item = String>) {
        self.0.entry(name.to_owned()).or_default().extend(words);
    }

    fn add_basis(&mut self, bench: &Workbench, result: &Basis) -> Result<()> {
        for corpus in bench.store.corpora()?.iter().filter(|corpus| result.corpora.contains(&corpus.name)) {
            let default = bench.store.targets(corpus)?.into_iter().next().map(|target| target.name);
            let families = result.columns.iter().map(|(_, column, _)| column.family.clone());
            self.add(&corpus.name, names_in(&result.command).chain(default).chain(families));
        }
        result.lexicons.iter().for_each(|lexicon| self.add(lexicon, []));
        Ok(())
    }

    /// Whether the step is wanted. If so, what it reads is wanted from here back.
    fn take(&mut self, step: &Step, steps: &Steps, disclosure: &Disclosure) -> bool {
        let inherited = match &step.effect {
            Effect::Makes(name) => self.0.remove(name),
            Effect::Renews(name) => self.0.contains_key(name).then(BTreeSet::new),
            Effect::Adds(corpus, addition) => {
                self.0.get_mut(corpus).and_then(|words| words.remove(addition).then(BTreeSet::new))
            }
            Effect::Removes(names) => {
                self.0.retain(|name, _| !names.contains(name));
                None
            }
            Effect::None => None,
        };
        let Some(mut words) = inherited else { return false };
        words.extend(names_in(&step.request.text));
        let columns = disclosure.all_columns.iter().filter(|column| words.contains(&column.name));
        words.extend(Vec::from_iter(columns.map(|column| column.family.clone())));
        step.reads.iter().for_each(|name| self.add(name, words.clone()));
        // A lexicon's features start with its name.
        for other in steps
            .0
            .iter()
            .filter(|other| !step.reads.is_empty() && other.request.verb.makes == Some(Named::Lexicon))
        {
            if let Effect::Makes(name) = &other.effect
                && names_in(&step.request.text)
                    .any(|word| format!("{word}_").starts_with(&format!("{name}_")))
            {
                self.add(name, []);
            }
        }
        true
    }
}

fn reads_files(request: &Request) -> bool {
    matches!(request.verb.subjects.first(), Some(Subject::Source | Subject::Lexicon))
}

fn is_open_source(request: &Request) -> bool {
    crate::corpus::known().iter().any(|known| known.is_open && known.name == request.subject().text)
}

/// The words that the copy holds anyway, in lower case.
fn safe_words(bench: &Workbench, disclosure: &Disclosure) -> Result<BTreeSet<String>> {
    let mut words =
        Vec::from_iter(bench.catalogue(&[])?.terms().chain(KEYWORDS.iter().copied()).map(str::to_owned));
    for corpus in &disclosure.contents.corpora {
        words.push(corpus.entry.language.code().to_owned());
        let whole = corpus.columns.iter().filter(|(_, held)| *held == Held::Values);
        words.extend(whole.flat_map(|(column, _)| [column.name.clone(), column.family.clone()]));
        for target in bench.store.targets(&corpus.entry)? {
            words.extend([target.name].into_iter().chain(target.levels.into_iter().map(|(label, _)| label)));
        }
    }
    Ok(words.iter().flat_map(|word| names_in(word)).collect())
}
