//! Not built yet.

use std::path::Path;

#[derive(Debug, Clone, clap::Args)]
pub struct Options {}

pub async fn run(_program: &Path, _config: Option<&Path>, _options: Options) -> anyhow::Result<crate::Report> {
    anyhow::bail!("this rehearsal is not built yet")
}
