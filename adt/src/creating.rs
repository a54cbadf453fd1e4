//! Creating a local package and objects in it, which only the installation of the practice app needs.

use abap::{Object, ObjectKind, ObjectName};

use crate::error::optional;
use crate::uri::{ROOT, name_segment};
use crate::wire::{Jar, Renewal, Request};
use crate::xml::{self, CORE_NAMESPACE, Element, escape};
use crate::{Client, Error};

/// What SAP calls a type of object: its collection, its root element with that element's namespace, and its type.
struct Form(&'static str, &'static str, &'static str, &'static str);

const PACKAGE: Form = Form("packages", "pak:package", "adt/packages", "DEVC/K");
const TABLE: Form = Form("ddic/tables", "blue:blueSource", "wbobj/blue", "TABL/DT");

impl Client {
    /// Creates a package whose name starts with `$`, so that nothing in it is ever transported.
    pub async fn create_local_package(&self, name: &str, description: &str) -> Result<(), Error> {
        let content = r#"<pak:attributes pak:packageType="development"/><pak:superPackage/><pak:applicationComponent/>
<pak:transport><pak:softwareComponent pak:name="LOCAL"/><pak:transportLayer/></pak:transport>
<pak:translation/><pak:useAccesses/><pak:packageInterfaces/><pak:subPackages/>"#;
        self.post_new(PACKAGE, name, name, description, content).await
    }

    /// Creates an empty, inactive object in a `$` package. The members of a function group are refused.
    pub async fn create(&self, object: &Object, package: &str, description: &str) -> Result<(), Error> {
        let form = match object.kind {
            ObjectKind::Class => return self.create_class(&object.name, package, description).await,
            ObjectKind::Interface => Form("oo/interfaces", "intf:abapInterface", "adt/oo/interfaces", "INTF/OI"),
            ObjectKind::CdsView => Form("ddic/ddl/sources", "ddl:ddlSource", "adt/ddic/ddlsources", "DDLS/DF"),
            ObjectKind::Program => Form("programs/programs", "program:abapProgram", "adt/programs/programs", "PROG/P"),
            _ => return Err(Error::Configuration(format!("a {} cannot be created", object.kind.in_words()))),
        };
        self.post_new(form, object.name.as_str(), package, description, "").await
    }

    /// The package of a database table, or `None` if there is no such table.
    pub async fn package_of_table(&self, name: &ObjectName) -> Result<Option<String>, Error> {
        let Some(body) = optional(self.read(Request::get(table_path(name))).await)? else { return Ok(None) };
        let document = xml::parse(&body, &["blueSource"])?;
        let package = document.root_element().all("packageRef").find_map(|package| package.attr("name"));
        Ok(Some(package.unwrap_or_default().to_owned()))
    }

    /// Gives a table of a `$` package this definition, creating it if need be, and returns the activation's errors.
    pub async fn define_table(&self, name: &ObjectName, package: &str, definition: &str) -> Result<Vec<String>, Error> {
        match self.package_of_table(name).await? {
            None => self.post_new(TABLE, name.as_str(), package, name.as_str(), "").await?,
            Some(found) if found == package && package.starts_with('$') => {}
            Some(found) => return Err(Error::Unexpected(format!("the table {name} is in package {found}"))),
        }
        let (path, jar) = (table_path(name), Jar::stateful());
        let saved = self.save_table(&jar, &path, definition).await;
        // Logging off frees the lock.
        saved.and(self.wire.log_off(jar.cookies()).await)?;

        let list = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<adtcore:objectReferences {CORE_NAMESPACE}>
<adtcore:objectReference adtcore:uri="{path}" adtcore:name="{name}"/></adtcore:objectReferences>"#
        );
        let request = Request::post(format!("{ROOT}/activation")).query("method", "activate");
        let request = request.query("preauditRequested", false).accept("application/xml").body("application/xml", list);
        let body = self.send_alone(request.slow()).await?;
        if body.trim().is_empty() {
            return Ok(Vec::new());
        }
        let document = xml::parse(&body, &["messages"])?;
        let errors =
            document.root_element().each("msg").filter(|found| matches!(found.attr("type"), Some("E" | "A" | "X")));
        Ok(errors
            .flat_map(|error| error.list("shortText", "txt"))
            .filter_map(Element::content)
            .map(str::to_owned)
            .collect())
    }

    async fn save_table(&self, jar: &Jar, path: &str, definition: &str) -> Result<(), Error> {
        let lock = self.wire.send(jar, &Request::lock(path.to_owned()), Renewal::Allowed).await?;
        let document = xml::parse(&lock, &["abap"])?;
        let handle = document.root_element().all("LOCK_HANDLE").find_map(Element::content).ok_or(Error::LockLost)?;
        let request = Request::put(format!("{path}/source/main")).query("lockHandle", handle).accept("*/*");
        self.wire.send(jar, &request.body("text/plain; charset=utf-8", definition), Renewal::Forbidden).await.map(drop)
    }

    async fn post_new(&self, form: Form, name: &str, package: &str, about: &str, content: &str) -> Result<(), Error> {
        if !package.starts_with('$') {
            return Err(Error::NoTransport(format!("package {package}")));
        }
        let Form(collection, root, namespace, kind) = form;
        let prefix = root.split(':').next().unwrap_or_default();
        let [name, package, about, user] = [name, package, about, &self.wire.logon().user.to_uppercase()].map(escape);
        let document = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<{root} xmlns:{prefix}="http://www.sap.com/{namespace}" {CORE_NAMESPACE}
  adtcore:name="{name}" adtcore:type="{kind}" adtcore:description="{about}"
  adtcore:language="EN" adtcore:masterLanguage="EN" adtcore:responsible="{user}">
<adtcore:packageRef adtcore:name="{package}"/>{content}
</{root}>"#
        );
        self.send_alone(Request::post(format!("{ROOT}/{collection}")).body("application/*", document)).await.map(drop)
    }
}

fn table_path(name: &ObjectName) -> String {
    format!("{ROOT}/ddic/tables/{}", name_segment(name.as_str()))
}
