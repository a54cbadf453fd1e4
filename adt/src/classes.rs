//! Creating a class, and running one as a console application.

use abap::ObjectName;

use crate::uri::{ROOT, encode};
use crate::wire::Request;
use crate::xml::{CORE_NAMESPACE, escape};
use crate::{Client, Error};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClassRun {
    /// What the class wrote to the console.
    Output(String),
    /// The dump also appears in the feed. Some systems end the text with most of the dump's id.
    Dumped { short_text: String },
}

impl Client {
    /// Creates an empty, inactive class in a local package. One that exists already is [`Error::Refused`].
    ///
    /// Any other package is [`Error::NoTransport`], since SAP would generate a request for it.
    pub async fn create_class(&self, name: &ObjectName, package: &str, description: &str) -> Result<(), Error> {
        let found = if package.starts_with('$') { None } else { Some(self.package(package).await?) };
        // A cloud system takes the owner from the logon, and wants to be told the language version
        // (<https://github.com/arc-mcp/arc-1/blob/main/docs_page/btp-abap-environment.md>).
        let particulars = match found {
            Some(found) if !found.is_local => return Err(Error::NoTransport(format!("package {package}"))),
            Some(found) if found.is_cloud => r#"adtcore:abapLanguageVersion="cloudDevelopment""#.to_owned(),
            _ => format!(r#"adtcore:responsible="{}""#, escape(&self.wire.logon().user.to_uppercase())),
        };
        let (package, description) = (escape(&package.to_uppercase()), escape(description));
        let class = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<class:abapClass xmlns:class="http://www.sap.com/adt/oo/classes" {CORE_NAMESPACE}
  adtcore:name="{name}" adtcore:type="CLAS/OC" adtcore:description="{description}"
  adtcore:language="EN" adtcore:masterLanguage="EN" {particulars}
  class:final="true" class:visibility="public" class:category="generalObjectType">
  <adtcore:packageRef adtcore:name="{package}"/>
</class:abapClass>"#
        );
        // S/4HANA keeps the new class locked in the session that created it.
        self.send_alone(Request::post(format!("{ROOT}/oo/classes")).body("application/*", class)).await.map(drop)
    }

    /// Runs the `main` method of a class that implements `IF_OO_ADT_CLASSRUN`.
    pub async fn run_class(&self, name: &ObjectName) -> Result<ClassRun, Error> {
        let request = Request::post(format!("{ROOT}/oo/classrun/{}", encode(name.as_str()))).accept("text/plain");
        match self.send_alone(request.slow()).await {
            Ok(output) => error_in_output(&output, name).map_or(Ok(ClassRun::Output(output)), Err),
            Err(Error::Dumped { short_text }) => Ok(ClassRun::Dumped { short_text }),
            Err(error) => Err(error),
        }
    }
}

/// When SAP cannot run the class, it says so in one line of console output, with HTTP 200.
fn error_in_output(output: &str, name: &ObjectName) -> Option<Error> {
    let message = output.trim();
    if message.contains('\n') {
        return None;
    }
    let says = |words: &str| message.to_ascii_uppercase().contains(words);
    if says("DOES NOT IMPLEMENT") && says("IF_OO_ADT_CLASSRUN") {
        Some(Error::Refused { status: 200, kind: None, message: message.to_owned() })
    } else if says("DOES NOT EXIST") && says(name.as_str()) {
        Some(Error::NotFound(format!("a class {name}")))
    } else {
        None
    }
}
