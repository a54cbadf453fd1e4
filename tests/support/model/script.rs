//! What a scripted model says, and how that becomes the next turn for either engine.

use serde_json::{Value, json};

use super::wire::{Stop, Turn};

/// Claude Code puts this before the name of each tool.
const MCP_PREFIX: &str = "mcp__workbench__";

#[derive(Debug, Clone)]
pub enum Answer {
    /// Has the fix tried and, if it holds, concludes with it. If it is refused, the script goes on.
    Try(Fix),
    /// The arguments of `conclude`, as they are.
    Conclude(Value),
    /// Any tool with any arguments.
    Call(&'static str, Value),
    /// Text instead of a tool call.
    Say(String),
}

/// `{test_class}` in any of its texts becomes the name that the case gives.
#[derive(Debug, Clone)]
pub struct Fix {
    pub target: String,
    /// The include, the old text and the new one.
    pub edits: Vec<(String, String, String)>,
    pub test: Option<String>,
    pub cause: String,
    pub behaviour_change: String,
}

impl Answer {
    /// A verdict that needs nothing but its cause, such as `unsure`.
    pub fn verdict(verdict: &str, cause: &str) -> Self {
        Self::Conclude(json!({ "verdict": verdict, "cause": cause }))
    }

    /// `key` holds each column with the variable that had its value.
    pub fn data_fix(cause: &str, table: &str, key: &[(&str, &str)]) -> Self {
        let key: Value =
            key.iter().map(|(column, variable)| json!({ "column": column, "variable": variable })).collect();
        Self::Conclude(json!({ "verdict": "data_fix", "cause": cause, "missing_row": { "table": table, "key": key } }))
    }
}

impl Fix {
    /// One edit of the main source.
    pub fn new(target: &str, old: &str, new: &str, test: Option<&str>) -> Self {
        Self {
            target: target.into(),
            edits: vec![("main".into(), old.into(), new.into())],
            test: test.map(Into::into),
            cause: "The scripted cause.".into(),
            behaviour_change: "The scripted change of behaviour.".into(),
        }
    }

    /// The arguments of `try_repair`.
    pub fn draft(&self) -> Value {
        let edits = self.edits.iter().map(|(include, old, new)| json!({ "include": include, "old": old, "new": new }));
        let mut draft = json!({ "target": self.target, "edits": edits.collect::<Value>() });
        if let Some(test) = &self.test {
            draft["test"] = json!(test);
        }
        draft
    }

    /// The arguments of `conclude`, with the draft.
    pub fn conclusion(&self) -> Value {
        self.concluding(self.draft())
    }

    fn concluding(&self, mut arguments: Value) -> Value {
        arguments["verdict"] = json!("code_fix");
        arguments["cause"] = json!(self.cause);
        arguments["behaviour_change"] = json!(self.behaviour_change);
        arguments
    }
}

pub(super) fn next(scripts: &[(String, Vec<Answer>)], request: &Value) -> Result<Turn, String> {
    let messages = request["messages"].as_array().expect("the request was checked");
    let turns = messages.iter().filter(|message| message["role"] == "assistant").count();
    let is_agent = request["tools"].to_string().contains(MCP_PREFIX);
    let say = |text: String| Turn { text, call: None, stop: Stop::Natural };
    let call = |tool: &str, arguments: Value| {
        let name = format!("{}{tool}", if is_agent { MCP_PREFIX } else { "" });
        Turn { text: String::new(), call: Some((name, arguments)), stop: Stop::Natural }
    };
    if is_agent && turns == 0 {
        return Ok(call("read_case", json!({})));
    }

    let history = request["messages"].to_string();
    let script = scripts.iter().rev().find(|(text, answers)| history.contains(text) && !answers.is_empty());
    let (_, answers) = script.ok_or("no script fits this conversation")?;
    let answer = |at: usize| &answers[(at - usize::from(is_agent)).min(answers.len() - 1)];
    let news = messages.iter().rfind(|message| message["role"] != "system").map(Value::to_string).unwrap_or_default();
    let held = match (is_agent && turns > 1 && news.contains("The draft held")).then(|| answer(turns - 1)) {
        Some(Answer::Try(fix)) => Some(fix),
        _ => None,
    };
    let mut turn = match (answer(turns), held) {
        _ if is_agent && news.contains("The analysis is over") => say("Done.".into()),
        (_, Some(fix)) => call("conclude", fix.concluding(json!({}))),
        (Answer::Try(fix), _) if is_agent => call("try_repair", fix.draft()),
        (Answer::Try(fix), _) => call("conclude", fix.conclusion()),
        (Answer::Conclude(arguments), _) => call("conclude", arguments.clone()),
        (Answer::Call(tool, arguments), _) => call(tool, arguments.clone()),
        (Answer::Say(text), _) => say(text.clone()),
    };

    let named = history.split_once("Name of the new test class: ").map_or("", |(_, rest)| rest);
    let test_class: String = named.chars().take_while(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    if let Some((_, arguments)) = &mut turn.call {
        *arguments = arguments.to_string().replace("{test_class}", &test_class).parse().unwrap();
    }
    // A model without tools gives its conclusion as text.
    Ok(match turn.call {
        Some((_, arguments)) if request.get("tools").is_none() => say(arguments.to_string()),
        _ => turn,
    })
}
