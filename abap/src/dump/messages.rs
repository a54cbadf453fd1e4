//! What is said about a dump: by Gateway, the job log and RFC clients, and by a person beside a paste.

use super::names;
use super::prose::StatedStop;

/// What a program reports of a dump that it ran into.
#[derive(Default)]
pub(super) struct DumpMessage {
    pub error: Option<String>,
    pub short_text: Option<String>,
    pub program: Option<String>,
}

/// The message of an OData service, the job log, ABAP Unit or an RFC client.
pub(super) fn report(text: &str) -> DumpMessage {
    // XML and JSON escape the quotes around the name.
    let named = pattern!(
        r#"(?x) (?: (?i: untime \s error | Laufzeitfehler) :? \s
                      (?: ' | \\?" | < | &apos; | &\#39; | &\#x27; | &lt; | \\u0027 )
                  | terminated \s with \s (?:a\s)? runtime \s error \s | wurde \s mit \s Laufzeitfehler \s
                  | Remote \s shortdump: \s )
           ([A-Z][A-Z0-9_]+) ['">&\\\ ]"#
    );
    let found = named.captures(text).or_else(|| pattern!(r"ABAP/4 processor: +([A-Z][A-Z0-9_]+)\s").captures(text));
    let report = rfc_failure(text).or_else(|| service_error(text)).unwrap_or_default();
    DumpMessage { error: found.and_then(|found| names::identifier(&found[1])).or(report.error), ..report }
}

/// Clients of SAP's RFC library pass on its code, a key and the short text. JCo's group for a dump is 104.
fn rfc_failure(text: &str) -> Option<DumpMessage> {
    let is_failure = pattern!(r#"RFC_ABAP_RUNTIME_FAILURE|ABAPRuntimeError|ABAPError['"],\s*"?code"?: *3\b"#);
    let in_a_row = pattern!(r"\[([^\[\n]+), RFC_ABAP_RUNTIME_FAILURE, ([A-Z][A-Z0-9_]+),");
    let (key, message) = if let Some(found) = in_a_row.captures(text) {
        (found.get(2), found.get(1))
    } else if is_failure.is_match(text) {
        let key = pattern!(r#"\b[Kk]ey["']?\s*[=:]\s*["']?([A-Z][A-Z0-9_]+)"#).captures(text)?;
        let message =
            pattern!(r#"\b[Mm]essage["']?\s*[=:]\s*["']?(.+?)(?:\s*\[MSG:|["']\s*[,}]|["']?\s*\n)"#).captures(text);
        (key.get(1), message.and_then(|found| found.get(1)))
    } else {
        let java = pattern!(r"\(104\) ([A-Z][A-Z0-9_]+): *(.+?)(?: \(raised by system| \(Remote shortdump|\n)");
        let dotnet = pattern!(r"RfcAbapRuntimeException: *()(.+?)\n");
        let found = java.captures(text).or_else(|| dotnet.captures(text))?;
        (found.get(1), found.get(2))
    };
    let short_text = message.map(|message| message.as_str().split_whitespace().collect::<Vec<_>>().join(" "));
    // A syntax error names the program that was called, not the one that stopped.
    let place = pattern!(r"\bin program (\S+?) ?\.?$");
    let program =
        short_text.as_deref().filter(|text| !text.starts_with("Syntax")).and_then(|text| place.captures(text));
    Some(DumpMessage {
        error: key.and_then(|key| names::identifier(key.as_str())).filter(|key| !key.contains("_ERROR_SYSTEM_FAILURE")),
        program: program.and_then(|found| names::program(&found[1])),
        short_text,
    })
}

/// Other errors of an OData or SOAP service have a code too, so only a known runtime error counts.
fn service_error(text: &str) -> Option<DumpMessage> {
    let code = pattern!(r#"(?:<code>|<type>|"code\\?"\s*:\s*\\?")([A-Z][A-Z0-9_]+)["<\\]"#).captures(text)?;
    is_runtime_error(&code[1]).then(|| DumpMessage { error: Some(code[1].to_owned()), ..DumpMessage::default() })
}

/// The runtime error that a person names as such, unless they name several.
pub(super) fn mentioned_error(text: &str) -> Option<String> {
    // In capitals, `DUMP` is the end of a procedure's name, and a program follows it in the stack.
    let mention = pattern!(
        r#"(?:[Dd]ump|[Rr]untime [Ee]rror|Laufzeitfehler)[\s:"'`*(]+([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)[^A-Z0-9_]"#
    );
    let mentions = mention.captures_iter(text).map(|found| found.extract::<1>().1[0]);
    only(mentions.filter(|name| !name.contains("CX_") && *name != "RABAX_STATE" && !name.starts_with(['Y', 'Z'])))
}

/// The one known runtime error that stands on a line of its own, after a label, or anywhere in a text that speaks of a
/// dump.
pub(super) fn recognised_error(text: &str) -> Option<String> {
    only(words(text).filter(|word| is_runtime_error(word)))
}

/// The place that a person gives in the sentence that names the error.
pub(super) fn mentioned_stop(text: &str, error: &str) -> Option<StatedStop> {
    let place = pattern!(
        r"(?x) ^ [^.\n]*? \b in \s (?: program | report) \s (?<program> [A-Z/][A-Z0-9_/=]+) \b
          (?: ,? \s (?:in\s)? include \s (?<include> [A-Z/][A-Z0-9_/=]+) ,? \s (?: in\s | at\s)? line \s
              (?<line> [0-9]+ (?: [.,][0-9]{3})*) \b)?"
    );
    // A syntax error is said to be in the program that was called, not in the one that stopped.
    let found = place.captures(text.split_once(error).filter(|_| error != "SYNTAX_ERROR")?.1)?;
    let group = |name| found.name(name).map(|group| group.as_str());
    let (program, include) = (names::program(&found["program"]), group("include").and_then(names::program));
    Some(StatedStop { program, include, line: group("line").and_then(names::line), procedure: None })
}

/// The one exception class that is named in the same way.
pub(super) fn recognised_exception(text: &str) -> Option<String> {
    only(words(text).filter(|word| pattern!(r"^(/\w+/|[YZ])?CX_\w+$").is_match(word)))
}

/// Whether the name is of one of SAP's families of runtime errors. There are about 2,000 errors, and others are known
/// by their label only.
pub(super) fn is_runtime_error(name: &str) -> bool {
    let families = pattern!(
        r"(?x) ^(?: (?: ASSIGN | BCD | CALL_FUNCTION | CALL_METHOD | COMPUTE | CONNE_IMPORT | CONVT | CREATE_DATA
                      | CREATE_OBJECT | DATASET | DATREF | DBIF | DBSQL | DYN_CALL | DYNP | DYNPRO | GETWA | ITAB | LOAD
                      | MESSAGE_TYPE | MOVE_CAST | MOVE_TO_LIT | OBJECTS | PERFORM | SAPSQL | STRING | SYSTEM | TSV | UC ) _\w+
                  | ASSERTION_FAILED | DATA_(?: OFFSET | LENGTH )\w+ | RAISE_(?: EXCEPTION | SHORTDUMP ) | SYNTAX_ERROR
                  | TABLE_INVALID_INDEX | TIME_OUT | UNCAUGHT_EXCEPTION | BEHAVIOR_\w+ | COMMIT_IN_POSTING
                  | POSTING_ILLEGAL_STATEMENT | MEMORY_NO_MORE_PAGING | REPLACE_INFINITE_LOOP )$"
    );
    families.is_match(name)
}

/// The names in capitals that may be about a dump. Those in the stack's rows are procedures.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let speaks_of_dump = pattern!(r"[Dd]ump|\bDUMP:|[Rr]untime [Ee]rror|Laufzeitfehler|ST22|\bCX_SY_").is_match(text);
    let lines = text.lines().zip(std::iter::once("").chain(text.lines()));
    lines.flat_map(move |(line, above)| {
        let value = line.split_once("  ").filter(|(label, _)| names::has_words(label)).map_or(line, |(_, value)| value);
        let is_alone = names::identifier(value.trim_matches(['`', '*', '#', '-', '•', ' '])).is_some();
        let is_in_stack = above.starts_with(|c: char| c.is_ascii_digit()) && !above.contains(char::is_lowercase);
        let is_code =
            pattern!(r"(?i)^(CATCH|RAISE|RAISING|DATA|CLASS|METHODS?|PERFORM|FORM|CALL|\*)\s.*[.,]$").is_match(line);
        let is_about_error = names::has_words(line) || pattern!(r"^DUMP:|\bCX_SY_").is_match(line);
        let is_prose = speaks_of_dump && is_about_error && !is_code;
        let counts = (is_alone && !is_in_stack) || is_prose;
        pattern!(r"[A-Za-z0-9_/=~>-]+").find_iter(if counts { line } else { "" }).map(|word| word.as_str())
    })
}

fn only<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = names.next()?;
    names.all(|other| other == first).then(|| first.to_owned())
}
