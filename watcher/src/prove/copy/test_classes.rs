//! The test classes in a copy: which of them run, and how they report the mark.

use abap::Include;
use abap::semantics::Class;
use abap::syntax::{Kind, Slot};

use super::extent::CopyScope;
use super::rewrite::Copying;
use super::splices::Splices;
use super::{CopiedTest, signals};

impl<'p> Copying<'_, 'p> {
    /// ABAP Unit makes the instance of a test class itself, so no fence can stand before that. It runs only harmless ones.
    pub fn prepare_test(&self, class: Class<'p>, include: Include, splices: &mut Splices) {
        let header = class.header();
        if header.include() == include && !self.is_run(class) {
            match header.tokens().iter().rfind(|token| token.is("HARMLESS")) {
                Some(level) => splices.replace(level.span.clone(), "CRITICAL"),
                None if header.has_addition("RISK LEVEL") => {}
                None => {
                    let testing = header.tokens().iter().find(|token| token.is("TESTING"));
                    testing.into_iter().for_each(|testing| splices.insert(testing.span.end, " RISK LEVEL CRITICAL"));
                }
            }
        }
        let has_tests = class.methods().iter().any(|method| method.signature().is_test);
        if self.is_run(class) && has_tests && self.plan.stop.is_some() && header.get(Slot::Class).is_none() {
            report_mark_in_teardown(class, include, splices);
        }
    }

    fn is_run(&self, test: Class<'p>) -> bool {
        let is_new = || self.new_tests.contains(&test.header());
        match self.extent.scope {
            CopyScope::Tests => is_new() && test.superclass_name().is_none(),
            _ => {
                self.extent.changed.contains(&self.pools.of_object(test.object()))
                    && self.extent.barring(test, self.pools).is_none()
            }
        }
    }

    /// The test methods of the changed objects, also those that ABAP Unit will not run.
    pub fn tests(&self) -> Vec<CopiedTest> {
        let mut tests = Vec::new();
        for &pool in &self.extent.changed {
            let object = self.plan.changed.iter().find(|object| self.pools.of_object(object) == pool);
            for class in self.pools.classes(pool).filter(|class| class.is_for_testing() && !class.is_abstract()) {
                let is_new = self.new_tests.contains(&class.header());
                let methods = class.lineage().into_iter().flat_map(|class| class.methods());
                let own = methods
                    .filter(|method| method.signature().is_test && (is_new || self.extent.scope != CopyScope::Tests));
                tests.extend(
                    object.into_iter().flat_map(|object| own.clone().map(move |method| (object, method))).map(
                        |(object, method)| CopiedTest {
                            object: object.clone(),
                            name: format!("{}=>{}", class.name(), method.name()),
                            name_in_copy: format!("{}=>{}", self.names.of(pool, class.name()), method.name()),
                            is_new,
                        },
                    ),
                );
            }
        }
        tests
    }
}

fn report_mark_in_teardown(class: Class, include: Include, splices: &mut Splices) {
    if let Some(teardown) = class.implementation("TEARDOWN") {
        let header = teardown.header().filter(|header| header.include() == include);
        return header.into_iter().for_each(|header| splices.insert(header.span.end, signals::REPORT_MARK));
    }
    let (header, Some(method)) = (class.header(), class.procedures().first().and_then(|first| first.header())) else {
        return;
    };
    let rest = &header.tree().statements()[header.index()..];
    let members = || rest.iter().take_while(|statement| statement.kind != Kind::EndClass);
    if let Some(end) = rest.get(members().count()).filter(|_| header.include() == include) {
        let is_private = members().any(|member| member.has_addition("PRIVATE SECTION"));
        splices.insert(
            end.whole.start,
            format!("{}METHODS teardown. ", if is_private { "" } else { "PRIVATE SECTION. " }),
        );
    }
    if method.include() == include {
        splices.insert(method.whole.start, format!("METHOD teardown.{}ENDMETHOD. ", signals::REPORT_MARK));
    }
}
