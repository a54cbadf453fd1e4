//! The only place that puts the logon on the wire.

use reqwest::{RequestBuilder, StatusCode};

use super::{Jar, Reply, ReplyShape, Request, RequestKind, RequestSpan, Wire, unreachable};
use crate::secret_file::SecretFile;
use crate::{Error, OAuth};

#[derive(Clone)]
pub(crate) enum LogonMethod {
    /// Perhaps beside a client certificate.
    Password,
    /// TLS has shown it already.
    Certificate,
    OAuth(OAuth),
    /// The cookies of the one security session that a sign-in has opened. All contexts live in that session.
    Browser(SecretFile),
}

impl LogonMethod {
    /// A cloud system opens a session only when it is asked to, and without one it keeps no lock.
    pub(super) fn security_session(&self, jar: &Jar) -> Option<&'static str> {
        let wish = if jar.has_security_session() { "use" } else { "create" };
        matches!(self, Self::OAuth(_) | Self::Browser(_)).then_some(wish)
    }
}

impl Wire {
    pub(super) async fn exchange(&self, jar: &Jar, request: &Request) -> Result<Reply, Error> {
        let (pass, has_cookies) = (self.guard.enter().await?, !jar.cookies().is_empty());
        if let Some(reply) = self.unless_refused(jar, request).await? {
            pass.settle(&reply);
            return Ok(reply);
        }
        if !has_cookies {
            return Err(pass.refused());
        }
        // Some systems answer an expired session like a wrong password. One request without cookies tells them apart.
        let pass = pass.alone().await?;
        let harmless = if request.purpose == RequestKind::Rfc { request.clone() } else { Request::token() };
        let Some(reply) = self.unless_refused(&Jar::stateless(), &harmless).await? else {
            return Err(pass.refused());
        };
        pass.settle(&reply);
        Ok(Reply::of_expired_session())
    }

    /// With nothing but what the request and the jar hold. `None` if SAP wants more.
    pub async fn without_logon(&self, jar: &Jar, request: &Request) -> Result<Option<Reply>, Error> {
        self.transmit(self.prepare(jar, request), jar, request).await
    }

    async fn unless_refused(&self, jar: &Jar, request: &Request) -> Result<Option<Reply>, Error> {
        let prepared = || self.prepare(jar, request);
        match &self.method {
            LogonMethod::Password => {
                self.transmit(prepared().basic_auth(&self.logon.user, Some(&self.logon.password)), jar, request).await
            }
            LogonMethod::Certificate => self.without_logon(jar, request).await,
            LogonMethod::OAuth(oauth) => {
                let token = oauth.access_token(None).await?;
                if let Some(reply) = self.transmit(prepared().bearer_auth(&token), jar, request).await? {
                    return Ok(Some(reply));
                }
                // SAP has not looked at the request, and the cookies keep its context. So this is safe under a lock too.
                let token = oauth.access_token(Some(token)).await?;
                self.transmit(prepared().bearer_auth(token), jar, request).await
            }
            // A session that has ended is no failed logon, so it may be tried until there is a new one.
            LogonMethod::Browser(file) => {
                jar.join(file.load()?);
                let reply = self.without_logon(jar, request).await?;
                reply.filter(|reply| !reply.status.is_redirection()).map(Some).ok_or(Error::SignInNeeded)
            }
        }
    }

    /// `None` if the logon is turned down.
    async fn transmit(&self, builder: RequestBuilder, jar: &Jar, request: &Request) -> Result<Option<Reply>, Error> {
        let span = RequestSpan::of(request);
        let response = span.send(builder).await.map_err(unreachable)?;
        if response.status() == StatusCode::UNAUTHORIZED && request.purpose != RequestKind::Lock {
            // This does not wait for the body, which could break off and hide the refusal.
            return Ok(None);
        }
        jar.keep(response.headers());
        let reply = Reply::receive(response).await.map_err(unreachable)?;
        if let Some(shapes) = &mut *self.shapes() {
            shapes.insert(ReplyShape::of(request, &reply));
        }
        Ok((!reply.refuses_logon(request)).then_some(reply))
    }
}
