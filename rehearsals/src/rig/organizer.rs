//! The colleague's transport organizer. It speaks ADT itself, since the watcher's client cannot release a request.

use adt::Logon;
use anyhow::{Context, Result, ensure};
use reqwest::header::{COOKIE, SET_COOKIE};
use reqwest::{Method, RequestBuilder};
use roxmltree::{Document, Node};

const TOKEN: &str = "x-csrf-token";

pub struct Organizer(pub Logon);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TransportRequest {
    pub number: String,
    pub owner: String,
    pub description: String,
    pub is_released: bool,
    /// The names of the objects in its tasks.
    pub objects: Vec<String>,
}

impl Organizer {
    /// Everybody's requests, released or not, by number.
    pub async fn requests(&self) -> Result<Vec<TransportRequest>> {
        let body = self.call(Method::GET, "?user=*")?.send().await?.error_for_status()?.text().await?;
        let document = Document::parse(&body)?;
        let mut requests = Vec::from_iter(elements(document.root(), "request").map(|request| TransportRequest {
            number: attribute(request, "number"),
            owner: attribute(request, "owner"),
            description: attribute(request, "desc"),
            is_released: attribute(request, "status") == "R",
            objects: elements(request, "abap_object").map(|object| attribute(object, "name")).collect(),
        }));
        requests.sort_by(|a, b| a.number.cmp(&b.number));
        Ok(requests)
    }

    pub async fn request(&self, number: &str) -> Result<TransportRequest> {
        let found = self.requests().await?.into_iter().find(|request| request.number == number);
        found.with_context(|| format!("there is no request {number}"))
    }

    pub async fn release(&self, number: &str) -> Result<()> {
        let logon = self.call(Method::GET, "")?.header(TOKEN, "fetch").send().await?.error_for_status()?;
        let header = |name: &str| logon.headers().get(name).with_context(|| format!("the lab sent no {name}"));
        let cookie = header(SET_COOKIE.as_str())?.to_str()?.split(';').next().unwrap_or_default();
        let release = self.call(Method::POST, &format!("/{number}/newreleasejobs"))?;
        let reply = release.header(TOKEN, header(TOKEN)?).header(COOKIE, cookie).send().await?;
        let body = reply.error_for_status()?.text().await?;
        let document = Document::parse(&body)?;
        let report = elements(document.root(), "checkReport").next().context("the release gave no report")?;
        ensure!(attribute(report, "status") == "released", "{number} stays: {}", attribute(report, "statusText"));
        Ok(())
    }

    fn call(&self, method: Method, below: &str) -> Result<RequestBuilder> {
        let Logon { url, user, password, .. } = &self.0;
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build()?;
        let request = http.request(method, format!("{url}/sap/bc/adt/cts/transportrequests{below}"));
        Ok(request.basic_auth(user, Some(password)))
    }
}

fn elements<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

fn attribute(node: Node, name: &str) -> String {
    node.attributes().find(|found| found.name() == name).map(|found| found.value().to_owned()).unwrap_or_default()
}
