//! The prose of a dump, shared by its long text and its summary. Readers of dumps match on SAP's fixed sentences.

use super::Dump;

impl Dump {
    pub fn category(&self) -> &'static str {
        match self.failure.error.as_str() {
            "TIME_OUT" | "SYSTEM_NO_ROLL" | "TSV_TNEW_PAGE_ALLOC_FAILED" => "Resource bottleneck",
            "LAB_NOT_SUPPORTED" => "Internal kernel error",
            _ => "ABAP programming error",
        }
    }

    pub fn short_text(&self) -> String {
        let reason = self.failure.reason.as_deref();
        let text = match self.failure.error.as_str() {
            "GETWA_NOT_ASSIGNED" => "Field symbol has not been assigned yet.",
            "OBJECTS_OBJREF_NOT_ASSIGNED" | "OBJECTS_OBJREF_NOT_ASSIGNED_NO" => {
                "Access using a 'ZERO' object reference is not possible."
            }
            "DATREF_NOT_ASSIGNED" => "Access using a 'NULL' data reference is not possible.",
            "COMPUTE_INT_ZERODIVIDE" => "Division by 0 (type I or INT8)",
            "BCD_ZERODIVIDE" => "Division by 0 (type P)",
            "RAISE_SHORTDUMP" => "The current program has intentionally triggered a termination with a short dump.",
            "ASSERTION_FAILED" => "The ASSERT condition was violated.",
            "MESSAGE_TYPE_X" => "The current application has triggered a termination with a short dump.",
            "UNCAUGHT_EXCEPTION" => "An exception has occurred that was not caught.",
            "ITAB_DUPLICATE_KEY" => "A row with the same key already exists.",
            "ITAB_ILLEGAL_SORT_ORDER" => "Error while inserting or changing rows in a sorted table",
            "TABLE_INVALID_INDEX" => "The index of an internal table is less than 1.",
            "MOVE_TO_LIT_NOTALLOWED_NODATA" => "A protected field was to be overwritten.",
            "SYNTAX_ERROR" => "Syntax error in a program that was called.",
            "TIME_OUT" => "Time limit exceeded.",
            "SYSTEM_NO_ROLL" => "No more memory is available for procedure calls.",
            "TSV_TNEW_PAGE_ALLOC_FAILED" => "No more memory is available to add rows to an internal table.",
            "LAB_NOT_SUPPORTED" => "The lab cannot execute this statement.",
            other => reason.or(self.failure.exceptions.first().map(|first| first.text.as_str())).unwrap_or(other),
        };
        text.to_owned()
    }

    pub(super) fn what_happened(&self) -> String {
        if self.failure.error == "RAISE_SHORTDUMP" {
            return "The current program has recognised an error that it could not handle adequately.\n\
                    It has intentionally triggered a short dump using RAISE SHORTDUMP."
                .to_owned();
        }
        let reason = self.failure.reason.as_deref().filter(|_| self.failure.error == "SYNTAX_ERROR");
        let broken = reason.and_then(|reason| {
            let (name, rest) = reason.split_once(", line ")?;
            let (line, message) = rest.split_once(": ")?;
            Some(format!(
                "\nIn include \"{name}\", in line {line} of program \"{name}\", the following syntax errors\n\
                 have occurred:\n{message}"
            ))
        });
        format!(
            "Error in the ABAP application program.\n\n\
             The current ABAP program \"{}\" had to be terminated because it found a\n\
             statement that could not be executed.{}",
            self.stop().program,
            broken.unwrap_or_default()
        )
    }

    pub(super) fn analysis(&self) -> String {
        let Some((first, earlier)) = self.failure.exceptions.split_first() else {
            return self.failure.reason.clone().unwrap_or_else(|| self.short_text());
        };
        let (class, stop) = (&first.class, self.stop());
        let mut text = if self.failure.error == "RAISE_SHORTDUMP" {
            format!("The program has indicated exception \"{class}\" as the reason for the\ntermination:\n")
        } else if stop.kind == "EVENT" {
            format!(
                "An exception has occurred in class \"{class}\". This exception was not caught.\nThe reason for the exception is:\n"
            )
        } else {
            format!(
                "An exception has occurred in class \"{class}\". This exception was not caught\n\
                 in procedure \"{}\" \"({})\" or propagated by a RAISING clause.\n\
                 The reason for the exception is:\n",
                stop.event(),
                stop.kind
            )
        };
        text += &first.text;
        for previous in earlier {
            text += &format!("\nThe exception is related to the previous exception \"{}\".", previous.class);
            text += &format!(" The reason for this exception\nwas:\n{}", previous.text);
        }
        text
    }

    pub(super) fn termination(&self) -> String {
        let stop = self.stop();
        let (program, include) = (&stop.program, &stop.include);
        let main = self.failure.frames.last().unwrap_or(stop);
        let mut text = format!(
            "The termination occurred in ABAP program or include \"{program}\", in \"{}\". The\n\
             main program was \"{}\".\n\n\
             In the source code, the termination point is in line {} of include \"{include}\".\n\
             include \"{include}\".",
            stop.event(),
            main.program,
            stop.line
        );
        if !self.exception().is_empty() && self.failure.error != "RAISE_SHORTDUMP" && stop.kind != "EVENT" {
            text += &format!(
                "\nThe termination is due to exception \"{}\" occurring in procedure \"{}\" \"({})\",\n\
                 but not being handled locally there or being declared in the RAISING\nclause.\n\
                 The procedure is in program \"{program}\". Its source code begins in line {} of\n\
                 include \"{include}\".",
                self.exception(),
                stop.event(),
                stop.kind,
                stop.begins
            );
        }
        text
    }
}
