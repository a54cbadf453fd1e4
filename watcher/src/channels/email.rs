//! Mail, as plain text over SMTP. Nothing is sent before TLS stands, since a mail holds the key of its case.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use async_trait::async_trait;
use cases::text::{plain, shorten};
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::transport::smtp::{self, AsyncSmtpTransportBuilder};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};

use super::message::LINK_LABEL;
use super::{Channel, Failure, Message};
use crate::config::{Smtp, SmtpTls, Timing};

const LOGON_REFUSED: u16 = 535;
/// A directory locks an account whose wrong password comes again and again.
const PAUSE_AFTER_REFUSED_LOGON: Duration = Duration::from_mins(30);

pub struct Email<'a> {
    settings: &'a Smtp,
    transport: AsyncSmtpTransportBuilder,
    timeout: Duration,
}

impl<'a> Email<'a> {
    pub fn new(settings: &'a Smtp, timing: &Timing) -> Result<Self> {
        let mut trust = TlsParameters::builder(settings.host.clone());
        if let Some(file) = &settings.ca_file {
            let pem = std::fs::read(file).with_context(|| format!("cannot read the ca_file {file:?}"))?;
            let problem = "the CA file holds no certificate. Export it as PEM (Base64)";
            trust = trust.add_root_certificate(Certificate::from_pem(&pem).ok().context(problem)?);
        }
        let tls = match settings.tls {
            SmtpTls::Starttls => Tls::Required(trust.build()?),
            SmtpTls::Implicit => Tls::Wrapper(trust.build()?),
        };
        let mut transport =
            AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&settings.host).port(settings.port).tls(tls);
        if let Some((user, password)) = &settings.logon {
            transport = transport.credentials(Credentials::new(user.clone(), password.reveal().to_owned()));
        }
        Ok(Self { settings, transport, timeout: timing.request.unsigned_abs() })
    }

    fn mail(&self, message: &Message) -> Result<lettre::Message> {
        let Smtp { from, to, .. } = self.settings;
        let id = |name: &str| format!("<{name}@{}>", from.email.domain());
        let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned());
        let mut mail = to.iter().cloned().fold(lettre::Message::builder(), |mail, to| mail.to(to));
        mail = mail
            .from(from.clone())
            .subject(&message.title)
            .message_id(Some(id(&message.id)))
            .header(ContentType::TEXT_PLAIN)
            // So that no out-of-office reply comes back.
            .raw_header(header("Auto-Submitted", "auto-generated"));
        if let Some(case) = &message.case {
            mail = mail.references(id(&format!("case-{}", case.id)));
        }
        if message.is_urgent {
            mail = mail.raw_header(header("Importance", "high"));
        }
        let link = message.link.as_ref().map(|link| format!("\n{LINK_LABEL}: {link}\n")).unwrap_or_default();
        Ok(mail.body(format!("{}\n{link}", message.text_with_cause()))?)
    }

    async fn hand_over(&self, mail: lettre::Message, skips_refused_addresses: bool) -> Result<(), Failure> {
        let transport = self.transport.clone().allow_partial_recipients(skips_refused_addresses);
        let transport = transport.build::<Tokio1Executor>();
        // The library's own time limit ends with the connecting.
        match tokio::time::timeout(self.timeout, transport.send(mail)).await {
            Ok(sent) => sent.map(drop).map_err(|error| self.failure(&error)),
            Err(_) => Err(anyhow!("{} does not answer. Check host, port and tls", self.server()).into()),
        }
    }

    fn failure(&self, error: &smtp::Error) -> Failure {
        let (server, said) = (self.server(), plain(&shorten(&error.to_string(), 300)));
        match error.status().map(u16::from) {
            Some(LOGON_REFUSED) => Failure::Wait(
                format!("{server} refused the logon, which is tried again in half an hour or after a restart: {said}"),
                PAUSE_AFTER_REFUSED_LOGON,
            ),
            _ if error.is_permanent() => Failure::Refused(format!("{server} refused a mail: {said}")),
            Some(_) => anyhow!("{server} takes no mail for now: {said}").into(),
            None => anyhow!("there is no TLS connection to {server}: {said}").into(),
        }
    }

    fn server(&self) -> String {
        format!("{}, port {}", self.settings.host, self.settings.port)
    }
}

#[async_trait]
impl Channel for Email<'_> {
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        let mail = self.mail(message)?;
        match self.hand_over(mail.clone(), false).await {
            // The address of a colleague who has left must not keep the mail from the others.
            Err(Failure::Refused(why)) if self.settings.to.len() > 1 => {
                self.hand_over(mail, true).await?;
                Err(Failure::InPart(format!("{why}. The other addresses got it")))
            }
            sent => sent,
        }
    }
}
