//! The way between a live type and its stored form.

use std::collections::BTreeMap;

use abap::{Object, SourceHash, Sources};
use cases::Secret;
use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::{FromSqlError, Type};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::Json;

pub trait Stored<Live>: Serialize + DeserializeOwned {
    fn of(live: &Live) -> Self;
    /// `None` if it breaks a rule of the live type.
    fn live(self) -> Option<Live>;

    fn from_column(row: &Row, column: usize) -> rusqlite::Result<Live> {
        let Json::<Self>(stored) = row.get(column)?;
        let broken = || rusqlite::Error::FromSqlConversionFailure(column, Type::Text, FromSqlError::InvalidType.into());
        stored.live().ok_or_else(broken)
    }
}

/// Defines stored types, and both conversions. The live types are those of the module that is in scope as `live`.
/// Fields after `;` are not stored, and start empty.
macro_rules! stored {
    ($($(#[$attribute:meta])* struct $name:ident { $($field:ident: $type:ty),* $(; $($unstored:ident),*)? })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $name { $($field: $type),* }

        impl Stored<live::$name> for $name {
            fn of(live: &live::$name) -> Self {
                Self { $($field: Stored::of(&live.$field)),* }
            }
            fn live(self) -> Option<live::$name> {
                Some(live::$name { $($field: self.$field.live()?),* $($(, $unstored: Vec::new())*)? })
            }
        }
    )*};
    ($(enum $name:ident {
        $($variant:ident $(($inner:ident: $type:ty))? $({ $($field:ident: $field_type:ty),* })?),*
    })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant $(($type))? $({ $($field: $field_type),* })?),* }

        impl Stored<live::$name> for $name {
            fn of(live: &live::$name) -> Self {
                match live {$(
                    live::$name::$variant $(($inner))? $({ $($field),* })? =>
                        Self::$variant $((Stored::of($inner)))? $({ $($field: Stored::of($field)),* })?
                ),*}
            }
            fn live(self) -> Option<live::$name> {
                Some(match self {$(
                    Self::$variant $(($inner))? $({ $($field),* })? =>
                        live::$name::$variant $(($inner.live()?))? $({ $($field: $field.live()?),* })?
                ),*})
            }
        }
    )*};
    (as they are: $($type:ty),*) => {$(
        impl Stored<$type> for $type {
            fn of(live: &Self) -> Self { Clone::clone(live) }
            fn live(self) -> Option<Self> { Some(self) }
        }
    )*};
}
pub(super) use stored;

stored!(as they are: bool, u32, u64, usize, f64, String, (String, String), Timestamp, Secret, SourceHash);
stored!(as they are: BTreeMap<String, String>, BTreeMap<String, u64>, (String, SourceHash));
// Their JSON is also the key of a row. The test that opens a released store holds them to it.
stored!(as they are: Sources, Object, (String, Object));

impl<Live, T: Stored<Live>> Stored<Vec<Live>> for Vec<T> {
    fn of(live: &Vec<Live>) -> Self {
        live.iter().map(T::of).collect()
    }
    fn live(self) -> Option<Vec<Live>> {
        self.into_iter().map(T::live).collect()
    }
}

impl<Live, T: Stored<Live>> Stored<Option<Live>> for Option<T> {
    fn of(live: &Option<Live>) -> Self {
        live.as_ref().map(T::of)
    }
    fn live(self) -> Option<Option<Live>> {
        self.map_or(Some(None), |stored| stored.live().map(Some))
    }
}
