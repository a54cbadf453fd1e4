//! GitLab's calls, with those fields of each reply that tell one thing from another.

use axum::response::IntoResponse;
use data_encoding::BASE64;
use serde_json::{Value, json};

use super::history::{History, Pull, PullState, blob_id, commit_id, entries};
use super::{Answer, Call, refusal, reply, text_in};

pub(super) fn answer(history: &mut History, call: &mut Call) -> Answer {
    let (method, path) = (call.method.clone(), call.path.clone());
    let not_found = || Ok(refusal(404, "404 Not Found"));
    // The name of a branch or a file is one part of the path, so its slashes must be encoded.
    match (method.as_str(), &Vec::from_iter(path.iter().map(String::as_str))[..]) {
        ("GET", []) => {
            let permissions = json!({ "project_access": null, "group_access": { "access_level": 30 } });
            reply(200, json!({ "default_branch": "main", "archived": false, "permissions": permissions }))
        }
        ("GET", ["repository", "branches", name]) => {
            history.branches.get(*name).map_or_else(not_found, |commit| reply(200, branch(name, *commit)))
        }
        ("POST", ["repository", "branches"]) => {
            let (name, commit) =
                (call.field("branch")?, history.commit_named(&call.field("ref")?).ok_or("no such ref")?);
            if history.branches.contains_key(&name) {
                return Ok(refusal(400, "Branch already exists"));
            }
            history.branches.insert(name.clone(), commit);
            reply(201, branch(&name, commit))
        }
        ("GET", ["repository", "tree"]) => tree(history, call),
        ("GET", ["repository", "blobs", id, "raw"]) => {
            history.blob(id).map_or_else(not_found, |text| Ok(text.clone().into_response()))
        }
        ("GET", ["repository", "files", path]) => {
            let commit = commit_in_query(history, call)?;
            history.files(commit).get(*path).map_or_else(not_found, |text| {
                let (id, last) = (commit_id(commit), commit_id(history.last_change(commit, path)));
                reply(200, json!({ "blob_id": blob_id(text), "commit_id": id, "last_commit_id": last }))
            })
        }
        ("POST", ["repository", "commits"]) => commit(history, call),
        ("GET", ["merge_requests"]) => {
            let (state, source) = (call.query.remove("state"), call.query.remove("source_branch"));
            let fits = |request: &Value| {
                state.as_ref().is_none_or(|state| state == "all" || request["state"] == *state)
                    && source.as_ref().is_none_or(|source| request["source_branch"] == *source)
            };
            let requests = (1..=history.pulls.len()).rev().map(|number| request(history, number));
            call.numbered_page(&Vec::from_iter(requests.filter(fits)))
        }
        ("POST", ["merge_requests"]) => {
            let (branch, target, (title, body)) =
                (call.field("source_branch")?, call.field("target_branch")?, words(call)?);
            match history.open(Pull { branch, target, title, body, ..Pull::default() }) {
                Some(number) => reply(201, request(history, number)),
                None => reply(409, json!({ "message": ["Another open merge request already exists"] })),
            }
        }
        ("GET" | "PUT", ["merge_requests", number]) => {
            let Some(number) = history.pull_numbered(number) else { return not_found() };
            if method == "PUT" {
                let known = &mut history.pulls[number - 1];
                (known.title, known.body) = words(call)?;
            }
            reply(200, request(history, number))
        }
        _ => Err("there is no such call".into()),
    }
}

fn branch(name: &str, commit: usize) -> Value {
    json!({ "name": name, "commit": { "id": commit_id(commit) } })
}

fn commit_in_query(history: &History, call: &mut Call) -> Result<usize, String> {
    call.query.remove("ref").and_then(|id| history.commit_named(&id)).ok_or("ref names no commit".into())
}

fn tree(history: &History, call: &mut Call) -> Answer {
    let commit = commit_in_query(history, call)?;
    let [folder, recursive, pagination, token] =
        ["path", "recursive", "pagination", "page_token"].map(|name| call.query.remove(name));
    let folder = folder.map(|folder| folder + "/").unwrap_or_default();
    let entry = |(path, text): (&str, Option<&String>)| {
        let (kind, id) = text.map_or(("tree", blob_id(path)), |text| ("blob", blob_id(text)));
        json!({ "id": id, "type": kind, "path": format!("{folder}{path}") })
    };
    let is_listed = |(path, _): &(&str, _)| recursive.as_deref() == Some("true") || !path.contains('/');
    let items = Vec::from_iter(entries(history.files(commit), &folder).into_iter().filter(is_listed).map(entry));
    let page = match pagination.as_deref() {
        Some("keyset") => {
            let start = token.map_or(0, |token| token["after ".len()..].parse().unwrap());
            call.page(&items, start, |end| ("page_token", format!("after {end}")))
        }
        _ => call.numbered_page(&items),
    };
    if items.is_empty() { Ok(refusal(404, "404 invalid revision or path Not Found")) } else { page }
}

fn commit(history: &mut History, call: &mut Call) -> Answer {
    let (branch, _message) = (call.field("branch")?, call.field("commit_message")?);
    let head = *history.branches.get(&branch).ok_or("there is no such branch")?;
    let mut files = history.files(head).clone();
    for mut action in call.items("actions")? {
        let (verb, path) = (text_in(&mut action, "action")?, text_in(&mut action, "file_path")?);
        if files.contains_key(&path) == (verb == "create") {
            return Ok(refusal(400, "The action does not fit the file"));
        }
        if verb != "create" && text_in(&mut action, "last_commit_id")? != commit_id(history.last_change(head, &path)) {
            return Ok(refusal(400, "The file has changed"));
        }
        match verb.as_str() {
            "delete" => drop(files.remove(&path)),
            "create" | "update" if text_in(&mut action, "encoding")? == "base64" => {
                let bytes = BASE64.decode(text_in(&mut action, "content")?.as_bytes()).unwrap();
                files.insert(path, String::from_utf8(bytes).unwrap());
            }
            _ => return Err(format!("{verb} is unknown")),
        }
        if action != json!({}) {
            return Err(format!("{action} is unknown"));
        }
    }
    reply(201, json!({ "id": commit_id(history.advance(&branch, files)) }))
}

/// GitLab obeys a line that starts with a slash, such as `/merge`.
fn words(call: &mut Call) -> Result<(String, String), String> {
    let (title, body) = (call.field("title")?, call.field("description")?);
    let is_plain = title.chars().count() <= 255 && !body.lines().any(|line| line.starts_with('/'));
    is_plain.then_some((title, body)).ok_or("the title is too long, or the description has a quick action".into())
}

fn request(history: &History, number: usize) -> Value {
    let Pull { branch, state, is_from_fork, .. } = &history.pulls[number - 1];
    let state = match state {
        PullState::Open => "opened",
        PullState::Closed => "closed",
        PullState::Merged => "merged",
    };
    json!({
        "id": 9000 + number,
        "iid": number,
        "state": state,
        "source_branch": branch,
        "source_project_id": 1 + u8::from(*is_from_fork),
        "target_project_id": 1,
    })
}
