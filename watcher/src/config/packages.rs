//! An entry of `[[system]] packages`: a name, a pattern such as `Z*`, or a tree such as `ZORDERS/**`.

use std::fmt;

use serde::Deserialize;

/// Names are in upper case.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Packages {
    One(String),
    /// A `*` stands for any text.
    Like(String),
    /// This one and all below it, which only SAP knows.
    Tree(String),
}

impl Packages {
    /// Whether the name alone shows that the package is meant.
    pub fn names(&self, package: &str) -> bool {
        let package = package.to_uppercase();
        match self {
            Self::One(name) | Self::Tree(name) => *name == package,
            Self::Like(pattern) => {
                let mut pieces = pattern.split('*');
                let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
                let middle = package.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
                middle.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
            }
        }
    }
}

impl TryFrom<String> for Packages {
    type Error = String;

    fn try_from(entry: String) -> Result<Self, String> {
        let entry = entry.trim().to_uppercase();
        let name = entry.strip_suffix("/**").unwrap_or(&entry);
        let in_namespace = name.strip_prefix('/').and_then(|rest| rest.split_once('/'));
        let in_namespace = in_namespace.filter(|(namespace, _)| !namespace.contains('*')).map(|(_, own)| own);
        let own = in_namespace.unwrap_or(name);
        let is_tree = name != entry;
        if own.is_empty() || own.contains(['/', ',', ';', ' ']) || (is_tree && own.contains('*')) {
            Err(format!(
                "{entry:?} is not one name or pattern. Write packages like [\"ZORDERS\", \"ZSALES/**\", \"ZFI*\"]"
            ))
        } else if is_tree {
            Ok(Self::Tree(name.to_owned()))
        } else if !name.contains('*') {
            Ok(Self::One(entry))
        } else if in_namespace.is_some() || name.starts_with(['Y', 'Z', '$']) {
            Ok(Self::Like(entry))
        } else {
            Err(format!(
                "packages takes no {entry:?}, which matches SAP's own. Start a pattern with Y, Z, $ or a namespace"
            ))
        }
    }
}

impl fmt::Display for Packages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(name) | Self::Like(name) => f.write_str(name),
            Self::Tree(top) => write!(f, "{top}/**"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_means_what_it_says_and_no_more() {
        for (entry, meant, other) in [
            (" zorders ", "ZORDERS", "ZORDERS_UI"),
            ("Z*", "z", "$Z"),
            ("ZFI*_UI", "ZFI_AP_UI", "ZFI_UI_OLD"),
            ("Z*A*A", "ZAA", "ZA"),
            ("/ACME/*", "/ACME/CORE", "/ACME2/CORE"),
            ("/acme/core/**", "/ACME/CORE", "/ACME/CORE_UI"),
        ] {
            let packages = Packages::try_from(entry.to_owned()).unwrap();
            assert!(packages.names(meant) && !packages.names(other), "{entry}");
        }
        for entry in ["", "*", "S*", "*_UI", "/*", "/*/*", "/ACME/**", "Z*/**", "ZORDERS/*", "/**", "ZA, ZB"] {
            assert!(Packages::try_from(entry.to_owned()).is_err(), "{entry}");
        }
    }
}
