//! The codes of an authenticator app (RFC 6238), with the settings that every app knows: SHA-1, six digits, 30 s.

use cases::Secret;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::Url;
use sha1::Sha1;

/// What the watcher shares with one approver's app.
pub struct Seed(pub Vec<u8>);

const STEP_SECONDS: i64 = 30;

impl Seed {
    pub fn random() -> Self {
        let mut bytes = vec![0; 20];
        getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
        Self(bytes)
    }

    /// The form in which an app takes it from the keyboard.
    pub fn base32(&self) -> String {
        data_encoding::BASE32_NOPAD.encode(&self.0)
    }

    /// The form in which an app takes it from a QR code.
    pub fn uri(&self, name: &str) -> String {
        let mut uri = Url::parse("otpauth://totp/").expect("the literal is an address");
        uri.set_path(&format!("dump-watcher:{name}"));
        format!("{uri}?secret={}&issuer=dump-watcher", self.base32())
    }

    /// The time step that has this code. The steps before and after `now` count too, for slow fingers and clocks.
    pub fn step_of(&self, code: &str, now: Timestamp) -> Option<i64> {
        let step = now.as_second() / STEP_SECONDS;
        (step - 1..=step + 1).filter(|step| self.code(*step).matches(code)).max()
    }

    pub fn code(&self, step: i64) -> Secret {
        let mac = Hmac::<Sha1>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        let digest = mac.chain_update(step.to_be_bytes()).finalize().into_bytes();
        let at = usize::from(digest[19] & 0xf);
        let number = u32::from_be_bytes([digest[at] & 0x7f, digest[at + 1], digest[at + 2], digest[at + 3]]);
        Secret::from(format!("{:06}", number % 1_000_000).as_str())
    }
}

/// The six digits, which apps show, and people type, with a gap.
pub fn read_code(typed: &str) -> Option<String> {
    let code: String = typed.split_whitespace().collect();
    (code.len() == 6 && code.bytes().all(|byte| byte.is_ascii_digit())).then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_rfc_and_last_one_step_either_way() {
        let seed = Seed(b"12345678901234567890".to_vec());
        let step_of = |code, second| seed.step_of(code, Timestamp::from_second(second).unwrap());
        assert_eq!(step_of("081804", 1_111_111_109), Some(37_037_036));
        assert_eq!(step_of("005924", 1_234_567_890), Some(41_152_263));
        assert_eq!([0, 59, 89, 90].map(|second| step_of("287082", second)), [Some(1), Some(1), Some(1), None]);
    }

    #[test]
    fn a_code_is_six_digits_with_any_gaps() {
        assert_eq!([" 081 804", "08180", "08180x"].map(read_code), [Some("081804".into()), None, None]);
    }

    #[test]
    fn any_name_fits_into_the_enrolment_address() {
        let uri = Seed(b"hello".to_vec()).uri("Prüfer #2?");
        assert_eq!(uri, "otpauth://totp/dump-watcher:Pr%C3%BCfer%20%232%3F?secret=NBSWY3DP&issuer=dump-watcher");
    }
}
