//! Key files, passphrases and the agent.

use super::process::{command, output};
use super::sshd::{Agent, encrypt_key, generate_key};
use super::*;

const PASSPHRASE: &str = "dummy passphrase";

#[tokio::test]
async fn keys_of_each_kind_log_in_from_a_file_and_from_the_agent() {
    let (sshd, agent, home) = (Sshd::start(), Agent::start(), Home::new());
    home.configure(&alias_without_key("sap", &sshd, &using(&agent)));
    assert_fails(&home.ssh("sap"), &["no key to offer", "ssh-add"]).await;
    for kind in ["ed25519", "ecdsa", "rsa"] {
        let key = new_key(&home, kind, kind);
        sshd.authorize(&public_key(&key));
        assert_logs_in(&Ssh { key_file: Some(key.clone()), ..explicit(&sshd) }, &sshd).await;
        agent.add(&key);
        assert_logs_in(&home.ssh("sap"), &sshd).await;
    }
}

#[tokio::test]
async fn an_encrypted_key_opens_with_its_passphrase_only() {
    let sshd = Sshd::start();
    let home = Home::knowing(&sshd, "");
    encrypt_key(&sshd.key_file, PASSPHRASE);
    let with = |passphrase: &str| Ssh { passphrase: Some(passphrase.into()), ..home.ssh("sap") };
    assert_fails(&home.ssh("sap"), &["is encrypted", "ssh-add", "passphrase_env"]).await;
    assert_fails(&with("wrong"), &["does not open", "passphrase_env"]).await;
    assert_logs_in(&with(PASSPHRASE), &sshd).await;
    assert!(!format!("{:?}", with(PASSPHRASE)).contains(PASSPHRASE));
}

#[tokio::test]
async fn the_agent_signs_for_the_named_key_however_many_others_it_holds() {
    let (sshd, agent) = (Sshd::start(), Agent::start());
    let home = Home::knowing(&sshd, &using(&agent));
    for number in 0..8 {
        agent.add(&new_key(&home, &format!("other{number}"), "ed25519"));
    }
    agent.add(&sshd.key_file);
    encrypt_key(&sshd.key_file, PASSPHRASE);
    let only_public = home.write("chosen.pub", &public_key(&sshd.key_file));
    fs::remove_file(sshd.key_file.with_extension("pub")).unwrap();
    assert_logs_in(&home.ssh("sap"), &sshd).await;
    assert_logs_in(&Ssh { key_file: Some(only_public), ..home.ssh("sap") }, &sshd).await;

    home.configure(&alias_without_key("sap", &sshd, &using(&agent)));
    assert_fails(&home.ssh("sap"), &["refused the agent's key", "`key_file`"]).await;
}

#[tokio::test]
async fn identities_only_keeps_the_agents_other_keys_back() {
    let (sshd, agent, home) = (Sshd::start(), Agent::start(), Home::new());
    agent.add(&sshd.key_file);
    let options = format!("{}\nIdentityFile {:?}", using(&agent), new_key(&home, "stranger", "ed25519"));
    home.configure(&alias_without_key("sap", &sshd, &options));
    assert_logs_in(&home.ssh("sap"), &sshd).await;
    home.configure(&alias_without_key("sap", &sshd, &format!("{options}\nIdentitiesOnly yes")));
    assert_fails(&home.ssh("sap"), &["stranger", "authorized_keys"]).await;
}

#[tokio::test]
async fn a_certificate_in_the_agent_logs_in() {
    let (sshd, agent, home) = (Sshd::start(), Agent::start(), Home::new());
    let (authority, key) = (new_key(&home, "authority", "ed25519"), new_key(&home, "key", "ed25519"));
    output(command("ssh-keygen").args(["-I", "test", "-n", &sshd.user, "-s"]).arg(&authority).arg(&key));
    agent.add(&key);
    sshd.authorize(&format!("cert-authority {}", public_key(&authority)));
    home.configure(&alias_without_key("sap", &sshd, &using(&agent)));
    assert_logs_in(&home.ssh("sap"), &sshd).await;
}

#[tokio::test]
async fn an_agent_that_is_gone_is_named_and_holds_up_no_key_file() {
    let (sshd, gone) = (Sshd::start(), using(&Agent::start()));
    let home = Home::knowing(&sshd, &gone);
    assert_logs_in(&home.ssh("sap"), &sshd).await;
    home.configure(&alias_without_key("sap", &sshd, &gone));
    assert_fails(&home.ssh("sap"), &["does not answer", "SSH_AUTH_SOCK"]).await;
}

fn using(agent: &Agent) -> String {
    format!("IdentityAgent {:?}", agent.socket)
}

fn new_key(home: &Home, name: &str, kind: &str) -> PathBuf {
    generate_key(&home.path(name), kind);
    home.path(name)
}
