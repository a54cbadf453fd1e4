//! Serves the lab alone until Ctrl-C: `cargo run -p dump-watcher-lab --example serve -- DIR [SRC]`.

use std::error::Error;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let mut options = lab::Options::new(arguments.next().ok_or("Name a folder for the lab's state.")?);
    options.src = arguments.next().map(Into::into);
    let lab = lab::Lab::start(options).await?;
    println!("{}\n{}", lab.url(), lab.orders_url());
    tokio::signal::ctrl_c().await?;
    lab.stop().await;
    Ok(())
}
