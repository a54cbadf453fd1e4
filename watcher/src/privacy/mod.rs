//! Replaces personal values and secrets in a dump by stand-ins of the same shape, before it can leave the host.
//!
//! A value is recognised once, by its form or by the name of its variable, and is then replaced wherever it occurs.
//! So two variables that were equal stay equal, and a test built from the stand-ins takes the same path.

mod recognise;
mod stand_in;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use abap::dump::{Dump, Value};
use cases::Secret;

use self::recognise::{Kind, by_form, by_name};

pub struct Mask {
    /// Without it, a stand-in would let anybody test a guess at the real value.
    seed: Secret,
    strict: bool,
    own_secrets: Vec<Secret>,
}

/// Each recognised value with its stand-in.
#[derive(Default)]
struct Replacements(BTreeMap<String, String>);

impl Mask {
    pub fn new(seed: Secret, strict: bool, own_secrets: Vec<Secret>) -> Self {
        Self { seed, strict, own_secrets }
    }

    /// The same dump gives the same stand-ins, so an analysis can go on after a restart.
    pub fn dump(&self, dump: &Dump) -> Dump {
        let mut dump = dump.clone();
        let mut replacements = self.of_own_secrets();
        for (name, text) in texts(&mut dump) {
            self.recognise(name, text, &mut replacements);
        }
        let replace = replacements.replacer();
        texts(&mut dump).into_iter().for_each(|(_, text)| *text = replace(text));
        dump
    }

    /// For text that is not from a dump, such as the message of a failed test.
    pub fn text(&self, text: &str) -> String {
        let mut replacements = self.of_own_secrets();
        self.recognise(None, text, &mut replacements);
        replacements.replacer()(text)
    }

    fn of_own_secrets(&self) -> Replacements {
        let mut replacements = Replacements::default();
        self.own_secrets.iter().for_each(|secret| self.add(secret.reveal(), Kind::Text, &mut replacements));
        replacements
    }

    /// `name` is that of the variable whose value the text is.
    fn recognise(&self, name: Option<&str>, text: &str, replacements: &mut Replacements) {
        by_form(text).into_iter().for_each(|(value, kind)| self.add(value, kind, replacements));
        if name.is_some_and(|name| (self.strict && !name.starts_with("SY-")) || by_name(name)) {
            self.add(text.trim(), Kind::Text, replacements);
        }
    }

    fn add(&self, value: &str, kind: Kind, replacements: &mut Replacements) {
        // One character is a flag, and zeros are an initial value. Both steer code and describe nobody.
        if value.chars().count() > 1 && !value.chars().all(|c| c == '0') {
            replacements.0.entry(value.to_owned()).or_insert_with(|| stand_in::of(value, kind, &self.seed));
        }
    }
}

impl Replacements {
    /// Replaces the longest value at each place. A short one must stand as a word, or `AB` would garble `TABLE`.
    fn replacer(self) -> impl Fn(&str) -> String {
        const LONG: usize = 8;
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut values: Vec<(String, String)> = self.0.into_iter().collect();
        values.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        move |text| {
            let present: Vec<_> = values.iter().filter(|(value, _)| text.contains(value.as_str())).collect();
            let (mut result, mut rest) = (String::new(), text);
            while let Some(first) = rest.chars().next() {
                let stands_alone =
                    |value: &str| !result.ends_with(is_word) && !rest[value.len()..].starts_with(is_word);
                let found = present.iter().find(|(value, _)| {
                    rest.starts_with(value.as_str()) && (value.len() >= LONG || stands_alone(value))
                });
                let (length, replacement) = found
                    .map_or((first.len_utf8(), &rest[..first.len_utf8()]), |(value, stand_in)| (value.len(), stand_in));
                result.push_str(replacement);
                rest = &rest[length..];
            }
            result
        }
    }
}

/// Every text of the dump that can hold a value, with the name of its variable if it is one. Code is not among them.
fn texts(dump: &mut Dump) -> Vec<(Option<&str>, &mut String)> {
    let mut texts: Vec<(Option<&str>, &mut String)> = Vec::new();
    texts.extend(dump.user.as_mut().map(|user| (Some("USER"), user)));
    texts.extend([&mut dump.short_text, &mut dump.error_analysis].into_iter().flatten().map(|text| (None, text)));
    let attributes = dump.exceptions.iter_mut().flat_map(|exception| &mut exception.attributes);
    texts.extend(attributes.chain(&mut dump.system_fields).map(|(name, value)| (Some(name.as_str()), value)));
    for variable in dump.stack.iter_mut().flat_map(|frame| &mut frame.variables) {
        let name = Some(variable.name.as_str());
        match &mut variable.value {
            Value::Text(text) => texts.push((name, text)),
            Value::Number(number) => texts.push((name.filter(|name| by_name(name)), number)),
            Value::Structure { components, .. } => texts.extend(components.iter_mut().map(|text| (name, text))),
            Value::Table { rows, .. } => texts.extend(rows.iter_mut().flatten().map(|text| (name, text))),
            Value::Reference(_) | Value::NotAssigned => {}
        }
    }
    texts
}
