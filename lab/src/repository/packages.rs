//! The packages: those that come with the lab, and those created over ADT.

use serde::{Deserialize, Serialize};

use super::Repository;
use crate::checkout::Checkout;
use crate::{CLOUD_PACKAGE, Error, Options, Quirk};

/// The package of the framework's classes and of the libraries, which can be read but not changed.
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

pub fn given(options: &Options, sources: &Checkout) -> Vec<Package> {
    let package = |name: &str, description: &str, component: &str, parent: Option<&String>| Package {
        name: name.to_owned(),
        description: description.to_owned(),
        component: component.to_owned(),
        parent: parent.cloned(),
    };
    let component = if options.transportable { "HOME" } else { LOCAL };
    let mut given = Vec::from_iter((!options.empty).then(|| package(options.package(), "Dump lab", component, None)));
    given.push(package("$TMP", "Temporary Objects (never transported!)", LOCAL, None));
    given.push(package(BASIS, "Lab framework", "SAP_BASIS", None));
    if options.quirks.contains(&Quirk::AbapCloud) {
        given.push(package(CLOUD_PACKAGE, "Local objects in ABAP Cloud", "ZLOCAL", None));
    }
    for file in sources.files.keys() {
        for pair in sources.packages_of(file, options.package()).windows(2) {
            if given.iter().all(|known| known.name != pair[1]) {
                given.push(package(&pair[1], "Dump lab", component, Some(&pair[0])));
            }
        }
    }
    given
}

impl Package {
    pub fn is_transported(&self) -> bool {
        ![LOCAL, "ZLOCAL"].contains(&self.component.as_str())
    }
}

impl Repository {
    pub fn packages(&self) -> impl Iterator<Item = &Package> {
        self.given_packages.iter().chain(&self.created_packages)
    }

    /// The lab package and the packages of its subfolders.
    pub fn source_packages(&self) -> impl Iterator<Item = &Package> {
        self.given_packages.iter().filter(|package| !["$TMP", BASIS, CLOUD_PACKAGE].contains(&package.name.as_str()))
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages().find(|package| package.name == name)
    }

    pub fn is_transported(&self, package: &str) -> bool {
        self.package(package).is_some_and(Package::is_transported)
    }

    pub fn create_package(&mut self, package: Package) -> Result<(), Error> {
        self.created_packages.push(package);
        self.store()
    }
}
