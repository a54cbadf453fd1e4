//! Which servers are trusted.

use super::process::{command, output};
use super::*;

#[tokio::test]
async fn a_host_key_that_is_unknown_changed_or_revoked_is_refused_before_the_login() {
    let sshd = Sshd::start();
    let entry = |key: &str| format!("[127.0.0.1]:{} {key}", sshd.port);
    let (own, other) = (sshd.host_key("ed25519"), public_key(&sshd.key_file));
    for (known_hosts, problem, remedy) in [
        (String::new(), "is unknown", "accept it once with `ssh -o 'UserKnownHostsFile="),
        (format!("#old,{}", entry(&own)), "is unknown", "accept it once"),
        (format!("*,!*127.0.0.1* {own}"), "is unknown", "accept it once"),
        (format!("@cert-authority * {own}"), "is unknown", "accept it once"),
        (format!("127.0.0.1 {other}"), "is unknown", "accept it once"),
        (entry(&other), "has changed", "ssh-keygen -f"),
        (format!("{}127.0.0.1 {own}", entry(&other)), "has changed", "ssh-keygen -f"),
        (format!("{}@revoked\t*  {own}", entry(&own)), "is revoked", "new key"),
    ] {
        fs::write(&sshd.known_hosts, &known_hosts).unwrap();
        assert_fails(&explicit(&sshd), &[problem, remedy, "SHA256:"]).await;
        assert_eq!(fs::read_to_string(&sshd.known_hosts).unwrap(), known_hosts);
    }
    assert_eq!(sshd.logins(), 0);
}

#[tokio::test]
async fn a_host_is_recognised_by_each_form_of_entry() {
    let sshd = Sshd::start();
    let (port, own, other) = (sshd.port, sshd.host_key("ed25519"), public_key(&sshd.key_file));
    for known_hosts in [
        format!("[127.0.0.?]:* {own}"),
        format!("127.0.0.1 {own}"),
        format!("not an entry\n  elsewhere,[127.0.0.1]:{port}\t{own}"),
        format!("[127.0.0.1]:{port} {other}[127.0.0.1]:{port} {own}"),
    ] {
        fs::write(&sshd.known_hosts, known_hosts).unwrap();
        assert_logs_in(&explicit(&sshd), &sshd).await;
    }
}

#[tokio::test]
async fn a_host_is_recognised_by_a_hashed_entry_for_its_second_key() {
    let sshd = Sshd::start();
    fs::write(&sshd.known_hosts, format!("[127.0.0.1]:{} {}", sshd.port, sshd.host_key("ecdsa"))).unwrap();
    output(command("ssh-keygen").arg("-H").arg("-f").arg(&sshd.known_hosts));
    assert_logs_in(&explicit(&sshd), &sshd).await;
}

#[tokio::test]
async fn a_host_key_alias_replaces_name_and_port() {
    let sshd = Sshd::start();
    let home = Home::knowing(&sshd, "HostKeyAlias Trial");
    assert_fails(&home.ssh("sap"), &["is unknown"]).await;
    fs::write(&sshd.known_hosts, format!("trial {}", sshd.host_key("ed25519"))).unwrap();
    assert_logs_in(&home.ssh("sap"), &sshd).await;
}

#[tokio::test]
async fn revoked_host_keys_are_read_as_text_and_as_a_revocation_list() {
    let (sshd, home) = (Sshd::start(), Home::new());
    let (list, ssh) = (home.path("revoked"), home.ssh("sap"));
    home.configure(&alias("sap", &sshd, &format!("RevokedHostKeys {list:?}")));
    assert_fails(&ssh, &["Check RevokedHostKeys"]).await;

    let as_text = |key: &str| drop(home.write("revoked", key));
    let as_list = |key: &str| drop(output(command("ssh-keygen").arg("-kf").arg(&list).arg(home.write("key", key))));
    for revoke in [&as_text as &dyn Fn(&str), &as_list] {
        revoke(&public_key(&sshd.key_file));
        assert_logs_in(&ssh, &sshd).await;
        revoke(&sshd.host_key("ed25519"));
        assert_fails(&ssh, &["is revoked"]).await;
    }
}
