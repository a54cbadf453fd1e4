//! `watcher lab install`: creates the practice app on a trial system. Running it again finishes what is left.

use std::path::Path;

use abap::{Object, ObjectKind, ObjectName, Sources};
use adt::ClassRun;
use anyhow::{Context, Result, anyhow, bail, ensure};
use lab::PACKAGE;

use super::objects::{name_in, objects, put};
use crate::cli::terminal;
use crate::config::{Config, Usage};
use crate::sap::{PracticeApp, Sap};
use crate::service::Watcher;

struct App {
    /// Each with its definition.
    tables: Vec<(ObjectName, String)>,
    objects: Vec<(Object, Sources)>,
    /// The classrun that fills the tables.
    setup: Option<ObjectName>,
}

pub async fn run(config: Config, src: Option<&Path>, json: bool) -> Result<()> {
    let app = App::read(src.or(super::settings(&config)?.src.as_deref())).map_err(Usage::wrap)?;
    let system = config.system()?;
    if !system.writable || !system.allows(PACKAGE) {
        let name = &system.name;
        return Err(Usage::wrap(anyhow!(
            "{name} must be writable, with {PACKAGE} in its packages. Nothing was changed"
        )));
    }
    let watcher = Watcher::open(config)?;
    let sap = watcher.system_or_main(None)?;
    watcher.heed_refused_logon(app.check_names(sap).await).await?;
    let installed = watcher.heed_refused_logon(app.install(sap).await).await;
    installed.map_err(|error| {
        anyhow!("{error:#}. What was created stays in {PACKAGE}, and another run goes on from there")
    })?;

    let tables = app.tables.iter().map(|(name, _)| name);
    let names = Vec::from_iter(tables.chain(app.objects.iter().map(|(object, _)| &object.name)));
    match json {
        true => terminal::print_json(&serde_json::json!({ "package": PACKAGE, "objects": names })),
        false => terminal::print(&format!("{} objects are active in {PACKAGE} of {}.", names.len(), sap.name())),
    }
    Ok(())
}

impl App {
    fn read(src: Option<&Path>) -> Result<Self> {
        let files = lab::files(src)?;
        let objects = objects(&files);
        let tables = files.iter().filter_map(|(file, xml)| name_in(file).zip(lab::app::table_definition(file, xml)));
        let tables = Vec::from_iter(tables);
        for (file, _) in &files {
            let is_created = |(object, _): &(Object, Sources)| {
                Some(&object.name) == name_in(file).as_ref()
                    && (!object.is_procedural() || object.kind == ObjectKind::Program)
            };
            ensure!(
                objects.iter().any(is_created) || tables.iter().any(|(name, _)| Some(name) == name_in(file).as_ref()),
                "{file} is no class, interface, CDS view, report or database table, so import this folder with abapGit. \
                 Nothing was changed"
            );
        }
        let setup = src.is_none().then(|| ObjectName::new(lab::app::SETUP)).transpose()?;
        Ok(Self { tables, objects, setup })
    }

    /// An object of the same name in another package is somebody else's.
    async fn check_names(&self, sap: &Sap) -> Result<()> {
        let check = |name: &ObjectName, package: Option<String>| match package {
            Some(package) if package != PACKAGE => bail!("{name} exists in package {package}. Nothing was changed"),
            _ => Ok(()),
        };
        for (name, _) in &self.tables {
            check(name, PracticeApp(sap).package_of_table(name).await?)?;
        }
        for (object, _) in &self.objects {
            check(&object.name, sap.metadata(object).await?.map(|metadata| metadata.package))?;
        }
        Ok(())
    }

    async fn install(&self, sap: &Sap) -> Result<()> {
        let app = PracticeApp(sap);
        app.create_package().await.context(PACKAGE)?;
        for (name, definition) in &self.tables {
            terminal::say(&format!("Table {name}"));
            let errors = app.define_table(name, definition).await.with_context(|| name.to_string())?;
            ensure!(errors.is_empty(), "{name} was written but is not active ({})", errors.join("; "));
        }
        for (object, text) in &self.objects {
            terminal::say(&format!("Source of {object}"));
            app.create(object).await.with_context(|| object.to_string())?;
            put(sap, object, text).await?;
        }
        if let Some(setup) = &self.setup
            && let ClassRun::Dumped { short_text } = app.run_class(setup).await?
        {
            bail!("{setup} did not fill the tables: {short_text}");
        }
        Ok(())
    }
}
