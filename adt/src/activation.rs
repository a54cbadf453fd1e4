//! Making saved text active. SAP answers HTTP 200 whether or not that worked.

use abap::Object;
use roxmltree::Node;

use crate::uri::{Link, ROOT};
use crate::wire::Request;
use crate::xml::{self, CORE_NAMESPACE, Element, escape};
use crate::{CheckMessage, Client, Error};

enum ActivationResult {
    Errors(Vec<CheckMessage>),
    /// Nothing was activated: SAP asks which drafts are meant. These are the references to the objects' own.
    PreAudit(String),
}

impl Client {
    /// Activates whatever is saved, in all includes, and returns the errors. Unlock first: one's own lock is in the way.
    ///
    /// No errors means only that SAP reported none. The proof is the active source, read back.
    pub async fn activate(&self, object: &Object) -> Result<Vec<CheckMessage>, Error> {
        self.activate_all(&[object]).await
    }

    /// Like [`Client::activate`], in one call, so that the drafts may depend on each other. SAP does not promise all or
    /// none: read each object back. A message has an include and a line only if it lies in the first object; one in
    /// another object names its place in its text.
    pub async fn activate_all(&self, objects: &[&Object]) -> Result<Vec<CheckMessage>, Error> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let mut whole = String::new();
        for object in objects {
            let path = self.path_in_context(object).await?;
            whole += &format!(r#"<adtcore:objectReference adtcore:uri="{path}" adtcore:name="{object}"/>"#);
        }
        let parts = match self.request_activation(objects, &whole, true).await? {
            ActivationResult::Errors(errors) => return Ok(errors),
            ActivationResult::PreAudit(parts) if parts.is_empty() => whole,
            ActivationResult::PreAudit(parts) => parts,
        };
        match self.request_activation(objects, &parts, false).await? {
            ActivationResult::Errors(errors) => Ok(errors),
            ActivationResult::PreAudit(_) => {
                Err(Error::Unexpected(format!("{} was not activated; SAP listed drafts again", objects[0])))
            }
        }
    }

    /// Whether the list of inactive objects holds any part of this one. Some systems list only the caller's drafts.
    pub async fn is_inactive(&self, object: &Object) -> Result<bool, Error> {
        let request = Request::get(format!("{ROOT}/activation/inactiveobjects"))
            .accept("application/vnd.sap.adt.inactivectsobjects.v1+xml, application/xml;q=0.8");
        let body = self.read(request).await?;
        let document = xml::parse(&body, &["inactiveObjects", "objectReferences"])?;
        Ok(parts_of(object, document.root_element()).next().is_some())
    }

    async fn request_activation(
        &self,
        objects: &[&Object],
        references: &str,
        pre_audit: bool,
    ) -> Result<ActivationResult, Error> {
        let list = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<adtcore:objectReferences {CORE_NAMESPACE}>{references}</adtcore:objectReferences>"#
        );
        let request = Request::post(format!("{ROOT}/activation"))
            .query("method", "activate")
            .query("preauditRequested", pre_audit)
            .accept("application/xml")
            .body("application/xml", list)
            .slow();
        ActivationResult::parse(&self.read(request).await?, objects)
    }
}

impl ActivationResult {
    fn parse(body: &str, objects: &[&Object]) -> Result<Self, Error> {
        // Older systems send nothing when they have nothing to say.
        if body.trim().is_empty() {
            return Ok(Self::Errors(Vec::new()));
        }
        let document = xml::parse(body, &["messages", "inactiveObjects"])?;
        let root = document.root_element();
        if root.tag_name().name() == "inactiveObjects" {
            // The list can hold the user's other work, which is not ours to activate.
            return Ok(Self::PreAudit(
                objects.iter().flat_map(|object| parts_of(object, root)).map(reference).collect(),
            ));
        }
        // `activationExecuted` is wrong in both directions, and a message's `line` is only a counter.
        let messages = root.each("msg").map(|message| {
            let text: Vec<&str> = message.list("shortText", "txt").filter_map(Element::content).collect();
            let link = message.attr("href").and_then(Link::parse);
            let place = match link.filter(|link| objects[1..].contains(&&link.object)) {
                Some(Link { object, line: Some(line), .. }) => format!("{object}, line {line}: "),
                Some(Link { object, .. }) => format!("{object}: "),
                None => String::new(),
            };
            CheckMessage::new(objects[0], message.attr("type"), place + &text.join(" "), message.attr("href"))
        });
        Ok(Self::Errors(messages.filter(|message| message.is_error).collect()))
    }
}

/// The references in a list of inactive objects that point at this object or into it.
fn parts_of<'a, 'input>(object: &Object, list: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    let references = list.all("ref").chain(list.all("objectReference"));
    references.filter(|part| part.attr("uri").is_some_and(|uri| Link::within(uri, object).is_some()))
}

fn reference(part: Node) -> String {
    let attribute = |name| part.attr(name).map(|value| format!(r#" adtcore:{name}="{}""#, escape(value)));
    let attributes: String = ["uri", "type", "name", "parentUri"].into_iter().filter_map(attribute).collect();
    format!("<adtcore:objectReference{attributes}/>")
}
