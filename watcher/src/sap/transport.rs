//! Which transport request records a change. The watcher only ever uses one that exists.

use abap::Object;
use adt::Transport;
use anyhow::{Context, Result};

use super::Sap;

impl Sap {
    /// The request for a change to this object, `None` if it is local, or why there is none.
    ///
    /// One that holds the object already wins, since SAP takes no other. Then come `preferred`, the configured one,
    /// and the user's only open request.
    pub async fn request_for(
        &self,
        object: &Object,
        preferred: Option<&str>,
    ) -> Result<Result<Option<Transport>, String>> {
        let package =
            self.allowed(object).await?.with_context(|| format!("{object} is not in an allowed package"))?.package;
        self.request_in(object, &package, preferred).await
    }

    /// [`Sap::request_for`] an object whose package is known.
    pub async fn request_in(
        &self,
        object: &Object,
        package: &str,
        preferred: Option<&str>,
    ) -> Result<Result<Option<Transport>, String>> {
        if package.starts_with('$') {
            return Ok(Ok(None));
        }
        let check = match self.client.transport_check(object, package).await {
            Err(adt::Error::Refused { message, status: 200 | 403, .. }) => {
                return Ok(Err(format!("SAP allows no change to it ({message})")));
            }
            other => other?,
        };
        if !check.needs_request {
            return Ok(Ok(None));
        }
        if let Some(holder) = check.locked_in {
            let released = || format!("the request {} that holds it is being released", holder.number);
            return Ok(if holder.is_modifiable { Ok(Some(holder)) } else { Err(released()) });
        }
        let configured = self.system.transport.as_deref();
        for number in preferred.into_iter().chain(configured) {
            if let Some(request) = self.client.transport(number).await?.filter(|request| request.is_modifiable) {
                return Ok(Ok(Some(request)));
            }
        }
        let open: Vec<Transport> = check.candidates.into_iter().filter(|request| request.is_modifiable).collect();
        Ok(match (configured, &open[..]) {
            (Some(number), _) => Err(format!("the configured request {number} is released or does not exist")),
            (None, [only]) => Ok(Some(only.clone())),
            (None, _) => {
                Err(format!("package {package} needs a transport request. Name one as `transport` in [[system]]"))
            }
        })
    }
}
