//! abaplint is the outside judge: on the same sources, both must agree on statements, calls and written variables.
//!
//! CI compares one small repository. `cargo test -p dump-watcher-abap --test model -- --ignored --nocapture` compares all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use abap::semantics::{Invocation, Method, Place, Program};
use abap::syntax::{Callee, Expr, Kind, Slot};
use serde::Deserialize;

use crate::checkout::{LIBRARY, borrowed, files, repository};

#[derive(Deserialize)]
struct Judgment {
    files: BTreeMap<String, Vec<Judged>>,
    /// The files that abaplint does not check, or finds errors in. Only their kinds of statement are compared.
    doubted: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Judged {
    line: u32,
    kind: String,
    calls: BTreeSet<String>,
    writes: BTreeSet<String>,
}

/// abaplint's names for each of our kinds, where they differ from ours.
const NAMES: &[(Kind, &str)] = &[
    (Kind::Assign, "Move Compute Pack Unpack"),
    (Kind::Calculate, "Add Subtract Multiply Divide"),
    (Kind::Clear, "Free Refresh"),
    (Kind::Case, "CaseType"),
    (Kind::When, "WhenOthers WhenType"),
    (Kind::Loop, "LoopAtScreen"),
    (Kind::At, "AtFirst AtLast"),
    (Kind::CatchSystem, "CatchSystemExceptions"),
    (Kind::Begin, "TestSeam TestInjection"),
    (Kind::End, "EndCatch EndTestSeam EndTestInjection"),
    (Kind::Leave, "Retry Resume Stop"),
    (Kind::RaiseException, "Raise"),
    (Kind::RaiseShortdump, "Raise"),
    (Kind::Insert, "InsertInternal"),
    // Without types, neither can tell these apart.
    (Kind::Modify, "ModifyInternal ModifyDatabase"),
    (Kind::Delete, "DeleteInternal DeleteDatabase"),
    (Kind::AssignField, "Assign"),
    (Kind::Find, "Search"),
    (Kind::Replace, "Overlay"),
    (Kind::Select, "SelectLoop"),
    (Kind::Cursor, "OpenCursor FetchNextCursor CloseCursor"),
    (Kind::DatabaseWrite, "InsertDatabase UpdateDatabase ModifyDatabase DeleteDatabase"),
    (Kind::Commit, "Wait"),
    (
        Kind::Data,
        "DataBegin DataEnd ClassData ClassDataBegin ClassDataEnd Constant ConstantBegin ConstantEnd FieldSymbol",
    ),
    (Kind::Data, "Static StaticBegin StaticEnd Parameter SelectOption Ranges Tables"),
    (Kind::Types, "Type TypeBegin TypeEnd TypeEnum TypeEnumBegin TypeEnumEnd"),
    (Kind::Methods, "MethodDef"),
    (Kind::Interfaces, "InterfaceDef"),
    (Kind::Section, "Public Protected Private"),
    (Kind::Forward, "ClassDeferred ClassLocalFriends ClassDefinitionLoad InterfaceDeferred InterfaceLoad TypePools"),
    (Kind::Method, "MethodImplementation"),
    (Kind::Function, "FunctionModule"),
    (Kind::Event, "StartOfSelection EndOfSelection Initialization AtSelectionScreen AtLineSelection LoadOfProgram"),
    (Kind::Report, "Program FunctionPool TypePool SelectionScreen"),
    (Kind::MacroBody, "MacroContent"),
    (Kind::EndDefine, "EndOfDefinition"),
    (Kind::Macro, "MacroCall"),
    (Kind::Dataset, "OpenDataset CloseDataset ReadDataset DeleteDataset Transfer"),
    (Kind::Screen, "CallScreen CallSelectionScreen"),
    (Kind::System, "CallKernel CallOLE CreateOLE GetProperty SetProperty FreeObject"),
    (
        Kind::Other,
        "GetTime GetRunTime GetBit SetBit GetLocale SetLocale GetParameter SetParameter Scan ReadReport Uline Skip",
    ),
    (Kind::Other, "NewLine Format Break SetLanguage SetCountry SetPFStatus SetTitlebar ModifyScreen FreeMemory"),
];

#[test]
fn abaplint_agrees_on_a_small_repository() {
    let differences = compare("abap_mustache", Some(&format!("{LIBRARY}/src/exceptions")));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "takes a minute; run it after a change to the grammar"]
fn abaplint_agrees_on_every_repository() {
    let mut differences = compare(LIBRARY, None);
    differences
        .extend(["abap_mustache", "ajson", "abap2xlsx"].into_iter().flat_map(|name| compare(name, Some(LIBRARY))));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn compare(name: &str, library: Option<&str>) -> Vec<String> {
    let Some(folder) = repository(name) else { return Vec::new() };
    let library = library.and_then(repository);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/model/abaplint.cjs");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let output =
        Command::new("node").env_clear().env("PATH", path).arg(script).arg(&folder).args(&library).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let Judgment { files: mut judged, doubted } = serde_json::from_slice(&output.stdout).unwrap();

    let mut program = Program::default();
    library.iter().for_each(|library| program.add_files(borrowed(&files(library)), true));
    program.add_files(borrowed(&files(&folder)), false);
    let (mut differences, mut counts) = (Vec::new(), [0; 3]);
    for object in program.objects() {
        for &include in object.includes() {
            let Some(theirs) = judged.remove(&object.file_name(include)) else { continue };
            let ours = program.places_in(object, include);
            assert_eq!(ours.len(), theirs.len(), "statements in {}", object.file_name(include));
            for (place, judged) in ours.into_iter().zip(theirs) {
                counts = [counts[0] + 1, counts[1] + judged.calls.len(), counts[2] + judged.writes.len()];
                differences.extend(
                    difference(place, &judged, doubted.contains(&object.file_name(include)))
                        .map(|what| format!("{what}: {place:?}")),
                );
            }
        }
    }
    println!(
        "{name}: {counts:?} statements, calls and writes, {} differences, {} files doubted",
        differences.len(),
        doubted.len()
    );
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
    differences
}

fn difference(place: Place, judged: &Judged, is_doubted: bool) -> Option<String> {
    let is_named =
        |(kind, names): &(Kind, &str)| *kind == place.kind && names.split(' ').any(|name| name == judged.kind);
    let is_same = format!("{:?}", place.kind) == judged.kind || NAMES.iter().any(is_named) || judged.kind == "Unknown";
    if *place.lines.end() != judged.line || !is_same {
        return Some(format!("{:?} or {} in line {}", place.kind, judged.kind, judged.line));
    }
    if is_doubted || place.kind.is_declaration() || place.kind == Kind::Macro {
        return None;
    }
    let (calls, writes) = (calls(place), writes(place));
    let lacks_ancestor = place.invocations().iter().filter_map(Invocation::method).any(has_unread_ancestor);
    if calls != judged.calls && !lacks_ancestor {
        return Some(format!("calls {calls:?} or {:?}", judged.calls));
    }
    // abaplint counts a table as written as soon as a loop points a field symbol at it.
    let looped = place.get(Slot::Table).filter(|_| place.kind == Kind::Loop).and_then(first_name);
    let theirs = judged.writes.iter().filter(|name| Some(name.as_str()) != looped || writes.contains(*name));
    let theirs: BTreeSet<String> = theirs.cloned().collect();
    let agrees = writes == theirs || (may_write_more(place) && writes.is_superset(&theirs));
    (!agrees).then(|| format!("writes {writes:?} or {theirs:?}"))
}

fn calls(place: Place) -> BTreeSet<String> {
    let is_compared = |callee: &Callee| !matches!(callee, Callee::New(_) | Callee::Function(_) | Callee::Event(_));
    let invocations =
        place.invocations().into_iter().filter(|own| own.call.is_some_and(|call| is_compared(&call.callee)));
    let methods = invocations.filter_map(|invocation| invocation.method());
    methods
        .map(|method| format!("{} of {}", method.name(), method.place().object().file_name(method.place().include())))
        .collect()
}

/// abaplint names what is written by the first name of its path.
fn writes(place: Place) -> BTreeSet<String> {
    place.statement().writes().into_iter().filter_map(|(path, _)| first_name(path)).map(str::to_owned).collect()
}

fn first_name(path: &Expr) -> Option<&str> {
    path.base().map_or(path.name(), first_name)
}

/// For these, abaplint records only some of the operands that can change.
fn may_write_more(place: Place) -> bool {
    use Kind::*;
    matches!(place.kind, Describe | CallTransformation | System | Dataset | Export | Other)
        || place.has_addition("INITIAL LINE")
        || place.calls().iter().any(|call| matches!(call.callee, Callee::Dynamic(_)))
}

/// abaplint resolves no method of a class whose superclass it lacks.
fn has_unread_ancestor(method: Method) -> bool {
    method.class().and_then(|class| class.lineage().pop()).is_some_and(|top| top.superclass_name().is_some())
}
