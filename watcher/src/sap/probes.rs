//! The reads that only `watcher doctor` makes.

use abap::{Object, ObjectName};
use adt::{Feed, FeedQuery, ReplyShape, Version};
use anyhow::Result;

use super::Sap;

/// How far back in the feed a class of the allowed packages is looked for.
const MOST_DUMPS: usize = 20;

impl Sap {
    /// The cheapest request that needs the logon.
    pub async fn try_logon(&self) -> Result<()> {
        let answer = match &self.rfc {
            Some(rfc) => rfc.ping().await,
            None => self.client.search(self.system.trial_class.as_str(), 1).await.map(drop),
        };
        answer.map_err(|error| self.connection.tunnel_problem().map_or_else(|| error.into(), anyhow::Error::msg))
    }

    /// Those of the `dump_users`.
    pub async fn newest_dumps(&self, most: usize) -> Result<Feed> {
        let query = FeedQuery { users: self.system.feed_users(), from: None, limit: Some(most) };
        Ok(self.client.dump_feed(&query).await?)
    }

    /// `None` if there is no such package.
    pub async fn is_local(&self, package: &str) -> Result<Option<bool>> {
        match self.client.package_is_local(package).await {
            Err(adt::Error::NotFound(_)) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    pub async fn count_packages_below(&self, top: &str) -> Result<usize> {
        Ok(self.client.package_tree(top).await?.len() - 1)
    }

    /// The transport request of this number, or the one that this task belongs to.
    pub async fn request(&self, number: &str) -> Result<Option<adt::Transport>> {
        Ok(self.client.transport(number).await?)
    }

    pub fn record_shapes(&self) {
        self.client.record_shapes();
    }

    /// The shapes of all replies since [`Sap::record_shapes`], and of the reads of a repair that no probe makes.
    pub async fn shapes(&self) -> Vec<ReplyShape> {
        // A failure shows in the shapes.
        self.read_as_for_a_repair().await.ok();
        self.client.shapes()
    }

    /// On the class of the newest dump, or else on the trial class.
    async fn read_as_for_a_repair(&self) -> Result<()> {
        let dumps = self.newest_dumps(MOST_DUMPS).await.map(|feed| feed.entries).unwrap_or_default();
        let dumped = dumps.iter().filter_map(|dump| Some(ObjectName::of_class_include(&dump.program)?.0));
        for class in dumped.chain([self.system.trial_class.clone()]).map(Object::class) {
            let Some(metadata) = self.metadata(&class).await? else { continue };
            if class.name != self.system.trial_class && !self.allows(&metadata.package).await? {
                continue;
            }
            self.client.sources(&class, Version::Active).await.ok();
            self.client.check_syntax(&class, &[]).await.ok();
            self.client.is_inactive(&class).await.ok();
            self.client.where_used(&class).await.ok();
            self.client.transport_check(&class, &metadata.package).await.ok();
            break;
        }
        Ok(())
    }
}
