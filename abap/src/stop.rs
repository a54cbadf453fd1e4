//! Finds the place where a dump stopped in today's source.

use crate::dump::{Dump, Frame};
use crate::{Include, Method, Object, ObjectName, Outline, Sources};

/// The method or other procedure in which a dump stopped.
#[derive(Debug)]
pub struct Stop<'a> {
    pub method: &'a Method,
    /// The failing statement in the method's body, or `None` if the line that the dump shows is no longer there.
    pub statement: Option<usize>,
    /// Whether the dump's source extract shows other code than the method holds now.
    pub differs: bool,
}

impl Dump {
    /// The class whose code it stopped in, and the include of that class.
    pub fn stop_class(&self) -> Option<(ObjectName, Include)> {
        ObjectName::of_class_include(self.include.as_deref()?)
    }

    /// The object whose code it stopped in, of any kind, and the include of that object.
    pub fn stop_object(&self) -> Option<(Object, Include)> {
        Object::of_code(self.program.as_deref(), self.include.as_deref()?, self.procedure.as_deref())
    }

    pub fn stopped_in(&self, object: &Object) -> bool {
        self.stop_object().is_some_and(|(stopped, _)| stopped == *object)
    }

    /// Whether the program ended itself on purpose.
    pub fn is_deliberate(&self) -> bool {
        let error = self.runtime_error.as_deref().unwrap_or_default();
        matches!(error, "RAISE_SHORTDUMP" | "ASSERTION_FAILED") || error.starts_with("MESSAGE_TYPE_X")
    }

    /// Where it stopped, in the words of an ABAP developer: `ZCL_A=>TOTAL, line 12`.
    pub fn place(&self) -> String {
        let program = self.stop_class().map(|(class, _)| class.to_string()).or(self.program.clone());
        let mut place = program.unwrap_or_else(|| "an unknown program".into());
        if let Some(procedure) = &self.procedure {
            place += if self.stop_class().is_some() { "=>" } else { ", " };
            place += procedure;
        }
        place + &self.line.map(|line| format!(", line {line}")).unwrap_or_default()
    }
}

impl Frame {
    /// The global class that this frame's code belongs to.
    pub fn global_class(&self) -> Option<ObjectName> {
        ObjectName::of_class_include(self.include.as_deref().or(self.program.as_deref())?).map(|(class, _)| class)
    }

    /// The object, of any kind, that this frame's code belongs to.
    pub fn object(&self) -> Option<Object> {
        let of_code = || Object::of_code(self.program.as_deref(), self.include.as_deref()?, self.procedure.as_deref());
        self.global_class().map(Object::class).or_else(|| Some(of_code()?.0))
    }
}

impl<'a> Stop<'a> {
    /// `sources` and `outline` must be those of the dump's stop object. `None` if the method is not there.
    pub fn find(dump: &Dump, sources: &Sources, outline: &'a Outline) -> Option<Self> {
        let (object, include) = dump.stop_object()?;
        let (name, dumped_line) = (dump.procedure.as_deref(), dump.line?);
        let is_global_method = !object.is_procedural() && include == Include::Main;
        let local_class = dump.stack.first().and_then(|frame| frame.class.as_deref()).filter(|_| !is_global_method);
        let in_include = || outline.methods.iter().filter(|method| method.include == include);
        let named = in_include()
            .filter(|method| Some(method.name.as_str()) == name)
            .filter(|method| local_class.is_none_or(|class| class == method.class))
            .min_by_key(|method| !method.lines.contains(&dumped_line));
        // SAP has names of its own for the events of a selection screen, and an include may lie inside a procedure.
        let method =
            named.or_else(|| in_include().find(|method| method.is_event() && method.lines.contains(&dumped_line)))?;

        // SAP keeps each method of a global class in an include of its own, and counts lines from its start.
        let first_line = if is_global_method { *method.lines.start() } else { 1 };
        let estimate = first_line.saturating_add(dumped_line.saturating_sub(1));
        let lines: Vec<&str> = sources.get(include).as_str().lines().collect();
        let text_of = |line: u32| lines.get((line as usize).checked_sub(1)?).map(|text| squeezed(text));
        // The estimate is off when comments precede `METHOD` or the code has moved, so the extract has the last word.
        let line = match dump.source.iter().find(|line| line.stop) {
            None => Some(estimate),
            Some(shown) => {
                let shown = Some(squeezed(&shown.text));
                method.lines.clone().filter(|&line| text_of(line) == shown).min_by_key(|line| line.abs_diff(estimate))
            }
        };
        let differs = line.is_none_or(|line| {
            dump.source.iter().any(|shown| {
                let own = line.saturating_add(shown.number).saturating_sub(dumped_line);
                // ADT writes a function module's signature as ABAP, and a dump shows it as comments.
                let is_signature = method.header.starts_with("FUNCTION")
                    && method.body.first().is_none_or(|first| own < *first.lines.start());
                method.lines.contains(&own) && !is_signature && text_of(own) != Some(squeezed(&shown.text))
            })
        });
        let statement = line.and_then(|line| method.body.iter().position(|statement| statement.lines.contains(&line)));
        Some(Self { method, statement, differs })
    }
}

/// ADT's dump text loses blanks here and there.
fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use crate::dump::SourceLine;

    fn find(body: &str) -> (Option<usize>, bool) {
        let line = |number, text: &str| SourceLine { number, text: text.into(), stop: number == 3 };
        let dump = Dump {
            include: Some(format!("{:=<30}CM007", "ZCL_A")),
            procedure: Some("RUN".into()),
            line: Some(3),
            source: vec![line(1, "METHOD run."), line(2, "a = 1."), line(3, "b= a / c.")],
            ..Dump::default()
        };
        let source = format!("CLASS zcl_a IMPLEMENTATION.\n\nMETHOD run.\n{body}\nENDMETHOD.\nENDCLASS.");
        let sources = Sources::from_iter([(Include::Main, Source::new(&source))]);
        let outline = Outline::of(&sources);
        Stop::find(&dump, &sources, &outline).map(|stop| (stop.statement, stop.differs)).unwrap()
    }

    #[test]
    fn the_failing_statement_is_followed_when_it_moves_and_missed_when_it_goes() {
        assert_eq!(find("a = 1.\nb = a / c."), (Some(1), false));
        assert_eq!(find("a = 1.\nc = 2.\n  b = a / c."), (Some(2), true));
        assert_eq!(find("a = 1.\nb = a."), (None, true));
    }

    #[test]
    fn a_function_module_is_found_though_a_dump_counts_its_signature_differently() {
        let source =
            "FUNCTION z_share\n  IMPORTING VALUE(n) TYPE i\n  EXPORTING VALUE(r) TYPE i.\n  r = 1 / n.\nENDFUNCTION.";
        let sources = Sources::from_iter([(Include::Main, Source::new(source))]);
        let line = |number, text: &str| SourceLine { number, text: text.into(), stop: number == 9 };
        let dump = Dump {
            program: Some("SAPLZA".into()),
            include: Some("LZAU01".into()),
            procedure: Some("Z_SHARE".into()),
            line: Some(9),
            source: vec![line(8, "*\"------"), line(9, "r = 1 / n."), line(10, "ENDFUNCTION.")],
            ..Dump::default()
        };
        let outline = Outline::of(&sources);
        let stop = Stop::find(&dump, &sources, &outline).unwrap();
        assert_eq!((stop.statement, stop.differs), (Some(0), false));
    }

    #[test]
    fn in_a_local_class_lines_count_from_the_start_of_the_include() {
        let class =
            |name| format!("CLASS {name} IMPLEMENTATION.\nMETHOD run.\na = 1.\nb = 1.\nENDMETHOD.\nENDCLASS.\n");
        let sources =
            Sources::from_iter([(Include::Implementations, Source::new(&(class("lcl_a") + &class("lcl_b"))))]);
        let dump = Dump {
            include: Some(format!("{:=<30}CCIMP", "ZCL_A")),
            procedure: Some("RUN".into()),
            line: Some(10),
            ..Dump::default()
        };
        let outline = Outline::of(&sources);
        let stop = Stop::find(&dump, &sources, &outline).unwrap();
        assert_eq!((stop.method.class.as_str(), stop.statement), ("LCL_B", Some(1)));
        assert_eq!(dump.place(), "ZCL_A=>RUN, line 10");
    }
}
