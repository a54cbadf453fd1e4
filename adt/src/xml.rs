//! Reading and writing ADT's XML. Prefixes and the place of `xmlns` vary by release, so only local names count.

use roxmltree::{Document, Node};

use crate::Error;

pub(crate) const CORE_NAMESPACE: &str = r#"xmlns:adtcore="http://www.sap.com/adt/core""#;

/// Checks the root element too, so that some other document never reads as "nothing found".
pub(crate) fn parse<'a>(body: &'a str, roots: &[&str]) -> Result<Document<'a>, Error> {
    let due = || roots.join("> or <");
    let document = Document::parse(body.trim_start())
        .map_err(|error| Error::Unexpected(format!("<{}> was due, but the reply is not XML ({error})", due())))?;
    let root = document.root_element().tag_name().name();
    if !roots.contains(&root) {
        return Err(Error::Unexpected(format!("<{}> was due, but <{root}> came", due())));
    }
    Ok(document)
}

/// Makes text safe inside double quotes. XML cannot carry most control characters, so they become blanks.
pub(crate) fn escape(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(text).replace(char::is_control, " ")
}

/// Look-ups by local name. An empty attribute or text counts as absent, which is how SAP means it.
pub(crate) trait Element<'a>: Sized {
    fn attr(self, name: &str) -> Option<&'a str>;
    fn content(self) -> Option<&'a str>;
    /// The children of this name.
    fn each(self, name: &'static str) -> impl Iterator<Item = Self>;
    /// The descendants of this name, in document order.
    fn all(self, name: &'static str) -> impl Iterator<Item = Self>;

    fn child(self, name: &'static str) -> Option<Self> {
        self.each(name).next()
    }

    fn child_text(self, name: &'static str) -> Option<&'a str> {
        self.child(name)?.content()
    }

    /// The items of a wrapped list, such as each `alert` in `alerts`.
    fn list(self, wrapper: &'static str, item: &'static str) -> impl Iterator<Item = Self> {
        self.each(wrapper).flat_map(move |wrapper| wrapper.each(item))
    }

    fn attr_or_empty(self, name: &str) -> String {
        self.attr(name).unwrap_or_default().to_owned()
    }
}

impl<'a> Element<'a> for Node<'a, '_> {
    fn attr(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.name() == name).map(|a| a.value()).filter(|v| !v.is_empty())
    }

    fn content(self) -> Option<&'a str> {
        self.text().map(str::trim).filter(|text| !text.is_empty())
    }

    fn each(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |node| node.tag_name().name() == name)
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |node| node.tag_name().name() == name)
    }
}
