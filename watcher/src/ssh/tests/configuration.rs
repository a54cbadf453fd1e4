//! Aliases and jump hosts.

use std::net::TcpListener;

use super::*;
use crate::ssh::openssh::SshHost;

#[tokio::test]
async fn an_alias_is_resolved_through_include_match_and_tokens() {
    let (sshd, home) = (Sshd::start(), Home::new());
    fs::create_dir(home.path("my keys")).unwrap();
    fs::copy(&sshd.key_file, home.path(&format!("my keys/sap-{}@127.0.0.1", sshd.user))).unwrap();
    fs::copy(&sshd.known_hosts, home.path("my keys/hosts")).unwrap();
    let (key, absent, hosts) = (home.path("my keys/%n-%r@%h"), home.path("absent"), home.path("my keys/hosts"));
    let options = format!("IdentityFile={key:?}\nUserKnownHostsFile\t{absent:?} {hosts:?}");
    let included = home.write("more", &alias_without_key("sap", &sshd, &options));
    home.configure(&format!("Match originalhost other\nUser nobody\nHost *\nInclude {included:?}"));
    assert_logs_in(&home.ssh("sap"), &sshd).await;
}

#[tokio::test]
async fn the_watchers_settings_win_over_the_alias() {
    let (sshd, other) = (Sshd::start(), Sshd::start());
    let home = Home::knowing(&other, "User nobody");
    let ssh = Ssh { host: "sap".into(), config_file: Some(home.path("config")), ..explicit(&sshd) };
    assert_logs_in(&ssh, &sshd).await;
}

#[tokio::test]
async fn jump_hosts_are_passed_in_order_each_with_its_own_key() {
    let (first, second, sap, home) = (Sshd::start(), Sshd::start(), Sshd::start(), Home::new());
    // Each jump host forwards to the next one only.
    for (jump, next) in [(&first, &second), (&second, &sap)] {
        jump.authorize(&format!("permitopen=\"127.0.0.1:{}\" {}", next.port, public_key(&jump.key_file)));
    }
    let listed = format!("ProxyJump first,{}@second:{}", second.user, second.port);
    home.configure(
        &[
            alias("listed", &sap, &listed),
            alias("nested", &sap, "ProxyJump second"),
            alias("second", &second, "ProxyJump first"),
            alias("first", &first, ""),
        ]
        .concat(),
    );
    for name in ["listed", "nested"] {
        assert_logs_in(&home.ssh(name), &sap).await;
    }
    assert_eq!([first.logins(), second.logins()], [2, 2]);

    fs::write(&second.known_hosts, "").unwrap();
    assert_fails(&home.ssh("nested"), &["is unknown", "' second`"]).await;
}

#[tokio::test]
async fn a_configuration_that_cannot_be_followed_connects_nowhere() {
    let (sshd, home) = (Sshd::start(), Home::new());
    for (config, expected) in [
        (alias("sap", &sshd, "ProxyCommand false"), "Use ProxyJump"),
        (alias("sap", &sshd, "Prot 22"), "Bad configuration option: prot"),
        (alias("sap", &sshd, "ProxyJump a") + "Host a\nProxyJump b\nHost b\nProxyJump a", "in a circle"),
    ] {
        home.configure(&config);
        assert_fails(&home.ssh("sap"), &[expected]).await;
    }
    assert_eq!(sshd.logins(), 0);
}

#[tokio::test]
async fn a_host_that_stays_silent_or_hangs_up_is_named() {
    let (listener, home) = (TcpListener::bind("127.0.0.1:0").unwrap(), Home::new());
    let port = listener.local_addr().unwrap().port();
    home.configure(&format!("Host sap\nHostName 127.0.0.1\nPort {port}\nConnectTimeout 1"));
    assert_fails(&home.ssh("sap"), &[&format!("port {port}"), "no answer in time", "Check the address"]).await;

    std::thread::spawn(move || listener.incoming().take(2).for_each(drop));
    assert_fails(&home.ssh("sap"), &[&format!("port {port}"), "Check the address"]).await;
}

#[test]
fn a_jump_host_is_read_in_each_spelling() {
    for (jump, user, host, port) in [
        ("gate", None, "gate", None),
        ("me@corp@gate:2222", Some("me@corp"), "gate", Some(2222)),
        ("ssh://me@gate:22", Some("me"), "gate", Some(22)),
        ("[::1]", None, "::1", None),
        ("[::1]:2222", None, "::1", Some(2222)),
    ] {
        assert_eq!(SshHost::parse(jump), Some(SshHost { host: host.into(), port, user: user.map(Into::into) }));
    }
    assert_eq!(SshHost::parse("gate:door"), None);
}
