//! Which transport request records a change. The watcher only ever uses one that exists.

use abap::Object;
use cases::Transport;
use futures_util::future::try_join_all;

use super::Sap;
use crate::error::Result;

#[derive(Debug, Clone, PartialEq)]
pub enum TransportChoice {
    /// The objects are local.
    NotNeeded,
    Request(Transport),
    /// Why no one request can take the whole change.
    Impossible(String),
}

impl Sap {
    /// The one request for a change to these objects.
    ///
    /// One that holds an object already wins, since SAP takes no other. Then come `preferred`, the configured one,
    /// and the user's only open request.
    pub async fn transport_for(&self, objects: &[&Object], preferred: Option<&str>) -> Result<TransportChoice> {
        let packages = try_join_all(objects.iter().map(|object| self.allowed_package(object))).await?;
        let placed = objects.iter().copied().zip(packages.iter().map(String::as_str));
        self.transport_in(&Vec::from_iter(placed), preferred).await
    }

    /// [`Sap::transport_for`] objects whose packages are known.
    pub async fn transport_in(&self, objects: &[(&Object, &str)], preferred: Option<&str>) -> Result<TransportChoice> {
        use TransportChoice::Impossible;
        let mut checks = Vec::new();
        for (object, package) in objects.iter().filter(|(_, package)| !package.starts_with('$')) {
            match self.client.transport_check(object, package).await {
                Err(adt::Error::Refused { message, status: 200 | 403, .. }) => {
                    return Ok(Impossible(format!("SAP allows no change to {object} ({message})")));
                }
                check => checks.extend(Some(check?).filter(|check| check.needs_request).map(|check| (package, check))),
            }
        }
        let Some((package, first)) = checks.first() else { return Ok(TransportChoice::NotNeeded) };
        let mut holders = checks.iter().filter_map(|(_, check)| check.locked_in.as_ref());
        if let Some(holder) = holders.next() {
            let number = &holder.number;
            return Ok(match holders.find(|other| other.number != *number) {
                Some(other) => Impossible(format!("its objects lie in two requests, {number} and {}", other.number)),
                None if holder.is_modifiable => holder.into(),
                None => Impossible(format!("the request {number} that holds it is being released")),
            });
        }
        let configured = self.system.transport.as_deref();
        for number in preferred.into_iter().chain(configured) {
            if let Some(request) = self.client.transport(number).await?.filter(|request| request.is_modifiable) {
                return Ok((&request).into());
            }
        }
        let takes_all = |request: &&adt::Transport| checks.iter().all(|(_, check)| check.candidates.contains(request));
        let open = Vec::from_iter(first.candidates.iter().filter(|request| request.is_modifiable).filter(takes_all));
        Ok(match (configured, &open[..]) {
            (Some(number), _) => Impossible(format!("the configured request {number} is released or does not exist")),
            (None, &[only]) => only.into(),
            (None, _) => Impossible(format!(
                "package {package} needs a transport request. Name one as `transport` in [[system]]"
            )),
        })
    }
}

impl TransportChoice {
    pub fn request(&self) -> Option<&Transport> {
        if let Self::Request(request) = self { Some(request) } else { None }
    }

    pub fn obstacle(&self) -> Option<&str> {
        if let Self::Impossible(reason) = self { Some(reason) } else { None }
    }
}

impl From<&adt::Transport> for TransportChoice {
    fn from(request: &adt::Transport) -> Self {
        let adt::Transport { number, owner, description, .. } = request.clone();
        Self::Request(Transport { number, owner, description })
    }
}
