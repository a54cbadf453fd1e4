//! Mail through a real server, beside the other channels and with no ntfy.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use data_encoding::BASE64;
use hmac::{Hmac, KeyInit, Mac};
use lab::app::SMALL_ORDER;
use rehearsals::rig::{Call, Process, Relay, Rig, wait_for};
use serde_json::Value;

use crate::scene::*;
use crate::support::mailpit::{Mailpit, PASSWORD, Security, USER};

const HOOK_SECRET: &str = "T0/B0/dummyHookSecret";

fn mail_table(name: &str, server: &Mailpit) -> String {
    format!(
        "[[channel]]\nkind = 'email'\nname = '{name}'\nhost = '127.0.0.1'\nport = {}\nuser = '{USER}'\n\
         password = '{PASSWORD}'\nfrom = 'Wächter <watcher@team.example>'\nto = ['{name}@team.example']\nca_file = {:?}\n",
        server.port,
        server.certificate()
    )
}

async fn mail(server: &Mailpit, subject: &str) -> Result<Value> {
    let fits = |mail: &Value| text(mail, "Subject").starts_with(subject);
    wait_for(&format!("the mail {subject:?}"), async || Ok(server.mails().await.into_iter().find(fits))).await
}

/// Takes every request, but none for `/slack` while that is down.
struct Receiver {
    server: Relay,
    calls: Arc<Mutex<Vec<Call>>>,
    is_slack_down: Arc<AtomicBool>,
}

impl Receiver {
    async fn start() -> Result<Self> {
        let (calls, is_slack_down) = (Arc::<Mutex<Vec<Call>>>::default(), Arc::<AtomicBool>::default());
        let (taken, is_down) = (calls.clone(), is_slack_down.clone());
        let take = move |call: Call| {
            let is_refused = call.path().starts_with("/slack") && is_down.load(Relaxed);
            let status = if is_refused { StatusCode::BAD_GATEWAY } else { StatusCode::ACCEPTED };
            let reply = (status, call.path().to_owned()).into_response();
            taken.lock().unwrap().extend((!is_refused).then_some(call));
            std::future::ready(Some(reply))
        };
        Ok(Self { server: Relay::start("", take).await?, calls, is_slack_down })
    }

    fn configure(&self, rig: &mut Rig) -> Result<()> {
        for kind in ["slack", "teams", "webhook"] {
            let variable = format!("{}_URL", kind.to_uppercase());
            rig.configure(&format!("[[channel]]\nkind = '{kind}'\nurl_env = '{variable}'"))?;
            rig.environment.push((variable, format!("{}/{kind}/{HOOK_SECRET}", self.server.url)));
        }
        Ok(())
    }

    async fn call(&self, kind: &str, words: &str) -> Result<Call> {
        let fits = |call: &&Call| call.path()[1..].starts_with(kind) && call.body.contains(words);
        wait_for(&format!("{words} in {kind}"), async || Ok(self.calls.lock().unwrap().iter().find(fits).cloned()))
            .await
    }
}

fn is_signed(call: &Call, secret: &str) -> Result<bool> {
    let header = |name| call.head.headers[name].to_str();
    let key = BASE64.decode(secret.trim().strip_prefix("whsec_").context("a secret")?.as_bytes())?;
    let signed = format!("{}.{}.{}", header("webhook-id")?, header("webhook-timestamp")?, call.body);
    let signature = Hmac::<sha2::Sha256>::new_from_slice(&key)?.chain_update(signed).finalize().into_bytes();
    Ok(header("webhook-signature")? == format!("v1,{}", BASE64.encode(&signature)))
}

#[tokio::test]
async fn a_team_hears_of_a_case_by_mail_and_chat_and_opening_its_link_decides_nothing() -> Result<()> {
    let (mut rig, server, receiver) =
        (orders_lab().await?, Mailpit::start(Security::Starttls), Receiver::start().await?);
    receiver.configure(&mut rig)?;
    receiver.is_slack_down.store(true, Relaxed);
    rig.configure(&format!("{}packages = ['{}/**']", mail_table("orders", &server), lab::PACKAGE))?;
    rig.configure(&format!("{}packages = ['ZFI*']\nnews = ['question']", mail_table("finance", &server)))?;
    let (mut service, case) = case_of(&rig, SMALL_ORDER).await?;

    let question = mail(&server, "Fix ready").await?;
    let (words, link) = text(&question, "Text").trim().rsplit_once("Open the case: ").context("a link")?;
    assert!(words.replace("\r\n", "\n").contains(text(&case, "cause")) && question["HTML"] == "", "{question}");
    assert_eq!(http().get(link).send().await?.status(), 200);
    assert_eq!(rig.cases().await?[0]["state"], "awaiting_approval");
    assert!(receiver.call("teams", "Fix ready").await?.body.contains(link));
    let secret = std::fs::read_to_string(rig.folder().join("state/webhook.secret"))?;
    assert!(is_signed(&receiver.call("webhook", link).await?, &secret)?);

    service.wait_for_line("will be sent to slack later: its server answered 502").await?;
    let inbox = http().get(text(&rig.json(&["inbox"]).await?, "url")).send().await?.text().await?;
    assert!(inbox.contains("News does not reach the channel slack") && !inbox.contains(HOOK_SECRET), "{inbox}");
    service.kill().await?;
    assert!(!service.log()?.contains(HOOK_SECRET));

    let db = rusqlite::Connection::open(rig.folder().join("state/watcher.db"))?;
    let tree = "SELECT value ->> 'packages' FROM facts WHERE name LIKE 'package tree %'";
    assert!(db.query_row(tree, [], |row| row.get::<_, String>(0))?.contains(lab::PACKAGE));

    // A week has ended for one channel. The watcher dies once more, with that digest in its outbox.
    db.execute("UPDATE channels SET digested_until = 0 WHERE name = 'slack'", [])?;
    let mut doomed = rig.command(&["run"]);
    doomed.env("CRASH_AFTER", "beforePush");
    Process::spawn(doomed)?.ended().await?;
    receiver.is_slack_down.store(false, Relaxed);
    rig.configure(&mail_table("late", &server))?;
    let mut service = rig.service(&[]).await?;
    receiver.call("slack", link).await?;
    receiver.call("slack", "Weekly digest").await?;
    decide(&rig, "reject", &case).await?;
    service.stop().await?;

    assert_eq!(receiver.calls.lock().unwrap().iter().filter(|call| call.body.contains("Median time")).count(), 1);
    let mails = server.mails().await;
    let summary = |mail: &Value| format!("{} {}", text(&mail["To"][0], "Address"), &text(mail, "Subject")[..8]);
    // A kill may repeat a mail.
    let received = std::collections::BTreeSet::from_iter(mails.iter().map(summary));
    let expected = ["late@team.example Rejected", "orders@team.example Fix read", "orders@team.example Rejected"];
    assert_eq!(Vec::from_iter(received), expected);
    assert!(mails.iter().all(|mail| mail["Headers"]["References"] == question["Headers"]["References"]));

    // A title holds names from the dump.
    let plant = "UPDATE cases SET body = json_set(body, '$.summary.runtime_error', ?)";
    db.execute(plant, ["Ä\r\nBcc: thief@team.example\r\n\r\n.\r\n=?utf-8?b?eA==?= https://bad.example"])?;
    rig.json(&["retry", text(&case, "id")]).await?;
    let _service = rig.service(&[]).await?;
    let planted = mail(&server, "Fix ready: Ä").await?;
    let names = |mail: &Value| Vec::from_iter(mail["Headers"].as_object().unwrap().keys().cloned());
    assert_eq!(names(&planted), names(&question));
    assert!(text(&planted, "Subject").contains("=[?]utf-8?b?eA==[?]= https[:]//bad[.]example"), "{planted}");
    Ok(())
}

#[tokio::test]
async fn the_doctor_tries_each_channel_and_no_mail_goes_out_without_tls() -> Result<()> {
    let (mut rig, receiver) = (orders_lab().await?, Receiver::start().await?);
    let [starttls, implicit, bare] = [Security::Starttls, Security::Implicit, Security::None].map(Mailpit::start);
    rig.edit_configuration(|text| text.replace("writable = true", "writable = false"))?;
    receiver.configure(&mut rig)?;
    receiver.is_slack_down.store(true, Relaxed);
    for table in [
        mail_table("starttls", &starttls),
        mail_table("implicit", &implicit) + "tls = 'implicit'",
        mail_table("bare", &bare),
        mail_table("stranger", &starttls).replace("ca_file", "# ca_file"),
        mail_table("password", &starttls).replace(PASSWORD, "wrong-password"),
        mail_table("gone", &starttls).replace("to = [", "to = ['gone@elsewhere.example', "),
        mail_table("file", &starttls).replace("certificate.pem", "users"),
    ] {
        rig.configure(&table)?;
    }
    let report = rig.run(&["doctor"]).await?.stdout;
    for (status, name, words) in [
        ("FAILED", "slack", "502 Bad Gateway"),
        ("ok", "teams", "took a test card"),
        ("ok", "webhook", "webhook.secret"),
        ("ok", "starttls", "took a test mail"),
        ("ok", "implicit", "took a test mail"),
        ("FAILED", "bare", "STARTTLS is not supported"),
        ("FAILED", "stranger", "certificate"),
        ("FAILED", "password", "refused the logon"),
        ("FAILED", "gone", "The other addresses got it"),
        ("FAILED", "file", "holds no certificate"),
    ] {
        let fits = |line: &str| line.starts_with(&format!("{status:12}channel {name}:")) && line.contains(words);
        assert!(report.lines().any(fits), "{name}: {report}");
    }
    assert!(![HOOK_SECRET, PASSWORD, "wrong-password"].iter().any(|secret| report.contains(secret)), "{report}");
    assert_eq!([starttls.mails().await.len(), implicit.mails().await.len(), bare.mails().await.len()], [2, 1, 0]);
    Ok(())
}
