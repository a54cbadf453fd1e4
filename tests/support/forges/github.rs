//! GitHub's calls, with those fields of each reply that tell one thing from another.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use data_encoding::{BASE64, HEXLOWER};
use serde_json::{Value, json};

use super::history::{History, Pull, PullState, blob_id, commit_id, entries};
use super::{Answer, Call, refusal, reply, take, text_in};

/// GitHub cuts a recursive tree off at 100,000.
const MOST_ENTRIES: usize = 4;
const LONGEST_BODY: usize = 65_536;

pub(super) fn answer(history: &mut History, call: &mut Call) -> Answer {
    let (method, path) = (call.method.clone(), call.path.clone());
    let not_found = || Ok(refusal(404, "Not Found"));
    match (method.as_str(), &Vec::from_iter(path.iter().map(String::as_str))[..]) {
        ("GET", []) => {
            reply(200, json!({ "default_branch": "main", "archived": false, "permissions": { "push": true } }))
        }
        ("GET", ["git", "ref", "heads", name @ ..]) => match history.branches.get(&name.join("/")) {
            Some(commit) => reply(200, reference(*commit)),
            None => not_found(),
        },
        ("POST", ["git", "refs"]) => {
            let name = call.field("ref")?.strip_prefix("refs/heads/").ok_or("the ref is not whole")?.to_owned();
            let commit = history.commit_named(&call.field("sha")?).ok_or("there is no such commit")?;
            if history.branches.contains_key(&name) {
                return Ok(refusal(422, "Reference already exists"));
            }
            history.branches.insert(name, commit);
            reply(201, reference(commit))
        }
        ("PATCH", ["git", "refs", "heads", name @ ..]) => {
            let commit = history.commit_named(&call.field("sha")?).ok_or("there is no such commit")?;
            if take(&mut call.body, "force").is_some_and(|force| force != false) {
                return Err("it forces a push".into());
            }
            if !history.leads_to(history.branches[&name.join("/")], commit) {
                return Ok(refusal(422, "Update is not a fast forward"));
            }
            history.branches.insert(name.join("/"), commit);
            reply(200, reference(commit))
        }
        ("GET", ["git", "trees", id]) => tree(history, id, call.query.remove("recursive").is_some()),
        ("POST", ["git", "trees"]) => create_tree(history, call),
        ("GET", ["git", "blobs", id]) => history.blob(id).map_or_else(not_found, |text| {
            let base64 = BASE64.encode(text.as_bytes());
            let lines = base64.as_bytes().chunks(60).map(|line| format!("{}\n", String::from_utf8_lossy(line)));
            reply(200, json!({ "sha": id, "encoding": "base64", "content": String::from_iter(lines) }))
        }),
        ("GET", ["git", "commits", id]) => history
            .commit_named(id)
            .map_or_else(not_found, |commit| reply(200, json!({ "sha": id, "tree": { "sha": tree_id(commit, "") } }))),
        ("POST", ["git", "commits"]) => {
            call.field("message")?;
            let tree = call.field("tree")?.strip_prefix("new").and_then(|number| number.parse::<usize>().ok());
            let parents =
                call.items("parents")?.iter().map(|id| history.commit_named(id.as_str()?)).collect::<Option<_>>();
            let (tree, parents) = tree.zip(parents).ok_or("there is no such tree or parent")?;
            reply(201, json!({ "sha": commit_id(history.add(history.trees[tree].clone(), parents)) }))
        }
        ("POST", ["merges"]) => merge(history, call),
        ("GET", ["pulls"]) => {
            let (state, head) = (call.query.remove("state"), call.query.remove("head"));
            let fits = |pull: &Value| {
                let state = state.as_deref().unwrap_or("open");
                (state == "all" || pull["state"] == state)
                    && head.as_ref().is_none_or(|it| pull["head"]["label"] == *it)
            };
            let pulls = (1..=history.pulls.len()).rev().map(|number| pull(history, number));
            call.numbered_page(&Vec::from_iter(pulls.filter(fits)))
        }
        ("POST", ["pulls"]) => {
            let (branch, target, (title, body)) = (call.field("head")?, call.field("base")?, words(call)?);
            if history.has_all_of(&target, &branch) {
                return invalid("No commits between the branches");
            }
            match history.open(Pull { branch, target, title, body, ..Pull::default() }) {
                Some(number) => reply(201, pull(history, number)),
                None => invalid("A pull request already exists"),
            }
        }
        ("GET" | "PATCH", ["pulls", number]) => {
            let Some(number) = history.pull_numbered(number) else { return not_found() };
            if method == "PATCH" {
                let known = &mut history.pulls[number - 1];
                (known.title, known.body) = words(call)?;
            }
            reply(200, pull(history, number))
        }
        _ => Err("there is no such call".into()),
    }
}

fn reference(commit: usize) -> Value {
    json!({ "object": { "type": "commit", "sha": commit_id(commit) } })
}

fn tree_id(commit: usize, folder: &str) -> String {
    format!("{}-{}", commit_id(commit), HEXLOWER.encode(folder.as_bytes()))
}

/// A commit's id stands for its tree.
fn tree(history: &History, id: &str, is_recursive: bool) -> Answer {
    let (commit, folder) = id.split_once('-').unwrap_or((id, ""));
    let commit = history.commit_named(commit).ok_or("there is no such tree")?;
    let folder = String::from_utf8(HEXLOWER.decode(folder.as_bytes()).unwrap()).unwrap();
    let listed =
        entries(history.files(commit), &folder).into_iter().filter(|(path, _)| is_recursive || !path.contains('/'));
    let mut tree = Vec::from_iter(listed.map(|(path, text)| match text {
        Some(text) => json!({ "path": path, "type": "blob", "sha": blob_id(text) }),
        None => json!({ "path": path, "type": "tree", "sha": tree_id(commit, &format!("{folder}{path}/")) }),
    }));
    let truncated = is_recursive && tree.len() > MOST_ENTRIES;
    if truncated {
        tree.truncate(MOST_ENTRIES);
    }
    reply(200, json!({ "sha": id, "tree": tree, "truncated": truncated }))
}

fn create_tree(history: &mut History, call: &mut Call) -> Answer {
    let base = call.field("base_tree")?.strip_suffix('-').and_then(|commit| history.commit_named(commit));
    let mut files = history.files(base.ok_or("base_tree is no tree")?).clone();
    for mut entry in call.items("tree")? {
        let (path, text) = (text_in(&mut entry, "path")?, text_in(&mut entry, "content").ok());
        match text {
            Some(text) if entry == json!({ "mode": "100644", "type": "blob" }) => drop(files.insert(path, text)),
            None if entry == json!({ "mode": "100644", "type": "blob", "sha": null }) => {
                files.remove(&path).ok_or("it deletes a file that is not there")?;
            }
            _ => return Err(format!("{entry} is no entry")),
        }
    }
    history.trees.push(files);
    reply(201, json!({ "sha": format!("new{}", history.trees.len() - 1) }))
}

fn merge(history: &mut History, call: &mut Call) -> Answer {
    let (branch, theirs) = (call.field("base")?, history.commit_named(&call.field("head")?).ok_or("there is no head")?);
    let ours = *history.branches.get(&branch).filter(|_| branch != "main").ok_or("it merges into the target branch")?;
    if history.leads_to(theirs, ours) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let Some(files) = history.merged(ours, theirs) else { return Ok(refusal(409, "Merge conflict")) };
    let commit = history.add(files, vec![ours, theirs]);
    history.branches.insert(branch, commit);
    reply(201, json!({ "sha": commit_id(commit) }))
}

fn words(call: &mut Call) -> Result<(String, String), String> {
    let (title, body) = (call.field("title")?, call.field("body")?);
    (body.chars().count() <= LONGEST_BODY).then_some((title, body)).ok_or("the body is too long".into())
}

fn invalid(message: &str) -> Answer {
    reply(422, json!({ "message": "Validation Failed", "errors": [{ "code": "custom", "message": message }] }))
}

/// An organization can own a fork of its own repository, so the label does not tell a fork.
fn pull(history: &History, number: usize) -> Value {
    let Pull { branch, target, state, is_from_fork, .. } = &history.pulls[number - 1];
    let end = |name: &str, id: u8| json!({ "ref": name, "label": format!("team:{name}"), "repo": { "id": id } });
    json!({
        "id": 9000 + number,
        "number": number,
        "state": if *state == PullState::Open { "open" } else { "closed" },
        "merged_at": (*state == PullState::Merged).then_some("2026-01-01T00:00:00Z"),
        "head": end(branch, 1 + u8::from(*is_from_fork)),
        "base": end(target, 1),
    })
}
