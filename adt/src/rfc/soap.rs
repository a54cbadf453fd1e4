//! The calls of function modules that the watcher makes, and their envelopes.
//!
//! The service runs any remote-enabled module that the user may call. [`Call`] is all that can be sent to it, and none
//! of these modules changes anything or returns the rows of a table.

use roxmltree::{Document, Node};

use crate::Error;
use crate::wire::Request;
use crate::xml::{self, Element, escape};

const FUNCTIONS: &str = "urn:sap-com:document:sap:rfc:functions";

#[derive(Clone, Copy)]
pub(super) enum Call<'a> {
    Ping,
    /// The active text of a program or an include.
    Source(&'a str),
    /// That text, and the names of all includes in it.
    SourceWithIncludes(&'a str),
    /// The include in which a function module stands.
    FunctionModule(&'a str),
}

impl Call<'_> {
    pub fn request(self) -> Request {
        // Without `WITH_LOWERCASE` the text comes in capitals. A table comes back only if the call names it.
        let parameters = match self {
            Self::Ping => String::new(),
            Self::Source(name) | Self::SourceWithIncludes(name) => format!(
                "<PROGRAM_NAME>{}</PROGRAM_NAME><WITH_LOWERCASE>X</WITH_LOWERCASE>\
                 <WITH_INCLUDELIST>{}</WITH_INCLUDELIST><INCLUDE_TAB/><SOURCE_EXTENDED/>",
                escape(name),
                if matches!(self, Self::Source(_)) { "" } else { "X" },
            ),
            Self::FunctionModule(name) => format!("<FUNCNAME>{}</FUNCNAME>", escape(name)),
        };
        let module = self.module();
        let envelope = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body>
<rfc:{module} xmlns:rfc="{FUNCTIONS}">{parameters}</rfc:{module}>
</soap:Body></soap:Envelope>"#
        );
        Request::rfc(envelope).header("soapaction", FUNCTIONS)
    }

    /// Hands the element with the module's results to `read`, or turns its fault into an error.
    pub fn result<T>(self, body: &str, read: impl FnOnce(Node) -> Option<T>) -> Result<T, Error> {
        let (document, module) = (xml::parse(body, &["Envelope"])?, self.module());
        let result = match first_in_body(&document) {
            Some(fault) if fault.tag_name().name() == "Fault" => return Err(self.error(fault)),
            found => found.filter(|found| found.tag_name().name() == format!("{module}.Response")),
        };
        result.and_then(read).ok_or_else(|| Error::Unexpected(format!("the results of {module} are missing")))
    }

    /// An exception of the module has a `Name`. An error of the service has a `type` and a `message`, or only a text.
    fn error(self, fault: Node) -> Error {
        let text = |name| fault.all(name).find_map(Element::content);
        let kind = text("Name").or(text("type")).or(text("faultstring")).unwrap_or("a fault");
        match (kind, self) {
            ("NOT_FOUND", Self::Source(name) | Self::SourceWithIncludes(name))
            | ("FUNCTION_NOT_EXIST", Self::FunctionModule(name)) => Error::NotFound(name.to_owned()),
            _ => {
                let reason = text("message").or(text("Text")).map(|reason| format!(": {reason}")).unwrap_or_default();
                let message = format!("{} ended in {kind}{reason}", self.module());
                Error::Refused { status: 500, kind: Some(kind.to_owned()), message }
            }
        }
    }

    fn module(self) -> &'static str {
        match self {
            Self::Ping => "RFC_PING",
            Self::Source(_) | Self::SourceWithIncludes(_) => "RPY_PROGRAM_READ",
            Self::FunctionModule(_) => "FUNCTION_EXISTS",
        }
    }
}

fn first_in_body<'a, 'input>(document: &'a Document<'input>) -> Option<Node<'a, 'input>> {
    document.root_element().child("Body")?.first_element_child()
}
