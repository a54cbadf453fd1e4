//! Which transport request a change would be recorded in. Nothing here creates or releases one.

use abap::{Include, Object};
use roxmltree::Node;
use serde::{Deserialize, Serialize};

use crate::error::optional;
use crate::uri::{ROOT, source_path};
use crate::wire::Request;
use crate::xml::{self, Element, escape};
use crate::{Client, Error};

const CHECK_DATA: &str = "application/vnd.sap.as+xml;charset=UTF-8;dataname=com.sap.adt.transport.service.checkData";

/// A transport request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transport {
    /// The request's number, never that of one of its tasks.
    pub number: String,
    pub owner: String,
    pub description: String,
    /// False once its release has started.
    pub is_modifiable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TransportCheck {
    pub needs_request: bool,
    /// The request that already holds the object. SAP takes no other.
    pub locked_in: Option<Transport>,
    /// The user's requests that could take the object.
    pub candidates: Vec<Transport>,
}

impl Client {
    /// Asks what a change to the existing object would need. If SAP would not allow one, that is [`Error::Refused`].
    pub async fn transport_check(&self, object: &Object, package: &str) -> Result<TransportCheck, Error> {
        let check = self.check_include(object, Include::Main, package).await?;
        if !check.needs_request || !object.includes().contains(&Include::TestClasses) {
            return Ok(check);
        }
        // The test include is a transport object of its own. It need not exist yet.
        let of_tests = match self.check_include(object, Include::TestClasses, package).await {
            Err(Error::NotFound(_) | Error::Refused { .. }) => None,
            other => other?.locked_in,
        };
        match (&check.locked_in, of_tests) {
            (Some(one), Some(other)) if one.number != other.number => {
                let (one, other) = (&one.number, other.number);
                let message = format!("request {one} holds {object} and request {other} its tests. Merge them in SE09");
                Err(Error::Refused { status: 200, kind: None, message })
            }
            (None, locked_in) => Ok(TransportCheck { locked_in, ..check }),
            _ => Ok(check),
        }
    }

    async fn check_include(&self, object: &Object, include: Include, package: &str) -> Result<TransportCheck, Error> {
        // An empty operation means a change; `I` would mean a new object.
        let question = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<asx:abap xmlns:asx="http://www.sap.com/abapxml" version="1.0">
  <asx:values><DATA><DEVCLASS>{}</DEVCLASS><OPERATION/><URI>{}</URI></DATA></asx:values>
</asx:abap>"#,
            escape(&package.to_uppercase()),
            source_path(object, include),
        );
        let request = Request::inquiry(format!("{ROOT}/cts/transportchecks")).accept(CHECK_DATA);
        TransportCheck::parse(&self.read(request.body(CHECK_DATA, question)).await?, object)
    }

    /// The request of this number, or the one that this task belongs to.
    pub async fn transport(&self, number: &str) -> Result<Option<Transport>, Error> {
        let number = number.trim().to_uppercase();
        // Anything else could address the list of all requests instead.
        if number.is_empty() || !number.chars().all(|character| character.is_ascii_alphanumeric()) {
            return Ok(None);
        }
        let request = Request::get(format!("{ROOT}/cts/transportrequests/{number}"))
            .accept("application/vnd.sap.adt.transportorganizer.v1+xml");
        let Some(body) = optional(self.read(request).await)? else { return Ok(None) };
        let document = xml::parse(&body, &["root"])?;
        let root = document.root_element();

        // A task stands inside its request or beside it. Old releases answer with all of the user's requests.
        let is_asked_for = |node: Node| node.attr("number") == Some(&number);
        let request = root.all("request").find(|&request| {
            is_asked_for(request)
                || request.each("task").any(is_asked_for)
                || root.each("task").any(is_asked_for) && request.parent() == Some(root)
        });
        Ok(request.map(|request| Transport {
            number: request.attr_or_empty("number"),
            owner: request.attr_or_empty("owner"),
            description: request.attr_or_empty("desc"),
            is_modifiable: is_modifiable(request.attr("status")),
        }))
    }
}

impl TransportCheck {
    fn parse(body: &str, object: &Object) -> Result<Self, Error> {
        let document = xml::parse(body, &["abap"])?;
        let data = document.root_element().all("DATA").next();
        let Some(data) = data.filter(|data| data.child("KORRFLAG").or(data.child("RECORDING")).is_some()) else {
            return Err(Error::Unexpected(format!("the transport check of {object} gave no verdict")));
        };

        let is_error = |severity| matches!(severity, Some("E" | "A" | "X"));
        let errors = data.list("MESSAGES", "CTS_MESSAGE").filter(|message| is_error(message.child_text("SEVERITY")));
        let errors: Vec<&str> = errors.map(|error| error.child_text("TEXT").unwrap_or("no reason given")).collect();
        if is_error(data.child_text("RESULT")) || !errors.is_empty() {
            let reasons = if errors.is_empty() { "no reason given".to_owned() } else { errors.join("; ") };
            let message = format!("the transport system does not allow a change to {object}: {reasons}");
            return Err(Error::Refused { status: 200, kind: None, message });
        }

        let requests = |list| data.each(list).flat_map(|list| list.all("REQ_HEADER")).filter_map(header);
        let locked_in = requests("LOCKS").next();
        // `RECORDING` alone would not do: it is empty for an object that is in a request already.
        let is_recorded = ["KORRFLAG", "RECORDING"].into_iter().any(|flag| data.child_text(flag) == Some("X"));
        Ok(Self {
            needs_request: is_recorded || locked_in.is_some(),
            locked_in,
            candidates: requests("REQUESTS").collect(),
        })
    }
}

fn header(header: Node) -> Option<Transport> {
    let field = |name| header.child_text(name).unwrap_or_default().to_owned();
    Some(Transport {
        number: header.child_text("TRKORR")?.to_owned(),
        owner: field("AS4USER"),
        description: field("AS4TEXT"),
        is_modifiable: is_modifiable(header.child_text("TRSTATUS")),
    })
}

/// `L` is modifiable too, but protected: only its owner can add tasks.
fn is_modifiable(status: Option<&str>) -> bool {
    matches!(status, Some("D" | "L"))
}
