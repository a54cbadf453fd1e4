//! Reading source from a system without ADT, over SOAP RFC.
//!
//! To RFC every source is a program. SAP keeps a class as a pool with an include for each section and each method, so
//! its main source is put together here, in the layout that SAP gives it.

mod soap;

use abap::{Include, Object, ObjectKind, ObjectName, Source, Sources};
use futures_util::{StreamExt, TryStreamExt, stream};
use roxmltree::Node;

use self::soap::Call;
use crate::error::optional;
use crate::xml::Element;
use crate::{Client, Error};

/// Each call takes a dialog work process.
const SIDE_BY_SIDE: usize = 4;
const SECTIONS: [&str; 3] = ["CU", "CO", "CI"];
const LOCAL_INCLUDES: [(Include, &str); 4] = [
    (Include::Definitions, "CCDEF"),
    (Include::Implementations, "CCIMP"),
    (Include::Macros, "CCMAC"),
    (Include::TestClasses, "CCAU"),
];

/// Reads active sources, and can do nothing else.
#[derive(Clone, Debug)]
pub struct Rfc(Client);

impl Rfc {
    /// It shares the client's logon, and the memory of a refusal.
    pub fn new(client: Client) -> Self {
        Self(client.without_adt())
    }

    pub async fn ping(&self) -> Result<(), Error> {
        self.call(Call::Ping, |_| Some(())).await
    }

    /// A CDS view is no program, and so is never found.
    pub async fn has(&self, object: &Object) -> Result<bool, Error> {
        let text = async { self.text(&self.program_of(object).await?).await };
        Ok(optional(text.await)?.is_some())
    }

    /// A missing object is [`Error::NotFound`]. A function module has its signature as comments, as in SAP GUI.
    pub async fn sources(&self, object: &Object) -> Result<Sources, Error> {
        match object.kind {
            ObjectKind::Class => self.class(&object.name).await,
            _ => Ok(main_only(&self.text(&self.program_of(object).await?).await?)),
        }
    }

    /// The class without its methods, each of which would cost a call.
    pub async fn class_definition(&self, class: &ObjectName) -> Result<Sources, Error> {
        Ok(main_only(&self.definition(class).await?))
    }

    /// The function module of this name, in whichever group it is.
    pub async fn function_module(&self, name: &ObjectName) -> Result<Object, Error> {
        let include = self.include_of(name).await?;
        let group = group_of(&include).ok_or_else(|| Error::Unexpected(format!("{name} stands in {include}")))?;
        Ok(Object { kind: ObjectKind::FunctionModule { group }, name: name.clone() })
    }

    async fn class(&self, class: &ObjectName) -> Result<Sources, Error> {
        let listed = |results: Node| rows(results, "INCLUDE_TAB", "INCLNAME");
        let includes = self.call(Call::SourceWithIncludes(&part_of(class, "CP")), listed).await?;
        // The list has parts of other classes too, and the numbers of the methods have gaps.
        let of_methods = includes.into_iter().filter(|include| include.starts_with(&part_of(class, "CM")));
        let mut methods = Vec::from_iter(self.texts(of_methods.collect()).await?.into_iter().flatten());
        methods.sort_by_cached_key(|method| name_of(method));
        let methods: String = methods.iter().map(|method| format!("\n\n{}\n", method.trim_matches('\n'))).collect();
        let definition = self.definition(class).await?;

        let mut sources = main_only(&format!("{definition}\n\n\n\nCLASS {class} IMPLEMENTATION.\n{methods}ENDCLASS."));
        let locals = self.texts(LOCAL_INCLUDES.map(|(_, suffix)| part_of(class, suffix)).into()).await?;
        for ((include, _), text) in LOCAL_INCLUDES.into_iter().zip(locals) {
            sources.set(include, Source::new(&text.unwrap_or_default()));
        }
        Ok(sources)
    }

    async fn definition(&self, class: &ObjectName) -> Result<String, Error> {
        let sections = self.texts(SECTIONS.map(|suffix| part_of(class, suffix)).into()).await?;
        if sections[0].is_none() {
            return Err(Error::NotFound(format!("a class {class}")));
        }
        let sections = sections.into_iter().flatten().filter(|section| !section.is_empty());
        Ok(sections.map(|section| section + "\n").collect::<String>() + "ENDCLASS.")
    }

    async fn program_of(&self, object: &Object) -> Result<String, Error> {
        match object.kind {
            ObjectKind::Class => Ok(part_of(&object.name, "CU")),
            ObjectKind::Interface => Ok(part_of(&object.name, "IU")),
            ObjectKind::FunctionModule { .. } => self.include_of(&object.name).await,
            ObjectKind::CdsView => Err(Error::NotFound(format!("a program {object}"))),
            _ => Ok(object.name.to_string()),
        }
    }

    async fn include_of(&self, module: &ObjectName) -> Result<String, Error> {
        let include = |results: Node| results.child_text("INCLUDE").map(str::to_owned);
        self.call(Call::FunctionModule(module.as_str()), include).await
    }

    /// In the order of the names, with `None` for each that does not exist.
    async fn texts(&self, programs: Vec<String>) -> Result<Vec<Option<String>>, Error> {
        let read = |program: String| async move { optional(self.text(&program).await) };
        stream::iter(programs).map(read).buffered(SIDE_BY_SIDE).try_collect().await
    }

    async fn text(&self, program: &str) -> Result<String, Error> {
        Ok(self.call(Call::Source(program), |results| rows(results, "SOURCE_EXTENDED", "LINE")).await?.join("\n"))
    }

    async fn call<T>(&self, call: Call<'_>, read: impl FnOnce(Node) -> Option<T>) -> Result<T, Error> {
        call.result(&self.0.read(call.request()).await?, read)
    }
}

/// One column of a table, with its leading blanks.
fn rows(results: Node, table: &'static str, column: &'static str) -> Option<Vec<String>> {
    let field = |row: Node| Some(row.child(column)?.text().unwrap_or_default().trim_end().to_owned());
    results.child(table)?.each("item").map(field).collect()
}

fn main_only(text: &str) -> Sources {
    Sources::from_iter([(Include::Main, Source::new(text))])
}

fn part_of(class: &ObjectName, suffix: &str) -> String {
    format!("{class:=<30}{suffix}")
}

/// `ZA` for `LZAU01`, and `/NS/A` for `/NS/LAU01`.
fn group_of(include: &str) -> Option<ObjectName> {
    let (namespace, own) = include.split_at(include.rfind('/').map_or(0, |slash| slash + 1));
    let group = own.strip_prefix('L')?.get(..own.len().checked_sub("LU01".len())?)?;
    ObjectName::new(&format!("{namespace}{group}")).ok()
}

/// Comments can precede the statement that opens a method.
fn name_of(method: &str) -> Option<String> {
    method.lines().find_map(|line| {
        let mut words = line.split([' ', '.']).filter(|word| !word.is_empty());
        words.next().filter(|word| word.eq_ignore_ascii_case("METHOD"))?;
        words.next().map(str::to_uppercase)
    })
}
