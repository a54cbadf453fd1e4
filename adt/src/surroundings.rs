//! What code relies on besides other code: dictionary types, text symbols, and the program around an include.

use std::collections::BTreeMap;

use abap::{Object, ObjectKind, ObjectName, Source};

use crate::error::optional;
use crate::uri::{Link, ROOT, name_segment, object_path};
use crate::wire::Request;
use crate::xml::{self, Element};
use crate::{Client, Error};

impl Client {
    /// A table or a structure as its DDL, and a data element or a table type as its XML.
    pub async fn dictionary_type(&self, name: &ObjectName) -> Result<Option<String>, Error> {
        let kinds =
            [("dataelements", ""), ("tables", "/source/main"), ("structures", "/source/main"), ("tabletypes", "")];
        for (collection, part) in kinds {
            let request = Request::get(format!("{ROOT}/ddic/{collection}/{}{part}", name_segment(name.as_str())));
            let request = request.accept(if part.is_empty() { "application/*" } else { "text/plain" });
            if let Some(definition) = optional(self.read(request).await)? {
                return Ok(Some(definition));
            }
        }
        Ok(None)
    }

    /// Those of the object's class, report or function group, by their key, in the language of the logon.
    pub async fn text_symbols(&self, object: &Object) -> Result<BTreeMap<String, String>, Error> {
        let (collection, name) = match &object.kind {
            ObjectKind::FunctionModule { group } | ObjectKind::GroupInclude { group } => ("functiongroups", group),
            ObjectKind::Class => ("classes", &object.name),
            _ => ("programs", &object.name),
        };
        let request =
            Request::get(format!("{ROOT}/textelements/{collection}/{}/source/symbols", name_segment(name.as_str())));
        let body = self.read(request.accept("application/vnd.sap.adt.textelements.symbols.v1")).await?;
        let symbols = body.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.len() == 3);
        Ok(symbols.map(|(key, text)| (key.to_uppercase(), text.to_owned())).collect())
    }

    /// The main program of a function group, which lists its includes.
    pub async fn function_pool(&self, group: &ObjectName) -> Result<Source, Error> {
        let request = Request::get(format!("{ROOT}/functions/groups/{}/source/main", name_segment(group.as_str())));
        Ok(self.read(request.query("version", "active").accept("text/plain")).await?.into())
    }

    /// The first program that holds this include.
    pub async fn main_program(&self, include: &Object) -> Result<Option<Object>, Error> {
        let body = self.read(Request::get(format!("{}/mainprograms", object_path(include)))).await?;
        let document = xml::parse(&body, &["objectReferences"])?;
        let mut programs = document.root_element().each("objectReference");
        Ok(programs.find_map(|program| Link::parse(program.attr("uri")?)).map(|link| link.object))
    }
}
