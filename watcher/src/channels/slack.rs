//! Slack, through an incoming webhook.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::message::LINK_LABEL;
use super::{Channel, Failure, Message, hook};

// Slack counts UTF-16 units, and refuses a message with a longer block.
const LONGEST_HEADER: usize = 150;
const LONGEST_SECTION: usize = 3000;

pub struct Slack(pub hook::HookClient);

#[async_trait]
impl Channel for Slack {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        self.0.post(payload(message).to_string(), &[]).await
    }
}

/// Only the link is markup. It is no button, since Slack reports each click on one to an app that we do not have.
fn payload(message: &Message) -> Value {
    let block = |kind, text: &str, most| json!({ "type": kind, "text": { "type": "plain_text", "text": escape(text, most), "emoji": false } });
    let mut blocks = vec![block("header", &message.title, LONGEST_HEADER)];
    let text = message.text_with_cause();
    let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    blocks.extend(paragraphs.map(|paragraph| block("section", paragraph, LONGEST_SECTION)));
    blocks.extend(message.link.iter().map(|link| {
        let markup = format!("<{}|{LINK_LABEL}>", escape(link, LONGEST_SECTION));
        json!({ "type": "section", "text": { "type": "mrkdwn", "text": markup, "verbatim": true } })
    }));
    json!({
        // For the notification.
        "text": escape(&message.title, LONGEST_SECTION),
        "mrkdwn": false,
        "blocks": blocks,
        // Or Slack would fetch the page, which shows source code.
        "unfurl_links": false,
        "unfurl_media": false,
    })
}

/// As much of the text as takes `most` units once it is escaped.
fn escape(text: &str, most: usize) -> String {
    let (mut escaped, mut units, mut buffer) = (String::new(), 0, [0; 4]);
    for c in text.chars() {
        let piece = match c {
            '&' => "&amp;",
            '<' => "&lt;",
            '>' => "&gt;",
            _ => c.encode_utf8(&mut buffer),
        };
        units += piece.encode_utf16().count();
        if units >= most {
            return escaped + "…";
        }
        escaped += piece;
    }
    escaped
}
