//! The package, as `packaging/build` makes it of the program under test, installed in a folder outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rehearsals::rig::{Output, cleared, lab_environment};

use crate::scene::*;
use crate::support::process::{command, output, repository};

#[tokio::test]
async fn the_installed_package_plays_the_demo_and_leaves_nothing_behind() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (root, work) = (folder.path().join("root"), folder.path().join("work"));
    dpkg(&root, "--install", &build(folder.path())?);

    let read = |file: &str| std::fs::read_to_string(root.join(file));
    assert!(read("etc/passwd")?.contains(":/var/lib/dump-watcher:"));
    assert!(read("usr/lib/systemd/system/dump-watcher.service")?.contains("ExecStart=/usr/bin/watcher run"));
    assert!(read("usr/share/doc/dump-watcher/alerts.yml")?.contains("DumpWatcherFeedSilent"));
    for script in [
        "bash-completion/completions/watcher",
        "zsh/vendor-completions/_watcher",
        "fish/vendor_completions.d/watcher.fish",
    ] {
        assert!(read(&format!("usr/share/{script}"))?.contains("approve"), "{script}");
    }
    let man_page = |name: &str| output(command("zcat").arg(root.join(format!("usr/share/man/man1/{name}.1.gz"))));
    assert!(man_page("watcher").contains("short dumps") && man_page("watcher-approve").contains("binding"));

    std::fs::create_dir(&work)?;
    let mut demo = cleared(&root.join("usr/bin/watcher"));
    demo.args(["demo", "--yes", "--json"]).current_dir(&work).envs(lab_environment());
    let cases = Output::of(demo).await?.json()?;
    let ends =
        Vec::from_iter(cases.as_array().unwrap().iter().map(|case| (text(case, "state"), text(case, "verdict"))));
    assert_eq!(ends, [("fixed", "code_fix"), ("fixed", "code_fix"), ("diagnosed", "data_fix"), ("fixed", "code_fix")]);
    assert_eq!(work.read_dir()?.count(), 0);

    std::fs::write(root.join("var/lib/dump-watcher/watcher.toml"), "kept")?;
    dpkg(&root, "--purge", "dump-watcher".as_ref());
    assert!(!root.join("usr/bin/watcher").exists());
    assert_eq!(read("var/lib/dump-watcher/watcher.toml")?, "kept");
    Ok(())
}

/// Returns the .deb, once its checksum has been found right.
fn build(folder: &Path) -> Result<PathBuf> {
    let mut script = command("bash");
    script.arg(repository().join("packaging/build")).args(["--binary", PROGRAM, "--out"]).arg(folder);
    // Compressing a program with no optimization takes most of a minute.
    let made = output(script.env("DPKG_DEB_COMPRESSOR_TYPE", "none"));
    let checked = output(command("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(folder));
    assert_eq!(checked.matches(": OK").count(), 2);
    Ok(made.lines().find(|file| file.ends_with(".deb")).unwrap().into())
}

/// The package's scripts run too. They act on `root` alone, and fakeroot lets any user give the account its folder.
fn dpkg(root: &Path, action: &str, package: &Path) {
    for folder in ["etc", "var/lib/dpkg", "var/log"] {
        std::fs::create_dir_all(root.join(folder)).unwrap();
    }
    let mut dpkg = command("fakeroot");
    dpkg.args(["dpkg", "--force-script-chrootless", "--root"])
        .arg(root)
        .arg("--log")
        .arg(root.join("var/log/dpkg.log"));
    output(dpkg.arg(action).arg(package));
}
