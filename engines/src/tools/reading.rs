//! Serves the reading tools.

use abap::semantics::Program;
use abap::{Include, Object, ObjectKind, ObjectName, Sources};
use serde_json::Value;

use super::arguments::{OneObject, ReadSource, ReadVariables, Search};
use super::{ToolError, Tools, mistake, offered, read_arguments};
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
                let mut program = Program::clone(&*workbench.program().await?);
                program.add(&object, &sources);
                source(&program, &object, &sources, &request)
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
                Ok(evidence::dump::variables(
                    &*workbench.program().await?,
                    frame,
                    &name.unwrap_or_default(),
                    RESULT_BYTES,
                ))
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

fn source(program: &Program, object: &Object, sources: &Sources, request: &ReadSource) -> Result<String, ToolError> {
    let first = request.from_line.unwrap_or(1);
    let Some(name) = request.method.as_deref().map(str::trim).filter(|name| !name.is_empty()) else {
        let include = request.include.unwrap_or(Include::Main);
        let lines = sources.get(include).as_str().lines().count();
        let text = evidence::reading::include(object, sources, include, first, RESULT_BYTES);
        return Some(text)
            .filter(|text| !text.is_empty())
            .ok_or_else(|| mistake(format!("the include {include} of {object} has {lines} lines")));
    };
    let (name, all) = (name.to_uppercase().replace("->", "=>"), program.procedures_in(object));
    let is_meant = |title: String| {
        title.strip_suffix(&name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['>', '~', ' ']))
    };
    let mut meant = Vec::from_iter(all.iter().copied().filter(|own| own.name() == name || is_meant(own.title())));
    if request.include.is_some_and(|include| meant.iter().any(|own| own.include() == include)) {
        meant.retain(|own| Some(own.include()) == request.include);
    }
    if meant.is_empty() {
        let names = first_lines(all.iter().map(|own| own.title()), LIST_BYTES);
        return Err(mistake(format!("{object} implements no such method, only these:\n{}", fenced(&names))));
    }
    Ok(evidence::reading::procedures(&meant, first, RESULT_BYTES))
}

fn list(hits: &[Hit]) -> String {
    let line = |hit: &Hit| format!("{} {} {}", hit.kind, hit.name, hit.package.as_deref().unwrap_or_default());
    if hits.is_empty() { "Nothing was found.".into() } else { fenced(&first_lines(hits.iter().map(line), LIST_BYTES)) }
}
