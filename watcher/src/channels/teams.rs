//! Microsoft Teams, through a workflow with a webhook trigger, which posts an Adaptive Card.
//!
//! The workflow answers 202 before it posts. If it fails afterwards, only its own run history says so.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::message::LINK_LABEL;
use super::{Channel, Failure, Message, hook};

pub struct Teams(pub hook::HookClient);

#[async_trait]
impl Channel for Teams {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        let attachment = json!({ "contentType": "application/vnd.microsoft.card.adaptive", "content": card(message) });
        self.0.post(json!({ "type": "message", "attachments": [attachment] }).to_string(), &[]).await
    }
}

/// A `TextBlock` would read its text as Markdown. A `TextRun` does not.
fn card(message: &Message) -> Value {
    let block = |spacing, run| json!({ "type": "RichTextBlock", "spacing": spacing, "inlines": [run] });
    let color = if message.is_urgent { "Attention" } else { "Default" };
    let title =
        json!({ "type": "TextRun", "text": message.title, "weight": "Bolder", "size": "Medium", "color": color });
    let (mut body, mut spacing) = (vec![block("None", title)], "Default");
    for line in message.text_with_cause().lines() {
        if line.trim().is_empty() {
            spacing = "Default";
        } else {
            body.push(block(std::mem::replace(&mut spacing, "None"), json!({ "type": "TextRun", "text": line })));
        }
    }
    let open = message.link.iter().map(|link| json!({ "type": "Action.OpenUrl", "title": LINK_LABEL, "url": link }));
    json!({
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "msteams": { "width": "Full" },
        "body": body,
        "actions": Vec::from_iter(open),
    })
}
