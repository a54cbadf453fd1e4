//! The packages: those that come with the lab, and those created over ADT.

use serde::{Deserialize, Serialize};

use super::Repository;
use crate::{Error, Options};

/// The package of the framework's classes, which can be read but not changed.
pub const BASIS: &str = "SLAB_BASIS";
/// The software component whose changes are not recorded.
pub const LOCAL: &str = "LOCAL";

#[derive(Clone, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub description: String,
    pub component: String,
    pub parent: Option<String>,
}

pub fn given(options: &Options) -> Vec<Package> {
    let own = (options.package(), "Dump lab", if options.transportable { "HOME" } else { LOCAL });
    let always = [("$TMP", "Temporary Objects (never transported!)", LOCAL), (BASIS, "Lab framework", "SAP_BASIS")];
    let all = (!options.empty).then_some(own).into_iter().chain(always);
    Vec::from_iter(all.map(|(name, description, component)| Package {
        name: name.to_owned(),
        description: description.to_owned(),
        component: component.to_owned(),
        parent: None,
    }))
}

impl Repository {
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.given_packages.iter().chain(&self.created_packages)
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages().find(|package| package.name == name)
    }

    pub fn is_transported(&self, package: &str) -> bool {
        self.package(package).is_some_and(|package| package.component != LOCAL)
    }

    pub fn create_package(&mut self, package: Package) -> Result<(), Error> {
        self.created_packages.push(package);
        self.store()
    }
}
