//! Serves the reading tools.

use abap::{Include, Object, ObjectKind, ObjectName, Outline, Sources};
use serde_json::Value;

use super::arguments::{OneObject, ReadSource, ReadVariables, Search};
use super::{ToolError, Tools, mistake, offered, read_arguments};
use crate::evidence::excerpt::Excerpt;
use crate::evidence::text::{clipped, fenced, first_lines, quoted};
use crate::{Hit, Workbench, evidence};

const RESULT_BYTES: usize = 10_000;
const LIST_BYTES: usize = 3_000;

impl Tools {
    pub(super) async fn look_up(
        &mut self,
        workbench: &dyn Workbench,
        tool: &str,
        given: &Value,
    ) -> Result<String, ToolError> {
        match tool {
            offered::READ_SOURCE => {
                let request: ReadSource = read_arguments(given)?;
                let (object, sources) = self.find(workbench, &request.object).await?;
                workbench.note(&format!("Looking up {object} with {tool}.")).await?;
                source(&object, &sources, &request)
            }
            offered::WHERE_USED | offered::LAST_CHANGE => {
                let OneObject { object } = read_arguments(given)?;
                let (object, sources) = self.find(workbench, &object).await?;
                workbench.note(&format!("Looking up {object} with {tool}.")).await?;
                Ok(match tool {
                    offered::WHERE_USED => list(&workbench.where_used(&object).await?),
                    _ => evidence::last_change(workbench, &object, &sources, RESULT_BYTES).await?,
                })
            }
            offered::READ_VARIABLES => {
                let ReadVariables { frame, name } = read_arguments(given)?;
                let mut stack = workbench.briefing().dump.stack.iter();
                let frame = stack.find(|shown| frame.is_none_or(|number| number == shown.number));
                let frame = frame.ok_or_else(|| mistake("the dump shows no such frame"))?;
                Ok(evidence::dump::variables(frame, &name.unwrap_or_default(), RESULT_BYTES))
            }
            offered::SEARCH => {
                let Search { pattern } = read_arguments(given)?;
                if ObjectName::new(&pattern.replace(['*', '/'], "")).is_err() {
                    return Err(mistake("a pattern is part of an object's name, with * for the rest"));
                }
                workbench.note(&format!("Searching for {pattern}.")).await?;
                Ok(list(&workbench.search(&pattern).await?))
            }
            _ => Err(mistake(format!("there is no tool {}", quoted(tool, 60)))),
        }
    }

    /// Reads the object of this name, whatever its kind.
    pub(super) async fn find(&mut self, workbench: &dyn Workbench, name: &str) -> Result<(Object, Sources), ToolError> {
        let name = ObjectName::new(name.trim()).map_err(|invalid| mistake(clipped(&invalid.to_string(), 300)))?;
        let suspects = workbench.briefing().suspects.iter().map(|suspect| &suspect.object);
        let known = suspects.chain(self.shown.iter().map(|(object, _)| object)).find(|object| object.name == name);
        let any_kind = vec![ObjectKind::Class, ObjectKind::Interface, ObjectKind::CdsView];
        for kind in known.map_or(any_kind, |object| vec![object.kind.clone()]) {
            let object = Object { kind, name: name.clone() };
            if let Some(sources) = self.read(workbench, &object).await? {
                return Ok((object, sources));
            }
        }
        // Only the repository knows a function module's group, or whether a program is an include.
        let mut found = workbench.search(name.as_str()).await?.into_iter().filter_map(|hit| hit.object);
        if let Some(object) = found.find(|object| object.name == name)
            && let Some(sources) = self.read(workbench, &object).await?
        {
            return Ok((object, sources));
        }
        Err(mistake(format!("there is no object {name} whose source can be read")))
    }
}

fn source(object: &Object, sources: &Sources, request: &ReadSource) -> Result<String, ToolError> {
    let mut excerpt = Excerpt::new(object, sources, RESULT_BYTES);
    let Some(name) = request.method.as_deref().filter(|name| !name.is_empty()).map(str::to_uppercase) else {
        let include = request.include.unwrap_or(Include::Main);
        excerpt.add_from(include, request.from_line.unwrap_or(1));
        let lines = sources.get(include).as_str().lines().count();
        let text = Some(excerpt.render()).filter(|text| !text.is_empty());
        return text.ok_or_else(|| mistake(format!("the include {include} of {object} has {lines} lines")));
    };
    let outline = Outline::of(sources);
    let named =
        outline.methods.iter().filter(|method| method.name == name || method.name.ends_with(&format!("~{name}")));
    let methods: Vec<_> = named.map(|method| (method, request.from_line)).collect();
    if methods.is_empty() {
        let names = first_lines(outline.methods.iter().map(|method| &method.name), LIST_BYTES);
        return Err(mistake(format!("{object} implements no such method, only these:\n{}", fenced(&names))));
    }
    excerpt.add_methods(&outline, &methods);
    Ok(excerpt.render())
}

fn list(hits: &[Hit]) -> String {
    let line = |hit: &Hit| format!("{} {} {}", hit.kind, hit.name, hit.package.as_deref().unwrap_or_default());
    if hits.is_empty() { "Nothing was found.".into() } else { fenced(&first_lines(hits.iter().map(line), LIST_BYTES)) }
}
