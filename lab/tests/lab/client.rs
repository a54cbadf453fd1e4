//! A lab in a temporary folder, and just enough of an ADT client to talk to it.

use std::collections::BTreeMap;
use std::fs;

use lab::{Account, Lab, Options};
use reqwest::header::HeaderMap;
use tempfile::TempDir;

pub const PRICING: &str = "oo/classes/zcl_dl_pricing";
pub const VIEW: &str = "ddic/ddl/sources/zdl_customer_vh";
pub const STATEFUL: (&str, &str) = ("x-sap-adt-sessiontype", "stateful");

pub async fn start(configure: impl FnOnce(&mut Options)) -> (Lab, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    let mut options = Options::new(dir.path());
    configure(&mut options);
    (Lab::start(options).await.unwrap(), dir)
}

pub async fn start_app() -> (Lab, TempDir) {
    start(|_| {}).await
}

pub fn folder_of(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name.as_ref()), text.as_ref()).unwrap();
    }
    folder
}

/// A classrun whose `body` begins in line 2 of its method.
pub fn classrun(name: &str, body: &str) -> (String, String) {
    let source = format!(
        "CLASS {name} DEFINITION PUBLIC.\nPUBLIC SECTION.\nINTERFACES if_oo_adt_classrun.\nENDCLASS.\n\
         CLASS {name} IMPLEMENTATION.\nMETHOD if_oo_adt_classrun~main.\n{body}\nENDMETHOD.\nENDCLASS.\n"
    );
    (format!("{name}.clas.abap"), source)
}

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build().unwrap()
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    /// One attribute of each element of this name, or with `""` each one's text.
    pub fn all(&self, element: &str, attribute: &str) -> Vec<String> {
        let document = roxmltree::Document::parse(&self.text).unwrap_or_else(|error| panic!("{error}: {self:?}"));
        let named = document.descendants().filter(|node| node.tag_name().name() == element);
        let values = named.filter_map(|node| match attribute {
            "" => node.text(),
            _ => node.attributes().find(|found| found.name() == attribute).map(|found| found.value()),
        });
        values.map(str::to_owned).collect()
    }

    pub fn first(&self, element: &str, attribute: &str) -> String {
        self.all(element, attribute).into_iter().next().unwrap_or_else(|| panic!("no {element} in {self:?}"))
    }

    /// The addresses of a feed's dumps, below `/sap/bc/adt/`.
    pub fn dump_paths(&self) -> Vec<String> {
        self.all("id", "").iter().map(|id| format!("runtime/dump/{}", id.rsplit('/').next().unwrap())).collect()
    }
}

/// One cookie jar.
pub struct Session {
    http: reqwest::Client,
    url: String,
    pub account: Account,
    pub cookies: BTreeMap<String, String>,
    pub token: String,
}

impl Session {
    pub async fn open(lab: &Lab, account: Account) -> Session {
        let (cookies, token) = (BTreeMap::new(), "fetch".to_owned());
        let mut session = Session { http: http(), url: lab.url(), account, cookies, token };
        let answer = session.get("core/discovery").await;
        session.token = answer.headers["x-csrf-token"].to_str().unwrap().to_owned();
        session
    }

    pub async fn send(&mut self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Answer {
        let prefix = if path.starts_with('/') { "" } else { "/sap/bc/adt/" };
        let cookies = Vec::from_iter(self.cookies.iter().map(|(name, value)| format!("{name}={value}")));
        let request = self.http.request(method.parse().unwrap(), format!("{}{prefix}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let request = request.basic_auth(self.account.user, Some(self.account.password));
        let request = request.header("cookie", cookies.join("; ")).header("x-csrf-token", &self.token);
        let response = request.body(body.to_owned()).send().await.unwrap();
        for cookie in response.headers().get_all("set-cookie") {
            let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Answer { status, headers, text: response.text().await.unwrap() }
    }

    pub async fn get(&mut self, path: &str) -> Answer {
        self.send("GET", path, &[], "").await
    }

    pub async fn post(&mut self, path: &str, body: &str) -> Answer {
        self.send("POST", path, &[], body).await
    }

    pub async fn try_lock(&mut self, object: &str) -> Answer {
        self.send("POST", &format!("{object}?_action=LOCK&accessMode=MODIFY"), &[STATEFUL], "").await
    }

    pub async fn lock(&mut self, object: &str) -> String {
        self.try_lock(object).await.first("LOCK_HANDLE", "")
    }

    pub async fn put(&mut self, source: &str, handle: &str, text: &str) -> Answer {
        self.send("PUT", &format!("{source}?lockHandle={handle}"), &[STATEFUL], text).await
    }

    pub async fn unlock(&mut self, object: &str, handle: &str) {
        let answer = self.send("POST", &format!("{object}?_action=UNLOCK&lockHandle={handle}"), &[STATEFUL], "").await;
        assert_eq!(answer.status, 200);
    }

    /// Saves a draft of `part`, creating the test include where it is missing.
    pub async fn save(&mut self, object: &str, part: &str, text: &str) {
        let (handle, source) = (self.lock(object).await, format!("{object}/{part}"));
        if self.get(&source).await.status == 404 {
            let include = r#"<abapClassInclude name="dummy" includeType="testclasses"/>"#;
            let path = format!("{object}/includes?lockHandle={handle}");
            assert_eq!(self.send("POST", &path, &[STATEFUL], include).await.status, 201);
        }
        assert_eq!(self.put(&source, &handle, text).await.status, 200);
        self.unlock(object, &handle).await;
    }

    pub async fn activate(&mut self, object: &str) -> Answer {
        let body = format!(r#"<objectReferences><objectReference uri="/sap/bc/adt/{object}"/></objectReferences>"#);
        self.post("activation?method=activate&preauditRequested=true", &body).await
    }

    pub async fn change(&mut self, object: &str, part: &str, text: &str) {
        self.save(object, part, text).await;
        let answer = self.activate(object).await;
        assert_eq!(answer.all("properties", "generationExecuted"), ["true"], "{}", answer.text);
    }

    pub async fn create_class(&mut self, name: &str, package: &str) -> Answer {
        self.post("oo/classes", &format!(r#"<abapClass name="{name}"><packageRef name="{package}"/></abapClass>"#))
            .await
    }

    pub async fn run(&mut self, class: &str) -> Answer {
        self.post(&format!("oo/classrun/{class}"), "").await
    }

    pub async fn test(&mut self, object: &str) -> Answer {
        let body = format!(
            r#"<runConfiguration><testRiskLevels harmless="true" dangerous="false" critical="false"/>
               <objectReference uri="/sap/bc/adt/{object}"/></runConfiguration>"#
        );
        self.post("abapunit/testruns", &body).await
    }

    /// The long text of the newest dump.
    pub async fn last_dump(&mut self) -> String {
        let path = self.get("runtime/dumps?$top=1").await.dump_paths().remove(0);
        self.get(&format!("{path}/formatted")).await.text
    }
}

/// The rows of a dump's long text, without bars and blanks around them.
pub fn rows(dump: &str) -> Vec<&str> {
    dump.lines().map(|line| line.trim_matches('|').trim()).collect()
}

pub fn runtime_error(dump: &str) -> &str {
    dump.lines().find_map(|line| line.strip_prefix("Runtime Errors")).unwrap().trim()
}

/// The text row of the first variable of this name.
pub fn variable<'a>(dump: &'a str, name: &str) -> Option<&'a str> {
    rows(dump).into_iter().skip_while(|row| *row != "Selected Variables").skip_while(|row| *row != name).nth(1)
}

/// The row of the source extract that is marked as the stop.
pub fn stop_row(dump: &str) -> &str {
    rows(dump).into_iter().find_map(|row| row.strip_prefix(">>>>>|")).unwrap_or_default().trim()
}

/// What a Node script beside this file prints.
pub async fn run_script(name: &str, arguments: &[&str]) -> serde_json::Value {
    let mut node = tokio::process::Command::new("node");
    node.arg(format!("{}/tests/lab/{name}", env!("CARGO_MANIFEST_DIR"))).args(arguments);
    let output = node.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).output().await.unwrap();
    assert!(output.status.success(), "Has tests/setup been run?\n{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}
